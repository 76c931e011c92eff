//! What lies on what: the layers of a gauge, and the head of a drink. Each is a real material, after the scene's own.

use super::options::{MOST_LAYERS, Options};
use super::particles::Particle;
use crate::color::Color;
use crate::world::{MOST_MATERIALS, Material, Materials};

pub(super) const FOAM: u8 = MOST_MATERIALS as u8;
/// The uppermost layer is the scene's water, so that floats float as ever. The others are the materials from this one on.
const FIRST_LAYER: u8 = FOAM + 1;
/// A set of them fits in a `u64`.
pub(super) const ALL_MATERIALS: usize = FIRST_LAYER as usize + MOST_LAYERS - 1;
/// Each layer is this many times as dense as the one above it, which parts them within a second or so.
const CONTRAST: f32 = 1.45;
/// Of wet foam. Its viscosity is in heights² per second.
const FOAM_DENSITY: f32 = 0.35;
const FOAM_VISCOSITY: f32 = 0.003;

/// A stratum's rank counts from the bottom. Without a `level`, all the water is one layer.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Strata {
    pub layers: usize,
    pub has_head: bool,
}

impl Strata {
    pub fn of(options: &Options) -> Self {
        Self { layers: options.layers.len().max(1), has_head: options.head > 0.0 }
    }

    pub fn count(self) -> usize {
        self.layers + usize::from(self.has_head)
    }

    pub fn material(self, rank: usize) -> u8 {
        match self.layers.saturating_sub(rank) {
            0 => FOAM,
            1 => 0,
            _ => FIRST_LAYER + rank as u8,
        }
    }

    /// `None` for the scene's other materials, such as oil.
    #[inline(always)]
    pub fn rank(self, material: u8) -> Option<usize> {
        match material {
            0 => Some(self.layers - 1),
            FOAM => Some(self.count() - 1),
            _ => material.checked_sub(FIRST_LAYER).map(|rank| usize::from(rank).min(self.layers - 1)),
        }
    }

    /// Once `colors` has run out, it goes round again in paler tints, so that no two neighbours look alike.
    pub fn color(self, rank: usize, options: &Options, materials: &Materials) -> u32 {
        let colors = &options.common.colors;
        let (Color(mut channels), round) = (colors[rank % colors.len()], rank / colors.len());
        for channel in &mut channels[..3] {
            *channel += (f32::from(255 - *channel) * [0.0, 0.45, 0.15, 0.62][round % 4]) as u8;
        }
        let stated = materials.color(0).filter(|_| self.layers == 1);
        if rank == self.layers { options.foam_color } else { stated.unwrap_or(Color(channels)) }.pixel()
    }

    /// The material and the colour of a stratum in a region. Where there is only one, the regions take `colors` in turn.
    pub fn kind(self, rank: usize, region: usize, options: &Options, materials: &Materials) -> (u8, u32) {
        let (colors, rank) = (&options.common.colors, rank.min(self.count() - 1));
        match self.count() == 1 && materials.color(0).is_none() {
            true => (0, colors[region.saturating_sub(1) % colors.len()].pixel()),
            false => (self.material(rank), self.color(rank, options, materials)),
        }
    }

    /// The same for each rank, in the first region.
    pub fn kinds(self, options: &Options, materials: &Materials) -> Kinds {
        std::array::from_fn(|rank| self.kind(rank, 1, options, materials))
    }

    /// Adds their rows to the scene's table.
    pub fn extend(self, materials: &mut Materials) {
        let water = Material { color: None, ..materials.rows[0] };
        materials.rows.resize(ALL_MATERIALS, water);
        materials.rows[usize::from(FOAM)] =
            Material { density: FOAM_DENSITY * water.density, viscosity: FOAM_VISCOSITY, opacity: 1.0, ..water };
        let mut density = water.density;
        for rank in (0..MOST_LAYERS - 1).rev() {
            density *= if rank + 1 < self.layers { CONTRAST } else { 1.0 };
            materials.rows[usize::from(FIRST_LAYER) + rank].density = density;
        }
    }

    /// Each particle keeps the rank that it had among the `old` strata, as far as that is still there.
    pub fn take_over(self, old: Self, kinds: &Kinds, particle: &mut Particle) {
        let rank = match old.rank(particle.material) {
            Some(_) if particle.material == FOAM => self.count() - 1,
            Some(rank) if old.layers.max(self.layers) > 1 => rank.min(self.layers - 1),
            _ => return,
        };
        (particle.material, particle.color) = kinds[rank];
    }
}

pub(super) type Kinds = [(u8, u32); MOST_LAYERS + 1];
