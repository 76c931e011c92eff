//! The liquid and the air as they move, in cells and seconds. `step` is the method from start to end.

use super::blend::{Blend, members};
use super::bodies::Bodies;
use super::domain::{DRAIN, Domain};
use super::flow::{Flow, Vents};
use super::grains::Pores;
use super::heat::Heat;
use super::level::Level;
use super::mixture::Mixture;
use super::options::Options;
use super::particles::{PER_CELL, Particle, Sorter, mix_colors};
use super::rest::Rest;
use super::smoke::Smoke;
use super::taps::{Inlet, Tap};
use super::tension::Tension;
use super::to_grid::Deposit;
use super::to_particles::{AHEAD, Forces, Samples};
use crate::grid::{CENTRES, Grid, sweep};
use crate::world::{Keys, Material, Materials, Objects, Role, SMOKE};
use glam::Vec2;
use oorandom::Rand32;
use wide::f32x4;

/// In heights per second.
pub(super) const TOP_SPEED: f32 = 12.0;
const LONGEST_STEP: f32 = 1.0 / 60.0;
/// The most cells that the liquid may cross in a step.
const COURANT: f32 = 2.0;
pub(super) const STEPS_BETWEEN_SORTS: u32 = 12;
/// A sealed region that walls have squeezed to this fullness loses the rest.
const MOST_SQUEEZED: f32 = 1.05;

pub(super) struct Tank {
    pub domain: Domain,
    pub particles: Vec<Particle>,
    /// Those that a moving wall has taken along, until the end of the next step.
    pub carried: Vec<Particle>,
    pub flow: Flow,
    pub random: Rand32,
    /// How many particles walls have left no room for.
    pub lost: f64,
    pub time: f64,
    pub rest: Rest,
    /// Of the whole picture, in heights per second².
    pub acceleration: Vec2,
    pub materials: Materials,
    pub bodies: Bodies,
    pub heat: Heat,
    pub level: Level,
    pub smoke: Smoke,
    /// Of the particles in the liquid, in the last step.
    pub greatest_speed: f32,
    pub steps_since_sort: u32,
    /// The taps and pools with no colour of their own, which take the option `colors` in turn.
    pub uncolored: Keys,

    pub deposit: Deposit,
    blend: Blend,
    pores: Pores,
    mixture: Mixture,
    tension: Tension,
    samples: Samples,
    sorter: Sorter,
}

impl Tank {
    pub fn new(grid: Grid, random: Rand32, materials: Materials) -> Self {
        Self {
            domain: Domain::new(grid),
            particles: Vec::new(),
            carried: Vec::new(),
            flow: Flow::new(grid),
            random,
            lost: 0.0,
            time: 0.0,
            rest: Rest::default(),
            acceleration: Vec2::ZERO,
            materials,
            bodies: Bodies::default(),
            heat: Heat::default(),
            level: Level::default(),
            smoke: Smoke::default(),
            blend: Blend::default(),
            pores: Pores::default(),
            greatest_speed: 0.0,
            steps_since_sort: 0,
            uncolored: Keys::default(),
            deposit: Deposit::new(grid),
            mixture: Mixture::new(grid),
            tension: Tension::new(grid),
            samples: Samples::new(grid),
            sorter: Sorter::default(),
        }
    }

    /// Cells to a height.
    pub fn scale(&self) -> f32 {
        self.domain.grid.cells.height as f32
    }

    /// Whether gravity lies along `gravityAngle`.
    pub fn is_upright(&self, options: &Options) -> bool {
        !options.is_swaying() && self.acceleration.length() <= 0.002 * options.gravity
    }

    /// As the liquid feels it, in heights per second².
    pub fn gravity(&self, options: &Options) -> Vec2 {
        Vec2::from(options.down(self.time)) * options.gravity - self.acceleration
    }

    /// The greatest that a number is among the materials that are present, and at least 0.
    fn greatest(&self, number: &dyn Fn(&Material) -> f32) -> f32 {
        members(self.deposit.materials).fold(0.0, |most, material| number(&self.materials.rows[material]).max(most))
    }

    /// The longest step that the fastest particle or body, gravity waves and capillary waves all allow. Brackbill's
    /// limit on the last has room for a liquid a little lighter than water.
    pub fn longest_step(&self, options: &Options) -> f32 {
        let (scale, cell, lightness) =
            (self.scale(), 1.0 / self.scale(), self.greatest(&|row| 0.75 / row.density).max(1.0));
        let capillary =
            (0.5 * cell * cell * cell / (std::f32::consts::TAU * options.surface_tension * lightness)).sqrt();
        let falling = 0.5 / (self.gravity(options).length() * scale).sqrt();
        LONGEST_STEP.min(COURANT / self.greatest_speed.max(self.bodies.greatest_speed())).min(capillary).min(falling)
    }

    /// Two-phase FLIP: the particles carry the liquid, the grid carries the air, and one pressure acts on both.
    pub fn step(&mut self, objects: &mut Objects, options: &Options, dt: f32) {
        let (grid, scale, has_bodies) = (self.domain.grid, self.scale(), !self.bodies.is_empty());
        let (forces, down) = (self.forces(options, dt), self.gravity(options).normalize_or(options.upright()));
        // The forces act for this long here, and for the rest of the step as the particles set off.
        let (kick, gravity, tension) =
            (dt / (1.0 + AHEAD), Vec2::from(forces.gravity), options.surface_tension * scale * scale * scale);
        self.sort_now_and_then();
        if options.level.is_some() {
            self.level.survey(&self.domain, options.upright());
        }
        if has_bodies {
            self.bodies.begin_step(&mut self.domain, self.steps_since_sort, dt);
        }

        // The particles' mass and momentum go to the grid, where they set each face's density ρ.
        let is_blended = self.weigh(options, down);
        // The air carries its own velocity along, and then gravity acts: ∂u/∂t = −u·∇u + g.
        self.flow.begin_step(dt);
        self.flow.advect_air(&self.domain, dt);
        self.flow.merge(grid, &self.deposit, &self.mixture, (gravity * kick).into());
        self.flow.choke(&self.domain, dt);
        self.bodies.still_gaps(&mut self.flow, dt);
        self.bodies.accelerate(gravity, kick, scale);
        // ∂u/∂t = σκ∇φ/ρ.
        if tension > 0.0 {
            let blend = is_blended.then_some((&self.blend, self.deposit.materials));
            self.tension.pull(&self.domain, &self.mixture, blend, tension * kick, &mut self.flow.velocity);
        }
        // ∂u/∂t = ∇·τ/ρ, for viscosity and friction.
        let has_grains = self.shear(options, is_blended, gravity, kick);
        self.domain.regions.weigh(&self.deposit.mass[CENTRES]);
        self.lose_the_crushed();
        let (count, is_pouring) = (self.particles.len(), self.run_taps(objects, options, dt));
        // ∂u/∂t = −∇p/ρ, with the p for which ∇·u = 0. A level could not be kept over trapped air, and air passes through grains.
        let air = if options.level.is_some() {
            Some(&self.deposit.everywhere[..])
        } else {
            has_grains.then_some(&self.blend.grains[..])
        };
        self.flow.project(
            &mut self.domain,
            &self.mixture,
            &mut self.bodies,
            Vents { down: down.into(), air },
            4.0 * forces.top_speed,
        );
        self.flow.correct_density(&self.domain, &self.mixture, dt);
        self.bodies.set_off(scale);
        self.bodies.carry_faces(&self.domain, &self.deposit, &mut self.flow);
        // The particles take the change of velocity, and move.
        self.samples.pack(&self.domain, &self.flow, &self.mixture);
        let mut speeds = self.samples.advect(&mut self.particles[..count], &self.domain, &forces);
        if self.deposit.materials.count_ones() > 1 {
            let drift = self.blend.separate(
                self.deposit.materials,
                &mut self.particles[..count],
                &self.domain,
                &self.materials.rows,
                tension,
                &forces,
            );
            speeds.mean += drift / count.max(1) as f32;
        }
        if self.heat.is_at_work() {
            self.heat.exchange(&mut self.particles, &self.domain, &self.blend.temperature, dt);
        }
        self.smoke.advect(&self.domain, &mut self.flow.velocity, dt);
        let mut has_changed =
            options.level.is_some_and(|level| self.keep_level(options, level, Some(dt))) || self.smoke.dye.is_some();
        if has_bodies {
            self.bodies.end_step(&mut self.domain, &mut self.particles, &forces);
        }
        if self.domain.can_drain {
            let (domain, before) = (&self.domain, self.particles.len());
            self.particles.retain(|particle| domain.pixels[domain.pixel_at(particle.position())] & DRAIN == 0);
            has_changed |= self.particles.len() != before;
        }

        self.greatest_speed = speeds.greatest_held;
        let is_heated = self.heat.is_about && self.greatest(&|row| row.expansion) > 0.0;
        let is_driven =
            is_pouring || is_heated || options.is_swaying() || self.bodies.is_held() || self.bodies.is_escaping();
        self.keep_time(options, speeds, has_changed, is_driven, dt);
    }

    fn forces(&self, options: &Options, dt: f32) -> Forces {
        let scale = self.scale();
        Forces {
            dt,
            gravity: (self.gravity(options) * scale).into(),
            top_speed: TOP_SPEED * scale,
            // Without gravity there is still a pace to judge speeds by.
            foaming_speed: 0.2 * options.gravity.max(1.0).sqrt() * scale,
            drag: self.rest.drag(options, scale, dt),
        }
    }

    /// Finds what is in each cell. Says whether that takes the blend, which is so unless all is cold, plain water.
    fn weigh(&mut self, options: &Options, down: Vec2) -> bool {
        let Self { domain, particles, deposit, mixture, blend, bodies, materials, heat, .. } = self;
        deposit.take(particles, domain);
        mixture.measure(domain, &deposit.mass[CENTRES]);
        bodies.find_waterlines(domain, &mixture.share, down);
        bodies.wet_gaps(domain.grid, &mut mixture.share);
        let water = materials.rows[0];
        let is_blended = deposit.materials > 1
            || heat.is_at_work()
            || water.density != 1.0
            || water.viscosity + water.friction > 0.0;
        if is_blended {
            blend.measure(domain, deposit, particles, &materials.rows, options.viscosity, heat.is_about);
        }
        mixture.weigh(domain, is_blended.then_some(&blend.density));
        is_blended
    }

    /// Says whether there are any grains.
    fn shear(&mut self, options: &Options, is_blended: bool, gravity: Vec2, kick: f32) -> bool {
        let (has_grains, spread) = (self.greatest(&|row| row.friction) > 0.0, kick * self.scale() * self.scale());
        if !has_grains && options.viscosity + self.greatest(&|row| row.viscosity) == 0.0 {
            self.flow.stress.forget();
            return false;
        }
        let Self { domain, flow, mixture, blend, bodies, pores, deposit, .. } = self;
        let rheology = &mut flow.stress.rheology;
        for values in [&mut rheology.viscosity, &mut rheology.yield_stress] {
            values.resize(mixture.share.len(), 0.0);
            values.fill(0.0);
        }
        let (own, spread) =
            if is_blended { (&blend.viscosity, spread) } else { (&deposit.everywhere, spread * options.viscosity) };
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
                    Some(Tap::lay_out(source, &self.domain, options.down(0.0), top_speed));
            }
            let (color, tap) = (options.common.color_of(source, &self.uncolored), source.detail::<Tap>());
            let Self { domain, particles, random, deposit, bodies, smoke, flow, .. } = self;
            let dt = if tap.runs_at(self.time) { dt } else { 0.0 };
            let (has_room, mass) = if source.material == SMOKE {
                tap.puff(smoke, domain, color, dt);
                (true, [&deposit.everywhere[..]; 2])
            } else {
                let inlet = &mut Inlet { domain, bodies, mass: &deposit.mass[CENTRES], particles, random };
                (
                    tap.pour(source.progress.tally, (color, source.material), dt, inlet),
                    [&deposit.mass[0][..], &deposit.mass[1]],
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
        (self.particles.len() + self.carried.len()) as f64 / f64::from(PER_CELL * self.scale() * self.scale())
    }
}
