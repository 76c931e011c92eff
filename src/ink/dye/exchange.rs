//! Ink to and from other forms: fields, pictures, saves, and a picture of another size.

use super::{Dye, FULL, Pixel, strong_ink, to_floats, to_pixel};
use crate::color::Color;
use crate::error::ErrorKind;
use crate::geometry::{Rect, Size};
use crate::math::clamp;
use crate::scene::{Limits, Reader, Walls};
use crate::value::Value;
use wide::f32x4;

/// Bilinear, at a point in the pixels of an image of `size`.
#[inline(never)]
fn interpolate(size: Size, point: [f32; 2], pixel: &dyn Fn(usize, usize) -> f32x4) -> f32x4 {
    let (x, y) =
        (clamp(point[0] - 0.5, 0.0, size.width as f32 - 1.0), clamp(point[1] - 0.5, 0.0, size.height as f32 - 1.0));
    let row = |y: usize| pixel(x as usize, y) * (1.0 - x.fract()) + pixel(x.ceil() as usize, y) * x.fract();
    row(y as usize) * (1.0 - y.fract()) + row(y.ceil() as usize) * y.fract()
}

fn premultiplied(rgba: [u8; 4]) -> f32x4 {
    let (ink, density) = strong_ink(Color(rgba));
    ink * density
}

/// Straight RGBA of `from` pixels, stretched between two corners, as ink for the pixels `rect`.
pub(in crate::ink) fn stretched(rgba: &[u8], from: Size, [low, high]: [[f32; 2]; 2], rect: Rect) -> Vec<Pixel> {
    let scale = [from.width as f32 / (high[0] - low[0]), from.height as f32 / (high[1] - low[1])];
    let source = |x: usize, y: usize| premultiplied(rgba.as_chunks().0[y * from.width + x]);
    let mut pixels = vec![[0; 4]; rect.area()];
    for (index, pixel) in pixels.iter_mut().enumerate() {
        let (x, y) = ((rect.left + index % rect.width()) as f32 + 0.5, (rect.top + index / rect.width()) as f32 + 0.5);
        *pixel = to_pixel(interpolate(from, [(x - low[0]) * scale[0], (y - low[1]) * scale[1]], &source));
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
        self.ledger.forget();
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
        self.ledger.forget();
        changed
    }

    /// Takes over the ink of a picture of another size. The walls must be in place.
    pub fn resample(&mut self, old: &Dye, walls: &Walls) {
        let (size, pitch) = (self.size, self.pitch);
        let scale = [old.size.width as f32 / size.width as f32, old.size.height as f32 / size.height as f32];
        let barriers = std::mem::take(&mut self.barriers);
        self.replace(walls, &|pixel, _| {
            let (x, y) = (pixel % size.width, pixel / size.width);
            let point = [(x as f32 + 0.5) * scale[0], (y as f32 + 0.5) * scale[1]];
            let nearest =
                old.index((point[0] as usize).min(old.size.width - 1), (point[1] as usize).min(old.size.height - 1));
            // A wall is drawn a little differently at each size, so the pixels beside it could be from its other side.
            let is_by_a_wall = |clearances: &[u8]| clearances.first().is_some_and(|&clearance| clearance < 2);
            if is_by_a_wall(barriers.clearances((y + 1) * pitch + x + 1, 1))
                || is_by_a_wall(old.barriers.clearances(nearest, 1))
            {
                return f32x4::ZERO;
            }
            interpolate(old.size, point, &|x, y| to_floats(old.row(y)[x]))
        });
        self.barriers = barriers;
    }

    pub fn save(&self, state: &mut Value) {
        state.set_array("ink", &(0..self.size.area()).map(|pixel| self.at(pixel)).collect::<Vec<_>>());
        self.ledger.save(state);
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
        self.ledger.restore(state);
        self.fade_owed = state.required_number("fadeOwed", Limits(-1.0, 1.0));
        self.rounding = state.integer("rounding", 0, Limits::COUNT);
    }
}
