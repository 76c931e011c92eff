//! The `liquid3d` engine. Its comparisons with theory are in `tests/node/liquid3d.test.mjs`.

mod bodies;
mod objects;
mod picture;

use crate::support::{figure, run, start, with};
use plash::Simulation;
use serde_json::{Value as Json, json};

/// A tank of 1 × 1 × 0.5, coarse unless the options say otherwise.
fn tank(options: Json, objects: Json) -> Simulation {
    let all = with(json!({ "tank": [1, 0.5], "resolution": 16 }), options);
    start(json!({ "engine": "liquid3d", "width": 240, "height": 240, "options": all, "objects": objects }))
}

fn pool(depth: f32) -> Json {
    json!({ "type": "pool", "from": [0, 1.0 - depth, 0], "to": [1, 1, 1] })
}

fn volume(simulation: &Simulation) -> f64 {
    figure(simulation, "volume")
}

#[track_caller]
fn settle(simulation: &mut Simulation) {
    for _ in 0..50 {
        run(simulation, 60);
    }
    assert!(simulation.stats().asleep);
}
