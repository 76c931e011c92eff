//! Colours the liquid by its speed, its pressure, its vorticity or its temperature.

use crate::color::Color;
use crate::dye::upsample::{Nodes, Upsampler};
use crate::geometry::Size;
use crate::grid::Grid;
use crate::legend::Scale;
use crate::math::{clamp, lerp};
use crate::paint::{pack, unpack};

/// It is none of a view's colours, so the liquid stands out even where its value is 0.
const AIR: Color = Color::opaque(0x4a5366);
const SHADES: usize = 512;

/// A scale's colour at a share of the way along it.
pub(super) fn color_at(scale: Scale, share: f32) -> Color {
    let colors = scale.colors();
    let place = clamp(share, 0.0, 0.9999) * (colors.len() - 1) as f32;
    let [low, high] = [0, 1].map(|next| unpack(colors[place as usize + next].pixel()));
    Color(pack((low + (high - low) * place.fract()) * 255.0).to_le_bytes())
}

pub(super) struct ViewPainter {
    /// What the view shows at the grid's nodes.
    pub values: Vec<f32>,
    upsampler: Upsampler<1>,
}

impl ViewPainter {
    pub fn new(size: Size, grid: Grid) -> Self {
        Self { values: Vec::new(), upsampler: Upsampler::new(size, grid.cells) }
    }

    /// The frame's alpha comes in as the liquid's cover.
    #[inline(never)]
    pub fn draw(&mut self, frame: &mut [u32], size: Size, grid: Grid, scale: Scale) {
        let shades: [Color; SHADES] = std::array::from_fn(|shade| color_at(scale, shade as f32 / (SHADES - 1) as f32));
        let (zero, gain) = scale.mapping();
        let nodes = Nodes { channels: [&self.values[grid.index(0, 0)..]], scales: [gain], stride: grid.stride };
        self.upsampler.restart();
        for (y, row) in frame.chunks_exact_mut(size.width).enumerate() {
            let (down, _) = self.upsampler.seek(y, 0..size.width, nodes);
            let [[above, below]] = &self.upsampler.rows;
            for ((pixel, &above), &below) in row.iter_mut().zip(above).zip(below) {
                let shade = || shades[(((zero + lerp(above, below, down)) * SHADES as f32) as usize).min(SHADES - 1)];
                *pixel = match (*pixel >> 24) as u8 {
                    0 => AIR.pixel(),
                    255 => shade().pixel(),
                    cover => shade().over(AIR.pixel(), cover),
                };
            }
        }
    }
}
