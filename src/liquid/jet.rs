//! The streams that a gauge is poured by.
//!
//! One is thinner than the grid can hold together, so it flies as a chain of slugs, each in free fall. A slug becomes
//! particles where it lands.

use super::particles::{PER_CELL, Particle};
use super::tank::Tank;
use crate::error::ErrorKind;
use crate::scene::Reader;
use crate::value::Value;
use glam::Vec2;

/// In spans a second, or fewer in a narrow picture: the most that it enters the liquid at.
/// A real jet loses the rest to the air that it drags in.
const ENTRY_SPEED: f32 = 1.15;
/// In cells: how finely a slug's path is searched for something to land on.
const STRIDE: f32 = 0.25;

/// What left a spout in one step, in cells and seconds.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Slug {
    pub position: Vec2,
    pub velocity: Vec2,
    /// Where its stream enters its vessel. Until it is past that, no wall stops it.
    pub mouth: Vec2,
    /// As it left the spout.
    pub radius: f32,
    pub speed: f32,
    pub particles: f32,
    pub age: f32,
    /// Of the stratum that it is poured for.
    pub rank: f32,
    /// 1 if the stream goes on to the next slug in the list.
    pub is_joined: f32,
    /// 1 once it has landed. It stays until the next has, for the stream to be drawn to.
    pub has_landed: f32,
}

impl Slug {
    /// A round jet thins as it gathers speed.
    pub fn present_radius(&self) -> f32 {
        self.radius * (self.speed / self.velocity.length().max(self.speed + 1e-6)).sqrt()
    }
}

/// Each stream's slugs lie together, the oldest first.
#[derive(Default)]
pub(super) struct Jets(pub Vec<Slug>);

impl Jets {
    /// The index of the slug that left a spout in the last step, if its stream still runs.
    pub fn newest(&self, mouth: Vec2, dt: f32) -> Option<usize> {
        self.0.iter().rposition(|slug| slug.mouth == mouth).filter(|&index| self.0[index].age == dt)
    }

    /// Whether a stream has set out for a mouth, and has yet to arrive.
    pub fn is_awaited(&self, mouth: Vec2) -> bool {
        self.0.iter().find(|slug| slug.mouth == mouth).is_some_and(|first| first.has_landed == 0.0)
    }

    pub fn emit(&mut self, slug: Slug, dt: f32) {
        if let Some(last) = self.newest(slug.mouth, dt) {
            self.0[last].is_joined = 1.0;
        }
        let place = self.0.iter().rposition(|other| other.mouth == slug.mouth).map_or(self.0.len(), |last| last + 1);
        self.0.insert(place, slug);
    }

    /// Moves the slugs. `kind` gives the material and the colour of one that lands.
    #[inline(never)]
    pub fn fly(
        &mut self,
        tank: &mut Tank,
        gravity: Vec2,
        down: Vec2,
        dt: f32,
        kind: &dyn Fn(&Tank, &Slug) -> (u8, u32),
    ) {
        let (mut kept, span) = (0, tank.domain.span(down).min(1.5 * tank.domain.span(down.perp())));
        for index in 0..self.0.len() {
            let slug = self.0[index];
            let is_followed = self.0.get(index + 1).is_some_and(|next| slug.is_joined == 1.0 && next.has_landed == 0.0);
            self.0[kept] = slug;
            kept += usize::from(slug.has_landed == 0.0 || is_followed);
        }
        self.0.truncate(kept);
        for slug in &mut self.0 {
            slug.age += dt;
            if slug.has_landed == 1.0 {
                continue;
            }
            let is_inside = |point: Vec2| (point - slug.mouth).dot(down) >= 0.0;
            // Outside its vessel it has only the way to the mouth, however that is tilted.
            slug.velocity += if is_inside(slug.position) { gravity } else { down * gravity.length() } * dt;
            let strides = (slug.velocity.length() * dt / STRIDE).min(1e3).ceil();
            for _ in 0..strides as usize {
                let next = slug.position + slug.velocity * (dt / strides);
                let is_stopped = !tank.domain.is_free(next) || tank.bodies.cover(next) || tank.is_wet(next);
                if is_inside(next) && is_stopped {
                    land(slug, tank, ENTRY_SPEED * span, kind(tank, slug));
                    slug.has_landed = 1.0;
                    break;
                }
                slug.position = next;
            }
        }
    }

    pub fn save(&self, state: &mut Value) {
        state.set_array("jets", &self.0);
    }

    pub fn restore(&mut self, state: &mut Reader, tank: &Tank) {
        self.0 = state.float_records("jets", 1e6);
        let most = tank.domain.grid.cells.area() as f32 * PER_CELL;
        if !self.0.iter().all(|slug| tank.domain.holds(slug.mouth))
            || self.0.iter().map(|slug| slug.particles.abs()).sum::<f32>() > most
        {
            self.0.clear();
            state.reject(ErrorKind::Range, "jets", "streams that fit the picture");
        }
    }
}

/// Its particles go into whatever it has met, as a plug of its own width.
fn land(slug: &mut Slug, tank: &mut Tank, most: f32, (material, color): (u8, u32)) {
    let from = if tank.domain.is_free(slug.position) { slug.position } else { slug.mouth };
    let (ahead, count, first) = (slug.velocity.normalize_or_zero(), slug.particles, tank.random.rand_float());
    let length = count / PER_CELL / (2.0 * slug.radius + 0.1);
    // On a dry floor there is no room ahead.
    let lead = if tank.is_wet(from + ahead) { 0.4 } else { -length };
    for index in (0..count as usize).map(|index| index as f32).filter(|_| tank.domain.is_free(from)) {
        // The golden ratio spreads any number of them evenly across it.
        let aside = (2.0 * (first + index * 0.618_034).fract() - 1.0) * slug.radius;
        let to = from + ahead.perp() * aside + ahead * (lead + length * index / count);
        let mut particle = Particle::new(to.into(), slug.velocity.clamp_length_max(most).into(), color, material);
        particle.go(from, to, &tank.domain);
        tank.particles.push(particle);
    }
    slug.particles = 0.0;
}
