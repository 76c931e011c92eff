//! The store of a scene's objects. Finding, adding, changing or removing one looks at no other.

use super::{Cost, Key, Keys, Object, Role};
use crate::error::ErrorKind;
use crate::geometry::Size;
use crate::scene::{CommonOptions, Reader, Shape};
use crate::value::Value;
use std::ops::{Index, IndexMut};

impl CommonOptions {
    /// An object's own colour, or else its turn of `colors` among the `uncolored`.
    pub fn color_of(&self, object: &Object, uncolored: &Keys) -> u32 {
        object.color.unwrap_or_else(|| self.colors[uncolored.rank(object.key) % self.colors.len()]).pixel()
    }
}

/// What an engine is told of. The object as it is now is in the store, unless it has been removed.
#[derive(Default)]
pub(crate) struct Change {
    pub key: Key,
    /// `None` if it is new to the engine, or is a gate that has only opened or shut.
    pub old: Option<Object>,
    /// How far a wall has moved, in fractions of the picture.
    pub shift: [f32; 2],
}

impl Change {
    pub fn of(key: Key) -> Self {
        Self { key, ..Self::default() }
    }

    /// Whether it is of an object that had or has a role.
    pub fn concerns(&self, role: Role, objects: &Objects) -> bool {
        [self.old.as_ref(), objects.get(self.key)].iter().flatten().any(|object| object.role == role)
    }
}

#[derive(Default)]
pub(crate) struct Objects {
    slots: Vec<Option<Object>>,
    free_slots: Vec<u16>,
    keys_made: u64,
    order: Keys,
    by_role: [Keys; Role::NAMES.len()],
    /// Those that have an id, sorted by it.
    by_id: Vec<Key>,
    /// The walls whose `moved` may not be zero.
    pub(super) moving: Keys,
    pub(super) cost: Cost,
}

impl Index<Key> for Objects {
    type Output = Object;

    #[inline(never)]
    fn index(&self, key: Key) -> &Object {
        self.get(key).unwrap()
    }
}

impl IndexMut<Key> for Objects {
    #[inline(never)]
    fn index_mut(&mut self, key: Key) -> &mut Object {
        self.get_mut(key).unwrap()
    }
}

impl Objects {
    pub fn get(&self, key: Key) -> Option<&Object> {
        self.slots[key.slot()].as_ref().filter(|object| object.key == key)
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut Object> {
        self.slots[key.slot()].as_mut().filter(|object| object.key == key)
    }

    pub fn keys(&self, role: Role) -> &Keys {
        &self.by_role[role as usize]
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Object> + Clone {
        self.among(&self.order)
    }

    pub fn of(&self, role: Role) -> impl DoubleEndedIterator<Item = &Object> {
        self.among(self.keys(role))
    }

    pub fn among(&self, keys: &[Key]) -> impl DoubleEndedIterator<Item = &Object> + Clone {
        keys.iter().map(|&key| &self[key])
    }

    #[inline(never)]
    pub fn each_mut(&mut self, role: Role, change: &mut dyn FnMut(&mut Object)) {
        for key in self.by_role[role as usize].iter() {
            self.slots[key.slot()].iter_mut().for_each(&mut *change);
        }
    }

    /// What tells an engine of every object, as if each had just been added.
    pub fn all_as_changes(&self) -> Vec<Change> {
        self.order.iter().map(|&key| Change::of(key)).collect()
    }

    pub(super) fn find(&self, id: &str) -> Option<Key> {
        self.search(id).ok().map(|index| self.by_id[index])
    }

    #[inline(never)]
    fn search(&self, id: &str) -> Result<usize, usize> {
        self.by_id.binary_search_by(|&key| self[key].id.as_deref().cmp(&Some(id)))
    }

    /// Where an object is in the scene's list, or where a new one would be.
    pub(super) fn position(&self, key: Option<Key>) -> usize {
        key.map_or(self.order.len(), |key| self.order.rank(key))
    }

    pub(super) fn add(&mut self, mut object: Object) -> Key {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u16 - 1
        });
        self.keys_made += 1;
        let key = Key::new(self.keys_made, slot);
        if let Some(Err(index)) = object.id.as_deref().map(|id| self.search(id)) {
            self.by_id.insert(index, key);
        }
        self.order.set(key, true);
        self.by_role[object.role as usize].set(key, true);
        object.key = key;
        self.slots[key.slot()] = Some(object);
        key
    }

    /// Puts an object in the place of one with the same id, and returns that.
    pub(super) fn replace(&mut self, key: Key, mut object: Object) -> Object {
        let (old, new) = (self[key].role, object.role);
        self.by_role[old as usize].set(key, old == new);
        self.by_role[new as usize].set(key, true);
        (object.key, object.referrers) = (key, self[key].referrers);
        std::mem::replace(&mut self[key], object)
    }

    pub(super) fn remove(&mut self, key: Key) -> Option<Object> {
        if let Some(Ok(index)) = self[key].id.as_deref().map(|id| self.search(id)) {
            self.by_id.remove(index);
        }
        let role = self[key].role;
        for keys in [&mut self.order, &mut self.by_role[role as usize], &mut self.moving] {
            keys.set(key, false);
        }
        self.free_slots.push(key.slot() as u16);
        self.slots[key.slot()].take()
    }

    /// Whether a tap is on, and any gate that it names is open.
    pub fn is_running(&self, tap: &Object) -> bool {
        tap.progress.on && tap.links[0].is_none_or(|gate| self[gate].progress.on)
    }

    /// How many particles still wait on the points of the fills.
    #[inline(never)]
    pub fn stacked(&self) -> f64 {
        self.of(Role::Fill).fold(0.0, |sum, fill| sum + fill.progress.tally)
    }

    /// The gate at a point of a flat picture.
    pub fn gate_at(&self, point: [f32; 2], size: Size) -> Option<Key> {
        let gates = self.keys(Role::Gate);
        Shape::hit_test(gates.len(), &|index| &self[gates[index]].shape, point, size).map(|index| gates[index])
    }

    pub fn toggle(&mut self, gate: Key) -> Change {
        self[gate].progress.press();
        Change::of(gate)
    }

    /// Ages the gates, and tells of those whose time has come.
    pub fn run_timers(&mut self, seconds: f64) -> Vec<Change> {
        let mut opened = Vec::new();
        self.each_mut(Role::Gate, &mut |gate| {
            if gate.progress.run_timer(seconds) {
                opened.push(Change::of(gate.key));
            }
        });
        opened
    }

    /// Whether a gate is yet to open by its timer.
    pub fn has_timer(&self) -> bool {
        self.of(Role::Gate).any(|gate| gate.progress.has_timer())
    }

    pub fn has_moving_wall(&self) -> bool {
        self.among(&self.moving).any(|wall| wall.moved != [0.0; 2])
    }

    /// Hands over each wall that has been moved since the last call, with how far.
    pub fn take_moves(&mut self, visit: &mut dyn FnMut(&Shape, [f32; 2])) {
        for index in 0..self.moving.len() {
            let key = self.moving[index];
            let wall = &mut self[key];
            if wall.moved != [0.0; 2] {
                visit(&wall.shape, std::mem::take(&mut wall.moved));
            }
        }
        self.moving.0.clear();
    }

    pub fn save_moves(&self, state: &mut Value) {
        let moves: Vec<[f32; 2]> = self.all().filter(|object| object.is_wall()).map(|wall| wall.moved).collect();
        state.set_array("moves", &moves);
    }

    pub fn restore_moves(&mut self, state: &mut Reader) {
        self.moving = Keys(self.all().filter(|object| object.is_wall()).map(|wall| wall.key).collect());
        let mut moves = vec![[0.0; 2]; self.moving.len()];
        state.floats_into("moves", moves.as_flattened_mut(), 1e3);
        for (index, moved) in moves.into_iter().enumerate() {
            let key = self.moving[index];
            self[key].moved = moved;
        }
    }

    /// Of the objects that have one of `roles`.
    #[inline(never)]
    pub fn save_progress(&self, state: &mut Value, roles: &[Role]) {
        let saved = self.all().filter(|object| roles.contains(&object.role));
        state.set_array("progress", &saved.map(|object| object.progress.to_numbers()).collect::<Vec<_>>());
    }

    /// Tells of the objects that this has switched, such as a gate that had opened.
    #[inline(never)]
    pub fn restore_progress(&mut self, state: &mut Reader, roles: &[Role]) -> Vec<Change> {
        let (mut rest, mut changes) = (state.bytes("progress"), self.all_as_changes());
        changes.retain(|change| {
            let Object { role, progress, .. } = &mut self[change.key];
            let (was_on, mut next) = (progress.on, || rest.split_off(..24).map(bytemuck::pod_read_unaligned));
            if roles.contains(role) && !next().is_some_and(|numbers| progress.set_numbers(numbers)) {
                state.reject(ErrorKind::Range, "progress", "what the objects could have reached");
            }
            progress.on != was_on
        });
        changes
    }
}
