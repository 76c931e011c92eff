//! Enlarges a map by a quadratic B-spline, whose slope has no corner for a glint to catch on.

use crate::math::clamp;
use crate::simd::{load, quads, zip_high_32, zip_high_64, zip_low_32, zip_low_64};
use wide::f32x4;

/// Values in rows, with room to read a vector from any of them.
#[derive(Default)]
pub(super) struct Map {
    pub values: Vec<f32>,
    pub width: usize,
    pub height: usize,
}

impl Map {
    /// What it held is of no account.
    pub fn reshape(&mut self, width: usize, height: usize) {
        (self.width, self.height) = (width, height);
        self.values.resize(width * height + 4, 0.0);
    }
}

/// Along one axis: the place in the map of the first sample, the way forward to the next, and how many there are.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Samples {
    pub first: f32,
    pub step: f32,
    pub count: usize,
}

impl Samples {
    /// The first of the three values that count for a sample, and their weights.
    fn taps(self, sample: usize, values: usize) -> (usize, [f32; 3]) {
        let place = clamp(self.first + self.step * sample as f32 - 0.5, 0.0, values as f32 - 2.001);
        let (past, short) = (place.fract(), 1.0 - place.fract());
        (place as usize, [0.5 * short * short, 0.5 + past * short, 0.5 * past * past])
    }
}

/// The three enlarged rows of the map that a row of samples lies among, and their weights.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a>([&'a [[f32; 4]]; 3], [f32x4; 3]);

impl Rows<'_> {
    /// Lets a loop over so many vectors drop its bounds checks.
    #[inline(always)]
    pub fn cut(self, count: usize) -> Self {
        Self([&self.0[0][..count], &self.0[1][..count], &self.0[2][..count]], self.1)
    }

    #[inline(always)]
    pub fn at(&self, quad: usize) -> f32x4 {
        load(self.0[0][quad]) * self.1[0] + load(self.0[1][quad]) * self.1[1] + load(self.0[2][quad]) * self.1[2]
    }
}

#[derive(Default)]
pub(super) struct Spline {
    axes: [Samples; 2],
    /// For each four columns of samples, their first values and their weights.
    columns: Vec<([u32; 4], [f32x4; 3])>,
    /// Each row of the map is enlarged once, into the slot of its number modulo 3.
    rows: [(Option<usize>, Vec<f32>); 3],
}

impl Spline {
    /// Starts on a map that is new, or has changed.
    #[inline(never)]
    pub fn begin(&mut self, map: &Map, axes: [Samples; 2]) {
        let quads = axes[0].count.div_ceil(4);
        if std::mem::replace(&mut self.axes, axes) != axes {
            self.columns = vec![Default::default(); quads];
            for sample in 0..4 * quads {
                let ((first, weights), (firsts, lanes)) =
                    (axes[0].taps(sample, map.width), &mut self.columns[sample / 4]);
                firsts[sample % 4] = first as u32;
                lanes.iter_mut().zip(weights).for_each(|(lanes, weight)| lanes.as_mut_array()[sample % 4] = weight);
            }
        }
        for (number, values) in &mut self.rows {
            *number = None;
            values.resize(4 * quads, 0.0);
        }
    }

    #[inline(never)]
    pub fn row(&mut self, map: &Map, sample: usize) -> Rows<'_> {
        let (first, weights) = self.axes[1].taps(sample, map.height);
        for y in first..first + 3 {
            let (number, values) = &mut self.rows[y % 3];
            if number.replace(y) != Some(y) {
                enlarge(&map.values[y * map.width..][..map.width + 4], &self.columns, values.as_chunks_mut().0);
            }
        }
        let slot = |tap: usize| quads(&self.rows[(first + tap) % 3].1, 0, self.columns.len());
        Rows([slot(0), slot(1), slot(2)], [weights[0].into(), weights[1].into(), weights[2].into()])
    }
}

#[inline(never)]
fn enlarge(row: &[f32], columns: &[([u32; 4], [f32x4; 3])], out: &mut [[f32; 4]]) {
    assert!(columns.last().is_none_or(|(firsts, _)| firsts[3] as usize + 4 <= row.len()), "past the row");
    for (out, (firsts, weights)) in out.iter_mut().zip(columns) {
        // SAFETY: the places never fall from one sample to the next, and the last has just been checked.
        let near = |lane: usize| unsafe { row.as_ptr().add(firsts[lane] as usize).cast::<f32x4>().read_unaligned() };
        let (first, second, third, fourth) = (near(0), near(1), near(2), near(3));
        let (left, right) = (zip_low_32(first, second), zip_low_32(third, fourth));
        let after = zip_low_64(zip_high_32(first, second), zip_high_32(third, fourth));
        *out = (zip_low_64(left, right) * weights[0] + zip_high_64(left, right) * weights[1] + after * weights[2])
            .to_array();
    }
}
