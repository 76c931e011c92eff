//! Semi-Lagrangian advection of the ink: each pixel takes a blend from where the flow traces it back to.

use super::bilinear::{self, Pass, WHOLE};
use super::{Dye, mass_correction, to_pixel};
use crate::dye::upsample::Nodes;
use crate::grid::Grid;
use crate::math::clamp;
use crate::simd::{Gather, load, quads, splat_8};
use crate::world::{Edges, Walls};
use wide::{f32x4, i32x4, u8x16};

/// A flow, as the dye needs to know it.
#[derive(Clone, Copy)]
pub(crate) struct Current<'a> {
    pub grid: Grid,
    pub edges: Edges,
    /// For each axis and node, in cells per second.
    pub drift: &'a [Vec<f32>; 2],
    /// No component of `drift` is greater.
    pub peak: f32,
}

impl Dye {
    /// Moves the ink along a flow for `dt`, and leaves `kept` of it.
    #[inline(never)]
    pub fn advect(&mut self, flow: Current, walls: &Walls, dt: f32, kept: f32) {
        // Ink that can leave by an edge has no fixed total.
        let is_closed = !flow.edges.0.as_flattened().iter().any(|edge| edge.lets_through());
        if !is_closed {
            self.mass_correction.forget();
        }
        let (is_counting, mut counted) = (self.mass_correction.step(kept) && is_closed, 0.0);
        let pass @ Pass { work, rise, pitch, .. } = self.plan(flow, dt, kept);
        let (grid, width) = (flow.grid, work.width().next_multiple_of(8));
        let channels = flow.drift.each_ref().map(|drift| &drift[grid.index(0, 0)..]);
        let nodes = Nodes { channels, scales: [0, 1].map(|axis| -dt * grid.spacing(axis)), stride: grid.stride };

        self.upsampler.restart();
        self.pixels.make_room(rise * pitch, self.index(0, work.top)..self.index(0, work.bottom));
        for y in work.rows() {
            let (down, is_new) = self.upsampler.seek(y, work.left..work.left + width, nodes);
            // All the old rows that a trace can reach lie after the new row.
            let start = self.pixels.origin + self.index(work.left, y) - rise * pitch;
            let (new, old) = self.pixels.memory.split_at_mut(start - work.left - 1 + pitch);
            let (source, row) = (Gather::new(old, pitch), &mut new[start..][..width]);
            let (traces, stencils) = (&self.upsampler.rows, &mut self.stencils[..width / 4]);
            if is_new {
                bilinear::find_totals(traces, &pass, stencils);
            }
            let upcoming = &old[(rise + rise.min(self.size.height - y)) * pitch + work.left..];
            bilinear::find_stencils((&source, upcoming), traces, (y, down), &pass, stencils);
            // SAFETY: the stencils are from the line above.
            unsafe { bilinear::blend_row(&source, stencils, pass.rounding, row) };
            row[work.width()..].fill([0; 4]);
            self.redo_near_walls(walls, (y, down), &pass);
            if is_counting {
                counted += mass_correction::count(&self.pixels.memory[start..][..width]);
            }
        }
        // No new row has overwritten the last of the old ones.
        for y in work.bottom.saturating_sub(rise).max(work.top)..work.bottom {
            let start = self.index(0, y);
            self.pixels[start..][work.columns()].fill([0; 4]);
        }
        self.pixels.origin -= rise * pitch;
        if is_counting {
            self.mass_correction.settle(counted);
        }
        self.shrink_to_ink(work);
    }

    fn plan(&mut self, flow: Current, dt: f32, kept: f32) -> Pass {
        let exact = kept * WHOLE as f32 + self.fade_owed;
        let weight = (exact.round() as i32).min(WHOLE);
        self.fade_owed = exact - weight as f32;
        // Rounding to the nearest would leave faint ink stuck for ever, and rounding down would lose ink with the fade
        // off. An offset that varies evenly from step to step does neither.
        self.rounding = self.rounding.wrapping_add(0x9e37_79b9);
        let limits = [0, 1].map(|axis| {
            let [near, far] = flow.edges.0[axis].map(|edge| f32::from(edge.lets_through()));
            [-near, [self.size.width, self.size.height][axis] as f32 - 1.0 + far]
        });
        let reach = flow.peak * dt * flow.grid.spacing(0).max(flow.grid.spacing(1)) + 1.0;
        let mut work = self.size.rect().around_rect(self.occupied, reach);
        work.left &= !7;
        let (rise, gain) = ((reach as usize).min(self.size.height) + 2, self.mass_correction.gain * weight as f32);
        Pass { work, reach, rise, pitch: self.pitch, limits, weight, gain, rounding: (self.rounding >> 18) as i32 }
    }

    /// Redoes the pixels of the new row `y` whose trace is long enough to have met a wall.
    #[inline(never)]
    fn redo_near_walls(&mut self, walls: &Walls, (y, down): (usize, f32), pass: &Pass) {
        let (start, out_of_reach) = (self.index(0, y), splat_8((pass.reach + 1.0) as u8));
        let (kept, rounding) = (pass.weight as f32 / WHOLE as f32, pass.rounding as f32 / WHOLE as f32);
        let new_start = self.pixels.origin + start - pass.rise * pass.pitch;
        for first in pass.work.columns().step_by(16) {
            let Some(&clearances) = self.barriers.clearances(start + first, 16).first_chunk::<16>() else { return };
            if u8x16::new(clearances).max(out_of_reach) == u8x16::new(clearances) {
                continue;
            }
            for (first, &[a, b, c, d]) in (first..).step_by(4).zip(clearances.as_chunks().0) {
                let trace = |[above, below]: &[Vec<f32>; 2]| {
                    let (above, below) = (load(quads(above, first, 1)[0]), load(quads(below, first, 1)[0]));
                    above + (below - above) * down
                };
                let traces = [trace(&self.upsampler.rows[0]), trace(&self.upsampler.rows[1])];
                let room = f32x4::from_i32x4(i32x4::new([a.into(), b.into(), c.into(), d.into()])) - 1.0;
                let may_meet = traces[0].abs().fast_max(traces[1].abs()).simd_ge(room).to_bitmask();
                for x in (first..pass.work.right.min(first + 4)).filter(|x| may_meet >> (x - first) & 1 == 1) {
                    let offset = |axis: usize, at: usize| {
                        let [low, high] = pass.limits[axis];
                        clamp(traces[axis].as_array()[x - first], low - at as f32, high - at as f32)
                    };
                    self.pixels.memory[new_start + x] = if walls.is_solid(y * self.size.width + x) {
                        [0; 4]
                    } else {
                        let blend = self.blend_near_walls(start + x, [offset(0, x), offset(1, y)]);
                        to_pixel((blend * kept + rounding).floor())
                    };
                }
            }
        }
    }
}
