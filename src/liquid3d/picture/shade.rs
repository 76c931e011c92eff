//! Shades each pixel of the liquid once, four at a time: what it mirrors, and what is seen through it.

use super::facets::Facet;
use super::look::{Look, packed};
use super::map::MapReader;
use super::props::Prop;
use super::vertices::{reaches, refracted};
use crate::liquid3d::vector::Vec3x4;
use crate::simd::{each_lane, saturate};
use crate::view3d::canvas::Canvas;
use bytemuck::cast;
use std::ops::Range;
use wide::{f32x4, u32x4};

/// Groups that go through the stages together.
const BATCH: usize = 32;
/// In heights: the longest way that a mirrored ray is followed.
const LONGEST_WAY: f32 = 2.4;
/// In heights: a sheet is tinted as if it were this much thicker, or it would not show.
const THINNEST: f32 = 0.06;

/// Four pixels, as the stages fill them in.
#[derive(Clone, Copy, Default)]
struct Fragment {
    group: usize,
    props: u64,
    normal: Vec3x4,
    nearness: f32x4,
    /// As `Shaded` has them.
    inside: [f32x4; 4],
    /// From the eye, and then on through the liquid from `position`.
    view: Vec3x4,
    facing: f32x4,
    position: Vec3x4,
    way: Vec3x4,
    /// Where that meets the floor, how much of it gets there, and the liquid that it passes.
    landing: [f32x4; 2],
    floor: f32x4,
    thickness: f32x4,
    /// Premultiplied.
    color: Vec3x4,
    alpha: f32x4,
    /// The light that the liquid scatters.
    glow: Vec3x4,
}

pub(super) struct Shader<'a> {
    pub facets: &'a [Facet],
    pub props: &'a [Prop],
    pub light: MapReader<'a>,
    pub look: &'a Look,
    /// The depth at which the nearness is 1.
    pub distance: f32,
}

/// e^−x, near enough, for x of 0 or more.
#[inline(always)]
fn decay(x: f32x4) -> f32x4 {
    f32x4::ONE / ((x * x * 0.22 + x * 0.35 + 1.0) * x + 1.0)
}

/// Takes the next groups of a row that have any liquid.
#[inline(never)]
fn collect<'a>(batch: &'a mut [Fragment; BATCH], nearness: &[f32x4], next: &mut usize) -> &'a mut [Fragment] {
    let (mut group, mut count) = (*next, 0);
    while group < nearness.len() && count < BATCH {
        if nearness[group].simd_gt(f32x4::ZERO).any() {
            batch[count].group = group;
            count += 1;
        }
        group += 1;
    }
    *next = group;
    &mut batch[..count]
}

#[inline(never)]
fn store(batch: &[Fragment], nearness: &[f32x4], colors: &mut [u32x4]) {
    let Some(last) = nearness.len().min(colors.len()).checked_sub(1) else { return };
    for fragment in batch {
        let group = fragment.group.min(last);
        let pixels: f32x4 = cast(packed(fragment.color, fragment.alpha));
        colors[group] = cast(nearness[group].simd_gt(f32x4::ZERO).select(pixels, cast::<_, f32x4>(colors[group])));
    }
}

impl Shader<'_> {
    #[inline(never)]
    pub fn shade(&self, canvas: &mut Canvas, [groups, rows]: [Range<usize>; 2]) {
        let mut batch = [Fragment::default(); BATCH];
        for y in rows.take_while(|_| !self.facets.is_empty()) {
            let row = y * canvas.groups..y * canvas.groups + groups.end;
            let (colors, nearness, mut next) = (&mut canvas.colors[row.clone()], &canvas.nearness[row], groups.start);
            while next < nearness.len() {
                let batch = collect(&mut batch, nearness, &mut next);
                self.interpolate(batch, colors, y);
                self.enter(batch, y);
                self.cross(batch);
                self.light_floor(batch);
                self.absorb(batch);
                batch.iter_mut().filter(|fragment| fragment.props != 0).for_each(|fragment| self.add_props(fragment));
                self.mirror(batch);
                store(batch, nearness, colors);
            }
        }
    }

    #[inline(never)]
    fn interpolate(&self, batch: &mut [Fragment], numbers: &[u32x4], y: usize) {
        let Some((last, last_group)) = self.facets.len().checked_sub(1).zip(numbers.len().checked_sub(1)) else {
            return;
        };
        let (y, one) = std::hint::black_box((f32x4::splat(y as f32), f32x4::ONE));
        for fragment in batch {
            let (numbers, left) = (
                numbers[fragment.group.min(last_group)].min(u32x4::splat(last as u32)).to_array(),
                f32x4::splat((4 * fragment.group as i32) as f32),
            );
            let (mut shapes, mut insides, mut props) = ([f32x4::ZERO; 4], [f32x4::ZERO; 4], 0);
            each_lane!(lane => {
                // SAFETY: the number has just been clamped to the last.
                let Facet { shape, inside, props: own } = unsafe { self.facets.get_unchecked(numbers[lane] as usize) };
                let x = if lane == 0 { left } else { left + lane as f32 };
                shapes[lane] = shape[0] + shape[1] * x + shape[2] * y;
                insides[lane] = (inside[0] + inside[1] * x + inside[2] * y).fast_max(f32x4::ZERO).fast_min(one);
                props |= own;
            });
            (fragment.normal, fragment.nearness) = Vec3x4::gathered(shapes);
            (fragment.inside, fragment.props) = (f32x4::transpose(insides), props);
        }
    }

    #[inline(never)]
    fn enter(&self, batch: &mut [Fragment], y: usize) {
        let (look, ways, distance) = (self.look, self.look.row(y), f32x4::splat(self.distance));
        for fragment in batch {
            let way = ways(fragment.group);
            let position = look.eye + way * (distance / fragment.nearness.fast_max(f32x4::HALF));
            fragment.position = position.max(Vec3x4::default()).min(look.extent);
            (fragment.view, fragment.normal) = (way.normalized(), fragment.normal.normalized());
            (fragment.way, fragment.facing) = refracted(fragment.view, fragment.normal, look.bending);
        }
    }

    /// A pane that a ray meets at a slant mirrors all of it, so it goes on to the floor. One that is met squarely lets it out.
    #[inline(never)]
    fn cross(&self, batch: &mut [Fragment]) {
        let Look { extent, pixel, bending, .. } = *self.look;
        let (critical, sharpness) = ((f32x4::ONE - bending * bending).sqrt() * 7.0 + 0.5, f32x4::splat(0.25) / pixel);
        for fragment in batch {
            let Fragment { position, way, inside: [wet_share, wet_end, ..], .. } = *fragment;
            let reach = reaches(position, way, extent);
            let (longest, chord) = (reach.y.fast_min(LONGEST_WAY.into()), reach.least());
            let pane = |reach: f32x4, squareness: f32x4| {
                let mirrored = saturate(critical - squareness.abs() * 7.0) * wet_end;
                let onward = ((reach - longest) * sharpness + 0.5).fast_min(f32x4::ONE).fast_max(mirrored);
                (onward, reach + (longest - reach).fast_max(f32x4::ZERO) * mirrored)
            };
            let (across, away) = (pane(reach.x, way.x), pane(reach.z, way.z));
            fragment.floor = (across.0 * away.0 * saturate((f32x4::splat(LONGEST_WAY) - reach.y) * 2.0))
                & way.y.simd_gt(f32x4::ZERO);
            let beyond = (across.1.fast_min(away.1).fast_min(longest) - chord).fast_max(f32x4::ZERO);
            // The floor's light has come down through the liquid too.
            fragment.thickness = chord * wet_share + (beyond + fragment.floor * 0.1) * wet_end + THINNEST;
            let folded =
                |from: f32x4, way: f32x4, extent: f32x4| extent - (extent - (from + way * longest).abs()).abs();
            fragment.landing = [folded(position.x, way.x, extent.x), folded(position.z, way.z, extent.z)];
        }
    }

    #[inline(never)]
    fn light_floor(&self, batch: &mut [Fragment]) {
        for fragment in batch {
            let [x, z] = fragment.landing;
            fragment.floor *= self.look.floor_opacity;
            fragment.alpha = f32x4::ZERO;
            if fragment.floor.simd_gt(f32x4::ZERO).any() {
                fragment.alpha = self.light.at(x, z) * self.look.tiling(x, z) * fragment.floor;
            }
        }
    }

    /// A page behind it cannot be tinted, so it is let through as the darkest channel is, and the rest is made up as if it
    /// were white.
    #[inline(never)]
    fn absorb(&self, batch: &mut [Fragment]) {
        let look = self.look;
        for fragment in batch {
            let (passed, clear) =
                ((look.absorption * fragment.thickness).map(decay), decay(look.scattering * fragment.thickness));
            let (open, darkest) = (f32x4::ONE - fragment.floor, passed.least());
            let behind = look.floor * passed * fragment.alpha + (passed - darkest) * open;
            fragment.glow = look.deep.mix(look.sunlit, fragment.inside[3]);
            fragment.color = fragment.glow.mix(behind, clear);
            fragment.alpha = f32x4::ONE - open * clear * darkest;
        }
    }

    /// The liquid veils a prop and tints it only a little. It would else turn a red one black.
    #[inline(never)]
    fn add_props(&self, fragment: &mut Fragment) {
        let (look, Fragment { position, way, mut props, .. }) = (self.look, *fragment);
        let mut nearest = f32x4::splat(f32::MAX);
        while let Some(prop) = self.props.get(props.trailing_zeros() as usize) {
            props &= props - 1;
            let Some(hit) = prop.hit(&position, &way, look.pixel * 1.6) else { continue };
            let (cover, wet) = (hit.cover & hit.distance.simd_lt(nearest), hit.distance.fast_min(fragment.thickness));
            nearest = cover.simd_gt(f32x4::HALF).select(hit.distance, nearest);
            let own = prop.shade(&(position + way * hit.distance), &way, look);
            let tinted = own.mix(own * (look.absorption * (wet + 0.05)).map(decay), f32x4::splat(0.1));
            let color = fragment.glow.mix(tinted, f32x4::splat(0.97) / (wet * look.scattering * 0.25 + 1.0));
            (fragment.color, fragment.alpha) =
                (fragment.color.mix(color, cover), fragment.alpha + (f32x4::ONE - fragment.alpha) * cover);
        }
    }

    /// Fresnel's reflection by Schlick's fit, of a sky, a bright window and a lamp. Froth goes on with it.
    #[inline(never)]
    fn mirror(&self, batch: &mut [Fragment]) {
        let look = self.look;
        for fragment in batch {
            let Fragment { view, normal, facing, .. } = *fragment;
            let (mirrored, slant) = (view + normal * (facing + facing), f32x4::ONE - facing);
            let fresnel = (slant * slant * slant * slant * slant * 0.85 + 0.025) * look.shading;
            let sky = look.deep.mix(look.sky, saturate(f32x4::splat(0.3) - mirrored.y * 3.0));
            let (color, alpha) =
                (fragment.color.mix(sky, fresnel), fragment.alpha + (f32x4::ONE - fragment.alpha) * fresnel);

            let [ahead, across, up] =
                [mirrored.dot(look.window[0]), mirrored.dot(look.window[1]), mirrored.dot(look.window[2])];
            let aside = across * across * 2.6 + up * up * 9.0;
            let (pane, halo) = (saturate(f32x4::splat(1.5) - aside * 5.0), saturate(f32x4::ONE - aside * 0.5));
            let window = (pane * pane * (up * 2.0 + 0.8) + halo * halo * halo * 0.3) & ahead.simd_gt(f32x4::ZERO);
            let glint = saturate(mirrored.dot(look.key) * 70.0 - 68.4);
            let white = (window * (fresnel * 8.0 + look.shading * 0.3) + glint * glint * look.shading)
                .fast_min(f32x4::splat(0.8));
            let white = white + (f32x4::ONE - white) * fragment.inside[2] * 0.8;
            fragment.color = color + (Vec3x4::splat(glam::Vec3::ONE) - color) * white;
            fragment.alpha = alpha + (f32x4::ONE - alpha) * white;
        }
    }
}
