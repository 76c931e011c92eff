//! Finds the pixels of a convex quadrilateral, row by row and four at a time.

use super::lanes;
use crate::simd::rounded;
use std::ops::Range;
use wide::f32x4;

pub(super) struct Scan {
    pub rows: Range<i32>,
    /// The groups of four pixels that its bounds take in.
    pub first_group: i32,
    groups: i32,
    /// The first pixel of those bounds, along x and along y.
    pub start: [f32x4; 2],
    /// One lane for each edge: how far inside it the row's first pixel lies, and what a pixel across or down adds.
    pub edges: f32x4,
    pub edges_across: f32x4,
    pub edges_down: f32x4,
    /// The runs and rises of the diagonals over their cross product, and the middle of the corners.
    diagonals: [f32; 4],
    middle: [f32; 2],
}

impl Scan {
    /// `limits` is width, height, width, height. With a `feather` above 0, `edges` goes from 0 to 1 over that many pixels.
    #[inline(always)]
    pub fn new(corners: [f32x4; 4], limits: f32x4, feather: f32) -> Option<Self> {
        let [first, second, third, fourth] = corners;
        let low = first.fast_min(second).fast_min(third.fast_min(fourth)) - 0.5 * feather;
        let high = first.fast_max(second).fast_max(third.fast_max(fourth)) + 0.5 * feather;
        let ([left, top, ..], [right, bottom, ..]) = (low.to_array(), high.to_array());
        let [left, top, right, bottom] =
            rounded(lanes(left, top, right, bottom).fast_max(f32x4::ZERO).fast_min(limits)).to_array();
        let ([run, rise, ..], [other_run, other_rise, ..]) = ((third - first).to_array(), (fourth - second).to_array());
        let area = run * other_rise - other_run * rise;
        if (left >= right) | (top >= bottom) | (area.abs() < 1e-3) {
            return None;
        }
        let (first_group, groups) = (left >> 2, ((right + 3) >> 2) - (left >> 2));
        // Samples lie a little off the pixels' centres, so that none falls on an edge that two faces share.
        let start = [f32x4::splat((4 * first_group) as f32 + 0.5013), f32x4::splat(top as f32 + 0.5007)];
        let [xs, ys, _, _] = f32x4::transpose(corners);
        let (runs, rises) = (turned(xs) - xs, turned(ys) - ys);
        let (mut unit, mut edges) = (f32x4::splat(area), f32x4::ZERO);
        if feather > 0.0 {
            unit /= (runs * runs + rises * rises + 1e-9).sqrt() * (feather * area.abs());
            edges = f32x4::splat(0.5);
        }
        let (edges_across, edges_down) = (-rises * unit, runs * unit);
        edges += edges_across * (start[0] - xs) + edges_down * (start[1] - ys);
        let [middle_x, middle_y, ..] = ((first + second + third + fourth) * 0.25).to_array();
        let (diagonals, middle) = ((lanes(run, rise, other_run, other_rise) / area).to_array(), [middle_x, middle_y]);
        Some(Self { rows: top..bottom, first_group, groups, start, edges, edges_across, edges_down, diagonals, middle })
    }

    /// Four values on a plane through the mean of the corners', sloped as the diagonals are. Gives them at the first pixel,
    /// and what a pixel across and a pixel down add.
    #[inline(always)]
    pub fn plane(&self, mean: f32x4, [first, second, third, fourth]: [f32x4; 4]) -> [f32x4; 3] {
        let ([run, rise, other_run, other_rise], change, other_change) =
            (self.diagonals, third - first, fourth - second);
        let (across, down) = (change * other_rise - other_change * rise, other_change * run - change * other_run);
        [mean + across * (self.start[0] - self.middle[0]) + down * (self.start[1] - self.middle[1]), across, down]
    }

    /// The groups of the present row between where it enters and where it leaves, counted from the first.
    #[inline(always)]
    pub fn span(&self) -> (i32, i32) {
        if self.groups <= 3 {
            return (0, self.groups);
        }
        let last = f32x4::splat(self.groups as f32 - 0.5);
        let crossings = (self.edges / self.edges_across * -0.25).fast_max(f32x4::ZERO).fast_min(last);
        let entries = self.edges_across.simd_gt(f32x4::ZERO) & crossings;
        let exits = self.edges_across.simd_lt(f32x4::ZERO).select(crossings, last);
        let (entries, exits) = (entries.fast_max(turned(entries)), exits.fast_min(turned(exits)));
        let (entry, exit) = (entries.fast_max(turned(turned(entries))), exits.fast_min(turned(turned(exits))));
        (rounded(entry - 0.499).to_array()[0], rounded(exit + 0.501).to_array()[0])
    }

    /// How far inside the nearest edge four pixels of the present row lie, which are `offsets` from its first.
    #[inline(always)]
    pub fn inside(&self, offsets: f32x4) -> f32x4 {
        let (levels, slopes) = (self.edges.to_array(), self.edges_across.to_array());
        let edge = |edge: usize| offsets * slopes[edge] + levels[edge];
        edge(0).fast_min(edge(1)).fast_min(edge(2).fast_min(edge(3)))
    }
}

#[inline(always)]
pub(super) fn is_convex(corners: [f32x4; 4]) -> bool {
    let [xs, ys, _, _] = f32x4::transpose(corners);
    let (runs, rises) = (turned(xs) - xs, turned(ys) - ys);
    matches!((runs * turned(rises) - rises * turned(runs)).to_bitmask(), 0 | 15)
}

/// Each lane takes the next one's value.
#[inline(always)]
fn turned(values: f32x4) -> f32x4 {
    let [first, second, third, fourth] = values.to_array();
    lanes(second, third, fourth, first)
}
