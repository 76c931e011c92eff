//! A gate behaves alike in each engine that has them.

use crate::support::{bytes, run, start};
use plash::{Simulation, Value};
use serde_json::{Value as Json, json};

/// Each has run for a second when it is given a gate that opens after half of one.
fn gated() -> [Simulation; 5] {
    let disc = json!({ "x": 0.5, "y": 0.5, "radius": 0.2 });
    let block = json!({ "from": [2, 2, 2], "to": [6, 6, 6] });
    [
        ("ink", json!({}), disc.clone()),
        ("liquid", json!({ "resolution": 10 }), disc.clone()),
        ("ripples", json!({}), disc.clone()),
        ("water", json!({}), disc),
        ("water3d", json!({ "size": [8, 8, 8] }), block),
    ]
    .map(|(engine, options, mut gate)| {
        let mut simulation = start(json!({ "engine": engine, "width": 40, "height": 40, "options": options }));
        run(&mut simulation, 60);
        (gate["type"], gate["opensAfter"]) = ("gate".into(), 0.5.into());
        edit(&mut simulation, gate);
        simulation
    })
}

fn edit(simulation: &mut Simulation, patch: Json) {
    simulation.edit("gate", &Value::from(patch)).unwrap();
}

fn is_open_after(simulation: &mut Simulation, frames: usize) -> bool {
    run(simulation, frames);
    !bytes(simulation, "walls").contains(&1)
}

#[test]
fn a_timer_counts_from_when_its_gate_was_added_through_edits_and_saves() {
    for mut simulation in gated() {
        assert!(!is_open_after(&mut simulation, 20), "{simulation:?}");
        edit(&mut simulation, json!({ "color": "#f00" }));
        let mut loaded = Simulation::load(&simulation.save()).unwrap();
        assert!(!is_open_after(&mut loaded, 5) && is_open_after(&mut loaded, 10), "{simulation:?}");
    }
}

#[test]
fn a_gate_that_is_shut_again_stays_shut_until_it_gets_a_new_timer() {
    for mut simulation in gated() {
        edit(&mut simulation, json!({ "open": true }));
        edit(&mut simulation, json!({ "open": false }));
        assert!(!is_open_after(&mut simulation, 60), "{simulation:?}");
        edit(&mut simulation, json!({ "opensAfter": 0.25 }));
        assert!(!is_open_after(&mut simulation, 10) && is_open_after(&mut simulation, 10), "{simulation:?}");
    }
}
