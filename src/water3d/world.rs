//! The running scene: its walls, what its objects do in a tick, and when it may sleep.

use super::grid::{CUT, DRAIN, FLASH, Grid, Region, WALL, WATER, is_on_lattice, is_wall};
use super::objects::{Object, Role};
use super::options::Options;
use super::picture::Scenery;
use super::rest::RestSearch;
use super::rule::Tick;
use super::water::Water;
use oorandom::Rand32;

/// Calm ticks between two searches for a way down.
const SEARCH_INTERVAL: u32 = 16;
/// Cuboids can stand in each other's way for a while, so they must pass many searches in a row.
const CUBOID_SEARCHES: u32 = 16;
/// Voxel visits that fast-forwarding may add to a tick, so that a large fill cannot stall a frame.
const FAST_FORWARD_WORK: usize = 300_000;

pub(super) struct World {
    pub water: Water,
    pub objects: Vec<Object>,
    pub scenery: Scenery,
    rest: RestSearch,
}

impl World {
    pub fn new(options: &Options, seed: u32) -> Self {
        let (grid, random) = (Grid::new(options.size, options.cuboid), Rand32::new(seed.into()));
        let water = Water { grid, particles: Vec::new(), random, calm: 0, lost: 0.0, drained: 0.0 };
        Self { water, objects: Vec::new(), scenery: Scenery::default(), rest: RestSearch::default() }
    }

    /// Lays out the walls and the drains afresh, fits the water around them, and pours any new pool.
    #[inline(never)]
    pub fn rebuild(&mut self) {
        let states = self.water.states();
        let grid = &mut self.water.grid;
        grid.fill(grid.whole(), 0);
        self.scenery = Scenery::default();
        for object in self.objects.iter().filter(|object| matches!(object.role, Role::Wall | Role::Gate)) {
            let wall = WALL | self.scenery.material(object.color);
            for slab in object.slabs().into_iter().flatten() {
                if object.progress.on {
                    grid.change_rows(slab, &mut |row| row.iter_mut().filter(|c| is_wall(**c)).for_each(|c| *c = CUT));
                } else {
                    grid.fill(slab, wall);
                }
                self.scenery.note_box(slab.clipped(grid.size));
            }
        }
        self.scenery.survey(grid);
        for drain in self.objects.iter().filter(|object| object.role == Role::Drain && object.progress.on) {
            grid.change_rows(drain.region, &mut |row| {
                row.iter_mut().filter(|c| !is_wall(**c)).for_each(|c| *c = DRAIN)
            });
        }
        self.water.put_back(&states);
        for pool in self.objects.iter_mut().filter(|object| object.role == Role::Pool && object.progress.pending) {
            pool.progress.pending = false;
            let (Region { low, high }, side) = (pool.region.clipped(self.water.grid.size), self.water.grid.side);
            self.water.pack(pool.region, WATER, &mut |voxel, _| is_on_lattice(voxel, [low[0], high[1], low[2]], side));
        }
    }

    /// The value of `calm` at which the water has relaxed, and is frozen.
    pub fn calm_at_rest(&self) -> u32 {
        SEARCH_INTERVAL * if self.water.grid.side == 1 { 1 } else { CUBOID_SEARCHES }
    }

    fn is_relaxed(&self) -> bool {
        self.water.calm >= self.calm_at_rest()
    }

    fn is_pouring(&self, object: &Object) -> bool {
        let gate_is_open = object.gate.is_none_or(|gate| self.objects[gate].progress.on);
        object.role == Role::Source && object.progress.on && object.pace > 0.0 && gate_is_open
    }

    #[inline(never)]
    pub fn is_asleep(&self) -> bool {
        let is_busy = |object: &Object| object.progress.pending || self.is_pouring(object);
        (self.is_relaxed() || self.water.particles.is_empty() && self.stacked() == 0.0)
            && !self.objects.iter().any(is_busy)
    }

    /// Particles that still wait on the point of a fill.
    #[inline(never)]
    pub fn stacked(&self) -> f64 {
        self.objects.iter().filter(|object| object.role == Role::Fill).fold(0.0, |sum, fill| sum + fill.progress.tally)
    }

    /// One tick of the clock, and those that a fill adds. Returns how many that made.
    pub fn tick(&mut self, options: &Options, clears_flashes: bool) -> u32 {
        let seconds = 1.0 / f64::from(options.rule.tick_rate);
        let (mut ticks, mut any_tap) = (1, false);
        for index in 0..self.objects.len() {
            if self.is_pouring(&self.objects[index]) {
                any_tap = true;
                let tap = &mut self.objects[index];
                let owed = tap.progress.tally + f64::from(tap.pace) * seconds;
                tap.progress.tally = owed.fract();
                (0..owed as u32).for_each(|_| self.water.add_somewhere_in(tap.region));
            }
        }
        for fill in self.objects.iter_mut().filter(|object| object.role == Role::Fill) {
            // Beside a running tap, water never relaxes.
            fill.progress.pending &= !any_tap || fill.progress.tally >= 1.0;
            if fill.progress.pending {
                let work = self.water.particles.len() * (self.water.grid.side * self.water.grid.side) as usize;
                ticks = ticks.max((fill.pace as u32).min((FAST_FORWARD_WORK / (work + 1)) as u32));
            }
        }
        for tick in 0..ticks {
            self.move_water(options, if clears_flashes && tick == 0 { 0 } else { FLASH });
        }
        self.work_gates(seconds);
        ticks
    }

    fn move_water(&mut self, options: &Options, kept_flash: u8) {
        for fill in self.objects.iter_mut().filter(|object| object.role == Role::Fill) {
            self.water.release(fill.region.low, &mut fill.progress.tally);
        }
        if self.is_relaxed() {
            return;
        }
        let Water { grid, particles, random, calm, drained, .. } = &mut self.water;
        let count = particles.len();
        let any_fell = Tick { grid, random, options, kept_flash }.run(particles);
        *drained += (count - particles.len()) as f64;
        *calm += 1;
        if any_fell || particles.len() < count || *calm % SEARCH_INTERVAL == 0 && !self.rest.is_relaxed(grid, particles)
        {
            *calm = 0;
        }
        if self.is_relaxed() {
            self.water.particles.iter().for_each(|&index| self.water.grid.cells[index as usize] = WATER);
        }
    }

    fn work_gates(&mut self, seconds: f64) {
        let (relaxed, mut opened) = (self.is_relaxed(), false);
        for Object { role, progress, .. } in &mut self.objects {
            progress.pending &= !(relaxed && *role == Role::Fill);
            // One gate at a time, so that a cascade relaxes between them.
            opened |= progress.run_timer(seconds) || relaxed && !opened && progress.relax();
        }
        if opened {
            self.rebuild();
        }
    }
}
