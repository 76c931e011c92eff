//! The options of `liquid3d`.

use super::layout::{Layout, cells_for};
use super::vector::lanes_of;
use crate::color::Color;
use crate::error::ErrorKind;
use crate::geometry::Size;
use crate::math::sine_and_cosine;
use crate::scene::{CommonOptions, GravityOptions, Limits, Reader};
use crate::view3d::camera::{Camera, Orbit};
use glam::Vec3;

/// Either of `tank` and `resolution` stays under this while the other has its default, so a patch can be checked alone.
const MOST_CELLS: usize = 1 << 19;
/// In heights: the thickness of the tank's base.
pub(super) const BASE: f32 = 0.035;

pub(super) struct Options {
    pub common: CommonOptions,
    pub layout: Layout,
    pub gravity: GravityOptions,
    gravity_heading: f32,
    pub viscosity: f32,
    pub orbit: Orbit,
    pub floor_color: Color,
    pub refraction: f32,
    pub caustics: f32,
    pub shading: f32,
    pub foam: f32,
}

impl Options {
    pub fn read(reader: &mut Reader) -> Self {
        Self {
            common: CommonOptions::read(reader, &[Color::opaque(0x1aa7ec)], 0.055),
            layout: read_layout(reader),
            gravity: GravityOptions::read(reader),
            gravity_heading: reader.about("Degrees from the right toward the back, in which gravity leans.").number(
                "gravityHeading",
                0.0,
                Limits(-360.0, 360.0),
            ),
            viscosity: reader.about("In heights² per second.").number("viscosity", 0.0, Limits(0.0, 10.0)),
            orbit: Orbit::read(reader),
            floor_color: reader.about("Of the tank's tiles.").color("floorColor", Color::opaque(0xe6f1f5)),
            refraction: reader.about("How strongly it bends light.").number("refraction", 1.0, Limits(0.0, 4.0)),
            caustics: reader.about("How strongly it gathers light on the floor.").number(
                "caustics",
                1.0,
                Limits(0.0, 4.0),
            ),
            shading: reader.about("Reflections, glints and shadows.").number("shading", 1.0, Limits::UNIT),
            foam: reader.about("How much foam and spray show.").number("foam", 1.0, Limits::UNIT),
        }
    }

    pub fn camera(&self, size: Size) -> Camera {
        Camera::new(self.orbit, lanes_of(self.layout.extent, 0.0), 2.0 * BASE, size)
    }

    /// The direction of gravity at a time, with a length of 1.
    pub fn down(&self, time: f64) -> Vec3 {
        let ([aside, down], (away, across)) = (self.gravity.down(time), sine_and_cosine(self.gravity_heading));
        Vec3::new(aside * across, down, aside * away)
    }
}

fn read_layout(reader: &mut Reader) -> Layout {
    let tank = reader.about("Its width and depth, in heights.").numbers("tank", &[1.8, 0.9], Limits(0.1, 4.0), false);
    let resolution = reader.about("Cells along the height.").integer("resolution", 24, Limits(8.0, 68.0));
    let extent = Vec3::new(tank[0], 1.0, tank[1]);
    let cells = cells_for(extent, resolution as f32);
    if cells.iter().product::<usize>() > MOST_CELLS {
        reader.reject(ErrorKind::Range, "resolution", "low enough to give this tank at most 524288 cells");
    }
    Layout::new(extent, cells, 1)
}
