//! Sources, drains, gates, pictures and walls that move.

use super::*;
use crate::support::{FRAME, bytes, edit, run};

#[test]
fn a_moved_wall_pushes_the_fluid_ahead_of_it() {
    let mut simulation =
        plain([256, 256], json!({}), json!([{ "type": "wall", "id": "disc", "x": 0.3, "y": 0.5, "radius": 0.1 }]));
    simulation.inject(&blob(0.5, 0.5, 0.06, "#ffffff")).unwrap();
    for frame in 1..=20 {
        edit(&mut simulation, "disc", json!({ "x": 0.3 + 0.5 * f64::from(frame) * FRAME }));
        simulation.step(FRAME).unwrap();
    }
    let (ahead, beside) = (simulation.sample(0.59, 0.5).unwrap().vx, simulation.sample(0.467, 0.35).unwrap().vx);
    assert!((0.2..0.55).contains(&ahead) && beside < -0.1, "{ahead} {beside}");
    assert!(centre(&simulation)[0] > 0.54);
}

#[test]
fn a_source_adds_at_its_rate_until_it_is_turned_off_and_a_drain_takes_away() {
    let source = json!([{ "type": "source", "id": "tap", "shape": "rectangle", "right": 0.5, "rate": 0.5 }]);
    let mut simulation = plain([40, 40], json!({}), source);
    run(&mut simulation, 60);
    edit(&mut simulation, "tap", json!({ "on": false }));
    run(&mut simulation, 60);
    assert!((simulation.sample(0.2, 0.5).unwrap().density - 0.5).abs() < 0.01 && simulation.stats().asleep);
    edit(&mut simulation, "drain", json!({ "type": "drain", "shape": "rectangle" }));
    assert!(!simulation.stats().asleep);
    run(&mut simulation, 30);
    assert!(total(&simulation) == 0.0 && simulation.stats().asleep);
}

#[test]
fn a_gate_opens_by_timer_by_press_and_by_edit() {
    let gate = json!([{ "type": "gate", "id": "gate", "x": 0.5, "y": 0.5, "radius": 0.1, "opensAfter": 0.5 }]);
    let mut simulation = plain([40, 40], json!({}), gate);
    let is_open = |simulation: &Simulation| !bytes(simulation, "walls").contains(&1);
    run(&mut simulation, 20);
    assert!(!is_open(&simulation));
    run(&mut simulation, 20);
    edit(&mut simulation, "gate", json!({ "color": "#f00" }));
    assert!(is_open(&simulation) && !simulation.press(0.1, 0.1).unwrap());
    assert!(simulation.press(0.5, 0.5).unwrap() && !is_open(&simulation));
    edit(&mut simulation, "gate", json!({ "open": true }));
    assert!(is_open(&simulation));
}

#[test]
fn a_picture_is_still_until_stirred_and_then_draws_itself_again() {
    let picture = json!([{ "type": "picture", "left": 0.25, "right": 0.75, "columns": 2, "data": "ff0000ff 0000ffff", "restore": 3 }]);
    let mut simulation = plain([64, 32], json!({ "velocityFade": 2, "densityFade": 0 }), picture);
    run(&mut simulation, 2);
    assert!(simulation.stats().asleep);
    assert_eq!([8, 17, 46].map(|x| pixel(&mut simulation, x, 16)), [[0; 4], [255, 0, 0, 255], [0, 0, 255, 255]]);
    let before = pixel(&mut simulation, 32, 16);
    simulation.inject(&jet(0.5, 0.5, 0.3, [2.0, 0.0]).amount(0.0)).unwrap();
    run(&mut simulation, 15);
    assert_ne!(pixel(&mut simulation, 32, 16), before);
    simulation.step(10.0).unwrap();
    assert!(pixel(&mut simulation, 32, 16) == before && simulation.stats().asleep);
}

#[test]
fn a_wall_can_be_moved_right_out_of_the_picture() {
    let mut simulation =
        plain([40, 40], json!({}), json!([{ "type": "wall", "id": "disc", "x": 0.5, "y": 0.5, "radius": 0.2 }]));
    edit(&mut simulation, "disc", json!({ "x": 3 }));
    run(&mut simulation, 2);
    assert!(!bytes(&simulation, "walls").contains(&1));
}
