//! The keys that the two liquids share: their gravity, and how a body meets what it touches.

use super::{Limits, Reader};
use crate::math::{sine, sine_and_cosine};

/// In units of √(height / gravity), which is about five sloshes of a wide tank, and at most in seconds.
const SLOSHING_TIME: [f32; 2] = [31.0, 30.0];

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct GravityOptions {
    pub strength: f32,
    pub angle: f32,
    sway: f32,
    tempo: f32,
}

impl GravityOptions {
    pub fn read(reader: &mut Reader) -> Self {
        Self {
            strength: reader.about("In heights per second².").number("gravity", 8.0, Limits(0.0, 100.0)),
            angle: reader.about("Degrees from straight down, toward the right.").number(
                "gravityAngle",
                0.0,
                Limits(-360.0, 360.0),
            ),
            sway: reader.about("Degrees that gravity swings to either side.").number("sway", 0.0, Limits(0.0, 180.0)),
            tempo: reader.about("Swings to and fro per second.").number("tempo", 0.4, Limits(0.0, 10.0)),
        }
    }

    pub fn is_swaying(&self) -> bool {
        self.sway * self.tempo * self.strength > 0.0
    }

    /// Its direction at a time, with a length of 1.
    pub fn down(&self, time: f64) -> [f32; 2] {
        let swing = sine((time * f64::from(self.tempo)).fract() as f32 * std::f32::consts::TAU);
        sine_and_cosine(self.angle + self.sway * swing).into()
    }

    /// Liquid with hardly any viscosity would slosh for minutes, and keep a page's processor busy. So a faint drag sets in
    /// once it has been left alone for this many seconds.
    pub fn sloshing_time(&self) -> f32 {
        (SLOSHING_TIME[0] / self.strength.sqrt()).min(SLOSHING_TIME[1])
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ContactMaterial {
    pub friction: f32,
    pub bounce: f32,
}

impl ContactMaterial {
    pub fn read(reader: &mut Reader) -> Self {
        Self {
            friction: reader.about("The tangent of the slope that it slides from.").number(
                "friction",
                0.5,
                Limits(0.0, 10.0),
            ),
            bounce: reader.about("The share of its speed that a blow gives back.").number("bounce", 0.2, Limits::UNIT),
        }
    }
}
