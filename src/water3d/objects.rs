//! Reads the objects of a three-dimensional scene. Each is a box of voxels.

use super::grid::{Region, Voxel};
use super::options::read_voxel;
use crate::color::Color;
use crate::error::{Error, ErrorKind, Result};
use crate::scene::{Limits, Reader, read_objects};
use crate::value::Value;

const COORDINATE: Limits = Limits(-1000.0, 1000.0);
pub(super) const MOST_STACKED: f64 = 16_777_216.0;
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
    /// A source's particles per second, a fill's ticks for each one of the clock, or a gate's `opensAfter`.
    pub pace: f32,
    pub opens_when_relaxed: bool,
    /// The gate that must be open for a source to run.
    pub gate: Option<usize>,
    pub progress: Progress,
}

/// What changes as the scene runs.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// Whether a wall erases, a gate is open, or a source or a drain is turned on.
    pub on: bool,
    /// Whether a gate is yet to open by itself, a fill to relax, or a pool to be poured.
    pub pending: bool,
    /// A gate's age in seconds, the particles that a source owes, or those still stacked on a fill's point.
    pub tally: f64,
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
            pace: f32::INFINITY,
            opens_when_relaxed: false,
            gate: None,
            progress: Progress { on: true, pending: matches!(role, Role::Fill | Role::Pool), tally: 0.0 },
        };
        let progress = &mut object.progress;
        match role {
            Role::Wall => {
                if reader.choice("shape", &["box", "vessel"]) == 1 {
                    object.thickness = reader.integer("thickness", 1, Limits(1.0, 256.0)) as i32;
                    object.lid = reader.flag("lid", false);
                }
                progress.on = reader.flag("erase", false);
                object.color = reader.optional_color("color");
            }
            Role::Gate => {
                progress.on = reader.flag("open", false);
                object.pace = reader.optional_number("opensAfter", Limits(0.0, 1e6)).unwrap_or(f32::INFINITY);
                object.opens_when_relaxed = reader.flag("opensWhenRelaxed", false);
                progress.pending = !progress.on && (object.opens_when_relaxed || object.pace.is_finite());
                object.color = Some(reader.color("color", Color::opaque(0xf2a93b)));
            }
            Role::Source => {
                progress.on = reader.flag("on", true);
                object.pace = reader.number("rate", 600.0, Limits(0.0, 1e6));
            }
            Role::Drain => progress.on = reader.flag("on", true),
            Role::Fill => {
                progress.tally = reader.integer("count", 10_000, Limits(0.0, MOST_STACKED)).into();
                object.pace = reader.integer("fastForward", 1, Limits(1.0, 1000.0)) as f32;
            }
            Role::Pool => {}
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

    /// Goes on from where the same object had got to, but for what `patch` states afresh.
    pub fn inherit(&mut self, old: &Self, patch: &Value) {
        let states = |key| patch.get(key).is_some();
        if self.role != old.role || ["count", "open", "erase", "on"].into_iter().any(states) {
            return;
        }
        if states("opensAfter") || states("opensWhenRelaxed") {
            self.progress.on = old.progress.on;
            self.progress.pending = self.opens_when_relaxed || self.pace.is_finite();
        } else {
            self.progress = old.progress;
        }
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
