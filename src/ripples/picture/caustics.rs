//! The light on the floor. An even sheet of rays is bent by the slopes, and each is added where it lands.

use super::relief::{RIM, Relief};
use super::spline::{Map, Rows, Samples, Spline};
use crate::geometry::Size;
use crate::paint::photons::Photons;
use crate::simd::{LANES, clamp_lanes, quads_mut};
use wide::f32x4;

/// The most texels to a cell, and to a pixel.
const FINEST: [f32; 2] = [2.0, 0.5];
/// In heights, for each unit of slope, at a strength of 1.
pub(super) const THROW: f32 = 0.26;
/// In heights: what that levels off toward. A fresh crater would else scatter its few rays as specks.
pub(super) const FARTHEST: f32 = 0.06;

#[derive(Default)]
pub(super) struct Caustics {
    /// What the floor's bytes are multiplied by.
    pub light: Map,
    photons: Photons,
    splines: [Spline; 2],
}

impl Caustics {
    /// Gives where the picture's pixels lie in `light`.
    #[inline(never)]
    pub fn cast(&mut self, relief: &Relief, picture: Size, strength: f32) -> [Samples; 2] {
        let cells = relief.cells;
        let fineness = FINEST[0].min(FINEST[1] * picture.height as f32 / cells.height as f32);
        let [columns, rows] = [cells.width, cells.height].map(|cells| (cells as f32 * fineness).ceil() as usize);
        let (texels, rim) = (Size { width: columns, height: rows }, ((RIM - 1) as f32 * fineness) as usize + 2);
        let (width, height) = ((columns + 2 * rim).next_multiple_of(4), rows + 2 * rim);
        self.light.reshape(width, height);
        for (axis, spline) in self.splines.iter_mut().enumerate() {
            spline.begin(&relief.slopes[axis], relief.samples(texels, rim, Some(axis)));
        }
        let ([across, down], size) = (&mut self.splines, Size { width, height });
        self.photons.cast(size, |y, ends| {
            let slopes = [across.row(&relief.slopes[0], y), down.row(&relief.slopes[1], y)];
            aim(slopes, y, size, [THROW * strength, FARTHEST].map(|heights| heights * rows as f32), ends);
        });
        self.photons.gather(width, &mut self.light.values);
        [(columns, picture.width), (rows, picture.height)].map(|(texels, count)| {
            let step = texels as f32 / count as f32;
            Samples { first: 0.5 * step + rim as f32 - 0.5, step, count }
        })
    }
}

#[inline(never)]
fn aim(
    [across, down]: [Rows; 2],
    y: usize,
    Size { width, height }: Size,
    [throw, farthest]: [f32; 2],
    [xs, ys]: &mut [Vec<f32>; 2],
) {
    let (count, splat) = (width / 4, |value: f32| std::hint::black_box(f32x4::splat(value)));
    let (across, down, xs, ys) = (across.cut(count), down.cut(count), quads_mut(xs, 0, count), quads_mut(ys, 0, count));
    let (mut own_x, own_y, throw, four) = (LANES, splat(y as f32), splat(throw), splat(4.0));
    let (last_x, last_y, farthest) = (splat(width as f32 - 1.0), splat(height as f32 - 1.0), splat(farthest));
    for index in 0..count {
        // A crest is a lens that gathers light, so a ray is bent uphill.
        let (aside_x, aside_y) = (across.at(index) * throw, down.at(index) * throw);
        let share = farthest / (aside_x * aside_x + aside_y * aside_y + farthest * farthest).sqrt();
        xs[index] = clamp_lanes(own_x + aside_x * share, f32x4::ZERO, last_x).to_array();
        ys[index] = clamp_lanes(own_y + aside_y * share, f32x4::ZERO, last_y).to_array();
        own_x += four;
    }
}
