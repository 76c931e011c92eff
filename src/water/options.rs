//! The options of water, with their defaults and ranges.

use crate::color::Color;
use crate::scene::{CommonOptions, Limits, Reader, RuleOptions};

pub(super) struct Options {
    pub common: CommonOptions,
    pub pressure: bool,
    /// In heights per second².
    pub gravity: f32,
    /// In degrees from straight down, toward the right.
    pub gravity_angle: f32,
    /// How strongly depth darkens water under pressure.
    pub shading: f32,
    pub rule: RuleOptions,
    /// Seconds for which a particle that has moved stays lighter.
    pub trail: f32,
}

impl Options {
    pub fn read(reader: &mut Reader) -> Self {
        Self {
            common: CommonOptions::read(reader, &[Color::opaque(0x1479e6)], 0.03),
            pressure: reader.flag("pressure", true),
            gravity: reader.number("gravity", 1.5, Limits(0.0, 10.0)),
            gravity_angle: reader.number("gravityAngle", 0.0, Limits(-360.0, 360.0)),
            shading: reader.number("shading", 1.0, Limits::UNIT),
            rule: RuleOptions::read(reader, 360.0, Color([0xd8, 0xf8, 0xff, 0x50]), Color([0xd8, 0xf8, 0xff, 0x90])),
            trail: reader.number("trail", 0.0, Limits(0.0, 5.0)),
        }
    }
}
