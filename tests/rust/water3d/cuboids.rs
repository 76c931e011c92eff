//! Cuboids are finite boxes: they pass a hole only if they fit it.

use super::{Tank, hole, object, vessel};
use crate::support::{built_in, run, start};
use serde_json::{Value as Json, json};

const SIDES: [usize; 4] = [2, 3, 4, 5];

/// A vessel whose floor lies at y = 3 sides + 1, over a drain. The hole's corner is `at` from the vessel's.
fn drained_vessel(side: usize, at: [usize; 2], hole_size: [usize; 2], pool: Json) -> Tank {
    let (inner, floor) = (4 * side + 1, 3 * side + 1);
    let size = [inner + 2, floor + side + 4, inner + 2];
    let objects = json!([
        vessel([1, 1, 1], [inner + 1, floor, inner + 1]),
        hole([1 + at[0], floor, 1 + at[1]], [1 + at[0] + hole_size[0], floor + 1, 1 + at[1] + hole_size[1]]),
        object("drain", [0, size[1] - 1, 0], size),
        pool,
    ]);
    Tank::new(size, side, (at[0] * 10 + at[1]) as u32, objects)
}

fn full_pool(side: usize) -> Json {
    object("pool", [1, 1, 1], [4 * side + 2, 3 * side + 1, 4 * side + 2])
}

fn alignments(side: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..side * side).map(move |offset| [side + offset % side, side + offset / side])
}

#[test]
fn none_passes_a_hole_that_is_narrower_either_way() {
    for side in SIDES {
        for at in alignments(side) {
            for hole_size in [[side - 1, 2 * side], [2 * side, side - 1]] {
                let mut tank = drained_vessel(side, at, hole_size, full_pool(side));
                tank.tick(1500);
                assert_eq!((tank.figure("particles"), tank.count_below(2 * side + 1)), (48, 0), "{side} at {at:?}");
            }
        }
    }
}

#[test]
fn one_directly_above_an_exact_fit_passes() {
    for side in SIDES {
        for at in alignments(side) {
            let from = [1 + at[0], 2 * side + 1, 1 + at[1]];
            let mut tank = drained_vessel(side, at, [side, side], object("pool", from, from.map(|low| low + side)));
            assert_eq!(tank.particles(), [from]);
            tank.tick(3 * side + 4);
            assert_eq!(tank.figure("drained"), 1, "{side} at {at:?}");
        }
    }
}

#[test]
fn a_vessel_empties_through_a_hole_twice_as_wide() {
    for side in SIDES {
        for at in alignments(side) {
            let mut tank = drained_vessel(side, at, [2 * side, 2 * side], full_pool(side));
            tank.settle();
            assert_eq!((tank.figure("particles"), tank.figure("drained")), (0, 48), "{side} at {at:?}");
        }
    }
}

#[test]
fn they_stand_between_the_lines_of_any_coarser_grid() {
    let mut tank = Tank::new([30; 3], 4, 1, json!([object("pool", [7, 0, 7], [23, 16, 23])]));
    tank.tick(200);
    let offsets: std::collections::HashSet<_> = tank.particles().iter().map(|particle| particle[0] % 4).collect();
    assert_eq!(offsets.len(), 4);
}

#[test]
fn in_the_built_in_scene_only_the_wide_drain_passes_any() {
    let mut tank = Tank { simulation: start(built_in("cuboids")), size: [96, 84, 48] };
    run(&mut tank.simulation, 1800);
    let left: Vec<_> = tank.particles().into_iter().filter(|particle| particle[0] < 48).collect();
    assert!(left.len() > 200 && left.iter().all(|particle| particle[1] <= 36));
    assert!(tank.figure("drained") > 300);
}
