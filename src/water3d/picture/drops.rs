//! Falling voxels, drawn as streaks that run together into a stream.

use super::{Painter, lit};
use crate::simd::mix;
use crate::view3d::camera::corner;
use crate::view3d::canvas::Vertex;
use crate::view3d::lanes;
use crate::water3d::grid::{FALLS, FLASH, WALL, WATER, is_water};
use wide::u8x16;

/// Visits the water that has fallen for two ticks or more, which has the higher bit of `FALLS`.
#[inline(never)]
pub(super) fn each_drop(cells: &[u8], mut visit: impl FnMut(usize)) {
    const BITS: u8x16 = u8x16::splat(WALL | 2);
    const FALLING: u8x16 = u8x16::splat(WATER | 2);
    let falling_in = |bytes: [u8; 16]| (u8x16::new(bytes) & BITS).simd_eq(FALLING);
    for (block, &[a, b, c, d]) in cells.as_chunks().0.as_chunks().0.iter().enumerate() {
        if (falling_in(a) | falling_in(b) | falling_in(c) | falling_in(d)).any() {
            (64 * block..64 * block + 64).filter(|&index| cells[index] & (WALL | 2) == WATER | 2).for_each(&mut visit);
        }
    }
}

impl Painter<'_> {
    #[inline(never)]
    pub(super) fn drop(&mut self, index: usize) {
        let (grid, camera) = (self.grid, self.camera);
        let [_, layer, row] = grid.strides;
        let wet = |index: usize| f32::from(u8::from(is_water(grid.cells[index])));
        let (left, right, near, far) = (wet(index - 1), wet(index + 1), wet(index - row), wet(index + row));
        let crowd = left + right + near + far;
        if crowd + wet(index - layer) == 5.0 {
            return;
        }
        // A scatter that stays with the place, so that streams do not show the grid.
        let scatter = (index as u32).wrapping_mul(0x9e37_79b1);
        let offset = |shift: u32| (scatter >> shift & 255) as f32 / 400.0 + 0.18;
        let centre = corner(grid.voxel(index)) + lanes(offset(24), offset(8), offset(16), 0.0);
        let centre = camera.project(centre);

        // The side of a stream that is open to the light is brighter.
        let [light_x, _, light_z, _] = self.light.to_array();
        let light = 1.0 + 0.2 * ((left - right) * light_x + (near - far) * light_z);
        let state = grid.cells[index];
        let paint = lit(mix(self.palette.of_state(state | FALLS), self.palette.shallow, 0.08 * crowd), light);

        let scale = camera.scale * centre.to_array()[2];
        // A flash is a thin glint in the stream, and a crowded voxel its body.
        let width = scale * if state & FLASH == 0 { 0.42 + 0.2 * crowd } else { 0.26 };
        let length = scale * (0.3 + 2.2 * camera.down.to_array()[1]);
        let vertex = |x: f32, y: f32, strength: f32| Vertex {
            place: centre + lanes(x * width, y * length, 0.0, 0.0),
            paint: paint * strength,
        };
        let corners =
            [vertex(-0.6, -1.7, 0.0), vertex(0.6, -1.7, 0.0), vertex(1.0, 0.5, 0.85), vertex(-1.0, 0.5, 0.85)];
        self.canvas.quad(&corners[0], &corners[1], &corners[2], &corners[3], (0.9 * width).max(1.0));
    }
}
