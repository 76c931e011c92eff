//! From the particles to the cells: how full each is, and how fast its water crosses each of its faces.

use super::cells::{Cells, NO_CELL, SIDE};
use crate::simd::{evens_32, odds_32, zip_high_32};
use crate::water::particles::{Motion, Particles};
use wide::f32x4;

/// What a cell's particles give to its left, right, top and bottom face.
#[derive(Clone, Copy, Default)]
struct Sums {
    momentum: f32x4,
    weight: f32x4,
}

#[derive(Default)]
pub(super) struct Gathered {
    /// For each particle, what `Cells::owners` holds for its place.
    pub footings: Vec<u32>,
    /// The cells that hold any water, in rising order.
    pub wet: Vec<u32>,
    /// For each cell: its particles, the share of its pixels that they fill, and their sums.
    pub counts: Vec<u8>,
    pub fill: Vec<f32>,
    sums: Vec<Sums>,
}

impl Gathered {
    /// A particle gives only to its own cell's faces, so nothing is felt through a wall, however thin.
    #[inline(never)]
    pub fn gather(&mut self, cells: &Cells, particles: &Particles) {
        let (area, count) = (cells.size.area(), particles.len());
        self.counts.resize(area.next_multiple_of(8), 0);
        self.fill.resize(area, 0.0);
        self.sums.resize(area, Sums::default());
        self.footings.resize(count, 0);
        let (counts, sums) = (&mut self.counts[..area], &mut self.sums[..area]);
        for &cell in &self.wet {
            (counts[cell as usize], self.fill[cell as usize], sums[cell as usize]) = (0, 0.0, Sums::default());
        }
        let motions = &particles.motions.as_deref().unwrap_or_default()[..count];
        let (places, footings, owners) = (&particles.places[..count], &mut self.footings[..count], &cells.owners[..]);
        let spots = &*cells.spots;
        for index in 0..count {
            let (footing, motion) = (owners[places[index] as usize], motions[index]);
            let [x, y, ..] = offset(spots, footing, motion).to_array();
            let weight = f32x4::HALF + f32x4::new([-1.0, 1.0, -1.0, 1.0]) * f32x4::new([x, x, y, y]);
            let (sums, count) = (&mut sums[footing as usize >> 8], &mut counts[footing as usize >> 8]);
            sums.momentum += weight * zip_high_32(motion, motion);
            sums.weight += weight;
            (*count, footings[index]) = (count.wrapping_add(1), footing);
        }
        (counts[NO_CELL], sums[NO_CELL]) = (0, Sums::default());

        self.wet.clear();
        for (index, eight) in self.counts.as_chunks::<8>().0.iter().enumerate() {
            if u64::from_le_bytes(*eight) != 0 {
                for (cell, &count) in (index * 8..).zip(eight).filter(|(_, count)| **count > 0) {
                    self.wet.push(cell as u32);
                    self.fill[cell] = f32::from(count) / f32::from(cells.capacity[cell]);
                }
            }
        }
    }

    /// The sum of the velocities in a cell: x and y, twice over.
    #[inline(always)]
    pub fn momentum(&self, cell: usize) -> f32x4 {
        let faces = self.sums[cell].momentum;
        evens_32(faces, faces) + odds_32(faces, faces)
    }

    /// The mean velocities across a wet cell's faces. Those that are `joined` count the neighbour's particles too.
    #[inline(always)]
    pub fn velocities(&self, cell: usize, [left, right, above, below]: [usize; 4], joined: f32x4) -> f32x4 {
        let [left, right, above, below] = [self.sums[left], self.sums[right], self.sums[above], self.sums[below]];
        let momentum = facing([left.momentum, right.momentum, above.momentum, below.momentum]) & joined;
        let weight = facing([left.weight, right.weight, above.weight, below.weight]) & joined;
        (self.sums[cell].momentum + momentum) / (self.sums[cell].weight + weight)
    }
}

/// In its first two lanes, where a particle truly is from its cell's centre, in cells.
#[inline(always)]
pub(super) fn offset(spots: &[f32x4; 256], footing: u32, motion: Motion) -> f32x4 {
    // Never quite on a face, so that each face has some weight.
    let (limit, offset) =
        (f32x4::splat(0.48), spots[usize::from(footing as u8)] + motion * f32x4::splat(1.0 / SIDE as f32));
    offset.fast_max(f32x4::splat(-0.48)).fast_min(limit)
}

/// Each neighbour's value for the face that it shares with the cell.
#[inline(always)]
fn facing([left, right, above, below]: [f32x4; 4]) -> f32x4 {
    f32x4::new([left.to_array()[1], right.to_array()[0], above.to_array()[3], below.to_array()[2]])
}
