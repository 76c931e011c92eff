//! How the liquid looks: its body at each node, and its rim at each pixel near the outline.

use super::bubbles::Bubbles;
use super::lattice::{Lattice, RING};
use super::layers::NOTHING;
use super::surface::Surface;
use super::unpack;
use crate::liquid::mixture::saturate;
use crate::liquid::stencil::lane;
use crate::liquid::still_line::StillLine;
use crate::math::clamp;
use crate::simd::{clamp_lanes, load, quads};
use crate::world::Material;
use glam::Vec2;
use std::ops::Range;
use wide::f32x4;

/// In nodes, as the level measures them: how far inside the outline the rim reaches, and how far outside it matters.
pub(super) const RIM: f32 = 4.5;
const OUTSIDE: f32 = -4.0;
/// In heights: the depth at which the liquid shows its own colour. Above that it is paler, and below it darker.
const TRUE_DEPTH: f32 = 0.11;
/// In true depths past the first.
const HALF_DARK: f32 = 2.2;
const INSIDE: f32x4 = f32x4::new([RIM, 0.0, 0.0, 0.0]);
const ALPHA: f32x4 = f32x4::new([0.0, 0.0, 0.0, 1.0]);
const RGB: f32x4 = f32x4::new([1.0, 1.0, 1.0, 0.0]);

/// What the options ask for, each 0 for none.
#[derive(Clone, Copy, Default)]
pub(super) struct Look<'a> {
    pub shading: f32,
    pub foam: f32,
    pub refraction: f32,
    pub materials: &'a [Material],
    /// For a field: the set of materials that are drawn white, while the rest are not drawn.
    pub mask: Option<u32>,
    pub still_line: StillLine,
}

impl Look<'_> {
    #[inline(always)]
    pub fn color(&self, color: u32, material: usize) -> f32x4 {
        match self.mask {
            Some(mask) => RGB + ALPHA * (mask >> material & 1) as f32,
            None => unpack(color) * (RGB + ALPHA * self.materials[material].opacity),
        }
    }

    /// Grains have no gloss, and only thin liquid foams.
    #[inline(always)]
    pub fn finish(&self, material: usize) -> Finish {
        let row = &self.materials[material];
        let is_grainy = row.friction > 0.0;
        Finish { is_grainy, foam: if is_grainy || row.viscosity > 0.001 { 0.0 } else { self.foam } }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Finish {
    pub is_grainy: bool,
    pub foam: f32,
}

/// Each array has a value for each node.
#[derive(Default)]
pub(super) struct Nodes {
    /// Straight RGBA, from 0 to 1.
    pub body: Vec<f32x4>,
    /// The distance inside the outline, the outward normal's x and y, and how much the air there is tinted.
    pub edge: Vec<f32x4>,
    /// In nodes, how far aside it shows the backdrop, as x and y.
    pub bend: Vec<f32x4>,
    /// The rows, counting the ring, outside which there is only air.
    pub rows: Range<usize>,
    bubbles: Bubbles,
}

#[inline(always)]
fn mix(from: f32x4, to: f32x4, share: f32) -> f32x4 {
    from + (to - from) * share
}

/// The colour of liquid of the colour `own` where it is thinnest. By Beer and Lambert's law, that is a root of it.
#[inline(always)]
pub(super) fn pale(own: f32x4) -> f32x4 {
    mix(own, own.sqrt(), 0.9) * 0.98 + 0.02
}

/// What depth and waves do to the liquid's colour. The lanes are four nodes, or else all the same one.
#[derive(Clone, Copy)]
struct Light {
    thickness: f32x4,
    paleness: f32x4,
    darkness: f32x4,
    caustic: f32x4,
}

impl Light {
    /// `deep` is in true depths, and at `half_dark` more of them the liquid is half as dark as it gets.
    #[inline(always)]
    fn at(deep: f32x4, bulk: f32x4, caustic: f32x4, half_dark: f32) -> Self {
        let (thickness, shallow) = (saturate(bulk * 1.6 - 0.5), saturate(1.0 - deep));
        let beyond = clamp_lanes(deep - 1.0, f32x4::ZERO, f32x4::splat(99.0));
        Self {
            thickness,
            paleness: shallow * shallow * (0.45 + 0.25 * thickness) + (1.0 - thickness) * 0.1,
            darkness: beyond / (beyond + half_dark),
            caustic: clamp_lanes(caustic * 3.0, f32x4::splat(-0.1), f32x4::splat(0.3)),
        }
    }

    #[inline(always)]
    fn on(self, own: f32x4, pale: f32x4) -> f32x4 {
        let lit = own + (pale - own) * self.paleness;
        let lit = lit + (own * (own * 0.55 + 0.2) - lit) * self.darkness;
        saturate(lit + (pale - lit * 0.6) * self.caustic)
    }

    #[inline(always)]
    fn opacity(self) -> f32x4 {
        0.9 + 0.08 * self.thickness
    }
}

/// Most nodes lie well inside the first material, where there is no outline, gloss or foam, so they go four at a time.
/// Shades those from `first` on for as long as that is so, and says how many they were.
#[inline(never)]
fn shade_depths(
    [bodies, edges]: [&mut [f32x4]; 2],
    (surface, first): (&Surface, usize),
    (own, material): (f32x4, u8),
    per_depth: f32,
    shading: f32,
) -> usize {
    let (count, pale) = (bodies.len() / 4, pale(own));
    let run = |values| quads(values, first, count);
    let (level, bulk, foam) = (run(&surface.level), run(&surface.bulk), run(&surface.foam));
    let (depth, caustic, edges) =
        (run(&surface.depth), run(&surface.caustic), &mut edges.as_chunks_mut::<4>().0[..count]);
    let materials = surface.layers.materials.get(first..).filter(|_| surface.census.is_layered()).unwrap_or_default();
    for (index, bodies) in bodies.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let is_deep = load(level[index]).simd_gt(f32x4::splat(0.3))
            & load(bulk[index]).simd_gt(f32x4::splat(0.9))
            & load(foam[index]).simd_eq(f32x4::ZERO);
        if !is_deep.all() || materials.as_chunks::<4>().0.get(index).is_some_and(|four| *four != [material; 4]) {
            return 4 * index;
        }
        let light = Light::at(load(depth[index]) * per_depth, load(bulk[index]), load(caustic[index]), HALF_DARK);
        let channel = |own: f32x4, pale: f32x4| mix(own, light.on(own, pale), shading);
        *bodies = f32x4::transpose([
            channel(lane::<0>(own), lane::<0>(pale)),
            channel(lane::<1>(own), lane::<1>(pale)),
            channel(lane::<2>(own), lane::<2>(pale)),
            mix(lane::<3>(own), lane::<3>(own) * light.opacity(), shading),
        ]);
        edges[index] = [INSIDE, INSIDE, INSIDE, INSIDE];
    }
    4 * count
}

impl Nodes {
    #[inline(never)]
    pub fn shade(&mut self, lattice: &Lattice, surface: &Surface, look: Look, has_backdrop: bool) {
        let (area, stride, nothing) = (lattice.area(), lattice.stride, f32x4::new([OUTSIDE, 0.0, 0.0, 0.0]));
        let bent = if has_backdrop { area } else { 0 };
        for (values, count, value) in
            [(&mut self.body, area, f32x4::ZERO), (&mut self.bend, bent, f32x4::ZERO), (&mut self.edge, area, nothing)]
        {
            values.resize(count, value);
            let used = values.get_mut(self.rows.start * stride..self.rows.end * stride).unwrap_or_default();
            used.as_chunks_mut().0.iter_mut().for_each(|four| *four = [value, value, value, value]);
        }
        // The fringe reaches two nodes further, and a gauge's line may lie anywhere.
        let is_straightened = look.still_line.weight > 0.0 && surface.census.present != 0;
        self.rows = if is_straightened { 0..area / stride } else { surface.rows.start..surface.rows.end + 2 * RING };
        let Surface { fullness, bulk, level, census, layers, foam, depth, caustic, .. } = surface;
        let ([across, down], is_uniform, is_layered) = (&lattice.runs, census.is_uniform(), census.is_layered());
        let first = census.present.trailing_zeros() as usize % 32;
        let (mut own, mut finish) = (look.color(census.colors[first], first), look.finish(first));
        let per_depth = 1.0 / (TRUE_DEPTH * lattice.size.height as f32);
        let (usual, is_plain) = ((own, finish), !has_backdrop && !finish.is_grainy && census.varied >> first & 1 == 0);
        for row in surface.rows.clone() {
            let (mut next, end) = (lattice.index(0, row), lattice.index(lattice.size.width, row));
            while next < end {
                let node = next;
                if is_plain && node % 4 == 0 && bulk[node] > 0.9 {
                    let nodes = [&mut self.body[node..end], &mut self.edge[node..end]];
                    next += shade_depths(nodes, (surface, node), (usual.0, first as u8), per_depth, look.shading);
                    if next > node {
                        (own, finish) = usual;
                        continue;
                    }
                }
                next += 1;
                if fullness[node] <= 1e-6 {
                    // The middle of a bubble takes its tint from the liquid beside it.
                    let beside = if lattice.gain[node - 1] > 0.0 { node - 1 } else { node - stride };
                    self.body[node] = self.body[beside];
                    continue;
                }
                let slope = |values: &[f32]| {
                    let rise = |runs: &[f32], step: usize| {
                        let (before, after) = (usize::from(runs[node - step] > 0.0), usize::from(runs[node] > 0.0));
                        (values[node + after * step] - values[node - before * step])
                            * if before + after == 2 { 0.5 } else { 1.0 }
                    };
                    [rise(across, 1), rise(down, stride)]
                };
                self.edge[node] = if level[node] > 0.3 && bulk[node] > 0.9 {
                    INSIDE
                } else {
                    let [x, y] = slope(level);
                    let per_steepness = 1.0 / (x * x + y * y + 1e-4).sqrt();
                    f32x4::new([
                        clamp(level[node] * per_steepness, OUTSIDE, RIM),
                        -x * per_steepness,
                        -y * per_steepness,
                        0.0,
                    ])
                };
                if has_backdrop {
                    let [x, y] = slope(bulk);
                    // A rounded edge is a lens, and waves sway what lies under them.
                    self.bend[node] =
                        f32x4::new([x * 55.0 + caustic[node] * 14.0, y * 55.0 - 1.0, 0.0, 0.0]) * look.refraction;
                }

                if let Some(&material) =
                    layers.materials.get(node).filter(|&&material| !is_uniform && material != NOTHING)
                {
                    (own, finish) = (look.color(layers.colors[node], material.into()), look.finish(material.into()));
                }
                // The first material, which is water if there is any, is the one that the others are seen in.
                let is_blob = is_layered && usize::from(layers.materials[node]) != first;
                let mut color = own;
                if finish.is_grainy {
                    self.edge[node] *= f32x4::new([1.0, 0.0, 0.0, 0.0]);
                    let deep = depth[node] * per_depth;
                    color = own * (ALPHA + RGB * (1.0 - look.shading * 0.22 * deep / (deep + 2.0)));
                } else if look.shading > 0.0 {
                    let half_dark = if is_blob { 12.0 } else { HALF_DARK };
                    let light =
                        Light::at((depth[node] * per_depth).into(), bulk[node].into(), caustic[node].into(), half_dark);
                    let lit = light.on(own, pale(own));
                    // The bulk stands for a thickness, so a drop is a dome, and mirrors the light up and to the left.
                    let gloss = if bulk[node] < 0.85 {
                        let [x, y] = slope(bulk);
                        let aside = ((x - 0.042) * (x - 0.042) + (y - 0.05) * (y - 0.05)) * 1300.0;
                        clamp(1.0 - aside, 0.0, 1.0)
                            * clamp(level[node] * 4.0 - 0.8, 0.0, 1.0)
                            * clamp(3.4 - 4.0 * bulk[node], 0.0, 1.0)
                    } else {
                        0.0
                    };
                    let mut lit = mix(lit, f32x4::ONE, 0.7 * gloss * gloss);
                    if is_blob && layers.dome[node] > 0.01 {
                        // A blob in another liquid is rounded too: lit on top, and darker toward its edge.
                        let ([x, y], edge) = (slope(&layers.dome), 1.0 - layers.margin[node]);
                        let facing = clamp(-6.0 * x - 12.0 * y, -1.0, 1.0);
                        lit = mix(
                            mix(lit, pale(own), facing.max(0.0) * 0.7),
                            lit * (lit * 0.5 + 0.3),
                            clamp(-facing * 0.3, 0.0, 1.0) + 0.25 * edge * edge,
                        );
                    }
                    color = mix(own, lit * RGB + own * ALPHA * light.opacity(), look.shading);
                }
                let froth = finish.foam * clamp(foam[node] * (1.5 - 0.9 * bulk[node]), 0.0, 0.8);
                self.body[node] = mix(color, pale(own) * 0.25 + 0.75, froth);
            }
        }
        if look.shading > 0.0 && !look.finish(first).is_grainy {
            self.bubbles.tint(lattice, surface, &mut self.edge);
        }
        lattice.extend(&mut self.edge);
        lattice.extend(&mut self.body);
        if has_backdrop {
            lattice.extend(&mut self.bend);
        }
        if is_straightened {
            self.straighten(lattice, look.still_line, look.color(census.colors[first], first));
        }
    }

    /// Moves the outline onto a gauge's line. Where no particle is near, the liquid has the colour `plain`.
    #[inline(never)]
    fn straighten(&mut self, lattice: &Lattice, line: StillLine, plain: f32x4) {
        let rows = self.edge.chunks_exact_mut(lattice.stride).zip(self.body.chunks_exact_mut(lattice.stride));
        for (y, (edges, bodies)) in rows.enumerate() {
            let at = |x: usize| line.at((Vec2::new(x as f32, y as f32) + (0.5 - RING as f32)) / 2.0);
            let (first, last) = (at(0), at(lattice.stride));
            if first.1 + last.1 == 0.0 && first.0 * last.0 > 0.0 {
                continue;
            }
            for (x, (edge, body)) in edges.iter_mut().zip(bodies).enumerate() {
                let (under, weight) = at(x);
                *edge =
                    mix(*edge, f32x4::new([clamp(2.0 * under, OUTSIDE, RIM), -line.down.x, -line.down.y, 0.0]), weight);
                if weight > 0.0 && body.simd_eq(f32x4::ZERO).all() {
                    *body = plain;
                }
            }
        }
    }
}

/// Lights the body's colour as a rounded edge. `edge` is as the nodes have it, with `pixel` the nodes to a pixel.
#[inline(always)]
pub(super) fn rim(body: f32x4, edge: f32x4, pixel: f32, strength: f32) -> f32x4 {
    let [inside, x, y, _] = edge.to_array();
    // Toward the light, which is above and a little to the left.
    let (facing, tilt) = (-0.42 * x - 0.9 * y, clamp(1.0 - inside * (1.0 / RIM), 0.0, 1.0));
    let bands = f32x4::new([
        // The very edge reflects most, and is darker than what it lets through.
        1.0 - inside / (0.45 + 0.5 * pixel),
        // A highlight lies just inside the side that faces the light.
        1.0 - (inside - 0.62).abs() / (0.42 + 0.4 * pixel),
        // Light that has crossed the liquid gathers inside the far side.
        1.0 - (inside - 1.1).abs() * 0.7,
        tilt * tilt,
    ]);
    let glint = clamp(-0.72 * x - 0.69 * y - 0.72, 0.0, 1.0) * 3.4;
    let sides = f32x4::new([
        0.55 - 0.25 * facing,
        clamp(facing, 0.0, 1.0) * 0.55 + glint * 0.6,
        -0.45 * facing,
        0.1 + 0.14 * facing,
    ]);
    let shares = saturate(saturate(bands) * sides * strength);
    let (dark, light) = ((body * (body * 0.5 + 0.22)) * RGB + ALPHA * 0.95, pale(body) * RGB + body * ALPHA);
    let color = body + (light - body) * (lane::<2>(shares) + lane::<3>(shares));
    let color = color + (dark - color) * lane::<0>(shares);
    color + (f32x4::ONE - color) * lane::<1>(shares)
}

/// The liquid before and behind a bubble, which is thicker toward its edge. As its `tint` fades, it takes a deeper
/// colour, since a pale one would turn grey over black.
#[inline(always)]
pub(super) fn bubble(body: f32x4, inside: f32, tint: f32) -> f32x4 {
    let faded = body * (body * 0.7 + 0.3);
    mix(faded, mix(body, pale(body), 0.25 - 0.07 * inside), tint * tint) * RGB + body * ALPHA
}
