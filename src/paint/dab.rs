//! Paints one small round thing over the picture.

use super::pixel::{pack, premultiplied, straight, unpack};
use crate::geometry::{Segment, Size};
use crate::math::clamp;
use crate::simd::lane;
use wide::f32x4;

/// Lays a straight colour over a pixel.
#[inline(always)]
pub(crate) fn over(pixel: u32, color: f32x4, cover: f32) -> u32 {
    let over = premultiplied(color) * cover;
    pack(straight(over + premultiplied(unpack(pixel)) * (f32x4::ONE - lane::<3>(over))) * 255.0)
}

/// A disc that is swept along a path. `color` is given a place from the path's end, in radii.
#[inline(never)]
pub(crate) fn dab(frame: &mut [u32], size: Size, path: Segment, radius: f32, color: &dyn Fn(f32, f32) -> f32x4) {
    let rect = size.rect().around(path.from, path.to, radius + 0.5);
    // One under a pixel wide grows fainter, and no thinner.
    let (drawn, strength) = (radius.max(0.5), (4.0 * radius * radius).min(1.0));
    for y in rect.rows() {
        for (x, pixel) in rect.columns().zip(&mut frame[y * size.width + rect.left..]) {
            let (x, y) = (x as f32 + 0.5, y as f32 + 0.5);
            let cover = clamp(drawn + 0.5 - path.distance_squared(x, y).sqrt(), 0.0, 1.0) * strength;
            if cover > 0.0 {
                *pixel = over(*pixel, color((x - path.to[0]) / drawn, (y - path.to[1]) / drawn), cover);
            }
        }
    }
}
