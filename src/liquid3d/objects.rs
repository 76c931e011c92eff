//! Reads the objects of a `liquid3d` scene. Each is a box or a sphere.

use super::layout::Layout;
use super::solid::Solid;
use crate::error::ErrorKind;
use crate::geometry::Size;
use crate::scene::{ContactMaterial, Limits, Reader, VELOCITY};
use crate::world::{Cost, Object, ObjectType, Role};
use glam::Vec3;

/// Each solid has a bit in the masks that say which of them a ray may meet.
pub(super) const MOST_OBJECTS: usize = 64;
const BEYOND: Limits = Limits(-1.0, 2.0);

pub(super) const TYPES: &[ObjectType] = &[
    (Role::Pool, |reader, pool| {
        pool.progress.pending = true;
        pool.set_detail(Stated::read(reader, BEYOND));
    }),
    (Role::Wall, |reader, wall| wall.read_color(reader).set_detail(Stated::read(reader, BEYOND))),
    (Role::Source, |reader, tap| {
        let shape = Stated::read(reader, BEYOND);
        let rate = reader.about("In heights³ per second.").number("rate", 0.02, Limits(0.0, 100.0));
        let (velocity, duration) = (read_velocity(reader), reader.duration());
        tap.read_switch(reader).set_detail(Stated { rate, velocity, duration, ..shape });
    }),
    (Role::Drain, |reader, drain| drain.read_switch(reader).set_detail(Stated::read(reader, BEYOND))),
    (Role::Body, |reader, body| {
        let shape = Stated::read(reader, Limits::UNIT);
        let density = reader.about("Water's is 1.").number("density", 0.5, Limits(0.02, 100.0));
        let (velocity, surface) = (read_velocity(reader), ContactMaterial::read(reader));
        body.progress.pending = true;
        body.read_color(reader).set_detail(Stated { density, velocity, surface, ..shape });
    }),
];

/// The grid's own limit bounds what 64 objects can cost.
pub(super) fn cost(_: &Object, _: Size, _: [usize; 3]) -> Cost {
    Cost::default()
}

/// An object's own keys.
#[derive(Clone, Copy, Default)]
pub(super) struct Stated {
    /// In fractions of the tank. A sphere has its centre twice.
    corners: [Vec3; 2],
    radius: Option<f32>,
    pub velocity: Vec3,
    pub rate: f32,
    pub duration: Option<f32>,
    pub density: f32,
    pub surface: ContactMaterial,
}

impl Stated {
    pub fn of(object: &Object) -> &Self {
        object.detail()
    }

    fn read(reader: &mut Reader, limits: Limits) -> Self {
        if reader.choice("shape", &["box", "sphere"]) == 1 {
            let centre = read_point(reader, "at", limits);
            let radius = reader.about("In heights.").number("radius", 0.1, Limits(0.005, limits.1 * limits.1 / 2.0));
            return Self { corners: [centre; 2], radius: Some(radius), ..Self::default() };
        }
        let corners = [read_point(reader, "from", limits), read_point(reader, "to", limits)];
        if corners[1].cmple(corners[0]).any() {
            reader.reject(ErrorKind::Range, "to", "greater than from in x, y and z");
        }
        Self { corners, ..Self::default() }
    }

    pub fn solid(&self, layout: &Layout) -> Solid {
        let corners = self.corners.map(|corner| corner * layout.extent);
        self.radius.map_or(Solid::between(corners), |radius| Solid::sphere(corners[0], radius))
    }

    /// The same, but at least a cell thick, which is the least that the grid feels.
    pub fn thickened(&self, layout: &Layout) -> Solid {
        let (solid, least) = (self.solid(layout), 0.5 / layout.scale);
        Solid { half: solid.half.max(if solid.is_sphere { Vec3::splat(least.y) } else { least }), ..solid }
    }
}

fn read_point(reader: &mut Reader, key: &'static str, limits: Limits) -> Vec3 {
    let numbers = reader.about("[x, y, z] in fractions of the tank.").numbers(key, &[0.0; 3], limits, false);
    if reader.value(key).is_none() {
        reader.reject(ErrorKind::Type, key, "[x, y, z] in fractions of the tank");
    }
    Vec3::from_slice(&numbers)
}

fn read_velocity(reader: &mut Reader) -> Vec3 {
    ["vx", "vy", "vz"].map(|key| reader.about("In heights per second.").number(key, 0.0, VELOCITY)).into()
}
