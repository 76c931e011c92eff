//! What lies behind a liquid, and shows where an invisible wall keeps it out.

use super::pixel::{pack, premultiplied, straight, unpack};
use crate::color::Color;
use crate::geometry::Size;
use crate::simd::{clamp_lanes, lane, whole};
use crate::world::Walls;
use wide::{f32x4, u32x4};

/// What the liquid is drawn over. Its colours are premultiplied.
#[derive(Clone, Copy, Default)]
pub(crate) struct Behind<'a> {
    pub background: f32x4,
    /// Straight RGBA for each pixel, or nothing.
    pub backdrop: &'a [u32],
}

impl<'a> Behind<'a> {
    pub fn new(background: Color, backdrop: &'a [u32]) -> Self {
        Self { background: premultiplied(unpack(background.pixel())), backdrop }
    }

    #[inline(always)]
    fn over_background(self, color: f32x4) -> f32x4 {
        premultiplied(color) + self.background * (f32x4::ONE - lane::<3>(color))
    }

    #[inline(always)]
    pub fn at(self, pixel: usize) -> f32x4 {
        self.backdrop.get(pixel).map_or(self.background, |&color| self.over_background(unpack(color)))
    }

    /// Between the backdrop's pixels, at the point in the first two lanes.
    #[inline(always)]
    pub fn near(self, point: f32x4, Size { width, height }: Size) -> f32x4 {
        let point = clamp_lanes(point, f32x4::ZERO, f32x4::new([width as f32 - 1.0, height as f32 - 1.0, 0.0, 0.0]));
        let ([x, y, ..], fraction) = (whole(point.floor()).to_array(), point - point.floor());
        let row = |first: usize| {
            let pixel = |index: usize| unpack(self.backdrop[index.min(self.backdrop.len() - 1)]);
            pixel(first) + (pixel(first + 1) - pixel(first)) * lane::<0>(fraction)
        };
        let (upper, lower) = (row(y as usize * width + x as usize), row((y as usize + 1) * width + x as usize));
        self.over_background(upper + (lower - upper) * lane::<1>(fraction))
    }

    /// Draws a stretch with no liquid, from the pixel `first` on.
    pub fn copy(self, first: usize, out: &mut [u32]) {
        let plain = pack(straight(self.background) * 255.0);
        let Some(backdrop) = self.backdrop.get(first..).filter(|rest| !rest.is_empty()) else {
            let (fours, rest) = out.as_chunks_mut::<4>();
            fours.iter_mut().for_each(|four| *four = u32x4::splat(plain).to_array());
            return rest.fill(plain);
        };
        for (out, &color) in out.iter_mut().zip(backdrop) {
            *out = if color >> 24 == 255 { color } else { Color(color.to_le_bytes()).over(plain, 255) };
        }
    }
}

/// The liquid reaches a little way under the walls, which cut it off even where they are invisible.
#[inline(never)]
pub(crate) fn draw_walls(frame: &mut [u32], walls: &Walls, behind: Behind, default: Color) {
    let (bounds, width) = (walls.bounds(), walls.size.width);
    for y in bounds.rows() {
        let (mut pixel, end) = (y * width + bounds.left, y * width + bounds.right);
        while pixel < end {
            if walls.coverage[pixel..end].first_chunk() == Some(&[0; 8]) {
                pixel += 8;
                continue;
            }
            let (cover, color) = (walls.coverage[pixel], walls.color(pixel, default).pixel());
            if cover == 255 && color >> 24 == 255 {
                frame[pixel] = color;
            } else if cover > 0 {
                let (color, below) = (unpack(color), premultiplied(unpack(frame[pixel])));
                let wall = premultiplied(color) + behind.at(pixel) * (f32x4::ONE - lane::<3>(color));
                frame[pixel] = pack(straight(below + (wall - below) * (f32::from(cover) / 255.0)) * 255.0);
            }
            pixel += 1;
        }
    }
}
