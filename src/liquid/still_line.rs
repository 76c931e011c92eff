//! The line that a calm gauge is drawn at.
//!
//! Particles place a surface to about half a cell, and cannot hold a thinner layer of liquid or of air at all. A gauge has
//! to be read more finely than that. So once it holds the right volume and is calm, its surface is drawn on the line itself.

use super::options::MOST_LAYERS;
use super::wave::Wave;
use crate::math::clamp;
use crate::scene::Reader;
use crate::value::Value;
use glam::Vec2;

/// In cells: how far from the line the particles' own surface gives way to it, wholly and at all.
pub(super) const BAND: [f32; 2] = [2.5, 3.0];
/// The weight that it gains per second, and that it loses.
const FADING: [f32; 2] = [2.5, 10.0];

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct StillLine {
    /// Gravity's direction, and the line's depth along that in cells.
    pub down: Vec2,
    pub depth: f32,
    /// From 0 to 1: how much it counts against the particles.
    pub weight: f32,
    /// The depths of the lines between its strata, from the bottom up.
    pub seams: [f32; MOST_LAYERS],
    pub wave: Wave,
}

/// The keys that its numbers are saved under, and how many of them the first has.
const KEYS: [&str; 2] = ["stillLine", "stillStrata"];
const FIRST_COUNT: usize = 4;

impl StillLine {
    /// How far a point in cells lies under it without its wave, and how much it counts there.
    #[inline(always)]
    pub fn at(&self, point: Vec2) -> (f32, f32) {
        let under = point.dot(self.down) - self.depth;
        (under, self.weight_at(under.abs()))
    }

    /// At so many cells from it, or from a seam.
    #[inline(always)]
    pub fn weight_at(&self, distance: f32) -> f32 {
        self.weight * clamp((BAND[1] + self.wave.amplitude - distance) / (BAND[1] - BAND[0]), 0.0, 1.0)
    }

    /// In cells: how far its wave moves what lies at a point, as far as that is near the surface.
    pub fn heave(&self, point: Vec2) -> Vec2 {
        -self.down * (self.weight * self.wave.rise(point.perp_dot(self.down)))
    }

    pub fn fade(&mut self, is_in: bool, dt: f32) {
        self.weight = clamp(self.weight + dt * if is_in { FADING[0] } else { -FADING[1] }, 0.0, 1.0);
    }

    pub fn save(&self, state: &mut Value) {
        let (first, rest) = bytemuck::cast_slice::<_, f32>(std::slice::from_ref(self)).split_at(FIRST_COUNT);
        KEYS.into_iter().zip([first, rest]).for_each(|(key, numbers)| state.set_array(key, numbers));
    }

    pub fn restore(&mut self, state: &mut Reader) {
        *self = Self::default();
        let (first, rest) = bytemuck::cast_slice_mut::<_, f32>(std::slice::from_mut(self)).split_at_mut(FIRST_COUNT);
        for (key, numbers) in KEYS.into_iter().zip([first, rest]) {
            if state.has_bytes(key) {
                state.floats_into(key, numbers, 1e4);
            }
        }
        self.weight = clamp(self.weight, 0.0, 1.0);
    }
}
