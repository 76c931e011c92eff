//! The stages of Jos Stam's stable fluids, one function each. The Learn page quotes them.
//!
//! The box is 1 wide, so a cell is 1/N wide, and a velocity of 1 crosses N cells in a second.

use super::grid::Grid;
use crate::math::clamp;

/// Moves every inner value toward zero by the same amount, and stops there.
pub(super) fn fade(field: &mut Grid, rate: f32, dt: f32) {
    let most = rate * dt;
    for j in 1..=field.n {
        for i in 1..=field.n {
            field[(i, j)] -= clamp(field[(i, j)], -most, most);
        }
    }
}

/// Where the fluid that is now at the centre of a cell was `dt` seconds ago, in cells.
pub(super) fn trace_back(i: usize, j: usize, u: &Grid, v: &Grid, dt: f32) -> (f32, f32) {
    let n = u.n as f32;
    let x = i as f32 - dt * n * u[(i, j)];
    let y = j as f32 - dt * n * v[(i, j)];
    // Nothing comes from beyond the walls.
    (clamp(x, 0.5, n + 0.5), clamp(y, 0.5, n + 0.5))
}

/// Carries a field along the flow: each cell fetches what lay upstream of it.
pub(super) fn advect(field: &mut Grid, previous: &Grid, u: &Grid, v: &Grid, dt: f32) {
    for j in 1..=field.n {
        for i in 1..=field.n {
            let (x, y) = trace_back(i, j, u, v, dt);
            // The four cells around that point.
            let (i0, j0) = (x as usize, y as usize);
            let (i1, j1) = (i0 + 1, j0 + 1);
            // The nearer a cell, the more it counts.
            let (s1, t1) = (x - i0 as f32, y - j0 as f32);
            let (s0, t0) = (1.0 - s1, 1.0 - t1);
            let left = t0 * previous[(i0, j0)] + t1 * previous[(i0, j1)];
            let right = t0 * previous[(i1, j0)] + t1 * previous[(i1, j1)];
            field[(i, j)] = s0 * left + s1 * right;
        }
    }
    field.set_boundary();
}

/// Looks for the `x` in which every cell is (source + a × its four neighbours) / c.
pub(super) fn gauss_seidel(x: &mut Grid, source: &Grid, a: f32, c: f32, sweeps: u32) {
    for _ in 0..sweeps {
        for j in 1..=x.n {
            for i in 1..=x.n {
                // In place: the cells to the left and above
                // have their better values already.
                let neighbours = x[(i - 1, j)] + x[(i + 1, j)] + x[(i, j - 1)] + x[(i, j + 1)];
                x[(i, j)] = (source[(i, j)] + a * neighbours) / c;
            }
        }
        x.set_boundary();
    }
}

/// Lets each cell share with its four neighbours.
pub(super) fn diffuse(field: &mut Grid, previous: &mut Grid, rate: f32, dt: f32, sweeps: u32) {
    let n = field.n as f32;
    let a = dt * rate * n * n;
    previous.copy_from(field);
    // new = (previous + a × new neighbours) / (1 + 4a)
    gauss_seidel(field, previous, a, 1.0 + 4.0 * a, sweeps);
}

/// How much more flows into each inner cell than out of it.
pub(super) fn measure_divergence(divergence: &mut Grid, u: &Grid, v: &Grid) {
    let h = 1.0 / u.n as f32;
    for j in 1..=u.n {
        for i in 1..=u.n {
            let across = u[(i + 1, j)] - u[(i - 1, j)];
            let down = v[(i, j + 1)] - v[(i, j - 1)];
            divergence[(i, j)] = -0.5 * h * (across + down);
        }
    }
}

/// Removes the part of the flow that would squeeze or stretch the fluid. What is left swirls.
pub(super) fn project(u: &mut Grid, v: &mut Grid, pressure: &mut Grid, divergence: &mut Grid, sweeps: u32) {
    measure_divergence(divergence, u, v);
    // Pressure builds up where fluid crowds in...
    pressure.cells.fill(0.0);
    gauss_seidel(pressure, divergence, 1.0, 4.0, sweeps);
    // ...and pushes it toward where the pressure is lower.
    subtract_gradient(u, v, pressure);
}

/// Nudges each velocity from the higher pressure beside it toward the lower.
pub(super) fn subtract_gradient(u: &mut Grid, v: &mut Grid, pressure: &Grid) {
    let h = 1.0 / u.n as f32;
    for j in 1..=u.n {
        for i in 1..=u.n {
            u[(i, j)] -= (pressure[(i + 1, j)] - pressure[(i - 1, j)]) / (2.0 * h);
            v[(i, j)] -= (pressure[(i, j + 1)] - pressure[(i, j - 1)]) / (2.0 * h);
        }
    }
    u.set_boundary();
    v.set_boundary();
}
