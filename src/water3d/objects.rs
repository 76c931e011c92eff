//! Reads the objects of a three-dimensional scene. Each is a box of voxels.

use super::grid::{Region, Voxel};
use super::options::read_voxel;
use crate::color::Color;
use crate::error::{Error, ErrorKind, Result};
use crate::scene::{Limits, Progress, Reader, read_objects};
use crate::value::Value;

const COORDINATE: Limits = Limits(-1000.0, 1000.0);
const MAX_OBJECTS: usize = 256;
/// Voxel visits to lay out every object once: about a second's work.
const MAX_VOLUME: u32 = 1 << 27;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Wall,
    Gate,
    Source,
    Drain,
    Fill,
    Pool,
}

const TYPES: [&str; 6] = ["wall", "gate", "source", "drain", "fill", "pool"];
const ROLES: [Role; 6] = [Role::Wall, Role::Gate, Role::Source, Role::Drain, Role::Fill, Role::Pool];

pub(super) struct Object {
    pub id: Option<String>,
    pub role: Role,
    /// A vessel's is the space inside it.
    pub region: Region,
    /// Above 0 for a vessel.
    pub thickness: i32,
    pub lid: bool,
    pub color: Option<Color>,
    /// A source's particles per second, or a fill's ticks for each one of the clock.
    pub pace: f32,
    /// The gate that must be open for a source to run.
    pub gate: Option<usize>,
    pub progress: Progress,
}

impl Object {
    pub fn read_all(values: &[Value], size: Voxel) -> Result<Vec<Self>> {
        let (mut objects, mut volume) = (Vec::new(), 0_u32);
        read_objects(values, &TYPES, &mut |reader, sort, id| {
            let mut object = Self::read(reader, ROLES[sort], id);
            if object.role == Role::Source
                && let Some(name) = reader.text("gate")
            {
                let says = |value: &Value, key, text| value.get(key).and_then(Value::text) == Some(text);
                object.gate = values.iter().position(|value| says(value, "id", name) && says(value, "type", "gate"));
                if object.gate.is_none() {
                    reader.reject(ErrorKind::Range, "gate", "the id of a gate");
                }
            }
            volume = volume.saturating_add(object.region.grown(object.thickness).clipped(size).volume());
            objects.push(object);
        })?;
        if objects.len() > MAX_OBJECTS || volume > MAX_VOLUME {
            return Err(Error::of_range(&["water3d takes at most 256 objects, of 134217728 voxels in all"]));
        }
        Ok(objects)
    }

    fn read(reader: &mut Reader, role: Role, id: Option<&str>) -> Self {
        let mut object = Self {
            id: id.map(String::from),
            role,
            region: read_region(reader, role),
            thickness: 0,
            lid: false,
            color: None,
            pace: 0.0,
            gate: None,
            progress: Progress::default(),
        };
        let progress = &mut object.progress;
        match role {
            Role::Wall => {
                if reader.choice("shape", &["box", "vessel"]) == 1 {
                    object.thickness = reader.integer("thickness", 1, Limits(1.0, 256.0)) as i32;
                    object.lid = reader.flag("lid", false);
                }
                *progress = Progress::read_switch(reader, "erase", false);
                object.color = reader.optional_color("color");
            }
            Role::Gate => {
                *progress = Progress::read_gate(reader, true);
                object.color = Some(reader.color("color", Color::opaque(0xf2a93b)));
            }
            Role::Source => {
                *progress = Progress::read_switch(reader, "on", true);
                object.pace = reader.number("rate", 600.0, Limits(0.0, 1e6));
            }
            Role::Drain => *progress = Progress::read_switch(reader, "on", true),
            Role::Fill => {
                let fast_forward;
                (*progress, fast_forward) = Progress::read_fill(reader);
                object.pace = fast_forward as f32;
            }
            Role::Pool => progress.pending = true,
        }
        object
    }

    /// The boxes that a wall or a gate is made of: itself, or a vessel's sides, floor and lid.
    pub fn slabs(&self) -> [Option<Region>; 6] {
        let mut slabs = [None; 6];
        if self.thickness == 0 {
            slabs[0] = Some(self.region);
            return slabs;
        }
        let mut outside = self.region.grown(self.thickness);
        if !self.lid {
            outside.low[1] = self.region.low[1];
        }
        for axis in 0..3 {
            let (mut near, mut far) = (outside, outside);
            (near.high[axis], far.low[axis]) = (self.region.low[axis], self.region.high[axis]);
            (slabs[2 * axis], slabs[2 * axis + 1]) = (Some(near), Some(far));
        }
        slabs
    }
}

fn read_region(reader: &mut Reader, role: Role) -> Region {
    let mut corner = |key| {
        if reader.value(key).is_none() {
            reader.reject(ErrorKind::Type, key, "[x, y, z] in voxels");
        }
        read_voxel(reader, key, 0.0, COORDINATE)
    };
    if role == Role::Fill {
        return Region::cube(corner("at"), 1);
    }
    let region = Region { low: corner("from"), high: corner("to") };
    if (0..3).any(|axis| region.length(axis) <= 0) {
        reader.reject(ErrorKind::Range, "to", "greater than from in x, y and z");
    }
    region
}
