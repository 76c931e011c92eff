//! Taps, the one sort of object in a `textbook` scene.

use super::picture::Picture;
use crate::error::Result;
use crate::scene::{Coverage, Limits, Shape, read_objects};
use crate::value::Value;

pub(super) struct Source {
    /// Density per second.
    pub rate: f32,
    pub velocity: Option<[f32; 2]>,
    /// In seconds. 0 runs without a break.
    pulse: f32,
    shape: Shape,
    /// The inner cells that it feeds.
    pub cells: Vec<(usize, usize)>,
}

impl Source {
    /// The sources that are on, not yet placed.
    pub fn read_all(objects: &[Value]) -> Result<Vec<Self>> {
        let mut sources = Vec::new();
        read_objects(objects, &["source"], &mut |reader, _, _| {
            let shape = Shape::read(reader);
            let rate = reader.number("rate", 1.0, Limits(0.0, 1000.0));
            let velocity = reader.velocity();
            let pulse = reader.number("pulse", 0.0, Limits(0.0, 3600.0));
            if reader.flag("on", true) {
                sources.push(Self { rate, velocity, pulse, shape, cells: Vec::new() });
            }
        })?;
        Ok(sources)
    }

    /// A source with a pulse puffs: it runs for the first third of each.
    pub fn runs_at(&self, time: f64) -> bool {
        self.pulse == 0.0 || (time / f64::from(self.pulse)).fract() < 1.0 / 3.0
    }

    /// Finds the inner cells that any part of the shape lies on.
    pub fn place(&mut self, picture: &Picture, n: usize) {
        let Coverage { rect, data } = self.shape.coverage(picture.size, picture.size.rect());
        self.cells.clear();
        for j in 1..=n {
            for i in 1..=n {
                let (x, y) = (i as f32, j as f32);
                let cell = rect.around(picture.to_pixels(x, y), picture.to_pixels(x + 1.0, y + 1.0), 0.0);
                let covers_row = |y: usize| {
                    let row = &data[(y - rect.top) * rect.width() + cell.left - rect.left..][..cell.width()];
                    row.iter().any(|&cover| cover > 0)
                };
                if cell.area() > 0 && cell.rows().any(covers_row) {
                    self.cells.push((i, j));
                }
            }
        }
    }
}
