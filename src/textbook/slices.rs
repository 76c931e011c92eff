//! `Fluid::step` for a grid so large that it must be able to stop between sweeps. A learner can skip this file.

use super::fluid::Fluid;
use super::grid::Grid;
use super::options::Options;
use super::stages::{advect, fade, gauss_seidel, measure_divergence, subtract_gradient};

/// Of cells, by the sweeps of one slice: about a hundredth of a second.
const MOST_VISITS: usize = 1 << 20;
/// Three diffusions and two projections.
const SOLVES: usize = 5;

#[derive(Clone, Copy)]
enum Stage {
    DiffuseU,
    DiffuseV,
    Project,
    AdvectVelocity,
    DiffuseDensity,
    AdvectDensity,
    Fade,
}

const ORDER: [Stage; 8] = [
    Stage::DiffuseU,
    Stage::DiffuseV,
    Stage::Project,
    Stage::AdvectVelocity,
    Stage::Project,
    Stage::DiffuseDensity,
    Stage::AdvectDensity,
    Stage::Fade,
];

/// How far a step has come.
#[derive(Default)]
pub(super) struct Schedule {
    /// An index into `ORDER`.
    stage: usize,
    /// The sweeps that this stage has had. It is 0 between stages.
    swept: u32,
}

impl Schedule {
    /// Does the next slice, which is the whole of a small step. Says whether the step is complete.
    pub fn run_slice(&mut self, fluid: &mut Fluid, options: &Options, dt: f32) -> bool {
        if SOLVES * options.iterations as usize <= sweeps_in_a_slice(options) {
            fluid.step(options, dt);
            return true;
        }
        self.run_stage(fluid, options, dt);
        self.stage += usize::from(self.swept == 0);
        self.stage == ORDER.len()
    }

    fn run_stage(&mut self, fluid: &mut Fluid, options: &Options, dt: f32) {
        let Fluid { density, u, v, previous_density, previous_u, previous_v, pressure, divergence } = fluid;
        match ORDER[self.stage] {
            Stage::DiffuseU => self.diffuse(u, previous_u, dt * options.viscosity, options),
            Stage::DiffuseV => self.diffuse(v, previous_v, dt * options.viscosity, options),
            Stage::DiffuseDensity => self.diffuse(density, previous_density, dt * options.diffusion, options),
            Stage::Project if options.projection => {
                if self.swept == 0 {
                    measure_divergence(divergence, u, v);
                    pressure.cells.fill(0.0);
                }
                gauss_seidel(pressure, divergence, 1.0, 4.0, self.take_sweeps(options));
                if self.swept == 0 {
                    subtract_gradient(u, v, pressure);
                }
            }
            Stage::AdvectVelocity if options.velocity_advection => {
                previous_u.copy_from(u);
                previous_v.copy_from(v);
                advect(u, previous_u, previous_u, previous_v, dt);
                advect(v, previous_v, previous_u, previous_v, dt);
            }
            Stage::AdvectDensity if options.density_advection => {
                previous_density.copy_from(density);
                advect(density, previous_density, u, v, dt);
            }
            Stage::Fade => {
                fade(density, options.density_fade, dt);
                fade(u, options.velocity_fade, dt);
                fade(v, options.velocity_fade, dt);
            }
            Stage::Project | Stage::AdvectVelocity | Stage::AdvectDensity => {}
        }
    }

    /// `spread` is the rate times the step.
    fn diffuse(&mut self, field: &mut Grid, previous: &mut Grid, spread: f32, options: &Options) {
        if self.swept == 0 {
            previous.copy_from(field);
        }
        let a = spread * field.n as f32 * field.n as f32;
        gauss_seidel(field, previous, a, 1.0 + 4.0 * a, self.take_sweeps(options));
    }

    /// How many of the stage's sweeps fall to this slice.
    fn take_sweeps(&mut self, options: &Options) -> u32 {
        let sweeps = (options.iterations - self.swept).min(sweeps_in_a_slice(options) as u32);
        self.swept = (self.swept + sweeps) % options.iterations;
        sweeps
    }
}

fn sweeps_in_a_slice(options: &Options) -> usize {
    (MOST_VISITS / (options.size * options.size)).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Reader;
    use oorandom::Rand32;
    use serde_json::json;

    #[test]
    fn slices_come_to_the_plain_step_with_any_stages_switched_off() {
        for switches in 0..8 {
            let stated = json!({
                "size": 250, "iterations": 20,
                "projection": switches & 1 == 0, "velocityAdvection": switches & 2 == 0, "densityAdvection": switches & 4 == 0,
            });
            let options = Options::read(&mut Reader::new("", &stated.into()));
            let [mut plain, mut sliced] = [(); 2].map(|()| {
                let (mut fluid, mut random) = (Fluid::new(options.size), Rand32::new(switches));
                fluid.set_walls(true);
                for grid in [&mut fluid.density, &mut fluid.u, &mut fluid.v] {
                    grid.cells.fill_with(|| random.rand_float() - 0.3);
                }
                fluid
            });
            plain.step(&options, 0.03);
            let mut schedule = Schedule::default();
            let slices = 1 + (0..).take_while(|_| !schedule.run_slice(&mut sliced, &options, 0.03)).count();
            assert!(slices > ORDER.len(), "no solve was cut");
            let state = |fluid: Fluid| [fluid.density.cells, fluid.u.cells, fluid.v.cells];
            assert!(state(plain) == state(sliced), "switches {switches}");
        }
    }
}
