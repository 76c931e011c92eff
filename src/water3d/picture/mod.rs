//! Draws the scene in software: opaque things, then water, then glass, then the ground under them all.

mod drops;
mod ground;
mod pools;
#[cfg(test)]
mod scalar_reference;
mod sheet;
mod solids;
mod surface;
mod wall_mesh;

pub(super) use wall_mesh::WallMesh;

use super::grid::{FALLS, FLASH, Grid, SLID};
use super::objects::Block;
use super::options::Options;
use super::water::Water;
use crate::geometry::Size;
use crate::simd::mix;
use crate::view3d::camera::{Camera, Vector, dot, vector};
use crate::view3d::canvas::Canvas;
use crate::view3d::lanes;
use crate::view3d::pixels::{Paint, paint_of};
use crate::world::{Objects, Role};
use ground::Shadows;
use sheet::Sheet;
use wide::f32x4;

/// With more cuboids than this, faces that show only through cracks are left out.
const CROWD: usize = 1000;

/// Buffers only: nothing in them outlives a frame.
#[derive(Default)]
pub(super) struct Picture {
    canvas: Canvas,
    sheet: Sheet,
    shadows: Shadows,
}

/// What every part of one frame's drawing needs.
struct Painter<'a> {
    canvas: &'a mut Canvas,
    shadows: &'a mut Shadows,
    camera: &'a Camera,
    grid: &'a Grid,
    palette: Palette,
    /// Toward the lamp that shades things, and the one that water mirrors. Both turn with the camera.
    light: Vector,
    glint: Vector,
    /// In pixels.
    line_width: f32,
}

impl Picture {
    pub fn draw(
        &mut self,
        (water, wall_mesh): (&Water, &WallMesh),
        objects: &Objects,
        options: &Options,
        size: Size,
        ripple_time: f64,
    ) -> &[u32] {
        let (grid, camera) = (&water.grid, &options.camera(size));
        self.canvas.clear(size);
        self.shadows.clear(grid.size);
        let (up, unit) = (vector(0.0, -1.0, 0.0), |vector: Vector| vector / dot(vector, vector).sqrt());
        let ahead = camera.forward * vector(1.0, 0.0, 1.0);
        let mut painter = Painter {
            canvas: &mut self.canvas,
            shadows: &mut self.shadows,
            camera,
            grid,
            palette: Palette::new(options),
            light: unit(up - camera.right * 0.6 - unit(ahead) * 0.35),
            glint: unit((camera.forward - camera.down * 0.2 - camera.right * 0.05) * vector(1.0, -1.0, 1.0)),
            line_width: (0.3 * camera.scale).sqrt().min(2.5),
        };

        painter.walls(wall_mesh, true);
        if grid.side == 1 {
            wall_mesh.floors.iter().for_each(|floor| painter.pool(floor, &mut self.sheet, ripple_time));
            drops::each_drop(&grid.cells, |index| painter.drop(index));
        } else {
            let particles = &water.particles;
            particles.iter().for_each(|&index| painter.cuboid(index as usize, particles.len() > CROWD));
        }
        for object in objects.all().filter(|object| object.progress.on) {
            let region = Block::of(object).region.clipped(grid.size);
            let (fill, outline) = match (object.role, object.color) {
                _ if region.volume() == 0 => continue,
                (Role::Gate, Some(color)) => (paint_of(color) * 0.1, paint_of(color)),
                (Role::Drain, _) => (lanes(0.0, 2.0, 6.0, 120.0), painter.palette.glass * 0.4),
                _ => continue,
            };
            painter.marker(region, fill, outline);
        }
        painter.walls(wall_mesh, false);
        if options.floor_color.0[3] > 0 {
            painter.ground(paint_of(options.floor_color));
        }
        self.canvas.finish(options.common.background)
    }
}

struct Palette {
    /// Water in each of its states.
    rest: Paint,
    slide: Paint,
    fall: Paint,
    flash: Paint,
    /// Resting water where it is thin, and where it is deep.
    shallow: Paint,
    deep: Paint,
    /// What wet things mirror.
    sky: Paint,
    glass: Paint,
}

impl Palette {
    fn new(options: &Options) -> Self {
        let rest = paint_of(options.common.colors[0]);
        let laid_over = |color| {
            let top = paint_of(color);
            top + rest * (1.0 - top.to_array()[3] / 255.0)
        };
        let white = f32x4::splat(255.0);
        Self {
            rest,
            slide: laid_over(options.rule.slide_color),
            fall: laid_over(options.rule.fall_color),
            flash: laid_over(options.rule.flash_color),
            // Light that has crossed half as much water keeps the square root of each channel. Red goes first.
            shallow: ((rest * rest.to_array()[3]).sqrt() * lanes(0.7, 1.0, 1.0, 1.0)).fast_max(rest),
            deep: lit(rest * (rest / 255.0).sqrt().sqrt(), 0.72),
            sky: mix(white, rest, 0.12),
            glass: mix(paint_of(options.common.wall_color), mix(white, rest, 0.4), 0.45),
        }
    }

    #[inline(never)]
    fn of_state(&self, state: u8) -> Paint {
        match state {
            _ if state & FLASH != 0 => self.flash,
            _ if state & FALLS == FALLS => self.fall,
            _ if state & SLID != 0 => self.slide,
            _ => self.rest,
        }
    }
}

/// Brightens or darkens a paint, and leaves its alpha alone.
#[inline(always)]
fn lit(paint: Paint, light: f32) -> Paint {
    (paint * lanes(light, light, light, 1.0)).fast_min(f32x4::splat(paint.to_array()[3]))
}
