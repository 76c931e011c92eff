//! The pressure solver: conjugate gradients, preconditioned by one multigrid cycle.
//!
//! It finds the `p` for which, in every cell, Σ weight · (p − p of the neighbour) + anchor · p = source.
//! A weight is the open share of a face. An anchor is the summed weight of a cell's faces to cells of zero pressure,
//! such as air or the outside of an open edge. A cell with neither is no unknown, and gets 0.

mod coarsen;
mod cycle;
mod level;
mod regions;
#[cfg(test)]
mod tests;

use crate::geometry::Size;
use coarsen::Coarsener;
use cycle::{Effort, cycle, descend};
use level::{Level, reset};
use regions::Regions;

/// Below this sum of squares a source counts as nothing. It keeps the solver clear of denormals.
const NEGLIGIBLE: f32 = 1e-18;

/// How a solve went.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Convergence {
    pub iterations: u32,
    /// The L2 norm of what is left of the source, as a share of the source's.
    pub residual: f32,
}

/// Every array that it takes has a value for each cell, with the cell (x, y) at `y * pitch + x`.
/// It keeps nothing from one solve to the next that affects a result, so there is nothing of it to save.
pub(crate) struct Poisson {
    pitch: usize,
    /// From the finest to a single cell.
    levels: Vec<Level>,
    coarsener: Coarsener,
    regions: Regions,
    labels: Vec<u32>,
    /// Which faces and anchors of the last system had any weight. The regions follow from that alone.
    pattern: Vec<u16>,
}

impl Poisson {
    pub fn new(mut size: Size, pitch: usize) -> Self {
        let mut levels = vec![Level::new(size)];
        while size.area() > 1 || levels.len() == 1 {
            size = Size { width: size.width.div_ceil(2), height: size.height.div_ceil(2) };
            levels.push(Level::new(size));
        }
        let (coarsener, regions) = Default::default();
        Self { pitch, levels, coarsener, regions, labels: Vec::new(), pattern: Vec::new() }
    }

    /// Makes the next system this many rows high, and no higher than at first. A low one is quicker to set.
    pub fn set_height(&mut self, mut height: usize) {
        self.pattern.clear();
        for level in &mut self.levels {
            level.reshape(Size { height, ..level.size });
            height = height.div_ceil(2);
        }
    }

    /// Sets the weights of each cell's eastern and southern faces, and its anchor. Faces that lead off the grid are
    /// ignored. It must be called before the first solve.
    pub fn set_system(&mut self, east: &[f32], south: &[f32], anchor: &[f32]) {
        let finest = &mut self.levels[0];
        let mut nodes = std::mem::take(&mut finest.problem);
        for (index, rows) in [east, south, anchor].into_iter().enumerate() {
            reset(&mut nodes, 2 * finest.half);
            finest.split(rows, self.pitch, &mut nodes);
            std::mem::swap(&mut nodes, [&mut finest.east, &mut finest.south, &mut finest.anchor][index]);
        }
        finest.problem = nodes;
        let Size { width, height } = finest.size;
        for y in 0..height {
            let node = finest.node(finest.number(width - 1, y));
            finest.east[node] = 0.0;
        }
        for x in 0..width {
            let node = finest.node(finest.number(x, height - 1));
            finest.south[node] = 0.0;
        }
        finest.finish();
        let is_alike = finest.note_pattern(&mut self.pattern);
        for index in 1..self.levels.len() {
            let (finer, coarser) = self.levels.split_at_mut(index);
            self.coarsener.coarsen(&mut finer[index - 1], &mut coarser[0], is_alike);
        }
        if !is_alike {
            self.regions.find(&self.levels, &mut self.labels);
        }
    }

    /// A rough solution from one multigrid cycle, for conjugate gradients on a system that is near this one.
    pub fn precondition(&mut self, source: &[f32], guess: &mut [f32]) {
        let finest = &mut self.levels[0];
        let mut nodes = std::mem::take(&mut finest.source);
        finest.split(source, self.pitch, &mut nodes);
        self.regions.remove_means(&mut nodes, 0);
        let whole = finest.keep_unknowns(&mut nodes);
        finest.source = nodes;
        if whole > NEGLIGIBLE {
            cycle(&mut self.levels, 0, false);
        } else {
            self.levels[0].solution.fill(0.0);
        }
        self.hand_over(guess);
    }

    fn hand_over(&mut self, pressure: &mut [f32]) {
        let finest = &mut self.levels[0];
        let mut solution = std::mem::take(&mut finest.solution);
        finest.keep_unknowns(&mut solution);
        self.regions.remove_means(&mut solution, 0);
        finest.join(&solution, pressure, self.pitch);
        finest.solution = solution;
    }

    /// Improves `pressure` until the residual is at most `tolerance` of the source, or `most_iterations` are spent.
    /// In a sealed region the source's mean is left out, as no pressure could balance it.
    pub fn solve(&mut self, source: &[f32], pressure: &mut [f32], tolerance: f32, most_iterations: u32) -> Convergence {
        let finest = &mut self.levels[0];
        let (mut problem, mut estimate) = (std::mem::take(&mut finest.problem), std::mem::take(&mut finest.estimate));
        finest.split(source, self.pitch, &mut problem);
        finest.split(pressure, self.pitch, &mut estimate);
        self.regions.remove_means(&mut problem, 0);
        let whole = finest.keep_unknowns(&mut problem);
        (finest.problem, finest.estimate) = (problem, estimate);

        let mut outcome = Convergence::default();
        if whole > NEGLIGIBLE {
            let mut left = finest.start_from_estimate();
            // An old pressure can be a worse guess than none.
            if left > whole {
                finest.estimate.fill(0.0);
                left = finest.start_from_estimate();
            }
            let effort = Effort { goal: whole * tolerance * tolerance, most_iterations };
            (outcome.iterations, left) = descend(&mut self.levels, 0, left, effort, Some(&mut self.regions));
            outcome.residual = (left / whole).sqrt();
        } else {
            finest.solution.fill(0.0);
        }
        self.hand_over(pressure);
        outcome
    }
}
