//! Draws the joints: ropes, springs and rails behind the bodies, and pins before them.

use crate::color::Color;
use crate::geometry::{Segment, Size};
use crate::liquid::bodies::{Joint, Kind, TRAVEL};
use crate::liquid::tank::Tank;
use crate::math::{clamp, sine_and_cosine};
use crate::paint::{dab, unpack};
use glam::Vec2;
use wide::f32x4;

const STEEL: Color = Color::opaque(0x8d99ad);
const HEMP: Color = Color::opaque(0xb89a68);
/// In heights: the radius of a pin, and half the width of a rope and of a spring's coil.
const PIN: f32 = 0.011;
const ROPE: f32 = 0.0028;
const COIL: f32 = 0.016;
/// In heights: the length at rest of one turn of a spring, and how far a rail with no limits is drawn to either side.
const PITCH: f32 = 0.022;
const RAIL: f32 = 0.12;

/// Draws in cells.
struct Pen<'a> {
    frame: &'a mut [u32],
    size: Size,
    to_pixels: Vec2,
    /// Cells to a height.
    scale: f32,
    color: f32x4,
}

impl Pen<'_> {
    /// `radius` is in heights. From −1 to 1, `light` darkens or lightens the colour.
    #[inline(never)]
    fn line(&mut self, from: Vec2, to: Vec2, radius: f32, light: f32) {
        let rgb = f32x4::new([1.0, 1.0, 1.0, 0.0]);
        let color = self.color + (rgb * light.max(0.0) - self.color * rgb * light.abs());
        let [from, to] = [from, to].map(|point| point * self.to_pixels);
        // In short pieces, since each is drawn through its whole box.
        let pieces = clamp((from.distance(to) / 12.0).ceil(), 1.0, 256.0);
        for piece in 0..pieces as usize {
            let [from, to] = [0, 1].map(|end| from.lerp(to, (piece + end) as f32 / pieces).into());
            dab(self.frame, self.size, Segment { from, to }, radius * self.size.height as f32, &|_, _| color);
        }
    }

    /// Through the points that `at` gives from 0 to 1.
    fn curve(&mut self, pieces: usize, radius: f32, at: &dyn Fn(f32) -> (Vec2, f32)) {
        for piece in 0..pieces {
            let [(from, light), (to, _)] = [0, 1].map(|end| at((piece + end) as f32 / pieces as f32));
            self.line(from, to, radius, light);
        }
    }

    fn pin(&mut self, at: Vec2, radius: f32) {
        for (share, light) in [(1.0, -0.55), (0.8, 0.45), (0.32, -0.55)] {
            self.line(at, at, share * radius, light);
        }
    }

    /// A slack one hangs as the parabola of its length does.
    fn rope(&mut self, [from, to]: [Vec2; 2], length: f32, down: Vec2) {
        let (span, slack) = (from.distance(to), (length - from.distance(to) - 0.1).max(0.0));
        let across = (to - from).normalize_or(Vec2::Y).perp();
        let way = (down + across * 0.6_f32.copysign(across.dot(down))).normalize();
        let sag = (0.375 * span * slack + 0.25 * slack * slack).sqrt();
        self.curve(24, ROPE, &|along| (from.lerp(to, along) + way * (4.0 * sag * along * (1.0 - along)), 0.0));
    }

    /// A helix, seen a little from one end, between two straight leads.
    fn spring(&mut self, [from, to]: [Vec2; 2], length: f32) {
        let (along, turns) =
            ((to - from).normalize_or(Vec2::Y), clamp(length / (PITCH * self.scale), 4.0, 40.0).round());
        let lead = along * (0.12 * length).min(0.2 * from.distance(to));
        let (first, last, radius) = (from + lead, to - lead, COIL * self.scale);
        self.line(from, first, 0.8 * ROPE, 0.0);
        self.line(last, to, 0.8 * ROPE, 0.0);
        self.curve(14 * turns as usize, 0.8 * ROPE, &|share| {
            let (sine, cosine) = sine_and_cosine(360.0 * turns * share);
            (first.lerp(last, share) + (along.perp() * sine + along * (0.2 * (cosine - 1.0))) * radius, 0.3 * cosine)
        });
    }

    fn behind(&mut self, joint: &Joint, tank: &Tank, down: Vec2) {
        let geometry = joint.measure(&tank.bodies.list, 0.0);
        match joint.keys.kind {
            Kind::Rope => self.rope(geometry.ends, joint.length(self.scale), down),
            Kind::Spring => self.spring(geometry.ends, joint.length(self.scale)),
            Kind::Slider => {
                let travel = geometry.coordinates[TRAVEL].value / self.scale;
                let limits = joint.keys.limits.unwrap_or([travel.min(0.0) - RAIL, travel.max(0.0) + RAIL]);
                let [from, to] =
                    limits.map(|limit| geometry.ends[1] + geometry.direction * (clamp(limit, -8.0, 8.0) * self.scale));
                self.line(from, to, 0.7 * PIN, 0.0);
                self.line(from, to, 0.3 * PIN, -0.55);
            }
            // A pin that lies outside its body holds it by a rod.
            Kind::Hinge => {
                for body in joint.bodies.iter().filter_map(|&body| tank.bodies.list.get(body)) {
                    if body.distance(geometry.ends[0]) > PIN * self.scale {
                        self.line(geometry.ends[0], body.state.centre, 1.3 * ROPE, 0.0);
                    }
                }
            }
        }
    }
}

#[inline(never)]
pub(super) fn draw(frame: &mut [u32], size: Size, tank: &Tank, down: Vec2, is_before: bool) {
    let to_pixels = Vec2::from(size.to_pixels([1.0; 2])) / tank.domain.extent();
    for joint in &tank.bodies.joints.list {
        let color = joint.color.unwrap_or(if joint.keys.kind == Kind::Rope { HEMP } else { STEEL });
        let pen = &mut Pen { frame, size, to_pixels, scale: tank.scale(), color: unpack(color.pixel()) };
        if color.0[3] > 0 && is_before {
            let ends = joint.measure(&tank.bodies.list, 0.0).ends;
            let (count, radius) = if joint.keys.kind.is_rigid() { (1, PIN) } else { (2, 0.65 * PIN) };
            ends[..count].iter().for_each(|&end| pen.pin(end, radius));
        } else if color.0[3] > 0 {
            pen.behind(joint, tank, down);
        }
    }
}
