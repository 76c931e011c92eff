//! The transfers between particles and the grid, each against a plain version that works on one number at a time.

use super::cells::{Cells, SIDE};
use super::currents::{Current, Kind};
use super::to_grid::Gathered;
use super::to_particles::{FOAM_ONSET, HYSTERESIS, SPRAY, transfer};
use super::{FOAM_FADE, Forces, TOP_SPEED};
use crate::geometry::Size;
use crate::math::clamp;
use crate::water::particles::Particles;
use crate::world::{Objects, Tiles};
use oorandom::Rand32;
use wide::f32x4;

const SIZE: Size = Size { width: 40, height: 28 };

fn noise(random: &mut Rand32, scales: [f32; 4]) -> f32x4 {
    f32x4::new(scales.map(|scale| scale * (2.0 * random.rand_float() - 1.0)))
}

/// Two pixels in three of an open box, in no order and with any motion.
fn random_water(seed: u32) -> (Particles, Cells, Gathered) {
    let (mut particles, mut random) = (Particles::new(SIZE, 1), Rand32::new(seed.into()));
    let mut pixels: Vec<u32> = (0..SIZE.area() as u32).collect();
    crate::random::shuffle(&mut pixels, &mut random);
    for pixel in pixels[..700 + seed as usize].iter().map(|&pixel| pixel as usize) {
        particles.add(particles.grid.place(pixel % SIZE.width, pixel / SIZE.width), 0, [0.0; 2]);
    }
    particles.states.fill_with(|| random.rand_u32() as u8 / 2);
    particles.motions = Some(particles.places.iter().map(|_| noise(&mut random, [0.7, 0.7, 9.0, 9.0])).collect());
    let (mut cells, mut water) = (Cells::new(&particles.grid), Gathered::default());
    cells.fit(&particles.grid, SIZE.rect(), &Objects::default(), &Tiles::new(SIZE));
    water.gather(&cells, &particles);
    (particles, cells, water)
}

/// A particle's cell, where it is from that cell's centre, and its motion.
fn locate(particles: &Particles, cells: &Cells, index: usize) -> (usize, [f32; 2], [f32; 4]) {
    let (column, row) = particles.grid.locate(particles.places[index] as usize);
    let (pixel, motion) = ([column - 1, row - 1], particles.motions.as_ref().unwrap()[index].to_array());
    let offset =
        |axis: usize| clamp(((pixel[axis] % SIDE) as f32 + 0.5 + motion[axis]) / SIDE as f32 - 0.5, -0.48, 0.48);
    ((pixel[1] / SIDE + 1) * cells.size.width + pixel[0] / SIDE + 1, [offset(0), offset(1)], motion)
}

#[test]
fn a_face_takes_the_mean_velocity_of_the_particles_beside_it_weighted_by_nearness() {
    let (particles, cells, water) = random_water(1);
    let located: Vec<_> = (0..particles.len()).map(|index| locate(&particles, &cells, index)).collect();
    for cell in 0..cells.size.area() {
        let count = located.iter().filter(|particle| particle.0 == cell).count();
        assert_eq!((usize::from(water.counts[cell]), water.wet.contains(&(cell as u32))), (count, count > 0));
        for side in (0..4).filter(|_| count > 0) {
            let (axis, outward, neighbours) = (side / 2, [-1.0, 1.0][side % 2], cells.neighbours(cell));
            let (mut momentum, mut weight) = (0.0, 0.0);
            for (owner, offset, motion) in located.iter().filter(|it| it.0 == cell || it.0 == neighbours[side]) {
                let nearness = 0.5 + offset[axis] * if *owner == cell { outward } else { -outward };
                (momentum, weight) = (momentum + nearness * motion[2 + axis], weight + nearness);
            }
            let velocities = water.velocities(cell, neighbours, cells.open[cell].simd_gt(f32x4::ZERO));
            assert!((velocities.as_array()[side] - momentum / weight).abs() < 1e-4, "side {side} of {cell}");
        }
    }
}

#[test]
fn a_particle_takes_its_step_its_velocity_and_its_foam_from_its_cell() {
    for seed in 0..4 {
        let ((mut particles, cells, water), mut random) = (random_water(seed), Rand32::new(9));
        let current = |cell: usize| Current {
            centre: noise(&mut random, [11.0; 4]),
            across: noise(&mut random, [3.0; 4]),
            down: noise(&mut random, [3.0; 4]),
            flight: noise(&mut random, [2.0; 4]),
            kept_in_flight: 0.5,
            kept: 0.9,
            foam_gain: 40.0,
            free_run: 100.0,
            kind: [Kind::Air, Kind::Fringe, Kind::Fluid, Kind::Fluid][cell % 4],
            ..Current::default()
        };
        let currents: Vec<Current> = (0..cells.size.area()).map(current).collect();
        let (gravity, stride) = ([0.1, 0.3, 0.1, 0.3], particles.grid.stride);
        let forces =
            Forces { gravity: gravity.into(), weight: 0.3, down: [0.0, 1.0], below: stride as isize, slow: 1.0 };

        let plain = |index: usize| {
            let ((cell, [x, y], motion), foam) = (locate(&particles, &cells, index), particles.states[index]);
            let current = &currents[cell];
            let is_held_up = !particles.grid.is_free(particles.places[index] as usize + stride);
            // The step along x and y, then the velocity.
            let next = [0, 1, 2, 3].map(|lane| {
                let (of, own) = (|vector: f32x4, lane: usize| vector.as_array()[lane], motion[2 + lane % 2]);
                match current.kind {
                    Kind::Fluid => {
                        let field =
                            of(current.centre, lane) + of(current.across, lane) * x + of(current.down, lane) * y;
                        if lane < 2 { field } else { field + own * current.kept }
                    }
                    Kind::Fringe if is_held_up => of(current.centre, 2 + lane % 2) + own * current.kept,
                    _ if foam > SPRAY + FOAM_FADE => own + gravity[lane],
                    _ => of(current.flight, lane) + own * current.kept_in_flight,
                }
            });
            let slowed: f32 = (0..2).map(|axis| (motion[2 + axis].abs() - next[axis].abs()).max(0.0)).sum();
            let foam = foam.saturating_sub(FOAM_FADE).max((slowed * 40.0 - FOAM_ONSET).round_ties_even() as u8);
            let [step_x, step_y, vx, vy] = next.map(|speed| clamp(speed, -TOP_SPEED, TOP_SPEED));
            let (x, y) = (motion[0] + step_x, motion[1] + step_y);
            let [right, down] = [x, y].map(|offset| if offset.abs() > HYSTERESIS { offset.round() } else { 0.0 });
            ([x - right, y - down, vx, vy], foam, right as i32 + down as i32 * stride as i32)
        };
        let expected: Vec<_> = (0..particles.len()).map(plain).collect();
        let mut steps = Vec::new();
        let speeds = transfer(&mut particles, (&water.positions, &currents), &forces, &mut steps);
        for (index, &expected) in expected.iter().enumerate() {
            let motion = particles.motions.as_ref().unwrap()[index].to_array();
            assert!((0..4).all(|lane| (motion[lane] - expected.0[lane]).abs() < 1e-4), "{index}: {motion:?}");
            assert_eq!((particles.states[index], steps[index]), (expected.1, expected.2), "{index}");
        }
        let squares = || expected.iter().flat_map(|([_, _, vx, vy], ..)| [vx * vx, vy * vy]);
        assert_eq!(speeds.greatest_squared, squares().fold(0.0, f32::max));
        assert!((speeds.sum_of_squares / squares().sum::<f32>() - 1.0).abs() < 1e-4);
    }
}
