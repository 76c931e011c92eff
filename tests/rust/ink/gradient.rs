//! The option `gradient`, in the built-in scene.

use super::*;
use crate::support::pixels;
use oorandom::Rand32;

const SCENE: &str = include_str!("../../../www/scenes/gradient.json");

fn gradient([width, height]: [usize; 2], options: Json) -> Simulation {
    let mut scene: Json = serde_json::from_str(SCENE).unwrap();
    (scene["width"], scene["height"], scene["seed"]) = (width.into(), height.into(), 5.into());
    scene["options"].as_object_mut().unwrap().extend(options.as_object().unwrap().clone());
    start(scene)
}

fn step_both(both: [&mut Simulation; 2], dt: f64) {
    both.into_iter().for_each(|simulation| simulation.step(dt).unwrap());
}

fn distance(one: [u8; 4], other: [u8; 4]) -> u8 {
    (0..4).map(|channel| one[channel].abs_diff(other[channel])).max().unwrap()
}

fn mean_distance(one: &[[u8; 4]], other: &[[u8; 4]]) -> f64 {
    one.iter().zip(other).map(|(&one, &other)| f64::from(distance(one, other))).sum::<f64>() / one.len() as f64
}

fn share_of(color: &str, picture: &[[u8; 4]]) -> f64 {
    let color: plash::Color = color.parse().unwrap();
    picture.iter().filter(|&&pixel| distance(pixel, color.0) <= 30).count() as f64 / picture.len() as f64
}

/// The greatest channel less the least.
fn colorfulness(pixel: [u8; 4]) -> u8 {
    pixel[..3].iter().max().unwrap() - pixel[..3].iter().min().unwrap()
}

/// A dark yellow or orange.
fn is_mud([red, green, blue, _]: [u8; 4]) -> bool {
    red.max(green) < 165 && red.min(green) > blue.saturating_add(60)
}

#[test]
fn each_of_two_to_eight_vivid_colours_shows_in_any_shape_and_no_mixture_is_grey() {
    let mut random = Rand32::new(1);
    for (count, size) in (2..=8).zip([[96, 54], [45, 96], [240, 30]].into_iter().cycle()) {
        let vivid = |_| {
            let mut channels = [random.rand_range(220..256), random.rand_range(0..256), random.rand_range(0..40)];
            channels.rotate_left(random.rand_range(0..3) as usize);
            channels.swap(0, random.rand_range(0..2) as usize);
            format!("#{:02x}{:02x}{:02x}", channels[0], channels[1], channels[2])
        };
        let colors: Vec<String> = (0..count).map(vivid).collect();
        let mut simulation = gradient(size, json!({ "colors": colors, "resolution": 48 }));
        // A fold may squeeze a colour thin for a while.
        let mut unseen = colors.clone();
        for _ in 0..3 {
            let picture = pixels(&mut simulation);
            unseen.retain(|color| share_of(color, &picture) < 0.005);
            let dullest = picture.iter().map(|&pixel| colorfulness(pixel)).min().unwrap();
            assert!(dullest > 60 && picture.iter().all(|pixel| pixel[3] == 255), "{colors:?}: {dullest}");
            simulation.step(7.0).unwrap();
        }
        assert!(unseen.is_empty(), "{unseen:?} of {colors:?}");
    }
}

#[test]
fn opposite_colours_meet_in_no_grey_and_no_mud() {
    for colors in [["#0000ff", "#ffff00"], ["#ff0000", "#00ffff"], ["#ff00ff", "#00ff00"], ["#ff0000", "#00c000"]] {
        for pixel in pixels(&mut gradient([96, 54], json!({ "colors": colors, "resolution": 32 }))) {
            assert!(colorfulness(pixel) > 60 && !is_mud(pixel), "{colors:?}: {pixel:?}");
        }
    }
}

#[test]
fn after_an_hour_it_still_moves_and_has_each_colour() {
    let mut simulation = gradient([64, 36], json!({ "resolution": 16, "speed": 10 }));
    (0..36).for_each(|_| simulation.step(10.0).unwrap());
    let picture = pixels(&mut simulation);
    for color in serde_json::from_str::<Json>(SCENE).unwrap()["options"]["colors"].as_array().unwrap() {
        assert!(share_of(color.as_str().unwrap(), &picture) > 0.01, "{color}");
    }
    simulation.step(0.3).unwrap();
    assert!(mean_distance(&picture, &pixels(&mut simulation)) > 5.0);
}

#[test]
fn at_3840_by_2160_it_has_no_step_and_no_band() {
    let mut simulation = gradient([3840, 2160], json!({ "colors": ["#0a0a20", "#101840"] }));
    let picture = pixels(&mut simulation);
    let rows = || picture.chunks(3840);
    assert!(rows().all(|row| row.windows(2).all(|pair| distance(pair[0], pair[1]) <= 2)));
    assert!(rows().zip(rows().skip(1)).all(|(one, other)| one.iter().zip(other).all(|(&a, &b)| distance(a, b) <= 2)));
    // Undithered, the means of small blocks would nearly all be whole numbers.
    let blocks =
        (0..500).map(|at| (0..16).map(|tap| u32::from(picture[(4 * at + tap / 4) * 3840 + 7 * at + tap % 4][2])).sum());
    assert!(blocks.filter(|sum: &u32| !sum.is_multiple_of(16)).count() > 350);
}

#[test]
fn a_stroke_pushes_it_at_once_pours_nothing_and_heals() {
    let [mut pushed, mut left] = [0; 2].map(|_| gradient([96, 54], json!({ "resolution": 32 })));
    pushed.inject(&Splat::at(0.5, 0.5)).unwrap();
    assert!(pixels(&mut pushed).iter().zip(pixels(&mut left)).any(|(&one, other)| distance(one, other) > 8));
    for dab in 0..20 {
        pushed.inject(&Splat::at(0.2 + 0.03 * dab as f32, 0.5).amount(0.45).velocity([0.6, 0.0])).unwrap();
        step_both([&mut pushed, &mut left], 1.0 / 30.0);
    }
    let moved = mean_distance(&pixels(&mut pushed), &pixels(&mut left));
    assert!(moved > 5.0 && total(&pushed) == 0.0, "{moved}");
    (0..6).for_each(|_| step_both([&mut pushed, &mut left], 10.0));
    assert!(mean_distance(&pixels(&mut pushed), &pixels(&mut left)) < 1.0);
}

#[test]
fn it_fades_to_any_number_of_new_colours_and_a_save_goes_on_from_half_way() {
    for colors in [json!(["#004020", "#002060"]), json!(["#100", "#200", "#300", "#030", "#003", "#330", "#033"])] {
        let options = json!({ "colors": colors, "resolution": 24 });
        let (mut fading, mut fresh) =
            (gradient([64, 36], json!({ "resolution": 24 })), gradient([64, 36], options.clone()));
        let mut last = pixels(&mut fading);
        fading.configure(&options.into()).unwrap();
        for frame in 0..90 {
            let picture = pixels(&mut fading);
            assert!(mean_distance(&picture, &last) < 12.0, "{colors} jumps in frame {frame}");
            if frame == 30 {
                fading = Simulation::load(&fading.save()).unwrap();
                assert!(pixels(&mut fading) == picture);
            }
            step_both([&mut fading, &mut fresh], 1.0 / 60.0);
            last = picture;
        }
        assert!(pixels(&mut fading) == pixels(&mut fresh));
    }
}

#[test]
fn a_clear_colour_lets_the_page_through_and_darkens_nothing() {
    let picture = pixels(&mut gradient([64, 36], json!({ "colors": ["#ff8000", "transparent"], "resolution": 24 })));
    assert!(picture.iter().any(|pixel| pixel[3] < 10) && picture.iter().any(|pixel| pixel[3] > 245));
    assert!(picture.iter().filter(|pixel| pixel[3] > 30).all(|pixel| pixel[0] > 230));
}
