//! The options of the `textbook` engine.

use crate::color::Color;
use crate::scene::{CommonOptions, Limits, Reader};

const SPREAD: Limits = Limits(0.0, 10.0);
const FADE: Limits = Limits(0.0, 100.0);

pub(super) struct Options {
    pub common: CommonOptions,
    pub size: usize,
    pub viscosity: f32,
    pub diffusion: f32,
    pub density_fade: f32,
    pub velocity_fade: f32,
    pub iterations: u32,
    pub density_advection: bool,
    pub velocity_advection: bool,
    pub projection: bool,
    pub boundary: bool,
    pub arrows: bool,
}

impl Options {
    pub fn read(reader: &mut Reader) -> Self {
        Self {
            common: CommonOptions::read(reader, &[Color::opaque(0x2472e8)], 0.02),
            size: reader.integer("size", 16, Limits(1.0, 512.0)) as usize,
            viscosity: reader.number("viscosity", 0.001, SPREAD),
            diffusion: reader.number("diffusion", 0.006, SPREAD),
            density_fade: reader.number("densityFade", 0.1, FADE),
            velocity_fade: reader.number("velocityFade", 0.2, FADE),
            iterations: reader.integer("iterations", 20, Limits(1.0, 1000.0)),
            density_advection: reader.flag("densityAdvection", true),
            velocity_advection: reader.flag("velocityAdvection", true),
            projection: reader.flag("projection", true),
            boundary: reader.flag("boundary", true),
            arrows: reader.flag("arrows", true),
        }
    }
}
