//! Smooth liquid and the air around it. Nothing here is measured in the picture's pixels but the picture itself.
//!
//! Start at `tank.rs` for a step, and at `picture/` for how it looks. This file joins them to the facade.

mod blend;
mod bodies;
mod collision;
mod depth_order;
mod displace;
mod domain;
mod drink;
mod fields;
mod fill;
mod flow;
mod forces;
mod gauge;
mod grains;
mod grid_to_particles;
mod heat;
mod instruments;
mod jet;
mod layout;
mod mixture;
mod objects;
mod opening;
mod options;
mod particles;
mod particles_to_grid;
mod picture;
mod readings;
mod regions;
mod regrid;
mod resample;
#[cfg(test)]
mod scalar_reference;
mod sleep;
mod smoke;
mod state;
mod stencil;
mod stepping;
mod still_line;
mod strata;
mod stress;
mod stroke;
mod tank;
mod taps;
mod tension;
mod wave;

use crate::color::Color;
use crate::dye::footprint::Footprint;
use crate::engine::{Engine, EngineKind, LevelGauge, MouseJoints, MovingContainer, RigidBodies, Slice};
use crate::field::Fields;
use crate::geometry::{Rect, Size};
use crate::instruments::{Instruments, Sensor};
use crate::math::clamp;
use crate::readings::{BodyState, Sample};
use crate::scene::Reader;
use crate::splat::Stroke;
use crate::value::Value;
use crate::world::{Capability, Change, Format, Objects, Role, SMOKE, World};
use domain::PIXELS_PER_CELL;
use drink::Drink;
use gauge::Gauge;
use glam::Vec2;
use layout::layout;
use oorandom::Rand32;
use options::Options;
use particles::Particle;
use picture::{Picture, Subject};
use readings::Readings;
use sleep::Sleep;
use strata::Strata;
use tank::Tank;
use taps::Tap;

pub(crate) const KIND: EngineKind = EngineKind {
    format: Format {
        name: "liquid",
        capabilities: &[
            Capability::Walls,
            Capability::Color,
            Capability::Materials,
            Capability::Level,
            Capability::Inertia,
            Capability::Backdrop,
        ],
        default_size: Size { width: 1024, height: 576 },
        read_options: |reader| Options::read(reader).common,
        restart_options: &[],
        grid: Some(|reader| [0, Options::read(reader).resolution, 1]),
        objects: objects::TYPES,
        cost: objects::cost,
        most_objects: 4096,
        most_visits: 1 << 28,
        fields: Liquid::list,
    },
    bytes_per_pixel: |_| 8,
    create: Liquid::create,
};

/// In heights per second. A wall that jumps far has been put elsewhere, and should not blast the liquid.
const FASTEST_WALL: f32 = 6.0;
/// In seconds: the longest that a wall takes over a move, however long the step after it.
const LONGEST_PUSH: f64 = 0.1;
/// In heights per second: about that of the faster bubbles.
const FIZZING_PACE: f32 = 0.5;
/// In seconds: too little to step for.
const NO_TIME: f64 = 1e-6;
const SAVED: &[Role] = &[Role::Gate, Role::Source];

struct Liquid {
    options: Options,
    tank: Tank,
    gauge: Gauge,
    drink: Drink,
    sleep: Sleep,
    picture: Picture,
    readings: Readings,
    /// The size of picture that the grid was laid out for.
    shape: Size,
    /// Of any particle in the last step, in cells per second. No step depends on it, so it is not saved.
    fastest: f32,
    /// Of the step under way, or of its first part while moving walls push.
    seconds_left: f64,
    /// While they push, how much of the step comes after that.
    seconds_after_push: Option<f64>,
}

impl Liquid {
    fn create(world: &World) -> Box<dyn Engine> {
        let options = world.options(Options::read);
        let mut tank =
            Tank::new(layout(world.size, options.resolution), Rand32::new(world.seed.into()), world.materials.clone());
        Strata::of(&options).extend(&mut tank.materials);
        Box::new(Self {
            picture: Picture::new(world.size, tank.domain.grid),
            shape: world.size,
            options,
            tank,
            gauge: Gauge::default(),
            drink: Drink::default(),
            sleep: Sleep::default(),
            readings: Readings::default(),
            fastest: 0.0,
            seconds_left: 0.0,
            seconds_after_push: None,
        })
    }

    /// Brings the walls, the drains and the edges up to date with some changes.
    fn lay_out(&mut self, objects: &mut Objects, changes: &[Change]) {
        let tank = &mut self.tank;
        let dirty = tank.domain.walls.apply_changes(objects, changes);
        tank.domain.edges = tank.domain.edges.after(objects, changes);
        tank.bodies.apply_changes(objects, changes, &tank.domain, dirty);
        for change in changes {
            let object = objects.get(change.key);
            let takes_a_turn = object.is_some_and(|it| it.color.is_none() && it.pours());
            tank.uncolored.set(change.key, takes_a_turn);
            tank.domain.has_stale_drains |=
                change.concerns(Role::Drain, objects) || change.concerns(Role::Edge, objects);
            tank.heat.has_stale_heaters |= change.concerns(Role::Heater, objects);
            match objects.get_mut(change.key) {
                Some(wall) if wall.role == Role::Wall && *wall.detail::<bool>() => {
                    tank.carry_along(&wall.shape, change.shift);
                    wall.moved = [0.0; 2];
                }
                other => _ = other.inspect(|wall| tank.sweep_along(&wall.shape, change.shift)),
            }
        }
        tank.evict(dirty);
        tank.smoke.set_walls(&tank.domain, dirty);
        Sensor::outdate(objects, tank.domain.grid, dirty);
        if dirty.area() > 0 || changes.iter().any(|change| change.concerns(Role::Sensor, objects)) {
            self.readings.sensors.outdate();
        }
        self.disturb();
        self.picture.apply_changes(objects, changes, dirty);
    }

    fn disturb(&mut self) {
        self.sleep.disturb();
        self.outdate();
    }

    /// What was worked out from the particles no longer holds.
    fn outdate(&mut self) {
        self.drink.outdate();
        self.picture.outdate();
        self.readings.outdate();
    }

    fn subject(&self) -> Subject<'_> {
        Subject::of(&self.tank, &self.options, &self.gauge, &self.drink)
    }

    fn refresh(&mut self, objects: &mut Objects) {
        let domain = &mut self.tank.domain;
        let stale = if domain.has_stale_drains { domain.grid.picture.rect() } else { domain.stale };
        objects.each_mut(Role::Source, &mut |source| {
            if source.shape.bounds(domain.grid.picture, stale).area() > 0 {
                source.detail_mut::<Tap>().nozzle = None;
            }
        });
        domain.refresh(objects);
        self.tank.heat.refresh(objects, domain);
    }

    /// Fills the pools among some changes.
    fn pour(&mut self, World { objects, common, .. }: &World, changes: &[Change]) {
        let Tank { domain, particles, swept, random, uncolored, bodies, smoke, crowd, .. } = &mut self.tank;
        let lattice = domain.grid.picture;
        let pools =
            changes.iter().filter_map(|change| objects.get(change.key)).filter(|object| object.role == Role::Pool);
        let bounds = pools
            .clone()
            .fold(Rect::default(), |bounds, pool| bounds.union(pool.shape.bounds(lattice, lattice.rect())));
        if bounds.area() == 0 {
            return;
        }
        crowd.count(bounds, domain, particles.iter().chain(&*swept));
        for pool in pools {
            let (coverage, color) = (pool.shape.coverage(lattice, lattice.rect()), common.color_of(pool, uncolored));
            if pool.material == SMOKE {
                smoke.add(domain, Footprint::Shape(&coverage), Color(color.to_le_bytes()), 1.0);
                continue;
            }
            let is_in = |point: Vec2| {
                coverage.contains((point.x * PIXELS_PER_CELL) as usize, (point.y * PIXELS_PER_CELL) as usize)
                    && !bodies.cover(point)
            };
            let add = &mut |point: Vec2| particles.push(Particle::new(point.into(), [0.0; 2], color, pool.material));
            crowd.fill(coverage.rect, domain, random, &is_in, add);
        }
    }
}

impl Engine for Liquid {
    fn configure(&mut self, world: &mut World) {
        let (was_resting, old) =
            (self.sleep.is_resting(), std::mem::replace(&mut self.options, world.options(Options::read)));
        let colors = self.tank.particles.iter_mut().chain(&mut self.tank.swept).map(|particle| &mut particle.color);
        self.options.common.recolor(&old.common, colors);
        let strata = Strata::of(&self.options);
        strata.extend(&mut self.tank.materials);
        let kinds = strata.kinds(&self.options, &self.tank.materials);
        for particle in self.tank.particles.iter_mut().chain(&mut self.tank.swept) {
            strata.take_over(Strata::of(&old), &kinds, particle);
        }
        world.objects.each_mut(Role::Source, &mut |source| source.detail_mut::<Tap>().nozzle = None);
        self.regrid(world);
        self.gauge.configure(&old, &self.options, self.sleep.undisturbed);
        self.disturb();
        if was_resting && self.options.resolution != old.resolution && self.options.layers == old.layers {
            self.reopen(world);
        }
        self.open(world);
    }

    fn apply_changes(&mut self, world: &mut World, changes: &[Change]) {
        self.lay_out(&mut world.objects, changes);
        self.pour(world, changes);
        self.open(world);
    }

    fn resize(&mut self, world: &mut World) {
        let was_resting = self.sleep.is_resting();
        self.regrid(world);
        if was_resting && !self.sleep.is_resting() {
            self.reopen(world);
        }
        self.open(world);
    }

    fn begin_step(&mut self, World { objects, .. }: &mut World, seconds: f64) {
        self.seconds_left = seconds;
        if seconds <= NO_TIME || !objects.has_moving_wall() && self.tank.swept.is_empty() {
            return;
        }
        self.refresh(objects);
        let (pushing, boundary) = (seconds.min(LONGEST_PUSH), &mut self.tank.domain.boundary);
        let (lattice, mut fastest) = (boundary.grid.picture, 0.0_f32);
        objects.take_moves(&mut |shape, moved| {
            let speed =
                |pixels: f32| clamp(pixels / (lattice.height as f32 * pushing as f32), -FASTEST_WALL, FASTEST_WALL);
            let velocity = lattice.to_pixels(moved).map(speed);
            fastest = fastest.max(velocity[0].abs()).max(velocity[1].abs());
            boundary.move_wall(&shape.coverage(lattice, lattice.rect()), velocity);
        });
        self.tank.greatest_speed = self.tank.greatest_speed.max(fastest * self.tank.scale());
        self.tank.bodies.take_shoves(pushing as f32, FASTEST_WALL * self.tank.scale());
        (self.seconds_left, self.seconds_after_push) = (pushing, Some(seconds - pushing));
    }

    fn step_slice(&mut self, World { objects, .. }: &mut World) -> Slice {
        let has_stepped = self.seconds_left > NO_TIME && self.substep(objects);
        if let Some(rest) = self.seconds_after_push.take_if(|_| self.seconds_left <= NO_TIME) {
            self.tank.domain.boundary.stop_walls();
            self.tank.particles.append(&mut self.tank.swept);
            self.seconds_left = rest;
        }
        Slice { steps: has_stepped.into(), is_last: self.seconds_left <= NO_TIME }
    }

    fn inject(&mut self, _: &World, stroke: &Stroke) {
        self.tank.inject(stroke);
        self.disturb();
    }

    fn render(&mut self, _: &World) -> &[u32] {
        self.picture.draw(Subject::of(&self.tank, &self.options, &self.gauge, &self.drink), &self.readings)
    }

    fn sample(&self, world: &World, point: [f32; 2]) -> Sample {
        self.sample_at(world, point)
    }

    fn asleep(&self, world: &World) -> bool {
        // Until its first step, a change of level would not pour.
        self.sleep.is_resting()
            && self.tank.time > 0.0
            && !self.is_lively()
            && !world.objects.has_timer()
            && !world.objects.has_moving_wall()
    }

    fn pace(&self) -> f32 {
        let least = if self.drink.fizz.is_active { FIZZING_PACE } else { 0.0 };
        (self.fastest.max(self.tank.bodies.greatest_speed()) / self.tank.scale()).max(least)
    }

    fn figures(&self, _: &World) -> Vec<(&'static str, f64)> {
        let Tank { particles, swept, lost, .. } = &self.tank;
        vec![("volume", self.tank.volume()), ("particles", (particles.len() + swept.len()) as f64), ("lost", *lost)]
    }

    fn save(&self, world: &World, state: &mut Value) {
        world.objects.save_progress(state, SAVED);
        world.objects.save_moves(state);
        state.set_array("shape", &[self.shape.width as u32, self.shape.height as u32]);
        self.tank.save(&self.sleep, state);
        self.gauge.save(state);
        self.drink.save(state);
        self.picture.backdrop.save(state);
    }

    fn restore(&mut self, world: &mut World, state: &mut Reader) {
        let switched = world.objects.restore_progress(state, SAVED);
        world.objects.restore_moves(state);
        self.lay_out(&mut world.objects, &switched);
        self.take_saved_grid(world, state);
        self.tank.restore(&mut self.sleep, state);
        self.gauge.restore(state, &self.tank);
        self.drink.restore(state);
        self.regrid(world);
        self.refresh(&mut world.objects);
        self.outdate();
        if self.options.level.is_some() {
            self.gauge.survey(&self.tank, &self.options);
        }
        self.picture.backdrop.restore(state);
    }

    fn as_bodies(&self) -> Option<&dyn RigidBodies> {
        Some(self)
    }

    fn as_instruments(&self) -> Option<&dyn Instruments> {
        Some(self)
    }

    fn as_mouse_joints(&mut self) -> Option<&mut dyn MouseJoints> {
        Some(self)
    }

    fn as_gauge(&mut self) -> Option<&mut dyn LevelGauge> {
        Some(self)
    }

    fn as_container(&mut self) -> Option<&mut dyn MovingContainer> {
        Some(self)
    }
}

impl RigidBodies for Liquid {
    fn bodies(&self, world: &World) -> Vec<BodyState> {
        let mut states = self.tank.bodies.report(&world.objects, self.tank.domain.grid.cells);
        for (state, body) in states.iter_mut().zip(&self.tank.bodies.list) {
            let heave = self.subject().heave_of(body) / self.tank.domain.extent();
            (state.x, state.y) = (state.x + heave.x, state.y + heave.y);
        }
        states
    }
}

impl MouseJoints for Liquid {
    fn grab(&mut self, joint: u32, point: [f32; 2]) -> bool {
        let (cells, scale) = (self.tank.domain.grid.cells, self.tank.scale());
        let is_held = self.tank.bodies.grab(joint, cells.to_pixels(point).into(), scale);
        if is_held {
            self.disturb();
        }
        is_held
    }

    fn release(&mut self, joint: u32) {
        self.tank.bodies.release(joint);
    }
}

impl MovingContainer for Liquid {
    fn accelerate(&mut self, acceleration: [f32; 2]) {
        if std::mem::replace(&mut self.tank.acceleration, acceleration.into()) != acceleration.into() {
            self.disturb();
        }
    }
}
