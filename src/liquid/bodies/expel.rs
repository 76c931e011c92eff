//! Keeps the particles out of the bodies. The pressure does nearly all of that, so this is for spray and for a body that
//! has just appeared.

use super::Bodies;
use super::body::{Body, NARROW_BAND};
use crate::liquid::domain::{Domain, PIXELS_PER_CELL};
use crate::liquid::particles::Particle;
use crate::simd::whole;
use glam::Vec2;
use wide::f32x4;

impl Bodies {
    #[inline(never)]
    pub(super) fn expel(&self, particles: &mut [Particle], domain: &Domain, dt: f32) {
        let travel = self.greatest_speed() * dt;
        for particle in particles {
            let [x, y, ..] = whole(particle.motion.floor()).to_array();
            let neighbours = &self.footprint.nearest[domain.grid.index(x as usize, y as usize)];
            if neighbours[0].distance > 2.5 {
                continue;
            }
            let [.., vx, vy] = particle.motion.abs().to_array();
            let radius = 0.75 + travel + (vx + vy) * dt;
            for near in neighbours {
                match self.list.get(near.body as usize) {
                    Some(body) if near.distance < radius => body.expel(particle, domain, dt),
                    _ => break,
                }
            }
        }
    }

    /// Whether there is no room for a particle at a point.
    pub fn cover(&self, point: Vec2) -> bool {
        let is_near = |body: &&Body| (point - body.state.centre).abs().max_element() < body.radius + body.padding;
        self.list.iter().filter(is_near).any(|body| body.padded_distance(point) < 0.0)
    }
}

impl Body {
    #[inline(never)]
    fn expel(&self, particle: &mut Particle, domain: &Domain, dt: f32) {
        let (landing, velocity) = (Vec2::from(particle.position()), Vec2::from(particle.velocity()));
        let (slip, mut at) = (velocity - self.velocity_at(landing), landing);
        let (travel, mut distance) = (slip.length() * dt, self.padded_distance(at));
        // A fast drop may have gone most of the way through a hull, or all of it.
        if travel > 0.75 && distance < travel && self.padded_distance(landing - slip * dt) > -0.25 {
            let steps = (2.0 * travel).ceil();
            let mut way = (1..=steps as usize).map(|step| landing - slip * (dt * (1.0 - step as f32 / steps)));
            at = way.find(|&point| self.padded_distance(point) < -0.1).unwrap_or(landing);
            distance = self.padded_distance(at);
        }
        if distance >= 0.0 {
            return;
        }
        let outward = (at - self.state.centre).normalize_or(Vec2::NEG_Y);
        while distance + self.padding < 0.5 - NARROW_BAND / PIXELS_PER_CELL {
            at += outward * 2.0;
            distance = self.padded_distance(at);
        }
        let normal = self.normal(at);
        let velocity = velocity - normal * slip.dot(normal).min(0.0);
        particle.motion = f32x4::new([0.0, 0.0, velocity.x, velocity.y]);
        particle.go(landing, at - normal * distance, domain);
    }
}
