//! The pieces that a scene is read with. The code that reads a key is the one place that states it.

mod common;
mod limits;
mod mask;
mod mechanics;
mod pulse;
mod reader;
mod rule;
pub(crate) mod runs;
mod saved_arrays;
mod shape;
mod smooth_mask;

pub(crate) use common::CommonOptions;
pub(crate) use limits::Limits;
pub(crate) use mask::{Bitmap, as_text};
pub(crate) use mechanics::{ContactMaterial, GravityOptions};
pub(crate) use pulse::Pulse;
pub(crate) use reader::Reader;
pub(crate) use rule::RuleOptions;
pub(crate) use shape::{Coverage, Shape};

/// In fractions of the picture. Things may lie far outside it, and are clipped.
pub(crate) const POSITION: Limits = Limits(-1000.0, 1000.0);
/// In heights per second.
pub(crate) const VELOCITY: Limits = Limits(-10_000.0, 10_000.0);
/// Of a picture or a bitmap, in pixels.
pub(crate) const SIDE: Limits = Limits(1.0, 8192.0);
