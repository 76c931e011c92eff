//! The particles that are the liquid. Positions are in cells from the top left, and velocities in cells per second.

use crate::geometry::Size;
use oorandom::Rand32;
use wide::f32x4;

/// Particles in a full cell.
pub(super) const PER_CELL: f32 = 4.0;
/// In cells: how near to the picture's edge a particle may come.
pub(super) const MARGIN: f32 = 1.0 / 64.0;
pub(super) const STEPS_BETWEEN_SORTS: u32 = 12;

#[derive(Clone, Copy, Default)]
pub(super) struct Particle {
    /// x, y, vx and vy.
    pub motion: f32x4,
    pub color: u32,
    /// From 0 to 1.
    pub foam: f32,
    /// Its temperature, from −1 to 1.
    pub heat: f32,
    pub material: u8,
    /// Decides whether its foam shows as a bubble, and how large.
    pub luck: u8,
}

impl Particle {
    pub fn new([x, y]: [f32; 2], [vx, vy]: [f32; 2], color: u32, material: u8) -> Self {
        let luck = ((x.to_bits() ^ y.to_bits().rotate_left(11)).wrapping_mul(0x9e37_79b9) >> 24) as u8;
        Self { motion: f32x4::new([x, y, vx, vy]), color, foam: 0.0, heat: 0.0, material, luck }
    }

    #[inline(always)]
    pub fn position(&self) -> [f32; 2] {
        let [x, y, ..] = self.motion.to_array();
        [x, y]
    }

    #[inline(always)]
    pub fn velocity(&self) -> [f32; 2] {
        let [.., vx, vy] = self.motion.to_array();
        [vx, vy]
    }

    /// Moves it to a point, or to the nearest one in a grid of `cells`.
    pub fn place(&mut self, [x, y]: [f32; 2], cells: Size) {
        let within = |at: f32, count: usize| crate::math::clamp(at, MARGIN, count as f32 - MARGIN);
        let [vx, vy] = self.velocity();
        self.motion = f32x4::new([within(x, cells.width), within(y, cells.height), vx, vy]);
    }
}

/// A random step of up to `most` along each axis.
pub(super) fn jittered(point: [f32; 2], most: f32, random: &mut Rand32) -> [f32; 2] {
    point.map(|at| at + (2.0 * random.rand_float() - 1.0) * most)
}

/// Kept for its buffers.
#[derive(Default)]
pub(super) struct Sorter {
    starts: Vec<u32>,
    unsorted: Vec<Particle>,
}

impl Sorter {
    /// Lists the particles cell by cell, so that neighbours in the liquid are neighbours in memory.
    #[inline(never)]
    pub fn sort(&mut self, particles: &mut [Particle], cells: Size) {
        let cell_of = |particle: &Particle| {
            let [x, y] = particle.position();
            y as usize * cells.width + x as usize
        };
        self.starts.clear();
        self.starts.resize(cells.area(), 0);
        particles.iter().for_each(|particle| self.starts[cell_of(particle)] += 1);
        self.starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.unsorted.clear();
        self.unsorted.extend_from_slice(particles);
        for particle in &self.unsorted {
            let next = &mut self.starts[cell_of(particle)];
            particles[*next as usize] = *particle;
            *next += 1;
        }
    }
}

/// Curl's mixing model: neighbours in the sorted list that touch and move against each other both take their mean colour.
/// So stirring mixes, and still liquid keeps its marbling.
#[inline(never)]
pub(super) fn mix_colors(particles: &mut [Particle], least_slip: f32) {
    for [first, second] in particles.as_chunks_mut().0 {
        if first.color == second.color || first.material != second.material {
            continue;
        }
        let [x, y, vx, vy] = (first.motion - second.motion).abs().to_array();
        if x + y < 0.5 && vx + vy > least_slip {
            let [one, other] = [first.color, second.color].map(u32::to_le_bytes);
            // One rounds down and the other up, so the total stays.
            let mean =
                |up: u16| std::array::from_fn(|lane| ((u16::from(one[lane]) + u16::from(other[lane]) + up) / 2) as u8);
            (first.color, second.color) = (u32::from_le_bytes(mean(0)), u32::from_le_bytes(mean(1)));
        }
    }
}
