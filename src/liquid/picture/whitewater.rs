//! What is too small for the outline: drops of spray, and the bubbles of foam.

use super::lattice::Lattice;
use super::look::{Finish, Look, pale};
use super::surface::Surface;
use crate::geometry::{Segment, Size};
use crate::liquid::blend::members;
use crate::liquid::particles::{PER_CELL, Particle};
use crate::liquid::strata::FOAM;
use crate::math::clamp;
use crate::paint::{dab, pack, unpack};
use crate::simd::saturate;
use wide::f32x4;

/// In seconds: a drop is drawn along the way that it goes in this time, which joins a thin stream up.
const SHUTTER: f32 = 0.002;

/// Says whether it drew any.
#[inline(never)]
pub(super) fn draw(
    frame: &mut [u32],
    size: Size,
    lattice: &Lattice,
    surface: &Surface,
    particles: &[Particle],
    look: Look,
) -> bool {
    let scale =
        [2.0 * size.width as f32 / lattice.size.width as f32, 2.0 * size.height as f32 / lattice.size.height as f32];
    // A particle's own area.
    let drop_radius = scale[1] / (std::f32::consts::PI * PER_CELL).sqrt();
    let mut has_drawn =
        look.shading > 0.0 && members(surface.census.present).any(|material| look.finish(material).is_grainy);
    if has_drawn {
        draw_grains(frame, size, lattice, surface, particles, look, scale);
    }
    for particle in particles {
        let (node, fraction) = lattice.locate(particle);
        let corners = [node, node + 1, node + lattice.stride, node + lattice.stride + 1];
        if particle.material == FOAM && surface.level[node] > 0.0 || particle.foam == 0.0 && surface.level[node] > 0.2 {
            continue;
        }
        let [across, down, ..] = fraction.to_array();
        let weights = [(1.0 - across) * (1.0 - down), across * (1.0 - down), (1.0 - across) * down, across * down];
        let (level, total) = corners
            .iter()
            .zip(weights)
            .filter(|(node, _)| lattice.gain[**node] > 0.0)
            .fold((0.0, 1e-9), |(level, total), (&node, weight)| {
                (level + surface.level[node] * weight, total + weight)
            });
        let (level, [x, y, vx, vy]) = (level / total, particle.motion.to_array());
        let (to, own) = ([x * scale[0], y * scale[1]], look.color(particle.color, particle.material.into()));
        let Finish { is_grainy, is_thick, foam, .. } = look.finish(particle.material.into());
        let shading = if is_grainy { 0.0 } else { look.shading };
        // Beside a thick body or on the flank of a drop, the outline already stands for it.
        let flank = corners
            .iter()
            .filter(|&&node| lattice.gain[node] > 0.0)
            .fold(level, |most, &node| most.max(surface.level[node]))
            - level;
        let alone = clamp(-level * 14.0 - 3.0 * f32::from(is_thick) - (flank * 14.0 - 0.5).max(0.0), 0.0, 1.0)
            * clamp(3.4 - 8.0 * surface.bulk[node], 0.0, 1.0)
            * (1.0 - look.still_line.at([x, y].into()).1);
        has_drawn |= alone > 0.0 || particle.foam > 0.0;
        if alone > 0.0 {
            let stretch = (SHUTTER * scale[1]).min(4.0 * drop_radius / (vx.abs() + vy.abs() + 1e-9));
            let path = Segment { from: [to[0] - vx * stretch, to[1] - vy * stretch], to };
            let length = (vx * vx + vy * vy).sqrt() * stretch;
            // A longer drop is thinner, so that its area stays.
            let radius = drop_radius * alone / (1.0 + 0.7 * length / drop_radius).sqrt();
            let body = own + (pale(own) - own) * f32x4::new([0.6, 0.6, 0.6, 0.0]) * shading;
            dab(frame, size, path, radius, &|x, y| {
                let glint = clamp(0.8 - 2.2 * ((x + 0.3) * (x + 0.3) + (y + 0.35) * (y + 0.35)), 0.0, 1.0);
                body + (f32x4::ONE - body) * (glint * shading)
            });
        }
        let luck = (f32::from(particle.luck) + 0.5) / 256.0;
        if particle.foam * foam > 2.0 * luck && level > 0.1 {
            let fade = clamp((particle.foam * foam - 2.0 * luck) * 5.0, 0.0, 1.0);
            let radius = drop_radius * (0.45 + (luck * 37.0).fract().powi(3) * 1.2) * (0.5 + 0.5 * fade);
            dab(frame, size, Segment { from: to, to }, radius, &|x, y| {
                saturate(f32x4::new([1.0, 1.0, 1.0, fade * (0.2 + 0.5 * (x * x + y * y) - 0.2 * (x + y))]))
            });
        }
    }
    has_drawn
}

/// Each particle of a grainy material lightens or darkens a few pixels, so the grain moves with it.
#[inline(never)]
fn draw_grains(
    frame: &mut [u32],
    size: Size,
    lattice: &Lattice,
    surface: &Surface,
    particles: &[Particle],
    look: Look,
    scale: [f32; 2],
) {
    let (side, is_layered) = (((0.3 * scale[1] + 0.5) as usize).max(1), surface.census.is_layered());
    for particle in particles.iter().filter(|particle| look.finish(particle.material.into()).is_grainy) {
        let (node, [x, y]) = (lattice.locate(particle).0 + lattice.stride + 1, particle.position());
        if is_layered && surface.layers.materials[node] != particle.material {
            continue;
        }
        // Its luck also sets it off its place, or a heap that was poured in rows would show them.
        let luck = u32::from(particle.luck);
        let corner = |at: f32, luck: u32, scale: f32| ((at + (luck % 8) as f32 / 16.0 - 0.37) * scale) as usize;
        let (left, top) = (corner(x, luck * 5, scale[0]).min(size.width - 1), corner(y, luck / 8, scale[1]));
        let tone = ((luck * 167 % 256) as f32 / 255.0 - 0.58) * 0.36 * look.shading;
        let gain = f32x4::new([1.0 + tone, 1.0 + tone, 1.0 + 1.3 * tone, 1.0]) * 255.0;
        for y in (top..(top + side).min(size.height)).filter(|_| surface.level[node] > 0.12) {
            frame[y * size.width..][left..(left + side).min(size.width)]
                .iter_mut()
                .for_each(|pixel| *pixel = pack(unpack(*pixel) * gain));
        }
    }
}
