//! The pressure grid: cells of 4×4 pixels, cut to fit the walls.
//!
//! A cell owns its largest connected piece of open pixels. Its other pieces go to a neighbour that they touch, so
//! the two sides of a thin wall never share a cell. A ring of empty cells surrounds the picture.

use super::apertures::passage;
use crate::geometry::{Rect, Size};
use crate::water::grid::{Grid, WALL};
use crate::water::objects::{Device, Role};
use wide::f32x4;

pub(super) const SIDE: usize = 4;
pub(super) const AREA: f32 = (SIDE * SIDE) as f32;
/// The owner of a pixel whose piece touches no cell's main piece. It is a corner of the ring, which is never fluid.
pub(super) const NO_CELL: usize = 0;

/// The most pixels in a sliver.
const SLIVER: u32 = 4;
const WHOLE: u16 = u16::MAX;
/// A spot is a pixel's row times this, plus its column, both counted from the cell to the upper left of its owner.
pub(super) const SPAN: usize = 16;

pub(super) struct Cells {
    pub size: Size,
    /// How many pixels each cell owns.
    pub capacity: Vec<u8>,
    /// The open share of each cell's left, right, top and bottom face.
    pub open: Vec<f32x4>,
    /// How many cells away the nearest one with a wall or a drain is.
    pub clearance: Vec<u8>,
    /// Each cell's largest piece, with the pixel (x, y) in the bit 4y + x, and the same if the cell keeps it.
    largest: Vec<u16>,
    pieces: Vec<u16>,
    /// For each place: its cell times 256, plus an index into `spots`.
    pub owners: Vec<u32>,
    /// In their first two lanes, where pixels lie from their cell's centre, in cells.
    pub spots: Box<[f32x4; 256]>,
}

impl Cells {
    pub fn new(grid: &Grid) -> Self {
        let size = Size { width: grid.size.width.div_ceil(SIDE) + 2, height: grid.size.height.div_ceil(SIDE) + 2 };
        Self {
            size,
            capacity: vec![0; size.area()],
            open: vec![f32x4::ZERO; size.area()],
            clearance: vec![0; size.area()],
            largest: vec![0; size.area()],
            pieces: vec![0; size.area()],
            owners: vec![0; grid.pixels.len()],
            spots: Box::new(std::array::from_fn(|spot| {
                let from_centre = |pixel: usize| (pixel as f32 + 0.5) / SIDE as f32 - 1.5;
                f32x4::new([from_centre(spot % SPAN), from_centre(spot / SPAN), 0.0, 0.0])
            })),
        }
    }

    /// The cells to the left of a cell, to its right, above and below.
    #[inline(always)]
    pub fn neighbours(&self, cell: usize) -> [usize; 4] {
        [cell - 1, cell + 1, cell - self.size.width, cell + self.size.width]
    }

    /// The cell that owns an open place.
    pub fn owner(&self, place: usize) -> usize {
        (self.owners[place] >> 8) as usize
    }

    /// Follows a change to the walls in `dirty`, and any change to the edges or the drains.
    #[inline(never)]
    pub fn fit(&mut self, grid: &Grid, dirty: Rect, devices: &[Device]) {
        // Each stage reads the neighbours' results of the one before, so it reaches a cell further.
        let stages: [fn(&mut Self, &Grid, usize); 3] = [Self::find_largest, Self::dissolve_sliver, Self::share_out];
        for (margin, stage) in stages.into_iter().enumerate().filter(|_| dirty.area() > 0) {
            let span = |low: usize, high: usize, cells: usize| {
                (low / SIDE + 1).saturating_sub(margin).max(1)..(high.div_ceil(SIDE) + 1 + margin).min(cells - 1)
            };
            for y in span(dirty.top, dirty.bottom, self.size.height) {
                for x in span(dirty.left, dirty.right, self.size.width) {
                    stage(self, grid, y * self.size.width + x);
                }
            }
        }
        for (clearance, &piece) in self.clearance.iter_mut().zip(&self.pieces) {
            *clearance = if piece == WHOLE { u8::MAX } else { 0 };
        }
        self.capacity.fill(0);
        for drain in devices.iter().filter(|device| matches!(device.role, Role::Drain)) {
            for &place in drain.places.iter().filter(|&&place| grid.pixels[place as usize] & WALL == 0) {
                let cell = self.owner(place as usize);
                self.clearance[cell] = 0;
                // Room that can never be filled makes the cell air, so the water's whole head drives it in.
                self.capacity[cell] += if drain.link.is_none() && self.capacity[cell] < 64 { 4 } else { 0 };
            }
        }
        self.spread_clearance();
        self.measure(grid);
    }

    /// Visits a cell's connected pieces of open pixels.
    fn each_piece(size: Size, grid: &Grid, cell: usize, visit: &mut dyn FnMut(u16)) {
        let mut rest = 0;
        each_pixel(size, grid, cell, &mut |bit, place| rest |= u16::from(grid.pixels[place] & WALL == 0) << bit);
        while rest != 0 {
            let piece = first_piece(rest);
            rest &= !piece;
            visit(piece);
        }
    }

    fn find_largest(&mut self, grid: &Grid, cell: usize) {
        // Of two equal pieces the lower wins, so that a mirrored wall is cut in the mirrored way.
        let rank = |piece: u16| [0, 4, 8, 12].iter().fold(0, |rank, shift| rank * 32 + (piece >> shift).count_ones());
        let largest = &mut self.largest[cell];
        *largest = 0;
        Self::each_piece(self.size, grid, cell, &mut |piece| {
            if rank(piece) > rank(*largest) {
                *largest = piece;
            }
        });
    }

    /// One hole can empty a sliver, which would then be air at the bottom of the water. So a sliver that lies against
    /// a wall goes to the cell beside it.
    fn dissolve_sliver(&mut self, _: &Grid, cell: usize) {
        let (piece, neighbours) = (self.largest[cell], self.neighbours(cell));
        let contacts = contacts(piece, neighbours, &self.largest);
        let adopts = |side: usize| {
            contacts[side] > 0 && contacts[side ^ 1] == 0 && self.largest[neighbours[side]].count_ones() >= 2 * SLIVER
        };
        self.pieces[cell] = if piece.count_ones() <= SLIVER && (0..4).any(adopts) { 0 } else { piece };
    }

    fn share_out(&mut self, grid: &Grid, cell: usize) {
        Self::each_piece(self.size, grid, cell, &mut |piece| {
            let corner = self.corner_owner(cell, piece);
            each_pixel(self.size, grid, cell, &mut |bit, place| {
                if piece >> bit & 1 == 1 {
                    self.owners[place] = (corner + bit / SIDE * SPAN + bit % SIDE) as u32;
                }
            });
        });
    }

    /// What `owners` would hold for a cell's top left pixel, if it were part of `piece`.
    fn corner_owner(&self, cell: usize, piece: u16) -> usize {
        let own_spot = SIDE * SPAN + SIDE;
        if piece == self.pieces[cell] {
            return cell << 8 | own_spot;
        }
        let neighbours = self.neighbours(cell);
        let contacts = contacts(piece, neighbours, &self.pieces);
        let spots = [own_spot + SIDE, own_spot - SIDE, own_spot + SIDE * SPAN, own_spot - SIDE * SPAN];
        let (mut owner, mut most) = (NO_CELL << 8 | own_spot, 0);
        for side in 0..4 {
            if contacts[side] > most {
                (owner, most) = (neighbours[side] << 8 | spots[side], contacts[side]);
            }
        }
        owner
    }

    /// Counts each cell's pixels, and weighs the pairs of open pixels that join it to each neighbour.
    fn measure(&mut self, grid: &Grid) {
        self.open.fill(f32x4::ZERO);
        for cell in 0..self.size.area() {
            if self.clearance[cell] > 1 {
                self.capacity[cell] = AREA as u8;
                self.join(cell, 1, 1.0);
                self.join(cell, 3, 1.0);
            } else if self.largest[cell] != 0 {
                each_pixel(self.size, grid, cell, &mut |_, place| self.measure_pixel(grid, place));
            }
        }
    }

    fn measure_pixel(&mut self, grid: &Grid, place: usize) {
        let cell = self.owner(place);
        if grid.pixels[place] & WALL != 0 || cell == NO_CELL {
            return;
        }
        self.capacity[cell] += 1;
        let (neighbours, stride) = (self.neighbours(cell), grid.stride as isize);
        for (way, (along, aside)) in [(-1, stride), (1, stride), (-stride, 1), (stride, 1)].into_iter().enumerate() {
            let other = place.wrapping_add_signed(along);
            if grid.pixels[other] & WALL != 0 || self.owner(other) == cell {
                continue;
            }
            if !grid.is_inside(other) {
                // An open edge leads to the ring, which is air.
                if self.pieces[neighbours[way]] == 0 {
                    self.join(cell, way, 1.0 / SIDE as f32);
                }
            } else if along > 0
                && let Some(side) = neighbours.iter().position(|&neighbour| neighbour == self.owner(other))
            {
                self.join(cell, side, passage(self, grid, place, along, aside) / SIDE as f32);
            }
        }
    }

    /// Opens a face further, for both of its cells.
    #[inline(always)]
    fn join(&mut self, cell: usize, side: usize, share: f32) {
        let neighbour = self.neighbours(cell)[side];
        self.open[cell].as_mut_array()[side] += share;
        self.open[neighbour].as_mut_array()[side ^ 1] += share;
    }

    /// Two sweeps give each cell its distance by king's moves.
    fn spread_clearance(&mut self) {
        let (width, clearance) = (self.size.width, &mut self.clearance[..]);
        for _ in 0..2 {
            for cell in width + 1..clearance.len() {
                let above = &clearance[cell - width - 1..][..3];
                let nearest = above[0].min(above[1]).min(above[2]).min(clearance[cell - 1]);
                clearance[cell] = clearance[cell].min(nearest.saturating_add(1));
            }
            clearance.reverse();
        }
    }
}

/// Visits the pixels of the picture in a cell, each with its bit in a piece.
#[inline(never)]
fn each_pixel(cells: Size, grid: &Grid, cell: usize, visit: &mut dyn FnMut(usize, usize)) {
    let (left, top) = ((cell % cells.width - 1) * SIDE, (cell / cells.width - 1) * SIDE);
    for down in 0..SIDE.min(grid.size.height - top) {
        for across in 0..SIDE.min(grid.size.width - left) {
            visit(down * SIDE + across, grid.place(left + across, top + down));
        }
    }
}

/// How many of a piece's pixels touch each neighbour's piece.
#[inline(never)]
fn contacts(piece: u16, [left, right, above, below]: [usize; 4], pieces: &[u16]) -> [u32; 4] {
    let borders =
        [(pieces[left] >> 3) & 0x1111, (pieces[right] << 3) & 0x8888, pieces[above] >> 12, pieces[below] << 12];
    borders.map(|border| (border & piece).count_ones())
}

/// The connected piece that holds the lowest of `pixels`.
fn first_piece(pixels: u16) -> u16 {
    let mut piece = pixels & pixels.wrapping_neg();
    loop {
        let grown = (piece | (piece << 1) & 0xeeee | (piece >> 1) & 0x7777 | piece << 4 | piece >> 4) & pixels;
        if grown == piece {
            return piece;
        }
        piece = grown;
    }
}
