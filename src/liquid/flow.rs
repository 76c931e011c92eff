//! The one velocity field of the liquid and the air, in cells per second, and the pressure that keeps both their volumes.

use super::bodies::{Bodies, System};
use super::domain::Domain;
use super::mixture::{AIR, Mixture};
use super::particles_to_grid::ParticlesToGrid;
use super::stress::Stress;
use crate::grid::{Grid, OFFSETS, along_wall, sweep};
use crate::pressure::Poisson;
use crate::simd::{Gather, LANES, clamp_lanes, load, quads, quads_mut, whole};
use wide::f32x4;

const TOLERANCE: f32 = 2e-3;
const MOST_ITERATIONS: u32 = 12;
/// The correction is made again in every step, so it can be rough.
const CORRECTION_TOLERANCE: f32 = 0.2;
/// The share of the excess that the correction takes away per second, and at most in one step.
const CORRECTION_RATE: f32 = 60.0;
const MOST_CORRECTION: f32 = 0.5;
/// The dynamic pressures that the narrowest channels lose for each width of their length, halved.
const ROUGHNESS: f32 = 3.0;
/// How firmly an outlet or a vent holds its cell to the pressure outside.
const OUTLET: f32 = 2.0 / AIR;

/// The same for air that is merely not sealed in. It still flows around whatever is small.
const VENT: f32 = 0.04 / AIR;

/// Where air comes and goes, beside the open edges.
pub(super) struct Vents<'a> {
    /// The direction of gravity, by which a region with a drain is vented at its top.
    pub down: [f32; 2],
    /// For each cell, from 0 to 1: how freely any air in it does.
    pub air: Option<&'a [f32]>,
}

pub(super) struct Flow {
    /// For each axis and face.
    pub velocity: [Vec<f32>; 2],
    /// As the particles brought it, before any force.
    pub before: [Vec<f32>; 2],
    /// In cells: what moves the particles to even out their density. It leaves their velocities alone.
    pub shift: [Vec<f32>; 2],
    /// Times the step's length. The next solve starts from it.
    pub pressure: Vec<f32>,
    pub last_dt: f32,
    pub stress: Stress,
    solver: Poisson,
    /// For each axis, a face's open share over its density.
    weights: [Vec<f32>; 2],
    source: Vec<f32>,
    potential: Vec<f32>,
    anchors: Vec<f32>,
}

impl Flow {
    pub fn new(grid: Grid) -> Self {
        let pair = || [grid.zeros(), grid.zeros()];
        Self {
            velocity: pair(),
            before: pair(),
            shift: pair(),
            pressure: grid.zeros(),
            last_dt: 0.0,
            stress: Stress::default(),
            solver: Poisson::new(grid.cells, grid.stride),
            weights: pair(),
            source: grid.zeros(),
            potential: grid.zeros(),
            anchors: grid.zeros(),
        }
    }

    pub fn halt(&mut self) {
        self.velocity.iter_mut().for_each(|values| values.fill(0.0));
    }

    /// The air has no particles, so its velocity is traced backward on the grid, into `before`.
    #[inline(never)]
    pub fn advect_air(&mut self, domain: &Domain, dt: f32) {
        let grid = domain.grid;
        for (axis, values) in self.velocity.iter_mut().enumerate() {
            domain.edges.fill_ghosts(grid, axis, values);
        }
        let (count, origin) = ((grid.cells.width + 1).div_ceil(4), grid.index(0, 0) as f32);
        for (axis, advected) in self.before.iter_mut().enumerate() {
            let (own, other) = (&self.velocity[axis], &self.velocity[1 - axis]);
            let (gather, back, aside) = (Gather::new(own, grid.stride), grid.step(axis), grid.step(1 - axis));
            let last = |axis_of: usize| f32x4::splat(grid.count(axis_of) as f32 - 2.0 * OFFSETS[axis][axis_of]);
            let (last_x, last_y) = (last(0), last(1));
            for row in 0..=grid.cells.height {
                let start = grid.index(0, row);
                let (own, advected) = (quads(own, start, count), quads_mut(advected, start, count));
                let around = |index: usize| quads(other, index, count);
                let (first, second) = (around(start), around(start - back));
                let (third, fourth) = (around(start + aside), around(start + aside - back));
                let mut column = LANES;
                for index in 0..count {
                    let along = load(own[index]) * dt;
                    let across = (load(first[index]) + load(second[index]) + load(third[index]) + load(fourth[index]))
                        * (dt / 4.0);
                    let (step_x, step_y) = if axis == 0 { (along, across) } else { (across, along) };
                    let x = clamp_lanes(column - step_x, f32x4::ZERO, last_x);
                    let y = clamp_lanes(row as f32 - step_y, f32x4::ZERO, last_y);
                    let (left, top) = (x.floor(), y.floor());
                    let [near, far, ..] = gather.blend_rows(whole(top * grid.stride as f32 + left + origin), y - top);
                    advected[index] = (near + (far - near) * (x - left)).to_array();
                    column += 4.0;
                }
            }
        }
    }

    /// Gives each face the mean velocity of its liquid and its air, by mass, and adds gravity's `impulse`. Only the weight
    /// beyond the air's own counts, so that the pressure outside an open edge is 0 at any height.
    #[inline(never)]
    pub fn merge(&mut self, grid: Grid, to_grid: &ParticlesToGrid, mixture: &Mixture, impulse: [f32; 2]) {
        for (axis, impulse) in impulse.into_iter().enumerate() {
            sweep!(grid.span(); [air = &mut self.before[axis], velocity = &mut self.velocity[axis]]; [
                mass = &to_grid.mass[axis], 0; momentum = &to_grid.momentum[axis], 0; density = &mixture.density[axis], 0
            ] {
                let liquid = 1.0 - AIR / density;
                let mixed = air + (momentum - air * mass) * liquid / (mass + 1e-3);
                [mixed, mixed + liquid * impulse]
            });
        }
    }

    /// Takes `share` of the pressure's push from the open faces, and gives the shut ones their wall's velocity.
    #[inline(never)]
    fn apply_pressure(&mut self, domain: &Domain, mixture: &Mixture, share: f32, top_speed: f32) {
        let (grid, boundary, top) = (domain.grid, &domain.boundary, f32x4::splat(top_speed));
        for (axis, velocity) in self.velocity.iter_mut().enumerate() {
            sweep!(grid.span(); [velocity = velocity]; [
                ahead = &self.pressure, 0; behind = &self.pressure, -(grid.step(axis) as isize);
                density = &mixture.density[axis], 0; open = &boundary.open[axis], 0; pushed = &boundary.pushed[axis], 0
            ] {
                let free = clamp_lanes(velocity - (ahead - behind) * share / density, -top, top);
                // Air that has come to rest would sink into the denormals.
                [open.simd_gt(f32x4::ZERO).select(free & free.abs().simd_gt(f32x4::splat(1e-6)), pushed)]
            });
        }
    }

    /// Particles cannot keep up with a fast flow through a channel that is under a cell wide. The grid would send on volume
    /// without them, and so blow bubbles out of nothing. So such a channel has a loss of head, as a rough pipe has.
    pub fn choke(&mut self, domain: &Domain, dt: f32) {
        for &(axis, face) in &domain.channels {
            let (velocity, width) = (&mut self.velocity[axis][face], domain.boundary.open[axis][face] + 0.01);
            *velocity /= 1.0 + ROUGHNESS * velocity.abs() * dt / width;
        }
    }

    /// Scales the last pressure and stress to a step of `dt`.
    pub fn begin_step(&mut self, dt: f32) {
        let ratio = (dt / std::mem::replace(&mut self.last_dt, dt)).min(2.0);
        if ratio != 1.0 {
            for values in self.stress.stress.iter_mut().chain([&mut self.pressure]) {
                values.iter_mut().for_each(|value| *value *= ratio);
            }
        }
    }

    /// The last pressure acts meanwhile, or the walls would grip the weight that it carries.
    pub fn shear(&mut self, domain: &Domain, mixture: &Mixture, bodies: &mut Bodies) {
        for share in [1.0, -1.0] {
            self.apply_pressure(domain, mixture, share, f32::MAX);
            bodies.apply_pressure(&self.pressure, share);
            if share > 0.0 {
                self.stress.act(domain, mixture, bodies, &mut self.velocity);
            }
        }
    }

    /// Solves ∇·(∇p/ρ) = ∇·u over the liquid and the air alike, and takes ∇p/ρ from the velocity.
    #[inline(never)]
    pub fn project(
        &mut self,
        domain: &mut Domain,
        mixture: &Mixture,
        bodies: &mut Bodies,
        vents: Vents,
        top_speed: f32,
    ) {
        let (grid, first) = (domain.grid, domain.grid.index(0, 0));
        let set_weights = |weights: &mut [Vec<f32>; 2], domain: &Domain, is_inner: f32| {
            for (axis, weights) in weights.iter_mut().enumerate() {
                sweep!(grid.span(); [weight = weights]; [open = &domain.boundary.open[axis], 0; link = &domain.links[axis], 0; density = &mixture.density[axis], 0] {
                    [open / density * (link * is_inner + (1.0 - is_inner))]
                });
            }
        };
        set_weights(&mut self.weights, domain, 0.0);
        domain.boundary.anchor_edges(&self.weights, &mut self.anchors);
        anchor_drains(domain, mixture, vents.down, &mut self.anchors);
        if let Some(vented) = vents.air {
            sweep!(grid.span(); [anchor = &mut self.anchors]; [vented = vented, 0; share = &mixture.share, 0; capacity = &domain.capacity, 0] {
                [anchor + ((vented * VENT) & share.simd_eq(f32x4::ZERO) & capacity.simd_gt(f32x4::HALF))]
            });
        }
        bodies.soften(&mut self.weights);
        let [east, south] = &self.weights;
        self.solver.set_system(&east[first + 1..], &south[first + grid.stride..], &self.anchors[first..]);
        domain.boundary.find_inflow(&self.velocity, &mut self.source);
        if bodies.is_empty() {
            self.solver.solve(&self.source[first..], &mut self.pressure[first..], TOLERANCE, MOST_ITERATIONS);
        } else {
            set_weights(&mut self.weights, domain, 1.0);
            let system = &mut System { grid, weights: &self.weights, anchors: &self.anchors, solver: &mut self.solver };
            bodies.solve(system, &mut self.source, &mut self.pressure);
        }
        self.apply_pressure(domain, mixture, 1.0, top_speed);
        self.slip_along_walls(domain);
    }

    fn slip_along_walls(&mut self, Domain { grid, boundary, links, cut_cells, capacity, .. }: &Domain) {
        for cell in cut_cells.iter().map(|&cell| cell as usize) {
            let faces = [
                (0, cell, cell - 1),
                (0, cell + 1, cell + 1),
                (1, cell, cell - grid.stride),
                (1, cell + grid.stride, cell + grid.stride),
            ];
            let around = |values: &[Vec<f32>; 2]| {
                f32x4::new([values[0][cell], values[0][cell + 1], values[1][cell], values[1][cell + grid.stride]])
            };
            let slipping = along_wall(around(&self.velocity), around(&boundary.open)).to_array();
            for ((axis, face, beyond), velocity) in faces.into_iter().zip(slipping) {
                // A face in a thin wall serves both its sides, and so follows neither.
                if links[axis][face] == 0.0 && boundary.pushed[axis][face] == 0.0 && capacity[beyond] == 0.0 {
                    self.velocity[axis][face] = velocity;
                }
            }
        }
    }

    /// Finds `shift` from the same system, with the particles' excess as its source (Kugelstadt and others, 2019).
    #[inline(never)]
    pub fn correct_density(&mut self, domain: &Domain, mixture: &Mixture, dt: f32) {
        let (grid, first) = (domain.grid, domain.grid.index(0, 0));
        self.potential.fill(0.0);
        self.solver.solve(
            &mixture.excess[first..],
            &mut self.potential[first..],
            CORRECTION_TOLERANCE,
            MOST_ITERATIONS,
        );
        let share = (CORRECTION_RATE * dt).min(MOST_CORRECTION);
        for (axis, shift) in self.shift.iter_mut().enumerate() {
            sweep!(grid.span(); [shift = shift]; [
                ahead = &self.potential, 0; behind = &self.potential, -(grid.step(axis) as isize);
                density = &mixture.density[axis], 0; open = &domain.boundary.open[axis], 0
            ] {
                [clamp_lanes((behind - ahead) * share / density, -f32x4::HALF, f32x4::HALF) & open.simd_gt(f32x4::ZERO)]
            });
        }
    }
}

/// A drain leads outside. Its region is vented at the top, or air would have to come in through the drain itself.
fn anchor_drains(
    Domain { grid, outlets, regions, .. }: &mut Domain,
    mixture: &Mixture,
    down: [f32; 2],
    anchors: &mut [f32],
) {
    regions.list.iter_mut().for_each(|region| region.vent = None);
    for cell in outlets.iter().map(|&cell| cell as usize) {
        if regions.labels[cell] != 0 {
            anchors[cell] += OUTLET;
            regions.of(cell).vent = Some(f32::MAX);
        }
    }
    for is_venting in [false, true].into_iter().filter(|_| !outlets.is_empty()) {
        for y in 0..grid.cells.height {
            for x in 0..grid.cells.width {
                let (cell, depth) = (grid.index(x, y), x as f32 * down[0] + y as f32 * down[1]);
                match &mut regions.of(cell).vent {
                    Some(top) if !is_venting => *top = if depth < *top { depth } else { *top },
                    Some(top) if depth < *top + 1.0 && mixture.share[cell] == 0.0 => anchors[cell] += OUTLET,
                    _ => {}
                }
            }
        }
    }
}
