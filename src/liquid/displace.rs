//! Makes the liquid give way to walls that move or appear.

use super::collision::walk;
use super::domain::{Domain, PIXELS_PER_CELL, SOLID};
use super::particles::{Particle, jittered};
use super::tank::Tank;
use crate::geometry::Rect;
use crate::scene::Shape;
use glam::Vec2;

/// In heights. A wall that jumps further has been put elsewhere, and carries nothing along.
const LONGEST_MOVE: f32 = 0.25;
const UNREACHED: u32 = u32::MAX;

impl Tank {
    /// Moves the particles that a wall has swept over along with it. They sit out the next step, in which the wall
    /// pushes the rest of the liquid as far, and so makes room for them.
    #[inline(never)]
    pub fn sweep_along(&mut self, shape: &Shape, shift: [f32; 2]) {
        let Self { domain, particles, swept, bodies, .. } = self;
        let (grid, lattice) = (domain.grid, domain.grid.picture);
        let [run, rise] = lattice.to_pixels(shift);
        let length = run.abs().max(rise.abs());
        if length == 0.0 || length > LONGEST_MOVE * lattice.height as f32 {
            return;
        }
        let (coverage, steps) = (shape.coverage(lattice, lattice.rect()), length.ceil());
        let corners = [[coverage.rect.left, coverage.rect.top], [coverage.rect.right, coverage.rect.bottom]];
        let in_cells = |[x, y]: [f32; 2]| Vec2::new(x, y) / PIXELS_PER_CELL;
        bodies.shove(domain, corners.map(|corner| in_cells(corner.map(|at| at as f32))), in_cells([run, rise]));
        let (path, is_in_wall) = (lattice.rect().around_rect(coverage.rect, steps), |[x, y]: [f32; 2]| {
            coverage.contains(x as usize, y as usize)
        });
        let push = |particle: &mut Particle| {
            let from = particle.position();
            let [x, y] = from.map(|at| at * PIXELS_PER_CELL);
            let is_hit = path.columns().contains(&(x as usize))
                && path.rows().contains(&(y as usize))
                && (0..steps as usize)
                    .any(|step| is_in_wall([x + run * step as f32 / steps, y + rise * step as f32 / steps]));
            if is_hit {
                particle.place([from[0] + run / PIXELS_PER_CELL, from[1] + rise / PIXELS_PER_CELL], grid.cells);
                // Only a wall that was there before, and still is, stands in its way.
                let flags = |point: [f32; 2]| {
                    let pixel = domain.pixel_at(point);
                    if domain.walls.is_solid(pixel) && !is_in_wall(point.map(|at| at * PIXELS_PER_CELL)) {
                        domain.pixels[pixel] & SOLID
                    } else {
                        0
                    }
                };
                particle.place(walk(from, particle.position(), flags).0, grid.cells);
            }
            is_hit
        };
        swept.iter_mut().for_each(|particle| _ = push(particle));
        particles.retain_mut(|particle| {
            let is_hit = push(particle);
            swept.extend(is_hit.then_some(*particle));
            !is_hit
        });
    }

    /// Moves all the particles that had a wall on both sides of them along with that wall, however far it has gone.
    #[inline(never)]
    pub fn carry_along(&mut self, shape: &Shape, shift: [f32; 2]) {
        let (grid, lattice) = (self.domain.grid, self.domain.grid.picture);
        let (coverage, way) = (shape.coverage(lattice, lattice.rect()), Vec2::from(lattice.to_pixels(shift)));
        let span = |row: usize| {
            let mut solid = coverage.rect.columns().filter(|&column| coverage.contains(column, row));
            solid.next().map_or(0..0, |first| first..solid.next_back().unwrap_or(first))
        };
        let spans: Vec<_> = coverage.rect.rows().map(span).collect();
        for particle in self.particles.iter_mut().chain(&mut self.swept) {
            let pixel = Vec2::from(particle.position()) * PIXELS_PER_CELL + way;
            let span = (pixel.y as usize).checked_sub(coverage.rect.top).and_then(|row| spans.get(row));
            if pixel.min_element() >= 0.0 && span.is_some_and(|span| span.contains(&(pixel.x as usize))) {
                particle.place((pixel / PIXELS_PER_CELL).into(), grid.cells);
            }
        }
    }

    /// Takes up the walls within `dirty`. A particle under a new wall leaves it by the shortest way that crosses no old
    /// one, or is lost.
    #[inline(never)]
    pub fn evict(&mut self, dirty: Rect) {
        let Self { domain, particles, swept, random, lost, .. } = self;
        let (near, width) = (domain.grid.picture.rect().around_rect(dirty, 1.0), domain.grid.picture.width);
        let local = |pixel: usize| (pixel / width - near.top) * near.width() + pixel % width - near.left;
        let (mut exits, mut is_covered) =
            (Vec::new(), |particle: &Particle| domain.walls.is_solid(domain.pixel_at(particle.position())));
        if dirty.area() > 0 && particles.iter().chain(&*swept).any(&mut is_covered) {
            exits = find_exits(domain, near);
        }
        for list in [particles, swept].into_iter().filter(|_| !exits.is_empty()) {
            list.retain_mut(|particle| {
                let pixel = domain.pixel_at(particle.position());
                if !domain.walls.is_solid(pixel) {
                    return true;
                }
                let is_near = near.rows().contains(&(pixel / width)) && near.columns().contains(&(pixel % width));
                let exit = if is_near { exits[local(pixel)] } else { UNREACHED };
                let centre = [exit as usize % width, exit as usize / width].map(|at| at as f32 + 0.5);
                particle.place(jittered(centre, 0.45, random).map(|at| at / PIXELS_PER_CELL), domain.grid.cells);
                *lost += f64::from(exit == UNREACHED);
                exit != UNREACHED
            });
        }
        for pixel in dirty.indices(width) {
            domain.pixels[pixel] = domain.pixels[pixel] & !SOLID | if domain.walls.is_solid(pixel) { SOLID } else { 0 };
        }
        domain.stale = domain.stale.union(dirty);
    }
}

/// For each pixel of a box, the nearest free one by way of walls that are new, found breadth first.
fn find_exits(domain: &Domain, near: Rect) -> Vec<u32> {
    let width = domain.grid.picture.width;
    let mut exits: Vec<u32> =
        near.indices(width).map(|pixel| if domain.walls.is_solid(pixel) { UNREACHED } else { pixel as u32 }).collect();
    let mut reached: Vec<u32> = (0..).zip(&exits).filter(|(_, exit)| **exit != UNREACHED).map(|(at, _)| at).collect();
    let mut next = 0;
    while let Some(at) = reached.get(next).map(|&at| at as usize) {
        let (x, y) = (at % near.width(), at / near.width());
        for (x, y) in [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))] {
            if x < near.width() && y < near.rows().len() {
                let beside = y * near.width() + x;
                if exits[beside] == UNREACHED && domain.pixels[(y + near.top) * width + x + near.left] & SOLID == 0 {
                    exits[beside] = exits[at];
                    reached.push(beside as u32);
                }
            }
        }
        next += 1;
    }
    exits
}
