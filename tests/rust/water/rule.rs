//! The simple rule against its specification.

use super::tools::*;
use crate::support::{bytes, run};
use oorandom::Rand32;
use plash::{Simulation, Splat};
use serde_json::json;
use std::collections::HashSet;

const REST: [u8; 4] = [0, 0, 255, 255];
const SLIDE: [u8; 4] = [0, 255, 0, 255];
const FALL: [u8; 4] = [255, 0, 0, 255];
const FLASH: [u8; 4] = [255; 4];

fn plain_colors(simulation: &mut Simulation) {
    configure(simulation, json!({ "colors": ["#00f"], "slideColor": "#0f0", "fallColor": "#f00" }));
}

/// A tick's 16 bits of luck for each particle in turn.
fn luck(random: &mut Rand32) -> impl Iterator<Item = u16> + use<> {
    let mut lanes = [(); 8].map(|()| random.rand_u32() | 1 << 31);
    (0..).flat_map(move |index: usize| {
        let lane = &mut lanes[index % 8];
        *lane ^= *lane << 13;
        *lane ^= *lane >> 17;
        *lane ^= *lane << 5;
        [*lane as u16, (*lane >> 16) as u16]
    })
}

/// The rule as it is specified, on the same luck. Gives each particle's colour.
fn plain_tick(
    particles: &mut [((usize, usize), u32)],
    taken: &mut HashSet<(usize, usize)>,
    mut luck: impl Iterator<Item = u16>,
    other_side: bool,
) -> Vec<[u8; 4]> {
    let visit = |((x, y), fallen): &mut ((usize, usize), u32)| {
        let chance = luck.next().unwrap();
        let sides = if chance & 1 == 1 { [*x + 1, *x - 1] } else { [*x - 1, *x + 1] };
        let mut color = REST;
        taken.remove(&(*x, *y));
        if !taken.contains(&(*x, *y + 1)) {
            (*y, *fallen) = (*y + 1, *fallen + 1);
            if *fallen > 2 {
                color = FALL;
                if (f64::from(chance >> 1) + 0.5) / 32_768.0 < 0.05 && !taken.contains(&(sides[0], *y)) {
                    (*x, color) = (sides[0], FLASH);
                }
            }
        } else {
            if let Some(&side) = sides[..1 + usize::from(other_side)].iter().find(|&&x| !taken.contains(&(x, *y))) {
                (*x, color) = (side, SLIDE);
            }
            if std::mem::take(fallen) > 2 {
                color = FLASH;
            }
        }
        taken.insert((*x, *y));
        color
    };
    particles.iter_mut().map(visit).collect()
}

#[test]
fn every_move_and_colour_is_the_plain_rules() {
    for other_side in [true, false] {
        let stage = Stage(60, 90);
        let frame = [[0, 0, 1, 90], [59, 0, 60, 90], [0, 89, 60, 90], [15, 45, 32, 46]].map(|wall| stage.wall(wall));
        let mut simulation = stage.simple(3, &[&frame[..], &[stage.pool([20, 2, 40, 22])]].concat());
        plain_colors(&mut simulation);
        configure(&mut simulation, json!({ "tryOtherSide": other_side }));
        let mut particles: Vec<_> = list(&simulation).into_iter().map(|point| (point, 0)).collect();
        let walls = bytes(&simulation, "walls");
        let mut taken: HashSet<_> =
            (0..walls.len()).filter(|&at| walls[at] == 1).map(|at| (at % 60, at / 60)).collect();
        taken.extend(list(&simulation));
        let save = simulation.save();
        let state = u64::from_le_bytes(save[saved_range(&save, "random")].try_into().unwrap());
        let mut random = Rand32::from_state((state, Rand32::new(0).state().1));
        let mut seen = HashSet::new();
        for tick in 0..110 {
            run(&mut simulation, 1);
            let colors = plain_tick(&mut particles, &mut taken, luck(&mut random), other_side);
            assert!(particles.iter().map(|particle| particle.0).eq(list(&simulation)), "tick {tick}");
            let picture = simulation.render().as_chunks::<4>().0;
            assert!(particles.iter().map(|((x, y), _)| &picture[y * 60 + x]).eq(&colors), "tick {tick}");
            seen.extend(colors);
        }
        assert_eq!(seen.len(), 4);
    }
}

#[test]
fn a_flash_in_any_tick_of_a_frame_shows_in_that_frame_only() {
    let mut simulation = Stage(1, 6).start(1, json!({ "pressure": false, "tickRate": 600 }), &[]);
    plain_colors(&mut simulation);
    set_pixels(&mut simulation, "water", |_, y| y == 0);
    for color in [FLASH, REST] {
        run(&mut simulation, 1);
        assert_eq!([pixel(&mut simulation, (0, 5)), pixel(&mut simulation, (0, 5))], [color; 2]);
        assert_eq!(simulation.stats().asleep, color == REST);
    }
}

#[test]
fn the_default_colours_lighten_from_rest_to_sliding_to_falling_to_white() {
    let stage = Stage(60, 60);
    let mut simulation = stage.simple(1, &[stage.pool([20, 0, 40, 40])]);
    run(&mut simulation, 30);
    let shown: HashSet<_> = simulation.render().as_chunks::<4>().0.iter().copied().filter(|it| it[3] > 0).collect();
    let mut shown = Vec::from_iter(shown);
    shown.sort();
    assert_eq!((shown.len(), shown[3]), (4, FLASH));
    assert!(shown[0][2] > 200 && shown[0][0] < 50 && shown.windows(2).all(|pair| pair[1][1] > pair[0][1] + 20));
}

fn filled(seed: u32) -> Simulation {
    let fill = json!({ "type": "fill", "x": 0.5, "y": 0.02, "count": 10_050, "fastForward": 100 });
    let mut simulation = Stage(100, 130).simple(seed, &[fill]);
    settle(&mut simulation, 10);
    simulation
}

#[test]
fn a_fill_leaves_the_list_ordered_from_the_bottom_up() {
    let rows: Vec<f64> = list(&filled(1)).into_iter().map(|(_, y)| y as f64).collect();
    let middle = (rows.len() - 1) as f64 / 2.0;
    let rank_of = |y: f64| {
        let (lower, level) = (rows.iter().filter(|&&it| it > y).count(), rows.iter().filter(|&&it| it == y).count());
        lower as f64 + (level as f64 - 1.0) / 2.0 - middle
    };
    let ranks: Vec<f64> = (0..130).map(|y| rank_of(y.into())).collect();
    let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        rows.iter().enumerate().map(|(index, &y)| term(index as f64 - middle, ranks[y as usize])).sum()
    };
    let correlation = sum(&|a, b| a * b) / (sum(&|a, _| a * a) * sum(&|_, b| b * b)).sqrt();
    println!("rank correlation {correlation:.4}");
    assert!(correlation >= 0.99, "{correlation}");
}

/// The ticks that the air from one pixel at the bottom takes to rise 90 pixels.
fn rising_time(mut simulation: Simulation) -> usize {
    edit(&mut simulation, "hole", Stage(100, 130).block([50, 129, 51, 130], json!({ "type": "drain" })));
    run(&mut simulation, 1);
    edit(&mut simulation, "hole", json!(null));
    assert_eq!(figure(&simulation, "particles"), 10_049);
    let has_risen = |_: &usize| {
        run(&mut simulation, 1);
        count(&simulation, |_, y| y >= 40) == 9000
    };
    (1..1000).find(has_risen).unwrap()
}

#[test]
fn that_order_makes_a_bubble_rise_at_least_three_times_faster() {
    let (mut ordered, mut shuffled) = (0, 0);
    for seed in 0..4 {
        let (simulation, mut random) = (filled(seed), Rand32::new(seed.into()));
        let save = tampered(&simulation, "places", |places| {
            (1..places.len()).for_each(|index| places.swap(index, random.rand_range(0..index as u32 + 1) as usize));
        });
        shuffled += rising_time(Simulation::load(&save).unwrap());
        ordered += rising_time(simulation);
    }
    println!("ticks to rise: {ordered} ordered, {shuffled} shuffled");
    assert!(shuffled >= 3 * ordered, "{ordered} ticks against {shuffled}");
}

#[test]
fn a_point_lets_three_go_in_a_tick_and_counts_the_rest() {
    let mut simulation = Stage(41, 200).simple(1, &[json!({ "type": "fill", "x": 0.5, "y": 0, "count": 500 })]);
    run(&mut simulation, 20);
    assert_eq!((wet(&simulation).len(), figure(&simulation, "particles")), (61, 500));
}

#[test]
fn water_splits_evenly_however_it_was_placed() {
    let stage = Stage(121, 100);
    for way in ["fill", "pool", "pour", "tap", "field"] {
        let (mut left, mut right) = (0, 0);
        for seed in 0..20 {
            let mut objects = vec![stage.wall([45, 55, 76, 56]), stage.wall([60, 55, 61, 100])];
            objects.extend(match way {
                "fill" => Some(json!({ "type": "fill", "x": 0.5, "y": 0.1, "count": 1500 })),
                "pool" => Some(stage.pool([40, 5, 81, 45])),
                "tap" => Some(stage.block([55, 5, 66, 8], json!({ "type": "source", "rate": 150 }))),
                _ => None,
            });
            let mut simulation = stage.simple(seed, &objects);
            match way {
                "pour" => simulation.inject(&Splat::at(0.5, 0.25).radius(0.22)).unwrap(),
                "field" => set_pixels(&mut simulation, "water", |x, y| (40..81).contains(&x) && (5..45).contains(&y)),
                _ => {}
            }
            run(&mut simulation, 700);
            left += count(&simulation, |x, _| x < 60);
            right += count(&simulation, |x, _| x > 60);
        }
        let share = left as f64 / (left + right) as f64;
        println!("{way}: {share:.4} of {} went left", left + right);
        assert!(left > 10_000 && (share - 0.5).abs() <= 0.01, "{way}: {share}");
    }
}

#[test]
fn water_with_a_partly_filled_top_row_relaxes_flat_and_freezes() {
    let mut simulation = filled(2);
    assert_eq!([count(&simulation, |_, y| y >= 30), count(&simulation, |_, y| y == 29)], [10_000, 50]);
    let picture = simulation.render().to_vec();
    assert_eq!(picture.chunks(4).collect::<HashSet<_>>().len(), 2);
    run(&mut simulation, 10);
    assert!(simulation.render() == picture);
}

#[test]
fn a_trail_fades_in_its_time() {
    let mut simulation = Stage(1, 200).simple(1, &[]);
    configure(&mut simulation, json!({ "trail": 0.5 }));
    set_pixels(&mut simulation, "water", |_, y| y == 0 || y == 198);
    let reds = [2, 14, 16].map(|frames| {
        run(&mut simulation, frames);
        pixel(&mut simulation, (0, 199))[0]
    });
    assert!(reds[0] > reds[1] && reds[1] > reds[2] && reds[2] == 0x14, "{reds:?}");
}
