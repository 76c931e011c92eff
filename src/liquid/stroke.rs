//! What a splat does to the tank.

use super::domain::PIXELS_PER_CELL;
use super::forces::TOP_SPEED;
use super::particles::Particle;
use super::tank::Tank;
use crate::dye::footprint::Footprint;
use crate::geometry::Segment;
use crate::grid::OFFSETS;
use crate::splat::Stroke;
use crate::world::SMOKE;
use glam::Vec2;
use wide::f32x4;

impl Tank {
    /// Stirs the liquid and the air in the disc, and fills the air. A weak splat fills a narrower disc, and not a mist.
    pub fn inject(&mut self, stroke: &Stroke) {
        let (path, radius) = stroke.in_pixels(self.domain.grid.picture);
        let velocity = Vec2::from(stroke.velocity.unwrap_or_default());
        let velocity = velocity * self.scale() * (TOP_SPEED / velocity.abs().max_element()).min(1.0);
        if stroke.velocity.is_some() {
            self.stir(path, radius.max(PIXELS_PER_CELL), velocity);
        }
        let Self { domain, particles, swept, random, bodies, smoke, crowd, .. } = self;
        let filled = radius * stroke.amount.sqrt();
        let bounds = domain.grid.picture.rect().around(path.from, path.to, filled);
        if stroke.material == SMOKE {
            smoke.add(domain, Footprint::Swept(path, radius), stroke.color, stroke.amount);
        } else if filled > 0.0 && bounds.area() > 0 {
            let is_under = |point: Vec2| {
                path.distance_squared(point.x * PIXELS_PER_CELL, point.y * PIXELS_PER_CELL) <= filled * filled
                    && !bodies.cover(point)
            };
            crowd.count(bounds, domain, particles.iter().chain(&*swept));
            crowd.fill(bounds, domain, random, &is_under, &mut |point| {
                particles.push(Particle::new(point.into(), velocity.into(), stroke.color.pixel(), stroke.material))
            });
        }
    }

    /// `path` and `radius` are in the domain's pixels.
    fn stir(&mut self, path: Segment, radius: f32, velocity: Vec2) {
        let strength = |[x, y]: [f32; 2]| {
            let distance = path.distance_squared(x * PIXELS_PER_CELL, y * PIXELS_PER_CELL) / (radius * radius);
            (1.0 - distance * distance).max(0.0)
        };
        for particle in &mut self.particles {
            let [x, y] = particle.position();
            particle.motion += (f32x4::new([x, y, velocity.x, velocity.y]) - particle.motion) * strength([x, y]);
        }
        let grid = self.domain.grid;
        let cells = grid.cells_near(grid.picture.rect().around(path.from, path.to, radius), 0.0);
        for (axis, air) in self.flow.velocity.iter_mut().enumerate() {
            for (x, y) in cells.rows().flat_map(|y| cells.columns().map(move |x| (x, y))) {
                let air = &mut air[grid.index(x, y)];
                *air += (velocity[axis] - *air) * strength([x as f32 + OFFSETS[axis][0], y as f32 + OFFSETS[axis][1]]);
            }
        }
        self.greatest_speed = self.greatest_speed.max(velocity.abs().max_element());
    }
}
