//! The pressure as instruments give it: above the air's, in heights² per second².

use super::Readings;
use crate::liquid::forces::AHEAD;
use crate::liquid::mixture::AIR;
use crate::liquid::options::Options;
use crate::liquid::particles::PER_CELL;
use crate::liquid::tank::Tank;
use crate::simd::whole;
use glam::Vec2;
use std::cell::Ref;

/// The method's air is so heavy that everything weighs only this share in it. Readings undo that.
pub(in crate::liquid) const AS_MODELLED: f32 = 1.0 - AIR;
/// In cells: a cell whose centre is deeper than this in a body holds no fluid.
const IN_BODY: f32 = 0.3;

/// Visits each cell with its centre.
#[inline(always)]
fn each_cell(tank: &Tank, mut visit: impl FnMut(usize, Vec2)) {
    let grid = tank.domain.grid;
    for y in 0..grid.cells.height {
        (0..grid.cells.width).for_each(|x| visit(grid.index(x, y), Vec2::new(x as f32, y as f32) + 0.5));
    }
}

impl Readings {
    /// NaN where there is no fluid.
    pub fn pressures(&self, tank: &Tank, options: &Options) -> Ref<'_, Vec<f32>> {
        let is_solved = tank.flow.last_dt > 0.0 && !tank.domain.regions.labels.is_empty();
        self.pressure
            .get(|cells| if is_solved { find(tank, options, cells) } else { find_hydrostatic(tank, options, cells) })
    }
}

#[inline(never)]
fn find(tank: &Tank, options: &Options, cells: &mut Vec<f32>) {
    let (grid, regions, down) = (tank.domain.grid, &tank.domain.regions, tank.down(options));
    let (area, scale, span) = (grid.padded().area(), tank.scale(), 2.0 * tank.domain.span(down));
    // At first each cell holds how ill it would serve as the open air.
    cells.resize(area, 0.0);
    cells.resize(area + 2 * regions.list.len(), f32::MAX);
    let (own, tops) = cells.split_at_mut(area);
    for particle in &tank.particles {
        let [x, y, ..] = whole(particle.motion.floor()).to_array();
        own[grid.index(x as usize, y as usize)] = span;
    }
    for body in &tank.bodies.list {
        let near = body.samples_near(grid.cells, 1.0, 0.0);
        for (x, y) in near.rows().flat_map(|y| near.columns().map(move |x| (x, y))) {
            if body.padded_distance(Vec2::new(x as f32, y as f32) + 0.5) < -IN_BODY {
                own[grid.index(x, y)] = f32::NAN;
            }
        }
    }
    // A sealed space has no pressure of its own, so each is measured from its highest air, or else from its top.
    let (tops, pressure) = (tops.as_chunks_mut::<2>().0, &tank.flow.pressure);
    let unit = (1.0 + AHEAD) / (tank.flow.last_dt * scale * scale * AS_MODELLED);
    let half_cell = 0.5 * tank.gravity(options).length() / (scale * unit);
    each_cell(tank, |cell, centre| {
        let (rank, top) = (centre.dot(down) + own[cell], &mut tops[regions.labels[cell] as usize]);
        if rank < top[0] {
            let rank = rank + if tank.domain.capacity[cell] < 0.5 { 2.0 * span } else { 0.0 };
            *top = if rank < top[0] { [rank, pressure[cell] - half_cell * own[cell] / span] } else { *top };
        }
    });
    for ((own, &label), pressure) in own.iter_mut().zip(&regions.labels).zip(pressure) {
        *own = if label == 0 || own.is_nan() { f32::NAN } else { (pressure - tops[label as usize][1]) * unit };
    }
    cells.truncate(area);
}

/// Until a step has found the pressure, it is the weight of the liquid that lies higher, as in a gauge that opens at rest.
#[inline(never)]
fn find_hydrostatic(tank: &Tank, options: &Options, cells: &mut Vec<f32>) {
    let (domain, down) = (&tank.domain, tank.down(options));
    let (area, top) = (domain.grid.padded().area(), (domain.extent() * down).min(Vec2::ZERO).element_sum());
    cells.resize(area, f32::NAN);
    cells.resize(area + 2 * (domain.span(down) as usize + 2), 0.0);
    let (own, slices) = cells.split_at_mut(area);
    let (slices, slice_of) = (slices.as_chunks_mut::<2>().0, |point: Vec2| (point.dot(down) - top) as usize);
    for particle in &tank.particles {
        let density = tank.materials.rows[usize::from(particle.material)].density;
        slices[slice_of(particle.position().into())][0] += density / PER_CELL;
    }
    each_cell(tank, |_, centre| {
        let quarters = [Vec2::ONE, -Vec2::ONE, Vec2::ONE.perp(), -Vec2::ONE.perp()].map(|corner| centre + corner / 4.0);
        for point in quarters.into_iter().filter(|&point| domain.is_free(point) && !tank.bodies.cover(point)) {
            slices[slice_of(point)][1] += 0.25;
        }
    });
    let (mut above, per_cell) = (0.0, tank.gravity(options).length() / tank.scale());
    for [mass, room] in slices.iter_mut() {
        let weight = per_cell * *mass / room.max(0.25);
        (*mass, *room, above) = (above, weight, above + weight);
    }
    each_cell(tank, |cell, centre| {
        let [above, weight] = slices[slice_of(centre)];
        own[cell] = above + weight * (centre.dot(down) - top).fract();
    });
    cells.truncate(area);
}
