//! A sphere or a box in the tank, in heights.

use super::vector::Vec3x4;
use crate::simd::{saturate, smoothstep_lanes};
use glam::{Mat3, Vec3};
use wide::f32x4;

/// In heights: how far outside a solid a point is put, so that rounding leaves it there.
const SKIN: f32 = 2e-4;

#[derive(Clone, Copy)]
pub(super) struct Solid {
    pub centre: Vec3,
    pub axes: Mat3,
    /// Half of each side, or the radius thrice.
    pub half: Vec3,
    pub is_sphere: bool,
}

impl Solid {
    pub fn between([low, high]: [Vec3; 2]) -> Self {
        Self { centre: (low + high) * 0.5, axes: Mat3::IDENTITY, half: (high - low) * 0.5, is_sphere: false }
    }

    pub fn sphere(centre: Vec3, radius: f32) -> Self {
        Self { centre, axes: Mat3::IDENTITY, half: Vec3::splat(radius), is_sphere: true }
    }

    pub fn volume(&self) -> f32 {
        self.half.element_product() * if self.is_sphere { 4.0 / 3.0 * std::f32::consts::PI } else { 8.0 }
    }

    /// Of a sphere that holds it.
    pub fn radius(&self) -> f32 {
        if self.is_sphere { self.half.x } else { self.half.length() }
    }

    #[inline(never)]
    pub fn bounds(&self, margin: f32) -> [Vec3; 2] {
        let reach = if self.is_sphere { self.half } else { self.axes.abs() * self.half } + margin;
        [self.centre - reach, self.centre + reach]
    }

    #[inline(never)]
    pub fn local(&self, point: Vec3) -> Vec3 {
        self.axes.transpose() * (point - self.centre)
    }

    #[inline(never)]
    pub fn placed(&self, local: Vec3) -> Vec3 {
        self.centre + self.axes * local
    }

    /// Of its box. The three bits of `number` choose a side along x, y and z.
    pub fn corner(&self, number: usize) -> Vec3 {
        self.placed(self.half * Vec3::from([1, 2, 4].map(|bit| if number & bit == 0 { -1.0 } else { 1.0 })))
    }

    /// Four directions, along its own axes.
    #[inline(always)]
    pub fn along_axes(&self, direction: Vec3x4) -> Vec3x4 {
        let along = |axis: Vec3| direction.dot(Vec3x4::splat(axis));
        Vec3x4 { x: along(self.axes.x_axis), y: along(self.axes.y_axis), z: along(self.axes.z_axis) }
    }

    /// How far outside a point is, which is negative within, and the way out.
    #[inline(never)]
    pub fn distance(&self, point: Vec3) -> (f32, Vec3) {
        if self.is_sphere {
            return ((point - self.centre).length() - self.half.x, (point - self.centre).normalize_or(Vec3::NEG_Y));
        }
        let local = self.local(point);
        let gaps = local.abs() - self.half;
        let outside = gaps.max(Vec3::ZERO);
        let way = outside.try_normalize().unwrap_or(Vec3::AXES[gaps.max_position()]);
        (outside.length() + gaps.max_element().min(0.0), self.axes * way.copysign(local))
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.distance(point).0 < 0.0
    }

    /// The share of a kernel at each point that lies inside. The kernel reaches so far along each of the solid's axes,
    /// and is flat, or else a bell.
    #[inline(never)]
    pub fn cover(&self, points: &Vec3x4, reach: Vec3, is_bell: bool) -> f32x4 {
        let slab = |offset: f32x4, half: f32, reach: f32| {
            let below = |edge: f32x4| {
                let share = saturate(edge * (0.5 / reach) + 0.5);
                if is_bell { smoothstep_lanes(share) } else { share }
            };
            below(f32x4::splat(half) - offset) - below(f32x4::splat(-half) - offset)
        };
        let offset = *points - Vec3x4::splat(self.centre);
        if self.is_sphere {
            // A ramp across a curved surface would add the kernel's variance over the radius to that radius.
            let (radius, reach) = (self.half.x, reach.max_element());
            let variance = reach * reach / if is_bell { 5.0 } else { 3.0 };
            return slab(offset.length(), (radius - variance / radius).max(0.3 * radius), reach);
        }
        let local = self.along_axes(offset);
        slab(local.x, self.half.x, reach.x) * slab(local.y, self.half.y, reach.y) * slab(local.z, self.half.z, reach.z)
    }

    /// Where a line from a point along a direction enters and leaves, in lengths of that direction, and for a box the
    /// axis of the face that it enters by. Both are along the solid's own axes.
    #[inline(never)]
    pub fn chord(&self, from: Vec3, way: Vec3) -> Option<([f32; 2], usize)> {
        if self.is_sphere {
            let (squared, ahead) = (way.length_squared() + 1e-20, -from.dot(way));
            let spread = ahead * ahead - squared * (from.length_squared() - self.half.x * self.half.x);
            return (spread > 0.0)
                .then(|| ([ahead - spread.sqrt(), ahead + spread.sqrt()].map(|end| end / squared), 0));
        }
        let inverse = way.abs().max(Vec3::splat(1e-12)).recip();
        let middle = -from * inverse.copysign(way);
        let (entries, exit) = (middle - self.half * inverse, (middle + self.half * inverse).min_element());
        (entries.max_element() < exit).then(|| ([entries.max_element(), exit], entries.max_position()))
    }

    /// How far along a ray it is first met.
    pub fn hit(&self, from: Vec3, way: Vec3) -> Option<f32> {
        let ([entry, exit], _) = self.chord(self.local(from), self.axes.transpose() * way)?;
        (exit > 0.0).then_some(entry)
    }

    /// If a point that was at `start`, along the solid's axes, has run into it on its way to `end`: where it slides to,
    /// and the surface's normal there.
    #[inline(never)]
    pub fn deflect(&self, start: Vec3, end: Vec3) -> Option<(Vec3, Vec3)> {
        if !self.is_sphere {
            let mut local = self.local(end);
            let ([entry, exit], axis) = self.chord(start, local - start)?;
            if entry > 1.0 || exit <= 0.0 {
                return None;
            } else if entry >= 0.0 {
                local[axis] = (self.half[axis] + SKIN).copysign(start[axis]);
                return Some((self.placed(local), self.axes.col(axis) * start[axis].signum()));
            }
        }
        let (distance, normal) = self.distance(end);
        (distance < 0.0).then(|| (end + normal * (SKIN - distance), normal))
    }
}
