//! Saving, loading, and saves that lie.

use super::tools::*;
use crate::support::run;
use plash::{Simulation, Splat};
use serde_json::json;

fn busy(pressure: bool) -> Simulation {
    let stage = Stage(90, 70);
    let objects = [
        stage.block([0, 30, 60, 31], json!({ "type": "gate", "opensAfter": 0.7 })),
        stage.block([70, 0, 80, 4], json!({ "type": "source", "id": "tap", "rate": 333, "vx": -1 })),
        stage.block([0, 66, 20, 70], json!({ "type": "drain", "feeds": "tap" })),
        stage.pool([0, 55, 90, 70]),
        json!({ "type": "fill", "x": 0.3, "y": 0.1, "count": 900, "fastForward": 2 }),
        json!({ "type": "edge", "side": "right", "mode": "open" }),
    ];
    stage.start(5, json!({ "pressure": pressure, "trail": 0.3 }), &objects)
}

#[test]
fn a_loaded_save_continues_to_the_same_bytes_whether_or_not_it_is_drawn() {
    for pressure in [false, true] {
        let (mut unbroken, mut broken) = (busy(pressure), busy(pressure));
        for round in 0..40 {
            broken = Simulation::load(&broken.save()).unwrap();
            broken.render();
            for simulation in [&mut unbroken, &mut broken] {
                if round == 20 {
                    simulation.inject(&Splat::at(0.5, 0.8).velocity([2.0, -1.0])).unwrap();
                }
                simulation.step(0.0713).unwrap();
            }
            assert!(unbroken.save() == broken.save(), "pressure {pressure}, round {round}");
        }
        assert!(unbroken.render() == broken.render());
    }
}

#[test]
fn impossible_state_is_refused() {
    let mut simulation = busy(true);
    run(&mut simulation, 10);
    let in_the_gate = 31 * 92 + 5_u32;
    for (key, index, word) in [
        ("places", 0, u32::MAX.to_le_bytes()),
        ("places", 0, (2 * 92 - 1_u32).to_le_bytes()),
        ("places", 0, in_the_gate.to_le_bytes()),
        ("progress", 5, [255; 4]),
        ("motions", 2, f32::NAN.to_le_bytes()),
        ("motions", 0, 1e9_f32.to_le_bytes()),
        ("pressure", 300, f32::INFINITY.to_le_bytes()),
    ] {
        let error = Simulation::load(&tampered(&simulation, key, |words| words[index] = word)).err().unwrap();
        assert!(error.message().contains(key), "{error}");
    }
    assert!(Simulation::load(&tampered(&simulation, "places", |places| places[1] = places[0])).is_err());
}

#[test]
fn the_wildest_state_that_is_accepted_runs() {
    let mut simulation = busy(true);
    run(&mut simulation, 45);
    for (key, size) in [("motions", 24.0_f32), ("pressure", 1e12), ("states", f32::MAX)] {
        let save = tampered(&simulation, key, |words| {
            for (index, word) in words.iter_mut().enumerate() {
                *word = if index % 7 < 3 { size } else { -size }.to_le_bytes();
            }
        });
        let mut loaded = Simulation::load(&save).unwrap();
        run(&mut loaded, 30);
        assert!(Simulation::load(&loaded.save()).unwrap().render() == loaded.render(), "{key}");
    }
}
