//! Short ways to make and read simulations.

use plash::{Simulation, Value};
use serde_json::Value as Json;

pub const FRAME: f64 = 1.0 / 60.0;

pub fn start(scene: Json) -> Simulation {
    Simulation::new(&Value::from(scene)).unwrap()
}

fn read_json(path: &str) -> Json {
    serde_json::from_slice(&std::fs::read(format!("{}/{path}.json", env!("CARGO_MANIFEST_DIR"))).unwrap()).unwrap()
}

pub fn built_in(name: &str) -> Json {
    read_json(&format!("www/scenes/{name}"))
}

/// Published figures. Each file names its source.
pub fn reference(name: &str) -> Json {
    read_json(&format!("tests/reference/{name}"))
}

pub fn run(simulation: &mut Simulation, frames: usize) {
    for _ in 0..frames {
        simulation.step(FRAME).unwrap();
    }
}

pub fn floats(simulation: &Simulation, field: &str) -> Vec<f32> {
    simulation.field(field).unwrap().data.floats().to_vec()
}

pub fn bytes(simulation: &Simulation, field: &str) -> Vec<u8> {
    simulation.field(field).unwrap().data.bytes().to_vec()
}
