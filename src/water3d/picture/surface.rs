//! The light on a pool's surface, worked out for four vertices at a time.

use super::pools::FAINTEST;
use super::sheet::Sheet;
use super::wall_mesh::Floor;
use super::{Painter, lit};
use crate::simd::saturate;
use crate::view3d::camera::vector;
use crate::view3d::canvas::Vertex;
use crate::view3d::lanes;
use wide::f32x4;

/// Trains of ripples: cycles for each voxel along `x` and along `z`, and cycles in a second.
pub(super) const RIPPLES: [[f32; 3]; 4] =
    [[0.047, 0.019, 0.61], [-0.058, 0.061, -0.47], [0.103, -0.052, 0.83], [0.021, 0.127, -0.71]];

impl Painter<'_> {
    /// Makes a vertex wherever two of the sheet's lines cross.
    #[inline(never)]
    pub(super) fn shade_surface(&self, floor: &Floor, sheet: &mut Sheet, time: f64) {
        let Sheet { width, samples, vertices, lines: [columns, rows] } = sheet;
        let ([left, _, near], bottom) = (floor.region.low, floor.region.high[1] as f32);
        // The slow waves that bend the ripples take two cycles to repeat.
        let phases = RIPPLES.map(|[_, _, pace]| 2.0 * (time * f64::from(pace) / 2.0).fract() as f32);
        // Lit as if from farther off, so that pools at all heights glint alike.
        let eye = self.camera.eye - self.camera.forward * (2.0 * self.camera.distance);
        for (&row, vertices) in rows.iter().zip(vertices.chunks_exact_mut(columns.len())) {
            for (columns, vertices) in columns.chunks(4).zip(vertices.chunks_mut(4)) {
                let (mut corners, mut x) = ([f32x4::ZERO; 8], [0.0; 4]);
                for (lane, &column) in columns.iter().enumerate() {
                    let pair = |row: usize| &samples[row * *width + column - 1..][..2];
                    (corners[lane], corners[4 + lane]) = corner_between(pair(row - 1), pair(row));
                    x[lane] = (left + column as i32 - 1) as f32;
                }
                let [depth, foam, sliding, _] = f32x4::transpose([corners[0], corners[1], corners[2], corners[3]]);
                let [slope_x, slope_z, ..] = f32x4::transpose([corners[4], corners[5], corners[6], corners[7]]);
                let z = (near + row as i32 - 1) as f32;
                let point = [f32x4::new(x), f32x4::splat(bottom) - depth, f32x4::splat(z)];
                let slope = rippled([slope_x, slope_z], point, &phases);
                let (shares, shine) = light_on([eye, self.light, self.glint], point, slope, depth, [foam, sliding]);
                let palette = &self.palette;
                let paints = [palette.rest, palette.deep, palette.shallow, palette.slide, palette.sky, palette.flash];
                for (lane, vertex) in vertices.iter_mut().enumerate() {
                    let share = |paint: usize| paints[paint] * shares[paint][lane];
                    let body = share(0) + share(1) + share(2) + share(3);
                    let place = self.camera.project(vector(x[lane], point[1].to_array()[lane], z));
                    let paint = lit(body, shares[6][lane]) + share(4) + share(5);
                    *vertex = Vertex { place: place + lanes(0.0, 0.0, 0.0, shine[lane]), paint };
                }
            }
        }
    }
}

/// How much each vertex takes of rest, deep, shallow, slide, sky and flash; how brightly the first four are
/// lit; and its shine.
#[inline(always)]
pub(super) fn light_on(
    [eye, lamp, mirrored]: [f32x4; 3],
    [x, y, z]: [f32x4; 3],
    [slope_x, slope_z]: [f32x4; 2],
    depth: f32x4,
    [foam, sliding]: [f32x4; 2],
) -> ([[f32; 4]; 7], [f32; 4]) {
    let one = f32x4::ONE;
    let along = |[x, y, z]: [f32x4; 3], direction: f32x4| {
        let direction = direction.to_array();
        x * direction[0] + y * direction[1] + z * direction[2]
    };
    let unit = |[x, y, z]: [f32x4; 3]| {
        let scale = one / (x * x + y * y + z * z).sqrt();
        [x * scale, y * scale, z * scale]
    };
    let (normal, eye) = (unit([-slope_x, -one, -slope_z]), eye.to_array());
    let view = unit([f32x4::splat(eye[0]) - x, f32x4::splat(eye[1]) - y, f32x4::splat(eye[2]) - z]);
    let facing = normal[0] * view[0] + normal[1] * view[1] + normal[2] * view[2];
    // A ripple's back is seen at a slant and mirrors the sky. Its front lets the eye into the deep.
    let slant = saturate((facing + view[1]) * -3.4 + 0.45);
    let glint = along(normal, mirrored) * facing * 2.0 - along(view, mirrored);
    let light = along(normal, lamp).fast_max(f32x4::ZERO) * 0.75 + 0.4;
    let (strength, thickness) = (saturate((depth - FAINTEST) * 1.3).sqrt(), depth / (depth + 5.0));

    // From the top layer down, each takes its share of what the ones above have left.
    let mut left = one;
    let mut take = |share: f32x4| {
        let taken = left * share;
        left -= taken;
        taken.to_array()
    };
    let flash = take((foam * 1.3).fast_min(f32x4::splat(0.9)));
    take(one - strength);
    let sky = take(((glint - 0.9) * 2.0).fast_max(f32x4::ZERO).fast_min(f32x4::splat(0.14)));
    take(f32x4::splat(0.34) - thickness * 0.27);
    let slide = take(sliding * 0.4);
    let shallow = take((slant * slant * 0.6 - thickness * 0.3 + 0.38).fast_min(one));
    let deep = take(thickness * 0.45);
    let shine = ((glint - 0.985) * 120.0).fast_max(f32x4::splat(-2.0)) + foam * 7.0 + (strength - 1.0) * 4.0;
    ([take(one), deep, shallow, slide, sky, flash, light.to_array()], shine.to_array())
}

/// The weighted mean of the four samples around a corner, and the slope of their depths along `x` and `z`.
#[inline(always)]
fn corner_between(near: &[f32x4], far: &[f32x4]) -> (f32x4, f32x4) {
    let weight = |sample: f32x4| sample.to_array()[3];
    let weighted = |sample: f32x4| sample * weight(sample);
    let total = weight(near[0]) + weight(near[1]) + weight(far[0]) + weight(far[1]) + 1e-9;
    let mean = (weighted(near[0]) + weighted(near[1]) + weighted(far[0]) + weighted(far[1])) / total;
    let above = |sample: f32x4| (sample - mean).to_array()[0] * weight(sample);
    let (rising, falling) = (above(far[1]) - above(near[0]), above(near[1]) - above(far[0]));
    (mean, (lanes(rising + falling, rising - falling, 0.0, 0.0) * 0.5))
}

/// Adds the ripples' slopes. Each train is bent by a slow copy of the one before, which hides their pattern.
#[inline(always)]
pub(super) fn rippled([mut slope_x, mut slope_z]: [f32x4; 2], [x, _, z]: [f32x4; 3], phases: &[f32; 4]) -> [f32x4; 2] {
    // A parabola's likeness of a sine, with one cycle for each whole number.
    let wave = |phase: f32x4| {
        let phase = phase - phase.round_ties_even();
        phase * (phase.abs() * -16.0 + 8.0)
    };
    // What the blur left of the voxels' jitter would flicker, so only steep slopes count in full.
    let steepness = slope_x * slope_x + slope_z * slope_z;
    let kept = (steepness + 0.003) / (steepness + 0.02);
    (slope_x, slope_z) = (slope_x * kept, slope_z * kept);
    let mut bend = wave(z * 0.023 - x * 0.011);
    for (&[across, along, _], &phase) in RIPPLES.iter().zip(phases) {
        let phase = x * across + z * along + phase;
        let height = wave(phase + bend * 0.3) * 0.4;
        slope_x += height * across;
        slope_z += height * along;
        bend = wave(phase * 0.5 + bend * 0.1);
    }
    [slope_x, slope_z]
}
