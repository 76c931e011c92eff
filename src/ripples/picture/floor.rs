//! What is seen through the water: the backdrop, over the water's colour and its tiles, over the background.

use super::tiles;
use crate::color::Color;
use crate::geometry::Size;
use crate::paint::{pack, premultiplied, unpack};
use crate::ripples::options::Options;
use crate::simd::{Gather, Place, halves, splat_16, zip_high_64, zip_low_32, zip_low_64};
use bytemuck::cast;
use std::hint::black_box;
use wide::{f32x4, i16x8, i32x4, u16x8, u32x4};

/// A blend of bytes is in 128ths across, and then in 4096ths down.
const BLEND_BITS: i32 = 19;

/// What four pixels see.
#[derive(Clone, Copy, Default)]
pub(super) struct Sight {
    /// The block of the floor that each meets, and in both halves of a lane, how far across that in 128ths.
    pub places: [Place; 4],
    pub across: i16x8,
    /// In 4096ths: the share of the block's upper row in a lane's low half, and of its lower row in the high half.
    pub weights: i16x8,
    /// The white that is added, in a blend's units, with half a byte for the rounding.
    pub light: i32x4,
}

#[derive(Default)]
pub(super) struct Floor {
    /// Premultiplied. The outermost pixels go on through a border, and there are some rows to spare for a gather.
    pixels: Vec<u32>,
    pub border: usize,
    pub stride: usize,
    is_opaque: bool,
    /// The background, the colour, the tiles and the border that it was laid for, unless the backdrop has changed since.
    pub laid_for: Option<(Color, Color, f32, usize)>,
}

impl Floor {
    /// `scratch` has room for the picture.
    #[inline(never)]
    pub fn refresh(&mut self, size: Size, border: usize, backdrop: &[u32], options: &Options, scratch: &mut [u32]) {
        let look = (options.common.background, options.common.colors[0], options.tiles, border);
        if self.laid_for.replace(look) == Some(look) {
            return;
        }
        let scratch = &mut scratch[..size.area()];
        (self.border, self.stride, self.is_opaque) =
            (border, size.width + 2 * border + 4, draw(scratch, size, backdrop, options));
        for pixel in scratch.iter_mut().take_while(|_| !self.is_opaque) {
            *pixel = pack(premultiplied(unpack(*pixel)) * 255.0);
        }
        self.pixels.resize(self.stride * (size.height + 2 * border + 4), 0);
        for (y, row) in self.pixels.chunks_exact_mut(self.stride).enumerate() {
            let own = &scratch[y.saturating_sub(border).min(size.height - 1) * size.width..][..size.width];
            row[..border].fill(own[0]);
            row[border..][..size.width].copy_from_slice(own);
            row[border + size.width..].fill(own[size.width - 1]);
        }
    }

    #[inline(always)]
    pub fn gather(&self) -> Gather<'_, u32> {
        Gather::new(&self.pixels, self.stride)
    }

    /// The row that the pixels of the picture's row `y` cannot quite reach, a vector at a time.
    pub fn upcoming(&self, y: usize) -> &[[u32; 4]] {
        self.pixels[(y + 2 * self.border) * self.stride + self.border..].as_chunks().0
    }

    /// # Safety
    /// The sights' places are from this floor's `gather`, as it is now.
    #[inline(never)]
    pub unsafe fn paint(&self, sights: &[Sight], out: &mut [[u32; 4]]) {
        // V8 would build constants anew on each round, and LLVM makes slow shuffles of them.
        let (gather, masks) = (self.gather(), black_box([splat_16(255), splat_16(128)]));
        // SAFETY: the caller's promise.
        let look_up =
            |sight: &Sight| unsafe { [blend_row::<0>(&gather, sight, masks), blend_row::<1>(&gather, sight, masks)] };
        if self.is_opaque {
            let constants = black_box([
                i32x4::splat(255 << BLEND_BITS),
                i32x4::splat(0xff00),
                i32x4::splat(0xff_0000),
                i32x4::splat(255 << 24),
            ]);
            let [most, greens, blues, alpha] = constants;
            for (out, sight) in out.iter_mut().zip(sights) {
                let ([red, green, blue, _], lit) =
                    (blend_column(look_up(sight), sight.weights), |channel: i32x4| (channel + sight.light).min(most));
                *out = cast(
                    (lit(red) >> BLEND_BITS | alpha)
                        | (lit(green) >> (BLEND_BITS - 8) & greens | lit(blue) >> (BLEND_BITS - 16) & blues),
                );
            }
            return;
        }
        let (float, veil) = (|lanes: i32x4| f32x4::from_i32x4(lanes) * (1.0 / (255 << BLEND_BITS) as f32), Veil::new());
        for (out, sight) in out.iter_mut().zip(sights) {
            let [red, green, blue, alpha] = blend_column(look_up(sight), sight.weights);
            let (kept, light) = (float(sight.weights.dot(masks[1])) * 255.0, float(sight.light) - 0.5 / 255.0);
            *out = veil.over([float(red), float(green), float(blue)], 1.0 - float(alpha) / (kept + 1e-9), kept, light);
        }
    }
}

/// Where the floor is clear, shade is a black veil and light a white one. This holds the constants for packing that.
pub(super) struct Veil([f32x4; 4], i32x4);

impl Veil {
    #[inline(always)]
    pub fn new() -> Self {
        // From 2²³ up, a float's lowest byte is its whole part.
        black_box(Self([f32x4::ONE, 255.0.into(), 1e-5.into(), 8_388_608.0.into()], i32x4::splat(255)))
    }

    /// All are from 0 to 1. `floor` is premultiplied, and has been multiplied by `kept` too.
    #[inline(always)]
    pub fn over(&self, floor: [f32x4; 3], clear: f32x4, kept: f32x4, light: f32x4) -> [u32; 4] {
        let Self([one, full, tiny, whole], byte) = *self;
        let alpha = one - clear * kept.fast_min(one - light);
        let scale = full / (alpha + tiny);
        let channel = |own: f32x4| cast::<_, i32x4>(((own + light) * scale).fast_min(full) + whole) & byte;
        cast(
            channel(floor[0])
                | channel(floor[1]) << 8
                | channel(floor[2]) << 16
                | cast::<_, i32x4>(alpha * full + whole) << 24,
        )
    }
}

/// Red and blue come in one vector, and green and alpha in the other.
///
/// # Safety
/// The places are from this same gather.
#[inline(always)]
unsafe fn blend_row<const ROW: usize>(floor: &Gather<u32>, sight: &Sight, [byte, whole]: [i16x8; 2]) -> [i32x4; 2] {
    // SAFETY: the caller's promise.
    let read = |lane: usize| unsafe { floor.read::<ROW, i16x8>(sight.places[lane]) };
    let (first, second) = (zip_low_32(read(0), read(1)), zip_low_32(read(2), read(3)));
    let (left, right, rest) = (zip_low_64(first, second), zip_high_64(first, second), whole - sight.across);
    let odd = |pixels: i16x8| cast::<_, i16x8>(cast::<_, u16x8>(pixels) >> 8);
    [cast((left & byte) * rest + (right & byte) * sight.across), cast(odd(left) * rest + odd(right) * sight.across)]
}

#[inline(always)]
fn blend_column([upper, lower]: [[i32x4; 2]; 2], weights: i16x8) -> [i32x4; 4] {
    let low = |pair: usize| cast::<_, i16x8>(halves(upper[pair], lower[pair] << 16)).dot(weights);
    let high = |pair: usize| cast::<_, i16x8>(halves(upper[pair] >> 16, lower[pair])).dot(weights);
    [low(0), low(1), high(0), high(1)]
}

/// Where there is no backdrop or tile.
pub(super) fn color_of(options: &Options) -> u32 {
    options.common.colors[0].over(options.common.background.pixel(), 255)
}

/// With straight alpha, as still water shows it. Says whether it is opaque.
#[inline(never)]
pub(super) fn draw(pixels: &mut [u32], size: Size, backdrop: &[u32], options: &Options) -> bool {
    if !backdrop.is_empty() && is_opaque(backdrop) {
        pixels.copy_from_slice(backdrop);
        return true;
    }
    pixels.fill(color_of(options));
    if options.tiles > 0.0 {
        tiles::lay(pixels, size, (options.tiles * size.height as f32).max(4.0));
    }
    pixels.iter_mut().zip(backdrop).for_each(|(pixel, above)| *pixel = Color(above.to_le_bytes()).over(*pixel, 255));
    is_opaque(pixels)
}

fn is_opaque(pixels: &[u32]) -> bool {
    let (fours, rest) = pixels.as_chunks::<4>();
    let common = fours.iter().fold(u32x4::splat(u32::MAX), |all, &four| all & u32x4::new(four));
    common.to_array().iter().chain(rest).all(|pixel| pixel >> 24 == 255)
}
