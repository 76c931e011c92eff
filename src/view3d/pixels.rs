//! Arithmetic on four premultiplied RGBA pixels at once.

use super::lanes;
use crate::color::Color;
use crate::simd::rounded;
use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4, i32x8, u8x16, u16x8, u32x4};

/// Red, green, blue and alpha from 0 to 255, premultiplied.
pub(crate) type Paint = f32x4;

#[inline(never)]
pub(crate) fn paint_of(Color([red, green, blue, alpha]): Color) -> Paint {
    lanes(red.into(), green.into(), blue.into(), 255.0) * (f32::from(alpha) / 255.0)
}

/// A paint in fixed point, for stepping across a face.
#[derive(Clone, Copy)]
pub(crate) struct Ramp(i32x4);

impl Ramp {
    const FRACTION: i32 = 12;

    #[inline(always)]
    pub fn new(paint: Paint) -> Self {
        Self((paint * (1 << Self::FRACTION) as f32).trunc_int())
    }

    #[inline(always)]
    pub fn moved(self, step: Self, count: i32) -> Self {
        Self(self.0 + step.0 * count)
    }

    #[inline(always)]
    pub fn next_four(&mut self, step: Self) -> u32x4 {
        let mut next_two = || {
            let pair = [self.0 >> (Self::FRACTION - 7), (self.0 + step.0) >> (Self::FRACTION - 7)];
            self.0 += step.0 + step.0;
            // With nothing between the two narrowings, LLVM joins them into one that V8 takes 30 instructions for.
            i16x8::from_i32x8_saturate(cast::<_, i32x8>(pair)) >> 7
        };
        cast(u8x16::narrow_i16x8(next_two(), next_two()))
    }
}

/// Multiplies each pixel by its share, from 0 to 1.
#[inline(always)]
pub(crate) fn faded(pixels: u32x4, shares: f32x4) -> u32x4 {
    scaled(pixels, cast(rounded(shares * 256.0)))
}

/// The same with shares of 256.
#[inline(always)]
fn scaled(pixels: u32x4, shares: u32x4) -> u32x4 {
    let (pixels, shares): (u16x8, u16x8) = (cast(pixels), cast(shares | shares << 16));
    let (red_blue, green_alpha): (u16x8, u16x8) = (pixels << 8, pixels >> 8);
    cast::<u16x8, _>(((red_blue >> 8) * shares) >> 8 | ((green_alpha * shares) >> 8) << 8)
}

#[inline(always)]
pub(crate) fn over(top: u32x4, bottom: u32x4) -> u32x4 {
    let showing = scaled(bottom, u32x4::splat(256) - (top >> 24));
    cast(cast::<_, u8x16>(top).saturating_add(cast(showing)))
}

/// Lays `new` over `old` in the lanes of the mask `is_nearer`, and under it in the others.
#[inline(always)]
pub(crate) fn over_or_under(new: u32x4, old: u32x4, is_nearer: f32x4) -> u32x4 {
    let swap = (new ^ old) & cast::<_, u32x4>(is_nearer);
    over(old ^ swap, new ^ swap)
}

/// A mask of the pixels whose alpha is 128 or more.
#[inline(always)]
pub(crate) fn mostly_opaque(pixels: u32x4) -> f32x4 {
    cast(cast::<_, i32x4>(pixels) >> 31)
}

/// From premultiplied alpha to straight.
#[inline(always)]
pub(crate) fn straight(pixels: u32x4) -> u32x4 {
    let alphas: u32x4 = pixels >> 24;
    let byte = |shift: u32| f32x4::from_i32x4(cast((pixels >> shift) & u32x4::splat(255)));
    let gain = f32x4::splat(255.0) / byte(24).fast_max(f32x4::ONE);
    let channel = |shift: u32| cast::<_, u32x4>(rounded((byte(shift) * gain).fast_min(f32x4::splat(255.0)))) << shift;
    channel(0) | channel(8) | channel(16) | alphas << 24
}
