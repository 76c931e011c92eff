//! Which materials each cell holds, and the density, viscosity and friction that follow. Water alone needs none of it.

use super::domain::Domain;
use super::forces::Forces;
use super::mixture::smooth;
use super::particles::Particle;
use super::particles_to_grid::ParticlesToGrid;
use super::stencil::Stencil;
use crate::grid::{CENTRES, sweep};
use crate::math::clamp;
use crate::simd::{saturate, sum};
use crate::world::Material;
use glam::Vec2;
use wide::f32x4;

/// The terminal speed of a drop too small for the grid, over √(g · cell · Δρ/ρ).
const DRIFT: f32 = 0.8;
/// How fast such a drop is drawn to its own kind, over √(σ / (ρ · cell)).
const COALESCENCE: f32 = 0.6;

/// The materials in a set, which has a bit for each.
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// Each array has a value for each cell.
#[derive(Default)]
pub(super) struct Blend {
    /// For each material that is present, its share of the liquid. They add up to 0 away from any liquid.
    pub fractions: Vec<Vec<f32>>,
    /// Of the liquid, whatever share of the cell that is.
    pub density: Vec<f32>,
    /// Dynamic, in heights² per second.
    pub viscosity: Vec<f32>,
    /// The sine of the angle of friction.
    pub friction: Vec<f32>,
    /// The share of the liquid that is grains, and so has no surface tension.
    pub grains: Vec<f32>,
    pub temperature: Vec<f32>,
    total: Vec<f32>,
    scratch: [Vec<f32>; 2],
}

/// What an array says at a particle, from the four samples that are on its side of any wall.
pub(super) struct Probe {
    corner: usize,
    stride: usize,
    weights: f32x4,
}

impl Probe {
    #[inline(always)]
    pub fn at(particle: &Particle, domain: &Domain) -> Self {
        let (stride, mask) = (domain.grid.stride, domain.pixels[domain.pixel_at(particle.position())]);
        let Stencil { corners, weights } = Stencil::at(particle.motion, stride).within(mask);
        Self { corner: corners[CENTRES], stride, weights: weights[CENTRES] }
    }

    #[inline(always)]
    fn samples(&self, values: &[f32]) -> f32x4 {
        let values = &values[self.corner..][..self.stride + 2];
        f32x4::new([values[0], values[1], values[self.stride], values[self.stride + 1]])
    }

    #[inline(always)]
    pub fn read(&self, values: &[f32]) -> f32 {
        sum(self.samples(values) * self.weights)
    }

    /// The index of the sample that counts most.
    pub fn nearest(&self) -> usize {
        let weights = self.weights.to_array();
        let best = (1..4).fold(0, |best, corner| if weights[corner] > weights[best] { corner } else { best });
        self.corner + best % 2 + best / 2 * self.stride
    }

    fn slope(&self, values: &[f32]) -> Vec2 {
        let (samples, is_seen) = (self.samples(values), self.weights.simd_gt(f32x4::ZERO));
        let [first, second, third, fourth] = is_seen.select(samples, f32x4::splat(self.read(values))).to_array();
        Vec2::new(second - first + fourth - third, third - first + fourth - second) / 2.0
    }
}

/// A cell with few particles, or none, is judged by its neighbours too.
fn widen(domain: &Domain, values: &mut [f32], [near, scratch]: &mut [Vec<f32>; 2]) {
    near.copy_from_slice(values);
    smooth(domain, near, scratch);
    sweep!(domain.grid.span(); [own = values]; [near = near, 0] { [own + near * 0.1] });
}

impl Blend {
    /// `viscosity` is added to each material's own.
    #[inline(never)]
    pub fn measure(
        &mut self,
        domain: &Domain,
        to_grid: &mut ParticlesToGrid,
        particles: &[Particle],
        table: &[Material],
        added: f32,
        is_warm: bool,
    ) {
        let (span, present) = (domain.grid.span(), to_grid.materials);
        let Self { fractions, density, viscosity, friction, grains, temperature, total, scratch } = self;
        for values in [&mut *density, viscosity, friction, grains, temperature].into_iter().chain(&mut *scratch) {
            values.resize(to_grid.mass[CENTRES].len(), 0.0);
            values.fill(0.0);
        }
        fractions.resize_with(table.len(), Vec::new);
        total.clone_from(&to_grid.mass[CENTRES]);
        widen(domain, total, scratch);
        // Of a material's share, or else of the heat.
        let mut mean = |material: Option<u8>, values: &mut Vec<f32>| {
            values.resize(total.len(), 0.0);
            let amount =
                |particle: &Particle| material.map_or(particle.heat, |own| f32::from(particle.material == own));
            to_grid.gather(particles, domain, amount, values);
            widen(domain, values, scratch);
            sweep!(span; [own = values]; [total = total, 0] { [(own / total) & total.simd_gt(f32x4::splat(1e-5))] });
        };
        if is_warm {
            mean(None, temperature);
        }
        // The first material is whatever the others leave.
        let Some(([first], others)) =
            fractions.get_mut(present.trailing_zeros() as usize..).and_then(<[_]>::split_first_chunk_mut)
        else {
            return density.fill(1.0);
        };
        first.resize(total.len(), 0.0);
        sweep!(span; [rest = first]; [total = total, 0] { [f32x4::ONE & total.simd_gt(f32x4::splat(1e-5))] });
        sweep!(span; [density = density]; [any = first, 0] { [1.0 - any] });
        for material in members(present).skip(1) {
            let fraction = &mut others[material - present.trailing_zeros() as usize - 1];
            mean(Some(material as u8), fraction);
            sweep!(span; [rest = first]; [fraction = fraction, 0] { [saturate(rest - fraction)] });
        }
        for (row, fraction) in members(present).map(|material| (table[material], &fractions[material])) {
            let (sine, is_grainy) =
                (row.friction / (1.0 + row.friction * row.friction).sqrt(), f32::from(row.friction > 0.0));
            sweep!(span; [density = density, viscosity = viscosity, friction = friction, grains = grains]; [fraction = fraction, 0; heat = temperature, 0] {
                let mass = fraction * row.density;
                // A trace of a thick liquid, a cell away, should not thicken a thin one.
                let majority = saturate(fraction * 2.0 - 0.5);
                [
                    density + mass * (1.0 - heat * row.expansion),
                    viscosity + mass * added + majority * (row.density * row.viscosity),
                    friction + majority * sine,
                    grains + fraction * is_grainy,
                ]
            });
        }
    }

    /// A drift-flux model for drops too small for the grid: a particle that is outnumbered by another material rises or
    /// sinks through it, and is drawn to its own kind. Returns their total speed.
    #[inline(never)]
    pub fn separate(
        &mut self,
        materials: u64,
        particles: &mut [Particle],
        domain: &Domain,
        table: &[Material],
        tension: f32,
        forces: &Forces,
    ) -> f32 {
        let (gravity, mut total) = (Vec2::from(forces.gravity), 0.0);
        let fall = gravity / (gravity.length().sqrt() + 1e-6) * DRIFT;
        // Whether a drop is small is judged over a few cells. Nothing else needs these arrays in this step.
        for material in members(materials) {
            (0..2).for_each(|_| smooth(domain, &mut self.fractions[material], &mut self.scratch[0]));
        }
        (0..2).for_each(|_| smooth(domain, &mut self.density, &mut self.scratch[0]));
        let (wet, scratch) = self.scratch.split_at_mut(1);
        wet[0].copy_from_slice(&self.total);
        sweep!(domain.grid.span(); [any = &mut wet[0]]; [] { [f32x4::ONE & any.simd_gt(f32x4::splat(1e-5))] });
        (0..2).for_each(|_| smooth(domain, &mut wet[0], &mut scratch[0]));
        for particle in particles {
            let (from, fraction) = (particle.position(), &self.fractions[usize::from(particle.material)]);
            if fraction[domain.grid.index(from[0] as usize, from[1] as usize)] > 0.7 {
                continue;
            }
            let probe = Probe::at(particle, domain);
            let outnumbered = clamp(3.8 - 8.0 * probe.read(fraction) / (probe.read(&wet[0]) + 1e-6), 0.0, 1.0)
                * clamp(4.0 * probe.read(&self.total) - 2.0, 0.0, 1.0);
            if outnumbered > 0.0 {
                let row = table[usize::from(particle.material)];
                let (own, around) = (row.density * (1.0 - particle.heat * row.expansion), probe.read(&self.density));
                let excess = (own - around) / own.max(around);
                let velocity = fall * excess.abs().sqrt().copysign(excess)
                    + probe.slope(fraction) * (COALESCENCE * tension.sqrt());
                let step = (velocity * (outnumbered * forces.dt)).clamp_length_max(0.5);
                particle.go(from.into(), Vec2::from(from) + step, domain);
                total += Vec2::from(particle.position()).distance(from.into()) / forces.dt;
            }
        }
        total
    }
}
