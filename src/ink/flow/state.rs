//! Reading the flow from outside, and carrying it over to another grid or a save.

use super::Flow;
use crate::grid::{CENTRES, Grid, OFFSETS};
use crate::scene::{Limits, Reader};
use crate::value::Value;
use crate::world::Mode;
use std::cell::Ref;

const SAVED: [&str; 6] = ["u", "v", "pressure", "heat", "driftX", "driftY"];
const LAST_DRIFTS: [&str; 2] = ["lastDriftX", "lastDriftY"];

/// Fills a lattice from the same one of another grid, times `scale`.
pub(in crate::ink) fn resample(
    lattice: usize,
    (old, from): (Grid, &[f32]),
    (grid, to): (Grid, &mut [f32]),
    scale: f32,
) {
    let [offset_x, offset_y] = OFFSETS[lattice];
    for y in 0..=grid.cells.height {
        for x in 0..=grid.cells.width {
            let point =
                [(x as f32 + offset_x) / grid.cells.width as f32, (y as f32 + offset_y) / grid.cells.height as f32];
            to[grid.index(x, y)] = old.sample(from, lattice, point) * scale;
        }
    }
}

impl Flow {
    /// In heights per second, at a point in fractions of the picture.
    pub fn velocity_at(&self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.grid.sample(&self.velocity[axis], axis, point) / self.grid.scale(axis))
    }

    /// One component at the cell centres, in heights per second.
    pub fn centred(&self, axis: usize) -> Vec<f32> {
        self.grid.centred(&self.velocity[axis], axis)
    }

    pub fn velocity(&self) -> &[Vec<f32>; 2] {
        &self.velocity
    }

    pub fn heat(&self) -> &[f32] {
        &self.heat
    }

    /// For each cell, in heights² per second², or NaN where there is no fluid. It is 0 at an open edge, or else on average.
    #[inline(never)]
    pub fn pressures(&self) -> Ref<'_, Vec<f32>> {
        self.pressures.get(|cells| {
            let (grid, [across, down]) = (self.grid, &self.boundary.open);
            let unit = 1.0 / (self.last_dt.max(1e-6) * grid.scale(0) * grid.scale(1));
            let (mut sum, mut count) = (0.0, 1e-9);
            cells.resize(grid.padded().area(), f32::NAN);
            for y in 0..grid.cells.height {
                for cell in grid.index(0, y)..grid.index(grid.cells.width, y) {
                    if across[cell] + across[cell + 1] + down[cell] + down[cell + grid.stride] > 0.0 {
                        cells[cell] = self.pressure[cell] * unit;
                        (sum, count) = (sum + f64::from(cells[cell]), count + 1.0);
                    }
                }
            }
            if !self.boundary.edges.0.as_flattened().iter().any(|edge| edge.mode == Mode::Open) {
                let mean = (sum / count) as f32;
                cells.iter_mut().for_each(|pressure| *pressure -= mean);
            }
        })
    }

    /// Takes over the motion and the heat of a flow on another grid.
    pub fn resample(&mut self, old: &Flow) {
        let grid = self.grid;
        for lattice in 0..=CENTRES {
            let (from, to, scale) = match lattice {
                CENTRES => (&old.heat, &mut self.heat, 1.0),
                axis => (&old.velocity[axis], &mut self.velocity[axis], grid.scale(axis) / old.grid.scale(axis)),
            };
            resample(lattice, (old.grid, from), (grid, to), scale);
        }
        (self.is_moving, self.is_warm, self.last_dt) = (old.is_moving, old.is_warm, old.last_dt);
    }

    pub fn save(&self, state: &mut Value) {
        let ([u, v], [drift_x, drift_y]) = (&self.velocity, &self.drift);
        let mut packed = Vec::new();
        for (lattice, (key, values)) in
            SAVED.into_iter().zip([u, v, &self.pressure, &self.heat, drift_x, drift_y]).enumerate()
        {
            let (columns, rows) = self.saved_extent(lattice);
            packed.clear();
            (0..rows).for_each(|y| packed.extend_from_slice(&values[self.grid.index(0, y)..][..columns]));
            state.set_array(key, &packed);
        }
        LAST_DRIFTS.into_iter().zip(&self.last_drift).for_each(|(key, values)| state.set_array(key, values));
        state.set_number("undisturbed", self.undisturbed.into());
        state.set_number("peak", self.peak.into());
        state.set_number("lastStep", self.last_dt.into());
        state.set_number("iterations", self.convergence.iterations.into());
        state.set_number("divergence", self.convergence.residual.into());
        state.set("moving", Value::Bool(self.is_moving));
        state.set("warm", Value::Bool(self.is_warm));
    }

    /// The columns and rows of an array in `SAVED`, without ghosts.
    fn saved_extent(&self, array: usize) -> (usize, usize) {
        let cells = self.grid.cells;
        (cells.width + usize::from(array == 0 || array > 3), cells.height + usize::from(array == 1 || array > 3))
    }

    pub fn restore(&mut self, state: &mut Reader) {
        let mut packed = Vec::new();
        self.pressures.outdate();
        for (array, key) in SAVED.into_iter().enumerate() {
            let (columns, rows) = self.saved_extent(array);
            packed.resize(columns * rows, 0.0);
            state.floats_into(key, &mut packed, 1e12);
            let ([u, v], [drift_x, drift_y]) = (&mut self.velocity, &mut self.drift);
            let arrays = [u, v, &mut self.pressure, &mut self.heat, drift_x, drift_y];
            for (y, row) in packed.chunks_exact(columns).enumerate() {
                arrays[array][self.grid.index(0, y)..][..columns].copy_from_slice(row);
            }
        }
        for (key, values) in LAST_DRIFTS.into_iter().zip(&mut self.last_drift) {
            if state.has_bytes(key) {
                *values = self.grid.zeros();
                state.floats_into(key, values, 1e12);
            }
        }
        self.undisturbed = state.required_number("undisturbed", Limits::COUNT);
        self.peak = state.required_number("peak", Limits::COUNT);
        self.last_dt = state.required_number("lastStep", Limits::UNIT);
        self.convergence.iterations = state.integer("iterations", 0, Limits::COUNT);
        self.convergence.residual = state.required_number("divergence", Limits::COUNT);
        (self.is_moving, self.is_warm) = (state.flag("moving", true), state.flag("warm", true));
    }
}
