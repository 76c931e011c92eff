//! Smooth fields from the particles: where the outline is, and the colour, the foam and the light inside it.

use super::ghost_particles::GhostParticles;
use super::lattice::{Lattice, RING};
use super::layers::{Census, Layers, NARROW, Sources};
use super::look::Look;
use crate::grid::sweep;
use crate::liquid::blend::members;
use crate::liquid::bodies::Body;
use crate::liquid::particles::Particle;
use crate::simd::{clamp_lanes, saturate};
use std::ops::Range;
use wide::f32x4;

/// The blurs that find the liquid's broad shape.
const WIDE: &[usize] = &[2, 3, 4];
const GLOW: &[usize] = &[2, 3, 4, 4, 4];
/// The fullness at the outline of a thick body, and of a drop or a sheet, which the blur leaves fainter.
const THICK_OUTLINE: f32 = 0.5;
const THIN_OUTLINE: f32 = 0.34;
/// The most that the particles' unevenness adds to the fullness.
const RIPPLE: f32 = 0.12;

/// The light that glowing materials give off.
#[derive(Default)]
pub(super) struct Glow {
    /// Of the first of them, or 0 if there is none.
    pub color: f32x4,
    /// For each node. It is about 1 deep inside them, and more where they are hot.
    pub light: Vec<f32>,
}

/// Each array has a value for each node.
#[derive(Default)]
pub(super) struct Surface {
    /// The rows that may hold any liquid.
    pub rows: Range<usize>,
    pub fullness: Vec<f32>,
    /// The fullness, blurred widely. It stands for the liquid's thickness.
    pub bulk: Vec<f32>,
    /// Above 0 in the liquid.
    pub level: Vec<f32>,
    pub census: Census,
    pub layers: Layers,
    pub foam: Vec<f32>,
    /// In nodes: how much liquid the light from above has crossed.
    pub depth: Vec<f32>,
    /// How much the waves above have gathered that light, or spread it.
    pub caustic: Vec<f32>,
    pub glow: Glow,
    ghosts: GhostParticles,
    scratch: Vec<f32>,
}

impl Surface {
    #[inline(never)]
    pub fn find(&mut self, lattice: &Lattice, particles: [&[Particle]; 2], bodies: &[Body], look: Look) {
        let (mut top, mut bottom, mut has_foam, mut census) =
            (f32x4::splat(f32::MAX), f32x4::ZERO, false, Census::default());
        for list in particles {
            for particle in list {
                (top, bottom) = (top.fast_min(particle.motion), bottom.fast_max(particle.motion));
                has_foam |= particle.foam > 0.0;
                census.count(particle);
            }
        }
        let (reach, end) = (NARROW.iter().chain(WIDE).sum::<usize>() + 2, lattice.size.height);
        let bottom = ((2.0 * bottom.to_array()[1]) as usize + reach).min(end);
        self.rows = ((2.0 * top.to_array()[1]) as usize).saturating_sub(reach).min(bottom)..bottom;
        self.ghosts.find(lattice, &self.rows, bodies, particles[0], !census.is_uniform());

        lattice.clear(&mut self.scratch);
        let thick = members(census.present)
            .fold(0, |set, material| set | u64::from(look.finish(material).is_thick) << material);
        let (sources, scratch) =
            (Sources { particles, ghosts: &self.ghosts.list, rows: &self.rows, thick }, &mut self.scratch);
        sources.spread(lattice, |_| 1.0, &mut self.fullness, scratch);
        if has_foam {
            Sources { ghosts: &[], ..sources }.spread(lattice, |particle| particle.foam, &mut self.foam, scratch);
        } else {
            lattice.clear(&mut self.foam);
        }
        if !census.is_uniform() {
            self.layers.find(lattice, sources, &census, &self.fullness, scratch);
        }
        if thick == census.present {
            lattice.blur(&self.rows, &[2], &mut self.fullness, scratch);
        }
        let glowing = members(census.present).find(|&material| look.materials[material].glow * look.shading > 0.0);
        self.glow.color = glowing.map_or(f32x4::ZERO, |material| look.color(census.colors[material], material));
        if glowing.is_some() {
            let shine = |particle: &Particle| {
                look.materials[usize::from(particle.material)].glow * (0.9 + 0.35 * particle.heat)
            };
            sources.spread_any(lattice, &shine, &mut self.glow.light, scratch);
            lattice.blur(&self.rows, GLOW, &mut self.glow.light, scratch);
        }
        self.find_level(lattice);
        if thick == census.present {
            // Thick liquid fills its own creases.
            sweep!(lattice.span(&self.rows); [level = &mut self.level]; [bulk = &self.bulk, 0] {
                [level.fast_max((bulk - 0.5) * 2.2)]
            });
        }
        self.census = census;
    }

    #[inline(never)]
    fn find_level(&mut self, lattice: &Lattice) {
        let (span, down) = (lattice.span(&self.rows), lattice.stride as isize);
        self.bulk.clone_from(&self.fullness);
        lattice.blur(&self.rows, WIDE, &mut self.bulk, &mut self.scratch);
        lattice.clear(&mut self.level);
        let (bulk, [across, upright]) = (&self.bulk, &lattice.runs);
        sweep!(span; [level = &mut self.level]; [
            fullness = &self.fullness, 0; own = bulk, 0; west = bulk, -1; east = bulk, 1; north = bulk, -down; south = bulk, down;
            to_west = across, -1; to_east = across, 0; to_north = upright, -down; to_south = upright, 0
        ] {
            let rise = |other: f32x4, run: f32x4| (other - own) & run.simd_gt(f32x4::ZERO);
            let (x, y) = (rise(east, to_east) - rise(west, to_west), rise(south, to_south) - rise(north, to_north));
            let y = y + (y & (to_south * to_north).simd_eq(f32x4::ZERO));
            let near = fullness - (saturate(own * 4.0 - 0.8) * (THICK_OUTLINE - THIN_OUTLINE) + THIN_OUTLINE);
            // The bulk is steepest across a long, even surface. There it gives the outline, which the particles' own
            // unevenness would ripple.
            let evenness = saturate(((x * x + y * y).sqrt() - 0.145) * 30.0) * saturate(2.5 - (own - 0.5).abs() * 10.0);
            let ripple = clamp_lanes((own - 0.5) * 2.6 - near, f32x4::splat(-RIPPLE), f32x4::splat(RIPPLE));
            [near + ripple * evenness]
        });
    }

    /// Light comes from above, a little from the left, and spreads as it goes down.
    #[inline(never)]
    pub fn trace_light(&mut self, lattice: &Lattice) {
        lattice.clear(&mut self.depth);
        lattice.clear(&mut self.caustic);
        let (stride, bulk, across) = (lattice.stride, &self.bulk, &lattice.runs[0]);
        for row in self.rows.clone() {
            let (start, count) = (lattice.index(0, row), lattice.size.width.div_ceil(4));
            let ((upper_depth, depth), (upper_caustic, caustic)) =
                (self.depth.split_at_mut(start), self.caustic.split_at_mut(start));
            let (upper_depth, upper_caustic) =
                (&upper_depth[start - stride - RING..], &upper_caustic[start - stride - RING..]);
            let (bulk, gain, across, ring) =
                (&bulk[start - stride - RING..], &lattice.gain[start..], &across[start - RING..], RING as isize);
            let here = ring + stride as isize;
            sweep!((0, count); [depth = depth, caustic = caustic]; [
                above = upper_depth, ring; above_left = upper_depth, ring - 2; above_right = upper_depth, ring + 2;
                ray = upper_caustic, ring; ray_left = upper_caustic, ring - 1; gain = gain, 0;
                wet = bulk, here; left = bulk, here - 3; right = bulk, here + 3; over = bulk, ring;
                to_left = across, ring - 3; to_right = across, ring
            ] {
                let reaches = |run: f32x4| run.simd_ge(f32x4::splat(3.0));
                let spread = above + (((above_left - above) & reaches(to_left)) + ((above_right - above) & reaches(to_right))) * 0.3;
                let is_free = gain.simd_gt(f32x4::ZERO);
                // Air lets the light in again. A wall passes on the shade that reaches it.
                let shade = spread * (saturate(wet * 1.3) * 0.25 + 0.75) + saturate(wet * 2.0 - 1.0);
                let crest = (wet + wet - left - right) & reaches(to_left) & reaches(to_right);
                let entering = crest * (wet - over).fast_max(f32x4::ZERO).fast_min(f32x4::splat(0.1));
                [is_free.select(shade, above), ((ray * 0.72 + ray_left * 0.265) * saturate(wet + 0.6) + entering) & is_free]
            });
            // Under an overhang, it is as dark as the liquid beside it.
            let under = &lattice.overhung[lattice.overhung.partition_point(|&node| (node as usize) < start)..];
            let under = &under[..under.partition_point(|&node| (node as usize) < start + lattice.size.width)];
            for (node, side) in under.iter().map(|&node| (node, -1)).chain(under.iter().rev().map(|&node| (node, 1))) {
                let (node, beside) = (node as usize, node.wrapping_add_signed(side) as usize);
                if self.bulk[node] > 0.6 && lattice.gain[beside] > 0.0 {
                    self.depth[node] = self.depth[node].max(self.depth[beside]);
                }
            }
        }
    }
}
