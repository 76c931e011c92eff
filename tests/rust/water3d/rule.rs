//! What the rule keeps true, for voxels and cuboids alike.

use super::{Tank, Voxel, hole, object, vessel, with};
use plash::{Simulation, Splat};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};
use std::collections::HashSet;

fn any_object() -> impl Strategy<Value = Json> {
    let corners = ([0..14_usize, 0..14, 0..14], [1..9_usize, 1..9, 1..9]);
    (0..6, corners).prop_map(|(sort, (from, length))| {
        let to = [0, 1, 2].map(|axis| from[axis] + length[axis]);
        match sort {
            0 => object("wall", from, to),
            1 => vessel(from, to),
            2 => hole(from, to),
            3 => object("drain", from, from.map(|low| low + 2)),
            4 => with(object("gate", from, to), json!({ "opensAfter": 0.02 })),
            _ => json!({ "type": "fill", "at": from, "count": 60, "fastForward": 3 }),
        }
    })
}

/// The boxes of the listed particles, checked one against another with no help from the grid.
fn assert_sound(tank: &Tank, side: usize) {
    let mut taken: HashSet<Voxel> = tank.voxels("walls").into_iter().collect();
    let particles = tank.particles();
    for [x, y, z] in &particles {
        for offset in 0..side.pow(3) {
            let voxel = [x + offset % side, y + offset / side % side, z + offset / side / side];
            assert!((0..3).all(|axis| voxel[axis] < tank.size[axis]), "{voxel:?} is outside");
            assert!(taken.insert(voxel), "{voxel:?} is taken twice");
        }
    }
    assert_eq!(tank.voxels("water").len(), particles.len() * side.pow(3));
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn particles_are_conserved_never_overlap_and_continue_from_a_save(
        side in 1..4_usize,
        seed in 0..1000_u32,
        mut objects in prop::collection::vec(any_object(), 0..7),
        newcomer in any_object().prop_filter("adds no water", |object| object["type"] != "fill"),
        try_other_side: bool,
    ) {
        objects.push(object("pool", [2, 0, 1], [14, 7, 12]));
        let mut tank = Tank::new([16, 18, 13], side, seed, objects.into());
        tank.configure(json!({ "tryOtherSide": try_other_side }));
        tank.simulation.inject(&Splat::at(0.5, 0.6).amount(0.5).radius(0.1)).unwrap();
        let total = |tank: &Tank| tank.figure("particles") + tank.figure("drained") + tank.figure("lost");
        let at_first = total(&tank);
        tank.tick(7);
        let mut copy = Tank { simulation: Simulation::load(&tank.simulation.save()).unwrap(), size: tank.size };
        for round in 0..4 {
            tank.simulation.render();
            assert_sound(&tank, side);
            prop_assert_eq!(total(&tank), at_first);
            for tank in [&mut tank, &mut copy] {
                if round == 1 {
                    tank.edit("newcomer", newcomer.clone());
                }
                tank.tick(25);
            }
        }
        prop_assert_eq!(tank.simulation.save(), copy.simulation.save());
        prop_assert!(tank.simulation.render() == copy.simulation.render());
    }
}

/// The tuned pass skips buried voxels and closes the list's gaps lazily. This one does neither.
#[test]
fn a_tick_agrees_with_the_rule_written_plainly() {
    let objects = json!([
        vessel([2, 1, 2], [10, 8, 10]),
        hole([5, 8, 5], [7, 9, 7]),
        object("pool", [2, 2, 2], [10, 8, 10]),
        object("drain", [0, 15, 0], [12, 16, 12]),
        object("wall", [3, 12, 3], [9, 13, 9]),
    ]);
    let mut tank = Tank::new([12, 16, 12], 1, 1, objects);
    tank.configure(json!({ "spread": 0 }));
    let walls: HashSet<Voxel> = tank.voxels("walls").into_iter().collect();
    let is_drain = |[_, y, _]: Voxel| y == 15;
    for _ in 0..150 {
        let before = tank.particles();
        let mut taken: HashSet<Voxel> = walls.iter().chain(&before).copied().collect();
        tank.tick(1);
        let mut after = tank.particles().into_iter().peekable();
        for [x, y, z] in before {
            let is_free = |voxel: &Voxel| (0..3).all(|axis| voxel[axis] < tank.size[axis]) && !taken.contains(voxel);
            let sides = [[x + 1, y, z], [x.wrapping_sub(1), y, z], [x, y, z + 1], [x, y, z.wrapping_sub(1)]];
            let mut allowed: Vec<Voxel> = sides.into_iter().filter(is_free).collect();
            if is_free(&[x, y + 1, z]) {
                allowed = vec![[x, y + 1, z]];
            } else if allowed.is_empty() {
                allowed = vec![[x, y, z]];
            }
            taken.remove(&[x, y, z]);
            match after.next_if(|next| allowed.contains(next) && !is_drain(*next)) {
                Some(moved) => drop(taken.insert(moved)),
                None => assert!(allowed.into_iter().any(is_drain), "{:?} broke the rule", [x, y, z]),
            }
        }
        assert_eq!(after.next(), None);
    }
    assert!(tank.figure("drained") > 100);
}

#[test]
fn nothing_leaks_through_a_wall_one_voxel_thick() {
    for side in [1, 2, 3] {
        let tap = with(object("source", [6, 4, 6], [10, 8, 10]), json!({ "rate": 50_000 }));
        let mut tank = Tank::new([20; 3], side, 1, json!([vessel([3, 3, 3], [15, 15, 15]), tap]));
        tank.configure(json!({ "spread": 1 }));
        tank.tick(2000);
        let water = tank.voxels("water");
        assert!(water.len() > 700);
        assert!(water.iter().flatten().all(|coordinate| (3..15).contains(coordinate)));
    }
}

#[test]
fn no_side_is_favoured() {
    for (side, try_other_side) in [(1, true), (1, false), (3, true)] {
        let (middle, mut sums, mut count) = ((61 - side) / 2, [0.0; 4], 0.0);
        for seed in 0..16 {
            let objects = json!([
                { "type": "fill", "at": [middle, 0, middle], "count": 600 / side },
                object("pool", [23, 9, 23], [38, 15, 38]),
            ]);
            let mut tank = Tank::new([61, 24, 61], side, seed, objects);
            tank.configure(json!({ "tryOtherSide": try_other_side }));
            tank.tick(300);
            for [x, _, z] in tank.particles() {
                let (x, z) = (x as f64 - middle as f64, z as f64 - middle as f64);
                sums = [sums[0] + x, sums[1] + z, sums[2] + x * x, sums[3] + z * z];
                count += 1.0;
            }
        }
        let [x, z, x_spread, z_spread] = sums.map(|sum| sum / count);
        let standard_error = (x_spread / count).sqrt();
        assert!(x_spread > 50.0);
        assert!(x.abs().max(z.abs()) < 4.0 * standard_error, "side {side}: drifted to {x}, {z} ± {standard_error}");
        assert!((x_spread / z_spread - 1.0).abs() < 0.08, "side {side}: spreads {x_spread}, {z_spread}");
    }
}

#[test]
fn a_fill_from_one_point_is_listed_by_height_and_comes_to_rest_level() {
    let fill = json!({ "type": "fill", "at": [12, 1, 12], "count": 12_200, "fastForward": 50 });
    let mut tank = Tank::new([26, 40, 26], 1, 1, json!([vessel([1, 1, 1], [25, 39, 25]), fill]));
    assert_eq!((tank.figure("particles"), tank.figure("stacked")), (12_200, 12_200));
    tank.settle();
    let heights: Vec<f64> = tank.particles().iter().map(|particle| 38.0 - particle[1] as f64).collect();
    let in_layer = |layer: f64| heights.iter().filter(|&&height| height == layer).count();
    assert!((0..21).all(|layer| in_layer(layer.into()) == 24 * 24));
    assert_eq!(in_layer(21.0), 12_200 - 21 * 24 * 24);

    // The layers are full, so height is rank.
    let count = heights.len() as f64;
    let mean = heights.iter().sum::<f64>() / count;
    let variance = heights.iter().map(|height| (height - mean).powi(2)).sum::<f64>() / count;
    let covariance = heights.iter().zip(0..).map(|(height, place)| (height - mean) * f64::from(place)).sum::<f64>();
    let correlation = covariance / count / (variance * count * count / 12.0).sqrt();
    assert!(correlation > 0.99, "{correlation}");

    let (picture, steps) = (tank.simulation.render().to_vec(), tank.simulation.stats().steps);
    tank.tick(100);
    assert!(tank.simulation.render() == picture && tank.simulation.stats().steps == steps);
}
