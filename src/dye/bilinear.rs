//! Bilinear blends of ink in fixed point, four pixels at a time: the hottest loops in Plash.
//!
//! A pixel becomes Σ weight · ink over the 2×2 block around its departure point, the point that the flow traces it back
//! to. The weights add up to [`WHOLE`], less the fade.

use super::{FULL, Pixel, pitch_of};
use crate::geometry::{Rect, Size};
use crate::simd::{
    Gather, LANES, Place, clamp_lanes, halves, load, quads, splat_16, spread, whole, zip_high_16, zip_low_16,
};
use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4};

const WEIGHT_BITS: i32 = 14;
pub(super) const WHOLE: i32 = 1 << WEIGHT_BITS;
/// A float from this up has steps of 1/256. So its lowest byte is a coordinate's fraction, and the next two its pixel.
const FIXED_POINT: f32 = 32768.0;

/// For each axis, how far back the rows of nodes above and below a row of pixels trace.
type Traces = [[Vec<f32>; 2]; 2];

/// What is the same for every pixel of a step.
pub(super) struct Pass {
    /// The pixels that ink can reach.
    pub work: Rect,
    /// In pixels: no trace is longer.
    pub reach: f32,
    /// How many rows above its old self a new row is written: see [`super::sheet`].
    pub rise: usize,
    pub pitch: usize,
    /// For each axis, the first and the last pixel that a trace may end at. Past an open edge that is a blank one.
    pub limits: [[f32; 2]; 2],
    /// The sum of a blend's weights, and what the mass correction adds to it for ink that moves a pixel or more.
    pub weight: i32,
    pub gain: f32,
    /// Added to a blend before it is rounded down.
    pub rounding: i32,
}

impl Pass {
    /// For reading the row `y` of an image that stays where it is, and does not fade.
    pub fn in_place(size: Size, y: usize) -> Self {
        let limits = [size.width, size.height].map(|pixels| [0.0, pixels as f32 - 1.0]);
        let (work, pitch) = (size.rect(), pitch_of(size));
        Self { work, reach: 0.0, rise: y + 2, pitch, limits, weight: WHOLE, gain: 0.0, rounding: 0 }
    }
}

/// The blocks of four pixels, one in each lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Stencils {
    top_left: [Place; 4],
    /// The weights of a block's two columns: the upper pixel's in a lane's low half, the lower one's in its high half.
    left: i32x4,
    right: i32x4,
    total: i32x4,
}

impl Stencils {
    /// Shares out the total by fractions in 256ths. Each share is split off by subtraction, so none is lost to rounding.
    #[inline(always)]
    fn set_weights(&mut self, across: i32x4, down: i32x4) {
        let lower = dot(self.total, down) >> 8;
        let upper = self.total - lower;
        self.right = halves(dot(upper, across) >> 8, dot(lower, across) << 8);
        self.left = (upper | (lower << 16)) - self.right;
    }

    /// # Safety
    /// [`find_stencils`] made them from this same gather.
    #[inline(always)]
    unsafe fn blend<const LANE: usize>(&self, source: &Gather<Pixel>, rounding: i32x4) -> i32x4 {
        // SAFETY: the caller's promise. Each read is two pixels side by side.
        let (upper, lower): (i16x8, i16x8) =
            unsafe { (source.read::<0, _>(self.top_left[LANE]), source.read::<1, _>(self.top_left[LANE])) };
        let (left, right) = (zip_low_16(upper, lower), zip_high_16(upper, lower));
        (dot(left, spread::<LANE>(self.left)) + dot(right, spread::<LANE>(self.right)) + rounding) >> WEIGHT_BITS
    }
}

/// Low halves multiplied, plus high halves multiplied, in each 32-bit lane: the cheapest integer product there is.
#[inline(always)]
fn dot(first: impl bytemuck::Pod, second: i32x4) -> i32x4 {
    cast::<_, i16x8>(first).dot(cast(second))
}

/// Sets the sum of each pixel's weights. It serves all the rows of pixels in a row of cells.
#[inline(never)]
pub(super) fn find_totals([[above_x, _], [above_y, _]]: &Traces, pass: &Pass, stencils: &mut [Stencils]) {
    let (count, weight, gain) = (stencils.len(), pass.weight as f32, pass.gain);
    let (trace_x, trace_y) = (quads(above_x, pass.work.left, count), quads(above_y, pass.work.left, count));
    for index in 0..count {
        let motion = (load(trace_x[index]).abs() + load(trace_y[index]).abs()).fast_min(f32x4::ONE);
        stencils[index].total = cast(whole(motion * gain + weight));
    }
}

/// Finds the blocks for the row `y`, which lies `down` of the way between the rows of `traces`.
///
/// Blends read in an order that no prefetcher can guess, and wasm has no prefetch instruction. So this loop, which waits
/// for no memory itself, touches the `upcoming` row before any trace reaches it.
#[inline(never)]
pub(super) fn find_stencils(
    (source, upcoming): (&Gather<Pixel>, &[Pixel]),
    traces: &Traces,
    (y, down): (usize, f32),
    pass: &Pass,
    stencils: &mut [Stencils],
) {
    let (count, left) = (stencils.len(), pass.work.left);
    let run = |axis: usize, side: usize| quads(&traces[axis][side], left, count);
    let (above_x, below_x, above_y, below_y) = (run(0, 0), run(0, 1), run(1, 0), run(1, 1));
    // Where the picture's first pixel lies in `source`, which begins in the blank column, `rise` − 1 rows above `y`.
    let origin = [FIXED_POINT + 1.0, FIXED_POINT + (pass.rise - 1) as f32 - y as f32];
    let limit = |axis: usize, side: usize| f32x4::splat(origin[axis] + pass.limits[axis][side]);
    let (low_x, high_x, low_y, high_y) = (limit(0, 0), limit(0, 1), limit(1, 0), limit(1, 1));
    let (mut own_x, own_y) = (LANES + (origin[0] + left as f32), f32x4::splat(origin[1] + y as f32));
    let (one_and_pitch, fraction) = (i32x4::splat((pass.pitch as i32) << 16 | 1), i32x4::splat(0xff));
    let (upcoming, mut touched) = (&upcoming.as_chunks::<4>().0[..count], 0);
    // V8 would build this constant anew on each round.
    let four = std::hint::black_box(f32x4::splat(4.0));
    for index in 0..count {
        touched |= upcoming[index][0][0];
        let trace_x = load(above_x[index]) + (load(below_x[index]) - load(above_x[index])) * down;
        let trace_y = load(above_y[index]) + (load(below_y[index]) - load(above_y[index])) * down;
        let x: i32x4 = cast(clamp_lanes(own_x + trace_x, low_x, high_x));
        let y: i32x4 = cast(clamp_lanes(own_y + trace_y, low_y, high_y));
        stencils[index].set_weights(x & fraction, y & fraction);
        let column_and_row: i32x4 = halves(x >> 8, y << 8);
        stencils[index].top_left = source.clamp(cast(dot(column_and_row, one_and_pitch)));
        own_x += four;
    }
    std::hint::black_box(touched);
}

/// Blends a stretch of a row, ignoring walls.
///
/// # Safety
/// [`find_stencils`] made the stencils from this same gather.
#[inline(never)]
pub(super) unsafe fn blend_row(source: &Gather<Pixel>, stencils: &[Stencils], rounding: i32, row: &mut [Pixel]) {
    let (full, rounding) = (splat_16(FULL), i32x4::splat(rounding));
    let row = &mut row.as_chunks_mut::<4>().0[..stencils.len()];
    let pack = |first: i32x4, second: i32x4| i16x8::from_i32x8_saturate(cast([first, second])).min(full).to_array();
    for index in 0..stencils.len() {
        let (stencils, pairs): (_, &mut [[i16; 8]; 2]) = (&stencils[index], bytemuck::cast_mut(&mut row[index]));
        // SAFETY: the caller's promise. Two stores keep V8 from making all the loads first and running out of registers.
        unsafe {
            pairs[0] = pack(stencils.blend::<0>(source, rounding), stencils.blend::<1>(source, rounding));
            pairs[1] = pack(stencils.blend::<2>(source, rounding), stencils.blend::<3>(source, rounding));
        }
    }
}
