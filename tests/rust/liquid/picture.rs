//! Colours, edges, walls and the backdrop.

use super::*;
use crate::support::pixel;
use plash::FieldData;

fn pool(color: &str) -> Json {
    with(block("pool", [0.0, 0.5, 1.0, 1.0]), json!({ "color": color }))
}

#[test]
fn only_the_liquid_has_any_alpha() {
    assert!(tank(json!({}), &[]).render().iter().all(|&byte| byte == 0));
    let mut simulation = tank(json!({}), &[pool("#336699")]);
    assert!(simulation.render()[..4 * SIDE * (SIDE / 2 - 2)].as_chunks::<4>().0.iter().all(|pixel| pixel[3] == 0));
}

#[test]
fn a_brand_colour_is_exact_unshaded_and_near_it_shaded_on_any_background() {
    assert_eq!(pixel(&mut tank(json!({ "shading": 0 }), &[pool("#336699")]), 80, 120), [0x33, 0x66, 0x99, 255]);
    for background in ["#fff", "#000", "transparent"] {
        let shown = pixel(&mut tank(json!({ "background": background }), &[pool("#e8541c")]), 80, 102);
        assert!(shown.iter().zip([0xe8, 0x54, 0x1c, 255]).all(|(shown, own)| shown.abs_diff(own) < 16), "{shown:?}");
    }
}

#[test]
fn the_outline_is_one_pixel_wide_at_any_size() {
    for side in [80, 1200] {
        let mut simulation = tank(json!({}), &[json!({ "type": "pool", "x": 0.5, "y": 0.5, "radius": 0.3 })]);
        simulation.resize(side, side).unwrap();
        let partial = floats(&simulation, "liquid").into_iter().filter(|cover| (0.01..0.99).contains(cover)).count();
        assert_near(partial as f64 / (std::f64::consts::TAU * 0.3 * side as f64), 1.0, 0.3);
    }
}

#[test]
fn it_meets_walls_with_no_gap_and_stops_at_invisible_ones() {
    let disc = json!({ "type": "wall", "x": 0.3, "y": 0.75, "radius": 0.13, "color": "transparent" });
    let slant = json!({ "type": "wall", "shape": "line", "points": [[0.6, 1], [0.9, 0]], "thickness": 0.02 });
    let water = json!({ "type": "pool", "shape": "polygon", "points": [[0, 0.4], [0.78, 0.4], [0.6, 1], [0, 1]] });
    let mut simulation = tank(json!({}), &[disc, slant, water]);
    run(&mut simulation, 120);
    let is_water = |x: f64, y: f64| y > 0.45 && x < 0.885 - 0.3 * y && (x - 0.3).hypot(y - 0.75) > 0.137;
    let count = (0..SIDE * SIDE)
        .filter(|at| is_water(((at % SIDE) as f64 + 0.5) / SIDE as f64, ((at / SIDE) as f64 + 0.5) / SIDE as f64))
        .count();
    assert_near(drawn(&simulation, is_water) * (SIDE * SIDE) as f64, count as f64, 1.0);
    assert_eq!(drawn(&simulation, |x, y| x > 0.915 - 0.3 * y), 0.0);
    assert_eq!(pixel(&mut simulation, 48, 101)[3], 0);
}

#[test]
fn stirred_colours_mix_and_foam_fades() {
    let halves = [with(pool("#f00"), json!({ "right": 0.5 })), with(pool("#00f"), json!({ "left": 0.5 }))];
    let mut simulation = tank(json!({ "shading": 0 }), &halves);
    let whitest = |simulation: &mut Simulation| {
        simulation.render().as_chunks::<4>().0.iter().filter(|pixel| pixel[3] == 255).map(|pixel| pixel[1]).max()
    };
    for stroke in 0..30 {
        let way = if stroke % 6 < 3 { 3.0 } else { -3.0 };
        simulation.inject(&Splat::at(0.5, 0.6).radius(0.15).amount(0.0).velocity([way, 2.0])).unwrap();
        run(&mut simulation, 10);
    }
    assert!(whitest(&mut simulation) > Some(60));
    settle(&mut simulation, 25);
    assert_eq!(whitest(&mut simulation), Some(0));
    for x in [10, 80, 150] {
        let [red, _, blue, _] = pixel(&mut simulation, x, 130);
        assert!(red > 64 && blue > 64, "{red} {blue}");
    }
}

#[test]
fn a_backdrop_shows_as_it_is_in_air_and_is_bent_in_liquid() {
    let stripes: Vec<u8> = (0..SIDE * SIDE).flat_map(|at| [[255; 4], [0, 0, 0, 255]][at % SIDE / 8 % 2]).collect();
    let [mut flat, mut bent] = [0, 1].map(|refraction| {
        let mut simulation =
            tank(json!({ "refraction": refraction }), &[json!({ "type": "pool", "x": 0.5, "y": 0.6, "radius": 0.25 })]);
        simulation.set_field("backdrop", &FieldData::Bytes(stripes.clone())).unwrap();
        simulation
    });
    assert!(bent.render()[..4 * SIDE * 50] == stripes[..4 * SIDE * 50]);
    assert!(pixel(&mut flat, 84, 96)[2] > pixel(&mut flat, 92, 96)[2] + 60, "the stripes show through");
    assert!((42..60).any(|x| pixel(&mut flat, x, 96)[2].abs_diff(pixel(&mut bent, x, 96)[2]) > 60));
    assert!(Simulation::load(&bent.save()).unwrap().render() == bent.render());
}

#[test]
fn amber_keeps_its_hue_and_its_brightness_at_any_depth() {
    let mut simulation = gauge([SIDE; 2], json!({ "level": 0.9, "colors": ["#f59e0b"] }), &[]);
    for y in [40, 80, 120, 150] {
        let [red, green, blue, _] = pixel(&mut simulation, 80, y).map(f64::from);
        assert!(red > 220.0, "{red} in row {y}");
        assert_near(60.0 * (green - blue) / (red - blue), 37.7, 5.0);
    }
}

#[test]
fn the_surface_meets_a_sloping_wall_with_no_notch() {
    let [wall, funnel] = hollow(json!({ "shape": "polygon", "points": [[0, 0], [1, 0], [0.55, 1], [0.45, 1]] }));
    let mut simulation = tank(json!({}), &[wall, funnel, block("pool", [0.0, 0.4, 1.0, 1.0])]);
    settle(&mut simulation, 15);
    let cover = floats(&simulation, "liquid");
    let tops: Vec<_> = (32..128).filter_map(|x| (0..SIDE).find(|y| cover[y * SIDE + x] > 0.5)).collect();
    assert!(tops.len() == 96 && tops.iter().all(|&top| top <= tops[48] + 1), "{tops:?}");
}

#[test]
fn a_coarse_mask_has_a_smooth_edge_and_a_rounded_square_keeps_its_shape() {
    let stairs: Vec<_> = (0..1024).map(|at| if at % 32 > at / 32 { "ff" } else { "00" }).collect();
    let mask = json!({ "type": "wall", "shape": "mask", "columns": 32, "rows": 32, "data": stairs.join(" ") });
    let picture = pixels(&mut tank(json!({}), &[mask]));
    let starts = (30..130).map(|y| (0..SIDE).position(|x| picture[y * SIDE + x][3] > 127).unwrap() - y);
    assert!(starts.clone().max().unwrap() - starts.min().unwrap() <= 2);

    let mut simulation = tank(json!({}), &[with(disc("wall", [0.5, 0.5, 0.2]), json!({ "rounding": 0.05 }))]);
    simulation.resize(2 * SIDE, SIDE).unwrap();
    let area = pixels(&mut simulation).iter().map(|pixel| f64::from(pixel[3]) / 255.0).sum::<f64>();
    assert_near(area / (SIDE * SIDE) as f64, 0.16 - (4.0 - std::f64::consts::PI) * 0.0025, 0.002);
}
