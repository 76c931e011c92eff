//! What every engine stands in: the scene as it is now, with its objects and their walls.
//!
//! All checking of a scene happens here, so an engine is only ever told of changes that are sound.

mod budget;
mod edges;
mod edit;
mod format;
mod key;
mod materials;
mod object;
mod objects;
mod progress;
mod tiles;
mod walls;

pub(crate) use budget::{Cost, MOST_SENSORS};
pub(crate) use edges::{Edge, Edges, Mode};
#[cfg(not(plash_exports))]
pub(crate) use edit::MAX_ID_BYTES;
#[cfg(plash_exports)]
pub(crate) use format::MAX_BYTES;
pub(crate) use format::{Access, Capability, Format};
pub(crate) use key::{Key, Keys};
pub(crate) use materials::{MOST_MATERIALS, Material, MaterialName, Materials, SMOKE};
pub(crate) use object::{Object, ObjectType, Role};
pub(crate) use objects::{Change, Objects};
pub(crate) use progress::Progress;
pub(crate) use tiles::Tiles;
pub(crate) use walls::Walls;

use crate::digits::{count_text, number_text};
use crate::error::{Error, Result};
use crate::geometry::Size;
use crate::scene::{CommonOptions, Limits, Reader, SIDE, as_text};
use crate::value::Value;

const VERSION: u32 = 1;
const MAX_PIXELS: usize = 4096 * 4096;

pub(crate) struct World {
    pub format: &'static Format,
    pub size: Size,
    /// The cells along each axis, in an engine whose options decide that.
    pub grid: Option<[usize; 3]>,
    pub seed: u32,
    /// Seconds that are simulated before the first picture.
    pub warmup: f64,
    /// As they were stated.
    pub options: Value,
    pub common: CommonOptions,
    pub materials: Materials,
    pub objects: Objects,
}

/// The top level of a scene.
pub(crate) struct Header<'a> {
    width: Option<u32>,
    height: Option<u32>,
    seed: u32,
    warmup: f64,
    options: Option<&'a Value>,
    materials: Option<&'a Value>,
    objects: &'a [Value],
}

impl<'a> Header<'a> {
    /// Reads the keys up to `engine`, which decides what the others may be.
    pub fn read_engine(reader: &mut Reader, engines: &[&'static str]) -> &'static str {
        reader.about("Where an editor finds this schema. Plash ignores it.").text("$schema");
        reader.about("The version of the scene format.").integer("version", VERSION, Limits(1.0, VERSION.into()));
        engines[reader.required_choice("engine", engines)]
    }

    pub fn read(reader: &mut Reader<'a>, has_materials: bool) -> Self {
        let width = reader.about("The picture's width in pixels.").optional_integer("width", SIDE);
        let height = reader.about("The picture's height in pixels.").optional_integer("height", SIDE);
        reader.about("The same seed gives the same run. Without one, each run differs.");
        let seed = reader.optional_integer("seed", Limits(0.0, u32::MAX.into())).unwrap_or(0);
        reader.about("Seconds that are simulated before the first picture.").number("warmup", 0.0, Limits(0.0, 60.0));
        let warmup = if let Some(&Value::Number(seconds)) = reader.value("warmup") { seconds } else { 0.0 };
        let materials = if has_materials { reader.value("materials") } else { None };
        Self {
            width,
            height,
            seed,
            warmup,
            options: reader.value("options"),
            materials,
            objects: reader.list("objects", 4096),
        }
    }
}

impl World {
    /// `find` gives the format of one of `engines`, or says why it has none.
    pub fn read(scene: &Value, engines: &[&'static str], find: fn(&str) -> Result<&'static Format>) -> Result<Self> {
        // Before anything else, since a newer version may have keys and engines that this one does not know.
        if let Some(&Value::Number(version @ 2.0..)) = scene.get("version") {
            let message = ["scene.version is ", &number_text(version), ", but this Plash reads up to 1: update it"];
            return Err(Error::of_range(&message).within("version"));
        }
        let mut reader = Reader::new("scene", scene);
        // If the name is at fault, the reader says so, once it has seen which of the other keys may be a slip for it.
        let format = match find(Header::read_engine(&mut reader, engines)) {
            Err(error) if reader.is_sound() => return Err(error.within("engine")),
            found => found,
        };
        let has_materials = format.as_ref().is_ok_and(|format| format.has(Capability::Materials));
        let Header { width, height, seed, warmup, options, materials, objects } =
            Header::read(&mut reader, has_materials);
        let format = reader.finish().and(format)?;
        let size = Size {
            width: width.map_or(format.default_size.width, |width| width as usize),
            height: height.map_or(format.default_size.height, |height| height as usize),
        };
        check_size(size)?;
        let options = options.cloned().unwrap_or(Value::EMPTY_MAP);
        let (common, grid) = (format.check_options(&options)?, format.grid_for(&options));
        let materials = if has_materials { read_materials(materials, format)? } else { Materials::default() };
        let mut world =
            Self { format, size, grid, seed, warmup, options, common, materials, objects: Objects::default() };
        world.add_all(objects)?;
        Ok(world)
    }

    /// An engine's own options, which have been checked.
    pub fn options<Options>(&self, read: fn(&mut Reader) -> Options) -> Options {
        read(&mut Reader::new("", &self.options))
    }

    /// As plain JSON, which `read` takes back. `engine` stays near the front, where the element looks for it in a save.
    pub fn to_value(&self) -> Value {
        let stated = |map: &Value| map.patched(&Value::Null);
        let mut scene = Value::EMPTY_MAP;
        scene.set_number("version", VERSION.into());
        scene.set("engine", self.format.name.into());
        scene.set_number("width", self.size.width as f64);
        scene.set_number("height", self.size.height as f64);
        scene.set_number("seed", self.seed.into());
        if self.warmup > 0.0 {
            scene.set_number("warmup", self.warmup);
        }
        scene.set("options", stated(&self.options));
        scene.set("materials", self.materials.stated.clone());
        scene.set("objects", Value::List(self.objects.all().map(|object| as_text(stated(&object.stated))).collect()));
        scene
    }

    /// Lays `patch` over the options. If that must start the simulation afresh, it changes nothing, and gives the scene
    /// to start instead.
    pub fn configure(&mut self, patch: &Value) -> Result<Option<Value>> {
        self.format.check_options(patch)?;
        let options = self.options.patched(patch);
        if self.format.restarts_between(&self.options, &options) {
            let mut scene = self.to_value();
            scene.set("options", options);
            return Ok(Some(scene));
        }
        let (common, grid) = (self.format.check_options(&options)?, self.format.grid_for(&options));
        if grid != self.grid {
            self.reshape(self.size, grid)?;
        }
        (self.common, self.options) = (common, options);
        Ok(None)
    }

    /// Takes a new size and grid, if the objects are within their limits there.
    pub fn reshape(&mut self, size: Size, grid: Option<[usize; 3]>) -> Result<()> {
        check_size(size)?;
        let cost =
            self.objects.all().fold(Cost::default(), |sum, object| sum + self.format.cost_of(object, size, grid));
        self.format.check_cost(cost)?;
        (self.size, self.grid, self.objects.cost) = (size, grid, cost);
        Ok(())
    }
}

fn read_materials(stated: Option<&Value>, format: &Format) -> Result<Materials> {
    let taken: Vec<&str> = (format.fields)().iter().map(|field| field.0).chain(["__proto__"]).collect();
    Materials::read(stated, &taken).map_err(|error| error.within("materials"))
}

fn check_size(size: Size) -> Result<()> {
    if size.area() <= MAX_PIXELS {
        return Ok(());
    }
    let (width, height) = (count_text(size.width), count_text(size.height));
    let message = ["width × height is ", &width, " × ", &height, ", but a picture may have at most 16777216 pixels"];
    Err(Error::of_range(&message).within("width"))
}
