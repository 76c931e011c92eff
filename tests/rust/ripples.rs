//! The engine `ripples`. Its comparisons with theory are in `tools/validation/ripples.mjs`.

use crate::support::{built_in, floats, run, start};
use oorandom::Rand32;
use plash::{FieldData, Simulation, Splat, Value};
use serde_json::{Value as Json, json};

const SIDE: usize = 120;

fn pond(mut options: Json, objects: Json) -> Simulation {
    options["resolution"] = 60.into();
    start(
        json!({ "engine": "ripples", "width": SIDE, "height": SIDE, "seed": 1, "options": options, "objects": objects }),
    )
}

fn greatest(simulation: &Simulation) -> f32 {
    floats(simulation, "height").iter().fold(0.0, |most, height| if height.abs() <= most { most } else { height.abs() })
}

fn drip(simulation: &mut Simulation) {
    simulation.inject(&Splat::at(0.3, 0.5).radius(0.08)).unwrap();
}

fn noise(simulation: &mut Simulation) -> Vec<u8> {
    let mut random = Rand32::new(3);
    let photo: Vec<u8> = (0..SIDE * SIDE).flat_map(|_| (random.rand_u32() | 255 << 24).to_le_bytes()).collect();
    simulation.set_field("backdrop", &FieldData::Bytes(photo.clone())).unwrap();
    photo
}

#[test]
fn still_water_is_the_photo_itself_before_a_drop_beyond_its_rings_and_after_them() {
    let mut simulation = pond(json!({ "caustics": 1 }), json!([]));
    let photo = noise(&mut simulation);
    assert!(simulation.stats().asleep && simulation.render() == photo);
    drip(&mut simulation);
    run(&mut simulation, 6);
    assert!(simulation.render() != photo && simulation.render()[..4 * SIDE * 12] == photo[..4 * SIDE * 12]);
    run(&mut simulation, 900);
    let steps = simulation.stats().steps;
    run(&mut simulation, 10);
    assert!(simulation.stats().asleep && simulation.stats().steps == steps && greatest(&simulation) == 0.0);
    assert!(simulation.render() == photo);
}

#[test]
fn with_no_floor_it_draws_only_light_and_shade_and_each_part_is_off_at_zero() {
    let mut simulation = pond(json!({}), json!([]));
    assert!(simulation.render().iter().all(|&byte| byte == 0));
    drip(&mut simulation);
    run(&mut simulation, 20);
    let seen: Vec<[u8; 4]> = simulation.render().as_chunks().0.iter().copied().filter(|pixel| pixel[3] > 10).collect();
    assert!(seen.iter().all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]));
    assert!(seen.iter().any(|pixel| pixel[0] > 240) && seen.iter().any(|pixel| pixel[0] < 100));
    let photo = noise(&mut simulation);
    for part in ["refraction", "caustics", "shading", "none"] {
        let options = ["refraction", "caustics", "shading"]
            .map(|name| (name.into(), Value::Number(u8::from(name == part).into())));
        simulation.configure(&Value::Map(options.into())).unwrap();
        assert_eq!(simulation.render() == photo, part == "none", "{part}");
    }
}

#[test]
fn a_floor_of_one_colour_looks_as_a_backdrop_of_that_colour_does() {
    for (color, bytes) in [("#3060c0", [0x30, 0x60, 0xc0, 255]), ("#3060c080", [0x30, 0x60, 0xc0, 0x80])] {
        let [mut plain, mut covered] =
            [color, "transparent"].map(|color| pond(json!({ "colors": [color], "caustics": 1 }), json!([])));
        covered.set_field("backdrop", &FieldData::Bytes(bytes.repeat(SIDE * SIDE))).unwrap();
        for simulation in [&mut plain, &mut covered] {
            drip(simulation);
            run(simulation, 20);
        }
        assert!(plain.render().iter().zip(covered.render()).all(|(one, other)| one.abs_diff(*other) <= 3));
    }
}

#[test]
fn a_crest_gathers_light_and_a_trough_spreads_it() {
    let mut simulation = pond(json!({ "caustics": 1, "shading": 0, "colors": ["#606060"] }), json!([]));
    let wave = (0..3600).map(|cell| 0.002 * libm::cosf(((cell % 60) as f32 + 0.5) / 20.0 * std::f32::consts::TAU));
    simulation.set_field("height", &FieldData::Floats(wave.collect())).unwrap();
    let row = &simulation.render()[4 * SIDE * 60..];
    assert!(row[4 * 40] > 0x63 && row[4 * 60] < 0x5e, "{} {}", row[4 * 40], row[4 * 60]);
}

#[test]
fn a_height_that_is_set_reads_back_and_is_let_go_from_rest() {
    let mut simulation = pond(json!({ "damping": 0, "viscosity": 0 }), json!([]));
    drip(&mut simulation);
    simulation.step(0.11).unwrap();
    let shape: Vec<f32> =
        (0..3600).map(|cell| 1e-5 * libm::cosf(((cell % 60) as f32 + 0.5) / 60.0 * std::f32::consts::PI)).collect();
    simulation.set_field("height", &FieldData::Floats(shape.clone())).unwrap();
    assert!(floats(&simulation, "height") == shape);
    let swing = (0..600).map(|_| (run(&mut simulation, 1), floats(&simulation, "height")[0]).1).fold(0.0, f32::min);
    assert!((swing / shape[0] + 1.0).abs() < 0.001 && !simulation.stats().asleep, "{swing}");
    let error = simulation.set_field("height", &FieldData::Floats(vec![0.0; SIDE * SIDE])).unwrap_err();
    assert!(error.message().contains("3600"), "{error}");
}

#[test]
fn the_water_is_the_same_however_the_time_or_a_stroke_is_cut_up() {
    let [whole, cut] = [1, 7].map(|parts| {
        let mut simulation = pond(json!({}), json!([]));
        for part in 0..parts {
            let at = |part: i32| 0.2 + 0.6 * part as f32 / parts as f32;
            simulation.inject(&Splat::at(at(part + 1), 0.5).swept_from([at(part), 0.5]).radius(0.08)).unwrap();
        }
        (0..parts).for_each(|_| simulation.step(0.51 / f64::from(parts)).unwrap());
        (floats(&simulation, "height"), greatest(&simulation))
    });
    assert!(whole.0.iter().zip(&cut.0).all(|(one, other)| (one - other).abs() < 0.02 * whole.1));
}

#[test]
fn no_options_blow_it_up_among_any_walls() {
    let mut random = Rand32::new(4);
    let mut any = |most: f32| most * [0.0, 1.0, 0.1, 0.003, 0.000_03][random.rand_range(0..5) as usize];
    for case in 0..60 {
        let options = json!({ "gravity": any(100.0), "depth": any(10.0).max(0.000_11), "surfaceTension": any(0.009), "viscosity": any(0.009), "damping": any(100.0), "resolution": 20 });
        let specks: Vec<&str> = (0..100).map(|_| if any(1.0) == 1.0 { "ff" } else { "00" }).collect();
        let wall = json!({ "type": "wall", "shape": "mask", "columns": 10, "rows": 10, "data": specks.join(" ") });
        let edge = json!({ "type": "edge", "side": "all", "mode": if case % 2 == 0 { "open" } else { "closed" } });
        let mut simulation = start(
            json!({ "engine": "ripples", "width": 20, "height": 20, "options": options, "objects": [wall, edge] }),
        );
        simulation.set_field("height", &FieldData::Floats((0..400).map(|_| any(0.01)).collect())).unwrap();
        simulation.step(8.0).unwrap();
        assert!(greatest(&simulation) < 0.04, "{options}: {}", greatest(&simulation));
    }
}

#[test]
fn a_source_bobs_as_it_is_told_keeps_the_level_and_stops_with_its_gate() {
    let gate = json!({ "type": "gate", "id": "valve", "x": 0.9, "y": 0.9, "open": true });
    let source = json!({ "type": "source", "x": 0.51, "y": 0.51, "radius": 0, "frequency": 2, "amplitude": 0.003, "gate": "valve" });
    let mut simulation = pond(json!({ "damping": 3 }), json!([gate, source]));
    run(&mut simulation, 60);
    for frame in 1..=30 {
        run(&mut simulation, 1);
        let heights = floats(&simulation, "height");
        assert!((heights[30 * 61] - 0.003 * libm::sinf(frame as f32 / 30.0 * std::f32::consts::TAU)).abs() < 1e-5);
        assert!(heights.iter().sum::<f32>().abs() < 1e-5);
    }
    assert!(simulation.press(0.9, 0.9).unwrap());
    run(&mut simulation, 600);
    assert!(simulation.stats().asleep);
}

#[test]
fn a_wall_that_moves_leaves_the_level_at_zero_and_a_resize_keeps_the_waves() {
    let mut simulation = pond(json!({}), json!([{ "type": "wall", "id": "post", "x": 0.6, "y": 0.5, "radius": 0.1 }]));
    drip(&mut simulation);
    simulation.edit("post", &json!({ "x": 0.38 }).into()).unwrap();
    run(&mut simulation, 30);
    assert!(floats(&simulation, "height").iter().sum::<f32>().abs() < 1e-5);
    let (heights, before) = (floats(&simulation, "height"), greatest(&simulation));
    simulation.resize(3 * SIDE, 3 * SIDE).unwrap();
    assert!(floats(&simulation, "height") == heights);
    simulation.resize(2 * SIDE, SIDE).unwrap();
    assert!((greatest(&simulation) / before - 1.0).abs() < 0.2);
}

#[test]
fn rain_and_the_pool_take_any_shape_and_are_as_lively_at_the_edges_as_in_the_middle() {
    for (name, [width, height]) in [("rain", [90, 200]), ("pool", [300, 100])] {
        let mut scene = built_in(name);
        (scene["width"], scene["height"]) = (width.into(), height.into());
        let (mut simulation, mut energy) = (start(scene), [0.0; 2]);
        for _ in 0..120 {
            simulation.step(0.25).unwrap();
            let field = simulation.field("height").unwrap();
            for (band, first) in [0, field.height * 9 / 20].into_iter().enumerate() {
                let heights = &field.data.floats()[first * field.width..][..field.height / 10 * field.width];
                energy[band] += heights.iter().map(|height| height.abs()).sum::<f32>();
            }
        }
        assert!(energy[0] > 0.65 * energy[1] && energy[1] > 0.0, "{name}: {energy:?}");
    }
}
