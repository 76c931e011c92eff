//! The arrays that callers read and write.

use super::Ink;
use crate::field::{Field, FieldData, Fields};
use crate::world::{Access, World};

#[derive(Clone, Copy)]
pub(super) enum Name {
    Walls,
    Density,
    Color,
    Backdrop,
    U,
    V,
}

impl Fields for Ink {
    type Name = Name;

    const ALL: &[(&str, Name, Access)] = &[
        ("walls", Name::Walls, Access::Walls),
        ("density", Name::Density, Access::Shares),
        ("color", Name::Color, Access::Rgba),
        ("backdrop", Name::Backdrop, Access::Rgba),
        ("u", Name::U, Access::ReadOnly),
        ("v", Name::V, Access::ReadOnly),
    ];

    fn field(&self, name: Name) -> Field {
        match name {
            Name::Walls => Field::bytes(self.dye.size, self.walls.solid_field()),
            Name::Density => Field::floats(self.dye.size, self.dye.densities()),
            Name::Color => Field::bytes(self.dye.size, self.dye.colors()),
            Name::Backdrop => self.backdrop.field(),
            Name::U => Field::floats(self.flow.grid.cells, self.flow.centred(0)),
            Name::V => Field::floats(self.flow.grid.cells, self.flow.centred(1)),
        }
    }

    fn set_field(&mut self, world: &mut World, name: Name, data: &FieldData) {
        match name {
            Name::Density => self.dye.set_densities(data.floats(), self.options.common.colors[0], &self.walls),
            Name::Backdrop => {
                self.backdrop.set(data.bytes());
                return self.renderer.set_backdrop(self.flow.grid, &self.backdrop.pixels);
            }
            Name::Color => self.dye.set_colors(data.bytes(), &self.walls),
            Name::Walls | Name::U | Name::V => return,
        }
        self.disturb(&world.objects);
    }
}
