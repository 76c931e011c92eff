//! Standing water. Its voxels would look like noise, so each floor's depths are smoothed into a lit surface.

use super::sheet::Sheet;
use super::wall_mesh::Floor;
use super::{Painter, lit};
use crate::math::clamp;
use crate::simd::{mix, rounded};
use crate::view3d::camera::{Vector, corner, dot, vector};
use crate::view3d::canvas::Vertex;
use crate::view3d::lanes;
use crate::water3d::grid::{FALLS, FLASH, Grid, SLID, WALL, WATER};
use bytemuck::cast;
use wide::{f32x4, i32x4, u8x16};

/// The weight of a column that reaches a ceiling, and so says nothing about the surface beside it.
const CAPPED: f32 = 1e-3;
/// In pixels. Smaller patches would cost more, and show nothing more.
const SMALLEST_PATCH: f32 = 2.5;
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
        // Where voxels are small on the screen a patch spans several, but never one of the floor's edges.
        let span = (SMALLEST_PATCH / self.camera.scale) as usize + 1;
        for (lines, breaks) in sheet.lines.iter_mut().zip(&floor.breaks) {
            lines.clear();
            for line in 0..=breaks.len() {
                if line % span == 0 || breaks.get(line) != Some(&false) {
                    lines.push(line + 1);
                }
            }
        }
        self.shade_surface(floor, sheet, time);

        let Sheet { width, samples, vertices, lines: [columns, rows] } = sheet;
        let origin = corner(floor.region.low) + vector(-1.0, 1.0, -1.0);
        for (row, &[near, far]) in rows.windows(2).filter_map(|pair| pair.first_chunk()).enumerate() {
            for (column, &[left, right]) in columns.windows(2).filter_map(|pair| pair.first_chunk()).enumerate() {
                let sample = |column: usize, row: usize| samples[row * *width + column].to_array();
                let depth = sample(left, near)[0];
                if depth < FAINTEST {
                    continue;
                }
                let pair = |row: usize| &vertices[row * columns.len() + column..][..2];
                let ring = [&pair(row)[0], &pair(row)[1], &pair(row + 1)[1], &pair(row + 1)[0]];
                self.canvas.patch(ring[0], ring[1], ring[2], ring[3]);
                let foot = |column: usize, row: usize| origin + vector(column as i32 as f32, 0.0, row as i32 as f32);
                self.shadows.add_water(foot(left, near), (right - left) * (far - near), depth);
                let beyond = [
                    sample(left, near - 1)[3],
                    sample(right, near)[3],
                    sample(left, far)[3],
                    sample(left - 1, near)[3],
                ];
                if beyond[0] * beyond[1] * beyond[2] * beyond[3] > 0.0 {
                    continue;
                }
                let feet = [foot(left, near), foot(right, near), foot(right, far), foot(left, far)];
                for side in (0..4).filter(|&side| beyond[side] == 0.0) {
                    let next = (side + 1) % 4;
                    self.pool_side([ring[side], ring[next]], [feet[side], feet[next]], depth);
                }
            }
        }
    }

    /// The water that lies against one side of a patch.
    #[inline(never)]
    fn pool_side(&mut self, tops: [&Vertex; 2], feet: [Vector; 2], depth: f32) {
        let [run, _, rise, _] = (feet[1] - feet[0]).fast_max(f32x4::splat(-1.0)).fast_min(f32x4::ONE).to_array();
        let normal = vector(rise, 0.0, -run);
        // Where a pool goes on over a higher or a lower floor, only a skirt is left, to close the seam.
        let beyond = (feet[0] + feet[1] + normal) * 0.5 - vector(0.0, (depth - 1.5).max(0.5), 0.0);
        let [x, y, z, _] = rounded(beyond - 0.499).to_array();
        let goes_on = self.grid.get([x, y, z]) & (WALL | FALLS) == WATER;
        let lift = vector(0.0, if goes_on { (depth - 0.6).max(0.0) } else { 0.0 }, 0.0);
        let strength = clamp(depth, 0.0, 1.0);
        let matt =
            |top: &Vertex, paint: f32x4| Vertex { place: top.place * vector(1.0, 1.0, 1.0), paint: paint * strength };
        if goes_on || dot(normal, self.camera.eye - feet[0]) > 0.0 {
            let light = 0.78 + 0.3 * dot(normal, self.light);
            let upper = lit(mix(self.palette.shallow, self.palette.rest, 0.5), light) * 0.72;
            let lower =
                mix(upper, lit(self.palette.deep, light) * 0.86, if goes_on { 0.0 } else { depth / (depth + 6.0) });
            // A little of the surface's light carries down, as shafts.
            let top = |top: &Vertex| matt(top, mix(upper, top.paint, 0.3));
            let low = |foot| Vertex { place: self.camera.project(foot - lift), paint: lower * strength };
            self.canvas.quad(&top(tops[0]), &top(tops[1]), &low(feet[1]), &low(feet[0]), 0.0);
        }
        if !goes_on {
            let waterline = self.palette.sky * 0.6;
            self.canvas.line(matt(tops[0], waterline), matt(tops[1], waterline), self.line_width);
        }
    }
}

/// Fills the sheet with a floor's columns, inside a border of absent samples. Says whether there is any water.
#[inline(never)]
fn measure(grid: &Grid, floor: &Floor, sheet: &mut Sheet) -> bool {
    let width = floor.region.length(0) as usize;
    let first = grid.index(floor.region.low);
    let mut any_water = false;
    for (row, holds) in floor.holds.chunks_exact(width).enumerate() {
        for (chunk, holds) in holds.chunks(16).enumerate() {
            let [depths, tops, capped] = climb(grid, first + row * grid.strides[2] + 16 * chunk);
            if cast::<_, [u64; 2]>(depths) == [0, 0] {
                continue;
            }
            // Most floors are dry, so the sheet is not touched until there is water.
            if !any_water {
                if !holds.iter().zip(depths).any(|(&holds, depth)| holds && depth > 0) {
                    continue;
                }
                any_water = true;
                lay_out_dry(floor, sheet);
            }
            let samples = &mut sheet.samples[(row + 1) * (width + 2) + 1 + 16 * chunk..];
            for (lane, (sample, &holds)) in samples.iter_mut().zip(holds).take(16).enumerate() {
                if holds {
                    let flags =
                        i32x4::new([depths[lane].into(), (tops[lane] & FLASH).into(), (tops[lane] & SLID).into(), 1]);
                    let weight = if capped[lane] == 0 { 1.0 } else { CAPPED };
                    *sample = f32x4::from_i32x4(flags) * lanes(1.0, 1.0 / FLASH as f32, 1.0 / SLID as f32, weight);
                }
            }
        }
    }
    any_water
}

fn lay_out_dry(floor: &Floor, sheet: &mut Sheet) {
    let width = floor.region.length(0) as usize;
    sheet.reset(width + 2, floor.region.length(2) as usize + 2, 0.0);
    for (row, holds) in floor.holds.chunks_exact(width).enumerate() {
        for (sample, &holds) in sheet.samples[(row + 1) * (width + 2) + 1..].iter_mut().zip(holds) {
            *sample = lanes(0.0, 0.0, 0.0, u8::from(holds).into());
        }
    }
}

/// Climbs 16 columns. For each: its voxels of standing water, the top one's state, and whether a wall caps it.
/// A column ends at a wall, or after three voxels in a row without standing water. Fewer are bubbles.
#[inline(always)]
pub(super) fn climb(grid: &Grid, mut index: usize) -> [[u8; 16]; 3] {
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
