//! Open edges. A margin has a viscosity, across the edge alone, that grows as its cells do.
//!
//! A wave runs on into the margin until the cells are too wide to carry it, and just there it is taken up. Until then it meets
//! nothing that could reflect it, so a thin margin does for long waves and short ones alike.

use super::dispersion::Dispersion;
use super::layout::Layout;

/// The strength, and the wavenumber in a margin's own cells whose frequency sets it. They were calibrated on waves that meet
/// the edge head on.
const STRENGTH: f32 = 1.2;
const WAVENUMBER: f32 = 1.3;
/// The most of a difference that one step evens out, which keeps it from overshooting.
const MOST_SHARE: f32 = 0.24;

/// For each axis, the links in its margins: the cell before each, and the share of the difference that each end takes.
#[derive(Default)]
pub(super) struct Absorber([Vec<(usize, [f32; 2])>; 2]);

impl Absorber {
    #[inline(never)]
    pub fn new(layout: Layout, dispersion: &Dispersion) -> Self {
        Self(layout.axes.map(|axis| {
            let viscosity = |cell: usize| {
                let (remoteness, wavenumber) = (axis.remoteness(cell), WAVENUMBER / axis.width(cell));
                STRENGTH * (remoteness * remoteness.sqrt()).sqrt() * dispersion.frequency(wavenumber)
                    / (wavenumber * wavenumber)
            };
            let link = |cell: usize| {
                let (viscosity, weights) =
                    ((viscosity(cell) + viscosity(cell + 1)) / 2.0, [axis.weights(cell)[1], axis.weights(cell + 1)[0]]);
                (viscosity > 0.0).then(|| {
                    (cell, weights.map(|weight| weight * viscosity.min(MOST_SHARE / weights[0].max(weights[1]))))
                })
            };
            (0..axis.count - 1).filter_map(link).collect()
        }))
    }

    /// A wall crosses a margin in a straight line, so no link here is cut.
    #[inline(never)]
    pub fn damp(&self, layout: Layout, velocity: &mut [f32]) {
        for (axis, links) in self.0.iter().enumerate() {
            let [step, next_line] = [[1, layout.stride], [layout.stride, 1]][axis];
            for &(cell, [first, second]) in links {
                for line in 0..layout.axes[1 - axis].count {
                    let index = layout.index(0, 0) + cell * step + line * next_line;
                    let difference = velocity[index + step] - velocity[index];
                    velocity[index] += first * difference;
                    velocity[index + step] -= second * difference;
                }
            }
        }
    }
}
