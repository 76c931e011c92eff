//! Scenes in whole pixels, and ways to look at water.

use crate::support::{FRAME, bytes, start};
pub use crate::support::{configure, edit};
use plash::{FieldData, Simulation};
use serde_json::{Value as Json, json};

/// A picture's size, which turns boxes of pixels into objects.
#[derive(Clone, Copy)]
pub struct Stage(pub usize, pub usize);

impl Stage {
    /// `keys` with a rectangle from `left` and `top` up to `right` and `bottom`.
    pub fn block(self, [left, top, right, bottom]: [usize; 4], mut keys: Json) -> Json {
        keys["shape"] = "rectangle".into();
        for (key, pixel, side) in
            [("left", left, self.0), ("top", top, self.1), ("right", right, self.0), ("bottom", bottom, self.1)]
        {
            keys[key] = (pixel as f64 / side as f64).into();
        }
        keys
    }

    pub fn wall(self, pixels: [usize; 4]) -> Json {
        self.block(pixels, json!({ "type": "wall" }))
    }

    pub fn pool(self, pixels: [usize; 4]) -> Json {
        self.block(pixels, json!({ "type": "pool" }))
    }

    pub fn start(self, seed: u32, options: Json, objects: &[Json]) -> Simulation {
        start(json!({
            "engine": "water", "width": self.0, "height": self.1, "seed": seed, "options": options, "objects": objects
        }))
    }

    /// Under the simple rule, at a tick a frame.
    pub fn simple(self, seed: u32, objects: &[Json]) -> Simulation {
        self.start(seed, json!({ "pressure": false, "tickRate": 60 }), objects)
    }

    pub fn with(self, pressure: bool, objects: &[Json]) -> Simulation {
        self.start(1, json!({ "pressure": pressure }), objects)
    }
}

pub fn figure(simulation: &Simulation, name: &str) -> usize {
    simulation.stats().figure(name).unwrap() as usize
}

/// The column and row of each pixel of water, in rows from the top.
pub fn wet(simulation: &Simulation) -> Vec<(usize, usize)> {
    let (water, width) = (bytes(simulation, "water"), simulation.width());
    (0..water.len()).filter(|&index| water[index] == 1).map(|index| (index % width, index / width)).collect()
}

pub fn count(simulation: &Simulation, is_counted: impl Fn(usize, usize) -> bool) -> usize {
    wet(simulation).into_iter().filter(|&(x, y)| is_counted(x, y)).count()
}

pub fn set_pixels(simulation: &mut Simulation, field: &str, is_set: impl Fn(usize, usize) -> bool) {
    let width = simulation.width();
    let data = (0..width * simulation.height()).map(|index| is_set(index % width, index / width).into());
    simulation.set_field(field, &FieldData::Bytes(data.collect())).unwrap();
}

pub fn pixel(simulation: &mut Simulation, (x, y): (usize, usize)) -> [u8; 4] {
    crate::support::pixel(simulation, x, y)
}

/// Runs until the water sleeps, which must be within `seconds`.
#[track_caller]
pub fn settle(simulation: &mut Simulation, seconds: usize) {
    let slept = (0..seconds * 60).any(|_| simulation.step(FRAME).is_ok() && simulation.stats().asleep);
    assert!(slept, "still awake after {seconds} s");
}

/// Where the array `key` lies in a save.
pub fn saved_range(save: &[u8], key: &str) -> std::ops::Range<usize> {
    let marker = [key.as_bytes(), &[4]].concat();
    let start = save.windows(marker.len()).rposition(|window| window == marker).unwrap() + marker.len() + 4;
    start..start + u32::from_le_bytes(save[start - 4..start].try_into().unwrap()) as usize
}

/// A save with the array `key` changed, and its checksum made good.
pub fn tampered(simulation: &Simulation, key: &str, change: impl FnOnce(&mut [[u8; 4]])) -> Vec<u8> {
    let mut save = simulation.save();
    let range = saved_range(&save, key);
    change(save[range].as_chunks_mut().0);
    save.truncate(save.len() - 4);
    let sum = save.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    [save, sum.to_le_bytes().into()].concat()
}

/// The column and row of each particle, in list order.
pub fn list(simulation: &Simulation) -> Vec<(usize, usize)> {
    let (save, stride) = (simulation.save(), simulation.width() + 2);
    let places = save[saved_range(&save, "places")].as_chunks().0.iter().map(|&place| u32::from_le_bytes(place));
    places.map(|place| (place as usize % stride - 1, place as usize / stride - 1)).collect()
}
