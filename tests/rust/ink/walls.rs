//! Nothing passes a wall.

use super::*;
use crate::support::{FRAME, bytes, run};
use plash::FieldData;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The free pixels that can be reached from the top left corner.
fn reachable(simulation: &Simulation) -> Vec<bool> {
    let (walls, width) = (bytes(simulation, "walls"), simulation.width());
    let (mut seen, mut pending) = (vec![false; walls.len()], vec![0]);
    while let Some(pixel) = pending.pop() {
        if walls.get(pixel) == Some(&0) && !std::mem::replace(&mut seen[pixel], true) {
            pending.extend([pixel + width, pixel.wrapping_sub(width)]);
            pending.extend(
                (pixel % width > 0)
                    .then(|| pixel - 1)
                    .into_iter()
                    .chain((pixel % width + 1 < width).then_some(pixel + 1)),
            );
        }
    }
    seen
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_ink_crosses_a_one_pixel_wall(
        xs in [0.2..0.9, 0.2..0.9, 0.2..0.9],
        (width, height) in (40..200_usize, 30..120_usize),
        resolution in 4..100,
        speed in prop::sample::select(vec![0.5_f32, 5.0, 10_000.0]),
        diffusion in prop::sample::select(vec![0.0, 0.0, 1.0]),
        mode in prop::sample::select(vec!["closed", "open"]),
    ) {
        let objects = json!([
            { "type": "wall", "shape": "line", "points": [[xs[0], 0], [xs[1], 0.5], [xs[2], 1]], "thickness": 0 },
            { "type": "edge", "side": "all", "mode": mode },
        ]);
        let options = json!({ "resolution": resolution, "diffusion": diffusion, "vorticity": 20 });
        let mut simulation = plain([width, height], options, objects);
        let inked = reachable(&simulation);
        prop_assert!(!inked[width - 1]);
        simulation.set_field("density", &FieldData::Floats(inked.iter().map(|&inked| inked.into()).collect())).unwrap();
        for frame in 0..20 {
            let push = jet(0.5, frame as f32 / 20.0, 0.6, [speed, speed * (frame % 3 - 1) as f32]);
            simulation.inject(&push.amount(0.0)).unwrap();
            simulation.step(1.0 / 30.0).unwrap();
            prop_assert!(floats(&simulation, "density").iter().zip(&inked).all(|(&density, &inked)| inked || density == 0.0));
        }
    }
}

#[test]
fn a_jet_does_not_stir_the_far_side_of_a_wall() {
    let wall = json!([{ "type": "wall", "shape": "line", "points": [[0.503, 0], [0.55, 1]], "thickness": 0 }]);
    let mut simulation = plain([256, 144], json!({ "vorticity": 10, "viscosity": 0.001 }), wall);
    for _ in 0..60 {
        simulation.inject(&jet(0.35, 0.5, 0.15, [5.0, 1.0])).unwrap();
        simulation.step(FRAME).unwrap();
    }
    let far_side: Vec<f32> = floats(&simulation, "v").chunks(64).flat_map(|row| row[37..].to_vec()).collect();
    assert!(peak(&far_side) < 1e-3 && peak(&floats(&simulation, "v")) > 1.0, "{}", peak(&far_side));
}

#[test]
fn a_painted_diagonal_holds_through_resizes() {
    let mut simulation = plain([120, 120], json!({}), json!([{ "type": "wall", "x": 0.2, "y": 0.2, "radius": 0.1 }]));
    let walls: Vec<u8> = (0..120 * 120).map(|pixel| u8::from(pixel % 120 + pixel / 120 == 119)).collect();
    simulation.set_field("walls", &FieldData::Bytes(walls.clone())).unwrap();
    assert_eq!(bytes(&simulation, "walls"), walls);
    for (width, height) in [(47, 53), (301, 170), (120, 120)] {
        simulation.inject(&jet(0.3, 0.3, 0.15, [4.0, 4.0])).unwrap();
        run(&mut simulation, 20);
        simulation.resize(width, height).unwrap();
        let inked = reachable(&simulation);
        assert!(!inked[width * height - 1] && total(&simulation) > 0.0);
        assert!(floats(&simulation, "density").iter().zip(&inked).all(|(&density, &inked)| inked || density == 0.0));
    }
    assert_eq!(bytes(&simulation, "walls"), walls);
}

#[test]
fn walls_hold_no_ink_and_have_smooth_edges() {
    let mut simulation =
        plain([100, 100], json!({}), json!([{ "type": "wall", "x": 0.5, "y": 0.5, "radius": 0.3, "color": "#fff" }]));
    let partial = simulation.render().chunks(4).filter(|pixel| (20..235).contains(&pixel[3])).count();
    assert!(partial > 100, "{partial}");
    simulation.inject(&blob(0.5, 0.5, 0.25, "#ff0000")).unwrap();
    assert_eq!(total(&simulation), 0.0);
}

#[test]
fn turning_the_picture_eats_no_ink_along_its_walls() {
    let line = json!({ "type": "wall", "shape": "line", "points": [[-0.1, 0.8], [1.1, 0.7]] });
    let mut simulation =
        plain([98, 211], json!({}), json!([{ "type": "wall", "x": 0.5, "y": 0.4, "radius": 0.1 }, line]));
    let fill = |simulation: &Simulation| -> Vec<f32> { reachable(simulation).into_iter().map(f32::from).collect() };
    simulation.set_field("density", &FieldData::Floats(fill(&simulation))).unwrap();
    for (width, height) in [(211, 98), (98, 211), (211, 119), (90, 51), (98, 211)] {
        simulation.resize(width, height).unwrap();
        assert!(floats(&simulation, "density") == fill(&simulation), "{width} × {height}");
    }
}
