//! Taps, drains, edges, gates and fills.

use super::tools::*;
use crate::support::{bytes, run};
use plash::{Simulation, Value};
use serde_json::{Value as Json, json};

const STAGE: Stage = Stage(60, 60);

fn floor_gate(row: usize, mut keys: Json) -> Json {
    keys["type"] = "gate".into();
    STAGE.block([0, row, 60, row + 1], keys)
}

fn is_shut(simulation: &Simulation, row: usize) -> bool {
    bytes(simulation, "walls")[row * 60] == 1
}

#[test]
fn a_tap_pours_at_its_rate_while_it_is_on() {
    for pressure in [false, true] {
        let tap = json!({ "type": "source", "id": "tap", "x": 0.5, "y": 0.1, "radius": 0.08, "rate": 250 });
        let mut simulation = STAGE.with(pressure, &[tap]);
        run(&mut simulation, 120);
        edit(&mut simulation, "tap", json!({ "on": false }));
        run(&mut simulation, 30);
        assert_eq!(figure(&simulation, "particles"), 500);
    }
}

#[test]
fn a_tap_that_has_filled_its_vessel_lets_it_sleep() {
    for pressure in [false, true] {
        let tap = json!({ "type": "source", "shape": "rectangle", "bottom": 0.2, "rate": 5000 });
        let mut simulation = Stage(20, 20).with(pressure, &[tap]);
        settle(&mut simulation, 10);
        assert_eq!(wet(&simulation).len(), 400);
    }
}

#[test]
fn drains_and_open_edges_take_water_away() {
    let drain = STAGE.block([0, 58, 60, 60], json!({ "type": "drain" }));
    for pressure in [false, true] {
        for exit in [drain.clone(), json!({ "type": "edge", "side": "all", "mode": "open" })] {
            let mut simulation = STAGE.with(pressure, &[exit, STAGE.pool([0, 0, 60, 20])]);
            settle(&mut simulation, 5);
            assert_eq!(
                (figure(&simulation, "particles"), figure(&simulation, "lost"), wet(&simulation).len()),
                (0, 0, 0)
            );
        }
    }
}

#[test]
fn a_drain_that_feeds_a_source_keeps_every_particle_in_the_picture() {
    for pressure in [false, true] {
        let drain = STAGE.block([0, 57, 60, 60], json!({ "type": "drain", "feeds": "tap" }));
        let tap = STAGE.block([20, 0, 40, 4], json!({ "type": "source", "id": "tap", "rate": 300 }));
        let mut simulation = STAGE.with(pressure, &[drain, tap, STAGE.pool([0, 50, 60, 60])]);
        for _ in 0..10 {
            run(&mut simulation, 20);
            assert_eq!(wet(&simulation).len(), 600);
            assert!(count(&simulation, |_, y| y < 30) > 10);
        }
        edit(&mut simulation, "tap", json!({ "on": false }));
        settle(&mut simulation, 30);
    }
}

#[test]
fn a_timer_opens_a_gate_and_keeps_still_water_from_reporting_sleep() {
    let mut simulation = STAGE.with(false, &[floor_gate(30, json!({ "opensAfter": 1 })), STAGE.pool([0, 20, 60, 30])]);
    run(&mut simulation, 59);
    edit(&mut simulation, "unrelated", STAGE.wall([5, 5, 6, 6]));
    assert!(is_shut(&simulation, 30) && !simulation.stats().asleep);
    run(&mut simulation, 2);
    assert!(!is_shut(&simulation, 30));
}

#[test]
fn gates_that_wait_for_rest_open_in_turn_once_the_fill_has_relaxed() {
    for pressure in [false, true] {
        let [upper, lower] = [20, 40].map(|row| floor_gate(row, json!({ "opensWhenRelaxed": true })));
        let fill = json!({ "type": "fill", "x": 0.5, "y": 0, "count": 630 });
        let mut simulation = STAGE.with(pressure, &[upper, lower, fill]);
        for row in [20, 40] {
            while is_shut(&simulation, row) {
                assert!(simulation.stats().time < 60.0);
                simulation.step(1.0 / 360.0).unwrap();
            }
            assert_eq!(count(&simulation, |_, y| (row - 11..row).contains(&y)), 630, "pressure {pressure}");
        }
    }
}

#[test]
fn fast_forwarding_ends_with_the_fill_and_bounds_a_frames_work() {
    let fill = json!({ "type": "fill", "x": 0.5, "y": 0, "count": 20_100, "fastForward": 1000 });
    let mut simulation = Stage(200, 150).with(false, &[fill]);
    while !simulation.stats().asleep {
        let (steps, particles) = (simulation.stats().steps, wet(&simulation).len());
        run(&mut simulation, 1);
        assert!((simulation.stats().steps - steps) as usize * particles <= 2_000_000);
    }
    let stats = simulation.stats();
    assert!(stats.time < 3.0 && stats.steps > 6700);
    configure(&mut simulation, json!({}));
    run(&mut simulation, 1);
    assert_eq!(simulation.stats().steps, stats.steps + 6);
}

#[test]
fn a_press_works_a_gate_and_the_tap_that_names_it() {
    let tap = json!({ "type": "source", "x": 0.5, "y": 0.1, "gate": "gate" });
    let mut simulation = STAGE.with(false, &[floor_gate(30, json!({ "id": "gate" })), tap]);
    assert!(!simulation.press(0.5, 0.8).unwrap());
    settle(&mut simulation, 1);
    assert_eq!(figure(&simulation, "particles"), 0);
    assert!(simulation.press(0.5, 0.53).unwrap());
    edit(&mut simulation, "gate", json!({ "color": "#f00" }));
    run(&mut simulation, 30);
    assert!(!is_shut(&simulation, 30) && figure(&simulation, "particles") > 250);
    edit(&mut simulation, "gate", json!({ "open": false }));
    assert!(is_shut(&simulation, 30));
}

#[test]
fn a_bad_object_is_named_and_changes_nothing() {
    let mut simulation = STAGE.with(false, &[STAGE.pool([0, 20, 60, 30])]);
    let save = simulation.save();
    for (patch, words) in [
        (json!({ "type": "drain", "x": 0, "y": 0, "feeds": "tap" }), "feeds must be the id of a source"),
        (json!({ "type": "source", "x": 0, "y": 0, "gate": "new" }), "gate must be the id of a gate"),
        (json!({ "type": "source", "x": 0, "y": 0, "rate": -1 }), "rate must be a number from 0"),
        (json!({ "type": "fill", "x": 0, "y": 0, "cont": 5 }), "Did you mean \"count\""),
        (json!({ "type": "fill", "x": 2, "y": 0 }), "x must be a number from 0 to 1"),
    ] {
        let error = simulation.edit("new", &Value::from(patch)).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
    assert!(simulation.save() == save);
}
