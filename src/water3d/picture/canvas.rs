//! Draws convex quadrilaterals, four pixels at a time. Everything in the picture is made of them.
//!
//! Nothing is sorted by depth. A fragment nearer than the pixel's depth goes over it, and a farther one under it,
//! where it shows through whatever was translucent. That is how glass is seen both before and behind water.

use crate::color::Color;
use crate::geometry::Size;
use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4, i32x8, u8x16, u16x8, u32x4};

/// Red, green, blue and alpha from 0 to 255, premultiplied.
pub(super) type Paint = f32x4;

/// Colours are stepped across a face as whole numbers with this many bits of fraction.
const FRACTION: i32 = 12;

/// What a full shine lays over a pixel: a premultiplied, bluish white.
const SHINE: u32 = u32::from_le_bytes([104, 120, 128, 128]);

#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    /// As `Camera::project` gives it, then a shine. Only its part from 0 to 1 shows, which is cut out pixel by
    /// pixel, so that a reflection has a sharp outline however far apart the vertices are.
    pub place: f32x4,
    pub paint: Paint,
}

#[derive(Default)]
pub(super) struct Canvas {
    size: Size,
    /// Groups of four pixels in a row.
    groups: usize,
    colors: Vec<u32x4>,
    /// The nearness of the nearest fragment that was mostly opaque, or 0.
    nearness: Vec<f32x4>,
}

impl Canvas {
    pub fn clear(&mut self, size: Size) {
        (self.size, self.groups) = (size, size.width.div_ceil(4));
        let length = self.groups * size.height;
        if length != self.colors.len() {
            (self.colors, self.nearness) = (vec![u32x4::ZERO; length], vec![f32x4::ZERO; length]);
        }
        bytemuck::fill_zeroes(&mut self.colors);
        bytemuck::fill_zeroes(&mut self.nearness);
    }

    /// Draws a convex quadrilateral. With a `feather` above 0, its edges fade over that many pixels.
    #[inline(never)]
    pub fn quad(&mut self, [first, second, third, fourth]: [&Vertex; 4], feather: f32) {
        let [xs, ys, _, _] = f32x4::transpose([first.place, second.place, third.place, fourth.place]);
        let low = first.place.fast_min(second.place).fast_min(third.place.fast_min(fourth.place));
        let high = first.place.fast_max(second.place).fast_max(third.place.fast_max(fourth.place));
        let ([left, top, ..], [right, bottom, ..]) =
            ((low - 0.5 * feather).to_array(), (high + 0.5 * feather).to_array());
        let limits = f32x4::new([
            self.size.width as f32,
            self.size.height as f32,
            self.size.width as f32,
            self.size.height as f32,
        ]);
        let bounds = whole(f32x4::new([left, top, right, bottom]).fast_max(f32x4::ZERO).fast_min(limits));
        let [left, top, right, bottom] = bounds.to_array().map(|bound| bound as usize);
        let (diagonal, other_diagonal) = (third.place - first.place, fourth.place - second.place);
        let ([run, rise, ..], [other_run, other_rise, ..]) = (diagonal.to_array(), other_diagonal.to_array());
        let area = run * other_rise - other_run * rise;
        if left >= right || top >= bottom || area.abs() < 1e-3 {
            return;
        }
        let (first_group, end_group) = (left / 4, right.div_ceil(4));
        // Samples lie a little off the pixels' centres, so that none falls on an edge that two faces share.
        let (start_x, start_y) = ((4 * first_group) as f32 + 0.5013, top as f32 + 0.5007);

        // One lane for each edge: how far inside it the row's first pixel lies.
        let (runs, rises) = (turned(xs) - xs, turned(ys) - ys);
        let mut unit = f32x4::splat(1.0_f32.copysign(area));
        let (mut edges, is_soft) = (f32x4::ZERO, feather > 0.0);
        if is_soft {
            unit /= (runs * runs + rises * rises + 1e-9).sqrt() * feather;
            edges = f32x4::HALF;
        }
        let (edges_across, edges_down) = (-rises * unit, runs * unit);
        edges += edges_across * (start_x - xs) + edges_down * (start_y - ys);

        // Nearness and paint lie on planes through the middle of the corners, sloped as the diagonals are.
        let middle = (first.place + second.place + third.place + fourth.place) * 0.25;
        let [middle_x, middle_y, ..] = middle.to_array();
        let per_area = 1.0 / area;
        let plane = |middle: f32x4, change: f32x4, other_change: f32x4| {
            let across = (change * other_rise - other_change * rise) * per_area;
            let down = (other_change * run - change * other_run) * per_area;
            (middle + across * (start_x - middle_x) + down * (start_y - middle_y), across, down)
        };
        let (place, place_across, place_down) = plane(middle, diagonal, other_diagonal);
        let (mut row_place, [_, _, nearness_across, shine_across]) = (place, place_across.to_array());
        let shines = high.to_array()[3] > 0.0;
        let mean_paint = (first.paint + second.paint + third.paint + fourth.paint) * 0.25 + 0.5;
        let (paint, across, down) = plane(mean_paint, third.paint - first.paint, fourth.paint - second.paint);
        let (mut row_paint, paint_across, paint_down) = (fixed(paint), fixed(across), fixed(down));

        let slopes = edges_across.to_array();
        for y in top..bottom {
            let (mut from, mut to) = (0, end_group - first_group);
            if to > 3 {
                // In a wide box it pays to find where the row enters and leaves.
                let (crossings, most) = (edges / edges_across * -0.25, f32x4::splat(to as f32));
                let crossings = crossings.fast_max(f32x4::ZERO).fast_min(most);
                let [a, b, c, d] = whole((edges_across.simd_gt(f32x4::ZERO) & crossings) - 0.499).to_array();
                let [e, f, g, h] = whole(edges_across.simd_lt(f32x4::ZERO).select(crossings, most) + 0.501).to_array();
                (from, to) = (a.max(b).max(c.max(d)) as usize, (e.min(f).min(g.min(h)) as usize).min(to));
            }
            let start = y * self.groups + first_group;
            let span = start + from..start + to.max(from);
            let mut offsets = f32x4::new([0.0, 1.0, 2.0, 3.0]) + (4 * from) as f32;
            let mut paint = row_paint + paint_across * (4 * from) as i32;
            let (levels, [_, _, row_nearness, row_shine]) = (edges.to_array(), row_place.to_array());
            for (colors, stored) in self.colors[span.clone()].iter_mut().zip(&mut self.nearness[span]) {
                let edge = |edge: usize| offsets * slopes[edge] + levels[edge];
                let inside = edge(0).fast_min(edge(1)).fast_min(edge(2).fast_min(edge(3)));
                let covered = inside.simd_ge(f32x4::ZERO);
                let mut source = next_four(&mut paint, paint_across);
                if shines {
                    let shine = (offsets * shine_across + row_shine).fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
                    source = over(scaled(u32x4::splat(SHINE), cast(whole(shine * 256.0))), source);
                }
                source &= cast::<_, u32x4>(covered);
                if is_soft {
                    source = scaled(source, cast(whole(inside.fast_min(f32x4::ONE) * 256.0)));
                }
                let nearness = offsets * nearness_across + row_nearness;
                let is_nearer = nearness.simd_gt(*stored);
                let swap = (source ^ *colors) & cast::<_, u32x4>(is_nearer);
                *colors = over(*colors ^ swap, source ^ swap);
                // The top bit of a pixel is the top bit of its alpha.
                let is_solid: f32x4 = cast(cast::<_, i32x4>(source) >> 31);
                *stored = stored.fast_max(nearness & is_solid);
                offsets += 4.0;
            }
            edges += edges_down;
            row_place += place_down;
            row_paint += paint_down;
        }
    }

    /// Draws a quadrilateral that may be bent, as a patch of a surface is when seen from the side.
    #[inline]
    pub fn patch(&mut self, corners: [&Vertex; 4]) {
        let [first, second, third, fourth] = corners;
        let [xs, ys, _, _] = f32x4::transpose([first.place, second.place, third.place, fourth.place]);
        let (runs, rises) = (turned(xs) - xs, turned(ys) - ys);
        if matches!((runs * turned(rises) - rises * turned(runs)).to_bitmask(), 0 | 15) {
            self.quad(corners, 0.0);
        } else {
            self.quad([first, second, third, third], 0.0);
            self.quad([first, third, fourth, fourth], 0.0);
        }
    }

    /// Draws a smooth line, a little nearer than its ends so that it shows on the faces that it joins.
    #[inline(never)]
    pub fn line(&mut self, from: Vertex, to: Vertex, width: f32) {
        let [run, rise, ..] = (to.place - from.place).to_array();
        let half = 0.5 * width.max(1.0) / (run * run + rise * rise + 1e-6).sqrt();
        let aside = f32x4::new([-rise * half, run * half, 0.0, 0.0]);
        let lift = f32x4::new([0.0, 0.0, 0.003, 0.0]);
        let moved = |end: Vertex, by: f32x4| Vertex { place: end.place + lift + by, paint: end.paint * width.min(1.0) };
        self.quad([&moved(from, aside), &moved(to, aside), &moved(to, -aside), &moved(from, -aside)], 1.0);
    }

    /// Lays the picture on its background, and turns it into rows of straight alpha.
    pub fn finish(&mut self, background: Color) -> &[u32] {
        let behind = next_four(&mut fixed(paint_of(background) + 0.5), i32x4::ZERO);
        let empty = u32x4::splat(if background.0[3] == 0 { 0 } else { background.pixel() });
        for colors in &mut self.colors {
            *colors = if cast::<_, [u64; 2]>(*colors) == [0; 2] { empty } else { straight(over(*colors, behind)) };
        }
        let (pixels, width): (&mut [u32], _) = (bytemuck::cast_slice_mut(&mut self.colors), self.size.width);
        if width % 4 != 0 {
            for y in 1..self.size.height {
                let start = 4 * y * self.groups;
                pixels.copy_within(start..start + width, y * width);
            }
        }
        &pixels[..self.size.area()]
    }
}

#[inline(never)]
pub(super) fn paint_of(Color([red, green, blue, alpha]): Color) -> Paint {
    f32x4::new([red.into(), green.into(), blue.into(), 255.0]) * (f32::from(alpha) / 255.0)
}

/// Each lane takes the next one's value.
#[inline(always)]
fn turned(lanes: f32x4) -> f32x4 {
    let [first, second, third, fourth] = lanes.to_array();
    f32x4::new([second, third, fourth, first])
}

/// Rounds lanes below 2²² in size by pushing their fractions off the end, which beats wasm's checked conversion.
#[inline(always)]
fn whole(lanes: f32x4) -> i32x4 {
    const SHIFT: f32x4 = f32x4::splat(12_582_912.0);
    cast::<_, i32x4>(lanes + SHIFT) - cast::<_, i32x4>(SHIFT)
}

#[inline(always)]
fn fixed(paint: Paint) -> i32x4 {
    (paint * (1 << FRACTION) as f32).trunc_int()
}

/// Packs four pixels from a colour that changes by `step` at each.
#[inline(always)]
fn next_four(paint: &mut i32x4, step: i32x4) -> u32x4 {
    let mut next_two = || {
        let pair = [*paint >> FRACTION, (*paint + step) >> FRACTION];
        *paint += step + step;
        i16x8::from_i32x8_saturate(cast::<_, i32x8>(pair))
    };
    cast(u8x16::narrow_i16x8(next_two(), next_two()))
}

/// Multiplies each pixel's channels by its share, of 256.
#[inline(always)]
fn scaled(pixels: u32x4, shares: u32x4) -> u32x4 {
    let (pixels, shares): (u16x8, u16x8) = (cast(pixels), cast(shares | shares << 16));
    let low_bytes = u16x8::splat(0x00ff);
    cast(((pixels & low_bytes) * shares) >> 8 | ((pixels >> 8) * shares) & !low_bytes)
}

#[inline(always)]
fn over(top: u32x4, bottom: u32x4) -> u32x4 {
    let showing = scaled(bottom, u32x4::splat(256) - (top >> 24));
    cast(cast::<_, u8x16>(top).saturating_add(cast(showing)))
}

/// From premultiplied alpha.
#[inline(always)]
fn straight(pixels: u32x4) -> u32x4 {
    let alphas: u32x4 = pixels >> 24;
    if alphas.simd_eq(u32x4::splat(255)).all() {
        return pixels;
    }
    let byte = |shift: u32| f32x4::from_i32x4(cast((pixels >> shift) & u32x4::splat(255)));
    let gain = 255.0 / byte(24).fast_max(f32x4::ONE);
    let channel = |shift: u32| cast::<_, u32x4>(whole((byte(shift) * gain).fast_min(f32x4::splat(255.0)))) << shift;
    channel(0) | channel(8) | channel(16) | alphas << 24
}
