//! Watches the sensors after each step, and keeps a reading for each crossing until it is asked for.
//!
//! Each is a Schmitt trigger. A rise and an entry count at once. A fall or an exit counts once it is clear that no wave is
//! about to undo it: when it goes far, when it lasts, or when the sensor had been steady until then.

use super::{Instruments, Sensor, read};
use crate::readings::SensorReading;
use crate::world::{Key, Role, World};

/// In seconds: about the period of the slowest wave in a picture.
const LONGEST_WAVE: f64 = 2.5;
/// A fall to this share of the threshold is no wave.
const FAR_FALL: f32 = 0.5;
/// In heights: nor is an exit that goes this far.
const FAR_EXIT: f32 = 0.02;
/// The oldest give way to any more.
const MOST_WAITING: usize = 1024;

/// A sensor that is over its threshold, or a body that is in one.
struct Trigger {
    sensor: Key,
    body: Option<Key>,
    /// When it last became so, and when it was last seen so.
    since: f64,
    until: f64,
    /// Whether it was so at the last look, and whether it was looked for.
    is_on: bool,
    is_seen: bool,
}

#[derive(Default)]
pub(crate) struct Crossings {
    pub waiting: Vec<SensorReading>,
    /// Sorted by sensor and then by body.
    triggers: Vec<Trigger>,
    /// The sensors of the last look. How a new one finds things is no crossing.
    known: Vec<Key>,
    contents: Vec<[f32; 2]>,
}

impl Crossings {
    /// With `is_final`, nothing is going to move.
    #[inline(never)]
    pub fn watch(&mut self, engine: &dyn Instruments, world: &World, is_final: bool) {
        let (Self { waiting, triggers, known, contents }, now) = (self, engine.time());
        engine.contents(world, false, contents);
        for (sensor, [volume, _]) in world.objects.of(Role::Sensor).zip(&*contents) {
            let (zone, threshold) = (engine.zone(sensor), sensor.detail::<Sensor>().threshold);
            let (is_new, mut has_crossed) = (known.binary_search(&sensor.key).is_err(), false);
            let mut look = |body: Option<Key>, is_on: bool, is_far: &dyn Fn() -> bool| match triggers
                .binary_search_by_key(&(sensor.key, body), |trigger| (trigger.sensor, trigger.body))
            {
                Err(index) if is_on => {
                    let since = if is_new { f64::MIN } else { now };
                    triggers
                        .insert(index, Trigger { sensor: sensor.key, body, since, until: now, is_on, is_seen: true });
                    has_crossed = true;
                }
                Ok(index) => {
                    let trigger = &mut triggers[index];
                    if is_on {
                        (trigger.since, trigger.until) = (if trigger.is_on { trigger.since } else { now }, now);
                    }
                    let is_clear = (trigger.until - trigger.since).max(now - trigger.until) > LONGEST_WAVE;
                    (trigger.is_on, trigger.is_seen) = (is_on, is_on || !(is_final || is_clear || is_far()));
                }
                Err(_) => {}
            };
            let share = zone.share(*volume);
            look(None, share >= threshold && share > 0.0, &|| share < FAR_FALL * threshold);
            engine.each_body(&mut |body, centre| {
                look(Some(body), zone.holds(centre), &|| !zone.is_near(centre, FAR_EXIT))
            });
            has_crossed |= triggers.iter().any(|trigger| trigger.sensor == sensor.key && !trigger.is_seen);
            if has_crossed && !is_new {
                waiting.drain(..usize::from(waiting.len() == MOST_WAITING));
                waiting.append(&mut read(engine, world, Some(sensor.key)));
            }
        }
        triggers.retain_mut(|trigger| std::mem::take(&mut trigger.is_seen));
        known.clear();
        known.extend_from_slice(world.objects.keys(Role::Sensor));
    }
}
