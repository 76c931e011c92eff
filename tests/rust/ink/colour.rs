//! How ink is added, carried, faded and drawn.

use super::*;
use crate::support::{FRAME, bytes, run};
use plash::FieldData;

#[test]
fn a_brand_colour_is_exact_on_any_background() {
    for background in ["transparent", "#ffffff", "#000000", "#ff000080"] {
        let mut simulation = plain([161, 91], json!({ "background": background }), json!([]));
        simulation.inject(&blob(0.5, 0.5, 0.05, "#336699")).unwrap();
        simulation.step(FRAME).unwrap();
        assert_eq!(pixel(&mut simulation, 80, 45), [0x33, 0x66, 0x99, 255], "{background}");
        assert_eq!(pixel(&mut simulation, 3, 3), background.parse::<plash::Color>().unwrap().0);
    }
}

#[test]
fn bright_ink_glows_and_black_ink_has_no_halo() {
    let drawn = |color: &str| {
        let mut simulation = start(json!({ "engine": "ink", "width": 200, "height": 200 }));
        simulation.inject(&blob(0.5, 0.5, 0.1, color)).unwrap();
        (pixel(&mut simulation, 100, 100), pixel(&mut simulation, 124, 100))
    };
    let (middle, outside) = drawn("#000000");
    assert_eq!((middle, outside[3]), ([0, 0, 0, 255], 0));
    let (_, halo) = drawn("#00ffcc");
    assert!(halo[3] > 8 && halo[1] > halo[0], "{halo:?}");
}

#[test]
fn ink_fades_exponentially_to_exactly_nothing_and_then_sleeps() {
    let mut simulation = plain([64, 64], json!({ "densityFade": 1.5 }), json!([]));
    simulation.inject(&blob(0.5, 0.5, 0.4, "#ffffff")).unwrap();
    let before = total(&simulation);
    run(&mut simulation, 60);
    assert!((total(&simulation) / before / (-1.5_f64).exp() - 1.0).abs() < 0.005);

    let mut simulation = start(json!({ "engine": "ink", "width": 320, "height": 180 }));
    assert!(simulation.stats().asleep && simulation.render().iter().all(|&byte| byte == 0));
    simulation.inject(&jet(0.3, 0.5, 0.2, [2.0, 0.3])).unwrap();
    assert!(!simulation.stats().asleep);
    (0..4).for_each(|_| simulation.step(10.0).unwrap());
    assert_eq!(total(&simulation), 0.0);
    assert!(simulation.stats().asleep && simulation.render().iter().all(|&byte| byte == 0));
}

#[test]
fn stirring_keeps_the_total_density() {
    for seed in 0..4 {
        let mut random = oorandom::Rand32::new(seed);
        let mut simulation = plain([512, 288], json!({ "vorticity": seed % 2 * 7 }), json!([]));
        for x in [0.3, 0.5, 0.7] {
            simulation.inject(&blob(x, 0.2 + 0.6 * random.rand_float(), 0.15, "#ff8800")).unwrap();
        }
        let before = total(&simulation);
        for frame in 0..200 {
            // Two cells a frame.
            let (speed, angle) = (2.0 * 60.0 / 72.0, frame as f32 * 0.06 + seed as f32);
            let (sine, cosine) = (libm::sinf(angle), libm::cosf(angle));
            let stir = jet(0.5 + 0.17 * cosine, 0.5 + 0.3 * sine, 0.08, [-sine * speed, cosine * speed]);
            simulation.inject(&stir.amount(0.0)).unwrap();
            simulation.step(FRAME).unwrap();
            let drift = total(&simulation) / before - 1.0;
            assert!(drift.abs() < 0.05, "seed {seed}, frame {frame}: {drift}");
        }
    }
}

#[test]
fn a_uniform_flow_carries_ink_as_a_plain_bilinear_blend_does() {
    let (width, height, shift) = (99, 60, [1.75_f32, -0.5]);
    let edges = json!([{ "type": "edge", "side": "all", "mode": "inflow", "vx": shift[0], "vy": shift[1] }]);
    let mut simulation = plain([width, height], json!({ "viscosity": 1 }), edges);
    run(&mut simulation, 120);
    let mut random = oorandom::Rand32::new(1);
    let before: Vec<f32> = (0..width * height).map(|_| random.rand_float()).collect();
    simulation.set_field("density", &FieldData::Floats(before.clone())).unwrap();
    simulation.step(FRAME).unwrap();
    let after = floats(&simulation, "density");
    for (x, y) in (3..width - 3).flat_map(|x| (3..height - 3).map(move |y| (x, y))) {
        let row = |y: usize| 0.75 * before[y * width + x - 2] + 0.25 * before[y * width + x - 1];
        assert!((after[y * width + x] - (row(y) + row(y + 1)) / 2.0).abs() < 0.01, "{x}, {y}");
    }
}

#[test]
fn ink_moves_alike_wherever_it_has_floated_to_in_its_memory() {
    let mut simulation = plain([150, 37], json!({ "densityFade": 100 }), json!([]));
    for step in 0..80 {
        // From a crawl to a trace that crosses the whole picture.
        let (place, speed) = ((step as f32 * 0.618).fract(), 0.05 * 1.1_f32.powi(step));
        simulation
            .inject(&Splat::at(step as f32 / 80.0, place).radius(0.1).velocity([0.0, speed * (0.5 - place)]))
            .unwrap();
        let mut fresh = Simulation::load(&simulation.save()).unwrap();
        run(&mut simulation, 2);
        run(&mut fresh, 2);
        assert!(simulation.save() == fresh.save(), "step {step}");
    }
}

#[test]
fn diffusion_spreads_at_its_rate_and_loses_nothing() {
    let variance = |simulation: &Simulation| {
        let moment =
            |(pixel, density): (usize, f32)| f64::from(density) * (((pixel % 128) as f64 + 0.5) / 128.0 - 0.5).powi(2);
        floats(simulation, "density").into_iter().enumerate().map(moment).sum::<f64>() / total(simulation)
    };
    let mut simulation = plain([128, 128], json!({ "diffusion": 0.002 }), json!([]));
    simulation.inject(&blob(0.5, 0.5, 0.1, "#ffffff")).unwrap();
    let (mass, spread) = (total(&simulation), variance(&simulation));
    simulation.step(1.0).unwrap();
    assert!((total(&simulation) / mass - 1.0).abs() < 0.005);
    assert!(((variance(&simulation) - spread) / (2.0 * 0.002) - 1.0).abs() < 0.03);
}

#[test]
fn a_swept_splat_is_unbroken_and_splats_take_the_colours_in_turn() {
    let mut simulation = plain([200, 100], json!({ "colors": ["#f00", "#00f"] }), json!([]));
    simulation.inject(&Splat::at(0.9, 0.255).swept_from([0.1, 0.255])).unwrap();
    simulation.inject(&Splat::at(0.5025, 0.755)).unwrap();
    simulation.inject(&Splat::at(-3.0, 7.0)).unwrap();
    assert!((20..180).all(|x| pixel(&mut simulation, x, 25) == [255, 0, 0, 255]));
    assert_eq!(pixel(&mut simulation, 100, 75), [0, 0, 255, 255]);
}

#[test]
fn the_colour_field_gives_back_what_it_was_given() {
    let mut random = oorandom::Rand32::new(2);
    let given: Vec<u8> =
        (0..37 * 11 * 4).map(|index| random.rand_range(if index % 4 == 3 { 3 } else { 0 }..256) as u8).collect();
    let mut simulation = plain([37, 11], json!({}), json!([]));
    simulation.set_field("color", &FieldData::Bytes(given.clone())).unwrap();
    assert_eq!(bytes(&simulation, "color"), given);
    assert_eq!(simulation.render(), given);
}

#[test]
fn ink_looks_alike_at_any_size_and_survives_a_resize() {
    let [small, mut large] = [[192, 108], [576, 324]].map(|size| {
        let mut simulation = plain(size, json!({ "resolution": 36 }), json!([]));
        simulation.inject(&jet(0.3, 0.4, 0.15, [1.0, 0.3])).unwrap();
        run(&mut simulation, 40);
        simulation
    });
    assert!(centre(&small)[0] > 0.38);
    let speed = energy(&large);
    large.resize(192, 108).unwrap();
    assert!((0..2).all(|axis| (centre(&small)[axis] - centre(&large)[axis]).abs() < 0.005));
    assert!((total(&large) / total(&small) - 1.0).abs() < 0.03 && (energy(&large) / speed - 1.0).abs() < 0.01);
}

#[test]
fn each_view_draws_its_own_opaque_picture() {
    let mut simulation = plain([320, 180], json!({}), json!([]));
    simulation.inject(&jet(0.3, 0.5, 0.15, [2.0, 0.0])).unwrap();
    run(&mut simulation, 10);
    let mut show = |options: Json, x: usize, y: usize| {
        simulation.configure(&options.into()).unwrap();
        pixel(&mut simulation, x, y)
    };
    let (fast, slow) = (show(json!({ "view": "speed" }), 115, 90), show(json!({}), 315, 5));
    assert!(fast[0] > 200 && slow[0] < 40 && slow[3] == 255, "{fast:?} {slow:?}");
    let (above, below) = (show(json!({ "view": "vorticity" }), 105, 72), show(json!({}), 105, 108));
    assert!(above[2] > above[0] && below[0] > below[2], "{above:?} {below:?}");
    // The legend's bar runs from blue to red.
    let (low, high) = (show(json!({ "view": "pressure" }), 20, 164), show(json!({}), 70, 164));
    assert!(low[2] > 200 && high[0] > 200, "{low:?} {high:?}");
}
