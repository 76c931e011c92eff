//! Draws convex quadrilaterals, four pixels at a time.
//!
//! Nothing is sorted by depth. A fragment nearer than the pixel's depth goes over it, and a farther one under it,
//! where it shows through whatever was translucent. That is how glass is seen both before and behind water.

use super::lanes;
use super::pixels::{Paint, Ramp, faded, mostly_opaque, over, over_or_under, paint_of, straight};
use super::scan::{Scan, is_convex};
use crate::color::Color;
use crate::geometry::Size;
use crate::simd::{LANES, lane, saturate};
use bytemuck::cast;
use wide::{f32x4, u32x4};

/// What a full shine lays over a pixel: a premultiplied, bluish white.
pub(crate) const SHINE: u32 = u32::from_le_bytes([104, 120, 128, 128]);

#[derive(Clone, Copy, Default)]
pub(crate) struct Vertex {
    /// As `Camera::project` gives it, then a shine. Only its part from 0 to 1 shows, which is cut out pixel by
    /// pixel, so that a reflection has a sharp outline however far apart the vertices are.
    pub place: f32x4,
    pub paint: Paint,
}

#[derive(Default)]
pub(crate) struct Canvas {
    pub size: Size,
    /// The size as floats: width, height, width, height.
    limits: f32x4,
    /// Groups of four pixels in a row.
    pub groups: usize,
    pub colors: Vec<u32x4>,
    /// The nearness of the nearest fragment that was mostly opaque, or 0.
    pub nearness: Vec<f32x4>,
}

impl Canvas {
    pub fn clear(&mut self, size: Size) {
        let (width, height) = (size.width as f32, size.height as f32);
        (self.size, self.limits, self.groups) = (size, lanes(width, height, width, height), size.width.div_ceil(4));
        let length = self.groups * size.height;
        if length != self.colors.len() {
            (self.colors, self.nearness) = (vec![u32x4::ZERO; length], vec![f32x4::ZERO; length]);
        }
        bytemuck::fill_zeroes(&mut self.colors);
        bytemuck::fill_zeroes(&mut self.nearness);
    }

    /// Draws a convex quadrilateral. With a `feather` above 0, its edges fade over that many pixels.
    #[inline(never)]
    pub fn quad(&mut self, first: &Vertex, second: &Vertex, third: &Vertex, fourth: &Vertex, feather: f32) {
        let places = [first.place, second.place, third.place, fourth.place];
        let Some(mut scan) = Scan::new(places, self.limits, feather) else { return };
        let middle = (first.place + second.place + third.place + fourth.place) * 0.25;
        let [mut place, place_across, place_down] = scan.plane(middle, places);
        let mean_paint = (first.paint + second.paint + third.paint + fourth.paint) * 0.25 + 0.5;
        let [paint, across, down] = scan.plane(mean_paint, [first.paint, second.paint, third.paint, fourth.paint]);
        let (mut paint, paint_across, paint_down) = (Ramp::new(paint), Ramp::new(across), Ramp::new(down));

        let [_, _, nearness_across, shine_across] = place_across.to_array();
        let highest = first.place.fast_max(second.place).fast_max(third.place.fast_max(fourth.place));
        let (shines, is_soft) = (highest.to_array()[3] > 0.0, feather > 0.0);
        let (colors, depths) = (&mut self.colors[..], &mut self.nearness[..]);
        for y in scan.rows.clone() {
            let (from, to) = scan.span();
            let mut offsets = LANES + (4 * from) as f32;
            let mut row_paint = paint.moved(paint_across, 4 * from);
            let [_, _, row_nearness, row_shine] = place.to_array();
            let start = y * self.groups as i32 + scan.first_group;
            for group in start + from..start + to {
                let (colors, stored) = (&mut colors[group as usize], &mut depths[group as usize]);
                let inside = scan.inside(offsets);
                let mut source = row_paint.next_four(paint_across);
                if shines {
                    let shine = saturate(offsets * shine_across + row_shine);
                    source = over(faded(u32x4::splat(SHINE), shine), source);
                }
                if is_soft {
                    source = faded(source, inside.fast_min(f32x4::ONE));
                }
                source &= cast::<_, u32x4>(inside.simd_ge(f32x4::ZERO));
                let nearness = offsets * nearness_across + row_nearness;
                *colors = over_or_under(source, *colors, nearness.simd_gt(*stored));
                *stored = stored.fast_max(nearness & mostly_opaque(source));
                offsets += f32x4::splat(4.0);
            }
            scan.edges += scan.edges_down;
            place += place_down;
            paint = paint.moved(paint_down, 1);
        }
    }

    /// In the place of a colour, leaves `number` where the triangle of the first three corners is the nearest, and the
    /// next number where the other one is. The caller shades those pixels afterwards, each once.
    #[inline(always)]
    pub fn mark(&mut self, corners: [f32x4; 4], number: u32) {
        let [first, second, third, fourth] = corners;
        if is_convex(corners) {
            self.mark_convex(&corners, [number, number + 1]);
        } else {
            self.mark_convex(&[first, second, third, third], [number; 2]);
            self.mark_convex(&[first, third, fourth, fourth], [number + 1; 2]);
        }
    }

    #[inline(never)]
    fn mark_convex(&mut self, corners: &[f32x4; 4], numbers: [u32; 2]) {
        let Some(mut scan) = Scan::new(*corners, self.limits, 0.0) else { return };
        // Rounding would else leave a pixel between two neighbours now and then.
        scan.edges += (scan.edges_across.abs() + scan.edges_down.abs()) * 0.002;
        let [first, second, third, fourth] = *corners;
        let [nearness, across, down] = scan.plane((first + second + third + fourth) * 0.25, *corners);
        let (mut nearness, across, down) = (lane::<2>(nearness), lane::<2>(across), lane::<2>(down));
        // Positive on the fourth corner's side of the diagonal.
        let (diagonal, last) = (third - first, fourth - first);
        let (run, rise) = (lane::<0>(diagonal), lane::<1>(diagonal));
        let sign = run * lane::<1>(last) - rise * lane::<0>(last);
        let (side_across, side_down) = (-rise * sign, run * sign);
        let mut side =
            side_across * (scan.start[0] - lane::<0>(first)) + side_down * (scan.start[1] - lane::<1>(first));
        let (own, other): (f32x4, f32x4) = (cast(u32x4::splat(numbers[0])), cast(u32x4::splat(numbers[1])));
        let (colors, four) = (&mut self.colors[..], std::hint::black_box(f32x4::splat(4.0)));
        let depths = &mut self.nearness[..colors.len()];
        for y in scan.rows.clone() {
            let ((from, to), start) = (scan.span(), y * self.groups as i32 + scan.first_group);
            let mut offsets = LANES + (4 * from) as f32;
            for group in (start + from) as usize..((start + to) as usize).min(colors.len()) {
                let near = offsets * across + nearness;
                let wins = scan.inside(offsets).simd_ge(f32x4::ZERO) & near.simd_gt(depths[group]);
                let number = (offsets * side_across + side).simd_gt(f32x4::ZERO).select(other, own);
                colors[group] = cast(wins.select(number, cast::<_, f32x4>(colors[group])));
                depths[group] = depths[group].fast_max(near & wins);
                offsets += four;
            }
            (scan.edges, nearness, side) = (scan.edges + scan.edges_down, nearness + down, side + side_down);
        }
    }

    /// Draws a quadrilateral that may be bent, as a patch of a surface is when seen from the side.
    #[inline(always)]
    pub fn patch(&mut self, first: &Vertex, second: &Vertex, third: &Vertex, fourth: &Vertex) {
        if is_convex([first.place, second.place, third.place, fourth.place]) {
            self.quad(first, second, third, fourth, 0.0);
        } else {
            self.quad(first, second, third, third, 0.0);
            self.quad(first, third, fourth, fourth, 0.0);
        }
    }

    /// Draws a smooth line, a little nearer than its ends so that it shows on the faces that it joins.
    #[inline(never)]
    pub fn line(&mut self, from: Vertex, to: Vertex, width: f32) {
        let [run, rise, ..] = (to.place - from.place).to_array();
        let half = 0.5 * width.max(1.0) / (run * run + rise * rise + 1e-6).sqrt();
        let (aside, lift, strength) = (lanes(-rise, run, 0.0, 0.0) * half, lanes(0.0, 0.0, 0.003, 0.0), width.min(1.0));
        let moved = |end: Vertex, by: f32x4| Vertex { place: end.place + lift + by, paint: end.paint * strength };
        self.quad(&moved(from, aside), &moved(to, aside), &moved(to, -aside), &moved(from, -aside), 1.0);
    }

    /// Lays the picture on its background, and turns it into rows of straight alpha.
    #[inline(never)]
    pub fn finish(&mut self, background: Color) -> &[u32] {
        let behind = Ramp::new(paint_of(background) + 0.5).next_four(Ramp::new(f32x4::ZERO));
        let empty = u32x4::splat(if background.0[3] == 0 { 0 } else { background.pixel() });
        let is_clear = background.0[3] < 255;
        let (mut last, mut finished) = (u32x4::ZERO, empty);
        for colors in &mut self.colors {
            if (!*colors >> 24) == u32x4::ZERO {
                continue;
            }
            // Empty space and plain glass repeat themselves.
            if *colors != last {
                last = *colors;
                finished = if is_clear { straight(over(last, behind)) } else { over(last, behind) };
            }
            *colors = finished;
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
