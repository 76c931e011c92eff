//! The options of `ripples`.

use crate::color::Color;
use crate::scene::{CommonOptions, Limits, Reader};

pub(super) struct Options {
    pub common: CommonOptions,
    pub resolution: Option<u32>,
    pub gravity: f32,
    pub depth: f32,
    pub surface_tension: f32,
    pub viscosity: f32,
    pub damping: f32,
    pub rain: f32,
    pub wind: f32,
    pub swell: f32,
    pub refraction: f32,
    pub caustics: f32,
    pub shading: f32,
    pub tiles: f32,
    pub shows_height: bool,
    pub view_range: f32,
}

impl Options {
    pub fn read(reader: &mut Reader) -> Self {
        Self {
            common: CommonOptions::read(reader, &[Color::TRANSPARENT], 0.035),
            resolution: reader
                .about("Cells along the height. Without it there are 216, or fewer in a small or a wide picture.")
                .optional_integer("resolution", Limits(8.0, 1024.0)),
            gravity: reader.about("In heights per second².").number("gravity", 10.0, Limits(0.0, 100.0)),
            depth: reader.about("Of the water, in heights.").number("depth", 0.014, Limits(0.0001, 10.0)),
            surface_tension: reader.about("Over water's density, in heights³ per second².").number(
                "surfaceTension",
                0.000_005,
                Limits(0.0, 0.01),
            ),
            viscosity: reader.about("In heights² per second.").number("viscosity", 0.000_004, Limits(0.0, 0.01)),
            damping: reader.about("The drag on the surface, per second.").number("damping", 1.0, Limits(0.0, 100.0)),
            rain: reader.about("Drops a second.").number("rain", 0.0, Limits(0.0, 1000.0)),
            wind: reader.about("How strong the patches of fine ripples are.").number("wind", 0.0, Limits::UNIT),
            swell: reader.about("How strong the long, lazy waves of a pool are.").number("swell", 0.0, Limits::UNIT),
            refraction: reader.about("How strongly it bends the floor.").number("refraction", 1.0, Limits(0.0, 4.0)),
            caustics: reader.about("How strongly it gathers light on the floor.").number(
                "caustics",
                0.0,
                Limits(0.0, 4.0),
            ),
            shading: reader.about("Glints, the sky and shade.").number("shading", 1.0, Limits(0.0, 4.0)),
            tiles: reader.about("The side of the floor's tiles in heights, or 0 for none.").number(
                "tiles",
                0.0,
                Limits::UNIT,
            ),
            shows_height: reader.choice("view", &["color", "height"]) == 1,
            view_range: reader.about("The height at the end of the legend.").number(
                "viewRange",
                0.002,
                Limits(1e-6, 10.0),
            ),
        }
    }
}
