//! Turns walls drawn in pixels into the open share of each face of the velocity grid.
//!
//! A cell owns its largest connected free region, and a face is open where owned pixels meet across it. So a wall one
//! pixel thick stops the flow wherever it lies in a cell.

use super::{Barriers, GHOSTS, Grid, Pieces, SHUT};
use crate::geometry::{Rect, Size};
use crate::world::Walls;

pub(crate) struct Faces {
    grid: Grid,
    /// The picture, magnified if it has fewer pixels than the grid has cells.
    fine: Size,
    /// Whether each fine pixel is its cell's. Empty until there has been a wall.
    owned: Vec<bool>,
    pieces: Pieces,
    /// For each axis, from 0 to 1, whatever the edges do.
    pub share: [Vec<f32>; 2],
    /// For each axis: a half where a node averages the two faces beside it, and 0 where a thin wall parts them.
    pub averaging: [Vec<f32>; 2],
    /// For the lattices of x velocity, y velocity and cell centres.
    pub barriers: [Barriers; 3],
}

impl Faces {
    pub fn new(grid: Grid) -> Self {
        let fine = Size {
            width: grid.picture.width.max(grid.cells.width),
            height: grid.picture.height.max(grid.cells.height),
        };
        let filled = |value: f32| [0, 1].map(|_| vec![value; grid.padded().area()]);
        Self {
            grid,
            fine,
            owned: Vec::new(),
            pieces: Pieces::default(),
            share: filled(1.0),
            averaging: filled(0.5),
            barriers: Default::default(),
        }
    }

    /// The fine pixels of a cell.
    fn pixels(&self, x: usize, y: usize) -> Rect {
        let (fine, cells) = (self.fine, self.grid.cells);
        let start = |cell: usize, pixels: usize, count: usize| (2 * cell * pixels + count) / (2 * count);
        Rect {
            left: start(x, fine.width, cells.width),
            top: start(y, fine.height, cells.height),
            right: start(x + 1, fine.width, cells.width),
            bottom: start(y + 1, fine.height, cells.height),
        }
    }

    /// Applies a change of the walls within the pixels `dirty`.
    pub fn update(&mut self, walls: &Walls, dirty: Rect) {
        let grid = self.grid;
        self.owned.resize(self.fine.area(), true);
        let cells = grid.cells_near(dirty, 1.0);
        for y in cells.rows() {
            for x in cells.columns() {
                self.claim(walls, self.pixels(x, y));
            }
        }
        for y in cells.top..=cells.bottom {
            for x in cells.left..=cells.right {
                for axis in 0..2 {
                    self.share[axis][grid.index(x, y)] = self.open_share(axis, x, y);
                }
            }
        }
        let padded = grid.padded();
        let near = padded.rect().around_rect(cells, 2.0 * GHOSTS as f32 + 3.0);
        let share = &self.share;
        // A ghost is as open as the nearest real face, or a trace could go round the end of a wall.
        let is_open = |axis: usize, [x, y]: [usize; 2]| {
            let last = [grid.cells.width - axis, grid.cells.height - (1 - axis)];
            share[axis][grid.index(x.saturating_sub(GHOSTS).min(last[0]), y.saturating_sub(GHOSTS).min(last[1]))] > 0.0
        };
        let is_linked = |lattice: usize, axis: usize, here: [usize; 2]| {
            let next = [here[0] + 1 - axis, here[1] + axis];
            let beside = [next[0].saturating_sub(axis), next[1].saturating_sub(1 - axis)];
            match lattice {
                2 => is_open(axis, next),
                _ if !is_open(lattice, here) || !is_open(lattice, next) => false,
                _ => axis == lattice || is_open(axis, next) || is_open(axis, beside),
            }
        };
        for (lattice, barriers) in self.barriers.iter_mut().enumerate() {
            barriers.update(padded, near, 16, &mut |y, links| {
                for x in near.columns() {
                    links[x] = (0..2).filter(|&axis| !is_linked(lattice, axis, [x, y])).map(|axis| SHUT << axis).sum();
                }
            });
        }
        for y in near.top.max(1)..near.bottom {
            for x in near.left.max(1)..near.right {
                for axis in 0..2 {
                    let before = [x - axis, y - (1 - axis)];
                    let parted = is_open(axis, before) && is_open(axis, [x, y]) && !is_linked(axis, 1 - axis, before);
                    self.averaging[axis][y * grid.stride + x] = if parted { 0.0 } else { 0.5 };
                }
            }
        }
    }

    /// Gives a cell its largest piece. Of two equal ones the more central wins, so a mirrored scene gets mirrored faces.
    fn claim(&mut self, walls: &Walls, cell: Rect) {
        let (fine, picture, owned) = (self.fine, self.grid.picture, &mut self.owned);
        let nearest = |at: usize, from: usize, to: usize| if from == to { at } else { (2 * at + 1) * to / (2 * from) };
        let is_free = |[x, y]: [usize; 2]| {
            let row = nearest(y, fine.height, picture.height);
            !walls.is_solid(row * picture.width + nearest(x, fine.width, picture.width))
        };
        let disown = |owned: &mut [bool]| cell.rows().for_each(|y| owned[y * fine.width..][cell.columns()].fill(false));
        let off_centre = |&[x, y]: &[usize; 2]| (2 * x + 1).abs_diff(fine.width) + (2 * y + 1).abs_diff(fine.height);
        let mut best = None;
        disown(owned);
        self.pieces.each(cell, &is_free, &mut |piece| {
            let centrality = -piece.iter().fold(0, |sum, pixel| sum + off_centre(pixel) as i64);
            let rank = Some((piece.len(), centrality, piece[0]));
            if rank > best {
                best = rank;
                disown(owned);
                piece.iter().for_each(|[x, y]| owned[y * fine.width + x] = true);
            }
        });
    }

    /// Whether a fine pixel is part of its cell's piece.
    pub fn is_owned(&self, x: usize, y: usize) -> bool {
        self.owned.get(y * self.fine.width + x).is_none_or(|&is_owned| is_owned)
    }

    fn open_share(&self, axis: usize, x: usize, y: usize) -> f32 {
        let (cell, fine) = (self.pixels(x, y), self.fine);
        let is_owned = |x: usize, y: usize| self.owned[y.min(fine.height - 1) * fine.width + x.min(fine.width - 1)];
        let along = if axis == 0 { cell.rows() } else { cell.columns() };
        let open = along.clone().filter(|&at| match axis {
            0 => is_owned(cell.left.saturating_sub(1), at) && is_owned(cell.left, at),
            _ => is_owned(at, cell.top.saturating_sub(1)) && is_owned(at, cell.top),
        });
        open.count() as f32 / along.len() as f32
    }
}
