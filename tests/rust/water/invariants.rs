//! What holds in any scene, under either method.

use super::tools::*;
use crate::support::{bytes, run};
use plash::{Color, Simulation, Splat};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

/// For each pixel, a number that it shares with all the pixels that it is joined to, side to side.
fn regions(simulation: &Simulation) -> Vec<usize> {
    let (walls, width) = (bytes(simulation, "walls"), simulation.width());
    let mut labels = vec![usize::MAX; walls.len()];
    for first in 0..walls.len() {
        let mut stack = vec![first];
        while let Some(at) = stack.pop() {
            if at < walls.len() && walls[at] == 0 && labels[at] == usize::MAX {
                labels[at] = first;
                stack.extend([at + width, at.wrapping_sub(width)]);
                stack.extend(
                    (at % width > 0).then(|| at - 1).into_iter().chain((at % width < width - 1).then_some(at + 1)),
                );
            }
        }
    }
    labels
}

/// The region of each pixel of water, sorted.
fn census(simulation: &Simulation, regions: &[usize]) -> Vec<usize> {
    let mut census: Vec<_> = wet(simulation).into_iter().map(|(x, y)| regions[y * simulation.width() + x]).collect();
    census.sort();
    census
}

fn unit() -> std::ops::Range<f32> {
    -0.1..1.1
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_passes_a_one_pixel_wall(
        (width, height, seed, pressure) in (1..70_usize, 1..70_usize, 0..99_u32, any::<bool>()),
        diagonals in prop::collection::vec((0..70_usize, -1..=1_isize), 1..4),
        line in prop::collection::vec([unit(), unit()], 2..6),
        splats in prop::collection::vec((unit(), unit(), 0.0..0.6_f32, [-60.0..60.0_f32, -60.0..60.0_f32]), 1..5),
        (gravity, angle) in (0.0..10.0, -180.0..180.0),
    ) {
        let options = json!({ "pressure": pressure, "gravity": gravity, "gravityAngle": angle, "spread": 0.5 });
        let line = json!({ "type": "wall", "shape": "line", "points": line, "thickness": 0 });
        let mut simulation = Stage(width, height).start(seed, options, &[line]);
        let drawn = bytes(&simulation, "walls");
        set_pixels(&mut simulation, "walls", |x, y| {
            let is_on = |&(start, slope): &(usize, isize)| y as isize == start as isize + slope * x as isize;
            drawn[y * width + x] == 1 || diagonals.iter().any(is_on)
        });
        let regions = regions(&simulation);
        for (x, y, radius, velocity) in splats {
            simulation.inject(&Splat::at(x, y).radius(radius).velocity(velocity)).unwrap();
            let before = census(&simulation, &regions);
            prop_assert!(!before.contains(&usize::MAX), "water in a wall");
            for _ in 0..6 {
                run(&mut simulation, 5);
                prop_assert!(census(&simulation, &regions) == before);
                prop_assert_eq!(figure(&simulation, "particles"), before.len());
            }
        }
    }

    #[test]
    fn every_particle_is_accounted_for_through_edits_and_resizes(
        pressure in any::<bool>(),
        changes in prop::collection::vec((0..4, unit(), unit(), 0.0..0.4_f32, 1..80_usize, 1..80_usize), 1..12),
    ) {
        let stage = Stage(50, 40);
        let mut simulation = stage.with(pressure, &[stage.pool([0, 15, 50, 40])]);
        for (sort, x, y, radius, width, height) in changes {
            match sort {
                0 => simulation.resize(width, height).unwrap(),
                1 => configure(&mut simulation, json!({ "pressure": width % 2 == 0 })),
                _ => {
                    let wall = json!({ "type": "wall", "x": x, "y": y, "radius": radius, "erase": height % 4 == 0 });
                    edit(&mut simulation, &(width % 3).to_string(), wall);
                }
            }
            for frames in [0, 4] {
                run(&mut simulation, frames);
                let (walls, width) = (bytes(&simulation, "walls"), simulation.width());
                let (save, shown) = (simulation.save(), count(&simulation, |x, y| walls[y * width + x] == 0));
                let has_overflow = save.windows(8).any(|key| key == b"overflow");
                let waiting = if has_overflow { saved_range(&save, "overflow").len() / 16 } else { 0 };
                prop_assert_eq!(shown + waiting, figure(&simulation, "particles"));
                prop_assert_eq!(figure(&simulation, "particles") + figure(&simulation, "lost"), 1250);
                // A picture that is kept up to date is the picture that would be drawn afresh.
                prop_assert!(Simulation::load(&save).unwrap().render() == simulation.render());
            }
        }
    }
}

#[test]
fn a_wall_drawn_into_water_displaces_it_but_not_through_another_wall() {
    let stage = Stage(60, 40);
    for (top, lost) in [(20, 0), (2, 140)] {
        let mut simulation = stage.with(false, &[stage.wall([30, 0, 31, 40]), stage.pool([0, top, 30, 40])]);
        edit(&mut simulation, "new", stage.wall([20, 20, 35, 40]));
        assert_eq!(figure(&simulation, "lost"), lost);
        assert_eq!(count(&simulation, |x, _| x < 30), 30 * (40 - top) - lost);
    }
}

#[test]
fn a_resize_keeps_water_in_its_vessel() {
    let vessel = json!({ "type": "wall", "shape": "vessel", "left": 0.3, "right": 0.7, "bottom": 0.8, "thickness": 0 });
    let stage = Stage(100, 100);
    let mut simulation = stage.with(false, &[vessel, stage.pool([30, 60, 70, 80])]);
    for (width, height) in [(100, 156), (57, 131), (143, 61), (100, 100)] {
        simulation.resize(width, height).unwrap();
        run(&mut simulation, 60);
        assert_eq!(count(&simulation, |_, y| y * 10 <= height * 8), 800, "{width} × {height}");
    }
}

#[test]
fn still_water_sleeps_and_any_disturbance_wakes_it() {
    let stage = Stage(40, 40);
    let disturbances: [fn(&mut Simulation); 7] = [
        |it| it.inject(&Splat::at(0.5, 0.2).radius(0.1)).unwrap(),
        |it| edit(it, "gate", json!({ "open": true })),
        |it| assert!(it.press(0.5, 0.76).unwrap()),
        |it| edit(it, "tap", json!({ "type": "source", "x": 0.5, "y": 0.1 })),
        |it| edit(it, "drain", json!({ "type": "drain", "x": 0.5, "y": 0.7 })),
        |it| set_pixels(it, "walls", |_, _| false),
        |it| it.resize(60, 40).unwrap(),
    ];
    for pressure in [false, true] {
        for (index, disturb) in disturbances.iter().enumerate() {
            let gate = stage.block([0, 30, 40, 31], json!({ "type": "gate", "id": "gate" }));
            let mut simulation = stage.with(pressure, &[gate, stage.pool([0, 20, 40, 30])]);
            settle(&mut simulation, 3);
            disturb(&mut simulation);
            assert!(!simulation.stats().asleep);
            let before = wet(&simulation);
            run(&mut simulation, 30);
            assert!(wet(&simulation) != before, "disturbance {index}, pressure {pressure}");
        }
    }
}

#[test]
fn a_splat_fills_its_share_of_the_free_pixels_along_its_path() {
    let stage = Stage(100, 100);
    for (amount, expected) in [(1.0, 1316.0), (0.5, 658.0), (0.0, 0.0)] {
        let mut simulation = stage.with(false, &[stage.wall([45, 0, 55, 100])]);
        let splat = Splat::at(0.8, 0.5).swept_from([0.2, 0.5]).radius(0.1).amount(amount);
        simulation.inject(&splat).unwrap();
        assert!((wet(&simulation).len() as f64 - expected).abs() <= expected * 0.06, "amount {amount}");
    }
}

#[test]
fn water_follows_the_option_colors_unless_it_has_its_own() {
    let stage = Stage(20, 20);
    let mut simulation = stage.with(false, &[stage.pool([0, 15, 20, 20])]);
    simulation.inject(&Splat::at(0.525, 0.225).color(Color([9, 8, 7, 255]))).unwrap();
    assert_eq!(pixel(&mut simulation, (0, 0)), [0; 4]);
    configure(&mut simulation, json!({ "colors": ["#336699"], "background": "#fff" }));
    let shown = [(3, 17), (10, 4), (0, 0)].map(|point| pixel(&mut simulation, point));
    assert_eq!(shown, [[0x33, 0x66, 0x99, 255], [9, 8, 7, 255], [255; 4]]);
}

#[test]
fn a_step_runs_whole_ticks_and_carries_the_rest() {
    for (pressure, ticks) in [(false, 360), (true, 120)] {
        for rate in [30, 60, 144, 1000] {
            let mut simulation = Stage(4, 4).with(pressure, &[]);
            (0..rate).for_each(|_| simulation.step(1.0 / f64::from(rate)).unwrap());
            assert_eq!(simulation.stats().steps, ticks);
        }
    }
}
