//! The light on the floor. An even sheet of rays is bent by the slopes, and each is added where it lands.

use super::relief::{RIM, Relief};
use super::spline::{Map, Rows, Samples, Spline};
use crate::geometry::Size;
use crate::simd::{LANES, clamp_lanes, each_lane, load, quads, quads_mut, shifted, whole};
use wide::{f32x4, u32x4};

/// The most texels to a cell, and to a pixel.
const FINEST: [f32; 2] = [2.0, 0.5];
/// In heights, for each unit of slope, at a strength of 1.
pub(super) const THROW: f32 = 0.26;
/// In heights: what that levels off toward. A fresh crater would else scatter its few rays as specks.
pub(super) const FARTHEST: f32 = 0.06;
/// The share of the floor's light that comes straight from the sun, and the most that it is brightened by.
pub(super) const DIRECT: f32 = 0.62;
pub(super) const BRIGHTEST: f32 = 2.6;

#[derive(Default)]
pub(super) struct Caustics {
    /// What the floor's bytes are multiplied by.
    pub light: Map,
    /// For each texel, the shares of the rays that have landed just past its centre: its own, that of the next, and those
    /// of the two below. So a ray is one addition.
    landed: Vec<f32x4>,
    /// For each four rays of a row: where they land, and those shares.
    rays: Vec<(u32x4, [f32x4; 4])>,
    /// Where the last two rows of rays land, along each axis.
    ends: [[Vec<f32>; 2]; 2],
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
        self.landed.resize(width * height, f32x4::ZERO);
        self.rays.resize(width / 4, Default::default());
        for (axis, spline) in self.splines.iter_mut().enumerate() {
            spline.begin(&relief.slopes[axis], relief.samples(texels, rim, Some(axis)));
        }
        self.ends.iter_mut().flatten().for_each(|ends| ends.resize(width + 4, 0.0));
        let ([across, down], size) = (&mut self.splines, Size { width, height });
        for y in 0..height {
            let slopes = [across.row(&relief.slopes[0], y), down.row(&relief.slopes[1], y)];
            self.ends.swap(0, 1);
            let [before, latest] = &mut self.ends;
            aim(slopes, y, size, [THROW * strength, FARTHEST].map(|heights| heights * rows as f32), latest);
            latest.iter_mut().for_each(|ends| ends[width] = ends[width - 1]);
            share_out([latest, latest], 0, width, &mut self.rays);
            land(&self.rays, &mut self.landed);
            // Those alone would make a moiré with the texels wherever they spread out. A ray between each four cancels that.
            if y > 0 {
                share_out([before, latest], 1, width, &mut self.rays);
                land(&self.rays, &mut self.landed);
            }
        }
        self.gather();
        [(columns, picture.width), (rows, picture.height)].map(|(texels, count)| {
            let step = texels as f32 / count as f32;
            Samples { first: 0.5 * step + rim as f32 - 0.5, step, count }
        })
    }

    /// Sums the shares, and leaves them empty for the next frame.
    #[inline(never)]
    fn gather(&mut self) {
        let (width, values) = (self.light.width, &mut self.light.values);
        values[..width].fill(0.0);
        // A plain zero would become a call of memset for each four.
        let nothing = std::hint::black_box(f32x4::ZERO);
        let rows = self.landed.chunks_exact_mut(width).enumerate();
        for (y, landed) in rows {
            let (own, below) = values[y * width..].split_at_mut(width);
            let (own, below, mut carried) =
                (quads_mut(own, 0, width / 4), below.as_chunks_mut::<4>().0, [f32x4::ZERO; 2]);
            for (index, (own, four)) in own.iter_mut().zip(landed.as_chunks_mut::<4>().0).enumerate() {
                let [first, second, third, fourth] = f32x4::transpose(*four);
                *four = [nothing, nothing, nothing, nothing];
                let intensity = load(*own) + first + shifted(carried[0], second);
                if let Some(below) = below.get_mut(index) {
                    *below = (third + shifted(carried[1], fourth)).to_array();
                }
                carried = [second, fourth];
                // A byte goes by about the root of the light.
                *own = (intensity * (DIRECT / 2.0) + (1.0 - DIRECT)).sqrt().fast_min(BRIGHTEST.into()).to_array();
            }
        }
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

/// For the rays that land midway between those of one row, and those of another that are `shift` further along.
#[inline(never)]
fn share_out(
    [[xs, ys], [next_xs, next_ys]]: [&[Vec<f32>; 2]; 2],
    shift: usize,
    width: usize,
    rays: &mut [(u32x4, [f32x4; 4])],
) {
    let (count, [half, one, stride]) =
        (rays.len(), std::hint::black_box([0.5.into(), f32x4::ONE, f32x4::splat(width as f32)]));
    let (xs, ys, next_xs, next_ys) =
        (quads(xs, 0, count), quads(ys, 0, count), quads(next_xs, shift, count), quads(next_ys, shift, count));
    for index in 0..count {
        let (x, y) = ((load(xs[index]) + load(next_xs[index])) * half, (load(ys[index]) + load(next_ys[index])) * half);
        let (left, top) = (x.floor(), y.floor());
        let (right, lower) = (x - left, y - top);
        let both = right * lower;
        let shares = [(one - right) - (lower - both), right - both, lower - both, both];
        rays[index] = (whole(top * stride + left), f32x4::transpose(shares));
    }
}

#[inline(never)]
fn land(rays: &[(u32x4, [f32x4; 4])], landed: &mut [f32x4]) {
    let Some(last) = landed.len().checked_sub(1) else { return };
    for (places, shares) in rays {
        each_lane!(lane => landed[(places.as_array()[lane] as usize).min(last)] += shares[lane]);
    }
}
