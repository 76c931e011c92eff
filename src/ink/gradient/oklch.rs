//! The space in which a gradient's colours are mixed: Ottosson's Oklab, as lightness, chroma and hue.
//!
//! A mixture keeps its chroma there, so it never passes through grey. The gamma is taken as 2, which is near enough for
//! mixing and is undone exactly.

use crate::color::Color;
use crate::simd::clamp_lanes;
use std::f32::consts::TAU;
use wide::f32x4;

/// In turns.
pub(super) const YELLOW: f32 = 0.28;
/// A dark yellow is mud. So lightness is counted from a level that rises toward yellow, by this much for each unit of chroma.
const YELLOW_LIFT: f32 = 1.1;

type Matrix = [[f32; 3]; 3];
const RGB_TO_CONES: Matrix = [
    [0.412_221_5, 0.536_332_5, 0.051_446],
    [0.211_903_5, 0.680_699_5, 0.107_397],
    [0.088_302_5, 0.281_718_8, 0.629_978_7],
];
const CONES_TO_LAB: Matrix = [
    [0.210_454_3, 0.793_617_8, -0.004_072],
    [1.977_998_5, -2.428_592_2, 0.450_593_7],
    [0.025_904, 0.782_771_8, -0.808_675_8],
];
const LAB_TO_CONES: Matrix =
    [[1.0, 0.396_337_8, 0.215_803_8], [1.0, -0.105_561_3, -0.063_854_2], [1.0, -0.089_484_2, -1.291_485_5]];
const CONES_TO_RGB: Matrix = [
    [4.076_741_7, -3.307_711_6, 0.230_969_9],
    [-1.268_438, 2.609_757_4, -0.341_319_4],
    [-0.004_196_1, -0.703_418_6, 1.707_614_7],
];

#[inline(always)]
fn transform<Number>(matrix: &Matrix, [first, second, third]: [Number; 3]) -> [Number; 3]
where
    Number: Copy + std::ops::Mul<f32, Output = Number> + std::ops::Add<Output = Number>,
{
    let row = |row: usize| first * matrix[row][0] + second * matrix[row][1] + third * matrix[row][2];
    [row(0), row(1), row(2)]
}

#[inline(never)]
pub(super) fn cosine(turns: f32x4) -> f32x4 {
    let angle = (0.25 - (turns - turns.round()).abs()) * TAU;
    let square = angle * angle;
    angle * (1.0 + square * (-0.166_666_6 + square * (0.008_332_9 + square * (-0.000_198 + square * 2.6e-6))))
}

#[inline(never)]
fn lift(chroma: f32x4, hue: f32x4) -> f32x4 {
    let mut nearness = cosine(hue - YELLOW) * 0.5 + 0.5;
    for _ in 0..3 {
        nearness *= nearness;
    }
    nearness * chroma * YELLOW_LIFT
}

/// Lightness, chroma, hue in turns, and alpha.
pub(super) type Paint = [f32; 4];

pub(super) fn from_color(Color([red, green, blue, alpha]): Color) -> Paint {
    let linear = [red, green, blue].map(|channel| f32::from(channel) * f32::from(channel) / 65025.0);
    let [lightness, a, b] = transform(&CONES_TO_LAB, transform(&RGB_TO_CONES, linear).map(libm::cbrtf));
    let (chroma, hue) = ((a * a + b * b).sqrt(), libm::atan2f(b, a) / TAU);
    [lightness - lift(chroma.into(), hue.into()).to_array()[0], chroma, hue, f32::from(alpha) / 255.0]
}

/// Red, green and blue, from 0 to 1.
#[inline(always)]
pub(super) fn to_rgb(lightness: f32x4, chroma: f32x4, hue: f32x4) -> [f32x4; 3] {
    let lab = [lightness + lift(chroma, hue), chroma * cosine(hue), chroma * cosine(hue - 0.25)];
    let [long, medium, short] = transform(&LAB_TO_CONES, lab);
    let [red, green, blue] =
        transform(&CONES_TO_RGB, [long * long * long, medium * medium * medium, short * short * short]);
    let encoded = |linear: f32x4| clamp_lanes(linear, f32x4::ZERO, f32x4::ONE).sqrt();
    [encoded(red), encoded(green), encoded(blue)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_colour_comes_back() {
        for rgb in (0..=0xff_ffff).step_by(4099) {
            let color = Color::opaque(rgb);
            let [lightness, chroma, hue, _] = from_color(color).map(f32x4::splat);
            for (found, wanted) in to_rgb(lightness, chroma, hue + 1.0).into_iter().zip(color.0) {
                assert!((found.to_array()[0] * 255.0 - f32::from(wanted)).abs() < 1.5, "{color:?}: {found}");
            }
        }
    }
}
