//! The sealed regions of a system. In each, only a source with no net sum can be solved for, and the pressure is
//! fixed only up to a constant, so both have their mean taken out.

use super::level::Level;
use crate::simd::{load, sum};
use wide::f32x4;

/// The region of whatever reaches an anchor, and so is not sealed.
const ANCHORED: u32 = 0;

/// Consecutive nodes of the finest level in one region.
struct Stretch {
    nodes: std::ops::Range<usize>,
    region: usize,
}

#[derive(Default)]
pub(super) struct Regions {
    stretches: Vec<Stretch>,
    /// For each region: room for a count of cells and a sum.
    totals: Vec<(f32, f32)>,
}

impl Regions {
    /// A sealed region shows in the hierarchy as a node that nothing joins or anchors.
    pub fn find(&mut self, levels: &[Level], labels: &mut Vec<u32>) {
        self.stretches.clear();
        self.totals.clear();
        self.totals.push((0.0, 0.0));
        labels.clear();
        labels.resize(levels[1..].iter().map(|level| level.diagonal.len()).sum(), ANCHORED);
        let finest = &levels[0];
        let mut label_of = |mut node: usize| {
            let (first, mut offset) = (finest.parent[node] as usize, 0);
            // One more than the region, so that 0 is "not known yet".
            if labels[first] == 0 {
                let mut label = ANCHORED + 1;
                for pair in levels.windows(2) {
                    node = pair[0].parent[node] as usize;
                    if labels[offset + node] == 0 && pair[1].diagonal[node] == 0.0 {
                        self.totals.push((0.0, 0.0));
                        labels[offset + node] = self.totals.len() as u32;
                    }
                    if labels[offset + node] != 0 {
                        label = labels[offset + node];
                        break;
                    }
                    offset += pair[1].diagonal.len();
                }
                labels[first] = label;
            }
            labels[first] as usize - 1
        };
        for offset in [0, finest.half] {
            for run in &finest.runs {
                for node in (offset + run.start..).take(4 * run.quads).filter(|&node| finest.diagonal[node] > 0.0) {
                    match (label_of(node), self.stretches.last_mut()) {
                        (region, _) if region == ANCHORED as usize => {}
                        (region, Some(last)) if last.region == region && last.nodes.end == node => last.nodes.end += 1,
                        (region, _) => self.stretches.push(Stretch { nodes: node..node + 1, region }),
                    }
                }
            }
        }
    }

    /// Looks only at the nodes from `first` on.
    #[inline(never)]
    pub fn remove_means(&mut self, values: &mut [f32], first: usize) {
        let stretches = &self.stretches[self.stretches.partition_point(|stretch| stretch.nodes.start < first)..];
        self.totals.fill((0.0, 0.0));
        for stretch in stretches {
            let (quads, rest) = values[stretch.nodes.clone()].as_chunks();
            let whole = sum(quads.iter().fold(f32x4::ZERO, |total, &quad| total + load(quad)));
            let (count, total) = &mut self.totals[stretch.region];
            *count += stretch.nodes.len() as f32;
            *total += rest.iter().fold(whole, |total, value| total + value);
        }
        for stretch in stretches {
            let (count, total) = self.totals[stretch.region];
            let mean = total / count;
            let (quads, rest) = values[stretch.nodes.clone()].as_chunks_mut();
            quads.iter_mut().for_each(|quad| *quad = (load(*quad) - mean).to_array());
            rest.iter_mut().for_each(|value| *value -= mean);
        }
    }
}
