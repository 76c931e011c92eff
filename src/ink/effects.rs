//! Flood, clear, dissolve and reform.
//!
//! Each is a front that crosses the picture and leaves behind it paint, nothing or the scene's pictures. The front is
//! drawn in the coordinates that the flow carries, and jets along it roll it up. However it is stirred, every place
//! started somewhere, so the front has passed them all by the end.

use super::flow::Flow;
use super::objects::Picture;
use super::options::Options;
use super::render::Ramp;
use super::warp::Warp;
use crate::color::Color;
use crate::dye::footprint::Footprint;
use crate::dye::noise::{hash, noise};
use crate::dye::upsample::{Nodes, Upsampler};
use crate::dye::{Dye, FULL, Pixel, Still, to_floats, to_pixel};
use crate::geometry::{Rect, Segment};
use crate::grid::Grid;
use crate::math::{clamp, lerp, sine_and_cosine, smoothstep};
use crate::scene::Reader;
use crate::transition::{Effect, TransitionFrame};
use crate::value::Value;
use crate::world::{Role, Walls, World};

/// The seconds of flow that an effect takes, whatever its duration.
const SECONDS: f32 = 0.8;
/// A machine that manages few frames gets less stirring, and no longer a wait.
const LONGEST_STEP: f32 = 0.05;
/// The share of the front's way that is ragged before any stirring.
const RAGGED: f32 = 0.12;
/// The steps in which reform runs its eddies, afresh for each picture.
const REWINDS: usize = 5;

/// An effect under way.
pub(super) struct Run {
    pub frame: TransitionFrame,
    grid: Grid,
    /// How far the front had come at the last frame, in its own widths.
    front: f32,
    /// In heights: the box that the front starts from, the box that it must cross, and the way to its farthest corner.
    from: [[f32; 2]; 2],
    field: [[f32; 2]; 2],
    farthest: f32,
    options: Options,
    warp: Warp,
    /// At each node: when the front comes, and the place in `paints`.
    marks: [Vec<f32>; 2],
    upsampler: Upsampler<2>,
    paints: Ramp,
    pictures: Option<Still>,
}

fn length([x, y]: [f32; 2]) -> f32 {
    (x * x + y * y).sqrt()
}

/// From the nearest point of a box.
fn away_from([low, high]: [[f32; 2]; 2], point: [f32; 2]) -> [f32; 2] {
    [0, 1].map(|axis| point[axis] - clamp(point[axis], low[axis], high[axis]))
}

/// The scene's pictures as one image, and a box around their ink.
fn pictures(world: &World, grid: Grid) -> (Still, Rect) {
    let (mut still, mut bounds) = (Still::new(grid), Rect::default());
    for Picture { pixels, rect, .. } in world.objects.of(Role::Picture).map(|picture| picture.detail()) {
        still.paste(pixels, *rect);
        for (place, _) in pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            let (left, top) = (rect.left + place % rect.width(), rect.top + place / rect.width());
            bounds = bounds.union(Rect { left, top, right: left + 1, bottom: top + 1 });
        }
    }
    (still, bounds)
}

impl Run {
    pub fn new(frame: TransitionFrame, world: &World, flow: &mut Flow, dye: &Dye) -> Self {
        let (grid, size) = (flow.grid, dye.size);
        let pictures = (frame.effect == Effect::Reform).then(|| pictures(world, grid));
        let in_heights = |corner: [f32; 2]| corner.map(|pixels| pixels / size.height as f32);
        let bounds = match frame.effect {
            Effect::Flood => size.rect(),
            _ => pictures.as_ref().map_or(dye.occupied, |pictures| pictures.1),
        };
        let field =
            [[bounds.left, bounds.top], [bounds.right, bounds.bottom]].map(|[x, y]| in_heights([x as f32, y as f32]));
        let from = match frame.effect {
            Effect::Flood | Effect::Clear => frame.from.map(|corner| in_heights(size.to_pixels(corner))),
            // As words are read, from the left.
            _ => [[-1.0, -1.0], [field[0][0], 2.0]],
        };
        let to_corner = |corner: usize| length(away_from(from, [field[corner % 2][0], field[corner / 2][1]]));
        let mut run = Self {
            frame: TransitionFrame { progress: 0.0, ..frame },
            grid,
            front: 0.0,
            from,
            field,
            farthest: (0..4).map(to_corner).fold(0.05, f32::max),
            options: Options { vorticity: 3.0, ..Options::read(&mut Reader::new("", &Value::EMPTY_MAP)) },
            warp: Warp::new(grid),
            marks: [grid.zeros(), grid.zeros()],
            upsampler: Upsampler::new(size, grid.cells),
            paints: Ramp::default(),
            pictures: pictures.map(|pictures| pictures.0),
        };
        // Each colour is a broad band with a quick change to the next.
        let paint = |&Color([red, green, blue, _]): &Color| [Color([red, green, blue, 255]); 4];
        run.paints.set(&world.common.colors.iter().flat_map(paint).collect::<Vec<_>>(), false);
        if frame.effect == Effect::Reform && frame.progress < 1.0 {
            flow.stop();
            run.fire_jets(flow, None);
            flow.step(&run.options, 1e-3);
        }
        run
    }

    /// When the front reaches the fluid that started at a point, from 0 to 1.
    fn arrival(&self, point: [f32; 2]) -> f32 {
        (length(away_from(self.from, point)) / self.farthest).min(1.0)
    }

    /// Fires the jets that lie near the front, or all of them. They stand on a shaken lattice over the field.
    fn fire_jets(&self, flow: &mut Flow, front: Option<f32>) {
        let ([low, high], height) = (self.field, self.grid.picture.height as f32);
        let is_sweep = matches!(self.frame.effect, Effect::Flood | Effect::Clear);
        let extent = [0, 1].map(|axis| high[axis] - low[axis]);
        let spacing = (extent[0] * extent[1] / if is_sweep { 30.0 } else { 12.0 }).sqrt().max(length(extent) / 16.0);
        let [columns, rows] = extent.map(|extent| (extent / spacing).round().max(1.0) as u32);
        for jet in (0..columns * rows).filter(|_| spacing > 0.0) {
            let chance = |which: u32| hash((self.frame.run << 12 | jet << 2 | which).wrapping_mul(0x9e37_79b1));
            let across = ((jet % columns) as f32 + chance(0)) / columns as f32;
            let down = ((jet / columns) as f32 + chance(1)) / rows as f32;
            let point = [lerp(low[0], high[0], across), lerp(low[1], high[1], down)];
            if front.is_some_and(|front| (self.arrival(point) - front).abs() > 0.1) {
                continue;
            }
            let outward = if is_sweep { away_from(self.from, point) } else { [0.6, -0.8] };
            let (sine, cosine) = sine_and_cosine((chance(2) - 0.5) * if is_sweep { 100.0 } else { 220.0 });
            let speed = spacing * lerp(6.0, 11.0, chance(3)) / (length(outward) + 1e-3);
            let velocity = [outward[0] * cosine - outward[1] * sine, outward[0] * sine + outward[1] * cosine];
            let at = point.map(|heights| heights * height);
            let footprint = Footprint::Swept(Segment { from: at, to: at }, 0.45 * spacing * height);
            flow.stir(footprint, velocity.map(|part| part * speed), 0.8);
        }
    }

    /// Goes on to `progress`.
    pub fn advance(&mut self, progress: f32, flow: &mut Flow, dye: &mut Dye, walls: &Walls) {
        let effect = self.frame.effect;
        let dt = clamp((progress - self.frame.progress) * SECONDS, 0.0, LONGEST_STEP);
        self.frame.progress = progress;
        // The front's width, and the share of its way that it has come.
        let width = match effect {
            Effect::Flood => 0.02,
            Effect::Clear => 0.08,
            Effect::Dissolve => 0.9,
            Effect::Reform => 0.5,
        };
        let front = match effect {
            Effect::Flood | Effect::Clear => lerp(progress, smoothstep(progress), 0.5),
            Effect::Dissolve => lerp(progress, progress * progress, 0.5),
            Effect::Reform => (1.4 * progress).min(1.0),
        };
        if effect == Effect::Reform {
            self.warp.is_bent = false;
            for _ in (0..REWINDS).filter(|_| progress < 1.0) {
                self.warp.advect(flow, 0.9 * (1.0 - progress) * (1.0 - progress) / REWINDS as f32, 0.0);
            }
        } else if dt > 0.0 && progress < 1.0 {
            self.fire_jets(flow, Some(if effect == Effect::Dissolve { 2.0 * progress } else { front }));
            flow.step(&self.options, dt);
            self.warp.advect(flow, dt, 0.0);
        }
        if dt > 0.0 && progress < 1.0 && !dye.is_empty() {
            dye.advect(flow.current(), walls, dt, 1.0);
        }
        self.mark_nodes();
        self.paint(dye, walls, front * (1.001 + width), width);
    }

    fn mark_nodes(&mut self) {
        let (grid, phase) = (self.grid, (self.frame.run % 1024) as f32);
        let (cell, grain) = (
            [0, 1].map(|axis| 1.0 / grid.scale(axis)),
            7.0 / length(away_from([self.field[0]; 2], self.field[1])).max(0.05),
        );
        for y in 0..=grid.cells.height {
            for x in 0..=grid.cells.width {
                let index = grid.index(x, y);
                let offset = |axis: usize| if self.warp.is_bent { self.warp.nodes[axis][index] } else { 0.0 };
                let start = [x as f32 * cell[0] + offset(0), y as f32 * cell[1] + offset(1)];
                let (arrival, ragged) = (self.arrival(start), noise(start.map(|heights| heights * grain), phase));
                self.marks[0][index] = lerp(arrival, ragged, RAGGED);
                self.marks[1][index] = 1.7 * arrival + 0.3 * ragged;
            }
        }
    }

    /// Blends each pixel toward what the effect leaves, by how far the front has passed it.
    #[inline(never)]
    fn paint(&mut self, dye: &mut Dye, walls: &Walls, front: f32, width: f32) {
        let Self { grid, marks, upsampler, paints, pictures, warp, frame, .. } = self;
        let channels = marks.each_ref().map(|marks| &marks[grid.index(0, 0)..]);
        let (nodes, front) = (Nodes { channels, scales: [1.0 / width, 1.0], stride: grid.stride }, front / width);
        let (is_flood, is_gradual) = (frame.effect == Effect::Flood, frame.effect == Effect::Dissolve);
        let stride = front - std::mem::replace(&mut self.front, front);
        upsampler.restart();
        dye.rework_rows(walls, &mut |y, row| {
            let (down, _) = upsampler.seek(y, 0..row.len(), nodes);
            let [[above, below], [paint_above, paint_below]] =
                upsampler.rows.each_ref().map(|pair| pair.each_ref().map(|values| &values[..row.len()]));
            let picture = pictures.as_mut().map_or(&[][..], |still| still.row(y, warp.in_pixels(1.0)));
            for (x, pixel) in row.iter_mut().enumerate() {
                let passed = front - lerp(above[x], below[x], down);
                // Paint that is well behind the front is left to the flow, which draws finer than the nodes can.
                if passed <= 0.0 || (is_flood && passed > stride + 5.0 && pixel[3] == FULL) {
                    continue;
                }
                let left: Pixel = if is_flood {
                    // There and back through the colours.
                    paints.at(1.0 - (lerp(paint_above[x], paint_below[x], down) - 1.0).abs())
                } else {
                    picture.get(x).copied().unwrap_or_default()
                };
                if passed < 1.0 && *pixel != left {
                    // Ink that earlier frames have thinned loses only the rest, so the frame rate does not matter.
                    let share = if is_gradual {
                        clamp(stride, 0.0, passed) / (1.0 - passed + clamp(stride, 0.0, passed))
                    } else {
                        passed
                    };
                    *pixel = to_pixel(to_floats(*pixel) * (1.0 - share) + to_floats(left) * share);
                } else {
                    *pixel = left;
                }
            }
        });
    }
}
