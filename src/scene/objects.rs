//! A scene's list of objects: what holds for all of them, whatever the engine.

use super::{Reader, Shape};
use crate::error::{Error, ErrorKind, Result, count_text};
use crate::geometry::Size;
use crate::value::Value;

pub(super) const MAX_OBJECTS: usize = 4096;
const MAX_ID_BYTES: usize = 256;
/// Pixel visits to draw every shape once: about a second's work.
const MAX_DRAWING: u64 = 1 << 28;

/// Calls `read` with each object's reader, its `type` as an index into `types`, and its `id`.
#[inline(never)]
pub(crate) fn read_objects(
    objects: &[Value],
    types: &[&str],
    read: &mut dyn FnMut(&mut Reader, usize, Option<&str>),
) -> Result<()> {
    objects.iter().enumerate().try_for_each(|(index, object)| {
        let label = object.get("id").and_then(Value::text).map_or(count_text(index), |id| Value::from(id).summary());
        let mut reader = Reader::new(&["objects[", &label, "]"].concat(), object);
        let id = reader.text("id");
        let sort = reader.required_choice("type", types);
        if reader.is_sound() {
            read(&mut reader, sort, id);
        }
        reader.finish()
    })
}

/// Which edges of the picture an `edge` object speaks of: left, right, top, bottom.
pub(crate) struct Sides(pub [bool; 4]);

impl Sides {
    pub fn read(reader: &mut Reader) -> Self {
        let side = reader.required_choice("side", &["left", "right", "top", "bottom", "all"]);
        Self([0, 1, 2, 3].map(|index| side == index || side == 4))
    }
}

pub(super) fn id_of(object: &Value) -> Option<&str> {
    object.get("id")?.text()
}

pub(super) fn check(objects: &[Value], size: Size) -> Result<()> {
    if objects.len() > MAX_OBJECTS {
        return Err(Error::of_range(&["a scene may have at most 4096 objects"]));
    }
    let mut ids = Vec::new();
    let mut drawing = 0;
    for object in objects {
        if let Some(id) = id_of(object) {
            if id.len() > MAX_ID_BYTES || ids.contains(&id) {
                let allowed = "unique, and at most 256 bytes long";
                return Err(Error::must_be(ErrorKind::Range, "an object's id", allowed, &id.into()));
            }
            ids.push(id);
        }
        drawing += Shape::drawing_cost(object, size);
        if drawing > MAX_DRAWING {
            let limit = "scene.objects may take at most 268435456 pixel visits to draw";
            return Err(Error::of_range(&[limit, ": use fewer or smaller shapes, or a smaller picture"]));
        }
    }
    Ok(())
}

pub(super) fn edited(objects: &[Value], id: &str, patch: &Value) -> Result<Vec<Value>> {
    let mut objects = objects.to_vec();
    let index = objects.iter().position(|object| id_of(object) == Some(id));
    let unknown = |objects: &[Value]| {
        let ids: Vec<&str> = objects.iter().filter_map(id_of).take(32).chain(["any new id with a type"]).collect();
        Error::unknown(ErrorKind::Range, "object id", id, &ids)
    };
    if patch.get("id").is_some_and(|stated| stated.text() != Some(id)) {
        return Err(Error::of_range(&["patch.id must be absent or equal to the edited id"]));
    }
    match (index, patch) {
        (Some(index), Value::Null) => drop(objects.remove(index)),
        // Removing what is gone already is no mistake, so clean-up code can run twice.
        (None, Value::Null) => {}
        (Some(index), Value::Map(_)) => objects[index] = objects[index].patched(patch),
        (None, Value::Map(_)) if patch.get("type").is_none() => return Err(unknown(&objects)),
        (None, Value::Map(_)) => {
            let mut object = patch.clone();
            object.set("id", id.into());
            objects.push(object);
        }
        _ => return Err(Error::must_be(ErrorKind::Type, "patch", "an object or null", patch)),
    }
    Ok(objects)
}
