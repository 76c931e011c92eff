//! Moves the particles with the grid's velocity, and keeps them out of the solids.

use super::flow::Flow;
use super::particles::{Group, Particle, Particles, TOP_SPEED};
use super::solid::Solid;
use super::transfer::FaceReader;
use super::vector::Vec3x4;
use crate::simd::{clamp_lanes, greatest_lane, sum};
use glam::Vec3;
use wide::f32x4;

/// Groups that are moved together, and tested together against each solid.
const BATCH: usize = 32;
/// In cells: how near to a pane a particle may come.
const CLEARANCE: f32 = 0.02;
/// A particle that still runs into a wall after sliding along so many stays where it was.
const MOST_SLIDES: usize = 3;

/// A solid at the start of a step and at its end.
pub(super) type Passage = [Solid; 2];

/// Of the particles, in heights per second.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Speeds {
    pub greatest: f32,
    /// The root of the mean square.
    pub typical: f32,
}

#[inline(never)]
pub(super) fn advect(
    particles: &mut Particles,
    flow: &Flow,
    solids: (&[Passage], &[Solid]),
    flip: f32,
    dt: f32,
) -> Speeds {
    let clearance = CLEARANCE / flow.layout.scale;
    let (tank, mut ends) = ([clearance, flow.layout.extent - clearance], [Vec3x4::default(); BATCH]);
    let (mut greatest, mut total, count) = (f32x4::ZERO, f32x4::ZERO, particles.count());
    let readers = [0, 1, 2].map(|axis| FaceReader::new(&flow.layout, axis, &flow.results[axis]));
    for first in (0..particles.groups.len()).step_by(BATCH) {
        let batch = first..particles.groups.len().min(first + BATCH);
        let groups = &mut particles.groups[batch.clone()];
        for (axis, reader) in readers.iter().enumerate() {
            grid_to_particles(reader, axis, groups, &mut ends, [flip, dt, tank[0][axis], tank[1][axis]]);
        }
        if !(solids.0.is_empty() && solids.1.is_empty()) {
            collide(groups, &mut ends, solids, tank, dt);
        }
        for (number, end) in batch.zip(&ends) {
            let (present, group) = (particles.present(number), &mut particles.groups[number]);
            let squared = group.velocity.dot(group.velocity) & present;
            (group.position, greatest, total) = (*end, greatest.fast_max(squared), total + squared);
        }
    }
    Speeds { greatest: greatest_lane(greatest).sqrt(), typical: (sum(total) / count.max(1) as f32).sqrt() }
}

#[inline(never)]
fn grid_to_particles(reader: &FaceReader, axis: usize, groups: &mut [Group], ends: &mut [Vec3x4], numbers: [f32; 4]) {
    let [flip, dt, low, high] = numbers.map(f32x4::splat);
    let [top_speed, least_speed] = std::hint::black_box([TOP_SPEED, 1e-12].map(f32x4::splat));
    for (group, end) in groups.iter_mut().zip(ends) {
        let [moving, change] = reader.at(group.position);
        let (velocity, aim) = (group.velocity[axis] * flip + change, group.position[axis] + moving * dt);
        end[axis] = clamp_lanes(aim, low, high);
        let is_moving = end[axis].simd_eq(aim) & velocity.abs().simd_gt(least_speed);
        group.velocity[axis] = clamp_lanes(velocity, -top_speed, top_speed) & is_moving;
    }
}

/// Walls come last, and each move is tested along its whole way, so nothing can push a particle through one.
#[inline(never)]
fn collide(
    groups: &mut [Group],
    ends: &mut [Vec3x4],
    (bodies, walls): (&[Passage], &[Solid]),
    tank: [Vec3; 2],
    dt: f32,
) {
    let mut swept = bounds_of(groups, ends);
    for [before, after] in bodies {
        let ([low, high], [next_low, next_high]) = (before.bounds(0.0), after.bounds(0.0));
        each_near(groups, ends, &mut swept, [low.min(next_low), high.max(next_high)], &mut |particle, end| {
            let (end, normal) = after.deflect(before.local(particle.position), end)?;
            let own = (end - before.placed(after.local(end))) / dt;
            particle.velocity -= normal * (particle.velocity - own).dot(normal).min(0.0);
            Some(end.clamp(tank[0], tank[1]))
        });
    }
    for wall in walls {
        each_near(groups, ends, &mut swept, wall.bounds(0.0), &mut |particle, end| {
            let mut slide = wall.deflect(wall.local(particle.position), end)?;
            for _ in 0..MOST_SLIDES {
                let (end, normal) = (slide.0.clamp(tank[0], tank[1]), slide.1);
                particle.velocity -= normal * particle.velocity.dot(normal).min(0.0);
                match walls.iter().find_map(|wall| wall.deflect(wall.local(particle.position), end)) {
                    Some(next) => slide = next,
                    None => return Some(end),
                }
            }
            Some(particle.position)
        });
    }
}

#[inline(never)]
fn bounds_of(groups: &[Group], ends: &[Vec3x4]) -> [Vec3x4; 2] {
    groups.iter().zip(ends).fold([ends[0]; 2], |[low, high], (group, &end)| {
        [low.min(group.position.min(end)), high.max(group.position.max(end))]
    })
}

/// Lets `deflect` give another end to each move that comes near a box. `swept` holds the moves of each lane.
#[inline(never)]
fn each_near(
    groups: &mut [Group],
    ends: &mut [Vec3x4],
    swept: &mut [Vec3x4; 2],
    [low, high]: [Vec3; 2],
    deflect: &mut dyn FnMut(&mut Particle, Vec3) -> Option<Vec3>,
) {
    let (low, high) = (Vec3x4::splat(low), Vec3x4::splat(high));
    let overlaps = |from: Vec3x4, to: Vec3x4| (to - low).min(high - from).least().simd_ge(f32x4::ZERO).to_bitmask();
    if overlaps(swept[0], swept[1]) == 0 {
        return;
    }
    for (group, end) in groups.iter_mut().zip(ends) {
        let mut lanes = overlaps(group.position.min(*end), group.position.max(*end));
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % 4;
            let mut particle = Particle { position: group.position.get(lane), velocity: group.velocity.get(lane) };
            if let Some(point) = deflect(&mut particle, end.get(lane)) {
                end.set(lane, point);
                group.velocity.set(lane, particle.velocity.clamp_length_max(TOP_SPEED));
                *swept = [swept[0].min(*end), swept[1].max(*end)];
            }
            lanes &= lanes - 1;
        }
    }
}
