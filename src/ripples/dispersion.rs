//! The dispersion relation ω² = (g·k + σ·k³)·tanh(k·H), as a polynomial in the grid's Laplacian.
//!
//! An eigenvalue λ of the Laplacian stands for a wavenumber. The polynomial is a least-squares fit of ω²/λ, in the orthogonal
//! polynomials of Stieltjes's procedure, so that its degree can rise until it is close enough.

use super::options::Options;
use crate::math::{clamp, sine};

/// No eigenvalue is larger, beside a wall or anywhere else.
pub(super) const LARGEST: f32 = 6.0;
/// The eigenvalues of waves of 106 and of 5.7 cells. Between them ω² is fitted to within this share, and elsewhere loosely.
const BAND: [f32; 2] = [0.0035, 1.1];
const TOLERANCE: f64 = 0.04;
/// Of a node below the band. Above it the weight tapers off, since a bend in the fit would turn waves back at an open edge.
const LOOSE_WEIGHT: f32 = 0.1;
const HIGHEST_DEGREE: usize = 64;
const NODES: usize = 512;
/// In cells. To the waves in the band, deeper water is the same.
const DEEPEST: f32 = 50.0;
/// Leapfrog is stable while (ω·dt)² plus twice the viscous share is under 4. These are the most of each.
const STIFFEST: f32 = 2.85;
const MOST_VISCOUS: f32 = 0.55;
/// Steps in 1/60 s. Waves that would need more run in slow motion.
const MOST_STEPS: f32 = 32.0;

/// One stage of Clenshaw's recurrence: the shares of the heights, of the last stage's Laplacian, of the last stage and of
/// the one before it.
pub(super) type Stage = [f32; 4];

/// Lengths are in cells, and times in steps.
pub(super) struct Dispersion {
    /// Steps a second.
    pub rate: f32,
    gravity: f32,
    tension: f32,
    depth: f32,
    /// The share of the velocity's Laplacian that a step takes, and the share of the velocity that it keeps.
    pub viscous: f32,
    pub kept: f32,
    /// The share of the heights that the recurrence starts from.
    pub first: f32,
    pub stages: Vec<Stage>,
}

impl Dispersion {
    /// `scale` is the cells to a height.
    #[inline(never)]
    pub fn new(options: &Options, scale: f32) -> Self {
        let mut this = Self {
            rate: 1.0,
            gravity: options.gravity * scale,
            tension: options.surface_tension * scale * scale * scale,
            depth: (options.depth * scale).min(DEEPEST),
            viscous: 0.0,
            kept: 1.0,
            first: 0.0,
            stages: Vec::new(),
        };
        // Lamb: a wave's height decays at 2·ν·k².
        let (viscous, needed) =
            (4.0 * options.viscosity * scale * scale, this.frequency(1.05).max(this.frequency(2.0) / 1.9));
        this.rate = 60.0 * clamp((needed.max(viscous * LARGEST / MOST_VISCOUS) / 60.0).ceil(), 1.0, MOST_STEPS);
        let dt = 1.0 / this.rate.max(needed);
        (this.gravity, this.tension) = (this.gravity * dt * dt, this.tension * dt * dt);
        this.viscous = (viscous / this.rate).min(MOST_VISCOUS / LARGEST);
        this.kept = libm::expf(-options.damping / this.rate);
        this.fit();
        this
    }

    /// In radians a step.
    #[inline(never)]
    pub fn frequency(&self, wavenumber: f32) -> f32 {
        ((self.gravity + self.tension * wavenumber * wavenumber) * wavenumber * libm::tanhf(wavenumber * self.depth))
            .sqrt()
    }

    /// What a step must take of a wave for leapfrog to turn it by just its frequency, over its eigenvalue. The shortest
    /// waves, which the grid cannot carry anyway, are held to what is stable.
    fn target(&self, eigenvalue: f32) -> f32 {
        // The series of 2·asin(√λ / 2).
        let wavenumber = eigenvalue.sqrt() * (1.0 + eigenvalue * (1.0 / 24.0 + eigenvalue * 3.0 / 640.0));
        let half_turn = self.frequency(wavenumber) / 2.0;
        let chord = 2.0 * sine(half_turn / (1.0 + (half_turn / 0.88).powi(8)).sqrt().sqrt().sqrt());
        chord * chord / eigenvalue + 1e-12
    }

    fn fit(&mut self) {
        #[derive(Clone, Copy)]
        struct Node {
            eigenvalue: f64,
            target: f64,
            weight: f64,
            is_in_band: bool,
            /// The latest polynomial and the one before it, and the fit so far.
            basis: [f64; 2],
            fitted: f64,
        }
        let node = |index: usize| {
            let eigenvalue = LARGEST * sine((index as f32 + 0.5) / NODES as f32 * std::f32::consts::FRAC_PI_2).powi(2);
            let (target, is_in_band) = (f64::from(self.target(eigenvalue)), (BAND[0]..BAND[1]).contains(&eigenvalue));
            // The error would else gather at the long waves, where the curve is steepest.
            let tapered = (BAND[1] / eigenvalue).min(1.0).powi(4) / eigenvalue.sqrt();
            let weight = if eigenvalue < BAND[0] { LOOSE_WEIGHT } else { tapered };
            let weight = f64::from(weight) / (target * target);
            Node { eigenvalue: eigenvalue.into(), target, weight, is_in_band, basis: [1.0, 0.0], fitted: 0.0 }
        };
        let mut nodes: Vec<Node> = (0..NODES).map(node).collect();
        let total: f64 = nodes.iter().map(|node| node.weight).sum();
        let mean = |nodes: &[Node], of: &dyn Fn(&Node) -> f64| {
            nodes.iter().map(|node| of(node) * node.weight).sum::<f64>() / total
        };
        let mut last_norm = 0.0;
        loop {
            let share = mean(&nodes, &|node| node.target * node.basis[0]);
            let mut is_close = true;
            for node in &mut nodes {
                node.fitted += share * node.basis[0];
                let error = (node.fitted / node.target - 1.0).abs();
                is_close &= error < if node.is_in_band { TOLERANCE } else { 0.7 }
                    && node.fitted * node.eigenvalue < STIFFEST.into();
            }
            if is_close || self.stages.len() == HIGHEST_DEGREE {
                self.first = share as f32;
                return self.stages.reverse();
            }
            let centre = mean(&nodes, &|node| node.eigenvalue * node.basis[0] * node.basis[0]);
            for node in &mut nodes {
                node.basis = [(node.eigenvalue - centre) * node.basis[0] - last_norm * node.basis[1], node.basis[0]];
            }
            let norm = mean(&nodes, &|node| node.basis[0] * node.basis[0]).sqrt();
            nodes.iter_mut().for_each(|node| node.basis[0] /= norm);
            if let Some(before) = self.stages.last_mut() {
                before[3] = (-last_norm / norm) as f32;
            }
            self.stages.push([share as f32, (1.0 / norm) as f32, (-centre / norm) as f32, 0.0]);
            last_norm = norm;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Reader;
    use crate::value::Value;
    use oorandom::Rand32;

    #[test]
    fn any_options_give_a_polynomial_that_is_stable_at_every_eigenvalue_and_right_in_the_band() {
        let mut random = Rand32::new(1);
        let mut any = |least: f32, most: f32| match random.rand_range(0..8) {
            0 => least,
            1 => most,
            _ => least.max(most * libm::expf(-14.0 * random.rand_float())),
        };
        for _ in 0..3000 {
            let (gravity, depth, surface_tension) = (any(0.0, 100.0), any(0.0001, 10.0), any(0.0, 0.01));
            let options =
                Options { gravity, depth, surface_tension, ..Options::read(&mut Reader::new("", &Value::EMPTY_MAP)) };
            let dispersion = Dispersion::new(&options, any(2.0, 32.0).sqrt() * 181.0 - 254.0);
            for eigenvalue in (1..=1000).map(|step| LARGEST * (step as f32 / 1000.0).powi(2)) {
                let [fitted, _] = dispersion.stages.iter().fold([dispersion.first, 0.0], |[last, older], stage| {
                    [stage[0] + (stage[1] * eigenvalue + stage[2]) * last + stage[3] * older, last]
                });
                let case = (gravity, depth, surface_tension, eigenvalue, fitted, dispersion.stages.len());
                assert!(fitted > 0.0 && fitted * eigenvalue < STIFFEST + 0.02, "{case:?}");
                let error = fitted / dispersion.target(eigenvalue) - 1.0;
                assert!(!(0.0039..1.0).contains(&eigenvalue) || error.abs() < 0.045, "{case:?}");
            }
        }
    }
}
