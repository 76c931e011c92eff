//! The colours and the lamps of one picture. Colours go from 0 to 1, as a screen has them.

use crate::color::Color;
use crate::liquid3d::options::Options;
use crate::liquid3d::vector::{Vec3x4, point_of};
use crate::math::lerp;
use crate::simd::{LANES, saturate, whole};
use crate::view3d::camera::Camera;
use glam::Vec3;
use wide::{f32x4, u32x4};

/// The way that sunlight goes, which throws the shadows.
pub(super) const SUN: Vec3 = Vec3::new(0.224, 0.966, 0.129);
/// In heights: so much liquid in front of white has the liquid's own colour.
const TRUE_THICKNESS: f32 = 0.72;
/// Per height: the light that it scatters, which is all that shows of it on black.
const SCATTERING: f32 = 1.05;
/// In heights: the side of a tile, roughly.
const TILE: f32 = 0.125;

pub(super) struct Look {
    pub eye: Vec3x4,
    pub extent: Vec3x4,
    /// In heights: what a pixel spans in the middle of the tank.
    pub pixel: f32x4,
    /// Air's refractive index over the liquid's.
    pub bending: f32x4,
    pub shading: f32x4,
    /// Per height.
    pub absorption: Vec3x4,
    pub scattering: f32x4,
    /// The scattered light where the liquid is deep and where the sun is on it.
    pub deep: Vec3x4,
    pub sunlit: Vec3x4,
    pub sky: Vec3x4,
    /// Toward the lamp behind the viewer, and the axes of a window beyond the tank. Both turn with the camera.
    pub key: Vec3x4,
    pub window: [Vec3x4; 3],
    pub floor: Vec3x4,
    pub floor_opacity: f32x4,
    /// Along x and z: tiles to a height, and how sharp the joints between them are.
    tiles: [f32x4; 2],
    sharpness: [f32x4; 2],
    /// The way through the first pixel, and what a pixel across and down adds.
    ways: [Vec3; 3],
}

pub(super) fn channels(Color([red, green, blue, alpha]): Color) -> (Vec3, f32) {
    (Vec3::new(red.into(), green.into(), blue.into()) / 255.0, f32::from(alpha) / 255.0)
}

impl Look {
    #[inline(never)]
    pub fn new(options: &Options, camera: &Camera) -> Self {
        let ((color, strength), (floor, floor_opacity)) =
            (channels(options.common.colors[0]), channels(options.floor_color));
        let ([right, down, forward], extent) =
            ([camera.right, camera.down, camera.forward].map(point_of), options.layout.extent);
        let (ahead, focal) = (Vec3::new(forward.x, 0.0, forward.z).normalize(), camera.scale * camera.distance);
        // Level liquid just misses the window, so that it is the waves that catch it.
        let window = ((forward + down * 0.55) * Vec3::new(1.0, -1.0, 1.0) - right * 0.2).normalize();
        let across = (right - window * window.dot(right)).normalize();
        let tiles = [extent.x, extent.z].map(|length| (length / TILE).round_ties_even().max(1.0) / length);
        // A joint is about a pixel wide, however it is foreshortened.
        let slant = |axis: usize| lerp(1.0, forward.y.max(0.25), ahead[axis] * ahead[axis]);
        Self {
            eye: Vec3x4::splat(point_of(camera.eye)),
            extent: Vec3x4::splat(extent),
            pixel: (1.0 / camera.scale).into(),
            bending: (1.0 / (1.0 + options.refraction / 3.0)).into(),
            shading: options.shading.into(),
            absorption: Vec3x4::splat(
                color.map(|channel| -libm::logf(channel.max(0.03))) * (strength / TRUE_THICKNESS),
            ),
            scattering: (SCATTERING * strength).into(),
            deep: Vec3x4::splat(color * color.lerp(Vec3::ONE, 0.25) * 0.72),
            sunlit: Vec3x4::splat(color.lerp(color.map(f32::sqrt), 0.55)),
            sky: Vec3x4::splat(color.lerp(Vec3::ONE, 0.75)),
            key: Vec3x4::splat((Vec3::NEG_Y * 1.1 - right * 0.6 - ahead * 0.55).normalize()),
            window: [window, across, window.cross(across)].map(Vec3x4::splat),
            floor: Vec3x4::splat(floor),
            floor_opacity: floor_opacity.into(),
            tiles: tiles.map(f32x4::splat),
            sharpness: [(0, 0), (1, 2)]
                .map(|(which, axis)| (0.62 * camera.scale * slant(axis) / tiles[which]).min(36.0).into()),
            ways: [
                forward + (right * (0.5 - camera.middle[0]) + down * (0.5 - camera.middle[1])) / focal,
                right / focal,
                down / focal,
            ],
        }
    }

    /// The way from the eye through each of a row's groups of four pixels, for a unit of depth.
    #[inline(always)]
    pub fn row(&self, y: usize) -> impl Fn(usize) -> Vec3x4 + use<> {
        let step = Vec3x4::splat(self.ways[1]);
        let first = Vec3x4::splat(self.ways[0] + self.ways[2] * y as f32) + step * LANES;
        move |group| first + step * f32x4::splat((4 * group as i32) as f32)
    }

    /// How bright the tiles are at four points of the floor.
    #[inline(always)]
    pub fn tiling(&self, x: f32x4, z: f32x4) -> f32x4 {
        let (x, z) = (x * self.tiles[0], z * self.tiles[1]);
        let joint = |place: f32x4, sharpness: f32x4| (place - place.round_ties_even()).abs() * sharpness;
        joint(x, self.sharpness[0]).fast_min(joint(z, self.sharpness[1])).fast_min(f32x4::ONE) * 0.24 + 0.76
    }
}

/// Four pixels, from colours that are premultiplied by `alpha`.
#[inline(always)]
pub(super) fn packed(color: Vec3x4, alpha: f32x4) -> u32x4 {
    let (alpha, full) = (saturate(alpha), f32x4::splat(255.0));
    let byte = |channel: f32x4| whole(channel.fast_max(f32x4::ZERO).fast_min(alpha) * full);
    byte(color.x) | byte(color.y) << 8 | byte(color.z) << 16 | whole(alpha * full) << 24
}
