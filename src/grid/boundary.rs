//! What walls, which may move, and the picture's edges do to a velocity on the staggered grid.

use super::line::{Sample, diffuse};
use super::{Faces, Grid, OFFSETS, sweep};
use crate::geometry::Rect;
use crate::math::clamp;
use crate::scene::Coverage;
use crate::world::{Edges, Mode, Walls};
use wide::f32x4;

/// In heights per second.
const FASTEST_INFLOW: f32 = 100.0;

pub(crate) struct Boundary {
    pub grid: Grid,
    pub edges: Edges,
    pub faces: Faces,
    /// For each axis, the share of a face that the pressure drives fluid through.
    pub open: [Vec<f32>; 2],
    /// For each axis, the flow that a moving wall or an inflow forces through the rest of a face.
    pub pushed: [Vec<f32>; 2],
}

impl Boundary {
    pub fn new(grid: Grid, edges: Edges) -> Self {
        let pair = || [grid.zeros(), grid.zeros()];
        let mut boundary = Self { grid, edges, faces: Faces::new(grid), open: pair(), pushed: pair() };
        boundary.stop_walls();
        boundary
    }

    /// Applies a change of the edges, and of the walls within the pixels `dirty`. Says whether there was any.
    pub fn apply_changes(&mut self, edges: Edges, walls: &Walls, dirty: Rect) -> bool {
        if dirty.area() > 0 {
            self.faces.update(walls, dirty);
        }
        let has_changed = std::mem::replace(&mut self.edges, edges) != edges || dirty.area() > 0;
        if has_changed {
            self.stop_walls();
        }
        has_changed
    }

    /// Works out `open` and `pushed` from the walls and the edges, with every wall at rest.
    pub fn stop_walls(&mut self) {
        let grid = self.grid;
        for axis in 0..2 {
            let (share, open, pushed) = (&self.faces.share[axis], &mut self.open[axis], &mut self.pushed[axis]);
            pushed.fill(0.0);
            for y in 0..grid.cells.height + axis {
                let faces = grid.index(0, y)..grid.index(grid.cells.width + 1 - axis, y);
                open[faces.clone()].copy_from_slice(&share[faces]);
            }
            let length = grid.count(1 - axis);
            for (side, edge) in self.edges.0[axis].into_iter().enumerate().filter(|(_, edge)| edge.mode != Mode::Open) {
                for across in 0..length {
                    let index = grid.index_on(axis, side * grid.count(axis), across);
                    open[index] = 0.0;
                    if edge.mode == Mode::Inflow {
                        let profile = edge.profile(across as f32 / length as f32, (across + 1) as f32 / length as f32);
                        let speed = clamp(edge.velocity[axis], -FASTEST_INFLOW, FASTEST_INFLOW);
                        pushed[index] = share[index] * profile * speed * grid.scale(axis);
                    }
                }
            }
        }
    }

    /// Makes the closed part of the faces under a shape move, at `velocity` in heights per second, until `stop_walls`.
    pub fn move_wall(&mut self, shape: &Coverage, velocity: [f32; 2]) {
        let grid = self.grid;
        let (width, height) = (grid.spacing(0), grid.spacing(1));
        let cells = if shape.rect.area() > 0 { grid.cells_near(shape.rect, 1.0) } else { Rect::default() };
        for y in cells.rows() {
            for x in cells.columns() {
                for axis in (0..2).filter(|&axis| [x, y][axis] > 0) {
                    let (index, [offset_x, offset_y]) = (grid.index(x, y), OFFSETS[axis]);
                    let middle = [(x as f32 + offset_x) * width, (y as f32 + offset_y) * height];
                    let closed = 1.0 - self.open[axis][index];
                    if closed > 0.0 && shape.greatest_near(middle, height) > 0 {
                        self.pushed[axis][index] = closed * velocity[axis] * grid.scale(axis);
                    }
                }
            }
        }
    }

    /// An open edge anchors the cells beside it to zero pressure, by the `weights` of its faces.
    pub fn anchor_edges(&self, weights: &[Vec<f32>; 2], anchors: &mut [f32]) {
        let grid = self.grid;
        anchors.fill(0.0);
        for (axis, side) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            for across in 0..grid.count(1 - axis) {
                let face = grid.index_on(axis, side * grid.count(axis), across);
                anchors[face - side * grid.step(axis)] += weights[axis][face];
            }
        }
    }

    /// The net flow into each cell.
    #[inline(never)]
    pub fn find_inflow(&self, velocity: &[Vec<f32>; 2], inflow: &mut [f32]) {
        self.grid.run_mut(inflow).fill([0.0; 4]);
        for (axis, velocity) in velocity.iter().enumerate() {
            let (open, pushed, next) = (&self.open[axis], &self.pushed[axis], self.grid.step(axis) as isize);
            sweep!(self.grid.span(); [total = inflow]; [
                near = velocity, 0; near_open = open, 0; near_pushed = pushed, 0;
                far = velocity, next; far_open = open, next; far_pushed = pushed, next
            ] {
                [total + ((near * near_open + near_pushed) - (far * far_open + far_pushed))]
            });
        }
    }

    /// Implicit viscosity, with `spread` the kinematic viscosity times the step. Fluid sticks to walls, and to the edges
    /// that grip.
    #[inline(never)]
    pub fn diffuse(&self, velocity: &mut [Vec<f32>; 2], spread: f32, line: &mut Vec<Sample>) {
        let grid = self.grid;
        for (lattice, axis) in [(0, 0), (0, 1), (1, 1), (1, 0)] {
            let rate = spread * grid.scale(axis) * grid.scale(axis);
            let (values, open, pushed) = (&mut velocity[lattice], &self.open[lattice], &self.pushed[lattice]);
            let (step, barriers) = (grid.step(axis), &self.faces.barriers[lattice]);
            let length = grid.count(axis) + usize::from(axis == lattice);
            for across in 0..grid.count(1 - axis) + usize::from(axis != lattice) {
                let first = grid.index_on(axis, 0, across);
                line.clear();
                for along in 0..length {
                    let index = first + along * step;
                    let is_open = open[index] > 0.0;
                    // A face stands for its open part, which gives its mass and where its middle is.
                    let mass = if is_open { open[index] } else { 1.0 };
                    let (mut value, mut coupling, mut inertia) = (values[index] * mass, 0.0, mass);
                    for (side, neighbour) in [index - step, index + step].into_iter().enumerate().filter(|_| is_open) {
                        let held = if along == side * (length - 1) {
                            let edge = self.edges.0[axis][side];
                            if axis == lattice || !edge.grips() {
                                continue;
                            }
                            edge.velocity[lattice] * grid.scale(lattice)
                        } else if open[neighbour] > 0.0 && !barriers.is_shut(index.min(neighbour), axis) {
                            let mean = (mass + open[neighbour]) / 2.0;
                            coupling = side as f32
                                * if mean == 1.0 {
                                    rate
                                } else if axis == lattice {
                                    rate * mean
                                } else {
                                    rate / mean
                                };
                            continue;
                        } else {
                            pushed[neighbour]
                        };
                        // A wall ahead is a whole cell away. One alongside is half of the face's open part away.
                        let grip = if axis == lattice { rate * mass } else { 2.0 * rate / mass };
                        (value, inertia) = (value + grip * held, inertia + grip);
                    }
                    line.push(Sample { value: value.into(), coupling, inertia });
                }
                diffuse(line);
                for (along, sample) in line.iter().enumerate() {
                    values[first + along * step] = sample.value.to_array()[0];
                }
            }
        }
    }
}

/// Gives a cell's shut faces the velocity of a flow along its wall. Zero there would drag on every slope.
/// Each vector has a lane for the left, right, top and bottom face.
pub(crate) fn along_wall(velocity: f32x4, open: f32x4) -> f32x4 {
    let ([left, right, top, bottom], flows) = (open.to_array(), (velocity * open).to_array());
    let (normal_x, normal_y) = (right - left, bottom - top);
    let vx = (flows[0] + flows[1]) / (left + right + 1e-6);
    let vy = (flows[2] + flows[3]) / (top + bottom + 1e-6);
    let along = (vx * normal_y - vy * normal_x) / (normal_x * normal_x + normal_y * normal_y + 1e-6);
    let tangent = f32x4::new([normal_y, normal_y, -normal_x, -normal_x]);
    open.simd_gt(f32x4::ZERO).bitselect(velocity, tangent * f32x4::splat(along))
}
