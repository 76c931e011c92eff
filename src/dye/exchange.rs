//! Ink to and from other forms: fields, pictures, saves, and a picture of another size.

use super::{Dye, FULL, Pixel, strong_ink, to_floats, to_pixel};
use crate::color::Color;
use crate::error::ErrorKind;
use crate::geometry::{Rect, Size};
use crate::math::clamp;
use crate::scene::{Limits, Reader};
use crate::value::Value;
use crate::world::Walls;
use std::ops::Range;
use wide::f32x4;

/// Bilinear stretching of an image between two corners, a row at a time.
struct Stretch {
    from: Size,
    corners: [[f32; 2]; 2],
    /// For each column of the result: the two columns of the image that it blends, and the share of the second.
    columns: Vec<(usize, usize, f32)>,
    blended: Vec<f32x4>,
}

impl Stretch {
    fn new(from: Size, corners: [[f32; 2]; 2], columns: Range<usize>) -> Self {
        let mut stretch = Self { from, corners, columns: Vec::new(), blended: vec![f32x4::ZERO; from.width] };
        stretch.columns = columns.map(|x| stretch.taps(0, x)).collect();
        stretch
    }

    #[inline(never)]
    fn taps(&self, axis: usize, pixel: usize) -> (usize, usize, f32) {
        let (count, [low, high]) = ([self.from.width, self.from.height][axis] as f32, self.corners);
        let place = clamp((pixel as f32 + 0.5 - low[axis]) * count / (high[axis] - low[axis]) - 0.5, 0.0, count - 1.0);
        (place as usize, place.ceil() as usize, place.fract())
    }

    /// Writes the row `y`. The image's rows lie `pitch` apart.
    #[inline(never)]
    fn row(&mut self, image: &[Pixel], pitch: usize, y: usize, out: &mut [Pixel]) {
        let (above, below, down) = self.taps(1, y);
        for ((blended, &above), &below) in
            self.blended.iter_mut().zip(&image[above * pitch..]).zip(&image[below * pitch..])
        {
            *blended = to_floats(above) * (1.0 - down) + to_floats(below) * down;
        }
        for (pixel, &(left, right, across)) in out.iter_mut().zip(&self.columns) {
            *pixel = to_pixel(self.blended[left] * (1.0 - across) + self.blended[right] * across);
        }
    }
}

/// Where a pixel of a resized picture has its ink from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Stretched,
    Missing,
    /// From a neighbour, or it lies outside the picture.
    Other,
}

pub(super) fn premultiplied(rgba: [u8; 4]) -> f32x4 {
    let (ink, density) = strong_ink(Color(rgba));
    ink * density
}

/// Straight RGBA of `from` pixels, stretched between two corners, as ink for the pixels `rect`.
pub(crate) fn stretched(rgba: &[u8], from: Size, corners: [[f32; 2]; 2], rect: Rect) -> Vec<Pixel> {
    let image: Vec<Pixel> = rgba.as_chunks().0.iter().map(|&rgba| to_pixel(premultiplied(rgba))).collect();
    let (mut stretch, mut pixels) = (Stretch::new(from, corners, rect.columns()), vec![[0; 4]; rect.area()]);
    for (y, row) in rect.rows().zip(pixels.chunks_exact_mut(rect.width().max(1))) {
        stretch.row(&image, from.width, y, row);
    }
    pixels
}

impl Dye {
    fn at(&self, pixel: usize) -> Pixel {
        self.pixels[self.index(pixel % self.size.width, pixel / self.size.width)]
    }

    /// Gives each free pixel what `ink` makes of its number and its present ink.
    #[inline(never)]
    fn replace(&mut self, walls: &Walls, ink: &dyn Fn(usize, Pixel) -> f32x4) {
        for pixel in (0..self.size.area()).filter(|&pixel| !walls.is_solid(pixel)) {
            let index = self.index(pixel % self.size.width, pixel / self.size.width);
            self.pixels[index] = to_pixel(ink(pixel, self.pixels[index]));
        }
        self.shrink_to_ink(self.size.rect());
        self.mass_correction.forget();
    }

    /// At a point in fractions of the picture.
    pub fn density_at(&self, point: [f32; 2]) -> f32 {
        let (x, y) = self.size.pixel_at(point);
        f32::from(self.row(y)[x][3]) / f32::from(FULL)
    }

    pub fn densities(&self) -> Vec<f32> {
        (0..self.size.area()).map(|pixel| f32::from(self.at(pixel)[3]) / f32::from(FULL)).collect()
    }

    /// Ink keeps its hue. Where there was none, it takes `color`.
    pub fn set_densities(&mut self, densities: &[f32], color: Color, walls: &Walls) {
        self.replace(walls, &|pixel, old| {
            let strong =
                if old[3] > 0 { to_floats(old) * (f32::from(FULL) / f32::from(old[3])) } else { strong_ink(color).0 };
            strong * densities[pixel]
        });
    }

    /// Straight RGBA, with the density as alpha.
    pub fn colors(&self) -> Vec<u8> {
        let mut bytes = vec![0; 4 * self.size.area()];
        for (pixel, rgba) in bytes.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let ink = self.at(pixel).map(i32::from);
            for (channel, byte) in rgba.iter_mut().enumerate() {
                let whole = if channel == 3 { FULL.into() } else { ink[3].max(1) };
                *byte = ((ink[channel] * 255 + whole / 2) / whole) as u8;
            }
        }
        bytes
    }

    pub fn set_colors(&mut self, rgba: &[u8], walls: &Walls) {
        self.replace(walls, &|pixel, _| premultiplied(rgba.as_chunks().0[pixel]));
    }

    /// Moves the ink in `rect` toward `wanted` by at least `share` of the way, and says whether any changed.
    #[inline(never)]
    pub fn approach(&mut self, wanted: &[Pixel], rect: Rect, share: f32, walls: &Walls) -> bool {
        let mut changed = false;
        for (y, wanted) in rect.rows().zip(wanted.chunks_exact(rect.width().max(1))) {
            let start = self.index(rect.left, y);
            for ((pixel, &wanted), place) in
                self.pixels[start..].iter_mut().zip(wanted).zip(y * self.size.width + rect.left..)
            {
                if *pixel != wanted && !walls.is_solid(place) {
                    let (goal, gap) = (to_floats(wanted), to_floats(*pixel) - to_floats(wanted));
                    // Rounding toward the goal makes sure that it is reached.
                    let moved = goal + (gap.abs() * (1.0 - share)).floor().copysign(gap);
                    *pixel = to_pixel(moved.fast_min(moved.to_array()[3].into()));
                    changed = true;
                }
            }
        }
        self.shrink_to_ink(self.occupied.union(rect));
        self.mass_correction.forget();
        changed
    }

    /// Takes over the ink of a picture of another size. The walls must be in place.
    pub fn resample(&mut self, old: &Dye) {
        let (size, has_walls) = (self.size, !self.barriers.clearances(0, 1).is_empty());
        let mut origins = vec![Origin::Other; if has_walls { self.pitch * (size.height + 2) } else { 0 }];
        let mut stretch = Stretch::new(old.size, [[0.0; 2], size.to_pixels([1.0; 2])], 0..size.width);
        for y in 0..size.height {
            let (start, old_start) = (self.index(0, y), old.index(0, stretch.taps(1, y).0));
            let row = &mut self.pixels[start..][..size.width];
            stretch.row(&old.pixels[old.index(0, 0)..], old.pitch, y, row);
            // A wall is drawn a little differently at each size, so the pixels beside it could be from its other side.
            let (new_room, old_room) =
                (self.barriers.clearances(start, size.width), old.barriers.clearances(old_start, old.size.width));
            for (x, &room) in new_room.iter().enumerate() {
                let is_doubtful = room < 2 || old_room.get(stretch.columns[x].0).is_some_and(|&room| room < 2);
                (row[x], origins[start + x]) =
                    if is_doubtful { ([0; 4], Origin::Missing) } else { (row[x], Origin::Stretched) };
            }
        }
        self.extrapolate(&mut origins);
        self.shrink_to_ink(size.rect());
    }

    /// Gives each missing pixel the ink of the nearest stretched one on its side of the walls. Left blank, they would
    /// eat into the ink at every resize.
    fn extrapolate(&mut self, origins: &mut [Origin]) {
        let mut front: Vec<usize> = Vec::new();
        // Breadth first: from every stretched pixel, and then from those that have been filled, in that order.
        for turn in 0.. {
            let from = match origins.get(turn) {
                Some(Origin::Stretched) => turn,
                Some(Origin::Missing | Origin::Other) => continue,
                None if turn - origins.len() < front.len() => front[turn - origins.len()],
                None => break,
            };
            for (to, link, axis) in [
                (from - 1, from - 1, 0),
                (from + 1, from, 0),
                (from - self.pitch, from - self.pitch, 1),
                (from + self.pitch, from, 1),
            ] {
                if origins[to] == Origin::Missing && !self.barriers.is_shut(link, axis) {
                    (self.pixels[to], origins[to]) = (self.pixels[from], Origin::Other);
                    front.push(to);
                }
            }
        }
    }

    pub fn save(&self, state: &mut Value) {
        state.set_array("ink", &(0..self.size.area()).map(|pixel| self.at(pixel)).collect::<Vec<_>>());
        self.mass_correction.save(state);
        state.set_number("fadeOwed", self.fade_owed.into());
        state.set_number("rounding", self.rounding.into());
    }

    pub fn restore(&mut self, state: &mut Reader, walls: &Walls) {
        let mut pixels: Vec<Pixel> = vec![[0; 4]; self.size.area()];
        state.array_into("ink", &mut pixels);
        if pixels.iter().all(|pixel| pixel[3] <= FULL && pixel.iter().all(|channel| (0..=pixel[3]).contains(channel))) {
            self.replace(walls, &|pixel, _| to_floats(pixels[pixel]));
        } else {
            state.reject(ErrorKind::Range, "ink", "premultiplied colours");
        }
        self.mass_correction.restore(state);
        self.fade_owed = state.required_number("fadeOwed", Limits(-1.0, 1.0));
        self.rounding = state.integer("rounding", 0, Limits::COUNT);
    }
}
