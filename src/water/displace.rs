//! Makes the water give way to new walls, and to a new size.

use super::grid::{FRESH, Grid, WALL, WATER};
use super::overflow::{Overflow, Stacked};
use super::particles::Particles;
use super::relocation::Relocator;
use crate::geometry::Rect;
use crate::world::Walls;

/// Copies the walls in `dirty` to the grid. The particles that a moving wall has `carried` go to their places, or as near
/// as there is room. Others leave a new wall by any way but through an old one.
#[inline(never)]
pub(super) fn build_walls(
    particles: &mut Particles,
    relocator: &mut Relocator,
    walls: &Walls,
    dirty: Rect,
    carried: &[[u32; 2]],
) {
    let grid = &mut particles.grid;
    for &[index, to] in carried {
        grid.pixels[std::mem::replace(&mut particles.places[index as usize], to) as usize] &= !WATER;
    }
    let mut covered = 0;
    for y in dirty.rows() {
        let start = grid.place(dirty.left, y);
        for (pixel, x) in grid.pixels[start..].iter_mut().zip(dirty.columns()) {
            if !walls.is_solid(y * grid.size.width + x) {
                *pixel &= !WALL;
            } else if *pixel & WALL == 0 {
                covered |= *pixel;
                *pixel = *pixel & !WATER | WALL | FRESH;
            }
        }
    }
    for &[index, to] in carried {
        if particles.grid.is_free(to as usize) {
            particles.grid.pixels[to as usize] |= WATER;
        } else {
            relocator.enqueue(particles, index as usize);
        }
    }
    relocator.relocate_all(particles, 0);
    if covered & WATER != 0 {
        for index in 0..particles.len() {
            if particles.grid.pixels[particles.places[index] as usize] & WALL != 0 {
                relocator.enqueue(particles, index);
            }
        }
        relocator.relocate_all(particles, FRESH);
    }
    particles.grid.clear(dirty, FRESH);
}

/// Moves each particle from its place in `old` to the same fraction of the present grid, which has no water yet. The
/// overflow gets its turn for the room that is left, and takes whatever finds none.
pub(super) fn rescale(particles: &mut Particles, overflow: &mut Overflow, relocator: &mut Relocator, old: &Grid) {
    let size = particles.grid.size;
    let mut points: Vec<[f32; 2]> = particles.places.iter().map(|&place| old.point(place as usize)).collect();
    for Stacked { place, point, color } in std::mem::take(&mut overflow.0) {
        particles.append(place as usize, color, [0.0; 2]);
        points.push(point);
    }
    for (index, &point) in points.iter().enumerate() {
        let grid = &mut particles.grid;
        let (x, y) = size.pixel_at(point);
        let mut place = grid.place(x, y);
        // Rounding, or a wall that has grown, may have put it in one. The nearest open pixel lies on its own side.
        for reach in [1.5, 6.0, 24.0] {
            if grid.pixels[place] & WALL != 0 {
                place = nearest_open(grid, size.to_pixels(point), reach).unwrap_or(place);
            }
        }
        particles.places[index] = place as u32;
        if grid.is_free(place) {
            grid.pixels[place] |= WATER;
        } else {
            grid.pixels[place] |= FRESH;
            relocator.enqueue(particles, index);
        }
    }
    relocator.relocate_or(particles, FRESH, &mut |particles, index| {
        overflow.push(Stacked { place: particles.places[index], point: points[index], color: particles.colors[index] })
    });
    particles.grid.clear(size.rect(), FRESH);
}

fn nearest_open(grid: &Grid, point: [f32; 2], reach: f32) -> Option<usize> {
    let (near, mut least, mut nearest) = (grid.size.rect().around(point, point, reach), f32::MAX, None);
    for y in near.rows() {
        for x in near.columns() {
            let (across, down) = (x as f32 + 0.5 - point[0], y as f32 + 0.5 - point[1]);
            let distance = across * across + down * down;
            if distance < least && grid.pixels[grid.place(x, y)] & WALL == 0 {
                (nearest, least) = (Some(grid.place(x, y)), distance);
            }
        }
    }
    nearest
}
