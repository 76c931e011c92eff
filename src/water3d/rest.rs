//! Finds out whether water has relaxed: whether no particle can get any lower by sliding.

use super::grid::{DRAIN, Grid, Move, TAKEN};

/// A flood over the places that particles can slide to. It keeps its buffers between searches.
#[derive(Default)]
pub(super) struct RestSearch {
    /// A bit for each voxel.
    seen: Vec<u8>,
    waiting: Vec<u32>,
}

impl RestSearch {
    /// Leaves the grid as it found it.
    pub fn is_relaxed(&mut self, grid: &mut Grid, particles: &[u32]) -> bool {
        self.seen.clear();
        self.seen.resize(grid.cells.len() / 8 + 1, 0);
        // The end of the list lies on top, where the answer is likeliest.
        !particles.iter().rev().any(|&particle| {
            let index = particle as usize;
            let state = grid.cells[index];
            // A cuboid must not stand in its own way.
            if grid.side > 1 {
                grid.fill_particle(index, 0);
            }
            let found = self.finds_a_way_down(grid, particle);
            if grid.side > 1 {
                grid.fill_particle(index, state);
            }
            found
        })
    }

    fn finds_a_way_down(&mut self, grid: &Grid, start: u32) -> bool {
        self.waiting.clear();
        let mut index = start as usize;
        loop {
            if Move::DOWN.meets(index, grid) < TAKEN {
                return true;
            }
            for step in [0, 1, 2, 3].map(Move::sideways) {
                let (met, beside) = (step.meets(index, grid), step.from(index, grid));
                if met >= TAKEN {
                    continue;
                }
                if met & DRAIN != 0 {
                    return true;
                }
                let (byte, bit) = (&mut self.seen[beside / 8], 1 << (beside % 8));
                if *byte & bit == 0 {
                    *byte |= bit;
                    self.waiting.push(beside as u32);
                }
            }
            let Some(next) = self.waiting.pop() else { return false };
            index = next as usize;
        }
    }
}
