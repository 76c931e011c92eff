//! A global mass fixer, which keeps the total amount of ink where advection would not.
//!
//! Tracing backward does not conserve: in strong eddies the total wanders by a tenth in a few seconds. So the total is
//! counted now and then, and moving ink is scaled very slightly toward it. That corrects how much, and not where.

use super::Pixel;
use crate::math::clamp;
use crate::scene::{Limits, Reader};
use crate::value::Value;
use wide::{i16x8, i32x4};

const STEPS_BETWEEN_COUNTS: u32 = 4;
const STRONGEST_GAIN: f32 = 0.005;

#[derive(Default)]
pub(super) struct MassCorrection {
    /// What the densities should add up to. `None` after a change that was not counted.
    expected: Option<f64>,
    /// The share by which moving ink is strengthened in a step.
    pub gain: f32,
    steps: u32,
}

impl MassCorrection {
    pub fn add(&mut self, density: f64) {
        self.expected = self.expected.map(|expected| (expected + density).max(0.0));
    }

    pub fn forget(&mut self) {
        (self.expected, self.gain) = (None, 0.0);
    }

    /// Notes a step that kept this share of the ink, and says whether to count it now.
    pub fn step(&mut self, kept: f32) -> bool {
        self.expected = self.expected.map(|expected| expected * f64::from(kept));
        self.steps = (self.steps + 1) % STEPS_BETWEEN_COUNTS;
        self.steps == 1
    }

    pub fn settle(&mut self, counted: f64) {
        // A debt that cannot be paid, because all the ink is at full strength, must not pile up.
        let owed = clamp((self.expected.unwrap_or(counted) / counted.max(1.0) - 1.0) as f32, -0.05, 0.05);
        self.expected = Some(counted * (1.0 + f64::from(owed)));
        self.gain = clamp(owed / STEPS_BETWEEN_COUNTS as f32, -STRONGEST_GAIN, STRONGEST_GAIN);
    }

    pub fn save(&self, state: &mut Value) {
        state.set_number("expectedInk", self.expected.unwrap_or(-1.0));
        state.set_number("inkGain", self.gain.into());
        state.set_number("stepsSinceCount", self.steps.into());
    }

    pub fn restore(&mut self, state: &mut Reader) {
        self.expected =
            Some(state.required_double("expectedInk", Limits(-1.0, 1e15))).filter(|&expected| expected >= 0.0);
        self.gain = state.required_number("inkGain", Limits(-0.01, 0.01));
        self.steps = state.integer("stepsSinceCount", 0, Limits(0.0, STEPS_BETWEEN_COUNTS.into()));
    }
}

/// The sum of the densities of a row, which has an even length.
#[inline(never)]
pub(super) fn count(row: &[Pixel]) -> f64 {
    let densities = i16x8::new([0, 0, 0, 1, 0, 0, 0, 1]);
    let sums = row
        .as_chunks::<2>()
        .0
        .iter()
        .fold(i32x4::ZERO, |sums, &pair| sums + bytemuck::cast::<_, i16x8>(pair).dot(densities));
    f64::from(sums.to_array()[1] + sums.to_array()[3])
}
