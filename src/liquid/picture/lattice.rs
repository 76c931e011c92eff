//! The nodes that the picture is worked out on: two to a cell each way, inside a ring of blocked ones.

use crate::geometry::Size;
use crate::grid::sweep;
use crate::liquid::domain::{Domain, SIDE};
use crate::liquid::particles::Particle;
use crate::math::clamp;
use crate::simd::{whole, zip_low_64};
use glam::Vec2;
use std::ops::Range;
use wide::f32x4;

/// Nodes around the picture: as many as the longest blur reaches.
pub(super) const RING: usize = 4;
/// Pixels of the domain from one node to the next.
const SPACING: usize = SIDE / 2;

/// In nodes: how far along a wall a blur goes for each row that it gains.
const MOST_DETOUR: isize = 3;
/// A streak reaches as far each way as its particle goes in these seconds, and over at most so many cells in all.
const STREAK_TIME: f32 = 0.05;
const LONGEST_STREAK: f32 = 5.0;

/// A blocked node beside the liquid's space, and which of the eight around it its value comes from.
struct Fringe {
    node: u32,
    sources: u8,
}

pub(super) struct Lattice {
    /// Without the ring.
    pub size: Size,
    pub stride: usize,
    /// What makes a node's share of the particles its fullness. It is 0 where any wall touches the node.
    pub gain: Vec<f32>,
    /// For each axis, how many free nodes follow a free one, up to `RING`.
    pub runs: [Vec<f32>; 2],
    /// The free nodes that are right under a wall, in order.
    pub overhung: Vec<u32>,
    /// From −1 at the left of the free space to 1 at its right. It is empty until it is needed.
    pub across: Vec<f32>,
    /// For each reach from 1: the nodes from which a sloping wall bars a blur up or down, each with the nearest node along
    /// that wall at the same height. Without these, a level surface would be drawn notched where it meets the wall.
    detours: [Vec<[u32; 2]>; RING],
    /// Two layers of them, the nearer first.
    fringe: Vec<Fringe>,
}

impl Lattice {
    pub fn new(cells: Size) -> Self {
        let size = Size { width: 2 * cells.width, height: 2 * cells.height };
        let stride = (size.width + 2 * RING).next_multiple_of(4);
        let (gain, runs, overhung, across, detours, fringe) = Default::default();
        Self { size, stride, gain, runs, overhung, across, detours, fringe }
    }

    pub fn area(&self) -> usize {
        self.stride * (self.size.height + 2 * RING + 1)
    }

    #[inline(always)]
    pub fn index(&self, x: usize, y: usize) -> usize {
        (y + RING) * self.stride + x + RING
    }

    /// Makes `values` a 0 for each node.
    pub fn clear(&self, values: &mut Vec<f32>) {
        values.resize(self.area(), 0.0);
        values.fill(0.0);
    }

    /// Whole rows, for `sweep!`.
    pub fn span(&self, rows: &Range<usize>) -> (usize, usize) {
        ((rows.start + RING) * self.stride, rows.len() * self.stride / 4)
    }

    pub fn nodes(&self, rows: &Range<usize>) -> Range<usize> {
        (rows.start + RING) * self.stride..(rows.end + RING) * self.stride
    }

    fn around(&self) -> [isize; 8] {
        let down = self.stride as isize;
        [-1, 1, -down, down, -down - 1, -down + 1, down - 1, down + 1]
    }

    #[inline(never)]
    pub fn fit(&mut self, Domain { walls, .. }: &Domain) {
        let (area, pixels) = (self.area(), walls.size);
        for values in self.runs.iter_mut().chain([&mut self.gain]) {
            values.clear();
            values.resize(area, 0.0);
        }
        // A node's tent over the four pixels around it, along one axis.
        const TENT: [f32; 4] = [0.125, 0.375, 0.375, 0.125];
        for y in (0..self.size.height).rev() {
            for x in (0..self.size.width).rev() {
                let is_free = |across: usize, down: usize| {
                    let (x, y) = ((SPACING * x + across).wrapping_sub(1), (SPACING * y + down).wrapping_sub(1));
                    x < pixels.width && y < pixels.height && !walls.is_solid(y * pixels.width + x)
                };
                if is_free(1, 1) && is_free(2, 1) && is_free(1, 2) && is_free(2, 2) {
                    let is_open = is_free(0, 0) && is_free(3, 0) && is_free(0, 3) && is_free(3, 3);
                    let tent =
                        |pixel: usize| f32::from(is_free(pixel % 4, pixel / 4)) * TENT[pixel % 4] * TENT[pixel / 4];
                    let node = self.index(x, y);
                    self.gain[node] =
                        if is_open { 1.0 } else { 1.0 / (0..16).fold(0.0, |room, pixel| room + tent(pixel)) };
                    for (runs, next) in self.runs.iter_mut().zip([node + 1, node + self.stride]) {
                        runs[node] = if self.gain[next] > 0.0 { (runs[next] + 1.0).min(RING as f32) } else { 0.0 };
                    }
                }
            }
        }
        let mut is_known: Vec<bool> = self.gain.iter().map(|&gain| gain > 0.0).collect();
        let is_overhung = |&node: &usize| is_known[node] && !is_known[node - self.stride];
        self.overhung = (self.index(0, 1)..area).filter(is_overhung).map(|node| node as u32).collect();
        self.across.clear();
        self.find_detours();
        self.fringe.clear();
        for _ in 0..2 {
            let first = self.fringe.len();
            for node in (self.stride + 1..area - self.stride - 1).filter(|&node| !is_known[node]) {
                let known = self
                    .around()
                    .into_iter()
                    .rev()
                    .fold(0, |bits, step| bits << 1 | u8::from(is_known[node.wrapping_add_signed(step)]));
                if known != 0 {
                    // A diagonal neighbour may lie on the wall's other side, so it counts only in a corner. Those in the
                    // same row come first, since a surface is most often level.
                    let sources = [known & 3, known & 15].into_iter().find(|&sources| sources != 0).unwrap_or(known);
                    self.fringe.push(Fringe { node: node as u32, sources });
                }
            }
            self.fringe[first..].iter().for_each(|fringe| is_known[fringe.node as usize] = true);
        }
    }

    fn find_detours(&mut self) {
        let Self { gain, detours, stride, .. } = self;
        detours.iter_mut().for_each(Vec::clear);
        let slide = |node: usize, step: isize| {
            let aside = |side: isize| {
                let mut row = (0..=MOST_DETOUR)
                    .map(|count| node.wrapping_add_signed(side * count))
                    .take_while(|&at| gain[at] > 0.0);
                row.find(|at| gain[at.wrapping_add_signed(step)] > 0.0)
            };
            Some(aside(1).or_else(|| aside(-1))?.wrapping_add_signed(step))
        };
        for node in (0..gain.len()).filter(|&node| gain[node] > 0.0) {
            for step in [*stride as isize, -(*stride as isize)] {
                let (mut at, mut is_barred) = (node, false);
                for detours in detours.iter_mut() {
                    let Some(next) = slide(at, step) else { break };
                    is_barred |= next != at.wrapping_add_signed(step);
                    detours.extend(is_barred.then_some([node as u32, next as u32]));
                    at = next;
                }
            }
        }
    }

    #[inline(never)]
    pub fn find_across(&mut self) {
        let mut across = Vec::new();
        for run in self.gain.chunk_by(|one, other| (*one > 0.0) == (*other > 0.0)) {
            let length = run.len() as f32;
            across.extend(
                (0..run.len()).map(|node| if run[0] > 0.0 { (2.0 * node as f32 + 1.0) / length - 1.0 } else { 0.0 }),
            );
        }
        // The runs end in whole nodes, and jump where a vessel branches.
        self.blur(&(0..self.size.height), &[1, 2], &mut across, &mut vec![0.0; self.area()]);
        for &Fringe { node, .. } in &self.fringe {
            let [left, right] = [node - 1, node + 1].map(|beside| across[beside as usize]);
            let beside = if left.abs() > right.abs() { left } else { right };
            let upright = across[node as usize - self.stride] + across[node as usize + self.stride];
            across[node as usize] = if upright == 0.0 { beside } else { clamp(upright, -1.0, 1.0) };
        }
        self.across = across;
    }

    /// Carries values a little way under the walls, so that the liquid meets them with no gap.
    #[inline(never)]
    pub fn extend(&self, values: &mut [f32x4]) {
        let around = self.around();
        for &Fringe { node, sources } in &self.fringe {
            let (mut total, mut rest) = (f32x4::ZERO, sources);
            while rest != 0 {
                total += values[(node as usize).wrapping_add_signed(around[rest.trailing_zeros() as usize % 8])];
                rest &= rest - 1;
            }
            values[node as usize] = total / sources.count_ones() as f32;
        }
    }

    /// The node to the top left of a particle, and how far past it the particle is, in the first two lanes.
    #[inline(always)]
    pub fn locate(&self, particle: &Particle) -> (usize, f32x4) {
        let place = zip_low_64(particle.motion, particle.motion) * 2.0 + (RING as f32 - 0.5);
        let [x, y, ..] = whole(place.floor()).to_array();
        (y as usize * self.stride + x as usize, place - place.floor())
    }

    /// Adds `amount` around a particle.
    #[inline(always)]
    pub fn splat(&self, particle: &Particle, amount: f32, values: &mut [f32]) {
        let (node, fraction) = self.locate(particle);
        let ([across, down, ..], values) = (fraction.to_array(), &mut values[node..][..self.stride + 2]);
        let (upper, lower) = (amount - amount * down, amount * down);
        values[0] += upper - upper * across;
        values[1] += upper * across;
        values[self.stride] += lower - lower * across;
        values[self.stride + 1] += lower * across;
    }

    /// The same, drawn out along its motion, as far as the walls are from it.
    #[inline(never)]
    pub fn streak(&self, particle: &Particle, amount: f32, values: &mut [f32]) {
        let stride = Vec2::from(particle.velocity()) * (STREAK_TIME / 2.0);
        let stride = stride.clamp_length_max(LONGEST_STREAK / 4.0);
        for (strides, share) in [(0.0, 3.0), (1.0, 2.0), (-1.0, 2.0), (2.0, 1.0), (-2.0, 1.0)] {
            let mut moved = *particle;
            let cells = Size { width: self.size.width / 2, height: self.size.height / 2 };
            moved.place((Vec2::from(particle.position()) + stride * strides).into(), cells);
            let is_free = self.gain[self.locate(&moved).0] == 1.0;
            self.splat(if is_free { &moved } else { particle }, amount * share / 9.0, values);
        }
    }

    /// Blurs by 1 2 1 with the nodes each of `reaches` away in turn, never across a wall.
    #[inline(never)]
    pub fn blur(&self, rows: &Range<usize>, reaches: &[usize], values: &mut [f32], scratch: &mut [f32]) {
        let pass = |axis: usize, reach: usize, from: &[f32], to: &mut [f32]| {
            let (next, runs) = ((reach * [1, self.stride][axis]) as isize, &self.runs[axis]);
            let (reach, quarter) = (f32x4::splat(reach as f32), f32x4::splat(0.25));
            sweep!(self.span(rows); [result = to]; [own = from, 0; before = from, -next; after = from, next; near = runs, -next; far = runs, 0] {
                [own + (((before - own) & near.simd_ge(reach)) + ((after - own) & far.simd_ge(reach))) * quarter]
            });
        };
        let nodes = self.nodes(rows);
        for &reach in reaches {
            pass(0, reach, values, scratch);
            pass(1, reach, scratch, values);
            for [node, other] in self.detours[reach - 1].iter().map(|pair| pair.map(|node| node as usize)) {
                if nodes.contains(&node) && nodes.contains(&other) {
                    values[node] += (scratch[other] - scratch[node]) * 0.25;
                }
            }
        }
    }
}
