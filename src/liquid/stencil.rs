//! The samples around a particle, and their bilinear weights.

use crate::grid::{GHOSTS, Grid};
use crate::simd::{quads_mut, sum, whole, zip_low_64};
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

#[inline(always)]
pub(super) fn lane<const LANE: usize>(vector: f32x4) -> f32x4 {
    f32x4::splat(vector.to_array()[LANE])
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
