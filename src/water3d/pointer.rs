//! What a point of the picture means in three dimensions: where it pours, and which gate it presses.

use super::grid::{FALLS, Region, Voxel, WATER, is_wall, is_water};
use super::objects::Role;
use super::picture::Camera;
use super::world::World;
use crate::math::lerp;
use crate::splat::Stroke;

/// A stream starts this share of the grid's height above where it lands.
const POUR_HEIGHT: f32 = 0.3;
const MOST_STREAMS_IN_A_STROKE: u32 = 24;

impl World {
    /// The free voxel where a point lands: on water, on top of a wall, against a solid one, or at the grid's far side.
    pub fn landing(&self, camera: &Camera, point: [f32; 2]) -> Option<Voxel> {
        let grid = &self.water.grid;
        let mut landing: Option<Voxel> = None;
        camera.walk(point, &mut |voxel| {
            let cell = grid.get(voxel);
            if !grid.whole().contains(voxel) {
                return false;
            }
            let from_above = landing == Some([voxel[0], voxel[1] - 1, voxel[2]]);
            // The rim of a glass is too thin to aim at, and would make a stream jump.
            let is_wide = || {
                [[2, 0], [-2, 0], [0, 2], [0, -2]]
                    .into_iter()
                    .all(|[x, z]| is_wall(grid.get([voxel[0] + x, voxel[1], voxel[2] + z])))
            };
            let is_standing_water = is_water(cell) && cell & FALLS != FALLS;
            if is_standing_water || self.scenery.is_opaque(cell) || is_wall(cell) && from_above && is_wide() {
                landing = if is_standing_water { Some(voxel) } else { landing };
                return true;
            }
            landing = if is_wall(cell) { landing } else { Some(voxel) };
            false
        });
        landing
    }

    /// Pours a falling stream onto each place that the stroke passes over.
    pub fn pour(&mut self, camera: &Camera, stroke: &Stroke) {
        let side = self.water.grid.side;
        let radius = (stroke.radius * camera.voxels_per_height()).min(512.0);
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
            let corner = [landing[0] - side / 2, 0, landing[2] - side / 2];
            let mut region = Region::cube(corner, side).grown(radius as i32);
            (region.low[1], region.high[1]) = (top[1], landing[1] + 1);
            // A cuboid could start at any of its voxels' places, so each has only a share of the chance.
            let chance = if stroke.amount < 1.0 { stroke.amount / (side * side * side) as f32 } else { 1.0 };
            self.water.pack(region, WATER | FALLS, &mut |voxel, random| {
                let (x, z) = ((voxel[0] - corner[0]) as f32, (voxel[2] - corner[2]) as f32);
                x * x + z * z <= radius * radius && random.rand_float() < chance
            });
        }
    }

    /// Opens or shuts the first gate that is seen at or beside a point. Glass and water do not hide one.
    pub fn press(&mut self, camera: &Camera, point: [f32; 2]) -> bool {
        let mut found = None;
        for slack in [0, 1 + (0.012 * camera.voxels_per_height()) as i32] {
            camera.walk(point, &mut |voxel| {
                let mut objects = self.objects.iter();
                found =
                    found.or(objects.position(|it| it.role == Role::Gate && it.region.grown(slack).contains(voxel)));
                found.is_some() || self.scenery.is_opaque(self.water.grid.get(voxel))
            });
        }
        let Some(gate) = found else { return false };
        let progress = &mut self.objects[gate].progress;
        (progress.on, progress.pending) = (!progress.on, false);
        self.rebuild();
        true
    }
}
