//! The option `wave`: two small linear waves on a gauge's still line, which take no step of the tank.
//!
//! They keep the ratio of speeds that deep water gives them, but run slower than its gravity would, so as to be gentle.

use super::domain::Domain;
use super::particles::Particle;
use crate::math::{clamp, sine, smoothstep};
use glam::Vec2;
use std::f32::consts::{FRAC_PI_2, TAU};

/// For each: its share of the amplitude, its wavenumber over the first's, and its turns a second, which go by the root of that.
const TRAINS: [[f32; 3]; 2] = [[0.8, 1.0, -0.36], [0.24, 1.69, 0.468]];
/// The amplitude is the least of this share of the gauge's depth and this share of its width.
const AMPLITUDE: [f32; 2] = [0.022, 0.09];
/// The same for the wavelength.
const WAVELENGTH: [f32; 2] = [1.6, 1.15];
/// Seconds in which it swells, or dies away.
const SWELLING: f32 = 1.2;

/// In cells. `across` is a place along the line.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Wave {
    pub amplitude: f32,
    wavenumber: f32,
    /// In turns.
    phases: [f32; 2],
    /// Of the two together, over the free part of the line, for an amplitude of 1.
    mean: f32,
    /// From 0 to 1: how far it has grown.
    swell: f32,
    /// 1 once the particles have taken it over, until it has died away.
    is_handed_over: f32,
}

impl Wave {
    #[inline(never)]
    fn shape(&self, across: f32, lead: f32) -> f32 {
        let train = |([share, wavenumber, _], phase): ([f32; 3], f32)| {
            share * sine(across * wavenumber * self.wavenumber + phase * TAU + lead)
        };
        TRAINS.into_iter().zip(self.phases).map(train).sum()
    }

    /// How far the surface stands above its mean.
    pub fn rise(&self, across: f32) -> f32 {
        if self.amplitude == 0.0 { 0.0 } else { self.amplitude * (self.shape(across, 0.0) - self.mean) }
    }

    /// The same at the far side of the vessel, which the wave reaches out of step.
    pub fn far_rise(&self, across: f32) -> f32 {
        self.amplitude * self.shape(-0.9 * across, 2.2)
    }

    /// The share of its height that is left so many cells under the surface.
    #[inline(always)]
    pub fn share_at(&self, under: f32) -> f32 {
        1.0 / (1.0 + 0.5 * self.wavenumber * under.max(0.0))
    }

    pub fn is_moving(&self) -> bool {
        self.amplitude > 0.0
    }

    /// `room` is how far the line at `depth` lies from the nearer of the top and the bottom, or 0 if no wave is wanted.
    #[inline(never)]
    pub fn advance(&mut self, domain: &Domain, (down, depth): (Vec2, f32), room: f32, dt: f32) {
        let is_growing = room > 0.0 && self.is_handed_over == 0.0;
        self.swell = clamp(self.swell + if is_growing { dt } else { -dt } / SWELLING, 0.0, 1.0);
        if self.swell == 0.0 {
            return *self = Self::default();
        }
        let (span, width) = (domain.span(down), domain.span(down.perp()));
        let least = |[of_span, of_width]: [f32; 2]| (of_span * span).min(of_width * width);
        let eased = smoothstep(self.swell);
        let most = if is_growing { 0.6 * room } else { self.amplitude };
        (self.amplitude, self.wavenumber) = ((eased * least(AMPLITUDE)).min(most), TAU / least(WAVELENGTH));
        self.phases = [0, 1].map(|train| (self.phases[train] + TRAINS[train][2] * dt).fract());

        let (mut total, mut count) = (0.0, 1e-6);
        for step in 0..(2.0 * width) as usize {
            let across = (domain.extent() / 2.0).perp_dot(down) + (step as f32 + 0.5 - width) / 2.0;
            if domain.is_free(down * depth - down.perp() * across) {
                (total, count) = (total + self.shape(across, 0.0), count + 1.0);
            }
        }
        self.mean = total / count;
    }

    /// Moves the particles to where the wave has the liquid, once, so that the tank goes on from what is drawn.
    #[inline(never)]
    pub fn hand_over(&mut self, particles: &mut [Particle], domain: &Domain, (down, depth): (Vec2, f32)) {
        if !self.is_moving() || std::mem::replace(&mut self.is_handed_over, 1.0) != 0.0 {
            return;
        }
        for particle in particles {
            let from = Vec2::from(particle.position());
            let (across, share) = (from.perp_dot(down), self.share_at(from.dot(down) - depth));
            // In a wave, liquid goes round in circles that shrink with depth.
            let shift = -down * self.rise(across) - down.perp() * (self.amplitude * self.shape(across, FRAC_PI_2));
            particle.go(from, from + shift * (share * share), domain);
        }
    }
}
