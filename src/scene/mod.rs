//! The scene format: what a scene says at its top level, and the pieces that engines read theirs with.

mod common;
mod mask;
mod objects;
mod progress;
mod reader;
mod runs;
mod shape;
mod walls;

pub(crate) use common::{CommonOptions, RuleOptions, read_options};
pub(crate) use mask::Bitmap;
pub(crate) use objects::{Sides, read_objects};
pub(crate) use progress::Progress;
pub(crate) use reader::{Limits, Reader};
pub(crate) use shape::{Coverage, Shape};
pub(crate) use walls::{Wall, Walls};

use crate::engine::EngineKind;
use crate::error::{Error, Result, count_text};
use crate::geometry::Size;
use crate::value::Value;

/// In fractions of the picture. Things may lie far outside it, and are clipped.
pub(crate) const POSITION: Limits = Limits(-1000.0, 1000.0);
/// In heights per second.
pub(crate) const VELOCITY: Limits = Limits(-10_000.0, 10_000.0);

const VERSION: u32 = 1;
const SIDE: Limits = Limits(1.0, 8192.0);
const MAX_PIXELS: usize = 4096 * 4096;

/// A scene whose top level has been checked. Its engine checks the options and the objects.
#[derive(Clone)]
pub(crate) struct Scene {
    pub kind: &'static EngineKind,
    pub size: Size,
    pub seed: u32,
    pub options: Value,
    pub objects: Vec<Value>,
}

impl Scene {
    pub fn read(value: &Value, kinds: &[&'static EngineKind]) -> Result<Self> {
        let mut reader = Reader::new("scene", value);
        reader.text("$schema");
        let version = reader.integer("version", VERSION, Limits(1.0, u32::MAX as f64));
        if version > VERSION {
            let version = count_text(version as usize);
            return Err(Error::of_range(&["scene.version is ", &version, ", but this Plash reads up to 1: update it"]));
        }
        let names: Vec<&'static str> = kinds.iter().map(|kind| kind.name).collect();
        let kind = kinds[reader.required_choice("engine", &names)];
        let size = Size {
            width: reader.integer("width", kind.default_size.width as u32, SIDE) as usize,
            height: reader.integer("height", kind.default_size.height as u32, SIDE) as usize,
        };
        let seed = reader.integer("seed", 0, Limits(0.0, u32::MAX as f64));
        let options = reader.value("options").cloned().unwrap_or(Value::EMPTY_MAP);
        let objects = reader.list("objects", objects::MAX_OBJECTS).to_vec();
        reader.finish()?;
        check_size(size)?;
        objects::check(&objects, size)?;
        Ok(Self { kind, size, seed, options, objects })
    }

    /// As plain JSON, which `read` takes back.
    pub fn to_value(&self) -> Value {
        let stated = |map: &Value| map.patched(&Value::Null);
        let mut scene = Value::EMPTY_MAP;
        scene.set_number("version", VERSION.into());
        scene.set("engine", self.kind.name.into());
        scene.set_number("width", self.size.width as f64);
        scene.set_number("height", self.size.height as f64);
        scene.set_number("seed", self.seed.into());
        scene.set("options", stated(&self.options));
        scene.set("objects", Value::List(self.objects.iter().map(|object| mask::as_text(stated(object))).collect()));
        scene
    }

    /// The objects as they would be after `edit(id, patch)`.
    pub fn edited_objects(&self, id: &str, patch: &Value) -> Result<Vec<Value>> {
        let objects = objects::edited(&self.objects, id, patch)?;
        objects::check(&objects, self.size)?;
        Ok(objects)
    }

    /// The objects as they would be with `wanted` for the field `walls`.
    pub fn objects_with_walls(&self, walls: &Walls, wanted: &[u8]) -> Result<Vec<Value>> {
        let objects = walls.repainted(&self.objects, wanted);
        objects::check(&objects, self.size)?;
        Ok(objects)
    }

    /// Checks that the picture could have this size.
    pub fn checked_size(&self, width: f64, height: f64) -> Result<Size> {
        SIDE.check_whole("width", width)?;
        SIDE.check_whole("height", height)?;
        let size = Size { width: width as usize, height: height as usize };
        check_size(size)?;
        objects::check(&self.objects, size)?;
        Ok(size)
    }
}

fn check_size(size: Size) -> Result<()> {
    let refuse = |reason: &str| {
        let (width, height) = (count_text(size.width), count_text(size.height));
        Err(Error::of_range(&["width × height is ", &width, " × ", &height, ", but ", reason]))
    };
    if size.area() > MAX_PIXELS {
        return refuse("a picture may have at most 16777216 pixels");
    }
    // Running out of memory half-way would trap, so a large picture tries its allocation first.
    if size.area() > 1 << 21 {
        let mut trial = Vec::<u8>::new();
        if trial.try_reserve_exact(size.area() * 40).is_err() {
            return refuse("there is not enough memory left for it");
        }
        std::hint::black_box(&trial);
    }
    Ok(())
}
