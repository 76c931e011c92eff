//! Bodies that touch each other, a wall or the floor.

use super::*;

fn plank(y: f64, density: f64) -> Json {
    json!({ "type": "body", "shape": "line", "points": [[0.4, y], [0.6, y]], "density": density })
}

fn depths_after(frames: usize, bodies: &[Json]) -> Vec<f32> {
    let mut simulation = tank_of(48, json!({}), &[bodies, &[block("pool", [0.0, 0.7, 1.0, 1.0])]].concat());
    run(&mut simulation, frames);
    simulation.bodies().iter().map(|body| body.y).collect()
}

#[test]
fn what_floats_alone_floats_together_and_leaves_the_floor() {
    let slab = |top: f64, density: f64| weighing(density, block("body", [0.4, top, 0.6, top + 0.07]));
    for bodies in [
        vec![plank(0.8, 0.9), plank(0.79, 0.9)],
        vec![plank(0.795, 0.9), slab(0.8, 0.9)],
        vec![slab(0.8, 0.9), plank(0.875, 0.9)],
        vec![slab(0.78, 0.95), slab(0.85, 0.95)],
        vec![weighing(0.9, block("body", [0.0, 0.9, 0.1, 1.0]))],
        vec![slab(0.93, 0.85)],
        vec![plank(0.995, 0.4)],
    ] {
        let depths = depths_after(330, &bodies);
        assert!(depths.iter().all(|&y| y < 0.82), "{bodies:?}: {depths:?}");
    }
}

#[test]
fn what_sinks_alone_sinks_together_and_stays_down() {
    for bodies in [vec![plank(0.8, 1.5), plank(0.79, 1.5)], vec![weighing(1.05, block("body", [0.0, 0.9, 0.2, 1.0]))]] {
        let depths = depths_after(240, &bodies);
        assert!(depths.iter().all(|&y| y > 0.94), "{bodies:?}: {depths:?}");
    }
}

/// Boxes of side 0.1, each `lean` to the right of the one below.
fn stack(densities: &[f64], lean: f64) -> Vec<Json> {
    let place = |(&density, at): (&f64, u32)| {
        let (left, bottom) = (0.45 + lean * f64::from(at), 1.0 - 0.1 * f64::from(at));
        weighing(density, block("body", [left, bottom - 0.1, left + 0.1, bottom]))
    };
    densities.iter().zip(0..).map(place).collect()
}

#[test]
fn a_straight_stack_stands_and_sleeps() {
    let pool = [block("pool", [0.0, 0.3, 1.0, 1.0])];
    for (resolution, densities, liquid) in [
        (56, &[0.5; 6][..], &[][..]),
        (45, &[0.5; 6], &[]),
        (72, &[0.5; 9], &[]),
        (56, &[0.3, 0.3, 3.0], &[]),
        (40, &[2.0; 6], &pool),
    ] {
        let mut simulation = tank_of(resolution, json!({}), &[&stack(densities, 0.0), liquid].concat());
        keep_awake(&mut simulation, 2);
        settle(&mut simulation, 2);
        let bodies = simulation.bodies();
        assert!(bodies.iter().all(|body| (body.x - 0.5).abs() < 0.005), "{resolution}: {bodies:?}");
    }
}

#[test]
fn a_stack_that_leans_too_far_falls() {
    for (count, resolution) in [(3, 40), (6, 56), (9, 72)] {
        let [upright, leaning] = [0.5, 1.5].map(|share| {
            // At a lean of 0.1 / count, the centre of mass of the upper boxes is over the edge of the lowest.
            let boxes = stack(&vec![0.5; count], share * 0.1 / count as f64);
            let mut simulation = tank_of(resolution, json!({}), &boxes);
            let before = simulation.bodies()[count - 1].y;
            run(&mut simulation, 120);
            simulation.bodies()[count - 1].y - before
        });
        assert!(upright < 0.002 && leaning > 0.1, "{count}: {upright} {leaning}");
    }
}

#[test]
fn a_save_of_a_loaded_pile_goes_on_as_the_pile_does() {
    let mut simulation =
        tank(json!({}), &[stack(&[3.0, 0.5, 3.0], 0.01), vec![block("pool", [0.0, 0.5, 0.4, 1.0])]].concat());
    run(&mut simulation, 20);
    let mut loaded = Simulation::load(&simulation.save()).unwrap();
    [&mut simulation, &mut loaded].into_iter().for_each(|simulation| run(simulation, 20));
    assert!(simulation.save() == loaded.save());
}
