//! The grid for a picture, and the margins that lie beyond its open edges.

use crate::geometry::Size;
use crate::math::clamp;
use crate::world::{Edges, World};

/// The rows and the most cells of a scene that states no `resolution`, and the fewest pixels to one of its cells.
const USUAL: [f32; 3] = [216.0, 130_000.0, 1.5];
const MOST_CELLS: f32 = 1_000_000.0;
const MOST_COLUMNS: f32 = 4096.0;
/// Cells in a margin. They grow wider outward, so that it is longer than the longest wave.
pub(super) const MARGIN: usize = 16;
/// The logarithm of how wide they come to be. It was calibrated with the damping in `absorber.rs`.
const STRETCH: f32 = 4.25;

/// `resolution` is 0 where none is stated.
pub(super) fn cells_for(picture: Size, resolution: usize) -> Size {
    let aspect = picture.width as f32 / picture.height as f32;
    let usual = USUAL[0].min((USUAL[1] / aspect).sqrt()).min(picture.height as f32 / USUAL[2]).max(8.0);
    let wanted = if resolution == 0 { usual } else { resolution as f32 };
    let rows = wanted.min((MOST_CELLS / aspect).sqrt()).min(MOST_COLUMNS / aspect).max(2.0).floor();
    Size { width: clamp((rows * aspect).round(), 2.0, MOST_COLUMNS) as usize, height: rows as usize }
}

pub(super) fn cells_of(world: &World) -> Size {
    cells_for(world.size, world.grid.unwrap_or_default()[1])
}

/// The columns or the rows, margins and all.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Axis {
    /// The picture's first cell, and how many it has.
    pub start: usize,
    pub inner: usize,
    pub count: usize,
}

impl Axis {
    /// From 0 in the picture to 1 at the far side of a margin.
    pub fn remoteness(self, cell: usize) -> f32 {
        let beyond = self.start.saturating_sub(cell) + (cell + 1).saturating_sub(self.start + self.inner);
        (beyond as f32 - 0.5).max(0.0) / MARGIN as f32
    }

    /// In the picture's cells.
    #[inline(never)]
    pub fn width(self, cell: usize) -> f32 {
        libm::expf(STRETCH * self.remoteness(cell) * self.remoteness(cell))
    }

    /// What its neighbour before it and after it count for in a cell's second difference.
    #[inline(never)]
    pub fn weights(self, cell: usize) -> [f32; 2] {
        let own = self.width(cell);
        [cell.wrapping_sub(1), cell + 1]
            .map(|other| if other < self.count { 2.0 / (own * (own + self.width(other))) } else { 0.0 })
    }

    /// The nearest cell in the picture, counted from the picture's first.
    pub fn nearest(self, cell: usize) -> usize {
        cell.saturating_sub(self.start).min(self.inner - 1)
    }
}

/// An array has a row of zeros above the grid and below it, and some after each row.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layout {
    pub cells: Size,
    pub axes: [Axis; 2],
    pub stride: usize,
}

impl Layout {
    pub fn new(cells: Size, edges: Edges) -> Self {
        let axes = [0, 1].map(|axis| {
            let ([start, end], inner) = (
                edges.0[axis].map(|edge| MARGIN * usize::from(edge.lets_through())),
                [cells.width, cells.height][axis],
            );
            Axis { start, inner, count: start + inner + end }
        });
        Self { cells, axes, stride: (axes[0].count + 1).next_multiple_of(4) }
    }

    /// Of an array.
    pub fn length(&self) -> usize {
        (self.axes[1].count + 2) * self.stride + 8
    }

    /// Counting the margins.
    #[inline(always)]
    pub fn index(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride + x + 4
    }

    /// Of a cell of the picture, by its number in reading order.
    pub fn inner_index(&self, cell: usize) -> usize {
        self.index(cell % self.cells.width + self.axes[0].start, cell / self.cells.width + self.axes[1].start)
    }

    /// The first index and the count of vectors of all the rows.
    pub fn span(&self) -> (usize, usize) {
        (self.index(0, 0), self.axes[1].count * self.stride / 4)
    }

    /// Cells to a height.
    pub fn scale(&self) -> f32 {
        self.cells.height as f32
    }

    /// From fractions of the picture to cells, counting the margins. The first cell's centre is at 0.5.
    pub fn place(&self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| point[axis] * self.axes[axis].inner as f32 + self.axes[axis].start as f32)
    }
}
