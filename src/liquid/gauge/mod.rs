//! The option `level`: a controller that tops the liquid up and skims it off, until it stands at a line.
//!
//! Each sealed region is kept at the volume that it holds under the line. What is lacking is poured in from its top and
//! laid into its lowest air, and what is over is taken from its highest liquid. Once all has been left alone for a while,
//! whatever is caught above the line goes too, so that the separate basins of a region end up level. The seams between
//! layers, and that under a head, are kept at their own lines in the same way.

mod calm;
mod drain;
mod pour;
mod seams;
mod survey;

use super::depth_order::DepthOrder;
use super::jet::Jets;
use super::options::{MOST_LAYERS, Options};
use super::particles::PER_CELL;
use super::still_line::StillLine;
use super::strata::{Kinds, Strata};
use super::tank::Tank;
use crate::grid::CENTRES;
use crate::scene::{Limits, Reader};
use crate::value::Value;
use survey::Survey;

/// The share of the difference that is made up per second, and the most spans per second that the level moves.
const EAGERNESS: f32 = 7.0;
const FASTEST: f32 = 0.75;
/// A difference of level that is left alone: the less of this many cells and this many spans.
const TOLERANCE: [f32; 2] = [0.06, 0.002];
/// In spans: the least lack that is worth a stream, unless the level is new.
const LEAST_POUR: f32 = 0.05;
/// Seconds for which a small change of level is made in view, by a stream or a dip. What a stream can bring in half of it is left to it.
const SHOWN_FOR: f32 = 1.0;
/// Changes that come sooner than this many seconds after a disturbance are parts of one move.
const GLIDING: f32 = 0.1;
/// Seconds after a disturbance by which nothing is left above the line, and the spans per second that this comes down at.
pub(super) const SKIMMED_AFTER: f32 = 2.2;
const SKIMMING_SPEED: f32 = 0.5;
/// In cells: a thinner layer of liquid draws up into beads, and a thinner one of air is taken for a hole and closed. Skimming
/// would only stir either up.
const THINNEST_LAYER: f32 = 1.25;
/// In cells: how far from where the surface would lie if it were flat the liquid is added or taken.
const SEARCHED: f32 = 3.0;
/// Seconds by which any level has been reached. Bodies that are jammed together can squeeze out for ever what is laid
/// between them, and that must not keep it awake.
const REACHED_AFTER: f32 = 3.0;

/// Depths are in cells, along gravity as `gravityAngle` alone has it. A span is the picture's extent that way.
#[derive(Default)]
pub(super) struct Gauge {
    pub still_line: StillLine,
    pub jets: Jets,
    /// The share of the gauge that `pourTime` still holds back.
    pub withheld: f32,
    /// Whether `level` has taken a small step, and has not been reached since.
    has_new_level: bool,
    /// Whether each region held about what it should in the last step.
    is_met: bool,
    survey: Survey,
    order: DepthOrder,
}

/// What one step of the controller works with.
#[derive(Clone, Copy)]
struct Task<'a> {
    options: &'a Options,
    strata: Strata,
    kinds: &'a Kinds,
    /// The rank of the uppermost stratum, and that of the uppermost that has any thickness.
    last: usize,
    uppermost: usize,
    span: f32,
    /// In cells: how far out of its place liquid may lie by now.
    slack: f32,
    /// `None` is at once.
    dt: Option<f32>,
}

impl Task<'_> {
    fn kind(&self, tank: &Tank, rank: usize, region: usize) -> (u8, u32) {
        self.strata.kind(rank, region, self.options, &tank.materials)
    }
}

impl Gauge {
    /// Takes up options that may have another level.
    pub fn configure(&mut self, old: &Options, options: &Options, undisturbed: f32) {
        if options.layers != old.layers {
            // A level that changes in every frame glides, and makes no pour or dip of each little change.
            self.has_new_level = undisturbed > GLIDING;
        }
        let rise = options.level.unwrap_or(0.0) - old.level.unwrap_or(1.0);
        self.withheld = if options.pour_time > 0.0 { (self.withheld + rise).max(0.0) } else { 0.0 };
        if Strata::of(old) != Strata::of(options) || options.level.is_none() {
            self.still_line = StillLine::default();
        }
        if options.level.is_none() {
            self.jets.0.clear();
        }
    }

    pub fn for_another_grid(&self) -> Self {
        Self { withheld: self.withheld, ..Self::default() }
    }

    /// Measures the free space, which must have no bodies cut out of it.
    pub fn survey(&mut self, tank: &Tank, options: &Options) {
        self.survey.refresh(&tank.domain, options.upright());
    }

    /// The depth of the top of each stratum. `head` is in heights.
    fn lines(&self, tank: &Tank, options: &Options, head: f32) -> [f32; MOST_LAYERS + 1] {
        let (most, mut level) = ((options.level.unwrap_or(0.0) - self.withheld).max(0.0), 0.0);
        let mut lines = [0.0; MOST_LAYERS + 1];
        for (line, layer) in lines.iter_mut().zip(&options.layers) {
            level += layer;
            *line = self.survey.line(level.min(most), options.is_level_by_area);
        }
        let under = lines[options.layers.len().max(1) - 1];
        // A little liquid makes only a little foam.
        let thickness = (head * tank.scale()).min(1.5 * (self.survey.bottom - under)).max(0.0);
        lines[options.layers.len().max(1)] = (under - thickness).max(self.survey.top - 2.0);
        lines
    }

    /// Works out what each stratum of each region is to get.
    #[inline(never)]
    fn find_dues(&mut self, tank: &Tank, Task { strata, last, span, dt, .. }: Task) {
        let Self { survey: Survey { vessels, .. }, jets, .. } = self;
        let domain = &tank.domain;
        for (vessel, region) in vessels.iter_mut().zip(&domain.regions.list) {
            vessel.marks[..=last].iter_mut().for_each(|mark| mark.lack = mark.target - region.liquid);
        }
        for particle in tank.particles.iter().take_while(|_| last > 0) {
            if let Some(rank @ 1..) = strata.rank(particle.material) {
                let marks = &mut vessels[domain.region_at(particle.position().into())].marks[..rank];
                marks.iter_mut().for_each(|mark| mark.lack += 1.0 / PER_CELL);
            }
        }
        for slug in &jets.0 {
            let marks = vessels[domain.region_at(slug.mouth)].marks.iter_mut().skip(slug.rank as usize);
            marks.for_each(|mark| mark.lack -= slug.particles / PER_CELL);
        }
        self.is_met = true;
        for vessel in vessels.iter_mut().skip(1) {
            for mark in &mut vessel.marks[..=last] {
                let (lack, width) = (mark.lack.abs(), vessel.mean_width);
                let most = dt.map_or(f32::MAX, |dt| (lack * EAGERNESS + width).min(FASTEST * span * width) * dt);
                let is_near = lack < 0.2 + TOLERANCE[0].min(TOLERANCE[1] * span) * mark.surface;
                mark.due = if is_near { 0.0 } else { (lack.min(most) * PER_CELL).ceil().copysign(mark.lack) };
                self.is_met &= dt.is_none() || lack < 1.0 + 0.25 * width;
            }
        }
    }

    /// The depth that the top of a stratum would have if it were flat, and the same in every vessel.
    fn present_line(&self, rank: usize) -> f32 {
        let lack: f32 = self.survey.vessels.iter().skip(1).map(|vessel| vessel.marks[rank].lack).sum();
        self.survey.line_over(self.survey.area_under(self.survey.lines[rank]) - lack)
    }

    fn is_any_due(&self, rank: usize, sign: f32) -> bool {
        self.survey.vessels.iter().any(|vessel| vessel.marks[rank].due * sign > 0.0)
    }

    /// Brings the liquid toward the level for `dt`, or with `None` at once. Says whether it is still at work.
    /// The regions must have been summed.
    #[inline(never)]
    pub fn keep_level(
        &mut self,
        tank: &mut Tank,
        options: &Options,
        head: f32,
        undisturbed: f32,
        dt: Option<f32>,
    ) -> bool {
        self.withheld = dt.map_or(0.0, |dt| (self.withheld - dt / options.pour_time).max(0.0));
        let (strata, span, lines) =
            (Strata::of(options), tank.domain.span(self.survey.down), self.lines(tank, options, head));
        let last = strata.count() - 1;
        let task = Task {
            options,
            strata,
            kinds: &strata.kinds(options, &tank.materials),
            last,
            uppermost: (1..=last).rfind(|&rank| lines[rank] < lines[rank - 1]).unwrap_or(0),
            span,
            slack: dt.map_or(0.0, |_| (SKIMMED_AFTER - undisturbed).max(0.0)) * SKIMMING_SPEED * span,
            dt,
        };
        self.survey.expect_bodies(!tank.bodies.is_empty());
        (0..=last).for_each(|rank| self.survey.mark(&tank.domain, rank, lines[rank]));
        self.find_dues(tank, task);
        // A large step needs no help to be seen.
        let is_small = self.survey.vessels.iter().skip(1).all(|vessel| {
            vessel.marks[..=last].iter().all(|mark| mark.lack.abs() < 2.0 * LEAST_POUR * span * vessel.mean_width)
        });
        let is_due = (0..strata.layers).any(|rank| self.is_any_due(rank, 1.0) || self.is_any_due(rank, -1.0));
        self.has_new_level &= dt.is_some() && undisturbed < SHOWN_FOR && is_small && is_due;

        let count = tank.particles.len();
        if let Some(dt) = dt {
            self.pour_streams(tank, task, dt);
        }
        if self.is_any_due(last, -1.0) {
            self.draw_off(tank, task);
        }
        let poured = tank.particles.len();
        self.skim(tank, task);
        let remaining = tank.particles.len();
        if self.is_any_due(last, 1.0) {
            self.top_up(tank, task);
            self.thicken(tank, task);
        }
        if last > 0 {
            self.keep_seams(tank, task);
        }
        let has_changed = [poured, remaining, tank.particles.len()] != [count; 3];
        has_changed && undisturbed < REACHED_AFTER || !self.jets.0.is_empty()
    }

    /// Fills it to its level at once, as a scene opens.
    pub fn open(&mut self, tank: &mut Tank, options: &Options, head: f32) {
        self.jets.0.clear();
        self.survey(tank, options);
        tank.bodies.stamp(&mut tank.domain, 0.0);
        tank.to_grid.transfer(&tank.particles, &tank.domain);
        tank.domain.regions.sum_liquid(&tank.to_grid.mass[CENTRES]);
        self.keep_level(tank, options, head, 0.0, None);
        tank.bodies.lift(&mut tank.domain);
        self.still_line = StillLine { weight: f32::from(tank.is_upright(options)), ..StillLine::default() };
        self.place_still_line(tank, options, head);
        // Long enough for it to have grown.
        self.advance_wave(tank, options, 4.0);
    }

    pub fn save(&self, state: &mut Value) {
        self.still_line.save(state);
        self.jets.save(state);
        state.set("newLevel", Value::Bool(self.has_new_level));
        state.set_number("withheld", self.withheld.into());
    }

    pub fn restore(&mut self, state: &mut Reader, tank: &Tank) {
        self.still_line.restore(state);
        self.jets.restore(state, tank);
        self.has_new_level = state.flag("newLevel", false);
        self.withheld = state.number("withheld", 0.0, Limits(0.0, 2.0));
    }
}
