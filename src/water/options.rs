//! The options of water, with their defaults and ranges.

use crate::color::Color;
use crate::error::Result;
use crate::scene::{CommonOptions, Limits, Reader};
use crate::value::Value;

pub(super) struct Options {
    pub common: CommonOptions,
    pub pressure: bool,
    /// In heights per second².
    pub gravity: f32,
    /// In degrees from straight down, toward the right.
    pub gravity_angle: f32,
    /// How strongly depth darkens water under pressure.
    pub shading: f32,
    /// Ticks of the simple rule in a second.
    pub tick_rate: f32,
    /// The chance that a particle in free fall moves sideways in a tick.
    pub spread: f32,
    pub try_other_side: bool,
    /// Seconds for which a particle that has moved stays lighter.
    pub trail: f32,
    /// These three are laid over a particle's own colour, so that water of any colour lightens.
    pub slide_color: Color,
    pub fall_color: Color,
    pub flash_color: Color,
}

impl Options {
    pub fn read(reader: &mut Reader) -> Self {
        Self {
            common: CommonOptions::read(reader, &[Color::opaque(0x1479e6)], 0.03),
            pressure: reader.flag("pressure", true),
            gravity: reader.number("gravity", 1.5, Limits(0.0, 10.0)),
            gravity_angle: reader.number("gravityAngle", 0.0, Limits(-360.0, 360.0)),
            shading: reader.number("shading", 1.0, Limits::UNIT),
            tick_rate: reader.number("tickRate", 360.0, Limits(1.0, 2000.0)),
            spread: reader.number("spread", 0.05, Limits::UNIT),
            try_other_side: reader.flag("tryOtherSide", true),
            trail: reader.number("trail", 0.0, Limits(0.0, 5.0)),
            slide_color: reader.color("slideColor", Color([0xd8, 0xf8, 0xff, 0x50])),
            fall_color: reader.color("fallColor", Color([0xd8, 0xf8, 0xff, 0x90])),
            flash_color: reader.color("flashColor", Color::opaque(0xffffff)),
        }
    }

    pub fn parse(options: &Value) -> Result<Self> {
        let mut reader = Reader::new("options", options);
        let options = Self::read(&mut reader);
        reader.finish().map(|()| options)
    }
}
