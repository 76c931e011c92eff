//! Whatever is called, in whatever order, on any engine: nothing panics, a refusal changes nothing, reading changes
//! nothing, and a save continues to the same bytes.

use crate::support::start;
use oorandom::Rand32;
use plash::{Error, FieldData, Simulation, Splat, Value};
use serde_json::{Value as Json, json};

const MATERIALS: [&str; 6] = ["water", "oil", "honey", "wax", "sand", "smoke"];
const FIELDS: [&str; 10] = ["walls", "depth", "height", "oil", "water", "density", "color", "u", "v", "backdrop"];

/// `PLASH_FUZZ_SECONDS` keeps a test going with further seeds for that long.
fn for_each_seed(usual: u64, check: impl Fn(&mut Rand32)) {
    let seconds = std::env::var("PLASH_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (began, mut seed) =
        (std::time::Instant::now(), std::env::var("PLASH_FUZZ_SEED").map_or(0, |seed| seed.parse().unwrap()));
    let first = seed;
    while seed < first + usual || began.elapsed().as_secs() < seconds {
        let (started, attempt) =
            (std::time::Instant::now(), std::panic::AssertUnwindSafe(|| check(&mut Rand32::new(seed))));
        assert!(std::panic::catch_unwind(attempt).is_ok(), "PLASH_FUZZ_SEED={seed}");
        assert!(seconds == 0 || started.elapsed().as_secs() < 30, "PLASH_FUZZ_SEED={seed} nearly hangs");
        seed += 1;
    }
    println!("{} cases", seed - first);
}

fn pick<T: Clone>(random: &mut Rand32, choices: &[T]) -> T {
    choices[random.rand_range(0..choices.len() as u32) as usize].clone()
}

fn place(random: &mut Rand32) -> f32 {
    let usual = random.rand_float();
    if random.rand_range(0..8) > 0 { usual } else { pick(random, &[0.0, 1.0, -0.1, 1.5, -1000.0, 1000.0]) }
}

fn small_scene(random: &mut Rand32) -> Json {
    let (engine, options) = pick(
        random,
        &[
            ("ink", json!({})),
            ("ink", json!({ "buoyancy": 2, "viscosity": 0.001, "diffusion": 0.0001 })),
            ("liquid", json!({ "resolution": 12 })),
            ("liquid", json!({ "resolution": 9, "viscosity": 0.01, "sway": 30 })),
            ("liquid", json!({ "resolution": 14, "level": 0.4 })),
            ("liquid", json!({ "resolution": 11, "level": [0.2, 0.3], "wave": true, "fizz": 1, "pourTime": 1 })),
            ("liquid", json!({ "resolution": 10, "head": 0.2, "fizz": 0.5 })),
            ("liquid3d", json!({ "resolution": 8, "tank": [1.2, 0.6] })),
            ("liquid3d", json!({ "resolution": 9, "tank": [0.1, 1], "viscosity": 0.01, "sway": 30 })),
            ("ripples", json!({})),
            ("ripples", json!({ "rain": 60, "wind": 1, "swell": 1, "caustics": 1, "tiles": 0.2, "colors": ["#08c"] })),
            ("textbook", json!({ "size": 9 })),
            ("water", json!({ "pressure": false })),
            ("water", json!({ "pressure": true })),
            ("water3d", json!({ "size": [12, 14, 10] })),
            ("water3d", json!({ "size": [12, 14, 10], "cuboid": 3 })),
        ],
    );
    let [width, height] = [0; 2].map(|_| side(random));
    json!({ "engine": engine, "width": width, "height": height, "seed": random.rand_u32(), "options": options })
}

fn side(random: &mut Rand32) -> usize {
    pick(random, &[1, 2, 7, 24, 33, 50, 64, 90])
}

fn object(random: &mut Rand32, engine: &str) -> Json {
    let sort = pick(
        random,
        &[
            "wall", "wall", "gate", "source", "source", "drain", "edge", "picture", "pool", "body", "body", "heater",
            "sensor",
        ],
    );
    let [x, y, right, bottom] = [0; 4].map(|_| place(random));
    let corners = json!({ "left": x.min(right), "right": x.max(right), "top": y.min(bottom), "bottom": y.max(bottom) });
    let with = |mut base: Json, more: Json| {
        base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        base
    };
    let shape = match (sort, random.rand_range(0..6)) {
        _ if engine == "water3d" => {
            let from = [0; 3].map(|_| random.rand_range(0..12));
            json!({ "from": from, "to": from.map(|start| start + random.rand_range(1..9)) })
        }
        (_, 0..3) if engine == "liquid3d" => {
            json!({ "shape": "sphere", "at": [x, y, right], "radius": random.rand_float() / 2.0 })
        }
        _ if engine == "liquid3d" => {
            let from = [x, y, right].map(|start| start * 0.8);
            json!({ "from": from, "to": from.map(|start| (start + pick(random, &[1e-4, 0.2, 1.0])).min(1.0)) })
        }
        ("edge", _) => {
            let (side, mode) = (
                pick(random, &["left", "top", "bottom", "all"]),
                pick(random, &["open", "closed", "inflow", "sticky"]),
            );
            with(
                json!({ "side": side, "mode": mode }),
                if engine == "ink" { json!({ "vx": x * 9.0, "vy": y }) } else { json!({}) },
            )
        }
        ("picture", _) => {
            with(corners, json!({ "columns": 2, "data": "ff000080 00ff00ff", "restore": pick(random, &[0, 3]) }))
        }
        (_, 0) => json!({ "x": x, "y": y, "radius": random.rand_float() / 3.0 }),
        (_, 1) => with(corners, json!({ "shape": "rectangle" })),
        (_, 2) => with(corners, json!({ "shape": "vessel", "lid": x > 0.5 })),
        (_, 3) => with(corners, json!({ "shape": "mask", "columns": 3, "rows": 2, "data": "ff 00*2 80 ff*2" })),
        (_, 4) => json!({ "shape": "line", "points": [[x, y], [right, bottom]], "thickness": 0 }),
        _ => json!({ "shape": "polygon", "points": [[x, y], [right, y], [x, bottom]] }),
    };
    let details = match sort {
        "body" if engine == "liquid3d" => json!({ "density": pick(random, &[0.02, 0.5, 100.0]), "vz": 9.0 * x }),
        "source" if engine == "liquid3d" => json!({ "rate": pick(random, &[0.1, 100.0]), "vy": -9.0 * y }),
        "body" => json!({ "density": pick(random, &[0.001, 0.5, 3.0, 1000.0]), "angle": 90.0 * x.min(9.0) }),
        "wall" if engine == "liquid" => json!({ "carries": x > 0.3 }),
        "pool" | "source" if engine == "liquid" => json!({ "material": pick(random, &MATERIALS) }),
        _ => json!({}),
    };
    with(with(shape, details), json!({ "type": sort }))
}

fn joint(random: &mut Rand32, body: &str) -> Json {
    let (kind, size) = (pick(random, &["hinge", "slider", "rope", "spring"]), pick(random, &[0.0, 0.1, 1.0, 100.0]));
    let (is_rigid, to) = (matches!(kind, "hinge" | "slider"), pick(random, &[None, None, Some("a"), Some("b")]));
    let mut now_and_then =
        |applies: bool, value: Json| if applies && random.rand_float() < 0.6 { value } else { Json::Null };
    let mut joint = json!({
        "type": "joint", "kind": kind, "body": body, "to": to, "damping": now_and_then(true, size.into()),
        "limits": now_and_then(is_rigid, json!([size / 2.0, size])), "motor": now_and_then(is_rigid, (-90.0 * size).into()),
        "strength": now_and_then(is_rigid, (1e4 * size).into()), "length": now_and_then(!is_rigid, size.into()),
        "stiffness": now_and_then(kind == "spring", (1e4 * size).into()),
    });
    for key in ["x", "y", "toX", "toY"] {
        joint[key] = if is_rigid && key.len() > 1 { Json::Null } else { place(random).into() };
    }
    joint
}

/// One option, at a value in or just out of its range.
fn option(random: &mut Rand32, engine: &str) -> Value {
    let Value::Map(options) = Simulation::describe_options(engine).unwrap() else { unreachable!() };
    let (name, description) = pick(random, &options);
    let value = match (description.get("min"), description.get("max"), description.get("choices")) {
        _ if name == "size" => Value::Number(random.rand_range(0..12).into()),
        (Some(&Value::Number(min)), Some(&Value::Number(max)), _) => {
            let between = min + (max - min) * f64::from(random.rand_float()).powi(4);
            // The finest grid is slow, and differs from a fine one in nothing else.
            let max = if name == "resolution" { if engine == "liquid3d" { 14.0 } else { 40.0 } } else { max };
            Value::Number(pick(random, &[min, max, between.min(max), between.round().min(max), min - 1.0, f64::NAN]))
        }
        (_, _, Some(Value::List(choices))) => pick(random, choices),
        _ => pick(random, &[json!(true), json!(false), json!(null), json!("#12345678"), json!(["#fff"])]).into(),
    };
    Value::Map(vec![(name, value)])
}

fn splat(random: &mut Rand32) -> Splat {
    let mut splat = Splat::at(place(random), place(random)).amount(pick(random, &[0.0, 0.3, 1.0]));
    if random.rand_float() < 0.5 {
        splat = splat.swept_from([place(random), place(random)]);
    }
    if let Some(radius) = pick(random, &[None, Some(0.0), Some(0.2), Some(0.2), Some(100.0), Some(f32::NAN)]) {
        splat = splat.radius(radius);
    }
    let velocity = pick(random, &[None, Some([0.0; 2]), Some([1.0, -2.0]), Some([-10_000.0, 10_000.0])]);
    velocity.map_or(splat, |velocity| splat.velocity(velocity))
}

fn call(simulation: &mut Simulation, engine: &str, random: &mut Rand32) -> Result<(), Error> {
    let id = pick(random, &["a", "b", "c"]);
    match random.rand_range(
        0..match engine {
            "liquid" => 24,
            "liquid3d" => 20,
            _ => 16,
        },
    ) {
        0..5 => simulation.step(pick(random, &[0.0, 1e-12, 0.004, 1.0 / 60.0, 1.0 / 60.0, 0.1, -1.0])),
        5..8 => simulation.inject(&splat(random)),
        8 => simulation.edit(id, &Value::Null),
        9..12 => simulation.edit(id, &object(random, engine).into()),
        12 => simulation.configure(&option(random, engine)),
        13 => simulation.resize(side(random), side(random)),
        14 if id == "a" => simulation.press(place(random), place(random)).map(drop),
        14 => simulation.edit(id, &json!({ "x": place(random) }).into()),
        16 => simulation.accelerate(place(random) * 20.0, place(random) * -20.0),
        17 => simulation.inject(&splat(random).material(pick(random, &MATERIALS))),
        // A save holds no hand, so it lets go again.
        18 => simulation.grab(1, place(random), place(random)).and_then(|_| {
            let pulled = simulation.grab(1, 0.5, -3.0).and_then(|_| simulation.step(0.05));
            simulation.release(1);
            pulled
        }),
        19 => simulation.edit(id, &json!({ "density": 2 }).into()),
        20 => simulation.edit(
            id,
            &json!({ "type": "body", "x": random.rand_float(), "y": 0.4, "radius": 0.2, "spin": 500 }).into(),
        ),
        21..24 => simulation.edit(pick(random, &["d", "e", "f"]), &joint(random, id).into()),
        _ => {
            let name = pick(random, &FIELDS);
            let data = simulation.field(name)?.data;
            let values = (0..data.bytes().len() + data.floats().len()).map(|_| u8::from(random.rand_float() < 0.2));
            simulation.set_field(name, &FieldData::Bytes(values.collect()))
        }
    }
}

fn look(simulation: &mut Simulation) -> Vec<u8> {
    for field in FIELDS.iter().filter_map(|name| simulation.field(name).ok()) {
        assert!(field.data.floats().iter().all(|value| value.is_finite()));
    }
    assert!(
        simulation
            .bodies()
            .iter()
            .all(|body| (body.x + body.y + body.angle + body.vx + body.vy + body.spin).is_finite())
    );
    let sample = simulation.sample(0.4, 0.9).unwrap();
    assert!((sample.density + sample.vx + sample.vy + sample.pressure.unwrap_or(0.0)).is_finite());
    for sensor in simulation.sensors() {
        assert!(
            (0.0..=1.0).contains(&sensor.share) && (sensor.volume + sensor.pressure + sensor.temperature).is_finite()
        );
    }
    for force in ["a", "b", "c"].iter().filter_map(|id| simulation.force(id).ok()) {
        assert!((force.fx + force.fy + force.torque).is_finite());
    }
    let length = simulation.width() * simulation.height() * 4;
    assert_eq!(simulation.render().len(), length);
    simulation.render().to_vec()
}

/// A scene that has been played with, and its engine's name.
fn played(random: &mut Rand32) -> (Simulation, String) {
    let scene = small_scene(random);
    let (engine, mut simulation) = (scene["engine"].as_str().unwrap().to_owned(), start(scene));
    for _ in 0..random.rand_range(0..30) {
        let _ = call(&mut simulation, &engine, random);
    }
    (simulation, engine)
}

#[test]
fn a_save_at_any_point_continues_to_the_same_bytes() {
    for_each_seed(300, continues_alike);
    // Found by a longer run: a cuboid's other voxels kept a state that a save does not.
    continues_alike(&mut Rand32::new(18_178));
}

/// The last name that comes before the first byte in which two saves differ.
fn first_difference(one: &[u8], other: &[u8]) -> String {
    // The header has their lengths.
    let same = 16 + one[16..].iter().zip(&other[16..]).take_while(|(one, other)| one == other).count();
    let name = one[..same].rsplit(|byte| !byte.is_ascii_alphabetic()).find(|word| word.len() > 3);
    String::from_utf8_lossy(name.unwrap_or_default()).into()
}

fn continues_alike(random: &mut Rand32) {
    let (mut original, engine) = played(random);
    let mut copy = Simulation::load(&original.save()).unwrap();
    for index in 0..25 {
        let (before, mut twin) = (original.save(), *random);
        let outcome = call(&mut original, &engine, random);
        assert_eq!(outcome, call(&mut copy, &engine, &mut twin));
        assert!(outcome.is_ok() || original.save() == before, "{engine}: {outcome:?} changed something");
        // Only one of the two is looked at.
        look(&mut original);
        let (one, other) = (original.save(), copy.save());
        assert!(one == other, "{engine}: after call {index}, the states differ in {}", first_difference(&one, &other));
    }
    assert!(look(&mut original) == look(&mut copy), "{engine}: the pictures differ");
    assert_eq!((original.stats(), original.sensors()), (copy.stats(), copy.sensors()));
}

fn exercise(loaded: Result<Simulation, Error>) {
    match loaded {
        // Damage can turn a side into thousands, which is allowed and merely slow.
        Ok(simulation) if simulation.width() * simulation.height() > 100_000 => {}
        Ok(mut simulation) => {
            look(&mut simulation);
            simulation.inject(&Splat::at(0.5, 0.5).velocity([1.0, 1.0])).unwrap();
            (0..3).for_each(|_| simulation.step(1.0 / 60.0).unwrap());
            simulation.resize(20, 30).unwrap();
            look(&mut simulation);
            Simulation::load(&simulation.save()).unwrap();
        }
        Err(error) => assert!(error.message().len() > 10),
    }
}

#[test]
fn a_damaged_save_is_refused_or_runs() {
    for_each_seed(100, |random| {
        let sound = played(random).0.save();
        let cut = random.rand_range(1..sound.len() as u32) as usize;
        assert!(Simulation::load(&sound[..cut]).is_err_and(|error| error.message().contains("truncated")));
        // Most of a save is arrays, so half the damage goes beside the names, where the counts and the numbers are.
        let names: Vec<usize> =
            (16..sound.len() - 24).filter(|&at| sound[at..at + 3].iter().all(u8::is_ascii_lowercase)).collect();
        for _ in 0..20 {
            let mut bytes = sound[..sound.len() - 4].to_vec();
            for _ in 0..random.rand_range(1..4) {
                let spots = [
                    random.rand_range(12..bytes.len() as u32) as usize,
                    pick(random, &names) + random.rand_range(0..20) as usize,
                ];
                let any = random.rand_u32() as u8;
                bytes[pick(random, &spots)] = pick(random, &[0, 1, 0x40, 0x7f, 0x80, 0xff, any]);
            }
            // With its checksum put right, or it would get no further than that.
            let sum =
                bytes.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
            bytes.extend(sum.to_le_bytes());
            exercise(Simulation::load(&bytes));
        }
    });
}

/// Changes one value somewhere in a tree.
fn mutate(value: &mut Value, random: &mut Rand32) {
    let deeper = random.rand_range(0..10) > 0;
    let index = random.rand_u32() as usize;
    match value {
        Value::Map(entries) if deeper && !entries.is_empty() => {
            let count = entries.len();
            // The last entry of a scene holds its objects, which is most of it.
            mutate(&mut entries[(index % (count + 3)).min(count - 1)].1, random);
        }
        Value::List(items) if deeper && !items.is_empty() => {
            let count = items.len();
            mutate(&mut items[index % count], random);
        }
        Value::Number(number) if deeper => {
            *number = pick(
                random,
                &[0.0, 1.0, -1.0, 0.5, 1e-30, 3.0, 1000.0, -1000.0, 1e6, 1e30, f64::NAN, -*number, *number * 2.0],
            );
        }
        _ => {
            *value = pick(
                random,
                &[
                    json!(null),
                    json!(true),
                    json!(false),
                    json!(""),
                    json!("é*9"),
                    json!([]),
                    json!({}),
                    json!([[0]]),
                    json!(2),
                ],
            )
            .into()
        }
    }
}

#[test]
fn a_damaged_scene_is_refused_or_runs() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/scenes")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for_each_seed(150, |random| {
        let mut built_in: Json = serde_json::from_slice(&std::fs::read(pick(random, &paths)).unwrap()).unwrap();
        (built_in["width"], built_in["height"]) = (json!(side(random)), json!(side(random)));
        built_in["options"].as_object_mut().map(|options| options.remove("resolution"));
        if built_in["engine"] == "liquid" || built_in["engine"] == "liquid3d" {
            built_in["options"]["resolution"] = 12.into();
        }
        let sound = if built_in["engine"] == "water3d" || random.rand_float() < 0.5 {
            played(random).0.scene()
        } else {
            built_in.into()
        };
        for _ in 0..8 {
            let mut scene = sound.clone();
            (0..random.rand_range(1..4)).for_each(|_| mutate(&mut scene, random));
            exercise(Simulation::new(&scene));
        }
    });
}
