//! Smooth noise, from whole-number hashes, so that it is the same everywhere.

use crate::math::{lerp, smoothstep};

/// Evenly spread from 0 to 1.
#[inline(always)]
pub(crate) fn hash(key: u32) -> f32 {
    let key = (key ^ key >> 15).wrapping_mul(0x2c1b_3c6d);
    let key = (key ^ key >> 12).wrapping_mul(0x297a_2d39);
    (key >> 16) as f32 / 65535.0
}

/// From 0 to 1, with features about one unit across. As `phase` grows by 1, it turns smoothly into another pattern.
#[inline(never)]
pub(crate) fn noise([x, y]: [f32; 2], phase: f32) -> f32 {
    let split = |at: f32, stride: u32| {
        let part = at - at.floor();
        ((at.floor() as i32 as u32).wrapping_mul(stride), stride, smoothstep(part))
    };
    let ((left, right, across), (top, below, down)) = (split(x, 0x9e37_79b1), split(y, 0x85eb_ca77));
    let (first, next, later) = split(phase, 0xc2b2_ae3d);
    let row = |key: u32| lerp(hash(key), hash(key.wrapping_add(right)), across);
    let sheet = |key: u32| lerp(row(key), row(key.wrapping_add(below)), down);
    let key = left.wrapping_add(top).wrapping_add(first);
    if later == 0.0 { sheet(key) } else { lerp(sheet(key), sheet(key.wrapping_add(next)), later) }
}
