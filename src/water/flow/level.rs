//! The last pixels of levelling. Once water is calm its ripples are finer than the pressure grid, so each body
//! of it hands its highest particles to the lowest free pixels that it touches.

use super::calibration::{LAYER, LEVEL_WITHIN};
use crate::water::grid::{BLOCKED, SEEN, WATER};
use crate::water::particles::Particles;

#[derive(Default)]
pub(super) struct Leveller {
    /// The places of the water, body by body, and of the free pixels that touch the present body.
    reached: Vec<u32>,
    shore: Vec<u32>,
    /// For each place that holds water, its particle.
    holders: Vec<u32>,
}

impl Leveller {
    /// `down` has length 1, or is zero. Says whether anything moved.
    #[inline(never)]
    pub fn level(&mut self, particles: &mut Particles, down: [f32; 2]) -> bool {
        self.holders.resize(particles.grid.pixels.len(), 0);
        for (index, &place) in particles.places.iter().enumerate() {
            self.holders[place as usize] = index as u32;
        }
        let (stride, mut moved) = (particles.grid.stride as u32, false);
        self.reached.clear();
        for index in 0..particles.len() {
            let (start, grid) = (particles.places[index], &mut particles.grid);
            if grid.pixels[start as usize] & SEEN != 0 || !grid.is_inside(start as usize) {
                continue;
            }
            let first = self.reached.len();
            self.shore.clear();
            self.reached.push(start);
            grid.pixels[start as usize] |= SEEN;
            for next in first.. {
                let Some(&place) = self.reached.get(next) else { break };
                for near in [place + stride, place - 1, place + 1, place - stride] {
                    let pixel = &mut grid.pixels[near as usize];
                    if *pixel & (WATER | SEEN) == WATER {
                        *pixel |= SEEN;
                        self.reached.push(near);
                    } else if *pixel & BLOCKED == 0 {
                        self.shore.push(near);
                    }
                }
            }
            moved |= self.lower(first, particles, down);
        }
        for &place in &self.reached {
            particles.grid.pixels[place as usize] &= !SEEN;
        }
        moved
    }

    /// Moves the top layer of the body that starts at `reached[first]`, as far as its lowest shore has room.
    fn lower(&mut self, first: usize, particles: &mut Particles, down: [f32; 2]) -> bool {
        let depth = |particles: &Particles, place: u32| {
            let (column, row) = particles.grid.locate(place as usize);
            column as f32 * down[0] + row as f32 * down[1]
        };
        let (end, step) = (self.reached.len(), down[0].abs().max(down[1].abs()));
        let layer = LAYER * step;
        let top = self.reached[first..].iter().fold(f32::MAX, |top, &place| top.min(depth(particles, place)));
        let bottom = self.shore.iter().fold(f32::MIN, |bottom, &place| bottom.max(depth(particles, place)));
        let mut next = first;
        for &to in self.shore.iter().filter(|_| bottom - top > LEVEL_WITHIN * step) {
            if depth(particles, to) < bottom - layer || !particles.grid.is_free(to as usize) {
                continue;
            }
            let Some(skipped) = self.reached[next..end].iter().position(|&from| depth(particles, from) < top + layer)
            else {
                break;
            };
            next += skipped + 1;
            particles.teleport(self.holders[self.reached[next - 1] as usize] as usize, to as usize, [0.0; 2]);
            // It has had its turn, and must join no other body in this pass.
            particles.grid.pixels[to as usize] |= SEEN;
            self.reached.push(to);
        }
        next > first
    }
}
