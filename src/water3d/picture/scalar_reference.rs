//! The picture's vector kernels, each against a plain version that works on one pixel, column or vertex at a time.

use super::drops;
use super::pools::{FAINTEST, climb};
use super::surface::{RIPPLES, light_on, rippled};
use crate::color::Color;
use crate::geometry::Size;
use crate::math::{clamp, sine_and_cosine};
use crate::view3d::canvas::{Canvas, SHINE, Vertex};
use crate::view3d::lanes;
use crate::view3d::pixels::{faded, over_or_under, straight};
use crate::water3d::grid::{FALLS, FLASH, Grid, SLID, WALL, WATER, is_wall, is_water};
use oorandom::Rand32;
use wide::{f32x4, u32x4};

/// Premultiplied, from 0 to 255.
type Rgba = [f32; 4];

fn channels(pixel: u32) -> Rgba {
    pixel.to_le_bytes().map(f32::from)
}

fn over(top: Rgba, bottom: Rgba) -> Rgba {
    [0, 1, 2, 3].map(|at| (top[at] + bottom[at] * (1.0 - top[3] / 255.0)).min(255.0))
}

#[track_caller]
fn assert_near<const N: usize>(actual: [f32; N], expected: [f32; N], tolerance: f32) {
    assert!((0..N).all(|at| (actual[at] - expected[at]).abs() <= tolerance), "{actual:?} against {expected:?}");
}

#[test]
fn pixels_fade_blend_and_lose_their_premultiplication() {
    let mut random = Rand32::new(1);
    for _ in 0..500 {
        let mut pixel = |()| {
            let alpha = random.rand_range(1..256);
            (0..3).fold(alpha, |pixel, _| pixel << 8 | random.rand_range(0..alpha + 1))
        };
        let (new, old) = ([(); 4].map(&mut pixel), [(); 4].map(&mut pixel));
        let shares = f32x4::new([(); 4].map(|()| random.rand_float()));
        let blended = over_or_under(u32x4::new(new), u32x4::new(old), shares.simd_gt(f32x4::HALF));
        for (lane, share) in shares.to_array().into_iter().enumerate() {
            let of = |pixels: u32x4| channels(pixels.as_array()[lane]);
            let (own @ [red, green, blue, alpha], other) = (channels(new[lane]), channels(old[lane]));
            assert_near(of(blended), if share > 0.5 { over(own, other) } else { over(other, own) }, 1.0);
            assert_near(of(faded(u32x4::new(new), shares)), own.map(|channel| channel * share), 1.5);
            let gain = 255.0 / alpha;
            assert_near(of(straight(u32x4::new(new))), [red * gain, green * gain, blue * gain, alpha], 0.51);
        }
    }
}

#[test]
fn quadrilaterals_cover_shade_and_hide_as_a_test_of_each_pixel_says() {
    let (size, mut random, mut canvas) = (Size { width: 70, height: 41 }, Rand32::new(2), Canvas::default());
    for round in 0..60 {
        canvas.clear(size);
        let mut plain = vec![([0.0; 4], 0.0); size.area()];
        for (nearness, feather) in [(1.0, 0.0), (0.5, 0.0), (2.0, 2.5)] {
            // Everything but the outline is a plane over the picture.
            let paint = |x: f32, y: f32| [40.0 + x / 2.0, 100.0 - y / 2.0, 30.0 * nearness, 230.0 - 30.0 * nearness];
            let shine = |x: f32, y: f32| if round % 2 == 0 { (x - y) / 30.0 } else { 0.0 };
            let [x, y, radius] = [70.0, 41.0, 30.0].map(|most| 3.0 + most * random.rand_float());
            let corners = [0.0, 90.0, 180.0, 270.0].map(|angle| {
                let (sine, cosine) = sine_and_cosine(angle + 70.0 * random.rand_float());
                [x + radius * cosine, y + radius * sine * if round % 3 == 0 { -1.0 } else { 1.0 }]
            });
            let [a, b, c, d] =
                corners.map(|[x, y]| Vertex { place: lanes(x, y, nearness, shine(x, y)), paint: paint(x, y).into() });
            canvas.quad(&a, &b, &c, &d, feather);

            for (pixel, (color, stored)) in plain.iter_mut().enumerate() {
                let point @ [x, y] = [(pixel % size.width) as f32 + 0.5013, (pixel / size.width) as f32 + 0.5007];
                let depth_inside = |edge: usize| {
                    let ([from_x, from_y], [to_x, to_y]) = (corners[edge], corners[(edge + 1) % 4]);
                    let (run, rise) = (to_x - from_x, to_y - from_y);
                    (run * (y - from_y) - rise * (x - from_x)) / run.hypot(rise)
                        * if round % 3 == 0 { -1.0 } else { 1.0 }
                };
                let inside = (0..4).map(depth_inside).fold(f32::MAX, f32::min);
                let is_in_box = (0..2).all(|axis| {
                    let beyond = corners.map(|corner| corner[axis] - point[axis]);
                    beyond.iter().any(|&by| by < feather / 2.0) && beyond.iter().any(|&by| by > -feather / 2.0)
                });
                let cover =
                    if feather > 0.0 { clamp(0.5 + inside / feather, 0.0, 1.0) } else { f32::from(inside > 0.0) };
                let glint = channels(SHINE).map(|channel| channel * clamp(shine(x, y), 0.0, 1.0));
                let source = over(glint, paint(x, y)).map(|channel| channel * cover);
                // Past a sharp corner, a soft edge is cut off at a whole vector.
                *color = match (is_in_box || cover == 0.0, nearness > *stored) {
                    (false, _) => [f32::NAN; 4],
                    (true, true) => over(source, *color),
                    (true, false) => over(*color, source),
                };
                *stored =
                    if !is_in_box && cover > 0.0 { -1.0 } else { stored.max(nearness * f32::from(source[3] >= 128.0)) };
            }
        }
        let picture = canvas.finish(Color([0, 0, 80, 255]));
        for (&pixel, (color, _)) in picture.iter().zip(plain).filter(|(_, (_, stored))| *stored >= 0.0) {
            assert_near(channels(pixel), over(color, [0.0, 0.0, 80.0, 255.0]), 5.0);
        }
    }
}

fn random_grid() -> Grid {
    let (mut grid, mut random) = (Grid::new([37, 30, 5], 1), Rand32::new(3));
    let kinds =
        [0, 0, 0, WALL | 3, WATER | FALLS, WATER | 2, WATER | FALLS | FLASH, WATER | SLID, WATER | FLASH, WATER];
    grid.change_rows(grid.whole(), &mut |row| row.fill_with(|| kinds[(random.rand_range(0..14) as usize).min(9)]));
    grid
}

#[test]
fn a_column_of_standing_water_ends_at_a_wall_or_a_gap_of_three() {
    let grid = random_grid();
    for (x, z) in (0..5).flat_map(|z| (0..32).map(move |x| (x, z))) {
        let (mut depth, mut top, mut gap, mut is_capped) = (0, 0, 0, false);
        for cell in (-1..30).rev().map(|y| grid.get([x, y, z])) {
            if gap == 3 || is_wall(cell) {
                is_capped = gap == 0;
                break;
            } else if is_water(cell) && cell & FALLS != FALLS {
                (depth, top, gap) = (depth + 1, cell, 0);
            } else {
                (top, gap) = (if is_water(cell) { top | FLASH } else { top }, gap + 1);
            }
        }
        let [depths, tops, capped] = climb(&grid, grid.index([x & !15, 29, z])).map(|lanes| lanes[x as usize % 16]);
        assert_eq!((depths, tops, capped != 0), (depth, top, is_capped), "{x}, {z}");
    }
}

#[test]
fn the_search_for_drops_finds_each_voxel_that_has_fallen_for_two_ticks() {
    let mut grid = random_grid();
    grid.cells.iter_mut().enumerate().filter(|(index, _)| index % 97 != 0).for_each(|(_, cell)| *cell &= !2);
    let is_drop = |&index: &usize| is_water(grid.cells[index]) && grid.cells[index] & FALLS >= 2;
    let (expected, mut found): (Vec<usize>, _) = ((0..grid.cells.len()).filter(is_drop).collect(), Vec::new());
    drops::each_drop(&grid.cells, |index| found.push(index));
    assert!(expected.len() > 5 && found == expected);
}

#[test]
fn a_surface_is_rippled_and_lit_vertex_by_vertex() {
    let mut random = Rand32::new(4);
    let dot = |a: [f32; 3], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let unit = |vector: [f32; 3]| vector.map(|part| part / dot(vector, vector).sqrt());
    let wave = |phase: f32| 8.0 * (phase - phase.round()) * (1.0 - 2.0 * (phase - phase.round()).abs());
    let (eye, lamp, mirrored) = ([30.0, -200.0, -300.0], unit([-0.5, -1.0, -0.3]), unit([0.0, -0.6, 1.0]));
    let (lights, phases) = ([eye, lamp, mirrored].map(|[x, y, z]| lanes(x, y, z, 0.0)), [0.1, 1.7, 0.6, 1.2]);
    for _ in 0..200 {
        let inputs = [60.0, 60.0, 60.0, 0.3, -0.3, 6.0, 1.0, 1.0];
        let inputs = inputs.map(|most| f32x4::new([(); 4].map(|()| most * random.rand_float().powi(2))));
        let [x, y, z, slope_x, slope_z, depth, foam, sliding] = inputs;
        let slope = rippled([slope_x, slope_z], [x, y, z], &phases);
        let (shares, shines) = light_on(lights, [x, y, z], slope, depth, [foam, sliding]);
        for lane in 0..4 {
            let [x, y, z, slope_x, slope_z, depth, foam, sliding] = inputs.map(|input| input.as_array()[lane]);
            let steepness = slope_x * slope_x + slope_z * slope_z;
            let mut slope = [slope_x, slope_z].map(|slope| slope * (steepness + 0.003) / (steepness + 0.02));
            let mut bend = wave(z * 0.023 - x * 0.011);
            for ([across, along, _], phase) in RIPPLES.into_iter().zip(phases) {
                let phase = x * across + z * along + phase;
                let height = 0.4 * wave(phase + 0.3 * bend);
                slope = [slope[0] + height * across, slope[1] + height * along];
                bend = wave(phase / 2.0 + 0.1 * bend);
            }
            let (normal, view) = (unit([-slope[0], -1.0, -slope[1]]), unit([eye[0] - x, eye[1] - y, eye[2] - z]));
            let slant = clamp(0.45 - 3.4 * (dot(normal, view) + view[1]), 0.0, 1.0);
            let glint = 2.0 * dot(normal, mirrored) * dot(normal, view) - dot(view, mirrored);
            let (strength, thickness) = (clamp((depth - FAINTEST) * 1.3, 0.0, 1.0).sqrt(), depth / (depth + 5.0));
            let flash = (1.3 * foam).min(0.9);
            let sky = (1.0 - flash) * strength * clamp(2.0 * (glint - 0.9), 0.0, 0.14);
            let body = ((1.0 - flash) * strength - sky) * (0.66 + 0.27 * thickness);
            let slide = body * 0.4 * sliding;
            let shallow = (body - slide) * (0.6 * slant * slant - 0.3 * thickness + 0.38).min(1.0);
            let deep = (body - slide - shallow) * 0.45 * thickness;
            let light = 0.4 + 0.75 * dot(normal, lamp).max(0.0);
            let expected = [body - slide - shallow - deep, deep, shallow, slide, sky, flash, light];
            assert_near(shares.map(|share| share[lane]), expected, 1e-3);
            let shine = (120.0 * (glint - 0.985)).max(-2.0) + 7.0 * foam + 4.0 * (strength - 1.0);
            assert_near([shines[lane]], [shine], 1e-2);
        }
    }
}
