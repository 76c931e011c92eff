//! The space that the liquid and the air move in.
//!
//! Walls are drawn on a lattice of 4×4 pixels to a cell, which has nothing to do with the picture's size. For each of its
//! pixels, a mask says which of the surrounding samples are on the same side of every wall. A particle gives to and takes
//! from only those, so nothing is felt through a wall, however thin.

use super::regions::Regions;
use super::stencil::{ALL_CORNERS, Stencil, gather_corners};
use crate::geometry::{Rect, Size};
use crate::grid::{Boundary, CENTRES, Clearance, Grid, Pieces};
use crate::world::{Edges, Objects, Role, Walls};
use glam::Vec2;
use wide::f32x4;

/// Pixels of the lattice along a cell.
pub(super) const SIDE: usize = 4;
pub(super) const PIXELS_PER_CELL: f32 = SIDE as f32;
/// A pixel's bits, after those of `ALL_CORNERS`.
pub(super) const SOLID: u16 = 1 << 12;
/// In a drain, or on an open edge.
pub(super) const DRAIN: u16 = 1 << 13;
/// In pixels: more than a particle in the liquid goes in a step.
const FARTHEST: u8 = 24;

pub(super) struct Domain {
    pub grid: Grid,
    pub walls: Walls,
    pub edges: Edges,
    /// `SOLID` always follows `walls`. All the rest waits for `refresh`.
    pub pixels: Vec<u16>,
    /// The pixels that have changed since then.
    pub stale: Rect,
    pub has_stale_drains: bool,

    pub boundary: Boundary,
    /// From the nearest pixel of a wall or a drain.
    pub clearance: Clearance,
    /// For each cell, the liquid that it would weigh if all were full. It is 1 away from walls.
    pub capacity: Vec<f32>,
    /// For each axis: 1 on the faces that join two cells, else 0.
    pub links: [Vec<f32>; 2],
    /// The cells that have both open and shut faces.
    pub cut_cells: Vec<u32>,
    /// The axis and the index of each face that is all of a channel, with a wall on either side.
    pub channels: Vec<(usize, usize)>,
    /// The cells under a drain.
    pub outlets: Vec<u32>,
    pub regions: Regions,
    pub can_drain: bool,
    /// Counts the times that `regions` have been found.
    pub layouts: u64,
    is_obstacle: Vec<u8>,
    capacity_corners: Vec<f32x4>,
}

impl Domain {
    pub fn new(grid: Grid) -> Self {
        let lattice = grid.picture;
        Self {
            grid,
            walls: Walls::new(lattice),
            edges: Edges::default(),
            pixels: vec![0; lattice.area()],
            stale: lattice.rect(),
            has_stale_drains: false,
            boundary: Boundary::new(grid, Edges::default()),
            clearance: Clearance::default(),
            capacity: grid.zeros(),
            links: [grid.zeros(), grid.zeros()],
            cut_cells: Vec::new(),
            channels: Vec::new(),
            outlets: Vec::new(),
            regions: Regions::default(),
            can_drain: false,
            layouts: 0,
            is_obstacle: vec![0; lattice.area()],
            capacity_corners: vec![f32x4::ZERO; grid.padded().area()],
        }
    }

    /// The pixel under a point in cells, which lies in the grid.
    #[inline(always)]
    pub fn pixel_at(&self, [x, y]: [f32; 2]) -> usize {
        (y * SIDE as f32) as usize * self.grid.picture.width + (x * SIDE as f32) as usize
    }

    /// Whether any point in cells lies in the grid, and in no wall.
    pub fn is_free(&self, point: Vec2) -> bool {
        self.holds(point) && !self.walls.is_solid(self.pixel_at(point.into()))
    }

    pub fn holds(&self, point: Vec2) -> bool {
        (point.cmpge(Vec2::ZERO) & point.cmplt(self.extent())).all()
    }

    /// The grid's width and height in cells.
    pub fn extent(&self) -> Vec2 {
        self.grid.cells.to_pixels([1.0; 2]).into()
    }

    /// In cells: the grid's extent along a direction.
    pub fn span(&self, along: Vec2) -> f32 {
        self.extent().dot(along.abs())
    }

    /// The label of the region at a point that lies in the grid.
    pub fn region_at(&self, point: Vec2) -> usize {
        self.regions.labels[self.grid.index(point.x as usize, point.y as usize)] as usize
    }

    /// Catches up with the walls, the edges and the drains.
    pub fn refresh(&mut self, objects: &Objects) {
        let dirty = std::mem::take(&mut self.stale);
        let has_new_faces = self.boundary.apply_changes(self.edges, &self.walls, dirty);
        let mut obstacles = dirty;
        if std::mem::take(&mut self.has_stale_drains) {
            self.mark_drains(objects);
            obstacles = self.grid.picture.rect();
        }
        if obstacles.area() > 0 {
            for pixel in obstacles.indices(self.grid.picture.width) {
                self.is_obstacle[pixel] = u8::from(self.pixels[pixel] & (SOLID | DRAIN) != 0);
            }
            self.clearance.update(self.grid.picture, obstacles, FARTHEST, &self.is_obstacle);
        }
        if dirty.area() > 0 {
            let (near, pieces) = (self.grid.cells_near(dirty, 2.0), &mut Pieces::default());
            for y in near.top..=near.bottom {
                (near.left..=near.right).for_each(|x| self.find_corners(x, y, pieces));
            }
            gather_corners(self.grid, self.grid.span(), &self.capacity_corners, &mut self.capacity);
        }
        if has_new_faces {
            self.layouts += 1;
            self.find_links();
            self.regions.find(self.grid, &self.links, &self.capacity);
        }
    }

    fn mark_drains(&mut self, objects: &Objects) {
        let (grid, Size { width, height }) = (self.grid, self.grid.picture);
        self.pixels.iter_mut().for_each(|pixel| *pixel &= !DRAIN);
        for drain in objects.of(Role::Drain).filter(|drain| drain.progress.on) {
            let coverage = drain.shape.coverage(grid.picture, grid.picture.rect());
            for pixel in coverage.rect.indices(width).filter(|pixel| coverage.contains(pixel % width, pixel / width)) {
                self.pixels[pixel] |= DRAIN;
            }
        }
        self.outlets.clear();
        for cell in 0..grid.cells.area() {
            let (x, y) = (cell % grid.cells.width, cell / grid.cells.width);
            let own = Rect { left: SIDE * x, top: SIDE * y, right: SIDE * (x + 1), bottom: SIDE * (y + 1) };
            if own.indices(width).any(|pixel| self.pixels[pixel] & DRAIN != 0) {
                self.outlets.push(grid.index(x, y) as u32);
            }
        }
        let borders = [(0, width, height), (width - 1, width, height), (0, 1, width), ((height - 1) * width, 1, width)];
        self.can_drain = !self.outlets.is_empty();
        for (edge, (first, step, count)) in self.edges.0.as_flattened().iter().zip(borders) {
            for pixel in self.pixels[first..].iter_mut().step_by(step).take(count).filter(|_| edge.lets_through()) {
                (*pixel, self.can_drain) = (*pixel | DRAIN, true);
            }
        }
    }

    /// Finds the masks of the pixels nearest to the node (x, y), from how the four cells around it are connected.
    fn find_corners(&mut self, x: usize, y: usize, pieces: &mut Pieces) {
        let Self { grid, walls, pixels, boundary, capacity_corners, .. } = self;
        let (lattice, node) = (grid.picture, [(SIDE * x) as f32, (SIDE * y) as f32]);
        let nearest = lattice.rect().around(node, node, SIDE as f32 / 2.0);
        let quadrant = |[across, down]: [usize; 2]| (usize::from(across >= SIDE * x), usize::from(down >= SIDE * y));
        let capacity = &mut capacity_corners[grid.index(x, y) - grid.stride - 1];
        *capacity = f32x4::ZERO;
        nearest.indices(lattice.width).for_each(|pixel| pixels[pixel] &= !ALL_CORNERS);

        let block = lattice.rect().around(node, node, SIDE as f32);
        pieces.each(block, &|[x, y]| !walls.is_solid(y * lattice.width + x), &mut |piece| {
            let mut reaches = [[false; 2]; 2];
            for (column, row) in
                piece.iter().filter(|&&[x, y]| boundary.faces.is_owned(x, y)).map(|&pixel| quadrant(pixel))
            {
                reaches[column][row] = true;
            }
            for &[x, y] in piece.iter().filter(|[x, y]| nearest.columns().contains(x) && nearest.rows().contains(y)) {
                let (column, row) = quadrant([x, y]);
                let mask = (0..4).fold(0, |mask, corner| {
                    let (across, down) = (corner & 1, corner >> 1);
                    // A face counts if a cell that it belongs to does.
                    let x_face = reaches[column][down] || column + across == 1 && reaches[1 - column][down];
                    let y_face = reaches[across][row] || row + down == 1 && reaches[across][1 - row];
                    mask | (u16::from(x_face) | u16::from(y_face) << 4 | u16::from(reaches[across][down]) << 8)
                        << corner
                });
                pixels[y * lattice.width + x] |= mask;
                let [x, y] = [x, y].map(|at| (at as f32 + 0.5) / SIDE as f32);
                let stencil = Stencil::at(f32x4::new([x, y, 0.0, 0.0]), grid.stride).within(mask);
                *capacity += stencil.weights[CENTRES] / (SIDE * SIDE) as f32;
            }
        });
    }

    fn find_links(&mut self) {
        let (grid, open) = (self.grid, &self.boundary.open);
        self.cut_cells.clear();
        self.channels.clear();
        for y in 0..grid.cells.height {
            for x in 0..grid.cells.width {
                let cell = grid.index(x, y);
                self.links[0][cell] = f32::from(x > 0 && open[0][cell] > 0.0);
                self.links[1][cell] = f32::from(y > 0 && open[1][cell] > 0.0);
                for (axis, open) in open.iter().enumerate().filter(|(axis, _)| self.links[*axis][cell] > 0.0) {
                    let aside = grid.step(1 - axis);
                    self.channels.extend((open[cell - aside] + open[cell + aside] == 0.0).then_some((axis, cell)));
                }
                let faces = f32x4::new([open[0][cell], open[0][cell + 1], open[1][cell], open[1][cell + grid.stride]]);
                if (1..15).contains(&faces.simd_gt(f32x4::ZERO).to_bitmask()) {
                    self.cut_cells.push(cell as u32);
                }
            }
        }
    }
}
