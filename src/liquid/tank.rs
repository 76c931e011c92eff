//! The liquid and the air as they move, in cells and seconds. `step` is the method from start to end.

use super::blend::{Blend, members};
use super::bodies::Bodies;
use super::domain::{DRAIN, Domain};
use super::fill::Crowd;
use super::flow::{Flow, Vents};
use super::forces::{Forces, TOP_SPEED};
use super::grains::Pores;
use super::grid_to_particles::{GridToParticles, Speeds};
use super::heat::Heat;
use super::mixture::Mixture;
use super::options::Options;
use super::particles::{PER_CELL, Particle, STEPS_BETWEEN_SORTS, Sorter, mix_colors};
use super::particles_to_grid::ParticlesToGrid;
use super::smoke::Smoke;
use super::strata::FOAM;
use super::taps::{Inlet, Tap};
use super::tension::Tension;
use crate::grid::{CENTRES, Grid, sweep};
use crate::world::{Keys, Material, Materials, Objects, Role, SMOKE};
use glam::Vec2;
use oorandom::Rand32;
use wide::f32x4;

/// The second is for a gauge, and for slow liquid that fills the tank. It has a little to spare for a frame that is late.
const LONGEST_STEPS: [f32; 2] = [1.0 / 60.0, 1.0 / 29.0];
const GAUGE_BOLDNESS: f32 = 1.35;
/// The most cells that the liquid may cross in a step.
const COURANT: f32 = 2.0;
/// The seconds that full foam takes to fade.
const FOAM_LIFE: f32 = 1.6;
/// A sealed region that walls have squeezed to this fullness loses the rest.
const MOST_SQUEEZED: f32 = 1.05;

/// What is done to a step from outside the method.
pub(super) struct Controls<'a> {
    /// As `Forces` has it.
    pub drag: Option<[f32; 2]>,
    /// How many times as quickly foam fades.
    pub foam_haste: f32,
    /// Whether air comes and goes everywhere, so that none is trapped.
    pub is_vented: bool,
    /// Adds and takes particles once they have moved, while the bodies are still cut out of the domain. Says whether it did.
    pub supply: &'a mut dyn FnMut(&mut Tank) -> bool,
}

/// What went on in a step.
#[derive(Clone, Copy, Default)]
pub(super) struct Activity {
    pub speeds: Speeds,
    /// Particles came or went, or smoke faded.
    pub has_changed: bool,
    /// Something keeps it going.
    pub is_driven: bool,
}

pub(super) struct Tank {
    pub domain: Domain,
    pub particles: Vec<Particle>,
    /// Those that a moving wall has taken along, until the end of the next step.
    pub swept: Vec<Particle>,
    pub flow: Flow,
    pub random: Rand32,
    /// How many particles walls have left no room for.
    pub lost: f64,
    pub time: f64,
    /// Of the whole picture, in heights per second².
    pub acceleration: Vec2,
    pub materials: Materials,
    pub bodies: Bodies,
    pub heat: Heat,
    pub smoke: Smoke,
    /// Of the particles in the liquid, in the last step.
    pub greatest_speed: f32,
    pub steps_since_sort: u32,
    /// The taps and pools with no colour of their own, which take the option `colors` in turn.
    pub uncolored: Keys,

    pub to_grid: ParticlesToGrid,
    pub crowd: Crowd,
    blend: Blend,
    pores: Pores,
    mixture: Mixture,
    tension: Tension,
    to_particles: GridToParticles,
    sorter: Sorter,
}

impl Tank {
    pub fn new(grid: Grid, random: Rand32, materials: Materials) -> Self {
        Self {
            domain: Domain::new(grid),
            particles: Vec::new(),
            swept: Vec::new(),
            flow: Flow::new(grid),
            random,
            lost: 0.0,
            time: 0.0,
            acceleration: Vec2::ZERO,
            materials,
            bodies: Bodies::default(),
            heat: Heat::default(),
            smoke: Smoke::default(),
            crowd: Crowd::default(),
            blend: Blend::default(),
            pores: Pores::default(),
            greatest_speed: 0.0,
            steps_since_sort: 0,
            uncolored: Keys::default(),
            to_grid: ParticlesToGrid::new(grid),
            mixture: Mixture::new(grid),
            tension: Tension::new(grid),
            to_particles: GridToParticles::new(grid),
            sorter: Sorter::default(),
        }
    }

    /// Cells to a height.
    pub fn scale(&self) -> f32 {
        self.domain.grid.cells.height as f32
    }

    /// Whether gravity lies along `gravityAngle`.
    pub fn is_upright(&self, options: &Options) -> bool {
        !options.gravity.is_swaying() && self.acceleration.length() <= 0.002 * options.gravity.strength
    }

    /// As the liquid feels it, in heights per second².
    pub fn gravity(&self, options: &Options) -> Vec2 {
        Vec2::from(options.gravity.down(self.time)) * options.gravity.strength - self.acceleration
    }

    /// The direction of that, with a length of 1.
    pub fn down(&self, options: &Options) -> Vec2 {
        self.gravity(options).normalize_or(options.upright())
    }

    /// Whether there was liquid other than foam at a point of the grid, as this step began.
    pub fn is_wet(&self, point: Vec2) -> bool {
        let at = |values: &[f32]| self.domain.grid.sample(values, CENTRES, (point / self.domain.extent()).into());
        let has_foam = self.to_grid.materials >> FOAM & 1 == 1;
        at(&self.mixture.share) > 0.5 && !(has_foam && at(&self.blend.fractions[usize::from(FOAM)]) > 0.5)
    }

    /// σ, in cells³ per second².
    fn surface_tension(&self, options: &Options) -> f32 {
        options.surface_tension * self.scale() * self.scale() * self.scale()
    }

    /// The greatest that a number is among the materials that are present, and at least 0.
    fn greatest(&self, number: &dyn Fn(&Material) -> f32) -> f32 {
        members(self.to_grid.materials).fold(0.0, |most, material| number(&self.materials.rows[material]).max(most))
    }

    /// The longest step that the fastest particle or body, gravity waves and capillary waves all allow. Brackbill's
    /// limit on the last has room for a liquid a little lighter than water.
    pub fn longest_step(&self, options: &Options) -> f32 {
        let (scale, cell, lightness) =
            (self.scale(), 1.0 / self.scale(), self.greatest(&|row| 0.75 / row.density).max(1.0));
        let capillary =
            (0.5 * cell * cell * cell / (std::f32::consts::TAU * options.surface_tension * lightness)).sqrt();
        let falling = 0.5 / (self.gravity(options).length() * scale).sqrt();
        let crossing = COURANT / self.greatest_speed.max(self.bodies.greatest_speed());
        if crossing >= LONGEST_STEPS[1] && self.is_brimful(options) {
            // With no air, gravity drives only what differs in density. And viscosity eases the capillary limit
            // (Galusinski and Vigneaux, 2008).
            let lightest = 1.0 / self.greatest(&|row| 1.0 / row.density);
            let contrast = 1.0 - lightest / self.greatest(&|row| row.density) + self.greatest(&|row| row.expansion);
            let viscous = 0.5 * lightest * options.viscosity * cell / (options.surface_tension + 1e-12);
            let eased = viscous + (viscous * viscous + capillary * capillary).sqrt();
            if eased.min(falling / contrast.sqrt()) >= LONGEST_STEPS[1] {
                return LONGEST_STEPS[1];
            }
        }
        match options.level {
            // Nothing is measured in a gauge's motion, so it goes nearer to the limits. One with bodies has their contacts to solve.
            Some(_) if self.bodies.is_empty() => {
                LONGEST_STEPS[1].min(crossing.min(capillary).min(falling) * GAUGE_BOLDNESS)
            }
            _ => {
                let springs = self.bodies.joints.longest_step(&self.bodies.list, scale);
                LONGEST_STEPS[0].min(crossing).min(capillary).min(falling).min(springs)
            }
        }
    }

    /// Whether there is liquid everywhere, and nothing else that moves.
    fn is_brimful(&self, options: &Options) -> bool {
        let capacity: f32 = self.domain.regions.list.iter().map(|region| region.capacity).sum();
        let is_closed = options.level.is_none() && self.bodies.is_empty() && !self.domain.can_drain;
        is_closed && self.to_grid.materials != 0 && self.particles.len() as f32 >= 0.995 * PER_CELL * capacity
    }

    /// Two-phase FLIP: the particles carry the liquid, the grid carries the air, and one pressure acts on both.
    pub fn step(&mut self, objects: &mut Objects, options: &Options, controls: Controls, dt: f32) -> Activity {
        let forces = &self.forces(options, &controls, dt);
        self.sort_now_and_then();
        self.bodies.begin_step(&mut self.domain, self.steps_since_sort, dt);

        // The particles' mass and momentum set each face's density ρ and velocity u.
        let is_blended = self.particles_to_grid(options);
        // ∂u/∂t = −u·∇u, where there is only air.
        self.flow.begin_step(dt);
        self.flow.advect_air(&self.domain, dt);
        // ∂u/∂t = g + σκ∇φ/ρ + ∇·τ/ρ.
        self.apply_gravity(forces);
        self.apply_surface_tension(options, is_blended, forces);
        let has_grains = self.apply_stress(options, is_blended, forces);

        self.domain.regions.sum_liquid(&self.to_grid.mass[CENTRES]);
        self.lose_the_crushed();
        let on_grid = self.particles.len();
        let is_pouring = self.run_taps(objects, options, dt);

        // ∂u/∂t = −∇p/ρ, with the p for which ∇·u = 0.
        self.project(options, controls.is_vented, has_grains, forces);
        self.flow.correct_density(&self.domain, &self.mixture, dt);
        // The particles take the change of velocity, and move.
        let speeds = self.grid_to_particles(on_grid, options, forces);
        if self.heat.is_at_work() {
            self.heat.exchange(&mut self.particles, &self.domain, &self.blend.temperature, dt);
        }
        self.smoke.advect(&self.domain, &mut self.flow.velocity, dt);

        let is_supplied = (controls.supply)(self);
        self.bodies.end_step(&mut self.domain, &mut self.particles, forces);
        let has_drained = self.drain();
        Activity {
            speeds,
            has_changed: is_supplied || has_drained || self.smoke.dye.is_some(),
            is_driven: is_pouring || self.is_driven(options),
        }
    }

    fn forces(&self, options: &Options, controls: &Controls, dt: f32) -> Forces {
        let scale = self.scale();
        Forces {
            dt,
            gravity: (self.gravity(options) * scale).into(),
            top_speed: TOP_SPEED * scale,
            // Without gravity there is still a pace to judge speeds by.
            foaming_speed: 0.2 * options.gravity.strength.max(1.0).sqrt() * scale,
            foam_loss: dt / FOAM_LIFE * controls.foam_haste,
            drag: controls.drag,
        }
    }

    /// Finds what is in each cell. Says whether that takes the blend, which is so unless all is cold, plain water.
    fn particles_to_grid(&mut self, options: &Options) -> bool {
        let down = self.down(options);
        let Self { domain, particles, to_grid, mixture, blend, bodies, materials, heat, .. } = self;
        to_grid.transfer(particles, domain);
        mixture.measure(domain, &to_grid.mass[CENTRES]);
        bodies.find_waterlines(domain, &mixture.share, down);
        bodies.wet_gaps(domain.grid, &mut mixture.share);
        let water = materials.rows[0];
        let is_blended = to_grid.materials > 1
            || heat.is_at_work()
            || water.density != 1.0
            || water.viscosity + water.friction > 0.0;
        if is_blended {
            blend.measure(domain, to_grid, particles, &materials.rows, options.viscosity, heat.is_about);
        }
        mixture.find_face_densities(domain, is_blended.then_some(&blend.density));
        bodies.find_ambient(domain, &mixture.density, if is_blended { &blend.grains } else { &[] });
        is_blended
    }

    /// Gravity acts on the fluids and the bodies, and the drag of gaps that are too narrow for the grid.
    fn apply_gravity(&mut self, forces: &Forces) {
        let (gravity, scale, flow) = (Vec2::from(forces.gravity), self.scale(), &mut self.flow);
        flow.merge(self.domain.grid, &self.to_grid, &self.mixture, (gravity * forces.kick()).into());
        flow.choke(&self.domain, forces.dt);
        self.bodies.still_gaps(&mut flow.before, &mut flow.velocity, forces.dt);
        self.bodies.accelerate(forces, scale);
    }

    fn apply_surface_tension(&mut self, options: &Options, is_blended: bool, forces: &Forces) {
        let tension = self.surface_tension(options);
        if tension > 0.0 {
            let blend = is_blended.then_some((&self.blend, self.to_grid.materials));
            self.tension.pull(&self.domain, &self.mixture, blend, tension * forces.kick(), &mut self.flow.velocity);
        }
    }

    /// Viscosity and friction. Says whether there are any grains.
    fn apply_stress(&mut self, options: &Options, is_blended: bool, forces: &Forces) -> bool {
        let (gravity, kick) = (Vec2::from(forces.gravity), forces.kick());
        let (has_grains, spread) = (self.greatest(&|row| row.friction) > 0.0, kick * self.scale() * self.scale());
        if !has_grains && options.viscosity + self.greatest(&|row| row.viscosity) == 0.0 {
            self.flow.stress.forget();
            return false;
        }
        let Self { domain, flow, mixture, blend, bodies, pores, to_grid, .. } = self;
        let rheology = &mut flow.stress.rheology;
        for values in [&mut rheology.viscosity, &mut rheology.yield_stress] {
            values.resize(mixture.share.len(), 0.0);
            values.fill(0.0);
        }
        let (own, spread) =
            if is_blended { (&blend.viscosity, spread) } else { (&to_grid.everywhere, spread * options.viscosity) };
        sweep!(domain.grid.span(); [viscosity = &mut rheology.viscosity]; [own = own, 0; share = &mixture.share, 0; capacity = &domain.capacity, 0] {
            [(own * share * spread) & capacity.simd_gt(f32x4::ZERO)]
        });
        if has_grains {
            let [.., across, down] = bodies.uncut(domain);
            pores.find_yield(
                domain,
                [across, down],
                (mixture, blend),
                &flow.pressure,
                gravity * kick,
                &mut rheology.yield_stress,
            );
        }
        flow.shear(domain, mixture, bodies);
        has_grains
    }

    /// Solves for one pressure on the fluids and the bodies. Air passes through grains.
    fn project(&mut self, options: &Options, is_vented: bool, has_grains: bool, forces: &Forces) {
        let air =
            if is_vented { Some(&self.to_grid.everywhere[..]) } else { has_grains.then_some(&self.blend.grains[..]) };
        let vents = Vents { down: self.down(options).into(), air };
        self.flow.project(&mut self.domain, &self.mixture, &mut self.bodies, vents, 4.0 * forces.top_speed);
    }

    /// Only the first `count` take part. The rest have just left a tap.
    fn grid_to_particles(&mut self, count: usize, options: &Options, forces: &Forces) -> Speeds {
        let (scale, tension) = (self.scale(), self.surface_tension(options));
        let Self { domain, particles, flow, mixture, blend, bodies, materials, to_grid, to_particles, .. } = self;
        bodies.set_off(scale);
        bodies.impose_velocity(domain, to_grid, &flow.before, &mut flow.velocity);
        to_particles.pack(domain, flow, mixture);
        let particles = &mut particles[..count];
        let mut speeds = to_particles.advect(particles, domain, forces);
        if to_grid.materials.count_ones() > 1 {
            let drift = blend.separate(to_grid.materials, particles, domain, &materials.rows, tension, forces);
            speeds.mean += drift / count.max(1) as f32;
        }
        self.greatest_speed = speeds.greatest_held;
        speeds
    }

    /// Takes the particles that have reached a drain or an open edge, and says whether any had.
    fn drain(&mut self) -> bool {
        let (domain, before) = (&self.domain, self.particles.len());
        if domain.can_drain {
            self.particles.retain(|particle| domain.pixels[domain.pixel_at(particle.position())] & DRAIN == 0);
        }
        self.particles.len() != before
    }

    /// Whether heat, sway, a motor or a body keeps it going.
    fn is_driven(&self, options: &Options) -> bool {
        let is_heated = self.heat.is_about && self.greatest(&|row| row.expansion) > 0.0;
        let is_motored = self.bodies.joints.is_driving(&self.bodies.list, self.scale());
        is_heated || is_motored || options.gravity.is_swaying() || self.bodies.is_held() || self.bodies.is_escaping()
    }

    pub fn halt(&mut self) {
        self.flow.halt();
        self.bodies.halt();
        self.particles.iter_mut().for_each(|particle| particle.motion *= f32x4::new([1.0, 1.0, 0.0, 0.0]));
    }

    fn sort_now_and_then(&mut self) {
        self.steps_since_sort = (self.steps_since_sort + 1) % STEPS_BETWEEN_SORTS;
        if self.steps_since_sort == 0 {
            self.sorter.sort(&mut self.particles, self.domain.grid.cells);
            let least_slip = 0.05 * self.scale();
            mix_colors(&mut self.particles, least_slip);
        }
    }

    fn lose_the_crushed(&mut self) {
        let Self { domain: Domain { grid, regions, .. }, particles, random, lost, .. } = self;
        if !regions.list.iter().any(|region| region.liquid > MOST_SQUEEZED * region.capacity + 1.0) {
            return;
        }
        particles.retain(|particle| {
            let [x, y] = particle.position();
            let region = regions.of(grid.index(x as usize, y as usize));
            let is_lost = region.liquid > MOST_SQUEEZED * region.capacity + 1.0
                && random.rand_float() * region.liquid > region.capacity;
            *lost += f64::from(is_lost);
            !is_lost
        });
    }

    /// Says whether any has room to pour, now or at its next pulse.
    fn run_taps(&mut self, objects: &mut Objects, options: &Options, dt: f32) -> bool {
        let (mut is_pouring, top_speed) = (false, TOP_SPEED * self.scale());
        for index in 0..objects.keys(Role::Source).len() {
            let key = objects.keys(Role::Source)[index];
            if !Tap::is_open(objects, &objects[key]) {
                continue;
            }
            let source = &mut objects[key];
            if source.detail::<Tap>().nozzle.is_none() {
                source.detail_mut::<Tap>().nozzle =
                    Some(Tap::lay_out(source, &self.domain, options.gravity.down(0.0), top_speed));
            }
            let (color, tap) = (options.common.color_of(source, &self.uncolored), source.detail::<Tap>());
            let Self { domain, particles, random, to_grid, bodies, smoke, flow, .. } = self;
            let dt = if tap.pulse.runs_at(self.time) { dt } else { 0.0 };
            let (has_room, mass) = if source.material == SMOKE {
                tap.puff(smoke, domain, color, dt);
                (true, [&to_grid.everywhere[..]; 2])
            } else {
                let inlet = &mut Inlet { domain, bodies, mass: &to_grid.mass[CENTRES], particles, random };
                (
                    tap.pour(source.progress.tally, (color, source.material), dt, inlet),
                    [&to_grid.mass[0][..], &to_grid.mass[1]],
                )
            };
            if has_room && dt > 0.0 {
                tap.hold(&mut flow.velocity, mass);
            }
            is_pouring |= has_room;
        }
        is_pouring
    }

    /// In heights².
    pub fn volume(&self) -> f64 {
        (self.particles.len() + self.swept.len()) as f64 / f64::from(PER_CELL * self.scale() * self.scale())
    }
}
