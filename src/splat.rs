//! One impulse of fluid and motion.

use crate::color::Color;
use crate::error::Result;
use crate::geometry::{Segment, Size};
use crate::scene::{Limits, POSITION, VELOCITY};

pub(crate) const RADIUS: Limits = Limits(0.0, 100.0);
pub(crate) const AMOUNT: Limits = Limits(0.0, 1.0);

/// What [`Simulation::inject`](crate::Simulation::inject) adds. Start from [`Splat::at`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Splat {
    pub x: f32,
    pub y: f32,
    /// Where the disc is swept from.
    pub from: Option<[f32; 2]>,
    /// In picture heights. `None` takes the option `brushRadius`.
    pub radius: Option<f32>,
    /// From 0 to 1.
    pub amount: f32,
    /// In heights per second. `None` leaves the motion alone.
    pub velocity: Option<[f32; 2]>,
    /// `None` takes the next of the option `colors`.
    pub color: Option<Color>,
}

impl Splat {
    /// A full-strength splat of the default size and colour.
    pub fn at(x: f32, y: f32) -> Self {
        Self { x, y, from: None, radius: None, amount: 1.0, velocity: None, color: None }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let [from_x, from_y] = self.from.unwrap_or_default();
        let [vx, vy] = self.velocity.unwrap_or_default();
        [
            ("splat.x", self.x, POSITION),
            ("splat.y", self.y, POSITION),
            ("splat.fromX", from_x, POSITION),
            ("splat.fromY", from_y, POSITION),
            ("splat.radius", self.radius.unwrap_or_default(), RADIUS),
            ("splat.amount", self.amount, AMOUNT),
            ("splat.vx", vx, VELOCITY),
            ("splat.vy", vy, VELOCITY),
        ]
        .iter()
        .try_for_each(|&(name, value, limits)| limits.check(name, value.into()))
    }
}

/// A checked splat with its defaults filled in, as an engine receives it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroke {
    pub from: [f32; 2],
    pub to: [f32; 2],
    pub radius: f32,
    pub amount: f32,
    pub velocity: Option<[f32; 2]>,
    pub color: Color,
}

impl Stroke {
    /// The path and the radius in the pixels of a picture.
    pub fn in_pixels(&self, size: Size) -> (Segment, f32) {
        (Segment { from: size.to_pixels(self.from), to: size.to_pixels(self.to) }, self.radius * size.height as f32)
    }
}
