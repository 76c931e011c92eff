//! The options of the simple fall-or-slide rule, which the two waters share.

use super::{Limits, Reader};
use crate::color::Color;

pub(crate) struct RuleOptions {
    /// Ticks in a second.
    pub tick_rate: f32,
    /// The chance that a particle in free fall moves sideways in a tick.
    pub spread: f32,
    pub try_other_side: bool,
    /// These three are laid over a particle's own colour, so that water of any colour lightens.
    pub slide_color: Color,
    pub fall_color: Color,
    pub flash_color: Color,
}

impl RuleOptions {
    /// Each engine brings its own default rate and tints.
    #[inline(never)]
    pub fn read(reader: &mut Reader, tick_rate: f32, slide_color: Color, fall_color: Color) -> Self {
        Self {
            tick_rate: reader.number("tickRate", tick_rate, Limits(1.0, 2000.0)),
            spread: reader.number("spread", 0.05, Limits::UNIT),
            try_other_side: reader.flag("tryOtherSide", true),
            slide_color: reader.color("slideColor", slide_color),
            fall_color: reader.color("fallColor", fall_color),
            flash_color: reader.color("flashColor", Color::opaque(0xffffff)),
        }
    }
}
