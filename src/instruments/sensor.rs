//! The object `sensor`, and the part of the grid that it watches.

use crate::geometry::Rect;
use crate::grid::Grid;
use crate::scene::{Coverage, Limits, Reader};
use crate::world::{Object, Objects, Role, Walls};
use std::cell::OnceCell;

pub(crate) struct Sensor {
    pub threshold: f32,
    zone: OnceCell<Zone>,
}

/// The part of a cell that a sensor covers and no wall does.
#[derive(Clone, Copy, Default)]
pub(crate) struct Patch {
    pub cell: usize,
    /// In the grid's pixels.
    pub area: f32,
    pub centre: [f32; 2],
}

/// A sensor's shape on the pixels of a grid.
pub(crate) struct Zone {
    pub grid: Grid,
    pub coverage: Coverage,
    pub patches: Vec<Patch>,
    /// Of all that walls leave of it, in heights².
    pub area: f32,
}

impl Sensor {
    pub fn read(reader: &mut Reader, sensor: &mut Object) {
        sensor.read_shape(reader).set_detail(Self {
            threshold: reader.about("The share at which the element tells of it.").number(
                "threshold",
                0.5,
                Limits::UNIT,
            ),
            zone: OnceCell::new(),
        });
    }

    pub fn zone<'a>(sensor: &'a Object, grid: Grid, walls: &Walls) -> &'a Zone {
        sensor.detail::<Self>().zone.get_or_init(|| Zone::new(sensor, grid, walls))
    }

    /// The walls have changed within the pixels `dirty`, or the grid has.
    #[inline(never)]
    pub fn outdate(objects: &mut Objects, grid: Grid, dirty: Rect) {
        objects.each_mut(Role::Sensor, &mut |sensor| {
            let is_touched = sensor.shape.bounds(grid.picture, dirty).area() > 0;
            let zone = &mut sensor.detail_mut::<Self>().zone;
            if is_touched || zone.get().is_some_and(|zone| zone.grid != grid) {
                zone.take();
            }
        });
    }
}

impl Zone {
    #[inline(never)]
    fn new(sensor: &Object, grid: Grid, walls: &Walls) -> Self {
        let coverage = sensor.shape.coverage(grid.picture, grid.picture.rect());
        let cells = grid.cells_near(coverage.rect, 1.0);
        let (mut patches, mut area) = (vec![Patch::default(); cells.area()], 0.0);
        for (pixel, &cover) in coverage.rect.indices(grid.picture.width).zip(&coverage.data) {
            let point = [pixel % grid.picture.width, pixel / grid.picture.width].map(|at| at as f32 + 0.5);
            let [x, y] = grid.cell_at(point);
            let share = f32::from(cover.min(255 - walls.coverage[pixel])) / 255.0;
            let patch = &mut patches[(y - cells.top) * cells.width() + x - cells.left];
            let centre = [0, 1].map(|axis| patch.centre[axis] + point[axis] * share);
            *patch = Patch { cell: grid.index(x, y), area: patch.area + share, centre };
        }
        patches.retain(|patch| patch.area > 0.0);
        for patch in &mut patches {
            patch.centre = patch.centre.map(|sum| sum / patch.area);
            area += f64::from(patch.area);
        }
        Self { grid, coverage, patches, area: area as f32 / grid.picture.height.pow(2) as f32 }
    }

    /// How full a volume makes it.
    pub fn share(&self, volume: f32) -> f32 {
        if self.area > 0.0 { (volume / self.area).min(1.0) } else { 0.0 }
    }

    /// Of what `value` gives for each patch, where that is a number.
    pub fn mean(&self, value: impl Fn(&Patch) -> f32) -> f32 {
        let (mut sum, mut area) = (0.0, 1e-9);
        for patch in &self.patches {
            let value = value(patch);
            if !value.is_nan() {
                (sum, area) = (sum + f64::from(value * patch.area), area + f64::from(patch.area));
            }
        }
        (sum / area) as f32
    }

    /// Whether a point in fractions of the picture is in it.
    pub fn holds(&self, point: [f32; 2]) -> bool {
        let [x, y] = self.grid.picture.to_pixels(point);
        x >= 0.0 && y >= 0.0 && self.coverage.contains(x as usize, y as usize)
    }

    /// Whether it is within `margin` heights of it.
    pub fn is_near(&self, point: [f32; 2], margin: f32) -> bool {
        let size = self.grid.picture;
        self.coverage.greatest_near(size.to_pixels(point), margin * size.height as f32) >= Coverage::INSIDE
    }
}
