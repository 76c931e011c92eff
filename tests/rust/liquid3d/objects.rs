use super::{pool, settle, tank, volume};
use crate::support::{floats, run};
use plash::{Simulation, Splat};
use serde_json::json;

#[test]
fn a_pool_has_the_volume_that_is_stated_and_the_columns_add_up_to_it() {
    for (depth, resolution) in [(0.3, 13), (0.47, 16), (0.81, 24)] {
        let simulation = tank(json!({ "resolution": resolution }), json!([pool(depth), pool(0.2)]));
        let depths = floats(&simulation, "depth");
        assert!((volume(&simulation) / f64::from(0.5 * depth) - 1.0).abs() < 0.01, "{}", volume(&simulation));
        assert!((f64::from(depths.iter().sum::<f32>() / depths.len() as f32 * 0.5) - volume(&simulation)).abs() < 1e-4);
    }
}

#[test]
fn a_column_collapses_settles_flat_and_sleeps_until_gravity_turns() {
    let mut simulation = tank(json!({}), json!([{ "type": "pool", "from": [0, 0.2, 0], "to": [0.5, 1, 1] }]));
    settle(&mut simulation);
    let (depths, steps) = (floats(&simulation, "depth"), simulation.stats().steps);
    for quarter in 0..4 {
        let columns = depths.iter().enumerate().filter(|(index, _)| index % 16 / 4 == quarter);
        assert!((columns.map(|(_, depth)| depth).sum::<f32>() / 32.0 - 0.4).abs() < 0.012);
    }
    simulation.configure(&json!({ "yaw": 10, "colors": ["#f00"] }).into()).unwrap();
    run(&mut simulation, 5);
    assert_eq!(simulation.stats().steps, steps);
    simulation.configure(&json!({ "gravityAngle": 90, "gravityHeading": 90 }).into()).unwrap();
    run(&mut simulation, 900);
    let (front, back) = (
        floats(&simulation, "depth")[..64].iter().sum::<f32>(),
        floats(&simulation, "depth")[112..].iter().sum::<f32>(),
    );
    assert!(front < 1.0 && back > 15.0, "{front} {back}");
}

#[test]
fn liquid_falls_from_the_lid_and_leaves_no_film_on_the_glass() {
    let mut simulation =
        tank(json!({ "yaw": 0, "pitch": 5 }), json!([{ "type": "pool", "from": [0, 0, 0], "to": [1, 0.3, 1] }]));
    run(&mut simulation, 18);
    assert_eq!(simulation.sample(0.5, 0.2).unwrap().density, 0.0);
    run(&mut simulation, 600);
    let empty = tank(json!({ "yaw": 0, "pitch": 5 }), json!([])).render()[..240 * 120 * 4].to_vec();
    assert!(simulation.render()[..empty.len()] == empty);
}

#[test]
fn a_tap_keeps_its_rate_and_a_drain_takes_it_all_away() {
    let tap =
        json!({ "type": "source", "shape": "sphere", "at": [0.5, 0.2, 0.5], "rate": 0.04, "vy": 1.5, "duration": 2 });
    let mut simulation = tank(json!({}), json!([tap]));
    run(&mut simulation, 180);
    assert!((volume(&simulation) / 0.08 - 1.0).abs() < 0.02, "{}", volume(&simulation));
    simulation.edit("plug", &json!({ "type": "drain", "from": [0, 0.99, 0], "to": [1, 1, 1] }).into()).unwrap();
    run(&mut simulation, 120);
    assert!(volume(&simulation) < 1e-3);
}

#[test]
fn a_tap_with_no_room_stops_and_the_tank_sleeps() {
    let tap = json!({ "type": "source", "from": [0.1, 0.6, 0.2], "to": [0.3, 0.9, 0.8], "rate": 0.1 });
    let partition = json!({ "type": "wall", "from": [0.5, 0, 0], "to": [0.6, 1, 1] });
    for (objects, room) in [(json!([tap]), 0.5), (json!([tap, partition]), 0.25)] {
        let mut simulation = tank(json!({ "resolution": 12 }), objects);
        settle(&mut simulation);
        assert!((0.92..1.06).contains(&(volume(&simulation) / room)), "{} of {room}", volume(&simulation));
    }
}

#[test]
fn a_new_wall_pushes_liquid_aside_and_loses_only_what_has_no_room() {
    let mut simulation = tank(json!({}), json!([pool(0.5)]));
    let block = |right: f32| json!({ "type": "wall", "from": [0, 0, 0], "to": [right, 1, 1] }).into();
    simulation.edit("block", &block(0.3)).unwrap();
    run(&mut simulation, 300);
    assert!((volume(&simulation) - 0.25).abs() < 1e-3 && floats(&simulation, "depth")[1] == 0.0);
    assert!((simulation.sample(0.6, 0.42).unwrap().density) == 1.0);
    simulation.edit("block", &block(0.75)).unwrap();
    assert!((volume(&simulation) - 0.125).abs() < 0.005 && simulation.stats().figure("lost").unwrap() > 1000.0);
}

#[test]
fn another_resolution_or_size_keeps_the_liquid() {
    let mut simulation = tank(json!({}), json!([pool(0.4)]));
    for resolution in [25, 9, 16] {
        simulation.configure(&json!({ "resolution": resolution }).into()).unwrap();
        simulation.resize(50 + resolution, 300).unwrap();
        run(&mut simulation, 30);
        assert!((volume(&simulation) - 0.2).abs() < 2e-3 && simulation.stats().time > 0.4);
    }
}

#[test]
fn a_splat_pours_in_the_tank_stirs_what_it_meets_and_does_nothing_outside() {
    let mut simulation = tank(json!({ "yaw": 0 }), json!([pool(0.4)]));
    let before = volume(&simulation);
    simulation.inject(&Splat::at(0.01, 0.5)).unwrap();
    simulation.inject(&Splat::at(0.5, 0.7).amount(0.0).velocity([-1.0, 0.0])).unwrap();
    assert!(volume(&simulation) == before && simulation.sample(0.5, 0.7).unwrap().vx < -0.2);
    simulation.inject(&Splat::at(0.5, 0.35).radius(0.08)).unwrap();
    assert!(volume(&simulation) > before + 0.003 && simulation.sample(0.5, 0.35).unwrap().density == 1.0);
}

#[test]
fn acceleration_is_across_the_picture_however_the_camera_has_turned() {
    for (yaw, is_right_deeper) in [(0, false), (180, true)] {
        let mut simulation = tank(json!({ "yaw": yaw }), json!([pool(0.4)]));
        simulation.accelerate(3.0, 0.0).unwrap();
        run(&mut simulation, 30);
        let depths = floats(&simulation, "depth");
        assert!((depths[15] - depths[0]) * if is_right_deeper { 1.0 } else { -1.0 } > 0.2);
    }
}

#[test]
fn a_bad_scene_is_refused_by_its_cause() {
    let wall = json!({ "type": "wall", "from": [0, 0, 0], "to": [0.1, 0.1, 0.1] });
    for (options, objects, cause) in [
        (json!({ "tank": [4, 4], "resolution": 60 }), json!([]), "at most 524288 cells"),
        (json!({ "tank": [1] }), json!([]), "options.tank must be a list of 2 numbers"),
        (json!({}), json!([{ "type": "body", "shape": "sphere" }]), "at is missing"),
        (json!({}), json!([{ "type": "pool", "from": [0, 1, 0], "to": [1, 0.5, 1] }]), "to must be greater than from"),
        (json!({}), json!([{ "type": "pool", "from": [0, 0, 0], "to": [40, 20, 20] }]), "from -1 to 2"),
        (json!({}), json!(vec![wall; 65]), "at most 64 objects"),
    ] {
        let error = Simulation::new(&json!({ "engine": "liquid3d", "options": options, "objects": objects }).into())
            .unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
    // Each of the two is allowed its whole range while the other has its default.
    let mut simulation = tank(json!({ "tank": [0.2, 0.2] }), json!([]));
    simulation.configure(&json!({ "resolution": 68 }).into()).unwrap();
    assert!(simulation.configure(&json!({ "tank": [4, 4] }).into()).is_err());
    assert_eq!(simulation.field("depth").unwrap().width, 14);
}
