//! The options of `liquid`.

use crate::color::Color;
use crate::math::sine_and_cosine;
use crate::scene::{CommonOptions, GravityOptions, Limits, POSITION, Reader};
use crate::view::ViewOptions;
use glam::Vec2;

pub(super) const MOST_LAYERS: usize = 8;

pub(super) struct Options {
    pub common: CommonOptions,
    pub resolution: usize,
    pub gravity: GravityOptions,
    pub viscosity: f32,
    pub surface_tension: f32,
    /// The option `level`, from the bottom up, and their sum.
    pub layers: Vec<f32>,
    pub level: Option<f32>,
    pub is_level_by_area: bool,
    pub wave: bool,
    pub pour_time: f32,
    /// In fractions of the picture.
    pub spout: Option<[f32; 2]>,
    pub fizz: f32,
    pub head: f32,
    pub foam_color: Color,
    pub refraction: f32,
    pub shading: f32,
    pub foam: f32,
    pub glass: f32,
    pub views: ViewOptions,
}

impl Options {
    pub fn read(reader: &mut Reader) -> Self {
        let mut options = Self {
            common: CommonOptions::read(reader, &[Color::opaque(0x1286e8)], 0.06),
            resolution: reader.about("Cells along the height, and a quarter of the most along the width.").integer(
                "resolution",
                90,
                Limits(8.0, 512.0),
            ) as usize,
            gravity: GravityOptions::read(reader),
            viscosity: reader.about("In heights² per second.").number("viscosity", 0.0, Limits(0.0, 1000.0)),
            surface_tension: reader.about("Over water's density, in heights³ per second².").number(
                "surfaceTension",
                0.0015,
                Limits(0.0, 0.1),
            ),
            layers: reader
                .about(
                    "The share of the free space that it is kept filled to, or that of each layer from the bottom up.",
                )
                .shares("level", MOST_LAYERS),
            level: None,
            is_level_by_area: reader.about("What the level is a share of.").choice("levelBy", &["height", "area"]) == 1,
            wave: reader.about("Whether it keeps a gentle wave while it rests at its level.").flag("wave", false),
            pour_time: reader.about("The least seconds that it takes to pour it full.").number(
                "pourTime",
                0.0,
                Limits(0.0, 60.0),
            ),
            spout: {
                let [x, y] = ["spoutX", "spoutY"]
                    .map(|key| reader.about("Where a level is poured from.").optional_number(key, POSITION));
                x.or(y).map(|_| [x.unwrap_or(0.5), y.unwrap_or(0.0)])
            },
            fizz: reader.about("How many bubbles rise in it.").number("fizz", 0.0, Limits::UNIT),
            head: reader.about("The thickness of a foam that lasts, in heights.").number("head", 0.0, Limits::UNIT),
            foam_color: reader.about("The colour of the head.").color("foamColor", Color::opaque(0xfff6e3)),
            refraction: reader.about("How strongly it bends the backdrop.").number("refraction", 1.0, Limits(0.0, 4.0)),
            shading: reader.about("Depth, rim and glints.").number("shading", 1.0, Limits::UNIT),
            glass: reader.about("How much it is shaded as if in a round glass.").number("glass", 0.0, Limits::UNIT),
            foam: reader.about("How much foam shows.").number("foam", 1.0, Limits::UNIT),
            views: ViewOptions::read(reader),
        };
        options.level = options.layers.iter().copied().reduce(|sum, layer| (sum + layer).min(1.0));
        options
    }

    /// The direction of gravity without its sway.
    pub fn upright(&self) -> Vec2 {
        sine_and_cosine(self.gravity.angle).into()
    }
}
