//! What taps, drains, fills and gates do as time passes.

use super::grid::{DRAIN, Grid};
use super::objects::{Drain, Fill, Pool, Tap};
use super::options::Options;
use super::particles::Particles;
use super::table::RuleTable;
use super::units;
use crate::geometry::{Rect, Size};
use crate::random::{pick, shuffle};
use crate::world::{Change, Edges, Key, Keys, Object, Objects, Role, Tiles};
use oorandom::Rand32;

/// The particle visits that fast-forwarding may add to a simulated second: a few milliseconds in each frame.
const HURRIED_VISITS: f64 = 1.2e8;

/// With pressure, a blocked tap's debt grows for this many ticks, and it pushes the harder. Then it gives up.
const STALLING_TICKS: f64 = 60.0;
/// The debt, in ticks, that a tap keeps while it can pour at all, and at which it pushes its hardest.
const BACKLOG_TICKS: f64 = 6.0;

/// The room, in pixels, that each pixel of a blocked tap asks the pressure to make in a tick.
pub(super) fn push_of(source: &Object) -> f32 {
    let (Tap { rate, places, .. }, owed) = (source.detail(), source.progress.tally);
    let due = f64::from(rate / units::TICK_RATE).max(1.0);
    if owed < 1.0 || owed >= (STALLING_TICKS - 1.0) * due {
        return 0.0;
    }
    ((owed / BACKLOG_TICKS).min(due) as f32 * 2.0 / places.len() as f32).min(0.5)
}

/// How many ticks the fills want run in the place of one.
pub(super) fn fast_forward(objects: &Objects) -> u32 {
    let hurried = objects.of(Role::Fill).filter(|fill| fill.progress.pending);
    hurried.fold(1, |most, fill| most.max(fill.detail::<Fill>().fast_forward))
}

/// How many of those there is time for, in a tick of `seconds`.
pub(super) fn haste(objects: &Objects, particles: &Particles, seconds: f64) -> u32 {
    let visits = particles.len() + particles.grid.stride;
    fast_forward(objects).min((HURRIED_VISITS * seconds.min(1.0 / 60.0) / visits as f64) as u32).max(1)
}

pub(super) fn stop_hurrying(objects: &mut Objects) {
    objects.each_mut(Role::Fill, &mut |fill| fill.progress.pending = false);
}

/// The source that the drain at a place feeds, if it feeds one.
#[inline(never)]
fn pump_at(objects: &Objects, place: u32) -> Option<Key> {
    objects
        .of(Role::Drain)
        .find_map(|drain| drain.links[0].filter(|_| drain.detail::<Drain>().0.binary_search(&place).is_ok()))
}

/// Whether the drain at a place would take water away. A pump whose tap is off or blocked would not.
pub(super) fn takes_water(objects: &Objects, grid: &Grid, place: usize) -> bool {
    pump_at(objects, place as u32).is_none_or(|key| {
        let Tap { rate, places, .. } = objects[key].detail();
        objects.is_running(&objects[key]) && *rate > 0.0 && places.iter().any(|&place| grid.is_free(place as usize))
    })
}

/// The next of `draining` that lies in a drain which feeds `source`.
#[inline(never)]
fn next_pumped(
    objects: &Objects,
    draining: &mut std::slice::Iter<u32>,
    particles: &Particles,
    source: Key,
) -> Option<usize> {
    draining.map(|&index| index as usize).find(|&index| pump_at(objects, particles.places[index]) == Some(source))
}

pub(super) struct Plumbing {
    pub edges: Edges,
    /// Those that are on.
    pub drains: Tiles,
    /// The objects that make water of no colour of their own, and so take the option `colors` in turn.
    uncolored: Keys,
}

impl Plumbing {
    pub fn new(size: Size) -> Self {
        Self { edges: Edges::default(), drains: Tiles::new(size), uncolored: Keys::default() }
    }

    pub fn can_drain(&self, objects: &Objects) -> bool {
        self.edges.0.as_flattened().iter().any(|edge| edge.lets_through()) || !objects.keys(Role::Drain).is_empty()
    }

    /// Marks the drains and the edges in the grid. Returns a box around the pixels that this may have changed.
    #[inline(never)]
    pub fn apply_changes(&mut self, objects: &mut Objects, changes: &[Change], grid: &mut Grid) -> Rect {
        let mut dirty = Rect::default();
        for change in changes {
            let links = [change.old.as_ref(), objects.get(change.key)].map(|object| object?.links[0]);
            for key in links.into_iter().flatten().chain([change.key]) {
                // A source that a drain feeds makes no water of its own.
                let makes_water = |object: &Object| {
                    matches!(object.role, Role::Source | Role::Fill | Role::Pool) && object.referrers == 0
                };
                self.uncolored
                    .set(key, objects.get(key).is_some_and(|object| object.color.is_none() && makes_water(object)));
            }
            let mut bounds = Rect::default();
            match objects.get_mut(change.key) {
                Some(tap) if tap.role == Role::Source => tap.detail_mut::<Tap>().shuffle = None,
                Some(drain) if drain.role == Role::Drain && drain.progress.on => {
                    drain.detail_mut::<Drain>().0 = grid.places_under(&drain.shape);
                    bounds = drain.shape.bounds(grid.size, grid.size.rect());
                }
                _ => {}
            }
            dirty = dirty.union(self.drains.place(change.key, bounds));
        }
        grid.clear(dirty, DRAIN);
        for drain in objects.among(&self.drains.overlapping(dirty)) {
            drain.detail::<Drain>().0.iter().for_each(|&place| grid.pixels[place as usize] |= DRAIN);
        }
        let edges = self.edges.after(objects, changes);
        if std::mem::replace(&mut self.edges, edges) != edges {
            grid.set_edges([0, 1, 2, 3].map(|side| edges.0.as_flattened()[side].lets_through()));
            return grid.size.rect();
        }
        dirty
    }

    /// Finds and shuffles the pixels of the taps that need it.
    pub fn place_taps(objects: &mut Objects, grid: &Grid, seed: u32) {
        let (mut state, increment) = Rand32::new(seed.into()).state();
        objects.each_mut(Role::Source, &mut |source| {
            if source.detail::<Tap>().shuffle.is_none_or(|[before, _]| before != state) {
                let (mut places, mut random) =
                    (grid.places_under(&source.shape), Rand32::from_state((state, increment)));
                shuffle(&mut places, &mut random);
                let tap = source.detail_mut::<Tap>();
                (tap.places, tap.shuffle) = (places, Some([state, random.state().0]));
            }
            state = source.detail::<Tap>().shuffle.map_or(state, |[_, after]| after);
        });
    }

    pub fn pour(&self, pool: &Object, particles: &mut Particles, options: &Options) {
        let (first, places) = (particles.len(), particles.grid.places_under(&pool.shape));
        particles.add_all(&places, options.common.color_of(pool, &self.uncolored), [0.0; 2]);
        if pool.detail::<Pool>().shuffle {
            shuffle(&mut particles.places[first..], &mut particles.random);
        }
    }

    /// Lets particles leave each fill's point, in list order, until it is blocked. Says whether any did.
    #[inline(never)]
    pub fn unstack(
        &self,
        objects: &mut Objects,
        particles: &mut Particles,
        rule: &RuleTable,
        options: &Options,
    ) -> bool {
        let count = particles.len();
        objects.each_mut(Role::Fill, &mut |fill| {
            let (x, y) = particles.grid.size.pixel_at(fill.detail::<Fill>().point);
            let (point, color) = (particles.grid.place(x, y), options.common.color_of(fill, &self.uncolored));
            while fill.progress.tally >= 1.0 && particles.grid.is_free(point) {
                fill.progress.tally -= 1.0;
                // With pressure, it needs a start to be out of the next one's way.
                particles.add(point, color, [0.0, 1.0]);
                rule.tick(particles, particles.len() - 1);
            }
        });
        particles.len() > count
    }

    /// Runs the drains and the taps for a tick of `seconds`. Says whether any tap has work to do.
    #[inline(never)]
    pub fn run_taps(&self, objects: &mut Objects, particles: &mut Particles, options: &Options, seconds: f64) -> bool {
        let mut removed = false;
        let mut draining = std::mem::take(&mut particles.draining);
        draining.retain(|&index| {
            let is_pumped = pump_at(objects, particles.places[index as usize]).is_some();
            if !is_pumped {
                particles.remove(index as usize);
                removed = true;
            }
            is_pumped
        });
        // So that a wide drain draws evenly.
        shuffle(&mut draining, &mut particles.random);
        let mut busy = false;
        for index in 0..objects.keys(Role::Source).len() {
            let key = objects.keys(Role::Source)[index];
            let source = &objects[key];
            let (tap, recycles) = (source.detail::<Tap>(), source.referrers > 0);
            if !objects.is_running(source) || tap.rate == 0.0 {
                objects[key].progress.tally = 0.0;
                continue;
            }
            let (color, velocity) =
                (options.common.color_of(source, &self.uncolored), units::in_pixels(tap.velocity, particles.grid.size));
            let due = f64::from(tap.rate) * seconds;
            let (mut owed, mut has_room) = (source.progress.tally + due, false);
            let (before, after) = tap.places.split_at(pick(&mut particles.random, tap.places.len()));
            let mut supply = draining.iter();
            for place in after.iter().chain(before).map(|&place| place as usize) {
                if !particles.grid.is_free(place) {
                    continue;
                }
                let recycled = if recycles { next_pumped(objects, &mut supply, particles, key) } else { None };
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
                        particles.teleport(particle, place, velocity);
                        particles.colors[particle] =
                            source.color.map_or(particles.colors[particle], |color| color.pixel());
                    }
                    None => particles.add(place, color, velocity),
                }
            }

            let has_supply = !recycles || next_pumped(objects, &mut supply, particles, key).is_some();
            let most = if has_room { BACKLOG_TICKS * due.max(5.0) } else { STALLING_TICKS * due.max(1.0) };
            let owed = owed.max(0.0);
            objects[key].progress.tally = if options.pressure && has_supply { owed.min(most) } else { owed.fract() };
            busy |= has_room || push_of(&objects[key]) > 0.0;
        }
        draining.clear();
        particles.draining = draining;
        if removed {
            particles.sweep();
        }
        busy
    }
}
