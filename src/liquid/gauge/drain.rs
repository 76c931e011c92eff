//! How a gauge loses what it has too much of.

use super::{Gauge, SEARCHED, THINNEST_LAYER, Task};
use crate::liquid::tank::Tank;
use crate::math::clamp;
use glam::Vec2;
use wide::f32x4;

impl Gauge {
    /// Marks the highest particles to be taken, by a foam of NaN.
    #[inline(never)]
    pub(super) fn draw_off(&mut self, tank: &mut Tank, Task { options, last, span, dt, .. }: Task) {
        let (scale, down, least) = (tank.scale(), self.survey.down, 0.35 * f32::from(self.has_new_level));
        let deepest = dt.map_or(f32::MAX, |_| self.present_line(last) + SEARCHED);
        let (Tank { domain, particles, random, .. }, vessels) = (tank, &mut self.survey.vessels);
        let fall = options.gravity.strength * scale * dt.unwrap_or(0.0);
        for (index, particle) in particles.iter_mut().enumerate() {
            let point = Vec2::from(particle.position());
            let vessel = &vessels[domain.region_at(point)];
            if point.dot(down) < deepest {
                self.order.push(point.dot(down), point, index);
            }
            // A real drain draws the middle down.
            let aside = vessel.mouth.map_or(1.0, |mouth| (point - mouth).perp_dot(down) / (0.12 * scale));
            if aside.abs() < 1.0 && vessel.marks[last].lack < 0.0 {
                let surplus = -vessel.marks[last].lack / (vessel.mean_width * span);
                let pull = down * ((1.0 - aside * aside) * clamp(surplus * 4.0 + least, 0.0, 0.35) * fall);
                particle.motion += f32x4::new([0.0, 0.0, pull.x, pull.y]);
            }
        }
        self.order.drain(random, &mut |point, index| {
            let due = &mut vessels[domain.region_at(point)].marks[last].due;
            if *due < 0.0 {
                (*due, particles[index].foam) = (*due + 1.0, f32::NAN);
            }
        });
    }

    /// Takes those that are marked, and those that are too far above the line.
    #[inline(never)]
    pub(super) fn skim(&self, tank: &mut Tank, Task { options, strata, last, slack, .. }: Task) {
        // While gravity is tilted, the line says nothing of where the liquid should be.
        let line = if tank.is_upright(options) { self.survey.lines[last] } else { f32::MIN };
        let Tank { particles, domain, .. } = tank;
        particles.retain(|particle| {
            let point = Vec2::from(particle.position());
            // A film of oil would be skimmed off bit by bit, and come back as water.
            let depth = point.dot(self.survey.down) + strata.rank(particle.material).map_or(THINNEST_LAYER, |_| 0.0);
            let is_spared = || {
                let label = domain.region_at(point);
                let vessel = &self.survey.vessels[label];
                let is_film = vessel.marks[last].target > 0.0 && depth > vessel.bottom + 0.5 - THINNEST_LAYER;
                label > 0 && (is_film || self.is_brimming(label, last))
            };
            !particle.foam.is_nan() && (depth > line - slack - 0.1 || is_spared())
        });
    }

    /// Whether the line is within the thinnest layer of a vessel's top.
    pub(super) fn is_brimming(&self, label: usize, last: usize) -> bool {
        self.survey.lines[last] < self.survey.vessels[label].top - 0.5 + THINNEST_LAYER
    }
}
