//! Draws the smoke wherever there is no liquid, and so in the bubbles too.

use super::bodies::Immersion;
use crate::dye::{Dye, FULL, to_floats};
use crate::geometry::Size;
use crate::math::clamp;
use crate::paint::{from_planes, repaint, to_planes};
use crate::simd::{LANES, clamp_lanes, saturate, whole};
use glam::Vec2;
use wide::f32x4;

/// `row` is kept for its buffer.
#[inline(never)]
pub(super) fn draw(frame: &mut [u32], size: Size, dye: &Dye, immersion: &Immersion, row: &mut Vec<f32x4>) {
    let (occupied, scale) =
        (dye.occupied, Vec2::from(dye.size.to_pixels([1.0; 2])) / Vec2::from(size.to_pixels([1.0; 2])));
    let corner = |x: usize, y: usize| (Vec2::new(x as f32, y as f32) / scale).into();
    let rect =
        size.rect().around(corner(occupied.left, occupied.top), corner(occupied.right, occupied.bottom), 1.0 / scale.y);
    let last = Vec2::from(dye.size.to_pixels([1.0; 2])) - 1.001;
    for y in rect.rows() {
        let down = clamp((y as f32 + 0.5) * scale.y - 0.5, 0.0, last.y);
        let pairs = dye.row(down as usize).iter().zip(dye.row(down as usize + 1));
        let (upper, lower) = ((1.0 - down.fract()) / f32::from(FULL), down.fract() / f32::from(FULL));
        row.clear();
        row.extend(pairs.map(|(&above, &below)| to_floats(above) * upper + to_floats(below) * lower));
        for (first, pixels) in
            rect.columns().step_by(4).zip(frame[y * size.width..][rect.left..size.width].chunks_mut(4))
        {
            let x = (LANES + (first as f32 + 0.5)) * scale.x;
            let across = clamp_lanes(x - 0.5, f32x4::ZERO, f32x4::splat(last.x));
            let (columns, fractions) = (whole(across.floor()).to_array(), (across - across.floor()).to_array());
            let at = |lane: usize| {
                let pair = &row[columns[lane] as usize..][..2];
                pair[0] + (pair[1] - pair[0]) * fractions[lane]
            };
            let [red, green, blue, alpha] = f32x4::transpose([at(0), at(1), at(2), at(3)]);
            if alpha.simd_gt(f32x4::splat(0.002)).any() {
                // The dye has two pixels to a node.
                let air =
                    saturate(0.5 - immersion.at(x * 0.5, (y as f32 + 0.5) * scale.y * 0.5) * (2.0 / scale.y)) * 255.0;
                repaint(pixels, |old| {
                    let below = to_planes(old);
                    let showing = below[3] * (1.0 - alpha * air * (1.0 / 255.0));
                    let total = alpha * air + showing;
                    let (own, other) = (air * 255.0 / (total + 1e-6), showing / (total + 1e-6));
                    from_planes([
                        red * own + below[0] * other,
                        green * own + below[1] * other,
                        blue * own + below[2] * other,
                        total,
                    ])
                });
            }
        }
    }
}
