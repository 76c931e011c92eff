//! A `level` of several layers.

use super::*;
use oorandom::Rand32;

const SIZE: [usize; 2] = [80, 120];

/// Each layer is one of red, green and blue.
fn layered(levels: &[f64], resolution: u32, objects: &[Json]) -> Simulation {
    let options = json!({ "level": levels, "colors": ["#f00", "#0f0", "#00f"], "shading": 0, "foam": 0 });
    gauge(SIZE, with(options, json!({ "resolution": resolution })), objects)
}

/// Of one channel, in the middle column: how much there is, and its mean height, as shares of the picture's height.
fn band(picture: &[[u8; 4]], channel: usize) -> (f64, f64) {
    let column = picture.iter().skip(SIZE[0] / 2).step_by(SIZE[0]).rev();
    let shares = column.map(|pixel| f64::from(pixel[channel]) * f64::from(pixel[3]) / 65025.0 / SIZE[1] as f64);
    let sum = shares.clone().sum::<f64>();
    (sum, shares.enumerate().map(|(row, share)| share * (row as f64 + 0.5)).sum::<f64>() / (sum * SIZE[1] as f64))
}

#[track_caller]
fn assert_layers(simulation: &mut Simulation, levels: &[f64]) {
    let (picture, mut floor) = (pixels(simulation), 0.0);
    for (channel, &level) in levels.iter().enumerate() {
        let (thickness, middle) = band(&picture, channel);
        assert_near(thickness, level, 0.01);
        if level > 0.0 {
            assert_near(middle, floor + level / 2.0, 0.01);
        }
        floor += level;
    }
}

#[test]
fn after_any_changes_and_stirring_each_layer_has_its_thickness_its_place_and_its_colour() {
    let mut random = Rand32::new(5);
    for (resolution, objects) in [(32, &[][..]), (56, &hollow(block("wall", [0.2, 0.0, 0.8, 1.0])))] {
        let mut simulation = layered(&[0.38, 0.2], resolution, objects);
        assert_layers(&mut simulation, &[0.38, 0.2]);
        for _ in 0..4 {
            let mut levels = Vec::new();
            for _ in 0..4 {
                levels = (0..random.rand_range(1..4)).map(|_| f64::from(random.rand_range(0..33)) / 100.0).collect();
                run(&mut simulation, random.rand_range(1..30) as usize);
                configure(&mut simulation, json!({ "level": levels }));
                let velocity = [0; 2].map(|_| random.rand_float() * 8.0 - 4.0);
                simulation.inject(&Splat::at(0.5, 0.8).radius(0.2).amount(0.0).velocity(velocity)).unwrap();
            }
            settle(&mut simulation, 5);
            assert_layers(&mut simulation, &levels);
        }
    }
}

#[test]
fn layers_are_real_liquids_that_a_stir_folds_into_each_other() {
    let mut simulation = layered(&[0.3, 0.3], 40, &[]);
    run(&mut simulation, 1);
    for _ in 0..4 {
        simulation.inject(&Splat::at(0.5, 0.8).radius(0.12).amount(0.0).velocity([0.0, -3.0])).unwrap();
        run(&mut simulation, 4);
    }
    let picture = pixels(&mut simulation);
    assert!(picture[..SIZE[0] * 72].iter().filter(|pixel| **pixel == [255, 0, 0, 255]).count() > 50);
    assert!(picture.iter().all(|pixel| pixel[3] == 0 || pixel[2] == 0));
    assert_saves_exactly(&mut simulation);
}

#[test]
fn a_lower_layer_changes_in_view() {
    let mut simulation = layered(&[0.2, 0.2], 40, &[]);
    run(&mut simulation, 1);
    configure(&mut simulation, json!({ "level": [0.6, 0.2] }));
    run(&mut simulation, 15);
    let red = pixels(&mut simulation).iter().filter(|pixel| pixel[0] > 127 && pixel[3] > 127).count();
    assert_near(red as f64 / (SIZE[0] * SIZE[1]) as f64, 0.35, 0.14);
}

#[test]
fn one_per_cent_shows_as_a_layer_and_as_what_is_left() {
    for levels in [&[0.01][..], &[0.99], &[0.5, 0.01, 0.3], &[0.01, 0.98]] {
        let picture = pixels(&mut layered(levels, 32, &[]));
        (0..levels.len()).for_each(|layer| assert_near(band(&picture, layer).0, levels[layer], 0.002));
    }
}

#[test]
fn a_bad_list_is_refused_by_name_and_changes_nothing() {
    let mut simulation = layered(&[0.3, 0.3], 32, &[]);
    let before = simulation.save();
    for level in [json!([0.7, 0.7]), json!([0.1, -0.1]), json!([0.1, "a"]), json!(vec![0.1; 9])] {
        let error = simulation.configure(&json!({ "level": level }).into()).unwrap_err();
        assert!(error.to_string().contains("level"), "{error}");
    }
    assert!(simulation.save() == before);
}
