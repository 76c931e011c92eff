//! Moves the liquid out of the way of new solids, and over to another grid.

use super::boundary::Boundary;
use super::flow::Flow;
use super::layout::Layout;
use super::particles::{PER_CELL, quasirandom_offset};
use super::solid::Solid;
use super::tank::Tank;
use glam::Vec3;

impl Tank {
    /// Moves the particles out of a solid that has appeared among them. They are mirrored in its surface where there is
    /// room, so that they do not all land on one plane.
    #[inline(never)]
    pub fn make_way(&mut self, solid: &Solid) {
        let mut particles = std::mem::take(&mut self.particles);
        let (walls, spacing) = (&self.boundary.walls, self.flow.layout.spacing());
        self.lost += particles.revise(solid.bounds(0.0), &mut |particle| {
            let (distance, normal) = solid.distance(particle.position);
            let start = particle.position;
            let mut exits = [normal, Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y]
                .into_iter()
                .flat_map(|way| {
                    let depth = solid
                        .chord(solid.local(start), solid.axes.transpose() * way)
                        .map_or(0.0, |([_, exit], _)| exit);
                    [2.0, 1.3, 1.02].map(|times| start + way * (depth * times + 0.01 * spacing))
                });
            // It may leave the walls that it is in, but cross no other.
            let is_reachable = |end: Vec3| {
                walls
                    .iter()
                    .all(|wall| wall.contains(start) || wall.hit(start, end - start).is_none_or(|entry| entry > 1.0))
            };
            distance >= 0.0
                || exits
                    .find(|&end| self.is_free(end) && is_reachable(end))
                    .map(|end| particle.position = end)
                    .is_some()
        }) as f64;
        self.particles = particles;
    }

    /// Takes away the highest particles for which the walls have left no room.
    pub fn spill(&mut self) {
        let excess = self.particles.count().saturating_sub((self.boundary.free_volume * PER_CELL) as usize);
        if excess > 0 {
            self.particles.sort(&self.flow.layout);
            (0..self.particles.count() - excess)
                .for_each(|index| self.particles.set(index, self.particles.get(index + excess)));
            self.particles.truncate(self.particles.count() - excess);
            self.lost += excess as f64;
        }
    }

    /// Carries the liquid over to another grid, with as many particles as its volume takes there. The walls are yet to
    /// be laid on it.
    pub fn regrid(&mut self, layout: Layout) {
        self.particles.sort(&self.flow.layout);
        let (old, spread) = (std::mem::take(&mut self.particles), 0.7 / self.flow.layout.scale);
        let ratio = f64::from(self.flow.layout.cell_volume() / layout.cell_volume());
        for number in 0..(old.count() as f64 * ratio + 0.5) as usize {
            let parent = old.get((((number as f64 + 0.5) / ratio) as usize).min(old.count() - 1));
            let aside = if ratio > 1.0 { quasirandom_offset(number as u32) * spread } else { Vec3::ZERO };
            let is_free = self.is_free(parent.position + aside);
            self.particles.push(parent.position + aside * f32::from(is_free), parent.velocity);
        }
        (self.flow, self.boundary) = (Flow::new(layout), Boundary::new(&layout, Vec::new()));
    }
}
