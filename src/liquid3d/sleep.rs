//! When the liquid is calmed, and when it sleeps. This is a policy for the page's sake, and not physics.

use super::advection::Speeds;
use super::options::Options;
use crate::math::clamp;

/// Per second: how quickly the drag grows once it has set in, and the most that it takes of a speed.
const CALMING: [f32; 2] = [0.6, 8.0];
/// In heights per second at the usual gravity: what counts as rest for the liquid as a whole, for any particle of it,
/// and for a body.
const RESTING_SPEEDS: [f32; 3] = [0.004, 0.08, 0.004];
/// Cells that wet and dry by turns can keep up a faint jitter. So after this many seconds of the drag, what counts as rest
/// grows by this share in each second, up to so many times for the liquid and for a body.
const STALLING: [f32; 2] = [10.0, 0.5];
const LENIENCY: [f32; 2] = [10.0, 3.0];
const RESTING_TIME: f32 = 1.0;
/// In seconds: how soon fine ripples rise on liquid that moves, and how long they outlast that.
const RIPPLING: [f32; 2] = [0.3, 1.5];
/// In heights per second: the typical speed at which they are half as strong as they get.
const RIPPLING_SPEED: f32 = 0.06;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Sleep {
    /// Seconds since anything was done to it, and since anything moved.
    undisturbed: f32,
    resting: f32,
    /// From 0 to 1: how rippled the surface is drawn.
    pub agitation: f32,
}

impl Sleep {
    pub fn disturb(&mut self) {
        (self.undisturbed, self.resting) = (0.0, 0.0);
    }

    pub fn is_resting(&self) -> bool {
        self.resting >= RESTING_TIME
    }

    /// The share of a speed that a step keeps.
    pub fn kept(&self, options: &Options, dt: f32) -> f32 {
        1.0 - dt * clamp((self.undisturbed - options.gravity.sloshing_time()) * CALMING[0], 0.0, CALMING[1])
    }

    pub fn watch(&mut self, options: &Options, speeds: Speeds, fastest_body: f32, has_foam: bool, dt: f32) {
        // Thick liquid is still far from level when it has become slow.
        let unit = (options.gravity.strength.max(1.0) / 8.0).sqrt() / (1.0 + 30.0 * options.viscosity);
        let stalled = self.undisturbed - options.gravity.sloshing_time() - STALLING[0];
        let [liquid, body] = LENIENCY.map(|most| clamp(1.0 + stalled * STALLING[1], 1.0, most));
        let shares =
            [speeds.typical / liquid, speeds.greatest / liquid, fastest_body / body].into_iter().zip(RESTING_SPEEDS);
        let is_still =
            !has_foam && self.agitation == 0.0 && shares.into_iter().all(|(speed, most)| speed < most * unit);
        self.undisturbed = (self.undisturbed + dt).min(1e3);
        self.resting = if is_still { self.resting + dt } else { 0.0 };
        let lively =
            (speeds.typical - 3.0 * RESTING_SPEEDS[0] * unit * liquid).max(0.0) / (1.0 + 1e4 * options.viscosity);
        let wanted = lively / (lively + RIPPLING_SPEED);
        let change = (wanted - self.agitation) / RIPPLING[usize::from(wanted < self.agitation)];
        self.agitation = clamp(self.agitation + (change - 0.02) * dt, 0.0, 1.0);
    }
}
