//! What the kernels need beyond `wide`: runs of vectors, and shuffles that wasm does in one instruction.

use crate::geometry::Size;
use wide::{f32x4, i16x8, i32x4, u8x16, u32x4};

/// `count` vectors from `start`. Runs cut to one count let a loop over them drop its bounds checks.
#[inline(always)]
pub(crate) fn quads(values: &[f32], start: usize, count: usize) -> &[[f32; 4]] {
    &values[start..].as_chunks().0[..count]
}

#[inline(always)]
pub(crate) fn quads_mut(values: &mut [f32], start: usize, count: usize) -> &mut [[f32; 4]] {
    &mut values[start..].as_chunks_mut().0[..count]
}

#[inline(never)]
fn check_quads(length: usize, start: usize, count: usize) {
    assert!(start <= length && count <= (length - start) / 4);
}

/// The same as `quads` for a long run, with the check in one place. There are hundreds of runs, so that makes the wasm smaller.
#[inline(always)]
pub(crate) fn far_quads(values: &[f32], start: usize, count: usize) -> &[[f32; 4]] {
    check_quads(values.len(), start, count);
    // SAFETY: the run lies in `values`, as has just been checked.
    unsafe { std::slice::from_raw_parts(values.as_ptr().add(start).cast(), count) }
}

#[inline(always)]
pub(crate) fn far_quads_mut(values: &mut [f32], start: usize, count: usize) -> &mut [[f32; 4]] {
    check_quads(values.len(), start, count);
    // SAFETY: as above.
    unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().add(start).cast(), count) }
}

#[inline(always)]
pub(crate) fn load(quad: [f32; 4]) -> f32x4 {
    f32x4::new(quad)
}

/// Adds the lanes in one order, which `reduce_add` does not do on every platform.
#[inline(always)]
pub(crate) fn sum(vector: f32x4) -> f32 {
    let [first, second, third, fourth] = vector.to_array();
    (first + second) + (third + fourth)
}

/// The greatest lane, and at least 0.
#[inline(always)]
pub(crate) fn greatest_lane(vector: f32x4) -> f32 {
    vector.to_array().iter().fold(0.0, |most, &lane| lane.max(most))
}

/// Defines a function that picks lanes from two vectors laid end to end.
macro_rules! shuffle {
    ($name:ident, $lane:ty, $count:literal, $instruction:ident, [$($index:literal),*]) => {
        #[inline(always)]
        pub(crate) fn $name<Vector: bytemuck::Pod>(first: Vector, second: Vector) -> Vector {
            #[cfg(target_feature = "simd128")]
            let picked = {
                let (first, second) = (bytemuck::cast(first), bytemuck::cast(second));
                core::arch::wasm32::$instruction::<$($index),*>(first, second)
            };
            #[cfg(not(target_feature = "simd128"))]
            let picked = {
                let lanes: [$lane; 2 * $count] = bytemuck::cast([first, second]);
                [$(lanes[$index]),*]
            };
            bytemuck::cast(picked)
        }
    };
}

shuffle!(zip_low_32, u32, 4, i32x4_shuffle, [0, 4, 1, 5]);
shuffle!(zip_high_32, u32, 4, i32x4_shuffle, [2, 6, 3, 7]);
shuffle!(evens_32, u32, 4, i32x4_shuffle, [0, 2, 4, 6]);
shuffle!(odds_32, u32, 4, i32x4_shuffle, [1, 3, 5, 7]);
shuffle!(shifted, u32, 4, i32x4_shuffle, [3, 4, 5, 6]);
shuffle!(shifted_back, u32, 4, i32x4_shuffle, [1, 2, 3, 4]);
shuffle!(zip_low_16, u16, 8, i16x8_shuffle, [0, 8, 1, 9, 2, 10, 3, 11]);
shuffle!(zip_high_16, u16, 8, i16x8_shuffle, [4, 12, 5, 13, 6, 14, 7, 15]);
shuffle!(zip_low_64, u64, 2, i64x2_shuffle, [0, 2]);
shuffle!(zip_high_64, u64, 2, i64x2_shuffle, [1, 3]);
shuffle!(halves, u16, 8, i16x8_shuffle, [0, 9, 2, 11, 4, 13, 6, 15]);

#[inline(always)]
pub(crate) fn spread<const LANE: usize>(vector: i32x4) -> i32x4 {
    i32x4::splat(vector.to_array()[LANE])
}

/// Loads that land anywhere in an array, for the gathers of advection, where a bounds check each would be felt.
/// The indices are clamped four at a time instead.
pub(crate) struct Gather<'a, Item> {
    items: &'a [Item],
    stride: usize,
    last: u32x4,
}

/// Where a read is, as [`Gather::clamp`] has made it safe for the gather that it came from.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(crate) struct Place(u32);

impl<'a, Item: bytemuck::Pod> Gather<'a, Item> {
    /// Reads may reach `ROWS` rows down from an index.
    const ROWS: usize = 4;

    #[inline(always)]
    pub fn new(items: &'a [Item], stride: usize) -> Self {
        let reach = (Self::ROWS - 1) * stride + 16 / size_of::<Item>();
        Self { items, stride, last: u32x4::splat(items[reach..].len() as u32) }
    }

    /// The place of the first item. Where an address fits a lane, a place is one, which spares each read a sum.
    #[inline(always)]
    fn origin(&self) -> usize {
        if usize::BITS == 32 { self.items.as_ptr().addr() } else { 0 }
    }

    #[inline(always)]
    pub fn clamp(&self, indices: u32x4) -> [Place; 4] {
        let offsets = indices.min(self.last) << size_of::<Item>().ilog2();
        let [first, second, third, fourth] = (offsets + u32x4::splat(self.origin() as u32)).to_array();
        [Place(first), Place(second), Place(third), Place(fourth)]
    }

    /// For four indices, blends the four floats there with those a row below by `down`. Gives the first of each, then the
    /// second of each, and so on.
    #[inline(always)]
    pub fn blend_rows(&self, indices: u32x4, down: f32x4) -> [f32x4; 4] {
        let (places, down) = (self.clamp(indices), down.to_array());
        let blended = |lane: usize| {
            // SAFETY: the place is from this gather.
            let (upper, lower): (f32x4, f32x4) =
                unsafe { (self.read::<0, _>(places[lane]), self.read::<1, _>(places[lane])) };
            upper + (lower - upper) * down[lane]
        };
        f32x4::transpose([blended(0), blended(1), blended(2), blended(3)])
    }

    /// For four indices: the floats there, those after them, those a row below, and those after these.
    #[inline(always)]
    pub fn squares(&self, indices: u32x4) -> [f32x4; 4] {
        let places = self.clamp(indices);
        // SAFETY: the place is from this gather.
        let square =
            |lane: usize| unsafe { zip_low_64(self.read::<0, _>(places[lane]), self.read::<1, _>(places[lane])) };
        f32x4::transpose([square(0), square(1), square(2), square(3)])
    }

    /// The 16 bytes at `ROW` rows below a place.
    ///
    /// # Safety
    /// `place` came from this gather's `clamp`.
    #[inline(always)]
    pub unsafe fn read<const ROW: usize, Vector: bytemuck::Pod>(&self, place: Place) -> Vector {
        const { assert!(ROW < Self::ROWS && size_of::<Vector>() == 16 && size_of::<Item>().is_power_of_two()) };
        let offset = (place.0 as usize).wrapping_sub(self.origin());
        // SAFETY: `new` left room for this reach beyond the last place that `clamp` gives, and any bits are a `Vector`.
        unsafe { self.items.as_ptr().byte_add(offset).add(ROW * self.stride).cast::<Vector>().read_unaligned() }
    }
}

/// The lanes, which must be whole numbers below 2²³, as integers. A wasm conversion costs several instructions more.
#[inline(always)]
pub(crate) fn whole(vector: f32x4) -> u32x4 {
    bytemuck::cast::<_, u32x4>(vector + 8_388_608.0) & u32x4::splat(0x7f_ffff)
}

/// Rounds lanes of either sign, below 2²² in size, in the same way.
#[inline(always)]
pub(crate) fn rounded(vector: f32x4) -> i32x4 {
    const SHIFT: f32x4 = f32x4::splat(12_582_912.0);
    bytemuck::cast::<_, i32x4>(vector + SHIFT) - bytemuck::cast::<_, i32x4>(SHIFT)
}

#[inline(always)]
pub(crate) fn clamp_lanes(vector: f32x4, low: f32x4, high: f32x4) -> f32x4 {
    vector.fast_max(low).fast_min(high)
}

#[inline(always)]
pub(crate) fn saturate(vector: f32x4) -> f32x4 {
    clamp_lanes(vector, f32x4::ZERO, f32x4::ONE)
}

#[inline(always)]
pub(crate) fn mix(from: f32x4, to: f32x4, share: f32) -> f32x4 {
    from + (to - from) * share
}

/// Of shares from 0 to 1.
#[inline(always)]
pub(crate) fn smoothstep_lanes(shares: f32x4) -> f32x4 {
    shares * shares * (f32x4::splat(3.0) - shares - shares)
}

#[inline(always)]
pub(crate) fn lane<const LANE: usize>(vector: f32x4) -> f32x4 {
    f32x4::splat(vector.to_array()[LANE])
}

pub(crate) const LANES: f32x4 = f32x4::new([0.0, 1.0, 2.0, 3.0]);

/// `splat` fills its lanes in a loop, and for eight or more that stays a loop through memory in a build for size.
#[inline(always)]
pub(crate) fn splat_16(lane: i16) -> i16x8 {
    bytemuck::cast(u32x4::splat(u32::from(lane as u16) * 0x1_0001))
}

#[inline(always)]
pub(crate) fn splat_8(lane: u8) -> u8x16 {
    bytemuck::cast(splat_16(i16::from_le_bytes([lane, lane])))
}

/// Four lanes, in the low half of a vector whose high half is of no account.
#[inline(always)]
pub(crate) fn low_half(lanes: [i16; 4]) -> i16x8 {
    let bits: u64 = bytemuck::cast(lanes);
    bytemuck::cast(wide::u64x2::new([bits, bits]))
}

/// Blends an image at four points, or at the nearest ones in it. A pixel is `DEPTH` floats, of which this reads the first.
#[inline(always)]
pub(crate) fn bilinear<const DEPTH: usize>(image: &[f32], size: Size, x: f32x4, y: f32x4) -> f32x4 {
    let x = clamp_lanes(x, f32x4::ZERO, f32x4::splat(size.width as f32 - 1.01));
    let y = clamp_lanes(y, f32x4::ZERO, f32x4::splat(size.height as f32 - 1.01));
    let (left, top, below) = (x.floor(), y.floor(), DEPTH * size.width);
    let starts = (whole(top) * u32x4::splat(size.width as u32) + whole(left)).to_array();
    let corners = |lane: usize| {
        let near = &image[DEPTH * starts[lane] as usize..][..below + DEPTH + 1];
        f32x4::new([near[0], near[DEPTH], near[below], near[below + DEPTH]])
    };
    let [first, second, third, fourth] = f32x4::transpose([corners(0), corners(1), corners(2), corners(3)]);
    let (upper, lower) = (first + (second - first) * (x - left), third + (fourth - third) * (x - left));
    upper + (lower - upper) * (y - top)
}

/// Runs a statement for each of four lanes. A build for size would keep a loop, and so the vectors in memory.
macro_rules! each_lane {
    ($lane:ident => $body:expr) => {{
        each_lane!(@ $lane, $body, 0 1 2 3)
    }};
    (@ $lane:ident, $body:expr, $($index:literal)*) => {{
        $({
            let $lane: usize = $index;
            $body;
        })*
    }};
}

pub(crate) use each_lane;
