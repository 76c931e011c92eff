//! Keeps water on its side of a wall that an edit moves.

use super::grid::{Grid, Region, Voxel, is_wall};
use super::objects::Block;
use crate::world::{Change, Objects};

/// A wall where it is now, and where it was.
pub(super) struct Sweep {
    new: Block,
    old: Block,
}

impl Sweep {
    /// If the change has moved a wall, or any side of a vessel.
    pub fn of(change: &Change, objects: &Objects) -> Option<Self> {
        let pair = [change.old.as_ref()?, objects.get(change.key)?];
        let [old, new] = pair.iter().all(|wall| wall.is_wall() && !wall.progress.on).then(|| pair.map(Block::of))?;
        let keeps_size = (0..3).all(|axis| old.region.length(axis) == new.region.length(axis));
        (old.region != new.region && (keeps_size || old.is_vessel() && new.is_vessel())).then_some(Self { new, old })
    }

    /// Where the wall takes a particle, if it holds it or runs into it. Other walls, which are in `grid`, stop it.
    pub fn destination(&self, start: Voxel, grid: &Grid) -> Option<Voxel> {
        let (old, new, slabs) = (self.old.region, self.new.region, self.new.slabs());
        let (mut goal, mut is_hit) = (start, old.contains(start));
        // One axis after another, each as a box.
        for axis in 0..3 {
            let mut swept = Region::cube(goal, grid.side);
            let [low, high] = [new.low[axis] - old.low[axis], new.high[axis] - old.high[axis]];
            let room = (old.length(axis) - grid.side).max(1);
            let shift = low + (high - low) * (start[axis] - old.low[axis]).max(0).min(room) / room;
            (swept.low[axis], swept.high[axis]) = (swept.low[axis] + shift.min(0), swept.high[axis] + shift.max(0));
            is_hit |= slabs.iter().flatten().any(|slab| slab.overlaps(swept));
            goal[axis] += shift;
        }
        let (mut voxel, is_own) = (start, |voxel| slabs.iter().flatten().any(|slab| slab.contains(voxel)));
        for axis in (0..3).filter(|_| is_hit) {
            while voxel[axis] != goal[axis] {
                let mut next = voxel;
                next[axis] += (goal[axis] - voxel[axis]).signum();
                if !grid.whole().contains(next) || is_wall(grid.get(next)) && !is_own(next) {
                    break;
                }
                voxel = next;
            }
        }
        is_hit.then_some(voxel)
    }
}
