//! Seeded scenes of every material with bodies of any density: nothing gains energy, and nothing sleeps too early.
//!
//! `PLASH_SEEDS` is how many times as many scenes to try.

use super::*;
use oorandom::Rand32;

const GRAVITY: f64 = 8.0;
const MATERIALS: [(&str, f64); 5] = [("water", 1.0), ("oil", 0.8), ("honey", 1.4), ("wax", 1.03), ("sand", 2.0)];
const RESOLUTIONS: [u32; 4] = [24, 32, 40, 56];
/// Of the energy that a scene starts with. The particles' packing and the surface's tension hold some, which is not counted.
const TOLERANCE: f64 = 0.01;

struct Case {
    name: String,
    material: (&'static str, f64),
    resolution: u32,
    bodies: Vec<Json>,
    /// For each body, its mass and its moment of inertia.
    inertias: Vec<[f64; 2]>,
    /// A pool at rest, a dam that breaks, or a slab that falls.
    pool: Json,
}

/// Any twenty in a row have each material at each resolution.
fn cases(count: usize, resolutions: &[u32]) -> impl Iterator<Item = Case> {
    let times: usize = std::env::var("PLASH_SEEDS").map_or(1, |times| times.parse().unwrap());
    (0..count * times).map(move |seed| {
        let mut random = Rand32::new(seed as u64);
        let mut between = |low: f64, high: f64| low + (high - low) * f64::from(random.rand_float());
        let (material, resolution) = (MATERIALS[seed % MATERIALS.len()], resolutions[seed % resolutions.len()]);
        let body = |x: f64| {
            let density = [0.05, 20.0].get(between(0.0, 5.0) as usize).copied();
            let density = density.unwrap_or_else(|| 0.05 * libm::pow(400.0, between(0.0, 1.0)));
            let (width, height) = (between(0.12, 0.22), between(0.12, 0.2));
            let y = between(0.15, 1.8).min(1.0 - height / 2.0);
            let (shape, area, gyration) = if between(0.0, 1.0) < 0.3 {
                (
                    disc("body", [x, y, height / 2.0]),
                    std::f64::consts::FRAC_PI_4 * height * height,
                    height * height / 8.0,
                )
            } else {
                let corners = [x - width / 2.0, y - height / 2.0, x + width / 2.0, y + height / 2.0];
                (block("body", corners), width * height, (width * width + height * height) / 12.0)
            };
            (weighing(density, shape), [density * area, density * area * gyration])
        };
        let (bodies, inertias) = [0.5, 0.18, 0.82].into_iter().map(body).unzip();
        let corners = [[0.0, 0.5, 1.0, 1.0], [0.0, 0.3, 0.45, 1.0], [0.1, 0.25, 0.7, 0.6]][seed % 3];
        let pool = with(block("pool", corners), json!({ "material": material.0 }));
        Case {
            name: format!("seed {seed}, {} at {resolution}", material.0),
            material,
            resolution,
            bodies,
            inertias,
            pool,
        }
    })
}

impl Case {
    fn start(&self, options: Json, liquid: &Json) -> Simulation {
        tank_of(self.resolution, options, &[&self.bodies[..], std::slice::from_ref(liquid)].concat())
    }

    /// Kinetic and potential.
    fn energy(&self, simulation: &Simulation) -> f64 {
        let of_mass = |[_, y, vx, vy]: [f64; 4]| GRAVITY * (1.0 - y) + (vx * vx + vy * vy) / 2.0;
        let particles = particles(simulation, self.resolution);
        let mass = self.material.1 * figure(simulation, "volume") / particles.len() as f64;
        let bodies = simulation.bodies().into_iter().zip(&self.inertias).map(|(body, [mass, moment])| {
            let spin = f64::from(body.spin).to_radians();
            mass * of_mass([body.x, body.y, body.vx, body.vy].map(f64::from)) + moment * spin * spin / 2.0
        });
        bodies.sum::<f64>() + mass * particles.into_iter().map(of_mass).sum::<f64>()
    }
}

/// The x, y, vx and vy of each, in heights. Only a save has them: after their key come a tag, a length and 32 bytes for each.
fn particles(simulation: &Simulation, resolution: u32) -> Vec<[f64; 4]> {
    let (save, key) = (simulation.save(), b"particles");
    let start = save.windows(key.len()).position(|window| window == key).unwrap() + key.len() + 5;
    let records = &save[start..].as_chunks::<32>().0[..figure(simulation, "particles") as usize];
    let number = |bytes: [u8; 4]| f64::from(f32::from_le_bytes(bytes)) / f64::from(resolution);
    records.iter().map(|record| std::array::from_fn(|lane| number(record.as_chunks().0[lane]))).collect()
}

fn fastest_body(simulation: &Simulation) -> f64 {
    simulation.bodies().iter().fold(0.0, |most, body| libm::hypot(body.vx.into(), body.vy.into()).max(most))
}

#[test]
fn left_alone_the_energy_never_rises() {
    for case in cases(20, &RESOLUTIONS) {
        let mut simulation = case.start(json!({}), &case.pool);
        let first = case.energy(&simulation);
        let mut least = first;
        for moment in 0..60 {
            run(&mut simulation, 3);
            let energy = case.energy(&simulation);
            assert!(energy - least < TOLERANCE * first, "{}: from {least} to {energy} at {moment}", case.name);
            least = least.min(energy);
        }
    }
}

#[test]
fn under_a_tap_no_body_is_faster_than_a_fall_from_the_top() {
    for case in cases(10, &RESOLUTIONS) {
        let tap = json!({ "type": "source", "x": 0.5, "y": 0.05, "rate": 0.05, "material": case.material.0 });
        let mut simulation = case.start(json!({}), &tap);
        for frame in 0..180 {
            run(&mut simulation, 1);
            let speed = fastest_body(&simulation);
            assert!(speed < (2.0 * GRAVITY).sqrt(), "{}: {speed} in frame {frame}", case.name);
        }
    }
}

#[test]
fn whatever_sleeps_stays_where_it_is_when_it_is_woken() {
    for (case, level) in cases(10, &[24, 32]).zip([Json::Null, Json::Null, Json::Null, 0.5.into()].iter().cycle()) {
        // A gauge's firm drag can stop a body that creeps through sand, as docs/liquid.md says.
        let level = if case.material.0 == "sand" { &Json::Null } else { level };
        let mut simulation = case.start(json!({ "level": level }), &case.pool);
        settle(&mut simulation, 90);
        let (bodies, outline, cell) =
            (simulation.bodies(), floats(&simulation, "liquid"), 1.0 / case.resolution as f32);
        keep_awake(&mut simulation, 2);
        for (before, after) in bodies.iter().zip(simulation.bodies()) {
            // Nothing holds a float from drifting along the surface.
            let is_there = (after.y - before.y).abs() < 0.5 * cell && (after.x - before.x).abs() < 2.0 * cell;
            assert!(is_there, "{}: from {before:?} to {after:?}", case.name);
        }
        let moved: f32 = floats(&simulation, "liquid").iter().zip(&outline).map(|(now, then)| (now - then).abs()).sum();
        assert!(moved / (outline.len() as f32) < 0.5 * cell, "{}: {moved} pixels", case.name);
    }
}

#[test]
fn honey_drapes_a_light_box_on_the_floor() {
    for (density, resolution) in [(0.5, 90), (0.05, 56)] {
        let tap = json!({ "type": "source", "x": 0.5, "y": 0.1, "rate": 0.05, "duration": 3, "material": "honey" });
        let load = weighing(density, block("body", [0.445, 0.88, 0.555, 1.0]));
        let mut simulation = tank_of(resolution, json!({}), &[load, tap]);
        run(&mut simulation, 240);
        let fastest =
            particles(&simulation, resolution).iter().fold(0.0, |most, &[.., vx, vy]| libm::hypot(vx, vy).max(most));
        assert!(fastest < 0.5 && fastest_body(&simulation) < 0.2, "{density}: {fastest} {:?}", simulation.bodies());
        assert_eq!(drawn(&simulation, |_, y| y < 0.72), 0.0);
    }
}
