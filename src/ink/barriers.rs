//! Walls as a lattice of samples sees them: which neighbours are cut off from each other, and how far off that is.
//!
//! Far from walls the kernels sample freely. Near them they come here, to walk the trace from node to node and blend
//! only nodes that the walk can reach. So nothing crosses a wall, however thin it is or however long the trace.

use crate::geometry::{Rect, Size};
use crate::math::clamp;

/// The link to the next node along x is shut. The link along y has the next bit.
pub(super) const SHUT: u8 = 1;
const FARTHEST: u8 = 64;

/// Holds nothing until there has been a wall.
#[derive(Default)]
pub(super) struct Barriers {
    stride: usize,
    links: Vec<u8>,
    /// How many nodes away, along the farther axis, the nearest node with a shut link is.
    clearance: Vec<u8>,
}

impl Barriers {
    /// Asks `links` again about the nodes in `dirty`, of a lattice of `size`.
    #[inline(never)]
    pub fn update(&mut self, size: Size, dirty: Rect, links: &dyn Fn(usize, usize) -> u8) {
        let stride = size.width;
        self.stride = stride;
        self.links.resize(size.area(), 0);
        self.clearance.resize(size.area(), FARTHEST);
        for y in dirty.rows() {
            for x in dirty.columns() {
                self.links[y * stride + x] = links(x, y);
            }
        }
        let reach = size.rect().around_rect(dirty, f32::from(FARTHEST));
        for y in reach.rows() {
            let nodes = y * stride + reach.left..y * stride + reach.right;
            for (clearance, &links) in self.clearance[nodes.clone()].iter_mut().zip(&self.links[nodes]) {
                *clearance = if links == 0 { FARTHEST } else { 0 };
            }
        }
        for y in reach.rows() {
            self.spread(y, y.saturating_sub(1), reach);
        }
        for y in reach.rows().rev() {
            self.spread(y, (y + 1).min(size.height - 1), reach);
        }
    }

    /// Lowers the clearances of a row to one more than those of the row `from`, and of their own neighbours.
    fn spread(&mut self, y: usize, from: usize, reach: Rect) {
        let (row, other, last) = (y * self.stride, from * self.stride, self.stride - 1);
        let clearance = &mut self.clearance[..];
        let mut nearest = clearance[row + reach.left.saturating_sub(1)];
        for x in reach.columns() {
            let beside = clearance[other + x.saturating_sub(1)].min(clearance[other + (x + 1).min(last)]);
            nearest = clearance[row + x].min(nearest.min(beside).min(clearance[other + x]) + 1);
            clearance[row + x] = nearest;
        }
        nearest = clearance[row + reach.right.min(last)];
        for clearance in clearance[row + reach.left..row + reach.right].iter_mut().rev() {
            nearest = (*clearance).min(nearest + 1);
            *clearance = nearest;
        }
    }

    /// The clearances from a node on. Empty where there are no walls.
    #[inline(always)]
    pub fn clearances(&self, node: usize, count: usize) -> &[u8] {
        self.clearance.get(node..node + count).unwrap_or_default()
    }

    /// Whether a node is cut off from the next one along an axis.
    #[inline(always)]
    pub fn is_shut(&self, node: usize, axis: usize) -> bool {
        self.links.get(node).is_some_and(|links| links & (SHUT << axis) != 0)
    }

    /// The next node along an axis, forward or back, unless a wall is in the way.
    #[inline(always)]
    fn next(&self, node: usize, axis: usize, forward: bool) -> Option<usize> {
        let step = if axis == 0 { 1 } else { self.stride };
        let next = if forward { node + step } else { node.wrapping_sub(step) };
        (!self.is_shut(node.min(next), axis)).then_some(next)
    }

    /// The nodes to blend, and their weights, for the point at `offset` from a node. That point must lie within the
    /// lattice. A trace that meets a wall slides along it.
    #[inline(never)]
    pub fn taps(&self, mut node: usize, offset: [f32; 2]) -> [(usize, f32); 4] {
        let whole = [offset[0].round_ties_even() as i32, offset[1].round_ties_even() as i32];
        let [mut left_x, mut left_y] = whole;
        while left_x != 0 || left_y != 0 {
            let (farther, free) = (left_x.abs().max(left_y.abs()), i32::from(self.clearance[node]) - 1);
            if free > 1 {
                let (x, y) =
                    if free >= farther { (left_x, left_y) } else { (left_x * free / farther, left_y * free / farther) };
                node = node.wrapping_add_signed(y as isize * self.stride as isize + x as isize);
                (left_x, left_y) = (left_x - x, left_y - y);
                continue;
            }
            let sideways = self.next(node, 0, left_x > 0).filter(|_| left_x != 0);
            let upright = self.next(node, 1, left_y > 0).filter(|_| left_y != 0);
            // The axis that is further behind goes first, which keeps the walk on the straight line.
            let x_is_behind = (left_x * whole[1]).abs() >= (left_y * whole[0]).abs();
            match (sideways, upright) {
                (Some(next), _) if x_is_behind || upright.is_none() => {
                    (node, left_x) = (next, left_x - left_x.signum())
                }
                (_, Some(next)) => (node, left_y) = (next, left_y - left_y.signum()),
                _ => break,
            }
        }
        let [x, y] = [offset[0] - (whole[0] - left_x) as f32, offset[1] - (whole[1] - left_y) as f32];
        let sideways = self.next(node, 0, x > 0.0).filter(|_| x != 0.0);
        let upright = self.next(node, 1, y > 0.0).filter(|_| y != 0.0);
        let diagonal = sideways
            .zip(upright)
            .and_then(|(first, second)| self.next(first, 1, y > 0.0).or(self.next(second, 0, x > 0.0)));
        let share =
            |tap: Option<usize>, fraction: f32| if tap.is_some() { clamp(fraction.abs(), 0.0, 1.0) } else { 0.0 };
        let (x, y) = (share(sideways, x), share(upright, y));
        [
            (node, (1.0 - x) * (1.0 - y)),
            (sideways.unwrap_or(node), x * (1.0 - y)),
            (upright.unwrap_or(node), (1.0 - x) * y),
            (diagonal.unwrap_or(node), x * y),
        ]
    }
}
