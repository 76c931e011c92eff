//! How the ink lies on what is under it: thinned, as a wash on paper, or over a backdrop.

use super::planes::Group;
use crate::dye::FULL;
use crate::dye::noise::{hash, noise};
use crate::simd::splat_16;
use wide::i16x8;

/// The paper's grain repeats after this many pixels each way.
pub(super) const TILE: usize = 128;
/// How many halves of a coat make full ink. It is odd, so that full ink lies on no rim.
pub(super) const HALF_COATS: i16 = 11;

#[inline(always)]
fn share_of(share: f32) -> i16x8 {
    splat_16((share * f32::from(i16::MAX)) as i16)
}

#[inline(always)]
fn scaled([red, green, blue, alpha]: Group, share: i16x8) -> Group {
    [
        red.mul_scale_round(share),
        green.mul_scale_round(share),
        blue.mul_scale_round(share),
        alpha.mul_scale_round(share),
    ]
}

/// A tile of the paper's tooth, from 0 to 2¹⁵.
pub(super) fn tooth() -> Vec<i16> {
    let at = |place: usize| {
        // Mirrored, so that tiles meet.
        let point = [place % TILE, place / TILE].map(|at| at.min(TILE - at) as f32 / 2.3);
        ((0.6 * noise(point, 0.0) + 0.4 * hash((place as u32).wrapping_mul(0x9e37_79b1))) * 32767.0) as i16
    };
    (0..TILE * TILE).map(at).collect()
}

/// Thins a row to `opacity`. With `paper`, it lies in coats, and pigment gathers at the rim of each as it does when
/// watercolour dries. `tooth` is a row of the tile, and the groups begin with the `first` of the picture's row.
#[inline(never)]
pub(super) fn thin(groups: &mut [Group], opacity: f32, paper: f32, (tooth, first): (&[i16], usize)) {
    let (tooth, top) = (tooth.as_chunks::<8>().0, splat_16(i16::MAX));
    // Unless they are hidden from it, V8 works these out again for each pixel.
    let ((opacity, paper), one) = (std::hint::black_box((share_of(opacity), share_of(paper))), splat_16(1 << 13));
    for (index, group) in groups.iter_mut().enumerate() {
        let tooth = tooth.get((first + index) % (TILE / 8)).map_or(i16x8::ZERO, |&tooth| i16x8::new(tooth));
        // How far through its coat a pixel is. The tooth roughens the rims.
        let depth: i16x8 = ((group[3] >> 1) * splat_16(HALF_COATS) + (tooth >> 4)) & top;
        let (rising, left): (i16x8, i16x8) = (depth.min(splat_16(1023)) << 5, top - depth);
        let square = left.mul_scale_round(left);
        let sixth = square.mul_scale_round(square).mul_scale_round(square);
        let rim = rising.mul_scale_round((left >> 1) + (sixth >> 1));
        let kept: i16x8 = top - ((top - rim) >> 2) - (tooth >> 3);
        // A little pigment goes a long way: density d covers 1 − (1 − d)³. This is a quarter of the gain in that.
        let bare = top - group[3];
        let gain: i16x8 = (bare >> 2) + (bare.mul_scale_round(bare) >> 2) + one;
        let gain = gain.mul_scale_round(kept);
        let quarter = scaled(*group, ((gain - one).mul_scale_round(paper) + one).mul_scale_round(opacity));
        *group = quarter.map(|plane| plane.min(splat_16(FULL / 4)) << 2);
    }
}

/// Lays ink over a stretch of the backdrop. With `reveal`, the ink is not seen, and that share of the backdrop shows
/// only through it. `ink` may be shorter, and the rest then has none.
#[inline(never)]
pub(super) fn lay_on(backdrop: &mut [Group], ink: &[Group], reveal: f32) {
    let (hidden, full, top) = (share_of(reveal), splat_16(FULL), splat_16(i16::MAX));
    for (index, under) in backdrop.iter_mut().enumerate() {
        let ink = ink.get(index).copied().unwrap_or_default();
        let bare: i16x8 = (full - ink[3]).max(i16x8::ZERO);
        let bare: i16x8 = bare + (bare >> 8);
        if reveal > 0.0 {
            *under = scaled(*under, top - bare.mul_scale_round(hidden));
        } else {
            let seen = scaled(*under, bare);
            *under = [0, 1, 2, 3].map(|plane| ink[plane].saturating_add(seen[plane]).min(full));
        }
    }
}
