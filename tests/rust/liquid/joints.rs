//! Hinges, sliders, ropes and springs. Their comparisons with theory are in `tools/validation/machines.mjs`.

use super::*;
use oorandom::Rand32;

fn named(id: &str, object: Json) -> Json {
    with(object, json!({ "id": id }))
}

fn joint(body: &str, keys: Json) -> Json {
    with(json!({ "type": "joint", "body": body }), keys)
}

fn paddle() -> Json {
    named("paddle", weighing(0.1, block("body", [0.25, 0.57, 0.75, 0.63])))
}

fn pendulum() -> Simulation {
    let bob = named("bob", weighing(4.0, disc("body", [0.8, 0.3, 0.06])));
    tank(
        json!({}),
        &[bob, named("pin", joint("bob", json!({ "x": 0.5, "y": 0.3 }))), block("pool", [0.0, 0.6, 1.0, 1.0])],
    )
}

#[test]
fn a_bad_joint_is_refused_by_name_and_changes_nothing() {
    let mut simulation = tank(json!({}), &[paddle(), named("post", disc("wall", [0.1, 0.1, 0.05]))]);
    let before = simulation.save();
    for (keys, cause) in [
        (json!({ "body": null }), ".body is missing"),
        (json!({ "body": "padle" }), ".body must be the id of a body"),
        (json!({ "to": "post" }), ".to must be the id of a body"),
        (json!({ "to": "paddle" }), ".to must be another body"),
        (json!({ "limits": [10, -10] }), ".limits must be the least travel and then the most"),
        (json!({ "kind": "rope", "toX": 0.5 }), ".toY is missing"),
        (json!({ "stiffness": 2 }), ".stiffness must be left out of a hinge"),
    ] {
        let error = simulation.edit("pin", &joint("paddle", keys).into()).unwrap_err();
        assert!(error.message().contains(&format!("objects[\"pin\"]{cause}")), "{error}");
    }
    assert!(simulation.save() == before);
    for count in 0..=128 {
        let outcome = simulation.edit(&count.to_string(), &joint("paddle", json!({})).into());
        assert_eq!(
            outcome.is_err_and(|error| error.message().contains("joints: a scene may have at most 128")),
            count == 128
        );
    }
    edit(&mut simulation, "paddle", json!(null));
    assert_eq!(Json::from(&simulation.scene())["objects"].as_array().unwrap().len(), 1);
}

#[test]
fn a_motor_keeps_its_speed_in_water_stops_at_a_limit_and_sleeps() {
    let motor = named("motor", joint("paddle", json!({ "motor": 120, "limits": [0, 400] })));
    let mut simulation = tank(json!({}), &[paddle(), motor, block("pool", [0.0, 0.3, 1.0, 1.0])]);
    for _ in 0..5 {
        run(&mut simulation, 30);
        assert_near(first(&simulation).spin.into(), 120.0, 0.5);
    }
    settle(&mut simulation, 25);
    assert_near(first(&simulation).angle.into(), 40.0, 0.5);
}

#[test]
fn a_motor_does_no_more_than_its_strength() {
    let speed = |strength: f64| {
        let lift = joint("box", json!({ "kind": "slider", "angle": -90, "motor": 0.2, "strength": strength }));
        let mut simulation = tank(json!({}), &[named("box", weighing(1.0, block("body", [0.4, 0.4, 0.6, 0.5]))), lift]);
        run(&mut simulation, 40);
        first(&simulation).vy
    };
    // It weighs 0.16.
    assert!((speed(0.175) + 0.2).abs() < 1e-3 && speed(0.145) > 0.3);
    let weak = joint("paddle", json!({ "motor": 720, "strength": 0.004 }));
    let mut simulation = tank(json!({}), &[paddle(), weak, block("pool", [0.0, 0.2, 1.0, 1.0])]);
    run(&mut simulation, 60);
    let torques = (0..60).map(|_| {
        run(&mut simulation, 1);
        f64::from(simulation.force("paddle").unwrap().torque)
    });
    assert_near(torques.sum::<f64>() / 60.0, -0.004, 0.0002);
}

#[test]
fn a_valve_opens_one_way() {
    let passed = |pool: [f64; 4], beyond: [f64; 4]| {
        let flap = named("flap", weighing(2.0, block("body", [0.44, 0.58, 0.5, 0.9])));
        let walls = [block("wall", [0.5, 0.2, 0.56, 0.65]), block("wall", [0.5, 0.85, 0.56, 1.0])];
        let rest = [flap, joint("flap", json!({ "y": 0.6 })), block("pool", pool), block("sensor", beyond)];
        let mut simulation = tank(json!({}), &[&walls[..], &rest].concat());
        run(&mut simulation, 120);
        f64::from(simulation.sensors()[0].volume) / figure(&simulation, "volume")
    };
    assert_eq!(passed([0.0, 0.35, 0.5, 1.0], [0.56, 0.0, 1.0, 1.0]), 0.0);
    assert!(passed([0.56, 0.35, 1.0, 1.0], [0.0, 0.0, 0.44, 1.0]) > 0.3);
}

#[test]
fn a_piston_that_fits_exactly_sinks_until_the_water_bears_it() {
    let piston = named("piston", weighing(3.0, block("body", [0.0, 0.44, 0.47, 0.5])));
    let rail = joint("piston", json!({ "kind": "slider", "angle": 90, "damping": 20 }));
    let (wall, top) =
        (block("wall", [0.47, 0.0, 0.53, 0.85]), json!({ "type": "edge", "side": "top", "mode": "open" }));
    let mut simulation = tank(json!({}), &[piston, rail, wall, top, block("pool", [0.0, 0.5, 1.0, 1.0])]);
    keep_awake(&mut simulation, 6);
    // It goes down, and the other side up, by half of 3 × 0.06.
    assert_near(first(&simulation).y.into(), 0.47 + 0.09, 0.01);
}

#[test]
fn a_crank_works_a_rod_that_lies_across_it() {
    let rod = named(
        "rod",
        json!({ "type": "body", "shape": "line", "points": [[0.4, 0.5], [0.85, 0.5]], "thickness": 0.06 }),
    );
    let objects = [
        named("slide", disc("body", [0.85, 0.5, 0.04])),
        named("crank", disc("body", [0.3, 0.5, 0.2])),
        rod,
        joint("crank", json!({ "motor": 180 })),
        joint("rod", json!({ "to": "crank", "x": 0.4 })),
        joint("rod", json!({ "to": "slide", "x": 0.85 })),
        joint("slide", json!({ "kind": "slider" })),
        block("pool", [0.0, 0.45, 1.0, 1.0]),
    ];
    let mut simulation = tank(json!({}), &objects);
    for wanted in [0.65, 0.85, 0.65] {
        run(&mut simulation, 60);
        assert_near(first(&simulation).x.into(), wanted, 0.003);
    }
}

#[test]
fn a_swing_survives_saves_edits_and_a_resize() {
    let mut simulation = pendulum();
    let reach = |simulation: &Simulation| (first(simulation).x - 0.5).hypot(first(simulation).y - 0.3);
    run(&mut simulation, 13);
    assert_saves_exactly(&mut simulation);
    let before = first(&simulation);
    edit(&mut simulation, "pin", json!({ "damping": 0.1 }));
    edit(&mut simulation, "bob", json!({ "color": "#f00", "friction": 1, "bounce": 0 }));
    assert_eq!(first(&simulation), before);
    for size in [[300, 120], [SIDE, SIDE]] {
        simulation.resize(size[0], size[1]).unwrap();
    }
    configure(&mut simulation, json!({ "resolution": 30 }));
    for _ in 0..30 {
        assert_near(reach(&simulation).into(), 0.3, 0.002);
        run(&mut simulation, 2);
    }
}

#[test]
fn a_new_joint_takes_a_body_where_it_is() {
    let mut simulation =
        tank(json!({}), &[named("ball", with(disc("body", [0.2, 0.2, 0.06]), json!({ "vx": 1, "spin": 90 })))]);
    run(&mut simulation, 15);
    let BodyState { x, y, angle, .. } = first(&simulation);
    assert_near(angle.into(), 22.5, 0.5);
    edit(&mut simulation, "pin", joint("ball", json!({})));
    run(&mut simulation, 60);
    assert!((first(&simulation).x - x).hypot(first(&simulation).y - y) < 1e-4);
}

#[test]
fn friction_holds_on_a_slope_up_to_its_tangent_and_bounce_returns_its_share() {
    let slid = |friction: f64| {
        let block = with(block("body", [0.1, 0.9, 0.4, 1.0]), json!({ "friction": friction, "density": 5 }));
        let mut simulation = tank(json!({ "gravityAngle": 35 }), &[block]);
        run(&mut simulation, 40);
        first(&simulation).x - 0.25
    };
    assert!(slid(0.75) < 0.002 && slid(0.65) > 0.05);
    for bounce in [0.0, 0.8] {
        let ball = with(disc("body", [0.5, 0.8, 0.06]), json!({ "bounce": bounce, "density": 20, "vy": 1 }));
        let mut simulation = tank(json!({ "gravity": 0 }), &[ball]);
        run(&mut simulation, 20);
        assert_near(first(&simulation).vy.into(), -bounce, 0.02);
    }
}

#[test]
fn joints_that_cannot_all_be_met_never_blow_up() {
    for seed in 0..24 {
        let random = &mut Rand32::new(seed);
        let mut place = || f64::from(0.1 + 0.8 * random.rand_float());
        let mut objects: Vec<_> = (0..4)
            .map(|id| named(&id.to_string(), weighing(place().powi(4) * 20.0, disc("body", [place(), place(), 0.06]))))
            .collect();
        for index in 0..8 {
            let (body, other) = ((4.0 * place()) as usize, (5.0 * place()) as usize);
            let keys = match (seed + index) % 5 {
                0 => json!({ "limits": [20.0, 20.0 + place()] }),
                1 if index < 4 => json!({ "kind": "slider", "angle": 360.0 * place(), "limits": [0.1, 0.2] }),
                2 => json!({ "kind": "spring", "toX": place(), "toY": place(), "stiffness": place() }),
                _ => json!({ "kind": "rope", "toX": place(), "toY": place(), "length": 0.2 * place() }),
            };
            let to = (other < 4 && other != body).then(|| other.to_string());
            objects.push(joint(&body.to_string(), with(keys, json!({ "x": place(), "y": place(), "to": to }))));
        }
        let mut simulation = tank_of(24, json!({}), &objects);
        for _ in 0..40 {
            run(&mut simulation, 6);
            for body in simulation.bodies() {
                // A fall from the top gives 4 heights a second.
                assert!(
                    body.vx.hypot(body.vy) < 8.0 && (body.x - 0.5).hypot(body.y - 0.5) < 2.0,
                    "seed {seed}: {body:?}"
                );
            }
        }
    }
}

#[test]
fn the_built_in_machines_keep_going() {
    for (name, id) in [("waterwheel", "wheel"), ("tipping-bucket", "bucket"), ("buoy", "buoy")] {
        let mut simulation = varied(name, [256, 144], json!({ "resolution": 64 }), &[]);
        let mut volumes = Vec::new();
        for _ in 0..4 {
            let mut turned = 0.0;
            for _ in 0..100 {
                run(&mut simulation, 6);
                turned +=
                    simulation.bodies().iter().find(|body| body.id.as_deref() == Some(id)).unwrap().spin.abs() / 10.0;
            }
            assert!(turned > 40.0, "{name}: {turned}°");
            volumes.push(figure(&simulation, "volume"));
        }
        assert_near(volumes[3] / volumes[1], 1.0, 0.25);
    }
}
