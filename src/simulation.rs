//! The one face of all the engines.

use crate::engine::{Edit, Engine, EngineKind, Field, FieldData, Sample, Stats};
use crate::error::{Error, ErrorKind, Result, count_text};
use crate::scene::{Limits, POSITION, Reader, Scene};
use crate::splat::{Splat, Stroke};
use crate::value::Value;
use crate::{ink, save, textbook, water, water3d};
use std::fmt;

const KINDS: [&EngineKind; 4] = [&ink::KIND, &textbook::KIND, &water::KIND, &water3d::KIND];
const STEP_SECONDS: Limits = Limits(0.0, 10.0);
const FIELD_VALUE: Limits = Limits(-1e6, 1e6);

/// A running scene. A call that returns an error has changed nothing.
pub struct Simulation {
    scene: Scene,
    engine: Box<dyn Engine>,
    time: f64,
    steps: u64,
    /// How many splats have taken their colour from `colors`.
    colors_taken: u32,
}

impl Simulation {
    /// Starts a scene. One without a `seed` gets 0.
    pub fn new(scene: &Value) -> Result<Self> {
        Self::start(Scene::read(scene, &KINDS)?)
    }

    fn start(scene: Scene) -> Result<Self> {
        let engine = (scene.kind.create)(&scene)?;
        Ok(Self { scene, engine, time: 0.0, steps: 0, colors_taken: 0 })
    }

    /// Continues from the bytes of [`Simulation::save`].
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let tree = save::decode(bytes)?;
        let mut reader = Reader::new("save", &tree);
        let mut simulation = Self::new(reader.value("scene").unwrap_or(&Value::Null))?;
        simulation.time = reader.required_double("time", Limits::COUNT);
        simulation.steps = reader.required_double("steps", Limits::COUNT) as u64;
        simulation.colors_taken = reader.required_double("colorsTaken", Limits::COUNT) as u32;
        let mut state = Reader::new("save.state", reader.value("state").unwrap_or(&Value::Null));
        reader.finish()?;
        simulation.engine.restore(&mut state);
        state.finish()?;
        Ok(simulation)
    }

    /// Maps each option of an engine to its `type`, `default`, and `min` and `max` or `choices`.
    pub fn describe_options(engine: &str) -> Result<Value> {
        let names = KINDS.map(|kind| kind.name);
        let kind = KINDS.iter().find(|kind| kind.name == engine);
        let kind = kind.ok_or_else(|| Error::unknown(ErrorKind::Range, "engine", engine, &names))?;
        let mut options = Reader::describe(kind.read_options);
        if let Value::Map(entries) = &mut options {
            for (name, description) in entries {
                description.set("restarts", Value::Bool(kind.restart_options.contains(&name.as_str())));
            }
        }
        Ok(options)
    }

    /// The picture's width in pixels.
    pub fn width(&self) -> usize {
        self.scene.size.width
    }

    /// The picture's height in pixels.
    pub fn height(&self) -> usize {
        self.scene.size.height
    }

    /// The scene as configured, edited and resized so far, without its fluid.
    pub fn scene(&self) -> Value {
        self.scene.to_value()
    }

    /// Advances `dt` seconds, from 0 to 10.
    pub fn step(&mut self, dt: f64) -> Result<()> {
        STEP_SECONDS.check("dt", dt)?;
        let seconds = dt * f64::from(self.engine.common().speed);
        self.steps += u64::from(self.engine.step(seconds));
        self.time += seconds;
        Ok(())
    }

    /// Adds fluid and motion in a disc.
    pub fn inject(&mut self, splat: &Splat) -> Result<()> {
        splat.check()?;
        let common = self.engine.common();
        let to = [splat.x, splat.y];
        let stroke = Stroke {
            from: splat.from.unwrap_or(to),
            to,
            radius: splat.radius.unwrap_or(common.brush_radius),
            amount: splat.amount,
            velocity: splat.velocity,
            color: splat.color.unwrap_or(common.colors[self.colors_taken as usize % common.colors.len()]),
        };
        self.colors_taken = self.colors_taken.wrapping_add(u32::from(splat.color.is_none() && splat.amount > 0.0));
        self.engine.inject(&stroke);
        Ok(())
    }

    /// Clicks at a point, which opens or shuts a gate there. Says whether there was one.
    pub fn press(&mut self, x: f32, y: f32) -> Result<bool> {
        Ok(self.engine.press(checked_point(x, y)?))
    }

    /// Draws the picture: straight-alpha RGBA in rows from the top.
    pub fn render(&mut self) -> &[u8] {
        bytemuck::cast_slice(self.engine.render())
    }

    /// Changes options. `null` puts one back to its default.
    pub fn configure(&mut self, patch: &Value) -> Result<()> {
        let kind = self.scene.kind;
        let mut reader = Reader::new("options", patch);
        (kind.read_options)(&mut reader);
        reader.finish()?;
        let options = self.scene.options.patched(patch);
        let defaults = Reader::describe(kind.read_options);
        let restarts = kind.restart_options.iter().any(|name| {
            let default = defaults.get(name).and_then(|description| description.get("default"));
            let [old, new] =
                [&self.scene.options, &options].map(|map| map.get(name).filter(|value| **value != Value::Null));
            old.or(default) != new.or(default)
        });
        if restarts {
            *self = Self::start(Scene { options, ..self.scene.clone() })?;
        } else {
            self.engine.configure(&options)?;
            self.scene.options = options;
        }
        Ok(())
    }

    /// Adds the object `id`, lays `patch` over it, or removes it if `patch` is `null`.
    pub fn edit(&mut self, id: &str, patch: &Value) -> Result<()> {
        self.set_objects(self.scene.edited_objects(id, patch)?, Edit { id, patch })
    }

    fn set_objects(&mut self, objects: Vec<Value>, edit: Edit) -> Result<()> {
        self.engine.set_objects(&objects, edit)?;
        self.scene.objects = objects;
        Ok(())
    }

    /// The fluid at a point, or at the nearest one in the picture.
    pub fn sample(&self, x: f32, y: f32) -> Result<Sample> {
        Ok(self.engine.sample(checked_point(x, y)?))
    }

    /// Changes the picture's size, and keeps the fluid and the walls.
    pub fn resize(&mut self, width: usize, height: usize) -> Result<()> {
        self.resize_to(width as f64, height as f64)
    }

    pub(crate) fn resize_to(&mut self, width: f64, height: f64) -> Result<()> {
        let size = self.scene.checked_size(width, height)?;
        if size != self.scene.size {
            self.engine.resize(size)?;
            self.scene.size = size;
        }
        Ok(())
    }

    /// A copy of one of the engine's arrays.
    pub fn field(&self, name: &str) -> Result<Field> {
        let fields = self.scene.kind.fields;
        if !fields.contains(&name) {
            return Err(Error::unknown(ErrorKind::Range, "field", name, fields));
        }
        Ok(self.engine.field(name))
    }

    /// Replaces a field with as many values as it has. Bytes and floats are converted if they fit.
    pub fn set_field(&mut self, name: &str, data: &FieldData) -> Result<()> {
        let data = conformed(name, data, self.field(name)?.data)?;
        match self.engine.walls().filter(|_| name == "walls") {
            Some(walls) => {
                let objects = self.scene.objects_with_walls(walls, data.bytes())?;
                self.set_objects(objects, Edit::NONE)
            }
            None => self.engine.set_field(name, &data),
        }
    }

    /// The clock, and the engine's own figures.
    pub fn stats(&self) -> Stats {
        Stats { time: self.time, steps: self.steps, asleep: self.engine.asleep(), figures: self.engine.figures() }
    }

    /// The whole state, from which [`Simulation::load`] continues exactly as this simulation will.
    pub fn save(&self) -> Vec<u8> {
        let mut state = Value::EMPTY_MAP;
        self.engine.save(&mut state);
        let mut tree = Value::EMPTY_MAP;
        tree.set("scene", self.scene());
        tree.set_number("time", self.time);
        tree.set_number("steps", self.steps as f64);
        tree.set_number("colorsTaken", self.colors_taken.into());
        tree.set("state", state);
        save::encode(&tree)
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut summary = formatter.debug_struct("Simulation");
        summary.field("engine", &self.scene.kind.name).field("size", &self.scene.size).field("time", &self.time);
        summary.finish_non_exhaustive()
    }
}

fn checked_point(x: f32, y: f32) -> Result<[f32; 2]> {
    POSITION.check("x", x.into())?;
    POSITION.check("y", y.into())?;
    Ok([x, y])
}

/// `data`, checked against the field's present contents and in their type.
fn conformed(name: &str, data: &FieldData, mut present: FieldData) -> Result<FieldData> {
    let label = ["the data of the field \"", name, "\""].concat();
    let [length, wanted] = [data, &present].map(|data| data.bytes().len() + data.floats().len());
    if length != wanted {
        return Err(Error::of_range(&[
            &label,
            " must have ",
            &count_text(wanted),
            " values, but has ",
            &count_text(length),
        ]));
    }
    let is_bytes = matches!(present, FieldData::Bytes(_));
    let limits = match name {
        "walls" | "water" => Limits::UNIT,
        _ if is_bytes => Limits(0.0, 255.0),
        _ => FIELD_VALUE,
    };
    for index in 0..length {
        let value = match data {
            FieldData::Bytes(bytes) => bytes[index].into(),
            FieldData::Floats(floats) => floats[index],
        };
        if !limits.allow(value.into(), is_bytes) {
            let label = ["value ", &count_text(index), " in ", &label].concat();
            (if is_bytes { Limits::check_whole } else { Limits::check })(limits, &label, value.into())?;
        }
        match &mut present {
            FieldData::Bytes(bytes) => bytes[index] = value as u8,
            FieldData::Floats(floats) => floats[index] = value,
        }
    }
    Ok(present)
}
