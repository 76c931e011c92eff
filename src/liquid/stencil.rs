//! The samples around a particle, and their bilinear weights.

use super::particles::Particle;
use crate::grid::{GHOSTS, Grid};
use crate::simd::{lane, quads_mut, sum, whole, zip_low_64};
use wide::{f32x4, u32x4};

/// The bits of a mask: four corners for each of the x velocity, the y velocity and the cell centres.
pub(super) const ALL_CORNERS: u16 = 0xfff;

/// For the x velocity, the y velocity and the cell centres. Each weight has a lane for the top left, top right, bottom
/// left and bottom right sample.
pub(super) struct Stencil {
    /// The index of the top left sample.
    pub corners: [usize; 3],
    pub weights: [f32x4; 3],
}

impl Stencil {
    /// At the position in the first two lanes.
    #[inline(always)]
    pub fn at(motion: f32x4, stride: usize) -> Self {
        const ORIGIN: f32 = GHOSTS as f32;
        // From the samples on the grid's lines, and from those half-way between.
        let place = zip_low_64(motion, motion) + f32x4::new([ORIGIN, ORIGIN, ORIGIN - 0.5, ORIGIN - 0.5]);
        let below = place.floor();
        let [column, row, half_column, half_row] = whole(below).to_array().map(|at| at as usize);
        let fraction = place - below;
        let across = |fraction: f32x4| f32x4::new([1.0, 0.0, 1.0, 0.0]) + f32x4::new([-1.0, 1.0, -1.0, 1.0]) * fraction;
        let down = |fraction: f32x4| f32x4::new([1.0, 1.0, 0.0, 0.0]) + f32x4::new([-1.0, -1.0, 1.0, 1.0]) * fraction;
        let (half_across, half_down) = (across(lane::<2>(fraction)), down(lane::<3>(fraction)));
        Self {
            corners: [half_row * stride + column, row * stride + half_column, half_row * stride + half_column],
            weights: [
                across(lane::<0>(fraction)) * half_down,
                half_across * down(lane::<1>(fraction)),
                half_across * half_down,
            ],
        }
    }

    /// Leaves out the samples that a pixel's mask lacks, and shares their weight among the rest.
    #[inline(always)]
    pub fn within(mut self, mask: u16) -> Self {
        if mask & ALL_CORNERS != ALL_CORNERS {
            let kept = |weights: f32x4, bits: u16| {
                let is_hidden = (u32x4::splat(bits.into()) & u32x4::new([1, 2, 4, 8])).simd_eq(u32x4::splat(0));
                let weights = (weights + 1e-6) & !bytemuck::cast::<_, f32x4>(is_hidden);
                weights / (sum(weights) + 1e-12)
            };
            let [u, v, centres] = self.weights;
            self.weights = [kept(u, mask), kept(v, mask >> 4), kept(centres, mask >> 8)];
        }
        self
    }
}

/// The same for four particles at once, with a lane for each.
pub(super) struct Stencils {
    /// x, y, vx and vy.
    pub motion: [f32x4; 4],
    /// The pixels of the domain that they are in.
    pub pixels: [u32; 4],
    /// For each axis: from the samples on the grid's lines, and from those half-way between.
    whole: [[f32x4; 2]; 2],
    fraction: [[f32x4; 2]; 2],
    stride: f32,
    masks: u32x4,
}

impl Stencils {
    /// Of one to four particles. The first stands in for any that are lacking.
    #[inline(always)]
    pub fn at(group: &[Particle], masks: &[u16], grid: Grid) -> Self {
        let motion = |lane: usize| group.get(lane).unwrap_or(&group[0]).motion;
        let motion @ [x, y, ..] = f32x4::transpose([motion(0), motion(1), motion(2), motion(3)]);
        let pixel = |at: f32x4| whole((at * (grid.picture.height / grid.cells.height) as f32).floor());
        let pixels = (pixel(y) * u32x4::splat(grid.picture.width as u32) + pixel(x)).to_array();
        let mask = |lane: usize| u32::from(masks[pixels[lane] as usize]);
        let places = |at: f32x4| [at + GHOSTS as f32, at + (GHOSTS as f32 - 0.5)];
        let ([on_x, off_x], [on_y, off_y]) = (places(x), places(y));
        let whole = [[on_x.floor(), off_x.floor()], [on_y.floor(), off_y.floor()]];
        let fraction = [[on_x - whole[0][0], off_x - whole[0][1]], [on_y - whole[1][0], off_y - whole[1][1]]];
        let masks = u32x4::new([mask(0), mask(1), mask(2), mask(3)]);
        Self { motion, pixels, whole, fraction, stride: grid.stride as f32, masks }
    }

    /// The indices of the top left samples.
    #[inline(always)]
    pub fn corners<const LATTICE: usize>(&self) -> [u32; 4] {
        whole(self.whole[1][usize::from(LATTICE != 1)] * self.stride + self.whole[0][usize::from(LATTICE != 0)])
            .to_array()
    }

    /// For the top left, top right, bottom left and bottom right sample.
    #[inline(always)]
    pub fn weights<const LATTICE: usize>(&self) -> [f32x4; 4] {
        let (right, below) = (self.fraction[0][usize::from(LATTICE != 0)], self.fraction[1][usize::from(LATTICE != 1)]);
        let (left, above, all) = (1.0 - right, 1.0 - below, u32x4::splat(ALL_CORNERS.into()));
        let weights = [left * above, right * above, left * below, right * below];
        let is_clear: f32x4 = bytemuck::cast((self.masks & all).simd_eq(all));
        if is_clear.all() { weights } else { within(weights, self.masks >> (4 * LATTICE as u32), is_clear) }
    }
}

/// As `Stencil::within`, in the lanes that are not clear.
#[inline(never)]
fn within(weights: [f32x4; 4], bits: u32x4, is_clear: f32x4) -> [f32x4; 4] {
    let kept = |corner: usize| {
        let is_hidden = (bits & u32x4::splat(1 << corner)).simd_eq(u32x4::splat(0));
        (weights[corner] + 1e-6) & !bytemuck::cast::<_, f32x4>(is_hidden)
    };
    let total = (kept(0) + kept(1)) + (kept(2) + kept(3)) + 1e-12;
    let shared = |corner: usize| is_clear.select(weights[corner], kept(corner) / total);
    [shared(0), shared(1), shared(2), shared(3)]
}

/// Adds up, for each sample, what has been given to it as a corner of the four stencils that it is part of.
#[inline(never)]
pub(super) fn gather_corners(grid: Grid, (start, count): (usize, usize), corners: &[f32x4], totals: &mut [f32]) {
    let run = |back: usize| &corners[start - back..].as_chunks::<4>().0[..count];
    let (own, west, north, north_west) = (run(0), run(1), run(grid.stride), run(grid.stride + 1));
    let totals = quads_mut(totals, start, count);
    for index in 0..count {
        let upper = f32x4::transpose(own[index])[0] + f32x4::transpose(west[index])[1];
        totals[index] =
            (upper + (f32x4::transpose(north[index])[2] + f32x4::transpose(north_west[index])[3])).to_array();
    }
}
