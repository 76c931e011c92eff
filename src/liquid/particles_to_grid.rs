//! From the particles to the grid: how much liquid each cell holds, and how fast it crosses each face.

use super::domain::Domain;
use super::particles::{PER_CELL, Particle};
use super::stencil::{Stencils, gather_corners};
use crate::grid::{CENTRES, GHOSTS, Grid};
use crate::simd::{LANES, each_lane, greatest_lane};
use wide::f32x4;

/// What the particles give to each sample, in cells of liquid.
pub(super) struct ParticlesToGrid {
    /// For the x velocity, the y velocity and the cell centres.
    pub mass: [Vec<f32>; 3],
    pub momentum: [Vec<f32>; 2],
    /// 1 for each cell.
    pub everywhere: Vec<f32>,
    /// The set of materials that the particles are of, with a bit for each.
    pub materials: u64,
    /// The same five, for each stencil and corner. They are zero between steps.
    corners: [Vec<f32x4>; 5],
    /// The first and the last index of the rows that hold the centres' stencils. Liquid mostly lies in a few of the rows.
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
        amount: impl Fn(&Particle) -> f32,
        totals: &mut [f32],
    ) {
        let sums = &mut self.corners[CENTRES];
        for group in particles.chunks(4) {
            let amount = |lane: usize| group.get(lane).map_or(0.0, &amount);
            let amounts = f32x4::new([amount(0), amount(1), amount(2), amount(3)]) * (1.0 / PER_CELL);
            if amounts.simd_eq(f32x4::ZERO).all() {
                continue;
            }
            let stencils = Stencils::at(group, &domain.pixels, domain.grid);
            let (corners, weights) = (stencils.corners::<CENTRES>(), shares(stencils.weights::<CENTRES>(), amounts));
            each_lane!(lane => sums[corners[lane] as usize] += weights[lane]);
        }
        add_up(domain.grid, self.rows, sums, totals);
    }

    #[inline(never)]
    fn scatter(&mut self, particles: &[Particle], domain: &Domain) -> [usize; 2] {
        let [u_mass, v_mass, mass, u_momentum, v_momentum] = &mut self.corners;
        let length = mass.len();
        let (u_mass, v_mass, mass) = (&mut u_mass[..length], &mut v_mass[..length], &mut mass[..]);
        let (u_momentum, v_momentum) = (&mut u_momentum[..length], &mut v_momentum[..length]);
        let (mut top, mut bottom, mut materials) = (f32x4::splat(f32::MAX), f32x4::ZERO, 0);
        for group in particles.chunks(4) {
            let stencils = Stencils::at(group, &domain.pixels, domain.grid);
            let [_, y, vx, vy] = stencils.motion;
            let share = f32x4::splat(1.0 / PER_CELL) & LANES.simd_lt(f32x4::splat(group.len() as f32));
            let (corners, u, vx) = (stencils.corners::<0>(), shares(stencils.weights::<0>(), share), vx.to_array());
            each_lane!(lane => {
                u_mass[corners[lane] as usize] += u[lane];
                u_momentum[corners[lane] as usize] += u[lane] * vx[lane];
            });
            let (corners, v, vy) = (stencils.corners::<1>(), shares(stencils.weights::<1>(), share), vy.to_array());
            each_lane!(lane => {
                v_mass[corners[lane] as usize] += v[lane];
                v_momentum[corners[lane] as usize] += v[lane] * vy[lane];
            });
            let (corners, centres) = (stencils.corners::<CENTRES>(), shares(stencils.weights::<CENTRES>(), share));
            each_lane!(lane => mass[corners[lane] as usize] += centres[lane]);
            (top, bottom) = (top.fast_min(y), bottom.fast_max(y));
            each_lane!(lane => materials |= 1 << (group.get(lane).unwrap_or(&group[0]).material % 64));
        }
        self.materials = materials;
        let row = |y: f32| (y + (GHOSTS as f32 - 0.5)) as usize * domain.grid.stride;
        let least = top.to_array().into_iter().fold(domain.grid.cells.height as f32 + 4.0, f32::min);
        [row(least), row(greatest_lane(bottom)) + domain.grid.stride - 1]
    }
}

/// For each particle, what its four samples get of its amount.
#[inline(always)]
fn shares([first, second, third, fourth]: [f32x4; 4], amounts: f32x4) -> [f32x4; 4] {
    f32x4::transpose([first * amounts, second * amounts, third * amounts, fourth * amounts])
}

/// Empties `corners` into `totals`.
#[inline(never)]
fn add_up(grid: Grid, [first, last]: [usize; 2], corners: &mut [f32x4], totals: &mut [f32]) {
    let (start, count) = grid.span();
    let (from, to) = (first.max(start), (last + 3 * grid.stride).min(start + 4 * count));
    totals.fill(0.0);
    if first < last {
        gather_corners(grid, (from, (to - from).div_ceil(4)), corners, totals);
        corners[first..=last + grid.stride + 1].fill(f32x4::ZERO);
    }
}
