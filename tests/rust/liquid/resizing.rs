//! Another shape loses no liquid, and another size changes nothing.

use super::*;

#[test]
fn a_turn_and_a_turn_back_lose_and_spill_nothing() {
    let hollow = |radius: f64| with(disc("wall", [0.5, 0.5, radius]), json!({ "erase": true }));
    let flask = vec![disc("wall", [0.5, 0.5, 0.36]), hollow(0.3), disc("pool", [0.5, 0.5, 0.3])];
    let bowl = vec![block("wall", [-1.0, -1.0, 2.0, 2.0]), hollow(0.45), block("pool", [0.0, 0.5, 1.0, 1.0])];
    let rock = vec![disc("wall", [0.5, 0.75, 0.22]), block("pool", [0.0, 0.15, 1.0, 1.0])];
    for (objects, floor) in [(flask, 0.87), (bowl, 1.0), (rock, 1.0)] {
        for sizes in [[[200, 100], [100, 200]], [[100, 200], [200, 100]], [[100, 100], [400, 20]]] {
            let ([width, height], options) = (sizes[0], json!({ "resolution": 32 }));
            let mut simulation = start(
                json!({ "engine": "liquid", "width": width, "height": height, "options": options, "objects": objects }),
            );
            let volume = figure(&simulation, "volume");
            for [width, height] in [sizes[1], sizes[0]] {
                simulation.resize(width, height).unwrap();
                run(&mut simulation, 20);
            }
            let found = (
                figure(&simulation, "volume") / volume,
                figure(&simulation, "lost"),
                drawn(&simulation, |_, y| y > floor),
            );
            assert!(
                (found.0 - 1.0).abs() < 0.015 && found.1 == 0.0 && found.2 == 0.0,
                "{objects:?} {sizes:?}: {found:?}"
            );
        }
    }
}

#[test]
fn a_gauge_keeps_its_level_through_any_shape() {
    let mut simulation = gauge([100, 100], json!({ "level": 0.62 }), &[]);
    run(&mut simulation, 1);
    for [width, height] in [[300, 14], [100, 150], [20, 300]] {
        simulation.resize(width, height).unwrap();
        assert_near(drawn(&simulation, |_, _| true), 0.62, 0.002);
        simulation.inject(&Splat::at(0.5, 0.5).amount(0.0).velocity([1.0, 0.0])).unwrap();
        simulation.resize(height, width).unwrap();
        settle(&mut simulation, 4);
        assert_near(drawn(&simulation, |_, _| true), 0.62, 0.002);
    }
}

#[test]
fn another_size_of_the_same_shape_keeps_the_grid_and_the_sleep() {
    for [width, height] in [[300.0, 14.0], [123.0, 77.0], [15.0, 301.0]] {
        let mut simulation = gauge([width as usize, height as usize], json!({}), &[]);
        run(&mut simulation, 1);
        let before = simulation.stats();
        for ratio in [1.25_f64, 2.625, 0.75, 1.1] {
            simulation.resize((width * ratio).round() as usize, (height * ratio).round() as usize).unwrap();
            let loaded = Simulation::load(&simulation.save()).unwrap();
            assert!(before.asleep && simulation.stats() == before && loaded.stats() == before, "{width} {ratio}");
        }
    }
}

#[test]
fn a_save_of_a_strip_that_had_all_its_rows_opens_with_its_liquid_and_bodies() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/strip-with-all-rows.plash");
    let mut simulation = Simulation::load(&std::fs::read(file).unwrap()).unwrap();
    assert_eq!(floats(&simulation, "u").len(), 8 * 48);
    // The save has a block of 0.5 by 0.25 against a wall, and a disc on the floor.
    run(&mut simulation, 30);
    assert_near(figure(&simulation, "volume"), 6.0 * 0.125, 0.02);
    assert_eq!(drawn(&simulation, |x, _| x > 0.55), 0.0);
    assert_near(simulation.bodies()[0].y.into(), 0.8, 0.02);
}
