//! Caustics: an even sheet of rays is cast row by row, and each ray is added to a map where it lands.

use crate::geometry::Size;
use crate::simd::{each_lane, load, quads, quads_mut, shifted, whole};
use wide::{f32x4, u32x4};

/// The share of a floor's light that comes straight from the sun, and the most that it is brightened by.
pub(crate) const DIRECT: f32 = 0.62;
pub(crate) const BRIGHTEST: f32 = 2.6;

#[derive(Default)]
pub(crate) struct Photons {
    /// For each texel, the shares of the rays that have landed just past its centre: its own, that of the next, and those
    /// of the two below. So a ray is one addition.
    landed: Vec<f32x4>,
    /// For each four rays of a row: where they land, and those shares.
    rays: Vec<(u32x4, [f32x4; 4])>,
    /// Where the last two rows of rays land, along each axis.
    ends: [[Vec<f32>; 2]; 2],
}

impl Photons {
    /// For a map whose width is a multiple of four. `aim` writes where a row's rays land, in texels within the map.
    #[inline(always)]
    pub fn cast(&mut self, Size { width, height }: Size, mut aim: impl FnMut(usize, &mut [Vec<f32>; 2])) {
        self.landed.resize(width * height, f32x4::ZERO);
        self.rays.resize(width / 4, Default::default());
        self.ends.iter_mut().flatten().for_each(|ends| ends.resize(width + 4, 0.0));
        for y in 0..height {
            self.ends.swap(0, 1);
            let [before, latest] = &mut self.ends;
            aim(y, latest);
            latest.iter_mut().for_each(|ends| ends[width] = ends[width - 1]);
            share_out([latest, latest], 0, width, &mut self.rays);
            land(&self.rays, &mut self.landed);
            // Those alone would make a moiré with the texels wherever they spread out. A ray between each four cancels that.
            if y > 0 {
                share_out([before, latest], 1, width, &mut self.rays);
                land(&self.rays, &mut self.landed);
            }
        }
    }

    /// Sums the shares into what a floor's bytes are multiplied by, and leaves them empty for the next frame.
    #[inline(never)]
    pub fn gather(&mut self, width: usize, values: &mut [f32]) {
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
