//! Builds a level from the one below it.
//!
//! Each connected piece of a 2×2 block becomes one unknown. Were a whole block one unknown, as in ordinary multigrid,
//! the two sides of a thin wall would be tied together and the solver would stall.

use super::level::{Level, Link};
use crate::simd::{load, quads};
use wide::f32x4;

const UNASSIGNED: u32 = u32::MAX;

/// Memory for finding the pieces, kept so that a rebuild allocates nothing.
#[derive(Default)]
pub(super) struct Coarsener {
    /// A union-find forest over the fine nodes.
    leader: Vec<u32>,
    /// Which of the coarse grid's slots hold a piece.
    taken: Vec<bool>,
}

impl Coarsener {
    /// If the system `is_alike` the last in all but the size of its weights, so are the blocks.
    pub fn coarsen(&mut self, fine: &mut Level, coarse: &mut Level, is_alike: bool) {
        coarse.clear();
        fine.has_whole_blocks = (fine.has_whole_blocks || !is_alike) && merge_whole_blocks(fine, coarse, is_alike);
        if !fine.has_whole_blocks {
            coarse.clear();
            self.merge_pieces(fine, coarse);
        }
        coarse.finish();
    }

    #[inline(never)]
    pub fn merge_pieces(&mut self, fine: &mut Level, coarse: &mut Level) {
        self.find_pieces(fine);
        self.assign_parents(fine, coarse);
        for_each_cell(fine, |node, number, x, y| {
            // Faces at even positions lie inside a block.
            if x & 1 == 1 {
                join(fine, coarse, [node, fine.node(number + 1)], fine.east[node], true);
            }
            if y & 1 == 1 {
                join(fine, coarse, [node, fine.node(number + fine.stride)], fine.south[node], false);
            }
        });
        for link in &fine.links {
            let mut nodes = link.nodes.map(|node| node as usize);
            let [first, second] = nodes.map(|node| fine.cell(node));
            if first.0 + first.1 > second.0 + second.1 {
                nodes.swap(0, 1);
            }
            join(fine, coarse, nodes, link.weight, first.1 == second.1);
        }
    }

    fn find_pieces(&mut self, fine: &Level) {
        self.leader.clear();
        self.leader.extend(0..fine.diagonal.len() as u32);
        for_each_cell(fine, |node, number, x, y| {
            if x & 1 == 0 && fine.east[node] > 0.0 {
                self.unite(node, fine.node(number + 1));
            }
            if y & 1 == 0 && fine.south[node] > 0.0 {
                self.unite(node, fine.node(number + fine.stride));
            }
        });
        for link in &fine.links {
            let [first, second] = link.nodes.map(|node| fine.cell(node as usize)).map(|(x, y)| (x / 2, y / 2));
            if first == second {
                self.unite(link.nodes[0] as usize, link.nodes[1] as usize);
            }
        }
    }

    #[inline(always)]
    fn root(&self, mut node: usize) -> usize {
        while self.leader[node] as usize != node {
            node = self.leader[node] as usize;
        }
        node
    }

    #[inline(always)]
    fn unite(&mut self, first: usize, second: usize) {
        let (first, second) = (self.root(first), self.root(second));
        self.leader[first.max(second)] = first.min(second) as u32;
    }

    fn assign_parents(&mut self, fine: &mut Level, coarse: &mut Level) {
        let mut parent = std::mem::take(&mut fine.parent);
        parent.clear();
        parent.resize(fine.diagonal.len(), UNASSIGNED);
        self.taken.clear();
        self.taken.resize(2 * coarse.half, false);
        let mut assign = |node: usize, x: usize, y: usize| {
            let root = self.root(node);
            if parent[root] == UNASSIGNED {
                let mut slot = coarse.node(coarse.number(x / 2, y / 2));
                if std::mem::replace(&mut self.taken[slot], true) {
                    slot = coarse.anchor.len();
                    coarse.extras.push((x / 2, y / 2));
                    coarse.anchor.push(0.0);
                }
                parent[root] = slot as u32;
            }
            parent[node] = parent[root];
            coarse.anchor[parent[node] as usize] += fine.anchor[node] / 2.0;
        };
        for_each_cell(fine, |node, _, x, y| assign(node, x, y));
        for (node, &(x, y)) in (2 * fine.half..).zip(&fine.extras) {
            if fine.diagonal[node] > 0.0 {
                assign(node, x, y);
            }
        }
        // Nodes with no unknown go to blank slots at the start of the coarse level.
        for (node, parent) in parent.iter_mut().enumerate().filter(|(_, parent)| **parent == UNASSIGNED) {
            *parent = node as u32 & 1;
        }
        fine.parent = parent;
    }
}

/// What `merge_pieces` does, and far quicker, if no wall cuts a block in two. Otherwise it gives up, and says so.
#[inline(never)]
pub(super) fn merge_whole_blocks(fine: &mut Level, coarse: &mut Level, has_parents: bool) -> bool {
    if !fine.extras.is_empty() {
        return false;
    }
    let (width, mut parent) = (coarse.size.width, std::mem::take(&mut fine.parent));
    if !has_parents {
        parent.resize(fine.diagonal.len(), 0);
        parent.as_chunks_mut().0.fill([0, 1, 0, 1]);
    }
    let mut is_cut = false;
    for y in 0..coarse.size.height {
        let ([top_left, top_right], [bottom_left, bottom_right]) = (fine.row_nodes(2 * y), fine.row_nodes(2 * y + 1));
        let (corners, slots) = ([top_left, top_right, bottom_left, bottom_right], coarse.row_nodes(y));
        for x in (0..width).step_by(4) {
            let block = |values: &[f32]| {
                let at = |corner: usize| load(quads(values, corners[corner] + x, 1)[0]);
                [at(0), at(1), at(2), at(3)]
            };
            let (east, south, anchor) = (block(&fine.east), block(&fine.south), block(&fine.anchor));
            let diagonal = block(&fine.diagonal);
            let one_if = |weight: f32x4| weight.simd_gt(f32x4::ZERO) & f32x4::ONE;
            let unknowns = one_if(diagonal[0]) + one_if(diagonal[1]) + one_if(diagonal[2]) + one_if(diagonal[3]);
            // Each face inside a block joins two of its pieces.
            let pieces = unknowns - one_if(east[0]) - one_if(east[2]) - one_if(south[0]) - one_if(south[1]);
            let sums = [east[1] + east[3], south[2] + south[3], anchor[0] + anchor[1] + anchor[2] + anchor[3]];
            let [east, south, anchor] = [sums[0] * 0.5, sums[1] * 0.5, sums[2] * 0.5];
            for lane in 0..(width - x).min(4) {
                let slot = slots[lane & 1] + (x + lane) / 2;
                is_cut |= pieces.as_array()[lane] > 1.0;
                (coarse.east[slot], coarse.south[slot]) = (east.as_array()[lane], south.as_array()[lane]);
                coarse.anchor[slot] = anchor.as_array()[lane];
                for corner in 0..if has_parents { 0 } else { 4 } {
                    if diagonal[corner].as_array()[lane] > 0.0 {
                        parent[corners[corner] + x + lane] = slot as u32;
                    }
                }
            }
        }
        if is_cut {
            break;
        }
    }
    fine.parent = parent;
    !is_cut
}

/// Visits the node, the number, the column and the row of each grid cell that holds an unknown.
#[inline(always)]
fn for_each_cell(level: &Level, mut visit: impl FnMut(usize, usize, usize, usize)) {
    for run in &level.runs {
        let first = (2 * run.start).max(level.number(0, 0));
        let (mut x, mut y) = level.cell(level.node(first));
        for number in first..2 * run.start + 8 * run.quads {
            let node = level.node(number);
            if level.diagonal[node] > 0.0 {
                visit(node, number, x, y);
            }
            (x, y) = if x + 1 == level.stride { (0, y + 1) } else { (x + 1, y) };
        }
    }
}

/// Adds a fine face to the coarse level. Its first node is the western or the northern one.
#[inline(always)]
fn join(fine: &Level, coarse: &mut Level, nodes: [usize; 2], weight: f32, eastward: bool) {
    let (first, second) = (fine.parent[nodes[0]], fine.parent[nodes[1]]);
    if weight == 0.0 || first == second {
        return;
    }
    // Half the sum of the fine faces, since the coarse nodes are twice as far apart.
    let weight = weight / 2.0;
    if (first.max(second) as usize) < 2 * coarse.half {
        (if eastward { &mut coarse.east } else { &mut coarse.south })[first as usize] += weight;
    } else {
        let nodes = if coarse.color(first as usize) == 0 { [first, second] } else { [second, first] };
        coarse.links.push(Link { nodes, weight });
    }
}
