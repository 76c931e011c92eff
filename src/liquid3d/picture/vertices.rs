//! What is found for each vertex and blended across the faces: chiefly how much liquid the ray from the eye goes on through.

use super::field::{Field, ISO};
use super::look::Look;
use super::mesh::Mesh;
use super::props::Prop;
use super::relief::Relief;
use crate::liquid3d::layout::Sampler;
use crate::liquid3d::vector::Vec3x4;
use crate::simd::{LANES, lane, saturate};
use crate::view3d::camera::Camera;
use glam::Vec3;
use wide::f32x4;

/// Along each ray. They lie closer near its start, so that a thin sheet is measured too.
const SAMPLES: usize = 8;
/// The slopes that the particles' own grain gives to a surface at rest are less than this.
const GRAIN: f32 = 0.16;

#[derive(Clone, Copy, Default)]
pub(super) struct Shaded {
    /// As the camera projects it.
    pub place: f32x4,
    /// The normal, and the nearness.
    pub shape: f32x4,
    /// The share of the ray's way through the tank that is liquid, whether its end is, the froth, and the sunlight.
    pub inside: f32x4,
    /// A bit for each prop that its ray passes near.
    pub props: u64,
}

/// The way on of a ray that enters the liquid, and the cosine at which it came.
#[inline(always)]
pub(super) fn refracted(way: Vec3x4, normal: Vec3x4, bending: f32x4) -> (Vec3x4, f32x4) {
    let facing = (-way.dot(normal)).fast_max(f32x4::ZERO);
    let inside = (f32x4::ONE - bending * bending * (f32x4::ONE - facing * facing)).abs().sqrt();
    (way * bending + normal * (bending * facing - inside), facing)
}

/// How far a ray from within the tank goes until it meets a pane, for each axis.
#[inline(always)]
pub(super) fn reaches(from: Vec3x4, way: Vec3x4, extent: Vec3x4) -> Vec3x4 {
    let ahead = (way.zip(extent, |way, extent| extent & way.simd_gt(f32x4::ZERO)) - from).map(f32x4::abs);
    ahead.zip(way, |ahead, way| ahead / (way.abs() + 1e-6))
}

pub(super) struct Surroundings<'a> {
    pub field: &'a Field,
    pub relief: &'a Relief,
    pub props: &'a [Prop],
    pub look: &'a Look,
    pub camera: &'a Camera,
    pub down: Vec3,
    pub calm: f32,
    pub foam: f32,
}

impl Surroundings<'_> {
    #[inline(never)]
    pub fn shade(&self, mesh: &Mesh, shaded: &mut Vec<Shaded>) {
        let Self { field, relief, look, .. } = *self;
        let (density, last) = (Sampler::new(&field.layout, &field.values), mesh.positions.len() - 1);
        let [depths, froths, across, away] =
            [&relief.depth, &relief.froth, &relief.slopes[0], &relief.slopes[1]].map(|map| map.reader());
        shaded.clear();
        shaded.reserve(mesh.positions.capacity());
        for first in (0..=last).step_by(4) {
            let four = |list: &[f32x4]| {
                Vec3x4::gathered([
                    list[first],
                    list[last.min(first + 1)],
                    list[last.min(first + 2)],
                    list[last.min(first + 3)],
                ])
                .0
            };
            let (position, mut normal) = (four(&mesh.positions), four(&mesh.normals));
            let is_free = (LANES + first as f32).simd_lt(mesh.free_vertices as f32);
            if is_free.any() {
                let ripple = Vec3x4 { x: across.under(&position), y: f32x4::ZERO, z: away.under(&position) };
                normal = normal.mix((self.levelled(normal) - ripple).normalized(), f32x4::ONE & is_free);
            }
            let way = refracted((position - look.eye).normalized(), normal, look.bending).0;
            let chord = reaches(position, way, look.extent).least();
            let (wet_share, wet_end) = march(&density, &position, &(way * chord));

            let within = position + way * chord.fast_min(f32x4::splat(0.1));
            let sunk = (within.y + depths.under(&within) - 1.0).fast_max(f32x4::ZERO);
            let mut sunlight = saturate(f32x4::splat(1.3) / (sunk * 5.0 + 1.0) - 0.38);
            let below = (position.y + depths.under(&position) - 1.0).abs() & !is_free;
            let froth = froths.under(&position) * saturate(f32x4::ONE - below * 7.0) * self.foam;
            let mut near = [0; 4];
            for (number, prop) in self.props.iter().enumerate() {
                let slack = chord * 0.3 + 4.0 * field.layout.spacing();
                let lanes = prop
                    .hit(&(position - way * f32x4::splat(0.1)), &way, slack)
                    .map_or(0, |hit| hit.cover.simd_gt(f32x4::ZERO).to_bitmask());
                (0..4).for_each(|lane| near[lane] |= u64::from(lanes >> lane & 1) << number);
                sunlight *= f32x4::ONE - prop.shadow(&within) * look.shading * 0.7;
            }
            let (shapes, insides) = (
                normal.scattered(f32x4::ZERO),
                f32x4::transpose([wet_share, wet_end, froth * froth / (froth * froth + 0.6), sunlight]),
            );
            for (index, position) in mesh.positions[first..].iter().take(4).enumerate() {
                let place = self.camera.project(*position);
                let shape = shapes[index] + lane::<2>(place) * f32x4::new([0.0, 0.0, 0.0, 1.0]);
                shaded.push(Shaded { place, shape, inside: insides[index], props: near[index] });
            }
        }
    }

    /// Liquid at rest is level, so slight slopes there are only the particles' grain.
    #[inline(always)]
    fn levelled(&self, normal: Vec3x4) -> Vec3x4 {
        let (up, grain) = (Vec3x4::splat(-self.down), GRAIN * GRAIN * self.calm * self.down.length_squared() + 1e-9);
        let slope = (normal - up).dot(normal - up);
        up.mix(normal, slope / (slope + grain))
    }
}

/// The share of each of four lines that lies in liquid, and how much its end does.
#[inline(never)]
fn march(density: &Sampler, from: &Vec3x4, line: &Vec3x4) -> (f32x4, f32x4) {
    let (mut share, mut wet, mut reached) = (f32x4::ZERO, f32x4::ZERO, 0.0);
    for sample in 1..=SAMPLES {
        let end = (sample * (sample + 2)) as f32 / (SAMPLES * (SAMPLES + 2)) as f32;
        wet = saturate((density.at(*from + *line * f32x4::splat(0.5 * (reached + end))) - 0.5 * ISO) * 2.5);
        (share, reached) = (share + wet * (end - reached), end);
    }
    (share, wet)
}
