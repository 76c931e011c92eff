//! The pixels and ticks in which water with pressure measures its speeds.

use crate::geometry::Size;

/// Ticks in a second.
pub(super) const TICK_RATE: f32 = 120.0;
/// In pixels per tick.
pub(super) const TOP_SPEED: f32 = 12.0;

/// From heights per second to pixels per tick.
pub(super) fn in_pixels([vx, vy]: [f32; 2], size: Size) -> [f32; 2] {
    // Both parts are slowed alike, so that a throw that is too fast keeps its direction.
    let scale = (size.height as f32 / TICK_RATE).min(TOP_SPEED / vx.abs().max(vy.abs()));
    [vx * scale, vy * scale]
}
