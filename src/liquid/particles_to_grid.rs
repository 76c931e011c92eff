//! From the particles to the grid: how much liquid each cell holds, and how fast it crosses each face.

use super::domain::Domain;
use super::particles::{PER_CELL, Particle};
use super::stencil::{Stencil, gather_corners, lane};
use crate::grid::{CENTRES, Grid};
use wide::f32x4;

/// What the particles give to each sample, in cells of liquid.
pub(super) struct ParticlesToGrid {
    /// For the x velocity, the y velocity and the cell centres.
    pub mass: [Vec<f32>; 3],
    pub momentum: [Vec<f32>; 2],
    /// 1 for each cell.
    pub everywhere: Vec<f32>,
    /// The set of materials that the particles are of, with a bit for each.
    pub materials: u32,
    /// The same five, for each stencil and corner. They are zero between steps.
    corners: [Vec<f32x4>; 5],
    /// The least and the greatest of the centres' stencils. Liquid mostly lies in a few of the rows.
    rows: [usize; 2],
}

impl ParticlesToGrid {
    pub fn new(grid: Grid) -> Self {
        Self {
            mass: [0; 3].map(|_| grid.zeros()),
            momentum: [0; 2].map(|_| grid.zeros()),
            everywhere: vec![1.0; grid.padded().area()],
            materials: 0,
            rows: [0; 2],
            corners: [0; 5].map(|_| vec![f32x4::ZERO; grid.padded().area()]),
        }
    }

    pub fn transfer(&mut self, particles: &[Particle], domain: &Domain) {
        self.rows = self.scatter(particles, domain);
        for (corners, totals) in self.corners.iter_mut().zip(self.mass.iter_mut().chain(&mut self.momentum)) {
            add_up(domain.grid, self.rows, corners, totals);
        }
    }

    /// Sets `totals` to what the cells get of an amount that each particle has, which are those of the last `transfer`.
    #[inline(never)]
    pub fn gather(
        &mut self,
        particles: &[Particle],
        domain: &Domain,
        amount: &dyn Fn(&Particle) -> f32,
        totals: &mut [f32],
    ) {
        let sums = &mut self.corners[CENTRES];
        for (particle, amount) in
            particles.iter().map(|particle| (particle, amount(particle))).filter(|each| each.1 != 0.0)
        {
            let mask = domain.pixels[domain.pixel_at(particle.position())];
            let Stencil { corners, weights } = Stencil::at(particle.motion, domain.grid.stride).within(mask);
            sums[corners[CENTRES]] += weights[CENTRES] * (amount / PER_CELL);
        }
        add_up(domain.grid, self.rows, sums, totals);
    }

    #[inline(never)]
    fn scatter(&mut self, particles: &[Particle], domain: &Domain) -> [usize; 2] {
        let [u_mass, v_mass, mass, u_momentum, v_momentum] = &mut self.corners;
        let length = mass.len();
        let (u_mass, v_mass, mass) = (&mut u_mass[..length], &mut v_mass[..length], &mut mass[..]);
        let (u_momentum, v_momentum) = (&mut u_momentum[..length], &mut v_momentum[..length]);
        let (mut first, mut last, mut materials) = (usize::MAX, 0, 0);
        for particle in particles {
            let mask = domain.pixels[domain.pixel_at(particle.position())];
            let Stencil { corners, weights } = Stencil::at(particle.motion, domain.grid.stride).within(mask);
            let (u, v) = (weights[0] * (1.0 / PER_CELL), weights[1] * (1.0 / PER_CELL));
            u_mass[corners[0]] += u;
            u_momentum[corners[0]] += u * lane::<2>(particle.motion);
            v_mass[corners[1]] += v;
            v_momentum[corners[1]] += v * lane::<3>(particle.motion);
            mass[corners[CENTRES]] += weights[CENTRES] * (1.0 / PER_CELL);
            (first, last) = (first.min(corners[CENTRES]), last.max(corners[CENTRES]));
            materials |= 1 << (particle.material % 32);
        }
        self.materials = materials;
        [first, last]
    }
}

/// Empties `corners` into `totals`.
#[inline(never)]
fn add_up(grid: Grid, [first, last]: [usize; 2], corners: &mut [f32x4], totals: &mut [f32]) {
    let (start, count) = grid.span();
    let (from, to) = (first.max(start), (last + 3 * grid.stride).min(start + 4 * count));
    totals.fill(0.0);
    if from < to {
        gather_corners(grid, (from, (to - from).div_ceil(4)), corners, totals);
        corners[first..=last + grid.stride + 1].fill(f32x4::ZERO);
    }
}
