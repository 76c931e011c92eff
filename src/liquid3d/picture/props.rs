//! The walls and the bodies, which are ray-traced, so that they are as smooth through the liquid as in the air.

use super::look::{Look, SUN, channels};
use crate::color::Color;
use crate::liquid3d::objects::Stated;
use crate::liquid3d::options::Options;
use crate::liquid3d::solid::Solid;
use crate::liquid3d::tank::Tank;
use crate::liquid3d::vector::Vec3x4;
use crate::simd::{saturate, smoothstep_lanes};
use crate::world::{Objects, Role};
use glam::Vec3;
use wide::f32x4;

const BODY_COLOR: Color = Color::opaque(0xff6a3d);
/// In heights: how far from its edges a box is shaded as if they were round.
const BEVEL: f32 = 0.012;

#[derive(Clone, Copy)]
pub(super) struct Prop {
    pub solid: Solid,
    pub color: Vec3,
    pub opacity: f32,
}

/// Where four rays meet a prop.
pub(super) struct Hit {
    pub distance: f32x4,
    /// The share of each pixel that it covers.
    pub cover: f32x4,
}

pub(super) fn list(props: &mut Vec<Prop>, tank: &Tank, objects: &Objects, options: &Options) {
    let layout = &tank.flow.layout;
    let walls = objects.of(Role::Wall).map(|wall| {
        let solid = Stated::of(wall).thickened(layout);
        let cut = Solid::between(solid.bounds(0.0).map(|corner| corner.clamp(Vec3::ZERO, layout.extent)));
        (if solid.is_sphere { solid } else { cut }, wall.color.unwrap_or(options.common.wall_color))
    });
    let bodies = tank.bodies.list.iter().map(|body| (body.solid, objects[body.key].color.unwrap_or(BODY_COLOR)));
    props.clear();
    for (solid, (color, opacity)) in walls.chain(bodies).map(|(solid, color)| (solid, channels(color))) {
        props.extend((solid.volume() * opacity > 0.0).then_some(Prop { solid, color, opacity }));
    }
}

impl Prop {
    /// Its outline fades over `blur` heights. Gives nothing if every ray misses.
    #[inline(never)]
    pub fn hit(&self, from: &Vec3x4, way: &Vec3x4, blur: f32x4) -> Option<Hit> {
        let (solid, half) = (&self.solid, Vec3x4::splat(self.solid.half));
        let offset = Vec3x4::splat(solid.centre) - *from;
        let (entry, exit, cover) = if solid.is_sphere {
            let ahead = offset.dot(*way);
            let aside = (offset.dot(offset) - ahead * ahead).fast_max(f32x4::ZERO);
            let inside = (half.x * half.x - aside).fast_max(f32x4::ZERO).sqrt();
            (ahead - inside, ahead + inside, (half.x - aside.sqrt()) / blur + 0.5)
        } else {
            let way = solid.along_axes(*way);
            let inverse = way.map(|way| f32x4::ONE / (way + (f32x4::splat(1e-6) | (way & f32x4::splat(-0.0)))));
            let (middle, steepness) = (solid.along_axes(offset) * inverse, inverse.map(f32x4::abs));
            let (entries, exits) = (middle - half * steepness, middle + half * steepness);
            // How far inside the outline a ray passes is found from the two faces that it nearly misses by.
            let (entry, exit) = (entries.greatest(), exits.least());
            let of = |ends: Vec3x4, end: f32x4| {
                ends.zip(steepness, |own, steepness| steepness & own.simd_eq(end)).greatest()
            };
            let (first, second) = (of(entries, entry), of(exits, exit));
            (entry, exit, (exit - entry) / ((first * first + second * second).sqrt() * blur) + 0.5)
        };
        let cover = saturate(cover) & exit.simd_gt(f32x4::splat(1e-3));
        cover
            .simd_gt(f32x4::ZERO)
            .any()
            .then(|| Hit { distance: entry.fast_max(f32x4::ZERO), cover: cover * self.opacity })
    }

    /// Its colour at four points of its surface, seen along `way`.
    #[inline(never)]
    pub fn shade(&self, points: &Vec3x4, way: &Vec3x4, look: &Look) -> Vec3x4 {
        let (solid, mut normal) = (&self.solid, *points - Vec3x4::splat(self.solid.centre));
        if !solid.is_sphere {
            let (local, core) =
                (solid.along_axes(normal), Vec3x4::splat(solid.half - BEVEL.min(0.5 * solid.half.min_element())));
            let out = local - local.min(core).max(Vec3x4::default() - core);
            let [x, y, z] = [solid.axes.x_axis, solid.axes.y_axis, solid.axes.z_axis].map(Vec3x4::splat);
            normal = x * out.x + y * out.y + z * out.z;
        }
        let normal = normal.normalized();
        let facing = saturate(-normal.dot(*way));
        let (key, rim) = (normal.dot(look.key), (f32x4::ONE - facing) * (f32x4::ONE - facing) * (f32x4::ONE - facing));
        let light = (saturate(key * 0.7 + 0.3) * 0.42 - normal.y * 0.05 - 0.35) * look.shading + 1.0;
        let mirrored = *way + normal * (facing + facing);
        let glint = saturate(mirrored.dot(look.key) * 9.0 - 8.0);
        let shine = (glint * glint * glint * glint * 0.75 + glint * 0.12 + rim * 0.22) * look.shading;
        (Vec3x4::splat(self.color) * light).mix(Vec3x4::splat(Vec3::ONE), shine)
    }

    /// The share of the sun that it hides from four points. A shadow softens with the distance that it is thrown.
    #[inline(never)]
    pub fn shadow(&self, points: &Vec3x4) -> f32x4 {
        let above = (points.y - (self.solid.centre.y + self.solid.half.min_element())).fast_max(f32x4::ZERO);
        let hit = self.hit(points, &Vec3x4::splat(-SUN), above * 0.16 + 0.035);
        hit.map_or(f32x4::ZERO, |Hit { cover, .. }| smoothstep_lanes(cover))
    }
}
