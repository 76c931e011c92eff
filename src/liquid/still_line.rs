//! The line that a calm gauge is drawn at.
//!
//! Particles place a surface to about half a cell, and cannot hold a thinner layer of liquid or of air at all. A gauge has
//! to be read more finely than that. So once it holds the right volume and is calm, its surface is drawn on the line itself.

use crate::math::clamp;
use crate::scene::Reader;
use crate::value::Value;
use glam::Vec2;

/// In cells: how far from the line the particles' own surface gives way to it, wholly and at all.
const BAND: [f32; 2] = [2.5, 3.0];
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
}

impl StillLine {
    /// How far a point in cells lies under it, and how much it counts there.
    #[inline(always)]
    pub fn at(&self, point: Vec2) -> (f32, f32) {
        let under = point.dot(self.down) - self.depth;
        (under, self.weight * clamp((BAND[1] - under.abs()) / (BAND[1] - BAND[0]), 0.0, 1.0))
    }

    pub fn fade(&mut self, is_in: bool, dt: f32) {
        self.weight = clamp(self.weight + dt * if is_in { FADING[0] } else { -FADING[1] }, 0.0, 1.0);
    }

    pub fn save(&self, state: &mut Value) {
        state.set_array("stillLine", &[*self]);
    }

    pub fn restore(&mut self, state: &mut Reader) {
        *self = Self::default();
        if state.has_bytes("stillLine") {
            state.floats_into("stillLine", bytemuck::cast_slice_mut(std::slice::from_mut(self)), 1e4);
            self.weight = clamp(self.weight, 0.0, 1.0);
        }
    }
}
