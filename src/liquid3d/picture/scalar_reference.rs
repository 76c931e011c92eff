//! The picture's vector kernels against plain versions, and the volume that its mesh holds.

use super::facets::Facets;
use super::field::Field;
use super::mesh::Mesh;
use super::props::Prop;
use super::vertices::{Shaded, refracted};
use crate::geometry::Size;
use crate::liquid3d::options::Options;
use crate::liquid3d::solid::Solid;
use crate::liquid3d::tank::Tank;
use crate::liquid3d::vector::{Vec3x4, point_of};
use crate::scene::Reader;
use crate::view3d::canvas::Canvas;
use glam::Vec3;
use oorandom::Rand32;
use serde_json::json;
use wide::f32x4;

fn filled(depth: f32) -> (Tank, Options) {
    let options = Options::read(&mut Reader::new("", &json!({ "tank": [1.2, 0.6] }).into()));
    let mut tank = Tank::new(options.layout, 1);
    tank.fill([Vec3::ZERO, options.layout.extent], &|point| point.y > 1.0 - depth);
    (tank, options)
}

/// With the panes that are seen from `eye`.
fn mesh_of(tank: &Tank, eye: Vec3) -> (Field, Mesh) {
    let (mut field, mut mesh) = (Field::default(), Mesh::default());
    field.build(tank);
    mesh.build(&field, eye, 0.0);
    (field, mesh)
}

/// By the divergence theorem, from the floor, to which only the free surface and the lid add.
fn drawn_share(tank: &Tank) -> f32 {
    let (_, mesh) = mesh_of(tank, Vec3::new(0.1, -1.0, 0.1));
    let prisms = mesh.quads.iter().map(|quad| {
        let [a, b, c, d] = quad.map(|vertex| point_of(mesh.positions[vertex as usize]));
        -0.5 * (c - a).cross(d - b).y * (1.0 - 0.25 * (a + b + c + d).y)
    });
    prisms.sum::<f32>() / (tank.particles.count() as f32 * tank.particle_volume())
}

#[test]
fn the_mesh_holds_the_volume_of_liquid_that_is_thrown_about_for_a_minute() {
    let (mut tank, options) = filled(0.35);
    assert!((drawn_share(&tank) - 1.0).abs() < 0.01, "{}", drawn_share(&tank));
    let mut shares = Vec::new();
    for frame in 1..=3600 {
        let [across, away] = [3.6, 5.0].map(|rate| 6.0 * libm::sinf(rate * frame as f32 / 60.0));
        tank.step(&options, Vec3::new(across, 8.0, away), 1.0, 1.0 / 60.0);
        shares.extend((frame % 100 == 0).then(|| drawn_share(&tank)));
    }
    // Meanwhile some of it flies as drops, which the mesh leaves out.
    assert!(tank.speeds.typical > 0.5 && shares.iter().all(|share| (0.88..1.05).contains(share)), "{shares:?}");
    (0..120).for_each(|_| tank.step(&options, Vec3::Y * 8.0, 1.0, 1.0 / 60.0));
    assert!((drawn_share(&tank) - 1.0).abs() < 0.03, "{}", drawn_share(&tank));
}

#[test]
fn the_density_keeps_the_particles_volume_and_is_one_within() {
    let tank = filled(0.5).0;
    let (Field { layout, values, .. }, _) = mesh_of(&tank, Vec3::ZERO);
    let mut volume = 0.0;
    layout.each_cell([Vec3::ZERO, layout.extent], &mut |voxel, [_, y, _]| {
        volume += f64::from(values[voxel] * layout.cell_volume());
        assert!(y < 24 || (values[voxel] - 1.0).abs() < 0.05);
    });
    assert!((volume / 0.36 - 1.0).abs() < 2e-3, "{volume}");
}

#[test]
fn a_ray_is_bent_by_snells_law() {
    let (way, normal) = (Vec3::new(0.6, 0.8, 0.0), Vec3::NEG_Y);
    let (bent, facing) = refracted(Vec3x4::splat(way), Vec3x4::splat(normal), f32x4::splat(0.75));
    assert!(bent.get(0).abs_diff_eq(way.refract(normal, 0.75), 1e-6) && facing == f32x4::splat(0.8));
}

#[test]
fn four_rays_meet_a_prop_where_one_does() {
    let (mut random, mut hits) = (Rand32::new(3), 0);
    let mut point = || Vec3::from([(); 3].map(|()| random.rand_float()));
    for trial in 0..400 {
        let solid = if trial % 2 == 0 {
            Solid::sphere(point(), 0.3)
        } else {
            Solid { half: point() * 0.4, ..Solid::between([point(); 2]) }
        };
        let (from, to) = (point() - 2.0, point());
        let (way, prop) = ((to - from).normalize(), Prop { solid, color: Vec3::ONE, opacity: 1.0 });
        let hit = prop.hit(&Vec3x4::splat(from), &Vec3x4::splat(way), f32x4::splat(1e-4));
        let distance = hit.filter(|hit| hit.cover.as_array()[0] > 0.5).map(|hit| hit.distance.as_array()[0]);
        assert_eq!(distance.is_some(), solid.hit(from, way).is_some());
        if let Some((distance, plain)) = distance.zip(solid.hit(from, way)) {
            assert!((distance - plain).abs() < 2e-3);
            hits += 1;
        }
    }
    assert!(hits > 50);
}

#[test]
fn each_pixel_gets_the_triangle_that_it_is_in_and_that_gives_it_the_blend_of_its_corners() {
    let (mut random, mut canvas, mut facets) = (Rand32::new(4), Canvas::default(), Facets::default());
    for _ in 0..200 {
        let corners = [[2.0, 2.0], [2.0, 16.0], [16.0, 16.0], [16.0, 2.0]].map(|[x, y]| {
            let place = f32x4::new([x + 12.0 * random.rand_float(), y + 12.0 * random.rand_float(), 1.0, 0.0]);
            Shaded { place, shape: place, ..Shaded::default() }
        });
        let mut mesh = Mesh::default();
        mesh.quads.push([0, 1, 2, 3]);
        canvas.clear(Size { width: 32, height: 32 });
        facets.rasterise(&mut canvas, &mesh, &corners);
        for (x, y) in (0..1024).map(|pixel| (pixel % 32, pixel / 32)) {
            let centre = glam::Vec2::new(x as f32 + 0.5, y as f32 + 0.5);
            let inside = [[0, 1, 2], [0, 2, 3]].map(|triangle| {
                let points = triangle.map(|corner| point_of(corners[corner].place).truncate());
                let sign = (points[1] - points[0]).perp_dot(points[2] - points[0]).signum();
                let edge = |edge: usize| {
                    (points[(edge + 1) % 3] - points[edge]).normalize().perp_dot(centre - points[edge]) * sign
                };
                edge(0).min(edge(1)).min(edge(2))
            });
            let (is_marked, number) = (
                canvas.nearness[8 * y + x / 4].as_array()[x % 4] > 0.0,
                canvas.colors[8 * y + x / 4].as_array()[x % 4],
            );
            if inside[0].max(inside[1]).abs() > 0.01 {
                assert_eq!(is_marked, inside[0].max(inside[1]) > 0.0);
            }
            if is_marked {
                let [origin, across, down] = facets.list[number as usize].shape;
                assert!(inside[number as usize] > -0.01);
                assert!(point_of(origin + across * x as f32 + down * y as f32).truncate().distance(centre) < 0.05);
            }
        }
    }
}
