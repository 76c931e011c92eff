//! Short ways to make and read simulations.

use plash::{Simulation, Value};
use serde_json::{Value as Json, json};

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

pub fn pixels(simulation: &mut Simulation) -> Vec<[u8; 4]> {
    simulation.render().as_chunks().0.to_vec()
}

pub fn pixel(simulation: &mut Simulation, x: usize, y: usize) -> [u8; 4] {
    let width = simulation.width();
    simulation.render().as_chunks().0[y * width + x]
}

pub fn figure(simulation: &Simulation, name: &str) -> f64 {
    simulation.stats().figure(name).unwrap()
}

pub fn configure(simulation: &mut Simulation, options: Json) {
    simulation.configure(&options.into()).unwrap();
}

pub fn edit(simulation: &mut Simulation, id: &str, patch: Json) {
    simulation.edit(id, &patch.into()).unwrap();
}

/// An object with more keys.
pub fn with(mut object: Json, more: Json) -> Json {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

pub fn block(role: &str, [left, top, right, bottom]: [f64; 4]) -> Json {
    json!({ "type": role, "shape": "rectangle", "left": left, "top": top, "right": right, "bottom": bottom })
}
