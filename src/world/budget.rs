//! What objects take, counted against a scene's limits before it is taken.

use super::Role;
use crate::scene::{Bitmap, Reader};
use crate::value::Value;
use std::ops::{Add, Sub};

pub(crate) const MOST_SENSORS: usize = 64;
/// The roles that have limits of their own.
pub(super) const COUNTED: [(Role, &str, usize); 3] =
    [(Role::Body, "bodies", 256), (Role::Joint, "joints", 128), (Role::Sensor, "sensors", MOST_SENSORS)];
/// Whether this build has any of them.
pub(super) const IS_ANY_COUNTED: bool = Role::Body.is_linked() || Role::Joint.is_linked() || Role::Sensor.is_linked();

#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub objects: u64,
    /// Of each role in `COUNTED`.
    pub counted: [u64; 3],
    /// To pixels or voxels, to lay the objects out once.
    pub visits: u64,
    pub bytes: u64,
    /// Of plain data, as a scene holds them.
    pub values: u64,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, 1)
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, -1)
    }
}

impl Cost {
    #[inline(never)]
    fn combine(self, other: Self, sign: i64) -> Self {
        let sum = |own: u64, other: u64| own.wrapping_add_signed(sign * other as i64);
        Self {
            objects: sum(self.objects, other.objects),
            counted: [0, 1, 2].map(|index| sum(self.counted[index], other.counted[index])),
            visits: sum(self.visits, other.visits),
            bytes: sum(self.bytes, other.bytes),
            values: sum(self.values, other.values),
        }
    }

    /// What an engine spends on each of `count` pixels or cells.
    pub fn each(count: usize, visits: u64, bytes: u64) -> Self {
        Self { visits: count as u64 * visits, bytes: count as u64 * bytes, ..Self::default() }
    }

    /// What can be told before an object is read, and so before its bitmap is unpacked.
    pub(super) fn of_stated(stated: &Value) -> Self {
        let cost = Self { objects: 1, values: stated.count(), ..Self::default() };
        let Some(data) = stated.get("data") else { return cost };
        let pixels = Bitmap::read_size(&mut Reader::new("", stated)).area();
        let depth = if stated.get("type").and_then(Value::text) == Some("picture") { 4 } else { 1 };
        // Bytes count as the text that they may be written as, so a scene that is written out can be read back.
        let written = data.text().map_or(2 * depth * pixels, str::len);
        cost + Self::each(pixels, 2, depth as u64) + Self::each(written, 0, 1)
    }
}
