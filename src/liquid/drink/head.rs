//! How thick the head of a drink is. The foam itself is a light, viscous material, so it floats and sloshes as any does.

use super::wetness::Wetness;
use crate::liquid::depth_order::DepthOrder;
use crate::liquid::options::Options;
use crate::liquid::particles::{PER_CELL, Particle};
use crate::liquid::strata::FOAM;
use crate::liquid::tank::Tank;
use crate::math::clamp;
use crate::scene::{Limits, Reader};
use crate::value::Value;
use glam::Vec2;

/// A fresh head is this share thicker than one that has settled.
const FRESH: f32 = 0.45;
/// Seconds in which pouring or stirring brings it most of the way there, and in which it settles most of the way back.
const WHIPPING: f32 = 0.7;
const SETTLING: f32 = 5.0;
/// The share of what it lacks, or has over, that it gets or loses in a second, where there is no gauge to keep it.
const EAGERNESS: f32 = 3.0;

#[derive(Default)]
pub(in crate::liquid) struct Head {
    /// From 0 to 1.
    freshness: f32,
    order: DepthOrder,
}

impl Head {
    /// In heights.
    pub fn thickness(&self, options: &Options) -> f32 {
        options.head * (1.0 + FRESH * self.freshness)
    }

    /// `is_whipped` while air is being driven into the liquid.
    pub fn age(&mut self, is_whipped: bool, dt: f32) {
        // The last of it goes at a steady rate, so that there is an end.
        let change = if is_whipped { (1.0 - self.freshness) / WHIPPING } else { -(self.freshness + 0.1) / SETTLING };
        self.freshness = clamp(self.freshness + change * dt, 0.0, 1.0);
    }

    pub fn settle(&mut self) {
        self.freshness = 0.0;
    }

    pub fn is_settling(&self, options: &Options) -> bool {
        self.freshness > 0.0 && options.head > 0.0
    }

    /// Lays foam on the liquid's surfaces, lowest first, or takes away the highest. Says whether it did either.
    #[inline(never)]
    pub(super) fn spread(&mut self, tank: &mut Tank, wetness: &Wetness, options: &Options, dt: Option<f32>) -> bool {
        let (down, thickness, all) =
            (tank.down(options), self.thickness(options) * tank.scale(), tank.domain.grid.picture.rect());
        let Tank { domain, particles, random, crowd, bodies, .. } = tank;
        // How far above a body of liquid a point lies, if within `reach`. A drop or a stream is none.
        let height = |point: Vec2, reach: f32| {
            let path = (0..=reach as usize).map(|step| (step as f32, point + down * step as f32));
            let (height, met) =
                path.take_while(|(_, at)| domain.is_free(*at)).find(|(_, at)| wetness.holds(domain, *at))?;
            let is_broad = [2.0, -2.0].iter().all(|&aside| {
                let beside = met + down + down.perp() * aside;
                !domain.is_free(beside) || wetness.holds(domain, beside)
            });
            is_broad.then_some(height)
        };
        let (cells, mut surface) = (domain.grid.cells, 0.0);
        for cell in 0..cells.area() {
            let (x, y) = (cell % cells.width, cell / cells.width);
            let centre = Vec2::new(x as f32, y as f32) + 0.5;
            let is_near = (0.05..0.95).contains(&wetness.shares[domain.grid.index(x, y)]);
            surface += f32::from(is_near && height(centre, 1.0) == Some(1.0));
        }
        let count = particles.iter().filter(|particle| particle.material == FOAM).count() as f32;
        let lack = surface * thickness * PER_CELL - count;
        // The surface is counted in whole cells, so a little more or less is left alone.
        let mut due = match dt {
            Some(_) if lack.abs() < PER_CELL * (0.3 * surface + 2.0 * thickness).min(0.5 * count) => return false,
            _ => dt.map_or(lack.abs(), |dt| lack.abs() * EAGERNESS * dt).ceil(),
        };
        let before = particles.len();
        if lack > 0.0 {
            crowd.count(all, domain, particles.iter());
            crowd.fill(all, domain, random, &|point| !bodies.cover(point), &mut |point| {
                height(point, thickness + 1.0).inspect(|&height| self.order.push(height, point, 0));
            });
            self.order.drain(random, &mut |point, _| {
                particles.extend(
                    (due > 0.0).then(|| Particle::new(point.into(), [0.0; 2], options.foam_color.pixel(), FOAM)),
                );
                due -= 1.0;
            });
        } else {
            for (index, particle) in particles.iter().enumerate().filter(|(_, particle)| particle.material == FOAM) {
                // Foam that lies on nothing goes first.
                let height = height(particle.position().into(), 2.0 * thickness).unwrap_or(2.0 * thickness);
                self.order.push(-height, Vec2::ZERO, index);
            }
            self.order.drain(random, &mut |_, index| {
                particles[index].foam = if due > 0.0 { f32::NAN } else { particles[index].foam };
                due -= 1.0;
            });
            particles.retain(|particle| !particle.foam.is_nan());
        }
        particles.len() != before
    }

    pub(super) fn save(&self, state: &mut Value) {
        state.set_number("freshness", self.freshness.into());
    }

    pub(super) fn restore(&mut self, state: &mut Reader) {
        self.freshness = state.number("freshness", 0.0, Limits::UNIT);
    }
}
