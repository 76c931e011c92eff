//! Water stays on its side of a wall that an edit moves.

use super::tools::*;
use crate::support::{bytes, run};
use plash::Simulation;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

/// How many particles can be reached from a pixel without crossing a wall.
fn water_around(simulation: &Simulation, [x, y]: [f64; 2]) -> usize {
    let (water, mut shut, width) = (bytes(simulation, "water"), bytes(simulation, "walls"), simulation.width());
    let (mut waiting, mut count) = (vec![(x as usize, y as usize)], 0);
    while let Some((x, y)) = waiting.pop() {
        if x < width && y < simulation.height() && std::mem::replace(&mut shut[y * width + x], 1) == 0 {
            count += usize::from(water[y * width + x]);
            waiting.extend([(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))]);
        }
    }
    count
}

#[test]
fn a_closed_vessel_is_lifted_with_its_water() {
    for pressure in [false, true] {
        let stage = Stage(640, 360);
        let vessel = json!({
            "type": "wall", "id": "jar", "shape": "vessel", "left": 0.3, "right": 0.7, "top": 0.4, "bottom": 0.8, "lid": true,
        });
        let mut simulation = stage.with(pressure, &[vessel, stage.pool([192, 216, 448, 288])]);
        for lift in (1..=10).map(|frame| f64::from(4 * frame) / 360.0) {
            edit(&mut simulation, "jar", json!({ "top": 0.4 - lift, "bottom": 0.8 - lift }));
            run(&mut simulation, 1);
        }
        assert_eq!((water_around(&simulation, [320.0, 180.0]), figure(&simulation, "lost")), (18_432, 0));
    }
}

/// A closed wall about 40 pixels across, around a point of a picture 200 a side.
fn container(sort: usize, [x, y]: [f64; 2], thickness: f64) -> Json {
    let at = |right: f64, down: f64| [(x + right) / 200.0, (y + down) / 200.0];
    let ([left, top], [right, bottom]) = (at(-20.0, -20.0), at(20.0, 20.0));
    let rim = |pixel: usize| if [pixel % 20, pixel / 20].iter().any(|at| at % 19 == 0) { "ff" } else { "00" };
    let mut wall = match sort {
        0 | 1 => json!({ "shape": "vessel", "lid": true, "thickness": thickness }),
        2 => json!({ "shape": "mask", "columns": 20, "rows": 20, "data": (0..400).map(rim).collect::<String>() }),
        _ => {
            let points = [at(0.0, -28.0), at(27.0, -3.0), at(4.0, 24.0), at(-25.0, 5.0), at(0.0, -28.0)];
            json!({ "shape": "line", "points": points, "thickness": thickness })
        }
    };
    for (key, side) in [("left", left), ("top", top), ("right", right), ("bottom", bottom)].iter().filter(|_| sort < 3)
    {
        wall[key] = json!(side);
    }
    (wall["id"], wall["type"]) = (json!("jar"), json!(if sort == 1 { "gate" } else { "wall" }));
    wall
}

proptest! {
    #![proptest_config(Config { cases: 80, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_enters_or_leaves_a_container_however_it_is_dragged(
        sort in 0..4_usize,
        thickness in prop_oneof![Just(0.0), 0.0..0.03],
        moves in prop::collection::vec(prop_oneof![[-3.0..3.0, -3.0..3.0], [-90.0..90.0, -90.0..90.0]], 10),
        pressure: bool,
    ) {
        let (stage, mut centre) = (Stage(200, 200), [100.0, 60.0]);
        let pool = json!({ "type": "pool", "x": 0.5, "y": 0.3, "radius": 0.06 });
        let objects = [container(sort, centre, thickness), pool, stage.pool([0, 140, 200, 200])];
        let mut simulation = stage.with(pressure, &objects);
        let (inside, all) = (water_around(&simulation, centre), wet(&simulation).len());
        for by in moves {
            centre = [0, 1].map(|axis| f64::min(centre[axis] + by[axis], 164.0).max(36.0));
            edit(&mut simulation, "jar", container(sort, centre, thickness));
            run(&mut simulation, 2);
            prop_assert_eq!((water_around(&simulation, centre), wet(&simulation).len()), (inside, all));
        }
    }
}

#[test]
fn a_thin_piston_pushes_all_the_water_ahead_of_it() {
    for (pressure, stride) in [(false, 1), (true, 3), (true, 25)] {
        let stage = Stage(120, 100);
        let piston = |x: usize| stage.block([x, 0, x + 1, 100], json!({ "type": "wall", "id": "piston" }));
        let mut simulation = stage.with(pressure, &[piston(10), stage.pool([11, 80, 120, 100])]);
        for x in (10..=85).step_by(stride) {
            edit(&mut simulation, "piston", piston(x));
            run(&mut simulation, 1);
        }
        assert_eq!(count(&simulation, |x, _| x > 85), 109 * 20);
    }
}

#[test]
fn a_vessel_whose_side_is_moved_in_keeps_its_water() {
    let stage = Stage(200, 200);
    let pool = stage.pool([80, 110, 120, 120]);
    let mut simulation = stage.with(true, &[container(0, [100.0; 2], 0.0), pool]);
    edit(&mut simulation, "jar", json!({ "right": 0.5, "bottom": 0.55 }));
    assert_eq!(water_around(&simulation, [90.0, 90.0]), 400);
}

#[test]
fn a_moving_wall_squeezes_no_water_through_a_still_one() {
    let stage = Stage(120, 100);
    let disc = json!({ "type": "wall", "id": "disc", "x": 0.2, "y": 0.8, "radius": 0.1 });
    let mut simulation = stage.with(true, &[stage.wall([60, 20, 61, 100]), disc, stage.pool([0, 60, 60, 100])]);
    let all = wet(&simulation).len();
    for x in [0.35, 0.42, 0.5, 0.3, 0.8, 0.1] {
        edit(&mut simulation, "disc", json!({ "x": x }));
        assert_eq!(count(&simulation, |x, _| x < 60), all, "at {x}");
    }
}

#[test]
fn a_closed_vessel_that_has_shrunk_is_moved_with_all_its_water() {
    for pressure in [false, true] {
        let stage = Stage(200, 200);
        let mut simulation = stage.with(pressure, &[container(0, [100.0; 2], 0.02), stage.pool([80, 80, 120, 120])]);
        simulation.resize(100, 100).unwrap();
        edit(&mut simulation, "jar", container(0, [40.0, 60.0], 0.02));
        run(&mut simulation, 5);
        assert_eq!((water_around(&simulation, [20.0, 30.0]), wet(&simulation).len()), (400, 400));
        simulation.resize(200, 200).unwrap();
        assert_eq!((water_around(&simulation, [40.0, 60.0]), figure(&simulation, "lost")), (1600, 0));
    }
}
