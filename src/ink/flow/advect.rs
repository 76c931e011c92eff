//! Semi-Lagrangian advection of the velocity and the heat: each is traced backward along the flow.

use super::{Flow, cubic};
use crate::grid::{Barriers, CENTRES, GHOSTS, Grid, OFFSETS, sweep};
use crate::math::clamp;
use crate::simd::{Gather, LANES, clamp_lanes, greatest_lane, load, quads, quads_mut, whole, zip_high_32, zip_low_32};
use crate::world::Mode;
use wide::f32x4;

impl Flow {
    /// Finds `drift`: for each node, the velocity half a step back along its path. Tracing with that (the midpoint
    /// rule) keeps areas, where tracing with the node's own velocity would spiral everything inward.
    #[inline(never)]
    pub(super) fn trace(&mut self, dt: f32) {
        let grid = self.grid;
        self.fill_velocity_ghosts();
        // Each node's two components lie side by side, so one load fetches two whole nodes.
        let pairs = &mut self.node_velocity[2 * grid.index(0, 0)..].as_chunks_mut::<8>().0[..grid.quad_count()];
        let (u, above, u_share) = (
            grid.run(&self.velocity[0], 0),
            grid.run(&self.velocity[0], -(grid.stride as isize)),
            grid.run(&self.boundary.faces.averaging[0], 0),
        );
        let (v, beside, v_share) = (
            grid.run(&self.velocity[1], 0),
            grid.run(&self.velocity[1], -1),
            grid.run(&self.boundary.faces.averaging[1], 0),
        );
        for index in 0..grid.quad_count() {
            let u = (load(u[index]) + load(above[index])) * load(u_share[index]);
            let v = (load(v[index]) + load(beside[index])) * load(v_share[index]);
            pairs[index] = bytemuck::cast([zip_low_32(u, v), zip_high_32(u, v)]);
        }

        let nodes: &[[f32; 2]] = self.node_velocity.as_chunks().0;
        let gather = Gather::new(nodes, grid.stride);
        let (last_x, last_y) = (f32x4::splat(grid.cells.width as f32), f32x4::splat(grid.cells.height as f32));
        let (count, origin) = ((grid.cells.width + 1).div_ceil(4), grid.index(0, 0) as f32);
        let mut peak = f32x4::ZERO;
        for row in 0..=grid.cells.height {
            let start = grid.index(0, row);
            let own = &nodes[start..].as_chunks::<4>().0[..count];
            let [drift_x, drift_y] = &mut self.drift;
            let (drift_x, drift_y) = (quads_mut(drift_x, start, count), quads_mut(drift_y, start, count));
            let mut column = LANES;
            for index in 0..count {
                let [first, second]: [f32x4; 2] = bytemuck::cast(own[index]);
                let (u, v) = (crate::simd::evens_32(first, second), crate::simd::odds_32(first, second));
                let x = clamp_lanes(column - u * (dt / 2.0), f32x4::ZERO, last_x);
                let y = clamp_lanes(f32x4::splat(row as f32) - v * (dt / 2.0), f32x4::ZERO, last_y);
                let (left, top) = (x.floor(), y.floor());
                let [left_u, left_v, right_u, right_v] =
                    gather.blend_rows(whole(top * grid.stride as f32 + left + origin), y - top);
                let is_node = column.simd_le(last_x);
                let u = (left_u + (right_u - left_u) * (x - left)) & is_node;
                let v = (left_v + (right_v - left_v) * (x - left)) & is_node;
                (drift_x[index], drift_y[index]) = (u.to_array(), v.to_array());
                peak = peak.fast_max(u.abs().fast_max(v.abs()));
                column += 4.0;
            }
        }
        self.peak = greatest_lane(peak);
    }

    /// Takes `drift` on by a `share` of its last change, to what it will be in the middle of the step. As it was at the start,
    /// it would lag, and a wake would swing too widely.
    #[inline(never)]
    pub(super) fn anticipate(&mut self, share: f32) {
        let grid = self.grid;
        for (drift, last) in self.drift.iter_mut().zip(&mut self.last_drift) {
            if last.is_empty() {
                last.extend_from_slice(drift);
            }
            sweep!(grid.span(); [now = drift, before = last]; [] { [now + (now - before) * share, now] });
        }
    }

    /// Advects one lattice along `drift`.
    #[inline(never)]
    pub(super) fn advect(&mut self, lattice: usize, dt: f32) {
        let grid = self.grid;
        let values = if lattice == CENTRES { &mut self.heat } else { &mut self.velocity[lattice] };
        self.boundary.edges.fill_ghosts(grid, lattice, values);
        let gather = Gather::new(values, grid.stride);
        let [offset_x, offset_y] = OFFSETS[lattice];
        let (low_x, high_x) = (-offset_x, grid.cells.width as f32 - offset_x);
        let (low_y, high_y) = (-offset_y, grid.cells.height as f32 - offset_y);
        let (columns, rows) = (high_x as usize + 1, high_y as usize + 1);
        // The nodes around a sample: two for a face, four for a centre.
        let (right, below) = (usize::from(offset_x > 0.0), usize::from(offset_y > 0.0) * grid.stride);
        let (count, origin) = (columns.div_ceil(4), ((GHOSTS - 1) * (grid.stride + 1)) as f32);
        let barriers = &self.boundary.faces.barriers[lattice];

        // What comes in by an open edge is cold and at rest. Were it a copy of what is inside, an inflow would feed itself.
        let [[west, east], [north, south]] = self.boundary.edges.0.map(|edges| {
            edges.map(|edge| f32::from(edge.mode == Mode::Open || (lattice == CENTRES && edge.lets_through())))
        });

        for row in 0..rows {
            let start = grid.index(0, row);
            for (axis, back) in self.back.iter_mut().enumerate() {
                let corner = |shift: usize| quads(&self.drift[axis], start + shift, count);
                let (first, second, third, fourth) = (corner(0), corner(right), corner(below), corner(below + right));
                let back = quads_mut(back, 0, count);
                for index in 0..count {
                    let total = (load(first[index]) + load(second[index])) + (load(third[index]) + load(fourth[index]));
                    back[index] = (total * (-dt / 4.0)).to_array();
                }
            }
            let (stencils, limits) = (&mut self.stencils[..count], [[low_x, high_x], [low_y, high_y]]);
            cubic::find_stencils(&gather, (grid.stride, origin), &self.back, row, limits, stencils);
            // SAFETY: the stencils are from the line above.
            unsafe { cubic::blend(&gather, stencils, quads_mut(&mut self.scratch, start, count)) };
            for (column, &clearance) in barriers.clearances(start, columns).iter().enumerate() {
                let (x, y) = (self.back[0][column], self.back[1][column]);
                if x.abs() + 2.0 >= f32::from(clearance) || y.abs() + 2.0 >= f32::from(clearance) {
                    let (column_at, row_at) = (column as f32, row as f32);
                    let offset =
                        [clamp(x, low_x - column_at, high_x - column_at), clamp(y, low_y - row_at, high_y - row_at)];
                    let taps = barriers.taps(start + column, offset);
                    let blend = taps.iter().fold(0.0, |total, &(node, weight)| total + values[node] * weight);
                    let is_sheared = lattice != CENTRES && !self.last_drift[0].is_empty();
                    self.scratch[start + column] =
                        if is_sheared { sharpen(blend, taps, values, barriers, grid) } else { blend };
                }
            }
            if west + east + north + south > 0.0 {
                let (back_x, back_y) = (quads(&self.back[0], 0, count), quads(&self.back[1], 0, count));
                let (results, mut column) = (quads_mut(&mut self.scratch, start, count), LANES);
                for index in 0..count {
                    let (x, y) = (column + load(back_x[index]), load(back_y[index]) + row as f32);
                    let sideways = ((low_x - x) * west).fast_max((x - high_x) * east);
                    let outside = sideways.fast_max(((low_y - y) * north).fast_max((y - high_y) * south));
                    results[index] =
                        (load(results[index]) * clamp_lanes(1.0 - outside, f32x4::ZERO, f32x4::ONE)).to_array();
                    column += 4.0;
                }
            }
        }
        std::mem::swap(values, &mut self.scratch);
    }
}

/// A bilinear blend would smear a boundary layer more than its viscosity does. This adds the curvature that it leaves out.
#[inline(never)]
fn sharpen(blend: f32, taps: [(usize, f32); 4], values: &[f32], barriers: &Barriers, grid: Grid) -> f32 {
    let fractions = [taps[1].1 + taps[3].1, taps[2].1 + taps[3].1];
    let (mut low, mut high, mut bend) = (blend, blend, 0.0);
    for (node, weight) in taps.into_iter().filter(|tap| tap.1 > 0.0) {
        (low, high) = (low.min(values[node]), high.max(values[node]));
        for (axis, fraction) in fractions.into_iter().enumerate() {
            let [before, after] = [node - grid.step(axis), node + grid.step(axis)];
            if !barriers.is_shut(before, axis) && !barriers.is_shut(node, axis) {
                bend += weight * fraction * (1.0 - fraction) * (values[before] + values[after] - 2.0 * values[node]);
            }
        }
    }
    clamp(blend - bend / 2.0, low, high)
}
