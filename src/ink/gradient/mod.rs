//! The option `gradient`: a blend of `colors` that the flow folds.
//!
//! The blend is a formula of the place where the fluid started. No colour is carried from step to step, so none is ever
//! used up or mixed away, and there is no edge to draw streaks from.

mod oklch;
mod palette;
mod spline;

pub(super) use palette::Palette;

use super::source::wave;
use crate::dye::noise::hash;
use crate::dye::{FULL, Pixel};
use crate::grid::Grid;
use crate::simd::{LANES, clamp_lanes, load, quads};
use spline::Spline;
use wide::f32x4;

/// In turns a second: the ring of wells goes round, and each well sways in and out.
const TURNING: f32 = 0.004;
const SWAYING: f32 = 0.021;
/// In fractions of the picture: the ring's radius, and how far a well strays from it.
const RING: [f32; 2] = [0.33, 0.07];
/// Added to the square of each distance, so that no weight is infinite.
const CORE: f32 = 0.0005;
/// A mixture of far hues loses up to this share of its chroma, and half of that when their variance is the second number,
/// in turns². A hue that is in none of the colours would otherwise stand out as a rim.
const PALING: [f32; 2] = [0.35, 0.033];
/// The paint lies in ridges, which are lit as satin is: their direction, how many cross the picture, and the lightness
/// that a slope adds for each unit of chroma, up to a chroma past which it would spoil the colour.
const ACROSS_RIDGES: [f32; 2] = [0.6, 0.8];
const RIDGES: f32 = 2.0;
const SHEEN: [f32; 2] = [0.24, 0.14];
/// In heights² a second: how fast the folds lose their finest creases, which the grid would show as steps.
pub(super) const SOFTENING: f32 = 0.0006;

/// What a picture of the gradient is made from.
#[derive(Clone, Copy)]
pub(super) struct Blend<'a> {
    pub palette: &'a Palette,
    /// For each axis and cell: the way back to where its fluid started, in heights, and how much of that counts.
    pub offsets: Option<&'a [Vec<f32>; 2]>,
    pub distortion: f32,
    pub time: f64,
    pub seed: u32,
}

/// A well as the nodes are mixed from it.
struct Placed {
    at: [f32; 2],
    strength: f32,
    /// Each property counts by the one before it, so that a clear colour lends no lightness, and a grey no hue.
    alpha: f32,
    lightness: f32,
    chroma: f32,
    hue: f32,
    square_of_hue: f32,
}

pub(super) struct Gradient {
    grid: Grid,
    wells: Vec<Placed>,
    no_offsets: Vec<f32>,
    /// One row.
    nodes: Vec<f32x4>,
    spline: Spline,
}

impl Gradient {
    pub fn new(grid: Grid) -> Self {
        let nodes = vec![f32x4::ZERO; (grid.cells.width + 1).next_multiple_of(4)];
        Self { grid, wells: Vec::new(), no_offsets: grid.zeros(), nodes, spline: Spline::new(grid) }
    }

    /// Readies every row.
    pub fn prepare(&mut self, blend: Blend) {
        let Grid { picture, cells, .. } = self.grid;
        // In a long picture, wells are neither round nor drawn out all the way.
        let stretch = (picture.width as f32 / picture.height as f32).sqrt().sqrt();
        let sides = [stretch, 1.0 / stretch];
        self.place_wells(blend, sides);
        for y in 0..=cells.height {
            self.mix_row(y, blend, sides);
            self.spline.set_row(y, &self.nodes);
        }
    }

    pub fn row(&mut self, y: usize) -> &[Pixel] {
        self.spline.row(y)
    }

    fn place_wells(&mut self, Blend { palette, time, seed, .. }: Blend, sides: [f32; 2]) {
        self.wells.clear();
        for (index, well) in palette.shown.iter().enumerate() {
            let ([lightness, chroma, hue, alpha], [turn, strength, ..]) =
                (well.paint.to_array(), well.stand.to_array());
            let own = hash(seed.wrapping_add(index as u32 + 1).wrapping_mul(0x9e37_79b1));
            let radius = RING[0] + RING[1] * wave(time, SWAYING * (0.7 + 0.6 * own), 7.0 * own);
            let along = |axis: usize| wave(time, TURNING, hash(seed) + turn + 0.25 * axis as f32);
            let at = [0, 1].map(|axis| sides[axis] * (0.5 + radius * along(axis)));
            let (lightness, chroma) = (alpha * lightness, alpha * chroma);
            // So the reach of a well that comes or goes changes evenly.
            let strength = strength * strength * strength;
            self.wells.push(Placed {
                at,
                strength,
                alpha,
                lightness,
                chroma,
                hue: chroma * hue,
                square_of_hue: chroma * hue * hue,
            });
        }
    }

    /// Shepard's interpolation between the wells, at the places where the fluid of a row of nodes started.
    #[inline(never)]
    fn mix_row(&mut self, y: usize, blend: Blend, sides: [f32; 2]) {
        let (grid, count) = (self.grid, self.nodes.len() / 4);
        let cell = [0, 1].map(|axis| sides[axis] / grid.count(axis) as f32);
        let around = [0, 1].map(|axis| {
            let offsets = blend.offsets.map_or(&self.no_offsets, |offsets| &offsets[axis]);
            [grid.stride + 1, grid.stride, 1, 0].map(|back| quads(offsets, grid.index(0, y) - back, count))
        });
        let scales = [0, 1].map(|axis| blend.distortion * grid.scale(axis) * cell[axis]);
        for (quad, nodes) in self.nodes.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let mut start = [(LANES + 4.0 * quad as f32) * cell[0], f32x4::splat(y as f32 * cell[1])];
            // How far across the ridges a node is, and how much further that is one cell away from the light.
            let (mut phase, mut rate) = (f32x4::ZERO, f32x4::ZERO);
            for axis in 0..2 {
                let corner = |corner: usize| load(around[axis][corner][quad]) * scales[axis];
                start[axis] += (corner(0) + corner(1) + corner(2) + corner(3)) * 0.25;
                phase += start[axis] * ACROSS_RIDGES[axis];
                rate += (corner(3) - corner(0) + cell[axis]) * ACROSS_RIDGES[axis];
            }
            let slope = rate * oklch::cosine(phase * RIDGES) * (0.4 / cell[1]);
            let light = slope / (slope * slope + 1.0).sqrt();
            // Shade would muddy a yellow, so there is less of it than of light.
            let sheen = light * (light * 0.5 + 1.0) * SHEEN[0];
            let [mut total, mut alpha, mut lightness, mut chroma, mut hue, mut square] = [f32x4::splat(1e-9); 6];
            for well in &self.wells {
                let (across, down) = (start[0] - well.at[0], start[1] - well.at[1]);
                let distance = across * across + down * down + CORE;
                let weight = f32x4::splat(well.strength) / (distance * distance) * distance.sqrt().sqrt();
                total += weight;
                alpha += weight * well.alpha;
                lightness += weight * well.lightness;
                chroma += weight * well.chroma;
                hue += weight * well.hue;
                square += weight * well.square_of_hue;
            }
            let (hue, square, chroma) = (hue / chroma, square / chroma, chroma / alpha);
            let variance = (square - hue * hue).abs();
            let kept = 1.0 - variance / (variance + PALING[1]) * PALING[0];
            let [red, green, blue] =
                oklch::to_rgb(lightness / alpha + sheen * chroma.fast_min(SHEEN[1].into()), chroma * kept, hue);
            let cover = clamp_lanes(alpha / total, f32x4::ZERO, f32x4::ONE) * f32::from(FULL);
            *nodes = f32x4::transpose([red * cover, green * cover, blue * cover, cover]);
        }
    }
}
