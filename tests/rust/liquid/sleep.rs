//! Nothing sleeps while it would still rise or sink.

use super::*;

#[test]
fn a_disc_in_a_gauge_gets_to_the_top_or_the_bottom() {
    for (density, y) in [(0.8, 0.85), (0.9, 0.85), (0.97, 0.85), (1.03, 0.6), (1.1, 0.85)] {
        let body = weighing(density, disc("body", [0.5, y, 0.06]));
        let mut simulation = gauge([100, 100], json!({ "level": 0.6, "resolution": 40 }), &[body]);
        settle(&mut simulation, 10);
        let y = simulation.bodies()[0].y;
        assert!(if density < 1.0 { y < 0.475 } else { y > 0.935 }, "{density}: {y}");
    }
}

#[test]
fn a_disc_in_honey_gets_to_the_top_or_the_bottom() {
    for (density, y) in [(0.8, 0.85), (1.1, 0.85), (1.6, 0.7)] {
        let honey = with(block("pool", [0.0, 0.6, 1.0, 1.0]), json!({ "material": "honey" }));
        let mut simulation = tank_of(32, json!({}), &[weighing(density, disc("body", [0.5, y, 0.06])), honey]);
        settle(&mut simulation, 40);
        let y = simulation.bodies()[0].y;
        assert!(if density < 1.4 { y < 0.66 } else { y > 0.935 }, "{density}: {y}");
    }
}

#[test]
fn a_small_blob_in_a_gauge_gets_to_the_top_or_the_bottom() {
    for (material, start, end) in [("oil", 0.88, 0.4), ("wax", 0.5, 1.0)] {
        let blob = with(disc("pool", [0.5, start, 0.06]), json!({ "material": material }));
        let mut simulation = gauge([100, 100], json!({ "level": 0.6, "resolution": 40 }), &[blob]);
        settle(&mut simulation, 20);
        let cover = floats(&simulation, material);
        let moment: f32 = cover.iter().zip(0..).map(|(cover, pixel)| cover * (pixel / 100) as f32).sum();
        assert_near((moment / cover.iter().sum::<f32>() / 100.0).into(), end, 0.05);
    }
}

#[test]
fn what_is_at_rest_sleeps_at_once_however_heavy_or_thick() {
    let honey = with(block("pool", [0.0, 0.5, 1.0, 1.0]), json!({ "material": "honey" }));
    let oil = with(block("pool", [0.0, 0.3, 1.0, 0.5]), json!({ "material": "oil" }));
    for objects in [vec![weighing(20.0, block("body", [0.1, 0.9, 0.3, 1.0])), honey.clone()], vec![honey, oil]] {
        settle(&mut tank(json!({}), &objects), 2);
    }
}
