//! Solves a symmetric seven-point system by conjugate gradients, with Jacobi's preconditioner.

use super::layout::{Layout, Run, sum_sides};
use crate::simd::{load, sum};
use wide::f32x4;

/// A run goes on over a gap of this many empty groups, which cost less than a new start.
const LONGEST_GAP: usize = 4;

/// Adds to a product what some further term of the matrix makes of a vector.
pub(super) type Coupling<'a> = &'a dyn Fn(&[f32], &mut [f32]) -> f32;

/// Row i reads diagonal·x − Σ link·neighbour = residual. A cell with no diagonal is no unknown, and has no links.
pub(super) struct Poisson {
    pub diagonal: Vec<f32>,
    /// On the low face of each cell.
    pub links: [Vec<f32>; 3],
    /// The right-hand side, until `solve` makes it the residual.
    pub residual: Vec<f32>,
    pub preconditioner: Vec<f32>,
    search: Vec<f32>,
    product: Vec<f32>,
    runs: Vec<Run>,
    strides: [usize; 3],
}

impl Poisson {
    pub fn new(layout: &Layout) -> Self {
        let [diagonal, residual, preconditioner, search, product, x, y, z] = [(); 8].map(|()| layout.zeros());
        let (runs, strides) = (Vec::with_capacity(layout.length / 16), layout.strides);
        Self { diagonal, links: [x, y, z], residual, preconditioner, search, product, runs, strides }
    }

    /// Takes up a new matrix.
    #[inline(never)]
    pub fn prepare(&mut self, whole: Run) {
        self.runs.clear();
        self.search.fill(0.0);
        let (diagonals, inverses) = (whole.of(&self.diagonal), whole.of_mut(&mut self.preconditioner));
        for index in 0..whole.count {
            let (diagonal, start) = (load(diagonals[index]), whole.start + 4 * index);
            let is_unknown = diagonal.simd_gt(f32x4::ZERO);
            inverses[index] = ((f32x4::ONE / diagonal) & is_unknown).to_array();
            match self.runs.last_mut() {
                _ if is_unknown.none() => {}
                Some(run) if start <= run.start + 4 * (run.count + LONGEST_GAP) => {
                    run.count = (start - run.start) / 4 + 1
                }
                _ => self.runs.push(Run { start, count: 1 }),
            }
        }
    }

    /// Improves `unknowns` until the residual has fallen to `share` of what it was, or for `most` iterations.
    #[inline(never)]
    pub fn solve(&mut self, unknowns: &mut [f32], coupling: Coupling, share: f32, most: usize) {
        for &run in &self.runs {
            let (unknowns, inverses, search) =
                (run.of_mut(unknowns), run.of(&self.preconditioner), run.of_mut(&mut self.search));
            for index in 0..run.count {
                search[index] = (load(unknowns[index]) & load(inverses[index]).simd_gt(f32x4::ZERO)).to_array();
                unknowns[index] = [0.0; 4];
            }
        }
        self.multiply(coupling);
        let mut norm = self.advance(unknowns, 1.0);
        let (goal, mut keep) = ((norm * share * share).max(1e-16), 0.0);
        for _ in 0..most {
            if norm <= goal {
                return;
            }
            self.turn(keep);
            let curvature = self.multiply(coupling);
            if curvature <= 1e-30 {
                return;
            }
            let next = self.advance(unknowns, norm / curvature);
            (keep, norm) = (next / norm, next);
        }
    }

    /// Gives the search direction times its product.
    #[inline(never)]
    fn multiply(&mut self, coupling: Coupling) -> f32 {
        let mut total = f32x4::ZERO;
        for &run in &self.runs {
            let (links, around) = (run.faces(&self.links, self.strides), run.around(&self.search, self.strides));
            let (own, diagonal, products) =
                (run.of(&self.search), run.of(&self.diagonal), run.of_mut(&mut self.product));
            for index in 0..run.count {
                let pull = sum_sides!(side => load(links[side][index]) * load(around[side][index]));
                let product = load(diagonal[index]) * load(own[index]) - pull;
                products[index] = product.to_array();
                total += product * load(own[index]);
            }
        }
        sum(total) + coupling(&self.search, &mut self.product)
    }

    /// Gives the preconditioned residual's squared norm.
    #[inline(never)]
    fn advance(&mut self, unknowns: &mut [f32], length: f32) -> f32 {
        let (mut total, length) = (f32x4::ZERO, f32x4::splat(length));
        for &run in &self.runs {
            let (search, products, inverses) =
                (run.of(&self.search), run.of(&self.product), run.of(&self.preconditioner));
            let (unknowns, residuals) = (run.of_mut(unknowns), run.of_mut(&mut self.residual));
            for index in 0..run.count {
                let residual = load(residuals[index]) - load(products[index]) * length;
                unknowns[index] = (load(unknowns[index]) + load(search[index]) * length).to_array();
                residuals[index] = residual.to_array();
                total += residual * load(inverses[index]) * residual;
            }
        }
        sum(total)
    }

    #[inline(never)]
    fn turn(&mut self, keep: f32) {
        let keep = f32x4::splat(keep);
        for &run in &self.runs {
            let (residuals, inverses) = (run.of(&self.residual), run.of(&self.preconditioner));
            let search = run.of_mut(&mut self.search);
            for index in 0..run.count {
                search[index] =
                    (load(residuals[index]) * load(inverses[index]) + load(search[index]) * keep).to_array();
            }
        }
    }
}
