//! The list of particles, and the grid that it is kept in step with.

use super::grid::{Grid, WATER};
use crate::geometry::Size;
use crate::random::pick;
use oorandom::Rand32;
use wide::f32x4;

/// The place of a particle that [`Particles::sweep`] is to remove.
pub(super) const GONE: u32 = u32::MAX;

/// With pressure: how far a particle truly is from its pixel's centre, in x and y, and then its velocity.
/// In pixels and ticks.
pub(super) type Motion = f32x4;

/// Each list has an entry for each particle.
pub(super) struct Particles {
    pub grid: Grid,
    pub places: Vec<u32>,
    /// What it has been doing, which is how it is coloured: the simple rule's bits, or with pressure its foam.
    pub states: Vec<u8>,
    pub colors: Vec<u32>,
    /// Absent under the simple rule.
    pub motions: Option<Vec<Motion>>,
    /// The particles that this tick has left in a drain, as indices.
    pub draining: Vec<u32>,
    pub random: Rand32,
    /// How many walls have left no room for.
    pub lost: f64,
    /// The part of a step by which the trails in `states` are yet to dim.
    pub trail_due: f64,
}

impl Particles {
    pub fn new(size: Size, seed: u32) -> Self {
        Self {
            grid: Grid::new(size),
            places: Vec::new(),
            states: Vec::new(),
            colors: Vec::new(),
            motions: None,
            draining: Vec::new(),
            random: Rand32::new(seed.into()),
            lost: 0.0,
            trail_due: 0.0,
        }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Puts a particle in a free place, at the end of the list.
    #[inline(never)]
    pub fn add(&mut self, place: usize, color: u32, velocity: [f32; 2]) {
        self.grid.pixels[place] |= WATER;
        self.append(place, color, velocity);
    }

    /// Lists a particle that has yet to get hold of a pixel.
    #[inline(always)]
    pub fn append(&mut self, place: usize, color: u32, velocity: [f32; 2]) {
        self.places.push(place as u32);
        self.states.push(0);
        self.colors.push(color);
        if let Some(motions) = &mut self.motions {
            motions.push(motion_at(place as u32, velocity));
        }
    }

    /// Fills those of `places`, which are in rising order, that are free. They are listed from the bottom up as a
    /// filled vessel's are, and shuffled within each row, because a row listed from one side drifts toward it.
    #[inline(never)]
    pub fn add_all(&mut self, places: &[u32], color: u32, velocity: [f32; 2]) {
        let (mut row, mut row_start) = (0, 0);
        for place in places.iter().rev().map(|&place| place as usize) {
            if !self.grid.is_free(place) {
                continue;
            }
            let (last, its_row) = (self.len(), self.grid.locate(place).1);
            if its_row != row {
                (row, row_start) = (its_row, last);
            }
            self.add(place, color, velocity);
            let other = row_start + pick(&mut self.random, last + 1 - row_start);
            self.places.swap(last, other);
        }
    }

    /// Moves a particle to a free place, however far that is.
    #[inline(never)]
    pub fn teleport(&mut self, index: usize, place: usize, velocity: [f32; 2]) {
        self.grid.pixels[self.places[index] as usize] &= !WATER;
        self.grid.pixels[place] |= WATER;
        (self.places[index], self.states[index]) = (place as u32, 0);
        if let Some(motions) = &mut self.motions {
            motions[index] = motion_at(place as u32, velocity);
        }
    }

    /// Takes a particle out of the grid. It stays in the list until [`Self::sweep`].
    pub fn remove(&mut self, index: usize) {
        self.grid.pixels[self.places[index] as usize] &= !WATER;
        self.places[index] = GONE;
    }

    /// Drops the removed particles from the list, and keeps the order of the rest.
    #[inline(never)]
    pub fn sweep(&mut self) {
        let (mut kept, mut start) = (0, 0);
        while start < self.len() {
            let end = start + self.places[start..].iter().take_while(|&&place| place != GONE).count();
            self.places.copy_within(start..end, kept);
            self.states.copy_within(start..end, kept);
            self.colors.copy_within(start..end, kept);
            if let Some(motions) = &mut self.motions {
                motions.copy_within(start..end, kept);
            }
            (kept, start) = (kept + end - start, end + 1);
        }
        self.places.truncate(kept);
        self.states.truncate(kept);
        self.colors.truncate(kept);
        if let Some(motions) = &mut self.motions {
            motions.truncate(kept);
        }
    }

    pub fn halt(&mut self) {
        for (motion, &place) in self.motions.as_deref_mut().unwrap_or_default().iter_mut().zip(&self.places) {
            *motion = motion_at(place, [0.0; 2]);
        }
    }

    /// Leaves only the bits `kept` in every state.
    #[inline(never)]
    pub fn keep_states(&mut self, kept: u8) {
        let (words, rest) = self.states.as_chunks_mut();
        for word in words {
            *word = (u64::from_le_bytes(*word) & u64::from_le_bytes([kept; 8])).to_le_bytes();
        }
        rest.iter_mut().for_each(|state| *state &= kept);
    }
}

/// A particle starts a little off its pixel's centre. A perfect lattice would stretch by opening long cracks.
#[inline(never)]
fn motion_at(place: u32, [vx, vy]: [f32; 2]) -> Motion {
    let mixed = place.wrapping_mul(0x9e37_79b9);
    let [.., across, down] = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b).to_le_bytes();
    Motion::new([(f32::from(across) - 127.5) / 320.0, (f32::from(down) - 127.5) / 320.0, vx, vy])
}
