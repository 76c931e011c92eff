//! Draws what is too small for the mesh: lone drops of the liquid, and the whitewater.

use super::field::{Field, ISO};
use super::look::{Look, packed};
use crate::liquid3d::particles::Particles;
use crate::liquid3d::vector::{Vec3x4, lanes_of};
use crate::liquid3d::whitewater::WhitewaterParticle;
use crate::simd::{LANES, saturate};
use crate::view3d::camera::Camera;
use crate::view3d::canvas::Canvas;
use crate::view3d::pixels::{faded, over};
use glam::Vec3;
use wide::{f32x4, u32x4};

/// In heights: the radius of the least particle of whitewater and of the greatest.
const WHITEWATER_RADII: [f32; 2] = [0.0015, 0.0038];
/// In cells.
const DROP_RADIUS: f32 = 0.17;
/// In heights: whitewater that is this far behind what is seen is lost in the liquid.
const VISIBILITY: f32 = 0.3;

pub(super) struct Sprayer<'a> {
    pub canvas: &'a mut Canvas,
    pub camera: &'a Camera,
    pub look: &'a Look,
}

impl Sprayer<'_> {
    #[inline(never)]
    pub fn drops(&mut self, particles: &Particles, field: &Field, cell: f32) {
        let (locator, last) = (field.layout.locator(None), field.values.len() - 1);
        let middle = Vec3x4::splat(0.5 / field.layout.scale);
        let [body, shine] = [self.look.sunlit.mix(self.look.deep, f32x4::splat(0.25)), Vec3x4::splat(Vec3::ONE)]
            .map(|color| packed(color, f32x4::ONE));
        for (number, group) in particles.groups.iter().enumerate() {
            let voxels = locator.locate(group.position + middle).0.to_array();
            let at = |lane: usize| field.values[(voxels[lane] as usize).min(last)];
            let lone = saturate(f32x4::splat(3.0) - f32x4::new([at(0), at(1), at(2), at(3)]) * (3.3 / ISO))
                & particles.present(number);
            if lone.simd_eq(f32x4::ZERO).all() {
                continue;
            }
            for (lane, share) in lone.to_array().into_iter().enumerate().filter(|(_, share)| *share > 0.0) {
                let (place, radius) = (
                    self.camera.project(lanes_of(group.position.get(lane), 0.0)),
                    DROP_RADIUS * cell * share * self.camera.scale,
                );
                self.dot(place, radius, body, 0.8, 0.03);
                self.dot(place - f32x4::new([0.3, 0.35, 0.0, 0.0]) * radius, 0.42 * radius, shine, 0.85, 0.03);
            }
        }
    }

    #[inline(never)]
    pub fn whitewater(&mut self, whitewater: &[WhitewaterParticle], strength: f32) {
        let color = packed(self.look.sky.mix(Vec3x4::splat(Vec3::ONE), f32x4::HALF), f32x4::ONE);
        for particle in whitewater {
            let (life, size) = (particle.place.as_array()[3], particle.motion.as_array()[3].abs().min(1.0));
            let radius = (WHITEWATER_RADII[0] + size * size * size * (WHITEWATER_RADII[1] - WHITEWATER_RADII[0]))
                * self.camera.scale;
            self.dot(self.camera.project(particle.place), radius, color, (2.5 * life).min(0.8) * strength, VISIBILITY);
        }
    }

    /// A smooth disc, which fades as it goes `depth` behind what has been drawn.
    #[inline(never)]
    fn dot(&mut self, place: f32x4, radius: f32, color: u32x4, opacity: f32, depth: f32) {
        let ([x, y, nearness, _], canvas) = (place.to_array(), &mut *self.canvas);
        // One that is smaller than a pixel is fainter instead.
        let (opacity, reach) = (opacity.max(0.0) * (radius * radius / 0.36).min(1.0), radius.max(0.6) + 0.5);
        let (groups, fading) = (
            (x - reach + 0.5) as usize / 4..((x + reach + 3.5) as usize / 4).min(canvas.groups),
            self.camera.distance / depth,
        );
        for row in (y - reach + 0.5) as usize..((y + reach + 0.5) as usize).min(canvas.size.height) {
            let down = row as f32 + 0.5 - y;
            for group in groups.clone() {
                let (index, across) = (row * canvas.groups + group, LANES + (4.0 * group as f32 + 0.5 - x));
                let cover = saturate(f32x4::splat(reach) - (across * across + down * down).sqrt());
                let seen = saturate(f32x4::ONE - (canvas.nearness[index] - nearness) * fading);
                canvas.colors[index] = over(faded(color, cover * seen * seen * opacity), canvas.colors[index]);
            }
        }
    }
}
