//! The `water3d` engine.

mod cuboids;
mod objects;
mod picture;
mod rule;

use crate::support::{bytes, floats, start, with};
use plash::Simulation;
use serde_json::{Value as Json, json};

type Voxel = [usize; 3];

/// A simulation, and its grid's size for reading its fields by.
struct Tank {
    simulation: Simulation,
    size: Voxel,
}

impl Tank {
    /// It runs 1,000 ticks a second.
    fn new(size: Voxel, cuboid: usize, seed: u32, objects: Json) -> Self {
        let options = json!({ "size": size, "cuboid": cuboid, "tickRate": 1000 });
        let scene = json!({
            "engine": "water3d", "width": 240, "height": 180, "seed": seed, "options": options, "objects": objects,
        });
        Self { simulation: start(scene), size }
    }

    fn tick(&mut self, ticks: usize) {
        self.simulation.step(ticks as f64 / 1000.0).unwrap();
    }

    /// Runs until it is asleep, which it must come to be.
    fn settle(&mut self) {
        for _ in 0..50 {
            self.tick(10_000);
        }
        assert!(self.simulation.stats().asleep);
    }

    fn configure(&mut self, options: Json) {
        self.simulation.configure(&options.into()).unwrap();
    }

    fn edit(&mut self, id: &str, patch: Json) {
        self.simulation.edit(id, &patch.into()).unwrap();
    }

    fn figure(&self, name: &str) -> usize {
        self.simulation.stats().figure(name).unwrap() as usize
    }

    fn voxel(&self, place: usize) -> Voxel {
        let [width, _, depth] = self.size;
        [place % width, place / (width * depth), place / width % depth]
    }

    /// The voxels that are set in the field `walls` or `water`.
    fn voxels(&self, field: &str) -> Vec<Voxel> {
        let data = bytes(&self.simulation, field);
        (0..data.len()).filter(|&place| data[place] == 1).map(|place| self.voxel(place)).collect()
    }

    /// Each particle's first corner, in list order.
    fn particles(&self) -> Vec<Voxel> {
        let mut particles = vec![[usize::MAX; 3]; self.figure("particles") - self.figure("stacked")];
        for (place, order) in floats(&self.simulation, "order").into_iter().enumerate().filter(|it| it.1 > 0.0) {
            particles[order as usize - 1] = self.voxel(place);
        }
        particles
    }

    fn count_below(&self, y: usize) -> usize {
        self.particles().iter().filter(|particle| particle[1] > y).count()
    }
}

fn object(sort: &str, from: Voxel, to: Voxel) -> Json {
    json!({ "type": sort, "from": from, "to": to })
}

fn vessel(from: Voxel, to: Voxel) -> Json {
    with(object("wall", from, to), json!({ "shape": "vessel" }))
}

fn hole(from: Voxel, to: Voxel) -> Json {
    with(object("wall", from, to), json!({ "erase": true }))
}
