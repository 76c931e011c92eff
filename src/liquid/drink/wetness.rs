//! Where the liquid is, foam and grains aside. Unlike the tank's own mixture, it follows from the particles alone.

use crate::grid::{CENTRES, sweep};
use crate::liquid::domain::Domain;
use crate::liquid::mixture::smooth;
use crate::liquid::particles::PER_CELL;
use crate::liquid::strata::FOAM;
use crate::liquid::tank::Tank;
use glam::Vec2;

#[derive(Default)]
pub(super) struct Wetness {
    /// For each cell, about 1 in the liquid.
    pub shares: Vec<f32>,
    scratch: Vec<f32>,
    is_fresh: bool,
}

impl Wetness {
    pub fn outdate(&mut self) {
        self.is_fresh = false;
    }

    #[inline(never)]
    pub fn refresh(&mut self, Tank { domain, particles, materials, bodies, .. }: &Tank) {
        if std::mem::replace(&mut self.is_fresh, true) {
            return;
        }
        for values in [&mut self.shares, &mut self.scratch] {
            values.clear();
            values.resize(domain.capacity.len(), 0.0);
        }
        for particle in particles.iter().filter(|particle| particle.material != FOAM) {
            let ([x, y], is_liquid) =
                (particle.position(), materials.rows[usize::from(particle.material)].friction == 0.0);
            self.shares[domain.grid.index(x as usize, y as usize)] += f32::from(is_liquid) / PER_CELL;
        }
        // A bubble goes on behind what floats.
        for body in &bodies.list {
            for cell in body.samples_near(domain.grid.cells, 1.0, 0.0).indices(domain.grid.cells.width) {
                let (x, y) = (cell % domain.grid.cells.width, cell / domain.grid.cells.width);
                let share = &mut self.shares[domain.grid.index(x, y)];
                *share = share.max(f32::from(body.depth(Vec2::new(x as f32, y as f32) + 0.5) > 1.0));
            }
        }
        sweep!(domain.grid.span(); [share = &mut self.shares]; [capacity = &domain.capacity, 0] { [share / capacity.fast_max(0.3.into())] });
        smooth(domain, &mut self.shares, &mut self.scratch);
    }

    pub fn holds(&self, domain: &Domain, point: Vec2) -> bool {
        // Beside a wall, a sample between cells would take in the dry ones under it.
        let own = || self.shares[domain.grid.index(point.x as usize, point.y as usize)];
        domain.holds(point)
            && (own() > 0.7 || domain.grid.sample(&self.shares, CENTRES, (point / domain.extent()).into()) > 0.5)
    }
}
