//! The option `level`. Containers are in `tools/validation/gauges.mjs`.

use super::*;

fn set_level(simulation: &mut Simulation, level: f64) {
    configure(simulation, json!({ "level": level }));
}

/// The share of the grid that the particles fill, whatever is drawn.
fn held(simulation: &Simulation) -> f64 {
    figure(simulation, "particles") / (4 * floats(simulation, "u").len()) as f64
}

/// Both what is drawn and what is there are within 1% of the level, on the side that gravity pulls to.
#[track_caller]
fn assert_at_level(simulation: &Simulation, level: f64, angle: i32) {
    let (sine, cosine) = libm::sincos(f64::from(angle).to_radians());
    let is_above = |x: f64, y: f64| (x - 0.5) * sine + (y - 0.5) * cosine < 0.45 - level;
    let found = [drawn(simulation, |_, _| true), held(simulation), level + drawn(simulation, is_above)];
    assert!(
        found.iter().all(|share| (share - level).abs() < 0.01),
        "{simulation:?} at {angle}°: {found:?} for {level}"
    );
}

#[test]
fn any_shape_under_gravity_along_any_side_gets_to_its_level_in_four_seconds() {
    // Steady frames, the uneven ones of a busy page, and the long ones of a crowded page.
    let paces = [&[1.0 / 60.0][..], &[0.1, 0.004, 0.03, 0.066], &[0.1]];
    let sizes = [[300, 14], [14, 300], [60, 150]];
    let cases = sizes.into_iter().flat_map(|size| [0, 90, 180, -90].map(|angle| (size, angle)));
    for ((size, angle), pace) in cases.zip(paces.into_iter().cycle()) {
        let mut simulation = gauge(size, json!({ "level": 0.1, "gravityAngle": angle }), &[]);
        run(&mut simulation, 1);
        for level in [0.9, 0.25] {
            set_level(&mut simulation, level);
            let (end, mut steps) = (simulation.stats().time + 3.999, pace.iter().cycle());
            while simulation.stats().time < end {
                simulation.step(*steps.next().unwrap()).unwrap();
            }
            assert_at_level(&simulation, level, angle);
            settle(&mut simulation, 1);
        }
    }
}

#[test]
fn nearly_empty_and_nearly_full_are_calm_in_the_usual_time_and_look_it() {
    for size in [[100, 200], [300, 14]] {
        let mut simulation = gauge(size, json!({}), &[]);
        run(&mut simulation, 1);
        for level in [0.99, 1.0, 0.99, 0.01, 0.0, 0.01] {
            set_level(&mut simulation, level);
            run(&mut simulation, 210);
            assert!(simulation.stats().asleep, "{size:?} {level}");
            assert_near(drawn(&simulation, |_, _| true), level, 0.002);
            assert_near(held(&simulation), level, 0.004);
        }
    }
}

#[test]
fn a_small_rise_is_poured_and_either_change_makes_a_small_wave() {
    let mut simulation = gauge([150, 150], json!({ "level": 0.6 }), &[]);
    run(&mut simulation, 1);
    for (level, is_poured) in [(0.62, true), (0.6, false)] {
        set_level(&mut simulation, level);
        let (mut stream, mut wave) = (0.0_f64, 0.0_f64);
        for _ in 0..8 {
            run(&mut simulation, 6);
            stream = stream.max(drawn(&simulation, |_, y| y < 0.3));
            let depth = |left: f64| drawn(&simulation, |x, y| y > 0.3 && (left..left + 0.1).contains(&x)) / 0.1;
            wave = wave.max((depth(0.45) - depth(0.0)).abs());
        }
        assert!((stream > 0.002) == is_poured && (0.01..0.1).contains(&wave), "{level}: {stream} {wave}");
        settle(&mut simulation, 3);
        assert_at_level(&simulation, level, 0);
    }
}

#[test]
fn a_stir_shows_at_once_in_one_that_is_drawn_on_its_line() {
    let mut simulation = gauge([100, 100], json!({}), &[]);
    simulation.inject(&Splat::at(0.5, 0.6).radius(0.15).amount(0.0).velocity([0.0, -0.5])).unwrap();
    run(&mut simulation, 9);
    assert!(drawn(&simulation, |_, y| y < 0.5) > 0.002);
}

#[test]
fn a_strip_costs_no_more_than_a_square() {
    let square = figure(&gauge([200, 200], json!({}), &[]), "particles");
    for size in [[300, 14], [14, 300], [1200, 56]] {
        assert!(figure(&gauge(size, json!({}), &[]), "particles") < square, "{size:?}");
    }
}

#[test]
fn it_opens_asleep_and_settles_as_it_opens() {
    let bowl = hollow(disc("wall", [0.5, 0.5, 0.45]));
    let open = |level: f64| gauge([100, 100], json!({ "level": level, "colors": ["#f59e0b"], "shading": 0 }), &bowl);
    let mut simulation = open(0.2);
    run(&mut simulation, 1);
    assert!(simulation.stats().asleep && simulation.stats().steps == 0);
    set_level(&mut simulation, 0.9);
    run(&mut simulation, 20);
    set_level(&mut simulation, 0.7);
    assert!(simulation.settle() && simulation.stats().asleep);
    let difference = simulation.render().iter().zip(open(0.7).render()).map(|(one, other)| one.abs_diff(*other)).max();
    assert!(difference <= Some(1), "{difference:?}");

    let before = drawn(&simulation, |_, _| true);
    keep_awake(&mut simulation, 1);
    assert_near(drawn(&simulation, |_, _| true), before, 0.002);
    assert!(Simulation::load(&simulation.save()).unwrap().render() == simulation.render());
}

#[test]
fn after_settling_a_change_pours_even_before_any_step() {
    let mut simulation = gauge([100, 100], json!({}), &[]);
    assert!(simulation.settle());
    set_level(&mut simulation, 0.9);
    assert_near(held(&simulation), 0.5, 0.01);
}

#[test]
fn settling_keeps_the_bodies_awake_and_leaves_other_scenes_alone() {
    let mut simulation = gauge([100, 100], json!({}), &[disc("body", [0.5, 0.2, 0.1])]);
    run(&mut simulation, 5);
    let bodies = simulation.bodies();
    set_level(&mut simulation, 0.2);
    assert!(!simulation.settle() && simulation.bodies() == bodies);
    assert_near(held(&simulation), 0.2, 0.01);

    let mut simulation = tank(json!({}), &[block("pool", [0.0, 0.5, 1.0, 1.0])]);
    settle(&mut simulation, 2);
    let before = simulation.save();
    assert!(!simulation.settle() && simulation.save() == before);
}
