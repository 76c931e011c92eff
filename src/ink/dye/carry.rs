//! Advection of the ink: the hottest loop in Plash.
//!
//! Each pixel takes a bilinear blend from where the flow traces back to. The blend is two integer dot products, with
//! the fade folded into their weights.

use super::{Dye, FULL, Pixel, ledger, to_pixel};
use crate::ink::flow::Flow;
use crate::ink::upsample::Nodes;
use crate::math::clamp;
use crate::scene::Walls;
use crate::simd::{Gather, LANES, Place, clamp_lanes, load, quads, splat_8, splat_16, whole, zip_high_16, zip_low_16};
use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4, u8x16};

/// The weights of a blend add up to this, less the fade.
const WHOLE: i32 = 1 << 14;
/// Adding this to a coordinate leaves it in a float's low bits, in 256ths of a pixel.
const FIXED_POINT: f32 = 32768.0;

/// For four pixels: the top left of the 2×2 block that each blends, and the weights of its two columns. A weight
/// holds the upper pixel's share in its low half and the lower pixel's in its high half.
#[derive(Clone, Copy, Default)]
pub(super) struct Taps {
    places: [Place; 4],
    left: i32x4,
    right: i32x4,
    totals: i32x4,
}

/// What is the same for every pixel of a step.
#[derive(Clone, Copy)]
struct Pass {
    /// For each axis, the least and the greatest coordinate that a trace may end at, counting the blank ring.
    limits: [[f32; 2]; 2],
    pitch: usize,
    weight: i32,
    /// What the ledger adds to the weight of ink that moves a pixel or more.
    gain: f32,
    rounding: i32,
}

impl Dye {
    /// Moves the ink along the flow's last trace for `dt`, and leaves `kept` of it.
    #[inline(never)]
    pub fn carry(&mut self, flow: &Flow, walls: &Walls, dt: f32, kept: f32) {
        let grid = flow.grid;
        let exact = kept * WHOLE as f32 + self.fade_owed;
        let weight = (exact.round() as i32).min(WHOLE);
        self.fade_owed = exact - weight as f32;
        // Rounding to the nearest would leave faint ink stuck for ever, and rounding down would lose ink with the fade
        // off. An offset that varies evenly from step to step does neither.
        self.rounding = self.rounding.wrapping_add(0x9e37_79b9);
        // Ink that can leave by an edge has no fixed total.
        let is_closed = !flow.edges.0.as_flattened().iter().any(|edge| edge.lets_through());
        if !is_closed {
            self.ledger.forget();
        }
        let limits = [0, 1].map(|axis| {
            let [near, far] = flow.edges.0[axis].map(|edge| f32::from(edge.lets_through()));
            [1.0 - near, [self.size.width, self.size.height][axis] as f32 + far]
        });
        let pass = Pass {
            limits,
            pitch: self.pitch,
            weight,
            gain: self.ledger.gain * weight as f32,
            rounding: (self.rounding >> 18) as i32,
        };

        let reach = flow.peak * dt * grid.spacing(0).max(grid.spacing(1)) + 1.0;
        let mut work = self.size.rect().around_rect(self.occupied, reach);
        work.left &= !3;
        let first = grid.index(0, 0);
        let channels = [&flow.drift[0][first..], &flow.drift[1][first..]];
        let nodes = Nodes { channels, scales: [0, 1].map(|axis| -dt * grid.spacing(axis)), stride: grid.stride };
        let count = work.width().div_ceil(4);
        let is_counting = self.ledger.step(kept) && is_closed;
        let mut counted = 0.0;
        self.upsampler.restart();
        let delay = (reach as usize + 2).min(work.rows().len());
        let mut waiting = std::mem::take(&mut self.waiting);
        for y in work.top..work.bottom + delay {
            let row = &mut waiting[(y - work.top) % delay * 4 * count..][..4 * count];
            if y >= work.top + delay {
                let start = self.index(work.left, y - delay);
                self.pixels[start..][..work.width()].copy_from_slice(&row[..work.width()]);
            }
            if y >= work.bottom {
                continue;
            }
            let (down, is_new) = self.upsampler.seek(y, work.left..work.left + 4 * count, nodes);
            let start = self.index(work.left, y);

            let (source, taps) = (Gather::new(&self.pixels, self.pitch), &mut self.taps[..count]);
            if is_new {
                find_totals(&self.upsampler.rows, work.left, pass, taps);
            }
            let upcoming = &self.pixels[start + (reach as usize + 2).min(self.size.height - y) * self.pitch..];
            find_taps((&source, upcoming), &self.upsampler.rows, down, [work.left, y], pass, taps);
            // SAFETY: the taps are from the line above.
            unsafe { blend_row(&source, taps, pass.rounding, row) };
            row[work.width()..].fill([0; 4]);
            self.mend_near_walls(walls, &mut row[..work.width()], [work.left, y], down, reach, pass);
            if is_counting {
                counted += ledger::count(row);
            }
        }
        if is_counting {
            self.ledger.settle(counted);
        }
        self.waiting = waiting;
        self.shrink_to_ink(work);
    }

    /// Redoes the pixels of a stretch of a row whose trace could have met a wall.
    #[inline(never)]
    fn mend_near_walls(
        &self,
        walls: &Walls,
        row: &mut [Pixel],
        [left, y]: [usize; 2],
        down: f32,
        reach: f32,
        pass: Pass,
    ) {
        let columns = left..left + row.len();
        let start = self.index(0, y);
        let safe = splat_8((reach + 1.0) as u8);
        let (kept, rounding) = (pass.weight as f32 / WHOLE as f32, pass.rounding as f32 / WHOLE as f32);
        for first in columns.clone().step_by(16) {
            let Some(&clearances) = self.barriers.clearances(start + first, 16).first_chunk::<16>() else { return };
            if u8x16::new(clearances).max(safe) == u8x16::new(clearances) {
                continue;
            }
            let [across, upright] = &self.upsampler.rows;
            let trace = |[above, below]: &[Vec<f32>; 2], x: usize| {
                let (above, below) = (load(quads(above, x, 1)[0]), load(quads(below, x, 1)[0]));
                above + (below - above) * down
            };
            let (mut traces, mut endangered) = ([[[0.0; 4]; 4]; 2], 0);
            for (quad, &[a, b, c, d]) in clearances.as_chunks().0.iter().enumerate() {
                let (trace_x, trace_y) = (trace(across, first + 4 * quad), trace(upright, first + 4 * quad));
                let room = f32x4::from_i32x4(i32x4::new([a.into(), b.into(), c.into(), d.into()])) - 1.0;
                endangered |= trace_x.abs().fast_max(trace_y.abs()).simd_ge(room).to_bitmask() << (4 * quad);
                (traces[0][quad], traces[1][quad]) = (trace_x.to_array(), trace_y.to_array());
            }
            endangered &= (1 << (columns.end - first).min(16)) - 1;
            while endangered != 0 {
                let lane = endangered.trailing_zeros() as usize % 16;
                endangered &= endangered - 1;
                let (x, trace_x, trace_y) =
                    (first + lane, traces[0].as_flattened()[lane], traces[1].as_flattened()[lane]);
                row[x - left] = if walls.is_solid(y * self.size.width + x) {
                    [0; 4]
                } else {
                    let within = |trace: f32, at: usize, [low, high]: [f32; 2]| {
                        clamp(trace, low - (at + 1) as f32, high - (at + 1) as f32)
                    };
                    let offset = [within(trace_x, x, pass.limits[0]), within(trace_y, y, pass.limits[1])];
                    to_pixel((self.blend_near_walls(start + x, offset) * kept + rounding).floor())
                };
            }
        }
    }
}

/// The sum of each pixel's weights, for all the pixel rows of one row of cells.
#[inline(never)]
fn find_totals([[above_x, _], [above_y, _]]: &[[Vec<f32>; 2]; 2], first: usize, pass: Pass, taps: &mut [Taps]) {
    let (trace_x, trace_y) = (quads(above_x, first, taps.len()), quads(above_y, first, taps.len()));
    for index in 0..taps.len() {
        let motion = (load(trace_x[index]).abs() + load(trace_y[index]).abs()).fast_min(f32x4::ONE);
        taps[index].totals = cast(whole(motion * pass.gain + pass.weight as f32));
    }
}

/// The low halves of the lanes, multiplied. It is the cheapest integer product on every processor.
#[inline(always)]
fn times(first: i32x4, second: i32x4) -> i32x4 {
    cast::<_, i16x8>(first).dot(cast(second))
}

/// Finds the taps of a stretch of a row that begins at the pixel `first`. `traces` are the upsampler's rows.
///
/// The blend reads in an order that no prefetcher can guess, and wasm has no prefetch instruction. So this loop, which
/// waits for no memory itself, reads the `upcoming` row before any trace reaches it.
#[inline(never)]
fn find_taps(
    (source, upcoming): (&Gather<Pixel>, &[Pixel]),
    traces: &[[Vec<f32>; 2]; 2],
    down: f32,
    first: [usize; 2],
    pass: Pass,
    taps: &mut [Taps],
) {
    let count = taps.len();
    let (above_x, below_x) = (quads(&traces[0][0], first[0], count), quads(&traces[0][1], first[0], count));
    let (above_y, below_y) = (quads(&traces[1][0], first[0], count), quads(&traces[1][1], first[0], count));
    let limit = |axis: usize, side: usize| f32x4::splat(pass.limits[axis][side] + FIXED_POINT);
    let (low_x, high_x, low_y, high_y) = (limit(0, 0), limit(0, 1), limit(1, 0), limit(1, 1));
    let mut own_x = LANES + ((first[0] + 1) as f32 + FIXED_POINT);
    let own_y = f32x4::splat((first[1] + 1) as f32 + FIXED_POINT);
    let (pitch, fraction) = (i32x4::splat(pass.pitch as i32), i32x4::splat(0xff));
    let (upcoming, mut fetched) = (&upcoming.as_chunks::<4>().0[..count], 0);
    for index in 0..count {
        fetched |= upcoming[index][0][0];
        let trace_x = load(above_x[index]) + (load(below_x[index]) - load(above_x[index])) * down;
        let trace_y = load(above_y[index]) + (load(below_y[index]) - load(above_y[index])) * down;
        let x: i32x4 = cast(clamp_lanes(own_x + trace_x, low_x, high_x));
        let y: i32x4 = cast(clamp_lanes(own_y + trace_y, low_y, high_y));
        own_x += 4.0;

        // Each share is split off the total by subtraction, so the four add up exactly and no ink is lost.
        let taps = &mut taps[index];
        let lower = times(taps.totals, y & fraction) >> 8;
        let upper = taps.totals - lower;
        taps.right = (times(upper, x & fraction) >> 8) | ((times(lower, x & fraction) >> 8) << 16);
        taps.left = (upper | (lower << 16)) - taps.right;
        taps.places = source.clamp(cast(times(y >> 8, pitch) + ((x << 8) >> 16)));
    }
    std::hint::black_box(fetched);
}

/// Blends a stretch of a row, ignoring walls.
///
/// # Safety
/// `find_taps` made the taps from this same gather.
#[inline(never)]
unsafe fn blend_row(source: &Gather<Pixel>, taps: &[Taps], rounding: i32, row: &mut [Pixel]) {
    let (full, rounding, row) = (splat_16(FULL), i32x4::splat(rounding), &mut row.as_chunks_mut::<4>().0[..taps.len()]);
    for index in 0..taps.len() {
        let taps = &taps[index];
        macro_rules! blend {
            ($lane:literal) => {{
                // SAFETY: the caller's promise.
                let (upper, lower): (i16x8, i16x8) =
                    unsafe { (source.read::<0, _>(taps.places[$lane]), source.read::<1, _>(taps.places[$lane])) };
                let left = zip_low_16(upper, lower).dot(cast(i32x4::splat(taps.left.as_array()[$lane])));
                let right = zip_high_16(upper, lower).dot(cast(i32x4::splat(taps.right.as_array()[$lane])));
                (left + right + rounding) >> 14
            }};
        }
        let pair = |first: i32x4, second: i32x4| i16x8::from_i32x8_saturate(cast([first, second])).min(full);
        // A store between the pairs keeps V8 from making all the loads first and running out of registers.
        let pairs: &mut [[i16; 8]; 2] = bytemuck::cast_mut(&mut row[index]);
        pairs[0] = pair(blend!(0), blend!(1)).to_array();
        pairs[1] = pair(blend!(2), blend!(3)).to_array();
    }
}
