//! What acts on the particles and the bodies alike.

/// In heights per second.
pub(super) const TOP_SPEED: f32 = 12.0;
/// The share of a step's change of velocity that the particles take again before they move, in the next step's stead.
/// At 1 that is velocity Verlet, which is of second order, but makes every impact bounce.
pub(super) const AHEAD: f32 = 0.5;

/// For one step, in cells and seconds.
pub(super) struct Forces {
    pub dt: f32,
    pub gravity: [f32; 2],
    pub top_speed: f32,
    /// A particle that slips through the liquid faster than this makes foam.
    pub foaming_speed: f32,
    /// The share of full foam that fades.
    pub foam_loss: f32,
    /// The most speed that the calming drag takes in this step, and the share of a low speed that it takes.
    pub drag: Option<[f32; 2]>,
}

impl Forces {
    /// How long the forces act on the grid. They act for the rest of the step as the particles set off.
    pub fn kick(&self) -> f32 {
        self.dt / (1.0 + AHEAD)
    }
}
