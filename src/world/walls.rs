//! The walls of a flat scene, pixel by pixel. Later walls cover or erase earlier ones.

use super::{Change, Key, Objects, Tiles};
use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::scene::{Coverage, Shape};

pub(crate) struct Walls {
    pub size: Size,
    /// For each pixel, from 0 to 255. A pixel is solid from [`Coverage::INSIDE`].
    pub coverage: Vec<u8>,
    /// For each pixel with any coverage, the slot of the wall that shows there.
    shown: Vec<u16>,
    /// By slot: the box of each wall that builds, and its colour.
    built: Vec<(Rect, Option<Color>)>,
    tiles: Tiles,
    coverage_of: fn(&Shape, Size, Rect) -> Coverage,
}

impl Walls {
    pub fn new(size: Size) -> Self {
        let (coverage, tiles) = (vec![0; size.area()], Tiles::new(size));
        Self { size, coverage, shown: Vec::new(), built: Vec::new(), tiles, coverage_of: Shape::coverage }
    }

    /// For a picture that no fluid has to be kept out of.
    pub fn for_show(size: Size) -> Self {
        Self { coverage_of: Shape::smooth_coverage, ..Self::new(size) }
    }

    #[inline(always)]
    pub fn is_solid(&self, pixel: usize) -> bool {
        self.coverage[pixel] >= Coverage::INSIDE
    }

    /// The colour of the wall at a pixel that has any coverage.
    #[inline(always)]
    pub fn color(&self, pixel: usize, default: Color) -> Color {
        self.built[usize::from(self.shown[pixel])].1.unwrap_or(default)
    }

    /// Whether a wall is the one that shows at a pixel.
    pub fn shows(&self, wall: Key, pixel: usize) -> bool {
        self.coverage[pixel] > 0 && usize::from(self.shown[pixel]) == wall.slot()
    }

    /// A box around the walls that can be seen, if those that state no colour have `default`.
    pub fn visible_bounds(&self, default: Color) -> Rect {
        let visible = self.built.iter().filter(|(_, color)| color.unwrap_or(default).0[3] > 0);
        visible.fold(Rect::default(), |bounds, &(rect, _)| bounds.union(rect))
    }

    /// A box around them all.
    pub fn bounds(&self) -> Rect {
        self.built.iter().fold(Rect::default(), |bounds, &(rect, _)| bounds.union(rect))
    }

    /// The field `walls`.
    pub fn solid_field(&self) -> Vec<u8> {
        self.coverage.iter().map(|&cover| u8::from(cover >= Coverage::INSIDE)).collect()
    }

    /// Redraws the pixels that some changes can touch, and returns a box around them, which can be empty.
    #[inline(never)]
    pub fn apply_changes(&mut self, objects: &Objects, changes: &[Change]) -> Rect {
        let mut dirty = Rect::default();
        for Change { key, old, .. } in changes {
            let walls = [old.as_ref(), objects.get(*key)].map(|object| object.filter(|object| object.is_wall()));
            let [before, after] = walls.map(|wall| wall.map(|wall| (&wall.shape, wall.progress.on, wall.color)));
            if before != after {
                let (rect, erases, color) = after.map_or_else(Default::default, |(shape, erases, color)| {
                    (shape.bounds(self.size, self.size.rect()), erases, color)
                });
                dirty = dirty.union(self.tiles.place(*key, rect));
                self.built.resize(self.built.len().max(key.slot() + 1), Default::default());
                self.built[key.slot()] = (if erases { Rect::default() } else { rect }, color);
                self.shown.resize(self.size.area(), 0);
            }
        }
        self.draw(objects, dirty);
        dirty
    }

    fn draw(&mut self, objects: &Objects, dirty: Rect) {
        let width = self.size.width;
        for y in dirty.rows() {
            self.coverage[y * width..][dirty.columns()].fill(0);
        }
        for wall in objects.among(&self.tiles.overlapping(dirty)) {
            let drawn = (self.coverage_of)(&wall.shape, self.size, dirty);
            for y in drawn.rect.rows() {
                for (&cover, pixel) in drawn.row(y).iter().zip(y * width + drawn.rect.left..) {
                    if wall.progress.on {
                        self.coverage[pixel] = self.coverage[pixel].min(255 - cover);
                    } else if cover > 0 && cover >= self.coverage[pixel] {
                        (self.coverage[pixel], self.shown[pixel]) = (cover, wall.key.slot() as u16);
                    }
                }
            }
        }
    }
}
