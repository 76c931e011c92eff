//! The solver's vector kernels, each against a plain version that works on one number at a time.

use super::boundary::Boundary;
use super::flow::Flow;
use super::layout::{Layout, Sampler};
use super::particles::{PER_CELL, Particles};
use super::solid::Solid;
use super::surface::HALF_FULL;
use super::transfer::{FaceReader, particles_to_grid};
use super::vector::Vec3x4;
use glam::Vec3;
use oorandom::Rand32;
use wide::f32x4;

fn layout() -> Layout {
    Layout::new(Vec3::new(1.3, 1.0, 0.7), [11, 8, 6], 1)
}

fn point(random: &mut Rand32) -> Vec3 {
    [(); 3].map(|()| random.rand_float()).into()
}

/// They lie below `top`, and do not fill their last group.
fn cloud(count: usize, top: f32) -> Particles {
    let (mut particles, mut random) = (Particles::default(), Rand32::new(1));
    for _ in 0..4 * (count / 4) + 1 {
        let place = point(&mut random) * Vec3::new(1.0, 1.0 - top, 1.0) + Vec3::Y * top;
        particles.push(place * layout().extent, point(&mut random) - 0.5);
    }
    particles
}

/// The eight nodes around a point with their weights, for the faces across an axis or for the cells.
fn weights(layout: &Layout, axis: Option<usize>, point: Vec3) -> impl Iterator<Item = (usize, f32)> {
    let place = [0, 1, 2].map(|along| {
        let shift = if axis == Some(along) { 0.0 } else { 0.5 };
        (point[along] * layout.scale[along] - shift).max(0.0).min(layout.cells[along] as f32 - 2.0 * shift - 1e-3)
    });
    (0..8).map(move |corner| {
        let node = [0, 1, 2].map(|along| place[along] as usize + (corner >> along & 1));
        (layout.index(node), (0..3).map(|along| 1.0 - (place[along] - node[along] as f32).abs()).product())
    })
}

#[test]
fn particles_give_the_faces_their_mass_and_mean_velocity() {
    let (layout, particles) = (layout(), cloud(900, 0.0));
    for axis in 0..3 {
        let [mut mass, mut velocity, mut plain_mass, mut momentum] = [(); 4].map(|()| layout.zeros());
        let mut sums = vec![f32x4::ZERO; layout.length];
        particles_to_grid(&layout, &particles, axis, &mut sums, [&mut mass, &mut velocity]);
        assert!(sums.iter().all(|&sum| sum == f32x4::ZERO));
        for particle in particles.iter() {
            for (face, weight) in weights(&layout, Some(axis), particle.position) {
                plain_mass[face] += weight;
                momentum[face] += weight * particle.velocity[axis];
            }
        }
        for face in (0..layout.length).filter(|&face| plain_mass[face] > 1e-3) {
            let halves = if layout.cell_of(face)[axis] % layout.cells[axis] == 0 { 2.0 } else { 1.0 };
            assert!((mass[face] - halves * plain_mass[face] / PER_CELL).abs() < 1e-4);
            assert!((velocity[face] - momentum[face] / plain_mass[face]).abs() < 1e-3);
        }
    }
}

#[test]
fn faces_and_cells_are_blended_by_the_same_weights() {
    let (layout, mut random) = (layout(), Rand32::new(2));
    let pairs: Vec<[f32; 2]> = (0..layout.length).map(|_| [random.rand_float(), random.rand_float()]).collect();
    let firsts: Vec<f32> = pairs.iter().map(|pair| pair[0]).collect();
    for group in &cloud(200, 0.0).groups[..50] {
        for lane in 0..4 {
            let plain = |axis, which: usize| -> f32 {
                weights(&layout, axis, group.position.get(lane)).map(|(node, weight)| pairs[node][which] * weight).sum()
            };
            assert!((Sampler::new(&layout, &firsts).at(group.position).as_array()[lane] - plain(None, 0)).abs() < 1e-4);
            for (axis, which) in (0..6).map(|case| (case / 2, case % 2)) {
                let read = FaceReader::new(&layout, axis, &pairs).at(group.position)[which];
                assert!((read.as_array()[lane] - plain(Some(axis), which)).abs() < 1e-4);
            }
        }
    }
}

#[test]
fn the_pressure_leaves_no_cell_of_liquid_with_a_net_outflow() {
    let (layout, dt) = (layout(), 0.01);
    let (mut flow, boundary) =
        (Flow::new(layout), Boundary::new(&layout, vec![Solid::sphere(Vec3::new(0.6, 0.8, 0.3), 0.2)]));
    flow.gather(&cloud(1400, 0.4), &boundary, 1.0, Vec3::Y * 0.1);
    for _ in 0..3 {
        flow.assemble(&boundary, dt);
        flow.solve_pressure(&|_, _| 0.0);
    }
    flow.finish(&boundary, 1.0, [dt, dt]);
    let mut wet = 0;
    layout.each_cell([Vec3::ZERO, layout.extent], &mut |cell, _| {
        let flux = |axis: usize, face: usize| boundary.open[axis][face] * flow.results[axis][face][0];
        let outflow: f32 =
            (0..3).map(|axis| (flux(axis, cell + layout.strides[axis]) - flux(axis, cell)) * layout.scale[axis]).sum();
        wet += usize::from(flow.surface.level[cell] > HALF_FULL);
        assert!(flow.surface.level[cell] <= HALF_FULL || outflow.abs() < 2e-3, "{outflow}");
    });
    assert!(wet > 250, "{wet}");
}

#[test]
fn the_shares_that_a_solid_covers_add_up_to_its_volume() {
    let tilted = Solid {
        axes: glam::Mat3::from_cols_array(&[0.6, 0.8, 0.0, -0.8, 0.6, 0.0, 0.0, 0.0, 1.0]),
        ..Solid::between([Vec3::splat(0.4), Vec3::new(0.7, 0.6, 0.65)])
    };
    let layout = Layout::new(Vec3::ONE, [24; 3], 1);
    for (solid, is_bell) in
        [Solid::sphere(Vec3::splat(0.51), 0.15), tilted].into_iter().flat_map(|solid| [(solid, true), (solid, false)])
    {
        let mut volume = 0.0;
        layout.each_cell([Vec3::ZERO, Vec3::ONE], &mut |_, cell| {
            let centre = Vec3x4::splat(layout.corner(cell) + 0.5 / layout.scale);
            volume += solid.cover(&centre, Vec3::splat(layout.spacing()), is_bell).as_array()[0] * layout.cell_volume();
        });
        assert!((volume / solid.volume() - 1.0).abs() < 0.02, "{volume} for {}", solid.volume());
    }
}
