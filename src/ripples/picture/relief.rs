//! The surface's heights and slopes, over the picture and a rim around it.

use super::spline::{Map, Samples};
use crate::geometry::Size;
use crate::grid::sweep;
use crate::ripples::basin::Basin;
use crate::ripples::layout::Axis;
use crate::ripples::surface::Surface;
use wide::f32x4;

/// In cells. Light that falls this far outside the picture can be bent into it.
pub(super) const RIM: usize = 8;
/// A real ring is faint, and is seen because the sky is far brighter than a screen can be. So slopes are drawn steeper
/// than they are, by the first of these over the second, and from about the second they level off toward the first.
pub(super) const STEEPEST: f32 = 0.55;
pub(super) const KNEE: f32 = 0.07;

#[derive(Default)]
pub(super) struct Relief {
    pub cells: Size,
    pub heights: Map,
    /// For each axis, the slope from each cell to the next. None is taken across a wall.
    pub slopes: [Map; 2],
    /// The same as they are drawn.
    pub drawn: [Map; 2],
}

/// The grid's cell for one of the map's. A closed edge is a mirror.
fn source(axis: Axis, cell: usize) -> usize {
    let cell = (cell + axis.start) as isize - RIM as isize;
    cell.max(-1 - cell).min(2 * axis.count as isize - 1 - cell).clamp(0, axis.count as isize - 1) as usize
}

impl Relief {
    #[inline(never)]
    pub fn survey(&mut self, basin: &Basin, surface: &Surface) {
        let (layout, [across, down]) = (basin.layout, basin.layout.axes);
        let (width, height) = ((across.inner + 2 * RIM + 4).next_multiple_of(4), down.inner + 2 * RIM);
        self.cells = layout.cells;
        self.heights.reshape(width, height + 1);
        for (y, row) in self.heights.values.chunks_exact_mut(width).enumerate() {
            let (start, inner) = (layout.index(0, source(down, y)), across.inner / 4);
            let shift = (start + across.start) as isize;
            sweep!((0, inner); [out = &mut row[RIM..]]; [height = &surface.heights, shift; velocity = &surface.velocity, shift] { [height - velocity * surface.lead] });
            (0..RIM).chain(RIM + 4 * inner..width).for_each(|x| row[x] = surface.height(start + source(across, x)));
        }
        let (heights, scale) = (&self.heights.values, layout.scale());
        for (slopes, step) in self.slopes.iter_mut().zip([1, width as isize]) {
            slopes.reshape(width, height);
            sweep!((0, width * height / 4); [out = &mut slopes.values]; [own = heights, 0; next = heights, step] { [(next - own) * scale] });
        }
        let is_wall = |x: usize, y: usize| basin.labels[layout.index(source(across, x), source(down, y))] == 0;
        let mut level = |x: usize, y: usize| {
            for (slopes, step) in self.slopes.iter_mut().zip([1, width]).filter(|_| x < width && y < height) {
                (slopes.values[y * width + x], slopes.values[(y * width + x).saturating_sub(step)]) = (0.0, 0.0);
            }
        };
        for shore in basin.shores.iter().filter(|shore| basin.labels[shore.index] == 0) {
            let (x, y) = ((shore.index - 4) % layout.stride, (shore.index - 4) / layout.stride - 1);
            level((x + RIM).wrapping_sub(across.start), (y + RIM).wrapping_sub(down.start));
        }
        // The walls in a mirror.
        for y in (0..height).take_while(|_| !basin.shores.is_empty()) {
            let inner = if (RIM..height - RIM).contains(&y) { across.inner } else { 0 };
            (0..RIM).chain(RIM + inner..width).filter(|&x| is_wall(x, y)).for_each(|x| level(x, y));
        }
    }

    /// Finds `drawn`. A slope levels off by its whole steepness, so the one across it is the mean of the four nearest.
    #[inline(never)]
    pub fn exaggerate(&mut self) {
        let (width, height) = (self.slopes[0].width, self.slopes[0].height);
        let (steepest, knee) = std::hint::black_box((f32x4::splat(STEEPEST), f32x4::splat(KNEE * KNEE)));
        for (axis, drawn) in self.drawn.iter_mut().enumerate() {
            let (along, aside) = [(1, width as isize), (width as isize, 1)][axis];
            let (own, other) = (&self.slopes[axis].values, &self.slopes[1 - axis].values);
            drawn.reshape(width, height);
            sweep!((width, width * (height - 2) / 4); [out = &mut drawn.values]; [slope = own, 0; first = other, 0; second = other, along; third = other, -aside; fourth = other, along - aside] {
                let other = ((first + second) + (third + fourth)) * 0.25;
                [slope * steepest / (slope * slope + other * other + knee).sqrt()]
            });
        }
    }

    /// Where the pixels of an image of the picture lie in the heights, or in the slopes along an axis. The image has `rim`
    /// more of them on each side.
    pub fn samples(&self, image: Size, rim: usize, slope_axis: Option<usize>) -> [Samples; 2] {
        [(0, self.cells.width, image.width), (1, self.cells.height, image.height)].map(|(axis, cells, pixels)| {
            let (step, centre) = (cells as f32 / pixels as f32, if slope_axis == Some(axis) { 1.0 } else { 0.5 });
            Samples { first: (0.5 - rim as f32) * step + RIM as f32 - centre, step, count: pixels + 2 * rim }
        })
    }
}
