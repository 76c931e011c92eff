//! Draws the bubbles of a drink: those that rise in it, and those that its head is made of.

use super::Subject;
use super::bodies::Immersion;
use super::look::{ALPHA, RGB, pale};
use super::surface::Surface;
use crate::geometry::{Segment, Size};
use crate::liquid::drink::{BURSTING, Bubble};
use crate::liquid::strata::{FOAM, Strata};
use crate::math::clamp;
use crate::paint::{dab, unpack};
use crate::simd::mix;
use glam::Vec2;
use wide::f32x4;

/// In heights: the radii of the least and the greatest bubbles that show in a head.
const FROTH: [f32; 2] = [0.0018, 0.0065];
/// In its bubble's radii: how high the drop from a burst goes.
const LEAP: f32 = 11.0;

fn spot(centre: Vec2) -> Segment {
    Segment { from: centre.into(), to: centre.into() }
}

/// A bubble mirrors the light all round its edge, most on top, and is clear in the middle.
#[inline(always)]
fn sphere(tint: f32x4, x: f32, y: f32) -> f32x4 {
    let glint = clamp(1.1 - 5.0 * ((x + 0.3) * (x + 0.3) + (y + 0.4) * (y + 0.4)), 0.0, 1.0);
    mix(tint, f32x4::ONE, glint) * RGB + ALPHA * clamp(0.22 + 0.55 * (x * x + y * y) - 0.12 * y + glint, 0.0, 0.95)
}

#[inline(never)]
pub(super) fn draw_fizz(frame: &mut [u32], size: Size, subject: Subject, immersion: &Immersion) {
    let Subject { tank, options, bubbles, .. } = subject;
    let (pixels, extent, down) = (Vec2::from(size.to_pixels([1.0; 2])), tank.domain.extent(), tank.down(options));
    let own = unpack(Strata::of(options).color(0, options, &tank.materials));
    let (drop, tint) = (pale(own), mix(pale(own), f32x4::ONE, 0.72));
    for &Bubble { position, radius, luck, burst } in bubbles {
        let (centre, radius, point) = (position * pixels, radius * pixels.y, 2.0 * position * extent);
        if burst > 0.0 {
            let (time, tint) = (burst / BURSTING, mix(drop, tint, 0.4) * RGB);
            let leap = (down.perp() * (luck - 0.5) * time - down * 4.0 * time * (1.0 - time)) * (LEAP * radius * luck);
            dab(frame, size, spot(centre + leap), 0.42 * radius, &|_, _| tint + ALPHA * (1.0 - time * time));
        } else if immersion.at(point.x.into(), point.y).to_array()[0] > -0.5 {
            dab(frame, size, spot(centre), radius, &|x, y| sphere(tint, x, y));
        }
    }
}

/// Each particle of foam is a bubble, most of them tiny, so the grain moves with it.
#[inline(never)]
pub(super) fn draw_froth(frame: &mut [u32], size: Size, subject: Subject, surface: &Surface, immersion: &Immersion) {
    let Subject { tank, options, still_line, .. } = subject;
    let (scale, foam) =
        (Vec2::from(size.to_pixels([1.0; 2])) / tank.domain.extent(), unpack(options.foam_color.pixel()));
    let liquid = unpack(Strata::of(options).color(0, options, &tank.materials));
    let (hollow, strength) =
        (mix(foam, foam * pale(liquid) * 0.8, 0.45) * RGB, options.shading * options.foam.max(0.5));
    for particle in tank.particles.iter().filter(|particle| particle.material == FOAM) {
        // Its luck also sets it off its place, or a head that was laid in rows would show them.
        let scrambled = (u32::from(particle.luck) + 1).wrapping_mul(0x9e37_79b9);
        let scrambled = (scrambled ^ scrambled >> 15).wrapping_mul(0x85eb_ca6b);
        let [luck, across, down] = [24, 16, 8].map(|shift| f32::from((scrambled >> shift) as u8) / 256.0);
        let point = Vec2::from(particle.position()) + (Vec2::new(across, down) - 0.5) * 0.6;
        let (node, point) = (immersion.lattice.locate(particle).0, point + still_line.heave(point));
        let (is_layered, layers) = (surface.census.is_layered(), &surface.layers);
        // Foam drains from the top, so the bubbles are largest where it is wet.
        let (wetness, squared) = (if is_layered { layers.dome[node] } else { 0.0 }, luck * luck * luck * luck);
        let radius = FROTH[0] + (FROTH[1] - FROTH[0]) * squared * squared * (0.55 + 1.3 * wetness).min(1.0);
        let room = immersion.at((2.0 * point.x).into(), 2.0 * point.y).to_array()[0] / (2.0 * tank.scale());
        if room < radius || luck < 0.1 {
            continue;
        }
        let is_afloat = is_layered && layers.materials[node] != FOAM;
        dab(frame, size, spot(point * scale), radius * size.height as f32, &|x, y| match is_afloat {
            true => sphere(foam, x, y),
            // A cell of foam is shaded under its top, and bright on its floor.
            false => {
                mix(hollow, RGB, clamp(0.3 + 0.9 * (0.5 * x + y), 0.0, 1.0))
                    + ALPHA * (strength * (0.3 + 0.35 * squared + 0.5 * wetness))
            }
        });
    }
}
