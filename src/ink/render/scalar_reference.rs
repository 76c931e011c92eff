//! The picture's fixed-point vector kernels, each against a plain version in floats, where full strength is 1.

use super::bloom::{Bloom, FLOOR, ROWS, SCALES, THRESHOLD, WHITE_HEAT};
use super::planes::{self, Group};
use super::shadow::{self, Shadow};
use super::{layers, relief};
use crate::color::Color;
use crate::dye::{Dye, FULL, Pixel};
use crate::geometry::Size;
use crate::math::{clamp, lerp};
use crate::world::Walls;
use oorandom::Rand32;

const WIDTH: usize = 256;

fn random_row(random: &mut Rand32) -> Vec<Pixel> {
    let pixel = |x: usize| {
        let density = [0, FULL as u32, random.rand_range(0..FULL as u32)][(x % 7).min(2)];
        [0, 1, 2, 3].map(|channel| if channel == 3 { density } else { random.rand_range(0..density + 1) } as i16)
    };
    (0..WIDTH).map(pixel).collect()
}

fn shares(pixel: Pixel) -> [f32; 4] {
    pixel.map(|channel| f32::from(channel) / f32::from(FULL))
}

fn groups_of(pixels: &[Pixel]) -> Vec<Group> {
    let mut groups = vec![Group::default(); pixels.len() / 8];
    planes::split_row(pixels, &mut groups);
    groups
}

fn pixel_in(groups: &[Group], x: usize) -> Pixel {
    groups[x / 8].map(|plane| plane.as_array()[x % 8])
}

#[track_caller]
fn assert_near(actual: [f32; 4], expected: [f32; 4], tolerance: f32) {
    assert!((0..4).all(|at| (actual[at] - expected[at]).abs() <= tolerance), "{actual:?} against {expected:?}");
}

#[test]
fn planes_hold_the_pixels_and_finish_as_ink_over_the_background() {
    let mut random = Rand32::new(1);
    for (y, opacity) in [255, 255, 0, 90, 255, 200].into_iter().enumerate() {
        let (pixels, background) = (random_row(&mut random), Color([200, 17, 255, opacity]));
        let (groups, mut out) = (groups_of(&pixels), [0; WIDTH]);
        planes::finish(&groups, background, y, &mut out);
        for x in 0..WIDTH {
            assert_eq!(pixel_in(&groups, x), pixels[x]);
            let ink = shares(pixels[x]);
            let showing = (1.0 - ink[3]) * f32::from(opacity) / 255.0;
            let over = [0, 1, 2, 3].map(|at| 255.0 * ink[at] + showing * [200.0, 17.0, 255.0, 255.0][at]);
            let [red, green, blue, alpha] = out[x].to_le_bytes().map(f32::from);
            let share = over[3] / 255.0;
            assert_near([red * share, green * share, blue * share, alpha], over, 1.6);
        }
        if opacity == 255 {
            let mut at_once = [0; WIDTH];
            planes::finish_plain(&pixels, background, y, &mut at_once);
            assert_eq!(at_once, out);
        }
    }
}

#[test]
fn relief_lights_the_slope_of_thickness_and_brightness() {
    let mut random = Rand32::new(2);
    let pixels = random_row(&mut random);
    let (mut groups, mut measured) = (vec![Group::default(); WIDTH / 8], [0; WIDTH + 2]);
    relief::split_and_measure(&pixels, &mut groups, &mut measured);
    for (x, [red, green, blue, alpha]) in pixels.iter().map(|&pixel| shares(pixel)).enumerate() {
        let level = green / 2.0 + red / 4.0 + blue / 8.0 + alpha / 8.0;
        let height = (level + 1.0 - (1.0 - level).powi(4)) / 4.0;
        assert!((f32::from(measured[x + 1]) / f32::from(FULL) - height).abs() < 2e-3, "{x}");
    }

    let [above, own, below] = [(); 3].map(|()| [(); WIDTH + 2].map(|()| random.rand_range(0..900) as i16));
    for (strength, picture_height, scale) in [(1.0, 576, 1.0), (0.5, 2304, 2.0), (0.0, 144, 0.5)] {
        let mut groups = groups.clone();
        relief::shade(&mut groups, [&above, &own, &below], strength, picture_height, &pixels);
        for (x, ink @ [red, green, blue, alpha]) in pixels.iter().map(|&pixel| shares(pixel)).enumerate() {
            let slope = f32::from(own[x + 2] - own[x] + below[x + 1] - above[x + 1]);
            let light = 1.0 + clamp(slope * scale, -1000.0, 1000.0) * strength * 28.0 / 32768.0;
            let boost = (1.0 - alpha).powi(2) * strength * 4.0 / 3.0;
            let mean = green / 2.0 + red / 4.0 + blue / 4.0;
            let lit = |channel: f32| {
                let vivid = (channel + (channel - mean) * boost / 2.0).max(0.0);
                (vivid * (1.0 + boost) * light.min(215.0 / 128.0)).min(1.0)
            };
            let expected = [lit(ink[0]), lit(ink[1]), lit(ink[2]), (alpha * (1.0 + boost)).min(1.0)];
            assert_near(shares(pixel_in(&groups, x)), expected, 0.035);
        }
    }
}

/// One channel at the nodes of a square lattice, by row.
type Layer = Vec<Vec<f32>>;

fn layer(side: usize, node: impl Fn(usize, usize) -> f32) -> Layer {
    (0..side).map(|y| (0..side).map(|x| node(x, y)).collect()).collect()
}

fn between(layer: &Layer, x: f32, y: f32) -> f32 {
    let row = |y: f32| lerp(layer[y as usize][x as usize], layer[y as usize][x.ceil() as usize], x.fract());
    lerp(row(y), row(y.ceil()), y.fract())
}

/// Smoothed by 1 2 1 along both axes, at every `step`th node.
fn smoothed(from: &Layer, step: usize) -> Layer {
    let near = |at: usize| [(at * step).saturating_sub(1), at * step, at * step, at * step + 1];
    let node = |x: usize, y: usize| from[y.min(from.len() - 1)][x.min(from.len() - 1)];
    let side = if step == 1 { from.len() } else { from.len() / 2 + 1 };
    layer(side, |x, y| near(y).iter().flat_map(|&y| near(x).map(|x| node(x, y))).sum::<f32>() / 16.0)
}

/// The sum of ever coarser blurs.
fn glow(bright: &Layer, scales: &[f32]) -> Layer {
    let own = smoothed(bright, 1);
    let coarser = (scales.len() > 1).then(|| glow(&smoothed(&own, 2), &scales[1..]));
    let rest = |x: usize, y: usize| coarser.as_ref().map_or(0.0, |glow| between(glow, x as f32 / 2.0, y as f32 / 2.0));
    layer(own.len(), |x, y| own[y][x] * scales[0] + rest(x, y))
}

#[test]
fn bloom_screens_the_ink_with_blurs_of_its_bright_parts() {
    const SIDE: usize = 4 * ROWS;
    let size = Size { width: SIDE, height: SIDE };
    let color = |pixel: usize| match (pixel % SIDE, pixel / SIDE) {
        (30..61, 20..70) => [255, 120, 10, 255],
        (100.., 150..) => [20, 90, 250, 200],
        (x, _) => [60, 60, 60, x as u8],
    };
    let (mut dye, mut bloom) = (Dye::new(size, size), Bloom::new(size));
    dye.set_colors(&(0..size.area()).flat_map(color).collect::<Vec<u8>>(), &Walls::new(size));
    bloom.prepare(&dye, None, 0.6);

    let full = f32::from(FULL);
    let lights = [0, 1, 2].map(|channel| {
        let bright = layer(ROWS + 1, |x, y| {
            let near = |at: usize| [(4 * at).saturating_sub(1), (4 * at + 1).min(SIDE - 1)];
            let four = near(y).map(|y| near(x).map(|x| shares(dye.row(y)[x])));
            let mean = |channel: usize| four.as_flattened().iter().map(|ink| ink[channel]).sum::<f32>() / 4.0;
            let excess = clamp((mean(0).max(mean(1)).max(mean(2)) - THRESHOLD) / (1.0 - THRESHOLD), 0.0, 1.0);
            (mean(channel) + excess * excess * WHITE_HEAT / full) * 2.0 * excess
        });
        let glow = glow(&bright, &SCALES);
        layer(ROWS + 1, |x, y| clamp(glow[y][x] * 0.6 - FLOOR / full, 0.0, 1.0))
    });
    for y in 0..SIDE {
        let mut groups = groups_of(&dye.row(y)[..SIDE]);
        bloom.add(&mut groups, y, 0..SIDE, true);
        for x in 0..SIDE {
            let [red, green, blue] =
                lights.each_ref().map(|light| between(light, (x as f32 + 0.5) / 4.0, (y as f32 + 0.5) / 4.0));
            let (ink, light) = (shares(dye.row(y)[x]), [red, green, blue, red.max(green).max(blue)]);
            let screened = [0, 1, 2, 3].map(|at| ink[at] + light[at] * (1.0 - ink[at]));
            assert_near(shares(pixel_in(&groups, x)), screened, 0.015);
        }
    }
}

#[test]
fn thinning_scales_the_ink_and_darkens_the_rim_of_each_coat() {
    let (pixels, tooth) = (random_row(&mut Rand32::new(3)), layers::tooth());
    for (opacity, paper) in [(1.0, 0.0), (0.3, 0.0), (0.4, 1.0), (1.0, 0.5)] {
        let mut groups = groups_of(&pixels);
        layers::thin(&mut groups, opacity, paper, (&tooth[..layers::TILE], 3));
        for (x, &pixel) in pixels.iter().enumerate() {
            let (density, tooth) = (f32::from(pixel[3]) / 32768.0, f32::from(tooth[(x + 24) % layers::TILE]) / 32768.0);
            let depth = (density * f32::from(layers::HALF_COATS) / 2.0 + tooth / 16.0).fract();
            let rim = (32.0 * depth).min(1.0) * (1.0 - depth + (1.0 - depth).powi(6)) / 2.0;
            let gain = (2.0 - density + (1.0 - density).powi(2)) * (1.0 - (1.0 - rim) / 4.0 - tooth / 8.0);
            let expected = shares(pixel).map(|channel| channel * lerp(1.0, gain, paper) * opacity);
            assert_near(shares(pixel_in(&groups, x)), expected, 0.004);
        }
    }
}

#[test]
fn ink_lies_over_a_backdrop_or_reveals_it() {
    let mut random = Rand32::new(4);
    let (backdrop, ink) = (random_row(&mut random), &random_row(&mut random)[3..3 + WIDTH / 2]);
    for reveal in [0.0, 0.6, 1.0] {
        let mut groups = groups_of(&backdrop);
        layers::lay_on(&mut groups, &groups_of(ink), reveal);
        for (x, under) in backdrop.iter().map(|&pixel| shares(pixel)).enumerate() {
            let ink = shares(ink.get(x).copied().unwrap_or_default());
            let (own, hidden) = if reveal > 0.0 { ([0.0; 4], reveal * (1.0 - ink[3])) } else { (ink, ink[3]) };
            let expected = [0, 1, 2, 3].map(|at| own[at] + under[at] * (1.0 - hidden));
            assert_near(shares(pixel_in(&groups, x)), expected, 2e-4);
        }
    }
}

#[test]
fn shadow_darkens_by_the_ink_that_the_light_has_passed() {
    const SIDE: usize = 2 * shadow::ROWS;
    let (size, rows) = (Size { width: SIDE, height: SIDE }, shadow::ROWS as f32);
    let (mut dye, mut shadow) = (Dye::new(size, size), Shadow::new(size));
    let color = |pixel: usize| [250, 180, 90, (pixel % SIDE * (pixel / SIDE) / 40 % 256) as u8];
    dye.set_colors(&(0..size.area()).flat_map(color).collect::<Vec<u8>>(), &Walls::new(size));
    shadow.prepare(&dye, 0.8);

    let (mut light, mut depths) = (Layer::new(), vec![0.0; shadow::ROWS + 1]);
    for y in 0..=shadow::ROWS {
        let depth = |x: usize, left: usize| x.checked_sub(left).map_or(0.0, |x| depths[x]);
        let spread = |x: usize| 0.35 * depth(x, 0) + 0.5 * depth(x, 1) + 0.15 * depth(x, 2);
        let arriving: Vec<f32> =
            (0..depths.len()).map(|x| spread(x) * libm::expf(-1.0 / (shadow::REACH * rows))).collect();
        let pixel = |node: usize| node * (SIDE - 1) / shadow::ROWS;
        let own = |x: usize| shares(dye.row(pixel(y))[pixel(x)])[3] * shadow::DEPTH / rows;
        depths = arriving.iter().enumerate().map(|(x, depth)| depth + own(x)).collect();
        light.push(arriving.iter().map(|depth| 1.0 - 0.8 * depth / (1.0 + depth)).collect());
    }
    for y in 0..SIDE {
        let mut groups = groups_of(&dye.row(y)[..SIDE]);
        shadow.cast(&mut groups, y, 0..SIDE);
        for x in 0..SIDE {
            let ([red, green, blue, alpha], light) =
                (shares(dye.row(y)[x]), between(&light, (x as f32 + 0.5) / 2.0, (y as f32 + 0.5) / 2.0));
            assert_near(shares(pixel_in(&groups, x)), [red * light, green * light, blue * light, alpha], 0.005);
        }
    }
}
