//! The walls as the picture needs them: flat faces, sharp edges, and floors that water can stand on.
//!
//! Walls are made of boxes, so only the planes that bound those boxes need looking at.

use crate::color::Color;
use crate::water3d::grid::{CUT, Grid, Region, WALL, is_wall};

/// More faces or edges than this are left undrawn, so that no scene takes seconds to draw.
const MOST_PIECES: usize = 1 << 15;

/// A face, which is flat along `axis`, or an edge, which runs along it.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub region: Region,
    pub axis: usize,
    /// Whether a face looks the way that its axis grows.
    pub forward: bool,
    pub material: u8,
}

/// The voxels of one layer that water can stand in.
pub(super) struct Floor {
    /// One voxel high.
    pub region: Region,
    /// For each voxel of the region, in rows of `x`.
    pub holds: Vec<bool>,
    /// For each column, then for each row: whether it differs from the one before.
    pub breaks: [Vec<bool>; 2],
}

#[derive(Default)]
pub(in crate::water3d) struct WallMesh {
    /// The colours of materials 2 and up. Material 1 is glass.
    colors: Vec<Color>,
    /// For each axis, the places of the planes, in rising order.
    planes: [Vec<i32>; 3],
    pub(super) faces: Vec<Piece>,
    pub(super) edges: Vec<Piece>,
    /// From the lowest up.
    pub(super) floors: Vec<Floor>,
}

impl WallMesh {
    /// The material of a wall. Past 62 colours, walls are glass.
    pub fn material(&mut self, color: Option<Color>) -> u8 {
        let Some(color) = color else { return 1 };
        if color.0[3] == 0 {
            return 0;
        }
        if !self.colors.contains(&color) && self.colors.len() < 62 {
            self.colors.push(color);
        }
        self.colors.iter().position(|&known| known == color).map_or(1, |index| index as u8 + 2)
    }

    /// `None` for glass.
    pub(super) fn color(&self, material: u8) -> Option<Color> {
        self.colors.get(usize::from(material).wrapping_sub(2)).copied()
    }

    #[inline(never)]
    pub fn is_opaque(&self, cell: u8) -> bool {
        is_wall(cell) && self.color(cell - WALL).is_some_and(|color| color.0[3] == 255)
    }

    #[inline(never)]
    pub fn note_box(&mut self, region: Region) {
        for (axis, planes) in self.planes.iter_mut().enumerate() {
            for plane in [region.low[axis], region.high[axis]] {
                if !planes.contains(&plane) {
                    planes.insert(planes.iter().filter(|&&other| other < plane).count(), plane);
                }
            }
        }
    }

    /// Looks at a grid that holds the walls, and no water yet.
    pub fn survey(&mut self, grid: &Grid) {
        self.note_box(grid.whole());
        let planes = std::mem::take(&mut self.planes);
        let material = |voxel| grid.get(voxel).saturating_sub(WALL);
        for axis in 0..3 {
            let (inner, outer) = ((axis + 1) % 3, (axis + 2) % 3);
            for &level in &planes[axis] {
                for forward in [false, true] {
                    let first_face = self.faces.len();
                    for strip in planes[outer].windows(2) {
                        let mut region = Region::default();
                        (region.low[axis], region.high[axis]) = (level, level);
                        (region.low[outer], region.high[outer]) = (strip[0], strip[1]);
                        let runs = runs(region, inner, &planes[inner], &|after| {
                            let mut before = after;
                            before[axis] -= 1;
                            let (own, other) = if forward { (before, after) } else { (after, before) };
                            let is_hidden = material(own) == material(other) || self.is_opaque(grid.get(other));
                            if is_hidden { 0 } else { material(own) }
                        });
                        for run in runs {
                            self.add_face(Piece { axis, forward, ..run }, first_face, outer);
                        }
                    }
                }
                for &other_level in &planes[inner] {
                    let mut region = Region::default();
                    (region.low[axis], region.low[inner]) = (level, other_level);
                    region.high = region.low;
                    let creases = runs(region, outer, &planes[outer], &|voxel| {
                        crease([0, 1, 2, 3].map(|quarter| {
                            let mut beside = voxel;
                            beside[axis] -= quarter & 1;
                            beside[inner] -= quarter >> 1;
                            material(beside)
                        }))
                    });
                    self.edges.extend(creases);
                    self.edges.truncate(MOST_PIECES);
                }
            }
        }
        for &level in planes[1][1..].iter().rev() {
            self.floors.extend(Floor::find(grid, level - 1));
        }
    }

    /// Lengthens a face of the same plane that ends where this one starts, if there is one.
    fn add_face(&mut self, face: Piece, first_of_plane: usize, along: usize) {
        for earlier in self.faces[first_of_plane..].iter_mut().rev().take(256) {
            let mut next = earlier.region;
            (next.low[along], next.high[along]) = (next.high[along], face.region.high[along]);
            if next == face.region && earlier.material == face.material {
                earlier.region.high = next.high;
                return;
            }
        }
        if self.faces.len() < MOST_PIECES {
            self.faces.push(face);
        }
    }
}

/// Splits a line of voxels along `axis` into stretches of one material, and leaves out those of none.
#[inline(never)]
fn runs(mut region: Region, axis: usize, planes: &[i32], material_at: &dyn Fn([i32; 3]) -> u8) -> Vec<Piece> {
    let (mut runs, mut last): (Vec<Piece>, _) = (Vec::new(), 0);
    for stretch in planes.windows(2) {
        (region.low[axis], region.high[axis]) = (stretch[0], stretch[1]);
        let material = material_at(region.low);
        match runs.last_mut() {
            _ if material == 0 => {}
            Some(run) if material == last => run.region.high = region.high,
            _ => runs.push(Piece { region, axis, forward: false, material }),
        }
        last = material;
    }
    runs
}

/// The material that has a sharp edge where four voxels meet, or 0. They come in rows of two.
fn crease([first, second, third, fourth]: [u8; 4]) -> u8 {
    let is_flat = first == second && third == fourth || first == third && second == fourth;
    if is_flat { 0 } else { first.max(second).max(third).max(fourth) }
}

impl Floor {
    /// A hole that was cut in a floor counts as floor, so that a pool's surface reaches across it.
    fn find(grid: &Grid, y: i32) -> Option<Self> {
        let holds = |voxel| {
            let index = grid.index(voxel);
            let (here, below) = (grid.cells[index], grid.cells[index + grid.strides[1]]);
            !is_wall(here) && (is_wall(below) || below == CUT && here != CUT)
        };
        let mut region = Region { low: [grid.size[0], y, grid.size[2]], high: [0, y + 1, 0] };
        Region { low: [0, y, 0], high: [grid.size[0], y + 1, grid.size[2]] }.each(&mut |voxel| {
            if holds(voxel) {
                for axis in [0, 2] {
                    region.low[axis] = region.low[axis].min(voxel[axis]);
                    region.high[axis] = region.high[axis].max(voxel[axis] + 1);
                }
            }
        });
        let (width, depth) = (usize::try_from(region.length(0)).ok()?, region.length(2) as usize);
        let mut floor = Self { region, holds: Vec::new(), breaks: [vec![false; width], vec![false; depth]] };
        region.each(&mut |voxel| {
            let (place, here) = (floor.holds.len(), holds(voxel));
            floor.breaks[0][place % width] |= place % width == 0 || floor.holds[place - 1] != here;
            floor.breaks[1][place / width] |= place < width || floor.holds[place - width] != here;
            floor.holds.push(here);
        });
        Some(floor)
    }
}
