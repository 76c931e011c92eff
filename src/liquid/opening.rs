//! The times when a gauge is filled at once, and not by pouring.

use super::particles::Particle;
use super::strata::Strata;
use super::{Liquid, NO_TIME};
use crate::engine::{Engine, LevelGauge};
use crate::geometry::Size;
use crate::world::{Role, World};

impl Liquid {
    /// Until its first step, a scene with a `level` is filled afresh after each change, and so opens at that level.
    pub(super) fn open(&mut self, world: &mut World) {
        if self.tank.time > 0.0 {
            return;
        }
        if self.options.level.is_some() {
            self.fill_afresh(world);
        } else if self.options.head + self.options.fizz > 0.0 {
            self.refresh(&mut world.objects);
            self.drink.keep_head(&mut self.tank, &self.options, None);
            self.drink.open(&self.tank, &self.options, &self.gauge.still_line);
        }
    }

    /// On another grid, a gauge that was at rest is as good as new, if it holds only what it has poured itself.
    pub(super) fn reopen(&mut self, world: &mut World) {
        let colors = &self.options.common.colors;
        let strata = Strata::of(&self.options);
        let is_own = |particle: &Particle| {
            let is_listed = strata.count() > 1 || colors.iter().any(|color| color.pixel() == particle.color);
            strata.rank(particle.material).is_some() && is_listed
        };
        let is_plain = world.objects.keys(Role::Pool).is_empty() && self.tank.particles.iter().all(is_own);
        if is_plain && self.options.level.is_some() {
            self.fill_afresh(world);
        }
    }

    /// Replaces the liquid by that of the pools, and brings that to a level at once.
    fn fill_afresh(&mut self, world: &mut World) {
        (self.tank.particles, self.tank.swept, self.tank.lost, self.tank.smoke) = Default::default();
        self.tank.flow.halt();
        (self.tank.greatest_speed, self.tank.flow.last_dt) = (0.0, 0.0);
        self.pour(world, &world.objects.all_as_changes());
        self.refresh(&mut world.objects);
        let is_plain = [Role::Body, Role::Pool, Role::Source, Role::Heater]
            .iter()
            .all(|&role| world.objects.keys(role).is_empty());
        let is_at_rest = is_plain && !self.tank.domain.can_drain && self.tank.is_upright(&self.options);
        self.drink.head.settle();
        self.gauge.open(&mut self.tank, &self.options, self.options.head);
        self.drink.open(&self.tank, &self.options, &self.gauge.still_line);
        self.picture.outdate();
        self.readings.outdate();
        self.sleep.open(&self.tank, is_at_rest);
    }
}

impl LevelGauge for Liquid {
    fn settle(&mut self, world: &mut World) -> bool {
        if self.options.level.is_none() {
            return false;
        }
        self.fill_afresh(world);
        // The next change is to pour, as after any step.
        self.tank.time = self.tank.time.max(NO_TIME);
        self.asleep(world)
    }

    fn cover(&self, corners: [[f32; 2]; 2], samples: Size) -> Vec<u32> {
        self.picture.cover(self.subject(), corners, samples)
    }
}
