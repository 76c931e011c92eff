//! One level of the multigrid hierarchy, and the sweeps over it.
//!
//! Cells are numbered row by row with an odd stride, so even numbers are red and odd ones black, and each colour
//! is stored on its own. A cell's four neighbours then lie at fixed offsets in the other colour, and a half-sweep is
//! one contiguous loop. Where walls cut a coarse cell into pieces, one piece takes the cell's slot and the others are
//! extra nodes after the grid, joined by a list of links.

use crate::geometry::Size;
use crate::simd::{evens_32, load, odds_32, quads, quads_mut, zip_high_32, zip_low_32};
use wide::f32x4;

pub(super) const RED: usize = 0;
pub(super) const BLACK: usize = 1;

/// A face with an extra node at one end or both. `nodes` are its red end and its black end.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub nodes: [u32; 2],
    pub weight: f32,
}

/// A stretch of slots, the same in both colours.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub start: usize,
    pub quads: usize,
}

/// Arrays are indexed by node: the red slots, the black slots, then the extras.
#[derive(Default)]
pub(super) struct Level {
    pub size: Size,
    pub stride: usize,
    /// Slots of each colour.
    pub half: usize,
    /// The cell of each extra node.
    pub extras: Vec<(usize, usize)>,
    pub links: Vec<Link>,
    /// Where the unknowns are. Sweeps skip the rest.
    pub runs: Vec<Run>,
    /// Whether every face has weight 1, so that sweeps need not load the weights.
    is_open: bool,
    pub east: Vec<f32>,
    pub south: Vec<f32>,
    pub anchor: Vec<f32>,
    /// The sum of a node's weights: 0 where there is no unknown.
    pub diagonal: Vec<f32>,
    pub inverse: Vec<f32>,
    /// The node of the next level that holds this one.
    pub parent: Vec<u32>,
    /// Whether that is simply the one for its block of 2×2, as it is unless a wall cuts one.
    pub has_whole_blocks: bool,
    pub solution: Vec<f32>,
    pub source: Vec<f32>,
    pub residual: Vec<f32>,
    /// For conjugate gradients: the source that it was given, its answer so far, and its search direction.
    pub problem: Vec<f32>,
    pub estimate: Vec<f32>,
    pub direction: Vec<f32>,
    /// The matrix times the direction.
    pub product: Vec<f32>,
}

impl Level {
    pub fn new(size: Size) -> Self {
        let mut level = Self::default();
        level.reshape(size);
        level
    }

    pub fn reshape(&mut self, size: Size) {
        (self.size, self.stride) = (size, (size.width + 1) | 1);
        // A blank row above and below, and slack for whole vectors.
        self.half = (self.stride * (size.height + 2) / 2 + 12).next_multiple_of(4);
    }

    pub fn clear(&mut self) {
        self.extras.clear();
        self.links.clear();
        for weights in [&mut self.east, &mut self.south, &mut self.anchor] {
            reset(weights, 2 * self.half);
        }
    }

    /// A cell's number, whose parity is its colour.
    #[inline(always)]
    pub fn number(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride + x + 2
    }

    #[inline(always)]
    pub fn node(&self, number: usize) -> usize {
        (number & 1) * self.half + number / 2
    }

    /// The colour of a node.
    pub fn color(&self, node: usize) -> usize {
        match self.extras.get(node.wrapping_sub(2 * self.half)) {
            Some(&(x, y)) => self.number(x, y) & 1,
            None => usize::from(node >= self.half),
        }
    }

    /// The cell that a node lies in.
    pub fn cell(&self, node: usize) -> (usize, usize) {
        self.extras.get(node.wrapping_sub(2 * self.half)).copied().unwrap_or_else(|| {
            let number = node % self.half * 2 + node / self.half - 2;
            (number % self.stride, number / self.stride - 1)
        })
    }

    /// The first nodes to the west, east, north and south of a run of one colour.
    #[inline(always)]
    fn neighbours(&self, color: usize, start: usize) -> [usize; 4] {
        let east = (1 - color) * self.half + start + color;
        [east - 1, east, east - self.stride / 2 - 1, east + self.stride / 2]
    }

    /// Works out the diagonal and the runs once the weights are in place.
    pub fn finish(&mut self) {
        let nodes = 2 * self.half + self.extras.len();
        for values in [
            &mut self.diagonal,
            &mut self.inverse,
            &mut self.solution,
            &mut self.source,
            &mut self.residual,
            &mut self.problem,
            &mut self.estimate,
            &mut self.direction,
            &mut self.product,
        ] {
            reset(values, nodes);
        }
        self.diagonal.copy_from_slice(&self.anchor);
        for link in &self.links {
            link.nodes.iter().for_each(|&node| self.diagonal[node as usize] += link.weight);
        }
        self.runs.clear();
        let mut whole_faces = 0;
        for start in (self.number(0, 0) / 2..=self.number(self.size.width, self.size.height - 1) / 2).step_by(4) {
            let mut used = false;
            for color in [RED, BLACK] {
                let (own, [west, _, north, _]) = (color * self.half + start, self.neighbours(color, start));
                let at = |values: &[f32], node: usize| load(quads(values, node, 1)[0]);
                let faces =
                    (at(&self.east, own) + at(&self.east, west)) + (at(&self.south, own) + at(&self.south, north));
                let diagonal = at(&self.diagonal, own) + faces;
                let unknown = diagonal.simd_gt(f32x4::ZERO);
                quads_mut(&mut self.diagonal, own, 1)[0] = diagonal.to_array();
                quads_mut(&mut self.inverse, own, 1)[0] = (unknown & (f32x4::ONE / diagonal)).to_array();
                used |= unknown.any();
                let whole = |weights: &[f32]| at(weights, own).simd_eq(f32x4::ONE).to_bitmask().count_ones() as usize;
                whole_faces += whole(&self.east) + whole(&self.south);
            }
            match self.runs.last_mut() {
                _ if !used => {}
                // Crossing a short gap is quicker than starting a new run.
                Some(run) if start < run.start + 4 * run.quads + 16 => run.quads = (start - run.start) / 4 + 1,
                _ => self.runs.push(Run { start, quads: 1 }),
            }
        }
        self.is_open = whole_faces + self.size.width + self.size.height == 2 * self.size.area();
        for node in 2 * self.half..nodes {
            self.inverse[node] = if self.diagonal[node] > 0.0 { 1.0 / self.diagonal[node] } else { 0.0 };
        }
    }

    /// Keeps a bit for each weight that is not 0, and says whether they are the bits that `pattern` had.
    #[inline(never)]
    pub fn note_pattern(&self, pattern: &mut Vec<u16>) -> bool {
        let (count, mut changes) = (self.half / 2, u16::from(pattern.is_empty()));
        pattern.resize(count, 0);
        let (east, south, anchor) =
            (quads(&self.east, 0, count), quads(&self.south, 0, count), quads(&self.anchor, 0, count));
        for (index, old) in pattern[..count].iter_mut().enumerate() {
            let bits = |quad: [f32; 4]| load(quad).simd_gt(f32x4::ZERO).to_bitmask() as u16;
            let new = bits(east[index]) | bits(south[index]) << 4 | bits(anchor[index]) << 8;
            changes |= std::mem::replace(old, new) ^ new;
        }
        changes == 0
    }

    /// A Gauss-Seidel half-sweep from a solution of zero.
    pub fn start(&mut self, color: usize) {
        for &Run { start, quads: count } in &self.runs {
            let own = color * self.half + start;
            let (source, inverse) = (quads(&self.source, own, count), quads(&self.inverse, own, count));
            let solution = quads_mut(&mut self.solution, own, count);
            for index in 0..count {
                solution[index] = (load(source[index]) * load(inverse[index])).to_array();
            }
        }
        self.start_extras(color);
    }

    fn start_extras(&mut self, color: usize) {
        for node in 2 * self.half..self.solution.len() {
            if self.color(node) == color {
                self.solution[node] = self.source[node] * self.inverse[node];
            }
        }
    }

    /// A Gauss-Seidel half-sweep: each node of `color` becomes (source + Σ weight · neighbour) / diagonal.
    pub fn relax(&mut self, color: usize) {
        let mut solution = std::mem::take(&mut self.solution);
        let (red, black) = solution.split_at_mut(self.half);
        let (own, other) = if color == RED { (red, &*black) } else { (black, &*red) };
        for &run in &self.runs {
            let inverse = quads(&self.inverse, color * self.half + run.start, run.quads);
            let own = quads_mut(own, run.start, run.quads);
            self.gather(color, run, other, |index, total| own[index] = (total * load(inverse[index])).to_array());
        }
        self.solution = solution;
        self.start_extras(color);
        for link in &self.links {
            let (own, other) = (link.nodes[color] as usize, link.nodes[1 - color] as usize);
            self.solution[own] += link.weight * self.solution[other] * self.inverse[own];
        }
    }

    /// Sets the residual of the nodes of `color`: source + Σ weight · neighbour − diagonal · solution.
    pub fn find_residual(&mut self, color: usize) {
        let mut residual = std::mem::take(&mut self.residual);
        for &run in &self.runs {
            let own = color * self.half + run.start;
            let (diagonal, solution) = (quads(&self.diagonal, own, run.quads), quads(&self.solution, own, run.quads));
            let residual = quads_mut(&mut residual, own, run.quads);
            self.gather(color, run, &self.solution[(1 - color) * self.half..], |index, total| {
                let diagonal = load(diagonal[index]);
                residual[index] =
                    ((total - diagonal * load(solution[index])) & diagonal.simd_gt(f32x4::ZERO)).to_array();
            });
        }
        for (node, residual) in residual.iter_mut().enumerate().skip(2 * self.half) {
            let balance = self.source[node] - self.diagonal[node] * self.solution[node];
            *residual = if self.color(node) == color { balance } else { 0.0 };
        }
        for link in &self.links {
            residual[link.nodes[color] as usize] += link.weight * self.solution[link.nodes[1 - color] as usize];
        }
        self.residual = residual;
    }

    /// Hands `take` the source plus the weighted neighbours, for each vector of a run.
    #[inline(always)]
    fn gather(&self, color: usize, run: Run, other: &[f32], mut take: impl FnMut(usize, f32x4)) {
        let (own, count) = (color * self.half + run.start, run.quads);
        let [west, east, north, south] = self.neighbours(color, run.start);
        let offset = (1 - color) * self.half;
        let source = quads(&self.source, own, count);
        let (west_weight, north_weight) = (quads(&self.east, west, count), quads(&self.south, north, count));
        let (west, east, north, south) = (
            quads(other, west - offset, count),
            quads(other, east - offset, count),
            quads(other, north - offset, count),
            quads(other, south - offset, count),
        );
        if self.is_open {
            // The cells beyond the edges hold 0.
            for index in 0..count {
                let around = (load(west[index]) + load(east[index])) + (load(north[index]) + load(south[index]));
                take(index, load(source[index]) + around);
            }
            return;
        }
        let (east_weight, south_weight) = (quads(&self.east, own, count), quads(&self.south, own, count));
        for index in 0..count {
            let sideways = load(west_weight[index]) * load(west[index]) + load(east_weight[index]) * load(east[index]);
            let upright =
                load(north_weight[index]) * load(north[index]) + load(south_weight[index]) * load(south[index]);
            take(index, load(source[index]) + (sideways + upright));
        }
    }

    /// The nodes of a row's even and odd columns.
    #[inline(always)]
    pub fn row_nodes(&self, y: usize) -> [usize; 2] {
        [self.node(self.number(0, y)), self.node(self.number(1, y))]
    }

    /// Copies an array of rows, `pitch` apart, into the order of the nodes.
    #[inline(never)]
    pub fn split(&self, rows: &[f32], pitch: usize, nodes: &mut [f32]) {
        for y in 0..self.size.height {
            let (row, starts) = (&rows[y * pitch..][..self.size.width], self.row_nodes(y));
            let (eights, rest) = row.as_chunks::<8>();
            let [even, odd] = nodes.get_disjoint_mut(starts.map(|start| start..start + 4 * eights.len())).unwrap();
            let (even, odd) = (quads_mut(even, 0, eights.len()), quads_mut(odd, 0, eights.len()));
            for index in 0..eights.len() {
                let [first, second]: [[f32; 4]; 2] = bytemuck::cast(eights[index]);
                (even[index], odd[index]) = (evens_32(first, second), odds_32(first, second));
            }
            for (x, &value) in (eights.len() * 8..).zip(rest) {
                nodes[starts[x & 1] + x / 2] = value;
            }
        }
    }

    /// The reverse of `split`.
    pub fn join(&self, nodes: &[f32], rows: &mut [f32], pitch: usize) {
        for y in 0..self.size.height {
            let (row, starts) = (&mut rows[y * pitch..][..self.size.width], self.row_nodes(y));
            let (eights, rest) = row.as_chunks_mut::<8>();
            let (even, odd) = (quads(nodes, starts[0], eights.len()), quads(nodes, starts[1], eights.len()));
            for index in 0..eights.len() {
                eights[index] =
                    bytemuck::cast([zip_low_32(even[index], odd[index]), zip_high_32(even[index], odd[index])]);
            }
            for (x, value) in (eights.len() * 8..).zip(rest) {
                *value = nodes[starts[x & 1] + x / 2];
            }
        }
    }
}

#[inline(never)]
pub(super) fn reset(values: &mut Vec<f32>, length: usize) {
    values.resize(length, 0.0);
    values.fill(0.0);
}
