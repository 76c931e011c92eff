//! What the flat engines measure with: sensors, the pressure between the cells, and the force on a wall.

mod cached;
mod crossings;
mod probe;
mod sensor;

pub(crate) use cached::Cached;
pub(crate) use crossings::Crossings;
pub(crate) use probe::Probe;
pub(crate) use sensor::{Sensor, Zone};

use crate::readings::{Force, SensorReading};
use crate::world::{Key, Object, Role, World};

/// A build with no engine that has sensors links no instruments.
pub(crate) const IS_LINKED: bool = Role::Sensor.is_linked();

/// An engine that can be measured. What it reports is a function of what it saves.
pub(crate) trait Instruments {
    /// In simulated seconds.
    fn time(&self) -> f64;

    fn zone<'a>(&self, sensor: &'a Object) -> &'a Zone;

    /// Lists for each sensor the fluid in it, in heights², and then its mean temperature, which may be 0
    /// unless that is asked for.
    fn contents(&self, world: &World, wants_temperature: bool, contents: &mut Vec<[f32; 2]>);

    fn mean_pressure(&self, world: &World, zone: &Zone) -> f32;

    /// On a wall, a gate or a body.
    fn force(&self, world: &World, object: &Object) -> Force;

    /// Visits each body with its centre, in fractions of the picture.
    fn each_body(&self, _visit: &mut dyn FnMut(Key, [f32; 2])) {}
}

/// Reads the sensors in the scene's order, or only one.
#[inline(never)]
pub(crate) fn read(engine: &dyn Instruments, world: &World, only: Option<Key>) -> Vec<SensorReading> {
    let (mut contents, mut readings) = (Vec::new(), Vec::new());
    engine.contents(world, true, &mut contents);
    for (sensor, [volume, temperature]) in world.objects.of(Role::Sensor).zip(contents) {
        if only.is_some_and(|key| key != sensor.key) {
            continue;
        }
        let (zone, mut bodies) = (engine.zone(sensor), Vec::new());
        engine.each_body(&mut |body, centre| {
            bodies.extend(world.objects[body].id.clone().filter(|_| zone.holds(centre)))
        });
        let (share, pressure) = (zone.share(volume), engine.mean_pressure(world, zone));
        readings.push(SensorReading { id: sensor.id.clone(), share, volume, pressure, temperature, bodies });
    }
    readings
}
