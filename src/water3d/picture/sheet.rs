//! A horizontal array of samples that can be blurred, and drawn as a surface.

use super::canvas::Vertex;
use wide::f32x4;

#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub value: f32x4,
    /// 1 if it takes part in the blur, 0 if it is not there, and very small if it only keeps its own value.
    pub weight: f32,
}

#[derive(Default)]
pub(super) struct Sheet {
    pub width: usize,
    pub samples: Vec<Sample>,
    /// Room for a vertex for each sample.
    pub vertices: Vec<Vertex>,
}

impl Sheet {
    #[inline(never)]
    pub fn reset(&mut self, width: usize, depth: usize, weight: f32) {
        self.width = width;
        self.samples.clear();
        self.samples.resize(width * depth, Sample { value: f32x4::ZERO, weight });
        if self.vertices.len() < width * depth {
            self.vertices = vec![Vertex::default(); width * depth];
        }
    }

    /// Lets neighbours even out a `share` of their difference, in a sweep each way along each axis. This moves
    /// nothing through a wall, and keeps the total. A share of 0.5 spreads a value over about two samples.
    #[inline(never)]
    pub fn blur(&mut self, share: f32x4) {
        let samples = &mut self.samples[..];
        for stride in [1, self.width] {
            let pairs = samples.len() - stride;
            let mut exchange = |index: usize| {
                let (first, second) = (samples[index], samples[index + stride]);
                if first.weight + second.weight == 2.0 {
                    let flow = (second.value - first.value) * share;
                    samples[index].value = first.value + flow;
                    samples[index + stride].value = second.value - flow;
                }
            };
            (0..pairs).for_each(&mut exchange);
            (0..pairs).rev().for_each(exchange);
        }
    }
}
