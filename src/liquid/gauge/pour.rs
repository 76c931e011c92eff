//! How a gauge gets what it lacks.

use super::{Gauge, LEAST_POUR, SEARCHED, SHOWN_FOR, Task};
use crate::liquid::domain::{Domain, PIXELS_PER_CELL};
use crate::liquid::jet::Slug;
use crate::liquid::particles::{PER_CELL, Particle, jittered};
use crate::liquid::tank::Tank;
use crate::math::clamp;
use glam::Vec2;

/// The least and the greatest radius of a stream, in spans, and the greatest in its vessel's widths.
const STREAM_RADIUS: [f32; 3] = [0.012, 0.03, 0.16];
/// In spans: the radius of one that takes a second to fill the gauge. Its flow goes by the square.
const SLOW_RADIUS: f32 = 0.042;
/// In spans. A picture that is narrower is a tube, in which the liquid is simply pushed along.
const NARROWEST: f32 = 0.22;
/// In spans per second.
const STREAM_SPEED: f32 = 1.4;
/// In spans: the lack at which a stream stops. It is less than that which starts one, so that it does not stutter.
const LAST_POUR: f32 = 0.012;
/// In cells: how far into the surface new liquid is put, so that it swells and shows no crumbs.
const SINKING: f32 = 0.45;

/// The first free place that a stream from a point comes to.
fn mouth_under(spout: Vec2, down: Vec2, domain: &Domain) -> Option<Vec2> {
    let near = spout + down * ((domain.extent() / 2.0 - spout).dot(down) - domain.span(down) / 2.0).max(0.0);
    let mut path = (0..=4 * domain.span(down) as usize).map(|step| near + down * ((step as f32 + 0.5) / 4.0));
    path.find(|&point| domain.is_free(point) && domain.region_at(point) > 0)
}

/// Adds a particle, as far along a path as the walls let it.
fn add(tank: &mut Tank, (material, color): (u8, u32), [from, to]: [Vec2; 2]) {
    let mut particle = Particle::new(to.into(), [0.0; 2], color, material);
    particle.go(from, to, &tank.domain);
    tank.particles.push(particle);
}

impl Gauge {
    /// Lets the streams fly, and feeds those that are wanted.
    #[inline(never)]
    pub(super) fn pour_streams(&mut self, tank: &mut Tank, task: Task, dt: f32) {
        let (Task { options, strata, last, span, .. }, down) = (task, self.survey.down);
        let gravity = tank.gravity(options) * tank.scale();
        self.jets.fly(tank, gravity, down, dt, &|tank, slug| {
            task.kind(tank, slug.rank as usize, tank.domain.region_at(slug.mouth))
        });
        if tank.domain.span(down.perp()) < NARROWEST * span && options.spout.is_none() {
            return;
        }
        let stated = options.spout.map(|spout| Vec2::from(spout) * tank.domain.extent());
        let stated = stated.and_then(|spout| Some((spout, mouth_under(spout, down, &tank.domain)?)));
        for label in 1..self.survey.vessels.len() {
            let (is_brimming, vessel) = (self.is_brimming(label, last), &mut self.survey.vessels[label]);
            let ends = match stated {
                Some(ends) => Some(ends).filter(|(_, mouth)| tank.domain.region_at(*mouth) == label),
                None => vessel.mouth.map(|mouth| (mouth - down * 0.5, mouth)),
            };
            let Some((spout, mouth)) = ends else { continue };
            // It is of the layer that lacks most, and a stream that runs stays with its own.
            let lack_of = |rank: usize| {
                vessel.marks[rank].lack - rank.checked_sub(1).map_or(0.0, |under| vessel.marks[under].lack)
            };
            let neediest =
                (1..strata.layers).fold(0, |best, rank| if lack_of(rank) > lack_of(best) { rank } else { best });
            let spans = |rank: usize| lack_of(rank) / (vessel.mean_width * span);
            let running =
                self.jets.newest(mouth, dt).map(|index| (self.jets.0[index].rank as usize).min(strata.layers - 1));
            let rank = running.filter(|&rank| spans(rank) > LAST_POUR).unwrap_or(neediest);
            let (lack, is_due) =
                (spans(rank), vessel.marks[rank].due > 0.0 || rank > 0 && vessel.marks[rank - 1].due < 0.0);
            let least = if self.has_new_level { 0.0 } else { running.map_or(LEAST_POUR, |_| LAST_POUR) };
            let is_slow = self.withheld > 0.0;
            let (needed, speed) = (lack_of(rank).max(0.0) * PER_CELL, STREAM_SPEED * span);
            let widest = (STREAM_RADIUS[1] * span).min(STREAM_RADIUS[2] * vessel.mean_width);
            let steady = SLOW_RADIUS / options.pour_time.sqrt();
            let radius =
                (if is_slow { steady } else { steady.min(lack * 0.3) }.max(STREAM_RADIUS[0]) * span).min(widest);
            let flux = 2.0 * radius.max(0.7) * speed;
            let is_poured = is_slow || is_due && lack > least;
            if is_poured {
                let particles = (flux * dt * PER_CELL).min(needed).ceil();
                let (position, velocity) = (spout, down * speed);
                self.jets.emit(
                    Slug { position, velocity, mouth, radius, speed, particles, rank: rank as f32, ..Slug::default() },
                    dt,
                );
                for mark in &mut vessel.marks[rank..=last] {
                    mark.due = mark.due.min((mark.due - particles).max(0.0));
                }
            }
            let is_enough =
                is_poured && self.has_new_level && needed / PER_CELL < flux * SHOWN_FOR / 2.0 && !is_brimming;
            // Nothing rises before the stream has come down.
            if is_enough || self.jets.is_awaited(mouth) {
                vessel.marks.iter_mut().for_each(|mark| mark.due = mark.due.min(0.0));
            }
        }
    }

    /// Lays what is still due into the lowest air.
    #[inline(never)]
    pub(super) fn top_up(&mut self, tank: &mut Tank, task: Task) {
        let (Task { last, dt, .. }, down, lattice) = (task, self.survey.down, tank.domain.grid.picture);
        let line = if tank.is_upright(task.options) { self.survey.lines[last] } else { f32::MIN };
        let mut searched = lattice.rect();
        if dt.is_some() && line > f32::MIN && down.x * down.y == 0.0 {
            let highest = down * (self.present_line(last) - SEARCHED).max(line - 1.0) * PIXELS_PER_CELL;
            searched = searched.around(
                (highest + down.perp() * 1e5).into(),
                (highest + (down - down.perp()) * 1e5).into(),
                0.0,
            );
        }
        let Tank { domain, particles, random, bodies, crowd, .. } = tank;
        let is_low = |point: Vec2| point.dot(down) > line - 0.75 && !bodies.cover(point);
        crowd.count(searched, domain, particles.iter());
        crowd.fill(searched, domain, random, &is_low, &mut |point| self.order.push(-point.dot(down), point, 0));
        let (mut random, sinking) = (tank.random, if dt.is_some() { SINKING } else { 0.0 });
        self.order.drain(&mut random, &mut |point, _| {
            let label = tank.domain.region_at(point);
            let due = &mut self.survey.vessels[label].marks[last].due;
            if *due > 0.0 {
                *due -= 1.0;
                // Above the line it would be skimmed off again.
                let to = point + down * clamp(line + 0.1 - point.dot(down), sinking, 1.0);
                add(tank, task.kind(tank, task.uppermost, label), [point, to]);
            }
        });
        tank.random = random;
    }

    /// Liquid that has closed the last of the air leaves none to fill, so what it still lacks is spread through it.
    #[inline(never)]
    pub(super) fn thicken(&mut self, tank: &mut Tank, task: Task) {
        let (count, last) = (tank.particles.len(), task.last);
        let brimming = (1..self.survey.vessels.len()).filter(|&label| self.is_brimming(label, last));
        let due: f32 = brimming.map(|label| self.survey.vessels[label].marks[last].due.max(0.0)).sum();
        for _ in 0..(due as usize).min(count / 8) {
            let like = tank.particles[tank.random.rand_u32() as usize % count];
            let label = tank.domain.region_at(like.position().into());
            if self.is_brimming(label, last) && self.survey.vessels[label].marks[last].due > 0.0 {
                self.survey.vessels[label].marks[last].due -= 1.0;
                let path = [like.position(), jittered(like.position(), 0.25, &mut tank.random)].map(Vec2::from);
                add(tank, task.kind(tank, task.strata.rank(like.material).unwrap_or(last), label), path);
            }
        }
    }
}
