//! When the water is taken to be flat. This is a policy for the page's sake, and not physics.

use crate::scene::{Limits, Reader};
use crate::value::Value;

/// It sleeps once no slope has been over the first of these for the second, in seconds. Nor may it be over the third
/// share of what it was at its most, so that waves that were meant to be tiny still run.
const FLAT: [f32; 3] = [0.0025, 0.6, 0.02];

pub(super) struct Sleep {
    /// The steepest that it has been since it was disturbed, and the seconds for which it has been flat.
    steepest: f32,
    flat: f32,
}

impl Sleep {
    pub const ASLEEP: Self = Self { steepest: 0.0, flat: FLAT[1] };

    pub fn is_resting(&self) -> bool {
        self.flat >= FLAT[1]
    }

    pub fn disturb(&mut self) {
        self.flat = 0.0;
    }

    pub fn watch(&mut self, slope: f32, dt: f32) {
        self.steepest = self.steepest.max(slope).min(1.0);
        self.flat = if slope <= FLAT[0].min(FLAT[2] * self.steepest) { self.flat + dt } else { 0.0 };
        if self.is_resting() {
            *self = Self::ASLEEP;
        }
    }

    pub fn save(&self, state: &mut Value) {
        state.set_number("steepest", self.steepest.into());
        state.set_number("flat", self.flat.into());
    }

    pub fn restore(&mut self, state: &mut Reader) {
        [self.steepest, self.flat] = ["steepest", "flat"].map(|key| state.required_number(key, Limits::UNIT));
    }
}
