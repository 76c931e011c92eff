//! When the liquid is calmed, and when it sleeps. This is a policy for the page's sake, and not physics.

use super::blend::members;
use super::gauge::SKIMMED_AFTER;
use super::options::Options;
use super::particles::{PER_CELL, Particle};
use super::tank::{Activity, Tank};
use crate::math::clamp;
use crate::scene::{Limits, Reader};
use crate::value::Value;
use glam::Vec2;

/// In seconds: the most that is counted of the time since anything was done to it.
const LONGEST_CALM: f32 = 30.0;
/// The drag that calms it takes this share of a low speed per second, but never more than this share of gravity.
const CALMING: [f32; 2] = [5.0, 0.025];
/// With a `level` it is a gauge, which has to be read. So the drag comes after this many seconds, and is firm.
const GAUGE_WAIT: f32 = 0.9;
const GAUGE_CALMING: [f32; 2] = [11.0, 0.5];
/// It also judges this many times as quickly whether it is at rest.
const GAUGE_HASTE: f32 = 4.0;
/// Under this level, its mean speed counts for less.
const SHALLOW: f32 = 0.05;
/// It sleeps when the mean speed has been under this, in heights per second, for so many seconds.
const RESTING_SPEED: f32 = 0.003;
const RESTING_TIME: f32 = 0.75;
/// Meanwhile no particle may be faster than a fall of this many cells would make it, which the grid cannot resolve.
const RESTING_HEAD: f32 = 0.1;
/// In viscous liquid that head is spent on shear, over about this many cells.
const SHEARED_LENGTH: f32 = 8.0;
/// Materials are still parting while their separation grows by this many cells in this many seconds.
const PARTING: [f32; 2] = [0.03, 0.5];
/// In heights per second: a body that should rise or sink, and is slower than this, is stuck.
const STUCK_SPEED: f32 = 2e-4;
/// A bubble that is caught on the grid can drive a current for ever. So once nothing has sunk by this many cells on average
/// for the first number of seconds, the drag grows, and after the second only a splash keeps it awake.
const LEAST_SINKING: f64 = 0.02;
const STALLING: [f32; 2] = [3.0, 9.0];
/// Those currents may be this many times as fast as what counts as rest.
const STALLED_LENIENCY: f32 = 10.0;
/// In cells: above any centre of mass.
const HIGHEST: f64 = 1e9;

#[derive(Default)]
pub(super) struct Sleep {
    /// Seconds since anything was done to it, and since anything moved.
    pub undisturbed: f32,
    resting: f32,
    /// Seconds of calming in which the potential energy has reached no new low, and that low.
    stalled: f32,
    lowest: f64,
    /// Whether a body or a material was on its way up or down in the last step.
    is_rising_or_sinking: bool,
    /// The greatest separation of the materials since they were last stirred, and the seconds since they reached it.
    parted: [f32; 2],
}

impl Sleep {
    /// The seconds since the calming drag set in, which are negative until then.
    fn calming_time(&self, options: &Options) -> f32 {
        self.undisturbed - options.level.map_or(options.gravity.sloshing_time(), |_| GAUGE_WAIT)
    }

    /// As `Forces` has it.
    pub fn drag(&self, tank: &Tank, options: &Options, dt: f32) -> Option<[f32; 2]> {
        // The drag is for waves, and would hold a body in mid-water.
        if self.is_rising_or_sinking && self.undisturbed > SKIMMED_AFTER {
            return None;
        }
        // A gauge is calmed in the same time however long it is.
        let scale = options.level.map_or(0.0, |_| tank.domain.span(options.upright())).max(tank.scale());
        let ([rate, force], strength) =
            (options.level.map_or(CALMING, |_| GAUGE_CALMING), clamp(self.calming_time(options), 0.0, 1.0));
        let firmness = (self.stalled - STALLING[0] + 1.0).max(1.0);
        (strength > 0.0).then_some([
            firmness * firmness * strength * force * options.gravity.strength.max(1.0) * scale * dt,
            (firmness * rate * dt).min(0.5),
        ])
    }

    /// A gauge does not wait long for the foam of a late splash.
    pub fn foam_haste(&self, options: &Options) -> f32 {
        if options.level.is_some() && self.undisturbed > SKIMMED_AFTER { GAUGE_HASTE } else { 1.0 }
    }

    pub fn disturb(&mut self) {
        *self = Self::default();
    }

    /// A gauge that has just been filled has nothing to skim off, unless bodies have yet to fall in and splash.
    pub fn open(&mut self, tank: &Tank, is_at_rest: bool) {
        self.disturb();
        self.resting = if is_at_rest { RESTING_TIME } else { 0.0 };
        self.undisturbed = if tank.bodies.is_empty() { SKIMMED_AFTER } else { 0.0 };
    }

    pub fn is_resting(&self) -> bool {
        self.resting >= RESTING_TIME
    }

    fn watch_energy(&mut self, tank: &Tank, options: &Options, is_busy: bool, dt: f32) {
        if is_busy || self.calming_time(options) < 0.0 {
            (self.stalled, self.lowest) = (0.0, HIGHEST);
            return;
        }
        self.stalled = (self.stalled + dt).min(2.0 * STALLING[1]);
        if tank.steps_since_sort == 0 {
            let particles = tank.particles.iter().map(|particle| {
                (
                    Vec2::from(particle.position()),
                    tank.materials.rows[usize::from(particle.material)].density / PER_CELL,
                )
            });
            let (down, mut moment, mut total) = (tank.gravity(options).normalize_or_zero(), 0.0, 1e-9);
            for (point, mass) in
                particles.chain(tank.bodies.list.iter().map(|body| (body.state.centre, body.inertia.x)))
            {
                (moment, total) = (moment - f64::from(point.dot(down) * mass), total + f64::from(mass));
            }
            if moment / total < self.lowest - LEAST_SINKING {
                (self.stalled, self.lowest) = (0.0, (moment / total).max(-HIGHEST));
            }
        }
    }

    /// Says whether one material is rising through another. A small blob is lost among the speeds of all the rest.
    fn watch_parting(&mut self, tank: &Tank, options: &Options, is_calm: bool, dt: f32) -> bool {
        let [greatest, since] = &mut self.parted;
        if !is_calm || tank.to_grid.materials.count_ones() < 2 {
            (*greatest, *since) = (0.0, 0.0);
            return false;
        }
        let is_first = *since == 0.0;
        *since = (*since + dt).min(PARTING[1]);
        if is_first || tank.steps_since_sort == 0 {
            let now = separation(tank, tank.gravity(options).normalize_or_zero());
            if is_first || now > *greatest + PARTING[0] {
                (*greatest, *since) = (now, dt);
            }
        }
        *since < PARTING[1]
    }

    /// Keeps the clocks after a step, and halts the tank when it falls asleep.
    pub fn watch(&mut self, tank: &mut Tank, options: &Options, activity: Activity, dt: f32) {
        let Activity { speeds, has_changed, is_driven } = activity;
        let (scale, pace) = (tank.scale(), options.level.map_or(1.0, |_| GAUGE_HASTE));
        let unbalanced = tank.bodies.unbalanced_speed(tank.gravity(options) * scale);
        let is_calm = speeds.mean < STALLED_LENIENCY * RESTING_SPEED * scale;
        let is_parting = self.watch_parting(tank, options, is_calm && !is_driven, dt);
        self.is_rising_or_sinking = is_parting || unbalanced.is_some_and(|speed| speed > STUCK_SPEED * scale);
        // A surface that lies aslant on the grid keeps up faint currents, which even the drag does not end.
        let leniency = clamp(pace * self.calming_time(options) / 2.0 - 1.0, 1.0, 3.0);
        // The last drops in a gauge keep creeping together, but it is drawn on its line.
        let share = options.level.map_or(1.0, |level| (level / SHALLOW).min(1.0));
        let is_still = share * speeds.mean < leniency * RESTING_SPEED * scale
            && tank.bodies.greatest_speed() < 2.0 * RESTING_SPEED * scale
            && speeds.greatest < leniency * unresolved_speed(tank, options)
            && unbalanced.is_none()
            && !tank.bodies.is_assembling
            && tank.particles.iter().all(|particle| particle.foam == 0.0);
        let is_busy = has_changed || is_driven || self.is_rising_or_sinking;
        // Bodies that are wedged in a neck tremble for long, which a gauge should not wait for.
        self.watch_energy(tank, options, is_busy, if tank.bodies.is_empty() { dt } else { pace * dt });
        let has_stalled = self.stalled > STALLING[1] && is_calm;
        let is_skimmed = options.level.is_none() || self.undisturbed > SKIMMED_AFTER;
        self.undisturbed = if is_driven { 0.0 } else { (self.undisturbed + dt).min(2.0 * LONGEST_CALM) };
        let is_resting = !is_busy && is_skimmed && (is_still || has_stalled);
        self.resting = if is_resting { (self.resting + pace * dt).min(RESTING_TIME) } else { 0.0 };
        if self.is_resting() {
            tank.halt();
        }
    }

    pub fn save(&self, state: &mut Value) {
        state.set_number("undisturbed", self.undisturbed.into());
        state.set_number("resting", self.resting.into());
        state.set_number("stalled", self.stalled.into());
        state.set_number("lowest", self.lowest);
        state.set("risingOrSinking", Value::Bool(self.is_rising_or_sinking));
        state.set_array("parted", &self.parted);
    }

    pub fn restore(&mut self, state: &mut Reader) {
        self.undisturbed = state.required_number("undisturbed", Limits(0.0, 1e3));
        self.resting = state.required_number("resting", Limits(0.0, RESTING_TIME.into()));
        self.stalled = state.required_number("stalled", Limits(0.0, 1e3));
        self.lowest = state.required_double("lowest", Limits(-HIGHEST, HIGHEST));
        self.is_rising_or_sinking = state.flag("risingOrSinking", false);
        if state.has_bytes("parted") {
            state.floats_into("parted", &mut self.parted, 1e4);
        }
    }
}

/// In cells per second: what the resting head would drive in the thinnest of the liquids.
fn unresolved_speed(tank: &Tank, options: &Options) -> f32 {
    let (scale, rows) = (tank.scale(), &tank.materials.rows);
    let thinnest =
        members(tank.to_grid.materials).fold(f32::MAX, |least, material| rows[material].viscosity.min(least));
    let work = RESTING_HEAD * options.gravity.strength * scale;
    let creeping = work * SHEARED_LENGTH / ((thinnest + options.viscosity) * scale * scale + 1e-9);
    (2.0 * work).sqrt().min(creeping).max(4.0 * RESTING_SPEED * scale)
}

/// In cells: how far the liquid that is heavier than the mean lies under that which is lighter, however little there is of
/// either.
#[inline(never)]
fn separation(tank: &Tank, down: Vec2) -> f32 {
    let density = |particle: &Particle| f64::from(tank.materials.rows[usize::from(particle.material)].density);
    let mean = tank.particles.iter().map(density).sum::<f64>() / tank.particles.len().max(1) as f64;
    let (mut moment, mut total) = (0.0, 1e-3);
    for particle in &tank.particles {
        moment += (density(particle) - mean) * f64::from(Vec2::from(particle.position()).dot(down));
        total += (density(particle) - mean).abs() / 2.0;
    }
    (moment / total) as f32
}
