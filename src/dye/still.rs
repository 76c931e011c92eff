//! An image in the ink's own form, which is never changed and can be looked up through a warp.

use super::bilinear::{self, Pass, Stencils};
use super::exchange::premultiplied;
use super::{FULL, Pixel, pitch_of, to_pixel};
use crate::dye::upsample::{Nodes, Upsampler};
use crate::geometry::{Rect, Size};
use crate::grid::Grid;
use crate::simd::Gather;

pub(crate) struct Still {
    size: Size,
    /// Laid out as the ink is, and blank to begin with.
    pixels: Vec<Pixel>,
    pub is_opaque: bool,
    upsampler: Upsampler<2>,
    stencils: Vec<Stencils>,
    warped: Vec<Pixel>,
}

impl Still {
    pub fn new(Grid { picture: size, cells, .. }: Grid) -> Self {
        let width = size.width.next_multiple_of(8);
        Self {
            size,
            pixels: vec![[0; 4]; pitch_of(size) * (size.height + 6)],
            is_opaque: false,
            upsampler: Upsampler::new(size, cells),
            stencils: vec![Stencils::default(); width / 4],
            warped: vec![[0; 4]; width],
        }
    }

    fn start_of(&self, y: usize) -> usize {
        (y + 1) * pitch_of(self.size) + 1
    }

    /// From straight RGBA for every pixel.
    #[inline(never)]
    pub fn fill(&mut self, image: &[u32]) {
        let mut common = u32::MAX;
        for (y, row) in image.chunks_exact(self.size.width).enumerate() {
            let start = self.start_of(y);
            for (pixel, &rgba) in self.pixels[start..].iter_mut().zip(row) {
                common &= rgba;
                *pixel = match rgba.to_le_bytes() {
                    [red, green, blue, 255] => [i16::from(red) << 7, i16::from(green) << 7, i16::from(blue) << 7, FULL],
                    faint => to_pixel(premultiplied(faint)),
                };
            }
        }
        self.is_opaque = common >> 24 == 255;
    }

    pub fn paste(&mut self, pixels: &[Pixel], rect: Rect) {
        for (y, row) in rect.rows().zip(pixels.chunks_exact(rect.width().max(1))) {
            let start = self.start_of(y);
            self.pixels[start..][rect.columns()].copy_from_slice(row);
        }
    }

    /// The row `y` as `warp` shows it, up to a multiple of eight pixels. A pass asks for every row in turn.
    pub fn row(&mut self, y: usize, warp: Option<Nodes<2>>) -> &[Pixel] {
        let (width, start) = (self.warped.len(), self.start_of(y));
        let Some(warp) = warp else { return &self.pixels[start..][..width] };
        if y == 0 {
            self.upsampler.restart();
        }
        let (down, is_new) = self.upsampler.seek(y, 0..width, warp);
        let (pass, traces) = (Pass::in_place(self.size, y), &self.upsampler.rows);
        if is_new {
            bilinear::find_totals(traces, &pass, &mut self.stencils);
        }
        let source = Gather::new(&self.pixels, pass.pitch);
        let upcoming = &self.pixels[self.start_of((y + 8).min(self.size.height))..];
        bilinear::find_stencils((&source, upcoming), traces, (y, down), &pass, &mut self.stencils);
        // SAFETY: the stencils are from the line above.
        unsafe { bilinear::blend_row(&source, &self.stencils, bilinear::WHOLE / 2, &mut self.warped) };
        &self.warped
    }
}
