//! Heat, which the particles carry: from heaters, to their neighbours, and slowly to the room.

use super::domain::{Domain, SIDE};
use super::particles::Particle;
use super::stencil::Stencils;
use crate::grid::CENTRES;
use crate::scene::{Limits, Reader};
use crate::simd::{Gather, clamp_lanes, each_lane, greatest_lane};
use crate::world::{Object, Objects, Role};
use wide::{f32x4, u32x4};

/// The shares per second by which liquid in a heater nears its temperature, and any liquid nears 0.
const HEATING: f32 = 1.5;
const COOLING: f32 = 0.04;
/// The thermal diffusivity, in heights² per second.
const DIFFUSIVITY: f32 = 6e-5;
/// Below this, it counts as cold again.
const NEGLIGIBLE: f32 = 0.002;

struct Temperature(f32);

pub(super) fn read_heater(reader: &mut Reader, heater: &mut Object) {
    let heater = heater.read_shape(reader).read_switch(reader);
    heater.set_detail(Temperature(reader.about("Under 0, it cools.").number("temperature", 1.0, Limits(-1.0, 1.0))));
}

#[derive(Default)]
pub(super) struct Heat {
    pub has_stale_heaters: bool,
    /// Whether any particle is warm or cold.
    pub is_about: bool,
    /// For each pixel of the domain, the temperature of a heater there or NaN. Empty if none is on.
    heaters: Vec<f32>,
}

impl Heat {
    pub fn refresh(&mut self, objects: &Objects, domain: &Domain) {
        if !std::mem::take(&mut self.has_stale_heaters) {
            return;
        }
        let lattice = domain.grid.picture;
        self.heaters.clear();
        for heater in objects.of(Role::Heater).filter(|heater| heater.progress.on) {
            self.heaters.resize(lattice.area(), f32::NAN);
            let coverage = heater.shape.coverage(lattice, lattice.rect());
            for (pixel, _) in
                coverage.rect.indices(lattice.width).zip(&coverage.data).filter(|(_, cover)| **cover >= 128)
            {
                self.heaters[pixel] = heater.detail::<Temperature>().0;
            }
        }
    }

    pub fn is_at_work(&self) -> bool {
        self.is_about || !self.heaters.is_empty()
    }

    /// `temperature` is each cell's mean. Taking that on at a rate r diffuses heat by r/6 cells² a second.
    #[inline(never)]
    pub fn exchange(&mut self, particles: &mut [Particle], domain: &Domain, temperature: &[f32], dt: f32) {
        let scale = (domain.grid.picture.height / SIDE) as f32;
        let conduction = (6.0 * DIFFUSIVITY * scale * scale * dt).min(1.0);
        let (cells, mut warmest) = (Gather::new(temperature, domain.grid.stride), f32x4::ZERO);
        for group in particles.chunks_mut(4) {
            let stencils = Stencils::at(group, &domain.pixels, domain.grid);
            let (weights, samples) =
                (stencils.weights::<CENTRES>(), cells.squares(u32x4::new(stencils.corners::<CENTRES>())));
            let around = (samples[0] * weights[0] + samples[1] * weights[1])
                + (samples[2] * weights[2] + samples[3] * weights[3]);
            let own = |lane: usize| group.get(lane).unwrap_or(&group[0]).heat;
            let own = f32x4::new([own(0), own(1), own(2), own(3)]);
            let wanted = |lane: usize| self.heaters.get(stencils.pixels[lane] as usize).copied().unwrap_or(f32::NAN);
            let (wanted, heat) =
                (f32x4::new([wanted(0), wanted(1), wanted(2), wanted(3)]), own + (around - own) * conduction);
            let heat = wanted.is_nan().select(heat, heat + (wanted - heat) * HEATING * dt);
            let kept = clamp_lanes(heat * (1.0 - COOLING * dt), -f32x4::ONE, f32x4::ONE)
                & heat.abs().simd_ge(f32x4::splat(1e-6));
            each_lane!(lane => if let Some(particle) = group.get_mut(lane) {
                particle.heat = kept.to_array()[lane];
            });
            warmest = warmest.fast_max(heat.abs());
        }
        self.is_about = greatest_lane(warmest) > NEGLIGIBLE;
    }
}
