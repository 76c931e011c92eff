//! Which cells hold liquid, and where between two cells its free surface lies.

use super::boundary::Boundary;
use super::layout::{Layout, sum_sides};
use crate::simd::load;
use wide::f32x4;

/// The surface is where the level passes this.
pub(super) const HALF_FULL: f32 = 0.5;
/// In cells: a surface nearer than this to a cell's centre would make its equation needlessly stiff.
const NEAREST_SURFACE: f32 = 0.02;
/// With less room than the first, a cell has too few particles to tell its level by, and with less than the second, few.
const LEAST_ROOM: [f32; 2] = [0.6, 0.8];
const UNKNOWN: f32 = -1.0;

/// In cells: how far from a flat surface the level is so far from a half. This inverts the sum of the transfer's weights,
/// as a polynomial. A straight line in its place would stiffen or soften a wave by where in a cell the surface lay.
#[inline(always)]
fn depth_at(excess: f32x4) -> f32x4 {
    let excess = excess.fast_min(f32x4::HALF);
    let squared = excess * excess;
    excess * (squared * (squared * squared * 18.0 + 2.8) + 1.2)
}

pub(super) struct Surface {
    /// The particles' density, which is 1 in a full cell.
    pub density: Vec<f32>,
    /// The same, as a share of the room that solids leave.
    pub level: Vec<f32>,
    /// For each open face of the liquid, one over the share of the way across it that is liquid. Elsewhere 0.
    pub conductance: [Vec<f32>; 3],
    /// Cells that hold liquid and are parting from a pane or a wall.
    pub detached: Vec<u32>,
    buried: Vec<usize>,
}

impl Surface {
    pub fn new(layout: &Layout) -> Self {
        let [density, level, x, y, z] = [(); 5].map(|()| layout.zeros());
        Self {
            density,
            level,
            conductance: [x, y, z],
            detached: Vec::with_capacity(layout.length / 4),
            buried: Vec::new(),
        }
    }

    #[inline(never)]
    pub fn find_level(&mut self, layout: &Layout, boundary: &Boundary, mass: &[Vec<f32>; 3]) {
        let run = layout.whole();
        let (masses, open) = (run.faces(mass, layout.strides), run.faces(&boundary.open, layout.strides));
        let (densities, levels) = (run.of_mut(&mut self.density), run.of_mut(&mut self.level));
        let rooms = run.of(&boundary.room);
        self.buried.clear();
        for index in 0..run.count {
            let density = sum_sides!(side => load(masses[side][index])) * (1.0 / 6.0);
            let is_open = sum_sides!(side => load(open[side][index])).simd_gt(f32x4::ZERO);
            (densities[index], levels[index]) = (density.to_array(), (density & is_open).to_array());
            let mut cut = (load(rooms[index]).simd_lt(f32x4::ONE) & is_open).to_bitmask();
            while cut != 0 {
                self.buried.push(run.start + 4 * index + cut.trailing_zeros() as usize);
                cut &= cut - 1;
            }
        }
        self.extend_into_solids(layout, boundary);
    }

    /// A cut cell pools its particles with its neighbours'. One that is half buried takes their level.
    #[inline(never)]
    fn extend_into_solids(&mut self, layout: &Layout, Boundary { open, room, .. }: &Boundary) {
        let Self { density, level, buried, .. } = self;
        let around = |cell: usize, visit: &mut dyn FnMut(usize, f32)| {
            for (open, stride) in open.iter().zip(layout.strides) {
                visit(cell - stride, open[cell]);
                visit(cell + stride, open[cell + stride]);
            }
        };
        buried.retain(|&cell| {
            let (mut mass, mut space) = (density[cell], room[cell]);
            if space < LEAST_ROOM[0] {
                level[cell] = UNKNOWN;
                return true;
            } else if space < LEAST_ROOM[1] {
                around(cell, &mut |other, open| {
                    (mass, space) = (mass + open * density[other], space + open * room[other])
                });
            }
            level[cell] = mass / space;
            false
        });
        let mut left = usize::MAX;
        while std::mem::replace(&mut left, buried.len()) > buried.len() {
            buried.retain(|&cell| {
                let (mut total, mut weight) = (0.0, 0.0);
                around(cell, &mut |other, open| {
                    if level[other] >= 0.0 {
                        (total, weight) = (total + open * level[other], weight + open);
                    }
                });
                level[cell] = if weight > 0.0 { total / weight } else { UNKNOWN };
                weight == 0.0
            });
            buried.reverse();
        }
        // What is left is a pocket that is narrow everywhere.
        buried.iter().for_each(|&cell| level[cell] = density[cell] / room[cell].max(0.3));
    }

    /// A pane can push but cannot pull. So a cell that it held by suction in the last step, and that is on its way
    /// off, counts as air.
    #[inline(never)]
    pub fn detach(&mut self, layout: &Layout, boundary: &Boundary, pressure: &[f32], velocity: &[Vec<f32>; 3]) {
        self.detached.clear();
        for cell in boundary.lining.iter().map(|&cell| cell as usize).filter(|&cell| pressure[cell] < 0.0) {
            let leaving = |axis: usize| {
                let inflow = |face: usize| (1.0 - boundary.fixed_open[axis][face]) * velocity[axis][face];
                inflow(cell) - inflow(cell + layout.strides[axis])
            };
            if self.level[cell] > HALF_FULL && leaving(0) + leaving(1) + leaving(2) > 0.0 {
                self.level[cell] = HALF_FULL;
                self.detached.push(cell as u32);
            }
        }
    }

    /// The ghost-fluid method: the pressure is 0 where the level passes a half, and not at the next cell's centre.
    #[inline(never)]
    pub fn find_conductance(&mut self, layout: &Layout, boundary: &Boundary) {
        let (run, half, nearest) = (layout.whole(), f32x4::splat(HALF_FULL), f32x4::splat(1.0 / NEAREST_SURFACE));
        for axis in 0..3 {
            let (before, after) = (run.before(&self.level, layout.strides[axis]), run.of(&self.level));
            let (open, conductances) = (run.of(&boundary.open[axis]), run.of_mut(&mut self.conductance[axis]));
            for index in 0..run.count {
                let (before, after) = (load(before[index]), load(after[index]));
                let (fuller, emptier) = (before.fast_max(after), before.fast_min(after).fast_min(half));
                let is_wet = fuller.simd_gt(half) & load(open[index]).simd_gt(f32x4::ZERO);
                let mut conductance = f32x4::ONE;
                if (is_wet & emptier.simd_lt(half)).any() {
                    conductance = (conductance + depth_at(half - emptier) / depth_at(fuller - half)).fast_min(nearest);
                }
                conductances[index] = (conductance & is_wet).to_array();
            }
        }
    }
}
