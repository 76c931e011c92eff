//! The flow's vector kernels, each against a plain version that works on one number at a time.

use super::Flow;
use super::forces::{FULL_CONFINEMENT_SPEED, TOP_SPEED};
use crate::geometry::Size;
use crate::grid::{CENTRES, Grid, OFFSETS};
use crate::math::{clamp, lerp};
use crate::world::{Edges, Mode};
use oorandom::Rand32;

const DT: f32 = 0.4;

/// Noise in every field, on grids that fill their last vectors in each way.
fn random_flows(mode: Mode) -> impl Iterator<Item = Flow> {
    [(23, 9), (16, 12), (5, 17), (30, 6)].into_iter().map(move |(width, height)| {
        let mut edges = Edges::default();
        edges.0.as_flattened_mut().iter_mut().for_each(|edge| edge.mode = mode);
        let mut flow = Flow::new(Grid::new(Size { width, height }, Some(height as u32)), edges);
        let mut random = Rand32::new(width as u64);
        let fields = flow.velocity.iter_mut().chain(&mut flow.drift).chain([&mut flow.heat, &mut flow.pressure]);
        fields.flatten().for_each(|value| *value = 20.0 * random.rand_float() - 10.0);
        flow.fill_velocity_ghosts();
        flow.boundary.edges.fill_ghosts(flow.grid, CENTRES, &mut flow.heat);
        flow
    })
}

/// A copy of a field, as a function of a column and a row that may be a ghost's.
fn field(grid: Grid, values: &[f32]) -> impl Fn(i32, i32) -> f32 + use<> {
    let values = values.to_vec();
    move |x, y| values[(grid.index(0, 0) as i32 + y * grid.stride as i32 + x) as usize]
}

/// Compares all the samples of a lattice, which lie at `offsets` in their cells.
#[track_caller]
fn assert_matches(grid: Grid, values: &[f32], offsets: [f32; 2], plain: impl Fn(i32, i32) -> f32) {
    let [columns, rows] = [0, 1].map(|axis| grid.count(axis) + usize::from(offsets[axis] == 0.0));
    for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
        let (actual, expected) = (values[grid.index(x, y)], plain(x as i32, y as i32));
        assert!((actual - expected).abs() < 2e-3, "{actual} against {expected} at {x}, {y} of {columns}×{rows}");
    }
}

fn catmull_rom([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

#[test]
fn advection_is_catmull_rom_held_between_the_nearest_four() {
    for (lattice, mode) in (0..3).flat_map(|lattice| [(lattice, Mode::Closed), (lattice, Mode::Open)]) {
        for mut flow in random_flows(mode) {
            let (grid, offsets) = (flow.grid, OFFSETS[lattice]);
            let values = |flow: &Flow| [&flow.velocity[0], &flow.velocity[1], &flow.heat][lattice].clone();
            let (old, drift) = (field(grid, &values(&flow)), flow.drift.each_ref().map(|drift| field(grid, drift)));
            flow.advect(lattice, DT);
            assert_matches(grid, &values(&flow), offsets, |x, y| {
                let [right, below] = offsets.map(|offset| i32::from(offset > 0.0));
                let around = [(x, y), (x + right, y), (x, y + below), (x + right, y + below)];
                let [(x, past_x), (y, past_y)] = [0, 1].map(|axis| {
                    let speed = around.iter().map(|&(x, y)| drift[axis](x, y)).sum::<f32>() / 4.0;
                    let wanted = [x, y][axis] as f32 - DT * speed;
                    let inside = clamp(wanted, -offsets[axis], grid.count(axis) as f32 - offsets[axis]);
                    (inside, (wanted - inside).abs())
                });
                let (left, top) = (x.floor() as i32, y.floor() as i32);
                let row = |down: i32| catmull_rom([-1, 0, 1, 2].map(|at| old(left + at, top + down)), x - x.floor());
                let mut nearest = [old(left, top), old(left + 1, top), old(left, top + 1), old(left + 1, top + 1)];
                nearest.sort_by(f32::total_cmp);
                let blend = clamp(catmull_rom([-1, 0, 1, 2].map(row), y - y.floor()), nearest[0], nearest[3]);
                // Beyond an open edge everything is 0.
                if mode == Mode::Open { blend * (1.0 - past_x.max(past_y)).max(0.0) } else { blend }
            });
        }
    }
}

#[test]
fn a_trace_is_the_velocity_half_a_step_back() {
    for mut flow in random_flows(Mode::Closed) {
        let (grid, [u, v]) = (flow.grid, flow.velocity.each_ref().map(|values| field(flow.grid, values)));
        let node = |x: i32, y: i32| [(u(x, y) + u(x, y - 1)) / 2.0, (v(x, y) + v(x - 1, y)) / 2.0];
        flow.trace(DT);
        let peak = std::cell::Cell::new(0.0_f32);
        for axis in 0..2 {
            assert_matches(grid, &flow.drift[axis], [0.0; 2], |x, y| {
                let back = |axis: usize| [x, y][axis] as f32 - node(x, y)[axis] * DT / 2.0;
                let [x, y] = [0, 1].map(|axis| clamp(back(axis), 0.0, grid.count(axis) as f32));
                let row = |y: i32| lerp(node(x as i32, y)[axis], node(x as i32 + 1, y)[axis], x.fract());
                let speed = lerp(row(y as i32), row(y as i32 + 1), y.fract());
                peak.set(peak.get().max(speed.abs()));
                speed
            });
        }
        assert!((flow.peak - peak.get()).abs() < 1e-3);
    }
}

#[test]
fn confinement_pushes_round_the_peaks_of_the_curl() {
    for mut flow in random_flows(Mode::Closed) {
        let (grid, [u, v]) = (flow.grid, flow.velocity.each_ref().map(|values| field(flow.grid, values)));
        let is_inner = |x, y| (1..grid.cells.width as i32).contains(&x) && (1..grid.cells.height as i32).contains(&y);
        let curl = |x, y| if is_inner(x, y) { v(x, y) - v(x - 1, y) - u(x, y) + u(x, y - 1) } else { 0.0 };
        let force = |x: i32, y: i32| {
            let slope = [curl(x + 1, y).abs() - curl(x - 1, y).abs(), curl(x, y + 1).abs() - curl(x, y - 1).abs()];
            let speed = ((u(x, y) + u(x, y - 1)).abs() + (v(x, y) + v(x - 1, y)).abs()) / 2.0;
            let pace = speed / grid.scale(1) / FULL_CONFINEMENT_SPEED;
            let strength = 3.0 * pace.min(1.0) / (pace / 4.0).max(1.0);
            let size = strength * curl(x, y) / (slope[0] * slope[0] + slope[1] * slope[1] + 1e-4).sqrt();
            [slope[1] * size, -slope[0] * size]
        };
        flow.confine(3.0, DT);
        let (push_x, push_y) = (|x, y| force(x, y)[0] + force(x, y + 1)[0], |x, y| force(x, y)[1] + force(x + 1, y)[1]);
        assert_matches(grid, &flow.velocity[0], OFFSETS[0], |x, y| u(x, y) + DT * push_x(x, y) / 2.0);
        assert_matches(grid, &flow.velocity[1], OFFSETS[1], |x, y| v(x, y) + DT * push_y(x, y) / 2.0);
    }
}

#[test]
fn buoyancy_lifts_each_face_by_the_heat_beside_it() {
    for mut flow in random_flows(Mode::Closed) {
        let (grid, v, heat) = (flow.grid, field(flow.grid, &flow.velocity[1]), field(flow.grid, &flow.heat));
        flow.lift(2.0, 0.7, DT);
        let rise = |x, y| 2.0 * grid.scale(1) * DT * (heat(x, y) + heat(x, y - 1)) / 2.0;
        assert_matches(grid, &flow.velocity[1], OFFSETS[1], |x, y| v(x, y) - rise(x, y));
        assert_matches(grid, &flow.heat, OFFSETS[CENTRES], |x, y| 0.7 * heat(x, y));
    }
}

#[test]
fn the_pressure_pushes_open_faces_and_damping_takes_its_push_back() {
    for (axis, mut flow) in (0..2).flat_map(|axis| random_flows(Mode::Closed).map(move |flow| (axis, flow))) {
        let (grid, pressure) = (flow.grid, field(flow.grid, &flow.pressure));
        let slope = |x, y| pressure(x, y) - if axis == 0 { pressure(x - 1, y) } else { pressure(x, y - 1) };
        let is_open = |x: i32, y: i32| (1..grid.count(axis) as i32).contains(&[x, y][axis]);
        let before = field(grid, &flow.velocity[axis]);
        flow.apply_pressure(0.3);
        let pushed = |x, y| if is_open(x, y) { before(x, y) - 0.3 * slope(x, y) } else { 0.0 };
        assert_matches(grid, &flow.velocity[axis], OFFSETS[axis], pushed);
        flow.damp(0.2, 100.0);
        let top = TOP_SPEED * grid.scale(axis);
        let damped = |x, y| clamp(100.0 * (pushed(x, y) + 0.2 * slope(x, y)), -top, top);
        assert_matches(grid, &flow.velocity[axis], OFFSETS[axis], damped);
    }
}

#[test]
fn a_projection_leaves_a_thousandth_of_the_plain_divergence() {
    for mut flow in random_flows(Mode::Closed).chain(random_flows(Mode::Open)) {
        let divergence = |flow: &Flow| {
            let ([u, v], cells) = (flow.velocity.each_ref().map(|values| field(flow.grid, values)), flow.grid.cells);
            let cells = (0..cells.height as i32).flat_map(|y| (0..cells.width as i32).map(move |x| (x, y)));
            cells.map(|(x, y)| (u(x + 1, y) - u(x, y) + v(x, y + 1) - v(x, y)).powi(2)).sum::<f32>().sqrt()
        };
        flow.pressure.fill(0.0);
        flow.apply_pressure(0.0);
        let before = divergence(&flow);
        flow.project();
        assert!(divergence(&flow) < 1e-3 * before);
    }
}
