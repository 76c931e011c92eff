//! The arrays that callers read and write.

use super::Textbook;
use super::fluid::Fluid;
use super::grid::Grid;
use super::stages::{measure_divergence, trace_back};
use crate::field::{Field, FieldData, Fields};
use crate::geometry::Size;
use crate::world::{Access, World};

#[derive(Clone, Copy)]
pub(super) enum Name {
    Density,
    U,
    V,
    Divergence,
    TraceX,
    TraceY,
}

impl Fields for Textbook {
    type Name = Name;

    const ALL: &[(&str, Name, Access)] = &[
        ("density", Name::Density, Access::Floats),
        ("u", Name::U, Access::Floats),
        ("v", Name::V, Access::Floats),
        ("divergence", Name::Divergence, Access::ReadOnly),
        ("traceX", Name::TraceX, Access::ReadOnly),
        ("traceY", Name::TraceY, Access::ReadOnly),
    ];

    fn field(&self, name: Name) -> Field {
        let (n, Fluid { density, u, v, .. }) = (self.options.size, &self.fluid);
        let mut field = Grid::new(n);
        match name {
            Name::Density => field.copy_from(density),
            Name::U => field.copy_from(u),
            Name::V => field.copy_from(v),
            Name::Divergence => measure_divergence(&mut field, u, v),
            Name::TraceX => self.trace_into(&mut field, 0),
            Name::TraceY => self.trace_into(&mut field, 1),
        }
        Field::floats(Size { width: n + 2, height: n + 2 }, field.cells)
    }

    fn set_field(&mut self, _: &mut World, name: Name, data: &FieldData) {
        let grid = match name {
            Name::Density => &mut self.fluid.density,
            Name::U => &mut self.fluid.u,
            Name::V => &mut self.fluid.v,
            Name::Divergence | Name::TraceX | Name::TraceY => return,
        };
        grid.cells.copy_from_slice(data.floats());
    }
}

impl Textbook {
    /// Along one axis, where each inner cell's fluid was before the last step.
    fn trace_into(&self, field: &mut Grid, axis: usize) {
        for j in 1..=field.n {
            for i in 1..=field.n {
                let (x, y) = trace_back(i, j, &self.fluid.u, &self.fluid.v, self.last_dt);
                field[(i, j)] = [x, y][axis];
            }
        }
    }
}
