//! Saves what the scene does not say, and checks it as it is read back.

use super::Water;
use super::clock::Activity;
use crate::error::ErrorKind;
use crate::random;
use crate::scene::{Limits, Reader};
use crate::value::Value;
use crate::world::{Objects, Role};

const SAVED: &[Role] = &[Role::Gate, Role::Source, Role::Drain, Role::Fill, Role::Pool];

impl Water {
    pub(super) fn write_state(&self, objects: &Objects, state: &mut Value) {
        let particles = &self.tank.particles;
        objects.save_progress(state, SAVED);
        state.set_array("places", &particles.places);
        state.set_array("states", &particles.states);
        state.set_array("colors", &particles.colors);
        self.overflow.save(state);
        random::save(&particles.random, state);
        self.method.save(particles, state);
        state.set_number("lost", particles.lost);
        state.set_number("remainder", self.remainder);
        state.set_number("trailDue", particles.trail_due);
        state.set_number("activity", (self.activity as u8).into());
    }

    pub(super) fn read_state(&mut self, objects: &mut Objects, state: &mut Reader) {
        self.remove_water();
        let switched = objects.restore_progress(state, SAVED);
        self.lay_out(objects, &switched);

        let particles = &mut self.tank.particles;
        for &place in state.bytes("places").as_chunks().0 {
            let place = u32::from_le_bytes(place) as usize;
            if !particles.grid.is_in_picture(place) || !particles.grid.is_free(place) {
                return state.reject(ErrorKind::Range, "places", "free pixels of the picture, each used once");
            }
            particles.add(place, 0, [0.0; 2]);
        }
        state.array_into("states", &mut particles.states);
        state.array_into("colors", &mut particles.colors);
        self.overflow.restore(state, &particles.grid);
        self.method.restore(particles, state);
        random::restore(&mut particles.random, state);
        particles.lost = state.required_double("lost", Limits::COUNT);
        self.remainder = state.required_double("remainder", Limits(-0.001, 1.0));
        particles.trail_due = state.required_double("trailDue", Limits::UNIT);

        let activities = [Activity::Moving, Activity::Relaxed, Activity::Asleep];
        self.activity = activities[state.integer("activity", 0, Limits(0.0, 2.0)) as usize];
    }
}
