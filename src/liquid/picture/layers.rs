//! Which material shows at each node, in which colour, and how clearly it outweighs the others there.

use super::ghost_particles::GhostParticle;
use super::lattice::Lattice;
use crate::grid::sweep;
use crate::liquid::blend::members;
use crate::liquid::particles::Particle;
use crate::liquid::strata::ALL_MATERIALS;
use crate::paint::pack;
use std::ops::Range;
use wide::f32x4;

/// The blurs that hide single particles.
pub(super) const NARROW: &[usize] = &[1, 1, 1];
pub(super) const NOTHING: u8 = u8::MAX;

/// Everything that counts as liquid.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub particles: [&'a [Particle]; 2],
    pub ghosts: &'a [GhostParticle],
    pub rows: &'a Range<usize>,
    /// The set of materials that draw threads, which single particles would make knotty.
    pub thick: u64,
}

impl Sources<'_> {
    /// Sets `values` to the smoothed sum of an amount that each particle has.
    #[inline(always)]
    pub fn spread(
        self,
        lattice: &Lattice,
        amount: impl Fn(&Particle) -> f32,
        values: &mut Vec<f32>,
        scratch: &mut [f32],
    ) {
        lattice.clear(values);
        for list in self.particles {
            for particle in list {
                let amount = amount(particle);
                if self.thick >> (particle.material % 64) & 1 == 1 {
                    lattice.streak(particle, amount, values);
                } else if amount > 0.0 {
                    lattice.splat(particle, amount, values);
                }
            }
        }
        self.ghosts
            .iter()
            .for_each(|ghost| values[ghost.node] += ghost.amount * amount(&self.particles[0][ghost.like]));
        sweep!(lattice.span(self.rows); [value = values]; [gain = &lattice.gain, 0] { [value * gain] });
        lattice.blur(self.rows, NARROW, values, scratch);
    }

    #[inline(never)]
    pub fn spread_any(
        self,
        lattice: &Lattice,
        amount: &dyn Fn(&Particle) -> f32,
        values: &mut Vec<f32>,
        scratch: &mut [f32],
    ) {
        self.spread(lattice, amount, values, scratch);
    }
}

/// What the particles have in common.
pub(super) struct Census {
    /// Sets of materials: those that are present, and those that have more than one colour.
    pub present: u64,
    pub varied: u64,
    /// The colour of one particle of each.
    pub colors: [u32; ALL_MATERIALS],
}

impl Default for Census {
    fn default() -> Self {
        Self { present: 0, varied: 0, colors: [0; ALL_MATERIALS] }
    }
}

impl Census {
    #[inline(always)]
    pub fn count(&mut self, &Particle { material, color, .. }: &Particle) {
        let (bit, known) = (1 << (material % 64), &mut self.colors[usize::from(material)]);
        if *known != color || self.present & bit == 0 {
            (*known, self.varied, self.present) = (color, self.varied | self.present & bit, self.present | bit);
        }
    }

    /// The material that the others are seen in, which is water if there is any.
    pub fn first(&self) -> usize {
        members(self.present).next().unwrap_or(0)
    }

    pub fn is_layered(&self) -> bool {
        self.present.count_ones() > 1
    }

    pub fn is_uniform(&self) -> bool {
        !self.is_layered() && self.varied == 0
    }
}

/// Each array has a value for each node, unless all the particles look alike.
#[derive(Default)]
pub(super) struct Layers {
    pub materials: Vec<u8>,
    pub colors: Vec<u32>,
    /// From 0 on the line between two materials, to 1 where there is only one.
    pub margin: Vec<f32>,
    /// What the margin lacks of 1, blurred widely. It stands for the rounding of a blob toward its edge.
    pub dome: Vec<f32>,
    most: Vec<f32>,
    fullness: Vec<f32>,
    channels: [Vec<f32>; 4],
}

impl Layers {
    #[inline(never)]
    pub fn find(&mut self, lattice: &Lattice, sources: Sources, census: &Census, total: &[f32], scratch: &mut [f32]) {
        let Self { materials, colors, margin, dome, most, fullness, channels } = self;
        let (span @ (start, count), is_layered) = (lattice.span(sources.rows), census.is_layered());
        materials.clear();
        materials.resize(lattice.area(), NOTHING);
        colors.resize(lattice.area(), 0);
        for values in [&mut *most, margin] {
            lattice.clear(values);
        }
        dome.clear();
        dome.extend_from_slice(total);
        for material in members(census.present) {
            let is_own = |particle: &Particle| f32::from(usize::from(particle.material) == material);
            // The last material is whatever the others leave.
            if census.present >> material == 1 {
                fullness.clone_from(dome);
            } else {
                sources.spread_any(lattice, &is_own, fullness, scratch);
                sweep!(span; [rest = dome]; [own = fullness, 0] { [rest - own] });
            }
            let is_varied = census.varied >> material & 1 == 1;
            for (channel, values) in channels.iter_mut().enumerate().filter(|_| is_varied) {
                let amount = |particle: &Particle| is_own(particle) * f32::from(particle.color.to_le_bytes()[channel]);
                sources.spread_any(lattice, &amount, values, scratch);
                sweep!(span; [value = values]; [own = fullness, 0] { [value / (own + 1e-9)] });
            }
            let is_seen = |node: usize| channels[3][node] > 0.0;
            if is_layered {
                lattice.blur(sources.rows, &[2], fullness, scratch);
            }
            let nodes = start..start + 4 * count;
            for (node, (&own, &best)) in nodes.clone().zip(fullness[nodes.clone()].iter().zip(&most[nodes])) {
                if own > best + 1e-6 && lattice.gain[node] > 0.0 {
                    materials[node] = material as u8;
                    colors[node] = if is_varied && is_seen(node) {
                        pack(f32x4::new([channels[0][node], channels[1][node], channels[2][node], channels[3][node]]))
                    } else {
                        census.colors[material]
                    };
                }
            }
            sweep!(span; [best = most, second = margin]; [own = fullness, 0] { [best.fast_max(own), second.fast_max(best.fast_min(own))] });
        }
        sweep!(span; [second = margin]; [best = most, 0] { [1.0 - (second + second) / (best + second + 1e-6)] });
        if is_layered {
            dome.fill(0.0);
            sweep!(span; [near = dome]; [margin = margin, 0] { [1.0 - margin] });
            lattice.blur(sources.rows, &[2, 3], dome, scratch);
        }
    }
}

/// The nodes around a row of pixels that the line between two materials may cross.
pub(super) struct Seam<'a> {
    pub layers: &'a Layers,
    pub body: &'a [f32x4],
    /// The first node of the row above, and how far below that the pixels are.
    pub start: usize,
    pub down: f32,
    pub stride: usize,
}

impl Seam<'_> {
    /// Two materials among the four nodes from `column` on, if there are two.
    #[inline(always)]
    pub fn sides(&self, column: usize) -> Option<[u8; 2]> {
        let nodes = &self.layers.materials[self.start + column..][..self.stride + 2];
        let all = [nodes[0], nodes[1], nodes[self.stride], nodes[self.stride + 1]];
        let first = all[0].min(all[1]).min(all[2].min(all[3]));
        let [a, b, c, d] = all.map(|material| material.wrapping_add(1));
        let last = a.max(b).max(c.max(d)).wrapping_sub(1);
        (first != last).then_some([first, last])
    }

    /// What the pixels between the nodes from `column` on have in common, if the line runs there.
    #[inline(never)]
    pub fn crossing(&self, column: usize) -> Option<Crossing> {
        let ([first, _], mut ends) = (self.sides(column)?, [[f32x4::ZERO; 3]; 2]);
        for (end, sums) in ends.iter_mut().enumerate() {
            for (row, height) in [(0, 1.0 - self.down), (self.stride, self.down)] {
                let node = self.start + column + row + end;
                let (material, margin) = (self.layers.materials[node], self.layers.margin[node]);
                let (side, weight) = (usize::from(material != first), (height + 1e-4) * f32::from(material != NOTHING));
                sums[side] += self.body[node] * weight;
                sums[2] +=
                    f32x4::new(if side == 0 { [1.0, 0.0, -margin, 0.0] } else { [0.0, 1.0, margin, 0.0] }) * weight;
            }
        }
        Some(Crossing(ends))
    }
}

/// At the left and at the right: the weighted colour of each side, and then their weights and by how much the second leads.
pub(super) struct Crossing([[f32x4; 3]; 2]);

impl Crossing {
    /// The colour on a pixel's own side of the line, where `per_node` is the pixels to a node.
    #[inline(always)]
    pub fn color(&self, across: f32, per_node: f32) -> f32x4 {
        let [left, right] = &self.0;
        let at = |part: usize| left[part] * (1.0001 - across) + right[part] * (across + 0.0001);
        let [first, second, lead, _] = at(2).to_array();
        // The margin grows by about 0.42 a node.
        let cover = crate::math::clamp(lead * per_node / 0.42 + 0.5, 0.0, 1.0);
        at(0) * ((1.0 - cover) / first) + at(1) * (cover / second)
    }
}
