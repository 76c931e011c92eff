//! The plate that the scene stands on, with soft shadows that tie each thing to its place.

use super::sheet::Sheet;
use super::{Painter, lit};
use crate::math::clamp;
use crate::simd::{mix, rounded};
use crate::view3d::camera::{Vector, corner, dot, vector};
use crate::view3d::canvas::Vertex;
use crate::view3d::lanes;
use crate::view3d::pixels::Paint;
use crate::water3d::grid::{Region, Voxel};
use wide::f32x4;

/// Samples along the longer side of the grid, at most.
const DETAIL: i32 = 48;

/// How much light is kept from each part of the ground: by solid things, then by water.
#[derive(Default)]
pub(super) struct Shadows {
    sheet: Sheet,
    /// Voxels from one sample to the next.
    spacing: i32,
    per_voxel: f32,
}

impl Shadows {
    pub fn clear(&mut self, [x, _, z]: Voxel) {
        self.spacing = (x.max(z) + DETAIL - 1) / DETAIL;
        self.per_voxel = 1.0 / self.spacing as f32;
        let samples = |length: i32| ((length + self.spacing - 1) / self.spacing + 1) as usize;
        self.sheet.reset(samples(x), samples(z), 1.0);
        // The blur would otherwise carry from the end of one row to the start of the next.
        self.sheet.samples.iter_mut().step_by(self.sheet.width).for_each(|sample| *sample = f32x4::ZERO);
    }

    /// `darkness` is summed over the voxels that it covers.
    #[inline(always)]
    fn add(&mut self, column: usize, row: usize, darkness: f32x4) {
        if let Some(sample) = self.sheet.samples.get_mut(row * self.sheet.width + column + 1) {
            *sample += darkness * (self.per_voxel * self.per_voxel);
        }
    }

    #[inline(always)]
    pub fn add_water(&mut self, at: Vector, area: usize, depth: f32) {
        let [column, _, row, _] = rounded(at * self.per_voxel - 0.499).to_array();
        self.add(
            column as usize,
            row as usize,
            lanes(0.0, area as i32 as f32 * clamp(depth / 6.0, 0.0, 1.0), 0.0, 0.0),
        );
    }

    #[inline(never)]
    pub fn add_box(&mut self, Region { low, high }: Region, darkness: f32) {
        let spacing = self.spacing;
        let overlap = |axis: usize, at: i32| high[axis].min((at + 1) * spacing) - low[axis].max(at * spacing);
        for row in low[2] / spacing..(high[2] + spacing - 1) / spacing {
            for column in low[0] / spacing..(high[0] + spacing - 1) / spacing {
                let area = (overlap(0, column) * overlap(2, row)) as f32;
                self.add(column as usize, row as usize, lanes(area * darkness, 0.0, 0.0, 0.0));
            }
        }
    }
}

impl Painter<'_> {
    /// Comes last, and goes under everything.
    #[inline(never)]
    pub(super) fn ground(&mut self, paint: Paint) {
        let size @ [width, height, depth] = self.grid.size;
        let behind = |place: f32x4, paint| Vertex { place: place * lanes(1.0, 1.0, -1.0, 0.0), paint };
        let on_ground = |x: i32, z: i32| self.camera.project(corner([x.min(width), height, z.min(depth)]));

        // The outline, and a faint line every few voxels for the eye to judge distance by.
        let line_paint = mix(paint, self.palette.glass, 0.7);
        for axis in [0, 2] {
            let lines = (size[axis] / 12).max(1);
            for line in 0..=lines {
                let (mut from, mut to) = ([0, height, 0], size);
                from[axis] = size[axis] * line / lines;
                to[axis] = from[axis];
                let paint = line_paint * if line % lines == 0 { 0.6 } else { 0.09 };
                let end = |[x, _, z]: Voxel| behind(on_ground(x, z), paint);
                self.canvas.line(end(from), end(to), self.line_width);
            }
        }

        let Shadows { sheet, spacing, .. } = &mut *self.shadows;
        sheet.blur(lanes(0.4, 0.4, 0.0, 0.0));
        let columns = sheet.width;
        for index in 0..sheet.samples.len() {
            let (x, z) = ((index % columns) as i32 * *spacing, (index / columns) as i32 * *spacing);
            let [solid, water, ..] = sheet.samples[index + usize::from(x == 0)].to_array();
            let off_centre = vector(x as f32 / width as f32 - 0.5, 0.0, z as f32 / depth as f32 - 0.5);
            let light = (1.12 - 0.6 * dot(off_centre, off_centre)) / (1.0 + 0.8 * solid.min(1.5));
            let tinted = mix(paint, self.palette.deep * (paint.to_array()[3] / 255.0), 0.3 * water.min(1.0));
            sheet.vertices[index] = behind(on_ground(x, z), lit(tinted, light));
            if x > 0 && z > 0 {
                let (near, far) = (&sheet.vertices[index - columns - 1..][..2], &sheet.vertices[index - 1..][..2]);
                self.canvas.quad(&near[0], &near[1], &far[1], &far[0], 0.0);
            }
        }
        let plate = Region { low: [0, height, 0], high: [width, height + 1 + width.max(depth) / 64, depth] };
        for axis in [0, 2] {
            self.box_face(plate, axis, lit(paint, 0.8), 1.0);
        }
    }
}
