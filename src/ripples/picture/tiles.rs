//! The option `tiles`.

use crate::geometry::Size;
use crate::math::clamp;
use crate::paint::over;
use wide::f32x4;

/// In tiles: the width of the grout. It has this much white in it, and a tile differs from the next by this much.
const GROUT: [f32; 3] = [0.055, 0.2, 0.06];

/// Over pixels that are all of one colour. `side` is in pixels. A joint runs through the picture's centre each way.
pub(super) fn lay(pixels: &mut [u32], size: Size, side: f32) {
    let locate = |pixel: usize, count: usize| {
        let place = (pixel as f32 + 0.5 - count as f32 / 2.0) / side + 4096.0;
        let from_joint = place.fract().min(1.0 - place.fract());
        (place as u32, clamp((GROUT[0] / 2.0 - from_joint) * side + 0.5, 0.0, 1.0))
    };
    let columns: Vec<_> = (0..size.width).map(|x| locate(x, size.width)).collect();
    for (y, row) in pixels.chunks_exact_mut(size.width).enumerate() {
        let ((down, row_grout), mut last) = (locate(y, size.height), ((0, 0.0), 0));
        for (pixel, &column @ (across, grout)) in row.iter_mut().zip(&columns) {
            if column != last.0 {
                let hash =
                    (across.wrapping_mul(0x9e37_79b1) ^ down.wrapping_mul(0x85eb_ca6b)).wrapping_mul(0xc2b2_ae35) >> 24;
                let glazed = over(*pixel, f32x4::new([0.0, 0.1, 0.3, 1.0]), GROUT[2] * hash as f32 / 255.0);
                last = (column, over(glazed, f32x4::ONE, GROUT[1] * grout.max(row_grout)));
            }
            *pixel = last.1;
        }
    }
}
