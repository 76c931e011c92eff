//! A horizontal array of samples that can be blurred, and drawn as a surface.

use crate::view3d::canvas::Vertex;
use crate::view3d::lanes;
use wide::f32x4;

#[derive(Default)]
pub(super) struct Sheet {
    pub width: usize,
    /// Three values and a weight: 1 for a sample that takes part in the blur, 0 for one that is not there, and
    /// very little for one that keeps its own values.
    pub samples: Vec<f32x4>,
    /// Room for a vertex for each sample.
    pub vertices: Vec<Vertex>,
    /// The columns, then the rows, at whose near left corners a pool has its vertices.
    pub lines: [Vec<usize>; 2],
}

impl Sheet {
    #[inline(never)]
    pub fn reset(&mut self, width: usize, depth: usize, weight: f32) {
        self.width = width;
        self.samples.clear();
        self.samples.resize(width * depth, lanes(0.0, 0.0, 0.0, weight));
        if self.vertices.len() < width * depth {
            self.vertices = vec![Vertex::default(); width * depth];
        }
    }

    /// Lets neighbours even out a `share` of their difference, in a sweep each way along each axis. This moves
    /// nothing through a wall, and keeps the total. A share of 0.5 spreads a value over about two samples.
    #[inline(never)]
    pub fn blur(&mut self, share: f32x4) {
        let samples = &mut self.samples[..];
        let (width, count) = (self.width, samples.len() - self.width);
        let mut exchange = |index: usize, other: usize| {
            let (first, second) = (samples[index], samples[other]);
            if (first + second).to_array()[3] == 2.0 {
                let flow = (second - first) * share;
                (samples[index], samples[other]) = (first + flow, second - flow);
            }
        };
        // Each exchange along a row waits for the one before, so those between rows are done meanwhile.
        for index in 0..count {
            exchange(index, index + 1);
            exchange(index, index + width);
        }
        for index in (width..width + count).rev() {
            exchange(index, index - 1);
            exchange(index, index - width);
        }
    }
}
