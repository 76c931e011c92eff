//! What the facade asks of every engine.

use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Size;
use crate::scene::{CommonOptions, Reader, Scene, Walls};
use crate::splat::Stroke;
use crate::value::Value;

/// An engine as a scene names it.
pub(crate) struct EngineKind {
    pub name: &'static str,
    /// The picture of a scene that states no size.
    pub default_size: Size,
    /// Reads every option, the common ones included. This is how their defaults and ranges are listed.
    pub read_options: fn(&mut Reader),
    /// Options whose change starts the simulation afresh.
    pub restart_options: &'static [&'static str],
    /// The names that `field` answers to.
    pub fields: &'static [&'static str],
    pub create: fn(&Scene) -> Result<Box<dyn Engine>>,
}

/// A running simulation. A method that returns an error has changed nothing, `restore` aside.
pub(crate) trait Engine: Send {
    fn common(&self) -> &CommonOptions;

    /// Takes the whole of the options, not a patch.
    fn configure(&mut self, options: &Value) -> Result<()>;

    /// Takes the whole list of objects after one has been added, changed or removed.
    fn set_objects(&mut self, objects: &[Value], edit: Edit) -> Result<()>;

    /// Advances by `seconds`, which `speed` has scaled already. Returns how many steps or ticks that took.
    fn step(&mut self, seconds: f64) -> u32;

    fn inject(&mut self, stroke: &Stroke);

    /// Works whatever can be clicked at a point, and says whether there was anything.
    fn press(&mut self, _point: [f32; 2]) -> bool {
        false
    }

    /// One straight-alpha RGBA pixel for each pixel of the picture.
    fn render(&mut self) -> &[u32];

    fn sample(&self, point: [f32; 2]) -> Sample;

    fn resize(&mut self, size: Size) -> Result<()>;

    /// `name` is one of the kind's `fields`.
    fn field(&self, name: &str) -> Field;

    /// `data` has the type and the length that `field` gives, and its floats are finite.
    fn set_field(&mut self, name: &str, data: &FieldData) -> Result<()>;

    /// An engine that answers here gets `setField('walls')` as mask objects, through `set_objects`.
    fn walls(&self) -> Option<&Walls> {
        None
    }

    /// Whether stepping would leave the picture as it is until something disturbs it.
    fn asleep(&self) -> bool;

    /// Figures for `stats()`, beyond the ones that every engine has.
    fn figures(&self) -> Vec<(&'static str, f64)>;

    /// Writes into the map `state` everything that the scene does not say.
    fn save(&self, state: &mut Value);

    /// Reads back what `save` wrote, into an engine fresh from the same scene. The state is untrusted.
    fn restore(&mut self, state: &mut Reader);
}

/// The call behind a `set_objects`.
#[derive(Clone, Copy)]
pub(crate) struct Edit<'a> {
    pub id: &'a str,
    /// The keys that the caller stated, or `Null` for a removal.
    pub patch: &'a Value,
}

impl<'a> Edit<'a> {
    /// A change that states nothing of any one object.
    pub const NONE: Self = Self { id: "", patch: &Value::Null };

    /// What it states of the object with an id.
    pub fn patch_of(self, id: Option<&str>) -> &'a Value {
        if id == Some(self.id) { self.patch } else { &Value::Null }
    }
}

/// The fluid at a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// 1 is full strength, or water.
    pub density: f32,
    /// To the right, in heights per second.
    pub vx: f32,
    /// Downward, in heights per second.
    pub vy: f32,
}

/// A copy of one of an engine's arrays, in rows from the top.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Cells in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// A value for each cell, or four for `color`.
    pub data: FieldData,
}

impl Field {
    pub(crate) fn bytes(size: Size, data: Vec<u8>) -> Self {
        Self { width: size.width, height: size.height, data: FieldData::Bytes(data) }
    }

    pub(crate) fn floats(size: Size, data: Vec<f32>) -> Self {
        Self { width: size.width, height: size.height, data: FieldData::Floats(data) }
    }

    pub(crate) fn read_only(name: &str) -> Error {
        Error::new(ErrorKind::Type, &["the field \"", name, "\" is read-only"])
    }
}

/// The values of a [`Field`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldData {
    /// Of `walls`, `water` and `color`.
    Bytes(Vec<u8>),
    /// Of every other field.
    Floats(Vec<f32>),
}

impl FieldData {
    /// The values of a byte field; empty for a float field.
    pub fn bytes(&self) -> &[u8] {
        if let Self::Bytes(bytes) = self { bytes } else { &[] }
    }

    /// The values of a float field; empty for a byte field.
    pub fn floats(&self) -> &[f32] {
        if let Self::Floats(floats) = self { floats } else { &[] }
    }
}

/// How a simulation is doing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Simulated seconds.
    pub time: f64,
    /// Engine steps or ticks run.
    pub steps: u64,
    /// Whether nothing will change until something disturbs it.
    pub asleep: bool,
    pub(crate) figures: Vec<(&'static str, f64)>,
}

impl Stats {
    /// One of the engine's own figures, such as water's `particles` and `lost`.
    pub fn figure(&self, name: &str) -> Option<f64> {
        self.figures.iter().find(|(key, _)| *key == name).map(|&(_, value)| value)
    }
}
