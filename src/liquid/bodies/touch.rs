//! Where one outline is near another.

use super::body::Body;
use super::distance::OutlinePoint;
use super::static_colliders::StaticColliders;
use glam::Vec2;

/// A point, the normal along which `body` is pushed there, and the gap.
pub(super) type Touch<'a> = &'a mut dyn FnMut(usize, Vec2, Vec2, f32);

impl Body {
    fn placed(&self, point: &OutlinePoint) -> OutlinePoint {
        OutlinePoint { at: self.state.centre + self.turn.rotate(point.at), normal: self.turn.rotate(point.normal) }
    }

    /// Reports a point of something else if it is within `margin`.
    fn hit_test(&self, number: usize, point: OutlinePoint, sign: f32, margin: f32, touch: Touch) {
        let gap = self.distance(point.at);
        if gap < margin {
            report(number, point, self.normal(point.at), sign, gap, touch);
        }
    }

    pub(super) fn is_near(&self, other: &Self, margin: f32) -> bool {
        let ([low, high], [other_low, other_high]) = (self.bounds(margin), other.bounds(0.0));
        low.cmplt(other_high).all() && other_low.cmplt(high).all()
    }

    /// Reports where it is within `margin` of another body, in rising order of the points' numbers.
    #[inline(never)]
    pub(super) fn touch_body(&self, other: &Self, margin: f32, touch: Touch) {
        for (first, from, to, sign) in [(0, self, other, 1.0), (self.outline.len(), other, self, -1.0)] {
            let [low, high] = to.bounds(margin);
            for (number, point) in (first..).zip(&from.outline).map(|(number, point)| (number, from.placed(point))) {
                if low.cmplt(point.at).all() && point.at.cmplt(high).all() {
                    to.hit_test(number, point, sign, margin, touch);
                }
            }
        }
    }

    /// The same, for the walls and the edges.
    #[inline(never)]
    pub(super) fn touch_statics(&self, statics: &StaticColliders, margin: f32, touch: Touch) {
        // The points come in rows, so a look at the walls mostly clears the next few too.
        let (mut looked_at, mut room) = (Vec2::ZERO, 0.0);
        for (number, point) in self.outline.iter().map(|point| self.placed(point)).enumerate() {
            for (side, &(normal, edge)) in statics.edges.iter().enumerate() {
                let gap = normal.dot(point.at) - edge;
                if gap < margin {
                    report(5 * number + side, point, normal, 1.0, gap, touch);
                }
            }
            if point.at.distance_squared(looked_at) < room * room {
                continue;
            }
            let gap = statics.wall_distance(point.at);
            (looked_at, room) = (point.at, (gap - margin - 0.3).max(0.0));
            if gap < margin {
                report(5 * number + 4, point, statics.wall_normal(point.at), 1.0, gap, touch);
            }
        }
        for (number, point) in statics.points_within(self.bounds(margin)) {
            self.hit_test(1 << 30 | number, point, -1.0, margin, touch);
        }
    }
}

/// Two outlines can only press on each other where they face each other. That keeps corners from catching.
fn report(number: usize, point: OutlinePoint, normal: Vec2, sign: f32, gap: f32, touch: Touch) {
    if normal.dot(point.normal) < -0.1 || gap < -0.5 {
        touch(number, point.at, normal * sign, gap);
    }
}
