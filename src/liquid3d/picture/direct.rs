//! What is seen straight through the air: the floor where no liquid is before it, and the props.

use super::look::{Look, packed};
use super::map::MapReader;
use super::props::Prop;
use crate::liquid3d::solid::Solid;
use crate::liquid3d::vector::{Vec3x4, lanes_of};
use crate::simd::saturate;
use crate::view3d::camera::Camera;
use crate::view3d::canvas::Canvas;
use crate::view3d::pixels::over;
use glam::Vec3;
use std::ops::Range;
use wide::f32x4;

/// The groups and the rows of the picture that a solid may be seen in.
#[inline(never)]
pub(super) fn bounds_of(solid: &Solid, camera: &Camera, canvas: &Canvas) -> [Range<usize>; 2] {
    let (mut low, mut high) = (f32x4::splat(f32::MAX), f32x4::ZERO);
    for number in 0..8 {
        let place = camera.project(lanes_of(solid.corner(number), 0.0));
        (low, high) = (low.fast_min(place - 1.0), high.fast_max(place + 2.0));
    }
    let ([left, top, ..], [right, bottom, ..]) = (low.to_array(), high.to_array());
    [
        left as usize / 4..(right as usize / 4).saturating_add(1).min(canvas.groups),
        top as usize..(bottom as usize).min(canvas.size.height),
    ]
}

#[inline(never)]
pub(super) fn draw_floor(canvas: &mut Canvas, camera: &Camera, look: &Look, light: &MapReader) {
    let extent = look.extent.get(0);
    let [groups, rows] = bounds_of(&Solid::between([Vec3::Y, extent]), camera, canvas);
    for y in rows {
        let ways = look.row(y);
        for group in groups.clone() {
            let index = y * canvas.groups + group;
            let is_bare = canvas.nearness[index].simd_eq(f32x4::ZERO);
            if is_bare.none() {
                continue;
            }
            let way = ways(group);
            let Vec3x4 { x, z, .. } = look.eye + way * ((f32x4::ONE - look.eye.y) / way.y.fast_max(f32x4::splat(1e-3)));
            let within = x.fast_min(look.extent.x - x).fast_min(z.fast_min(look.extent.z - z));
            let cover = (saturate(within / look.pixel + 0.5) * look.floor_opacity) & is_bare;
            if cover.simd_gt(f32x4::ZERO).any() {
                let color = look.floor * (light.at(x, z) * look.tiling(x, z) * cover);
                canvas.colors[index] = over(packed(color, cover), canvas.colors[index]);
            }
        }
    }
}

#[inline(never)]
pub(super) fn draw_prop(canvas: &mut Canvas, camera: &Camera, look: &Look, prop: &Prop) {
    let [groups, rows] = bounds_of(&prop.solid, camera, canvas);
    for y in rows {
        let ways = look.row(y);
        for group in groups.clone() {
            let (way, index) = (ways(group), y * canvas.groups + group);
            let (length, way) = (way.length() * camera.distance, way.normalized());
            let Some(hit) = prop.hit(&look.eye, &way, look.pixel * 1.2) else { continue };
            // It fades in over a few pixels' depth, which smooths the line where it meets the liquid.
            let stored = length / canvas.nearness[index].fast_max(f32x4::splat(1e-3));
            let cover = hit.cover * saturate((stored - hit.distance) / (look.pixel * 4.0) + 0.9);
            if cover.simd_gt(f32x4::ZERO).any() {
                let color = prop.shade(&(look.eye + way * hit.distance), &way, look);
                canvas.colors[index] = over(packed(color * cover, cover), canvas.colors[index]);
                let nearness = (length / hit.distance.fast_max(f32x4::splat(1e-3))) & cover.simd_gt(f32x4::HALF);
                canvas.nearness[index] = canvas.nearness[index].fast_max(nearness);
            }
        }
    }
}
