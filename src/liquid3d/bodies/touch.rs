//! Where two solids touch, or are about to.

use crate::liquid3d::solid::Solid;
use glam::Vec3;

/// An edge against an edge must part two boxes by this much more than a face does, in heights, to be chosen.
const FACE_BIAS: f32 = 2e-3;
/// In heights: how far past the side of a box a point still rests on it.
const OVERHANG: f32 = 1e-3;

/// Is given a point, the way from the second solid to the first, and the gap, which is negative where they overlap.
pub(super) type Report<'a> = &'a mut dyn FnMut(Vec3, Vec3, f32);

#[inline(never)]
pub(super) fn against_panes(solid: &Solid, extent: Vec3, margin: f32, report: Report) {
    for number in 0..if solid.is_sphere { 1 } else { 8 } {
        let (point, radius) = if solid.is_sphere { (solid.centre, solid.half.x) } else { (solid.corner(number), 0.0) };
        for (axis, inward) in Vec3::AXES.into_iter().enumerate() {
            for (normal, gap) in [(inward, point[axis] - radius), (-inward, extent[axis] - point[axis] - radius)] {
                if gap < margin {
                    report(point - normal * radius, normal, gap);
                }
            }
        }
    }
}

#[inline(never)]
pub(super) fn between(first: &Solid, second: &Solid, margin: f32, report: Report) {
    let ([low, high], [other_low, other_high]) = (first.bounds(margin), second.bounds(0.0));
    if low.cmpgt(other_high).any() || other_low.cmpgt(high).any() {
        return;
    }
    let pairs = [(first, second, 1.0), (second, first, -1.0)];
    if let Some(&(ball, other, sign)) = pairs.iter().find(|pair| pair.0.is_sphere) {
        let (distance, normal) = other.distance(ball.centre);
        if distance - ball.half.x < margin {
            report(ball.centre - normal * ball.half.x, normal * sign, distance - ball.half.x);
        }
        return;
    }
    let (normal, least_gap) = separating_axis(first, second);
    for (own, other, sign) in pairs.into_iter().filter(|_| least_gap < margin) {
        // Each edge of one box is cut to where it comes near the other. What is left ends at the points of contact.
        let outward = other.axes.transpose() * normal * sign;
        let (near, rim) = (
            Solid { half: other.half + OVERHANG + outward.abs() * margin, ..*other },
            Solid { half: other.half + OVERHANG, ..*other },
        );
        let corners: [Vec3; 8] = std::array::from_fn(|number| other.local(own.corner(number)));
        for (number, bit) in (0..24).map(|edge| (edge / 3, 1 << (edge % 3))).filter(|(number, bit)| number & bit == 0) {
            let (start, way) = (corners[number], corners[number | bit] - corners[number]);
            let Some(([entry, exit], _)) =
                near.chord(start, way).filter(|([entry, exit], _)| *entry < 1.0 && *exit > 0.0)
            else {
                continue;
            };
            // A corner counts once, with its edge along x.
            for along in [entry.max(0.0), exit.min(1.0)].into_iter().filter(|along| bit == 1 || along.fract() != 0.0) {
                let point = start + way * along;
                if let Some(([_, depth], _)) = rim.chord(point * 0.9999, outward) {
                    report(other.placed(point), normal, (OVERHANG - depth).max(least_gap));
                }
            }
        }
    }
}

/// The direction in which two boxes overlap least, toward the first, and their gap along it.
fn separating_axis(first: &Solid, second: &Solid) -> (Vec3, f32) {
    let mut best = (Vec3::NEG_Y, f32::MIN);
    for number in 0..15 {
        let (own, other) = (first.axes.col(number % 3), second.axes.col(number / 3 % 3));
        let (axis, bias) = match number {
            0..3 => (own, 0.0),
            3..6 => (second.axes.col(number % 3), 0.0),
            _ => (own.cross(other), FACE_BIAS),
        };
        if axis.length_squared() > 1e-4 {
            let axis = axis.normalize();
            let reach = |solid: &Solid| (solid.axes.transpose() * axis).abs().dot(solid.half);
            let apart = (first.centre - second.centre).dot(axis);
            let gap = apart.abs() - reach(first) - reach(second);
            if gap - bias > best.1 {
                best = (axis * apart.signum(), gap);
            }
        }
    }
    best
}
