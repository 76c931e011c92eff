//! The options `fizz` and `head`.

mod fizz;
mod head;
mod wetness;

use super::options::Options;
use super::still_line::StillLine;
use super::tank::Tank;
use crate::scene::Reader;
use crate::value::Value;
use fizz::Fizz;
pub(super) use fizz::{BURSTING, Bubble};
use head::Head;
use wetness::Wetness;

#[derive(Default)]
pub(super) struct Drink {
    pub fizz: Fizz,
    pub head: Head,
    wetness: Wetness,
}

impl Drink {
    /// The particles or the walls have changed.
    pub fn outdate(&mut self) {
        self.wetness.outdate();
    }

    /// After a step of the tank, or in place of one while that sleeps.
    pub fn advance(&mut self, tank: &mut Tank, options: &Options, still_line: &StillLine, dt: f32) {
        if options.fizz > 0.0 || !self.fizz.bubbles.is_empty() {
            self.wetness.refresh(tank);
            self.fizz.advance(tank, &self.wetness, options, still_line, (tank.time, dt));
        }
    }

    /// Keeps the head of liquid that has no `level`, for `dt` or at once. Says whether particles came or went.
    pub fn keep_head(&mut self, tank: &mut Tank, options: &Options, dt: Option<f32>) -> bool {
        options.head > 0.0 && options.level.is_none() && {
            self.wetness.refresh(tank);
            self.head.spread(tank, &self.wetness, options, dt)
        }
    }

    /// A drink that has just been filled at once has been fizzing for a while.
    pub fn open(&mut self, tank: &Tank, options: &Options, still_line: &StillLine) {
        self.fizz.bubbles.clear();
        self.outdate();
        if options.fizz > 0.0 {
            self.wetness.refresh(tank);
            for step in 0..60 {
                self.fizz.advance(
                    tank,
                    &self.wetness,
                    options,
                    still_line,
                    (tank.time + f64::from(step - 60) / 12.0, 1.0 / 12.0),
                );
            }
        }
    }

    /// Whether its picture changes though the tank sleeps.
    pub fn is_lively(&self, options: &Options) -> bool {
        self.fizz.is_active || self.head.is_settling(options)
    }

    pub fn save(&self, state: &mut Value) {
        self.fizz.save(state);
        self.head.save(state);
    }

    pub fn restore(&mut self, state: &mut Reader) {
        self.fizz.restore(state);
        self.head.restore(state);
    }
}
