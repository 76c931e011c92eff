//! A resize loses no water. What has no room waits until there is some.

use super::tools::*;
use crate::support::{built_in, bytes, run, start};
use plash::Simulation;
use serde_json::json;

const STAGE: Stage = Stage(40, 40);

/// 1200 particles in a picture that has shrunk to 400 pixels.
fn overfull(pressure: bool) -> Simulation {
    let mut simulation = STAGE.with(pressure, &[STAGE.pool([0, 10, 40, 40])]);
    simulation.resize(20, 20).unwrap();
    assert_eq!((wet(&simulation).len(), figure(&simulation, "particles"), figure(&simulation, "lost")), (400, 1200, 0));
    simulation
}

#[test]
fn a_phone_that_is_turned_again_and_again_keeps_every_particle() {
    for pressure in [false, true] {
        let mut scene = built_in("water");
        (scene["width"], scene["height"], scene["options"]) = (800.into(), 450.into(), json!({ "pressure": pressure }));
        let mut simulation = start(scene);
        let all = figure(&simulation, "particles");
        for (width, height) in
            [(360, 203), (800, 450), (390, 844), (844, 390), (1, 1), (3, 900), (360, 203), (800, 450)]
        {
            simulation.resize(width, height).unwrap();
            let room = bytes(&simulation, "walls").iter().filter(|&&wall| wall == 0).count();
            // A narrow picture's walls cut it into parts, of which some may overflow while others have room.
            assert!(width < 10 || wet(&simulation).len() == all.min(room), "{width} × {height}");
            run(&mut simulation, 2);
            assert_eq!((figure(&simulation, "particles"), figure(&simulation, "lost")), (all, 0), "{width} × {height}");
        }
        assert_eq!(wet(&simulation).len(), all);
    }
}

#[test]
fn water_goes_back_to_where_it_was_after_the_picture_has_collapsed() {
    let mut simulation = STAGE.with(true, &[STAGE.wall([20, 0, 22, 40]), STAGE.pool([0, 20, 20, 40])]);
    simulation.resize(1, 1).unwrap();
    simulation.resize(40, 40).unwrap();
    assert_eq!(wet(&simulation).len(), 400);
    // The one that held the only pixel has forgotten.
    assert!(count(&simulation, |x, y| x < 20 && y >= 20) >= 399);
}

#[test]
fn water_that_waits_can_sleep_and_be_drained() {
    for pressure in [false, true] {
        let mut simulation = overfull(pressure);
        settle(&mut simulation, 5);
        assert_eq!(figure(&simulation, "particles"), 1200);
        edit(&mut simulation, "drain", STAGE.block([0, 36, 40, 40], json!({ "type": "drain" })));
        settle(&mut simulation, 20);
        simulation.resize(40, 40).unwrap();
        assert_eq!((figure(&simulation, "particles"), figure(&simulation, "lost")), (0, 0));
    }
}

#[test]
fn water_that_waits_is_recoloured_and_replaced_with_the_rest() {
    let mut simulation = overfull(false);
    configure(&mut simulation, json!({ "colors": ["#ff0000"] }));
    simulation.resize(40, 40).unwrap();
    assert!(wet(&simulation).into_iter().all(|at| pixel(&mut simulation, at) == [255, 0, 0, 255]));
    let mut simulation = overfull(false);
    set_pixels(&mut simulation, "water", |_, y| y == 19);
    assert_eq!(figure(&simulation, "particles"), 20);
}

#[test]
fn a_save_holds_the_water_that_waits() {
    for pressure in [false, true] {
        let mut original = overfull(pressure);
        for (word, lie) in [(0, u32::MAX), (0, 0), (1, f32::NAN.to_bits()), (2, 1.5_f32.to_bits())] {
            let save = tampered(&original, "overflow", |words| words[word] = lie.to_le_bytes());
            assert!(Simulation::load(&save).unwrap_err().message().contains("overflow"));
        }
        let mut loaded = Simulation::load(&original.save()).unwrap();
        for simulation in [&mut original, &mut loaded] {
            run(simulation, 5);
            simulation.resize(50, 30).unwrap();
            run(simulation, 5);
        }
        assert!(wet(&loaded).len() == 1200 && original.save() == loaded.save());
    }
}
