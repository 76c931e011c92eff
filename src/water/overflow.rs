//! The particles that a resize has left no room for. Each is stacked on a pixel, and comes out when that is free.

use super::grid::Grid;
use super::particles::Particles;
use super::sweep::Sweep;
use crate::error::ErrorKind;
use crate::scene::Reader;
use crate::value::Value;
use bytemuck::{Pod, Zeroable};

/// As many as the largest picture holds.
const MOST_STACKED: usize = 1 << 24;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Stacked {
    pub place: u32,
    /// Where it was when it last had room, in fractions of the picture. A small picture's pixel would not tell that.
    pub point: [f32; 2],
    pub color: u32,
}

#[derive(Default)]
pub(super) struct Overflow(pub Vec<Stacked>);

impl Overflow {
    /// Says whether it could take one more.
    pub fn push(&mut self, particle: Stacked) -> bool {
        let has_room = self.0.len() < MOST_STACKED;
        if has_room {
            self.0.push(particle);
        }
        has_room
    }

    /// Lets out those whose pixel is free, and says whether there were any.
    pub fn release(&mut self, particles: &mut Particles) -> bool {
        let count = self.0.len();
        self.0.retain(|&Stacked { place, color, .. }| {
            let is_free = particles.grid.is_free(place as usize);
            if is_free {
                particles.add(place as usize, color, [0.0; 2]);
            }
            !is_free
        });
        self.0.len() < count
    }

    /// Keeps them on their side of a wall that moves, as the water around them is kept.
    pub fn go_along(&mut self, sweep: &Sweep, grid: &Grid) {
        let places: Vec<u32> = self.0.iter().map(|particle| particle.place).collect();
        for [index, place] in sweep.carried(grid, &places) {
            let particle = &mut self.0[index as usize];
            (particle.place, particle.point) = (place, grid.point(place as usize));
        }
    }

    pub fn save(&self, state: &mut Value) {
        if !self.0.is_empty() {
            state.set_array("overflow", &self.0);
        }
    }

    pub fn restore(&mut self, state: &mut Reader, grid: &Grid) {
        let bytes = if state.has_bytes("overflow") { state.bytes("overflow") } else { &[] };
        for &record in bytes.as_chunks::<{ size_of::<Stacked>() }>().0 {
            let particle: Stacked = bytemuck::cast(record);
            let is_inside =
                grid.is_in_picture(particle.place as usize) && particle.point.iter().all(|at| (0.0..=1.0).contains(at));
            if !(is_inside && self.push(particle)) {
                return state.reject(ErrorKind::Range, "overflow", "at most 16777216 particles, within the picture");
            }
        }
    }
}
