//! The option `wave`.

use super::*;

const SIZE: [usize; 2] = [120, 180];

/// The depth of each column, in pixels.
fn profile(simulation: &Simulation) -> Vec<f64> {
    let cover = floats(simulation, "liquid");
    (0..SIZE[0]).map(|x| cover.iter().skip(x).step_by(SIZE[0]).sum::<f32>().into()).collect()
}

/// The most that any column moves in one of some frames, in pixels.
fn greatest_move(simulation: &mut Simulation, frames: usize) -> f64 {
    let mut most = 0.0_f64;
    for _ in 0..frames {
        let before = profile(simulation);
        run(simulation, 1);
        most = profile(simulation).iter().zip(before).fold(most, |most, (now, then)| most.max((now - then).abs()));
    }
    most
}

#[test]
fn it_moves_about_the_mean_level_and_takes_no_step() {
    for objects in [&[][..], &hollow(block("wall", [0.25, 0.0, 0.75, 1.0]))] {
        let mut simulation = gauge(SIZE, json!({ "level": 0.62, "wave": true }), objects);
        let (width, mut depths) = (if objects.is_empty() { 1.0 } else { 0.5 }, Vec::new());
        for _ in 0..20 {
            run(&mut simulation, 11);
            assert_near(drawn(&simulation, |_, _| true) / width, 0.62, 0.002);
            depths.push(profile(&simulation)[35]);
        }
        depths.sort_by(f64::total_cmp);
        assert_near(depths[19] - depths[0], 7.0, 4.0);
        assert!(simulation.stats().steps == 0 && !simulation.stats().asleep);
        assert_saves_exactly(&mut simulation);
    }
}

#[test]
fn it_hands_over_to_the_tank_and_back_with_no_jump() {
    let mut simulation = gauge(SIZE, json!({ "level": 0.5, "wave": true }), &[]);
    run(&mut simulation, 30);
    simulation.inject(&Splat::at(0.5, 0.8).radius(0.1).amount(0.0).velocity([0.9, 0.0])).unwrap();
    let most = greatest_move(&mut simulation, 360);
    assert!(most < 1.5, "{most} pixels in a frame");
    let steps = simulation.stats().steps;
    assert!(greatest_move(&mut simulation, 30) > 0.05 && steps > 0 && simulation.stats().steps == steps);
}

#[test]
fn without_the_option_or_a_surface_it_dies_away_and_sleeps() {
    for options in [json!({ "wave": false }), json!({ "level": 0 }), json!({ "level": 1 })] {
        let mut simulation = gauge(SIZE, json!({ "wave": true }), &[]);
        run(&mut simulation, 30);
        configure(&mut simulation, options);
        settle(&mut simulation, 5);
    }
}

#[test]
fn a_picture_that_is_partly_redrawn_is_the_same_as_a_fresh_one() {
    for (name, level) in [("gauge", json!([0.3, 0.25])), ("gauge", json!(0.5)), ("beer", json!(0.6))] {
        let mut simulation = varied(name, SIZE, json!({ "level": level, "wave": true }), &[]);
        for _ in 0..40 {
            run(&mut simulation, 2);
            simulation.render();
        }
        assert!(Simulation::load(&simulation.save()).unwrap().render() == simulation.render(), "{name} {level}");
    }
}
