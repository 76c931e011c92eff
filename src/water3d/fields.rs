//! The arrays that callers read and write.

use super::Water3d;
use super::grid::{Region, Voxel, WATER, is_wall, is_water};
use super::options::Options;
use crate::error::{Error, Result};
use crate::field::{Field, FieldData, Fields};
use crate::geometry::Size;
use crate::world::{Access, World};

/// In a field, marks the first voxel of a cuboid.
const CORNER: u8 = 2;

#[derive(Clone, Copy)]
pub(super) enum Name {
    Walls,
    Water,
    Order,
}

impl Fields for Water3d {
    type Name = Name;

    const ALL: &[(&str, Name, Access)] = &[
        ("walls", Name::Walls, Access::ReadOnly),
        (
            "water",
            Name::Water,
            Access::Flags(|world, ones| mark_corners(&world.options(Options::read), ones).map(drop)),
        ),
        ("order", Name::Order, Access::ReadOnly),
    ];

    fn field(&self, name: Name) -> Field {
        let [x, y, z] = self.options.size;
        let size = Size { width: x as usize, height: (y * z) as usize };
        match name {
            Name::Walls => Field::bytes(size, self.flags(size, is_wall)),
            Name::Water => Field::bytes(size, self.flags(size, is_water)),
            Name::Order => Field::floats(size, self.order(size)),
        }
    }

    fn set_field(&mut self, world: &mut World, name: Name, data: &FieldData) {
        match name {
            Name::Water => self.replace_water(world, data.bytes()),
            Name::Walls | Name::Order => {}
        }
    }
}

impl Water3d {
    fn flags(&self, size: Size, holds: fn(u8) -> bool) -> Vec<u8> {
        let (grid, mut data) = (&self.tank.water.grid, vec![0; size.area()]);
        grid.whole().each(&mut |voxel| {
            data[place_in_field(voxel, self.options.size)] = holds(grid.cells[grid.index(voxel)]).into();
        });
        data
    }

    /// Each particle's place in the list, from 1.
    fn order(&self, size: Size) -> Vec<f32> {
        let (water, mut data) = (&self.tank.water, vec![0.0; size.area()]);
        for (place, &index) in water.particles.iter().enumerate() {
            data[place_in_field(water.grid.voxel(index as usize), self.options.size)] = (place + 1) as f32;
        }
        data
    }

    fn replace_water(&mut self, world: &mut World, flags: &[u8]) {
        let (Ok(marks), size) = (mark_corners(&self.options, flags), self.options.size) else { return };
        self.tank.water.particles.clear();
        self.tank.rebuild(&mut world.objects);
        let whole = self.tank.water.grid.whole();
        self.tank.water.pack(whole, WATER, &mut |voxel, _| marks[place_in_field(voxel, size)] == CORNER);
    }
}

/// Where a voxel lies in a field: layers from the top, each `z` rows of `x` values.
#[inline(never)]
fn place_in_field([x, y, z]: Voxel, [width, _, depth]: Voxel) -> usize {
    (x + width * (z + depth * y)) as usize
}

/// Finds the cuboids that the ones of a field make. From the bottom up, the first voxel of a cuboid to be met is a
/// corner of its lowest layer.
fn mark_corners(&Options { size, cuboid: side, .. }: &Options, ones: &[u8]) -> Result<Vec<u8>> {
    let (whole, mut marks, mut is_sound) = (Region { low: [0; 3], high: size }, ones.to_vec(), true);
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
    is_sound
        .then_some(marks)
        .ok_or_else(|| Error::of_range(&["the ones of the field \"water\" must make whole cuboids"]))
}
