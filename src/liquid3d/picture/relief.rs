//! The liquid as the light sees it from above: how deep it stands, the fine ripples on it, and its froth.

use super::field::{Field, ISO};
use super::map::Map;
use crate::liquid3d::vector::point_of;
use crate::liquid3d::whitewater::WhitewaterParticle;
use crate::math::{sine, sine_and_cosine};
use crate::simd::{load, quads, saturate};
use std::f32::consts::{FRAC_PI_2, TAU};
use wide::f32x4;

/// The ripples are too short for the grid, so they are only drawn. Their lengths go from the first to the second, in heights.
const RIPPLES: usize = 12;
const WAVELENGTHS: [f32; 2] = [0.115, 0.36];
/// The slope of each at its strongest.
const STEEPNESS: f32 = 0.046;
/// The froth that a particle of whitewater adds to a square height.
const FROTHING: f32 = 1.3e-4;

#[derive(Default)]
pub(super) struct Relief {
    pub depth: Map,
    pub froth: Map,
    /// Of the ripples, along x and z.
    pub slopes: [Map; 2],
    columns: Vec<f32>,
    /// For each four texels of a row, the sine and the cosine of each ripple.
    phases: Vec<[[f32x4; 2]; RIPPLES]>,
}

impl Relief {
    #[inline(never)]
    pub fn measure(&mut self, Field { layout, values, top, .. }: &Field, whitewater: &[WhitewaterParticle]) {
        let ([columns, layers, rows], depth) = (layout.cells, &mut self.depth);
        depth.reset(layout.extent, layout.scale.y);
        for z in 0..rows {
            self.columns.clear();
            self.columns.resize(columns.next_multiple_of(4), 0.0);
            let sums = self.columns.as_chunks_mut::<4>().0;
            for y in *top..layers {
                for (sum, voxels) in sums.iter_mut().zip(quads(values, layout.index([0, y, z]), columns.div_ceil(4))) {
                    *sum = (load(*sum) + saturate((load(*voxels) - 0.5 * ISO) * 1.4) * layout.spacing()).to_array();
                }
            }
            let stretch = columns as f32 / depth.size.width as f32;
            for (x, value) in depth.row(z).as_flattened_mut().iter_mut().enumerate() {
                let place = ((x as f32 + 0.5) * stretch - 0.5).max(0.0).min(columns as f32 - 1.001);
                *value =
                    crate::math::lerp(self.columns[place as usize], self.columns[place as usize + 1], place.fract());
            }
        }
        depth.blur();
        self.froth.reset(layout.extent, layout.scale.y);
        let weight = FROTHING * self.froth.scale[0] * self.froth.scale[1];
        for particle in whitewater {
            let [x, z] = self.froth.texel_at(point_of(particle.place));
            self.froth.values[x + z * self.froth.size.width] += weight * particle.place.as_array()[3].min(1.0);
        }
        self.froth.blur();
        self.froth.blur();
    }

    /// Each ripple runs at the speed that deep water gives it, slowed as the eye expects of a miniature.
    #[inline(never)]
    pub fn ripple(&mut self, extent: glam::Vec3, fineness: f32, time: f64, strength: f32) {
        self.slopes.iter_mut().for_each(|slopes| slopes.reset(extent, fineness));
        let [across, away] = &mut self.slopes;
        let ripples: [_; RIPPLES] = std::array::from_fn(|number| {
            let share = number as f32 / (RIPPLES - 1) as f32;
            let wavenumber = TAU / (WAVELENGTHS[0] + share * share * (WAVELENGTHS[1] - WAVELENGTHS[0]));
            let (z, x) = sine_and_cosine(137.5 * number as f32 + 20.0);
            let phase =
                (time * f64::from(wavenumber.sqrt() / TAU) + 0.37 * (number * number) as f64).fract() as f32 * TAU;
            ([x * wavenumber, z * wavenumber], [x, z].map(|share| share * STEEPNESS * strength), phase)
        });
        self.phases.clear();
        self.phases.extend((0..across.size.width / 4).map(|group| {
            let xs = across.centres(group, 0).x.to_array();
            ripples.map(|([wavenumber, _], ..)| {
                [0.0, FRAC_PI_2].map(|lead| f32x4::new(xs.map(|x| sine(x * wavenumber + lead))))
            })
        }));
        for row in 0..across.size.height {
            let z = (row as f32 + 0.5) / across.scale[1];
            let terms = ripples.map(|([_, wavenumber], [x_slope, z_slope], phase)| {
                let angle = z * wavenumber - phase;
                [sine(angle + FRAC_PI_2), sine(angle), x_slope, z_slope].map(f32x4::splat)
            });
            for ((across, away), phases) in across.row(row).iter_mut().zip(away.row(row)).zip(&self.phases) {
                let mut sums = [f32x4::ZERO; 2];
                for (phase, term) in phases.iter().zip(&terms) {
                    let wave = phase[0] * term[0] + phase[1] * term[1];
                    sums = [sums[0] + wave * term[2], sums[1] + wave * term[3]];
                }
                (*across, *away) = (sums[0].to_array(), sums[1].to_array());
            }
        }
    }
}
