//! The one face of all the engines.

use crate::arguments;
use crate::color::Color;
use crate::digits::count_text;
use crate::engine::Engine;
use crate::engines;
use crate::error::{Error, ErrorKind, Result};
use crate::field::{Accepted, Field, FieldData};
use crate::geometry::Size;
use crate::instruments::{self, Crossings};
use crate::readings::{BodyState, Force, Sample, SensorReading, Stats};
use crate::save;
use crate::scene::{Limits, Reader};
use crate::splat::{Splat, Stroke};
use crate::transition::TransitionFrame;
use crate::value::Value;
use crate::world::{Change, Role, World};
use std::fmt;

/// The element warms a scene up in steps of the same length, and so comes to the same bytes.
const WARMING_STEP: f64 = 1.0 / 30.0;

/// A running scene. A call that returns an error has changed nothing.
pub struct Simulation {
    world: World,
    engine: Box<dyn Engine>,
    /// Whether a step has slices left.
    is_stepping: bool,
    time: f64,
    steps: u64,
    /// How many splats have taken their colour from `colors`.
    colors_taken: u32,
    /// Present once someone has asked for them. No step depends on it, so it is not saved.
    crossings: Option<Crossings>,
}

impl Simulation {
    /// Starts a scene, and runs its `warmup`. One without a `seed` gets 0.
    pub fn new(scene: &Value) -> Result<Self> {
        let mut simulation = Self::cold(scene)?;
        while simulation.world.warmup - simulation.time > 1e-6 {
            simulation.begin_warm_up(WARMING_STEP.min(simulation.world.warmup - simulation.time))?;
            while simulation.step_slice() {}
        }
        Ok(simulation)
    }

    fn cold(scene: &Value) -> Result<Self> {
        let world = engines::read_world(scene)?;
        check_memory(&world, world.size)?;
        let engine = (engines::find(world.format.name)?.create)(&world);
        let mut simulation =
            Self { world, engine, is_stepping: false, time: 0.0, steps: 0, colors_taken: 0, crossings: None };
        simulation.apply_changes(&simulation.world.objects.all_as_changes());
        Ok(simulation)
    }

    fn apply_changes(&mut self, changes: &[Change]) {
        self.engine.apply_changes(&mut self.world, changes);
    }

    /// Continues from the bytes of [`Simulation::save`].
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let tree = save::decode(bytes)?;
        let mut reader = Reader::new("save", &tree);
        let mut simulation = Self::cold(reader.value("scene").unwrap_or(&Value::Null))?;
        simulation.time = reader.required_double("time", Limits::COUNT);
        simulation.steps = reader.required_double("steps", Limits::COUNT) as u64;
        simulation.colors_taken = reader.required_double("colorsTaken", Limits::COUNT) as u32;
        let mut state = Reader::new("save.state", reader.value("state").unwrap_or(&Value::Null));
        reader.finish()?;
        simulation.engine.restore(&mut simulation.world, &mut state);
        state.finish()?;
        Ok(simulation)
    }

    /// Maps each option of an engine to its `type`, `default`, and `min` and `max` or `choices`.
    pub fn describe_options(engine: &str) -> Result<Value> {
        engines::find(engine).map(|kind| kind.format.describe_options())
    }

    #[cfg(plash_exports)]
    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    /// The picture's width in pixels.
    pub fn width(&self) -> usize {
        self.world.size.width
    }

    /// The picture's height in pixels.
    pub fn height(&self) -> usize {
        self.world.size.height
    }

    /// The scene as configured, edited and resized so far, without its fluid.
    pub fn scene(&self) -> Value {
        self.world.to_value()
    }

    /// Advances `dt` seconds, from 0 to 10.
    pub fn step(&mut self, dt: f64) -> Result<()> {
        self.begin_step(dt)?;
        while self.step_slice() {}
        Ok(())
    }

    /// Starts on `step(dt)`. Nothing but `step_slice` may be called until that is over.
    pub(crate) fn begin_step(&mut self, dt: f64) -> Result<()> {
        arguments::step(dt).map(|dt| self.begin(dt * f64::from(self.world.common.speed)))
    }

    /// The same for one step of a scene's `warmup`, which `speed` does not scale.
    pub(crate) fn begin_warm_up(&mut self, seconds: f64) -> Result<()> {
        arguments::warm_up(seconds).map(|seconds| self.begin(seconds))
    }

    fn begin(&mut self, seconds: f64) {
        self.engine.begin_step(&mut self.world, seconds);
        self.time += seconds;
        self.is_stepping = true;
    }

    /// Does the next slice of the step that has begun, and says whether any are left.
    pub(crate) fn step_slice(&mut self) -> bool {
        if self.is_stepping {
            let slice = self.engine.step_slice(&mut self.world);
            self.steps += u64::from(slice.steps);
            self.is_stepping = !slice.is_last;
            self.watch_sensors();
        }
        self.is_stepping
    }

    fn watch_sensors(&mut self) {
        let (engine, world) = (self.engine.as_instruments().filter(|_| instruments::IS_LINKED), &self.world);
        if let Some((crossings, instruments)) = self.crossings.as_mut().zip(engine)
            && !world.objects.keys(Role::Sensor).is_empty()
        {
            crossings.watch(instruments, world, self.engine.asleep(world));
        }
    }

    /// A reading for each time that a sensor has been crossed since the last call, in order.
    #[cfg_attr(not(plash_exports), expect(dead_code, reason = "only the element has events"))]
    pub(crate) fn take_crossings(&mut self, has_stepped: bool) -> Vec<SensorReading> {
        if !instruments::IS_LINKED {
            return Vec::new();
        }
        let is_first = self.crossings.is_none();
        self.crossings.get_or_insert_default();
        if is_first || !has_stepped {
            self.watch_sensors();
        }
        self.crossings.as_mut().map_or_else(Vec::new, |crossings| std::mem::take(&mut crossings.waiting))
    }

    #[cfg_attr(not(plash_exports), expect(dead_code, reason = "only the element plays effects"))]
    pub(crate) fn play_effect(&mut self, frame: TransitionFrame) {
        if let Some(effects) = self.engine.as_effects() {
            effects.play_effect(&self.world, frame);
        }
    }

    #[cfg_attr(not(plash_exports), expect(dead_code, reason = "only the element shows a picture out of its time"))]
    pub(crate) fn finish_fade(&mut self) {
        if let Some(effects) = self.engine.as_effects() {
            effects.finish_fade();
        }
    }

    /// In heights for each second of `step`.
    #[cfg_attr(not(plash_exports), expect(dead_code, reason = "only the element chooses a frame rate"))]
    pub(crate) fn pace(&self) -> f32 {
        self.engine.pace() * self.world.common.speed
    }

    #[cfg_attr(not(plash_exports), expect(dead_code, reason = "only the element has a label"))]
    pub(crate) fn cover(&mut self, corners: [[f32; 2]; 2], samples: Size) -> Vec<u32> {
        self.engine.as_gauge().map_or_else(Vec::new, |gauge| gauge.cover(corners, samples))
    }

    /// Turns fluid of the `old` colours to those that the option `colors` has now.
    #[cfg_attr(not(plash_exports), expect(dead_code, reason = "only a page has a theme"))]
    pub(crate) fn recolor(&mut self, old: &[Color]) {
        if let Some(effects) = self.engine.as_effects().filter(|_| !old.is_empty()) {
            effects.recolor(old);
        }
    }

    /// Adds fluid and motion in a disc.
    pub fn inject(&mut self, splat: &Splat) -> Result<()> {
        let material = splat.check(&self.world.materials)?;
        let (to, common) = ([splat.x, splat.y], &self.world.common);
        let color = splat.color.or(self.world.materials.color(material));
        let stroke = Stroke {
            from: splat.from.unwrap_or(to),
            to,
            radius: splat.radius.unwrap_or(common.brush_radius),
            amount: splat.amount,
            velocity: splat.velocity,
            material,
            color: color.unwrap_or(common.colors[self.colors_taken as usize % common.colors.len()]),
        };
        self.colors_taken = self.colors_taken.wrapping_add(u32::from(color.is_none() && splat.amount > 0.0));
        self.engine.inject(&self.world, &stroke);
        Ok(())
    }

    /// Clicks at a point, which opens or shuts a gate there. Says whether there was one.
    pub fn press(&mut self, x: f32, y: f32) -> Result<bool> {
        let point = arguments::point(x, y)?;
        let gate = match self.engine.as_perspective() {
            Some(view) => view.gate_at(&self.world, point),
            None => self.world.objects.gate_at(point, self.world.size),
        };
        let change = gate.map(|gate| self.world.objects.toggle(gate));
        Ok(change.map(|change| self.apply_changes(&[change])).is_some())
    }

    /// Moves a hand to a point. One that holds nothing takes the body there. Says whether it holds one.
    pub fn grab(&mut self, hand: u32, x: f32, y: f32) -> Result<bool> {
        let point = arguments::point(x, y)?;
        Ok(self.engine.as_mouse_joints().is_some_and(|joints| joints.grab(hand, point)))
    }

    /// Lets go of what a hand holds, which flies on at the speed that it had.
    pub fn release(&mut self, hand: u32) {
        if let Some(joints) = self.engine.as_mouse_joints() {
            joints.release(hand);
        }
    }

    /// Says how the whole picture accelerates from now on, in heights per second². Liquid lags behind that.
    pub fn accelerate(&mut self, ax: f32, ay: f32) -> Result<()> {
        let acceleration = arguments::acceleration(ax, ay)?;
        if let Some(container) = self.engine.as_container() {
            container.accelerate(acceleration);
        }
        Ok(())
    }

    /// Fills a liquid that has a `level` to it at once, as when it opens. Says whether it did, and is now asleep.
    pub fn settle(&mut self) -> bool {
        self.engine.as_gauge().is_some_and(|gauge| gauge.settle(&mut self.world))
    }

    /// The scene's bodies, in its order.
    pub fn bodies(&self) -> Vec<BodyState> {
        self.engine.as_bodies().map_or_else(Vec::new, |engine| engine.bodies(&self.world))
    }

    /// What is in each of the scene's sensors, in its order.
    pub fn sensors(&self) -> Vec<SensorReading> {
        let has_sensors = instruments::IS_LINKED && !self.world.objects.keys(Role::Sensor).is_empty();
        self.engine
            .as_instruments()
            .filter(|_| has_sensors)
            .map_or_else(Vec::new, |engine| instruments::read(engine, &self.world, None))
    }

    /// What the fluid exerts on the wall, the gate or the body `id`.
    pub fn force(&self, id: &str) -> Result<Force> {
        let Some(engine) = self.engine.as_instruments().filter(|_| instruments::IS_LINKED) else {
            return Err(Error::of_range(&[
                "force() needs the engine ink or liquid, but this is ",
                self.world.format.name,
            ]));
        };
        let solids = self.world.objects.all().filter(|object| object.is_wall() || object.role == Role::Body);
        let Some(object) = solids.clone().find(|object| object.id.as_deref() == Some(id)) else {
            let ids: Vec<&str> = solids.filter_map(|object| object.id.as_deref()).take(32).collect();
            return Err(Error::unknown(ErrorKind::Range, "wall or body", id, &ids));
        };
        Ok(engine.force(&self.world, object))
    }

    /// Draws the picture: straight-alpha RGBA in rows from the top.
    pub fn render(&mut self) -> &[u8] {
        bytemuck::cast_slice(self.engine.render(&self.world))
    }

    /// Changes options. `null` puts one back to its default.
    pub fn configure(&mut self, patch: &Value) -> Result<()> {
        match self.world.configure(patch)? {
            Some(scene) => *self = Self::new(&scene)?,
            None => self.engine.configure(&mut self.world),
        }
        Ok(())
    }

    /// Adds the object `id`, lays `patch` over it, or removes it if `patch` is `null`. A body takes its joints with it.
    pub fn edit(&mut self, id: &str, patch: &Value) -> Result<()> {
        let changes = self.world.edit(id, patch)?;
        self.apply_changes(&changes);
        // A new sensor starts from what it finds now, and not after the next step.
        if instruments::IS_LINKED && changes.iter().any(|change| change.concerns(Role::Sensor, &self.world.objects)) {
            self.watch_sensors();
        }
        Ok(())
    }

    /// The fluid at a point, or at the nearest one in the picture.
    pub fn sample(&self, x: f32, y: f32) -> Result<Sample> {
        Ok(self.engine.sample(&self.world, arguments::point(x, y)?))
    }

    /// Changes the picture's size, and keeps the fluid and the walls.
    pub fn resize(&mut self, width: usize, height: usize) -> Result<()> {
        self.resize_to(width as f64, height as f64)
    }

    pub(crate) fn resize_to(&mut self, width: f64, height: f64) -> Result<()> {
        let size = arguments::size(width, height)?;
        if size != self.world.size {
            check_memory(&self.world, size)?;
            self.world.reshape(size, self.world.grid)?;
            self.engine.resize(&mut self.world);
        }
        Ok(())
    }

    /// A copy of one of the engine's arrays.
    pub fn field(&self, name: &str) -> Result<Field> {
        self.engine.read(&self.world, name).ok_or_else(|| self.world.unknown_field(name))
    }

    /// Replaces a field with as many values as it has. Bytes and floats are converted if they fit.
    pub fn set_field(&mut self, name: &str, data: &FieldData) -> Result<()> {
        match self.world.accept_field(name, data)? {
            Accepted::Walls(changes) => self.apply_changes(&changes),
            Accepted::Values(data) => self.engine.write(&mut self.world, name, &data),
        }
        Ok(())
    }

    /// The clock, and the engine's own figures.
    pub fn stats(&self) -> Stats {
        let (asleep, figures) = (self.engine.asleep(&self.world), self.engine.figures(&self.world));
        Stats { time: self.time, steps: self.steps, asleep, figures }
    }

    /// The whole state, from which [`Simulation::load`] continues exactly as this simulation will.
    pub fn save(&self) -> Vec<u8> {
        let mut state = Value::EMPTY_MAP;
        self.engine.save(&self.world, &mut state);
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
        summary.field("engine", &self.world.format.name).field("size", &self.world.size).field("time", &self.time);
        summary.finish_non_exhaustive()
    }
}

/// Running out of memory half-way would trap, so a large picture tries its allocation first. Wasm memory never
/// shrinks, so the trial asks for room to spare only once there is over a gigabyte, and the end may be near.
fn check_memory(world: &World, Size { width, height }: Size) -> Result<()> {
    let bytes = (engines::find(world.format.name)?.bytes_per_pixel)(world);
    #[cfg(target_arch = "wasm32")]
    let bytes = if core::arch::wasm32::memory_size(0) > 1 << 14 { bytes.max(40) } else { bytes };
    let mut trial = Vec::<u8>::new();
    if (1 << 21..=1 << 24).contains(&(width * height)) && trial.try_reserve_exact(width * height * bytes).is_err() {
        let (width, height) = (count_text(width), count_text(height));
        return Err(Error::of_range(&["there is not enough memory left for a picture of ", &width, " × ", &height]));
    }
    std::hint::black_box(&trial);
    Ok(())
}

#[cfg(test)]
mod tests;
