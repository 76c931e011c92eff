//! From the grid back to the particles, which then move.

use super::collision::collide;
use super::domain::{Domain, PIXELS_PER_CELL};
use super::flow::Flow;
use super::forces::{AHEAD, Forces};
use super::mixture::{AIR, Mixture, saturate};
use super::particles::{MARGIN, Particle};
use super::stencil::{Stencil, lane};
use crate::grid::Grid;
use crate::math::clamp;
use crate::simd::{clamp_lanes, evens_32, load, odds_32, zip_high_32, zip_high_64, zip_low_32, zip_low_64};
use crate::world::Mode;
use wide::f32x4;

/// The share per second by which a particle's own velocity gives way to the grid's.
const RELAXATION: f32 = 10.0;
/// Motion too fine for the grid also dies away in the time that it takes to cross this many cells, as an eddy would.
const EDDY_SIZE: f32 = 0.5;

/// How lively a step was, in cells per second.
#[derive(Clone, Copy, Default)]
pub(super) struct Speeds {
    /// Of the particles in the liquid, which limits the next step.
    pub greatest_held: f32,
    /// Of any particle.
    pub greatest: f32,
    pub mean: f32,
}

/// The grid at a point. Each vector holds an x and a y twice over.
struct Interpolated {
    velocity: f32x4,
    change: f32x4,
    shift: f32x4,
    /// 1 in the liquid, and 0 from half a cell outside it.
    held: f32x4,
}

/// For each axis and face: the velocity, its change and the shift, all times a weight, and that weight. A face weighs
/// as much as it has liquid, so the air that slides over a surface does not hold its particles back.
pub(super) struct GridToParticles([Vec<f32x4>; 2]);

impl GridToParticles {
    pub fn new(grid: Grid) -> Self {
        Self([0; 2].map(|_| vec![f32x4::ZERO; grid.padded().area()]))
    }

    #[inline(never)]
    pub fn pack(&mut self, domain: &Domain, flow: &Flow, mixture: &Mixture) {
        let grid = domain.grid;
        for (axis, samples) in self.0.iter_mut().enumerate() {
            let open = grid.run(&domain.boundary.open[axis], 0);
            let samples = &mut samples[grid.index(0, 0)..].as_chunks_mut::<4>().0[..grid.quad_count()];
            let (velocity, before) = (grid.run(&flow.velocity[axis], 0), grid.run(&flow.before[axis], 0));
            let (shift, density) = (grid.run(&flow.shift[axis], 0), grid.run(mixture.wetness(axis), 0));
            for index in 0..grid.quad_count() {
                let (share, velocity) = (load(density[index]) - AIR, load(velocity[index]));
                let weight = share * (2.0 - share);
                let change = velocity - load(before[index]);
                let ahead = (change * AHEAD) & load(open[index]).simd_gt(f32x4::ZERO);
                let (velocity, change) = (velocity + ahead, change + ahead);
                samples[index] =
                    f32x4::transpose([velocity * weight, change * weight, load(shift[index]) * weight, weight]);
            }
        }
    }

    /// At the position in the first two lanes, whose pixel has that `mask`.
    #[inline(always)]
    fn at(&self, position: f32x4, mask: u16, stride: usize) -> Interpolated {
        let Stencil { corners, weights } = Stencil::at(position, stride).within(mask);
        let u = blend(&self.0[0][corners[0]..][..stride + 2], weights[0]);
        let v = blend(&self.0[1][corners[1]..][..stride + 2], weights[1]);
        let (motions, rest) = (zip_low_32(u, v), zip_high_32(u, v));
        let scale = f32x4::ONE / (zip_high_64(rest, rest) + 1e-6);
        Interpolated {
            velocity: zip_low_64(motions, motions) * scale,
            change: zip_high_64(motions, motions) * scale,
            shift: zip_low_64(rest, rest) * scale,
            held: saturate((lane::<3>(u) + lane::<3>(v)) * 2.0 - 1.5),
        }
    }

    /// FLIP: each particle takes the grid's change of velocity, and moves with the grid's velocity. One that is alone in the
    /// air flies freely.
    #[inline(never)]
    pub fn advect(&self, particles: &mut [Particle], domain: &Domain, forces: &Forces) -> Speeds {
        let (grid, dt) = (domain.grid, forces.dt);
        let pair = |[x, y]: [f32; 2]| f32x4::new([x, y, x, y]);
        let (fall, relaxation) = (pair(forces.gravity) * dt, RELAXATION * dt);
        let (top, far) = (f32x4::splat(forces.top_speed), pair([grid.cells.width as f32, grid.cells.height as f32]));
        let sticky =
            |side: usize| pair(domain.edges.0.map(|edges| if edges[side].mode == Mode::Sticky { 0.0 } else { 1.0 }));
        let (near_slip, far_slip) = (sticky(0), sticky(1));
        let has_sticky_edge = (near_slip * far_slip).simd_eq(f32x4::ZERO).any();
        let (foam_gain, foam_loss) = (1.0 / forces.foaming_speed, forces.foam_loss);
        let (mut greatest, mut total, count) = (f32x4::ZERO, f32x4::ZERO, particles.len().max(1));
        for particle in particles {
            let pixel = domain.pixel_at(particle.position());
            let Interpolated { velocity, change, shift, held } =
                self.at(particle.motion, domain.pixels[pixel], grid.stride);
            let (position, own) =
                (zip_low_64(particle.motion, particle.motion), zip_high_64(particle.motion, particle.motion));
            let (flying, slip) = (own + fall, own + change - velocity);
            let slipping = lane::<0>(slip.abs()) + lane::<1>(slip.abs());
            let relaxation = (slipping * (dt / EDDY_SIZE) + relaxation).fast_min(f32x4::HALF);
            let mut next = flying + (own + change - slip * relaxation - flying) * held;
            let mut travel = flying + (velocity - flying) * held;
            if has_sticky_edge {
                let nearness = saturate((position + near_slip).fast_min(far - position + far_slip) * 2.0);
                let kept = zip_low_32(odds_32(nearness, nearness), evens_32(nearness, nearness));
                (next, travel) = (next * kept, travel * kept);
            }
            if let Some([most, share]) = forces.drag {
                let speed = (lane::<0>(next * next) + lane::<1>(next * next)).sqrt();
                next -= next * (most / (speed + 1e-9)).fast_min(f32x4::splat(share));
            }
            let travel = clamp_lanes(travel, -top, top);
            let step = travel * dt + shift * held;
            let landing = clamp_lanes(position + step, f32x4::splat(MARGIN), far - MARGIN);
            // An edge stops whatever flies into it.
            let is_free = (position + step).simd_eq(landing);
            particle.motion = zip_low_64(landing, clamp_lanes(next, -top, top) & is_free);

            let [reach_x, reach_y, ..] = (step.abs() * PIXELS_PER_CELL + 1.0).to_array();
            let room = f32::from(domain.clearance.0[pixel]);
            if reach_x >= room || reach_y >= room {
                let [x, y, ..] = position.to_array();
                collide(particle, [x, y], domain, held.to_array()[0]);
            }
            let speed = (zip_low_64(particle.motion, particle.motion) - position).abs().fast_min(travel.abs() * dt);
            greatest = greatest.fast_max(zip_low_64(speed * held, speed));
            total += speed;
            particle.foam = clamp(
                (slipping * held).to_array()[0] * foam_gain - 1.0,
                clamp(particle.foam - foam_loss, 0.0, 1.0),
                1.0,
            );
        }
        let [held_x, held_y, x, y] = (greatest / dt).to_array();
        let [total_x, total_y, ..] = (total / dt).to_array();
        Speeds { greatest_held: held_x.max(held_y), greatest: x.max(y), mean: (total_x + total_y) / count as f32 }
    }
}

/// `samples` reach from a stencil's top left to its bottom right.
#[inline(always)]
fn blend(samples: &[f32x4], weights: f32x4) -> f32x4 {
    let (Some([first, second]), Some([third, fourth])) = (samples.first_chunk(), samples.last_chunk()) else {
        return f32x4::ZERO;
    };
    (*first * lane::<0>(weights) + *second * lane::<1>(weights))
        + (*third * lane::<2>(weights) + *fourth * lane::<3>(weights))
}
