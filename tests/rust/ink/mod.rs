//! The `ink` engine.

mod backdrop;
mod colour;
mod flow;
mod gradient;
mod looks;
mod objects;
mod walls;

use crate::support::{floats, pixel, start};
use plash::{Simulation, Splat};
use serde_json::{Value as Json, json};

/// With every effect off, then `options`.
fn plain([width, height]: [usize; 2], options: Json, objects: Json) -> Simulation {
    let off = json!({ "vorticity": 0, "densityFade": 0, "velocityFade": 0, "shading": 0, "bloom": 0 });
    let mut simulation =
        start(json!({ "engine": "ink", "width": width, "height": height, "options": off, "objects": objects }));
    simulation.configure(&options.into()).unwrap();
    simulation
}

fn blob(x: f32, y: f32, radius: f32, color: &str) -> Splat {
    Splat::at(x, y).radius(radius).color(color.parse().unwrap())
}

fn jet(x: f32, y: f32, radius: f32, velocity: [f32; 2]) -> Splat {
    Splat::at(x, y).radius(radius).velocity(velocity)
}

fn total(simulation: &Simulation) -> f64 {
    floats(simulation, "density").iter().map(|&density| f64::from(density)).sum()
}

/// The mean of the speed squared.
fn energy(simulation: &Simulation) -> f64 {
    let (u, v) = (floats(simulation, "u"), floats(simulation, "v"));
    u.iter().chain(&v).map(|&speed| f64::from(speed).powi(2)).sum::<f64>() / u.len() as f64
}

fn peak(values: &[f32]) -> f32 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}

/// The ink's centre of mass, in fractions.
fn centre(simulation: &Simulation) -> [f64; 2] {
    let (width, height) = (simulation.width(), simulation.height());
    let moments = floats(simulation, "density").into_iter().enumerate().fold([0.0; 2], |[x, y], (pixel, density)| {
        [
            x + f64::from(density) * ((pixel % width) as f64 + 0.5),
            y + f64::from(density) * ((pixel / width) as f64 + 0.5),
        ]
    });
    [moments[0] / total(simulation) / width as f64, moments[1] / total(simulation) / height as f64]
}
