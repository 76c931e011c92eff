//! Four floats at once: a point, a colour, or one number for each of four things.
//!
//! `wide` spreads a number over lanes with `[number; 4]`, and at opt-level "s" that stays a loop through memory,
//! many times slower than the arithmetic around it. This wrapper spells the four lanes out.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};
use wide::f32x4;

#[derive(Clone, Copy, Default)]
pub(super) struct Lanes(pub f32x4);

#[inline(always)]
pub(super) const fn lanes(first: f32, second: f32, third: f32, fourth: f32) -> Lanes {
    Lanes(f32x4::new([first, second, third, fourth]))
}

#[inline(always)]
pub(super) const fn all(value: f32) -> Lanes {
    lanes(value, value, value, value)
}

impl Lanes {
    pub const ZERO: Self = all(0.0);

    #[inline(always)]
    pub fn to_array(self) -> [f32; 4] {
        self.0.to_array()
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.fast_min(other.0))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.fast_max(other.0))
    }

    #[inline(always)]
    pub fn clamped(self, low: f32, high: f32) -> Self {
        self.max(all(low)).min(all(high))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $name<f32> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(all(other))
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Neg for Lanes {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}
