//! Sensors, forces and samples of the ink.

use super::Ink;
use crate::dye::FULL;
use crate::grid::CENTRES;
use crate::instruments::{Instruments, Probe, Sensor, Zone};
use crate::readings::{Force, Sample};
use crate::scene::Coverage;
use crate::world::{Object, Role, World};

impl Ink {
    fn probe<Outcome>(&self, read: impl FnOnce(&Probe) -> Outcome) -> Outcome {
        read(&Probe { boundary: &self.flow.boundary, walls: &self.walls, pressure: &self.flow.pressures() })
    }

    pub(super) fn sample_at(&self, point: [f32; 2]) -> Sample {
        let ([vx, vy], density) = (self.flow.velocity_at(point), self.dye.density_at(point));
        let pressure = Some(self.probe(|probe| probe.sample(point)));
        let temperature = Some(self.flow.grid.sample(self.flow.heat(), CENTRES, point));
        Sample { density, vx, vy, pressure, temperature, material: None }
    }

    /// In pixels.
    #[inline(never)]
    fn ink_in(&self, coverage: &Coverage) -> f32 {
        let mut total = 0;
        for y in coverage.rect.rows().filter(|y| self.dye.occupied.rows().contains(y)) {
            for (pixel, &cover) in self.dye.row(y)[coverage.rect.columns()].iter().zip(coverage.row(y)) {
                total += u64::from(pixel[3] as u32 * u32::from(cover));
            }
        }
        (total as f64 / (255.0 * f64::from(FULL))) as f32
    }
}

impl Instruments for Ink {
    fn time(&self) -> f64 {
        self.time
    }

    fn zone<'a>(&self, sensor: &'a Object) -> &'a Zone {
        Sensor::zone(sensor, self.flow.grid, &self.walls)
    }

    fn contents(&self, world: &World, wants_temperature: bool, contents: &mut Vec<[f32; 2]>) {
        contents.clear();
        for zone in world.objects.of(Role::Sensor).map(|sensor| self.zone(sensor)) {
            let temperature = if wants_temperature { zone.mean(|patch| self.flow.heat()[patch.cell]) } else { 0.0 };
            contents.push([self.ink_in(&zone.coverage) / world.size.height.pow(2) as f32, temperature]);
        }
    }

    fn mean_pressure(&self, _: &World, zone: &Zone) -> f32 {
        self.probe(|probe| probe.mean(zone))
    }

    fn force(&self, _: &World, wall: &Object) -> Force {
        self.probe(|probe| probe.force_on(wall, self.flow.velocity(), &|_| self.options.viscosity))
    }
}
