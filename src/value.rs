//! The tree of plain data that scenes, options and saves are made of.

use crate::digits::{count_text, number_text};

/// How deeply lists and maps may nest in anything that Plash reads.
pub(crate) const MAX_DEPTH: usize = 16;
/// How many values one input may hold.
pub(crate) const MAX_VALUES: usize = 1_000_000;

/// JSON, with byte strings added. It parses from and displays as JSON text, and converts both ways with
/// `serde_json::Value`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// As a key's value, the same as leaving the key out.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// Any number, whole or not.
    Number(f64),
    /// A string.
    Text(String),
    /// The `data` of a mask or a picture, unpacked. JSON holds it as hex.
    Bytes(Vec<u8>),
    /// An array.
    List(Vec<Value>),
    /// An object, in the order of its keys.
    Map(Vec<(String, Value)>),
}

impl Value {
    pub(crate) const EMPTY_MAP: Self = Self::Map(Vec::new());

    /// The entry `key` of a map.
    #[inline(never)]
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries().iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub(crate) fn entries(&self) -> &[(String, Value)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Sets an entry of a map. `Null` removes it.
    #[inline(never)]
    pub(crate) fn set(&mut self, key: &str, value: Value) {
        let Self::Map(entries) = self else { return };
        match (entries.iter().position(|(name, _)| name == key), value) {
            (Some(index), Self::Null) => drop(entries.remove(index)),
            (Some(index), value) => entries[index].1 = value,
            (None, Self::Null) => {}
            (None, value) => entries.push((key.into(), value)),
        }
    }

    #[inline(never)]
    pub(crate) fn set_number(&mut self, key: &str, number: f64) {
        self.set(key, Self::Number(number));
    }

    /// Stores an array as its little-endian bytes. `Reader::array_into` and its kin read it back.
    pub(crate) fn set_array<T: bytemuck::Pod>(&mut self, key: &str, array: &[T]) {
        self.set(key, Self::Bytes(bytemuck::cast_slice(array).to_vec()));
    }

    /// This map with the entries of `patch` laid over it. A `Null` that takes nothing away stays, so that its key is
    /// still checked.
    pub(crate) fn patched(&self, patch: &Value) -> Value {
        let kept = self.entries().iter().filter(|(key, value)| *value != Self::Null && patch.get(key).is_none());
        let laid = patch.entries().iter().filter(|(key, value)| *value != Self::Null || self.get(key).is_none());
        Self::Map(kept.chain(laid).cloned().collect())
    }

    /// How many values it is made of, itself included.
    pub(crate) fn count(&self) -> u64 {
        let items = if let Self::List(items) = self { &items[..] } else { &[] };
        items.iter().chain(self.entries().iter().map(|(_, value)| value)).fold(1, |count, item| count + item.count())
    }

    /// A short description for a message.
    #[inline(never)]
    pub(crate) fn summary(&self) -> String {
        match self {
            Self::Null => "null".into(),
            Self::Bool(flag) => if *flag { "true" } else { "false" }.into(),
            Self::Number(number) => number_text(*number),
            Self::Text(text) => match text.char_indices().nth(40).and_then(|(end, _)| text.get(..end)) {
                Some(start) => ["\"", start, "…\""].concat(),
                None => ["\"", text, "\""].concat(),
            },
            Self::Bytes(bytes) => [&count_text(bytes.len()), " bytes"].concat(),
            Self::List(items) => ["a list of ", &count_text(items.len())].concat(),
            Self::Map(_) => "an object".into(),
        }
    }
}

impl From<&str> for Value {
    #[inline(never)]
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
