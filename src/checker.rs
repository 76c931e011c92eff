//! A stand-in for a simulation that runs on another thread.

use crate::arguments;
use crate::engines::read_world;
use crate::error::Result;
use crate::field::FieldData;
use crate::splat::Splat;
use crate::value::Value;
use crate::world::World;

/// It has the scene and no fluid. Each method takes and refuses what the `Simulation`'s of that name does.
pub(crate) struct Checker {
    pub world: World,
}

impl Checker {
    pub fn new(scene: &Value) -> Result<Self> {
        read_world(scene).map(|world| Self { world })
    }

    pub fn begin_step(&self, dt: f64) -> Result<()> {
        arguments::step(dt).map(drop)
    }

    pub fn begin_warm_up(&self, seconds: f64) -> Result<()> {
        arguments::warm_up(seconds).map(drop)
    }

    pub fn inject(&self, splat: &Splat) -> Result<()> {
        splat.check(&self.world.materials).map(drop)
    }

    pub fn press(&self, x: f32, y: f32) -> Result<bool> {
        arguments::point(x, y).map(|_| false)
    }

    pub fn grab(&self, _hand: u32, x: f32, y: f32) -> Result<bool> {
        arguments::point(x, y).map(|_| false)
    }

    pub fn accelerate(&self, ax: f32, ay: f32) -> Result<()> {
        arguments::acceleration(ax, ay).map(drop)
    }

    pub fn configure(&mut self, patch: &Value) -> Result<()> {
        if let Some(scene) = self.world.configure(patch)? {
            *self = Self::new(&scene)?;
        }
        Ok(())
    }

    pub fn edit(&mut self, id: &str, patch: &Value) -> Result<()> {
        self.world.edit(id, patch).map(drop)
    }

    pub fn resize_to(&mut self, width: f64, height: f64) -> Result<()> {
        self.world.reshape(arguments::size(width, height)?, self.world.grid)
    }

    pub fn set_field(&mut self, name: &str, data: &FieldData) -> Result<()> {
        self.world.accept_field(name, data).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Simulation, engines};
    use serde_json::json;

    #[test]
    fn it_takes_and_refuses_what_a_simulation_does() {
        for kind in engines::KINDS {
            let scene = json!({ "engine": kind.format.name, "width": 24, "height": 16 }).into();
            let (mut simulation, mut checker) = (Simulation::new(&scene).unwrap(), Checker::new(&scene).unwrap());
            let mut refusals = 0;
            macro_rules! compare {
                ($($call:tt)*) => {
                    let outcome = simulation.$($call)*;
                    refusals += usize::from(outcome.is_err());
                    assert_eq!(checker.$($call)*, outcome, "{}: {}", kind.format.name, stringify!($($call)*));
                    assert_eq!(checker.world.to_value(), simulation.scene());
                };
            }
            for number in [0.0, 0.5, 20.0, -2000.0, f32::NAN] {
                compare!(begin_warm_up(number.into()));
                while simulation.step_slice() {}
                compare!(begin_step(number.into()));
                while simulation.step_slice() {}
                compare!(inject(&Splat::at(0.5, 0.5).amount(number)));
                compare!(inject(&Splat::at(number, 0.5).material("oil")));
                compare!(press(number, 0.5));
                compare!(grab(1, 0.5, number));
                compare!(accelerate(number, 0.0));
                for option in ["speed", "size", "resolution"] {
                    compare!(configure(&json!({ option: number }).into()));
                }
                compare!(edit("wall", &json!({ "type": "wall", "left": number }).into()));
                for field in ["walls", "water", "density", "u", "oil"] {
                    compare!(set_field(field, &FieldData::Floats(vec![number; 24 * 16])));
                }
                compare!(resize_to(number.into(), 16.0));
            }
            assert!((20..75).contains(&refusals), "{refusals} of 85 calls were refused");
        }
    }
}
