//! Gives ink that was mixed from one palette the same mixture of another.

use super::{Dye, FULL, strong_ink, to_floats, to_pixel};
use crate::color::Color;
use crate::math::clamp;
use crate::simd::{sum, whole};
use wide::f32x4;

/// In levels of a channel. Ink this far from any mixture has a colour of its own, and keeps it.
const FOREIGN: f32 = 24.0;
const MOST_ROUNDS: usize = 32;

/// Red, green and blue from 0 to 255, and then 0.
fn hue_of(color: Color) -> f32x4 {
    strong_ink(color).0 * f32x4::new([1.0 / 128.0, 1.0 / 128.0, 1.0 / 128.0, 0.0])
}

/// Finds the shares of `palette` whose mixture is nearest to `hue`, and gives what that leaves over. Each round moves
/// a share from the colour that helps least to the one that helps most (Mitchell, Demyanov and Malozemov's method).
fn unmix(hue: f32x4, palette: &[f32x4], shares: &mut [f32]) -> f32x4 {
    // Where several mixtures would do, starting from the nearest colours picks one that varies smoothly with the hue.
    for (share, &color) in shares.iter_mut().zip(palette) {
        let distance = sum((hue - color) * (hue - color)) + 1e-3;
        *share = 1.0 / (distance * distance);
    }
    let (total, mut rest) = (shares.iter().sum::<f32>(), hue);
    for (share, &color) in shares.iter_mut().zip(palette) {
        *share /= total;
        rest -= color * *share;
    }
    for _ in 0..MOST_ROUNDS {
        let (mut best, mut worst) = ((0, f32::MIN), (0, f32::MAX));
        for (index, &color) in palette.iter().enumerate() {
            let help = sum(color * rest);
            best = if help > best.1 { (index, help) } else { best };
            worst = if help < worst.1 && shares[index] > 0.0 { (index, help) } else { worst };
        }
        if best.1 - worst.1 < 1.0 || sum(rest * rest) < 0.1 {
            break;
        }
        let way = palette[best.0] - palette[worst.0];
        let moved = ((best.1 - worst.1) / sum(way * way)).min(shares[worst.0]);
        shares[best.0] += moved;
        shares[worst.0] -= moved;
        rest -= way * moved;
    }
    rest
}

impl Dye {
    /// Each of `old` becomes the colour at its place in `new`, and is as much thicker as that is more opaque.
    #[inline(never)]
    pub fn recolor(&mut self, old: &[Color], new: &[Color]) {
        let palette: Vec<f32x4> = old.iter().map(|&color| hue_of(color)).collect();
        let mut shares = vec![0.0; old.len()];
        let mut convert = |hue: f32x4| {
            let rest = unmix(hue, &palette, &mut shares);
            let (mut mixed, mut opacities) = (f32x4::ZERO, [1e-3; 2]);
            for (index, &share) in shares.iter().enumerate() {
                let colors = [old[index], new[index % new.len()]];
                mixed += hue_of(colors[1]) * share;
                opacities = [0, 1].map(|age| opacities[age] + share * f32::from(colors[age].0[3]));
            }
            let belongs = clamp(2.0 - 2.0 * sum(rest * rest).sqrt() / FOREIGN, 0.0, 1.0);
            (mixed, belongs, 1.0 + (opacities[1] / opacities[0] - 1.0) * belongs)
        };
        // A picture has far fewer hues than pixels. Over three colours fill a volume, and hues are then grouped more coarsely.
        let coarse = if old.len() > 3 { 0x03_03_03 } else { 0 };
        let middle = |key: u32| {
            let is_in_group = |color: &&Color| u32::from_be_bytes(color.0) >> 8 & !coarse == key;
            hue_of(old.iter().find(is_in_group).copied().unwrap_or(Color::opaque(key | coarse & 0x02_02_02)))
        };
        let mut known = vec![(u32::MAX, (f32x4::ZERO, 0.0, 0.0)); 1 << 15];
        for y in self.occupied.rows() {
            let start = self.index(0, y);
            for pixel in self.pixels[start..][self.occupied.columns()].iter_mut().filter(|pixel| pixel[3] > 0) {
                let density = f32::from(pixel[3]);
                let hue = to_floats(*pixel) * (f32x4::new([255.0, 255.0, 255.0, 0.0]) / density);
                let [red, green, blue, _] = whole(hue).to_array();
                let key = (red << 16 | green << 8 | blue) & !coarse;
                let entry = &mut known[(key.wrapping_mul(0x9e37_79b1) >> 17) as usize];
                if entry.0 != key {
                    *entry = (key, convert(middle(key)));
                }
                let (mixed, belongs, thickening) = entry.1;
                let density = (density * thickening).min(FULL.into());
                let ink = (hue + (mixed - hue) * belongs + f32x4::new([0.0, 0.0, 0.0, 255.0])) * (density / 255.0);
                *pixel = to_pixel(ink.fast_max(f32x4::ZERO).fast_min(density.into()));
            }
        }
        self.shrink_to_ink(self.occupied);
        self.mass_correction.forget();
    }
}
