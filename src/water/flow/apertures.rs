//! How freely water passes from cell to cell, where the walls have detail finer than the cells.

use super::calibration::{LIP_REACH, LIP_SHARE};
use crate::water::grid::{Grid, WALL};

/// The share of a flow that passes between the open pixel `first` and the next, `along` further on.
/// `aside` is a step at right angles to that, and `owner_of` gives the cell of a place.
pub(super) fn passage(owner_of: impl Fn(usize) -> usize, grid: &Grid, first: usize, along: isize, aside: isize) -> f32 {
    let at = |steps: isize| first.wrapping_add_signed(steps * along);
    let mut share = 1.0;
    // Half a cell each way.
    for (near, way) in [(0, -1), (1, 1)] {
        let far = near + way;
        if is_wall(grid, at(far), 0) {
            // A cell that reaches round the end of a thin wall is no wider than the gap that the wall leaves.
            let owner = |steps| (!is_wall(grid, at(steps), 0)).then(|| owner_of(at(steps)));
            if [owner(far + way), owner(far + 2 * way)].contains(&owner(near)) {
                return 0.0;
            }
        }
        for place in [at(near), at(far)] {
            if is_by_lip(grid, place, along, aside) || is_by_lip(grid, place, along, -aside) {
                share = LIP_SHARE;
            }
        }
    }
    share
}

/// Whether a wall that stands across the flow ends just to one side of a place.
#[inline(never)]
fn is_by_lip(grid: &Grid, place: usize, along: isize, aside: isize) -> bool {
    let Some(gap @ 1..) = (0..=LIP_REACH).find(|steps| is_wall(grid, place, steps * aside)) else { return false };
    let is_all =
        |wall: bool, shift: isize| (gap..gap + 3).all(|steps| is_wall(grid, place, steps * aside + shift) == wall);
    is_all(true, 0) && (is_all(false, along) || is_all(false, -along))
}

#[inline(never)]
pub(super) fn is_wall(grid: &Grid, place: usize, shift: isize) -> bool {
    grid.pixels.get(place.wrapping_add_signed(shift)).is_none_or(|pixel| pixel & WALL != 0)
}
