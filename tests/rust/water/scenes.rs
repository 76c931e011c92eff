//! The built-in scenes do what they are there to show.

use super::tools::*;
use crate::support::{built_in, bytes, run, start};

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
    assert_eq!(count(&simulation, |x, y| (180..340).contains(&y) && (148..332).contains(&x)), all);
}
