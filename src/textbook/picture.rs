//! Draws the grid: large square cells, density as brightness, and an arrow in each cell.

use super::fluid::Fluid;
use super::options::Options;
use crate::color::Color;
use crate::geometry::{Segment, Size};
use crate::math::clamp;

const ARROW_COLOR: Color = Color::opaque(0xffb84d);
/// In pixels. Smaller cells have no room for an outline or an arrow.
const ROOMY_CELL: f32 = 7.0;

/// The grid fills the largest square in the middle of the picture.
pub(super) struct Picture {
    pub size: Size,
    /// The grid's top left corner and a cell's side, in pixels.
    corner: [f32; 2],
    cell: f32,
    pixels: Vec<u32>,
}

impl Picture {
    pub fn new(size: Size, n: usize) -> Self {
        let side = size.width.min(size.height);
        let corner = [((size.width - side) / 2) as f32, ((size.height - side) / 2) as f32];
        Self { size, corner, cell: side as f32 / (n + 2) as f32, pixels: vec![0; size.area()] }
    }

    /// From fractions of the picture to cells, where cell `i` reaches from `i` to `i + 1`.
    pub fn to_cells(&self, point: [f32; 2]) -> [f32; 2] {
        let [x, y] = self.size.to_pixels(point);
        [(x - self.corner[0]) / self.cell, (y - self.corner[1]) / self.cell]
    }

    /// From cells to pixels.
    pub fn to_pixels(&self, i: f32, j: f32) -> [f32; 2] {
        [self.corner[0] + i * self.cell, self.corner[1] + j * self.cell]
    }

    pub fn cells_per_height(&self) -> f32 {
        self.size.height as f32 / self.cell
    }

    pub fn draw(&mut self, fluid: &Fluid, options: &Options) -> &[u32] {
        let (n, common) = (fluid.density.n, &options.common);
        let roomy = self.cell >= ROOMY_CELL;
        // Outlines are as solid as the background, so an empty box on a transparent one leaves the page clear.
        let outline_share = 0.3 * f32::from(common.background.0[3]) / 255.0;
        let background = common.background.pixel();
        let outline = over(common.wall_color, outline_share, background);
        self.pixels.fill(background);
        for j in 0..n + 2 {
            for i in 0..n + 2 {
                let in_ring = i == 0 || j == 0 || i > n || j > n;
                // The square root keeps thin smoke visible.
                let brightness = clamp(fluid.density[(i, j)], 0.0, 1.0).sqrt();
                let color = if in_ring {
                    over(common.colors[0], 0.3 * brightness, over(common.wall_color, 1.0, background))
                } else {
                    over(common.colors[0], brightness, background)
                };
                self.fill_cell(i, j, color, if roomy { outline } else { color });
                let (u, v) = (fluid.u[(i, j)], fluid.v[(i, j)]);
                if roomy && options.arrows && u.abs() + v.abs() > 1e-3 {
                    self.draw_arrow(i, j, u, v);
                }
            }
        }
        &self.pixels
    }

    fn fill_cell(&mut self, i: usize, j: usize, color: u32, outline: u32) {
        let [left, top] = self.to_pixels(i as f32, j as f32);
        let [right, bottom] = self.to_pixels(i as f32 + 1.0, j as f32 + 1.0);
        let rect = self.size.rect().around([left.round(), top.round()], [right.round(), bottom.round()], 0.0);
        for y in rect.rows() {
            let row = &mut self.pixels[y * self.size.width..][rect.columns()];
            row.fill(if y == rect.top { outline } else { color });
            if let Some(first) = row.first_mut() {
                *first = outline;
            }
        }
    }

    /// The arrow grows with the speed, but ever more slowly, so that it stays inside its cell.
    fn draw_arrow(&mut self, i: usize, j: usize, u: f32, v: f32) {
        let speed = (u * u + v * v).sqrt();
        let scale = 0.42 * self.cell / (speed + 0.18);
        let (run, rise) = (u * scale, v * scale);
        let [x, y] = self.to_pixels(i as f32 + 0.5, j as f32 + 0.5);
        // The shaft and two barbs all end at the tip.
        for (along, aside) in [(-1.0, 0.0), (0.3, 0.45), (0.3, -0.45)] {
            let from = [x + along * run + aside * rise, y + along * rise - aside * run];
            self.draw_line(Segment { from, to: [x + run, y + rise] }, clamp(speed * 40.0, 0.0, 1.0));
        }
    }

    fn draw_line(&mut self, line: Segment, strength: f32) {
        let reach = 0.5 + self.cell / 32.0;
        let rect = self.size.rect().around(line.from, line.to, reach);
        for row in rect.rows() {
            for column in line.columns_near(row, reach, rect) {
                let cover = reach - line.distance_squared(column as f32 + 0.5, row as f32 + 0.5).sqrt();
                if cover * strength > 0.0 {
                    let pixel = &mut self.pixels[row * self.size.width + column];
                    *pixel = over(ARROW_COLOR, cover.min(1.0) * strength, *pixel);
                }
            }
        }
    }
}

/// A `share` of a colour, from 0 to 1, laid over a pixel.
fn over(color: Color, share: f32, pixel: u32) -> u32 {
    color.over(pixel, (share * 255.0 + 0.5) as u8)
}
