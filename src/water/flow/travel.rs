//! Moves the particles, and keeps them one to a pixel.
//!
//! Each particle has a true position, a little off the pixel that it holds. All that want another pixel first leave
//! theirs, so a packed body can move, and turn, in one go. Where two want the same pixel, one takes the nearest free one.

use super::apertures::is_wall;
use super::cells::Cells;
use super::currents::{Current, Kind, VELOCITY_LANES};
use super::gather::offset;
use super::{FOAM_FADE, Forces};
use crate::math::clamp;
use crate::simd::rounded;
use crate::water::grid::{BLOCKED, DRAIN, Grid, WALL, WATER};
use crate::water::particles::{GONE, Motion, Particles};
use crate::water::seating::Seating;
use wide::f32x4;

/// In pixels per tick.
pub(in crate::water) const TOP_SPEED: f32 = 12.0;
/// How far a particle's true position may be from its pixel. Past that, the crowd has moved it for good.
const LEASH: f32 = 1.5;
/// A particle asks for another pixel once it is this far off. More than a half, so that still water is still.
const RESTLESS: f32 = 0.7;
/// What a drop keeps of its speed along a wall that it hits.
const GLIDE: f32 = 0.98;
/// Taken off any new foam, so that gentle water makes none.
const FOAM_ONSET: i32 = 80;
/// With more foam than this, a particle in flight is spray, and keeps to no stream.
const SPRAY: i32 = 40;
const SLIDE_REACH: isize = 4;
const SEARCH_RADIUS: i32 = 6;

#[derive(Clone, Copy)]
struct Move {
    particle: u32,
    to: u32,
}

/// How lively a tick was.
pub(super) struct Speeds {
    pub greatest_squared: f32,
    pub sum_of_squares: f32,
}

pub(super) struct Travel {
    /// The first `moving` are this tick's.
    moves: Vec<Move>,
    moving: usize,
    /// The steps to the pixels around one, nearest first, for a particle to the lower right of its centre.
    spiral: Vec<[i32; 2]>,
}

impl Travel {
    pub fn new() -> Self {
        let mut spiral = Vec::new();
        for distance in 1..=(4 * SEARCH_RADIUS).pow(2) {
            for y in -SEARCH_RADIUS..=SEARCH_RADIUS {
                for x in -SEARCH_RADIUS..=SEARCH_RADIUS {
                    if (4 * x - 1).pow(2) + (4 * y - 1).pow(2) == distance && (x, y) != (0, 0) {
                        spiral.push([x, y]);
                    }
                }
            }
        }
        Self { moves: Vec::new(), moving: 0, spiral }
    }

    /// Gives each particle its new velocity and foam, and finds the pixel that it wants.
    #[inline(never)]
    pub fn aim(
        &mut self,
        particles: &mut Particles,
        motions: &mut [Motion],
        (cells, footings, currents): (&Cells, &[u32], &[Current]),
        forces: &Forces,
    ) -> Speeds {
        let (grid, count) = (&particles.grid, motions.len());
        let (places, foams, footings) =
            (&particles.places[..count], &mut particles.states[..count], &footings[..count]);
        self.moves.resize(self.moves.len().max(count), Move { particle: 0, to: 0 });
        let (moves, mut moving) = (&mut self.moves[..], 0);
        let (stride, spots) = (grid.stride as i32, &*cells.spots);
        let gravity = forces.gravity;
        let (mut greatest, mut total) = (f32x4::ZERO, f32x4::ZERO);
        for index in 0..count {
            let (place, footing, motion) = (places[index] as usize, footings[index], motions[index]);
            let (current, [across, down, vx, vy]) = (&currents[footing as usize >> 8], motion.to_array());
            let own = f32x4::new([vx, vy, vx, vy]);
            let is_held = current.kind == Kind::Fluid;

            let mut foam = (i32::from(foams[index]) - i32::from(FOAM_FADE)).max(0);
            let next = if is_held {
                let [x, y, ..] = offset(spots, footing, motion).to_array();
                let next = current.centre + current.across * f32x4::splat(x) + current.down * f32x4::splat(y);
                // Foam is made where a particle runs into slower water.
                let slip = rounded((own.abs() - next.abs()).fast_max(f32x4::ZERO) * current.foam_gain).to_array();
                foam = foam.max((slip[0] + slip[1] - FOAM_ONSET).min(255));
                next + motion * f32x4::splat(current.kept) * VELOCITY_LANES
            } else if current.kind == Kind::Skin && !grid.is_free(place.wrapping_add_signed(forces.below)) {
                let [_, _, vx, vy] = (current.centre + own * f32x4::splat(current.kept)).to_array();
                f32x4::new([vx, vy, vx, vy])
            } else if foam > SPRAY {
                own + gravity
            } else {
                current.flight + own * f32x4::splat(current.kept_in_flight)
            };
            foams[index] = foam as u8;
            let next = next.fast_max(f32x4::splat(-TOP_SPEED)).fast_min(f32x4::splat(TOP_SPEED));
            (greatest, total) = (greatest.fast_max(next * next), total + next * next);

            let motion = next + f32x4::new([across, down, 0.0, 0.0]);
            let distance = motion.abs() * (f32x4::ONE - VELOCITY_LANES);
            let steps = rounded(motion & distance.simd_gt(f32x4::splat(RESTLESS)));
            motions[index] = motion - f32x4::from_i32x4(steps);
            let [steps_x, steps_y, ..] = steps.to_array();
            let mut to = (place as i32 + steps_x + steps_y * stride) as usize;
            if distance.simd_gt(f32x4::splat(current.room) + f32x4::HALF).any() {
                to = walk(grid, place, [steps_x, steps_y], &mut motions[index], is_held);
            }
            if current.is_calm_surface && to == place {
                to = slide(grid, place, forces.below, motions[index]);
            }
            moves[moving] = Move { particle: index as u32, to: to as u32 };
            moving += usize::from(to != place);
        }
        self.moving = moving;
        let (greatest, total) = (greatest.to_array(), total.to_array());
        Speeds { greatest_squared: greatest[2].max(greatest[3]), sum_of_squares: total[2] + total[3] }
    }

    /// Moves the particles to the pixels that they want, or as near as there is room. Says whether any has left the picture.
    #[inline(never)]
    pub fn arrive(&mut self, particles: &mut Particles, motions: &mut [Motion], seating: &mut Seating) -> bool {
        let (grid, places) = (&mut particles.grid, &mut particles.places[..]);
        let (moves, pixels) = (&mut self.moves[..self.moving], &mut grid.pixels[..]);
        // The first to ask for a pixel gets it, which must favour no direction.
        if particles.random.rand_u32() >> 31 == 0 {
            moves.reverse();
        }
        for &Move { particle, to } in &*moves {
            pixels[std::mem::replace(&mut places[particle as usize], to) as usize] &= !WATER;
        }
        let mut refused = 0;
        for index in 0..moves.len() {
            let pixel = &mut pixels[moves[index].to as usize];
            moves[refused] = moves[index];
            refused += usize::from(*pixel & WATER);
            *pixel |= WATER;
        }

        let mut has_left = false;
        for &Move { particle, to } in &moves[..refused] {
            let (index, grid) = (particle as usize, &mut particles.grid);
            if !grid.is_inside(to as usize) {
                (particles.places[index], has_left) = (GONE, true);
                continue;
            }
            let motion = motions[index].as_mut_array();
            let signs = [if motion[0] < 0.0 { -1 } else { 1 }, if motion[1] < 0.0 { -1 } else { 1 }];
            let row = signs[1] * grid.stride as i32;
            // All that is nearer than the first free pixel is water, so no wall lies between.
            let mut near = self.spiral.iter().map(|&[x, y]| (x, y, (to as i32 + x * signs[0] + y * row) as usize));
            match near.find(|&(.., place)| grid.pixels[place] != WATER) {
                Some((x, y, place)) if grid.pixels[place] & (BLOCKED | DRAIN) == 0 => {
                    grid.pixels[place] |= WATER;
                    particles.places[index] = place as u32;
                    motion[0] = clamp(motion[0] - (x * signs[0]) as f32, -LEASH, LEASH);
                    motion[1] = clamp(motion[1] - (y * signs[1]) as f32, -LEASH, LEASH);
                }
                _ => seating.wait(particles, index),
            }
        }
        has_left
    }
}

/// The simple rule, for the bumps on calm water that are too small for the cells to feel: a particle on top goes to a
/// lower pixel, if one is near.
#[inline(never)]
fn slide(grid: &Grid, place: usize, below: isize, motion: Motion) -> usize {
    let is_empty = |place: usize, step: isize| grid.pixels[place.wrapping_add_signed(step)] == 0;
    let axis = usize::from(below.abs() == 1);
    let aside = [1, grid.stride as isize][axis] * if motion.as_array()[axis] < 0.0 { -1 } else { 1 };
    if is_empty(place, -below) {
        for aside in [aside, -aside] {
            for steps in (1..=SLIDE_REACH).take_while(|steps| is_empty(place, steps * aside)) {
                if is_empty(place, steps * aside + below) {
                    return place.wrapping_add_signed(steps * aside + below);
                }
            }
        }
    }
    place
}

/// Takes steps of one pixel, never diagonal, sliding along walls, and returns where they end.
#[inline(never)]
fn walk(grid: &Grid, mut place: usize, [mut across, mut down]: [i32; 2], motion: &mut Motion, is_held: bool) -> usize {
    let ways = [across.signum(), down.signum()];
    let strides = [ways[0] as isize, ways[1] as isize * grid.stride as isize];
    let outside_drain = grid.pixels[place] & DRAIN == 0;
    while across | down != 0 {
        let [beside, beneath] = [place.wrapping_add_signed(strides[0]), place.wrapping_add_signed(strides[1])];
        let can_cross = across != 0 && grid.pixels[beside] & WALL == 0;
        let can_drop = down != 0 && grid.pixels[beneath] & WALL == 0;
        if can_cross && !(can_drop && down.abs() > across.abs()) {
            (place, across) = (beside, across - ways[0]);
        } else if can_drop {
            (place, down) = (beneath, down - ways[1]);
        } else {
            hit_wall(grid, place, motion.as_mut_array(), [across, down], is_held);
            break;
        }
        if grid.pixels[place] & DRAIN != 0 && (outside_drain || !grid.is_inside(place)) {
            break;
        }
    }
    place
}

/// Stops a particle at a wall. In the fluid the pressure turns it; a drop loses its speed into the wall.
fn hit_wall(grid: &Grid, place: usize, motion: &mut [f32; 4], stopped: [i32; 2], is_held: bool) {
    for axis in (0..2).filter(|&axis| stopped[axis] != 0) {
        motion[axis] = 0.25 * stopped[axis].signum() as f32;
    }
    if is_held {
        return;
    }
    // The wall pixels around it point along the wall's normal, where a single step of a slope would not.
    let (mut x, mut y) = (0.0, 0.0);
    for down in -2..=2 {
        for across in -2..=2 {
            if is_wall(grid, place, across + down * grid.stride as isize) {
                (x, y) = (x + across as f32, y + down as f32);
            }
        }
    }
    let into = motion[2] * x + motion[3] * y;
    if into > 0.0 {
        let share = into / (x * x + y * y);
        (motion[2], motion[3]) = ((motion[2] - share * x) * GLIDE, (motion[3] - share * y) * GLIDE);
    }
    // Wedged, or in a slot too narrow to have a normal.
    for axis in (0..2).filter(|&axis| stopped[axis] != 0 && into <= 0.0) {
        motion[2 + axis] *= 0.5;
    }
}
