//! From the nodes to the pixels. Only those near the outline are worked out one by one.

use super::interior::Interior;
use super::lattice::{Lattice, RING};
use super::layers::Seam;
use super::look::{RIM, TRUE_DEPTH, bubble, rim, rim_of_four};
use super::shade::Nodes;
use super::still::Still;
use super::surface::Surface;
use crate::geometry::Size;
use crate::math::lerp;
use crate::paint::{Behind, from_planes, pack, premultiplied, straight};
use crate::simd::{each_lane, lane, saturate};
use glam::Vec2;
use std::ops::Range;
use wide::f32x4;

#[derive(Clone, Copy, PartialEq)]
enum Stretch {
    Air,
    Edge,
    /// Where two materials meet.
    Seam,
    Inside,
}

/// Kept for its buffers.
#[derive(Default)]
pub(super) struct Raster {
    /// For each column of pixels: the column of nodes before it, counting the ring, and how far past that it is.
    columns: Vec<(u32, f32)>,
    /// The first of those columns after each column of nodes.
    firsts: Vec<usize>,
    /// The pixels of a row between two rows of nodes, by what they hold.
    stretches: Vec<(Stretch, Range<usize>)>,
    /// One row of pixels' values at each column of nodes.
    row: [Vec<f32x4>; 3],
    interior: Interior,
}

/// A gauge's line, for one row of pixels.
struct StillRow<'a> {
    still: &'a Still,
    /// In cells.
    y: f32,
    /// From the row of nodes above on, and the way to the next with its share.
    depth: &'a [f32],
    across: &'a [f32],
    below: (usize, f32),
    per_depth: f32,
}

impl StillRow<'_> {
    #[inline(always)]
    fn point(&self, (node, across): (u32, f32)) -> Vec2 {
        Vec2::new((node as f32 + across + 0.5 - RING as f32) / 2.0, self.y)
    }

    /// The depth in true depths, and the place across the glass. Beside a wall, the deeper side is the one that has liquid.
    #[inline(always)]
    fn lighting(&self, (node, share): (u32, f32)) -> [f32; 2] {
        let at = |node: usize| self.depth[node].max(self.depth[node + 1]);
        let across = self.across.get(node as usize..).and_then(<[_]>::first_chunk);
        [
            lerp(at(node as usize), at(node as usize + self.below.0), self.below.1) * self.per_depth,
            across.map_or(0.0, |&[left, right]| lerp(left, right, share)),
        ]
    }
}

/// The node before the centre of a pixel, counting the ring, and how far past it that is.
fn locate(pixel: usize, pixels: usize, nodes: usize) -> (usize, f32) {
    let place = (pixel as f32 + 0.5) * nodes as f32 / pixels as f32 + (RING as f32 - 0.5);
    (place as usize, place.fract())
}

impl Raster {
    /// Draws the pixels that lie under some rows of nodes.
    #[inline(never)]
    #[expect(clippy::too_many_arguments, reason = "each is one of the picture's parts")]
    pub fn draw(
        &mut self,
        (frame, size, rows): (&mut [u32], Size, Range<usize>),
        lattice: &Lattice,
        nodes: &Nodes,
        surface: &Surface,
        still: Option<&Still>,
        behind: Behind,
        shading: f32,
    ) {
        if self.columns.len() != size.width {
            let column = |x: usize| locate(x, size.width, lattice.size.width);
            self.columns = (0..size.width).map(column).map(|(node, across)| (node as u32, across)).collect();
            self.firsts = (0..size.width).filter(|&x| x == 0 || self.columns[x].0 != self.columns[x - 1].0).collect();
            self.interior = Interior::new(&self.columns, lattice.stride);
            self.row = [0; 3].map(|_| vec![f32x4::ZERO; lattice.stride]);
        }
        self.interior.upper = None;
        let layers = surface.census.is_layered().then_some(&surface.layers);
        let (pixel, mut sorted) = (lattice.size.height as f32 / size.height as f32, 0);
        for (y, row) in frame.chunks_exact_mut(size.width).enumerate() {
            let (node_row, down) = locate(y, size.height, lattice.size.height);
            if !rows.contains(&node_row) {
                continue;
            }
            let start = node_row * lattice.stride;
            let seam = layers.map(|layers| Seam { layers, body: &nodes.body, start, down, stride: lattice.stride });
            let still = still.map(|still| StillRow {
                still,
                y: (node_row as f32 + down + 0.5 - RING as f32) / 2.0,
                depth: &surface.depth[start..],
                across: lattice.across.get(start..).unwrap_or_default(),
                below: (lattice.stride, down),
                per_depth: 1.0 / (TRUE_DEPTH * lattice.size.height as f32),
            });
            if node_row + 1 < nodes.rows.start || node_row >= nodes.rows.end {
                behind.copy(y * size.width, row);
                continue;
            }
            if std::mem::replace(&mut sorted, node_row) != node_row {
                self.sort(&nodes.edge[start..], seam.as_ref(), still.as_ref(), lattice.stride, pixel);
            }
            for (stretch, span) in &self.stretches {
                let (columns, out) = (&self.columns[span.clone()], &mut row[span.clone()]);
                if *stretch == Stretch::Air {
                    behind.copy(y * size.width + span.start, out);
                    continue;
                }
                if *stretch == Stretch::Inside && behind.backdrop.is_empty() {
                    self.interior.seek(node_row, &nodes.body, behind.background);
                    self.interior.draw(down, [span.start, y], out);
                    continue;
                }
                let reached = columns[0].0 as usize..columns[columns.len() - 1].0 as usize + 2;
                for (values, row) in [&nodes.body, &nodes.edge, &nodes.bend].into_iter().zip(&mut self.row) {
                    let (above, below) =
                        (values.get(start + reached.start..), values.get(start + lattice.stride + reached.start..));
                    let pairs = above.unwrap_or_default().iter().zip(below.unwrap_or_default());
                    row[reached.clone()]
                        .iter_mut()
                        .zip(pairs)
                        .for_each(|(value, (&above, &below))| *value = above + (below - above) * down);
                }
                let seam = seam.as_ref().filter(|_| *stretch == Stretch::Seam);
                let is_plain = seam.is_none()
                    && behind.backdrop.is_empty()
                    && still.as_ref().is_none_or(|row| !row.still.has_seams());
                let done = if is_plain {
                    draw_plain_edge(&self.row, still.as_ref(), columns, behind.background, (pixel, shading), out)
                } else {
                    0
                };
                let (columns, out, span) = (&columns[done..], &mut out[done..], span.start + done..span.end);
                draw_edge(
                    &self.row,
                    (seam, still.as_ref()),
                    columns,
                    [span.start, y],
                    (behind, size),
                    (pixel, shading),
                    out,
                );
            }
        }
    }

    /// `edge` begins with the upper of two rows of nodes, and `pixel` is the nodes to a pixel.
    #[inline(never)]
    fn sort(&mut self, edge: &[f32x4], seam: Option<&Seam>, still: Option<&StillRow>, stride: usize, pixel: f32) {
        self.stretches.clear();
        let (upper, lower, outside) = (&edge[..stride], &edge[stride..][..stride], (-0.5 * pixel).max(-3.9));
        let mut stretch = Stretch::Air;
        let is_near = |row: &StillRow, node: usize| row.still.is_near(row.point((node as u32, 0.5)));
        let still = still.filter(|row| row.still.line.down.x != 0.0 || is_near(row, 0));
        // Most rows are all air, or all liquid.
        let nodes = self.columns[0].0 as usize..self.columns[self.columns.len() - 1].0 as usize + 2;
        let (mut least, mut most) = (f32x4::splat(RIM), f32x4::splat(-RIM));
        for (&above, &below) in upper[nodes.clone()].iter().zip(&lower[nodes]) {
            (least, most) = (least.fast_min(above.fast_min(below)), most.fast_max(above.fast_max(below)));
        }
        let ([least, ..], [most, .., tint]) = (least.to_array(), most.to_array());
        let is_even = still.is_none() && (most <= outside && tint == 0.0 || least >= RIM - 0.01 && seam.is_none());
        for &x in &self.firsts[..if is_even { 1 } else { self.firsts.len() }] {
            let node = self.columns[x].0 as usize;
            let [first, second, third, fourth] = [upper[node], upper[node + 1], lower[node], lower[node + 1]];
            let most = first.fast_max(second).fast_max(third.fast_max(fourth)).to_array();
            let least = first.fast_min(second).fast_min(third.fast_min(fourth)).to_array()[0];
            let is_drawn_on = still.is_some_and(|row| row.still.line.down.x == 0.0 || is_near(row, node));
            let found = if most[0] <= outside && most[3] == 0.0 && !is_drawn_on {
                Stretch::Air
            } else if seam.is_some_and(|seam| seam.sides(node).is_some()) {
                Stretch::Seam
            } else if least >= RIM - 0.01 && !is_drawn_on {
                Stretch::Inside
            } else {
                Stretch::Edge
            };
            if std::mem::replace(&mut stretch, found) != found || x == 0 {
                self.stretches.last_mut().into_iter().for_each(|last| last.1.end = x);
                self.stretches.push((found, x..self.columns.len()));
            }
        }
    }
}

#[inline(always)]
fn between(row: &[f32x4], (node, across): (u32, f32)) -> f32x4 {
    let Some(&[left, right]) = row.get(node as usize..).and_then(<[_]>::first_chunk) else { return f32x4::ZERO };
    left + (right - left) * across
}

#[inline(never)]
fn draw_edge(
    [body, edge, bend]: &[Vec<f32x4>; 3],
    (seam, still): (Option<&Seam>, Option<&StillRow>),
    columns: &[(u32, f32)],
    [left, y]: [usize; 2],
    (behind, size): (Behind, Size),
    (pixel, shading): (f32, f32),
    out: &mut [u32],
) {
    let (per_node, mut crossing) = (1.0 / pixel, (u32::MAX, None));
    for ((out, &column), x) in out.iter_mut().zip(columns).zip(left..) {
        if let Some(seam) = seam.filter(|_| crossing.0 != column.0) {
            crossing = (column.0, seam.crossing(column.0 as usize));
        }
        let edge = between(edge, column);
        let mut color =
            crossing.1.as_ref().map_or_else(|| between(body, column), |line| line.color(column.1, per_node));
        let ([inside, .., tint], mut bare) = (edge.to_array(), behind.at(y * size.width + x));
        if let Some(row) = still {
            color = row.still.layered(color, row.point(column), 2.0 * per_node, || row.lighting(column));
            if inside < pixel {
                let far = premultiplied(row.still.far_side(row.point(column), 2.0 * per_node));
                bare = far + bare * (f32x4::ONE - lane::<3>(far));
            }
        }
        if tint > 0.0 && inside < pixel {
            let film = premultiplied(bubble(color, inside, tint)) * (tint * shading);
            bare = film + bare * (f32x4::ONE - lane::<3>(film));
        }
        if inside < RIM - 0.01 && shading > 0.0 {
            color = rim(color, edge, pixel, shading);
        }
        let seen = if behind.backdrop.is_empty() {
            premultiplied(color) + bare * (f32x4::ONE - lane::<3>(color))
        } else {
            let point = f32x4::new([x as f32, y as f32, 0.0, 0.0]) + between(bend, column) * per_node;
            through(color, behind.near(point, size))
        };
        let cover = saturate(f32x4::splat(inside * per_node + 0.5));
        *out = pack(straight(bare + (seen - bare) * cover) * 255.0);
    }
}

/// The same where there is no seam or backdrop, four pixels at a time, until it meets a bubble. Says how many it drew.
#[inline(never)]
fn draw_plain_edge(
    [body, edge, _]: &[Vec<f32x4>; 3],
    still: Option<&StillRow>,
    columns: &[(u32, f32)],
    background: f32x4,
    (pixel, shading): (f32, f32),
    out: &mut [u32],
) -> usize {
    let (per_node, still) = (1.0 / pixel, still.filter(|row| row.still.has_far_side()));
    for (index, (out, four)) in out.as_chunks_mut::<4>().0.iter_mut().zip(columns.as_chunks::<4>().0).enumerate() {
        let gather = |row: &[f32x4]| {
            f32x4::transpose([
                between(row, four[0]),
                between(row, four[1]),
                between(row, four[2]),
                between(row, four[3]),
            ])
        };
        let [inside, x, y, tint] = gather(edge);
        if tint.simd_gt(f32x4::ZERO).any() {
            return 4 * index;
        }
        let mut bare = [lane::<0>(background), lane::<1>(background), lane::<2>(background), lane::<3>(background)];
        if let Some(row) = still.filter(|_| inside.simd_lt(f32x4::splat(pixel)).any()) {
            let far = |lane: usize| premultiplied(row.still.far_side(row.point(four[lane]), 2.0 * per_node));
            let far = f32x4::transpose([far(0), far(1), far(2), far(3)]);
            each_lane!(channel => bare[channel] = far[channel] + bare[channel] * (1.0 - far[3]));
        }
        let (color, cover) =
            (rim_of_four(gather(body), [inside, x, y], pixel, shading), saturate(inside * per_node + 0.5));
        let over = color[3] * cover;
        let alpha = over + bare[3] * (1.0 - over);
        let scale = 255.0 / (alpha + 1e-9);
        let channel = |channel: usize| (color[channel] * over + bare[channel] * (1.0 - over)) * scale;
        *out = from_planes([channel(0), channel(1), channel(2), alpha * 255.0]).to_array();
    }
    out.len() / 4 * 4
}

/// A backdrop is there to be seen, so the liquid filters it as well as covering it.
#[inline(always)]
fn through(color: f32x4, backdrop: f32x4) -> f32x4 {
    let (own, opacity) = (premultiplied(color), lane::<3>(color));
    let covered = own + backdrop * (f32x4::ONE - opacity);
    let filtered = backdrop * (own + (f32x4::ONE - opacity)) + own * (f32x4::ONE - lane::<3>(backdrop));
    // Only what is near white, a highlight or foam, hides it wholly.
    let whiteness = lane::<0>(color).fast_min(lane::<1>(color)).fast_min(lane::<2>(color));
    filtered + (covered - filtered) * (whiteness * whiteness * 0.62 + 0.38)
}
