//! Saves what the scene does not say, and checks it as it is read back.

use super::Water;
use super::clock::Activity;
use super::flow::TOP_SPEED;
use crate::error::ErrorKind;
use crate::random;
use crate::scene::{Limits, Progress, Reader};
use crate::value::Value;

impl Water {
    pub(super) fn write_state(&self, state: &mut Value) {
        let particles = &self.particles;
        Progress::save_all(state, &mut self.objects.devices.iter().map(|device| &device.progress));
        state.set_array("places", &particles.places);
        state.set_array("states", &particles.states);
        state.set_array("colors", &particles.colors);
        random::save(&particles.random, state);
        if let (Some(flow), Some(motions)) = (&self.flow, &particles.motions) {
            state.set_array("motions", motions);
            state.set_array("pressure", flow.pressure());
            state.set_number("calm", flow.calm.into());
            state.set_number("unsorted", flow.unsorted.into());
        }
        state.set_number("lost", particles.lost);
        state.set_number("remainder", self.remainder);
        state.set_number("trailDue", self.trail_due);
        state.set_number("activity", (self.activity as u8).into());
    }

    pub(super) fn read_state(&mut self, state: &mut Reader) {
        self.remove_water();
        Progress::restore_all(state, &mut self.objects.devices.iter_mut().map(|device| &mut device.progress));
        self.build_walls();

        let particles = &mut self.particles;
        for &place in state.bytes("places").as_chunks().0 {
            let place = u32::from_le_bytes(place) as usize;
            if place >= particles.grid.pixels.len()
                || !particles.grid.is_inside(place)
                || !particles.grid.is_free(place)
            {
                return state.reject(ErrorKind::Range, "places", "free pixels of the picture, each used once");
            }
            particles.add(place, 0, [0.0; 2]);
        }
        state.array_into("states", &mut particles.states);
        state.array_into("colors", &mut particles.colors);
        if let (Some(flow), Some(motions)) = (&mut self.flow, &mut particles.motions) {
            state.floats_into("motions", bytemuck::cast_slice_mut(motions), 2.0 * TOP_SPEED);
            state.floats_into("pressure", flow.pressure_mut(), 1e12);
            flow.unsorted = state.integer("unsorted", 0, Limits(0.0, 1e6));
            flow.calm = state.integer("calm", 0, Limits(0.0, 1e6));
        }
        random::restore(&mut particles.random, state);
        particles.lost = state.required_double("lost", Limits::COUNT);
        self.remainder = state.required_double("remainder", Limits(-0.001, 1.0));
        self.trail_due = state.required_double("trailDue", Limits::UNIT);

        let activities = [Activity::Moving, Activity::Relaxed, Activity::Asleep];
        self.activity = activities[state.integer("activity", 0, Limits(0.0, 2.0)) as usize];
    }
}
