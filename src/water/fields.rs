//! The arrays that callers read and write.

use super::Water;
use crate::field::{Field, FieldData, Fields};
use crate::world::{Access, World};

#[derive(Clone, Copy)]
pub(super) enum Name {
    Walls,
    Water,
}

impl Fields for Water {
    type Name = Name;

    const ALL: &[(&str, Name, Access)] =
        &[("walls", Name::Walls, Access::Walls), ("water", Name::Water, Access::Flags(|_, _| Ok(())))];

    fn field(&self, name: Name) -> Field {
        match name {
            Name::Walls => Field::bytes(self.size(), self.walls.solid_field()),
            Name::Water => Field::bytes(self.size(), self.tank.particles.grid.water_field()),
        }
    }

    fn set_field(&mut self, world: &mut World, name: Name, data: &FieldData) {
        match name {
            Name::Water => self.replace_water(world, data.bytes()),
            Name::Walls => {}
        }
    }
}

impl Water {
    fn replace_water(&mut self, world: &World, flags: &[u8]) {
        self.remove_water();
        for (y, row) in flags.chunks(world.size.width).enumerate().rev() {
            let start = self.tank.particles.grid.place(0, y) as u32;
            self.splashed.clear();
            self.splashed.extend(row.iter().zip(start..).filter(|(wet, _)| **wet != 0).map(|(_, place)| place));
            self.tank.particles.add_all(&self.splashed, world.common.colors[0].pixel(), [0.0; 2]);
        }
        self.wake();
    }
}
