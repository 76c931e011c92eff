//! Viscosity, as an implicit diffusion of each component of the velocity. It sticks to solids, and air takes no shear.

use super::boundary::Boundary;
use super::flow::Flow;
use super::poisson::Poisson;
use crate::simd::load;
use wide::f32x4;

const TOLERANCE: f32 = 0.003;
const MOST_ITERATIONS: usize = 80;
/// A face that is emptier than this is air.
const LEAST_MASS: f32 = 0.02;

impl Flow {
    /// How strongly a face across `axis` is tied to a solid one beside it `along` an axis. A solid that it slides past
    /// lies half a cell away.
    pub fn grip(&self, axis: usize, along: usize, diffusion: f32) -> f32 {
        diffusion * self.layout.scale[along] * self.layout.scale[along] * if along == axis { 1.0 } else { 2.0 }
    }

    /// Puts shut faces at rest. Those of bodies are then given their velocity.
    pub fn stop_shut_faces(&mut self, boundary: &Boundary, axis: usize) {
        let run = self.layout.whole();
        for (velocity, open) in run.of_mut(&mut self.velocity[axis]).iter_mut().zip(run.of(&boundary.open[axis])) {
            *velocity = (load(*velocity) & load(*open).simd_gt(f32x4::ZERO)).to_array();
        }
    }

    /// `diffusion` is the viscosity times the step. `unknowns` is room for a value for each face.
    #[inline(never)]
    pub fn diffuse(&mut self, boundary: &Boundary, axis: usize, diffusion: f32, unknowns: &mut Vec<f32>) {
        let (run, open) = (self.layout.whole(), &boundary.open[axis]);
        unknowns.clone_from(&self.velocity[axis]);
        for (mass, open) in run.of_mut(&mut self.mass[axis]).iter_mut().zip(run.of(open)) {
            let is_liquid = load(*mass).simd_gt(LEAST_MASS) & load(*open).simd_gt(f32x4::ZERO);
            *mass = (load(*mass).fast_min(f32x4::ONE) & is_liquid).to_array();
        }
        let grips = [0, 1, 2].map(|along| self.grip(axis, along, diffusion));
        let (mass, velocity, Poisson { diagonal, links, residual, .. }) =
            (&self.mass[axis], &self.velocity[axis], &mut self.system);
        diagonal.copy_from_slice(mass);
        for (residual, (mass, velocity)) in
            run.of_mut(residual).iter_mut().zip(run.of(mass).iter().zip(run.of(velocity)))
        {
            *residual = (load(*mass) * load(*velocity)).to_array();
        }
        for (along, stride) in self.layout.strides.into_iter().enumerate() {
            let [masses, opens, velocities] =
                [mass, open, velocity].map(|faces| [run.before(faces, stride), run.after(faces, stride)]);
            let (own, diagonal, links, residual) =
                (run.of(mass), run.of_mut(diagonal), run.of_mut(&mut links[along]), run.of_mut(residual));
            let shear = diffusion * self.layout.scale[along] * self.layout.scale[along];
            for index in 0..run.count {
                let own = load(own[index]);
                let link = |side: usize| own.fast_min(load(masses[side][index])) * shear;
                let grip = |side: usize| (own * grips[along]) & load(opens[side][index]).simd_eq(f32x4::ZERO);
                let dragged = grip(0) * load(velocities[0][index]) + grip(1) * load(velocities[1][index]);
                links[index] = link(0).to_array();
                diagonal[index] = (load(diagonal[index]) + link(0) + link(1) + grip(0) + grip(1)).to_array();
                residual[index] = (load(residual[index]) + dragged).to_array();
            }
        }
        self.system.prepare(run);
        self.system.solve(unknowns, &|_, _| 0.0, TOLERANCE, MOST_ITERATIONS);
        let (masses, solved, velocities) =
            (run.of(&self.mass[axis]), run.of(unknowns), run.of_mut(&mut self.velocity[axis]));
        for index in 0..run.count {
            let is_liquid = load(masses[index]).simd_gt(f32x4::ZERO);
            velocities[index] = is_liquid.select(load(solved[index]), load(velocities[index])).to_array();
        }
    }
}
