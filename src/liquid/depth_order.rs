//! Visits points by their depth, with a counting sort.

use glam::Vec2;
use oorandom::Rand32;

const BINS_PER_CELL: f32 = 16.0;
/// In cells. Within this the order is random, or a surface would be taken away from one side.
const SHUFFLE: f32 = 0.3;

/// Kept for its buffers.
#[derive(Default)]
pub(super) struct DepthOrder {
    entries: Vec<(f32, Vec2, usize)>,
    /// Lists of indices by depth.
    heads: Vec<u32>,
    nexts: Vec<u32>,
}

impl DepthOrder {
    /// `depth` is in cells, along any direction. `index` is the caller's own.
    #[inline(always)]
    pub fn push(&mut self, depth: f32, point: Vec2, index: usize) {
        self.entries.push((depth, point, index));
    }

    /// Visits them from the least depth on, and forgets them.
    #[inline(never)]
    pub fn drain(&mut self, random: &mut Rand32, visit: &mut dyn FnMut(Vec2, usize)) {
        let Self { entries, heads, nexts } = self;
        let (least, most) =
            entries.iter().fold((1e6_f32, -1e6_f32), |(least, most), entry| (least.min(entry.0), most.max(entry.0)));
        let bin = |depth: f32| ((depth - least) * BINS_PER_CELL) as usize;
        heads.clear();
        heads.resize(bin(most + SHUFFLE) + 1, u32::MAX);
        nexts.clear();
        for (entry, index) in entries.iter().zip(0..) {
            nexts.push(std::mem::replace(&mut heads[bin(entry.0 + SHUFFLE * random.rand_float())], index));
        }
        for mut next in heads.iter().map(|&head| head as usize) {
            while let Some(&(_, point, index)) = entries.get(next) {
                visit(point, index);
                next = nexts[next] as usize;
            }
        }
        entries.clear();
    }
}
