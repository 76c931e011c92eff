//! Reads the objects of a water scene.

use crate::color::Color;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Size;
use crate::scene::{Limits, Progress, Reader, Shape, Sides, Wall, read_objects};
use crate::value::Value;

/// Taps and drains keep lists of their pixels.
const MOST_PLUMBED_PIXELS: u64 = 1 << 25;

pub(super) enum Role {
    /// `layer` is its index among the walls.
    Gate {
        layer: usize,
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
    pub progress: Progress,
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
    pub fn read(values: &[Value], size: Size) -> Result<Self> {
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
        let (role, progress) = match sort {
            "gate" => {
                walls.push(Wall { id: id.map(String::from), shape: shape.clone(), erase: false, color });
                (Role::Gate { layer: walls.len() - 1 }, Progress::read_gate(reader, true))
            }
            "source" => {
                let rate = reader.number("rate", 600.0, Limits(0.0, 1e7));
                let velocity = reader.velocity().unwrap_or_default();
                (Role::Source { rate, velocity, recycles: false }, Progress::read_switch(reader, "on", true))
            }
            "drain" => (Role::Drain, Progress::read_switch(reader, "on", true)),
            "fill" => {
                let (progress, fast_forward) = Progress::read_fill(reader);
                (Role::Fill { fast_forward }, progress)
            }
            _ => (Role::Pool { shuffle: reader.flag("shuffle", false) }, Progress::default()),
        };
        Self { id: id.map(String::from), role, shape, color, link: None, progress, places: Vec::new() }
    }
}
