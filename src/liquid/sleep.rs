//! When the liquid is calmed, and when it sleeps. This is a policy for the page's sake, and not physics.

use super::gauge::SKIMMED_AFTER;
use super::options::Options;
use super::particles::PER_CELL;
use super::tank::{Activity, Tank};
use crate::math::clamp;
use crate::scene::{Limits, Reader};
use crate::value::Value;
use glam::Vec2;

/// Liquid with hardly any viscosity would slosh for minutes, and keep a page's processor busy. So once it has been left
/// alone for this many times √(height / gravity), which is about five sloshes of a wide tank, a faint drag sets in.
const LEFT_ALONE: f32 = 31.0;
const LONGEST_WAIT: f32 = 30.0;
/// That drag takes this share of a low speed per second, but never more than this share of gravity.
const CALMING: [f32; 2] = [5.0, 0.025];
/// With a `level` it is a gauge, which has to be read. So the drag comes after this many seconds, and is firm.
const GAUGE_WAIT: f32 = 0.9;
const GAUGE_CALMING: [f32; 2] = [11.0, 0.5];
/// It also judges this many times as quickly whether it is at rest.
const GAUGE_HASTE: f32 = 4.0;
/// It sleeps when the mean speed has been under this, in heights per second, for so many seconds.
const RESTING_SPEED: f32 = 0.003;
const RESTING_TIME: f32 = 0.75;
/// Meanwhile no particle may be faster than a fall of this many cells would make it, which the grid cannot resolve.
const RESTING_HEAD: f32 = 0.1;
/// A bubble that is caught on the grid can drive a current for ever. So once nothing has sunk by this many cells on average
/// for the first number of seconds, the drag grows, and after the second it sleeps anyway.
const LEAST_SINKING: f64 = 0.02;
const STALLING: [f32; 2] = [3.0, 9.0];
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
}

impl Sleep {
    /// The seconds since the calming drag set in, which are negative until then.
    fn calming_time(&self, options: &Options) -> f32 {
        self.undisturbed - options.level.map_or((LEFT_ALONE / options.gravity.sqrt()).min(LONGEST_WAIT), |_| GAUGE_WAIT)
    }

    /// As `Forces` has it.
    pub fn drag(&self, options: &Options, scale: f32, dt: f32) -> Option<[f32; 2]> {
        let ([rate, force], strength) =
            (options.level.map_or(CALMING, |_| GAUGE_CALMING), clamp(self.calming_time(options), 0.0, 1.0));
        let firmness = (self.stalled - STALLING[0] + 1.0).max(1.0);
        (strength > 0.0).then_some([
            firmness * firmness * strength * force * options.gravity.max(1.0) * scale * dt,
            (firmness * rate * dt).min(0.5),
        ])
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

    /// Keeps the clocks after a step, and halts the tank when it falls asleep.
    pub fn watch(&mut self, tank: &mut Tank, options: &Options, activity: Activity, dt: f32) {
        let Activity { speeds, has_changed, is_driven } = activity;
        let (scale, pace) = (tank.scale(), options.level.map_or(1.0, |_| GAUGE_HASTE));
        let unresolved = (2.0 * RESTING_HEAD * options.gravity * scale).sqrt().max(4.0 * RESTING_SPEED * scale);
        // A surface that lies aslant on the grid keeps up faint currents, which even the drag does not end.
        let leniency = clamp(pace * self.calming_time(options) / 2.0 - 1.0, 1.0, 3.0);
        let is_still = speeds.mean.max(tank.bodies.greatest_speed() / 2.0) < leniency * RESTING_SPEED * scale
            && speeds.greatest < leniency * unresolved
            && tank.particles.iter().all(|particle| particle.foam == 0.0);
        let is_skimmed = options.level.is_none() || self.undisturbed > SKIMMED_AFTER;
        // Bodies that are wedged in a neck tremble for long, which a gauge should not wait for.
        self.watch_energy(tank, options, has_changed || is_driven, if tank.bodies.is_empty() { dt } else { pace * dt });
        let is_still = is_still || self.stalled > STALLING[1];
        let Self { undisturbed, resting, .. } = self;
        *undisturbed = if is_driven { 0.0 } else { (*undisturbed + dt).min(2.0 * LONGEST_WAIT) };
        *resting = if is_still && is_skimmed && !is_driven && !has_changed {
            (*resting + pace * dt).min(RESTING_TIME)
        } else {
            0.0
        };
        if self.is_resting() {
            tank.halt();
        }
    }

    pub fn save(&self, state: &mut Value) {
        state.set_number("undisturbed", self.undisturbed.into());
        state.set_number("resting", self.resting.into());
        state.set_number("stalled", self.stalled.into());
        state.set_number("lowest", self.lowest);
    }

    pub fn restore(&mut self, state: &mut Reader) {
        self.undisturbed = state.required_number("undisturbed", Limits(0.0, 1e3));
        self.resting = state.required_number("resting", Limits(0.0, RESTING_TIME.into()));
        self.stalled = state.required_number("stalled", Limits(0.0, 1e3));
        self.lowest = state.required_double("lowest", Limits(-HIGHEST, HIGHEST));
    }
}
