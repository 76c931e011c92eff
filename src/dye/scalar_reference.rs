//! The ink's vector kernels, each against a plain version that works on one number at a time.

use super::{Current, Dye, FULL, Pixel, mass_correction};
use crate::color::Color;
use crate::dye::footprint::Footprint;
use crate::dye::upsample::{Nodes, Upsampler};
use crate::geometry::{Segment, Size};
use crate::grid::{Grid, Sample, diffuse};
use crate::world::{Edges, Walls};
use oorandom::Rand32;
use wide::f32x4;

/// Pictures and grids: four pixels to a cell, which has a path of its own, and sizes that fill no vector.
const SIZES: [(usize, usize, u32); 4] = [(64, 36, 9), (61, 47, 7), (9, 30, 30), (35, 8, 20)];

/// Interpolates between the values at whole coordinates, which it asks for only where they count.
fn bilinear([x, y]: [f32; 2], value: impl Fn(i32, i32) -> f32) -> f32 {
    let (across, down) = (x - x.floor(), y - y.floor());
    let row = |y: i32| value(x.floor() as i32, y) * (1.0 - across) + value(x.ceil() as i32, y) * across;
    row(y.floor() as i32) * (1.0 - down) + row(y.ceil() as i32) * down
}

/// Where the centre of a pixel lies among a grid's nodes.
fn among_nodes(grid: Grid, x: usize, y: usize) -> [f32; 2] {
    [(x as f32 + 0.5) / grid.spacing(0), (y as f32 + 0.5) / grid.spacing(1)]
}

fn node_value(grid: Grid, values: &[f32], point: [f32; 2]) -> f32 {
    bilinear(point, |x, y| values[grid.index(x as usize, y as usize)])
}

struct Flow {
    grid: Grid,
    drift: [Vec<f32>; 2],
}

impl Flow {
    fn current(&self) -> Current<'_> {
        Current { grid: self.grid, edges: Edges::default(), drift: &self.drift, peak: 3.0 }
    }
}

fn random_flow(grid: Grid, random: &mut Rand32) -> Flow {
    Flow { grid, drift: [0; 2].map(|_| grid.zeros().iter().map(|_| 6.0 * random.rand_float() - 3.0).collect()) }
}

fn random_ink(grid: Grid, walls: &Walls, random: &mut Rand32) -> Dye {
    let mut dye = Dye::new(grid.picture, grid.cells);
    dye.set_walls(walls, grid.picture.rect(), [0.0; 2]);
    let rgba: Vec<u8> = (0..4 * grid.picture.area()).map(|_| random.rand_u32() as u8).collect();
    dye.set_colors(&rgba, walls);
    dye
}

fn pixels_of(size: Size) -> impl Iterator<Item = (usize, usize)> {
    (0..size.area()).map(move |pixel| (pixel % size.width, pixel / size.width))
}

/// In pixels: from a pixel to where the flow traces it back to, which is kept inside the picture.
fn trace(flow: &Flow, dt: f32, x: usize, y: usize) -> [f32; 2] {
    let (grid, Size { width, height }) = (flow.grid, flow.grid.picture);
    [(0, x, width), (1, y, height)].map(|(axis, at, length)| {
        let back = -dt * grid.spacing(axis) * node_value(grid, &flow.drift[axis], among_nodes(grid, x, y));
        back.max(-(at as f32)).min((length - 1 - at) as f32)
    })
}

/// A departure point is rounded to a 256th of a pixel along each axis, and neighbours can differ by all of `FULL`.
fn assert_blends(actual: Pixel, expected: [f32; 4], place: (usize, usize)) {
    let is_near = |channel: usize| (f32::from(actual[channel]) - expected[channel]).abs() <= f32::from(FULL) / 250.0;
    assert!((0..4).all(is_near), "{actual:?} against {expected:?} at {place:?}");
}

#[test]
fn carrying_is_a_faded_bilinear_blend_from_each_departure_point() {
    let mut random = Rand32::new(1);
    for (width, height, rows) in SIZES {
        let grid = Grid::new(Size { width, height }, Some(rows));
        let walls = Walls::new(grid.picture);
        let mut dye = random_ink(grid, &walls, &mut random);
        // Enough steps for the picture to rise through all of its memory.
        for dt in [0.02, 0.3, 1.0, 0.1, 20.0, 0.7, 0.5] {
            let (flow, old) = (random_flow(grid, &mut random), pixels_of(grid.picture).map(|(x, y)| dye.row(y)[x]));
            let old: Vec<Pixel> = old.collect();
            dye.mass_correction.gain = 0.05;
            dye.advect(flow.current(), &walls, dt, 0.9);
            for (x, y) in pixels_of(grid.picture) {
                let ([back_x, back_y], [across, down]) = (trace(&flow, dt, x, y), among_nodes(grid, x, y));
                let above = [across, (down + 1e-4).floor()];
                let moved = |axis| (dt * grid.spacing(axis) * node_value(grid, &flow.drift[axis], above)).abs();
                let kept = 0.9 * (1.0 + 0.05 * (moved(0) + moved(1)).min(1.0));
                let blend = |channel: usize| {
                    let ink = |x: i32, y: i32| f32::from(old[y as usize * width + x as usize][channel]);
                    kept * bilinear([x as f32 + back_x, y as f32 + back_y], ink)
                };
                assert_blends(dye.row(y)[x], [0, 1, 2, 3].map(blend), (x, y));
            }
        }
    }
}

#[test]
fn carrying_among_walls_is_a_walk_from_every_pixel() {
    let mut random = Rand32::new(2);
    for (width, height, rows) in SIZES {
        let grid = Grid::new(Size { width, height }, Some(rows));
        let mut walls = Walls::new(grid.picture);
        for (x, y) in pixels_of(grid.picture).filter(|&(x, y)| x == width / 2 && y > 2 || (x * 7 + y * 13) % 211 == 0) {
            walls.coverage[y * width + x] = 255;
        }
        let (mut dye, flow) = (random_ink(grid, &walls, &mut random), random_flow(grid, &mut random));
        let walk = |(x, y): (usize, usize)| match walls.is_solid(y * width + x) {
            true => [0.0; 4],
            false => (dye.blend_near_walls(dye.index(x, y), trace(&flow, 0.3, x, y)) * 0.9).to_array(),
        };
        let expected: Vec<[f32; 4]> = pixels_of(grid.picture).map(walk).collect();
        dye.advect(flow.current(), &walls, 0.3, 0.9);
        pixels_of(grid.picture).zip(expected).for_each(|((x, y), ink)| assert_blends(dye.row(y)[x], ink, (x, y)));
    }
}

#[test]
fn a_clearance_is_the_distance_to_the_nearest_shut_link() {
    let size = Size { width: 70, height: 40 };
    let mut walls = Walls::new(size);
    [(5, 7), (44, 30), (60, 3)].into_iter().for_each(|(x, y)| walls.coverage[y * size.width + x] = 255);
    let dye = random_ink(Grid::new(size, None), &walls, &mut Rand32::new(3));
    let is_shut = |&(x, y): &(usize, usize)| (0..2).any(|axis| dye.barriers.is_shut(dye.index(x, y), axis));
    let shut: Vec<_> = pixels_of(size).filter(is_shut).collect();
    for (x, y) in pixels_of(size) {
        let nearest = shut.iter().map(|&(other_x, other_y)| x.abs_diff(other_x).max(y.abs_diff(other_y))).min();
        assert_eq!(Some(dye.barriers.clearances(dye.index(x, y), 1)[0].into()), nearest, "{x}, {y}");
    }
}

#[test]
fn upsampling_is_bilinear() {
    for (width, height, rows) in SIZES {
        let grid = Grid::new(Size { width, height }, Some(rows));
        let values = &random_flow(grid, &mut Rand32::new(4)).drift[0];
        let nodes = Nodes { channels: [&values[grid.index(0, 0)..]], scales: [-2.0], stride: grid.stride };
        let mut upsampler = Upsampler::new(grid.picture, grid.cells);
        for (columns, first_row) in [(0..width, 0), (8..width, 3)] {
            upsampler.restart();
            for y in first_row..height {
                let (down, _) = upsampler.seek(y, columns.clone(), nodes);
                let [[above, below]] = &upsampler.rows;
                for x in columns.clone() {
                    let expected = -2.0 * node_value(grid, values, among_nodes(grid, x, y));
                    assert!((above[x] + (below[x] - above[x]) * down - expected).abs() < 1e-3, "{x}, {y} of {width}");
                }
            }
        }
    }
}

#[test]
fn a_splat_adds_its_footprints_strength_and_the_mass_correction_counts_it() {
    let size = Size { width: 45, height: 30 };
    let footprint = Footprint::Swept(Segment { from: [8.3, 9.1], to: [40.0, 17.5] }, 6.5);
    let mut dye = Dye::new(size, size);
    dye.add(footprint, &Walls::new(size), Color([255, 0, 51, 255]), 0.5);
    for (x, y) in pixels_of(size) {
        let density = 0.5 * f32::from(FULL) * footprint.strength(x as f32 + 0.5, y as f32 + 0.5, 1.0);
        let mut errors = dye.row(y)[x].into_iter().zip([1.0, 0.0, 0.2, 1.0]);
        assert!(errors.all(|(ink, share)| (f32::from(ink) - density * share).abs() < 0.6), "{x}, {y}");
        assert_eq!(mass_correction::count(dye.row(y)), dye.row(y).iter().map(|pixel| f64::from(pixel[3])).sum::<f64>());
    }
}

#[test]
fn diffusing_a_line_solves_its_tridiagonal_system() {
    let mut random = Rand32::new(5);
    let sample = |along: usize| Sample {
        value: f32x4::new([(); 4].map(|()| random.rand_float())),
        coupling: if along % 20 == 19 { 0.0 } else { 2.5 },
        inertia: if along == 7 { 4.0 } else { 1.0 },
    };
    let before: Vec<Sample> = (0..60).map(sample).collect();
    let mut after = before.clone();
    diffuse(&mut after);
    for (along, lane) in (0..60).flat_map(|along| (0..4).map(move |lane| (along, lane))) {
        let value = |along: usize| after.get(along).map_or(0.0, |sample| sample.value.as_array()[lane]);
        let behind = if along > 0 { before[along - 1].coupling * (value(along) - value(along - 1)) } else { 0.0 };
        let ahead = before[along].coupling * (value(along) - value(along + 1));
        let balance = before[along].inertia * value(along) + behind + ahead;
        assert!((balance - before[along].value.as_array()[lane]).abs() < 1e-4, "{along}");
    }
}
