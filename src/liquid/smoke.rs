//! Colour in the air. It is advected as ink is, on the domain's lattice, and changes nothing that moves.

use super::domain::Domain;
use crate::color::Color;
use crate::dye::footprint::Footprint;
use crate::dye::{Current, Dye};
use crate::geometry::Rect;
use crate::grid::sweep;
use crate::scene::Reader;
use crate::simd::greatest_lane;
use crate::value::Value;
use wide::f32x4;

/// The share that fades per second.
const FADE: f32 = 0.3;

#[derive(Default)]
pub(super) struct Smoke {
    /// `None` while there is none.
    pub dye: Option<Dye>,
    drift: [Vec<f32>; 2],
}

impl Smoke {
    fn dye(&mut self, Domain { grid, walls, .. }: &Domain) -> &mut Dye {
        self.dye.get_or_insert_with(|| {
            let mut dye = Dye::new(grid.picture, grid.cells);
            dye.set_walls(walls, grid.picture.rect(), [0.0; 2]);
            dye
        })
    }

    pub fn add(&mut self, domain: &Domain, footprint: Footprint, color: Color, amount: f32) {
        if color.0[3] > 0 && amount > 0.0 {
            self.dye(domain).add(footprint, &domain.walls, color, amount);
        }
    }

    pub fn set_walls(&mut self, domain: &Domain, dirty: Rect) {
        self.dye.iter_mut().filter(|_| dirty.area() > 0).for_each(|dye| dye.set_walls(&domain.walls, dirty, [0.0; 2]));
    }

    /// Takes over the smoke of another grid.
    pub fn resample(&mut self, domain: &Domain, old: &Self) {
        old.dye.as_ref().inspect(|old| self.dye(domain).resample(old));
    }

    #[inline(never)]
    pub fn advect(&mut self, domain: &Domain, velocity: &mut [Vec<f32>; 2], dt: f32) {
        self.dye.take_if(|dye| dye.is_empty());
        let (grid, mut peak, Some(dye)) = (domain.grid, f32x4::ZERO, &mut self.dye) else { return };
        for (axis, (velocity, drift)) in velocity.iter_mut().zip(&mut self.drift).enumerate() {
            domain.edges.fill_ghosts(grid, axis, velocity);
            drift.resize(velocity.len(), 0.0);
            sweep!(grid.span(); [node = drift]; [
                own = velocity, 0; before = velocity, -(grid.step(1 - axis) as isize); share = &domain.boundary.faces.averaging[axis], 0
            ] {
                let node = (own + before) * share;
                peak = peak.fast_max(node.abs());
                [node]
            });
        }
        let current = Current { grid, edges: domain.edges, drift: &self.drift, peak: greatest_lane(peak) };
        dye.advect(current, &domain.walls, dt, 1.0 - FADE * dt);
    }

    pub fn save(&self, state: &mut Value) {
        state.set("smoky", Value::Bool(self.dye.is_some()));
        self.dye.as_ref().inspect(|dye| dye.save(state));
    }

    pub fn restore(&mut self, state: &mut Reader, domain: &Domain) {
        self.dye = None;
        if state.flag("smoky", false) {
            self.dye(domain).restore(state, &domain.walls);
        }
    }
}
