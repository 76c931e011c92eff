//! The liquid that would be where the bodies are. With it the surface runs on through them, and meets them with no gap.

use super::lattice::Lattice;
use crate::liquid::bodies::Body;
use crate::liquid::particles::Particle;
use crate::math::clamp;
use glam::Vec2;
use std::ops::Range;
use wide::f32x4;

pub(super) struct GhostParticle {
    pub node: usize,
    /// In particles.
    pub amount: f32,
    /// The particle beside the body that it looks like.
    pub like: usize,
}

#[derive(Default)]
pub(super) struct GhostParticles {
    pub list: Vec<GhostParticle>,
    /// For each cell, one more than the index of a particle in it, or 0.
    occupants: Vec<u32>,
    distances: Vec<f32x4>,
}

impl GhostParticles {
    /// With `is_varied`, not all the particles look the same.
    #[inline(never)]
    pub fn find(
        &mut self,
        lattice: &Lattice,
        rows: &Range<usize>,
        bodies: &[Body],
        particles: &[Particle],
        is_varied: bool,
    ) {
        let (width, occupants) = (lattice.size.width / 2, &mut self.occupants);
        self.list.clear();
        occupants.clear();
        if bodies.iter().any(|body| is_varied || body.padding > 0.0) {
            occupants.resize(lattice.size.area() / 4, 0);
            for ([x, y], number) in particles.iter().map(Particle::position).zip(1..) {
                occupants[y as usize * width + x as usize] = number;
            }
        }
        for body in bodies.iter().filter(|_| !particles.is_empty()) {
            let (rect, mut like) = (body.samples_near(lattice.size, 2.0, 0.5), 0);
            let middle = (rect.left + rect.right) / 4;
            for y in rect.rows().rev().filter(|y| rows.contains(y)) {
                let row = occupants
                    .get(y / 2 * width..)
                    .filter(|_| is_varied)
                    .and_then(|rest| rest.get(..width))
                    .unwrap_or_default();
                let mut sideways = (0..row.len()).flat_map(|step| [middle + step, middle.wrapping_sub(step)]);
                like = sideways.find_map(|x| row.get(x)?.checked_sub(1)).map_or(like, |index| index as usize);
                let start = (Vec2::new(rect.left as f32, y as f32) + 0.5) / 2.0;
                if body.depth(start).max(body.depth(start + Vec2::X * rect.width() as f32 / 2.0)) < -0.25 {
                    continue;
                }
                self.distances.resize(rect.width().div_ceil(4), f32x4::ZERO);
                body.padded_distances(start, 0.5, &mut self.distances);
                let distances = (0..rect.width()).zip(bytemuck::cast_slice::<_, f32>(&self.distances));
                for (step, &distance) in distances.filter(|(_, distance)| **distance < 0.25) {
                    let (node, point) =
                        (lattice.index(rect.left + step, y), Vec2::new(start.x + step as f32 / 2.0, start.y));
                    let wet = clamp(2.0 * body.depth(point) + 0.5, 0.0, 1.0);
                    // The padding of a thin hull is wet only on the side where there is liquid.
                    let is_dry = body.padding > 0.0 && distance > -body.padding && {
                        let [x, y] = (point + body.normal(point) * (0.7 - distance)).into();
                        occupants.get(y as usize * width + x as usize) == Some(&0)
                    };
                    let amount = wet * clamp(0.5 - 2.0 * distance, 0.0, 1.0);
                    if amount > 0.0 && !is_dry && lattice.gain[node] > 0.0 {
                        self.list.push(GhostParticle { node, amount: amount / lattice.gain[node], like });
                    }
                }
            }
        }
    }
}
