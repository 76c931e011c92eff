use super::{pool, settle, tank};
use crate::support::run;
use serde_json::{Value as Json, json};

fn ball(y: f32, density: f32) -> Json {
    json!({ "type": "body", "id": "ball", "shape": "sphere", "at": [0.5, y, 0.5], "radius": 0.12, "density": density })
}

#[test]
fn a_body_falls_as_gravity_says() {
    let mut simulation = tank(json!({}), json!([ball(0.2, 1.0)]));
    run(&mut simulation, 18);
    assert!((simulation.bodies()[0].y - (0.2 + 4.0 * 0.3 * 0.3)).abs() < 1e-3);
}

#[test]
fn a_heavy_ball_sinks_and_a_light_one_rises_in_thin_liquid_and_in_thick() {
    for viscosity in [0.0, 0.05] {
        for (start, density, ends) in [(0.2, 1.5, 0.875..0.885), (0.88, 0.5, 0.32..0.4)] {
            let mut simulation = tank(json!({ "viscosity": viscosity }), json!([pool(0.65), ball(start, density)]));
            settle(&mut simulation);
            assert!(ends.contains(&simulation.bodies()[0].y), "{viscosity} {:?}", simulation.bodies());
        }
    }
}

#[test]
fn a_light_box_leaves_the_floor_and_floats_flat_at_its_draught() {
    let raft = json!({ "type": "body", "from": [0.3, 0.8, 0.15], "to": [0.7, 1, 0.85], "density": 0.15 });
    let mut simulation = tank(json!({ "resolution": 20 }), json!([raft, pool(0.6)]));
    settle(&mut simulation);
    let (surface, body) = (0.4 + 0.85 * 0.4 * 0.2 * 0.7, &simulation.bodies()[0]);
    assert!(
        (body.y - (surface + 0.15 * 0.2 - 0.1)).abs() < 0.012 && (body.angle.abs() - 90.0).abs() > 87.0,
        "{body:?}"
    );
}

#[test]
fn a_stack_stands_on_a_wall_and_sleeps() {
    let block = |kind: &str, top: f32| json!({ "type": kind, "from": [0.4, top, 0.3], "to": [0.6, top + 0.2, 0.7] });
    let mut simulation =
        tank(json!({}), json!([block("wall", 0.8), block("body", 0.59), block("body", 0.38), block("body", 0.17)]));
    settle(&mut simulation);
    for (body, y) in simulation.bodies().iter().zip([0.7, 0.5, 0.3]) {
        assert!((body.y - y).abs() + (body.x - 0.5).abs() + (body.z.unwrap() - 0.5).abs() < 0.01, "{body:?}");
    }
}

#[test]
fn a_body_is_carried_is_stopped_by_a_thin_wall_and_is_thrown() {
    let wall = json!({ "type": "wall", "from": [0.75, 0, 0], "to": [0.76, 1, 1] });
    let mut simulation = tank(json!({ "yaw": 0 }), json!([ball(0.5, 1.0), wall]));
    assert!(!simulation.grab(1, 0.1, 0.1).unwrap() && simulation.grab(1, 0.5, 0.48).unwrap());
    simulation.grab(1, 2.0, 0.48).unwrap();
    run(&mut simulation, 30);
    let body = &simulation.bodies()[0];
    assert!((0.59..0.62).contains(&body.x) && (body.y - 0.5).abs() < 0.03, "{body:?}");
    simulation.grab(1, 0.3, 0.48).unwrap();
    run(&mut simulation, 2);
    simulation.release(1);
    run(&mut simulation, 1);
    assert!(simulation.bodies()[0].vx < -2.0);
}
