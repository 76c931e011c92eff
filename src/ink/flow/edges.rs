//! What the four edges of the picture do to the flow.

use super::grid::{CENTRES, GHOSTS, Grid};
use crate::scene::{Reader, Sides};

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::ink) enum Mode {
    /// Fluid slides along it.
    #[default]
    Closed,
    /// Fluid passes freely, at zero pressure.
    Open,
    /// Fluid sticks to it, and it may move along itself.
    Sticky,
    /// Fluid crosses it at a stated velocity.
    Inflow,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::ink) struct Edge {
    pub mode: Mode,
    /// In heights per second.
    pub velocity: [f32; 2],
    /// Whether an inflow peaks in the middle, as in a channel. `velocity` is then its mean.
    pub parabolic: bool,
}

/// For each axis, the near edge and the far one.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::ink) struct Edges(pub [[Edge; 2]; 2]);

impl Edge {
    pub fn lets_through(self) -> bool {
        matches!(self.mode, Mode::Open | Mode::Inflow)
    }

    pub fn grips(self) -> bool {
        matches!(self.mode, Mode::Sticky | Mode::Inflow)
    }

    /// The mean of the inflow's profile between two fractions of the edge's length.
    pub fn profile(self, from: f32, to: f32) -> f32 {
        if self.parabolic { 3.0 * (from + to) - 2.0 * (from * from + from * to + to * to) } else { 1.0 }
    }
}

impl Edges {
    pub fn read(&mut self, reader: &mut Reader) {
        let sides = Sides::read(reader);
        let edge = Edge {
            mode: [Mode::Closed, Mode::Open, Mode::Sticky, Mode::Inflow]
                [reader.choice("mode", &["closed", "open", "sticky", "inflow"])],
            velocity: reader.velocity().unwrap_or_default(),
            parabolic: reader.choice("profile", &["uniform", "parabolic"]) == 1,
        };
        for (slot, _) in self.0.as_flattened_mut().iter_mut().zip(sides.0).filter(|(_, chosen)| *chosen) {
            *slot = edge;
        }
    }

    /// Whether any edge keeps the fluid moving.
    pub fn drive(&self) -> bool {
        self.0.as_flattened().iter().any(|edge| edge.grips() && edge.velocity != [0.0; 2])
    }

    /// Extends a lattice past the edges, so that stencils and samples there need no special case.
    #[inline(never)]
    pub(super) fn fill_ghosts(&self, grid: Grid, lattice: usize, values: &mut [f32]) {
        for (axis, edges) in self.0.iter().enumerate() {
            let (step, count, on_edge) = (grid.step(axis), grid.count(axis), usize::from(axis == lattice));
            let (lines, next_line) = (grid.count(1 - axis) + 1 + 2 * GHOSTS, grid.step(1 - axis));
            let ends = [(GHOSTS * step, step.wrapping_neg()), ((GHOSTS + count - 1 + on_edge) * step, step)];
            for (side, (end, outward)) in ends.into_iter().enumerate() {
                // A ghost mirrors an inner value: about the edge's own value where the edge sets one.
                let (of_end, of_mirrored, constant) = match edges[side].mode {
                    _ if lattice == CENTRES => (0.0, 1.0, 0.0),
                    Mode::Open => (0.0, 1.0, 0.0),
                    _ if on_edge == 1 => (2.0, -1.0, 0.0),
                    Mode::Closed => (0.0, 1.0, 0.0),
                    _ => (0.0, -1.0, 2.0 * edges[side].velocity[lattice] * grid.scale(lattice)),
                };
                for ring in 1..=GHOSTS + side * (1 - on_edge) {
                    let mirrored = end.wrapping_sub((ring + on_edge - 1).wrapping_mul(outward));
                    let ghost = end.wrapping_add(ring.wrapping_mul(outward));
                    for line in (0..lines).map(|line| line * next_line) {
                        values[ghost + line] =
                            constant + of_end * values[end + line] + of_mirrored * values[mirrored + line];
                    }
                }
            }
        }
    }
}
