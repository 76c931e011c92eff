//! The liquid in its tank, and one step of it.

use super::advection::{Speeds, advect};
use super::bodies::Bodies;
use super::boundary::Boundary;
use super::flow::Flow;
use super::layout::Layout;
use super::options::Options;
use super::particles::{PER_CELL, Particles};
use super::solid::Solid;
use super::whitewater::Whitewater;
use glam::Vec3;
use oorandom::Rand32;

/// In seconds. A frame that is a little longer than a 60th still takes one step.
const LONGEST_STEP: f32 = 1.1 / 60.0;
/// In cells: the furthest that anything goes in a step, and that it falls from rest.
const FARTHEST_MOVE: f32 = 4.0;
const FARTHEST_FALL: f32 = 0.25;
/// The share of its own velocity that a particle trades for the grid's in a second, which quiets FLIP's noise.
const BLENDING: f32 = 3.0;
pub(super) const STEPS_BETWEEN_SORTS: u32 = 24;

pub(super) struct Tank {
    pub particles: Particles,
    pub flow: Flow,
    pub boundary: Boundary,
    pub bodies: Bodies,
    pub whitewater: Whitewater,
    pub random: Rand32,
    /// In the last step, or as something has made them since.
    pub speeds: Speeds,
    /// In seconds, or 0 before the first.
    pub last_step: f32,
    pub steps_since_sort: u32,
    /// Particles that walls left no room for.
    pub lost: f64,
    scratch: Vec<f32>,
}

impl Tank {
    pub fn new(layout: Layout, seed: u32) -> Self {
        Self {
            particles: Particles::default(),
            flow: Flow::new(layout),
            boundary: Boundary::new(&layout, Vec::new()),
            bodies: Bodies::default(),
            whitewater: Whitewater::default(),
            random: Rand32::new(seed.into()),
            speeds: Speeds::default(),
            last_step: 0.0,
            steps_since_sort: 0,
            lost: 0.0,
            scratch: Vec::new(),
        }
    }

    pub fn particle_volume(&self) -> f32 {
        self.flow.layout.cell_volume() / PER_CELL
    }

    /// The walls, then the bodies.
    pub fn solids(&self) -> impl Iterator<Item = &Solid> {
        self.boundary.walls.iter().chain(self.bodies.solids())
    }

    /// How many more particles it has room for.
    pub fn vacancies(&self) -> usize {
        let bodies = self.bodies.solids().fold(0.0, |sum, solid| sum + solid.volume()) / self.particle_volume();
        ((self.boundary.free_volume * PER_CELL - bodies) as usize).saturating_sub(self.particles.count())
    }

    /// Whether a particle may be at a point.
    #[inline(never)]
    pub fn is_free(&self, point: Vec3) -> bool {
        let is_within = point.cmpgt(Vec3::ZERO).all() && point.cmplt(self.flow.layout.extent).all();
        is_within && !self.solids().any(|solid| solid.contains(point))
    }

    pub fn longest_step(&self, gravity: Vec3) -> f32 {
        let (spacing, fastest) = (self.flow.layout.spacing(), self.speeds.greatest.max(self.bodies.fastest()));
        let falling = (FARTHEST_FALL * spacing / (gravity.length() + 1e-6)).sqrt();
        LONGEST_STEP.min(falling).min(FARTHEST_MOVE * spacing / (fastest + 1e-6))
    }

    /// FLIP. Everything keeps the share `kept` of its speed.
    #[inline(never)]
    pub fn step(&mut self, options: &Options, gravity: Vec3, kept: f32, dt: f32) {
        let Self { particles, flow, boundary, bodies, whitewater, .. } = self;
        if self.steps_since_sort == 0 {
            particles.sort(&flow.layout);
        }
        self.steps_since_sort = (self.steps_since_sort + 1) % STEPS_BETWEEN_SORTS;
        // Leapfrog: the velocities belong to the middle of each step, so the forces act from one middle to the next.
        let kick = 0.5 * (std::mem::replace(&mut self.last_step, dt) + dt);
        let diffusion = options.viscosity * kick;
        // Viscosity evens out velocities within a cell too, where the grid cannot see them.
        let flip = kept / (1.0 + BLENDING * dt + 10.0 * diffusion * flow.layout.scale.y * flow.layout.scale.y);

        bodies.cut_grid(&flow.layout, boundary);
        flow.gather(particles, boundary, kept, gravity * kick);
        bodies.accelerate(flow, &boundary.walls, (kept, gravity), diffusion, [kick, dt]);
        for axis in (0..3).filter(|_| diffusion > 0.0) {
            // Shear must resist the pressure as well as gravity, so the last step's stands in for it meanwhile.
            flow.press(axis, kick);
            bodies.shear(flow, boundary, axis, diffusion, &mut self.scratch);
            flow.press(axis, -kick);
        }
        flow.assemble(boundary, kick);
        bodies.solve_pressure(flow, kick);
        flow.solve_drift(boundary, dt);
        flow.finish(boundary, flip, [kick, dt]);
        bodies.advance(flow, boundary, dt);

        whitewater.spawn(flow, particles, &mut self.random, gravity.length(), dt / (1.0 + 1e3 * options.viscosity));
        whitewater.advance(flow, boundary.walls.iter().chain(bodies.solids()), gravity, dt);
        self.speeds = advect(particles, flow, (&bodies.passages, &boundary.walls), flip, dt);
    }
}
