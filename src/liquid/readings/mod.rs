//! What is worked out from the tank for the instruments and the views, when one of them asks.

mod census;
mod pressure;

pub(super) use pressure::AS_MODELLED;

use crate::instruments::Cached;

/// Each has a value for each cell.
#[derive(Default)]
pub(super) struct Readings {
    pressure: Cached<f32>,
    temperature: Cached<f32>,
    viscosity: Cached<f32>,
    /// The sets of sensors that cover all of it, and that cover some.
    pub sensors: Cached<[u64; 2]>,
}

impl Readings {
    /// The liquid has moved or changed.
    pub fn outdate(&mut self) {
        [&mut self.pressure, &mut self.temperature, &mut self.viscosity].into_iter().for_each(Cached::outdate);
    }
}
