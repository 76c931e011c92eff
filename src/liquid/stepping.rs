//! How the engine spends a step: on the tank while that is awake, and else on what still moves in its picture.

use super::Liquid;
use super::tank::{Activity, Controls};
use crate::world::{Objects, Role};

/// In seconds: the longest that a wave or a bubble goes in one go.
const LONGEST_IDLE: f32 = 1.0 / 15.0;
/// In heights per second: liquid that moves this fast on average whips up its head.
const WHIPPING_SPEED: f32 = 0.25;

impl Liquid {
    /// Spends as much of `seconds_left` as the liquid allows in one go. Says whether that took a step of the tank.
    pub(super) fn substep(&mut self, objects: &mut Objects) -> bool {
        let seconds = self.seconds_left;
        if !self.sleep.is_resting() {
            // The step's length depends on the room that the walls leave.
            self.refresh(objects);
        }
        let is_idle = self.sleep.is_resting() && self.is_lively() && !objects.has_timer();
        let longest = if is_idle { LONGEST_IDLE } else { self.tank.longest_step(&self.options) };
        // The allowance keeps a frame from an extra step for the rounding of its length.
        let dt = seconds / (seconds / f64::from(longest) - 1e-3).ceil().max(1.0);
        let opened = objects.run_timers(dt);
        if !opened.is_empty() {
            self.lay_out(objects, &opened);
        }
        let is_moving = !self.sleep.is_resting();
        if is_moving {
            self.refresh(objects);
            self.step_once(objects, dt as f32);
        } else if self.is_lively() {
            self.refresh(objects);
            self.idle(dt as f32);
        }
        objects.each_mut(Role::Source, &mut |source| source.progress.grow_older((dt as f32).into()));
        (self.seconds_left, self.tank.time) = (seconds - dt, self.tank.time + dt);
        is_moving
    }

    /// Whether the picture changes though the tank sleeps.
    pub(super) fn is_lively(&self) -> bool {
        self.drink.is_lively(&self.options) || self.gauge.is_waving(&self.options)
    }

    /// One step of the method, under the gauge's and the sleep's policies.
    fn step_once(&mut self, objects: &mut Objects, dt: f32) {
        self.outdate();
        let Self { options, tank, gauge, sleep, drink, .. } = self;
        let (is_gauge, head) = (options.level.is_some(), drink.head.thickness(options));
        if is_gauge {
            gauge.survey(tank, options);
        }
        let controls = Controls {
            drag: sleep.drag(tank, options, dt),
            foam_haste: sleep.foam_haste(options),
            // A level could not be kept over trapped air.
            is_vented: is_gauge,
            supply: &mut |tank| is_gauge && gauge.keep_level(tank, options, head, sleep.undisturbed, Some(dt)),
        };
        let count = tank.particles.len();
        let Activity { speeds, has_changed, is_driven } = tank.step(objects, options, controls, dt);
        let is_poured = !gauge.jets.0.is_empty() || is_driven && tank.particles.len() > count;
        drink.head.age(options.head > 0.0 && (is_poured || speeds.mean > WHIPPING_SPEED * tank.scale()), dt);
        let is_settling = !is_gauge && drink.head.is_settling(options);
        let activity = Activity {
            speeds,
            has_changed: drink.keep_head(tank, options, Some(dt)) || has_changed || is_settling,
            is_driven: is_driven || gauge.withheld > 0.0,
        };
        self.fastest = speeds.greatest;
        sleep.watch(tank, options, activity, dt);
        if is_gauge {
            gauge.watch(tank, options, head, activity, sleep.undisturbed, dt);
            if sleep.is_resting() {
                gauge.come_to_rest(tank, options, head);
            }
        }
        drink.outdate();
        drink.advance(tank, options, &gauge.still_line, dt);
    }

    fn idle(&mut self, dt: f32) {
        self.drink.head.age(false, dt);
        let head = self.drink.head.thickness(&self.options);
        if self.options.level.is_some() && self.gauge.idle(&mut self.tank, &self.options, head, dt) {
            self.outdate();
        }
        self.fastest = 0.0;
        self.drink.advance(&mut self.tank, &self.options, &self.gauge.still_line, dt);
    }
}
