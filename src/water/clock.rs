//! Runs ticks, and puts still water to sleep.

use super::Water;
use super::method::Rest;
use super::plumbing::{Plumbing, haste, stop_hurrying};
use super::rule::FLASH;
use crate::world::{Change, Objects, Role, World};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Activity {
    Moving,
    /// Frozen, but this frame still shows its last flashes.
    Relaxed,
    Asleep,
}

/// A step far longer than a frame shows the flashes of only its last ticks, or all its water would be white.
const FLASHING_TICKS: u32 = 64;

impl Water {
    fn tick_rate(&self) -> f64 {
        self.method.tick_rate(&self.tank.options).into()
    }

    /// Makes the whole ticks in `seconds` due, and keeps the remainder for the next step.
    pub(super) fn schedule_ticks(&mut self, World { objects, seed, .. }: &mut World, seconds: f64) {
        let due = self.remainder + seconds * self.tick_rate();
        // Sixty sixtieths must not come to a tick less than a second.
        let ticks = (due + 1e-6) as u32;
        self.remainder = due - f64::from(ticks);
        if ticks > 0 && self.activity != Activity::Asleep {
            self.method.clear_flashes(&mut self.tank.particles);
            if self.activity == Activity::Relaxed {
                self.activity = Activity::Asleep;
            }
        }
        Plumbing::place_taps(objects, &self.tank.particles.grid, *seed);
        self.ticks_left = ticks;
    }

    /// Runs a tick if one is due, and those that a hurrying fill adds to it. Returns how many that made.
    pub(super) fn run_next_tick(&mut self, objects: &mut Objects) -> u32 {
        let Some(left) = self.ticks_left.checked_sub(1) else { return 0 };
        self.ticks_left = left;
        if left == FLASHING_TICKS {
            self.method.clear_flashes(&mut self.tank.particles);
        }
        let seconds = 1.0 / self.tick_rate();
        let opened = objects.run_timers(seconds);
        if !opened.is_empty() {
            self.lay_out(objects, &opened);
        }
        if self.activity != Activity::Moving {
            return 1;
        }
        let haste = haste(objects, &self.tank.particles, seconds);
        for ticks in 1..=haste {
            let rest = self.tick(objects, seconds / f64::from(haste));
            if rest != Rest::Restless {
                self.relax(objects, rest);
                return ticks;
            }
        }
        haste
    }

    fn tick(&mut self, objects: &mut Objects, seconds: f64) -> Rest {
        let tank = &mut self.tank;
        let moved = self.method.advect(tank, objects);
        let unstacked = tank.plumbing.unstack(objects, &mut tank.particles, &tank.rule, &tank.options);
        let running = tank.plumbing.run_taps(objects, &mut tank.particles, &tank.options, seconds);
        // After the drains, or the water could fall asleep with room to spare.
        let is_fed = self.overflow.release(&mut tank.particles) || unstacked || running;
        let rest = self.method.finish_tick(tank, objects, seconds, moved || is_fed);
        // Water under a running tap never relaxes, so a fill cannot wait for that.
        if running && !unstacked {
            stop_hurrying(objects);
        }
        if is_fed {
            self.wake();
        }
        rest
    }

    fn relax(&mut self, objects: &mut Objects, rest: Rest) {
        stop_hurrying(objects);
        // Only the first gate that waits, so that a row of them opens in turn.
        let mut opened = None;
        objects.each_mut(Role::Gate, &mut |gate| opened = opened.or_else(|| gate.progress.relax().then_some(gate.key)));
        if let Some(gate) = opened {
            self.lay_out(objects, &[Change::of(gate)]);
        } else if rest == Rest::Relaxed {
            self.tank.particles.keep_states(FLASH);
            self.activity = Activity::Relaxed;
        }
    }
}
