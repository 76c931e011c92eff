//! One impulse of fluid and motion.

use crate::color::Color;
use crate::error::Result;
use crate::geometry::{Segment, Size};
use crate::scene::{Limits, POSITION, VELOCITY};
use crate::world::{MaterialName, Materials};

pub(crate) const RADIUS: Limits = Limits(0.0, 100.0);
pub(crate) const AMOUNT: Limits = Limits(0.0, 1.0);

/// What [`Simulation::inject`](crate::Simulation::inject) adds. Start from [`Splat::at`], and chain the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Splat {
    pub(crate) x: f32,
    pub(crate) y: f32,
    pub(crate) from: Option<[f32; 2]>,
    pub(crate) radius: Option<f32>,
    pub(crate) amount: f32,
    pub(crate) velocity: Option<[f32; 2]>,
    pub(crate) color: Option<Color>,
    pub(crate) material: Option<MaterialName>,
}

impl Splat {
    /// A full-strength disc of the option `brushRadius`, in the next of `colors`, that leaves the motion alone.
    pub fn at(x: f32, y: f32) -> Self {
        Self { x, y, from: None, radius: None, amount: 1.0, velocity: None, color: None, material: None }
    }

    /// Sweeps the disc from another point.
    pub fn swept_from(self, point: [f32; 2]) -> Self {
        Self { from: Some(point), ..self }
    }

    /// In picture heights.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// How much fluid it adds, from 0 to 1.
    pub fn amount(self, amount: f32) -> Self {
        Self { amount, ..self }
    }

    /// What the motion blends toward, in heights per second.
    pub fn velocity(self, velocity: [f32; 2]) -> Self {
        Self { velocity: Some(velocity), ..self }
    }

    /// The colour of the fluid that it adds.
    pub fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// The name of the liquid that it adds.
    pub fn material(self, name: &str) -> Self {
        Self { material: Some(MaterialName::new(name)), ..self }
    }

    /// Gives the index of its material.
    pub(crate) fn check(&self, materials: &Materials) -> Result<u8> {
        let [from_x, from_y] = self.from.unwrap_or_default();
        let [vx, vy] = self.velocity.unwrap_or_default();
        let numbers = [
            ("x", self.x, POSITION),
            ("y", self.y, POSITION),
            ("fromX", from_x, POSITION),
            ("fromY", from_y, POSITION),
            ("radius", self.radius.unwrap_or_default(), RADIUS),
            ("amount", self.amount, AMOUNT),
            ("vx", vx, VELOCITY),
            ("vy", vy, VELOCITY),
        ];
        Limits::check_each("splat.", &numbers)?;
        materials.find(self.material.as_ref().map(MaterialName::text))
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
    pub material: u8,
}

impl Stroke {
    /// The path and the radius in the pixels of a picture.
    pub fn in_pixels(&self, size: Size) -> (Segment, f32) {
        (Segment { from: size.to_pixels(self.from), to: size.to_pixels(self.to) }, self.radius * size.height as f32)
    }
}
