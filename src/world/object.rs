//! One object of a scene, in any engine.

use super::{Key, Progress};
use crate::color::Color;
use crate::digits::count_text;
use crate::error::{Error, Result};
use crate::scene::{Reader, Shape};
use crate::value::Value;
use std::any::Any;

/// An object's `type`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Wall,
    Gate,
    Source,
    Drain,
    Edge,
    Picture,
    Fill,
    Pool,
    Body,
    Heater,
    Joint,
    Sensor,
}

impl Role {
    pub const NAMES: [&str; 12] =
        ["wall", "gate", "source", "drain", "edge", "picture", "fill", "pool", "body", "heater", "joint", "sensor"];

    /// Said outright, so that a build links nothing for a role that none of its engines has.
    #[inline(always)]
    pub const fn is_linked(self) -> bool {
        match self {
            Self::Body => cfg!(any(feature = "liquid", feature = "liquid3d")),
            Self::Joint => cfg!(feature = "liquid"),
            Self::Sensor => cfg!(any(feature = "ink", feature = "liquid")),
            _ => true,
        }
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A type of object that an engine has, and the reader of its keys there.
pub(crate) type ObjectType = (Role, fn(&mut Reader, &mut Object));

#[derive(Default)]
pub(crate) struct Object {
    pub key: Key,
    pub id: Option<String>,
    pub role: Role,
    /// As the scene and the edits have stated it.
    pub stated: Value,
    pub shape: Shape,
    /// `None` takes its colour from the options.
    pub color: Option<Color>,
    /// An index into the scene's materials.
    pub material: u8,
    pub progress: Progress,
    /// The objects that it names, such as a tap's gate or a joint's bodies.
    pub links: [Option<Key>; 2],
    /// How many objects name this one.
    pub referrers: u32,
    /// How far edits have moved a wall since the last step, in fractions of the picture.
    pub moved: [f32; 2],
    /// The keys that hold the names of `links`, and what each must be.
    pub(super) names: [Option<(&'static str, Role)>; 2],
    /// Whatever else its engine reads of it and keeps for it.
    detail: Option<Box<dyn Any + Send>>,
}

impl Object {
    /// Reads all but `stated`.
    pub fn read(reader: &mut Reader, types: &[ObjectType]) -> Self {
        let id = reader.about("A unique name, for edit().").text("id").map(String::from);
        let names: Vec<&str> = types.iter().map(|(role, _)| role.name()).collect();
        let (role, read) = types[reader.required_choice("type", &names)];
        let mut object = Self { id, role, ..Self::default() };
        if reader.is_sound() {
            read(reader, &mut object);
        }
        object
    }

    /// Reads the object at `index` in a scene's list, with errors that say which it is.
    pub(super) fn check<Outcome>(
        stated: &Value,
        index: usize,
        read: impl FnOnce(&mut Reader) -> Outcome,
    ) -> Result<Outcome> {
        let label = stated.get("id").filter(|id| id.text().is_some()).map_or_else(|| count_text(index), Value::summary);
        let mut reader = Reader::new(&["objects[", &label, "]"].concat(), stated);
        let outcome = read(&mut reader);
        reader.finish().map(|()| outcome).map_err(|error| Self::locate(error, index))
    }

    pub(super) fn locate(error: Error, index: usize) -> Error {
        error.within_item(index).within("objects")
    }

    pub fn read_shape(&mut self, reader: &mut Reader) -> &mut Self {
        self.shape = Shape::read(reader);
        self
    }

    pub fn read_color(&mut self, reader: &mut Reader) -> &mut Self {
        self.color = reader.optional_color("color");
        self
    }

    /// The world looks the name up.
    pub fn read_material(&mut self, reader: &mut Reader) -> &mut Self {
        reader
            .about("water (the default), oil, honey, wax, sand, smoke, or one of the scene's materials.")
            .text("material");
        self
    }

    /// Reads `on`.
    pub fn read_switch(&mut self, reader: &mut Reader) -> &mut Self {
        self.progress.on = reader.about("Whether it runs.").flag("on", true);
        self
    }

    pub fn read_erase(&mut self, reader: &mut Reader) -> &mut Self {
        self.progress.on = reader.about("Cuts an opening through earlier walls.").flag("erase", false);
        self
    }

    /// Reads a key that may hold the id of another object.
    pub fn read_link(&mut self, reader: &mut Reader, key: &'static str, role: Role) -> &mut Self {
        self.names[usize::from(self.names[0].is_some())] = reader.text(key).map(|_| (key, role));
        self
    }

    /// Reads the `gate` of a tap.
    pub fn read_valve(&mut self, reader: &mut Reader) -> &mut Self {
        self.read_link(reader.about("The id of a gate that must be open for it to run."), "gate", Role::Gate)
    }

    /// A wall of a flat engine.
    pub const WALL: ObjectType =
        (Role::Wall, |reader, wall| _ = wall.read_shape(reader).read_erase(reader).read_color(reader));

    /// A gate of a flat engine whose fluid does not relax.
    pub const GATE: ObjectType = (Role::Gate, |reader, gate| {
        gate.read_shape(reader).read_color(reader).progress = Progress::read_gate(reader, false)
    });

    pub fn pours(&self) -> bool {
        matches!(self.role, Role::Source | Role::Pool)
    }

    pub fn is_wall(&self) -> bool {
        matches!(self.role, Role::Wall | Role::Gate)
    }

    pub fn set_detail(&mut self, detail: impl Any + Send) {
        self.detail = Some(Box::new(detail));
    }

    /// What `set_detail` was given by the reader of this type of object.
    pub fn detail<Detail: Any>(&self) -> &Detail {
        self.detail.as_ref().and_then(|detail| detail.downcast_ref()).unwrap()
    }

    pub fn detail_mut<Detail: Any>(&mut self) -> &mut Detail {
        self.detail.as_mut().and_then(|detail| detail.downcast_mut()).unwrap()
    }
}
