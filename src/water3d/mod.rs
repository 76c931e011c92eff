//! The `water3d` engine: water's simple rule among voxels, for particles of one voxel or for larger cuboids.

mod fields;
mod grid;
mod objects;
mod options;
mod picture;
mod pointer;
mod rest;
mod rule;
mod state;
mod sweep;
mod tank;
mod water;

use crate::engine::{Engine, EngineKind, Perspective, Slice};
use crate::field::Fields;
use crate::geometry::Size;
use crate::readings::Sample;
use crate::scene::Reader;
use crate::splat::Stroke;
use crate::value::Value;
use crate::view3d::camera::Camera;
use crate::world::{Capability, Change, Format, Key, Role, World};
use grid::{FALLS, is_water};
use options::Options;
use picture::Picture;
use std::ops::Range;
use sweep::Sweep;
use tank::Tank;

pub(crate) const KIND: EngineKind = EngineKind {
    format: Format {
        name: "water3d",
        capabilities: &[Capability::Camera, Capability::Ticks],
        default_size: Size { width: 1000, height: 625 },
        read_options: |reader| Options::read(reader).common,
        restart_options: &["size", "cuboid"],
        grid: Some(|reader| Options::read(reader).size.map(|side| side as usize)),
        objects: objects::TYPES,
        cost: objects::cost,
        most_objects: 256,
        most_visits: 1 << 27,
        fields: Water3d::list,
    },
    bytes_per_pixel: |_| 8,
    create: Water3d::create,
};

/// A step shows the flashes of only its last so many seconds, or a long one would leave all the water white.
const LONGEST_FRAME: f32 = 0.04;

struct Water3d {
    options: Options,
    tank: Tank,
    size: Size,
    picture: Picture,
    /// The part of a tick that steps have left over.
    owed_ticks: f64,
    /// Those of the step under way that are yet to run.
    ticks: Range<u32>,
    /// Seconds for which the water has moved. The ripples that are drawn on it follow this.
    ripple_time: f64,
}

impl Water3d {
    fn create(world: &World) -> Box<dyn Engine> {
        let (options, picture) = (world.options(Options::read), Picture::default());
        let tank = Tank::new(&options, world.seed);
        Box::new(Self { options, tank, size: world.size, picture, owed_ticks: 0.0, ticks: 0..0, ripple_time: 0.0 })
    }

    fn camera(&self) -> Camera {
        self.options.camera(self.size)
    }
}

impl Engine for Water3d {
    fn configure(&mut self, world: &mut World) {
        self.options = world.options(Options::read);
    }

    fn apply_changes(&mut self, world: &mut World, changes: &[Change]) {
        // Only a tap or a fill leaves the voxels as they are.
        let lays_voxels = |change: &Change| {
            [Role::Wall, Role::Gate, Role::Drain, Role::Pool].iter().any(|&role| change.concerns(role, &world.objects))
        };
        if changes.iter().any(lays_voxels) {
            let sweep = changes.first().and_then(|change| Sweep::of(change, &world.objects));
            self.tank.rebuild_after(sweep, &mut world.objects);
        }
        self.tank.water.calm = 0;
    }

    fn resize(&mut self, world: &mut World) {
        self.size = world.size;
    }

    fn begin_step(&mut self, _: &mut World, seconds: f64) {
        // The small addition keeps rounding from losing a tick when a frame is a whole number of them.
        let due = self.owed_ticks + seconds * f64::from(self.options.rule.tick_rate) + 1e-9;
        self.owed_ticks = due.fract();
        self.ticks = 0..due as u32;
    }

    fn step_slice(&mut self, World { objects, .. }: &mut World) -> Slice {
        let Some(tick) = self.ticks.next().filter(|_| !self.tank.is_asleep(objects)) else {
            return Slice { steps: 0, is_last: true };
        };
        let rate = self.options.rule.tick_rate;
        let first_shown = self.ticks.end.saturating_sub((LONGEST_FRAME * rate) as u32 + 1);
        let steps = self.tank.tick(objects, &self.options, tick <= first_shown);
        self.ripple_time += 1.0 / f64::from(rate);
        Slice { steps, is_last: self.ticks.is_empty() }
    }

    fn inject(&mut self, _: &World, stroke: &Stroke) {
        self.tank.pour(&self.camera(), stroke);
    }

    fn render(&mut self, world: &World) -> &[u32] {
        let Tank { water, wall_mesh, .. } = &self.tank;
        self.picture.draw((water, wall_mesh), &world.objects, &self.options, self.size, self.ripple_time)
    }

    fn sample(&self, _: &World, point: [f32; 2]) -> Sample {
        let (camera, mut sample) = (self.camera(), Sample::default());
        camera.walk(point, &mut |voxel| {
            let cell = self.tank.water.grid.get(voxel);
            if is_water(cell) {
                let falls = f32::from(u8::from(cell & FALLS != 0));
                sample = Sample {
                    density: 1.0,
                    vx: 0.0,
                    vy: falls * self.options.rule.tick_rate / camera.units_per_height(),
                    ..Sample::default()
                };
            }
            is_water(cell) || self.tank.wall_mesh.is_opaque(cell)
        });
        sample
    }

    fn asleep(&self, world: &World) -> bool {
        self.tank.is_asleep(&world.objects)
    }

    fn figures(&self, world: &World) -> Vec<(&'static str, f64)> {
        let (water, stacked) = (&self.tank.water, world.objects.stacked());
        let particles = water.particles.len() as f64 + stacked;
        vec![("particles", particles), ("stacked", stacked), ("lost", water.lost), ("drained", water.drained)]
    }

    fn save(&self, world: &World, state: &mut Value) {
        self.write_state(&world.objects, state);
    }

    fn restore(&mut self, world: &mut World, state: &mut Reader) {
        self.read_state(&mut world.objects, state);
    }

    fn as_perspective(&self) -> Option<&dyn Perspective> {
        Some(self)
    }
}

impl Perspective for Water3d {
    fn gate_at(&self, world: &World, point: [f32; 2]) -> Option<Key> {
        self.tank.gate_at(&world.objects, &self.camera(), point)
    }
}
