//! The picture's kernels, one pixel and one ray at a time, in floats.

use super::caustics::{FARTHEST, THROW};
use super::relief::{KNEE, RIM, STEEPEST};
use super::shade::{GLARE, GLINT, SKY, SUN};
use super::spline::Map;
use super::{BEND, Picture};
use crate::geometry::Size;
use crate::math::{clamp, lerp, sine};
use crate::paint::photons::{BRIGHTEST, DIRECT};
use crate::ripples::basin::Basin;
use crate::ripples::layout::Layout;
use crate::ripples::options::Options;
use crate::ripples::surface::Surface;
use crate::scene::Reader;
use crate::value::Value;
use crate::world::{Edges, Walls};
use oorandom::Rand32;

const CELLS: Size = Size { width: 21, height: 15 };
const SIZE: Size = Size { width: 126, height: 90 };
/// Two texels to a cell, and this many around them.
const TEXEL_RIM: f32 = 16.0;

fn spline(map: &Map, [x, y]: [f32; 2]) -> f32 {
    let weight = |distance: f32| match distance.abs() {
        near @ ..0.5 => 0.75 - near * near,
        far => 0.5 * (1.5 - far).max(0.0).powi(2),
    };
    let tap = |(index, value): (usize, &f32)| {
        value * weight((index % map.width) as f32 - x) * weight((index / map.width) as f32 - y)
    };
    map.values.iter().enumerate().map(tap).sum()
}

/// At a place in cells.
fn slopes(maps: &[Map; 2], [x, y]: [f32; 2]) -> [f32; 2] {
    let (x, y) = (x + RIM as f32 - 0.5, y + RIM as f32 - 0.5);
    [spline(&maps[0], [x - 0.5, y]), spline(&maps[1], [x, y - 0.5])]
}

/// Of waves over a floor of noise.
fn drawn(alpha: u32) -> (Picture, Vec<u32>) {
    let (layout, mut random) = (Layout::new(CELLS, Edges::default()), Rand32::new(1));
    let (basin, mut surface, mut picture) =
        (Basin::new(layout, &Walls::new(CELLS)), Surface::new(layout), Picture::new(SIZE));
    let height = |cell: usize| 0.008 * sine((cell % 21) as f32 * 0.7) * sine((cell / 21) as f32 * 0.9 + 1.0);
    surface.release(&basin, &(0..CELLS.area()).map(height).collect::<Vec<_>>());
    let floor: Vec<u32> = (0..SIZE.area()).map(|_| random.rand_u32() >> 8 | alpha << 24).collect();
    picture.set_backdrop(bytemuck::cast_slice(&floor));
    let options = Options { caustics: 1.0, ..Options::read(&mut Reader::new("", &Value::EMPTY_MAP)) };
    picture.draw(&options, &basin, &surface, &[], false);
    (picture, floor)
}

#[test]
fn each_pixel_sees_the_floor_through_its_slope_under_the_light() {
    for alpha in [255, 100] {
        let (Picture { frame, work, .. }, floor) = drawn(alpha);
        for pixel in (0..SIZE.area()).step_by(7) {
            let place = [pixel % SIZE.width, pixel / SIZE.width].map(|at| at as f32);
            let [x, y] = slopes(&work.relief.drawn, place.map(|at| (at + 0.5) / 6.0));
            let gain = spline(&work.caustics.light, place.map(|at| (at + 0.5) / 3.0 + TEXEL_RIM - 0.5));
            let facing = x * SUN[0] + y * SUN[1];
            let glare = 1.0 - ((x - SUN[0] * GLINT[0]).powi(2) + (y - SUN[1] * GLINT[0]).powi(2)) / GLINT[1].powi(2);
            let light = facing.max(0.0) * SKY[0] + (x * x + y * y) * SKY[2] + glare.max(0.0).powi(2);
            let light = (light + (gain - 1.0).max(0.0).powi(2) * GLARE).min(1.0);
            let kept = (1.0 + facing.min(0.0) * SKY[1]) * gain * (1.0 - light);
            let [x, y] = [(0, x, SIZE.width), (1, y, SIZE.height)]
                .map(|(axis, slope, count)| clamp(place[axis] + slope * BEND * 90.0, 0.0, count as f32 - 1.0));
            let (found, covered) = (frame[pixel].to_le_bytes().map(f32::from), alpha as f32 / 255.0);
            let opacity = 1.0 - (1.0 - covered) * kept.min(1.0 - light);
            assert!((found[3] - 255.0 * opacity).abs() < 1.5, "{pixel}");
            for (channel, found) in found[..3].iter().enumerate() {
                let at = |x: f32, y: f32| f32::from(floor[y as usize * SIZE.width + x as usize].to_le_bytes()[channel]);
                let row = |y: f32| lerp(at(x, y), at(x.ceil(), y), x.fract());
                let expected = lerp(row(y), row(y.ceil()), y.fract()) * covered * kept + 255.0 * light;
                assert!((found * opacity - expected.min(255.0 * opacity)).abs() < 3.0, "{pixel}");
            }
        }
    }
}

#[test]
fn slopes_level_off_and_light_lands_where_they_send_it() {
    let work = drawn(255).0.work;
    let ([across, down], stride) = (&work.relief.slopes, work.relief.slopes[0].width);
    for index in 2 * stride..20 * stride {
        let other =
            [index, index + 1, index - stride, index + 1 - stride].map(|at| down.values[at]).iter().sum::<f32>() / 4.0;
        let expected =
            STEEPEST * across.values[index] / (across.values[index].powi(2) + other * other + KNEE * KNEE).sqrt();
        assert!((work.relief.drawn[0].values[index] - expected).abs() < 1e-5);
    }
    let light = &work.caustics.light;
    let end = |x: usize, y: usize| {
        let slopes = slopes(&work.relief.slopes, [x, y].map(|at| (at as f32 + 0.5 - TEXEL_RIM) / 2.0));
        let throw = 30.0 * THROW / (1.0 + (slopes[0].powi(2) + slopes[1].powi(2)) * (THROW / FARTHEST).powi(2)).sqrt();
        [x as f32 + slopes[0] * throw, y as f32 + slopes[1] * throw]
    };
    let mut rays = Vec::new();
    for (x, y) in (20..44).flat_map(|x| (20..44).map(move |y| (x, y))) {
        let (own, next) = (end(x, y), end(x + 1, y + 1));
        rays.extend([own, [0, 1].map(|axis| (own[axis] + next[axis]) / 2.0)]);
    }
    for (x, y) in (26..38).flat_map(|x| (26..38).map(move |y| (x, y))) {
        let tent = |from: f32, to: usize| (1.0 - (from - to as f32).abs()).max(0.0);
        let intensity = rays.iter().map(|ray| tent(ray[0], x) * tent(ray[1], y) / 2.0).sum::<f32>();
        let expected = lerp(1.0, intensity, DIRECT).sqrt().min(BRIGHTEST);
        assert!((light.values[y * light.width + x] - expected).abs() < 1e-3, "{x}, {y}");
    }
}
