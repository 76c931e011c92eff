//! The camera and the rasteriser of both three-dimensional engines.

pub(crate) mod camera;
pub(crate) mod canvas;
pub(crate) mod pixels;
mod scan;

use wide::f32x4;

#[inline(always)]
pub(crate) const fn lanes(first: f32, second: f32, third: f32, fourth: f32) -> f32x4 {
    f32x4::new([first, second, third, fourth])
}
