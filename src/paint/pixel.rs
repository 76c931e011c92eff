//! Between packed RGBA and floats, and between straight and premultiplied alpha.

use crate::simd::{clamp_lanes, lane, rounded, whole};
use wide::{f32x4, i16x8, i32x4, u8x16, u32x4};

/// A pixel's channels, from 0 to 1.
#[inline(always)]
pub(crate) fn unpack(pixel: u32) -> f32x4 {
    let channels = u32x4::splat(pixel) & u32x4::new([0xff, 0xff00, 0xff_0000, 0]) | u32x4::new([0, 0, 0, pixel >> 24]);
    f32x4::from_i32x4(bytemuck::cast::<_, i32x4>(channels))
        * f32x4::new([1.0 / 255.0, 1.0 / 65280.0, 1.0 / 16_711_680.0, 1.0 / 255.0])
}

/// From channels of 0 to 255.
#[inline(always)]
pub(crate) fn pack(channels: f32x4) -> u32 {
    let halves = i16x8::from_i32x8_saturate(bytemuck::cast([rounded(channels); 2]));
    bytemuck::cast::<_, [u32; 4]>(u8x16::narrow_i16x8(halves, halves))[0]
}

/// Red, green, blue and alpha of four pixels, from 0 to 255.
#[inline(always)]
pub(crate) fn to_planes(pixels: u32x4) -> [f32x4; 4] {
    let plane = |bits: u32x4| f32x4::from_i32x4(bytemuck::cast(bits & u32x4::splat(255)));
    [plane(pixels), plane(pixels >> 8), plane(pixels >> 16), plane(pixels >> 24)]
}

#[inline(always)]
pub(crate) fn from_planes([red, green, blue, alpha]: [f32x4; 4]) -> u32x4 {
    let byte = |plane: f32x4| whole(clamp_lanes(plane, f32x4::ZERO, f32x4::splat(255.0)));
    byte(red) | byte(green) << 8 | byte(blue) << 16 | byte(alpha) << 24
}

/// Replaces up to four pixels.
#[inline(always)]
pub(crate) fn repaint(pixels: &mut [u32], paint: impl FnOnce(u32x4) -> u32x4) {
    let old = pixels.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|lane| pixels[lane % pixels.len()]));
    let new = paint(u32x4::new(old)).to_array();
    match pixels.first_chunk_mut() {
        Some(four) => *four = new,
        None => pixels.copy_from_slice(&new[..pixels.len()]),
    }
}

/// A factor for red, green and blue alone. Firefox 115 swaps the two sides of a select by a constant mask, so none is used.
#[inline(always)]
fn but_for_alpha(factor: f32x4) -> f32x4 {
    factor * f32x4::new([1.0, 1.0, 1.0, 0.0]) + f32x4::new([0.0, 0.0, 0.0, 1.0])
}

#[inline(always)]
pub(crate) fn premultiplied(color: f32x4) -> f32x4 {
    color * but_for_alpha(lane::<3>(color))
}

#[inline(always)]
pub(crate) fn straight(color: f32x4) -> f32x4 {
    color / but_for_alpha(lane::<3>(color) + 1e-9)
}
