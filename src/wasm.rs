//! The wasm module's exports. The JavaScript package wraps them; they are no public interface themselves.

mod convert;
mod js;

use crate::arguments;
use crate::checker::Checker;
use crate::error::{Error, ErrorKind};
use crate::geometry::Size;
use crate::instruments::IS_LINKED;
use crate::scene::{Limits, POSITION, Reader, VELOCITY};
use crate::splat::{AMOUNT, RADIUS};
use crate::transition::{self, TransitionFrame};
use crate::world::{Capability, Role, World};
use crate::{BodyState, Color, FieldData, Force, SensorReading, Simulation, Splat, Value};
use convert::{from_js, list_to_js, to_js};
use js::{Float32Array, ImageData, Uint8Array, Uint8ClampedArray};
use wasm_bindgen::prelude::*;

type Outcome<T> = Result<T, Error>;

/// It is far smaller than the standard one.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let thrown = match error.kind() {
            ErrorKind::Type => js::type_error(error.message()),
            ErrorKind::Range => js::range_error(error.message()),
        };
        js::set(&thrown, &"path".into(), &list_to_js(error.path()));
        thrown
    }
}

#[wasm_bindgen]
pub fn describe_options(engine: &JsValue) -> Outcome<JsValue> {
    Ok(to_js(&Simulation::describe_options(&text("engine", engine)?)?))
}

/// Pixels of `unit` bytes as a scene's text holds them, for the playground.
#[wasm_bindgen]
pub fn encode_runs(bytes: &[u8], unit: usize) -> String {
    crate::scene::runs::encode(bytes, unit.max(1))
}

/// Empty unless the text holds exactly `length` bytes.
#[wasm_bindgen]
pub fn decode_runs(text: &str, length: usize) -> Vec<u8> {
    crate::scene::runs::decode(text, length).unwrap_or_default()
}

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Effect {
    Flood,
    Clear,
    Dissolve,
    Reform,
}

#[wasm_bindgen]
pub struct Core(Inner);

enum Inner {
    Simulation(Simulation),
    Checker(Checker),
}

/// Makes a call that a simulation and a checker both have.
macro_rules! on_either {
    ($core:ident.$($call:tt)*) => {
        match &mut $core.0 {
            Inner::Simulation(simulation) => simulation.$($call)*,
            Inner::Checker(checker) => checker.$($call)*,
        }
    };
}

impl Core {
    fn world(&self) -> &World {
        match &self.0 {
            Inner::Simulation(simulation) => simulation.world(),
            Inner::Checker(checker) => &checker.world,
        }
    }

    fn simulation(&mut self) -> Option<&mut Simulation> {
        if let Inner::Simulation(simulation) = &mut self.0 { Some(simulation) } else { None }
    }

    fn set_field(&mut self, name: &JsValue, data: &FieldData) -> Outcome<()> {
        let name = text("the field's name", name)?;
        on_either!(self.set_field(&name, data))
    }

    /// For a question, which a checker cannot answer.
    #[inline(never)]
    fn fluid(&mut self) -> Result<&mut Simulation, JsValue> {
        self.simulation().ok_or_else(|| js::error("a checker has no fluid to ask about"))
    }
}

#[wasm_bindgen]
impl Core {
    pub fn create(scene: &JsValue) -> Outcome<Core> {
        Simulation::new(&seeded(scene)?).map(Inner::Simulation).map(Self)
    }

    /// Holds no fluid, and only takes or refuses changes, for a page whose simulation runs on another thread.
    pub fn checker(scene: &JsValue) -> Outcome<Core> {
        Checker::new(&seeded(scene)?).map(Inner::Checker).map(Self)
    }

    /// The built-in scenes live in JavaScript, which passes their names joined by commas.
    pub fn check_scene_name(name: &str, names: &str) -> Outcome<()> {
        let names: Vec<&str> = names.as_bytes().split(|&byte| byte == b',').flat_map(str::from_utf8).collect();
        if names.contains(&name) { Ok(()) } else { Err(Error::unknown(ErrorKind::Range, "scene", name, &names)) }
    }

    pub fn load(bytes: &[u8]) -> Outcome<Core> {
        Simulation::load(bytes).map(Inner::Simulation).map(Self)
    }

    pub fn width(&self) -> usize {
        self.world().size.width
    }

    pub fn height(&self) -> usize {
        self.world().size.height
    }

    pub fn scene(&self) -> JsValue {
        to_js(&self.world().to_value())
    }

    pub fn step(&mut self, dt: f64) -> Outcome<()> {
        self.begin_step(dt)?;
        while self.step_slice() {}
        Ok(())
    }

    /// Starts on `step(dt)`. Nothing but `step_slice` or `free` may be called until that is over.
    pub fn begin_step(&mut self, dt: f64) -> Outcome<()> {
        on_either!(self.begin_step(dt))
    }

    /// The same for one step of a scene's `warmup`, of up to a second, which `speed` does not scale.
    pub fn begin_warm_up(&mut self, seconds: f64) -> Outcome<()> {
        on_either!(self.begin_warm_up(seconds))
    }

    /// Does the next slice of the step that has begun, and says whether any are left.
    pub fn step_slice(&mut self) -> bool {
        self.simulation().is_some_and(Simulation::step_slice)
    }

    /// The path of a well-formed splat, which allocates nothing. NaN stands for an absent key, and a negative
    /// `color` for an absent colour.
    #[expect(clippy::too_many_arguments, reason = "plain numbers cross into wasm with no allocation")]
    pub fn inject(
        &mut self,
        x: f32,
        y: f32,
        from_x: f32,
        from_y: f32,
        radius: f32,
        amount: f32,
        vx: f32,
        vy: f32,
        color: f64,
    ) -> Outcome<()> {
        let stated = |number: f32| (!number.is_nan()).then_some(number);
        let color = (color >= 0.0).then(|| Color((color as u32).to_be_bytes()));
        let splat = splat([x, y], [from_x, from_y, radius, amount, vx, vy].map(stated), color);
        on_either!(self.inject(&splat))
    }

    /// The path of any other splat, which can say what is wrong with it.
    pub fn inject_object(&mut self, object: &JsValue) -> Outcome<()> {
        let object = from_js("splat", object)?;
        let mut reader = Reader::new("splat", &object);
        let point = [reader.required_number("x", POSITION), reader.required_number("y", POSITION)];
        let keys: [(&'static str, Limits); 6] = [
            ("fromX", POSITION),
            ("fromY", POSITION),
            ("radius", RADIUS),
            ("amount", AMOUNT),
            ("vx", VELOCITY),
            ("vy", VELOCITY),
        ];
        let rest = keys.map(|(key, limits)| reader.optional_number(key, limits));
        let color = reader.optional_color("color");
        let material = if self.world().format.has(Capability::Materials) { reader.text("material") } else { None };
        reader.finish()?;
        let splat = splat(point, rest, color);
        let splat = material.map_or(splat, |name| splat.material(name));
        on_either!(self.inject(&splat))
    }

    /// Shows one frame of an effect that spreads from a box. `run` tells one use of it from the next.
    #[expect(clippy::too_many_arguments, reason = "plain numbers cross into wasm with no allocation")]
    pub fn play_effect(
        &mut self,
        effect: Effect,
        progress: f32,
        run: u32,
        left: f32,
        top: f32,
        right: f32,
        bottom: f32,
    ) -> Outcome<()> {
        let effect = match effect {
            Effect::Flood => transition::Effect::Flood,
            Effect::Clear => transition::Effect::Clear,
            Effect::Dissolve => transition::Effect::Dissolve,
            Effect::Reform => transition::Effect::Reform,
        };
        let numbers = [
            ("progress", progress, Limits::UNIT),
            ("left", left, POSITION),
            ("top", top, POSITION),
            ("right", right, Limits(left.into(), POSITION.1)),
            ("bottom", bottom, Limits(top.into(), POSITION.1)),
        ];
        Limits::check_each("", &numbers)?;
        if let Some(simulation) = self.simulation() {
            simulation.play_effect(TransitionFrame { effect, progress, run, from: [[left, top], [right, bottom]] });
        }
        Ok(())
    }

    /// The option `colors` stood for these colours until the page's theme changed.
    pub fn recolor(&mut self, colors: &JsValue) -> Outcome<()> {
        let mut stated = Value::EMPTY_MAP;
        stated.set("colors", from_js("colors", colors)?);
        let mut reader = Reader::new("recolor", &stated);
        let old = reader.colors("colors", &[]);
        reader.finish()?;
        if let Some(simulation) = self.simulation() {
            simulation.recolor(&old);
        }
        Ok(())
    }

    pub fn finish_fade(&mut self) {
        if let Some(simulation) = self.simulation() {
            simulation.finish_fade();
        }
    }

    /// How fast the fastest thing in sight moves, in heights per second.
    pub fn pace(&mut self) -> f32 {
        self.simulation().map_or(0.0, |simulation| simulation.pace())
    }

    pub fn press(&mut self, x: f32, y: f32) -> Outcome<bool> {
        on_either!(self.press(x, y))
    }

    pub fn grab(&mut self, hand: f64, x: f32, y: f32) -> Outcome<bool> {
        let hand = checked_hand(hand)?;
        on_either!(self.grab(hand, x, y))
    }

    pub fn release(&mut self, hand: f64) -> Outcome<()> {
        let hand = checked_hand(hand)?;
        if let Some(simulation) = self.simulation() {
            simulation.release(hand);
        }
        Ok(())
    }

    pub fn accelerate(&mut self, ax: f32, ay: f32) -> Outcome<()> {
        on_either!(self.accelerate(ax, ay))
    }

    /// Fills a liquid that has a `level` to it at once. Says whether it did, and is now asleep.
    pub fn settle(&mut self) -> bool {
        self.simulation().is_some_and(Simulation::settle)
    }

    /// RGBA samples of the liquid in a box of the last picture, or none. Alpha passes 128 at its outline.
    pub fn cover(&mut self, left: f32, top: f32, right: f32, bottom: f32, columns: u8, rows: u8) -> Vec<u8> {
        // Said outright, so that a build with no gauge links none of this.
        if cfg!(not(feature = "liquid")) {
            return Vec::new();
        }
        let samples = Size { width: columns.into(), height: rows.into() };
        let cover = self.simulation().map(|simulation| simulation.cover([[left, top], [right, bottom]], samples));
        bytemuck::cast_slice(&cover.unwrap_or_default()).to_vec()
    }

    pub fn bodies(&mut self) -> Result<JsValue, JsValue> {
        let describe = |BodyState { id, x, y, angle, vx, vy, spin, z, vz }| {
            let entries = [("x", x), ("y", y), ("angle", angle), ("vx", vx), ("vy", vy), ("spin", spin)];
            let mut map = Value::EMPTY_MAP;
            map.set("id", id.map_or(Value::Null, Value::Text));
            entries.iter().for_each(|&(key, number)| map.set_number(key, number.into()));
            if let Some((z, vz)) = z.zip(vz).filter(|_| cfg!(feature = "liquid3d")) {
                map.set_number("z", z.into());
                map.set_number("vz", vz.into());
            }
            map
        };
        let (bodies, is_linked) = (self.fluid()?.bodies(), Role::Body.is_linked());
        Ok(to_js(&Value::List(if is_linked { bodies.into_iter().map(describe).collect() } else { Vec::new() })))
    }

    pub fn sensors(&mut self) -> Result<JsValue, JsValue> {
        Ok(readings_to_js(self.fluid()?.sensors()))
    }

    /// The readings of the sensors that have been crossed since the last call. The first call starts the watch. If a step
    /// has just ended, they need not be looked at again.
    pub fn take_crossings(&mut self, has_stepped: bool) -> JsValue {
        let crossings = self.simulation().map(|simulation| simulation.take_crossings(has_stepped));
        crossings.filter(|readings| !readings.is_empty()).map_or(JsValue::UNDEFINED, readings_to_js)
    }

    pub fn force(&mut self, id: &JsValue) -> Result<JsValue, JsValue> {
        let id = text("id", id)?;
        let Force { fx, fy, torque } = self.fluid()?.force(&id)?;
        Ok(to_js(&numbers(&[("fx", fx.into()), ("fy", fy.into()), ("torque", torque.into())])))
    }

    /// Draws, and returns the address of the picture in the module's memory.
    pub fn render(&mut self) -> Result<*const u8, JsValue> {
        Ok(self.fluid()?.render().as_ptr())
    }

    /// Wraps a view of the picture for `putImageData`, with no copy.
    pub fn image_data(&self, view: &Uint8ClampedArray) -> Result<ImageData, JsValue> {
        ImageData::new(view, self.width())
    }

    pub fn configure(&mut self, options: &JsValue) -> Outcome<()> {
        let options = from_js("options", options)?;
        on_either!(self.configure(&options))
    }

    pub fn edit(&mut self, id: &JsValue, patch: &JsValue) -> Outcome<()> {
        let (id, patch) = (text("id", id)?, from_js("patch", patch)?);
        on_either!(self.edit(&id, &patch))
    }

    pub fn sample(&mut self, x: f32, y: f32) -> Result<JsValue, JsValue> {
        arguments::point(x, y)?;
        let sample = self.fluid()?.sample(x, y)?;
        let mut map =
            numbers(&[("density", sample.density.into()), ("vx", sample.vx.into()), ("vy", sample.vy.into())]);
        if !IS_LINKED {
            return Ok(to_js(&map));
        }
        for (key, number) in [("pressure", sample.pressure), ("temperature", sample.temperature)] {
            map.set(key, number.map_or(Value::Null, |number| Value::Number(number.into())));
        }
        map.set("material", sample.material().map_or(Value::Null, Value::from));
        Ok(to_js(&map))
    }

    pub fn resize(&mut self, width: f64, height: f64) -> Outcome<()> {
        on_either!(self.resize_to(width, height))
    }

    pub fn field(&mut self, name: &JsValue) -> Result<JsValue, JsValue> {
        let name = text("the field's name", name)?;
        self.world().field_access(&name)?;
        let field = self.fluid()?.field(&name)?;
        let object = to_js(&numbers(&[("width", field.width as f64), ("height", field.height as f64)]));
        let data: JsValue = match &field.data {
            FieldData::Bytes(bytes) => Uint8Array::copy_of(bytes).into(),
            FieldData::Floats(floats) => Float32Array::copy_of(floats).into(),
        };
        js::set(&object, &"data".into(), &data);
        Ok(object)
    }

    pub fn set_bytes(&mut self, name: &JsValue, data: Vec<u8>) -> Outcome<()> {
        self.set_field(name, &FieldData::Bytes(data))
    }

    pub fn set_floats(&mut self, name: &JsValue, data: Vec<f32>) -> Outcome<()> {
        self.set_field(name, &FieldData::Floats(data))
    }

    pub fn stats(&mut self) -> Result<JsValue, JsValue> {
        let stats = self.fluid()?.stats();
        let mut map = numbers(&[("time", stats.time), ("steps", stats.steps as f64)]);
        for &(key, number) in &stats.figures {
            map.set_number(key, number);
        }
        map.set("asleep", Value::Bool(stats.asleep));
        Ok(to_js(&map))
    }

    pub fn save(&mut self) -> Result<Vec<u8>, JsValue> {
        Ok(self.fluid()?.save())
    }
}

fn readings_to_js(readings: Vec<SensorReading>) -> JsValue {
    let describe = |SensorReading { id, share, volume, pressure, temperature, bodies }| {
        let mut map = Value::EMPTY_MAP;
        map.set("id", id.map_or(Value::Null, Value::Text));
        for (key, number) in
            [("share", share), ("volume", volume), ("pressure", pressure), ("temperature", temperature)]
        {
            map.set_number(key, number.into());
        }
        map.set("bodies", Value::List(bodies.into_iter().map(Value::Text).collect()));
        map
    };
    to_js(&Value::List(if IS_LINKED { readings.into_iter().map(describe).collect() } else { Vec::new() }))
}

/// Any `pointerId` will do.
fn checked_hand(hand: f64) -> Outcome<u32> {
    Limits(i32::MIN.into(), u32::MAX.into()).check_whole("hand", hand).map(|()| hand as i64 as u32)
}

fn seeded(scene: &JsValue) -> Outcome<Value> {
    let mut scene = from_js("scene", scene)?;
    if matches!(scene.get("seed"), None | Some(Value::Null)) {
        let seed =
            getrandom::u32().map_err(|_| Error::of_type(&["scene.seed is needed: there is no random source"]))?;
        scene.set_number("seed", seed.into());
    }
    Ok(scene)
}

/// Half of a pair is enough: the other half of a velocity is 0, and of a start the splat's own.
fn splat([x, y]: [f32; 2], rest: [Option<f32>; 6], color: Option<Color>) -> Splat {
    let [from_x, from_y, radius, amount, vx, vy] = rest;
    Splat {
        x,
        y,
        from: Some([from_x.unwrap_or(x), from_y.unwrap_or(y)]),
        radius,
        amount: amount.unwrap_or(1.0),
        velocity: vx.or(vy).map(|_| [vx.unwrap_or(0.0), vy.unwrap_or(0.0)]),
        color,
        material: None,
    }
}

#[inline(never)]
fn text(name: &str, value: &JsValue) -> Outcome<String> {
    match from_js(name, value)? {
        Value::Text(text) => Ok(text),
        other => Err(Error::must_be(ErrorKind::Type, name, "text", &other)),
    }
}

#[inline(never)]
fn numbers(entries: &[(&str, f64)]) -> Value {
    let mut map = Value::EMPTY_MAP;
    for &(key, number) in entries {
        map.set_number(key, number);
    }
    map
}
