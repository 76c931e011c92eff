//! Taps, the one sort of object in a `textbook` scene.

use super::picture::Picture;
use crate::geometry::{Rect, Size};
use crate::scene::{Coverage, Limits, Pulse, Reader};
use crate::world::{Cost, Object};

pub(super) struct Source {
    /// Density per second.
    pub rate: f32,
    pub velocity: Option<[f32; 2]>,
    pub pulse: Pulse,
    /// The inner cells that it feeds.
    pub cells: Vec<(usize, usize)>,
}

impl Source {
    pub fn read(reader: &mut Reader, object: &mut Object) {
        object.read_shape(reader).read_switch(reader).set_detail(Self {
            rate: reader.about("Density per second.").number("rate", 1.0, Limits(0.0, 1000.0)),
            velocity: reader.velocity(),
            pulse: Pulse::read(reader),
            cells: Vec::new(),
        });
    }

    /// It lists the cells under it.
    pub fn cost(source: &Object, size: Size, [side, ..]: [usize; 3]) -> Cost {
        let bounds = source.shape.bounds(size, size.rect());
        let cells = |pixels: usize| (pixels * side / size.width.min(size.height) + 2).min(side);
        Cost::each(cells(bounds.width()) * cells(bounds.rows().len()), 8, 8)
    }

    /// Finds the inner cells that any part of the shape lies on.
    pub fn place(source: &mut Object, picture: &Picture, n: usize) {
        let Coverage { rect, data } = source.shape.coverage(picture.size, picture.size.rect());
        let corner = |x: usize, y: usize| {
            picture.to_cells([x as f32 / picture.size.width as f32, y as f32 / picture.size.height as f32])
        };
        let inner = Rect { left: 1, top: 1, right: n + 1, bottom: n + 1 };
        let near = inner.around(corner(rect.left, rect.top), corner(rect.right, rect.bottom), 1.0);
        let cells = &mut source.detail_mut::<Self>().cells;
        cells.clear();
        for j in near.rows() {
            for i in near.columns() {
                let (x, y) = (i as f32, j as f32);
                let cell = rect.around(picture.to_pixels(x, y), picture.to_pixels(x + 1.0, y + 1.0), 0.0);
                let covers_row = |y: usize| {
                    let row = &data[(y - rect.top) * rect.width() + cell.left - rect.left..][..cell.width()];
                    row.iter().any(|&cover| cover > 0)
                };
                if cell.area() > 0 && cell.rows().any(covers_row) {
                    cells.push((i, j));
                }
            }
        }
    }
}
