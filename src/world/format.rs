//! One engine's part of the scene format: all that it takes to check a scene or a call without running the engine.

use super::budget::{COUNTED, IS_ANY_COUNTED};
use super::{Cost, Object, ObjectType, World};
use crate::digits::count_text;
use crate::error::{Error, Result};
use crate::geometry::Size;
use crate::scene::{CommonOptions, Reader};
use crate::value::Value;

/// Of memory, for all of a scene's objects.
pub(crate) const MAX_BYTES: u64 = 384 << 20;

pub(crate) struct Format {
    pub name: &'static str,
    pub capabilities: &'static [Capability],
    /// The picture of a scene that states no size.
    pub default_size: Size,
    /// Reads every option, and gives the common ones.
    pub read_options: fn(&mut Reader) -> CommonOptions,
    /// Options whose change starts the simulation afresh.
    pub restart_options: &'static [&'static str],
    /// Reads from the options the cells along each axis of its grid, which is 0 where it follows the picture's shape.
    pub grid: Option<fn(&mut Reader) -> [usize; 3]>,
    pub objects: &'static [ObjectType],
    /// What the engine itself spends on an object, given the picture and any `grid`.
    pub cost: fn(&Object, Size, [usize; 3]) -> Cost,
    pub most_objects: usize,
    /// To pixels or voxels, to lay out every object once: about a second's work.
    pub most_visits: usize,
    /// The engine's `Fields::list`.
    pub fields: fn() -> Vec<(&'static str, Access)>,
}

impl Format {
    #[inline(always)]
    pub fn has(&self, capability: Capability) -> bool {
        // Said outright, so that a build without the only engine that has materials links none of their code.
        (capability != Capability::Materials || cfg!(feature = "liquid")) && self.capabilities.contains(&capability)
    }

    pub fn grid_for(&self, options: &Value) -> Option<[usize; 3]> {
        self.grid.map(|grid| grid(&mut Reader::new("", options)))
    }

    pub fn check_options(&self, options: &Value) -> Result<CommonOptions> {
        let mut reader = Reader::new("options", options);
        let common = (self.read_options)(&mut reader);
        reader.finish().map(|()| common).map_err(|error| error.within("options"))
    }

    /// Maps each option to its `type`, `default`, and `min` and `max` or `choices`.
    pub fn describe_options(&self) -> Value {
        let mut options = Reader::describe(&Value::EMPTY_MAP, &|reader| drop((self.read_options)(reader)));
        if let Value::Map(entries) = &mut options {
            for (name, description) in entries {
                // These are for the schema, and the wasm never notes them.
                if cfg!(not(plash_exports)) {
                    ["about", "minItems", "maxItems"].iter().for_each(|key| description.set(key, Value::Null));
                }
                description.set("restarts", Value::Bool(self.restart_options.contains(&name.as_str())));
            }
        }
        options
    }

    /// Whether going from some options to others starts the simulation afresh.
    pub(super) fn restarts_between(&self, old: &Value, new: &Value) -> bool {
        let defaults = self.describe_options();
        self.restart_options.iter().any(|name| {
            let default = defaults.get(name).and_then(|description| description.get("default"));
            let [old, new] = [old, new].map(|map| map.get(name).filter(|value| **value != Value::Null));
            old.or(default) != new.or(default)
        })
    }

    #[inline(never)]
    pub(super) fn cost_of(&self, object: &Object, size: Size, grid: Option<[usize; 3]>) -> Cost {
        let counted = COUNTED.map(|(role, ..)| u64::from(role.is_linked() && role == object.role));
        let drawing = Cost { counted, visits: object.shape.drawing_cost(size), ..Cost::default() };
        Cost::of_stated(&object.stated) + drawing + (self.cost)(object, size, grid.unwrap_or_default())
    }

    pub(super) fn check_cost(&self, cost: Cost) -> Result<()> {
        if IS_ANY_COUNTED
            && let Some((_, (_, name, most))) =
                cost.counted.iter().zip(COUNTED).find(|(count, (.., most))| **count > *most as u64)
        {
            let message = ["there are too many ", name, ": a scene may have at most ", &count_text(most)];
            return Err(Error::of_range(&message).within("objects"));
        }
        let cause = if cost.objects > self.most_objects as u64 {
            "there are too many objects"
        } else if cost.visits > self.most_visits as u64 {
            "the objects take too long to draw, so use fewer or smaller ones, or a smaller picture"
        } else if cost.bytes > MAX_BYTES {
            "the objects take too much memory, so use fewer or smaller ones, or a smaller picture"
        } else {
            return Ok(());
        };
        let (objects, visits) = (count_text(self.most_objects), count_text(self.most_visits));
        let limits =
            [" takes at most ", &objects, " objects, with ", &visits, " pixel or voxel visits and 384 MB in all"];
        Err(Error::of_range(&[cause, ": ", self.name, &limits.concat()]).within("objects"))
    }
}

/// What callers ask in place of an engine's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Capability {
    /// Its picture is flat, with walls in pixels.
    Walls,
    /// Splats and sources keep a colour of their own.
    Color,
    /// Its fluid is a dye, which mixes and saturates.
    Dye,
    /// It has the field `backdrop`.
    Backdrop,
    /// It plays effects.
    Effects,
    Camera,
    /// Its picture is of cells that do not follow the picture's size.
    FixedGrid,
    CrispPixels,
    /// It runs in fixed ticks, so its work grows with the time that is stepped.
    Ticks,
    /// A scene has `materials`, and a splat may name one.
    Materials,
    /// It has a `level`.
    Level,
    /// It feels its container's acceleration.
    Inertia,
    /// It is a surface seen from above, on which a splat is a drop.
    Surface,
}

/// What `set_field` takes for each cell or pixel of a field.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    ReadOnly,
    /// 0 or 1, which become mask objects.
    Walls,
    /// 0 or 1, in any pattern that the function allows.
    Flags(fn(&World, &[u8]) -> Result<()>),
    Rgba,
    /// From 0 to 1.
    Shares,
    Floats,
    /// Floats, on the grid that the function gives.
    Cells(fn(&World) -> Size),
}
