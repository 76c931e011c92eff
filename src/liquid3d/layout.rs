//! Where the cells of a tank lie in an array: x runs fastest, then z, then y, with ghost cells all round.
//!
//! A face has the index of the cell on its high side. Cells are stretched a little, so that they fill the tank exactly.

use super::vector::Vec3x4;
use crate::simd::{Gather, LANES, far_quads, far_quads_mut, whole};
use glam::Vec3;
use wide::{f32x4, u32x4};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Layout {
    /// The tank's size, in heights.
    pub extent: Vec3,
    pub cells: [usize; 3],
    /// Cells to a height, along each axis.
    pub scale: Vec3,
    pub strides: [usize; 3],
    /// The index of the first cell.
    pub origin: usize,
    pub length: usize,
}

/// A run of groups of four cells.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub start: usize,
    pub count: usize,
}

impl Run {
    #[inline(always)]
    pub fn of(self, values: &[f32]) -> &[[f32; 4]] {
        far_quads(values, self.start, self.count)
    }

    #[inline(always)]
    pub fn of_mut(self, values: &mut [f32]) -> &mut [[f32; 4]] {
        far_quads_mut(values, self.start, self.count)
    }

    #[inline(always)]
    pub fn before(self, values: &[f32], stride: usize) -> &[[f32; 4]] {
        far_quads(values, self.start - stride, self.count)
    }

    #[inline(always)]
    pub fn after(self, values: &[f32], stride: usize) -> &[[f32; 4]] {
        far_quads(values, self.start + stride, self.count)
    }

    /// The neighbours on all six sides: before and after along each axis.
    #[inline(always)]
    pub fn around(self, values: &[f32], [x, y, z]: [usize; 3]) -> [&[[f32; 4]]; 6] {
        let (before, after) = (|stride| self.before(values, stride), |stride| self.after(values, stride));
        [before(x), after(x), before(y), after(y), before(z), after(z)]
    }

    /// The six faces of each cell, in the same order.
    #[inline(always)]
    pub fn faces(self, [x, y, z]: &[Vec<f32>; 3], strides: [usize; 3]) -> [&[[f32; 4]]; 6] {
        let [across, down, away] = strides;
        [self.of(x), self.after(x, across), self.of(y), self.after(y, down), self.of(z), self.after(z, away)]
    }
}

/// The sum of a term for each of a cell's six sides.
macro_rules! sum_sides {
    ($side:ident => $term:expr) => {
        sum_sides!(@ $side, $term, 0 1) + sum_sides!(@ $side, $term, 2 3) + sum_sides!(@ $side, $term, 4 5)
    };
    (@ $side:ident, $term:expr, $low:literal $high:literal) => {
        ({ let $side: usize = $low; $term } + { let $side: usize = $high; $term })
    };
}

pub(super) use sum_sides;

pub(super) fn cells_for(extent: Vec3, resolution: f32) -> [usize; 3] {
    extent.to_array().map(|length| ((length * resolution + 0.5) as usize).max(2))
}

impl Layout {
    pub fn new(extent: Vec3, cells: [usize; 3], ghosts: usize) -> Self {
        let row = (cells[0] + 2 * ghosts).next_multiple_of(4);
        let layer = row * (cells[2] + 2 * ghosts);
        let (scale, origin) =
            (Vec3::from(cells.map(|count| count as f32)) / extent, (ghosts + 1) * layer + ghosts * (row + 1));
        Self { extent, cells, scale, strides: [1, layer, row], origin, length: layer * (cells[1] + 2 * ghosts + 3) }
    }

    pub fn zeros(&self) -> Vec<f32> {
        vec![0.0; self.length]
    }

    /// A cell's height, in heights.
    pub fn spacing(&self) -> f32 {
        1.0 / self.scale.y
    }

    pub fn cell_volume(&self) -> f32 {
        1.0 / self.scale.element_product()
    }

    /// Every cell and every face, and the ghosts among them.
    pub fn whole(&self) -> Run {
        let layer = self.strides[1];
        Run { start: self.origin / layer * layer, count: (self.cells[1] + 1) * layer / 4 }
    }

    #[inline(always)]
    pub fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        self.origin + x + y * self.strides[1] + z * self.strides[2]
    }

    #[inline(always)]
    pub fn cell_of(&self, index: usize) -> [usize; 3] {
        let (y, rest) = ((index - self.origin) / self.strides[1], (index - self.origin) % self.strides[1]);
        [rest % self.strides[2], y, rest / self.strides[2]]
    }

    /// The low corner of a cell.
    #[inline(always)]
    pub fn corner(&self, [x, y, z]: [usize; 3]) -> Vec3 {
        Vec3::new(x as f32, y as f32, z as f32) / self.scale
    }

    /// The cell that holds a point, or the nearest.
    #[inline(always)]
    pub fn cell_at(&self, point: Vec3) -> [usize; 3] {
        let (Vec3 { x, y, z }, [columns, layers, rows]) = (point * self.scale, self.cells);
        [(x as usize).min(columns - 1), (y as usize).min(layers - 1), (z as usize).min(rows - 1)]
    }

    #[inline(always)]
    pub fn index_at(&self, point: Vec3) -> usize {
        self.index(self.cell_at(point))
    }

    /// Visits the cells that a box touches.
    #[inline(never)]
    pub fn each_cell(&self, [low, high]: [Vec3; 2], visit: &mut dyn FnMut(usize, [usize; 3])) {
        let (low, high) = (self.cell_at(low), self.cell_at(high));
        for y in low[1]..=high[1] {
            for z in low[2]..=high[2] {
                (low[0]..=high[0]).for_each(|x| visit(self.index([x, y, z]), [x, y, z]));
            }
        }
    }

    /// The same four at a time, with their centres. The last of a row may be ghosts.
    #[inline(never)]
    pub fn each_four(&self, [low, high]: [Vec3; 2], visit: &mut dyn FnMut(usize, &Vec3x4)) {
        let (low, high, spacing) = (self.cell_at(low), self.cell_at(high), Vec3x4::splat(self.scale.recip()));
        for y in low[1]..=high[1] {
            for z in low[2]..=high[2] {
                for x in (low[0]..=high[0]).step_by(4) {
                    let cell = Vec3x4 { x: LANES + x as f32, y: (y as f32).into(), z: (z as f32).into() };
                    visit(self.index([x, y, z]), &((cell + f32x4::HALF) * spacing));
                }
            }
        }
    }

    /// Visits the cells of the layer at 0 along an axis.
    #[inline(always)]
    pub fn each_on_pane(&self, axis: usize, mut visit: impl FnMut(usize)) {
        let [inner, outer] = [[2, 1], [0, 2], [0, 1]][axis];
        for line in 0..self.cells[outer] {
            let start = self.origin + line * self.strides[outer];
            (0..self.cells[inner]).for_each(|step| visit(start + step * self.strides[inner]));
        }
    }

    /// For values at the faces across `axis`, or with `None` at the cells' centres.
    #[inline(always)]
    pub fn locator(&self, axis: Option<usize>) -> Locator {
        let shift = axis.map_or(Vec3::splat(0.5), |axis| (Vec3::ONE - Vec3::AXES[axis]) * 0.5);
        let last = Vec3::from(self.cells.map(|count| count as f32)) - shift * 2.0 - 1e-3;
        let strides = Vec3::new(self.origin as f32, self.strides[1] as f32, self.strides[2] as f32);
        let [scale, shift, last, strides] = std::hint::black_box([self.scale, shift, last, strides].map(Vec3x4::splat));
        Locator { scale, shift, last, strides }
    }
}

/// Finds the eight nodes around four points. One beyond the outermost nodes counts as on them, which mirrors it in a pane.
pub(super) struct Locator {
    scale: Vec3x4,
    shift: Vec3x4,
    last: Vec3x4,
    /// Its x is the origin.
    strides: Vec3x4,
}

impl Locator {
    /// The index of the lowest node, and how far on toward the others the point is.
    #[inline(always)]
    pub fn locate(&self, point: Vec3x4) -> (u32x4, Vec3x4) {
        let place = (point * self.scale - self.shift).max(Vec3x4::default()).min(self.last);
        let node = place.map(f32x4::floor);
        (whole((node.x + self.strides.x) + (node.y * self.strides.y + node.z * self.strides.z)), place - node)
    }
}

/// Blends the values of cells at any points.
pub(super) struct Sampler<'a> {
    pub locator: Locator,
    values: Gather<'a, f32>,
    layer: u32x4,
}

impl<'a> Sampler<'a> {
    #[inline(always)]
    pub fn new(layout: &Layout, values: &'a [f32]) -> Self {
        let layer = u32x4::splat(layout.strides[1] as u32);
        Self { locator: layout.locator(None), values: Gather::new(values, layout.strides[2]), layer }
    }

    #[inline(always)]
    pub fn at(&self, point: Vec3x4) -> f32x4 {
        let (index, share) = self.locator.locate(point);
        let blended = |[first, second, third, fourth]: [f32x4; 4]| {
            let (near, far) = (first + (second - first) * share.x, third + (fourth - third) * share.x);
            near + (far - near) * share.z
        };
        let (upper, lower) = (blended(self.values.squares(index)), blended(self.values.squares(index + self.layer)));
        upper + (lower - upper) * share.y
    }
}
