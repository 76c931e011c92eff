//! Long steps, whole and in slices, against the digests that `tests/fixtures/long-steps.json` records for them.

use super::Simulation;
use crate::{Splat, engines};
use serde_json::{Value as Json, json};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/long-steps.json");
/// Many substeps, none, and a plain frame.
const STEPS: [f64; 4] = [0.4, 0.0, 1.0 / 60.0, 0.27];

/// Before each step the scene gets a splat, and the case's next patch for its `paddle`. Gives the saves and the pictures.
fn play(case: &Json, step: &mut dyn FnMut(&mut Simulation, f64)) -> Vec<u8> {
    let (mut simulation, mut trace) = (Simulation::new(&case["scene"].clone().into()).unwrap(), Vec::new());
    for (dt, patch) in STEPS.into_iter().zip(case["moves"].as_array().unwrap()) {
        simulation.inject(&Splat::at(0.375, 0.25).radius(0.125).velocity([1.0, 0.5])).unwrap();
        simulation.edit("paddle", &patch.clone().into()).unwrap();
        step(&mut simulation, dt);
        // A save holds all that `stats` reports.
        trace.extend(simulation.save());
        trace.extend_from_slice(simulation.render());
    }
    trace
}

#[test]
fn a_step_in_slices_gives_the_recorded_bytes() {
    let mut cases: Vec<Json> = serde_json::from_slice(&std::fs::read(FIXTURE).unwrap()).unwrap();
    for name in engines::NAMES {
        assert!(cases.iter().any(|case| case["scene"]["engine"] == *name), "{FIXTURE} has no scene of {name}");
    }
    let mut changed = Vec::new();
    for (index, case) in cases.iter_mut().enumerate() {
        let (engine, mut most_slices) = (case["scene"]["engine"].clone(), 0);
        let whole = play(case, &mut |simulation, dt| simulation.step(dt).unwrap());
        let sliced = play(case, &mut |simulation, dt| {
            let first = simulation.steps;
            simulation.begin_step(dt).unwrap();
            let slices = 1 + (0..).take_while(|_| simulation.step_slice()).count() as u64;
            assert!(simulation.steps - first <= slices, "{engine} took several steps in one slice");
            assert!(!simulation.step_slice());
            most_slices = most_slices.max(slices);
        });
        assert!(most_slices >= 8, "{engine} took only {most_slices} slices");
        assert!(sliced == whole, "{engine}");
        let digest = json!(crate::save::checksum(&sliced));
        if std::mem::replace(&mut case["digest"], digest.clone()) != digest {
            changed.push(format!("case {index}, of {engine}, now has the digest {digest}"));
        }
    }
    assert!(changed.is_empty(), "{changed:#?}\nIf the engine is meant to behave differently, put that in {FIXTURE}");
}
