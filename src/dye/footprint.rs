//! Where a splat, a source or a drain acts, and how strongly.

use super::noise::noise;
use crate::geometry::{Rect, Segment, Size};
use crate::math::{clamp, smoothstep};
use crate::scene::Coverage;
use crate::simd::{LANES, clamp_lanes};
use std::ops::Range;
use wide::f32x4;

/// In pixels.
#[derive(Clone, Copy)]
pub(crate) enum Footprint<'a> {
    /// Full strength along the path, falling smoothly to nothing at the radius.
    Swept(Segment, f32),
    Shape(&'a Coverage),
    Mottled(&'a Footprint<'a>, Mottle),
}

/// Patches that make a footprint stronger here and weaker there.
#[derive(Clone, Copy)]
pub(crate) struct Mottle {
    /// From 0 to 1. At 1, about half of the footprint has nothing.
    pub depth: f32,
    /// Patches to a pixel.
    pub fineness: f32,
    pub phase: f32,
}

impl Mottle {
    /// From 0 to 1.
    fn at(self, x: f32, y: f32) -> f32 {
        let patch = clamp(noise([x * self.fineness, y * self.fineness], self.phase) * 2.5 - 0.9, 0.0, 1.0);
        1.0 - self.depth * (1.0 - patch * patch)
    }
}

impl Footprint<'_> {
    /// The pixels that it may touch, as seen by samples `spacing` pixels apart.
    pub fn rect(self, size: Size, spacing: f32) -> Rect {
        match self {
            Self::Swept(path, radius) => size.rect().around(path.from, path.to, visible(radius, spacing)),
            Self::Shape(coverage) => coverage.rect,
            Self::Mottled(whole, _) => whole.rect(size, spacing),
        }
    }

    pub fn columns(self, y: usize, rect: Rect) -> Range<usize> {
        match self {
            Self::Swept(path, radius) => path.columns_near(y, visible(radius, 1.0), rect),
            Self::Shape(_) => rect.columns(),
            Self::Mottled(whole, _) => whole.columns(y, rect),
        }
    }

    /// The strengths at the centres of a run of pixels of the row `y`, from the column `first`.
    #[inline(never)]
    pub fn row(self, first: usize, y: usize, strengths: &mut [[f32; 4]]) {
        match self {
            Self::Swept(Segment { from, to }, radius) => {
                let (run, rise, down) = (to[0] - from[0], to[1] - from[1], y as f32 + 0.5 - from[1]);
                let (per_length, per_area) =
                    (1.0 / (run * run + rise * rise).max(1e-12), 1.0 / (visible(radius, 1.0) * visible(radius, 1.0)));
                let mut columns = LANES + (first as f32 + 0.5);
                for strengths in strengths {
                    let across = columns - from[0];
                    let along = clamp_lanes((across * run + down * rise) * per_length, f32x4::ZERO, f32x4::ONE);
                    let (x, y) = (across - along * run, down - along * rise);
                    let inside = (1.0 - (x * x + y * y) * per_area).fast_max(f32x4::ZERO);
                    *strengths = (inside * inside * (3.0 - inside * 2.0)).to_array();
                    columns += 4.0;
                }
            }
            Self::Shape(coverage) => {
                for (strength, &cover) in
                    strengths.as_flattened_mut().iter_mut().zip(&coverage.row(y)[first - coverage.rect.left..])
                {
                    *strength = f32::from(cover) / 255.0;
                }
            }
            Self::Mottled(whole, mottle) => {
                whole.row(first, y, strengths);
                let at = |quad: usize| mottle.at((first + 4 * quad) as f32 + 0.5, y as f32 + 0.5);
                let mut left = at(0);
                for (quad, strengths) in strengths.iter_mut().enumerate() {
                    let right = at(quad + 1);
                    *strengths = (f32x4::new(*strengths) * (LANES * ((right - left) / 4.0) + left)).to_array();
                    left = right;
                }
            }
        }
    }

    /// At any point, from 0 to 1. Anything thinner than `spacing` is widened, so that it cannot fall between two samples.
    #[inline(always)]
    pub fn strength(self, x: f32, y: f32, spacing: f32) -> f32 {
        match self {
            Self::Swept(path, radius) => {
                let radius = visible(radius, spacing);
                let inside = clamp(1.0 - path.distance_squared(x, y) / (radius * radius), 0.0, 1.0);
                smoothstep(inside)
            }
            Self::Mottled(whole, mottle) => mottled(*whole, mottle, x, y, spacing),
            Self::Shape(coverage) => f32::from(coverage.greatest_near([x, y], spacing / 2.0)) / 255.0,
        }
    }
}

#[inline(never)]
fn mottled(whole: Footprint, mottle: Mottle, x: f32, y: f32, spacing: f32) -> f32 {
    let strength = whole.strength(x, y, spacing);
    if strength > 0.0 { strength * mottle.at(x, y) } else { 0.0 }
}

#[inline(always)]
fn visible(radius: f32, spacing: f32) -> f32 {
    if radius > spacing { radius } else { spacing }
}
