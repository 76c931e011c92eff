//! Fills the air in a shape with particles, on a lattice of two to a cell each way.

use super::domain::{Domain, SIDE, SOLID};
use super::particles::{Particle, jittered};
use crate::geometry::{Rect, Size};
use glam::Vec2;
use oorandom::Rand32;

/// Pixels of the domain from one site to the next.
const SPACING: usize = SIDE / 2;
/// In cells. A perfect lattice would stretch by opening long cracks.
const JITTER: f32 = 0.06;

/// How many particles lie nearest to each site of a box.
#[derive(Default)]
pub(super) struct Crowd {
    sites: Rect,
    counts: Vec<u8>,
    /// Kept for its buffer.
    filled: Vec<usize>,
}

impl Crowd {
    /// Readies it for filling within a box of the domain's pixels.
    pub fn count<'a>(&mut self, pixels: Rect, domain: &Domain, particles: impl Iterator<Item = &'a Particle>) {
        self.sites = Self::sites_near(pixels, domain, 1.0);
        let (sites, counts) = (self.sites, &mut self.counts);
        counts.clear();
        counts.resize(sites.area(), 0);
        for [x, y] in particles.map(Particle::position) {
            let (column, row) =
                (((2.0 * x) as usize).wrapping_sub(sites.left), ((2.0 * y) as usize).wrapping_sub(sites.top));
            if column < sites.width() && row < sites.rows().len() {
                let count = &mut counts[row * sites.width() + column];
                *count = count.saturating_add(1);
            }
        }
    }

    fn sites_near(pixels: Rect, domain: &Domain, margin: f32) -> Rect {
        let (cells, corner) = (domain.grid.cells, |x: usize, y: usize| [x, y].map(|at| at as f32 / SPACING as f32));
        let all = Size { width: 2 * cells.width, height: 2 * cells.height }.rect();
        all.around(corner(pixels.left, pixels.top), corner(pixels.right, pixels.bottom), margin)
    }

    /// Hands `add` a point for each site within `pixels` that is in the air and that `is_wanted`.
    #[inline(never)]
    pub fn fill(
        &mut self,
        pixels: Rect,
        domain: &Domain,
        random: &mut Rand32,
        is_wanted: &dyn Fn(Vec2) -> bool,
        add: &mut dyn FnMut(Vec2),
    ) {
        let (sites, width) = (self.sites, domain.grid.picture.width);
        let index = |x: usize, y: usize| (y - sites.top) * sites.width() + x - sites.left;
        let near = Self::sites_near(pixels, domain, 0.0);
        for (x, y) in near.rows().flat_map(|y| near.columns().map(move |x| (x, y))) {
            if self.counts[index(x, y)] > 0 {
                continue;
            }
            let (mut particles, mut room) = (0, 0);
            let around = sites.around([x as f32, y as f32], [x as f32 + 1.0, y as f32 + 1.0], 1.0);
            for (x, y) in around.rows().flat_map(|y| around.columns().map(move |x| (x, y))) {
                particles += u32::from(self.counts[index(x, y)]);
                room += u32::from(domain.pixels[SPACING * (y * width + x)] & SOLID == 0);
            }
            if 5 * particles > 2 * room {
                continue;
            }
            // A site is the corner of four pixels, and the jitter picks one, so half a site's worth is filled on average.
            let point = jittered([x, y].map(|at| (at as f32 + 0.5) / 2.0), JITTER, random);
            let pixel = domain.pixel_at(point);
            if domain.pixels[pixel] & SOLID == 0 && is_wanted(point.into()) {
                self.filled.push(index(x, y));
                add(point.into());
            }
        }
        self.filled.drain(..).for_each(|site| self.counts[site] = 1);
    }
}
