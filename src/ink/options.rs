//! The options of ink.

use crate::color::Color;
use crate::scene::{CommonOptions, Limits, Reader};
use crate::view::ViewOptions;

const COLORS: [Color; 6] = [
    Color::opaque(0xff1f6b),
    Color::opaque(0x9b2bff),
    Color::opaque(0x1f5bff),
    Color::opaque(0x00d9ff),
    Color::opaque(0x14f08c),
    Color::opaque(0xffa914),
];

pub(super) struct Options {
    pub common: CommonOptions,
    /// Velocity cells along the height. `None` is a quarter of the pixels.
    pub resolution: Option<u32>,
    pub viscosity: f32,
    pub diffusion: f32,
    pub vorticity: f32,
    pub density_fade: f32,
    pub velocity_fade: f32,
    /// The upward acceleration of fluid at full heat.
    pub buoyancy: f32,
    pub cooling: f32,
    pub shading: f32,
    pub bloom: f32,
    /// Draws density through `colors`, from thin to thick, in place of the ink's own colour.
    pub ramp: bool,
    /// How dark ink is in the shadow of other ink.
    pub shadow: f32,
    /// How much the ink looks like watercolour that has dried.
    pub paper: f32,
    /// Of ink at full density.
    pub opacity: f32,
    /// For each second.
    pub sparks: f32,
    /// Whether a blend of `colors` lies under the ink, in the place of a backdrop.
    pub gradient: bool,
    /// How far the backdrop moves with the fluid, and the rate at which it returns.
    pub distortion: f32,
    pub healing: f32,
    /// The share of the backdrop that shows only through ink.
    pub reveal: f32,
    pub views: ViewOptions,
}

impl Options {
    pub fn read(reader: &mut Reader) -> Self {
        const RATE: Limits = Limits(0.0, 1000.0);
        Self {
            common: CommonOptions::read(reader, &COLORS, 0.05),
            resolution: reader.optional_integer("resolution", Limits(2.0, 1024.0)),
            viscosity: reader.number("viscosity", 0.0, RATE),
            diffusion: reader.number("diffusion", 0.0, RATE),
            vorticity: reader.number("vorticity", 6.0, Limits(0.0, 100.0)),
            density_fade: reader.number("densityFade", 0.35, RATE),
            velocity_fade: reader.number("velocityFade", 0.9, RATE),
            buoyancy: reader.number("buoyancy", 0.0, Limits(-100.0, 100.0)),
            cooling: reader.number("cooling", 0.5, RATE),
            shading: reader.number("shading", 0.8, Limits::UNIT),
            bloom: reader.number("bloom", 0.5, Limits::UNIT),
            ramp: reader.flag("ramp", false),
            shadow: reader.number("shadow", 0.0, Limits::UNIT),
            paper: reader.number("paper", 0.0, Limits::UNIT),
            opacity: reader.number("opacity", 1.0, Limits::UNIT),
            sparks: reader.number("sparks", 0.0, RATE),
            gradient: reader.flag("gradient", false),
            distortion: reader.number("distortion", 0.0, Limits(0.0, 4.0)),
            healing: reader.number("healing", 1.5, RATE),
            reveal: reader.number("reveal", 0.0, Limits::UNIT),
            views: ViewOptions::read(reader),
        }
    }
}
