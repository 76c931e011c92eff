//! The arrays that callers read and write.

use super::Liquid;
use crate::field::{Field, FieldData, Fields};
use crate::world::{Access, World};

#[derive(Clone, Copy)]
pub(super) enum Name {
    Walls,
    Liquid,
    Smoke,
    U,
    V,
    Backdrop,
    /// By its index among the scene's materials.
    Material(u8),
}

impl Fields for Liquid {
    type Name = Name;

    const ALL: &[(&str, Name, Access)] = &[
        ("walls", Name::Walls, Access::Walls),
        ("liquid", Name::Liquid, Access::ReadOnly),
        ("smoke", Name::Smoke, Access::ReadOnly),
        ("u", Name::U, Access::ReadOnly),
        ("v", Name::V, Access::ReadOnly),
        ("backdrop", Name::Backdrop, Access::Rgba),
    ];
    const OF_MATERIAL: Option<fn(u8) -> Name> = Some(Name::Material);

    fn field(&self, name: Name) -> Field {
        let (size, grid) = (self.picture.size, self.tank.domain.grid);
        let centred = |axis: usize| Field::floats(grid.cells, grid.centred(&self.tank.flow.velocity[axis], axis));
        match name {
            Name::Walls => Field::bytes(size, self.picture.walls.solid_field()),
            Name::Backdrop => self.picture.backdrop.field(),
            Name::Smoke => {
                let (dye, pixels) = (self.tank.smoke.dye.as_ref(), size.to_pixels([1.0; 2]));
                let centre = |pixel: usize| {
                    [((pixel % size.width) as f32 + 0.5) / pixels[0], ((pixel / size.width) as f32 + 0.5) / pixels[1]]
                };
                Field::floats(
                    size,
                    (0..size.area()).map(|pixel| dye.map_or(0.0, |dye| dye.density_at(centre(pixel)))).collect(),
                )
            }
            Name::U => centred(0),
            Name::V => centred(1),
            Name::Liquid => Field::floats(size, self.picture.outline(self.subject(), None)),
            Name::Material(index) => Field::floats(size, self.picture.outline(self.subject(), Some(index))),
        }
    }

    fn set_field(&mut self, _: &mut World, name: Name, data: &FieldData) {
        match name {
            Name::Backdrop => {
                self.picture.backdrop.set(data.bytes());
                self.picture.outdate();
            }
            Name::Walls | Name::Liquid | Name::Smoke | Name::U | Name::V | Name::Material(_) => {}
        }
    }
}
