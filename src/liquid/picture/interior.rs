//! The pixels well inside the liquid, over a plain background. They are most of a picture, so the blend with the background
//! is made at the nodes, each row of nodes is stretched only once, and the pixels go four at a time in fixed point.

use crate::dye::{FULL, Pixel, to_pixel};
use crate::paint::{premultiplied, straight};
use crate::simd::{Gather, each_lane, lane, saturate, splat_16, zip_high_64, zip_low_64};
use bytemuck::cast;
use wide::{f32x4, i16x8, u8x16, u32x4};

/// Offsets for rounding to eight bits, which break up the bands in slow gradients.
const DITHER: [[i16; 2]; 2] = [[16, 80], [112, 48]];

#[derive(Default)]
pub(super) struct Interior {
    /// For each column of pixels, and some slack: the column of nodes before it, and how far past that it is.
    nodes: Vec<u32>,
    across: Vec<Pixel>,
    /// A row of nodes, as they are shown.
    shown: Vec<Pixel>,
    /// The rows of nodes above and below at the picture's width, and the number of the first in this picture.
    rows: [Vec<Pixel>; 2],
    pub upper: Option<usize>,
}

#[inline(always)]
fn fixed(share: f32) -> i16 {
    (share * f32::from(i16::MAX)) as i16
}

impl Interior {
    pub fn new(columns: &[(u32, f32)], stride: usize) -> Self {
        let blank = |count: usize| vec![[0; 4]; count + 4];
        let (mut nodes, mut across) = (vec![0; columns.len() + 4], blank(columns.len()));
        for (x, &(node, share)) in columns.iter().enumerate() {
            (nodes[x], across[x]) = (node, [fixed(share); 4]);
        }
        Self { nodes, across, shown: blank(stride), rows: [blank(columns.len()), blank(columns.len())], upper: None }
    }

    /// Readies the pixels between the row `upper` of the nodes and the next.
    #[inline(never)]
    pub fn seek(&mut self, upper: usize, body: &[f32x4], background: f32x4) {
        let kept = self.upper.replace(upper).map_or(0, |last| (last + 2).saturating_sub(upper));
        for row in upper + kept..upper + 2 {
            let body = &body[row * (self.shown.len() - 4)..];
            for (shown, &body) in self.shown.iter_mut().zip(body) {
                let color = straight(premultiplied(body) + background * (f32x4::ONE - lane::<3>(body)));
                *shown = to_pixel(saturate(color) * f32::from(FULL));
            }
            self.rows.swap(0, 1);
            let (shown, columns) =
                (Gather::new(&self.shown, 0), self.nodes.as_chunks().0.iter().zip(self.across.as_chunks::<4>().0));
            for (pixels, (&nodes, &across)) in self.rows[1].as_chunks_mut::<4>().0.iter_mut().zip(columns) {
                let (places, [near, far], mut pairs) = (shown.clamp(u32x4::new(nodes)), cast(across), [i16x8::ZERO; 4]);
                // SAFETY: the places are from this gather.
                each_lane!(lane => pairs[lane] = unsafe { shown.read::<0, _>(places[lane]) });
                let two = |first: usize, across: i16x8| {
                    let before = zip_low_64(pairs[first], pairs[first + 1]);
                    before + (zip_high_64(pairs[first], pairs[first + 1]) - before).mul_scale_round(across)
                };
                *pixels = cast([two(0, near), two(2, far)]);
            }
        }
    }

    /// Draws the pixels from `[left, y]` on, which lie `down` from the upper row.
    #[inline(never)]
    pub fn draw(&self, down: f32, [left, y]: [usize; 2], out: &mut [u32]) {
        let dither: i16x8 = zip_low_64(splat_16(DITHER[y % 2][left % 2]), splat_16(DITHER[y % 2][1 - left % 2]));
        // Unless they are hidden from it, V8 works these out again for each pixel.
        let ((down, dither), count) = (std::hint::black_box((splat_16(fixed(down)), dither)), out.len().div_ceil(4));
        let row = |below: usize| &self.rows[below][left..].as_chunks::<4>().0[..count];
        let (above, below, (fours, rest)) = (row(0), row(1), out.as_chunks_mut::<4>());
        for index in 0..count {
            let (above, below): ([i16x8; 2], [i16x8; 2]) = (cast(above[index]), cast(below[index]));
            let two = |half: usize| -> i16x8 {
                (above[half] + (below[half] - above[half]).mul_scale_round(down) + dither) >> 7
            };
            let pixels: [u32; 4] = cast(u8x16::narrow_i16x8(two(0), two(1)));
            match fours.get_mut(index) {
                Some(four) => *four = pixels,
                None => rest.copy_from_slice(&pixels[..rest.len()]),
            }
        }
    }
}
