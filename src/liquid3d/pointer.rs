//! What a point of the picture means in the tank: what lies under it, what it stirs, and where it pours.

use super::particles::{TOP_SPEED, quasirandom_offset};
use super::solid::Solid;
use super::tank::Tank;
use super::vector::{Vec3x4, point_of};
use crate::math::{clamp, lerp};
use crate::simd::saturate;
use crate::splat::Stroke;
use crate::view3d::camera::Camera;
use glam::Vec3;
use wide::f32x4;

/// The pieces into which a ray's way through the tank is cut, at most.
const PIECES: usize = 256;
/// In heights: how far above where it lands a stream starts.
const POUR_HEIGHT: f32 = 0.3;
const MOST_DABS: u32 = 8;
/// In heights: how far from a body a press still takes it, since a finger is blunt.
const HIT_RADIUS: f32 = 0.04;

/// From the eye. A length along it is a depth along the camera's own axis.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub eye: Vec3,
    pub way: Vec3,
}

impl Ray {
    pub fn new(camera: &Camera, point: [f32; 2]) -> Self {
        Self { eye: point_of(camera.eye), way: point_of(camera.direction(point)) }
    }

    pub fn at(&self, depth: f32) -> Vec3 {
        self.eye + self.way * depth
    }

    /// For four points: their depths, and their squared distances from it.
    #[inline(always)]
    fn passing(&self, points: Vec3x4) -> (f32x4, f32x4) {
        let (offset, way) = (points - Vec3x4::splat(self.eye), Vec3x4::splat(self.way));
        let depth = offset.dot(way) / way.dot(way);
        (depth, (offset - way * depth).dot(offset - way * depth))
    }
}

/// What a ray meets in the tank.
pub(super) struct Sight {
    /// The depths at which it enters, and at which it leaves or meets a solid.
    pub chord: [f32; 2],
    /// The depth and the velocity of the first liquid before that.
    pub liquid: Option<(f32, Vec3)>,
}

impl Tank {
    #[inline(never)]
    pub fn look(&self, ray: Ray) -> Option<Sight> {
        let (layout, tank) = (&self.flow.layout, Solid::between([Vec3::ZERO, self.flow.layout.extent]));
        let ([entry, exit], _) = tank.chord(tank.local(ray.eye), ray.way)?;
        let exit = self.solids().filter_map(|solid| solid.hit(ray.eye, ray.way)).fold(exit, f32::min).max(entry);
        // The particles within a cell of it are counted, piece by piece.
        let (radius, mut pieces) = (layout.spacing(), [(0.0, Vec3::ZERO); PIECES]);
        let length = radius.max((exit - entry) / PIECES as f32);
        for (number, group) in self.particles.groups.iter().enumerate() {
            let (depths, squared) = ray.passing(group.position);
            let near =
                (squared.simd_lt(radius * radius) & depths.simd_lt(exit) & self.particles.present(number)).to_bitmask();
            for lane in (0..4).take_while(|_| near != 0).filter(|lane| near >> lane & 1 == 1) {
                let piece = &mut pieces[(((depths.as_array()[lane] - entry) / length) as usize).min(PIECES - 1)];
                *piece = (piece.0 + 1.0, piece.1 + group.velocity.get(lane));
            }
        }
        let enough = 0.35 * std::f32::consts::PI * radius * radius * length / self.particle_volume();
        let first = pieces.iter().enumerate().find(|(_, piece)| piece.0 > enough);
        let liquid =
            first.map(|(number, &(count, momentum))| (entry + (number as f32 + 0.5) * length, momentum / count));
        Some(Sight { chord: [entry, exit], liquid })
    }

    /// The nearest body on or beside a ray that no wall hides, by its number, and its depth.
    pub fn body_on(&self, ray: Ray) -> Option<(usize, f32)> {
        let entry = Solid::between([Vec3::ZERO, self.flow.layout.extent]).hit(ray.eye, ray.way).unwrap_or(0.0);
        let walls = self.boundary.walls.iter().filter_map(|wall| wall.chord(wall.local(ray.eye), ray.way));
        let hidden =
            walls.filter(|([_, exit], _)| *exit > entry).fold(f32::MAX, |depth, ([entry, _], _)| depth.min(entry));
        [0.0, HIT_RADIUS, 2.0 * HIT_RADIUS].into_iter().find_map(|slack| {
            let hits = self.bodies.solids().enumerate().filter_map(|(number, solid)| {
                Some((number, Solid { half: solid.half + slack, ..*solid }.hit(ray.eye, ray.way)?))
            });
            hits.filter(|hit| hit.1 < hidden).reduce(|nearest, hit| if hit.1 < nearest.1 { hit } else { nearest })
        })
    }

    pub fn inject(&mut self, camera: &Camera, stroke: &Stroke, down: Vec3) {
        // A splat's lengths are in heights of the picture.
        let (unit, spacing) = (camera.units_per_height(), self.flow.layout.spacing());
        let radius = clamp(stroke.radius * unit, spacing, 4.0);
        let velocity = stroke
            .velocity
            .map(|[x, y]| (point_of(camera.right * x + camera.down * y) * unit).clamp_length_max(TOP_SPEED));
        let length = (stroke.to[0] - stroke.from[0]).abs() + (stroke.to[1] - stroke.from[1]).abs();
        let dabs = ((length * unit / radius) as u32 + 1).min(MOST_DABS);
        for dab in 1..=dabs {
            let ray =
                Ray::new(camera, [0, 1].map(|axis| lerp(stroke.from[axis], stroke.to[axis], dab as f32 / dabs as f32)));
            let Some(sight) = self.look(ray) else { continue };
            if let Some(((depth, _), velocity)) = sight.liquid.zip(velocity) {
                self.stir(ray, depth, 2.0 * radius, velocity);
            }
            if stroke.amount > 0.0 {
                let centre = self.spout(ray, &sight, down);
                self.add_drop(Solid::sphere(centre, radius), stroke.amount, velocity.unwrap_or_default() * 0.5 + down);
            }
        }
    }

    /// Like a spoon that is dipped in along the ray, from a depth on. Its push fades to nothing at `radius`.
    #[inline(never)]
    fn stir(&mut self, ray: Ray, depth: f32, radius: f32, velocity: Vec3) {
        self.speeds.greatest = self.speeds.greatest.max(velocity.length());
        for group in &mut self.particles.groups {
            let (depths, squared) = ray.passing(group.position);
            let beyond = ((depths - (depth + radius)).abs() - 1.5 * radius).fast_max(f32x4::ZERO);
            let share = saturate(f32x4::ONE - (squared + beyond * beyond) / (radius * radius));
            group.velocity = group.velocity.mix(Vec3x4::splat(velocity), share * 0.6);
        }
    }

    /// Where to pour from: in mid-air if the ray passes right through the tank, and else above where it lands.
    fn spout(&self, ray: Ray, sight: &Sight, down: Vec3) -> Vec3 {
        let ([entry, exit], extent) = (sight.chord, self.flow.layout.extent);
        let landing = ray.at(sight.liquid.map_or(exit, |(depth, _)| depth + 2.0 * self.flow.layout.spacing()));
        let is_on_pane = (landing.x.min(extent.x - landing.x)).min(landing.z.min(extent.z - landing.z)) < 1e-3;
        if sight.liquid.is_none() && is_on_pane {
            return ray.at(0.5 * (entry + exit));
        }
        let from_above = Ray { eye: landing - down * 8.0, way: down };
        let top = self.look(from_above).and_then(|sight| sight.liquid).map_or(8.0, |(depth, _)| depth.min(8.0));
        from_above.at(top - POUR_HEIGHT)
    }

    /// Adds a share of what a ball still has room for.
    fn add_drop(&mut self, mut ball: Solid, amount: f32, velocity: Vec3) {
        let (extent, mut present) = (self.flow.layout.extent, 0);
        let margin = ball.half.min(extent * 0.5);
        ball.centre = ball.centre.clamp(margin, extent - margin);
        self.particles.revise(ball.bounds(0.0), &mut |particle| {
            present += usize::from(ball.contains(particle.position));
            true
        });
        let [low, high] = ball.bounds(0.0).map(|corner| corner.clamp(Vec3::ZERO, extent));
        let room = (1.0 - present as f32 * self.particle_volume() / ball.volume()).max(0.0);
        let tries =
            (amount * room * (high - low).element_product() / self.particle_volume() + self.random.rand_float()) as u32;
        let (first, most) = (self.random.rand_u32() >> 8, self.particles.count() + self.vacancies());
        for position in (first..first + tries).map(|number| low + (quasirandom_offset(number) + 0.5) * (high - low)) {
            if self.particles.count() < most && ball.contains(position) && self.is_free(position) {
                self.particles.push(position, velocity);
            }
        }
        self.speeds.greatest = self.speeds.greatest.max(velocity.length().min(TOP_SPEED));
    }
}
