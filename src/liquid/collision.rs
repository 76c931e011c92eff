//! Keeps a particle's move out of the walls.

use super::domain::{DRAIN, Domain, PIXELS_PER_CELL, SOLID};
use super::particles::Particle;
use crate::geometry::Size;
use glam::Vec2;
use wide::f32x4;

/// A lone drop clings to a slope that is gentler than this.
const DROP_FRICTION: f32 = 0.3;

/// Goes from one point toward another in steps of under a pixel, never diagonally, and slides along what is in the way.
/// `flags` gives a pixel's `SOLID` and `DRAIN`. Returns where it ends, and which axes were stopped.
#[inline(always)]
pub(super) fn walk(from: [f32; 2], to: [f32; 2], flags: impl Fn([f32; 2]) -> u16) -> ([f32; 2], [bool; 2]) {
    let (run, rise) = (to[0] - from[0], to[1] - from[1]);
    let steps = (run.abs().max(rise.abs()) * (PIXELS_PER_CELL * 1.01)) as usize + 1;
    let (step, mut at, mut stopped) = ([run / steps as f32, rise / steps as f32], from, [false; 2]);
    for _ in 0..steps {
        for axis in 0..2 {
            let mut next = at;
            next[axis] += step[axis];
            match flags(next) & (SOLID | DRAIN) {
                0 => at = next,
                DRAIN => return (next, stopped),
                _ => stopped[axis] = true,
            }
        }
    }
    (at, stopped)
}

impl Particle {
    /// Puts it as near to `to` as it can get from `from`, which is in the grid.
    #[inline(never)]
    pub fn go(&mut self, from: Vec2, to: Vec2, domain: &Domain) {
        self.place(to.into(), domain.grid.cells);
        let (end, _) = walk(from.into(), self.position(), |point| domain.pixels[domain.pixel_at(point)]);
        self.place(end, domain.grid.cells);
    }
}

/// Takes back as much of a particle's move from `from` as a wall is in the way of. In the liquid the pressure turns it,
/// whereas a drop that is not `held` slides along the wall, against friction. One that is wedged loses its speed.
#[inline(never)]
pub(super) fn collide(particle: &mut Particle, from: [f32; 2], domain: &Domain, held: f32) {
    let (end, stopped) = walk(from, particle.position(), |point| domain.pixels[domain.pixel_at(point)]);
    let velocity = particle.velocity();
    let distance = |[x, y]: [f32; 2]| (x - from[0]).abs() + (y - from[1]).abs();
    let turned = held * (2.0 * distance(end) / (distance(particle.position()) + 1e-9)).min(1.0);
    let mut velocity = Vec2::from(velocity);
    if stopped != [false; 2] {
        let normal = wall_normal(domain, end.into());
        let blow = -velocity.dot(normal);
        let sliding = if blow <= 0.0 || stopped == [true; 2] && distance(end) == 0.0 {
            Vec2::select(stopped.into(), Vec2::ZERO, velocity)
        } else {
            let along = velocity + normal * blow;
            along * (1.0 - DROP_FRICTION * blow / (along.length() + 1e-9)).max(0.0)
        };
        velocity = sliding.lerp(velocity, turned);
    }
    particle.motion = f32x4::new([end[0], end[1], velocity.x, velocity.y]);
    particle.place(end, domain.grid.cells);
}

/// The pixels of a wall are a staircase, but their coverage knows its slope.
fn wall_normal(Domain { walls, .. }: &Domain, point: Vec2) -> Vec2 {
    let (Size { width, height }, mut slope) = (walls.size, Vec2::ZERO);
    for step in (0..9).map(|tap| Vec2::new((tap % 3) as f32, (tap / 3) as f32) - 1.0) {
        let pixel = point * PIXELS_PER_CELL + step;
        slope -= step
            * f32::from(walls.coverage[(pixel.y as usize).min(height - 1) * width + (pixel.x as usize).min(width - 1)]);
    }
    slope.normalize_or_zero()
}
