//! Standing water. Its voxels would look like noise, so each floor's depths are smoothed into a lit surface.

use super::super::grid::{FALLS, FLASH, Grid, SLID, WALL, WATER};
use super::camera::{dot, vector};
use super::canvas::Vertex;
use super::lanes::{Lanes, lanes};
use super::scenery::Floor;
use super::sheet::Sheet;
use super::{Painter, lit, mix};
use crate::math::clamp;
use bytemuck::cast;
use wide::u8x16;

/// The weight of a column that reaches a ceiling, and so says nothing about the surface beside it.
const CAPPED: f32 = 1e-3;
/// Below this depth in voxels a film is too faint to draw.
pub(super) const FAINTEST: f32 = 0.02;

impl Painter<'_> {
    /// `time` moves the ripples, which are only drawn: the rule itself has no waves.
    #[inline(never)]
    pub(super) fn pool(&mut self, floor: &Floor, sheet: &mut Sheet, time: f64) {
        if !measure(self.grid, floor, sheet) {
            return;
        }
        // Depth, foam, sliding water. The fourth lane is the weight, which stays.
        sheet.blur(lanes(0.5, 0.4, 0.5, 0.0));
        sheet.blur(lanes(0.5, 0.0, 0.5, 0.0));
        self.shade_surface(floor, sheet, time);
        let Sheet { width, samples, vertices } = sheet;
        let (width, [left, _, near]) = (*width, floor.region.low);
        for row in 1..samples.len() / width - 1 {
            for column in 1..width - 1 {
                let index = row * width + column;
                let depth = samples[index].to_array()[0];
                if depth < FAINTEST {
                    continue;
                }
                let (near_pair, far_pair) = (&vertices[index..][..2], &vertices[index + width..][..2]);
                self.canvas.patch(&near_pair[0], &near_pair[1], &far_pair[1], &far_pair[0]);
                let (x, z) = ((left + column as i32 - 1) as f32, (near + row as i32 - 1) as f32);
                self.shadows.add_water(x, z, depth);
                let weight = |index: usize| samples[index].to_array()[3];
                if weight(index - width) * weight(index + 1) * weight(index + width) * weight(index - 1) > 0.0 {
                    continue;
                }
                let ring = [&near_pair[0], &near_pair[1], &far_pair[1], &far_pair[0]];
                for (side, beyond) in [index - width, index + 1, index + width, index - 1].into_iter().enumerate() {
                    if weight(beyond) == 0.0 {
                        let foot = vector(x, floor.region.high[1] as f32, z);
                        self.pool_side([ring[side], ring[(side + 1) % 4]], side, foot, depth);
                    }
                }
            }
        }
    }

    /// The water that lies against one side of a column: near, right, far or left.
    #[inline(never)]
    fn pool_side(&mut self, tops: [&Vertex; 2], side: usize, first_foot: Lanes, depth: f32) {
        let foot = |corner: usize| first_foot + vector(((corner + 1) >> 1 & 1) as f32, 0.0, (corner >> 1 & 1) as f32);
        let normal = foot(side) - foot(side + 3);
        let strength = clamp(depth, 0.0, 1.0);
        let matt =
            |top: &Vertex, paint: Lanes| Vertex { place: top.place * vector(1.0, 1.0, 1.0), paint: paint * strength };
        if dot(normal, self.camera.eye - foot(side)) > 0.0 {
            let light = 0.78 + 0.3 * dot(normal, self.light);
            let upper = lit(mix(self.palette.shallow, self.palette.rest, 0.5), light) * 0.72;
            let lower = mix(upper, lit(self.palette.deep, light) * 0.86, depth / (depth + 6.0));
            // A little of the surface's light carries down, as shafts.
            let top = |top: &Vertex| matt(top, mix(upper, top.paint, 0.3));
            let low = |corner| Vertex { place: self.camera.project(foot(corner)), paint: lower * strength };
            self.canvas.quad(&top(tops[0]), &top(tops[1]), &low(side + 1), &low(side), 0.0);
        }
        let waterline = self.palette.sky * 0.6;
        self.canvas.line(matt(tops[0], waterline), matt(tops[1], waterline), self.line_width);
    }
}

/// Fills the sheet with a floor's columns, inside a border of absent samples. Says whether there is any water.
#[inline(never)]
fn measure(grid: &Grid, floor: &Floor, sheet: &mut Sheet) -> bool {
    let width = floor.region.length(0) as usize;
    sheet.reset(width + 2, floor.region.length(2) as usize + 2, 0.0);
    let (first, mut any_water) = (grid.index(floor.region.low), false);
    for (row, holds) in floor.holds.chunks_exact(width).enumerate() {
        for (chunk, holds) in holds.chunks(16).enumerate() {
            let [depths, tops, capped] = climb(grid, first + row * grid.strides[2] + 16 * chunk);
            let samples = &mut sheet.samples[(row + 1) * (width + 2) + 1 + 16 * chunk..];
            for (lane, (sample, &holds)) in samples.iter_mut().zip(holds).take(16).enumerate() {
                if holds {
                    let flag = |bit: u8| f32::from(u8::from(tops[lane] & bit != 0));
                    let weight = if capped[lane] == 0 { 1.0 } else { CAPPED };
                    *sample = lanes(depths[lane].into(), flag(FLASH), flag(SLID), weight);
                    any_water |= depths[lane] > 0;
                }
            }
        }
    }
    any_water
}

/// Climbs 16 columns. For each: its voxels of standing water, the top one's state, and whether a wall caps it.
/// A column ends at a wall, or after three voxels in a row without standing water. Fewer are bubbles.
#[inline(always)]
fn climb(grid: &Grid, mut index: usize) -> [[u8; 16]; 3] {
    const WALLS: u8x16 = u8x16::splat(WALL);
    const WATERS: u8x16 = u8x16::splat(WATER);
    const FREE_FALL: u8x16 = u8x16::splat(FALLS);
    const FLASHES: u8x16 = u8x16::splat(FLASH);
    let (mut depths, mut tops, mut capped) = (u8x16::ZERO, u8x16::ZERO, u8x16::ZERO);
    let (mut going, mut last, mut before_last) = (!u8x16::ZERO, !u8x16::ZERO, !u8x16::ZERO);
    while let Some(&cells) = grid.cells.get(index..).and_then(<[u8]>::first_chunk).filter(|_| going.any()) {
        let cells = u8x16::new(cells);
        let (wall, water) = ((cells & WALLS).simd_eq(WALLS) & going, (cells & WALLS).simd_eq(WATERS) & going);
        let standing = water & !(cells & FREE_FALL).simd_eq(FREE_FALL);
        depths = depths.saturating_add(u8x16::ZERO - standing);
        // Water that is about to land makes foam too.
        tops = standing.select(cells, tops | (water & FLASHES));
        capped |= wall & last;
        going &= !wall & (standing | last | before_last);
        (last, before_last) = (standing, last);
        index = index.wrapping_sub(grid.strides[1]);
    }
    [cast(depths), cast(tops), cast(capped)]
}
