//! Saves what the scene does not say, and checks it as it is read back.

use super::forces::TOP_SPEED;
use super::particles::{MARGIN, Particle, STEPS_BETWEEN_SORTS};
use super::sleep::Sleep;
use super::tank::Tank;
use crate::error::ErrorKind;
use crate::random;
use crate::scene::{Limits, Reader};
use crate::value::Value;
use wide::f32x4;

const LISTS: [&str; 2] = ["particles", "carried"];
const ARRAYS: [&str; 3] = ["u", "v", "pressure"];
/// A particle's motion, foam, heat and colour, and its luck and material together.
type Record = [u32; 8];
const STRESSES: [&str; 2] = ["normalStress", "shearStress"];

impl Tank {
    pub fn save(&self, sleep: &Sleep, state: &mut Value) {
        for (key, list) in LISTS.into_iter().zip([&self.particles, &self.swept]) {
            let record = |&Particle { motion, color, foam, heat, material, luck }: &Particle| {
                let [x, y, vx, vy]: [u32; 4] = bytemuck::cast(motion);
                [x, y, vx, vy, foam.to_bits(), heat.to_bits(), color, u32::from_le_bytes([luck, material, 0, 0])]
            };
            state.set_array::<Record>(key, &list.iter().map(record).collect::<Vec<_>>());
        }
        let [u, v] = &self.flow.velocity;
        ARRAYS.into_iter().zip([u, v, &self.flow.pressure]).for_each(|(key, values)| state.set_array(key, values));
        STRESSES.into_iter().zip(&self.flow.stress.stress).for_each(|(key, values)| state.set_array(key, values));
        self.bodies.save(state);
        self.smoke.save(state);
        state.set_array("acceleration", &[self.acceleration]);
        state.set_number("materials", self.to_grid.materials as f64);
        state.set("warm", Value::Bool(self.heat.is_about));
        random::save(&self.random, state);
        state.set_number("lost", self.lost);
        state.set_number("time", self.time);
        state.set_number("lastStep", self.flow.last_dt.into());
        sleep.save(state);
        state.set_number("greatestSpeed", self.greatest_speed.into());
        state.set_number("stepsSinceSort", self.steps_since_sort.into());
    }

    pub fn restore(&mut self, sleep: &mut Sleep, state: &mut Reader) {
        let (domain, top) = (&self.domain, 2.0 * TOP_SPEED * self.scale());
        let (width, height) = (domain.grid.cells.width as f32, domain.grid.cells.height as f32);
        let (least, most) =
            (f32x4::new([MARGIN, MARGIN, -top, -top]), f32x4::new([width - MARGIN, height - MARGIN, top, top]));
        for (key, list) in LISTS.into_iter().zip([&mut self.particles, &mut self.swept]) {
            list.clear();
            for &record in state.bytes(key).as_chunks::<{ size_of::<Record>() }>().0 {
                let [x, y, vx, vy, foam, heat, color, rest]: Record = bytemuck::cast(record);
                let particle = Particle {
                    motion: bytemuck::cast([x, y, vx, vy]),
                    color,
                    foam: f32::from_bits(foam),
                    heat: f32::from_bits(heat),
                    material: (rest >> 8) as u8,
                    luck: rest as u8,
                };
                if !((particle.motion.simd_ge(least) & particle.motion.simd_le(most)).all()
                    && (0.0..=1.0).contains(&particle.foam)
                    && particle.heat.abs() <= 1.0
                    && usize::from(particle.material) < self.materials.rows.len())
                {
                    return state.reject(ErrorKind::Range, key, "particles within the picture, at possible speeds");
                }
                list.push(particle);
            }
        }
        let [u, v] = &mut self.flow.velocity;
        ARRAYS
            .into_iter()
            .zip([u, v, &mut self.flow.pressure])
            .for_each(|(key, values)| state.floats_into(key, values, 1e12));
        for (key, values) in STRESSES.into_iter().zip(&mut self.flow.stress.stress) {
            values.resize(if state.bytes(key).is_empty() { 0 } else { self.flow.pressure.len() }, 0.0);
            state.floats_into(key, values, 1e12);
        }
        self.bodies.restore(state, height);
        self.smoke.restore(state, &self.domain);
        state.floats_into("acceleration", self.acceleration.as_mut(), 100.0);
        let all = u64::MAX >> (64 - self.materials.rows.len());
        self.to_grid.materials = state.optional_double("materials", Limits(0.0, all as f64)).unwrap_or(0.0) as u64;
        self.heat.is_about = state.flag("warm", false);
        random::restore(&mut self.random, state);
        self.lost = state.required_double("lost", Limits::COUNT);
        self.time = state.required_double("time", Limits::COUNT);
        self.flow.last_dt = state.required_number("lastStep", Limits::UNIT);
        sleep.restore(state);
        self.greatest_speed = state.required_number("greatestSpeed", Limits(0.0, top.into()));
        self.steps_since_sort = state.integer("stepsSinceSort", 0, Limits(0.0, STEPS_BETWEEN_SORTS.into()));
    }
}
