//! Pouring, `fizz` and `head`.

use super::*;

const SIZE: [usize; 2] = [120, 180];

/// The share of the picture that has the colour of the foam, which the tests make green.
fn foam(simulation: &mut Simulation) -> f64 {
    let is_foam = |pixel: &&[u8; 4]| pixel[1] > 200 && pixel[0] < 100 && pixel[3] > 127;
    pixels(simulation).iter().filter(is_foam).count() as f64 / (SIZE[0] * SIZE[1]) as f64
}

fn headed() -> Json {
    json!({ "head": 0.12, "foamColor": "#0f0", "colors": ["#f00"], "shading": 0, "glass": 0, "fizz": 0, "foam": 0 })
}

#[test]
fn each_drink_is_poured_in_one_unbroken_stream_from_its_spout_and_ends_at_its_level() {
    for (name, spout) in [("beer", 0.3), ("soda", 0.75), ("wine", 0.5)] {
        let cup = hollow(block("wall", [0.1, 0.2, 0.9, 1.0]));
        let mut simulation = varied(name, SIZE, json!({ "level": 0, "spoutX": spout }), &cup);
        run(&mut simulation, 60);
        configure(&mut simulation, json!({ "level": 0.7 }));
        run(&mut simulation, 25);
        for _ in 0..8 {
            run(&mut simulation, 6);
            let (picture, middle) = (pixels(&mut simulation), (spout * SIZE[0] as f64) as usize);
            assert!((36..100).all(|y| picture[y * SIZE[0] + middle][3] > 150), "{name} has a gap");
        }
        assert_saves_exactly(&mut simulation);
        run(&mut simulation, 420);
        // Ice takes the room of as much liquid as it has under the line.
        let ice = if name == "soda" { 0.9 * 3.0 * 0.018 * 1.5 } else { 0.0 };
        assert_near((drawn(&simulation, |_, _| true) + ice) / (0.8 * 0.8), 0.7, 0.01 + ice);
    }
}

#[test]
fn a_head_forms_as_it_is_poured_lies_over_the_level_and_slowly_settles() {
    let mut simulation = varied("beer", SIZE, with(headed(), json!({ "level": 0 })), &[]);
    run(&mut simulation, 1);
    assert_eq!(foam(&mut simulation), 0.0);
    configure(&mut simulation, json!({ "level": 0.6 }));
    run(&mut simulation, 210);
    let fresh = foam(&mut simulation);
    settle(&mut simulation, 16);
    assert!(fresh > 0.145, "{fresh}");
    assert_near(foam(&mut simulation), 0.12, 0.01);
    assert_near(drawn(&simulation, |_, _| true), 0.6, 0.005);
    assert_eq!(pixels(&mut simulation)[62 * SIZE[0] + 60], [0, 255, 0, 255]);
}

#[test]
fn a_head_needs_no_level_and_sloshes_with_the_liquid() {
    let pool = [block("pool", [0.0, 0.5, 1.0, 1.0])];
    let mut simulation = gauge(SIZE, with(headed(), json!({ "level": null, "gravityAngle": 20 })), &pool);
    settle(&mut simulation, 25);
    let picture = pixels(&mut simulation);
    let top = |x: usize| (0..SIZE[1]).find(|y| picture[y * SIZE[0] + x][3] == 255).unwrap();
    assert_near((top(20) - top(100)) as f64, 80.0 * 0.364, 6.0);
    assert!([20, 100].iter().all(|&x| picture[(top(x) + 6) * SIZE[0] + x] == [0, 255, 0, 255]));
    assert_near(drawn(&simulation, |_, _| true), 0.5, 0.02);
}

#[test]
fn bubbles_rise_and_grow_in_the_liquid_without_waking_it() {
    let open = |fizz: f64| varied("wine", [240, 360], json!({ "level": 0.8, "fizz": fizz }), &[]);
    let (mut fizzy, flat) = (open(1.0), pixels(&mut open(0.0)));
    let mut bands = [0; 10];
    for _ in 0..10 {
        run(&mut fizzy, 20);
        for (at, (one, other)) in pixels(&mut fizzy).iter().zip(&flat).enumerate() {
            bands[at / (240 * 36)] += usize::from(one != other);
        }
    }
    assert!(bands[0] == 0 && bands[3] > bands[9] && bands[9] > 0, "{bands:?}");
    assert!(fizzy.stats().steps == 0 && !fizzy.stats().asleep);
    assert_saves_exactly(&mut fizzy);
    configure(&mut fizzy, json!({ "level": 0 }));
    settle(&mut fizzy, 6);
}
