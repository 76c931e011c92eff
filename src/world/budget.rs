//! What objects take, counted against a scene's limits before it is taken.

use crate::scene::{Bitmap, Reader};
use crate::value::Value;
use std::ops::{Add, Sub};

#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub objects: u64,
    pub bodies: u64,
    /// To pixels or voxels, to lay the objects out once.
    pub visits: u64,
    pub bytes: u64,
    /// Of plain data, as a scene holds them.
    pub values: u64,
}

impl Add for Cost {
    type Output = Self;

    #[inline(never)]
    fn add(self, Self { objects, bodies, visits, bytes, values }: Self) -> Self {
        let (objects, bodies, visits) = (self.objects + objects, self.bodies + bodies, self.visits + visits);
        Self { objects, bodies, visits, bytes: self.bytes + bytes, values: self.values + values }
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, Self { objects, bodies, visits, bytes, values }: Self) -> Self {
        let (objects, bodies, visits) = (self.objects - objects, self.bodies - bodies, self.visits - visits);
        Self { objects, bodies, visits, bytes: self.bytes - bytes, values: self.values - values }
    }
}

impl Cost {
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
