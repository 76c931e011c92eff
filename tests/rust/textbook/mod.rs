//! The `textbook` engine.

use crate::support::{FRAME, built_in, floats, reference, run, start};
use plash::{FieldData, Simulation, Splat};
use serde_json::{Value as Json, json};

const ROW: usize = 18;
const FIELDS: [&str; 3] = ["density", "u", "v"];

fn ix(i: usize, j: usize) -> usize {
    i + ROW * j
}

/// A box in which every stage is off, but for those that `options` names.
fn only(options: Json) -> Simulation {
    let off = json!({
        "viscosity": 0, "diffusion": 0, "densityFade": 0, "velocityFade": 0,
        "densityAdvection": false, "velocityAdvection": false, "projection": false,
    });
    let mut simulation = start(json!({ "engine": "textbook", "width": 180, "height": 180, "options": off }));
    simulation.configure(&options.into()).unwrap();
    simulation
}

fn set(simulation: &mut Simulation, field: &str, value: impl Fn(usize, usize) -> f32) {
    let data = (0..ROW * ROW).map(|cell| value(cell % ROW, cell / ROW)).collect();
    simulation.set_field(field, &FieldData::Floats(data)).unwrap();
}

fn inner(field: &[f32]) -> impl Iterator<Item = f32> {
    (1..=16).flat_map(move |j| (1..=16).map(move |i| field[ix(i, j)]))
}

fn peak(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, |most, value| most.max(value.abs()))
}

#[test]
fn it_reproduces_the_tutorials_own_output() {
    for name in ["textbook-16", "textbook-24"] {
        let case = reference(name);
        let number = |value: &Json| value.as_f64().unwrap();
        let row = number(&case["options"]["size"]) as usize + 2;
        let mut simulation = start(json!({ "engine": "textbook", "options": case["options"] }));
        for field in FIELDS {
            let mut data = vec![0.0; row * row];
            for cell in case["initial"].as_array().unwrap() {
                data[number(&cell["i"]) as usize + row * number(&cell["j"]) as usize] = number(&cell[field]) as f32;
            }
            simulation.set_field(field, &FieldData::Floats(data)).unwrap();
        }
        for _ in 0..number(&case["steps"]) as usize {
            simulation.step(number(&case["dt"])).unwrap();
        }
        for field in FIELDS {
            let expected: Vec<f32> = serde_json::from_value(case[field].clone()).unwrap();
            let error = peak(floats(&simulation, field).iter().zip(&expected).map(|(ours, theirs)| ours - theirs));
            assert!(error < 1e-4 * peak(expected.into_iter()), "{name}, {field}: {error}");
        }
    }
}

#[test]
fn fades_are_linear_and_stop_at_zero() {
    let mut simulation = only(json!({ "densityFade": 0.5, "velocityFade": 0.25 }));
    set(&mut simulation, "density", |_, _| 0.75);
    set(&mut simulation, "u", |_, _| -1.0);
    set(&mut simulation, "v", |_, _| 0.375);
    let centre = |simulation: &Simulation| FIELDS.map(|field| floats(simulation, field)[ix(8, 8)]);
    simulation.step(1.0).unwrap();
    assert_eq!(centre(&simulation), [0.25, -0.75, 0.125]);
    assert_eq!(floats(&simulation, "density")[ix(0, 8)], 0.75, "no boundary pass follows the fade");
    simulation.step(1.0).unwrap();
    assert_eq!(centre(&simulation), [0.0, -0.5, 0.0]);
    assert!(!simulation.stats().asleep);
    run(&mut simulation, 130);
    assert!(simulation.stats().asleep);
}

#[test]
fn the_trace_fields_are_what_advection_uses() {
    let mut simulation = only(json!({ "densityAdvection": true }));
    set(&mut simulation, "u", |_, j| 0.07 * j as f32);
    set(&mut simulation, "v", |i, _| -0.05 * i as f32);
    // Bilinear blending is exact for a plane, so each cell ends up holding where it fetched from.
    set(&mut simulation, "density", |i, j| i as f32 + 20.0 * j as f32);
    simulation.step(0.1).unwrap();
    let [density, x, y] = ["density", "traceX", "traceY"].map(|field| floats(&simulation, field));
    for cell in [ix(8, 8), ix(5, 11), ix(13, 3)] {
        assert!((density[cell] - x[cell] - 20.0 * y[cell]).abs() < 1e-3);
    }
    assert!((x[ix(8, 8)] - (8.0 - 0.1 * 16.0 * 0.56)).abs() < 1e-5);
    assert_eq!(x[ix(1, 16)], 0.5);
    assert!(simulation.set_field("traceX", &FieldData::Floats(x)).unwrap_err().message().contains("read-only"));
}

#[test]
fn walls_keep_smoke_in_and_turn_flow_back() {
    let left_after_diffusing = |boundary: bool| {
        let mut simulation = only(json!({ "diffusion": 0.05, "boundary": boundary }));
        set(&mut simulation, "density", |i, j| f32::from((i, j) == (2, 2)));
        run(&mut simulation, 60);
        inner(&floats(&simulation, "density")).sum::<f32>()
    };
    assert!((left_after_diffusing(true) - 1.0).abs() < 1e-3);
    assert!(left_after_diffusing(false) < 0.2);

    let mut simulation = only(json!({}));
    set(&mut simulation, "u", |_, _| 1.0);
    run(&mut simulation, 1);
    let u = floats(&simulation, "u");
    assert_eq!([u[ix(0, 5)], u[ix(17, 5)], u[ix(5, 0)], u[ix(0, 0)]], [-1.0, -1.0, 1.0, 0.0]);
}

#[test]
fn projection_removes_divergence() {
    let mut simulation = only(json!({ "projection": true, "iterations": 200 }));
    set(&mut simulation, "u", |i, _| libm::sinf((i as f32 - 0.5) * std::f32::consts::PI / 8.0));
    let before = peak(inner(&floats(&simulation, "divergence")));
    run(&mut simulation, 1);
    assert!(peak(inner(&floats(&simulation, "divergence"))) < before / 50.0);
}

#[test]
fn a_click_fills_the_cell_under_it_and_a_drag_moves_its_path() {
    for (width, x) in [(180, 0.26), (360, 0.38)] {
        let mut simulation = start(json!({ "engine": "textbook", "width": width, "height": 180 }));
        simulation.inject(&Splat::at(x, 0.61).radius(0.0).amount(0.5)).unwrap();
        let density = floats(&simulation, "density");
        assert_eq!((density[ix(4, 10)], density.iter().sum::<f32>()), (0.5, 0.5));
        assert_eq!(simulation.sample(x, 0.61).unwrap().density, 0.5);
        assert_eq!(peak(floats(&simulation, "u").into_iter()), 0.0);
    }
    let mut simulation = only(json!({}));
    simulation.inject(&Splat::at(2.0, 0.52).swept_from([-1.0, 0.52]).velocity([2.0, 0.0])).unwrap();
    let u = floats(&simulation, "u");
    assert!((1..=16).all(|i| u[ix(i, 9)] == 2.0));
    assert_eq!(u.iter().sum::<f32>(), 32.0, "nothing goes into the ring");
}

#[test]
fn the_picture_shows_the_ring_the_density_and_the_arrows() {
    let mut simulation = only(json!({ "colors": ["#336699"], "wallColor": "#808080" }));
    let centre = |simulation: &mut Simulation, i: usize, j: usize| {
        <[u8; 4]>::try_from(&simulation.render()[4 * (180 * (10 * j + 5) + 10 * i + 5)..][..4]).unwrap()
    };
    set(&mut simulation, "density", |i, j| if j == 3 { i as f32 / 8.0 } else { 0.0 });
    set(&mut simulation, "u", |_, j| f32::from(j == 12));
    assert_eq!(centre(&mut simulation, 0, 7), [128, 128, 128, 255]);
    assert_eq!(centre(&mut simulation, 7, 7), [0; 4]);
    assert_eq!(centre(&mut simulation, 8, 3), [0x33, 0x66, 0x99, 255]);
    assert_eq!(centre(&mut simulation, 2, 3), [0x33, 0x66, 0x99, 128]);
    assert!(centre(&mut simulation, 7, 12)[3] > 0);
    simulation.configure(&json!({ "arrows": false }).into()).unwrap();
    assert_eq!(centre(&mut simulation, 7, 12), [0; 4]);
}

#[test]
fn a_pulsing_source_runs_for_a_third_of_the_time() {
    let mut simulation = only(json!({}));
    let tap = json!({ "type": "source", "x": 0.25, "y": 0.25, "radius": 0, "rate": 2, "pulse": 2.9 });
    simulation.edit("tap", &tap.into()).unwrap();
    let levels = [(); 4].map(|()| {
        simulation.step(1.0).unwrap();
        floats(&simulation, "density")[ix(4, 4)]
    });
    assert_eq!(levels, [2.0, 2.0, 2.0, 4.0]);
}

#[test]
fn the_built_in_scene_moves_at_once_and_continues_from_a_save() {
    let mut original = start(built_in("textbook"));
    run(&mut original, 30);
    assert!(original.sample(0.3, 0.76).unwrap().density > 0.05);
    let mut copy = Simulation::load(&original.save()).unwrap();
    for simulation in [&mut original, &mut copy] {
        simulation.resize(90, 70).unwrap();
        simulation.edit("right", &json!({ "on": false }).into()).unwrap();
        run(simulation, 30);
    }
    assert_eq!(original.save(), copy.save());
    assert_eq!(original.render(), copy.render());
}

#[test]
fn extremes_take_one_step_and_stay_finite() {
    for (size, side, iterations) in [(1, 1, 1), (2, 3, 1), (16, 1, 1), (33, 300, 20)] {
        let options = json!({ "size": size, "iterations": iterations, "speed": 10, "viscosity": 0, "diffusion": 10 });
        let objects = json!([{ "type": "source", "x": 0.5, "y": 0.5, "rate": 1000, "vx": 10000 }]);
        let mut simulation = start(
            json!({ "engine": "textbook", "width": side, "height": side, "options": options, "objects": objects }),
        );
        simulation.inject(&Splat::at(0.3, 0.6).radius(100.0).velocity([1e4, -1e4])).unwrap();
        for dt in [10.0, 0.0, FRAME, 10.0] {
            simulation.step(dt).unwrap();
        }
        assert_eq!(simulation.stats().steps, 4);
        assert!(FIELDS.iter().all(|field| floats(&simulation, field).iter().all(|value| value.is_finite())));
        assert_eq!(simulation.render().len(), side * side * 4);
        Simulation::load(&simulation.save()).unwrap();
    }
}
