//! The running scene: its walls, what its objects do in a tick, and when it may sleep.

use super::grid::{CUT, DRAIN, FLASH, Grid, Region, WALL, WATER, is_on_lattice, is_wall};
use super::objects::Block;
use super::options::Options;
use super::picture::WallMesh;
use super::rest::RestSearch;
use super::rule::Tick;
use super::sweep::Sweep;
use super::water::Water;
use crate::world::{Object, Objects, Role};
use oorandom::Rand32;

/// Calm ticks between two searches for a way down.
const SEARCH_INTERVAL: u32 = 16;
/// Cuboids can stand in each other's way for a while, so they must pass many searches in a row.
const CUBOID_SEARCHES: u32 = 16;
/// Voxel visits that fast-forwarding may add to a tick, so that a large fill cannot stall a frame.
const FAST_FORWARD_WORK: usize = 300_000;

pub(super) struct Tank {
    pub water: Water,
    pub wall_mesh: WallMesh,
    rest: RestSearch,
}

impl Tank {
    pub fn new(options: &Options, seed: u32) -> Self {
        let (mut grid, random) = (Grid::new(options.size, options.cuboid), Rand32::new(seed.into()));
        let mut wall_mesh = WallMesh::default();
        grid.fill(grid.whole(), 0);
        wall_mesh.survey(&grid);
        let water = Water { grid, particles: Vec::new(), random, calm: 0, lost: 0.0, drained: 0.0 };
        Self { water, wall_mesh, rest: RestSearch::default() }
    }

    /// Lays out the walls and the drains afresh, fits the water around them, and pours any new pool.
    pub fn rebuild(&mut self, objects: &mut Objects) {
        self.rebuild_after(None, objects);
    }

    #[inline(never)]
    pub fn rebuild_after(&mut self, sweep: Option<Sweep>, objects: &mut Objects) {
        let states = self.water.states();
        let grid = &mut self.water.grid;
        grid.fill(grid.whole(), 0);
        self.wall_mesh = WallMesh::default();
        for object in objects.all().filter(|object| object.is_wall()) {
            let wall = WALL | self.wall_mesh.material(object.color);
            for slab in Block::of(object).slabs().into_iter().flatten() {
                if object.progress.on {
                    grid.change_rows(slab, &mut |row| row.iter_mut().filter(|c| is_wall(**c)).for_each(|c| *c = CUT));
                } else {
                    grid.fill(slab, wall);
                }
                self.wall_mesh.note_box(slab.clipped(grid.size));
            }
        }
        self.wall_mesh.survey(grid);
        for drain in objects.of(Role::Drain).filter(|drain| drain.progress.on) {
            grid.change_rows(Block::of(drain).region, &mut |row| {
                row.iter_mut().filter(|c| !is_wall(**c)).for_each(|c| *c = DRAIN)
            });
        }
        self.water.put_back(&states, sweep);
        objects.each_mut(Role::Pool, &mut |pool| {
            if std::mem::take(&mut pool.progress.pending) {
                let (region, side) = (Block::of(pool).region, self.water.grid.side);
                let Region { low, high } = region.clipped(self.water.grid.size);
                self.water.pack(region, WATER, &mut |voxel, _| is_on_lattice(voxel, [low[0], high[1], low[2]], side));
            }
        });
    }

    /// The value of `calm` at which the water has relaxed, and is frozen.
    pub fn calm_at_rest(&self) -> u32 {
        SEARCH_INTERVAL * if self.water.grid.side == 1 { 1 } else { CUBOID_SEARCHES }
    }

    fn is_relaxed(&self) -> bool {
        self.water.calm >= self.calm_at_rest()
    }

    #[inline(never)]
    pub fn is_asleep(&self, objects: &Objects) -> bool {
        (self.is_relaxed() || self.water.particles.is_empty() && objects.stacked() == 0.0)
            && !objects.all().any(|object| object.progress.pending || is_pouring(objects, object))
    }

    /// One tick of the clock, and those that a fill adds. Returns how many that made.
    pub fn tick(&mut self, objects: &mut Objects, options: &Options, clears_flashes: bool) -> u32 {
        let seconds = 1.0 / f64::from(options.rule.tick_rate);
        let (mut ticks, mut any_tap) = (1, false);
        for index in 0..objects.keys(Role::Source).len() {
            let key = objects.keys(Role::Source)[index];
            if is_pouring(objects, &objects[key]) {
                any_tap = true;
                let (Block { pace, region, .. }, tap) = (Block::of(&objects[key]), &mut objects[key]);
                let owed = tap.progress.tally + f64::from(pace) * seconds;
                tap.progress.tally = owed.fract();
                (0..owed as u32).for_each(|_| self.water.add_somewhere_in(region));
            }
        }
        objects.each_mut(Role::Fill, &mut |fill| {
            // Beside a running tap, water never relaxes.
            fill.progress.pending &= !any_tap || fill.progress.tally >= 1.0;
            if fill.progress.pending {
                let work = self.water.particles.len() * (self.water.grid.side * self.water.grid.side) as usize;
                ticks = ticks.max((Block::of(fill).pace as u32).min((FAST_FORWARD_WORK / (work + 1)) as u32));
            }
        });
        for tick in 0..ticks {
            objects.each_mut(Role::Fill, &mut |fill| {
                self.water.release(Block::of(fill).region.low, &mut fill.progress.tally)
            });
            self.move_water(options, if clears_flashes && tick == 0 { 0 } else { FLASH });
        }
        self.work_gates(objects, seconds);
        ticks
    }

    fn move_water(&mut self, options: &Options, kept_flash: u8) {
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

    fn work_gates(&mut self, objects: &mut Objects, seconds: f64) {
        let (relaxed, mut opened) = (self.is_relaxed(), false);
        objects.each_mut(Role::Fill, &mut |fill| fill.progress.pending &= !relaxed);
        // One gate at a time, so that a cascade relaxes between them.
        objects.each_mut(Role::Gate, &mut |Object { progress, .. }| {
            opened |= progress.run_timer(seconds) || relaxed && !opened && progress.relax();
        });
        if opened {
            self.rebuild(objects);
        }
    }
}

fn is_pouring(objects: &Objects, object: &Object) -> bool {
    object.role == Role::Source && objects.is_running(object) && Block::of(object).pace > 0.0
}
