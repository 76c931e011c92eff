//! The light on the floor: caustics from the liquid's surface, and the shadows of the solids.

use super::look::SUN;
use super::map::Map;
use super::props::Prop;
use super::relief::Relief;
use crate::liquid3d::vector::Vec3x4;
use crate::paint::photons::Photons;
use crate::simd::{clamp_lanes, load, quads, quads_mut};
use glam::Vec3;
use wide::f32x4;

/// How far a ray is turned for each unit of slope, in the waves and in the ripples. Water gives 0.25, but a tank of a
/// real size would have steeper ripples than can be drawn.
const TURNING: [f32; 2] = [0.25, 0.7];
/// In heights: the farthest that a wave throws a ray.
const FARTHEST: f32 = 0.1;
/// What is left of the light in a shadow.
const SHADE: f32 = 0.52;

#[derive(Default)]
pub(super) struct Light {
    pub map: Map,
    photons: Photons,
    /// How far the waves throw a ray, along x and z.
    throws: [Map; 2],
}

impl Light {
    #[inline(never)]
    pub fn cast(&mut self, relief: &Relief, extent: Vec3, fineness: f32, [strength, waviness]: [f32; 2]) {
        self.map.reset(extent, fineness);
        self.find_throws(&relief.depth, extent, strength * waviness);
        let (map, depths, throws) = (&self.map, relief.depth.reader(), self.throws.each_ref().map(Map::reader));
        let (size, count) = (map.size, map.size.width / 4);
        self.photons.cast(size, |row, ends| {
            let slopes = relief.slopes.each_ref().map(|slopes| quads(&slopes.values, row * size.width, count));
            let ends = ends.each_mut().map(|ends| quads_mut(ends, 0, count));
            for group in 0..count {
                let centres = map.centres(group, row);
                let reach = depths.at(centres.x, centres.z).fast_min(f32x4::splat(0.4)) * (TURNING[1] * strength);
                for (axis, (own, texels)) in [(centres.x, size.width), (centres.z, size.height)].into_iter().enumerate()
                {
                    let aside = load(slopes[axis][group]) * reach + throws[axis].at(centres.x, centres.z);
                    // The panes mirror it.
                    let (end, texels) = (((own + aside) * map.scale[axis]).abs(), f32x4::splat(texels as f32));
                    ends[axis][group] =
                        clamp_lanes(texels - (texels - end).abs() - 0.5, f32x4::ZERO, texels - 1.0).to_array();
                }
            }
        });
        self.photons.gather(size.width, &mut self.map.values);
    }

    /// A crest is a lens that gathers light, so a ray is bent uphill.
    #[inline(never)]
    fn find_throws(&mut self, depth: &Map, extent: Vec3, strength: f32) {
        let (depths, spacing) = (depth.reader(), 1.0 / depth.scale[1]);
        for (throws, way) in self.throws.iter_mut().zip([Vec3::X, Vec3::Z]) {
            throws.reset(extent, depth.scale[1]);
            let step = Vec3x4::splat(way * spacing);
            for (row, group) in
                (0..throws.size.height).flat_map(|row| (0..depth.size.width / 4).map(move |group| (row, group)))
            {
                let centres = throws.centres(group, row);
                let (before, after) = (depths.under(&(centres - step)), depths.under(&(centres + step)));
                let throw = (after - before) * before.fast_min(after) * (strength * TURNING[0] / (2.0 * spacing));
                if let Some(stored) = throws.row(row).get_mut(group) {
                    *stored = (throw * FARTHEST / (throw * throw + FARTHEST * FARTHEST).sqrt()).to_array();
                }
            }
        }
    }

    #[inline(never)]
    pub fn add_shadow(&mut self, prop: &Prop, strength: f32) {
        let [low, high] = prop.solid.bounds(0.1);
        let [first, last] = [low + SUN * (1.0 - high.y).max(0.0), high + SUN * 1.04 * (1.0 - low.y)]
            .map(|corner| self.map.texel_at(corner));
        for row in first[1]..=last[1] {
            for group in first[0] / 4..=last[0] / 4 {
                let shadow = prop.shadow(&(self.map.centres(group, row) + Vec3x4::splat(Vec3::Y * 2e-3))) * strength;
                let light = &mut self.map.row(row)[group];
                *light = (load(*light) + (load(*light).fast_min(SHADE.into()) - load(*light)) * shadow).to_array();
            }
        }
    }
}
