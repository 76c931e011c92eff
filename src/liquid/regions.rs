//! The parts of the space that walls seal off from each other, and how much room each has left.

use crate::grid::Grid;

#[derive(Clone, Copy, Default)]
pub(super) struct Region {
    /// In cells.
    pub capacity: f32,
    pub liquid: f32,
    /// By bodies.
    pub taken: f32,
    /// If it has a drain: how far along gravity its highest cell is.
    pub vent: Option<f32>,
}

#[derive(Default)]
pub(super) struct Regions {
    /// For each cell, an index into `list`. The first region is the cells that hold nothing.
    pub labels: Vec<u32>,
    pub list: Vec<Region>,
    pending: Vec<u32>,
}

impl Regions {
    #[inline(never)]
    pub fn find(&mut self, grid: Grid, links: &[Vec<f32>; 2], capacity: &[f32]) {
        self.labels.clear();
        self.labels.resize(capacity.len(), 0);
        self.list.clear();
        self.list.push(Region::default());
        for first in 0..capacity.len() {
            if self.labels[first] != 0 || capacity[first] == 0.0 {
                continue;
            }
            let (label, mut region) = (self.list.len() as u32, Region::default());
            self.labels[first] = label;
            self.pending.push(first as u32);
            while let Some(cell) = self.pending.pop().map(|cell| cell as usize) {
                region.capacity += capacity[cell];
                for (axis, next) in [(0, cell - 1), (0, cell + 1), (1, cell - grid.stride), (1, cell + grid.stride)] {
                    if self.labels[next] == 0 && links[axis][cell.max(next)] > 0.0 {
                        self.labels[next] = label;
                        self.pending.push(next as u32);
                    }
                }
            }
            self.list.push(region);
        }
    }

    /// Adds up the liquid in each, from that in each cell.
    #[inline(never)]
    pub fn sum_liquid(&mut self, mass: &[f32]) {
        self.list.iter_mut().for_each(|region| region.liquid = 0.0);
        let (mut current, mut total) = (0, 0.0);
        for (&label, &mass) in self.labels.iter().zip(mass).filter(|(_, mass)| **mass > 0.0) {
            if label != current {
                self.list[std::mem::replace(&mut current, label) as usize].liquid += std::mem::take(&mut total);
            }
            total += mass;
        }
        self.list[current as usize].liquid += total;
    }

    pub fn of(&mut self, cell: usize) -> &mut Region {
        &mut self.list[self.labels[cell] as usize]
    }
}
