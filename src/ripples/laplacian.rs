//! The one kernel of a step: the isotropic nine-point Laplacian, within a stage of Clenshaw's recurrence.
//!
//! It is X + Y − X·Y/6, where X and Y are the second differences along the axes, with their signs turned so that it is positive.

use super::basin::{Basin, Shore};
use super::dispersion::Stage;
use crate::simd::{far_quads, far_quads_mut, load, shifted, shifted_back, sum};
use wide::f32x4;

/// Kept for its buffers.
#[derive(Default)]
pub(super) struct Laplacian {
    at_shores: Vec<f32>,
}

impl Laplacian {
    /// Makes the stage that follows `last` in the place of the one before it.
    #[inline(never)]
    pub fn apply(
        &mut self,
        basin: &Basin,
        stage @ [of_heights, of_laplacian, of_last, of_older]: Stage,
        heights: &[f32],
        last: &[f32],
        older: &mut [f32],
    ) {
        let (layout, [[lefts, rights], [ups, downs]]) = (basin.layout, &basin.weights);
        let stride = layout.stride;
        self.at_shores.clear();
        self.at_shores.extend(basin.shores.iter().map(|&Shore { index, weights: [sides, corners] }| {
            let near = &last[index - stride - 1..][..2 * stride + 3];
            let (own, below) = (near[stride + 1], 2 * stride);
            let laplacian = sides * (own - f32x4::new([near[stride], near[stride + 2], near[1], near[below + 1]]))
                + corners * (own - f32x4::new([near[0], near[2], near[below], near[below + 2]]));
            of_heights * heights[index] + of_laplacian * sum(laplacian) + of_last * own + of_older * older[index]
        }));
        for y in 0..layout.axes[1].count {
            let (start, count) = (layout.index(0, y), stride / 4);
            let rows = [start - stride, start, start + stride].map(|start| far_quads(last, start + 4, count));
            let first = [start - stride, start, start + stride].map(|start| load(far_quads(last, start, 1)[0]));
            let columns = [far_quads(lefts, 0, count), far_quads(rights, 0, count), far_quads(heights, start, count)];
            apply_to_row(stage, [ups[y], downs[y]], first, rows, columns, far_quads_mut(older, start, count));
        }
        basin.shores.iter().zip(&self.at_shores).for_each(|(shore, &value)| older[shore.index] = value);
    }
}

/// `first` is the first vector of the rows above, at and below it, and `rows` are the rest of them.
#[inline(never)]
fn apply_to_row(
    stage: Stage,
    [up, down]: [f32; 2],
    first: [f32x4; 3],
    rows: [&[[f32; 4]]; 3],
    columns: [&[[f32; 4]]; 3],
    out: &mut [[f32; 4]],
) {
    let (count, splat) = (out.len(), |value: f32| std::hint::black_box(f32x4::splat(value)));
    let (aboves, owns, belows) = (&rows[0][..count], &rows[1][..count], &rows[2][..count]);
    let (lefts, rights, heights) = (&columns[0][..count], &columns[1][..count], &columns[2][..count]);
    let (of_heights, of_laplacian, of_last, of_older) =
        (splat(stage[0]), splat(stage[1]), splat(stage[2]), splat(stage[3]));
    let (up, down, sixth) = (splat(up * stage[1]), splat(down * stage[1]), splat(1.0 / 6.0));
    // What a vector adds without X, and what X is taken of.
    let parts = |above: f32x4, own: f32x4, below: f32x4| {
        let along = up * (own - above) + down * (own - below);
        (of_last * own + along, of_laplacian * own - along * sixth)
    };
    let ((mut added, mut blend), mut last_rise) = (parts(first[0], first[1], first[2]), f32x4::ZERO);
    for index in 0..count {
        let next = parts(load(aboves[index]), load(owns[index]), load(belows[index]));
        let rise = shifted_back(blend, next.1) - blend;
        let across = load(lefts[index]) * shifted(last_rise, rise) - load(rights[index]) * rise;
        out[index] = ((of_heights * load(heights[index]) + of_older * load(out[index])) + added + across).to_array();
        ((added, blend), last_rise) = (next, rise);
    }
}
