//! What the kernels need beyond `wide`: runs of vectors, and shuffles that wasm does in one instruction.

use wide::f32x4;

/// `count` vectors from `start`. Runs cut to one count let a loop over them drop its bounds checks.
#[inline(always)]
pub(crate) fn quads(values: &[f32], start: usize, count: usize) -> &[[f32; 4]] {
    &values[start..].as_chunks().0[..count]
}

#[inline(always)]
pub(crate) fn quads_mut(values: &mut [f32], start: usize, count: usize) -> &mut [[f32; 4]] {
    &mut values[start..].as_chunks_mut().0[..count]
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
