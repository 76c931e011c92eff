use super::{pool, settle, tank};
use crate::support::{pixels, run};
use serde_json::json;

#[test]
fn a_body_keeps_its_colour_under_water() {
    let ball = json!({ "type": "body", "shape": "sphere", "at": [0.5, 0.7, 0.6], "radius": 0.15, "color": "#e01010" });
    let reds = |objects| {
        pixels(&mut tank(json!({}), objects))
            .iter()
            .filter(|[red, green, blue, _]| *red > 130 && *green.max(blue) < 80)
            .count()
    };
    assert!(reds(json!([pool(0.8), ball])) > reds(json!([ball])) / 2);
}

#[test]
fn the_colour_deepens_with_thickness_and_a_background_changes_nothing_else() {
    let options = |depth: f32| json!({ "tank": [1, depth], "yaw": 0, "pitch": 5 });
    let [thin, thick] = [0.1, 1.0].map(|depth| pixels(&mut tank(options(depth), json!([pool(0.9)])))[120 * 240 + 120]);
    assert!(thin[3] < 200 && thick[3] > 240 && thick[2] > 2 * thick[0], "{thin:?} {thick:?}");

    let mut simulation = tank(json!({ "sway": 30 }), json!([pool(0.4)]));
    run(&mut simulation, 60);
    let clear = pixels(&mut simulation);
    assert_eq!([clear[0], clear[240 * 240 - 1]], [[0; 4]; 2]);
    simulation.configure(&json!({ "background": "#000" }).into()).unwrap();
    for (clear, dark) in clear.iter().zip(pixels(&mut simulation)) {
        assert!(
            (0..3)
                .all(|channel| (u32::from(clear[channel]) * u32::from(clear[3]) / 255).abs_diff(dark[channel].into())
                    <= 2)
        );
    }
}

#[test]
fn each_part_of_the_look_can_be_turned_off_and_none_changes_the_liquid() {
    let played = |option: &str| {
        let mut simulation = tank(json!({ option: 0, "sway": 40, "tempo": 0.7 }), json!([pool(0.4)]));
        run(&mut simulation, 120);
        (pixels(&mut simulation), simulation.field("depth").unwrap())
    };
    let (whole, depth) = played("gravityAngle");
    for option in ["refraction", "caustics", "shading", "foam"] {
        let (picture, own_depth) = played(option);
        assert!(
            picture.iter().zip(&whole).filter(|(own, other)| own != other).count() > 300 && own_depth == depth,
            "{option}"
        );
    }
}

/// The height of a dark liquid's upper outline in each column, from the first pixel that it darkens and by how much.
#[test]
fn liquid_that_has_settled_is_drawn_with_a_straight_and_smooth_outline() {
    let options = json!({ "resolution": 24, "yaw": 12, "pitch": 8, "colors": ["#000"], "shading": 0, "background": "#fff", "gravityAngle": 15 });
    let mut simulation = tank(options, json!([pool(0.4)]));
    settle(&mut simulation);
    let picture = pixels(&mut simulation);
    let height =
        |x: usize| (80..170).map(|y| f32::from(230 - picture[y * 240 + x][0].clamp(60, 230)) / 170.0).sum::<f32>();
    let heights: Vec<f32> = (80..160).map(height).collect();
    let slope = (heights[79] - heights[0]) / 79.0;
    assert!(slope > 0.15, "{slope}");
    for (x, pair) in heights.windows(2).enumerate() {
        assert!(
            (pair[0] - heights[0] - slope * x as f32).abs() < 1.2 && (pair[1] - pair[0] - slope).abs() < 0.5,
            "{heights:?}"
        );
    }
}
