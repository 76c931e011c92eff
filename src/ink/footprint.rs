//! Where a splat, a source or a drain acts, and how strongly.

use crate::geometry::{Rect, Segment, Size};
use crate::math::clamp;
use crate::scene::Coverage;
use std::ops::Range;

/// In pixels.
#[derive(Clone, Copy)]
pub(super) enum Footprint<'a> {
    /// Full strength along the path, falling smoothly to nothing at the radius.
    Swept(Segment, f32),
    Shape(&'a Coverage),
}

impl Footprint<'_> {
    /// The pixels that it may touch, as seen by samples `spacing` pixels apart.
    pub fn rect(self, size: Size, spacing: f32) -> Rect {
        match self {
            Self::Swept(path, radius) => size.rect().around(path.from, path.to, visible(radius, spacing)),
            Self::Shape(coverage) => coverage.rect,
        }
    }

    pub fn columns(self, y: usize, rect: Rect) -> Range<usize> {
        match self {
            Self::Swept(path, radius) => path.columns_near(y, visible(radius, 1.0), rect),
            Self::Shape(_) => rect.columns(),
        }
    }

    /// From 0 to 1. Anything thinner than `spacing` is widened, so that it cannot fall between two samples.
    #[inline(always)]
    pub fn strength(self, x: f32, y: f32, spacing: f32) -> f32 {
        match self {
            Self::Swept(path, radius) => {
                let radius = visible(radius, spacing);
                let inside = clamp(1.0 - path.distance_squared(x, y) / (radius * radius), 0.0, 1.0);
                inside * inside * (3.0 - 2.0 * inside)
            }
            Self::Shape(coverage) => f32::from(greatest_cover(coverage, [x, y], spacing)) / 255.0,
        }
    }
}

#[inline(always)]
fn visible(radius: f32, spacing: f32) -> f32 {
    if radius > spacing { radius } else { spacing }
}

#[inline(never)]
fn greatest_cover(coverage: &Coverage, point: [f32; 2], spacing: f32) -> u8 {
    let near = coverage.rect.around(point, point, spacing / 2.0);
    let columns = near.left - coverage.rect.left..near.right - coverage.rect.left;
    near.rows().fold(0, |most, y| coverage.row(y)[columns.clone()].iter().fold(most, |most, &cover| most.max(cover)))
}
