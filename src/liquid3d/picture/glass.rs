//! The tank itself. What lies behind the liquid changes only with the camera, so it is kept.

use super::direct::bounds_of;
use super::look::{Look, channels, packed};
use crate::color::Color;
use crate::geometry::Size;
use crate::liquid3d::options::{BASE, Options};
use crate::liquid3d::solid::Solid;
use crate::liquid3d::vector::{Vec3x4, lanes_of, point_of};
use crate::simd::{LANES, saturate};
use crate::view3d::camera::{Camera, Orbit};
use crate::view3d::canvas::{Canvas, Vertex};
use crate::view3d::pixels::Paint;
use glam::Vec3;
use wide::{f32x4, u32x4};

/// In heights: the thickness of the panes, and how far the tank's shadow reaches on the ground.
const THICKNESS: f32 = 0.014;
const PENUMBRA: f32 = 0.3;
/// Between white and black, so that it shows on both.
const TINT: Vec3 = Vec3::new(0.5, 0.69, 0.76);

#[derive(Default)]
pub(super) struct Backdrop {
    made_for: Option<(Size, Orbit, Color, f32)>,
    colors: Vec<u32x4>,
}

pub(super) struct Glass<'a> {
    pub canvas: &'a mut Canvas,
    pub camera: &'a Camera,
    pub extent: Vec3,
}

pub(super) fn paint(color: Vec3, opacity: f32) -> Paint {
    lanes_of(color, 1.0) * (255.0 * opacity)
}

/// In pixels.
pub(super) fn line_width(camera: &Camera) -> f32 {
    (camera.scale / 230.0).sqrt()
}

/// A bit for each pane that the eye is outside of, as a mesh numbers them.
pub(super) fn near_panes(camera: &Camera, extent: Vec3) -> u8 {
    let eye = point_of(camera.eye);
    (0..3).fold(0, |panes, axis| {
        panes | (u8::from(eye[axis] < 0.0) | u8::from(eye[axis] > extent[axis]) << 1) << (2 * axis)
    })
}

impl Backdrop {
    /// Starts a picture.
    #[inline(never)]
    pub fn lay(&mut self, canvas: &mut Canvas, camera: &Camera, look: &Look, options: &Options, size: Size) {
        let wanted = Some((size, options.orbit, options.floor_color, options.shading));
        if std::mem::replace(&mut self.made_for, wanted) == wanted {
            canvas.colors.copy_from_slice(&self.colors);
        } else {
            canvas.clear(size);
            let mut glass = Glass { canvas, camera, extent: options.layout.extent };
            glass.ground_shadow(look);
            glass.base(options.floor_color);
            glass.panes();
            glass.edges(false);
            self.colors.clone_from(&canvas.colors);
        }
        bytemuck::fill_zeroes(&mut canvas.nearness);
    }
}

impl Glass<'_> {
    fn vertex(&self, point: Vec3, paint: Paint) -> Vertex {
        Vertex { place: self.camera.project(lanes_of(point, 0.0)), paint }
    }

    #[inline(never)]
    fn ground_shadow(&mut self, look: &Look) {
        let (canvas, reach) = (&mut *self.canvas, Vec3::new(PENUMBRA, 0.0, PENUMBRA));
        let [groups, rows] = bounds_of(
            &Solid::between([Vec3::Y * (1.0 + BASE) - reach, self.extent + reach + Vec3::Y * BASE]),
            self.camera,
            canvas,
        );
        let (half, width, height) = (look.extent * f32x4::HALF, canvas.size.width as f32, canvas.size.height as f32);
        let strength = look.shading * (look.floor_opacity * 0.7 + 0.3);
        for y in rows {
            let ways = look.row(y);
            for group in groups.clone() {
                let (way, x) = (ways(group), LANES + 4.0 * group as f32);
                let ground =
                    look.eye + way * ((f32x4::splat(1.0 + BASE) - look.eye.y) / way.y.fast_max(f32x4::splat(1e-3)));
                let out = ((ground - half).map(f32x4::abs) - half).max(Vec3x4::default());
                let near = saturate(f32x4::ONE - (out.x * out.x + out.z * out.z).sqrt() / PENUMBRA);
                let (soft, tight) = (near * near * near, saturate(near * 5.0 - 4.0));
                // It fades before the picture's border could cut it.
                let border = saturate(
                    x.fast_min(f32x4::splat(width) - x).fast_min((height - 1.0 - y as f32).into()) / (0.05 * height),
                );
                let shade = (soft * 0.2 + tight * tight * 0.25) * border * strength;
                canvas.colors[y * canvas.groups + group] =
                    packed(Vec3x4::splat(Vec3::new(0.02, 0.07, 0.14)) * shade, shade);
            }
        }
    }

    /// Calls `draw` with the top corners of each upright side of the glass, and whether the eye is outside it.
    fn each_side(&mut self, mut draw: impl FnMut(&mut Self, [Vec3; 2], Vec3, bool)) {
        let ([low, high], eye) = ([Vec3::splat(-THICKNESS), self.extent + THICKNESS], point_of(self.camera.eye));
        let corners =
            [(low.x, low.z), (high.x, low.z), (high.x, high.z), (low.x, high.z)].map(|(x, z)| Vec3::new(x, 0.0, z));
        for (side, outward) in [Vec3::NEG_Z, Vec3::X, Vec3::Z, Vec3::NEG_X].into_iter().enumerate() {
            draw(self, [corners[side], corners[(side + 1) % 4]], outward, (eye - corners[side]).dot(outward) > 0.0);
        }
    }

    fn face(&mut self, corners: [Vec3; 4], paints: [Paint; 4]) {
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|corner| self.vertex(corners[corner], paints[corner]));
        self.canvas.quad(&first, &second, &third, &fourth, 1.0);
    }

    #[inline(never)]
    fn base(&mut self, floor: Color) {
        let (color, opacity) = channels(floor);
        let (color, opacity, right) = (TINT.lerp(color, opacity), opacity.max(0.3), point_of(self.camera.right));
        self.each_side(|glass, [from, to], outward, is_near| {
            let inward = [from, to].map(|corner| corner.clamp(Vec3::ZERO, glass.extent) + Vec3::Y - outward * 0.004);
            glass.face([from + Vec3::Y, to + Vec3::Y, inward[1], inward[0]], [paint(color * 0.93, opacity); 4]);
            if is_near {
                let light = 0.7 - 0.1 * outward.dot(right);
                let [upper, lower] = [light, 0.86 * light].map(|light| paint(color * light, opacity));
                let (top, bottom) = (Vec3::Y * 0.998, Vec3::Y * (1.0 + BASE));
                glass.face([from + top, to + top, to + bottom, from + bottom], [upper, upper, lower, lower]);
            }
        });
    }

    /// Glass shows more where it is seen at a slant, and the near panes mirror a streak of light.
    #[inline(never)]
    fn panes(&mut self) {
        self.each_side(|glass, [from, to], outward, is_near| {
            let slant = 1.0 - point_of(glass.camera.forward).dot(outward).abs();
            let [upper, lower] = [0.035 + 0.07 * slant, 0.06 + 0.09 * slant].map(|opacity| paint(TINT, opacity));
            glass.face([from, to, to + Vec3::Y, from + Vec3::Y], [upper, upper, lower, lower]);
            for [start, end] in [[0.2, 0.3], [0.325, 0.345]].into_iter().filter(|_| is_near) {
                let at = |share: f32, down: f32| from.lerp(to, share - 0.14 * down) + Vec3::Y * down;
                let shine = paint(Vec3::new(0.85, 0.95, 1.0), 0.11);
                glass.face(
                    [at(start, 0.0), at(end, 0.0), at(end, 0.8), at(start, 0.8)],
                    [shine, shine, f32x4::ZERO, f32x4::ZERO],
                );
            }
        });
    }

    /// The edges of the near panes, or of the far ones. The cut edge of glass is where its colour shows.
    #[inline(never)]
    pub fn edges(&mut self, near: bool) {
        let width = line_width(self.camera);
        self.each_side(|glass, [from, to], _, is_near| {
            if is_near != near {
                return;
            }
            let [inner_from, inner_to] = [from, to].map(|corner| corner.clamp(Vec3::ZERO, glass.extent));
            let strength = if near { 1.0 } else { 0.7 };
            let (edge, shine) = (paint(TINT * 0.9, 0.62 * strength), paint(Vec3::new(0.9, 0.98, 1.0), 0.6 * strength));
            let mut line = |from: Vec3, to: Vec3, paint: Paint| {
                let (from, to) = (glass.vertex(from, paint), glass.vertex(to, paint));
                glass.canvas.line(from, to, width);
            };
            line(from, to, edge);
            line(inner_from, inner_to, edge * 0.6);
            for (outer, inner) in [(from, inner_from), (to, inner_to)] {
                line(outer, outer + Vec3::Y, edge * 0.7);
                line(inner, inner + Vec3::Y, shine * 0.6);
            }
            if near {
                line(inner_from + Vec3::Y, inner_to + Vec3::Y, shine * 0.7);
            }
            glass.face([from, to, inner_to, inner_from], [paint(TINT.lerp(Vec3::ONE, 0.4), 0.4 * strength); 4]);
        });
    }
}
