//! Finds the nearest free pixels for particles that have lost theirs, never through a wall.

use super::grid::{BLOCKED, SEEN, WALL, WATER};
use super::particles::{GONE, Particles};

/// Empty between uses. It is kept for its buffers.
#[derive(Default)]
pub(super) struct Relocator {
    /// A particle's index, and a link to the one that waited at the same place before it.
    waiting: Vec<[u32; 2]>,
    /// For each place, a link to the last particle waiting there. A link is 0, or an index into `waiting` plus 1.
    last_at: Vec<u32>,
    reached: Vec<u32>,
    carried: Vec<u32>,
}

impl Relocator {
    /// Notes that a particle is at its place without holding it.
    #[inline(never)]
    pub fn enqueue(&mut self, particles: &Particles, index: usize) {
        self.last_at.resize(particles.grid.pixels.len(), 0);
        let last = &mut self.last_at[particles.places[index] as usize];
        self.waiting.push([index as u32, *last]);
        *last = self.waiting.len() as u32;
    }

    /// Relocates all that wait. They may pass walls that have the bit `passable`. Those with no room in reach are lost.
    pub fn relocate_all(&mut self, particles: &mut Particles, passable: u8) {
        self.relocate_or(particles, passable, &mut |_, _| false);
    }

    /// The same, but one with no room is not counted as lost if `keep`, which gets its index, takes it elsewhere.
    #[inline(never)]
    pub fn relocate_or(
        &mut self,
        particles: &mut Particles,
        passable: u8,
        keep: &mut dyn FnMut(&Particles, usize) -> bool,
    ) {
        let mut is_any_gone = false;
        for entry in 0..self.waiting.len() {
            let place = particles.places[self.waiting[entry][0] as usize];
            if self.last_at.get(place as usize).is_some_and(|&link| link != 0) {
                self.search_from(place, particles, passable);
            }
            while let Some(index) = self.carried.pop() {
                particles.lost += f64::from(!keep(particles, index as usize));
                (particles.places[index as usize], is_any_gone) = (GONE, true);
            }
        }
        self.waiting.clear();
        if is_any_gone {
            particles.sweep();
        }
    }

    /// A breadth-first search that takes along every waiting particle that it passes, so that a crowd costs one
    /// search and not one each. It leaves in `carried` those that it has no room for.
    fn search_from(&mut self, start: u32, particles: &mut Particles, passable: u8) {
        let stride = particles.grid.stride as u32;
        let side = if particles.random.rand_u32() >> 31 == 0 { 1 } else { u32::MAX };
        self.reached.clear();
        self.reached.push(start);
        particles.grid.pixels[start as usize] |= SEEN;
        for next in 0.. {
            let Some(&place) = self.reached.get(next) else { break };
            let mut link = std::mem::take(&mut self.last_at[place as usize]);
            while let Some(&[index, earlier]) = self.waiting.get((link as usize).wrapping_sub(1)) {
                self.carried.push(index);
                link = earlier;
            }
            let pixels = &mut particles.grid.pixels;
            if pixels[place as usize] & BLOCKED == 0
                && let Some(index) = self.carried.pop()
            {
                pixels[place as usize] |= WATER;
                particles.places[index as usize] = place;
            }
            if self.carried.is_empty() {
                break;
            }
            for step in [stride, side, side.wrapping_neg(), stride.wrapping_neg()] {
                let neighbour = place.wrapping_add(step) as usize;
                let pixel = particles.grid.pixels[neighbour];
                if pixel & SEEN == 0 && pixel & (WALL | passable) != WALL && particles.grid.is_inside(neighbour) {
                    particles.grid.pixels[neighbour] |= SEEN;
                    self.reached.push(neighbour as u32);
                }
            }
        }
        for &place in &self.reached {
            particles.grid.pixels[place as usize] &= !SEEN;
        }
    }
}
