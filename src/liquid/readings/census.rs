//! Counts the particles: in each sensor, and in each cell.

use super::Readings;
use crate::instruments::Sensor;
use crate::liquid::blend::members;
use crate::liquid::domain::{PIXELS_PER_CELL, SIDE};
use crate::liquid::options::Options;
use crate::liquid::particles::{PER_CELL, Particle};
use crate::liquid::strata::{ALL_MATERIALS, FOAM};
use crate::liquid::tank::Tank;
use crate::simd::whole;
use crate::world::{MOST_SENSORS, Objects, Role, SMOKE};
use std::cell::Ref;

impl Readings {
    /// Lists for each sensor the liquid in it, in heights², and its mean temperature. Neighbours in the list of particles
    /// are mostly in the same sensors, so they are counted in runs, and many sensors cost little more than one.
    #[inline(never)]
    pub fn count(&self, tank: &Tank, objects: &Objects, contents: &mut Vec<[f32; 2]>) {
        let (grid, walls) = (tank.domain.grid, &tank.domain.walls);
        let (mut zones, mut counted) = ([None; MOST_SENSORS], [0_u64; ALL_MATERIALS]);
        for (index, sensor) in objects.of(Role::Sensor).enumerate() {
            zones[index] = Some(Sensor::zone(sensor, grid, walls));
            let is_any = sensor.stated.get("material").and_then(|name| name.text()).is_none();
            for (material, sensors) in (0..).zip(&mut counted) {
                // Every layer of a gauge is water, and a head is no liquid.
                let counts =
                    material != FOAM && (is_any || sensor.material == if material > FOAM { 0 } else { material });
                *sensors |= u64::from(counts) << index;
            }
        }
        contents.clear();
        contents.resize(objects.keys(Role::Sensor).len(), [0.0; 2]);
        let cells = self.sensors.get(|cells| {
            cells.resize(grid.padded().area(), [0; 2]);
            for (index, zone) in zones.iter().flatten().enumerate() {
                for patch in &zone.patches {
                    cells[patch.cell][usize::from(patch.area < (SIDE * SIDE) as f32)] |= 1 << index;
                }
            }
        });
        let (mut set, mut run) = (0, [0.0; 2]);
        let mut add = |set: u64, [count, heat]: [f32; 2]| {
            members(set).for_each(|index| contents[index] = [contents[index][0] + count, contents[index][1] + heat]);
        };
        for particles in [&tank.particles, &tank.swept] {
            for particle in particles {
                let [x, y, ..] = whole((particle.motion * PIXELS_PER_CELL).floor()).to_array();
                let (x, y) = (x as usize, y as usize);
                let [mut sensors, partly] = cells[grid.index(x / SIDE, y / SIDE)];
                for index in members(partly) {
                    // Where an edge cuts a pixel, so does chance.
                    let cover = zones[index].map_or(0, |zone| zone.coverage.at(x, y));
                    sensors |= u64::from(cover > particle.luck || cover == u8::MAX) << index;
                }
                sensors &= counted[usize::from(particle.material)];
                if sensors != set {
                    add(std::mem::replace(&mut set, sensors), std::mem::take(&mut run));
                }
                run = [run[0] + 1.0, run[1] + particle.heat];
            }
        }
        add(set, run);
        for ((sensor, zone), [volume, heat]) in objects.of(Role::Sensor).zip(zones.iter().flatten()).zip(contents) {
            (*volume, *heat) = (*volume / (PER_CELL * tank.scale() * tank.scale()), *heat / volume.max(1.0));
            if let Some(dye) = tank.smoke.dye.as_ref().filter(|_| sensor.material == SMOKE) {
                let [width, height] = grid.picture.to_pixels([1.0; 2]);
                *volume =
                    zone.area * zone.mean(|patch| dye.density_at([patch.centre[0] / width, patch.centre[1] / height]));
            }
        }
    }

    pub fn temperatures(&self, tank: &Tank) -> Ref<'_, Vec<f32>> {
        self.temperature.get(|cells| find_means(tank, &|particle| particle.heat, cells))
    }

    /// Dynamic, in heights² per second.
    pub fn viscosities(&self, tank: &Tank, options: &Options) -> Ref<'_, Vec<f32>> {
        let viscosity = |particle: &Particle| {
            let material = &tank.materials.rows[usize::from(particle.material)];
            (material.viscosity + options.viscosity) * material.density
        };
        self.viscosity.get(|cells| find_means(tank, &viscosity, cells))
    }
}

/// Sets each cell to the mean of what its particles have, or to NaN if it has none.
#[inline(never)]
fn find_means(tank: &Tank, value: &dyn Fn(&Particle) -> f32, cells: &mut Vec<f32>) {
    let (grid, area) = (tank.domain.grid, tank.domain.grid.padded().area());
    cells.resize(2 * area, 0.0);
    let (sums, counts) = cells.split_at_mut(area);
    for particle in &tank.particles {
        let [x, y] = particle.position();
        let cell = grid.index(x as usize, y as usize);
        (sums[cell], counts[cell]) = (sums[cell] + value(particle), counts[cell] + 1.0);
    }
    sums.iter_mut().zip(&*counts).for_each(|(sum, count)| *sum /= count);
    cells.truncate(area);
}
