//! Standing water. Its voxels would look like noise, so each floor's depths are smoothed into a lit surface.

use super::super::grid::{FALLS, FLASH, Grid, SLID, is_wall, is_water};
use super::camera::{dot, vector};
use super::canvas::{Paint, Vertex};
use super::scenery::Floor;
use super::sheet::{Sample, Sheet};
use super::{Painter, lit, mix};
use crate::math::clamp;
use wide::f32x4;

/// A column ends after this many voxels in a row without standing water. Fewer are bubbles.
const GAP: u32 = 3;
/// The weight of a column that reaches a ceiling, and so says nothing about the surface beside it.
const CAPPED: f32 = 1e-3;
/// Below this depth in voxels a film is too faint to draw.
const FAINTEST: f32 = 0.02;

impl Painter<'_> {
    /// `time` moves the ripples, which are only drawn: the rule itself has no waves.
    pub(super) fn pool(&mut self, floor: &Floor, sheet: &mut Sheet, time: f64) {
        if !measure(self.grid, floor, sheet) {
            return;
        }
        // Depth, foam, sliding water.
        sheet.blur(f32x4::new([0.5, 0.4, 0.5, 0.0]));
        sheet.blur(f32x4::new([0.5, 0.0, 0.5, 0.0]));
        let Sheet { width, samples, vertices } = sheet;
        let (width, [left, _, near]) = (*width, floor.region.low);
        let bottom = floor.region.high[1] as f32;
        let phases = f32x4::new([0.61, -0.47, 0.83, -0.71].map(|pace| 2.0 * (time * pace / 2.0).fract() as f32));

        // The vertex with a sample's index lies at that sample's near left corner.
        for row in 1..samples.len() / width {
            for column in 1..width {
                let index = row * width + column;
                let around = [index - width - 1, index - width, index - 1, index].map(|index| samples[index]);
                let (x, z) = ((left + column as i32 - 1) as f32, (near + row as i32 - 1) as f32);
                vertices[index] = self.surface_vertex(&around, [x, bottom, z], phases);
            }
        }
        for row in 1..samples.len() / width - 1 {
            for column in 1..width - 1 {
                let index = row * width + column;
                let ring = [index, index + 1, index + width + 1, index + width];
                let corners = [&vertices[ring[0]], &vertices[ring[1]], &vertices[ring[2]], &vertices[ring[3]]];
                let depth = samples[index].value.to_array()[0];
                if depth < FAINTEST {
                    continue;
                }
                self.canvas.patch(corners);
                let (x, z) = ((left + column as i32 - 1) as f32, (near + row as i32 - 1) as f32);
                self.shadows.add_water(x, z, depth);
                for (side, beyond) in [index - width, index + 1, index + width, index - 1].into_iter().enumerate() {
                    if samples[beyond].weight == 0.0 {
                        self.pool_side([corners[side], corners[(side + 1) % 4]], side, [x, bottom, z], depth);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn surface_vertex(&self, around: &[Sample; 4], [x, bottom, z]: [f32; 3], phases: f32x4) -> Vertex {
        let [near_left, near_right, far_left, far_right] = around;
        let weighted = |sample: &Sample| sample.value * sample.weight;
        let weight = near_left.weight + near_right.weight + far_left.weight + far_right.weight;
        let mean =
            (weighted(near_left) + weighted(near_right) + weighted(far_left) + weighted(far_right)) / (weight + 1e-9);
        let [depth, foam, sliding, _] = mean.to_array();
        let point = vector(x, bottom - depth, z);
        let place = self.camera.project(point);
        if depth < FAINTEST {
            return Vertex { place: place - f32x4::new([0.0, 0.0, 0.0, 4.0]), paint: Paint::ZERO };
        }
        let above = |sample: &Sample| (sample.value.to_array()[0] - depth) * sample.weight;
        let (rising, falling) = (above(far_right) - above(near_left), above(near_right) - above(far_left));

        // Four trains of ripples, each a parabola's likeness of a sine, and bent by one another.
        let (across, along) = (f32x4::new([0.047, -0.058, 0.103, 0.021]), f32x4::new([0.019, 0.061, -0.052, 0.127]));
        let phase = across * x + along * z + phases;
        let [first, second, third, _] = wave(phase * 0.5).to_array();
        let waves = wave(phase + f32x4::new([second, third, first, first - second]) * 0.2);
        let slope_x = 0.5 * (rising + falling) + 0.4 * dot(waves, across);
        let slope_z = 0.5 * (rising - falling) + 0.4 * dot(waves, along);
        let normal = vector(-slope_x, -1.0, -slope_z) / (1.0 + slope_x * slope_x + slope_z * slope_z).sqrt();

        let view = self.camera.eye - point;
        let view = view / dot(view, view).sqrt();
        let facing = dot(normal, view);
        // A ripple's back is seen at a slant and mirrors the sky. Its front lets the eye into the deep.
        let slant = clamp(0.45 - 3.4 * (facing + view.to_array()[1]), 0.0, 1.0);
        let glint = dot(normal * (2.0 * facing) - view, self.glint);
        let strength = clamp(1.3 * (depth - FAINTEST), 0.0, 1.0).sqrt();

        let palette = &self.palette;
        let body = mix(palette.rest, palette.deep, 0.5 * depth / (depth + 8.0));
        let body = mix(body, palette.shallow, 0.1 + 0.6 * slant * slant + 0.4 / (depth + 1.0));
        let body = lit(mix(body, palette.slide, 0.4 * sliding), 0.4 + 0.75 * dot(normal, self.light).max(0.0));
        let paint =
            mix(body * (0.66 + 0.26 * depth / (depth + 4.0)), palette.sky, clamp(2.0 * (glint - 0.9), 0.0, 0.14));
        let shine = (110.0 * (glint - 0.983)).max(-2.0) + 7.0 * foam - 4.0 * (1.0 - strength);
        Vertex {
            place: place + f32x4::new([0.0, 0.0, 0.0, shine]),
            paint: mix(paint * strength, palette.flash, clamp(1.3 * foam, 0.0, 0.9)),
        }
    }

    /// The water that lies against one side of a column: near, right, far or left.
    #[inline(never)]
    fn pool_side(&mut self, tops: [&Vertex; 2], side: usize, [x, bottom, z]: [f32; 3], depth: f32) {
        let foot = |corner: usize| vector(x + ((corner + 1) >> 1 & 1) as f32, bottom, z + (corner >> 1 & 1) as f32);
        let normal = foot(side) - foot(side + 3);
        let strength = clamp(depth, 0.0, 1.0);
        let matt = |top: &Vertex, paint| Vertex { place: top.place * vector(1.0, 1.0, 1.0), paint };
        let waterline = |top: &Vertex| matt(top, self.palette.sky * (0.6 * strength));
        let line = (waterline(tops[0]), waterline(tops[1]));
        if dot(normal, self.camera.eye - foot(side)) > 0.0 {
            let light = 0.78 + 0.3 * dot(normal, self.light);
            let upper = lit(mix(self.palette.shallow, self.palette.rest, 0.5), light) * 0.72;
            let lower = mix(upper, lit(self.palette.deep, light) * 0.86, depth / (depth + 6.0));
            // A little of the surface's light carries down, as shafts.
            let top = |top: &Vertex| matt(top, mix(upper, top.paint, 0.3) * strength);
            let low = |corner| Vertex { place: self.camera.project(foot(corner)), paint: lower * strength };
            self.canvas.quad([&top(tops[0]), &top(tops[1]), &low(side + 1), &low(side)], 0.0);
        }
        self.canvas.line(line.0, line.1, self.line_width);
    }
}

/// One cycle for each whole number.
#[inline(always)]
fn wave(phase: f32x4) -> f32x4 {
    let phase = phase - phase.round_ties_even();
    phase * (8.0 - 16.0 * phase.abs())
}

/// Fills the sheet with a floor's columns, inside a border of absent samples. Says whether there is any water.
fn measure(grid: &Grid, floor: &Floor, sheet: &mut Sheet) -> bool {
    let (width, depth) = (floor.region.length(0) as usize, floor.region.length(2) as usize);
    sheet.reset(width + 2, depth + 2, 0.0);
    let ([_, layer, row_stride], first) = (grid.strides, grid.index(floor.region.low));
    let mut any_water = false;
    for (row, holds) in floor.holds.chunks_exact(width).enumerate() {
        let samples = &mut sheet.samples[(row + 1) * (width + 2) + 1..];
        for (column, (sample, _)) in samples.iter_mut().zip(holds).enumerate().filter(|(_, (_, holds))| **holds) {
            let mut index = first + row * row_stride + column;
            let (mut count, mut gap, mut top) = (0_u32, 0, 0);
            sample.weight = 1.0;
            while gap < GAP {
                let cell = grid.cells[index];
                if is_water(cell) && cell & FALLS != FALLS {
                    (count, gap, top) = (count + 1, 0, cell);
                } else if is_wall(cell) {
                    sample.weight = if gap == 0 { CAPPED } else { 1.0 };
                    break;
                } else {
                    // Water that is about to land makes foam too.
                    top |= if is_water(cell) { FLASH } else { 0 };
                    gap += 1;
                }
                index -= layer;
            }
            let flag = |bit: u8| f32::from(u8::from(top & bit != 0));
            sample.value = f32x4::new([count as f32, flag(FLASH), flag(SLID), 0.0]);
            any_water |= count > 0;
        }
    }
    any_water
}
