//! Turns walls drawn in pixels into the open share of each face of the velocity grid.
//!
//! A cell owns its largest connected free region, and a face is open where owned pixels meet across it. So a wall one
//! pixel thick stops the flow wherever it lies in a cell.

use super::grid::{GHOSTS, Grid};
use crate::geometry::{Rect, Size};
use crate::ink::barriers::{Barriers, SHUT};
use crate::scene::Walls;

const SOLID: u8 = 0;
const FREE: u8 = 1;
const COUNTED: u8 = 2;
const OWNED: u8 = 3;

pub(super) struct Faces {
    grid: Grid,
    /// The picture, magnified if it has fewer pixels than the grid has cells.
    fine: Size,
    /// For each fine pixel. Empty until there has been a wall.
    states: Vec<u8>,
    pending: Vec<(usize, usize)>,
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
            states: Vec::new(),
            pending: Vec::new(),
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

    /// Follows a change of the walls within the pixels `dirty`.
    pub fn update(&mut self, walls: &Walls, dirty: Rect) {
        let grid = self.grid;
        self.states.resize(self.fine.area(), OWNED);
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

    /// Marks the largest free region of a cell as owned.
    fn claim(&mut self, walls: &Walls, cell: Rect) {
        let (fine, picture) = (self.fine, self.grid.picture);
        let mut free = 0;
        for y in cell.rows() {
            let row = (2 * y + 1) * picture.height / (2 * fine.height) * picture.width;
            for x in cell.columns() {
                let column =
                    if fine.width == picture.width { x } else { (2 * x + 1) * picture.width / (2 * fine.width) };
                let is_free = !walls.is_solid(row + column);
                self.states[y * fine.width + x] = if is_free { FREE } else { SOLID };
                free += usize::from(is_free);
            }
        }
        if free == cell.area() {
            return cell.rows().for_each(|y| self.states[y * fine.width..][cell.columns()].fill(OWNED));
        }
        let mut best = None;
        for y in cell.rows() {
            for x in cell.columns() {
                if self.states[y * fine.width + x] == FREE {
                    best = best.max(Some((self.flood(cell, (x, y), FREE), (x, y))));
                }
            }
        }
        if let Some((_, start)) = best {
            self.flood(cell, start, COUNTED);
        }
    }

    /// Moves a connected region on to its next state. Returns its area, and for ties a measure of how central it is,
    /// so that a mirrored scene gets mirrored faces.
    fn flood(&mut self, cell: Rect, start: (usize, usize), state: u8) -> (usize, i64) {
        let (mut area, mut centrality) = (0, 0);
        self.pending.push(start);
        while let Some((x, y)) = self.pending.pop() {
            if cell.columns().contains(&x) && cell.rows().contains(&y) && self.states[y * self.fine.width + x] == state
            {
                self.states[y * self.fine.width + x] += 1;
                area += 1;
                centrality -= ((2 * x + 1).abs_diff(self.fine.width) + (2 * y + 1).abs_diff(self.fine.height)) as i64;
                self.pending.extend_from_slice(&[
                    (x + 1, y),
                    (x.wrapping_sub(1), y),
                    (x, y + 1),
                    (x, y.wrapping_sub(1)),
                ]);
            }
        }
        (area, centrality)
    }

    fn open_share(&self, axis: usize, x: usize, y: usize) -> f32 {
        let (cell, fine) = (self.pixels(x, y), self.fine);
        let is_owned =
            |x: usize, y: usize| self.states[y.min(fine.height - 1) * fine.width + x.min(fine.width - 1)] == OWNED;
        let along = if axis == 0 { cell.rows() } else { cell.columns() };
        let open = along.clone().filter(|&at| match axis {
            0 => is_owned(cell.left.saturating_sub(1), at) && is_owned(cell.left, at),
            _ => is_owned(at, cell.top.saturating_sub(1)) && is_owned(at, cell.top),
        });
        open.count() as f32 / along.len() as f32
    }
}
