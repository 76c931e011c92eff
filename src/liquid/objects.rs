//! The objects of a liquid scene.

use super::bodies::{JointKeys, Stated};
use super::heat::read_heater;
use super::layout::layout;
use super::taps::Tap;
use crate::geometry::Size;
use crate::instruments::Sensor;
use crate::world::{Cost, Edge, Object, ObjectType, Role};

pub(super) const TYPES: &[ObjectType] = &[
    (Role::Wall, |reader, wall| {
        Object::WALL.1(reader, wall);
        wall.set_detail(
            reader
                .about("Whether a move takes along the liquid that it holds, and pushes none.")
                .flag("carries", false),
        );
    }),
    Object::GATE,
    (Role::Source, Tap::read),
    (Role::Drain, |reader, drain| _ = drain.read_shape(reader).read_switch(reader)),
    (Role::Edge, |reader, edge| Edge::read(reader, edge, 3)),
    (Role::Pool, |reader, pool| _ = pool.read_shape(reader).read_color(reader).read_material(reader)),
    (Role::Body, Stated::read),
    (Role::Heater, read_heater),
    (Role::Joint, JointKeys::read),
    (Role::Sensor, |reader, sensor| {
        Sensor::read(reader, sensor);
        reader.about("The one material that it counts. The default is all liquids.").text("material");
    }),
];

/// Every shape is drawn on the lattice too, and a tap keeps the faces under it. A body keeps its distances from its
/// outline, for the lattice and for the picture.
pub(super) fn cost(object: &Object, size: Size, [_, resolution, _]: [usize; 3]) -> Cost {
    let lattice = layout(size, resolution).picture;
    let kept = if matches!(object.role, Role::Source | Role::Sensor) {
        object.shape.bounds(lattice, lattice.rect()).area()
    } else {
        0
    };
    let bodies = u64::from(object.role == Role::Body);
    let around = |size: Size| {
        let [low, high] = object.shape.span(size);
        Cost::each(((high[0] - low[0] + 36.0) * (high[1] - low[1] + 36.0)) as usize, 16 * bodies, 5 * bodies)
    };
    Cost { visits: object.shape.drawing_cost(lattice), ..Cost::default() }
        + Cost::each(kept, 1, 1)
        + around(lattice)
        + around(size)
}
