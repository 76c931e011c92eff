//! Sensors, forces and samples of the liquid.

use super::Liquid;
use super::particles::{PER_CELL, Particle};
use super::readings::AS_MODELLED;
use super::strata::{ALL_MATERIALS, FOAM};
use crate::instruments::{Instruments, Probe, Sensor, Zone};
use crate::math::clamp;
use crate::readings::{Force, Sample};
use crate::world::{Key, MaterialName, Object, World};

impl Liquid {
    fn probe<Outcome>(&self, read: impl FnOnce(&Probe) -> Outcome) -> Outcome {
        let (domain, pressure) = (&self.tank.domain, self.readings.pressures(&self.tank, &self.options));
        read(&Probe { boundary: &domain.boundary, walls: &domain.walls, pressure: &pressure })
    }

    pub(super) fn sample_at(&self, world: &World, point: [f32; 2]) -> Sample {
        let (grid, scale) = (self.tank.domain.grid, self.tank.scale());
        let [x, y] = grid.cells.to_pixels(point.map(|at| clamp(at, 0.0, 1.0)));
        let weight = |at: f32, centre: f32| (1.0 - (at - centre).abs()).max(0.0);
        let (mut masses, mut mass, mut heat) = ([0.0_f32; ALL_MATERIALS], 0.0, 0.0);
        for particle @ Particle { material, .. } in &self.tank.particles {
            let [across, down] = particle.position();
            let weight = weight(across, x) * weight(down, y);
            if weight > 0.0 {
                // Every layer of a gauge is water.
                masses[usize::from(if *material > FOAM { 0 } else { *material })] += weight;
                (mass, heat) = (mass + weight, heat + weight * particle.heat);
            }
        }
        // The share of the kernel that lies in the picture.
        let inside = |at: f32, count: usize| 1.0 - (weight(at, 0.0).powi(2) + weight(at, count as f32).powi(2)) / 2.0;
        let fullness = mass / (PER_CELL * inside(x, grid.cells.width) * inside(y, grid.cells.height));
        let density = clamp(2.0 * fullness - 0.5, 0.0, 1.0);
        let most = (0..masses.len()).fold(0, |best, index| if masses[index] > masses[best] { index } else { best });
        let material = world.materials.names.get(most).filter(|_| density > 0.0).map(|name| MaterialName::new(name));
        let [vx, vy] = [0, 1].map(|axis| grid.sample(&self.tank.flow.velocity[axis], axis, point) / scale);
        let is_in_body = self.tank.bodies.list.iter().any(|body| body.distance([x, y].into()) < 0.0);
        let pressure = Some(if is_in_body { 0.0 } else { self.probe(|probe| probe.sample(point)) });
        Sample { density, vx, vy, pressure, temperature: Some(heat / mass.max(1e-9)), material }
    }
}

impl Instruments for Liquid {
    fn time(&self) -> f64 {
        self.tank.time
    }

    fn zone<'a>(&self, sensor: &'a Object) -> &'a Zone {
        Sensor::zone(sensor, self.tank.domain.grid, &self.tank.domain.walls)
    }

    fn contents(&self, world: &World, _: bool, contents: &mut Vec<[f32; 2]>) {
        self.readings.count(&self.tank, &world.objects, contents);
    }

    fn mean_pressure(&self, _: &World, zone: &Zone) -> f32 {
        self.probe(|probe| probe.mean(zone))
    }

    fn force(&self, _: &World, object: &Object) -> Force {
        let Some(body) = self.tank.bodies.list.iter().find(|body| body.key == object.key) else {
            let viscosity = self.readings.viscosities(&self.tank, &self.options);
            let viscosity = |cell: usize| if viscosity[cell].is_nan() { 0.0 } else { viscosity[cell] };
            return self.probe(|probe| probe.force_on(object, &self.tank.flow.velocity, &viscosity));
        };
        let scale = self.tank.scale();
        let [fx, fy, torque] = (body.load.fluid / (AS_MODELLED * scale * scale * scale)).into();
        Force { fx, fy, torque: torque / scale }
    }

    fn each_body(&self, visit: &mut dyn FnMut(Key, [f32; 2])) {
        let (subject, extent) = (self.subject(), self.tank.domain.extent());
        for body in &self.tank.bodies.list {
            visit(body.key, ((body.state.centre + subject.heave_of(body)) / extent).into());
        }
    }
}
