//! Values over the tank's floor.

use crate::geometry::Size;
use crate::liquid3d::vector::Vec3x4;
use crate::simd::{Gather, LANES, clamp_lanes, whole};
use glam::Vec3;
use wide::f32x4;

#[derive(Default)]
pub(super) struct Map {
    /// Of texels. Its width is a multiple of four.
    pub size: Size,
    /// Texels to a height, along x and z.
    pub scale: [f32; 2],
    /// With rows to spare at the end.
    pub values: Vec<f32>,
}

impl Map {
    /// Leaves it all zeros, with about so many texels to a height.
    #[inline(never)]
    pub fn reset(&mut self, extent: Vec3, fineness: f32) {
        let [width, height] = [extent.x, extent.z].map(|length| ((length * fineness + 0.5) as usize).max(2));
        self.size = Size { width: width.next_multiple_of(4), height };
        self.scale = [self.size.width as f32 / extent.x, height as f32 / extent.z];
        self.values.clear();
        self.values.resize(self.size.width * (height + 4), 0.0);
    }

    pub fn row(&mut self, row: usize) -> &mut [[f32; 4]] {
        self.values[row * self.size.width..][..self.size.width].as_chunks_mut().0
    }

    /// The middles of four texels, on the floor.
    #[inline(always)]
    pub fn centres(&self, group: usize, row: usize) -> Vec3x4 {
        let z = f32x4::splat((row as f32 + 0.5) / self.scale[1]);
        Vec3x4 { x: (LANES + (4.0 * group as f32 + 0.5)) / self.scale[0], y: f32x4::ONE, z }
    }

    /// The texel that a point is over.
    pub fn texel_at(&self, point: Vec3) -> [usize; 2] {
        let [x, z] = [point.x * self.scale[0], point.z * self.scale[1]].map(|place| place as usize);
        [x.min(self.size.width - 1), z.min(self.size.height - 1)]
    }

    /// By the weights 1, 2, 1 each way.
    #[inline(never)]
    pub fn blur(&mut self) {
        let Size { width, height } = self.size;
        for (lines, line_stride, count, stride) in [(height, width, width, 1), (width, 1, height, width)] {
            for start in (0..lines).map(|line| line * line_stride) {
                let (mut before, mut own) = (self.values[start], self.values[start]);
                for step in 0..count {
                    let after = self.values[start + (step + 1).min(count - 1) * stride];
                    self.values[start + step * stride] = 0.5 * own + 0.25 * (before + after);
                    (before, own) = (own, after);
                }
            }
        }
    }

    #[inline(always)]
    pub fn reader(&self) -> MapReader<'_> {
        let (width, height) = (self.size.width as f32, self.size.height as f32);
        let [scale_x, scale_z, last_x, last_z, width] =
            [self.scale[0], self.scale[1], width - 1.001, height - 1.001, width].map(f32x4::splat);
        MapReader {
            values: Gather::new(&self.values, self.size.width),
            scale: [scale_x, scale_z],
            last: [last_x, last_z],
            width,
        }
    }
}

pub(super) struct MapReader<'a> {
    values: Gather<'a, f32>,
    scale: [f32x4; 2],
    last: [f32x4; 2],
    width: f32x4,
}

impl MapReader<'_> {
    #[inline(always)]
    pub fn at(&self, x: f32x4, z: f32x4) -> f32x4 {
        let x = clamp_lanes(x * self.scale[0] - 0.5, f32x4::ZERO, self.last[0]);
        let z = clamp_lanes(z * self.scale[1] - 0.5, f32x4::ZERO, self.last[1]);
        let (column, row) = (x.floor(), z.floor());
        let [first, second, third, fourth] = self.values.squares(whole(row * self.width + column));
        let (near, far) = (first + (second - first) * (x - column), third + (fourth - third) * (x - column));
        near + (far - near) * (z - row)
    }

    /// The same, for a loop that is not hot.
    #[inline(never)]
    pub fn under(&self, points: &Vec3x4) -> f32x4 {
        self.at(points.x, points.z)
    }
}
