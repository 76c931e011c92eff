//! What is in each cell: the share of liquid, the density that this gives the faces, and how crowded the particles are.

use super::domain::Domain;
use crate::grid::{CENTRES, Grid, sweep};
use crate::simd::saturate;
use wide::f32x4;

/// The air's density, where water's is 1. Real air has 0.0012, which single precision cannot resolve beside water.
pub(super) const AIR: f32 = 0.01;

pub(super) struct Mixture {
    /// For each cell, from 0 to 1.
    pub share: Vec<f32>,
    /// For each axis and face.
    pub density: [Vec<f32>; 2],
    /// For each cell, the liquid that it holds beyond its capacity. Inside the liquid, a lack counts too.
    pub excess: Vec<f32>,
    as_water: [Vec<f32>; 2],
    fullness: Vec<f32>,
    scratch: [Vec<f32>; 2],
}

/// Smooths by 1 2 1 along both axes, but never across a wall.
#[inline(never)]
pub(super) fn smooth(Domain { grid, links, .. }: &Domain, values: &mut [f32], scratch: &mut [f32]) {
    let pass = |axis: usize, from: &[f32], to: &mut [f32]| {
        let (next, links) = (grid.step(axis) as isize, &links[axis]);
        sweep!(grid.span(); [result = to]; [own = from, 0; before = from, -next; after = from, next; near = links, 0; far = links, next] {
            [own + ((before - own) * near + (after - own) * far) * 0.25]
        });
    };
    pass(0, values, scratch);
    pass(1, scratch, values);
}

impl Mixture {
    pub fn new(grid: Grid) -> Self {
        let pair = || [grid.zeros(), grid.zeros()];
        Self {
            share: grid.zeros(),
            density: pair(),
            excess: grid.zeros(),
            as_water: Default::default(),
            fullness: grid.zeros(),
            scratch: pair(),
        }
    }

    #[inline(never)]
    pub fn measure(&mut self, domain: &Domain, mass: &[f32]) {
        let (grid, capacity, [across, down]) = (domain.grid, &domain.capacity, &domain.links);
        let (below, [room, scratch]) = (grid.stride as isize, &mut self.scratch);
        // A cell that a wall cuts small holds too few particles to judge it by, so its neighbours make up the rest.
        self.fullness.copy_from_slice(mass);
        room.copy_from_slice(capacity);
        smooth(domain, &mut self.fullness, scratch);
        smooth(domain, room, scratch);
        sweep!(grid.span(); [own = &mut self.fullness, around = room]; [mass = mass, 0; capacity = capacity, 0] {
            let (around, borrowed) = (own / (around + 1e-9), (1.0 - capacity).fast_max(f32x4::ZERO));
            [(mass + borrowed * around) / (capacity + borrowed), around]
        });

        let fullness = &self.fullness;
        sweep!(grid.span(); [share = &mut self.share, excess = &mut self.excess]; [
            own = fullness, 0; west = fullness, -1; east = fullness, 1; north = fullness, -below; south = fullness, below;
            to_west = across, 0; to_east = across, 1; to_north = down, 0; to_south = down, below; capacity = capacity, 0;
            around = room, 0
        ] {
            let seen = |other: f32x4, link: f32x4| other + (1.0 - link);
            let least = seen(west, to_west).fast_min(seen(east, to_east)).fast_min(seen(north, to_north).fast_min(seen(south, to_south)));
            // Where no surface is near, unevenness is the particles' own, and no air.
            let inside = saturate((least.fast_min(own) - 0.45) * 5.0);
            // A hole too small to be a bubble is closed too, or every splash would leave the liquid a little fluffier.
            let hole = saturate((around - 0.58) * 8.0) * saturate((around - own) * 8.0);
            let excess = (own - 1.0) * capacity.fast_min(f32x4::ONE);
            // As a flat surface crosses a cell, the cell's fullness goes from 1/8 to 7/8.
            [saturate((own - 0.125) * (4.0 / 3.0)).fast_max(inside), excess.fast_max(excess * inside.fast_max(hole))]
        });
    }

    /// Gives the faces their density, from that of each cell's liquid if that is not all water.
    #[inline(never)]
    pub fn find_face_densities(&mut self, Domain { grid, edges, .. }: &Domain, heaviness: Option<&[f32]>) {
        let on_faces = |cells: &mut [f32], faces: &mut [Vec<f32>; 2]| {
            edges.fill_ghosts(*grid, CENTRES, cells);
            for (axis, density) in faces.iter_mut().enumerate() {
                density.resize(cells.len(), 0.0);
                sweep!(grid.span(); [density = density]; [own = cells, 0; before = cells, -(grid.step(axis) as isize)] {
                    [(own + before) * ((1.0 - AIR) / 2.0) + AIR]
                });
            }
        };
        if let Some(heaviness) = heaviness {
            on_faces(&mut self.share, &mut self.as_water);
            sweep!(grid.span(); [mass = &mut self.scratch[0]]; [share = &self.share, 0; density = heaviness, 0] { [share * density] });
            on_faces(&mut self.scratch[0], &mut self.density);
        } else {
            self.as_water.iter_mut().for_each(Vec::clear);
            on_faces(&mut self.share, &mut self.density);
        }
    }

    /// The density that the faces would have if all the liquid were water.
    pub fn wetness(&self, axis: usize) -> &[f32] {
        if self.as_water[axis].is_empty() { &self.density[axis] } else { &self.as_water[axis] }
    }
}
