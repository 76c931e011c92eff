//! Sources: steady jets, and brushes that roam by themselves.

use super::flow::Flow;
use crate::color::Color;
use crate::dye::Dye;
use crate::dye::footprint::{Footprint, Mottle};
use crate::error::ErrorKind;
use crate::geometry::{Segment, Size};
use crate::math::{lerp, sine, sine_and_cosine};
use crate::scene::{Coverage, Limits, Reader, Shape};
use crate::value::Value;
use crate::world::{Object, Role, Walls, World};
use std::f32::consts::TAU;

const SECONDS: Limits = Limits(0.0, 1e9);
/// How quickly, per second, the fluid in a source takes on its velocity and its heat.
const GRIP: f32 = 40.0;

pub(super) struct Source {
    outline: Outline,
    shrinks: bool,
    rate: f32,
    velocity: Option<[f32; 2]>,
    color: Option<Color>,
    heat: f32,
    wander: f32,
    sway: f32,
    tempo: f32,
    pulse: f32,
    cycle: f32,
    flicker: f32,
    until: f32,
    duration: Option<f32>,
    /// Its place among the scene's sources, which picks its first colour.
    number: usize,
    /// In turns, from the scene's seed.
    phases: [f32; 7],
}

enum Outline {
    /// A soft disc: its centre in fractions, and its radius in pixels.
    Disc([f32; 2], f32),
    Shape(Coverage),
}

/// The sine of `time × rate + phase` turns, as exact after an hour as at the start.
#[inline(never)]
pub(super) fn wave(time: f64, rate: f32, phase: f32) -> f32 {
    sine((time * f64::from(rate) + f64::from(phase)).fract() as f32 * TAU)
}

impl Source {
    pub fn read(reader: &mut Reader, object: &mut Object) {
        let color = object.read_shape(reader).read_switch(reader).read_color(reader).color;
        object.set_detail(Self {
            outline: Outline::Shape(Coverage::default()),
            shrinks: reader.about("Whether a circle shrinks in a picture narrower than 16:9.").flag("shrinks", false),
            rate: reader.about("Strength per second.").number("rate", 10.0, Limits(0.0, 1e6)),
            velocity: reader.velocity(),
            color,
            heat: reader.about("The heat that it gives, for buoyancy.").number("heat", 1.0, Limits(-1.0, 1.0)),
            wander: reader.about("How far a circle roams from its place.").number("wander", 0.0, Limits::UNIT),
            sway: reader.about("Degrees that its jet swings to either side.").number("sway", 0.0, Limits(0.0, 360.0)),
            tempo: reader.about("Wanders or sways per second.").number("tempo", 0.2, Limits(0.0, 100.0)),
            pulse: reader.about("Seconds from one puff to the next, or 0.").number("pulse", 0.0, SECONDS),
            cycle: reader.about("Seconds from one colour to the next, or 0.").number("cycle", 0.0, SECONDS),
            flicker: reader.about("How unevenly it pours, in patches that come and go.").number(
                "flicker",
                0.0,
                Limits::UNIT,
            ),
            duration: reader.duration(),
            until: reader
                .about("The time at which it stops.")
                .optional_number("until", SECONDS)
                .unwrap_or(f32::INFINITY),
            number: 0,
            phases: [0.0; 7],
        });
    }

    pub fn place(object: &mut Object, size: Size) {
        // Its share of the picture's area is then what it would be at 16:9.
        let narrowness = (size.width as f32 * 9.0 / (size.height as f32 * 16.0)).min(1.0).sqrt();
        let scale = size.height as f32 * if object.detail::<Self>().shrinks { narrowness } else { 1.0 };
        object.detail_mut::<Self>().outline = match &object.shape {
            Shape::Line { points, radius } if points.len() == 1 => Outline::Disc(points[0], radius * scale),
            shape => Outline::Shape(shape.coverage(size, size.rect())),
        };
    }

    /// Gives each source its number and its phases, which change when an earlier one goes.
    pub fn number_all(world: &mut World) {
        let (seed, mut next) = (world.seed, 0);
        world.objects.each_mut(Role::Source, &mut |object| {
            let (source, mut random) =
                (object.detail_mut::<Self>(), oorandom::Rand32::new(u64::from(seed) << 16 | next));
            (source.number, source.phases) = (next as usize, std::array::from_fn(|_| random.rand_float()));
            next += 1;
        });
    }

    pub fn running(world: &World, time: f64) -> impl Iterator<Item = &Self> {
        let is_on = |source: &&Object| source.progress.on && Self::time_left(source).is_none_or(|left| left > 1e-6);
        let sources = world.objects.of(Role::Source).filter(is_on).map(Object::detail::<Self>);
        sources.filter(move |source| time < f64::from(source.until))
    }

    /// Of its `duration`, if it has one. Its tally is its age.
    fn time_left(source: &Object) -> Option<f64> {
        source.detail::<Self>().duration.map(|duration| f64::from(duration) - source.progress.tally)
    }

    /// Whether a duration is yet to run out. It does so even while its source is off.
    pub fn any_is_timed(world: &World) -> bool {
        world.objects.of(Role::Source).any(|source| Self::time_left(source).is_some_and(|left| left > 1e-6))
    }

    pub fn age_all(world: &mut World, seconds: f64) {
        world.objects.each_mut(Role::Source, &mut |source| {
            source.progress.tally += Self::time_left(source).map_or(0.0, |left| left.min(seconds).max(0.0));
        });
    }

    pub fn save_ages(world: &World, state: &mut Value) {
        let ages = world.objects.of(Role::Source).map(|source| source.progress.tally);
        state.set_array("ages", &ages.collect::<Vec<_>>());
    }

    pub fn restore_ages(world: &mut World, state: &mut Reader) {
        let mut ages = vec![0.0_f64; world.objects.keys(Role::Source).len()];
        if state.has_bytes("ages") {
            state.array_into("ages", &mut ages);
        }
        if !ages.iter().all(|&age| SECONDS.allow(age, false)) {
            return state.reject(ErrorKind::Range, "ages", "seconds");
        }
        let mut ages = ages.into_iter();
        world.objects.each_mut(Role::Source, &mut |source| source.progress.tally = ages.next().unwrap_or_default());
    }

    /// A footprint as its `flicker` leaves it. The patches are in proportion to its thickness.
    fn mottled<'a>(&self, whole: &'a Footprint, time: f64) -> Footprint<'a> {
        let thickness = match &self.outline {
            Outline::Disc(_, radius) => 2.0 * radius,
            Outline::Shape(Coverage { rect, .. }) => rect.width().min(rect.rows().len()) as f32,
        };
        // Folding the time keeps it exact in a float, and makes no jump.
        let turns = time * f64::from(self.tempo) * 4.0 / 8192.0 + f64::from(self.phases[5]);
        let phase = (turns.fract() - 0.5).abs() as f32 * 8192.0;
        let mottle = Mottle { depth: self.flicker, fineness: 3.0 / thickness.max(12.0), phase };
        if self.flicker > 0.0 { Footprint::Mottled(whole, mottle) } else { *whole }
    }

    /// Smooth motion between −1 and 1 that never repeats: two waves whose rates share no measure.
    fn meander(&self, channel: usize, time: f64) -> f32 {
        let rate = self.tempo * [0.83, 1.13, 1.0][channel];
        0.65 * wave(time, rate, self.phases[2 * channel])
            + 0.35 * wave(time, rate * 1.618_034, self.phases[2 * channel + 1])
    }

    fn color_at(&self, time: f64, colors: &[Color]) -> Color {
        let turn = self.number as f64 + if self.cycle > 0.0 { time / f64::from(self.cycle.max(1e-3)) } else { 0.0 };
        let [from, to] = [0, 1].map(|ahead| colors[((turn as u64 + ahead) % colors.len() as u64) as usize]);
        Color(std::array::from_fn(|channel| {
            (lerp(from.0[channel].into(), to.0[channel].into(), turn.fract() as f32) + 0.5) as u8
        }))
    }

    /// What it does from `time` for `dt`: where, how strongly, and at what velocity.
    #[inline(never)]
    fn action(&self, size: Size, time: f64, dt: f32) -> Option<(Footprint<'_>, f32, Option<[f32; 2]>)> {
        let strength =
            if self.pulse > 0.0 { wave(time, 1.0 / self.pulse.max(1e-3), self.phases[6]).max(0.0) } else { 1.0 };
        let strength = strength * strength;
        if strength == 0.0 {
            return None;
        }
        let mut velocity = self.velocity.map(|[x, y]| {
            let (sine, cosine) = sine_and_cosine(self.sway * self.meander(2, time));
            [x * cosine - y * sine, x * sine + y * cosine]
        });
        let footprint = match &self.outline {
            Outline::Shape(coverage) => Footprint::Shape(coverage),
            Outline::Disc(centre, radius) => {
                let place = |time: f64| {
                    size.to_pixels([0, 1].map(|axis| centre[axis] + self.wander * self.meander(axis, time)))
                };
                let path = Segment { from: place(time), to: place(time + f64::from(dt)) };
                if self.wander > 0.0 {
                    // It drags the fluid along as a hand would.
                    let jet = velocity.unwrap_or_default();
                    velocity = Some(
                        [0, 1].map(|axis| jet[axis] + (path.to[axis] - path.from[axis]) / (dt * size.height as f32)),
                    );
                }
                Footprint::Swept(path, *radius)
            }
        };
        Some((footprint, strength, velocity))
    }

    /// Called after the ink has been carried, so that the ink starts at the source and not a step downstream.
    pub fn pour(&self, dye: &mut Dye, walls: &Walls, colors: &[Color], time: f64, dt: f32) {
        if let Some((footprint, strength, _)) = self.action(dye.size, time, dt).filter(|_| self.rate > 0.0) {
            dye.add(
                self.mottled(&footprint, time),
                walls,
                self.color.unwrap_or_else(|| self.color_at(time, colors)),
                self.rate * strength * dt,
            );
        }
    }

    pub fn stir(&self, flow: &mut Flow, is_buoyant: bool, time: f64, dt: f32) {
        let Some((footprint, strength, velocity)) = self.action(flow.grid.picture, time, dt) else { return };
        let footprint = self.mottled(&footprint, time);
        let grip = 1.0 - libm::expf(-GRIP * strength * dt);
        if let Some(velocity) = velocity {
            flow.stir(footprint, velocity, grip);
        }
        if is_buoyant && self.heat != 0.0 {
            flow.warm(footprint, self.heat, grip);
        }
    }
}
