//! Saves and restores a tank.

use super::particles::{PER_CELL, Particle, TOP_SPEED};
use super::tank::{STEPS_BETWEEN_SORTS, Tank};
use super::whitewater::MOST_WHITEWATER;
use crate::error::ErrorKind;
use crate::random;
use crate::scene::{Limits, Reader};
use crate::value::Value;
use glam::Vec3;

impl Tank {
    pub fn save(&self, state: &mut Value) {
        state.set_array("particles", &self.particles.iter().collect::<Vec<_>>());
        state.set_array("pressure", &self.flow.pressure);
        state.set_array("specks", &self.whitewater.particles);
        state.set_array("speeds", &[self.speeds]);
        state.set_number("stepsSinceSort", self.steps_since_sort.into());
        state.set_number("lastStep", self.last_step.into());
        state.set_number("lost", self.lost);
        self.bodies.save(state);
        random::save(&self.random, state);
    }

    pub fn restore(&mut self, state: &mut Reader) {
        let (particles, layout): (Vec<Particle>, _) =
            (state.float_records("particles", 2.0 * TOP_SPEED), self.flow.layout);
        let is_within = |particle: &Particle| {
            particle.position.cmpge(Vec3::ZERO).all() && particle.position.cmple(layout.extent).all()
        };
        if particles.len() > layout.length * PER_CELL as usize || !particles.iter().all(is_within) {
            state.reject(ErrorKind::Range, "particles", "in the tank, and no more than it holds");
        }
        self.particles.truncate(0);
        for (index, &particle) in particles.iter().enumerate().take_while(|_| state.is_sound()) {
            self.particles.push(particle.position, Vec3::ZERO);
            self.particles.set(index, particle);
        }
        state.floats_into("pressure", &mut self.flow.pressure, 1e15);
        self.whitewater.particles = state.float_records("specks", 1e3);
        if self.whitewater.particles.len() > MOST_WHITEWATER {
            state.reject(ErrorKind::Range, "specks", "at most 6000");
        }
        state.floats_into("speeds", bytemuck::cast_mut::<_, [f32; 2]>(&mut self.speeds), 2.0 * TOP_SPEED);
        self.steps_since_sort =
            state.required_double("stepsSinceSort", Limits(0.0, (STEPS_BETWEEN_SORTS - 1).into())) as u32;
        self.last_step = state.required_number("lastStep", Limits(0.0, 0.02));
        self.lost = state.required_double("lost", Limits::COUNT);
        self.bodies.restore(state);
        random::restore(&mut self.random, state);
    }
}
