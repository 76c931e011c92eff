//! Four points or directions at once.

use glam::Vec3;
use std::ops::{Add, Index, IndexMut, Mul, Sub};
use wide::f32x4;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Vec3x4 {
    pub x: f32x4,
    pub y: f32x4,
    pub z: f32x4,
}

/// A vector's first three lanes.
#[inline(always)]
pub(super) fn point_of(vector: f32x4) -> Vec3 {
    let [x, y, z, _] = vector.to_array();
    Vec3::new(x, y, z)
}

#[inline(always)]
pub(super) fn lanes_of(point: Vec3, fourth: f32) -> f32x4 {
    f32x4::new([point.x, point.y, point.z, fourth])
}

impl Vec3x4 {
    #[inline(always)]
    pub fn splat(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x: x.into(), y: y.into(), z: z.into() }
    }

    /// From four vectors that each hold a point. Also gives their fourth lanes.
    #[inline(always)]
    pub fn gathered(points: [f32x4; 4]) -> (Self, f32x4) {
        let [x, y, z, fourth] = f32x4::transpose(points);
        (Self { x, y, z }, fourth)
    }

    #[inline(always)]
    pub fn scattered(self, fourth: f32x4) -> [f32x4; 4] {
        f32x4::transpose([self.x, self.y, self.z, fourth])
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.as_array()[lane], self.y.as_array()[lane], self.z.as_array()[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, point: Vec3) {
        let [x, y, z]: &mut [[f32; 4]; 3] = bytemuck::cast_mut(self);
        (x[lane], y[lane], z[lane]) = (point.x, point.y, point.z);
    }

    #[inline(always)]
    pub fn map(self, each: impl Fn(f32x4) -> f32x4) -> Self {
        Self { x: each(self.x), y: each(self.y), z: each(self.z) }
    }

    #[inline(always)]
    pub fn zip(self, other: Self, each: impl Fn(f32x4, f32x4) -> f32x4) -> Self {
        Self { x: each(self.x, other.x), y: each(self.y, other.y), z: each(self.z, other.z) }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, f32x4::fast_min)
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, f32x4::fast_max)
    }

    #[inline(always)]
    pub fn least(self) -> f32x4 {
        self.x.fast_min(self.y).fast_min(self.z)
    }

    #[inline(always)]
    pub fn greatest(self) -> f32x4 {
        self.x.fast_max(self.y).fast_max(self.z)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn length(self) -> f32x4 {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        self * (f32x4::ONE / (self.dot(self) + 1e-20).sqrt())
    }

    #[inline(always)]
    pub fn mix(self, other: Self, share: f32x4) -> Self {
        self + (other - self) * share
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Vec3x4 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { x: self.x.$method(other.x), y: self.y.$method(other.y), z: self.z.$method(other.z) }
            }
        }

        impl $name<f32x4> for Vec3x4 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32x4) -> Self {
                Self { x: self.x.$method(other), y: self.y.$method(other), z: self.z.$method(other) }
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);

impl Index<usize> for Vec3x4 {
    type Output = f32x4;

    #[inline(always)]
    fn index(&self, axis: usize) -> &f32x4 {
        &bytemuck::cast_ref::<_, [f32x4; 3]>(self)[axis]
    }
}

impl IndexMut<usize> for Vec3x4 {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut f32x4 {
        &mut bytemuck::cast_mut::<_, [f32x4; 3]>(self)[axis]
    }
}
