//! Bubbles of dissolved gas. They are far smaller than a cell, so the liquid carries them and does not feel them.
//!
//! Each flaw in the glass lets them go at its own steady rate. One grows at a steady rate as it rises, and is the faster the
//! larger it is, so a train of them spreads out toward the top, as it does in a glass.

use super::wetness::Wetness;
use crate::liquid::collision::walk;
use crate::liquid::domain::{Domain, SOLID};
use crate::liquid::options::Options;
use crate::liquid::still_line::StillLine;
use crate::liquid::tank::Tank;
use crate::math::{clamp, sine};
use crate::scene::Reader;
use crate::value::Value;
use glam::Vec2;
use oorandom::Rand32;

/// At a `fizz` of 1: the flaws in a square picture, and the most in any.
const FLAWS: [f32; 2] = [130.0, 390.0];
/// The shortest and the longest seconds between two bubbles from one flaw.
const PERIODS: [f32; 2] = [0.16, 1.5];
/// In heights: a bubble's radius as it leaves, its growth in a second, and the radius at which it is gone.
const RADII: [f32; 3] = [0.0016, 0.0012, 0.011];
/// Its speed in heights a second, for each height of radius, under a gravity of 8. That is Oseen's range: between the
/// square law of Stokes and the steady speed of large bubbles.
const BUOYANCY: f32 = 85.0;
/// Seconds that the drop from a burst bubble is followed for.
pub(in crate::liquid) const BURSTING: f32 = 0.3;

/// In heights, so that it outlasts a change of the grid.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(in crate::liquid) struct Bubble {
    /// In fractions of the picture.
    pub position: Vec2,
    pub radius: f32,
    /// From 0 to 1. It sets one apart from the next.
    pub luck: f32,
    /// Seconds since it burst, or 0.
    pub burst: f32,
}

#[derive(Default)]
pub(in crate::liquid) struct Fizz {
    pub bubbles: Vec<Bubble>,
    /// Whether any flaw is under the liquid, or any bubble is left.
    pub is_active: bool,
    /// In cells, each with its luck, and the walls, the gravity and the count that they were found for.
    flaws: Vec<(Vec2, f32)>,
    found_for: (u64, Vec2, usize),
}

impl Fizz {
    pub fn forget_flaws(&mut self) {
        self.found_for = Default::default();
    }

    /// Half are on the floor, a quarter on the sides, and the rest on the glass before and behind the liquid.
    fn find_flaws(&mut self, domain: &Domain, down: Vec2, count: usize) {
        if std::mem::replace(&mut self.found_for, (domain.layouts, down, count)) == self.found_for {
            return;
        }
        let mut random = Rand32::new(1);
        self.flaws.clear();
        for index in 0..count {
            let mut point = Vec2::new((index as f32 * 0.618_034 + 0.2).fract(), random.rand_float()) * domain.extent();
            let way = [down, down.perp(), down, Vec2::ZERO, down, -down.perp(), down, Vec2::ZERO][index % 8] / 4.0;
            if domain.is_free(point) {
                while way != Vec2::ZERO && domain.is_free(point + way * 3.0) && domain.is_free(point + way) {
                    point += way;
                }
                self.flaws.push((point, random.rand_float()));
            }
        }
    }

    #[inline(never)]
    pub(super) fn advance(
        &mut self,
        tank: &Tank,
        wetness: &Wetness,
        options: &Options,
        line: &StillLine,
        (time, dt): (f64, f32),
    ) {
        let (domain, extent, scale) = (&tank.domain, tank.domain.extent(), tank.scale());
        let count = (options.fizz * clamp(FLAWS[0] * extent.x / scale, FLAWS[0] / 2.0, FLAWS[1])).ceil();
        self.find_flaws(domain, options.upright(), count as usize);
        let up = -tank.gravity(options) / (8.0 * tank.gravity(options).length() + 1e-6).sqrt();
        self.bubbles.retain_mut(|bubble| {
            if bubble.burst > 0.0 {
                bubble.burst += dt;
                return bubble.burst < BURSTING;
            }
            bubble.radius += RADII[1] * (0.4 + 1.2 * bubble.luck) * dt;
            let flow = Vec2::from(
                [0, 1].map(|axis| domain.grid.sample(&tank.flow.velocity[axis], axis, bubble.position.into())),
            );
            // The larger ones zigzag.
            let sway = up.perp() * (sine(bubble.radius * 9000.0 + bubble.luck * 40.0) * bubble.radius * 28.0);
            let from = (bubble.position * extent).clamp(Vec2::splat(0.02), extent - 0.02);
            let to = from + (flow + (up + sway) * (BUOYANCY * bubble.radius * scale)) * dt;
            let to = to.clamp(Vec2::splat(0.02), extent - 0.02);
            let to = Vec2::from(walk(from.into(), to.into(), |point| domain.pixels[domain.pixel_at(point)] & SOLID).0);
            bubble.position = to / extent;
            let is_wet = wetness.holds(domain, to - line.heave(to));
            bubble.burst = if is_wet { 0.0 } else { 1e-3 };
            // Under a head, it becomes a part of that.
            bubble.radius < RADII[2] && (is_wet || options.head == 0.0)
        });
        self.is_active = !self.bubbles.is_empty();
        for &(point, luck) in self.flaws.iter().filter(|(point, _)| wetness.holds(domain, *point)) {
            let period = f64::from(PERIODS[0] + (PERIODS[1] - PERIODS[0]) * luck * luck);
            let count_by = |time: f64| (time / period + f64::from(luck) * 7.0).floor();
            if count_by(time + f64::from(dt)) > count_by(time) {
                self.bubbles.push(Bubble {
                    position: point / extent,
                    radius: RADII[0],
                    luck: (luck * 17.0).fract(),
                    burst: 0.0,
                });
            }
            self.is_active = true;
        }
    }

    pub(super) fn save(&self, state: &mut Value) {
        state.set_array("bubbles", &self.bubbles);
        state.set("fizzing", Value::Bool(self.is_active));
    }

    pub(super) fn restore(&mut self, state: &mut Reader) {
        self.bubbles = state.float_records("bubbles", 1.0);
        self.bubbles.iter_mut().for_each(|bubble| bubble.radius = bubble.radius.min(RADII[2]));
        self.is_active = state.flag("fizzing", false);
    }
}
