//! From the grid back to the particles, which then move.

use super::collision::collide;
use super::domain::{Domain, PIXELS_PER_CELL};
use super::flow::Flow;
use super::forces::{AHEAD, Forces};
use super::mixture::{AIR, Mixture};
use super::particles::{MARGIN, Particle};
use super::stencil::Stencils;
use crate::grid::Grid;
use crate::simd::{Gather, LANES, clamp_lanes, each_lane, greatest_lane, load, saturate, sum};
use crate::world::Mode;
use wide::{f32x4, i32x4, u32x4};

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

    /// For one axis at four particles: the velocity, its change and the shift, and the weight that they were found with.
    #[inline(always)]
    fn at<const AXIS: usize>(&self, stencils: &Stencils, stride: usize) -> [f32x4; 4] {
        let (corners, [first, second, third, fourth]) = (stencils.corners::<AXIS>(), stencils.weights::<AXIS>());
        let (gather, mut blends) = (Gather::new(&self.0[AXIS], stride), [f32x4::ZERO; 4]);
        let (left, right) = (gather.clamp(u32x4::new(corners)), gather.clamp(u32x4::new(corners) + u32x4::splat(1)));
        each_lane!(lane => {
            // SAFETY: the places are from this gather.
            let samples: [f32x4; 4] = unsafe {
                [
                    gather.read::<0, _>(left[lane]),
                    gather.read::<0, _>(right[lane]),
                    gather.read::<1, _>(left[lane]),
                    gather.read::<1, _>(right[lane]),
                ]
            };
            blends[lane] = (samples[0] * first.to_array()[lane] + samples[1] * second.to_array()[lane])
                + (samples[2] * third.to_array()[lane] + samples[3] * fourth.to_array()[lane]);
        });
        let [velocity, change, shift, weight] = f32x4::transpose(blends);
        let scale = f32x4::ONE / (weight + 1e-6);
        [velocity * scale, change * scale, shift * scale, weight]
    }

    /// FLIP: each particle takes the grid's change of velocity, and moves with the grid's velocity. One that is alone in the
    /// air flies freely.
    #[inline(never)]
    pub fn advect(&self, particles: &mut [Particle], domain: &Domain, forces: &Forces) -> Speeds {
        let (grid, dt, top) = (domain.grid, forces.dt, f32x4::splat(forces.top_speed));
        let (fall, far) =
            (both(|axis| (forces.gravity[axis] * dt).into()), both(|axis| (grid.count(axis) as f32).into()));
        let slips = domain.edges.0.map(|edges| edges.map(|edge| f32::from(edge.mode != Mode::Sticky)));
        let (has_sticky_edge, foam_gain) = (slips != [[1.0; 2]; 2], 1.0 / forces.foaming_speed);
        let ([mut greatest_held, mut greatest, mut total], count) = ([f32x4::ZERO; 3], particles.len().max(1));
        for group in particles.chunks_mut(4) {
            let stencils = Stencils::at(group, &domain.pixels, grid);
            let ([x, y, vx, vy], u, v) =
                (stencils.motion, self.at::<0>(&stencils, grid.stride), self.at::<1>(&stencils, grid.stride));
            let (position, own, velocity, change, shift) = ([x, y], [vx, vy], [u[0], v[0]], [u[1], v[1]], [u[2], v[2]]);
            // 1 in the liquid, and 0 from half a cell outside it.
            let held = saturate((u[3] + v[3]) * 2.0 - 1.5);
            let (flying, slip) =
                (both(|axis| own[axis] + fall[axis]), both(|axis| own[axis] + change[axis] - velocity[axis]));
            let slipping = slip[0].abs() + slip[1].abs();
            let relaxation = (slipping * (dt / EDDY_SIZE) + RELAXATION * dt).fast_min(f32x4::HALF);
            let mut next =
                both(|axis| flying[axis] + (own[axis] + change[axis] - slip[axis] * relaxation - flying[axis]) * held);
            let mut travel = both(|axis| flying[axis] + (velocity[axis] - flying[axis]) * held);
            if has_sticky_edge {
                let kept = both(|axis| {
                    let (at, [near_slip, far_slip]) = (position[1 - axis], slips[1 - axis]);
                    saturate((at + near_slip).fast_min(far[1 - axis] - at + far_slip) * 2.0)
                });
                (next, travel) = (both(|axis| next[axis] * kept[axis]), both(|axis| travel[axis] * kept[axis]));
            }
            if let Some([most, share]) = forces.drag {
                let speed = (next[0] * next[0] + next[1] * next[1]).sqrt();
                let loss = (most / (speed + 1e-9)).fast_min(f32x4::splat(share));
                next = both(|axis| next[axis] - next[axis] * loss);
            }
            let travel = both(|axis| clamp_lanes(travel[axis], -top, top) * dt);
            let step = both(|axis| travel[axis] + shift[axis] * held);
            let mut landing = both(|axis| clamp_lanes(position[axis] + step[axis], MARGIN.into(), far[axis] - MARGIN));
            // An edge stops whatever flies into it.
            let next =
                both(|axis| clamp_lanes(next[axis], -top, top) & (position[axis] + step[axis]).simd_eq(landing[axis]));

            let foam = |lane: usize| group.get(lane).map_or(0.0, |particle| particle.foam);
            let faded = saturate(f32x4::new([foam(0), foam(1), foam(2), foam(3)]) - forces.foam_loss);
            let foam = clamp_lanes(slipping * held * foam_gain - 1.0, faded, f32x4::ONE).to_array();
            let motions = f32x4::transpose([landing[0], landing[1], next[0], next[1]]);
            each_lane!(lane => if let Some(particle) = group.get_mut(lane) {
                (particle.motion, particle.foam) = (motions[lane], foam[lane]);
            });
            let room = |lane: usize| i32::from(domain.clearance.0[stencils.pixels[lane] as usize]);
            let room = f32x4::from_i32x4(i32x4::new([room(0), room(1), room(2), room(3)]));
            let may_hit = (step[0].abs().fast_max(step[1].abs()) * PIXELS_PER_CELL + 1.0).simd_ge(room).to_bitmask();
            if may_hit != 0 {
                landing = collide_some(group, may_hit, position, held, domain);
            }
            let speed = both(|axis| (landing[axis] - position[axis]).abs().fast_min(travel[axis].abs()));
            let is_real = LANES.simd_lt(f32x4::splat(group.len() as f32));
            let faster = speed[0].fast_max(speed[1]) & is_real;
            (greatest_held, greatest) = (greatest_held.fast_max(faster * held), greatest.fast_max(faster));
            total += (speed[0] + speed[1]) & is_real;
        }
        Speeds {
            greatest_held: greatest_lane(greatest_held) / dt,
            greatest: greatest_lane(greatest) / dt,
            mean: sum(total) / dt / count as f32,
        }
    }
}

/// For x and for y.
#[inline(always)]
fn both(of_axis: impl Fn(usize) -> f32x4) -> [f32x4; 2] {
    [of_axis(0), of_axis(1)]
}

/// Lets the walls stop the particles that `lanes` has a bit for, and gives the places of all.
#[inline(never)]
fn collide_some(group: &mut [Particle], lanes: u32, from: [f32x4; 2], held: f32x4, domain: &Domain) -> [f32x4; 2] {
    let mut landing = [[0.0; 4]; 2];
    for (lane, particle) in group.iter_mut().enumerate().take(4) {
        if lanes >> lane & 1 == 1 {
            collide(particle, [from[0].as_array()[lane], from[1].as_array()[lane]], domain, held.as_array()[lane]);
        }
        [landing[0][lane], landing[1][lane]] = particle.position();
    }
    [load(landing[0]), load(landing[1])]
}
