//! Colour that a flow carries, in pixels that are finer than its grid: ink, and the smoke in a liquid's air.

mod advect;
mod bilinear;
mod exchange;
pub(crate) mod footprint;
mod mass_correction;
pub(crate) mod noise;
mod recolor;
#[cfg(test)]
mod scalar_reference;
mod sheet;
mod still;
pub(crate) mod upsample;

pub(crate) use advect::Current;
pub(crate) use exchange::stretched;
pub(crate) use still::Still;

use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::grid::{Barriers, SHUT, Sample, diffuse};
use crate::scene::Coverage;
use crate::simd::{low_half, whole, zip_low_16};
use crate::world::Walls;
use bilinear::Stencils;
use footprint::Footprint;
use mass_correction::MassCorrection;
use sheet::Sheet;
use upsample::Upsampler;
use wide::{f32x4, i16x8, i32x4};

/// Premultiplied red, green and blue, then density.
pub(crate) type Pixel = [i16; 4];
/// Full strength: 255 with seven bits to spare, so that slow fades and long blends lose nothing visible.
pub(crate) const FULL: i16 = 255 << 7;

pub(crate) struct Dye {
    pub size: Size,
    /// Rows have a blank pixel before them and slack for whole vectors after. There are blank rows above and below.
    pitch: usize,
    pixels: Sheet,
    /// A box around all the ink, and empty only if there is none. Nothing outside it is worked on.
    pub occupied: Rect,
    barriers: Barriers,
    /// The part of the fade that was too fine for the last step's weights.
    fade_owed: f32,
    /// Steps through evenly spread rounding offsets.
    rounding: u32,
    mass_correction: MassCorrection,
    upsampler: Upsampler<2>,
    stencils: Vec<Stencils>,
    strengths: Vec<[f32; 4]>,
    line: Vec<Sample>,
}

#[inline(always)]
pub(crate) fn to_floats(pixel: Pixel) -> f32x4 {
    f32x4::from_i32x4(bytemuck::cast(zip_low_16(low_half(pixel), i16x8::ZERO)))
}

/// Rounds to the nearest. The lanes must be from 0 to `FULL`.
#[inline(always)]
pub(crate) fn to_pixel(floats: f32x4) -> Pixel {
    let rounded: i32x4 = bytemuck::cast(whole(floats.fast_min(f32x4::splat(FULL.into()))));
    bytemuck::cast::<_, [Pixel; 2]>(i16x8::from_i32x8_saturate(bytemuck::cast([rounded, rounded])))[0]
}

/// A colour as ink of density 1, and the density that its alpha asks for.
pub(crate) fn strong_ink(Color([red, green, blue, alpha]): Color) -> (f32x4, f32) {
    (f32x4::new([red.into(), green.into(), blue.into(), 255.0]) * 128.0, f32::from(alpha) / 255.0)
}

const fn pitch_of(size: Size) -> usize {
    size.width.next_multiple_of(8) + 8
}

impl Dye {
    /// `cells` is the size of the velocity grid.
    pub fn new(size: Size, cells: Size) -> Self {
        let pitch = pitch_of(size);
        Self {
            size,
            pitch,
            pixels: Sheet::new(pitch * (size.height + 6)),
            occupied: Rect::default(),
            barriers: Barriers::default(),
            fade_owed: 0.0,
            rounding: 0,
            mass_correction: MassCorrection::default(),
            upsampler: Upsampler::new(size, cells),
            stencils: vec![Stencils::default(); pitch / 4],
            strengths: vec![[0.0; 4]; pitch / 4],
            line: Vec::new(),
        }
    }

    pub fn set_cells(&mut self, cells: Size) {
        self.upsampler = Upsampler::new(self.size, cells);
    }

    #[inline(always)]
    fn index(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.pitch + x + 1
    }

    /// A row, and the blanks after it up to a multiple of eight.
    #[inline(always)]
    pub fn row(&self, y: usize) -> &[Pixel] {
        &self.pixels[self.index(0, y)..][..self.pitch - 8]
    }

    pub fn is_empty(&self) -> bool {
        self.occupied.area() == 0
    }

    /// Replaces each free pixel of a footprint by what `change` makes of it and the footprint's strength there.
    /// Says whether any changed.
    #[inline(always)]
    fn rework(&mut self, footprint: Footprint, walls: &Walls, change: impl Fn(f32x4, f32) -> f32x4) -> bool {
        let (rect, mut changed) = (footprint.rect(self.size, 1.0), false);
        for y in rect.rows() {
            let (columns, start) = (footprint.columns(y, rect), self.index(0, y));
            let mut added = 0;
            footprint.row(columns.start, y, &mut self.strengths[..columns.len().div_ceil(4)]);
            let covers = &walls.coverage[y * self.size.width..][columns.clone()];
            for ((pixel, &strength), &cover) in
                self.pixels[start..][columns].iter_mut().zip(self.strengths.as_flattened()).zip(covers)
            {
                if strength > 0.0 && cover < Coverage::INSIDE {
                    let new = to_pixel(change(to_floats(*pixel), strength));
                    added += i32::from(new[3] - pixel[3]);
                    changed |= std::mem::replace(pixel, new) != new;
                }
            }
            self.mass_correction.add(added.into());
        }
        changed
    }

    /// Lets `change` make what it will of each row in turn. Ink that it puts in a wall is taken out again.
    pub fn rework_rows(&mut self, walls: &Walls, change: &mut dyn FnMut(usize, &mut [Pixel])) {
        let (width, walled) = (self.size.width, walls.bounds());
        for y in 0..self.size.height {
            let start = self.index(0, y);
            let row = &mut self.pixels[start..][..width];
            change(y, row);
            for x in walled.columns().take_while(|_| walled.rows().contains(&y)) {
                row[x] = if walls.is_solid(y * width + x) { [0; 4] } else { row[x] };
            }
        }
        self.shrink_to_ink(self.size.rect());
        self.mass_correction.forget();
    }

    /// Adds ink. Where a pixel is full, the new ink takes the place of the old.
    #[inline(never)]
    pub fn add(&mut self, footprint: Footprint, walls: &Walls, color: Color, amount: f32) {
        // Unless they are hidden from it, V8 works these out again for each pixel.
        let (ink, opacity) = std::hint::black_box(strong_ink(color));
        let changed = self.rework(footprint, walls, |old, strength| {
            let added = crate::math::clamp(strength * amount * opacity, 0.0, 1.0);
            let (room, density) = ((1.0 - added) * f32::from(FULL), old.to_array()[3]);
            old * (if density > room { room / density } else { 1.0 }) + ink * added
        });
        if changed {
            self.occupied = self.occupied.union(footprint.rect(self.size, 1.0));
        }
    }

    /// Takes away `share` of the ink, and says whether there was any.
    pub fn drain(&mut self, footprint: Footprint, walls: &Walls, share: f32) -> bool {
        let changed = self.rework(footprint, walls, |old, strength| (old * (1.0 - strength * share)).floor());
        self.shrink_to_ink(self.occupied);
        changed
    }

    /// Makes `occupied` the tightest box, given one that holds all the ink.
    #[inline(never)]
    fn shrink_to_ink(&mut self, bounds: Rect) {
        let mut found = Rect { left: bounds.right, top: bounds.bottom, right: bounds.left, bottom: 0 };
        let has_ink = |pixel: &Pixel| pixel[3] != 0;
        for y in bounds.rows() {
            let row = &self.pixels[self.index(0, y)..][..bounds.right];
            let Some(first) = row[bounds.left..].iter().position(has_ink) else { continue };
            let last = row[found.right..].iter().rposition(has_ink).map_or(0, |last| last + 1);
            found = Rect {
                left: found.left.min(bounds.left + first),
                top: found.top.min(y),
                right: found.right + last,
                bottom: y + 1,
            };
        }
        self.occupied = if found.bottom == 0 { Rect::default() } else { found };
    }

    /// Applies a change of the walls within `dirty`. `shift` is how far, in pixels, a wall has moved: the room that it
    /// leaves is filled from behind it, as the fluid would fill it.
    pub fn set_walls(&mut self, walls: &Walls, dirty: Rect, shift: [f32; 2]) {
        let (size, padded) = (self.size, Size { width: self.pitch, height: self.size.height + 3 });
        let mut vacated = Vec::new();
        for y in dirty.rows() {
            for x in dirty.columns() {
                let index = self.index(x, y);
                if walls.is_solid(y * size.width + x) {
                    self.pixels[index] = [0; 4];
                } else if shift != [0.0; 2] && self.barriers.is_shut(index, 0) && self.pixels[index][3] == 0 {
                    vacated.push((x, y));
                }
            }
        }
        // The blank ring is as solid as the pixel beside it, or a trace could go round the end of a wall.
        let near = padded.rect().around_rect(dirty, 16.0);
        self.barriers.update(padded, near, 48, &mut |y, links| {
            let row = |y: usize| &walls.coverage[y.saturating_sub(1).min(size.height - 1) * size.width..][..size.width];
            let is_solid = |row: &[u8], x: usize| row[x.saturating_sub(1).min(row.len() - 1)] / Coverage::INSIDE;
            let (own, below) = (row(y), row(y + 1));
            for (x, links) in near.columns().zip(&mut links[near.columns()]) {
                *links = ((is_solid(own, x) * 3) | is_solid(own, x + 1) | (is_solid(below, x) * 2)) * SHUT;
            }
        });
        for (x, y) in vacated {
            let offset = [0, 1].map(|axis| {
                let (at, last) = ([x, y][axis] as f32, [size.width, size.height][axis] as f32 - 1.0);
                crate::math::clamp(-shift[axis], -at, last - at)
            });
            let index = self.index(x, y);
            self.pixels[index] = to_pixel(self.blend_near_walls(index, offset));
        }
        self.shrink_to_ink(self.occupied.union(dirty));
        self.mass_correction.forget();
    }

    #[inline(always)]
    fn blend_near_walls(&self, index: usize, offset: [f32; 2]) -> f32x4 {
        let taps = self.barriers.taps(index, offset);
        taps.iter().fold(f32x4::ZERO, |total, &(tap, weight)| total + to_floats(self.pixels[tap]) * weight)
    }

    /// Implicit diffusion. `spread` is the rate times the step, in pixels².
    pub fn diffuse(&mut self, spread: f32) {
        // Beyond this even full-strength ink has thinned to less than the last bit.
        let rect = self.size.rect().around_rect(self.occupied, 12.0 * spread.sqrt() + 4.0);
        let first = self.index(rect.left, rect.top);
        let (rows, columns) = ((rect.rows().len(), self.pitch), (rect.width(), 1));
        for (axis, ((length, step), (lines, next))) in [(columns, rows), (rows, columns)].into_iter().enumerate() {
            for start in (0..lines).map(|line| first + line * next) {
                self.line.clear();
                self.line.extend((0..length).map(|along| {
                    let index = start + along * step;
                    let ends = along + 1 == length || self.barriers.is_shut(index, axis);
                    Sample {
                        value: to_floats(self.pixels[index]),
                        coupling: if ends { 0.0 } else { spread },
                        inertia: 1.0,
                    }
                }));
                diffuse(&mut self.line);
                for (along, sample) in self.line.iter().enumerate() {
                    self.pixels[start + along * step] = to_pixel(sample.value);
                }
            }
        }
        self.shrink_to_ink(rect);
    }
}
