//! The options of the `water3d` engine.

use super::grid::Voxel;
use crate::color::Color;
use crate::error::Result;
use crate::scene::{CommonOptions, Limits, Reader};
use crate::value::Value;

pub(super) struct Options {
    pub common: CommonOptions,
    pub size: Voxel,
    /// A particle's side, in voxels.
    pub cuboid: i32,
    pub tick_rate: f32,
    /// The chance that a particle in free fall moves sideways in a tick.
    pub spread: f32,
    pub try_other_side: bool,
    pub yaw: f32,
    pub pitch: f32,
    pub zoom: f32,
    pub floor_color: Color,
    /// These three are laid over the water's colour.
    pub slide_color: Color,
    pub fall_color: Color,
    pub flash_color: Color,
}

impl Options {
    pub fn read(reader: &mut Reader) -> Self {
        Self {
            common: CommonOptions::read(reader, &[Color::opaque(0x1479e6)], 0.012),
            size: read_voxel(reader, "size", 96.0, Limits(1.0, 256.0)),
            cuboid: reader.integer("cuboid", 1, Limits(1.0, 32.0)) as i32,
            tick_rate: reader.number("tickRate", 180.0, Limits(1.0, 2000.0)),
            spread: reader.number("spread", 0.05, Limits::UNIT),
            try_other_side: reader.flag("tryOtherSide", true),
            yaw: reader.number("yaw", 30.0, Limits(-360.0, 360.0)),
            pitch: reader.number("pitch", 25.0, Limits(5.0, 85.0)),
            zoom: reader.number("zoom", 1.0, Limits(0.5, 4.0)),
            floor_color: reader.color("floorColor", Color::TRANSPARENT),
            slide_color: reader.color("slideColor", Color([0xd8, 0xf8, 0xff, 0x28])),
            fall_color: reader.color("fallColor", Color([0xb8, 0xf0, 0xff, 0x78])),
            flash_color: reader.color("flashColor", Color::opaque(0xffffff)),
        }
    }

    pub fn parse(value: &Value) -> Result<Self> {
        let mut reader = Reader::new("options", value);
        let options = Self::read(&mut reader);
        reader.finish()?;
        Ok(options)
    }
}

#[inline(never)]
pub(super) fn read_voxel(reader: &mut Reader, key: &'static str, default: f32, limits: Limits) -> Voxel {
    let numbers = reader.numbers(key, &[default; 3], limits, true);
    [numbers[0] as i32, numbers[1] as i32, numbers[2] as i32]
}
