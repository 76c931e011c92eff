//! What is in each pixel. A ring of pixels around the picture spares every rule a test for its edges.

use crate::geometry::{Rect, Size};
use crate::scene::{Coverage, Shape};

pub(super) const WATER: u8 = 1;
pub(super) const WALL: u8 = 2;
/// A drain, or the ring beyond an open edge.
pub(super) const DRAIN: u8 = 4;
/// A wall so new that the water which it displaces may still leave through it.
pub(super) const FRESH: u8 = 8;
/// A search's mark, which it takes away again.
pub(super) const SEEN: u8 = 16;
pub(super) const BLOCKED: u8 = WATER | WALL;

/// A *place* is an index into `pixels`.
pub(super) struct Grid {
    pub size: Size,
    /// From a place to the one below it.
    pub stride: usize,
    pub pixels: Vec<u8>,
    /// 2⁴⁰ / `stride`, rounded up, which divides any place exactly.
    reciprocal: u64,
}

impl Grid {
    pub fn new(size: Size) -> Self {
        let stride = size.width + 2;
        let mut pixels = vec![WALL; stride * (size.height + 2)];
        for y in 1..=size.height {
            pixels[y * stride + 1..][..size.width].fill(0);
        }
        Self { size, stride, pixels, reciprocal: (1_u64 << 40).div_ceil(stride as u64) }
    }

    /// The place of a pixel of the picture.
    #[inline(always)]
    pub fn place(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride + x + 1
    }

    /// The column and the row of a place, counting the ring.
    #[inline(always)]
    pub fn locate(&self, place: usize) -> (usize, usize) {
        let row = ((place as u64 * self.reciprocal) >> 40) as usize;
        (place - row * self.stride, row)
    }

    /// The index in the picture of a place inside the ring.
    #[inline(always)]
    pub fn picture_index(&self, place: usize) -> usize {
        place + 1 - self.stride - 2 * self.locate(place).1
    }

    #[inline(always)]
    pub fn is_inside(&self, place: usize) -> bool {
        let (column, row) = self.locate(place);
        column.wrapping_sub(1) < self.size.width && row.wrapping_sub(1) < self.size.height
    }

    /// `is_inside` for a number that may be no place at all.
    pub fn is_in_picture(&self, place: usize) -> bool {
        place < self.pixels.len() && self.is_inside(place)
    }

    /// The centre of a place, in fractions of the picture.
    pub fn point(&self, place: usize) -> [f32; 2] {
        let (column, row) = self.locate(place);
        [(column as f32 - 0.5) / self.size.width as f32, (row as f32 - 0.5) / self.size.height as f32]
    }

    #[inline(always)]
    pub fn is_free(&self, place: usize) -> bool {
        self.pixels[place] & BLOCKED == 0
    }

    /// Opens or closes the left, right, top and bottom edges. The ring's corners are always wall.
    pub fn set_edges(&mut self, open: [bool; 4]) {
        let (Size { width, height }, stride) = (self.size, self.stride);
        let starts = [stride, stride + width + 1, 1, (height + 1) * stride + 1];
        for (side, start) in starts.into_iter().enumerate() {
            let (count, step) = if side < 2 { (height, stride) } else { (width, 1) };
            for index in 0..count {
                self.pixels[start + index * step] = if open[side] { DRAIN } else { WALL };
            }
        }
    }

    /// The places under a shape, in rising order. One too small to cover any gets the pixel that it lies in.
    #[inline(never)]
    pub fn places_under(&self, shape: &Shape) -> Vec<u32> {
        let coverage = shape.coverage(self.size, self.size.rect());
        let threshold = coverage.data.iter().fold(1, |most, &cover| cover.max(most)).min(Coverage::INSIDE);
        let mut places = Vec::new();
        for y in coverage.rect.rows() {
            for (&cover, x) in coverage.row(y).iter().zip(coverage.rect.columns()) {
                if cover >= threshold {
                    places.push(self.place(x, y) as u32);
                }
            }
        }
        places
    }

    /// Takes the bits `flags` from every pixel in a box.
    #[inline(never)]
    pub fn clear(&mut self, rect: Rect, flags: u8) {
        for y in rect.rows() {
            let start = self.place(rect.left, y);
            self.pixels[start..][..rect.width()].iter_mut().for_each(|pixel| *pixel &= !flags);
        }
    }

    /// The field `water`.
    pub fn water_field(&self) -> Vec<u8> {
        let mut field = Vec::with_capacity(self.size.area());
        for y in 0..self.size.height {
            field.extend(self.pixels[self.place(0, y)..][..self.size.width].iter().map(|pixel| pixel & WATER));
        }
        field
    }
}
