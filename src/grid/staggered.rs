//! The layout of the staggered velocity grid.
//!
//! One index names a cell, its western face, its northern face and its north-western corner (a node). All arrays have
//! one shape, with two rings of ghosts, so a stencil is a flat loop with fixed offsets. Velocities are in cells per
//! second.

use crate::geometry::{Rect, Size};
use crate::math::{clamp, lerp};
use crate::simd::{far_quads, far_quads_mut};
use crate::world::{Edges, Mode};

pub(crate) const GHOSTS: usize = 2;
/// Keeps a grid's indices exact in an f32, and its memory within reason.
const MOST_CELLS: f32 = 2_000_000.0;

/// Where in its cell a lattice has its samples: x velocity, y velocity, cell centres.
pub(crate) const OFFSETS: [[f32; 2]; 3] = [[0.0, 0.5], [0.5, 0.0], [0.5, 0.5]];
pub(crate) const CENTRES: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Grid {
    pub cells: Size,
    pub picture: Size,
    pub stride: usize,
}

impl Grid {
    pub fn new(picture: Size, resolution: Option<u32>) -> Self {
        let aspect = picture.width as f32 / picture.height as f32;
        let wanted = resolution.map_or((picture.height as f32 / 4.0).round().max(2.0), |rows| rows as f32);
        let rows = wanted.min((MOST_CELLS / aspect).sqrt()).min(8192.0 / aspect).max(2.0).floor();
        let cells = Size { width: clamp((rows * aspect).round(), 2.0, 8192.0) as usize, height: rows as usize };
        Self::of_cells(picture, cells)
    }

    pub fn of_cells(picture: Size, cells: Size) -> Self {
        Self { cells, picture, stride: (cells.width + 1 + 2 * GHOSTS).next_multiple_of(4) }
    }

    /// The size of every array, ghosts and slack included.
    pub fn padded(self) -> Size {
        Size { width: self.stride, height: self.cells.height + 3 + 2 * GHOSTS }
    }

    #[inline(never)]
    pub fn zeros(self) -> Vec<f32> {
        vec![0.0; self.padded().area()]
    }

    #[inline(always)]
    pub fn index(self, x: usize, y: usize) -> usize {
        (y + GHOSTS) * self.stride + x + GHOSTS
    }

    /// The index of (`along`, `across`), counted along an axis and across it.
    #[inline(always)]
    pub fn index_on(self, axis: usize, along: usize, across: usize) -> usize {
        if axis == 0 { self.index(along, across) } else { self.index(across, along) }
    }

    /// From an index to the next along an axis.
    #[inline(always)]
    pub fn step(self, axis: usize) -> usize {
        if axis == 0 { 1 } else { self.stride }
    }

    #[inline(always)]
    pub fn count(self, axis: usize) -> usize {
        if axis == 0 { self.cells.width } else { self.cells.height }
    }

    /// The pixels to a cell along an axis.
    pub fn spacing(self, axis: usize) -> f32 {
        [self.picture.width, self.picture.height][axis] as f32 / self.count(axis) as f32
    }

    /// The cells to a picture height along an axis.
    pub fn scale(self, axis: usize) -> f32 {
        self.picture.height as f32 / self.spacing(axis)
    }

    /// The column and the row of the cell under a point in pixels, or of the nearest.
    pub fn cell_at(self, point: [f32; 2]) -> [usize; 2] {
        [0, 1].map(|axis| ((point[axis] / self.spacing(axis)) as usize).min(self.count(axis) - 1))
    }

    /// The cells within `margin` cells of a box of pixels.
    #[inline(never)]
    pub fn cells_near(self, pixels: Rect, margin: f32) -> Rect {
        let corner = |x: usize, y: usize| [x as f32 / self.spacing(0), y as f32 / self.spacing(1)];
        self.cells.rect().around(corner(pixels.left, pixels.top), corner(pixels.right, pixels.bottom), margin)
    }

    /// How many vectors a flat loop over all rows of nodes takes.
    #[inline(always)]
    pub fn quad_count(self) -> usize {
        (self.cells.height + 1) * self.stride / 4
    }

    /// That loop's first index and its count, for `sweep!`.
    #[inline(always)]
    pub fn span(self) -> (usize, usize) {
        (self.index(0, 0), self.quad_count())
    }

    /// The vectors of a flat loop, shifted by an offset.
    #[inline(always)]
    pub fn run(self, values: &[f32], shift: isize) -> &[[f32; 4]] {
        far_quads(values, self.index(0, 0).wrapping_add_signed(shift), self.quad_count())
    }

    #[inline(always)]
    pub fn run_mut(self, values: &mut [f32]) -> &mut [[f32; 4]] {
        far_quads_mut(values, self.index(0, 0), self.quad_count())
    }

    /// One component of a velocity at the cell centres, in heights per second.
    pub fn centred(self, values: &[f32], axis: usize) -> Vec<f32> {
        let faces = (0..self.cells.area()).map(|cell| self.index(cell % self.cells.width, cell / self.cells.width));
        faces.map(|face| (values[face] + values[face + self.step(axis)]) / (2.0 * self.scale(axis))).collect()
    }

    /// Bilinear, at a point in fractions of the picture, using no ghost.
    #[inline(never)]
    pub fn sample(self, values: &[f32], lattice: usize, point: [f32; 2]) -> f32 {
        let [(x, next_x, across), (y, next_y, down)] = [0, 1].map(|axis| {
            let (offset, count) = (OFFSETS[lattice][axis], self.count(axis) as f32);
            let position = clamp(point[axis] * count - offset, 0.0, count - 2.0 * offset);
            (position as usize, position.ceil() as usize, position.fract())
        });
        let row = |y: usize| lerp(values[self.index(x, y)], values[self.index(next_x, y)], across);
        lerp(row(y), row(next_y), down)
    }
}

impl Edges {
    /// Extends a lattice past the edges, so that stencils and samples there need no special case.
    #[inline(never)]
    pub fn fill_ghosts(&self, grid: Grid, lattice: usize, values: &mut [f32]) {
        for (axis, edges) in self.0.iter().enumerate() {
            let (step, count, on_edge) = (grid.step(axis), grid.count(axis), usize::from(axis == lattice));
            let (lines, next_line) = (grid.count(1 - axis) + 1 + 2 * GHOSTS, grid.step(1 - axis));
            let ends = [(GHOSTS * step, step.wrapping_neg()), ((GHOSTS + count - 1 + on_edge) * step, step)];
            for (side, (end, outward)) in ends.into_iter().enumerate() {
                // A ghost mirrors an inner value: about the edge's own value where the edge sets one.
                let (of_end, of_mirrored, constant) = match edges[side].mode {
                    _ if lattice == CENTRES => (0.0, 1.0, 0.0),
                    Mode::Open => (0.0, 1.0, 0.0),
                    _ if on_edge == 1 => (2.0, -1.0, 0.0),
                    Mode::Closed => (0.0, 1.0, 0.0),
                    _ => (0.0, -1.0, 2.0 * edges[side].velocity[lattice] * grid.scale(lattice)),
                };
                for ring in 1..=GHOSTS + side * (1 - on_edge) {
                    let mirrored = end.wrapping_sub((ring + on_edge - 1).wrapping_mul(outward));
                    let ghost = end.wrapping_add(ring.wrapping_mul(outward));
                    for line in (0..lines).map(|line| line * next_line) {
                        values[ghost + line] =
                            constant + of_end * values[end + line] + of_mirrored * values[mirrored + line];
                    }
                }
            }
        }
    }
}
