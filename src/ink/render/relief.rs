//! Shading: the ink is lit as a surface whose height is its thickness and brightness, which shows up every fold.

use super::planes::Group;
use crate::ink::dye::FULL;
use wide::i16x8;

/// Writes the heights of a row, from 0 to about 2¹⁴, after one spare place.
#[inline(never)]
pub(super) fn measure(groups: &[Group], heights: &mut [i16]) {
    let heights = &mut heights[1..].as_chunks_mut::<8>().0[..groups.len()];
    let top = i16x8::splat(i16::MAX);
    for index in 0..groups.len() {
        let [red, green, blue, alpha] = groups[index];
        let level: i16x8 = (green >> 1) + (red >> 2) + (blue >> 3) + (alpha >> 3);
        // A curve that is steep near 0, so that thin ink has folds too.
        let rest = top - level;
        let rest = rest.mul_scale_round(rest);
        let height: i16x8 = (level >> 2) + ((top - rest.mul_scale_round(rest)) >> 2);
        heights[index] = height.to_array();
    }
}

/// Lights a row from the top left, given the heights of the rows above it, itself and below it.
#[inline(never)]
pub(super) fn shade(groups: &mut [Group], [above, own, below]: [&[i16]; 3], strength: f32) {
    let count = groups.len();
    fn run(heights: &[i16], start: usize, count: usize) -> &[[i16; 8]] {
        &heights[start..].as_chunks().0[..count]
    }
    let (north, south, west, east) =
        (run(above, 1, count), run(below, 1, count), run(own, 0, count), run(own, 2, count));
    // Gains are in quarters, to fit.
    let (unit, full, lift) = (i16x8::splat(8192), i16x8::splat(FULL), i16x8::splat((strength * 11000.0) as i16));
    let strength = i16x8::splat((strength * 32767.0) as i16);
    let (steep, gentle) = (i16x8::splat(1000), i16x8::splat(-1000));
    for index in 0..count {
        let across = i16x8::new(east[index]) - i16x8::new(west[index]);
        let down = i16x8::new(south[index]) - i16x8::new(north[index]);
        let facing = (across + down).max(gentle).min(steep);
        let slope = (across.abs() + down.abs()).min(steep + steep);
        // Slopes toward the light brighten, and all slopes darken a little, which outlines each filament.
        let relief = (facing * i16x8::splat(14) - slope * i16x8::splat(1)).mul_scale_round(strength);
        let [red, green, blue, alpha] = groups[index];
        // Thin ink looks stronger than it is, as a dye does, so that it keeps its colour while it fades.
        let thinness = full - alpha;
        let boost = thinness.mul_scale_round(thinness).mul_scale_round(lift);
        let gain = (unit + boost) + (unit + boost).mul_scale_round(relief + relief);
        let mean: i16x8 = (green >> 1) + (red >> 2) + (blue >> 2);
        let vividness = boost + boost + boost;
        let thickened: i16x8 = alpha + (alpha.mul_scale_round(boost) << 2);
        groups[index] = [
            lit(red, mean, vividness, gain),
            lit(green, mean, vividness, gain),
            lit(blue, mean, vividness, gain),
            thickened.min(full),
        ];
    }
}

/// Mixing tends to grey, so a channel is first pushed away from the mean of the three.
#[inline(always)]
fn lit(channel: i16x8, mean: i16x8, vividness: i16x8, gain: i16x8) -> i16x8 {
    let vivid = channel.saturating_add((channel - mean).mul_scale_round(vividness)).max(i16x8::ZERO);
    let quarter = vivid.mul_scale_round(gain);
    let half = quarter.saturating_add(quarter);
    half.saturating_add(half)
}
