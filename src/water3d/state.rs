//! What a save holds beyond the scene.

use super::Water3d;
use super::grid::{FALLS, FLASH, SLID, WATER};
use super::objects::{MOST_STACKED, Progress, Role};
use crate::error::ErrorKind;
use crate::scene::{Limits, Reader};
use crate::value::Value;
use oorandom::Rand32;

impl Water3d {
    pub(super) fn write_state(&self, state: &mut Value) {
        let water = &self.world.water;
        let mut progress = Vec::new();
        for object in &self.world.objects {
            let Progress { on, pending, tally } = object.progress;
            progress.push([on.into(), pending.into(), tally.to_bits()]);
        }
        let (position, stream) = water.random.state();
        state.set_array::<[u64; 3]>("progress", &progress);
        state.set_array("particles", &water.particles);
        state.set("states", Value::Bytes(water.states()));
        state.set_array("random", &[position, stream]);
        state.set_number("calm", water.calm.into());
        state.set_number("lost", water.lost);
        state.set_number("drained", water.drained);
        state.set_number("owedTicks", self.owed_ticks);
        state.set_number("rippleTime", self.ripple_time);
    }

    pub(super) fn read_state(&mut self, state: &mut Reader) {
        let world = &mut self.world;
        let mut progress = vec![[0_u64; 3]; world.objects.len()];
        state.array_into("progress", &mut progress);
        for (object, [on, pending, tally]) in world.objects.iter_mut().zip(progress) {
            let (tally, most) = (f64::from_bits(tally), if object.role == Role::Source { 1.0 } else { MOST_STACKED });
            let can_wait = matches!(object.role, Role::Gate | Role::Fill);
            if (0.0..=most).contains(&tally) && (can_wait || pending == 0) {
                object.progress = Progress { on: on != 0, pending: pending != 0, tally };
            } else {
                state.reject(ErrorKind::Range, "progress", "what the objects could have reached");
            }
        }
        world.water.particles.clear();
        world.rebuild();

        let states = state.bytes("states");
        let mut particles = vec![0_u32; states.len()];
        state.array_into("particles", &mut particles);
        let calm_at_rest = world.calm_at_rest();
        let water = &mut world.water;
        for (&index, &cell) in particles.iter().zip(states) {
            if cell & !(FALLS | SLID | FLASH) != WATER || !water.add(water.grid.voxel(index as usize), cell) {
                return state.reject(ErrorKind::Range, "particles", "water in free voxels");
            }
        }
        let mut random = [0_u64; 2];
        state.array_into("random", &mut random);
        water.random = Rand32::from_state((random[0], random[1] | 1));
        water.calm = state.required_double("calm", Limits(0.0, calm_at_rest.into())) as u32;
        water.lost = state.required_double("lost", Limits::COUNT);
        water.drained = state.required_double("drained", Limits::COUNT);
        self.owed_ticks = state.required_double("owedTicks", Limits::UNIT);
        self.ripple_time = state.required_double("rippleTime", Limits::COUNT);
    }
}
