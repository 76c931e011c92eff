//! Gives each node its colour, and its distance from the outline.

use super::bubbles::Bubbles;
use super::lattice::{Lattice, RING};
use super::layers::NOTHING;
use super::look::{ALPHA, Finish, HALF_DARK, Light, Look, RGB, RIM, TRUE_DEPTH, Tones, creamed, in_glass, pale};
use super::still::Still;
use super::surface::Surface;
use crate::liquid::blend::members;
use crate::liquid::strata::FOAM;
use crate::math::clamp;
use crate::simd::{lane, load, mix, quads, saturate};
use glam::Vec2;
use std::ops::Range;
use wide::f32x4;

/// In nodes, as the level measures them: how far outside the outline its distance matters.
const OUTSIDE: f32 = -4.0;
const HEAD: usize = FOAM as usize;
const INSIDE: f32x4 = f32x4::new([RIM, 0.0, 0.0, 0.0]);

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
    /// The nodes that have been straightened, with the body and the edge that each had before.
    plain: Vec<(usize, f32x4, f32x4)>,
}

/// Most nodes lie well inside one material, where there is no outline, gloss or foam, so they go four at a time.
/// Shades those from `first` on for as long as that is so, and says how many they were.
#[inline(never)]
fn shade_depths(
    [bodies, edges]: [&mut [f32x4]; 2],
    (surface, first): (&Surface, usize),
    (own, material): (f32x4, u8),
    per_depth: f32,
    shading: f32,
) -> usize {
    let (count, Tones { pale, deep, .. }) = (bodies.len() / 4, Tones::of(own));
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
        let channel = |own: f32x4, pale: f32x4, deep: f32x4| mix(own, light.on(Tones { own, pale, deep }), shading);
        *bodies = f32x4::transpose([
            channel(lane::<0>(own), lane::<0>(pale), lane::<0>(deep)),
            channel(lane::<1>(own), lane::<1>(pale), lane::<1>(deep)),
            channel(lane::<2>(own), lane::<2>(pale), lane::<2>(deep)),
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
        let first = census.first();
        let (mut own, mut finish) = (look.color(census.colors[first], first), look.finish(first));
        let per_depth = 1.0 / (TRUE_DEPTH * lattice.size.height as f32);
        let cream = (census.present >> FOAM & 1 == 1).then(|| [own, look.color(census.colors[HEAD], HEAD)]);
        let is_plain = |&material: &usize| {
            let Finish { is_grainy, is_thick, .. } = look.finish(material);
            let is_even = !has_backdrop && census.varied >> material & 1 == 0 && !is_grainy && !is_thick;
            is_even && (material == first && material != HEAD || material > HEAD)
        };
        let plain = members(census.present).filter(is_plain).fold(0_u64, |set, material| set | 1 << material);
        for row in surface.rows.clone() {
            let (mut next, end) = (lattice.index(0, row), lattice.index(lattice.size.width, row));
            while next < end {
                let node = next;
                let material = if is_layered { layers.materials[node].into() } else { first };
                if node % 4 == 0 && bulk[node] > 0.9 && plain >> (material % 64) & 1 == 1 {
                    let nodes = [&mut self.body[node..end], &mut self.edge[node..end]];
                    let color = look.color(census.colors[material], material);
                    next += shade_depths(nodes, (surface, node), (color, material as u8), per_depth, look.shading);
                    if next > node {
                        (own, finish) = (color, look.finish(material));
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
                let mut color = own;
                if finish.is_grainy {
                    self.edge[node] *= f32x4::new([1.0, 0.0, 0.0, 0.0]);
                    let deep = depth[node] * per_depth;
                    color = own * (ALPHA + RGB * (1.0 - look.shading * 0.22 * deep / (deep + 2.0)));
                } else if look.shading > 0.0 && material != HEAD {
                    // The strata of a gauge are no blobs.
                    let is_blob = material != first && material < HEAD;
                    let (half_dark, tones) = (if is_blob { 12.0 } else { HALF_DARK }, Tones::of(own));
                    let light =
                        Light::at((depth[node] * per_depth).into(), bulk[node].into(), caustic[node].into(), half_dark);
                    let mut lit = match finish.is_thick {
                        true => syrup(tones, bulk[node], slope(bulk), depth[node] * per_depth),
                        false if bulk[node] < 0.85 => drop(light.on(tones), bulk[node], slope(bulk), level[node]),
                        false => light.on(tones),
                    };
                    if is_blob && layers.dome[node] > 0.01 {
                        lit = blob(lit, tones, slope(&layers.dome), 1.0 - layers.margin[node], finish);
                    }
                    color = mix(own, lit * RGB + own * ALPHA * light.opacity(), look.shading);
                }
                let froth = finish.foam * clamp(foam[node] * (1.5 - 0.9 * bulk[node]), 0.0, 0.8);
                self.body[node] = mix(color, pale(own) * 0.25 + 0.75, froth);
            }
        }
        if let Some(colors) = cream.filter(|_| is_layered && look.shading > 0.0) {
            self.cloud(lattice, surface, colors, look.shading);
        }
        if look.shading > 0.0 && surface.glow.color != f32x4::ZERO {
            self.shine(lattice, surface, look);
        }
        for node in lattice.nodes(&surface.rows).take_while(|_| look.glass > 0.0) {
            self.body[node] = in_glass(self.body[node], lattice.across[node], look.glass);
        }
        if look.shading > 0.0 && !look.finish(first).is_grainy {
            self.bubbles.tint(lattice, surface, &mut self.edge);
        }
        lattice.extend(&mut self.edge);
        lattice.extend(&mut self.body);
        if has_backdrop {
            lattice.extend(&mut self.bend);
        }
    }

    /// Liquid and its head shade into each other. `colors` are theirs.
    #[inline(never)]
    fn cloud(&mut self, lattice: &Lattice, Surface { layers, rows, .. }: &Surface, colors: [f32x4; 2], shading: f32) {
        for node in lattice.nodes(rows).filter(|&node| layers.dome[node] > 0.01) {
            let is_foam = layers.materials[node] == FOAM;
            self.body[node] = creamed(self.body[node], colors, is_foam, layers.dome[node] * shading);
        }
    }

    /// What glows is brightest where it is thickest, and lights up the liquid around it.
    #[inline(never)]
    fn shine(&mut self, lattice: &Lattice, surface: &Surface, look: Look) {
        let Surface { glow, layers, census, rows, .. } = surface;
        let tint = glow.color * RGB;
        // As a film does, it overexposes toward yellow and white.
        let core = saturate(tint * tint.sqrt() * 1.2 + tint.sqrt() * f32x4::new([0.3, 0.85, 0.55, 0.0]));
        for node in lattice.nodes(rows).filter(|&node| glow.light[node] > 0.004) {
            let material = if census.is_layered() { layers.materials[node].into() } else { census.first() };
            let (light, body) = (glow.light[node] * look.shading, &mut self.body[node]);
            *body = match look.materials.get(material).is_some_and(|row| row.glow > 0.0) {
                true => mix(*body, core + *body * ALPHA, clamp(light * light * 0.85 - 0.12, 0.0, 1.0)),
                false => {
                    *body
                        + (f32x4::ONE - *body) * tint * tint * clamp(light.sqrt() * 0.5 + light * 0.5 - 0.03, 0.0, 0.7)
                }
            };
        }
    }

    /// Moves the outline onto a gauge's line. Unless the nodes are fresh, it is first moved back.
    #[inline(never)]
    pub fn straighten(&mut self, lattice: &Lattice, still: &Still, is_fresh: bool) {
        for (node, body, edge) in self.plain.drain(..).filter(|_| !is_fresh) {
            (self.body[node], self.edge[node]) = (body, edge);
        }
        let line = &still.line;
        let rows = self.edge.chunks_exact_mut(lattice.stride).zip(self.body.chunks_exact_mut(lattice.stride));
        for (y, (edges, bodies)) in rows.enumerate() {
            let point = |x: usize| (Vec2::new(x as f32, y as f32) + (0.5 - RING as f32)) / 2.0;
            let (first, last) = (line.at(point(0)), line.at(point(lattice.stride)));
            if first.1 + last.1 == 0.0 && first.0 * last.0 > 0.0 {
                continue;
            }
            for (x, (edge, body)) in edges.iter_mut().zip(bodies).enumerate() {
                let ((under, weight), [rise, slope, ..]) = (line.at(point(x)), still.profile(point(x)).to_array());
                self.plain.push((y * lattice.stride + x, *body, *edge));
                let normal = line.down.perp() * slope - line.down;
                *edge = mix(
                    *edge,
                    f32x4::new([clamp(2.0 * (under + rise), OUTSIDE, RIM), normal.x, normal.y, 0.0]),
                    weight,
                );
                if weight > 0.0 && body.simd_eq(f32x4::ZERO).all() {
                    *body = still.uppermost;
                }
            }
        }
    }
}

/// The bulk stands for a thickness, so a drop is a dome, and mirrors the light up and to the left.
#[inline(always)]
fn drop(lit: f32x4, bulk: f32, [x, y]: [f32; 2], level: f32) -> f32x4 {
    let aside = ((x - 0.042) * (x - 0.042) + (y - 0.05) * (y - 0.05)) * 1300.0;
    let gloss = clamp(1.0 - aside, 0.0, 1.0) * clamp(level * 4.0 - 0.8, 0.0, 1.0) * clamp(3.4 - 4.0 * bulk, 0.0, 1.0);
    mix(lit, f32x4::ONE, 0.7 * gloss * gloss)
}

/// Thick liquid has no waves to break up the light. It shines through on its far side, under one long highlight.
#[inline(always)]
fn syrup(Tones { own, pale, deep }: Tones, bulk: f32, [x, y]: [f32; 2], depth: f32) -> f32x4 {
    let (facing, thickness) = (0.8 * x + 0.6 * y, clamp(bulk * 2.0 - 0.9, 0.0, 1.0));
    let body = mix(mix(own, pale, 0.45), mix(own, deep, depth / (depth + 1.0)), thickness);
    let gloss = clamp(1.0 - (facing - 0.045).abs() * 34.0, 0.0, 1.0);
    mix(mix(body, pale, clamp(-facing * 9.0, 0.0, 0.8)), f32x4::ONE, 0.62 * gloss * gloss)
}

/// A blob in another liquid is rounded too: lit on top, unless it glows, and darker toward its edge.
#[inline(always)]
fn blob(lit: f32x4, Tones { pale, .. }: Tones, [x, y]: [f32; 2], edge: f32, finish: Finish) -> f32x4 {
    let facing = clamp(-6.0 * x - 12.0 * y, -1.0, 1.0) * (1.0 - finish.glow);
    let shade = clamp(-facing * 0.3, 0.0, 1.0) + 0.25 * edge * edge * (1.0 - finish.glow);
    mix(mix(lit, pale, facing.max(0.0) * 0.7), lit * (lit * 0.5 + 0.3), shade)
}
