//! The option `level`: a controller that tops the liquid up and skims it off, until it stands at a line.
//!
//! Each sealed region is kept at the volume that it holds under the line. What is lacking is poured in from its top and
//! laid into its lowest air, and what is over is taken from its highest liquid. Once all has been left alone for a while,
//! whatever is caught above the line goes too, so that the separate basins of a region end up level.

use super::domain::{Domain, PIXELS_PER_CELL};
use super::options::Options;
use super::particles::{PER_CELL, Particle, jittered};
use super::still_line::StillLine;
use super::tank::{Activity, Tank};
use crate::grid::CENTRES;
use crate::math::clamp;
use crate::scene::Reader;
use crate::value::Value;
use glam::Vec2;
use wide::f32x4;

/// The share of the difference that is made up per second, and the most spans per second that the level moves.
const EAGERNESS: f32 = 7.0;
const FASTEST: f32 = 0.75;
/// A difference of level that is left alone: the less of this many cells and this many spans.
const TOLERANCE: [f32; 2] = [0.06, 0.002];
/// In spans: the least lack that is worth a stream, unless the level is new.
const LEAST_POUR: f32 = 0.05;
/// The least radius of a stream in cells, and the greatest in heights.
const STREAM_RADIUS: [f32; 2] = [0.7, 0.028];
/// Seconds for which a small change of level is made in view, by a stream or a dip. What a stream can bring in half of it is left to it.
const SHOWN_FOR: f32 = 1.0;
/// Changes that come sooner than this many seconds after a disturbance are parts of one move.
const GLIDING: f32 = 0.1;
/// In cells: how far into the surface new liquid is put, so that it swells and shows no crumbs.
const SINKING: f32 = 0.45;
/// In heights per second.
const STREAM_SPEED: f32 = 1.4;
/// Seconds after a disturbance by which nothing is left above the line, and the spans per second that this comes down at.
pub(super) const SKIMMED_AFTER: f32 = 2.2;
const SKIMMING_SPEED: f32 = 0.5;
/// In cells: a thinner layer of liquid draws up into beads, and a thinner one of air is taken for a hole and closed. Skimming
/// would only stir either up.
const THINNEST_LAYER: f32 = 1.25;
/// In heights per second: the mean speed over the whole picture, and the greatest, at which the surface is not calm.
const STIRRED: [f32; 2] = [0.006, 0.8];
/// Seconds by which any level has been reached. Bodies that are jammed together can squeeze out for ever what is laid
/// between them, and that must not keep it awake.
const REACHED_AFTER: f32 = 3.0;

/// A sealed region, in cells.
#[derive(Clone, Copy, Default)]
struct Vessel {
    /// The depths of its highest and lowest cells.
    top: f32,
    bottom: f32,
    middle: Vec2,
    spout: Vec2,
    /// What it should hold, and the length of the surface there.
    target: f32,
    surface: f32,
    /// In spans: about how far under the line its surface is.
    lack: f32,
    /// In particles: how many are still to be added in this step, or if negative taken.
    due: f32,
    /// Whether the line is within the thinnest layer of its top.
    is_brimming: bool,
    /// The depth under which nothing is skimmed off, since it lies in the thinnest layer.
    spared: f32,
}

/// Depths are in cells, along gravity as `gravityAngle` alone has it. A span is the picture's extent that way.
#[derive(Default)]
pub(super) struct Gauge {
    pub still_line: StillLine,
    /// Whether `level` has taken a small step, and has not been reached since.
    has_new_level: bool,
    /// The line, if each region held about what it should under it in the last step.
    met: Option<f32>,
    /// What the rest was worked out for.
    down: Vec2,
    layout: u64,
    /// The depth of the first of `areas`.
    origin: f32,
    /// For each pixel's worth of depth, the free pixels at it.
    areas: Vec<f32>,
    /// By region.
    vessels: Vec<Vessel>,
    candidates: Vec<Vec2>,
    /// Those that are to be filled, with their regions.
    chosen: Vec<(usize, Vec2)>,
    /// Lists of indices by depth, for a counting sort.
    heads: Vec<u32>,
    nexts: Vec<u32>,
}

fn each_cell(domain: &Domain, visit: &mut dyn FnMut(usize, Vec2, f32)) {
    for y in 0..domain.grid.cells.height {
        for (x, cell) in
            (0..domain.grid.cells.width).zip(domain.grid.index(0, y)..).filter(|(_, cell)| domain.capacity[*cell] > 0.0)
        {
            visit(domain.regions.labels[cell] as usize, Vec2::new(x as f32, y as f32) + 0.5, domain.capacity[cell]);
        }
    }
}

/// In cells: the picture's extent along a direction.
pub(super) fn span(domain: &Domain, down: Vec2) -> f32 {
    Vec2::from(domain.grid.cells.to_pixels([1.0; 2])).dot(down.abs())
}

impl Gauge {
    /// A level that changes in every frame glides, and makes no pour or dip of each little change.
    pub fn change_level(&mut self, undisturbed: f32) {
        self.has_new_level = undisturbed > GLIDING;
    }

    /// Measures the free space, which must have no bodies cut out of it.
    #[inline(never)]
    pub fn survey(&mut self, domain: &Domain, down: Vec2) {
        if (self.down, self.layout) == (down, domain.layouts) {
            return;
        }
        (self.down, self.layout) = (down, domain.layouts);
        let (lattice, size) = (domain.grid.picture, Vec2::from(domain.grid.cells.to_pixels([1.0; 2])));
        self.origin = (size * down).min(Vec2::ZERO).element_sum();
        self.areas.clear();
        self.areas.resize((span(domain, down) * PIXELS_PER_CELL) as usize + 1, 0.0);
        for pixel in (0..lattice.area()).filter(|&pixel| !domain.walls.is_solid(pixel)) {
            let centre = Vec2::new((pixel % lattice.width) as f32, (pixel / lattice.width) as f32) + 0.5;
            self.areas[(centre.dot(down) - self.origin * PIXELS_PER_CELL) as usize] += 1.0;
        }
        let vessels = &mut self.vessels;
        vessels.clear();
        vessels.resize(
            domain.regions.list.len(),
            Vessel { top: f32::MAX, bottom: f32::MIN, spout: Vec2::splat(-1e4), ..Vessel::default() },
        );
        each_cell(domain, &mut |label, centre, capacity| {
            let vessel = &mut vessels[label];
            (vessel.top, vessel.bottom) = (vessel.top.min(centre.dot(down)), vessel.bottom.max(centre.dot(down)));
            vessel.middle += centre * (capacity / domain.regions.list[label].capacity);
        });
        each_cell(domain, &mut |label, centre, capacity| {
            let vessel = &mut vessels[label];
            let aside =
                |point: Vec2| (point - vessel.middle).perp_dot(down).abs() + 4.0 * (point.dot(down) - vessel.top).abs();
            if capacity > 0.9 && aside(centre) < aside(vessel.spout) {
                vessel.spout = centre;
            }
        });
    }

    fn line(&self, level: f32, is_by_area: bool) -> f32 {
        let is_free = |area: &f32| *area > 0.0;
        let (top, bottom) =
            (self.areas.iter().position(is_free).unwrap_or(0), self.areas.iter().rposition(is_free).unwrap_or(0));
        let weight = |area: f32| if is_by_area { area } else { 1.0 };
        let mut rest = level * self.areas[top..=bottom].iter().fold(0.0, |sum, &area| sum + weight(area));
        let mut pixels = (bottom + 1) as f32;
        for area in self.areas[top..=bottom].iter().rev().map(|&area| weight(area)) {
            pixels -= if rest > 0.0 { (rest / area).min(1.0) } else { 0.0 };
            rest -= area;
        }
        // Empty and full leave nothing in the corners.
        self.origin + pixels / PIXELS_PER_CELL + 2.0 * (f32::from(level == 0.0) - f32::from(level == 1.0))
    }

    /// Works out what each region is to get in `dt`, or at once.
    #[inline(never)]
    fn find_dues(&mut self, domain: &Domain, line: f32, dt: Option<f32>) {
        let (span, Self { vessels, down, .. }) = (span(domain, self.down), &mut *self);
        let mut is_met = true;
        vessels.iter_mut().for_each(|vessel| (vessel.target, vessel.surface) = (0.0, 0.0));
        each_cell(domain, &mut |label, centre, capacity| {
            let (vessel, under) = (&mut vessels[label], centre.dot(*down) - line);
            vessel.target += capacity * clamp(under + 0.5, 0.0, 1.0);
            vessel.surface += capacity * (1.0 - under.abs()).max(0.0);
        });
        for (vessel, region) in vessels.iter_mut().zip(&domain.regions.list).skip(1) {
            let (lack, width) = (vessel.target - region.liquid, region.capacity / (vessel.bottom - vessel.top + 1.0));
            let most = dt.map_or(f32::MAX, |dt| (lack.abs() * EAGERNESS + width).min(FASTEST * span * width) * dt);
            let is_near = lack.abs() < 0.2 + TOLERANCE[0].min(TOLERANCE[1] * span) * vessel.surface;
            vessel.due = if is_near { 0.0 } else { (lack.abs().min(most) * PER_CELL).ceil().copysign(lack) };
            vessel.lack = lack / width / span;
            vessel.is_brimming = line < vessel.top - 0.5 + THINNEST_LAYER;
            vessel.spared = match vessel.is_brimming {
                true => f32::MIN,
                false if vessel.target > 0.0 => vessel.bottom + 0.5 - THINNEST_LAYER,
                false => f32::MAX,
            };
            is_met &= dt.is_none() || lack.abs() < 1.0 + 0.25 * width;
        }
        (vessels[0].due, vessels[0].spared) = (0.0, f32::MAX);
        self.met = is_met.then_some(line);
    }

    /// Visits the indices of some points from the highest or from the lowest, in a random order within a third of a cell.
    #[inline(never)]
    fn in_order(
        &mut self,
        is_from_top: bool,
        random: &mut oorandom::Rand32,
        visit: &mut dyn FnMut(&mut [Vessel], usize, Vec2),
    ) {
        let Self { down, origin, areas, vessels, candidates, heads, nexts, .. } = self;
        heads.clear();
        heads.resize(4 * areas.len() + 12, u32::MAX);
        nexts.clear();
        for (point, index) in candidates.iter().zip(0..) {
            let bin = (((point.dot(*down) - *origin + 0.3 * random.rand_float()) * 16.0) as usize).min(heads.len() - 1);
            let bin = if is_from_top { bin } else { heads.len() - 1 - bin };
            nexts.push(std::mem::replace(&mut heads[bin], index));
        }
        for mut index in heads.iter().map(|&head| head as usize) {
            while let Some(&point) = candidates.get(index) {
                visit(vessels, index, point);
                index = nexts[index] as usize;
            }
        }
    }

    /// Brings the liquid toward the level for `dt`, or with `None` at once. Says whether it is still at work.
    /// The regions must have been summed.
    #[inline(never)]
    pub fn keep_level(
        &mut self,
        tank: &mut Tank,
        options: &Options,
        wanted: f32,
        undisturbed: f32,
        dt: Option<f32>,
    ) -> bool {
        let (scale, count, down) = (tank.scale(), tank.particles.len(), self.down);
        let line = self.line(wanted, options.is_level_by_area);
        self.find_dues(&tank.domain, line, dt);
        // A large step needs no help to be seen.
        let is_small = self.vessels.iter().all(|vessel| vessel.lack.abs() < 2.0 * LEAST_POUR);
        let is_due = self.vessels.iter().any(|vessel| vessel.due != 0.0);
        self.has_new_level &= dt.is_some() && undisturbed < SHOWN_FOR && is_small && is_due;
        if self.vessels.iter().any(|vessel| vessel.due < 0.0) {
            self.draw_off(tank, options.gravity * scale * dt.unwrap_or(0.0));
        }
        // While gravity is tilted, the line says nothing of where the liquid should be.
        let line = if tank.is_upright(options) { line } else { f32::MIN };
        let slack = 0.1
            + dt.map_or(0.0, |_| (SKIMMED_AFTER - undisturbed).max(0.0)) * SKIMMING_SPEED * span(&tank.domain, down);
        let Tank { particles, domain, .. } = tank;
        particles.retain(|particle| {
            let point = Vec2::from(particle.position());
            // A film of oil would be skimmed off bit by bit, and come back as water.
            let depth = point.dot(down) + if particle.material == 0 { 0.0 } else { THINNEST_LAYER };
            !particle.foam.is_nan() && (depth > line - slack || depth > self.vessels[domain.region_at(point)].spared)
        });
        let remaining = tank.particles.len();
        if self.vessels.iter().any(|vessel| vessel.due > 0.0) {
            dt.inspect(|&dt| self.pour_streams(tank, options, dt));
        }
        if self.vessels.iter().any(|vessel| vessel.due > 0.0) {
            self.top_up(tank, options, line, if dt.is_some() { SINKING } else { 0.0 });
            self.thicken(tank, options);
        }
        (remaining != count || tank.particles.len() != count) && undisturbed < REACHED_AFTER
    }

    /// Marks the highest particles to be taken, by a foam of NaN. `fall` is the speed that gravity gives in this step.
    #[inline(never)]
    fn draw_off(&mut self, tank: &mut Tank, fall: f32) {
        let (scale, Tank { domain, particles, random, .. }) = (tank.scale(), tank);
        let (down, least) = (self.down, 0.35 * f32::from(self.has_new_level));
        self.candidates.clear();
        self.candidates.extend(particles.iter().map(|particle| Vec2::from(particle.position())));
        self.in_order(true, random, &mut |vessels, index, point| {
            let vessel = &mut vessels[domain.region_at(point)];
            if vessel.due < 0.0 {
                (vessel.due, particles[index].foam) = (vessel.due + 1.0, f32::NAN);
            }
            // A real drain draws the middle down.
            let aside = (point - vessel.spout).perp_dot(down) / (0.12 * scale);
            let pull = down
                * ((1.0 - aside * aside).max(0.0)
                    * clamp(-vessel.lack * 4.0 + least * f32::from(vessel.lack < 0.0), 0.0, 0.35)
                    * fall);
            particles[index].motion += f32x4::new([0.0, 0.0, pull.x, pull.y]);
        });
    }

    #[inline(never)]
    fn pour_streams(&mut self, tank: &mut Tank, options: &Options, dt: f32) {
        let (scale, down) = (tank.scale(), self.down);
        for label in 1..self.vessels.len() {
            let Vessel { spout, lack, due, target, is_brimming, .. } = self.vessels[label];
            let radius = ((lack * 0.3).min(STREAM_RADIUS[1]) * scale).max(STREAM_RADIUS[0]);
            let (is_worth_it, speed) = (self.has_new_level || lack > LEAST_POUR, STREAM_SPEED * scale);
            if !is_worth_it || due <= 0.0 || spout.x < 0.0 || tank.bodies.cover(spout) {
                continue;
            }
            let flux = 2.0 * radius * speed;
            let (count, first) = ((flux * dt * PER_CELL).min(due).ceil(), tank.random.rand_float());
            for index in (0..count as usize).map(|index| index as f32) {
                self.vessels[label].due -= 1.0;
                let aside = (2.0 * (first + index * 0.618_034).fract() - 1.0) * radius;
                self.add(
                    tank,
                    options,
                    label,
                    [spout, spout + down.perp() * aside + down * (speed * dt * index / count)],
                    down * speed,
                );
            }
            let is_enough = target - tank.domain.regions.list[label].liquid < flux * SHOWN_FOR / 2.0;
            if self.has_new_level && is_enough && !is_brimming {
                self.vessels[label].due = 0.0;
            }
        }
    }

    /// Lays what is still due into the lowest air, `sinking` cells into the liquid under it.
    #[inline(never)]
    fn top_up(&mut self, tank: &mut Tank, options: &Options, line: f32, sinking: f32) {
        let (down, all) = (self.down, tank.domain.grid.picture.rect());
        let Tank { domain, particles, random, bodies, crowd, .. } = tank;
        self.candidates.clear();
        let is_low = |point: Vec2| point.dot(down) > line - 0.75 && !bodies.cover(point);
        crowd.count(all, domain, particles.iter());
        crowd.fill(all, domain, random, &is_low, &mut |point| self.candidates.push(point));
        let mut chosen = std::mem::take(&mut self.chosen);
        self.in_order(false, random, &mut |vessels, _, point| {
            let label = domain.region_at(point);
            if vessels[label].due > 0.0 {
                vessels[label].due -= 1.0;
                chosen.push((label, point));
            }
        });
        for (label, point) in chosen.drain(..) {
            // Above the line it would be skimmed off again.
            self.add(
                tank,
                options,
                label,
                [point, point + down * clamp(line + 0.1 - point.dot(down), sinking, 1.0)],
                Vec2::ZERO,
            );
        }
        self.chosen = chosen;
    }

    /// Liquid that has closed the last of the air leaves none to fill, so what it still lacks is spread through it.
    #[inline(never)]
    fn thicken(&mut self, tank: &mut Tank, options: &Options) {
        let count = tank.particles.len();
        let due =
            self.vessels.iter().filter(|vessel| vessel.is_brimming).fold(0.0, |due, vessel| due + vessel.due.max(0.0));
        for _ in 0..(due as usize).min(count / 8) {
            let point = tank.particles[tank.random.rand_u32() as usize % count].position();
            let label = tank.domain.region_at(point.into());
            if self.vessels[label].is_brimming && self.vessels[label].due > 0.0 {
                self.vessels[label].due -= 1.0;
                let path = [point, jittered(point, 0.25, &mut tank.random)].map(Vec2::from);
                self.add(tank, options, label, path, Vec2::ZERO);
            }
        }
    }

    /// Adds a particle to a region, as far along a path as the walls let it.
    fn add(&self, tank: &mut Tank, options: &Options, label: usize, [from, to]: [Vec2; 2], velocity: Vec2) {
        let colors = &options.common.colors;
        let color = tank.materials.color(0).unwrap_or(colors[label.saturating_sub(1) % colors.len()]);
        let mut particle = Particle::new(to.into(), velocity.into(), color.pixel(), 0);
        particle.go(from, to, &tank.domain);
        tank.particles.push(particle);
    }

    /// Fills it to its level at once, as a scene opens.
    pub fn open(&mut self, tank: &mut Tank, options: &Options, wanted: f32) {
        self.survey(&tank.domain, options.upright());
        tank.bodies.stamp(&mut tank.domain, 0.0);
        tank.to_grid.transfer(&tank.particles, &tank.domain);
        tank.domain.regions.sum_liquid(&tank.to_grid.mass[CENTRES]);
        self.keep_level(tank, options, wanted, 0.0, None);
        tank.bodies.lift(&mut tank.domain);
        let weight = f32::from(tank.is_upright(options));
        self.still_line = StillLine { down: self.down, depth: self.met.unwrap_or_default(), weight };
    }

    /// Fades the still line in or out after a step.
    pub fn watch(&mut self, tank: &Tank, options: &Options, activity: Activity, undisturbed: f32, dt: f32) {
        let (Activity { speeds, is_driven, .. }, scale) = (activity, tank.scale());
        let fullness = tank.particles.len() as f32 / (PER_CELL * tank.domain.grid.cells.area() as f32);
        let is_stirred = speeds.mean * fullness > STIRRED[0] * scale || speeds.greatest > STIRRED[1] * scale;
        let is_calm = !is_stirred && !is_driven && tank.is_upright(options) && !self.has_new_level;
        match self.met.filter(|_| is_calm && options.level.is_some()) {
            Some(depth) => {
                (self.still_line.down, self.still_line.depth) = (self.down, depth);
                self.still_line.fade(true, if undisturbed > SKIMMED_AFTER - 0.5 { dt } else { 0.0 });
            }
            None => self.still_line.fade(false, dt),
        }
    }

    pub fn save(&self, state: &mut Value) {
        self.still_line.save(state);
        state.set("newLevel", Value::Bool(self.has_new_level));
    }

    pub fn restore(&mut self, state: &mut Reader) {
        self.still_line.restore(state);
        self.has_new_level = state.flag("newLevel", false);
    }
}
