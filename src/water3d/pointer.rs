//! What a point of the picture means in three dimensions: where it pours, and which gate it presses.

use super::grid::{FALLS, Region, TAKEN, Voxel, WATER, is_on_lattice, is_wall, is_water};
use super::objects::Block;
use super::tank::Tank;
use crate::math::lerp;
use crate::splat::Stroke;
use crate::view3d::camera::Camera;
use crate::world::{Key, Objects, Role};

/// A stream starts this share of the grid's height above where it lands.
const POUR_HEIGHT: f32 = 0.3;
/// How wide a pool or a floor must be to be aimed at. A stream would otherwise creep up its own heap toward the
/// camera, and jump at the rim of a glass.
const POOL_REACH: i32 = 9;
const FLOOR_REACH: i32 = 2;
const MOST_STREAMS_IN_A_STROKE: u32 = 24;

impl Tank {
    /// The voxel where a point lands: in a pool's surface, on top of a wall, against a solid one, or at the grid's far side.
    pub fn landing(&self, camera: &Camera, point: [f32; 2]) -> Option<Voxel> {
        let grid = &self.water.grid;
        let mut landing: Option<Voxel> = None;
        camera.walk(point, &mut |voxel| {
            let cell = grid.get(voxel);
            if !grid.whole().contains(voxel) {
                return false;
            }
            let is_floor = is_wall(cell) && landing == Some([voxel[0], voxel[1] - 1, voxel[2]]);
            let is_pool = is_water(cell) && self.is_flat_around(voxel, POOL_REACH);
            if !is_wall(cell) {
                landing = Some(voxel);
            }
            is_pool || self.wall_mesh.is_opaque(cell) || is_floor && self.is_flat_around(voxel, FLOOR_REACH)
        });
        landing
    }

    /// Whether a voxel's layer is taken for `reach` voxels to each side, or, from water, as far as a wall.
    fn is_flat_around(&self, voxel: Voxel, reach: i32) -> bool {
        let grid = &self.water.grid;
        let from_water = is_water(grid.get(voxel));
        [[1, 0], [-1, 0], [0, 1], [0, -1]].into_iter().all(|[x, z]| {
            let cells = (1..=reach).map(|step| grid.get([voxel[0] + step * x, voxel[1], voxel[2] + step * z]));
            cells.take_while(|&cell| !(from_water && is_wall(cell))).all(|cell| cell >= TAKEN)
        })
    }

    /// Pours a falling stream onto each place that the stroke passes over.
    pub fn pour(&mut self, camera: &Camera, stroke: &Stroke) {
        let side = self.water.grid.side;
        let radius = (stroke.radius * camera.units_per_height()).min(512.0);
        let length = (stroke.to[0] - stroke.from[0]).abs() + (stroke.to[1] - stroke.from[1]).abs();
        let streams = ((length / (2.0 * stroke.radius + 0.005)) as u32 + 1).min(MOST_STREAMS_IN_A_STROKE);
        for stream in 1..=streams {
            let along = |axis: usize| lerp(stroke.from[axis], stroke.to[axis], stream as f32 / streams as f32);
            let point = [along(0), along(1)];
            let in_picture = (0.0..=1.0).contains(&point[0]) && (0.0..=1.0).contains(&point[1]);
            let Some(landing) = self.landing(camera, point).filter(|_| in_picture) else { continue };
            // The stream stands on the water's surface, and starts no higher than any ceiling.
            let grid = &self.water.grid;
            let (mut top, mut rise) = (landing, (grid.size[1] as f32 * POUR_HEIGHT) as i32 + side);
            while rise > 0 && !is_wall(grid.get([top[0], top[1] - 1, top[2]])) {
                top[1] -= 1;
                rise -= i32::from(!is_water(grid.get(top)) || grid.get(top) & FALLS != 0);
            }
            let corner = [landing[0] - side / 2, landing[1] + 1, landing[2] - side / 2];
            let mut region = Region::cube(corner, side).grown(radius as i32);
            (region.low[1], region.high[1]) = (top[1], landing[1] + 1);
            self.water.pack(region, WATER | FALLS, &mut |voxel, random| {
                let (x, z) = ((voxel[0] - corner[0]) as f32, (voxel[2] - corner[2]) as f32);
                x * x + z * z <= radius * radius
                    && is_on_lattice(voxel, corner, side)
                    && random.rand_float() < stroke.amount
            });
        }
    }

    /// The first gate that is seen at or beside a point. Glass and water do not hide one.
    pub fn gate_at(&self, objects: &Objects, camera: &Camera, point: [f32; 2]) -> Option<Key> {
        let mut found = None;
        for slack in [0, 1 + (0.012 * camera.units_per_height()) as i32] {
            camera.walk(point, &mut |voxel| {
                found =
                    found.or(objects.of(Role::Gate).find(|gate| Block::of(gate).region.grown(slack).contains(voxel)));
                found.is_some() || self.wall_mesh.is_opaque(self.water.grid.get(voxel))
            });
        }
        found.map(|gate| gate.key)
    }
}
