//! Stretches colours at the grid's nodes over the picture by a quadratic B-spline, which has no crease to show a cell by.

use crate::dye::{Pixel, to_pixel};
use crate::grid::Grid;
use crate::simd::splat_16;
use wide::{f32x4, i16x8};

/// The three nodes that a pixel is made from, and their weights.
type Taps = ([usize; 3], [f32; 3]);

#[inline(never)]
fn taps(pixel: usize, spacing: f32, cells: usize) -> Taps {
    let place = (pixel as f32 + 0.5) / spacing + 0.5;
    let (nearest, part) = (place as usize, place.fract());
    let (before, after) = ((1.0 - part) * (1.0 - part) / 2.0, part * part / 2.0);
    let nodes = [nearest.max(1) - 1, nearest, nearest + 1].map(|node| node.min(cells));
    (nodes, [before, 1.0 - before - after, after])
}

pub(super) struct Spline {
    grid: Grid,
    /// For each column of pixels, up to a multiple of eight.
    columns: Vec<Taps>,
    /// Each row of nodes at the picture's width, two pixels to a vector.
    rows: Vec<i16x8>,
    blended: Vec<i16x8>,
}

impl Spline {
    pub fn new(grid: Grid) -> Self {
        let width = grid.picture.width.next_multiple_of(8);
        Self {
            grid,
            columns: (0..width).map(|x| taps(x, grid.spacing(0), grid.cells.width)).collect(),
            rows: vec![i16x8::ZERO; width / 2 * (grid.cells.height + 1)],
            blended: vec![i16x8::ZERO; width / 2],
        }
    }

    /// From premultiplied colours, in the ink's range.
    #[inline(never)]
    pub fn set_row(&mut self, y: usize, nodes: &[f32x4]) {
        let row: &mut [Pixel] = bytemuck::cast_slice_mut(&mut self.rows[y * self.blended.len()..]);
        for (pixel, &([left, middle, right], weights)) in row.iter_mut().zip(&self.columns) {
            *pixel = to_pixel(nodes[left] * weights[0] + nodes[middle] * weights[1] + nodes[right] * weights[2]);
        }
    }

    /// A row of the picture.
    #[inline(never)]
    pub fn row(&mut self, y: usize) -> &[Pixel] {
        let ((nodes, weights), count) = (taps(y, self.grid.spacing(1), self.grid.cells.height), self.blended.len());
        let row = |tap: usize| &self.rows[nodes[tap] * count..][..count];
        let (above, middle, below) = (row(0), row(1), row(2));
        // Unless they are hidden from it, V8 works these out again for each pixel.
        let (up, down) =
            std::hint::black_box((splat_16((weights[0] * 32767.0) as i16), splat_16((weights[2] * 32767.0) as i16)));
        for (index, pair) in self.blended.iter_mut().enumerate() {
            let own = middle[index];
            *pair = own + (above[index] - own).mul_scale_round(up) + (below[index] - own).mul_scale_round(down);
        }
        bytemuck::cast_slice(&self.blended)
    }
}
