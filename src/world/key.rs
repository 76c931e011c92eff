//! Handles to the objects of a scene.

use std::ops::Deref;

/// Stands for an object from when it is added until it is removed. Keys are ordered as the scene's list is.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(u64);

impl Key {
    /// `serial` grows with each key that is made.
    pub(super) fn new(serial: u64, slot: u16) -> Self {
        Self(serial << 16 | u64::from(slot))
    }

    /// A small number that no other object has at the same time.
    pub fn slot(self) -> usize {
        usize::from(self.0 as u16)
    }
}

/// A set of keys, in order.
#[derive(Clone, Default)]
pub(crate) struct Keys(pub(super) Vec<Key>);

impl Keys {
    #[inline(never)]
    pub fn set(&mut self, key: Key, is_member: bool) {
        match (self.0.binary_search(&key), is_member) {
            (Err(index), true) => self.0.insert(index, key),
            (Ok(index), false) => _ = self.0.remove(index),
            _ => {}
        }
    }

    /// How many come before a key.
    pub fn rank(&self, key: Key) -> usize {
        self.0.binary_search(&key).unwrap_or_else(|index| index)
    }
}

impl Deref for Keys {
    type Target = [Key];

    fn deref(&self) -> &[Key] {
        &self.0
    }
}
