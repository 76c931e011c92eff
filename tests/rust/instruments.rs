//! Sensors, samples, forces and views, in both the engines that have them.

use crate::support::{self, run, start, with};
use plash::{Simulation, Splat};
use serde_json::{Value as Json, json};

fn block(role: &str, sides: [f64; 4], more: Json) -> Json {
    with(support::block(role, sides), more)
}

fn square(engine: &str, options: Json, objects: &[Json]) -> Simulation {
    start(json!({ "engine": engine, "width": 160, "height": 160, "options": options, "objects": objects }))
}

#[track_caller]
fn assert_within(actual: f32, expected: f32, share: f32) {
    assert!((actual / expected - 1.0).abs() <= share, "{actual} is not within {share} of {expected}");
}

#[test]
fn a_sensor_counts_what_walls_leave_and_lists_its_bodies() {
    let objects = [
        block("wall", [0.0, 0.8, 0.4, 1.0], json!({})),
        block("pool", [0.0, 0.5, 1.0, 1.0], json!({ "material": "oil" })),
        block("sensor", [-1.0, 0.2, 0.4, 1.0], json!({ "id": "left" })),
        block("sensor", [0.5, 0.0, 1.0, 1.0], json!({ "material": "water" })),
        json!({ "type": "body", "id": "ball", "x": 0.8, "y": 0.2, "radius": 0.05 }),
    ];
    let mut simulation = square("liquid", json!({ "resolution": 40 }), &objects);
    let [left, right] = &simulation.sensors()[..] else { panic!() };
    assert_within(left.share, 0.5, 0.02);
    assert_within(left.volume, 0.12, 0.02);
    assert_eq!(
        (left.id.as_deref(), left.bodies.len(), right.volume, &right.bodies[..]),
        (Some("left"), 0, 0.0, &["ball".to_owned()][..])
    );
    assert_eq!(
        [0.6, 0.3].map(|y| simulation.sample(0.2, y).unwrap().material().map(String::from)),
        [Some("oil".into()), None]
    );
    for count in 2..=64 {
        assert_eq!(simulation.edit(&count.to_string(), &objects[3].clone().into()).is_err(), count == 64);
    }
}

#[test]
fn a_gauge_that_has_never_stepped_has_its_pressure() {
    let simulation = square("liquid", json!({ "resolution": 40, "level": 0.6 }), &[]);
    assert_within(simulation.sample(0.5, 0.9).unwrap().pressure.unwrap(), 8.0 * 0.5, 0.02);
}

#[test]
fn a_thin_dam_bears_the_water_on_one_side() {
    let objects =
        [block("wall", [0.5, 0.2, 0.51, 1.0], json!({ "id": "dam" })), block("pool", [0.0, 0.4, 0.5, 1.0], json!({}))];
    let mut simulation = square("liquid", json!({ "resolution": 40 }), &objects);
    run(&mut simulation, 60);
    let (force, thrust) = (simulation.force("dam").unwrap(), 8.0 * 0.6 * 0.6 / 2.0);
    assert_within(force.fx, thrust, 0.02);
    // It acts a third of the way up the water, which is 0.2 under the dam's middle.
    assert_within(force.torque, -0.2 * thrust, 0.03);
    let [wet, dry] = [0.498, 0.514].map(|x| simulation.sample(x, 0.9).unwrap().pressure.unwrap());
    assert!((wet - 4.0).abs() < 0.08 && dry.abs() < 0.01, "{wet}, {dry}");
    assert_eq!(Simulation::load(&simulation.save()).unwrap().force("dam"), Ok(force));
    assert!(simulation.force("dan").unwrap_err().message().contains("Did you mean \"dam\""));
}

#[test]
fn the_walls_of_a_channel_bear_the_shear_of_poiseuilles_flow() {
    let objects = [
        json!({ "type": "edge", "side": "left", "mode": "inflow", "vx": 0.1 }),
        json!({ "type": "edge", "side": "right", "mode": "open" }),
        block("wall", [0.0, 0.0, 1.0, 0.29], json!({})),
        block("wall", [0.0, 0.71, 1.0, 1.0], json!({})),
        block("wall", [0.5, 0.71, 0.9, 1.0], json!({ "id": "strip" })),
    ];
    let mut simulation = square("ink", json!({ "viscosity": 0.02, "vorticity": 0, "velocityFade": 0 }), &objects);
    run(&mut simulation, 240);
    let (shear, pressure) = (6.0 * 0.02 * 0.1 / 0.42, |x: f32| simulation.sample(x, 0.5).unwrap().pressure.unwrap());
    assert_within(simulation.force("strip").unwrap().fx, shear * 0.4, 0.05);
    assert_within(pressure(0.5) - pressure(0.8), 2.0 * shear * 0.3 / 0.42, 0.05);
}

#[test]
fn an_ink_sensor_has_the_mean_density_and_the_heat() {
    let mut simulation = square("ink", json!({ "buoyancy": 1 }), &[block("sensor", [0.0, 0.0, 0.5, 1.0], json!({}))]);
    simulation.inject(&Splat::at(0.5, 0.5).radius(0.2)).unwrap();
    let total = simulation.field("density").unwrap().data.floats().iter().sum::<f32>() / (160.0 * 160.0);
    let reading = simulation.sensors().remove(0);
    assert_within(reading.volume, total / 2.0, 0.001);
    assert_within(reading.share, total, 0.001);
    assert_within(reading.temperature, total, 0.05);
}

#[test]
fn each_view_of_a_liquid_shows_its_quantity_under_a_legend() {
    let objects = [block("pool", [0.0, 0.3, 1.0, 1.0], json!({})), block("heater", [0.6, 0.8, 1.0, 1.0], json!({}))];
    let mut simulation = square("liquid", json!({ "resolution": 32 }), &objects);
    run(&mut simulation, 60);
    assert!(simulation.sample(0.8, 0.9).unwrap().temperature.unwrap() > 0.6);
    let mut reds = |options: Json| {
        simulation.configure(&options.into()).unwrap();
        [[130, 60], [130, 150], [20, 100], [7, 145]].map(|[x, y]| simulation.render()[4 * (160 * y + x)])
    };
    let [shallow, deep, _, legend] = reds(json!({ "view": "pressure" }));
    assert!(shallow < 60 && deep > 220 && legend > 150, "{shallow}, {deep}");
    let [_, warm, cold, _] = reds(json!({ "view": "temperature" }));
    assert!(warm > 200 && cold < 30, "{warm}, {cold}");
    simulation.inject(&Splat::at(0.8, 0.5).amount(0.0).radius(0.2).velocity([1.0, 0.0])).unwrap();
    run(&mut simulation, 1);
    let mut whites = |options: Json| {
        simulation.configure(&options.into()).unwrap();
        simulation.render().chunks(4).filter(|pixel| pixel[..3].iter().all(|&channel| channel > 245)).count()
    };
    assert!(whites(json!({ "view": "speed", "arrows": true })) > whites(json!({ "arrows": false })) + 30);
}
