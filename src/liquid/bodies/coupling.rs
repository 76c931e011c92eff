//! One pressure for the fluids and the bodies (Batty, Bertails and Bridson, 2007). Buoyancy and added mass follow from it.
//!
//! The system is the fluids' own, A, plus JᵀM⁻¹J, where J adds a pressure up into each body's force and torque, and
//! M⁻¹ allows only what the active set does. It is solved by conjugate gradients, with a multigrid cycle on A as the
//! preconditioner.

use super::Bodies;
use crate::grid::{Boundary, Grid, sweep};
use crate::pressure::Poisson;
use crate::simd::{load, sum};
use glam::Vec3;
use wide::f32x4;

const MOST_ITERATIONS: u32 = 16;
/// It stops when an iteration takes away less than this share of the energy that the whole pressure does.
const TOLERANCE: f32 = 1e-4;
/// The preconditioner takes a body for a fluid this many times as dense as it and the water that it displaces.
const STIFFNESS: f32 = 4.0;
/// The share by which the active set gives way to a change of the pressure. Without it, nothing would settle the pressure
/// in a cell that a resting body seals off.
const COMPLIANCE: f32 = 0.01;

/// Kept for its buffers.
#[derive(Default)]
pub(in crate::liquid) struct Coupling {
    /// The columns of J, for each body in turn: a cell, and the impulse that a pressure of 1 there gives.
    pushes: Vec<(usize, Vec3)>,
    /// Where each body's end.
    ends: Vec<usize>,
    totals: Vec<Vec3>,
    vectors: [Vec<f32>; 3],
}

/// The fluids' own system.
pub(in crate::liquid) struct System<'a> {
    pub grid: Grid,
    /// For each axis, of the faces that join two cells.
    pub weights: &'a [Vec<f32>; 2],
    pub anchors: &'a [f32],
    pub solver: &'a mut Poisson,
}

#[inline(never)]
fn dot(grid: Grid, first: &[f32], second: &[f32]) -> f32 {
    let pairs = grid.run(first, 0).iter().zip(grid.run(second, 0));
    sum(pairs.fold(f32x4::ZERO, |total, (&first, &second)| total + load(first) * load(second)))
}

/// target = kept · target + share · other.
#[inline(never)]
fn combine(grid: Grid, target: &mut [f32], kept: f32, other: &[f32], share: f32) {
    sweep!(grid.span(); [own = target]; [other = other, 0] { [own * kept + other * share] });
}

impl Bodies {
    /// Works out J from the footprint.
    #[inline(never)]
    pub fn find_pushes(&mut self, Boundary { grid, open: [across, down], .. }: &Boundary) {
        let Coupling { pushes, ends, totals, .. } = &mut self.coupling;
        totals.resize(grid.padded().area(), Vec3::ZERO);
        pushes.clear();
        ends.clear();
        let mut rest = &self.footprint.faces[..];
        for body in 0..self.list.len() {
            let faces = rest.split_off(..rest.partition_point(|face| face.body == body)).unwrap_or_default();
            for face in faces {
                totals[face.index - grid.step(face.axis)] += face.lever * face.share;
                totals[face.index] -= face.lever * face.share;
            }
            for face in faces {
                for cell in [face.index - grid.step(face.axis), face.index] {
                    let total = std::mem::take(&mut totals[cell]);
                    // Where a valve lies on its seat there is no fluid, whose pressure would weld it there.
                    let is_shut = || across[cell] + across[cell + 1] + down[cell] + down[cell + grid.stride] == 0.0;
                    if (total.x != 0.0 || total.y != 0.0) && !(self.list[body].is_pinned && is_shut()) {
                        pushes.push((cell, total));
                    }
                }
            }
            ends.push(pushes.len());
        }
    }

    fn pushes(&self, body: usize) -> &[(usize, Vec3)] {
        let Coupling { pushes, ends, .. } = &self.coupling;
        &pushes[body.checked_sub(1).map_or(0, |before| ends[before])..ends[body]]
    }

    /// M⁻¹Jp: the change of a body's motion.
    fn response(&self, body: usize, pressure: &[f32]) -> Vec3 {
        self.pushes(body).iter().fold(Vec3::ZERO, |total, &(cell, push)| total + push * pressure[cell])
            * self.list[body].mobility()
    }

    /// Adds Jᵀ of a motion: the room that a body makes in each cell.
    fn add_outflow(&self, body: usize, motion: Vec3, outflow: &mut [f32]) {
        self.pushes(body).iter().for_each(|&(cell, push)| outflow[cell] += push.dot(motion));
    }

    pub fn apply_pressure(&mut self, pressure: &[f32], share: f32) {
        for body in 0..self.list.len() {
            let change = self.response(body, pressure) * share;
            self.list[body].state.motion += change;
        }
        self.constrain();
    }

    /// Adds the bodies to the weights that the preconditioner is set from.
    pub fn soften(&self, weights: &mut [Vec<f32>; 2]) {
        for face in &self.footprint.faces {
            weights[face.axis][face.index] += face.share / (STIFFNESS * (1.0 + self.list[face.body].density));
        }
    }

    #[inline(never)]
    fn multiply(
        &mut self,
        System { grid, weights: [across, down], anchors, .. }: &System,
        pressure: &[f32],
        firmness: f32,
        product: &mut [f32],
    ) {
        let below = grid.stride as isize;
        sweep!(grid.span(); [result = product]; [
            own = pressure, 0; west = pressure, -1; east = pressure, 1; north = pressure, -below; south = pressure, below;
            to_west = across, 0; to_east = across, 1; to_north = down, 0; to_south = down, below; anchor = anchors, 0
        ] {
            [((own - west) * to_west + (own - east) * to_east) + ((own - north) * to_north + (own - south) * to_south) + own * anchor]
        });
        self.changes.resize(self.list.len(), Vec3::ZERO);
        (0..self.list.len()).for_each(|body| self.changes[body] = self.response(body, pressure));
        self.active_set.project(&mut self.changes, firmness);
        (0..self.list.len()).for_each(|body| self.add_outflow(body, self.changes[body], product));
    }

    /// Improves `pressure`. `residual` comes in as the fluids' inflow, and is used up.
    #[inline(never)]
    pub fn solve(&mut self, system: &mut System, residual: &mut [f32], pressure: &mut [f32]) {
        let (grid, first) = (system.grid, system.grid.index(0, 0));
        let mut vectors = std::mem::take(&mut self.coupling.vectors);
        vectors.iter_mut().for_each(|vector| vector.resize(pressure.len(), 0.0));
        let [guess, direction, product] = &mut vectors;
        (0..self.list.len()).for_each(|body| self.add_outflow(body, -self.list[body].state.motion, residual));
        self.multiply(system, pressure, 1.0, product);
        // Twice the kinetic energy that the pressure takes away. An old pressure can be a worse guess than none.
        let mut energy = 2.0 * dot(grid, pressure, residual) - dot(grid, pressure, product);
        if energy > 0.0 {
            combine(grid, residual, 1.0, product, -1.0);
        } else {
            pressure.fill(0.0);
            energy = 0.0;
        }
        let mut curvature = 0.0;
        for iteration in 0..MOST_ITERATIONS {
            system.solver.precondition(&residual[first..], &mut guess[first..]);
            if iteration == 0 {
                direction.copy_from_slice(guess);
            } else {
                combine(grid, direction, -dot(grid, guess, product) / curvature, guess, 1.0);
            }
            self.multiply(system, direction, 1.0 - COMPLIANCE, product);
            curvature = dot(grid, direction, product);
            let slope = dot(grid, direction, residual);
            let length = slope / curvature;
            // Where walls crush a sealed space no pressure will do, and the steps grow without end.
            if !(curvature > 1e-18 && length.abs() < 50.0) {
                break;
            }
            combine(grid, pressure, 1.0, direction, length);
            energy += length * slope;
            if length * slope < TOLERANCE * energy {
                break;
            }
            combine(grid, residual, 1.0, product, -length);
        }
        self.coupling.vectors = vectors;
        self.apply_pressure(pressure, 1.0);
    }
}
