//! Sources and drains.

use super::objects::Stated;
use super::particles::{TOP_SPEED, quasirandom_offset};
use super::solid::Solid;
use super::tank::Tank;
use crate::world::{Object, Objects, Role};
use glam::Vec3;

/// A source adds nothing where the particles are already this many times as dense as they should be.
const MOST_CROWDED: f32 = 1.6;

fn is_pouring(tap: &Object) -> bool {
    let Stated { rate, duration, .. } = *Stated::of(tap);
    tap.progress.on && rate > 0.0 && duration.is_none_or(|duration| tap.progress.tally < duration.into())
}

/// The cells that a search for room has reached.
#[derive(Default)]
pub(super) struct Search {
    queue: Vec<u32>,
    is_reached: Vec<bool>,
}

impl Tank {
    /// Says whether any liquid came or went.
    #[inline(never)]
    pub fn run_taps(&mut self, objects: &mut Objects, search: &mut Search, dt: f32) -> bool {
        let (layout, mut has_run) = (self.flow.layout, false);
        for drain in objects.of(Role::Drain).filter(|drain| drain.progress.on) {
            let solid = self.within_reach(Stated::of(drain).thickened(&layout));
            has_run |= self.particles.revise(solid.bounds(0.0), &mut |particle| !solid.contains(particle.position)) > 0;
        }
        objects.each_mut(Role::Source, &mut |tap| {
            if is_pouring(tap) {
                let (stated, age) = (*Stated::of(tap), tap.progress.tally);
                let end = stated.duration.map_or(f64::MAX, f64::from).min(age + f64::from(dt));
                let [first, last] =
                    [age, end].map(|age| (age * f64::from(stated.rate / self.particle_volume())) as u64);
                let solid = self.within_reach(stated.thickened(&layout));
                if self.vacancies() > 0 && self.has_room(&solid, search) {
                    has_run |= self.pour(&solid, stated.velocity, first..last) || first == last;
                }
                tap.progress.grow_older(dt.into());
            }
        });
        has_run
    }

    /// A box cut to the tank, so that all that it pours lands there.
    fn within_reach(&self, solid: Solid) -> Solid {
        let [low, high] = solid.bounds(0.0).map(|corner| corner.clamp(Vec3::ZERO, self.flow.layout.extent));
        if solid.is_sphere { solid } else { Solid::between([low, high]) }
    }

    /// Whether the space that the walls leave around a source is less than full.
    fn has_room(&self, solid: &Solid, Search { queue, is_reached }: &mut Search) -> bool {
        let (layout, open, density) = (&self.flow.layout, &self.boundary.fixed_open, &self.flow.surface.density);
        if self.boundary.walls.is_empty() {
            return true;
        }
        is_reached.clear();
        is_reached.resize(layout.length, false);
        layout.each_cell(solid.bounds(-0.49 * layout.spacing()), &mut |cell, _| {
            queue.push(cell as u32);
            is_reached[cell] = true;
        });
        let mut room = 0.0;
        while let Some(cell) = queue.pop().map(|cell| cell as usize) {
            room += self.boundary.room[cell] - density[cell];
            for (open, stride) in open.iter().zip(layout.strides) {
                for (face, next) in [(cell + stride, cell + stride), (cell, cell - stride)] {
                    if open[face] > 0.0 && !std::mem::replace(&mut is_reached[next], true) {
                        queue.push(next as u32);
                    }
                }
            }
        }
        room > 0.0
    }

    /// Adds the particles with these numbers, and says whether there was room for any. Like a nozzle, it gives its
    /// velocity to all that is in it.
    fn pour(&mut self, solid: &Solid, velocity: Vec3, numbers: std::ops::Range<u64>) -> bool {
        let (layout, before, velocity) =
            (self.flow.layout, self.particles.count(), velocity.clamp_length_max(TOP_SPEED));
        if velocity != Vec3::ZERO {
            self.speeds.greatest = self.speeds.greatest.max(velocity.length());
            self.particles.revise(solid.bounds(0.0), &mut |particle| {
                particle.velocity = if solid.contains(particle.position) { velocity } else { particle.velocity };
                true
            });
        }
        let most = (MOST_CROWDED * solid.volume() / self.particle_volume()) as usize + 1;
        for number in numbers.take(most.min(self.vacancies())) {
            let mut offset = quasirandom_offset(number as u32) * 2.0;
            if solid.is_sphere {
                offset *= offset.abs().max_element() / (offset.length() + 1e-9);
            }
            let position = solid.centre + offset * solid.half;
            if self.flow.surface.level[layout.index_at(position)] < MOST_CROWDED && self.is_free(position) {
                self.particles.push(position, velocity);
            }
        }
        self.particles.count() > before
    }
}
