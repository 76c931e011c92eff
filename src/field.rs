//! An engine's arrays, which callers read and write by name.

use crate::digits::count_text;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Size;
use crate::scene::Limits;
use crate::world::{Access, Capability, Change, World};
use std::borrow::Cow;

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
}

/// The values of a [`Field`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldData {
    /// Of `walls`, `water`, `color` and `backdrop`.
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

/// The fields of one engine, as an enum of its own.
pub(crate) trait Fields {
    type Name: Copy + 'static;

    /// What callers call each, and what they may write to it.
    const ALL: &[(&str, Self::Name, Access)];
    /// The field of a material, in an engine that has them.
    const OF_MATERIAL: Option<fn(u8) -> Self::Name> = None;

    fn field(&self, name: Self::Name) -> Field;

    /// `data` is as the field's [`Access`] says. Neither the walls nor a read-only field come here.
    fn set_field(&mut self, world: &mut World, name: Self::Name, data: &FieldData);

    /// For the engine's `Format`.
    fn list() -> Vec<(&'static str, Access)> {
        Self::ALL.iter().map(|&(text, _, access)| (text, access)).collect()
    }

    fn parse(world: &World, text: &str) -> Option<Self::Name> {
        let own = Self::ALL.iter().find(|field| field.0 == text).map(|field| field.1);
        own.or_else(|| Some(Self::OF_MATERIAL?(world.materials.position(text)?)))
    }
}

/// [`Fields`] for the facade, which knows no engine's enum.
pub(crate) trait FieldsByText {
    fn read(&self, world: &World, name: &str) -> Option<Field>;

    fn write(&mut self, world: &mut World, name: &str, data: &FieldData);
}

impl<Engine: Fields> FieldsByText for Engine {
    fn read(&self, world: &World, name: &str) -> Option<Field> {
        Self::parse(world, name).map(|name| self.field(name))
    }

    fn write(&mut self, world: &mut World, name: &str, data: &FieldData) {
        if let Some(name) = Self::parse(world, name) {
            self.set_field(world, name, data);
        }
    }
}

/// What is left for an engine to do once the world has accepted a field's new values.
pub(crate) enum Accepted<'a> {
    /// The walls are objects, which have changed so.
    Walls(Vec<Change>),
    Values(Cow<'a, FieldData>),
}

impl World {
    fn fields(&self) -> Vec<(&str, Access)> {
        let mut fields = (self.format.fields)();
        if self.format.has(Capability::Materials) {
            fields.extend(self.materials.names.iter().map(|name| (name.as_str(), Access::ReadOnly)));
        }
        fields
    }

    pub fn unknown_field(&self, name: &str) -> Error {
        let names: Vec<&str> = self.fields().iter().map(|field| field.0).collect();
        Error::unknown(ErrorKind::Range, "field", name, &names)
    }

    pub fn field_access(&self, name: &str) -> Result<Access> {
        self.fields().iter().find(|field| field.0 == name).map(|field| field.1).ok_or_else(|| self.unknown_field(name))
    }

    /// Checks new values for a field, and paints them if they are walls.
    pub fn accept_field<'a>(&mut self, name: &str, data: &'a FieldData) -> Result<Accepted<'a>> {
        let access = self.field_access(name)?;
        let grid = self.grid.filter(|_| !self.format.has(Capability::Walls));
        let cells = match access {
            Access::Cells(grid_of) => grid_of(self).area(),
            _ => grid.map_or(self.size.area(), |[x, y, z]| x * y * z),
        };
        let data = conformed(name, data, access, cells)?;
        match access {
            Access::Walls => self.paint_walls(data.bytes()).map(Accepted::Walls),
            Access::Flags(check) => check(self, data.bytes()).map(|()| Accepted::Values(data)),
            Access::ReadOnly | Access::Rgba | Access::Shares | Access::Floats | Access::Cells(_) => {
                Ok(Accepted::Values(data))
            }
        }
    }
}

/// `data`, checked as the values of a field of so many cells, and in its type.
fn conformed<'a>(name: &str, data: &'a FieldData, access: Access, cells: usize) -> Result<Cow<'a, FieldData>> {
    let (wanted, is_bytes, limits) = match access {
        Access::ReadOnly => return Err(Error::of_type(&["the field \"", name, "\" is read-only"])),
        Access::Walls | Access::Flags(_) => (cells, true, Limits::UNIT),
        Access::Rgba => (4 * cells, true, Limits(0.0, 255.0)),
        Access::Shares => (cells, false, Limits::UNIT),
        Access::Floats | Access::Cells(_) => (cells, false, Limits(-1e6, 1e6)),
    };
    let (label, length) = (["the data of the field \"", name, "\""].concat(), data.bytes().len() + data.floats().len());
    if length != wanted {
        return Err(Error::of_range(&[
            &label,
            " must have ",
            &count_text(wanted),
            " values, but has ",
            &count_text(length),
        ]));
    }
    // Any byte is a channel, and a video sends millions in each frame.
    if let (Access::Rgba, FieldData::Bytes(_)) = (access, data) {
        return Ok(Cow::Borrowed(data));
    }
    let mut converted = if is_bytes { FieldData::Bytes(vec![0; length]) } else { FieldData::Floats(vec![0.0; length]) };
    for index in 0..length {
        let value = match data {
            FieldData::Bytes(bytes) => bytes[index].into(),
            FieldData::Floats(floats) => floats[index],
        };
        if !limits.allow(value.into(), is_bytes) {
            let label = ["value ", &count_text(index), " in ", &label].concat();
            (if is_bytes { Limits::check_whole } else { Limits::check })(limits, &label, value.into())?;
        }
        match &mut converted {
            FieldData::Bytes(bytes) => bytes[index] = value as u8,
            FieldData::Floats(floats) => floats[index] = value,
        }
    }
    Ok(Cow::Owned(converted))
}
