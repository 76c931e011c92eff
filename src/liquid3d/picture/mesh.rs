//! The liquid's skin as quadrilaterals, by surface nets: a vertex for each corner of the voxels that the surface passes near.

use super::field::{Field, ISO, SWELLING};
use crate::liquid3d::layout::Layout;
use crate::liquid3d::vector::{lanes_of, point_of};
use crate::simd::{lane, load, quads, sum};
use glam::Vec3;
use wide::f32x4;

/// Rounds in which each vertex goes toward the middle of its faces. A surface at rest gets more, as nothing else hides its grain.
const SMOOTHING: [f32; 2] = [2.0, 14.0];

#[derive(Default)]
pub(super) struct Mesh {
    /// In heights. Vertex 0 is no vertex.
    pub positions: Vec<f32x4>,
    pub normals: Vec<f32x4>,
    /// A bit for each pane that a vertex is on: the low and the high one along x, then y, then z.
    pub panes: Vec<u8>,
    /// The free surface, and after it what lies against the panes that are seen from outside.
    pub quads: Vec<[u32; 4]>,
    pub free_quads: usize,
    pub free_vertices: usize,
    /// The vertex at each corner of the voxels, or 0, and the corner of each vertex.
    numbers: Vec<u32>,
    corners: Vec<u32>,
    /// 1 along each axis on which a vertex is not held by a pane.
    freedoms: Vec<f32x4>,
    sums: Vec<f32x4>,
}

#[inline(always)]
pub(super) fn cross(first: f32x4, second: f32x4) -> f32x4 {
    let turned = |vector: f32x4| {
        let [x, y, z, rest] = vector.to_array();
        f32x4::new([y, z, x, rest])
    };
    turned(first * turned(second) - turned(first) * second)
}

/// The corners around an edge along `axis`, from the first, turning so that the face looks along the axis or against it.
#[inline(always)]
fn ring(layout: &Layout, axis: usize, first: usize, is_forward: bool) -> [usize; 4] {
    let (next, last) = (layout.strides[(axis + 1) % 3], layout.strides[(axis + 2) % 3]);
    let (second, fourth) = if is_forward { (next, last) } else { (last, next) };
    [first, first + second, first + next + last, first + fourth]
}

impl Mesh {
    #[inline(never)]
    pub fn build(&mut self, field: &Field, eye: Vec3, calm: f32) {
        self.numbers.resize(field.layout.length, 0);
        for list in [&mut self.positions, &mut self.normals, &mut self.freedoms] {
            list.clear();
            // Room for any usual splash, so that a frame allocates nothing.
            list.reserve(field.layout.length / 4);
            list.push(f32x4::ZERO);
        }
        self.quads.clear();
        self.quads.reserve(field.layout.length / 4);
        self.corners.clear();
        self.corners.reserve(field.layout.length / 4);
        self.corners.push(0);
        self.find_crossings(field);
        (self.free_quads, self.free_vertices) = (self.quads.len(), self.positions.len());
        self.place_vertices(&field.layout);
        let rounds = SMOOTHING[0] + calm * calm * (SMOOTHING[1] - SMOOTHING[0]);
        (0..rounds.ceil() as usize).for_each(|round| self.relax((rounds - round as f32).min(1.0)));
        self.find_normals();
        self.draw_in(&field.layout);
        for axis in 0..3 {
            let is_high = eye[axis] > field.layout.extent[axis];
            if is_high || eye[axis] < 0.0 {
                self.cover_pane(field, axis, is_high);
            }
        }
        self.corners.iter().for_each(|&corner| self.numbers[corner as usize] = 0);
    }

    /// Makes a face across each pair of voxels of which one is inside. Its corners sum the points where they cross.
    #[inline(never)]
    fn find_crossings(&mut self, Field { layout, values, top, .. }: &Field) {
        let ([columns, layers, rows], iso) = (layout.cells, f32x4::splat(ISO));
        let (count, spacing) = (columns.div_ceil(4), lanes_of(layout.scale.recip(), 1.0));
        for (y, z) in (*top..layers).flat_map(|y| (0..rows).map(move |z| (y, z))) {
            let start = layout.index([0, y, z]);
            let (down, away) =
                (usize::from(y + 1 < layers) * layout.strides[1], usize::from(z + 1 < rows) * layout.strides[2]);
            let [own, right, below, behind] = [0, 1, down, away].map(|offset| quads(values, start + offset, count));
            for index in 0..count {
                let inside = load(own[index]).simd_gt(iso);
                let differs = |other: &[[f32; 4]]| load(other[index]).simd_gt(iso) ^ inside;
                let (right, below, behind) = (differs(right), differs(below), differs(behind));
                if (right | below | behind).none() {
                    continue;
                }
                let mut crossings = right.to_bitmask() | below.to_bitmask() << 4 | behind.to_bitmask() << 8;
                while crossings != 0 {
                    let (axis, x) = (
                        crossings.trailing_zeros() as usize / 4 % 3,
                        4 * index + crossings.trailing_zeros() as usize % 4,
                    );
                    crossings &= crossings - 1;
                    if x + usize::from(axis == 0) < columns {
                        let (voxel, next) = (start + x, start + x + layout.strides[axis]);
                        let share = (ISO - values[voxel]) / (values[next] - values[voxel]);
                        let point =
                            f32x4::new([x as f32 + 0.5, y as f32 + 0.5, z as f32 + 0.5, 1.0]) + AXES[axis] * share;
                        self.add_face(ring(layout, axis, next, values[voxel] > ISO), point * spacing);
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn add_face(&mut self, corners: [usize; 4], point: f32x4) {
        let mut quad = [0; 4];
        for (vertex, corner) in quad.iter_mut().zip(corners) {
            let number = &mut self.numbers[corner];
            if *number == 0 {
                *number = self.positions.len() as u32;
                self.positions.push(point);
                self.corners.push(corner as u32);
            } else {
                self.positions[*number as usize] += point;
            }
            *vertex = *number;
        }
        self.quads.push(quad);
    }

    #[inline(never)]
    fn place_vertices(&mut self, layout: &Layout) {
        self.panes.clear();
        self.panes.reserve(layout.length / 4);
        self.panes.push(0);
        for (position, &corner) in self.positions.iter_mut().zip(&self.corners).skip(1) {
            let (place, mut panes, mut freedom) = (layout.cell_of(corner as usize), 0, f32x4::ZERO);
            for (axis, along) in AXES.into_iter().enumerate() {
                let on = u8::from(place[axis] == 0) | u8::from(place[axis] == layout.cells[axis]) << 1;
                panes |= on << (2 * axis);
                freedom += if on == 0 { along } else { f32x4::ZERO };
            }
            let held = lanes_of(layout.corner(place), 1.0);
            *position = held + (*position / lane::<3>(*position) - held) * freedom;
            self.panes.push(panes);
            self.freedoms.push(freedom);
        }
    }

    /// Sums for each vertex what `of_face` makes of the values at the corners of each of its faces.
    #[inline(always)]
    fn sum_faces(quads: &[[u32; 4]], values: &[f32x4], sums: &mut Vec<f32x4>, of_face: impl Fn([f32x4; 4]) -> f32x4) {
        sums.clear();
        sums.resize(values.len(), f32x4::ZERO);
        let (last, sums) = (values.len() - 1, &mut sums[..values.len()]);
        for &[first, second, third, fourth] in quads {
            let at = |vertex: u32| (vertex as usize).min(last);
            let value = of_face([values[at(first)], values[at(second)], values[at(third)], values[at(fourth)]]);
            sums[at(first)] += value;
            sums[at(second)] += value;
            sums[at(third)] += value;
            sums[at(fourth)] += value;
        }
    }

    #[inline(never)]
    fn relax(&mut self, share: f32) {
        Self::sum_faces(&self.quads, &self.positions, &mut self.sums, |[a, b, c, d]| (a + b) + (c + d));
        for ((position, sum), freedom) in self.positions.iter_mut().zip(&self.sums).zip(&self.freedoms).skip(1) {
            *position += (*sum / lane::<3>(*sum) - *position) * *freedom * share;
        }
    }

    #[inline(never)]
    fn find_normals(&mut self) {
        Self::sum_faces(&self.quads, &self.positions, &mut self.sums, |[a, b, c, d]| cross(c - a, d - b));
        Self::sum_faces(&self.quads, &self.sums, &mut self.normals, |[a, b, c, d]| (a + b) + (c + d));
        self.normals.iter_mut().for_each(|normal| *normal /= (sum(*normal * *normal) + 1e-30).sqrt());
    }

    /// Takes back what the low threshold has added. A drop has lost as much to the smoothing already, and would turn
    /// inside out, so where the normals around a vertex part, it is left.
    #[inline(never)]
    fn draw_in(&mut self, layout: &Layout) {
        let with_count = f32x4::new([0.0, 0.0, 0.0, 4.0]);
        Self::sum_faces(&self.quads, &self.normals, &mut self.sums, |[a, b, c, d]| (a + b) + (c + d) + with_count);
        let extent = lanes_of(layout.extent, 1.0);
        for vertex in 1..self.positions.len() {
            let mean = self.sums[vertex] / lane::<3>(self.sums[vertex]);
            let flatness = (4.0 * (point_of(mean).length_squared() - 0.75)).max(0.0);
            let inward = self.normals[vertex] * self.freedoms[vertex] * (flatness * SWELLING * layout.spacing());
            self.positions[vertex] = (self.positions[vertex] - inward).fast_max(f32x4::ZERO).fast_min(extent);
        }
    }

    /// Adds a face for each voxel of liquid that lies against a pane. These have vertices of their own, for the pane's normal.
    #[inline(never)]
    fn cover_pane(&mut self, Field { layout, values, .. }: &Field, axis: usize, is_high: bool) {
        let (stride, first_vertex) = (layout.strides[axis], self.positions.len() as u32);
        let (depth, normal) = if is_high { ((layout.cells[axis] - 1) * stride, AXES[axis]) } else { (0, -AXES[axis]) };
        // The corners beyond the pane are free to number its vertices.
        let (to_pane, beyond) = if is_high { (stride, stride) } else { (0, stride.wrapping_neg()) };
        layout.each_on_pane(axis, |first| {
            if values[first + depth] <= ISO {
                return;
            }
            let mut quad = [0; 4];
            for (vertex, corner) in quad.iter_mut().zip(ring(layout, axis, first + depth + to_pane, is_high)) {
                let own = corner.wrapping_add(beyond);
                if self.numbers[own] < first_vertex {
                    let free = self.numbers[corner] as usize;
                    self.numbers[own] = self.positions.len() as u32;
                    let position = if free == 0 {
                        lanes_of(layout.corner(layout.cell_of(corner)), 1.0)
                    } else {
                        self.positions[free]
                    };
                    self.positions.push(position);
                    self.normals.push(normal);
                    self.corners.push(own as u32);
                }
                *vertex = self.numbers[own];
            }
            self.quads.push(quad);
        });
    }
}

const AXES: [f32x4; 3] =
    [f32x4::new([1.0, 0.0, 0.0, 0.0]), f32x4::new([0.0, 1.0, 0.0, 0.0]), f32x4::new([0.0, 0.0, 1.0, 0.0])];
