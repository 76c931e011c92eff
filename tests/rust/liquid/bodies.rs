//! Bodies: how they collide, are picked up, edited and drawn. How they float is in `tools/validation/bodies.mjs`.

use super::*;
use crate::support::FRAME;

fn body(corners: [f64; 4], more: Json) -> Json {
    with(with(block("body", corners), json!({ "id": "it" })), more)
}

fn place(simulation: &Simulation) -> (f64, f64) {
    let body = first(simulation);
    (body.x.into(), body.y.into())
}

#[test]
fn it_reports_its_centre_of_mass_and_falls_freely() {
    let triangle = json!({ "type": "body", "shape": "polygon", "points": [[0.3, 0.1], [0.6, 0.1], [0.3, 0.4]], "density": 5, "angle": 200 });
    let mut simulation = tank(json!({}), &[triangle]);
    assert_eq!((first(&simulation).id, first(&simulation).angle), (None, -160.0));
    assert_near(place(&simulation).0, 0.4, 0.002);
    assert_near(place(&simulation).1, 0.2, 0.002);
    run(&mut simulation, 15);
    assert_near(first(&simulation).vy.into(), 8.0 * 0.25, 0.05);
}

#[test]
fn a_hollow_boat_floats_until_it_is_filled() {
    for thickness in [0.01, 0.05] {
        let boat = body([0.25, 0.25, 0.75, 0.42], json!({ "shape": "vessel", "thickness": thickness, "density": 1.5 }));
        let mut simulation = tank(json!({}), &[boat, block("pool", [0.0, 0.5, 1.0, 1.0])]);
        settle(&mut simulation, 25);
        let (x, y) = place(&simulation);
        let shipped = drawn(&simulation, |across, down| (across - x).abs() < 0.15 && (down - y + 0.03).abs() < 0.03);
        assert!(y < 0.55 && shipped < 0.001, "{y} {shipped}");
        for _ in 0..30 {
            let (x, y) = place(&simulation);
            simulation.inject(&Splat::at(x as f32, y as f32 - 0.16).radius(0.08)).unwrap();
            run(&mut simulation, 6);
        }
        run(&mut simulation, 480);
        assert!(place(&simulation).1 > 0.8, "{:?}", first(&simulation));
    }
}

#[test]
fn a_light_box_on_the_floor_of_a_tank_comes_up() {
    let mut simulation =
        tank(json!({}), &[body([0.3, 0.85, 0.7, 1.0], json!({})), block("pool", [0.0, 0.4, 1.0, 1.0])]);
    run(&mut simulation, 240);
    assert_near(place(&simulation).1, 0.43, 0.06);
}

#[test]
fn one_that_appears_in_the_liquid_displaces_it_and_has_none_inside() {
    let mut simulation = tank(json!({}), &[block("pool", [0.0, 0.5, 1.0, 1.0])]);
    edit(&mut simulation, "it", body([0.3, 0.6, 0.7, 0.9], json!({ "density": 3 })));
    settle(&mut simulation, 25);
    assert_near(drawn(&simulation, |_, y| y < 0.5), 0.12, 0.006);
    let (x, y) = place(&simulation);
    for step in 0..25 {
        let [across, down] = [step % 5, step / 5].map(|at| f64::from(at - 2) * 0.055);
        assert_eq!(simulation.sample((x + across) as f32, (y + down) as f32).unwrap().density, 0.0);
    }
    assert_eq!(figure(&simulation, "lost"), 0.0);
}

#[test]
fn at_top_speed_it_passes_through_no_thin_wall_and_no_thin_body() {
    for radius in [0.005, 0.03, 0.1] {
        let ball = json!({ "type": "body", "x": 0.2, "y": 0.5, "radius": radius, "vx": 12, "vy": 1, "density": 2 });
        let barrier = json!({ "shape": "line", "points": [[0.6, 0.0], [0.6, 1.0]], "thickness": 0.004 });
        for details in [
            json!({ "type": "wall" }),
            json!({ "type": "body", "density": 1000, "points": [[0.6, 0.02], [0.6, 0.98]] }),
        ] {
            let mut simulation = tank(json!({ "gravity": 0 }), &[ball.clone(), with(barrier.clone(), details)]);
            for _ in 0..6 {
                run(&mut simulation, 1);
                assert!(first(&simulation).x < simulation.bodies().get(1).map_or(0.6, |barrier| barrier.x), "{radius}");
            }
        }
    }
}

#[test]
fn friction_holds_a_box_on_a_gentle_slope_and_not_on_a_steep_one() {
    let [gentle, steep] = [20, 35].map(|angle| {
        let mut simulation =
            tank(json!({ "gravityAngle": angle }), &[body([0.1, 0.9, 0.35, 1.0], json!({ "density": 2 }))]);
        run(&mut simulation, 40);
        place(&simulation).0 - 0.225
    });
    // With a coefficient of 0.5, it accelerates at g (sin θ − 0.5 cos θ).
    assert_near(gentle, 0.0, 0.003);
    assert_near(steep, 0.5 * 8.0 * (0.5736 - 0.5 * 0.8192) * 4.0 / 9.0, 0.04);
}

#[test]
fn it_glides_out_of_whatever_lands_on_it() {
    let thin = json!({ "type": "wall", "shape": "line", "points": [[0.48, 0.0], [0.48, 1.0]] });
    for intruder in [thin, block("wall", [0.2, 0.6, 0.58, 1.0]), block("body", [0.4, 0.8, 0.6, 1.0])] {
        let mut simulation = tank(json!({}), &[body([0.4, 0.8, 0.6, 1.0], json!({}))]);
        edit(&mut simulation, "intruder", intruder);
        for _ in 0..60 {
            run(&mut simulation, 1);
            assert!(simulation.bodies().iter().all(|body| body.vx.abs() < 0.6 && body.vy > -0.6));
        }
        settle(&mut simulation, 20);
        match &simulation.bodies()[..] {
            [one, other] => assert!((one.x - other.x).abs().max((one.y - other.y).abs()) > 0.195),
            bodies => assert!(bodies[0].x > 0.58, "{bodies:?}"),
        }
    }
}

#[test]
fn a_moving_wall_pushes_it_along() {
    let paddle = with(block("wall", [0.1, 0.5, 0.15, 1.0]), json!({ "id": "paddle" }));
    let mut simulation = tank(json!({}), &[body([0.2, 0.9, 0.35, 1.0], json!({})), paddle]);
    for left in (1..=10).map(|frame| 0.1 + 0.03 * f64::from(frame)) {
        edit(&mut simulation, "paddle", json!({ "left": left, "right": left + 0.05 }));
        simulation.step(FRAME).unwrap();
    }
    assert!(first(&simulation).x > 0.52 && first(&simulation).vx > 1.4, "{:?}", first(&simulation));
}

#[test]
fn a_hand_lifts_it_holds_it_under_and_throws_it() {
    for density in [0.05, 1.0, 20.0] {
        let objects =
            [body([0.1, 0.45, 0.25, 0.6], json!({ "density": density })), block("pool", [0.0, 0.6, 1.0, 1.0])];
        let mut simulation = tank(json!({}), &objects);
        assert!(!simulation.grab(7, 0.5, 0.2).unwrap() && simulation.grab(7, 0.175, 0.525).unwrap());
        for (x, y) in [(0.5, 0.85), (0.2, 0.25)] {
            assert!(simulation.grab(7, x, y).unwrap());
            run(&mut simulation, 120);
            assert_near(place(&simulation).0, x.into(), 0.03);
            assert_near(place(&simulation).1, y.into(), 0.04);
        }
        for frame in 1..=12 {
            simulation.grab(7, 0.2 + frame as f32 / 40.0, 0.25).unwrap();
            run(&mut simulation, 1);
        }
        simulation.release(7);
        run(&mut simulation, 2);
        assert_near(first(&simulation).vx.into(), 1.5, 0.35);
    }
}

#[test]
fn an_edit_puts_it_back_unless_it_only_recolours_or_reweighs() {
    let mut simulation = tank(json!({}), &[body([0.4, 0.1, 0.6, 0.2], json!({}))]);
    settle(&mut simulation, 20);
    let fallen = first(&simulation);
    edit(&mut simulation, "it", json!({ "id": "it", "color": "#f00", "density": 2 }));
    assert_eq!(first(&simulation), fallen);
    simulation.resize(2 * SIDE, SIDE).unwrap();
    assert_near(place(&simulation).1, fallen.y.into(), 1e-6);
    edit(&mut simulation, "it", json!({ "top": 0.1 }));
    assert_near(place(&simulation).1, 0.15, 0.001);
    edit(&mut simulation, "it", Json::Null);
    assert!(simulation.bodies().is_empty());
}

#[test]
fn a_resize_keeps_it_in_the_hand_and_its_save_open() {
    let mut simulation = tank(json!({ "gravity": 0 }), &[body([0.2, 0.48, 0.8, 0.52], json!({}))]);
    assert!(simulation.grab(1, 0.78, 0.5).unwrap() && simulation.grab(1, 0.6, 0.9).unwrap());
    run(&mut simulation, 3);
    simulation.resize(16 * SIDE, SIDE).unwrap();
    assert!(simulation.grab(1, 0.0, 0.0).unwrap());
    Simulation::load(&simulation.save()).unwrap();
}

#[test]
fn one_that_falls_out_of_an_open_edge_lets_the_scene_sleep() {
    let mut simulation = tank(
        json!({}),
        &[body([0.4, -0.5, 0.6, -0.4], json!({})), json!({ "type": "edge", "side": "all", "mode": "open" })],
    );
    settle(&mut simulation, 4);
    assert!(first(&simulation).y > 1.05);
}

#[test]
fn it_is_drawn_smooth_and_tinted_under_the_surface() {
    let objects = [
        json!({ "type": "body", "x": 0.5, "y": 0.5, "radius": 0.15, "color": "#f00" }),
        block("pool", [0.0, 0.5, 1.0, 1.0]),
    ];
    let mut simulation = tank(json!({ "shading": 0 }), &objects);
    run(&mut simulation, 5);
    let pixels = simulation.render().as_chunks::<4>().0.to_vec();
    let (dry, wet) = (pixels[70 * SIDE + 80], pixels[92 * SIDE + 80]);
    assert!(dry == [255, 0, 0, 255] && wet[0] > 150 && wet[2] > 30, "{dry:?} {wet:?}");
    assert!(pixels[..70 * SIDE].iter().filter(|pixel| (40..215).contains(&pixel[3])).count() > 20);
}

#[test]
fn an_impossible_body_is_refused_by_name() {
    let mut simulation = tank(json!({}), &[]);
    for (more, cause) in [
        (json!({ "density": 0 }), "density must be a number from 0.001"),
        (json!({ "right": 0.1 }), "right must be more than left, so that the body's shape is not empty"),
        (json!({ "shape": "mask", "data": "00" }), "data must be 128 or more somewhere"),
        (json!({ "shape": "vessel", "thickness": 0 }), "thickness must be more than 0"),
        (json!({ "right": 900 }), "4 times as large"),
    ] {
        let error = simulation.edit("it", &body([0.1, 0.1, 0.2, 0.2], more).into()).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
    let straight = json!({ "type": "body", "shape": "polygon", "points": [[0.1, 0.1], [0.2, 0.2], [0.4, 0.4]] });
    assert!(simulation.edit("it", &straight.into()).unwrap_err().message().contains("not empty"));
    let dot = json!({ "type": "body", "x": 0.5, "y": 0.5, "radius": 0.01 });
    (0..256).for_each(|number| edit(&mut simulation, &number.to_string(), dot.clone()));
    assert!(simulation.edit("it", &dot.into()).unwrap_err().message().contains("at most 256"));
}
