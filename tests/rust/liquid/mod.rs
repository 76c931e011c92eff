//! The engine `liquid`. Its comparisons with theory and experiment are in `tools/validation/liquid.mjs`.

mod bodies;
mod drinks;
mod energy;
mod gauges;
mod joints;
mod layers;
mod materials;
mod motion;
mod objects;
mod picture;
mod resizing;
mod sleep;
mod touching;
mod wave;

use crate::support::{block, built_in, configure, edit, figure, floats, pixels, run, start, with};
use plash::{BodyState, Simulation, Splat};
use serde_json::{Value as Json, json};

const SIDE: usize = 160;

/// A square tank of 40 cells a side.
fn tank(options: Json, objects: &[Json]) -> Simulation {
    tank_of(40, options, objects)
}

fn tank_of(resolution: u32, mut options: Json, objects: &[Json]) -> Simulation {
    options["resolution"] = resolution.into();
    start(
        json!({ "engine": "liquid", "width": SIDE, "height": SIDE, "seed": 1, "options": options, "objects": objects }),
    )
}

/// The scene `gauge`, with more options.
fn gauge(size: [usize; 2], options: Json, objects: &[Json]) -> Simulation {
    varied("gauge", size, options, objects)
}

/// A built-in scene, with more options and objects.
fn varied(name: &str, [width, height]: [usize; 2], options: Json, more: &[Json]) -> Simulation {
    let scene = built_in(name);
    let options = with(scene["options"].clone(), options);
    let objects = [scene["objects"].as_array().map_or(&[][..], Vec::as_slice), more].concat();
    start(with(scene, json!({ "width": width, "height": height, "seed": 1, "options": options, "objects": objects })))
}

/// Walls that leave only a shape free.
fn hollow(shape: Json) -> [Json; 2] {
    [block("wall", [-1.0, -1.0, 2.0, 2.0]), with(shape, json!({ "type": "wall", "erase": true }))]
}

/// A save of it shows the same picture, now and after some frames.
#[track_caller]
fn assert_saves_exactly(simulation: &mut Simulation) {
    let mut copy = Simulation::load(&simulation.save()).unwrap();
    for _ in 0..3 {
        assert!(copy.render() == simulation.render(), "at {} s", simulation.stats().time);
        run(simulation, 7);
        run(&mut copy, 7);
    }
}

fn first(simulation: &Simulation) -> BodyState {
    simulation.bodies().remove(0)
}

fn disc(role: &str, [x, y, radius]: [f64; 3]) -> Json {
    json!({ "type": role, "x": x, "y": y, "radius": radius })
}

fn weighing(density: f64, body: Json) -> Json {
    with(body, json!({ "density": density }))
}

/// The liquid that is drawn where `is_counted` says, given a point in fractions, as a share of the picture.
fn drawn(simulation: &Simulation, is_counted: impl Fn(f64, f64) -> bool) -> f64 {
    let (width, height) = (simulation.width(), simulation.height());
    let at =
        |pixel: usize| (((pixel % width) as f64 + 0.5) / width as f64, ((pixel / width) as f64 + 0.5) / height as f64);
    let counted =
        floats(simulation, "liquid").into_iter().enumerate().filter(|&(pixel, _)| is_counted(at(pixel).0, at(pixel).1));
    counted.map(|(_, cover)| f64::from(cover)).sum::<f64>() / (width * height) as f64
}

/// Keeps it from sleeping, and from being calmed, without touching it.
fn keep_awake(simulation: &mut Simulation, seconds: usize) {
    for _ in 0..2 * seconds {
        simulation.inject(&Splat::at(0.0, 0.0).amount(0.0)).unwrap();
        run(simulation, 30);
    }
}

#[track_caller]
fn settle(simulation: &mut Simulation, seconds: usize) {
    for _ in 0..seconds {
        run(simulation, 60);
    }
    assert!(simulation.stats().asleep, "awake after {seconds} s");
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
