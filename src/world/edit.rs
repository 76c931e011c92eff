//! Changes to a scene's objects. Each is checked whole before anything is touched.

use super::{Change, Cost, Key, Object, Role, Walls, World};
use crate::error::{Error, ErrorKind, Result};
use crate::math::clamp;
use crate::value::{MAX_VALUES, Value};

pub(crate) const MAX_ID_BYTES: usize = 256;
/// The two mask objects that hold what `setField('walls')` added and took away.
const PAINTED_IDS: [&str; 2] = ["walls-added", "walls-erased"];

impl World {
    pub(super) fn add_all(&mut self, list: &[Value]) -> Result<()> {
        let mut cost = Cost::default();
        for stated in list {
            let object = self.read_object(stated.clone(), None, &mut cost)?;
            if object.id.as_deref().is_some_and(|id| self.objects.find(id).is_some()) {
                return Err(self.bad_id(&object, None));
            }
            self.objects.add(object);
        }
        self.objects.cost = cost;
        // Only now, since an object may name a later one.
        for Change { key, .. } in self.objects.all_as_changes() {
            self.objects[key].links = self.find_links(&self.objects[key], Some(key))?;
            self.count_referrer(self.objects[key].links, 1);
        }
        Ok(())
    }

    /// Adds the object `id`, lays `patch` over it, or removes it if `patch` is `Null`. A body takes its joints with it.
    pub fn edit(&mut self, id: &str, patch: &Value) -> Result<Vec<Change>> {
        if patch.get("id").is_some_and(|stated| stated.text() != Some(id)) {
            return Err(Error::of_range(&["patch.id must be absent or equal to the edited id"]));
        }
        let key = self.objects.find(id);
        let stated = match (key, patch) {
            // Removing what is gone already is no mistake, so clean-up code can run twice.
            (_, Value::Null) => {
                let joints = self
                    .objects
                    .of(Role::Joint)
                    .filter(|joint| Role::Joint.is_linked() && key.is_some() && joint.links.contains(&key));
                let (doomed, mut changes): (Vec<Key>, _) =
                    (joints.map(|joint| joint.key).chain(key).collect(), Vec::new());
                for key in doomed {
                    self.objects.cost = self.cost_without(Some(key), None)?;
                    changes.push(self.remove(key));
                }
                return Ok(changes);
            }
            (Some(key), Value::Map(_)) => self.objects[key].stated.patched(patch),
            (None, Value::Map(_)) if patch.get("type").is_none() => {
                let ids = self.objects.all().filter_map(|object| object.id.as_deref()).take(32);
                let ids: Vec<&str> = ids.chain(["any new id with a type"]).collect();
                return Err(Error::unknown(ErrorKind::Range, "object id", id, &ids));
            }
            (None, Value::Map(_)) => {
                let mut stated = patch.clone();
                stated.set("id", id.into());
                stated
            }
            _ => return Err(Error::must_be(ErrorKind::Type, "patch", "an object or null", patch)),
        };
        let mut cost = self.cost_without(key, Some(&stated))?;
        let mut object = self.read_object(stated, key, &mut cost)?;
        // A scene is held to this as it comes in. Edits must not build one that could not come in again.
        if cost.values > self.objects.cost.values.max(MAX_VALUES as u64) {
            return Err(Error::of_range(&["the objects may hold at most 1000000 values in all"]).within("objects"));
        }
        object.links = self.find_links(&object, key)?;

        self.objects.cost = cost;
        self.count_referrer(object.links, 1);
        let Some(key) = key else { return Ok(vec![Change::of(self.objects.add(object))]) };
        let old = self.objects.replace(key, object);
        self.count_referrer(old.links, -1);
        let shift = self.objects[key].succeed(&old, patch);
        if shift != [0.0; 2] {
            self.objects.moving.set(key, true);
        }
        Ok(vec![Change { key, old: Some(old), shift }])
    }

    /// Puts masks at the end of the list that make the solid pixels exactly those of `wanted`.
    pub fn paint_walls(&mut self, wanted: &[u8]) -> Result<Vec<Change>> {
        let painted = PAINTED_IDS.map(|id| self.objects.find(id));
        let mut cost = self.cost_without(painted[0], None)? + self.cost_without(painted[1], None)? - self.objects.cost;
        let (mut unpainted, mut changes) = (Walls::new(self.size), self.objects.all_as_changes());
        changes.retain(|change| !painted.contains(&Some(change.key)));
        unpainted.apply_changes(&self.objects, &changes);

        let mut masks = Vec::new();
        for (id, erase) in PAINTED_IDS.into_iter().zip([false, true]) {
            let differs = |(pixel, &wall): (usize, &u8)| unpainted.is_solid(pixel) == erase && (wall == 0) == erase;
            let data: Vec<u8> = wanted.iter().enumerate().map(|entry| if differs(entry) { 255 } else { 0 }).collect();
            if data.contains(&255) {
                let mut mask = Value::EMPTY_MAP;
                mask.set("id", id.into());
                mask.set("type", "wall".into());
                mask.set("shape", "mask".into());
                mask.set("erase", Value::Bool(erase));
                mask.set_number("columns", self.size.width as f64);
                mask.set_number("rows", self.size.height as f64);
                mask.set("data", Value::Bytes(data));
                masks.push(self.read_object(mask, None, &mut cost)?);
            }
        }
        self.objects.cost = cost;
        changes.clear();
        changes.extend(painted.into_iter().flatten().map(|key| self.remove(key)));
        changes.extend(masks.into_iter().map(|mask| Change::of(self.objects.add(mask))));
        Ok(changes)
    }

    /// Reads an object that is new or is to replace `key`, and adds what it costs to `cost`.
    fn read_object(&self, stated: Value, key: Option<Key>, cost: &mut Cost) -> Result<Object> {
        self.format.check_cost(*cost + Cost::of_stated(&stated))?;
        let mut object =
            Object::check(&stated, self.objects.position(key), |reader| Object::read(reader, self.format.objects))?;
        let material = self.materials.find(stated.get("material").and_then(Value::text));
        object.material = material.map_err(|error| Object::locate(error, self.objects.position(key)))?;
        (object.color, object.stated) =
            (object.color.or(self.materials.color(object.material).filter(|_| object.pours())), stated);
        if object.id.as_ref().is_some_and(|id| id.len() > MAX_ID_BYTES) {
            return Err(self.bad_id(&object, key));
        }
        *cost = *cost + self.format.cost_of(&object, self.size, self.grid);
        self.format.check_cost(*cost).map(|()| object)
    }

    fn bad_id(&self, object: &Object, key: Option<Key>) -> Error {
        let (id, allowed) = (object.id.as_deref().unwrap_or_default(), "unique, and at most 256 bytes long");
        let error = Error::must_be(ErrorKind::Range, "an object's id", allowed, &id.into());
        Object::locate(error.within("id"), self.objects.position(key))
    }

    /// What the others cost, if they can do without the object `key`, or with `successor` in its place.
    fn cost_without(&self, key: Option<Key>, successor: Option<&Value>) -> Result<Cost> {
        let Some(old) = key.map(|key| &self.objects[key]) else { return Ok(self.objects.cost) };
        if old.referrers > 0 && successor.and_then(|stated| stated.get("type")) != old.stated.get("type") {
            for (referrer, index) in self.objects.all().flat_map(|object| [(object, 0), (object, 1)]) {
                if referrer.links[index] == key {
                    self.refuse_link(referrer, index, Some(referrer.key))?;
                }
            }
        }
        Ok(self.objects.cost - self.format.cost_of(old, self.size, self.grid))
    }

    fn find_links(&self, object: &Object, key: Option<Key>) -> Result<[Option<Key>; 2]> {
        let mut links = [None; 2];
        for (index, (name, role)) in object.names.into_iter().flatten().enumerate() {
            links[index] = object.stated.get(name).and_then(Value::text).and_then(|id| self.objects.find(id));
            if !links[index].is_some_and(|target| self.objects[target].role == role && Some(target) != key) {
                self.refuse_link(object, index, key)?;
            }
        }
        Ok(links)
    }

    fn refuse_link(&self, object: &Object, index: usize, key: Option<Key>) -> Result<()> {
        let Some((name, role)) = object.names[index] else { return Ok(()) };
        Object::check(&object.stated, self.objects.position(key), |reader| {
            reader.reject(ErrorKind::Range, name, &["the id of a ", role.name()].concat());
        })
    }

    fn count_referrer(&mut self, links: [Option<Key>; 2], change: i32) {
        for key in links.into_iter().flatten() {
            let target = &mut self.objects[key];
            target.referrers = target.referrers.wrapping_add_signed(change);
        }
    }

    fn remove(&mut self, key: Key) -> Change {
        self.count_referrer(self.objects[key].links, -1);
        Change { key, old: self.objects.remove(key), ..Change::default() }
    }
}

impl Object {
    /// Goes on from where `old` had got to, but for what `patch` states afresh. Returns how far that moved a wall.
    fn succeed(&mut self, old: &Self, patch: &Value) -> [f32; 2] {
        if self.role == old.role {
            self.progress.inherit(old.progress, patch);
        }
        if Role::Body.is_linked() && self.role == Role::Body {
            self.progress.pending = patch
                .entries()
                .iter()
                .any(|(key, _)| !["id", "color", "density", "friction", "bounce"].contains(&key.as_str()));
        }
        if !(self.is_wall() && old.is_wall()) {
            return [0.0; 2];
        }
        let ([low, high], [old_low, old_high]) = (self.shape.extent(), old.shape.extent());
        let shift = [0, 1].map(|axis| low[axis] - old_low[axis]);
        // A wall that grows, as one being drawn does, has not moved. An opening pushes nothing.
        let has_moved =
            !self.progress.on && (0..2).all(|axis| (high[axis] - old_high[axis] - shift[axis]).abs() < 1e-4);
        let shift = if has_moved { shift } else { [0.0; 2] };
        self.moved = [0, 1].map(|axis| clamp(old.moved[axis] + shift[axis], -1e3, 1e3));
        shift
    }
}
