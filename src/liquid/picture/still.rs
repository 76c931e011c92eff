//! A gauge's still line as the picture needs it. Its seams are drawn pixel by pixel, since a layer may be thinner than a node.

use super::Subject;
use super::lattice::RING;
use super::look::{ALPHA, HALF_DARK, Light, Look, RGB, Tones, creamed, in_glass};
use crate::liquid::options::MOST_LAYERS;
use crate::liquid::still_line::{BAND, StillLine};
use crate::liquid::strata::Strata;
use crate::math::{clamp, sine};
use crate::simd::mix;
use glam::Vec2;
use std::ops::Range;
use wide::f32x4;

/// Samples of the profile to a cell, and the cells beyond the picture that it covers.
const PER_CELL: f32 = 2.0;
const MARGIN: f32 = 4.0;
/// In cells: how uneven the top of a head is, and how far it shades into the liquid.
const LUMPS: f32 = 0.1;
const CLOUDY: f32 = 2.6;
/// How much of the wave at the far side of the vessel shows.
const FAR_OPACITY: f32 = 0.34;

#[derive(Default)]
pub(super) struct Still {
    pub line: StillLine,
    /// The colour at the surface.
    pub uppermost: f32x4,
    /// How many of the line's seams there are, and whether the last is under a head.
    seams: usize,
    has_head: bool,
    shading: f32,
    glass: f32,
    /// By rank.
    tones: [Tones; MOST_LAYERS + 1],
    /// Along the line, in cells: the rise of its top, the slope of that, the rise of the wave alone, and that at the far side.
    profile: Vec<f32x4>,
    origin: f32,
}

impl Still {
    #[inline(never)]
    pub fn prepare(&mut self, Subject { tank, options, .. }: Subject, look: Look) {
        let (strata, line @ StillLine { down, wave, .. }) = (Strata::of(options), look.still_line);
        (self.line, self.seams, self.has_head) = (line, strata.count() - 1, strata.has_head);
        (self.shading, self.glass) = (look.shading, look.glass);
        self.tones = strata
            .kinds(options, &tank.materials)
            .map(|(material, color)| Tones::of(look.color(color, material.into())));
        self.uppermost = self.lit(self.rank_at(line.depth + 1e-3), 0.0);
        let lumps =
            if strata.has_head { clamp((line.seams[self.seams - 1] - line.depth) / 20.0, 0.0, LUMPS) } else { 0.0 };
        let width = tank.domain.span(down.perp()) + 2.0 * MARGIN;
        self.origin = (tank.domain.extent() / 2.0).perp_dot(down) - width / 2.0;
        self.profile.clear();
        let mut last = 0.0;
        for across in (0..(width * PER_CELL) as usize + 2).map(|step| self.origin + step as f32 / PER_CELL) {
            let rise = wave.rise(across);
            let top = rise + lumps * (sine(across * 0.47) + 0.7 * sine(across * 1.21 + 1.0) + 0.5 * sine(across * 2.3));
            let slope = (top - std::mem::replace(&mut last, top)) * PER_CELL;
            self.profile.push(f32x4::new([top, slope, rise, wave.far_rise(across)]));
        }
    }

    #[inline(always)]
    pub fn profile(&self, point: Vec2) -> f32x4 {
        let place =
            clamp((point.perp_dot(self.line.down) - self.origin) * PER_CELL, 0.0, self.profile.len() as f32 - 1.01);
        mix(self.profile[place as usize], self.profile[place as usize + 1], place.fract())
    }

    fn rank_at(&self, depth: f32) -> usize {
        self.line.seams[..self.seams].iter().filter(|&&seam| depth < seam).count()
    }

    #[inline(always)]
    fn lit(&self, rank: usize, deep: f32) -> f32x4 {
        let (tones, light) = (self.tones[rank], Light::at(deep.into(), f32x4::ONE, f32x4::ZERO, HALF_DARK));
        let shading = if self.has_head && rank == self.seams { 0.0 } else { self.shading };
        mix(tones.own, light.on(tones) * RGB + tones.own * ALPHA * light.opacity(), shading)
    }

    pub fn has_seams(&self) -> bool {
        self.seams > 0
    }

    pub fn has_far_side(&self) -> bool {
        self.line.wave.is_moving() && self.shading > 0.0 && !self.has_head
    }

    /// The rows of nodes, counting the ring, that its wave can change.
    pub fn moving_rows(&self) -> Range<usize> {
        let StillLine { down, depth, wave, .. } = self.line;
        let deepest = self.line.seams[..self.seams].first().map_or(depth, |&seam| seam);
        let row = |depth: f32| (2.0 * depth + RING as f32) as usize;
        let reach = 1.2 * wave.amplitude + 1.0;
        if down.x == 0.0 && down.y > 0.0 {
            row(depth - BAND[1] - reach)..row(deepest + BAND[1] + reach) + 1
        } else {
            0..usize::MAX
        }
    }

    /// Whether it has anything to draw within half a cell of a point.
    #[inline(always)]
    pub fn is_near(&self, point: Vec2) -> bool {
        let (depth, amplitude) = (point.dot(self.line.down), self.line.wave.amplitude);
        let is_at_surface = (depth - self.line.depth).abs() < 1.1 * amplitude + 0.75 && self.has_far_side();
        is_at_surface
            || self.line.seams[..self.seams].iter().any(|seam| (depth - seam).abs() < BAND[1] + amplitude + 0.5)
    }

    /// The depth that a point has but for the wave, and how much the seams count there.
    #[inline(always)]
    fn locate(&self, point: Vec2) -> (f32, f32) {
        let (line, depth) = (&self.line, point.dot(self.line.down));
        let distance = line.seams[..self.seams].iter().fold(f32::MAX, |least, seam| least.min((depth - seam).abs()));
        (depth + self.profile(point).to_array()[2] * line.wave.share_at(depth - line.depth), line.weight_at(distance))
    }

    /// The own colour of the stratum at a point, if the seams decide that.
    pub fn own_color(&self, point: Vec2) -> Option<f32x4> {
        let (depth, weight) = self.locate(point);
        (weight > 0.5).then(|| self.tones[self.rank_at(depth.max(self.line.depth + 1e-3))].own)
    }

    /// Lays the strata over a pixel's `color`. `per_cell` is the pixels to a cell, and `lighting` gives its depth and its place across the glass.
    #[inline(always)]
    pub fn layered(&self, color: f32x4, point: Vec2, per_cell: f32, lighting: impl Fn() -> [f32; 2]) -> f32x4 {
        if self.seams == 0 {
            return color;
        }
        let (depth, weight) = self.locate(point);
        if weight == 0.0 {
            return color;
        }
        let (depth, [deep, across]) = (depth.max(self.line.depth + 0.5 / per_cell), lighting());
        let of = |rank: usize| match self.has_head {
            true => {
                let nearness = (1.0 - (depth - self.line.seams[self.seams - 1]).abs() / CLOUDY).max(0.0);
                let colors = [self.tones[self.seams - 1].own, self.tones[self.seams].own];
                creamed(self.lit(rank, deep), colors, rank == self.seams, 0.36 * nearness * nearness * self.shading)
            }
            false => self.lit(rank, deep),
        };
        // Each seam that crosses the pixel gives the stratum above it its share.
        let lowest = self.rank_at(depth + 0.5 / per_cell);
        let (mut exact, mut under) = (of(lowest), of(lowest));
        for rank in lowest..self.rank_at(depth - 0.5 / per_cell) {
            let above = of(rank + 1);
            exact +=
                (above - std::mem::replace(&mut under, above)) * ((self.line.seams[rank] - depth) * per_cell + 0.5);
        }
        mix(color, if self.glass > 0.0 { in_glass(exact, across, self.glass) } else { exact }, weight)
    }

    /// The straight colour of the wave at the far side of the vessel, at a point in the air.
    #[inline(always)]
    pub fn far_side(&self, point: Vec2, per_cell: f32) -> f32x4 {
        let under = point.dot(self.line.down) - self.line.depth + self.profile(point).to_array()[3];
        let cover = clamp(under * per_cell + 0.5, 0.0, 1.0) * f32::from(self.has_far_side());
        // A pale colour would turn grey over black.
        let deeper = self.uppermost * (self.uppermost * 0.6 + 0.4) * RGB + self.uppermost * ALPHA;
        deeper * (RGB + ALPHA * (cover * FAR_OPACITY * self.shading * self.line.weight))
    }
}
