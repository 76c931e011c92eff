//! One number for each cell: N × N inner cells, and a ring around them that stands for the walls.

use std::ops::{Index, IndexMut};

pub(super) struct Grid {
    /// Inner cells along a side. They are numbered 1 to `n`; the ring is 0 and `n + 1`.
    pub n: usize,
    /// All (N + 2)² values, row after row.
    pub cells: Vec<f32>,
    /// What the ring multiplies its neighbour by: at the left and right, then at the top and bottom.
    pub mirror: [f32; 2],
}

impl Grid {
    pub fn new(n: usize) -> Self {
        Self { n, cells: vec![0.0; (n + 2) * (n + 2)], mirror: [1.0, 1.0] }
    }

    /// Where column `i` of row `j` lies in the flat array.
    fn ix(&self, i: usize, j: usize) -> usize {
        i + (self.n + 2) * j
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.cells.copy_from_slice(&other.cells);
    }

    /// Each ring cell mirrors the inner cell beside it.
    pub fn set_boundary(&mut self) {
        let n = self.n;
        // 1 copies the neighbour. -1 opposes it, so that
        // the flow half-way between, at the wall, is zero.
        let [sideways, upright] = self.mirror;
        for k in 1..=n {
            self[(0, k)] = sideways * self[(1, k)];
            self[(n + 1, k)] = sideways * self[(n, k)];
            self[(k, 0)] = upright * self[(k, 1)];
            self[(k, n + 1)] = upright * self[(k, n)];
        }
        // A corner averages the two ring cells beside it.
        for (i, next_i) in [(0, 1), (n + 1, n)] {
            for (j, next_j) in [(0, 1), (n + 1, n)] {
                self[(i, j)] = 0.5 * (self[(next_i, j)] + self[(i, next_j)]);
            }
        }
    }
}

impl Index<(usize, usize)> for Grid {
    type Output = f32;

    fn index(&self, (i, j): (usize, usize)) -> &f32 {
        &self.cells[self.ix(i, j)]
    }
}

impl IndexMut<(usize, usize)> for Grid {
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut f32 {
        let index = self.ix(i, j);
        &mut self.cells[index]
    }
}
