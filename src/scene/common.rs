//! The options that every engine has.

use super::{Limits, Reader};
use crate::color::Color;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CommonOptions {
    /// Simulated seconds for each second given to `step`.
    pub speed: f32,
    pub background: Color,
    /// Never empty.
    pub colors: Vec<Color>,
    /// The radius of a splat that states none.
    pub brush_radius: f32,
    pub wall_color: Color,
}

impl CommonOptions {
    /// Each engine brings its own default colours and brush.
    #[inline(never)]
    pub fn read(reader: &mut Reader, colors: &[Color], brush_radius: f32) -> Self {
        let options = Self {
            speed: reader.about("Simulated seconds for each real one.").number("speed", 1.0, Limits(0.0, 10.0)),
            background: reader.about("What the fluid is drawn over.").color("background", Color::TRANSPARENT),
            colors: reader.about("What splats and sources with no colour take in turn.").colors("colors", colors),
            wall_color: reader
                .about("The colour of a wall that states none.")
                .color("wallColor", Color::opaque(0x76829a)),
            brush_radius: reader.about("In picture heights.").number("brushRadius", brush_radius, Limits(0.001, 1.0)),
        };
        // Only whoever turns a pointer's motion into splats has a use for this.
        reader.about("How much of a pointer's speed the fluid gets.").number("brushForce", 1.0, Limits(0.0, 10.0));
        options
    }

    /// Makes the pixels that had a colour from the `old` list follow this one, as when a page changes its theme.
    pub fn recolor<'a>(&self, old: &Self, pixels: impl Iterator<Item = &'a mut u32>) {
        for pixel in pixels.take_while(|_| old.colors != self.colors) {
            if let Some(index) = old.colors.iter().position(|old| old.pixel() == *pixel) {
                *pixel = self.colors[index % self.colors.len()].pixel();
            }
        }
    }
}
