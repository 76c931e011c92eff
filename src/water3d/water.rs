//! The particles: their list, the grid that they lie in, and the ways in which they come to be there.

use super::grid::{DRAIN, Grid, Move, Region, TAKEN, Voxel, WATER, is_wall};
use super::sweep::Sweep;
use crate::random::pick;
use oorandom::Rand32;

/// About a second's search for free places, after which displaced particles are lost.
const MOST_RELOCATION_TRIES: usize = 1 << 26;

pub(super) struct Water {
    pub grid: Grid,
    /// Indices into the grid, in the order of their moves.
    pub particles: Vec<u32>,
    pub random: Rand32,
    /// Ticks since anything fell, came, went, or was found able to.
    pub calm: u32,
    /// Particles that a wall left no room for.
    pub lost: f64,
    /// Particles that drains have taken.
    pub drained: f64,
}

impl Water {
    /// Adds a particle at the end of the list, if there is room for it.
    #[inline(never)]
    pub fn add(&mut self, voxel: Voxel, state: u8) -> bool {
        let has_room = self.grid.has_room(voxel, TAKEN | DRAIN);
        if has_room {
            let index = self.grid.index(voxel);
            // Only a cuboid's first voxel holds its state, which is all that a save keeps.
            self.grid.fill_particle(index, WATER);
            self.grid.cells[index] = state;
            self.particles.push(index as u32);
            self.calm = 0;
        }
        has_room
    }

    /// Packs particles into `region` wherever `wanted` agrees: listed from the bottom up, shuffled within layers.
    #[inline(never)]
    pub fn pack(&mut self, region: Region, state: u8, wanted: &mut dyn FnMut(Voxel, &mut Rand32) -> bool) {
        let mut corners = region.clipped(self.grid.size);
        corners.high = corners.high.map(|high| high + 1 - self.grid.side);
        let (mut layer, mut layer_start) = (-1, 0);
        corners.each(&mut |voxel| {
            if voxel[1] != layer {
                (layer, layer_start) = (voxel[1], self.particles.len());
            }
            let is_free = self.grid.cells[self.grid.index(voxel)] < TAKEN;
            if is_free && wanted(voxel, &mut self.random) && self.add(voxel, state) {
                // A list in the order of the scan would make the water drift.
                let last = self.particles.len() - 1;
                let other = layer_start + pick(&mut self.random, last + 1 - layer_start);
                self.particles.swap(other, last);
            }
        });
    }

    /// Tries one random place in a tap's box. A box smaller than a particle holds its first corner.
    pub fn add_somewhere_in(&mut self, region: Region) {
        let mut voxel = region.low;
        for (axis, coordinate) in voxel.iter_mut().enumerate() {
            *coordinate += pick(&mut self.random, (region.length(axis) + 1 - self.grid.side).max(1) as usize) as i32;
        }
        self.add(voxel, WATER | 1);
    }

    /// Lets up to `stacked` particles leave a point, each by the rule: down if it can, or else to a free side.
    pub fn release(&mut self, point: Voxel, stacked: &mut f64) {
        if !self.grid.has_room(point, TAKEN) {
            return;
        }
        let (first, turn) = (pick(&mut self.random, 4) as u32, 1 + 2 * pick(&mut self.random, 2) as u32);
        for leaver in 0..5 {
            let step = if leaver == 0 { Move::DOWN } else { Move::sideways(first + leaver * turn) };
            let mut voxel = point;
            voxel[step.axis] += if step.forward { self.grid.side } else { -self.grid.side };
            if *stacked >= 1.0 && self.add(voxel, WATER | 1) {
                *stacked -= 1.0;
            }
        }
    }

    /// Each particle's state, in list order.
    pub fn states(&self) -> Vec<u8> {
        self.particles.iter().map(|&index| self.grid.cells[index as usize]).collect()
    }

    /// Puts the listed particles into a grid that holds none, where any moved wall takes them. Those in a drain are
    /// drained. Those with no room go to the nearest free place along an axis, and to the end of the list.
    pub fn put_back(&mut self, states: &[u8], sweep: Option<Sweep>) {
        let listed = std::mem::take(&mut self.particles);
        let mut displaced = Vec::new();
        for (&index, &state) in listed.iter().zip(states) {
            let voxel = self.grid.voxel(index as usize);
            let voxel = sweep.as_ref().and_then(|sweep| sweep.destination(voxel, &self.grid)).unwrap_or(voxel);
            if self.add(voxel, state) {
            } else if self.grid.has_room(voxel, TAKEN) {
                self.drained += 1.0;
            } else {
                displaced.push(voxel);
            }
        }
        let reach = self.grid.size[0].max(self.grid.size[1]).max(self.grid.size[2]) as usize;
        let mut tries_left = MOST_RELOCATION_TRIES;
        for start in displaced {
            // Along each way: whether it has been out of the walls, and whether it has then met one.
            let mut ways = [(!is_wall(self.grid.get(start)), false); 6];
            let is_relocated = (6..6 * reach).take(tries_left).any(|attempt| {
                tries_left -= 1;
                // Upward first.
                let (mut voxel, distance) = (start, attempt as i32 / 6);
                voxel[(attempt / 2 + 1) % 3] += if attempt % 2 == 0 { -distance } else { distance };
                let ((was_out, is_cut_off), is_in_wall) = (&mut ways[attempt % 6], is_wall(self.grid.get(voxel)));
                (*was_out, *is_cut_off) = (*was_out || !is_in_wall, *is_cut_off || *was_out && is_in_wall);
                !*is_cut_off && self.add(voxel, WATER)
            });
            self.lost += f64::from(u8::from(!is_relocated));
        }
        self.calm = 0;
    }
}
