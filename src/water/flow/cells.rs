//! The pressure grid: cells of 4×4 pixels, cut to fit the walls.
//!
//! A cell owns its largest connected piece of open pixels. Its other pieces go to a neighbour that they touch, so
//! the two sides of a thin wall never share a cell. A ring of empty cells surrounds the picture.

use super::apertures::passage;
use crate::geometry::{Rect, Size};
use crate::grid::{Clearance, Pieces};
use crate::water::grid::{Grid, WALL};
use crate::water::objects::Drain;
use crate::world::{Objects, Tiles};
use wide::f32x4;

pub(super) const SIDE: usize = 4;
pub(super) const AREA: f32 = (SIDE * SIDE) as f32;
/// The owner of a pixel whose piece touches no cell's main piece. It is a corner of the ring, which is never fluid.
pub(super) const NO_CELL: usize = 0;

/// The most pixels in a sliver.
const SLIVER: u32 = 4;
const WHOLE: u16 = u16::MAX;
/// In cells: more than any particle goes in a tick.
const FARTHEST: u8 = 8;
/// In cells: how far from a changed pixel a cell's capacity or faces can change.
const REACH: usize = 6;
/// A spot is a pixel's row times this, plus its column, both counted from the cell to the upper left of its owner.
pub(super) const SPAN: usize = 16;

pub(super) struct Cells {
    pub size: Size,
    /// How many pixels each cell owns.
    pub capacity: Vec<u8>,
    /// The open share of each cell's left, right, top and bottom face.
    pub open: Vec<f32x4>,
    /// How many cells away the nearest one with a wall or a drain is.
    pub clearance: Clearance,
    is_obstructed: Vec<u8>,
    /// The cells that are being measured.
    stale: Rect,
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
            clearance: Clearance(vec![0; size.area()]),
            is_obstructed: vec![1; size.area()],
            stale: Rect::default(),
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

    /// The cells within `margin` cells of a box of pixels, the ring included.
    fn near(&self, Rect { left, top, right, bottom }: Rect, margin: usize) -> Rect {
        let cells = Rect {
            left: left / SIDE + 1,
            top: top / SIDE + 1,
            right: right.div_ceil(SIDE) + 1,
            bottom: bottom.div_ceil(SIDE) + 1,
        };
        self.size.rect().around_rect(cells, margin as f32)
    }

    /// Visits those of them that are not in the ring.
    #[inline(never)]
    fn each_near(&mut self, pixels: Rect, margin: usize, visit: &mut dyn FnMut(&mut Self, usize)) {
        let (near, Size { width, height }) = (self.near(pixels, margin), self.size);
        for y in near.top.max(1)..near.bottom.min(height - 1) {
            (near.left.max(1)..near.right.min(width - 1)).for_each(|x| visit(self, y * width + x));
        }
    }

    /// Applies a change to the walls, the edges or the drains within `dirty`.
    #[inline(never)]
    pub fn fit(&mut self, grid: &Grid, dirty: Rect, objects: &Objects, drains: &Tiles) {
        // Each stage reads the neighbours' results of the one before, so it reaches a cell further.
        let pieces = &mut Pieces::default();
        self.each_near(dirty, 0, &mut |cells, cell| cells.find_largest(grid, cell, pieces));
        self.each_near(dirty, 1, &mut Self::dissolve_sliver);
        self.each_near(dirty, 2, &mut |cells, cell| cells.share_out(grid, cell, pieces));

        self.stale = self.near(dirty, REACH);
        for y in self.stale.rows() {
            for cell in self.stale.columns().map(|x| y * self.size.width + x) {
                (self.capacity[cell], self.open[cell]) = (0, f32x4::ZERO);
                self.is_obstructed[cell] = u8::from(self.pieces[cell] != WHOLE);
            }
        }
        let around = grid.size.rect().around_rect(dirty, ((REACH + 2) * SIDE) as f32);
        for drain in objects.among(&drains.overlapping(around)) {
            for &place in drain.detail::<Drain>().0.iter().filter(|&&place| grid.pixels[place as usize] & WALL == 0) {
                let cell = self.owner(place as usize);
                self.is_obstructed[cell] = 1;
                // Room that can never be filled makes the cell air, so the water's whole head drives it in.
                self.add_capacity(cell, if drain.links[0].is_none() && self.capacity[cell] < 64 { 4 } else { 0 });
            }
        }
        self.clearance.update(self.size, self.stale, FARTHEST, &self.is_obstructed);
        self.each_near(dirty, REACH + 2, &mut |cells, cell| cells.measure(grid, cell));
    }

    /// Visits a cell's connected pieces of open pixels, each as bits, with its pixels.
    fn each_piece(
        size: Size,
        grid: &Grid,
        cell: usize,
        pieces: &mut Pieces,
        visit: &mut dyn FnMut(u16, &[[usize; 2]]),
    ) {
        pieces.each(pixels_of(size, grid, cell), &|[x, y]| grid.pixels[grid.place(x, y)] & WALL == 0, &mut |pixels| {
            visit(pixels.iter().fold(0, |bits, [x, y]| bits | 1 << (y % SIDE * SIDE + x % SIDE)), pixels);
        });
    }

    fn find_largest(&mut self, grid: &Grid, cell: usize, pieces: &mut Pieces) {
        // Of two equal pieces the lower wins, so that a mirrored wall is cut in the mirrored way.
        let rank = |piece: u16| [0, 4, 8, 12].iter().fold(0, |rank, shift| rank * 32 + (piece >> shift).count_ones());
        let largest = &mut self.largest[cell];
        *largest = 0;
        Self::each_piece(self.size, grid, cell, pieces, &mut |piece, _| {
            if rank(piece) > rank(*largest) {
                *largest = piece;
            }
        });
    }

    /// One hole can empty a sliver, which would then be air at the bottom of the water. So a sliver that lies against
    /// a wall goes to the cell beside it.
    fn dissolve_sliver(&mut self, cell: usize) {
        let (piece, neighbours) = (self.largest[cell], self.neighbours(cell));
        let contacts = contacts(piece, neighbours, &self.largest);
        let adopts = |side: usize| {
            contacts[side] > 0 && contacts[side ^ 1] == 0 && self.largest[neighbours[side]].count_ones() >= 2 * SLIVER
        };
        self.pieces[cell] = if piece.count_ones() <= SLIVER && (0..4).any(adopts) { 0 } else { piece };
    }

    fn share_out(&mut self, grid: &Grid, cell: usize, pieces: &mut Pieces) {
        Self::each_piece(self.size, grid, cell, pieces, &mut |piece, pixels| {
            let corner = self.corner_owner(cell, piece);
            for &[x, y] in pixels {
                self.owners[grid.place(x, y)] = (corner + y % SIDE * SPAN + x % SIDE) as u32;
            }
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

    /// Counts the pixels that lie in a cell for their owners, and weighs the pairs that join one owner to another.
    fn measure(&mut self, grid: &Grid, cell: usize) {
        if self.clearance.0[cell] > 1 {
            self.add_capacity(cell, AREA as u8);
            self.join(cell, 1, 1.0);
            self.join(cell, 3, 1.0);
        } else if self.largest[cell] != 0 {
            let pixels = pixels_of(self.size, grid, cell);
            pixels.rows().for_each(|y| pixels.columns().for_each(|x| self.measure_pixel(grid, grid.place(x, y))));
        }
    }

    fn measure_pixel(&mut self, grid: &Grid, place: usize) {
        let cell = self.owner(place);
        if grid.pixels[place] & WALL != 0 || cell == NO_CELL {
            return;
        }
        self.add_capacity(cell, 1);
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
                self.join(cell, side, passage(|place| self.owner(place), grid, place, along, aside) / SIDE as f32);
            }
        }
    }

    fn is_stale(&self, cell: usize) -> bool {
        self.stale.rows().contains(&(cell / self.size.width))
            && self.stale.columns().contains(&(cell % self.size.width))
    }

    fn add_capacity(&mut self, cell: usize, pixels: u8) {
        self.capacity[cell] += if self.is_stale(cell) { pixels } else { 0 };
    }

    /// Opens a face further, for both of its cells.
    fn join(&mut self, cell: usize, side: usize, share: f32) {
        for (cell, side) in [(cell, side), (self.neighbours(cell)[side], side ^ 1)] {
            self.open[cell].as_mut_array()[side] += if self.is_stale(cell) { share } else { 0.0 };
        }
    }
}

/// The pixels of the picture in a cell.
fn pixels_of(cells: Size, grid: &Grid, cell: usize) -> Rect {
    let (left, top) = ((cell % cells.width - 1) * SIDE, (cell / cells.width - 1) * SIDE);
    Rect { left, top, right: grid.size.width.min(left + SIDE), bottom: grid.size.height.min(top + SIDE) }
}

/// How many of a piece's pixels touch each neighbour's piece.
#[inline(never)]
fn contacts(piece: u16, [left, right, above, below]: [usize; 4], pieces: &[u16]) -> [u32; 4] {
    let borders =
        [(pieces[left] >> 3) & 0x1111, (pieces[right] << 3) & 0x8888, pieces[above] >> 12, pieces[below] << 12];
    borders.map(|border| (border & piece).count_ones())
}
