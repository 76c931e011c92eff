//! Reads back the arrays that a save holds as bytes.

use super::Reader;
use crate::digits::{count_text, number_text};
use crate::error::ErrorKind;
use crate::value::Value;

impl<'a> Reader<'a> {
    /// Whether a save has something under a key that it may leave out or empty.
    #[inline(never)]
    pub fn has_bytes(&mut self, key: &'static str) -> bool {
        self.value(key).is_some() && !self.bytes(key).is_empty()
    }

    /// Saved bytes of any length.
    #[inline(never)]
    pub fn bytes(&mut self, key: &'static str) -> &'a [u8] {
        if let Some(Value::Bytes(bytes)) = self.value(key) {
            return bytes;
        }
        self.reject(ErrorKind::Type, key, "bytes");
        &[]
    }

    #[inline(never)]
    fn bytes_into(&mut self, key: &'static str, target: &mut [u8]) {
        let bytes = self.bytes(key);
        if bytes.len() == target.len() {
            target.copy_from_slice(bytes);
        } else {
            self.reject(ErrorKind::Range, key, &[&count_text(target.len()), " bytes"].concat());
        }
    }

    /// A saved array, which must be as long as `target`.
    pub fn array_into<T: bytemuck::Pod>(&mut self, key: &'static str, target: &mut [T]) {
        self.bytes_into(key, bytemuck::cast_slice_mut(target));
    }

    /// A saved list of any length, which may be absent, of records that are all floats.
    pub fn float_records<T: bytemuck::Pod>(&mut self, key: &'static str, largest: f32) -> Vec<T> {
        if !self.has_bytes(key) {
            return Vec::new();
        }
        let mut records = vec![T::zeroed(); self.bytes(key).len() / size_of::<T>()];
        self.floats_into(key, bytemuck::cast_slice_mut(&mut records), largest);
        records
    }

    /// A saved array of floats, none larger in size than `largest`.
    #[inline(never)]
    pub fn floats_into(&mut self, key: &'static str, target: &mut [f32], largest: f32) {
        self.array_into(key, target);
        if !target.iter().all(|value| value.abs() <= largest) {
            target.fill(0.0);
            self.reject(ErrorKind::Range, key, &["numbers no larger than ", &number_text(largest.into())].concat());
        }
    }
}
