//! Draws the walls over the fluid.

use crate::color::Color;
use crate::geometry::Size;
use crate::scene::Coverage;
use crate::world::Walls;

pub(super) fn draw_walls(frame: &mut [u32], size: Size, walls: &Walls, default: Color) {
    let rect = walls.visible_bounds(default);
    for y in rect.rows() {
        let (mut pixel, end) = (y * size.width + rect.left, y * size.width + rect.right);
        while pixel < end {
            if walls.coverage[pixel..end].first_chunk() == Some(&[0; 8]) {
                pixel += 8;
                continue;
            }
            let (cover, color) = (walls.coverage[pixel], walls.color(pixel, default));
            if cover == 255 && color.0[3] == 255 {
                frame[pixel] = color.pixel();
            } else if cover > 0 && color.0[3] > 0 {
                // A solid pixel holds no ink, so what shows past its edge is taken from the free pixel beside it.
                let beside = [pixel + 1, pixel + size.width, pixel.wrapping_sub(1), pixel.wrapping_sub(size.width)];
                let is_free = |other: &usize| walls.coverage.get(*other).is_some_and(|&cover| cover < Coverage::INSIDE);
                let behind = beside.into_iter().find(is_free).filter(|_| (Coverage::INSIDE..255).contains(&cover));
                frame[pixel] = color.over(frame[behind.unwrap_or(pixel)], cover);
            }
            pixel += 1;
        }
    }
}
