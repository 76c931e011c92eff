//! The built-in scenes do what they are there to show.

use super::tools::*;
use crate::support::{built_in, bytes, run, start};
use serde_json::json;

#[test]
fn cascade_keeps_all_its_water_going_round() {
    let mut simulation = start(built_in("cascade"));
    run(&mut simulation, 600);
    for _ in 0..4 {
        run(&mut simulation, 600);
        assert_eq!(wet(&simulation).len(), 20_000);
        for band in 0..10 {
            assert!(count(&simulation, |_, y| y / 50 == band) > 40, "band {band} is dry");
        }
    }
}

#[test]
fn each_outlet_of_the_tank_passes_water_when_it_is_clicked() {
    for (x, y) in [(0.5, 0.61), (0.675, 0.5), (0.325, 0.21)] {
        let mut simulation = start(built_in("tank"));
        settle(&mut simulation, 10);
        assert_eq!(count(&simulation, |_, y| y < 135), 10_000);
        assert!(simulation.press(x, y).unwrap());
        run(&mut simulation, 600);
        assert!(count(&simulation, |_, y| y > 145) > 300, "the outlet at {x}, {y}");
    }
}

#[test]
fn air_in_bubbles_can_be_followed_upward_for_many_frames() {
    let mut simulation = start(built_in("bubbles"));
    run(&mut simulation, 20);
    let highest_air = |_| {
        run(&mut simulation, 1);
        let water = bytes(&simulation, "water");
        (30..127).find(|y| water[y * 240..][36..204].contains(&0)).unwrap()
    };
    let rows: Vec<_> = (0..40).map(highest_air).collect();
    assert!(rows.windows(2).all(|pair| pair[1] <= pair[0] && pair[0] - pair[1] <= 8), "{rows:?}");
    assert!(rows[0] - rows[39] >= 20, "{rows:?}");
}

#[test]
fn the_hourglass_runs_through_and_spills_nothing() {
    let mut simulation = start(built_in("hourglass"));
    let all = wet(&simulation).len();
    assert_eq!(count(&simulation, |_, y| y < 180), all);
    settle(&mut simulation, 90);
    assert_eq!(count(&simulation, |x, y| (180..340).contains(&y) && (88..272).contains(&x)), all);
}

#[test]
fn water_recirculates_in_a_wide_picture_and_in_a_tall_one() {
    for (width, height) in [(560, 315), (300, 560)] {
        let mut scene = built_in("water");
        (scene["width"], scene["height"]) = (width.into(), height.into());
        let mut simulation = start(scene);
        let all = wet(&simulation).len();
        run(&mut simulation, 400);
        assert_eq!(wet(&simulation).len(), all);
        for band in 0..10 {
            assert!(count(&simulation, |_, y| y * 10 / height == band) > 40, "band {band} is dry");
        }
        simulation.resize(height, width).unwrap();
        assert_eq!(wet(&simulation).len(), all);
    }
}

#[test]
fn water_leaves_its_top_basin_only_by_the_lip_in_a_low_picture() {
    let mut scene = built_in("water");
    (scene["width"], scene["height"]) = (700.into(), 200.into());
    let mut simulation = start(scene);
    for _ in 0..5 {
        run(&mut simulation, 60);
        assert_eq!(count(&simulation, |x, y| x < 100 && (85..130).contains(&y)), 0, "it spills behind");
        assert!(count(&simulation, |x, y| x < 200 && y < 8) < 200, "it is full to the ceiling");
    }
}

#[test]
fn the_pumps_of_the_fountain_keep_its_towers_high_without_filling_them() {
    let mut simulation = start(built_in("fountain"));
    for _ in 0..6 {
        run(&mut simulation, 60);
        for tower in [0..30, 610..640] {
            let [top, middle] =
                [0..10, 110..120].map(|rows| count(&simulation, |x, y| tower.contains(&x) && rows.contains(&y)));
            assert!(top < 30 && middle > 270, "{top} and {middle} of 300 pixels");
        }
    }
}

#[test]
fn the_fountain_rises_on_its_head_alone() {
    let mut simulation = start(built_in("fountain"));
    for pump in ["left-pump", "right-pump"] {
        edit(&mut simulation, pump, json!({ "on": false }));
    }
    let mut highest = |columns: std::ops::Range<usize>, frames| {
        run(&mut simulation, frames);
        273 - wet(&simulation).into_iter().find(|(x, _)| columns.contains(x)).unwrap().1
    };
    let head = highest(0..30, 45);
    let jet = (0..12).map(|_| highest(290..350, 6)).max().unwrap();
    println!("a jet of {jet} from a head of {head}");
    // An upright jet carries the water that falls back on it, and so stops well short of its head.
    assert!(jet * 5 > head * 2 && jet < head);
}

#[test]
fn the_u_tube_levels_and_the_dam_break_crosses_the_picture() {
    let mut simulation = start(built_in("u-tube"));
    let all = wet(&simulation).len();
    settle(&mut simulation, 20);
    let [left, right] =
        [90..135, 225..270].map(|arm| wet(&simulation).into_iter().find(|(x, _)| arm.contains(x)).unwrap().1);
    assert!(left.abs_diff(right) <= 1 && count(&simulation, |_, y| y < 335) * 100 > all * 99);

    let mut simulation = start(built_in("dam-break"));
    run(&mut simulation, 30);
    assert_eq!(count(&simulation, |x, _| x > 185), 0);
    run(&mut simulation, 120);
    assert!(count(&simulation, |x, _| x > 600) > 500);
}
