//! The liquid on the grid: its velocity, the pressure that keeps it from being squeezed, and the drift that keeps its volume.

use super::boundary::Boundary;
use super::layout::{Layout, sum_sides};
use super::particles::Particles;
use super::poisson::{Coupling, Poisson};
use super::surface::{HALF_FULL, Surface};
use super::transfer::particles_to_grid;
use crate::simd::{clamp_lanes, load, zip_high_32, zip_low_32};
use glam::Vec3;
use wide::f32x4;

/// The share of its first residual that the pressure solve leaves. It starts from the last step's pressure.
const TOLERANCE: f32 = 0.03;
/// Liquid that fills a sealed space has no pressure to start from, so it gives by this much.
const GIVE: f32 = 1e-5;
/// The share of a cell's excess of particles that is moved out in a second, and the iterations that find the way.
const SPREADING: f32 = 20.0;
const SPREADING_ITERATIONS: usize = 5;
/// In cells: the most that this moves a particle in a step.
const FARTHEST_DRIFT: f32 = 0.3;

pub(super) struct Flow {
    pub layout: Layout,
    pub surface: Surface,
    /// For each face: how full it is, the particles' mean velocity, and that after the forces.
    pub mass: [Vec<f32>; 3],
    old: [Vec<f32>; 3],
    pub velocity: [Vec<f32>; 3],
    /// In heights² per second². It is negative in a cell that is parting from a pane.
    pub pressure: Vec<f32>,
    /// Of the drift.
    potential: Vec<f32>,
    pub system: Poisson,
    /// For each face: the velocity that moves the particles, and what is added to theirs.
    pub results: [Vec<[f32; 2]>; 3],
    sums: Vec<f32x4>,
    scratch: [Vec<f32>; 3],
}

impl Flow {
    pub fn new(layout: Layout) -> Self {
        let [mass, old, velocity, scratch] = [(); 4].map(|()| [(); 3].map(|()| layout.zeros()));
        let (results, sums) = ([(); 3].map(|()| vec![[0.0; 2]; layout.length]), vec![f32x4::ZERO; layout.length]);
        let (surface, system, pressure, potential) =
            (Surface::new(&layout), Poisson::new(&layout), layout.zeros(), layout.zeros());
        Self { layout, surface, mass, old, velocity, pressure, potential, system, results, sums, scratch }
    }

    /// Takes the particles' velocities, keeps the share `kept` of them, adds `kick`, and finds the surface.
    #[inline(never)]
    pub fn gather(&mut self, particles: &Particles, boundary: &Boundary, kept: f32, kick: Vec3) {
        let (layout, run) = (&self.layout, self.layout.whole());
        for axis in 0..3 {
            particles_to_grid(layout, particles, axis, &mut self.sums, [&mut self.mass[axis], &mut self.old[axis]]);
            let (old, new) = (run.of(&self.old[axis]), run.of_mut(&mut self.velocity[axis]));
            let (kept, kick) = (f32x4::splat(kept), f32x4::splat(kick[axis]));
            (0..run.count).for_each(|index| new[index] = (load(old[index]) * kept + kick).to_array());
        }
        self.surface.find_level(layout, boundary, &self.mass);
        self.surface.detach(layout, boundary, &self.pressure, &self.velocity);
        self.surface.find_conductance(layout, boundary);
        let (levels, pressures) = (run.of(&self.surface.level), run.of_mut(&mut self.pressure));
        for index in 0..run.count {
            pressures[index] = (load(pressures[index]) & load(levels[index]).simd_gt(HALF_FULL)).to_array();
        }
    }

    /// Lets the present pressure act on the faces across an axis for so many seconds, which may be negative.
    #[inline(never)]
    pub fn press(&mut self, axis: usize, seconds: f32) {
        let (run, gain) = (self.layout.whole(), f32x4::splat(seconds * self.layout.scale[axis]));
        let (before, after) = (run.before(&self.pressure, self.layout.strides[axis]), run.of(&self.pressure));
        let (conductances, velocities) =
            (run.of(&self.surface.conductance[axis]), run.of_mut(&mut self.velocity[axis]));
        for index in 0..run.count {
            let push = (load(before[index]) - load(after[index])) * load(conductances[index]) * gain;
            velocities[index] = (load(velocities[index]) + push).to_array();
        }
    }

    /// Writes the pressure's equation for the liquid alone.
    #[inline(never)]
    pub fn assemble(&mut self, boundary: &Boundary, dt: f32) {
        let (run, Poisson { diagonal, links, residual, .. }) = (self.layout.whole(), &mut self.system);
        diagonal.fill(0.0);
        residual.fill(0.0);
        for (axis, stride) in self.layout.strides.into_iter().enumerate() {
            let [open, conductance, velocity] = [&boundary.open, &self.surface.conductance, &self.velocity]
                .map(|faces| [run.of(&faces[axis]), run.after(&faces[axis], stride)]);
            let (level, before) = (run.of(&self.surface.level), run.before(&self.surface.level, stride));
            let (diagonal, links, residual) =
                (run.of_mut(diagonal), run.of_mut(&mut links[axis]), run.of_mut(residual));
            let scale = self.layout.scale[axis];
            let [weight, giving, rate] = [scale * scale, scale * scale * (1.0 + GIVE), scale / dt].map(f32x4::splat);
            for index in 0..run.count {
                let (is_wet, low, high) =
                    (load(level[index]).simd_gt(HALF_FULL), load(open[0][index]), load(open[1][index]));
                let stiffness = (low * load(conductance[0][index]) + high * load(conductance[1][index])) * giving;
                let inflow = (low * load(velocity[0][index]) - high * load(velocity[1][index])) * rate;
                links[index] = ((low * weight) & is_wet & load(before[index]).simd_gt(HALF_FULL)).to_array();
                diagonal[index] = (load(diagonal[index]) + (stiffness & is_wet)).to_array();
                residual[index] = (load(residual[index]) + (inflow & is_wet)).to_array();
            }
        }
        self.system.prepare(run);
    }

    pub fn solve_pressure(&mut self, bodies: Coupling) {
        let most = 20 + 2 * self.layout.cells.into_iter().fold(0, usize::max);
        self.system.solve(&mut self.pressure, bodies, TOLERANCE, most);
    }

    /// Finds a drift that evens out the particles, which would else bunch up and lose volume. It adds no speed.
    #[inline(never)]
    pub fn solve_drift(&mut self, boundary: &Boundary, dt: f32) {
        let (run, Surface { density, level, .. }) = (self.layout.whole(), &self.surface);
        let (densities, rooms, residuals) =
            (run.of(density), run.of(&boundary.room), run.of_mut(&mut self.system.residual));
        let (levels, open) = (run.around(level, self.layout.strides), run.faces(&boundary.open, self.layout.strides));
        let (rate, half) = (f32x4::splat(SPREADING.min(0.5 / dt)), f32x4::splat(HALF_FULL));
        for index in 0..run.count {
            // Next to air or a solid, a cell may rightly be less than full.
            let airy = sum_sides!(side => load(open[side][index]) & load(levels[side][index]).simd_le(half));
            let is_inner = airy.simd_eq(f32x4::ZERO) & load(rooms[index]).simd_gt(f32x4::splat(0.9));
            let excess = load(densities[index]) - load(rooms[index]);
            residuals[index] = (clamp_lanes(excess, -half & is_inner, f32x4::ONE) * rate).to_array();
        }
        self.potential.fill(0.0);
        self.system.solve(&mut self.potential, &|_, _| 0.0, 0.0, SPREADING_ITERATIONS);
    }

    /// Applies the pressure and the drift, each for its seconds. A particle is to keep the share `flip` of its own velocity.
    #[inline(never)]
    pub fn finish(&mut self, boundary: &Boundary, flip: f32, seconds: [f32; 2]) {
        for axis in 0..3 {
            self.find_gradients(axis, seconds);
            self.write_results(boundary, axis, flip);
        }
        self.surface.detached.iter().for_each(|&cell| self.pressure[cell as usize] = -1.0);
    }

    #[inline(never)]
    fn find_gradients(&mut self, axis: usize, [kick, dt]: [f32; 2]) {
        let (run, stride, scale) = (self.layout.whole(), self.layout.strides[axis], self.layout.scale[axis]);
        let [pressure, potential] =
            [&self.pressure, &self.potential].map(|cells| [run.before(cells, stride), run.of(cells)]);
        let [pushes, drifts, known] = self.scratch.each_mut().map(|faces| run.of_mut(faces));
        let conductances = run.of(&self.surface.conductance[axis]);
        let [kick, farthest, scale] = [kick, FARTHEST_DRIFT / (scale * dt), scale].map(f32x4::splat);
        for index in 0..run.count {
            let gain = load(conductances[index]) * scale;
            let drift = (load(potential[0][index]) - load(potential[1][index])) * gain;
            pushes[index] = ((load(pressure[0][index]) - load(pressure[1][index])) * gain * kick).to_array();
            drifts[index] = clamp_lanes(drift, -farthest, farthest).to_array();
            known[index] = load(conductances[index]).fast_min(f32x4::ONE).to_array();
        }
    }

    /// A face just outside the liquid is pushed as its neighbours are, and one further out flies free. One that shuts
    /// the liquid in stands still.
    #[inline(never)]
    fn write_results(&mut self, boundary: &Boundary, axis: usize, flip: f32) {
        let (run, strides, [push, drift, known]) = (self.layout.whole(), self.layout.strides, &mut self.scratch);
        let (known_around, known) = (run.around(known, strides), run.of(known));
        let (pushes, pushes_around, drifts, drifts_around) =
            (run.of(push), run.around(push, strides), run.of(drift), run.around(drift, strides));
        let (old, velocity, open) =
            (run.of(&self.old[axis]), run.of(&self.velocity[axis]), run.of(&boundary.open[axis]));
        let (before, after) = (run.before(&self.surface.level, strides[axis]), run.of(&self.surface.level));
        let results: &mut [[[f32; 4]; 2]] =
            bytemuck::cast_slice_mut(&mut self.results[axis][run.start..][..4 * run.count]);
        let (results, flip) = (&mut results[..run.count], f32x4::splat(flip));
        for index in 0..run.count {
            let (mut push, mut drift) = (load(pushes[index]), load(drifts[index]));
            let is_outside = load(known[index]).simd_eq(f32x4::ZERO);
            let neighbours = sum_sides!(side => load(known_around[side][index]));
            if (neighbours.simd_gt(f32x4::ZERO) & is_outside).any() {
                let share = (f32x4::ONE / neighbours.fast_max(f32x4::ONE)) & is_outside;
                push += sum_sides!(side => load(pushes_around[side][index])) * share;
                drift += sum_sides!(side => load(drifts_around[side][index])) * share;
            }
            let is_dry = load(before[index]).fast_max(load(after[index])).simd_le(HALF_FULL);
            let is_free = load(open[index]).simd_gt(f32x4::ZERO) | is_dry;
            let new = (load(velocity[index]) + push) & is_free;
            let (moving, change) = (new + (drift & is_free), new - load(old[index]) * flip);
            results[index] = [zip_low_32(moving, change).to_array(), zip_high_32(moving, change).to_array()];
        }
    }
}
