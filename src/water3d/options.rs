//! The options of the `water3d` engine.

use super::grid::Voxel;
use crate::color::Color;
use crate::geometry::Size;
use crate::scene::{CommonOptions, Limits, Reader, RuleOptions};
use crate::view3d::camera::{Camera, Orbit, corner};

pub(super) struct Options {
    pub common: CommonOptions,
    pub size: Voxel,
    /// A particle's side, in voxels.
    pub cuboid: i32,
    pub rule: RuleOptions,
    orbit: Orbit,
    pub floor_color: Color,
}

impl Options {
    pub fn read(reader: &mut Reader) -> Self {
        Self {
            common: CommonOptions::read(reader, &[Color::opaque(0x1479e6)], 0.012),
            size: read_voxel(reader, "size", 96.0, Limits(1.0, 256.0)),
            cuboid: reader.integer("cuboid", 1, Limits(1.0, 32.0)) as i32,
            rule: RuleOptions::read(reader, 180.0, Color([0xd8, 0xf8, 0xff, 0x28]), Color([0xb8, 0xf0, 0xff, 0x78])),
            orbit: Orbit::read(reader),
            floor_color: reader.color("floorColor", Color::TRANSPARENT),
        }
    }

    pub fn camera(&self, size: Size) -> Camera {
        Camera::new(self.orbit, corner(self.size), 2.0, size)
    }
}

#[inline(never)]
pub(super) fn read_voxel(reader: &mut Reader, key: &'static str, default: f32, limits: Limits) -> Voxel {
    let numbers = reader.numbers(key, &[default; 3], limits, true);
    [numbers[0] as i32, numbers[1] as i32, numbers[2] as i32]
}
