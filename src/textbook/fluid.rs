//! The fluid's arrays, and the order of the stages in a step.

use super::grid::Grid;
use super::options::Options;
use super::stages::{advect, diffuse, fade, project};

pub(super) struct Fluid {
    /// How much smoke each cell holds.
    pub density: Grid,
    /// The velocity: `u` to the right, `v` downward.
    pub u: Grid,
    pub v: Grid,
    // Working space. Nothing in it outlives a step.
    pub previous_density: Grid,
    pub previous_u: Grid,
    pub previous_v: Grid,
    pub pressure: Grid,
    pub divergence: Grid,
}

impl Fluid {
    pub fn new(n: usize) -> Self {
        Self {
            density: Grid::new(n),
            u: Grid::new(n),
            v: Grid::new(n),
            previous_density: Grid::new(n),
            previous_u: Grid::new(n),
            previous_v: Grid::new(n),
            pressure: Grid::new(n),
            divergence: Grid::new(n),
        }
    }

    /// A wall turns back only the velocity that points into it. Without walls the ring is empty, and swallows all.
    pub fn set_walls(&mut self, closed: bool) {
        let (copy, oppose) = if closed { (1.0, -1.0) } else { (0.0, 0.0) };
        self.density.mirror = [copy, copy];
        self.pressure.mirror = [copy, copy];
        self.u.mirror = [oppose, copy];
        self.v.mirror = [copy, oppose];
    }

    /// Advances by `dt` seconds, however many that is.
    pub fn step(&mut self, options: &Options, dt: f32) {
        let Self { density, u, v, previous_density, previous_u, previous_v, pressure, divergence } = self;
        let sweeps = options.iterations;

        // The velocity spreads, and carries itself along.
        diffuse(u, previous_u, options.viscosity, dt, sweeps);
        diffuse(v, previous_v, options.viscosity, dt, sweeps);
        if options.projection {
            project(u, v, pressure, divergence, sweeps);
        }
        if options.velocity_advection {
            previous_u.copy_from(u);
            previous_v.copy_from(v);
            advect(u, previous_u, previous_u, previous_v, dt);
            advect(v, previous_v, previous_u, previous_v, dt);
        }
        if options.projection {
            project(u, v, pressure, divergence, sweeps);
        }

        // The smoke spreads, and rides on the velocity.
        diffuse(density, previous_density, options.diffusion, dt, sweeps);
        if options.density_advection {
            previous_density.copy_from(density);
            advect(density, previous_density, u, v, dt);
        }

        fade(density, options.density_fade, dt);
        fade(u, options.velocity_fade, dt);
        fade(v, options.velocity_fade, dt);
    }
}
