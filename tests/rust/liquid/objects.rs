//! Taps, drains, edges, gates, and walls that move or appear.

use super::*;
use crate::support::FRAME;

#[test]
fn a_tap_pours_at_its_rate_while_its_gate_is_open() {
    let gate = with(block("gate", [0.0, 0.0, 0.05, 0.05]), json!({ "id": "valve", "opensAfter": 1 }));
    let mut simulation =
        tank(json!({}), &[gate, json!({ "type": "source", "x": 0.5, "y": 0.2, "rate": 0.05, "gate": "valve" })]);
    run(&mut simulation, 180);
    assert_near(figure(&simulation, "volume"), 0.1, 0.002);
    assert!(simulation.press(0.02, 0.02).unwrap());
    settle(&mut simulation, 20);
    assert_near(drawn(&simulation, |_, y| y > 0.85), 0.1, 0.003);
}

#[test]
fn a_tap_on_an_open_edge_pours_in() {
    let tap = json!({ "type": "source", "x": 0.5, "y": 0, "radius": 0.05, "rate": 0.05 });
    let mut simulation = tank(json!({}), &[tap, json!({ "type": "edge", "side": "top", "mode": "open" })]);
    run(&mut simulation, 60);
    assert_near(figure(&simulation, "volume"), 0.05, 0.003);
}

#[test]
fn a_tap_with_a_duration_stops_by_itself() {
    let mut simulation = tank(json!({}), &[]);
    run(&mut simulation, 30);
    edit(&mut simulation, "tap", json!({ "type": "source", "x": 0.5, "y": 0.8, "rate": 0.05, "duration": 2 }));
    settle(&mut simulation, 20);
    assert_near(figure(&simulation, "volume"), 0.1, 0.001);
}

#[test]
fn a_tap_that_is_sealed_in_fills_its_box_and_stops() {
    for (y, rate) in [(0.35, 0.05), (0.65, 0.05), (0.5, 100.0)] {
        let vessel =
            with(block("wall", [0.3, 0.3, 0.7, 0.7]), json!({ "shape": "vessel", "lid": true, "thickness": 0.025 }));
        let mut simulation = tank(json!({}), &[vessel, json!({ "type": "source", "x": 0.5, "y": y, "rate": rate })]);
        settle(&mut simulation, 25);
        assert_near(figure(&simulation, "volume"), 0.16, 0.002);
        assert_eq!(drawn(&simulation, |x, y| (x - 0.5).abs().max((y - 0.5).abs()) > 0.22), 0.0);
    }
}

#[test]
fn drains_and_open_edges_take_the_liquid_away() {
    for exit in [
        json!({ "type": "drain", "x": 0.5, "y": 1, "radius": 0.06 }),
        json!({ "type": "edge", "side": "all", "mode": "open" }),
    ] {
        let mut simulation = tank(json!({}), &[exit, block("pool", [0.0, 0.5, 1.0, 1.0])]);
        run(&mut simulation, 600);
        assert!(figure(&simulation, "volume") < 0.02 && figure(&simulation, "lost") == 0.0, "{:?}", simulation.stats());
    }
}

#[test]
fn a_piston_lifts_as_much_as_it_pushes_down() {
    let piston = with(block("wall", [0.0, 0.3, 0.4, 0.4]), json!({ "id": "piston" }));
    let mut simulation =
        tank(json!({}), &[block("wall", [0.4, 0.1, 0.6, 0.85]), piston, block("pool", [0.0, 0.4, 1.0, 1.0])]);
    for frame in 1..=60 {
        let top = 0.3 + 0.2 * f64::from(frame) / 60.0;
        edit(&mut simulation, "piston", json!({ "top": top, "bottom": top + 0.1 }));
        simulation.step(FRAME).unwrap();
    }
    run(&mut simulation, 30);
    assert_near(drawn(&simulation, |x, y| x > 0.6 && y < 0.4), 0.4 * 0.2, 0.005);
    assert_eq!((drawn(&simulation, |x, y| x < 0.4 && y < 0.5), figure(&simulation, "lost")), (0.0, 0.0));
}

#[test]
fn a_paddle_makes_waves() {
    let paddle = with(block("wall", [0.1, 0.4, 0.15, 1.0]), json!({ "id": "paddle" }));
    let mut simulation = tank(json!({}), &[paddle, block("pool", [0.0, 0.7, 1.0, 1.0])]);
    for frame in 1..=12 {
        let left = 0.1 + 0.01 * f64::from(frame);
        edit(&mut simulation, "paddle", json!({ "left": left, "right": left + 0.05 }));
        simulation.step(FRAME).unwrap();
    }
    run(&mut simulation, 12);
    assert!(drawn(&simulation, |x, y| x > 0.4 && y < 0.67) > 0.005);
}

#[test]
fn a_thin_vessel_that_is_carried_fast_keeps_its_liquid() {
    let vessel = |left: f64, top: f64| {
        with(
            block("wall", [left, top, left + 0.3, top + 0.3]),
            json!({ "id": "jar", "shape": "vessel", "lid": true, "thickness": 0.0125 }),
        )
    };
    let mut simulation = tank(json!({}), &[vessel(0.1, 0.6), block("pool", [0.1, 0.75, 0.4, 0.9])]);
    for frame in 1..=10 {
        edit(&mut simulation, "jar", vessel(0.1 + 0.04 * f64::from(frame), 0.6 - 0.04 * f64::from(frame)));
        simulation.step(FRAME).unwrap();
    }
    run(&mut simulation, 120);
    assert_eq!(
        (drawn(&simulation, |x, y| (x - 0.65).abs().max((y - 0.35).abs()) > 0.17), figure(&simulation, "lost")),
        (0.0, 0.0)
    );
    assert_near(drawn(&simulation, |_, _| true), 0.045, 0.003);
}

#[test]
fn a_new_wall_displaces_the_liquid_and_what_is_crushed_is_counted() {
    let mut simulation = tank(json!({}), &[block("pool", [0.0, 0.5, 1.0, 1.0])]);
    let particles = figure(&simulation, "particles");
    edit(&mut simulation, "rock", block("wall", [0.4, 0.7, 0.6, 1.0]));
    run(&mut simulation, 120);
    assert_near(drawn(&simulation, |_, _| true), 0.5, 0.015);
    edit(&mut simulation, "press", block("wall", [0.0, -1.0, 1.0, 0.2]));
    for frame in 1..=70 {
        let bottom = 0.2 + 0.01 * f64::from(frame);
        edit(&mut simulation, "press", json!({ "top": bottom - 1.2, "bottom": bottom }));
        simulation.step(FRAME).unwrap();
    }
    settle(&mut simulation, 20);
    assert_near(figure(&simulation, "volume"), 0.08, 0.006);
    assert_eq!(figure(&simulation, "particles") + figure(&simulation, "lost"), particles);
}

#[test]
fn a_vessel_that_carries_takes_its_liquid_along_and_may_change_its_shape() {
    let sides = |left: f32| json!({ "left": left, "right": left + 0.2 });
    let mut simulation = crate::support::start(json!({
        "engine": "liquid", "width": 200, "height": 200, "options": { "resolution": 50 },
        "objects": [
            { "type": "wall", "id": "cup", "shape": "vessel", "left": 0.1, "right": 0.3, "top": 0.4, "bottom": 0.7, "carries": true },
            { "type": "pool", "shape": "rectangle", "left": 0.1, "right": 0.3, "top": 0.5, "bottom": 0.7 },
        ],
    }));
    for left in [0.2, 0.7] {
        simulation.edit("cup", &sides(left).into()).unwrap();
        for frames in [0, 20] {
            crate::support::run(&mut simulation, frames);
            let density = |x: f32, y: f32| simulation.sample(left + x, y).unwrap().density.round();
            assert_eq!([density(0.02, 0.55), density(0.18, 0.55), density(0.1, 0.45)], [1.0, 1.0, 0.0]);
        }
    }
    let disc =
        json!({ "shape": "circle", "x": 0.2, "y": 0.2, "left": null, "right": null, "top": null, "bottom": null });
    simulation.edit("cup", &disc.into()).unwrap();
    assert!(simulation.edit("cup", &json!({ "left": null }).into()).is_err());
}
