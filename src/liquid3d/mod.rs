//! Smooth liquid in a glass tank: FLIP with a free surface, drawn in software.
//!
//! Start at `tank.rs` for a step, and at `picture/` for how it looks. This file joins them to the facade.

mod advection;
mod bodies;
mod boundary;
mod displace;
mod fill;
mod flow;
mod layout;
mod objects;
mod options;
mod particles;
mod picture;
mod pointer;
mod poisson;
#[cfg(test)]
mod scalar_reference;
mod sleep;
mod solid;
mod state;
mod surface;
mod tank;
mod taps;
mod transfer;
mod vector;
mod viscosity;
mod whitewater;

use crate::engine::{Engine, EngineKind, MouseJoints, MovingContainer, Perspective, RigidBodies, Slice};
use crate::field::{Field, FieldData, Fields};
use crate::geometry::Size;
use crate::readings::{BodyState, Sample};
use crate::scene::{Limits, Reader};
use crate::splat::Stroke;
use crate::value::Value;
use crate::view3d::camera::Camera;
use crate::world::{Access, Capability, Change, Format, Key, Objects, Role, World};
use boundary::Boundary;
use glam::Vec3;
use objects::Stated;
use options::Options;
use picture::{Conditions, Picture};
use pointer::Ray;
use sleep::Sleep;
use tank::Tank;
use taps::Search;
use vector::point_of;

pub(crate) const KIND: EngineKind = EngineKind {
    format: Format {
        name: "liquid3d",
        capabilities: &[Capability::Camera, Capability::Ticks, Capability::Inertia],
        default_size: Size { width: 1024, height: 576 },
        read_options: |reader| Options::read(reader).common,
        restart_options: &["tank"],
        grid: Some(|reader| Options::read(reader).layout.cells),
        objects: objects::TYPES,
        cost: objects::cost,
        most_objects: objects::MOST_OBJECTS,
        most_visits: 1 << 27,
        fields: Liquid3d::list,
    },
    bytes_per_pixel: |_| 12,
    create: Liquid3d::create,
};

const SAVED: &[Role] = &[Role::Source, Role::Drain];
/// In seconds: what is left of a step when it is over, by rounding.
const SHORTEST_STEP: f64 = 1e-6;

struct Liquid3d {
    options: Options,
    size: Size,
    tank: Tank,
    sleep: Sleep,
    /// The tank's own, in heights per second².
    acceleration: Vec3,
    /// Seconds for which it has been awake, and those that the step under way has left.
    time: f64,
    left: f64,
    search: Search,
    picture: Picture,
}

impl Liquid3d {
    fn create(world: &World) -> Box<dyn Engine> {
        let (options, (sleep, acceleration, search, picture)) = (world.options(Options::read), Default::default());
        let tank = Tank::new(options.layout, world.seed);
        Box::new(Self { options, size: world.size, tank, sleep, acceleration, time: 0.0, left: 0.0, search, picture })
    }

    fn camera(&self) -> Camera {
        self.options.camera(self.size)
    }

    fn gravity(&self) -> Vec3 {
        self.options.down(self.time) * self.options.gravity.strength - self.acceleration
    }

    /// Takes up the scene's solids, and pours its new pools.
    fn lay_out(&mut self, objects: &mut Objects, have_walls_changed: bool) {
        let (tank, layout) = (&mut self.tank, self.options.layout);
        let mut arrivals = tank.bodies.update(objects, &layout);
        if have_walls_changed {
            tank.boundary = Boundary::new(
                &layout,
                objects.of(Role::Wall).map(|wall| Stated::of(wall).thickened(&layout)).collect(),
            );
            arrivals.extend(&tank.boundary.walls);
        }
        arrivals.iter().for_each(|solid| tank.make_way(solid));
        tank.spill();
        objects.each_mut(Role::Pool, &mut |pool| {
            if std::mem::take(&mut pool.progress.pending) {
                let solid = Stated::of(pool).solid(&layout);
                tank.fill(solid.bounds(0.0), &|point| solid.contains(point));
            }
        });
        self.sleep.disturb();
    }
}

impl Engine for Liquid3d {
    fn configure(&mut self, world: &mut World) {
        let (old, gravity) =
            (std::mem::replace(&mut self.options, world.options(Options::read)), self.options.down(self.time));
        if old.layout != self.options.layout {
            self.tank.regrid(self.options.layout);
            self.lay_out(&mut world.objects, true);
        }
        // Turning the camera wakes nothing.
        if (old.gravity, old.viscosity, old.down(self.time)) != (self.options.gravity, self.options.viscosity, gravity)
        {
            self.sleep.disturb();
        }
    }

    fn apply_changes(&mut self, world: &mut World, changes: &[Change]) {
        let have_walls_changed = changes.iter().any(|change| change.concerns(Role::Wall, &world.objects));
        self.lay_out(&mut world.objects, have_walls_changed);
    }

    fn resize(&mut self, world: &mut World) {
        self.size = world.size;
    }

    fn begin_step(&mut self, _: &mut World, seconds: f64) {
        self.left = seconds;
    }

    fn step_slice(&mut self, world: &mut World) -> Slice {
        if self.left < SHORTEST_STEP || self.asleep(world) {
            return Slice { steps: 0, is_last: true };
        }
        let gravity = self.gravity();
        let Self { options, tank, sleep, .. } = self;
        let seconds = self.left / (self.left / f64::from(tank.longest_step(gravity))).ceil();
        (self.time, self.left) = (self.time + seconds, self.left - seconds);
        let dt = seconds as f32;
        tank.step(options, gravity, sleep.kept(options, dt), dt);
        sleep.watch(options, tank.speeds, tank.bodies.fastest(), !tank.whitewater.particles.is_empty(), dt);
        if tank.run_taps(&mut world.objects, &mut self.search, dt)
            || options.gravity.is_swaying()
            || tank.bodies.is_held()
        {
            sleep.disturb();
        }
        Slice { steps: 1, is_last: self.left < SHORTEST_STEP }
    }

    fn inject(&mut self, _: &World, stroke: &Stroke) {
        if stroke.amount > 0.0 || stroke.velocity.is_some() {
            self.tank.inject(&self.camera(), stroke, self.gravity().normalize_or(Vec3::Y));
            self.sleep.disturb();
        }
    }

    fn render(&mut self, world: &World) -> &[u32] {
        let conditions =
            Conditions { time: self.time, agitation: self.sleep.agitation, down: self.gravity().normalize_or_zero() };
        self.picture.draw(&self.tank, &world.objects, &self.options, self.size, conditions)
    }

    fn sample(&self, _: &World, point: [f32; 2]) -> Sample {
        let camera = self.camera();
        let liquid = self
            .tank
            .look(Ray::new(&camera, point.map(|at| crate::math::clamp(at, 0.0, 1.0))))
            .and_then(|sight| sight.liquid);
        liquid.map_or_else(Sample::default, |(_, velocity)| {
            let [vx, vy] =
                [camera.right, camera.down].map(|axis| velocity.dot(point_of(axis)) / camera.units_per_height());
            Sample { density: 1.0, vx, vy, ..Sample::default() }
        })
    }

    fn asleep(&self, _: &World) -> bool {
        self.sleep.is_resting()
    }

    fn pace(&self) -> f32 {
        (self.tank.speeds.greatest.max(self.tank.bodies.fastest()) + self.sleep.agitation)
            / self.camera().units_per_height()
    }

    fn figures(&self, _: &World) -> Vec<(&'static str, f64)> {
        let particles = self.tank.particles.count() as f64;
        vec![
            ("particles", particles),
            ("volume", particles * f64::from(self.tank.particle_volume())),
            ("lost", self.tank.lost),
        ]
    }

    fn save(&self, world: &World, state: &mut Value) {
        world.objects.save_progress(state, SAVED);
        self.tank.save(state);
        state.set_array("sleep", &[self.sleep]);
        state.set_array("acceleration", &[self.acceleration]);
        state.set_number("time", self.time);
    }

    fn restore(&mut self, world: &mut World, state: &mut Reader) {
        world.objects.restore_progress(state, SAVED);
        self.tank.restore(state);
        state.floats_into("sleep", bytemuck::cast_mut::<_, [f32; 3]>(&mut self.sleep), 1e3);
        state.floats_into("acceleration", self.acceleration.as_mut(), 2e3);
        self.time = state.required_double("time", Limits::COUNT);
    }

    fn as_bodies(&self) -> Option<&dyn RigidBodies> {
        Some(self)
    }

    fn as_mouse_joints(&mut self) -> Option<&mut dyn MouseJoints> {
        Some(self)
    }

    fn as_container(&mut self) -> Option<&mut dyn MovingContainer> {
        Some(self)
    }

    fn as_perspective(&self) -> Option<&dyn Perspective> {
        Some(self)
    }
}

impl RigidBodies for Liquid3d {
    fn bodies(&self, world: &World) -> Vec<BodyState> {
        self.tank.bodies.readings(&world.objects, self.options.layout.extent)
    }
}

impl MouseJoints for Liquid3d {
    fn grab(&mut self, joint: u32, point: [f32; 2]) -> bool {
        let (ray, tank) = (Ray::new(&self.camera(), point), &mut self.tank);
        let holds = tank.bodies.move_joint(joint, ray.eye, ray.way)
            || tank.body_on(ray).is_some_and(|(body, depth)| tank.bodies.take(joint, body, depth, ray.at(depth)));
        if holds {
            self.sleep.disturb();
        }
        holds
    }

    fn release(&mut self, joint: u32) {
        self.tank.bodies.release(joint);
    }
}

impl MovingContainer for Liquid3d {
    /// Across is as the camera sees it, and down is the tank's own.
    fn accelerate(&mut self, [across, down]: [f32; 2]) {
        let acceleration = point_of(self.camera().right) * across + Vec3::Y * down;
        if std::mem::replace(&mut self.acceleration, acceleration) != acceleration {
            self.sleep.disturb();
        }
    }
}

impl Perspective for Liquid3d {
    fn gate_at(&self, _: &World, _: [f32; 2]) -> Option<Key> {
        None
    }
}

fn columns_of(world: &World) -> Size {
    let [width, _, height] = world.grid.unwrap_or_default();
    Size { width, height }
}

impl Fields for Liquid3d {
    type Name = ();

    const ALL: &[(&str, (), Access)] = &[("depth", (), Access::Cells(columns_of))];

    fn field(&self, (): ()) -> Field {
        let [width, _, height] = self.options.layout.cells;
        Field::floats(Size { width, height }, self.tank.depths())
    }

    fn set_field(&mut self, _: &mut World, (): (), data: &FieldData) {
        self.tank.set_depths(data.floats());
        self.sleep.disturb();
    }
}
