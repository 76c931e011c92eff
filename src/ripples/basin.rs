//! Where the water is: its cells, its separate regions, and the shores at which the Laplacian is cut.

use super::layout::Layout;
use crate::world::Walls;
use wide::f32x4;

/// A cell with both water and wall among itself and its eight neighbours.
pub(super) struct Shore {
    pub index: usize,
    /// Of the neighbours to the left, right, top and bottom, and then of those at the corners, in reading order.
    pub weights: [f32x4; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Region {
    pub cells: usize,
    /// Whether it reaches an open edge.
    pub is_open: bool,
}

pub(super) struct Basin {
    pub layout: Layout,
    /// For each cell, its region, or 0 in a wall. A wall that meets an open edge goes on through the margin.
    pub labels: Vec<u32>,
    pub regions: Vec<Region>,
    pub shores: Vec<Shore>,
    /// For each column and for each row, [`super::layout::Axis::weights`].
    pub weights: [[Vec<f32>; 2]; 2],
}

impl Basin {
    /// `walls` has a pixel for each cell of the picture.
    #[inline(never)]
    pub fn new(layout: Layout, walls: &Walls) -> Self {
        let [across, down] = layout.axes;
        let weights = layout.axes.map(|axis| {
            let mut sides = [0; 2].map(|_| vec![0.0; axis.count + 4]);
            (0..axis.count).for_each(|cell| [sides[0][cell], sides[1][cell]] = axis.weights(cell));
            sides
        });
        let mut labels = vec![0; layout.length()];
        for y in 0..down.count {
            for (x, label) in (0..across.count).zip(&mut labels[layout.index(0, y)..]) {
                *label = if walls.is_solid(down.nearest(y) * across.inner + across.nearest(x)) { 0 } else { u32::MAX };
            }
        }
        let mut basin = Self { layout, labels, regions: vec![Region::default()], shores: Vec::new(), weights };
        basin.find_regions();
        basin.find_shores();
        basin
    }

    /// Fills each a stretch of a row at a time.
    fn find_regions(&mut self) {
        let (Self { labels, regions, layout: Layout { stride, axes, .. }, .. }, mut seeds) = (self, Vec::new());
        for first in 0..labels.len() {
            if labels[first] != u32::MAX {
                continue;
            }
            let mut region = Region::default();
            seeds.push(first);
            while let Some(seed) = seeds.pop() {
                let start = seed + 1 - labels[..=seed].iter().rev().take_while(|&&label| label == u32::MAX).count();
                let end = start + labels[start..].iter().take_while(|&&label| label == u32::MAX).count();
                for index in start..end {
                    labels[index] = regions.len() as u32;
                    for beside in [index - *stride, index + *stride] {
                        if labels[beside] == u32::MAX && (index == start || labels[beside - 1] != u32::MAX) {
                            seeds.push(beside);
                        }
                    }
                }
                let is_remote = |index: usize| {
                    axes[0].remoteness((index - 4) % *stride) + axes[1].remoteness((index - 4) / *stride - 1) > 0.0
                };
                region.is_open |= start < end && (is_remote(start) || is_remote(end - 1));
                region.cells += end - start;
            }
            regions.push(region);
        }
    }

    /// A link is cut if either end is in a wall, and a diagonal one if any of its four cells is. The links along the
    /// wall get back what the diagonals stood for, so a straight wall is an exact mirror.
    fn find_shores(&mut self) {
        let (layout @ Layout { axes: [across, down], stride, .. }, labels) = (self.layout, &self.labels);
        if self.regions.iter().map(|region| region.cells).sum::<usize>() == across.count * down.count {
            return;
        }
        for y in 0..down.count {
            let rows = [if y > 0 { stride } else { 0 }, if y + 1 < down.count { stride } else { 0 }];
            let wet_in = |x: usize| {
                let index = layout.index(x.min(across.count - 1), y);
                u8::from(labels[index - rows[0]] > 0)
                    + u8::from(labels[index] > 0)
                    + u8::from(labels[index + rows[1]] > 0)
            };
            let mut near = [wet_in(0); 3];
            for x in 0..across.count {
                near = [near[1], near[2], wet_in(x + 1)];
                if near == [0; 3] || near == [3; 3] {
                    continue;
                }
                let index = layout.index(x, y);
                let is_wet = |step: isize| f32::from(labels[index] > 0 && labels[index.wrapping_add_signed(step)] > 0);
                let steps = [-1, 1, -(stride as isize), stride as isize];
                let open: [f32; 4] = std::array::from_fn(|side| {
                    self.weights[side / 2][side % 2][[x, y][side / 2]] * is_wet(steps[side])
                });
                let (mut sides, mut corners) = (open, [0.0; 4]);
                for (corner, weight) in corners.iter_mut().enumerate() {
                    let (beside, over) = (corner % 2, 2 + corner / 2);
                    *weight = open[beside] * open[over] * is_wet(steps[beside] + steps[over]) / 6.0;
                    (sides[beside], sides[over]) = (sides[beside] - *weight, sides[over] - *weight);
                }
                self.shores.push(Shore { index, weights: [sides.into(), corners.into()] });
            }
        }
    }

    /// Of the region at a place in cells. It is 0 in a wall, and beyond the grid.
    pub fn label_at(&self, [x, y]: [f32; 2]) -> u32 {
        let is_in =
            x >= 0.0 && y >= 0.0 && x < self.layout.axes[0].count as f32 && y < self.layout.axes[1].count as f32;
        if is_in { self.labels[self.layout.index(x as usize, y as usize)] } else { 0 }
    }

    /// The mean of an array over each closed region, and 0 for the others.
    #[inline(never)]
    pub fn means(&self, values: &[f32]) -> Vec<f32> {
        let mut sums = vec![0.0; self.regions.len()];
        self.labels.iter().zip(values).for_each(|(&label, &value)| sums[label as usize] += f64::from(value));
        let mean = |(sum, region): (f64, &Region)| {
            if region.is_open || region.cells == 0 { 0.0 } else { sum as f32 / region.cells as f32 }
        };
        sums.into_iter().zip(&self.regions).map(mean).collect()
    }
}
