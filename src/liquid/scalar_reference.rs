//! The liquid's vector kernels, each against a plain version that works on one number at a time.

use super::domain::Domain;
use super::flow::Flow;
use super::forces::{AHEAD, Forces};
use super::grid_to_particles::GridToParticles;
use super::layout::layout;
use super::mixture::{AIR, Mixture, smooth};
use super::particles::{PER_CELL, Particle};
use super::particles_to_grid::ParticlesToGrid;
use super::tension::Tension;
use crate::geometry::Size;
use crate::grid::{CENTRES, Grid, OFFSETS};
use crate::math::clamp;
use crate::world::Objects;
use oorandom::Rand32;

/// Open boxes whose rows fill their last vectors in each way.
fn domains() -> impl Iterator<Item = (Domain, Rand32)> {
    [(23, 9), (16, 12), (9, 17), (30, 8)].into_iter().map(|(width, height)| {
        let mut domain = Domain::new(layout(Size { width, height }, height));
        domain.refresh(&Objects::default());
        (domain, Rand32::new(width as u64))
    })
}

fn noise(grid: Grid, random: &mut Rand32, low: f32, high: f32) -> Vec<f32> {
    grid.zeros().iter().map(|_| low + (high - low) * random.rand_float()).collect()
}

/// Anywhere at least `margin` cells from the edges.
fn scattered(grid: Grid, random: &mut Rand32, margin: f32) -> Vec<Particle> {
    let mut next = |count: usize| margin + (count as f32 - 2.0 * margin) * random.rand_float();
    (0..300)
        .map(|_| Particle::new([next(grid.cells.width), next(grid.cells.height)], [next(9) - 4.0, next(9) - 4.0], 0, 0))
        .collect()
}

/// Every sample of a lattice, with its index and its place.
fn samples(grid: Grid, lattice: usize) -> impl Iterator<Item = (usize, [f32; 2])> {
    let [columns, rows] = [0, 1].map(|axis| grid.count(axis) + usize::from(axis == lattice));
    let place = move |x: usize, y: usize| [x as f32 + OFFSETS[lattice][0], y as f32 + OFFSETS[lattice][1]];
    (0..rows).flat_map(move |y| (0..columns).map(move |x| (grid.index(x, y), place(x, y))))
}

/// A point's weight on each sample of a lattice. What would fall beyond an edge is shared among the rest.
fn tent(grid: Grid, lattice: usize, [x, y]: [f32; 2]) -> Vec<(usize, f32)> {
    let weight = |[at_x, at_y]: [f32; 2]| (1.0 - (x - at_x).abs()).max(0.0) * (1.0 - (y - at_y).abs()).max(0.0);
    let total: f32 = samples(grid, lattice).map(|(_, place)| weight(place)).sum();
    samples(grid, lattice).map(|(index, place)| (index, weight(place) / total)).collect()
}

#[track_caller]
fn assert_close(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 2e-3, "{actual} against {expected}");
}

#[test]
fn particles_give_their_mass_and_momentum_by_the_tent() {
    for (domain, mut random) in domains() {
        let (grid, mut to_grid) = (domain.grid, ParticlesToGrid::new(domain.grid));
        to_grid.transfer(&scattered(grid, &mut random, 0.1), &domain);
        let particles = scattered(grid, &mut random, 0.1);
        to_grid.transfer(&particles, &domain);
        for lattice in 0..3 {
            let (mut mass, mut momentum) = (grid.zeros(), grid.zeros());
            for particle in &particles {
                for (index, weight) in tent(grid, lattice, particle.position()) {
                    mass[index] += weight / PER_CELL;
                    momentum[index] += weight / PER_CELL * particle.velocity()[lattice % 2];
                }
            }
            for (index, _) in samples(grid, lattice) {
                assert_close(to_grid.mass[lattice][index], mass[index]);
                to_grid.momentum.get(lattice).inspect(|given| assert_close(given[index], momentum[index]));
            }
        }
    }
}

#[test]
fn particles_move_with_the_grid_in_liquid_and_fly_in_air() {
    const DT: f32 = 0.01;
    for ((domain, mut random), density) in domains().zip([1.0, AIR, 1.0, AIR]) {
        let (grid, mut flow, mut mixture) = (domain.grid, Flow::new(domain.grid), Mixture::new(domain.grid));
        [flow.velocity, flow.before, flow.shift] =
            [9.0, 9.0, 0.1].map(|most| [0; 2].map(|_| noise(grid, &mut random, -most, most)));
        mixture.density.iter_mut().for_each(|faces| faces.fill(density));
        let (mut to_particles, before) = (GridToParticles::new(grid), scattered(grid, &mut random, 1.1));
        let forces =
            Forces { dt: DT, gravity: [30.0, 70.0], top_speed: 1e3, foaming_speed: 1e3, foam_loss: 0.0, drag: None };
        let mut after = before.clone();
        to_particles.pack(&domain, &flow, &mixture);
        to_particles.advect(&mut after, &domain, &forces);
        for ((before, after), axis) in before.iter().zip(&after).zip([0, 1].into_iter().cycle()) {
            let at = |values: &[Vec<f32>; 2]| {
                tent(grid, axis, before.position())
                    .iter()
                    .map(|&(index, weight)| values[axis][index] * weight)
                    .sum::<f32>()
            };
            let step = match density {
                AIR => (before.velocity()[axis] + forces.gravity[axis] * DT) * DT,
                _ => (at(&flow.velocity) + AHEAD * (at(&flow.velocity) - at(&flow.before))) * DT + at(&flow.shift),
            };
            assert_close(after.position()[axis], before.position()[axis] + step);
        }
    }
}

#[test]
fn the_air_is_traced_backward_and_blended() {
    for (domain, mut random) in domains() {
        let (grid, mut flow) = (domain.grid, Flow::new(domain.grid));
        flow.velocity = [0; 2].map(|_| noise(grid, &mut random, -9.0, 9.0));
        flow.advect_air(&domain, 0.3);
        let at = |axis: usize, [x, y]: [f32; 2]| {
            grid.sample(&flow.velocity[axis], axis, [x / grid.count(0) as f32, y / grid.count(1) as f32])
        };
        for axis in 0..2 {
            for (index, [x, y]) in samples(grid, axis) {
                assert_close(flow.before[axis][index], at(axis, [x - 0.3 * at(0, [x, y]), y - 0.3 * at(1, [x, y])]));
            }
        }
    }
}

#[test]
fn smoothing_is_one_two_one_with_the_edges_mirrored() {
    for (domain, mut random) in domains() {
        let (grid, plain) = (domain.grid, noise(domain.grid, &mut random, 0.0, 1.0));
        let mut smoothed = plain.clone();
        smooth(&domain, &mut smoothed, &mut grid.zeros());
        for (index, [x, y]) in samples(grid, CENTRES) {
            let near = |at: f32, step: usize, axis: usize| {
                clamp(at + step as f32 - 1.0, 0.5, grid.count(axis) as f32 - 0.5) as usize
            };
            let term = |tap: usize| {
                plain[grid.index(near(x, tap % 3, 0), near(y, tap / 3, 1))]
                    * [1.0, 2.0, 1.0][tap % 3]
                    * [1.0, 2.0, 1.0][tap / 3]
            };
            assert_close(smoothed[index], (0..9).map(term).sum::<f32>() / 16.0);
        }
    }
}

#[test]
fn a_drops_surface_pulls_inward_with_laplaces_pressure() {
    let mut domain = Domain::new(layout(Size { width: 1, height: 1 }, 41));
    domain.refresh(&Objects::default());
    let (grid, radius, mut mixture) = (domain.grid, 12.0, Mixture::new(domain.grid));
    let mut mass = grid.zeros();
    for (index, [x, y]) in samples(grid, CENTRES) {
        mass[index] = clamp(0.5 + 0.75 * (radius - libm::hypotf(x - 20.5, y - 20.5)), 0.0, 1.0);
    }
    mixture.measure(&domain, &mass);
    mixture.find_face_densities(&domain, None);
    let mut velocity = [grid.zeros(), grid.zeros()];
    Tension::new(grid).pull(&domain, &mixture, None, 1.0, &mut velocity);
    let jump: f32 = (0..=20).map(|x| velocity[0][grid.index(x, 20)] * mixture.density[0][grid.index(x, 20)]).sum();
    assert!((jump * radius - 1.0).abs() < 0.05, "{jump}");
}
