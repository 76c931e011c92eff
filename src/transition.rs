//! The effects that a page plays, frame by frame.

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(plash_exports), allow(dead_code, reason = "only the element plays effects"))]
pub(crate) enum Effect {
    Flood,
    Clear,
    Dissolve,
    Reform,
}

/// One frame of an effect. The page keeps the clock, so an effect ends on time however few of these it gets.
#[derive(Clone, Copy)]
pub(crate) struct TransitionFrame {
    pub effect: Effect,
    /// From 0 to 1. At 1 the effect is complete, whatever came before.
    pub progress: f32,
    /// Tells one run from the next, and seeds its eddies.
    pub run: u32,
    /// The corners of the box that a flood spreads from, in fractions of the picture.
    pub from: [[f32; 2]; 2],
}
