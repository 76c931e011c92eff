//! The options `wind` and `swell`. Both are many small packets of waves, let go at random, which the water then carries.

use super::basin::Basin;
use super::dispersion::Dispersion;
use super::disturbance::{Disturbance, Packet};
use super::options::Options;
use super::surface::Surface;
use crate::math::{clamp, lerp, sine, sine_and_cosine};
use oorandom::Rand32;
use std::f32::consts::{FRAC_PI_2, TAU};

struct Spectrum {
    /// Packets a second in a square height.
    rate: f32,
    /// In heights: the shortest and the longest wavelength.
    wavelengths: [f32; 2],
    /// Of a packet at full strength.
    slope: f32,
    /// In degrees: the way that they go, and how far to either side.
    heading: [f32; 2],
}

const WIND: Spectrum = Spectrum { rate: 700.0, wavelengths: [0.024, 0.042], slope: 0.085, heading: [70.0, 32.0] };
const SWELL: Spectrum = Spectrum { rate: 60.0, wavelengths: [0.08, 0.15], slope: 0.15, heading: [0.0, 180.0] };
/// In cells. No packet has shorter waves.
const SHORTEST: f32 = 5.0;
/// In heights per second: how fast the gusts cross the water.
const GUST_SPEED: f64 = 0.16;

/// From 0 to 1, at a place in heights. Three drifting waves of unlike lengths never make the same patches twice.
fn gust([x, y]: [f32; 2], time: f64) -> f32 {
    let wave = |[across, down]: [f32; 2]| {
        sine(TAU * (across * x + down * y - (f64::from(across) * GUST_SPEED * time).fract() as f32))
    };
    clamp((wave([0.83, 0.61]) + wave([0.57, -1.13]) + wave([1.31, 0.17]) - 0.5) / 1.5, 0.0, 1.0)
}

#[inline(never)]
pub(super) fn blow(
    (basin, surface): (&Basin, &mut Surface),
    disturbance: &mut Disturbance,
    random: &mut Rand32,
    (options, dispersion): (&Options, &Dispersion),
    time: f64,
) {
    let (layout, scale) = (basin.layout, basin.layout.scale());
    // No more than the cells could tell apart.
    let area = (layout.cells.width as f32 / scale).min(layout.cells.area() as f32 / 4000.0);
    for (spectrum, strength, is_gusty) in [(&WIND, options.wind, true), (&SWELL, options.swell, false)] {
        for _ in
            (0..(spectrum.rate * area / dispersion.rate + random.rand_float()) as usize).take_while(|_| strength > 0.0)
        {
            let [x, y, length, turn, phase] = [0; 5].map(|_| random.rand_float());
            // Some start beyond an open edge, or the picture would fade toward it.
            let centre = [(0, x), (1, y)].map(|(axis, share)| share * layout.axes[axis].count as f32);
            let strength = strength * if is_gusty { gust(centre.map(|at| at / scale), time) } else { 1.0 };
            let wavelength = (lerp(spectrum.wavelengths[0], spectrum.wavelengths[1], length) * scale).max(SHORTEST);
            let (wavenumber, (across, down)) =
                (TAU / wavelength, sine_and_cosine(spectrum.heading[0] + spectrum.heading[1] * (2.0 * turn - 1.0)));
            let amplitude = strength * spectrum.slope / (wavenumber * scale);
            let packet = Packet {
                centre,
                width: 0.9 * wavelength,
                wavevector: [across * wavenumber, down * wavenumber],
                phase: TAU * phase,
                amplitude,
            };
            if amplitude > 0.0 {
                let amplitude = amplitude * dispersion.frequency(wavenumber);
                disturbance.packet(
                    basin,
                    &mut surface.velocity,
                    Packet { amplitude, phase: packet.phase - FRAC_PI_2, ..packet },
                );
            }
            // With its heights it goes one way. A long one would be seen to appear, so it only gets a push, and goes both ways.
            if amplitude > 0.0 && is_gusty {
                disturbance.packet(basin, &mut surface.heights, packet);
            }
        }
    }
}
