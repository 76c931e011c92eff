//! How a gauge that has reached its level is shown at rest: by its still line, and the wave on that.

use super::{Gauge, SKIMMED_AFTER};
use crate::liquid::options::Options;
use crate::liquid::particles::PER_CELL;
use crate::liquid::still_line::StillLine;
use crate::liquid::strata::Strata;
use crate::liquid::tank::{Activity, Tank};
use glam::Vec2;

/// In heights per second: the mean speed over the whole picture, and the greatest, at which the surface is not calm.
const STIRRED: [f32; 2] = [0.006, 0.8];

impl Gauge {
    pub(super) fn place_still_line(&mut self, tank: &Tank, options: &Options, head: f32) {
        let lines @ [seams @ .., _] = self.lines(tank, options, head);
        let depth = lines[Strata::of(options).count() - 1];
        self.still_line = StillLine { down: self.survey.down, depth, seams, ..self.still_line };
    }

    pub(super) fn advance_wave(&mut self, tank: &Tank, options: &Options, dt: f32) {
        let StillLine { down, depth, weight, wave, .. } = &mut self.still_line;
        let room = (*depth - self.survey.top).min(self.survey.bottom - *depth);
        let room = if options.wave && *weight == 1.0 { room } else { 0.0 };
        wave.advance(&tank.domain, (*down, *depth), room, dt);
    }

    /// Fades the still line in or out after a step.
    pub fn watch(
        &mut self,
        tank: &mut Tank,
        options: &Options,
        head: f32,
        activity: Activity,
        undisturbed: f32,
        dt: f32,
    ) {
        let (Activity { speeds, is_driven, .. }, scale) = (activity, tank.scale());
        let fullness = tank.particles.len() as f32 / (PER_CELL * tank.domain.grid.cells.area() as f32);
        let is_stirred = speeds.mean * fullness > STIRRED[0] * scale || speeds.greatest > STIRRED[1] * scale;
        let is_poured = self.has_new_level || !self.jets.0.is_empty();
        if self.is_met && !is_stirred && !is_driven && !is_poured && tank.is_upright(options) {
            self.place_still_line(tank, options, head);
            self.still_line.fade(true, if undisturbed > SKIMMED_AFTER - 0.5 { dt } else { 0.0 });
        } else {
            let StillLine { down, depth, wave, .. } = &mut self.still_line;
            wave.hand_over(&mut tank.particles, &tank.domain, (*down, *depth));
            self.still_line.fade(false, dt);
        }
        match self.still_line.weight {
            0.0 => self.still_line.wave = Default::default(),
            _ => self.advance_wave(tank, options, dt),
        }
    }

    /// The tank has just fallen asleep. No fade is left half done.
    pub fn come_to_rest(&mut self, tank: &Tank, options: &Options, head: f32) {
        self.still_line.weight = f32::from(self.is_met && tank.is_upright(options));
        self.place_still_line(tank, options, head);
        self.advance_wave(tank, options, 0.0);
    }

    /// Whether its picture changes though the tank sleeps.
    pub fn is_waving(&self, options: &Options) -> bool {
        let StillLine { depth, weight, wave, .. } = self.still_line;
        let is_partly_full = options.level.is_some_and(|level| level > 0.0 && level < 1.0) && depth > self.survey.top;
        wave.is_moving() || options.wave && weight == 1.0 && is_partly_full
    }

    /// What goes on while the tank sleeps: the wave, and the settling of the head. Says whether any particles went.
    pub fn idle(&mut self, tank: &mut Tank, options: &Options, head: f32, dt: f32) -> bool {
        let (count, before) = (tank.particles.len(), self.still_line.depth);
        self.place_still_line(tank, options, head);
        self.advance_wave(tank, options, dt);
        let StillLine { down, depth, weight, .. } = self.still_line;
        if weight == 1.0 && depth > before {
            tank.particles.retain(|particle| Vec2::from(particle.position()).dot(down) > depth);
        }
        tank.particles.len() != count
    }
}
