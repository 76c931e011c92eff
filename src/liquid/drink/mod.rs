//! The options `fizz` and `head`.

mod fizz;
mod head;

use super::domain::Domain;
use super::mixture::smooth;
use super::options::Options;
use super::particles::PER_CELL;
use super::still_line::StillLine;
use super::strata::FOAM;
use super::tank::Tank;
use crate::grid::{CENTRES, sweep};
use crate::scene::Reader;
use crate::value::Value;
use fizz::Fizz;
pub(super) use fizz::{BURSTING, Bubble};
use glam::Vec2;
use head::Head;

/// Where the liquid is, foam and grains aside. Unlike the tank's own mixture, it follows from the particles alone.
#[derive(Default)]
struct Wetness {
    /// For each cell, about 1 in the liquid.
    shares: Vec<f32>,
    scratch: Vec<f32>,
    is_fresh: bool,
}

impl Wetness {
    #[inline(never)]
    fn refresh(&mut self, Tank { domain, particles, materials, bodies, .. }: &Tank) {
        if std::mem::replace(&mut self.is_fresh, true) {
            return;
        }
        for values in [&mut self.shares, &mut self.scratch] {
            values.clear();
            values.resize(domain.capacity.len(), 0.0);
        }
        for particle in particles.iter().filter(|particle| particle.material != FOAM) {
            let ([x, y], is_liquid) =
                (particle.position(), materials.rows[usize::from(particle.material)].friction == 0.0);
            self.shares[domain.grid.index(x as usize, y as usize)] += f32::from(is_liquid) / PER_CELL;
        }
        // A bubble goes on behind what floats.
        for body in &bodies.list {
            for cell in body.samples_near(domain.grid.cells, 1.0, 0.0).indices(domain.grid.cells.width) {
                let (x, y) = (cell % domain.grid.cells.width, cell / domain.grid.cells.width);
                let share = &mut self.shares[domain.grid.index(x, y)];
                *share = share.max(f32::from(body.depth(Vec2::new(x as f32, y as f32) + 0.5) > 1.0));
            }
        }
        sweep!(domain.grid.span(); [share = &mut self.shares]; [capacity = &domain.capacity, 0] { [share / capacity.fast_max(0.3.into())] });
        smooth(domain, &mut self.shares, &mut self.scratch);
    }

    fn holds(&self, domain: &Domain, point: Vec2) -> bool {
        // Beside a wall, a sample between cells would take in the dry ones under it.
        let own = || self.shares[domain.grid.index(point.x as usize, point.y as usize)];
        domain.holds(point)
            && (own() > 0.7 || domain.grid.sample(&self.shares, CENTRES, (point / domain.extent()).into()) > 0.5)
    }
}

#[derive(Default)]
pub(super) struct Drink {
    pub fizz: Fizz,
    pub head: Head,
    wetness: Wetness,
}

impl Drink {
    /// The particles or the walls have changed.
    pub fn outdate(&mut self) {
        self.wetness.is_fresh = false;
    }

    /// After a step of the tank, or in place of one while that sleeps.
    pub fn advance(&mut self, tank: &mut Tank, options: &Options, still_line: &StillLine, dt: f32) {
        if options.fizz > 0.0 || !self.fizz.bubbles.is_empty() {
            self.wetness.refresh(tank);
            self.fizz.advance(tank, &self.wetness, options, still_line, (tank.time, dt));
        }
    }

    /// Keeps the head of liquid that has no `level`, for `dt` or at once. Says whether particles came or went.
    pub fn keep_head(&mut self, tank: &mut Tank, options: &Options, dt: Option<f32>) -> bool {
        options.head > 0.0 && options.level.is_none() && {
            self.wetness.refresh(tank);
            self.head.spread(tank, &self.wetness, options, dt)
        }
    }

    /// A drink that has just been filled at once has been fizzing for a while.
    pub fn open(&mut self, tank: &Tank, options: &Options, still_line: &StillLine) {
        self.fizz.bubbles.clear();
        self.outdate();
        if options.fizz > 0.0 {
            self.wetness.refresh(tank);
            for step in 0..60 {
                self.fizz.advance(
                    tank,
                    &self.wetness,
                    options,
                    still_line,
                    (tank.time + f64::from(step - 60) / 12.0, 1.0 / 12.0),
                );
            }
        }
    }

    /// Whether its picture changes though the tank sleeps.
    pub fn is_lively(&self, options: &Options) -> bool {
        self.fizz.is_active || self.head.is_settling(options)
    }

    pub fn save(&self, state: &mut Value) {
        self.fizz.save(state);
        self.head.save(state);
    }

    pub fn restore(&mut self, state: &mut Reader) {
        self.fizz.restore(state);
        self.head.restore(state);
    }
}
