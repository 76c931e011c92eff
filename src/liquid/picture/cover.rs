//! Says where the last picture has liquid, and of which colour, for what a page lays over it.

use super::bodies::Immersion;
use super::lattice::RING;
use super::layers::NOTHING;
use super::{Painter, Picture, Subject};
use crate::geometry::Size;
use crate::math::{clamp, lerp};
use crate::paint::pack;
use glam::Vec2;

impl Picture {
    /// `corners` are in fractions of the picture, and the first and last samples lie on them.
    #[inline(never)]
    pub fn cover(&self, subject: Subject, [low, high]: [[f32; 2]; 2], samples: Size) -> Vec<u32> {
        let Painter { lattice, nodes, surface, still, is_shaded, .. } = &self.painter;
        let (immersion, extent) = (Immersion { lattice, edge: &nodes.edge }, subject.tank.domain.extent());
        let (census, layers) = (&surface.census, &surface.layers);
        let sample = |index: usize| {
            let places = [(index % samples.width, samples.width), (index / samples.width, samples.height)];
            let place =
                [0, 1].map(|axis| lerp(low[axis], high[axis], places[axis].0 as f32 / (places[axis].1 as f32 - 1.0)));
            if !*is_shaded || census.present == 0 || !place.iter().all(|at| (0.0..=1.0).contains(at)) {
                return 0;
            }
            let (point, (x, y)) = (Vec2::from(place) * extent, self.size.pixel_at(place));
            let inside = immersion.at((2.0 * point.x).into(), 2.0 * point.y).to_array()[0];
            let cover = (clamp(128.0 + 64.0 * inside, 0.0, 255.0) as u8)
                .min(255 - self.walls.coverage[y * self.size.width + x]);
            let node = ((2.0 * point.y) as usize + RING) * lattice.stride + (2.0 * point.x) as usize + RING;
            let is_varied = !census.is_uniform() && layers.materials[node] != NOTHING;
            let own = if is_varied { layers.colors[node] } else { census.colors[census.first()] };
            let exact = (subject.still_line.weight > 0.0).then(|| still.own_color(point)).flatten();
            let color = exact.map_or(own, |color| pack(color * 255.0));
            // Liquid that is mostly clear hides nothing.
            color & 0xff_ffff | u32::from(if color >> 24 < 128 { 0 } else { cover }) << 24
        };
        (0..samples.area()).map(sample).collect()
    }
}
