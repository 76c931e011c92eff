//! From the slopes to what each pixel sees, a row at a time: where it meets the floor, and what light it adds.

use super::floor::{Floor, Sight, Veil};
use super::relief::STEEPEST;
use super::spline::Rows;
use crate::simd::{LANES, halves, lane, rounded, splat_16};
use bytemuck::cast;
use std::hint::black_box;
use wide::{f32x4, i16x8, i32x4, u32x4};

/// The way to the sun, which is above and to the left. Then the slope that mirrors it, and how far from that its glare reaches.
pub(super) const SUN: [f32; 2] = [0.6, 0.8];
pub(super) const GLINT: [f32; 2] = [0.33, 0.15];
/// For each unit of slope toward the sun: the share of the sky that is mirrored, and away from it, the share of the floor's
/// light that is lost. The last is the sky's for each unit of the slope's square, which is Fresnel's rise at a steep rim.
pub(super) const SKY: [f32; 3] = [0.6, 0.85, 0.4];
/// Of the square of a caustic's excess: the share that is white, as an overexposed one is.
pub(super) const GLARE: f32 = 0.8;
/// A float from this up has steps of 1/128. So its lowest 7 bits are a coordinate's fraction, and the next 16 its pixel.
const FIXED_POINT: f32 = 65536.0;
/// A float from this up has steps of 1/4096, and so its lowest 16 bits are a [`Sight`]'s weight.
const WEIGHT: f32 = 2048.0;

/// What one loop leaves for the next, of four pixels: the two slopes, and the share of the way to the floor's next row.
pub(super) type Carried = [f32x4; 3];

/// `bend` is in pixels for each unit of slope. The floor's border is wide enough for the steepest.
#[inline(never)]
pub(super) fn refract(
    floor: &Floor,
    [across, down]: [Rows; 2],
    y: usize,
    bend: f32,
    sights: &mut [Sight],
    carried: &mut [Carried],
) {
    let (count, gather, origin) = (sights.len(), floor.gather(), FIXED_POINT + floor.border as f32);
    let (across, down, carried) = (across.cut(count), down.cut(count), &mut carried[..count]);
    let (mut own_x, own_y, bend) = black_box((LANES + origin, f32x4::splat(origin + y as f32), f32x4::splat(bend)));
    let one_and_stride: i16x8 = cast(u32x4::splat((floor.stride as u32) << 16 | 1));
    let (four, fraction) = black_box((f32x4::splat(4.0), splat_16(127)));
    // The floor is read in an order that no prefetcher can guess, so its rows are touched here first.
    let (upcoming, mut touched) = (&floor.upcoming(y)[..count], 0);
    for index in 0..count {
        touched |= upcoming[index][0];
        let (slope_x, slope_y) = (across.at(index), down.at(index));
        let (x, y) = (own_x + slope_x * bend, own_y + slope_y * bend);
        carried[index] = [slope_x, slope_y, y - y.floor()];
        let (x, y): (i32x4, i32x4) = (cast(x), cast(y));
        sights[index].across = cast::<_, i16x8>(halves(x, x << 16)) & fraction;
        sights[index].places = gather.clamp(cast(cast::<_, i16x8>(halves(x >> 7, y << 9)).dot(one_and_stride)));
        own_x += four;
    }
    black_box(touched);
}

/// The constants of a frame, in vectors that V8 will not build anew on each round.
pub(super) struct Lighting {
    sun: [f32x4; 2],
    sky: [f32x4; 3],
    /// The glare is a parabola about its slope, which is spelt out in the two sums that the sky needs anyway.
    glint: [f32x4; 3],
    glare: f32x4,
    one: f32x4,
}

impl Lighting {
    pub fn new(shading: f32) -> Self {
        let (peak, per_reach) = (shading.min(1.0), 1.0 / (GLINT[1] * GLINT[1]));
        Self {
            sun: SUN.map(f32x4::splat),
            sky: [SKY[0] * shading, (SKY[1] * shading).min(0.6 / STEEPEST), SKY[2] * shading].map(f32x4::splat),
            glint: [1.0 - GLINT[0] * GLINT[0] * per_reach, 2.0 * GLINT[0] * per_reach, per_reach]
                .map(|term| f32x4::splat(peak * term)),
            glare: f32x4::splat(GLARE),
            one: f32x4::ONE,
        }
    }

    /// The shares of the floor and of white in four pixels.
    #[inline(always)]
    fn shares(&self, [x, y]: [f32x4; 2], caustics: Option<f32x4>) -> (f32x4, f32x4) {
        let Self { sun, sky: [sky, shade, fresnel], glint: [base, rise, fall], glare, one } = *self;
        let (facing, steepness) = (x * sun[0] + y * sun[1], x * x + y * y);
        let (glint, toward) =
            ((base + facing * rise - steepness * fall).fast_max(f32x4::ZERO), facing.fast_max(f32x4::ZERO));
        let (mut kept, mut light) =
            (one + (facing - toward) * shade, toward * sky + steepness * fresnel + glint * glint);
        if let Some(gain) = caustics {
            let excess = (gain - one).fast_max(f32x4::ZERO);
            (kept, light) = (kept * gain, light + excess * excess * glare);
        }
        let light = light.fast_min(one);
        (kept * (one - light), light)
    }

    #[inline(never)]
    pub fn weigh(&self, carried: &[Carried], caustics: Option<Rows>, sights: &mut [Sight]) {
        let (count, [weight, white, rounding]) =
            (sights.len(), black_box([WEIGHT.into(), f32x4::splat(255.0 * 128.0), 64.0.into()]));
        let (carried, caustics) = (&carried[..count], caustics.map(|rows| rows.cut(count)));
        let mut finish = |index: usize, gain: Option<f32x4>| {
            let [x, y, down] = carried[index];
            let (kept, light) = self.shares([x, y], gain);
            sights[index].weights = cast(halves(
                cast::<_, i32x4>(kept - kept * down + weight),
                cast::<_, i32x4>(kept * down + weight) << 16,
            ));
            sights[index].light = rounded(light * white + rounding) << 12;
        };
        for index in 0..count {
            finish(index, caustics.as_ref().map(|rows| rows.at(index)));
        }
    }

    /// Over a floor of one colour, which is premultiplied, there is nothing to bend or to look up.
    #[inline(never)]
    pub fn paint_over(&self, floor: f32x4, [across, down]: [Rows; 2], caustics: Option<Rows>, out: &mut [[u32; 4]]) {
        let (across, down, caustics) =
            (across.cut(out.len()), down.cut(out.len()), caustics.map(|rows| rows.cut(out.len())));
        let ([red, green, blue, clear], veil) =
            ([lane::<0>(floor), lane::<1>(floor), lane::<2>(floor), 1.0 - lane::<3>(floor)], Veil::new());
        for (index, out) in out.iter_mut().enumerate() {
            let (kept, light) =
                self.shares([across.at(index), down.at(index)], caustics.as_ref().map(|rows| rows.at(index)));
            *out = veil.over([red * kept, green * kept, blue * kept], clear, kept, light);
        }
    }
}
