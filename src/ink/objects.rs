//! The objects of an ink scene.

use super::source::Source;
use crate::dye::{Pixel, stretched};
use crate::geometry::{Rect, Size};
use crate::instruments::Sensor;
use crate::scene::{Bitmap, Coverage, Limits, Reader, Shape};
use crate::world::{Cost, Edge, Object, ObjectType, Role};

pub(super) const TYPES: &[ObjectType] = &[
    Object::WALL,
    Object::GATE,
    (Role::Source, Source::read),
    (Role::Drain, Drain::read),
    (Role::Edge, |reader, edge| Edge::read(reader, edge, 4)),
    (Role::Picture, Picture::read),
    (Role::Sensor, Sensor::read),
];

/// Sources, drains and sensors keep their coverage, and pictures their ink.
pub(super) fn cost(object: &Object, size: Size, _: [usize; 3]) -> Cost {
    let pixels = object.shape.bounds(size, size.rect()).area();
    match object.role {
        Role::Source | Role::Drain => Cost::each(pixels, 0, 1),
        Role::Sensor => Cost::each(pixels, 2, 2),
        Role::Picture => Cost::each(pixels, 8, 8) + Cost::each(object.detail::<Picture>().bitmap.size.area(), 2, 0),
        _ => Cost::default(),
    }
}

pub(super) struct Drain {
    /// The share of the ink that it takes per second.
    pub rate: f32,
    pub coverage: Coverage,
}

impl Drain {
    fn read(reader: &mut Reader, drain: &mut Object) {
        drain.read_shape(reader).read_switch(reader).set_detail(Self {
            rate: reader.about("How fast it takes ink, per second.").number("rate", 60.0, Limits(0.0, 1e6)),
            coverage: Coverage::default(),
        });
    }
}

pub(super) struct Picture {
    bitmap: Bitmap,
    /// How quickly, per second, stirred ink returns to the picture.
    pub restore: f32,
    pub rect: Rect,
    pub pixels: Vec<Pixel>,
}

impl Picture {
    fn read(reader: &mut Reader, picture: &mut Object) {
        picture.shape = Shape::Rectangle { corners: Shape::read_corners(reader), rounding: 0.0 };
        picture.set_detail(Self {
            bitmap: Bitmap::read(reader, 4),
            restore: reader.about("How fast it returns after stirring, per second.").number(
                "restore",
                0.0,
                Limits(0.0, 1000.0),
            ),
            rect: Rect::default(),
            pixels: Vec::new(),
        });
    }

    /// Whether two objects are one image in one place.
    pub fn looks_alike(old: &Object, new: &Object) -> bool {
        old.role == new.role && old.shape == new.shape && old.detail::<Self>().bitmap == new.detail::<Self>().bitmap
    }
}

/// Fits an object to a picture of `size`.
pub(super) fn place(object: &mut Object, size: Size) {
    match object.role {
        Role::Source => Source::place(object, size),
        Role::Drain => object.detail_mut::<Drain>().coverage = object.shape.coverage(size, size.rect()),
        Role::Picture => {
            let corners = object.shape.extent().map(|corner| size.to_pixels(corner));
            let picture = object.detail_mut::<Picture>();
            picture.rect = size.rect().around(corners[0], corners[1], 0.0);
            picture.pixels = stretched(&picture.bitmap.data, picture.bitmap.size, corners, picture.rect);
        }
        _ => {}
    }
}
