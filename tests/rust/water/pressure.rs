//! Water with pressure against what real water does.

use super::tools::*;
use crate::support::{bytes, reference, run};
use plash::{Color, Simulation, Splat};
use serde_json::json;
use std::ops::Range;

/// The default, in heights per second².
const GRAVITY: f64 = 1.5;

/// The row of the highest water in each of some columns.
fn surface(simulation: &Simulation, columns: Range<usize>) -> Vec<usize> {
    let (water, width) = (bytes(simulation, "water"), simulation.width());
    columns.map(|x| (0..simulation.height()).find(|y| water[y * width + x] == 1).unwrap()).collect()
}

fn range(values: &[usize]) -> usize {
    values.iter().max().unwrap() - values.iter().min().unwrap()
}

fn stir(simulation: &mut Simulation, x: f32, y: f32, velocity: [f32; 2]) {
    simulation.inject(&Splat::at(x, y).amount(0.0).radius(0.15).velocity(velocity)).unwrap();
}

#[test]
fn a_u_tube_levels_however_its_walls_lie_on_the_grid() {
    for (shift, arm, divider) in [(0, 20, 1), (1, 20, 1), (2, 20, 2), (3, 20, 7), (1, 23, 30), (2, 41, 1)] {
        let stage = Stage(100, 300);
        let (left, floor) = (4 + shift, 292 + (shift * 3) % 4);
        let (middle, right) = (left + arm, left + 2 * arm + divider);
        let mut simulation = stage.with(
            true,
            &[
                stage.wall([left - 1, 0, left, floor]),
                stage.wall([right, 0, right + 1, floor]),
                stage.wall([left - 1, floor, right + 1, floor + 1]),
                stage.wall([middle, 0, middle + divider, floor - 20]),
                stage.pool([left, 40, middle, floor]),
            ],
        );
        settle(&mut simulation, 20);
        let levels = [surface(&simulation, left..middle), surface(&simulation, middle + divider..right)].concat();
        println!("U-tube {shift} {arm} {divider}: {} px after {:.1} s", range(&levels), simulation.stats().time);
        assert!(range(&levels) <= 2, "{levels:?}");
    }
}

#[test]
fn splashed_water_comes_to_rest_flat_and_with_no_hole() {
    for (width, height) in [(250, 150), (61, 47)] {
        let stage = Stage(width, height);
        let mut simulation = stage.with(true, &[stage.pool([0, height * 2 / 3, width, height])]);
        let all = wet(&simulation).len();
        stir(&mut simulation, 0.3, 0.8, [2.0, -3.0]);
        run(&mut simulation, 15);
        assert!(count(&simulation, |_, y| y < height / 2) > all / 200, "no splash");
        settle(&mut simulation, 20);
        let levels = surface(&simulation, 0..width);
        println!("rest: {} px after {:.1} s", range(&levels), simulation.stats().time);
        assert!(range(&levels) <= 1);
        assert_eq!(levels.iter().map(|level| height - level).sum::<usize>(), all);
    }
}

/// A tank 120 wide with a hole of `hole` pixels in its side, `head` below the surface, in a picture 300 high.
fn holed_tank(head: usize, hole: usize) -> Simulation {
    let stage = Stage(400, 300);
    let (top, bottom) = (190 - hole / 2, 190 + hole / 2);
    let walls = [[120, 0, 121, top], [120, bottom, 121, 221], [0, 220, 121, 221]].map(|wall| stage.wall(wall));
    let rest = [stage.pool([0, 190 - head, 120, 220]), json!({ "type": "edge", "side": "bottom", "mode": "open" })];
    stage.with(true, &[&walls[..], &rest].concat())
}

#[test]
fn outflow_follows_the_square_root_of_the_head() {
    for hole in [6, 10] {
        let coefficients = [45, 90, 180].map(|head| {
            let mut simulation = holed_tank(head, hole);
            let [before, after] = [30, 40].map(|frames| {
                run(&mut simulation, frames);
                count(&simulation, |x, y| x < 120 && y < 220) as f64
            });
            let head = (before + after) / 2.0 / 120.0 - 30.0;
            (before - after) * 1.5 / (hole as f64 * (2.0 * GRAVITY * 300.0 * head).sqrt())
        });
        println!("discharge coefficients of a hole of {hole}: {coefficients:.3?}");
        assert!(coefficients.iter().all(|it| (0.5..=0.75).contains(it) && (it / coefficients[1] - 1.0).abs() < 0.1));
    }
}

#[test]
fn a_side_jet_is_a_coherent_parabola() {
    let mut simulation = holed_tank(140, 8);
    run(&mut simulation, 55);
    let moments = [5; 6].map(|frames| {
        run(&mut simulation, frames);
        wet(&simulation)
    });

    let head = count(&simulation, |x, y| x < 120 && y < 220) as f64 / 120.0 - 30.0;
    for distance in [40, 80, 120, 160, 200] {
        let (mut all, mut near, mut total) = (0.0, 0.0, 0.0);
        for water in &moments {
            let slice = water.iter().filter(|&&(x, _)| x.abs_diff(120 + distance) <= 4);
            let drops: Vec<f64> = slice.map(|&(_, y)| y as f64 - 190.0).collect();
            let (count, sum) = (drops.len() as f64, drops.iter().sum::<f64>());
            near += drops.iter().filter(|&&drop| (drop - sum / count).abs() <= 8.0).count() as f64;
            (all, total) = (all + count, total + sum);
        }
        let (mean, ideal) = (total / all, (distance * distance) as f64 / (4.0 * head));
        println!("jet at {distance}: drops {mean:.1}, ideal {ideal:.1}, {near} of {all} within 8 px of its middle");
        assert!(all >= 150.0 && near >= 0.9 * all && (mean - ideal).abs() <= 3.0 + 0.15 * ideal);
    }
}

#[test]
fn a_dam_breaks_front_follows_martin_and_moyce() {
    let (stage, width) = (Stage(400, 200), 80);
    let mut simulation = stage.with(true, &[stage.pool([0, 200 - 2 * width, width, 200])]);
    let front = &reference("dam-break")["front"];
    for (time, published) in front["T"].as_array().unwrap().iter().zip(front["Z"].as_array().unwrap()) {
        let seconds = time.as_f64().unwrap() / (2.0 * GRAVITY * 200.0 / width as f64).sqrt();
        simulation.step(seconds - simulation.stats().time).unwrap();
        let tip = wet(&simulation).into_iter().map(|(x, _)| x + 1).max().unwrap();
        let ratio = tip as f64 / width as f64 / published.as_f64().unwrap();
        println!("dam break at T = {time}: {ratio:.3} of the published front");
        assert!((ratio - 1.0).abs() <= 0.2, "at T = {time} the front is {ratio} of the published one");
    }
}

#[test]
fn moving_water_is_a_solid_body() {
    let stage = Stage(300, 150);
    let mut simulation = stage.with(true, &[stage.pool([0, 30, 130, 150])]);
    for _ in 0..6 {
        run(&mut simulation, 20);
        let water = bytes(&simulation, "water");
        let shown: Vec<u8> = simulation.render().chunks(4).map(|pixel| u8::from(pixel[3] > 0)).collect();
        let holes = |field: &[u8]| {
            let is_hole =
                |&at: &usize| field[at] == 0 && field[at - 1] + field[at + 1] + field[at - 300] + field[at + 300] == 4;
            (300..300 * 149).filter(is_hole).count()
        };
        println!("pinholes: {} in the field, {} in the picture", holes(&water), holes(&shown));
        assert!(holes(&water) < 15_600 / 25 && holes(&shown) <= 5);
    }
}

#[test]
fn a_full_sealed_vessel_can_be_stirred_and_comes_to_rest() {
    let stage = Stage(63, 50);
    let mut simulation = stage.with(true, &[stage.pool([0, 0, 63, 50])]);
    for _ in 0..20 {
        stir(&mut simulation, 0.5, 0.7, [1000.0, 0.0]);
        run(&mut simulation, 1);
    }
    assert!(simulation.sample(0.5, 0.7).unwrap().vx > 1.0);
    settle(&mut simulation, 30);
    assert_eq!(wet(&simulation).len(), 63 * 50);
}

#[test]
fn tilted_gravity_tilts_the_surface() {
    for degrees in [25.0_f64, -90.0, 180.0] {
        let stage = Stage(100, 100);
        let mut simulation = stage.with(true, &[stage.pool([0, 70, 100, 100])]);
        settle(&mut simulation, 5);
        configure(&mut simulation, json!({ "gravityAngle": degrees }));
        settle(&mut simulation, 30);
        let (right, down) = degrees.to_radians().sin_cos();
        let depth = |x: usize, y: usize| x as f64 * right + y as f64 * down;
        let top = wet(&simulation).into_iter().map(|(x, y)| depth(x, y)).fold(f64::MAX, f64::min);
        let water = bytes(&simulation, "water");
        assert!((0..10_000).all(|at| water[at] == 1 || depth(at % 100, at / 100) < top + 2.0), "{degrees}°");
    }
}

#[test]
fn poured_water_has_the_hands_velocity_and_keeps_its_colour() {
    let options = json!({ "shading": 0, "slideColor": "#0000", "fallColor": "#0000", "flashColor": "#0000" });
    let stage = Stage(200, 200);
    let mut simulation = stage.start(1, options, &[stage.pool([0, 180, 200, 200])]);
    let red = [255, 0, 0, 255];
    let splat = Splat::at(0.2, 0.4).radius(0.05).velocity([1.0, -0.5]).color(Color(red));
    simulation.inject(&splat).unwrap();
    let poured = count(&simulation, |_, y| y < 170);
    run(&mut simulation, 30);
    let sample = simulation.sample(0.7, 0.4 - 0.25 + 0.125 * GRAVITY as f32).unwrap();
    assert!((sample.vx - 1.0).abs() < 0.05 && (sample.vy - 0.25).abs() < 0.05, "{sample:?}");
    settle(&mut simulation, 20);
    assert_eq!(simulation.render().chunks(4).filter(|&pixel| pixel == red).count(), poured);
}

#[test]
fn water_is_bright_at_its_surface_darker_with_depth_and_foams_when_churned() {
    let stage = Stage(100, 100);
    let mut simulation = stage.with(true, &[stage.pool([0, 30, 100, 100])]);
    let greens = [30, 32, 50, 95].map(|y| pixel(&mut simulation, (50, y))[1]);
    assert!(greens.windows(2).all(|pair| pair[0] > pair[1] + 15), "{greens:?}");
    let foam = |simulation: &mut Simulation| simulation.render().chunks(4).filter(|pixel| pixel[0] > 180).count();
    assert_eq!(foam(&mut simulation), 0);
    simulation.inject(&Splat::at(0.5, 0.1).radius(0.08).velocity([0.0, 4.0])).unwrap();
    run(&mut simulation, 8);
    assert!(foam(&mut simulation) > 30);
    settle(&mut simulation, 20);
    assert_eq!(foam(&mut simulation), 0);
}

#[test]
fn a_stream_on_a_wedge_splits_evenly() {
    let stage = Stage(160, 120);
    let wedge = json!({ "type": "wall", "shape": "polygon", "points": [[0.5, 0.5], [0.6, 0.7], [0.6, 1], [0.4, 1], [0.4, 0.7]] });
    let tap = stage.block([74, 0, 86, 4], json!({ "type": "source", "rate": 800, "vy": 0.5 }));
    let (mut left, mut all) = (0, 0);
    for seed in 0..10 {
        let mut simulation = stage.start(seed, json!({}), &[wedge.clone(), tap.clone()]);
        run(&mut simulation, 180);
        (left, all) = (left + count(&simulation, |x, _| x < 80), all + wet(&simulation).len());
    }
    println!("{left} of {all} went left");
    assert!((left as f64 / all as f64 - 0.5).abs() < 0.02);
}

#[test]
fn a_tap_under_water_still_pours() {
    for rate in [100, 600, 3000] {
        let stage = Stage(100, 200);
        let tap = json!({ "type": "source", "x": 0.5, "y": 0.9, "rate": rate });
        let mut simulation = stage.with(true, &[stage.pool([0, 140, 100, 200]), tap]);
        run(&mut simulation, 120);
        let share = (figure(&simulation, "particles") - 6000) as f64 / f64::from(2 * rate);
        println!("a drowned tap pours {share:.2} of {rate}");
        assert!(share > 0.7, "{share} of {rate}");
    }
}

#[test]
fn water_falls_away_from_a_ceiling() {
    let stage = Stage(100, 100);
    let mut simulation = stage.with(true, &[stage.pool([0, 0, 100, 30])]);
    run(&mut simulation, 45);
    assert!(count(&simulation, |_, y| y < 30) < 100);
}
