//! Reads the objects of a water scene.

use crate::color::Color;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Size;
use crate::scene::{Limits, Reader, Shape, Sides, VELOCITY, Wall, read_objects};
use crate::value::Value;

pub(super) const MOST_STACKED: f64 = 16_777_216.0;
/// Taps and drains keep lists of their pixels.
const MOST_PLUMBED_PIXELS: u64 = 1 << 25;

pub(super) enum Role {
    /// `layer` is its index among the walls.
    Gate {
        layer: usize,
        opens_after: Option<f32>,
        opens_when_relaxed: bool,
    },
    /// `recycles` if a drain feeds it, in which case it makes no water of its own.
    Source {
        rate: f32,
        velocity: [f32; 2],
        recycles: bool,
    },
    Drain,
    Fill {
        fast_forward: u32,
    },
    Pool {
        shuffle: bool,
    },
}

/// Any object but a wall or an edge.
pub(super) struct Device {
    pub id: Option<String>,
    pub role: Role,
    pub shape: Shape,
    pub color: Option<Color>,
    /// The device that it names: a source's gate, or a drain's source.
    pub link: Option<usize>,
    /// Whether a gate is open, or a source or a drain turned on.
    pub on: bool,
    /// Whether a gate is yet to open by itself, or a fill is yet to relax.
    pub pending: bool,
    /// A gate's age in seconds, the particles that a source owes, or those still stacked on a fill's point.
    pub tally: f64,
    /// The pixels of a source, shuffled, or of a drain, in rising order.
    pub places: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Objects {
    /// Gates included.
    pub walls: Vec<Wall>,
    pub devices: Vec<Device>,
    /// Left, right, top and bottom.
    pub open_edges: [bool; 4],
}

impl Objects {
    pub fn parse(values: &[Value], size: Size) -> Result<Self> {
        let mut objects = Self::default();
        let mut links = Vec::new();
        let types = ["wall", "edge", "gate", "source", "drain", "fill", "pool"];
        read_objects(values, &types, &mut |reader, sort, id| match types[sort] {
            "wall" => objects.walls.push(Wall::read(reader, id)),
            "edge" => {
                let (Sides(sides), open) = (Sides::read(reader), reader.choice("mode", &["closed", "open"]) == 1);
                for side in (0..4).filter(|&side| sides[side]) {
                    objects.open_edges[side] = open;
                }
            }
            sort => {
                let key = if sort == "source" { "gate" } else { "feeds" };
                if matches!(sort, "source" | "drain")
                    && let Some(name) = reader.text(key)
                {
                    links.push((objects.devices.len(), reader.name_of(key), Value::from(name)));
                }
                let device = Device::read(reader, sort, id, &mut objects.walls);
                objects.devices.push(device);
            }
        })?;
        for (index, key, name) in &links {
            objects.link(*index, key, name)?;
        }
        objects.check_size(size).map(|()| objects)
    }

    fn link(&mut self, index: usize, key: &str, name: &Value) -> Result<()> {
        let from_drain = matches!(self.devices[index].role, Role::Drain);
        let target = self.devices.iter().position(|device| device.id.as_deref() == name.text());
        match target.map(|target| &mut self.devices[target].role) {
            Some(Role::Source { recycles, .. }) if from_drain => *recycles = true,
            Some(Role::Gate { .. }) if !from_drain => {}
            _ => {
                let allowed = if from_drain { "the id of a source" } else { "the id of a gate" };
                return Err(Error::must_be(ErrorKind::Range, key, allowed, name));
            }
        }
        self.devices[index].link = target;
        Ok(())
    }

    pub fn check_size(&self, size: Size) -> Result<()> {
        let plumbed = self.devices.iter().filter(|device| matches!(device.role, Role::Source { .. } | Role::Drain));
        if plumbed.map(|device| device.shape.bounds(size, size.rect()).area() as u64).sum::<u64>() > MOST_PLUMBED_PIXELS
        {
            return Err(Error::of_range(&["sources and drains may span at most 33554432 pixels in all"]));
        }
        Ok(())
    }
}

impl Device {
    fn read(reader: &mut Reader, sort: &str, id: Option<&str>, walls: &mut Vec<Wall>) -> Self {
        let shape = if sort == "fill" {
            let point = [reader.required_number("x", Limits::UNIT), reader.required_number("y", Limits::UNIT)];
            Shape::Line { points: vec![point], radius: 0.0 }
        } else {
            Shape::read(reader)
        };
        let color = if sort == "drain" { None } else { reader.optional_color("color") };
        let (mut on, mut pending, mut tally) = (true, false, 0.0);
        let role = match sort {
            "gate" => {
                on = reader.flag("open", false);
                let opens_after = reader.optional_number("opensAfter", Limits(0.0, 1e6));
                let opens_when_relaxed = reader.flag("opensWhenRelaxed", false);
                pending = !on && (opens_after.is_some() || opens_when_relaxed);
                walls.push(Wall { id: id.map(String::from), shape: shape.clone(), erase: on, color });
                Role::Gate { layer: walls.len() - 1, opens_after, opens_when_relaxed }
            }
            "source" => {
                on = reader.flag("on", true);
                let rate = reader.number("rate", 600.0, Limits(0.0, 1e7));
                let velocity = [reader.number("vx", 0.0, VELOCITY), reader.number("vy", 0.0, VELOCITY)];
                Role::Source { rate, velocity, recycles: false }
            }
            "drain" => {
                on = reader.flag("on", true);
                Role::Drain
            }
            "fill" => {
                let count = reader.integer("count", 10_000, Limits(0.0, MOST_STACKED));
                (pending, tally) = (true, count.into());
                Role::Fill { fast_forward: reader.integer("fastForward", 1, Limits(1.0, 1000.0)) }
            }
            _ => Role::Pool { shuffle: reader.flag("shuffle", false) },
        };
        Self { id: id.map(String::from), role, shape, color, link: None, on, pending, tally, places: Vec::new() }
    }

    /// Goes on from where the same object had got to, but for what `patch` states afresh.
    pub fn inherit(&mut self, old: &Self, patch: &Value) {
        let states = |key| patch.get(key).is_some();
        match (&self.role, &old.role) {
            (Role::Gate { .. }, Role::Gate { .. }) => {
                if !states("open") {
                    self.on = old.on;
                }
                if states("opensAfter") || states("opensWhenRelaxed") {
                    return;
                }
                (self.pending, self.tally) = (old.pending && !self.on, old.tally);
            }
            (Role::Fill { .. }, Role::Fill { .. }) if states("count") => {}
            (Role::Fill { .. }, Role::Fill { .. }) | (Role::Source { .. }, Role::Source { .. }) => {
                (self.pending, self.tally) = (old.pending, old.tally);
            }
            _ => {}
        }
    }
}
