//! Signed distances from the outline of a shape that is drawn in pixels, and points along that outline.

use crate::geometry::{Rect, Size};
use crate::math::{clamp, lerp};
use crate::scene::{Coverage, Shape};
use crate::simd::{bilinear, clamp_lanes, whole};
use glam::Vec2;
use wide::f32x4;

/// In pixels, negative inside. The first pixel's centre is at 0.5.
#[derive(Default)]
pub(in crate::liquid) struct Distances {
    pub size: Size,
    /// No distance is counted past this. So a change is felt only that far, and the result has no history.
    band: f32,
    values: Vec<f32>,
}

#[derive(Clone, Copy)]
pub(super) struct OutlinePoint {
    pub at: Vec2,
    /// Outward, with a length of 1.
    pub normal: Vec2,
}

/// Visits each point where the outline passes between two pixels, with the axis that joins them.
fn each_crossing(coverage: &[u8], size: Size, window: Rect, visit: &mut dyn FnMut(Vec2, usize)) {
    for y in window.rows() {
        for x in window.columns() {
            let own = coverage[y * size.width + x];
            for (axis, step) in [Vec2::X, Vec2::Y].into_iter().enumerate() {
                let next = coverage[(y + axis).min(size.height - 1) * size.width + (x + 1 - axis).min(size.width - 1)];
                if (own >= Coverage::INSIDE) != (next >= Coverage::INSIDE) {
                    let inside = clamp((f32::from(own) + f32::from(next)) / 255.0 - 0.5, 0.0, 1.0);
                    let along = if own > next { inside } else { 1.0 - inside };
                    visit(Vec2::new(x as f32, y as f32) + 0.5 + step * along, axis);
                }
            }
        }
    }
}

impl Distances {
    pub fn new(size: Size, band: f32) -> Self {
        Self { size, band, values: vec![band; size.area()] }
    }

    /// Of the whole of a shape, even outside the `picture`. Also gives its coverage, and where in the picture its top
    /// left corner is.
    #[inline(never)]
    pub fn of_shape(
        shape: &Shape,
        picture: Size,
        band: f32,
        draw: fn(&Shape, Size, Rect) -> Coverage,
    ) -> (Self, Vec<u8>, Vec2) {
        let [low, high] = shape.span(picture).map(Vec2::from);
        let corner = (low - band).floor();
        let extent = (high + band - corner).ceil();
        let size = Size { width: extent.x as usize, height: extent.y as usize };
        let moved = shape.shifted([-corner.x / picture.width as f32, -corner.y / picture.height as f32]);
        let (drawn, mut coverage) = (draw(&moved, picture, size.rect()), vec![0; size.area()]);
        drawn.rect.indices(size.width).zip(&drawn.data).for_each(|(pixel, &cover)| coverage[pixel] = cover);
        if coverage.iter().all(|&cover| cover < Coverage::INSIDE) {
            coverage[size.height / 2 * size.width + size.width / 2] = 255;
        }
        let mut distances = Self::new(size, band);
        distances.update(&coverage, size.rect());
        (distances, coverage, corner)
    }

    /// Follows a change of the coverage within `dirty`.
    #[inline(never)]
    pub fn update(&mut self, coverage: &[u8], dirty: Rect) {
        let (size, band, values) = (self.size, self.band, &mut self.values);
        let region = size.rect().around_rect(dirty, band + 1.0);
        region.rows().for_each(|y| values[y * size.width..][region.columns()].fill(band * band));
        each_crossing(coverage, size, size.rect().around_rect(region, band + 1.0), &mut |point, _| {
            let near = region.around(point.into(), point.into(), band);
            for y in near.rows() {
                let rise = (y as f32 + 0.5 - point.y) * (y as f32 + 0.5 - point.y);
                for (value, x) in values[y * size.width..][near.columns()].iter_mut().zip(near.columns()) {
                    let squared = (x as f32 + 0.5 - point.x) * (x as f32 + 0.5 - point.x) + rise;
                    *value = if squared < *value { squared } else { *value };
                }
            }
        });
        for pixel in region.indices(size.width) {
            let (mut distance, cover) = (values[pixel].sqrt(), f32::from(coverage[pixel]) / 255.0);
            // On a slant, the nearest crossing is farther than the outline itself.
            if distance < 0.75 {
                distance = (0.5 - cover).abs().max(0.7 * distance);
            }
            values[pixel] = if cover > 0.5 { -distance } else { distance };
        }
    }

    #[inline(always)]
    pub fn at(&self, point: Vec2) -> f32 {
        let Size { width, height } = self.size;
        let last = f32x4::new([width as f32, height as f32, 0.0, 0.0]) - 1.01;
        let place = clamp_lanes(f32x4::new([point.x, point.y, 0.0, 0.0]) - 0.5, f32x4::ZERO, last);
        let ([x, y, ..], [across, down, ..]) = (whole(place.floor()).to_array(), (place - place.floor()).to_array());
        let values = &self.values[y as usize * width + x as usize..][..width + 2];
        lerp(lerp(values[0], values[1], across), lerp(values[width], values[width + 1], across), down)
    }

    #[inline(always)]
    pub fn at_four(&self, x: f32x4, y: f32x4) -> f32x4 {
        bilinear::<1>(&self.values, self.size, x - 0.5, y - 0.5)
    }

    pub(super) fn deepest(&self) -> Vec2 {
        let pixel = (0..self.values.len())
            .fold(0, |best, pixel| if self.values[pixel] < self.values[best] { pixel } else { best });
        Vec2::new((pixel % self.size.width) as f32, (pixel / self.size.width) as f32) + 0.5
    }

    /// The way out, with a length of 1, or zero beyond the band.
    #[inline(never)]
    pub fn normal(&self, point: Vec2) -> Vec2 {
        let rise = |step: Vec2| self.at(point + step) - self.at(point - step);
        let slope = Vec2::new(rise(Vec2::X), rise(Vec2::Y));
        if slope.length_squared() > 1e-4 { slope / slope.length() } else { Vec2::ZERO }
    }

    /// For each square of `spacing` pixels in `window`, in rows, and each way that the outline faces there: its most
    /// convex point. So no corner is missed.
    #[inline(never)]
    pub(super) fn outline(&self, coverage: &[u8], window: Rect, spacing: usize) -> Vec<(Rect, OutlinePoint)> {
        let mut points = Vec::new();
        for top in window.rows().step_by(spacing) {
            for left in window.columns().step_by(spacing) {
                if self.values[top * self.size.width + left].abs() > 2.0 * spacing as f32 {
                    continue;
                }
                let (right, bottom) = ((left + spacing).min(window.right), (top + spacing).min(window.bottom));
                let (square, mut best) = (Rect { left, top, right, bottom }, [None::<(f32, OutlinePoint)>; 4]);
                each_crossing(coverage, self.size, square, &mut |at, axis| {
                    let normal = self.normal(at);
                    let convexity = self.at(at + normal.perp() * 2.0) + self.at(at - normal.perp() * 2.0);
                    let best = &mut best[2 * axis + usize::from(normal[axis] > 0.0)];
                    if normal[axis].abs() > 0.5 && best.is_none_or(|(most, _)| convexity > most) {
                        *best = Some((convexity, OutlinePoint { at, normal }));
                    }
                });
                points.extend(best.into_iter().flatten().map(|(_, point)| (square, point)));
            }
        }
        points
    }
}
