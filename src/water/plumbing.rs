//! What taps, drains, fills and gates do as time passes.

use super::flow;
use super::grid::DRAIN;
use super::objects::{Device, Objects, Role};
use super::options::Options;
use super::particles::Particles;
use super::table::RuleTable;
use crate::random::{pick, shuffle};
use oorandom::Rand32;

/// The particle visits that fast-forwarding may add to a simulated second: a few milliseconds in each frame.
const HURRIED_VISITS: f64 = 1.2e8;

/// With pressure, a blocked tap's debt grows for this many ticks, and it pushes the harder. Then it gives up.
const STALLING_TICKS: f64 = 60.0;
/// The debt, in ticks, that a tap keeps while it can pour at all, and at which it pushes its hardest.
const BACKLOG_TICKS: f64 = 6.0;

impl Device {
    /// The room, in pixels, that each pixel of a blocked tap asks the pressure to make in a tick.
    pub fn push(&self) -> f32 {
        let Role::Source { rate, .. } = self.role else { return 0.0 };
        let due = f64::from(rate / flow::TICK_RATE);
        if self.progress.tally < 1.0 || self.progress.tally >= (STALLING_TICKS - 1.0) * due.max(1.0) {
            return 0.0;
        }
        ((self.progress.tally / BACKLOG_TICKS).min(due.max(1.0)) as f32 * 2.0 / self.places.len() as f32).min(0.5)
    }
}

impl Objects {
    pub fn can_drain(&self) -> bool {
        self.open_edges != [false; 4] || self.devices.iter().any(|device| matches!(device.role, Role::Drain))
    }

    /// Finds the pixels of the sources and the drains, and marks the drains and the edges in the grid.
    #[inline(never)]
    pub fn lay_out(&mut self, particles: &mut Particles, seed: u32) {
        let grid = &mut particles.grid;
        grid.set_edges(self.open_edges);
        let mut random = Rand32::new(seed.into());
        for device in &mut self.devices {
            match device.role {
                Role::Source { .. } => {
                    device.places = grid.places_under(&device.shape);
                    shuffle(&mut device.places, &mut random);
                }
                Role::Drain if device.progress.on => {
                    device.places = grid.places_under(&device.shape);
                    device.places.iter().for_each(|&place| grid.pixels[place as usize] |= DRAIN);
                }
                _ => {}
            }
        }
    }

    /// Takes the drains' marks off the grid.
    pub fn lift(&self, particles: &mut Particles) {
        for &place in self.devices.iter().flat_map(|device| &device.places) {
            particles.grid.pixels[place as usize] &= !DRAIN;
        }
    }

    /// The colour of a device's water. Those that state none take the option `colors` in turn.
    #[inline(never)]
    pub fn color_of(&self, index: usize, options: &Options) -> u32 {
        let earlier = self.devices[..index].iter().filter(|device| {
            device.color.is_none()
                && matches!(device.role, Role::Source { recycles: false, .. } | Role::Fill { .. } | Role::Pool { .. })
        });
        let colors = &options.common.colors;
        self.devices[index].color.unwrap_or_else(|| colors[earlier.count() % colors.len()]).pixel()
    }

    /// Lets particles leave each fill's point, in list order, until it is blocked. Says whether any did.
    #[inline(never)]
    pub fn unstack(&mut self, particles: &mut Particles, rule: &RuleTable, options: &Options) -> bool {
        let count = particles.len();
        for index in 0..self.devices.len() {
            let device = &self.devices[index];
            if !matches!(device.role, Role::Fill { .. }) || device.progress.tally < 1.0 {
                continue;
            }
            let (x, y) = particles.grid.size.pixel_at(device.shape.extent()[0]);
            let (point, color) = (particles.grid.place(x, y), self.color_of(index, options));
            while self.devices[index].progress.tally >= 1.0 && particles.grid.is_free(point) {
                self.devices[index].progress.tally -= 1.0;
                // With pressure, it needs a start to be out of the next one's way.
                particles.add(point, color, [0.0, 1.0]);
                rule.tick(particles, particles.len() - 1);
            }
        }
        particles.len() > count
    }

    /// How many particles are still stacked.
    pub fn stacked(&self) -> f64 {
        let fills = self.devices.iter().filter(|device| matches!(device.role, Role::Fill { .. }));
        fills.fold(0.0, |sum, fill| sum + fill.progress.tally)
    }

    /// How many ticks the fills want run in the place of one.
    pub fn fast_forward(&self) -> u32 {
        self.devices.iter().fold(1, |most, device| match device.role {
            Role::Fill { fast_forward } if device.progress.pending => fast_forward.max(most),
            _ => most,
        })
    }

    /// How many of those there is time for, in a tick of `seconds`.
    pub fn haste(&self, particles: &Particles, seconds: f64) -> u32 {
        let visits = particles.len() + particles.grid.stride;
        self.fast_forward().min((HURRIED_VISITS * seconds.min(1.0 / 60.0) / visits as f64) as u32).max(1)
    }

    pub fn stop_hurrying(&mut self) {
        for device in &mut self.devices {
            device.progress.pending &= !matches!(device.role, Role::Fill { .. });
        }
    }

    /// Runs the drains and the taps for a tick of `seconds`. Says whether any tap has work to do.
    #[inline(never)]
    pub fn run_taps(&mut self, particles: &mut Particles, options: &Options, seconds: f64) -> bool {
        let mut removed = false;
        let mut draining = std::mem::take(&mut particles.draining);
        draining.retain(|&index| {
            let is_pumped = self.pump_at(particles.places[index as usize]).is_some();
            if !is_pumped {
                particles.remove(index as usize);
                removed = true;
            }
            is_pumped
        });
        // So that a wide drain draws evenly.
        shuffle(&mut draining, &mut particles.random);
        let mut busy = false;
        for index in 0..self.devices.len() {
            let tap = &self.devices[index];
            let Role::Source { rate, velocity, recycles } = tap.role else { continue };
            if !tap.progress.on || rate == 0.0 || tap.link.is_some_and(|gate| !self.devices[gate].progress.on) {
                self.devices[index].progress.tally = 0.0;
                continue;
            }
            let (color, velocity) = (self.color_of(index, options), flow::in_pixels(velocity, particles.grid.size));
            let due = f64::from(rate) * seconds;
            let (mut owed, mut has_room) = (tap.progress.tally + due, false);
            let (before, after) = tap.places.split_at(pick(&mut particles.random, tap.places.len()));
            let mut supply = draining.iter();
            for place in after.iter().chain(before).map(|&place| place as usize) {
                if !particles.grid.is_free(place) {
                    continue;
                }
                let recycled = if recycles { self.next_pumped(&mut supply, particles, index) } else { None };
                if recycles && recycled.is_none() {
                    break;
                }
                has_room = true;
                if owed < 1.0 - 1e-6 {
                    break;
                }
                owed -= 1.0;
                match recycled {
                    Some(particle) => {
                        particles.carry(particle, place, velocity);
                        particles.colors[particle] =
                            tap.color.map_or(particles.colors[particle], |color| color.pixel());
                    }
                    None => particles.add(place, color, velocity),
                }
            }

            let has_supply = !recycles || self.next_pumped(&mut supply, particles, index).is_some();
            let most = if has_room { BACKLOG_TICKS * due.max(5.0) } else { STALLING_TICKS * due.max(1.0) };
            let owed = owed.max(0.0);
            self.devices[index].progress.tally =
                if options.pressure && has_supply { owed.min(most) } else { owed.fract() };
            busy |= has_room || self.devices[index].push() > 0.0;
        }
        draining.clear();
        particles.draining = draining;
        if removed {
            particles.sweep();
        }
        busy
    }

    /// The next of `draining` that lies in a drain which feeds `source`.
    #[inline(never)]
    fn next_pumped(&self, draining: &mut std::slice::Iter<u32>, particles: &Particles, source: usize) -> Option<usize> {
        draining.map(|&index| index as usize).find(|&index| self.pump_at(particles.places[index]) == Some(source))
    }

    /// The source that the drain at a place feeds, if it feeds one.
    #[inline(never)]
    fn pump_at(&self, place: u32) -> Option<usize> {
        let mut drains = self.devices.iter().filter(|device| matches!(device.role, Role::Drain));
        drains.find_map(|drain| drain.link.filter(|_| drain.places.binary_search(&place).is_ok()))
    }

    /// Ages the gates, and opens those whose time has come. Says whether any opened.
    pub fn run_timers(&mut self, seconds: f64) -> bool {
        self.devices.iter_mut().fold(false, |opened, device| device.progress.run_timer(seconds) | opened)
    }

    pub fn has_timer(&self) -> bool {
        self.devices.iter().any(|device| device.progress.has_timer())
    }

    /// Opens the first gate that waits for the water to relax, so that a row of them opens in turn.
    pub fn open_relaxed_gate(&mut self) -> bool {
        self.devices.iter_mut().any(|device| device.progress.relax())
    }
}
