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
            speed: reader.number("speed", 1.0, Limits(0.0, 10.0)),
            background: reader.color("background", Color::TRANSPARENT),
            colors: reader.colors("colors", colors),
            wall_color: reader.color("wallColor", Color::opaque(0x76829a)),
            brush_radius: reader.number("brushRadius", brush_radius, Limits(0.001, 1.0)),
        };
        // Only whoever turns a pointer's motion into splats has a use for this.
        reader.number("brushForce", 1.0, Limits(0.0, 10.0));
        options
    }
}
