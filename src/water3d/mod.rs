//! The `water3d` engine: water's simple rule among voxels, for particles of one voxel or for larger cuboids.

mod grid;
mod objects;
mod options;
mod picture;
mod pointer;
mod rest;
mod rule;
mod state;
mod water;
mod world;

use crate::engine::{Edit, Engine, EngineKind, Field, FieldData, Sample};
use crate::error::{Error, Result};
use crate::geometry::Size;
use crate::scene::{CommonOptions, Reader, Scene, read_options};
use crate::splat::Stroke;
use crate::value::Value;
use grid::{FALLS, Region, Voxel, WATER, is_wall, is_water};
use objects::Object;
use options::Options;
use picture::{Camera, Picture};
use world::World;

pub(crate) const KIND: EngineKind = EngineKind {
    name: "water3d",
    default_size: Size { width: 1000, height: 625 },
    read_options: |reader| drop(Options::read(reader)),
    restart_options: &["size", "cuboid"],
    fields: &["walls", "water", "order"],
    create: Water3d::create,
};

/// A step shows the flashes of only its last so many seconds, or a long one would leave all the water white.
const LONGEST_FRAME: f32 = 0.04;

struct Water3d {
    options: Options,
    world: World,
    size: Size,
    picture: Picture,
    /// The part of a tick that steps have left over.
    owed_ticks: f64,
    /// Seconds for which the water has moved. The ripples that are drawn on it follow this.
    ripple_time: f64,
}

impl Water3d {
    fn create(scene: &Scene) -> Result<Box<dyn Engine>> {
        let options = read_options(&scene.options, Options::read)?;
        let objects = Object::read_all(&scene.objects, options.size)?;
        let mut world = World::new(&options, scene.seed);
        world.objects = objects;
        world.rebuild();
        let picture = Picture::default();
        Ok(Box::new(Self { options, world, size: scene.size, picture, owed_ticks: 0.0, ripple_time: 0.0 }))
    }

    fn camera(&self) -> Camera {
        Camera::new(&self.options, self.size)
    }
}

/// Where a voxel lies in a field: layers from the top, each `z` rows of `x` values.
#[inline(never)]
fn place_in_field([x, y, z]: Voxel, [width, _, depth]: Voxel) -> usize {
    (x + width * (z + depth * y)) as usize
}

impl Engine for Water3d {
    fn common(&self) -> &CommonOptions {
        &self.options.common
    }

    fn configure(&mut self, options: &Value) -> Result<()> {
        self.options = read_options(options, Options::read)?;
        Ok(())
    }

    fn set_objects(&mut self, values: &[Value], edit: Edit) -> Result<()> {
        let mut objects = Object::read_all(values, self.options.size)?;
        // An edit keeps the order, so old and new objects pair off once a removed one is left out.
        let is_edited = |object: &Object| object.id.as_deref() == Some(edit.id);
        let kept = self.world.objects.iter().filter(|old| !(is_edited(old) && matches!(edit.patch, Value::Null)));
        for (object, old) in objects.iter_mut().zip(kept) {
            if object.role == old.role {
                object.progress.inherit(old.progress, edit.patch_of(old.id.as_deref()));
            }
        }
        self.world.objects = objects;
        self.world.rebuild();
        Ok(())
    }

    fn step(&mut self, seconds: f64) -> u32 {
        // The small addition keeps rounding from losing a tick when a frame is a whole number of them.
        let due = self.owed_ticks + seconds * f64::from(self.options.rule.tick_rate) + 1e-9;
        self.owed_ticks = due.fract();
        let first_shown = (due as u32).saturating_sub((LONGEST_FRAME * self.options.rule.tick_rate) as u32 + 1);
        let mut ticks = 0;
        for tick in 0..due as u32 {
            if self.world.is_asleep() {
                break;
            }
            ticks += self.world.tick(&self.options, tick <= first_shown);
            self.ripple_time += 1.0 / f64::from(self.options.rule.tick_rate);
        }
        ticks
    }

    fn inject(&mut self, stroke: &Stroke) {
        self.world.pour(&self.camera(), stroke);
    }

    fn press(&mut self, point: [f32; 2]) -> bool {
        self.world.press(&self.camera(), point)
    }

    fn render(&mut self) -> &[u32] {
        self.picture.draw(&self.world, &self.options, self.size, self.ripple_time)
    }

    fn sample(&self, point: [f32; 2]) -> Sample {
        let (camera, mut sample) = (self.camera(), Sample::default());
        camera.walk(point, &mut |voxel| {
            let cell = self.world.water.grid.get(voxel);
            if is_water(cell) {
                let falls = f32::from(u8::from(cell & FALLS != 0));
                sample = Sample {
                    density: 1.0,
                    vx: 0.0,
                    vy: falls * self.options.rule.tick_rate / camera.voxels_per_height(),
                };
            }
            is_water(cell) || self.world.scenery.is_opaque(cell)
        });
        sample
    }

    fn resize(&mut self, size: Size) -> Result<()> {
        self.size = size;
        Ok(())
    }

    fn field(&self, name: &str) -> Field {
        let (water, [x, y, z]) = (&self.world.water, self.options.size);
        let size = Size { width: x as usize, height: (y * z) as usize };
        if name == "order" {
            let mut data = vec![0.0; size.area()];
            for (place, &index) in water.particles.iter().enumerate() {
                data[place_in_field(water.grid.voxel(index as usize), [x, y, z])] = (place + 1) as f32;
            }
            return Field::floats(size, data);
        }
        let (mut data, holds) = (vec![0; size.area()], if name == "walls" { is_wall } else { is_water });
        water.grid.whole().each(&mut |voxel| {
            data[place_in_field(voxel, [x, y, z])] = holds(water.grid.cells[water.grid.index(voxel)]).into();
        });
        Field::bytes(size, data)
    }

    fn set_field(&mut self, name: &str, data: &FieldData) -> Result<()> {
        if name != "water" {
            return Err(Field::read_only(name));
        }
        // From the bottom up, the first voxel of a cuboid to be met is a corner of its lowest layer.
        const CORNER: u8 = 2;
        let (size, side, whole) = (self.options.size, self.options.cuboid, self.world.water.grid.whole());
        let (mut marks, mut is_sound) = (data.bytes().to_vec(), true);
        whole.each(&mut |[x, y, z]| {
            if is_sound && marks[place_in_field([x, y, z], size)] == 1 {
                let cuboid = Region::cube([x, y + 1 - side, z], side);
                cuboid.each(&mut |voxel| {
                    is_sound = is_sound && whole.contains(voxel) && marks[place_in_field(voxel, size)] == 1;
                    if is_sound {
                        marks[place_in_field(voxel, size)] = if voxel == cuboid.low { CORNER } else { 0 };
                    }
                });
            }
        });
        if !is_sound {
            return Err(Error::of_range(&["the ones of the field \"water\" must make whole cuboids"]));
        }
        self.world.water.particles.clear();
        self.world.rebuild();
        self.world.water.pack(whole, WATER, &mut |voxel, _| marks[place_in_field(voxel, size)] == CORNER);
        Ok(())
    }

    fn asleep(&self) -> bool {
        self.world.is_asleep()
    }

    fn figures(&self) -> Vec<(&'static str, f64)> {
        let (water, stacked) = (&self.world.water, self.world.stacked());
        let particles = water.particles.len() as f64 + stacked;
        vec![("particles", particles), ("stacked", stacked), ("lost", water.lost), ("drained", water.drained)]
    }

    fn save(&self, state: &mut Value) {
        self.write_state(state);
    }

    fn restore(&mut self, state: &mut Reader) {
        self.read_state(state);
    }
}
