//! Spray, foam and bubbles. They are born where the liquid tears or plunges, go along with it, and do not act on it.

use super::flow::Flow;
use super::layout::Sampler;
use super::particles::{Particles, TOP_SPEED};
use super::solid::Solid;
use super::transfer::FaceReader;
use super::vector::{Vec3x4, lanes_of, point_of};
use crate::random::pick;
use crate::simd::saturate;
use glam::Vec3;
use oorandom::Rand32;
use wide::f32x4;

pub(super) const MOST_WHITEWATER: usize = 6000;
/// Groups of particles that are looked at in a step, at most.
const LOOKS: usize = 500;
/// In speeds of a fall through one height: how fast a particle must pass its neighbours to trap air, and how much faster
/// to trap the most.
const TRAPPING: [f32; 2] = [0.05, 0.14];
/// The particles of whitewater that a cubic height of liquid then makes in a second.
const FERTILITY: f32 = 2.4e6;
/// In seconds: the shortest and the longest life.
const LIFE: [f32; 2] = [0.35, 1.8];
/// In seconds: a bubble rises at gravity times this.
const RISE: f32 = 0.035;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct WhitewaterParticle {
    /// Its position, and the seconds that it has left.
    pub place: f32x4,
    /// Its velocity, and a number from 0 to 1 that sets its size.
    pub motion: f32x4,
}

#[derive(Default)]
pub(super) struct Whitewater {
    pub particles: Vec<WhitewaterParticle>,
}

/// The liquid's velocity and level at any points.
struct Probe<'a>([FaceReader<'a>; 3], Sampler<'a>);

impl<'a> Probe<'a> {
    fn new(flow: &'a Flow) -> Self {
        let faces = [0, 1, 2].map(|axis| FaceReader::new(&flow.layout, axis, &flow.results[axis]));
        Self(faces, Sampler::new(&flow.layout, &flow.surface.level))
    }

    #[inline(never)]
    fn level(&self, points: &Vec3x4) -> f32x4 {
        self.1.at(*points)
    }

    #[inline(never)]
    fn velocity(&self, points: &Vec3x4) -> Vec3x4 {
        let mut velocity = Vec3x4::default();
        self.0.iter().enumerate().for_each(|(axis, faces)| velocity[axis] = faces.at(*points)[0]);
        velocity
    }
}

impl Whitewater {
    /// Looks at some of the liquid's particles. Those near the surface that pass their neighbours quickly make whitewater.
    #[inline(never)]
    pub fn spawn(&mut self, flow: &Flow, particles: &Particles, random: &mut Rand32, gravity: f32, dt: f32) {
        let (probe, looks) = (Probe::new(flow), (particles.count() / 4).min(LOOKS));
        let [least, range] = TRAPPING.map(|share| share * (2.0 * gravity.max(1.0)).sqrt());
        let volume = particles.count() as f32 * flow.layout.cell_volume() / super::particles::PER_CELL;
        let most = FERTILITY * dt * volume / (4 * looks.max(1)) as f32;
        self.particles.reserve(MOST_WHITEWATER - self.particles.len());
        for _ in 0..looks {
            let group = &particles.groups[pick(random, particles.count() / 4)];
            let airy = saturate((f32x4::splat(0.92) - probe.level(&group.position)) * 5.0);
            if airy.simd_eq(f32x4::ZERO).all() {
                continue;
            }
            let slip = (group.velocity - probe.velocity(&group.position)).length();
            let vigour = saturate((slip - least) / range) * saturate(group.velocity.length() / (4.0 * range));
            for (lane, births) in (vigour * airy * most).to_array().into_iter().enumerate() {
                for _ in 0..((births + random.rand_float()) as usize).min(MOST_WHITEWATER - self.particles.len()) {
                    let [x, y, z, age, size] = [(); 5].map(|()| random.rand_float());
                    let aside = Vec3::new(x, y, z) - 0.5;
                    let position = group.position.get(lane) + aside * flow.layout.spacing();
                    let (velocity, life) =
                        (group.velocity.get(lane) + aside * range, LIFE[0] + age * age * (LIFE[1] - LIFE[0]));
                    self.particles
                        .push(WhitewaterParticle { place: lanes_of(position, life), motion: lanes_of(velocity, size) });
                }
            }
        }
    }

    /// Spray flies, foam rides on the surface, and a bubble rises to it.
    #[inline(never)]
    pub fn advance<'a>(&mut self, flow: &Flow, solids: impl Iterator<Item = &'a Solid>, gravity: Vec3, dt: f32) {
        let (probe, count, extent) = (Probe::new(flow), self.particles.len(), Vec3x4::splat(flow.layout.extent));
        self.particles.resize(count.next_multiple_of(4), WhitewaterParticle::default());
        let (gravity, dt, top_speed) =
            (Vec3x4::splat(gravity), f32x4::splat(dt), Vec3x4::splat(Vec3::splat(TOP_SPEED)));
        for four in self.particles.as_chunks_mut::<4>().0 {
            let (position, life) = Vec3x4::gathered([four[0].place, four[1].place, four[2].place, four[3].place]);
            let (velocity, size) = Vec3x4::gathered([four[0].motion, four[1].motion, four[2].motion, four[3].motion]);
            let level = probe.level(&position);
            let afloat = probe.velocity(&position) - gravity * ((level - 0.4) * (size + 1.0) * RISE);
            let velocity = (velocity + gravity * dt).mix(afloat, saturate((level - 0.2) * 5.0));
            let velocity = velocity.min(top_speed).max(Vec3x4::default() - top_speed);
            let aim = position + velocity * dt;
            let end = aim.max(Vec3x4::default()).min(extent);
            // It soon bursts on the glass.
            let ageing = dt + ((aim - end).length().simd_gt(f32x4::ZERO) & (dt * 4.0));
            let (places, motions) =
                (end.scattered(life - ageing), ((end - position) * (f32x4::ONE / dt)).scattered(size));
            (0..4).for_each(|lane| four[lane] = WhitewaterParticle { place: places[lane], motion: motions[lane] });
        }
        self.particles.truncate(count);
        self.particles.retain(|particle| particle.place.as_array()[3] > 0.0);
        for solid in solids {
            let [low, high] = solid.bounds(0.0).map(|corner| lanes_of(corner, 0.0));
            let is_near = |place: f32x4| (place.simd_ge(low) & place.simd_le(high)).to_bitmask() & 7 == 7;
            self.particles.retain(|particle| !(is_near(particle.place) && solid.contains(point_of(particle.place))));
        }
    }
}
