//! The picture, and what points of it mean.

use super::{Tank, object, vessel, with};
use plash::Splat;
use serde_json::json;

const WIDTH: usize = 240;

fn pixels(tank: &mut Tank) -> Vec<[u8; 4]> {
    tank.simulation.render().as_chunks().0.to_vec()
}

/// The middle of the pixels that pass a test, in fractions of the picture.
fn middle_of(tank: &mut Tank, test: impl Fn([u8; 4]) -> bool) -> [f32; 2] {
    let (width, height) = (tank.simulation.width(), tank.simulation.height());
    let places: Vec<usize> = pixels(tank).into_iter().enumerate().filter(|it| test(it.1)).map(|it| it.0).collect();
    assert!(!places.is_empty());
    let mean =
        |part: &dyn Fn(usize) -> usize| places.iter().map(|&it| part(it) as f32).sum::<f32>() / places.len() as f32;
    [(mean(&|place| place % width) + 0.5) / width as f32, (mean(&|place| place / width) + 0.5) / height as f32]
}

fn is_red([red, green, _, alpha]: [u8; 4]) -> bool {
    alpha > 200 && red > 100 && green < red / 2
}

#[test]
fn an_empty_scene_is_its_background_and_nothing_else() {
    let mut tank = Tank::new([32; 3], 1, 1, json!([]));
    assert!(pixels(&mut tank).iter().all(|&pixel| pixel == [0; 4]));
    tank.configure(json!({ "background": "#336699" }));
    assert!(pixels(&mut tank).iter().all(|&pixel| pixel == [0x33, 0x66, 0x99, 255]));
}

#[test]
fn the_whole_grid_is_in_view_at_any_angle_and_aspect() {
    let block = with(object("wall", [0; 3], [40, 24, 16]), json!({ "color": "#f00" }));
    let mut tank = Tank::new([40, 24, 16], 1, 1, json!([block]));
    for (width, height) in [(201, 50), (50, 203), (90, 90)] {
        tank.simulation.resize(width, height).unwrap();
        for (yaw, pitch) in (0..12).flat_map(|turn| [5, 30, 60, 85].map(|pitch| (turn * 31, pitch))) {
            tank.configure(json!({ "yaw": yaw, "pitch": pitch }));
            let picture = pixels(&mut tank);
            let on_border =
                |place: usize| [0, width - 1].contains(&(place % width)) || [0, height - 1].contains(&(place / width));
            assert!((0..picture.len()).all(|place| !on_border(place) || picture[place][3] < 200), "{yaw}, {pitch}");
            assert!(picture.iter().filter(|&&pixel| is_red(pixel)).count() > 250);
            assert_eq!(picture[height / 2 * width + width / 2][3], 255);
        }
    }
}

#[test]
fn a_rough_pool_is_drawn_smooth_and_without_holes() {
    let tap = with(object("source", [0, 10, 0], [40, 11, 40]), json!({ "rate": 40_000 }));
    let mut tank = Tank::new([40, 20, 40], 1, 1, json!([object("pool", [0, 14, 0], [40, 20, 40]), tap]));
    tank.tick(20);
    let top_layer = tank.particles().iter().filter(|particle| particle[1] == 13).count();
    assert!((400..1200).contains(&top_layer), "the top layer is about half full, which is its roughest");
    let water = tank.simulation.field("water").unwrap().data;
    let mut still = Tank::new(tank.size, 1, 1, json!([]));
    still.simulation.set_field("water", &water).unwrap();
    still.configure(json!({ "pitch": 70, "zoom": 1.5 }));
    let picture = pixels(&mut still);
    let middle: Vec<usize> = (60..120).flat_map(|y| (90..150).map(move |x| y * WIDTH + x)).collect();
    assert!(middle.iter().all(|&place| picture[place][3] > 180 && picture[place][2] > picture[place][0]));
    let change = |place: usize| u32::from(picture[place][1].abs_diff(picture[place + 1][1]));
    let mean_change = middle.iter().map(|&place| change(place)).sum::<u32>() as f32 / middle.len() as f32;
    assert!((0.2..4.0).contains(&mean_change), "{mean_change}");
}

#[test]
fn glass_shows_what_is_inside_and_a_solid_wall_hides_it() {
    let cube = with(object("wall", [12, 12, 12], [20, 20, 20]), json!({ "color": "#f00" }));
    let case = with(vessel([4; 3], [28; 3]), json!({ "id": "case", "lid": true }));
    let mut tank = Tank::new([32; 3], 1, 1, json!([case, cube]));
    assert!(pixels(&mut tank).into_iter().filter(|&pixel| is_red(pixel)).count() > 300);
    tank.edit("case", json!({ "color": "#00f" }));
    assert!(!pixels(&mut tank).into_iter().any(is_red));
}

#[test]
fn a_cuboid_is_opaque_has_three_shades_and_lightens_as_it_falls() {
    let mut tank = Tank::new([16, 24, 16], 8, 1, json!([object("pool", [4, 0, 4], [12, 8, 12])]));
    tank.configure(json!({ "yaw": 45, "pitch": 35, "spread": 0, "colors": ["#0000c0"] }));
    let faces = |tank: &mut Tank| {
        let [x, y] = middle_of(tank, |pixel| pixel[3] == 255);
        let (middle, picture) = ((y * 180.0) as usize * WIDTH + (x * 240.0) as usize, pixels(tank));
        [picture[middle - 14 * WIDTH], picture[middle + 7 * WIDTH - 12], picture[middle + 7 * WIDTH + 12]]
    };
    let [top, left, right] = faces(&mut tank);
    assert!([top, left, right].iter().all(|face| face[3] == 255) && top[2] > left[2] && left[2] > right[2] + 30);
    tank.tick(8);
    let falling = faces(&mut tank)[0];
    tank.tick(12);
    let landed = faces(&mut tank)[0];
    tank.settle();
    let at_rest = faces(&mut tank)[0];
    assert!(landed[0] > 220, "a flash in any tick of a frame shows: {landed:?}");
    assert!(landed[0] > falling[0] + 40 && falling[0] > at_rest[0] + 40);
}

#[test]
fn a_long_step_does_not_pile_up_flashes() {
    let tap = with(object("source", [14, 0, 14], [18, 1, 18]), json!({ "rate": 3000 }));
    let mut tank = Tank::new([32; 3], 1, 1, json!([tap]));
    tank.tick(2000);
    let water: Vec<_> = pixels(&mut tank).into_iter().filter(|pixel| pixel[3] > 128).collect();
    assert!(water.iter().filter(|pixel| pixel[0] > 200).count() < water.len() / 4);
}

#[test]
fn water_lands_where_the_pointer_points() {
    for (yaw, pitch, zoom) in [(0, 30, 1.0), (130, 60, 1.3), (-100, 20, 0.6)] {
        let target = with(object("wall", [28, 30, 8], [38, 31, 18]), json!({ "color": "#f00" }));
        let mut tank = Tank::new([48; 3], 1, 1, json!([vessel([20, 20, 1], [46, 31, 26]), target]));
        tank.configure(json!({ "yaw": yaw, "pitch": pitch, "zoom": zoom }));
        let [x, y] = middle_of(&mut tank, is_red);
        assert_eq!(tank.simulation.sample(x, y).unwrap().density, 0.0);
        tank.simulation.inject(&Splat::at(x, y).amount(0.0)).unwrap();
        tank.simulation.inject(&Splat::at(x, 1.2)).unwrap();
        assert_eq!(tank.figure("particles"), 0);
        tank.simulation.inject(&Splat::at(x, y)).unwrap();
        assert!(tank.figure("particles") > 10);
        assert!(tank.particles().iter().all(|&[x, y, z]| x.abs_diff(33) <= 4 && y < 30 && z.abs_diff(13) <= 4));
        assert_eq!(tank.simulation.sample(x, y).unwrap().density, 1.0);
    }
}

#[test]
fn a_held_stream_stays_where_it_is() {
    let mut tank = Tank::new([96; 3], 1, 1, json!([]));
    let mut pour = |frames: usize| {
        for _ in 0..frames {
            tank.tick(3);
            tank.simulation.inject(&Splat::at(0.5, 0.75)).unwrap();
        }
        *tank.particles().last().unwrap()
    };
    let (first, last) = (pour(1), pour(200));
    assert!(first[0].abs_diff(last[0]) + first[2].abs_diff(last[2]) < 16, "from {first:?} to {last:?}");
}

#[test]
fn a_press_toggles_a_gate_only_where_it_is_seen() {
    let gate = with(object("gate", [20, 10, 20], [28, 18, 21]), json!({ "color": "#f00" }));
    let mut tank = Tank::new([32; 3], 1, 1, json!([vessel([2; 3], [30; 3]), gate]));
    let ([x, y], shut) = (middle_of(&mut tank, is_red), tank.voxels("walls").len());
    assert!(!tank.simulation.press(x, y + 0.3).unwrap());
    for walls in [shut - 64, shut] {
        assert!(tank.simulation.press(x, y).unwrap());
        assert_eq!(tank.voxels("walls").len(), walls);
    }
    tank.edit("screen", with(object("wall", [0, 0, 14], [32, 32, 15]), json!({ "color": "#00f" })));
    tank.edit("side", with(object("wall", [31, 0, 0], [32, 32, 32]), json!({ "color": "#00f" })));
    assert!(!tank.simulation.press(x, y).unwrap());
}
