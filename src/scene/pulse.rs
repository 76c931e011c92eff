//! The key `pulse` of a tap that runs in bursts.

use super::{Limits, Reader};

/// A period in seconds. 0 runs without a break.
#[derive(Clone, Copy)]
pub(crate) struct Pulse(f32);

impl Pulse {
    pub fn read(reader: &mut Reader) -> Self {
        reader.about("It runs for the first third of each such period, in seconds.");
        Self(reader.number("pulse", 0.0, Limits(0.0, 3600.0)))
    }

    pub fn runs_at(self, time: f64) -> bool {
        self.0 == 0.0 || (time / f64::from(self.0)).fract() < 1.0 / 3.0
    }
}
