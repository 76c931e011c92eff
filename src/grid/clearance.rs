//! A distance transform, by which kernels tell where there is no wall to look out for.

use crate::geometry::{Rect, Size};
use crate::simd::splat_8;
use wide::u8x16;

const LANES: usize = 16;

/// For each node of a lattice: how many nodes away, along the farther axis, the nearest marked one is.
#[derive(Default)]
pub(crate) struct Clearance(pub Vec<u8>);

impl Clearance {
    /// Applies a change within `dirty` of the `marks` that are not 0. No distance is counted past `farthest`.
    #[inline(never)]
    pub fn update(&mut self, size: Size, dirty: Rect, farthest: u8, marks: &[u8]) {
        let stride = size.width;
        self.0.resize(size.area(), farthest);
        let reach = size.rect().around_rect(dirty, f32::from(farthest));
        for y in reach.rows() {
            let (marks, row) = (&marks[y * stride..][reach.columns()], &mut self.0[y * stride..][..stride]);
            let (mut before, mut after) = (row[reach.left.saturating_sub(1)], row[reach.right.min(stride - 1)]);
            before = if reach.left == 0 { farthest } else { before };
            after = if reach.right == stride { farthest } else { after };
            for (clearance, &mark) in row[reach.columns()].iter_mut().zip(marks) {
                before = if mark == 0 { (before + 1).min(farthest) } else { 0 };
                *clearance = before;
            }
            for clearance in row[reach.columns()].iter_mut().rev() {
                after = (*clearance).min(after + 1);
                *clearance = after;
            }
        }
        for y in reach.top.max(1)..reach.bottom {
            self.spread(y, y - 1, reach, stride);
        }
        for y in (reach.top..reach.bottom.min(size.height - 1)).rev() {
            self.spread(y, y + 1, reach, stride);
        }
    }

    /// Lowers the clearances of a row to one more than those of the three nearest nodes in the row `from`.
    fn spread(&mut self, y: usize, from: usize, reach: Rect, stride: usize) {
        let (own, other, last) = (y * stride, from * stride, stride - 1);
        let (clearance, mut x) = (&mut self.0[..], reach.left);
        while x < reach.right {
            if x > 0 && x + LANES <= last {
                let at = |node: usize| u8x16::new(clearance[node..].first_chunk().copied().unwrap_or_default());
                let lowered = at(own + x).min(at(other + x - 1).min(at(other + x)).min(at(other + x + 1)) + splat_8(1));
                clearance[own + x..][..LANES].copy_from_slice(lowered.as_array());
                x += LANES;
            } else {
                let beside = clearance[other + x.saturating_sub(1)].min(clearance[other + (x + 1).min(last)]);
                clearance[own + x] = clearance[own + x].min(beside.min(clearance[other + x]) + 1);
                x += 1;
            }
        }
    }
}
