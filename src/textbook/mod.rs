//! The `textbook` engine: stable fluids in their plainest published form, written to be read.
//!
//! Start at `fluid.rs` for a step, then `stages.rs` and `grid.rs`. This file only joins them to the facade.

mod fluid;
mod grid;
mod options;
mod picture;
mod source;
mod stages;

use crate::engine::{Edit, Engine, EngineKind, Field, FieldData, Sample};
use crate::error::Result;
use crate::geometry::{Segment, Size};
use crate::math::clamp;
use crate::scene::{CommonOptions, Limits, Reader, Scene, read_options};
use crate::splat::Stroke;
use crate::value::Value;
use fluid::Fluid;
use grid::Grid;
use options::Options;
use picture::Picture;
use source::Source;

pub(crate) const KIND: EngineKind = EngineKind {
    name: "textbook",
    default_size: Size { width: 576, height: 576 },
    read_options: |reader| drop(Options::read(reader)),
    restart_options: &["size"],
    fields: &["density", "u", "v", "divergence", "traceX", "traceY"],
    create: Textbook::create,
};

/// No value grows past this, so no mix of switched-off stages can run away to infinity.
const LARGEST: f32 = 1e6;

struct Textbook {
    options: Options,
    fluid: Fluid,
    sources: Vec<Source>,
    picture: Picture,
    time: f64,
    /// The length of the last step, which the fields `traceX` and `traceY` look back by.
    last_dt: f32,
}

impl Textbook {
    fn create(scene: &Scene) -> Result<Box<dyn Engine>> {
        let options = read_options(&scene.options, Options::read)?;
        let sources = Source::read_all(&scene.objects)?;
        let (fluid, picture) = (Fluid::new(options.size), Picture::new(scene.size, options.size));
        let mut engine = Self { options, fluid, sources, picture, time: 0.0, last_dt: 0.0 };
        engine.fluid.set_walls(engine.options.boundary);
        engine.place_sources();
        Ok(Box::new(engine))
    }

    fn place_sources(&mut self) {
        self.sources.iter_mut().for_each(|source| source.place(&self.picture, self.options.size));
    }

    fn grids(&self) -> [(&'static str, &Grid); 3] {
        [("density", &self.fluid.density), ("u", &self.fluid.u), ("v", &self.fluid.v)]
    }

    fn grids_mut(&mut self) -> [(&'static str, &mut Grid); 3] {
        [("density", &mut self.fluid.density), ("u", &mut self.fluid.u), ("v", &mut self.fluid.v)]
    }
}

/// Adds smoke to a cell, and sets it moving.
fn feed(fluid: &mut Fluid, cell: (usize, usize), amount: f32, velocity: Option<[f32; 2]>) {
    fluid.density[cell] = (fluid.density[cell] + amount).min(LARGEST);
    if let Some([vx, vy]) = velocity {
        (fluid.u[cell], fluid.v[cell]) = (vx, vy);
    }
}

impl Engine for Textbook {
    fn common(&self) -> &CommonOptions {
        &self.options.common
    }

    fn configure(&mut self, options: &Value) -> Result<()> {
        self.options = read_options(options, Options::read)?;
        self.fluid.set_walls(self.options.boundary);
        Ok(())
    }

    fn set_objects(&mut self, objects: &[Value], _: Edit) -> Result<()> {
        self.sources = Source::read_all(objects)?;
        self.place_sources();
        Ok(())
    }

    fn step(&mut self, seconds: f64) -> u32 {
        let dt = seconds as f32;
        for source in self.sources.iter().filter(|source| source.runs_at(self.time)) {
            for &cell in &source.cells {
                feed(&mut self.fluid, cell, source.rate * dt, source.velocity);
            }
        }
        self.fluid.step(&self.options, dt);
        for (_, grid) in self.grids_mut() {
            grid.cells.iter_mut().for_each(|value| *value = clamp(*value, -LARGEST, LARGEST));
        }
        self.time += seconds;
        self.last_dt = dt;
        1
    }

    fn inject(&mut self, stroke: &Stroke) {
        let path = Segment { from: self.picture.to_cells(stroke.from), to: self.picture.to_cells(stroke.to) };
        // At least half a cell, so that a thin stroke leaves no gaps.
        let reach = (stroke.radius * self.picture.cells_per_height()).max(0.5);
        for j in 1..=self.options.size {
            for i in 1..=self.options.size {
                let (x, y) = (i as f32, j as f32);
                let under_pointer = path.to[0].floor() == x && path.to[1].floor() == y;
                if under_pointer || path.distance_squared(x + 0.5, y + 0.5) < reach * reach {
                    feed(&mut self.fluid, (i, j), stroke.amount, stroke.velocity);
                }
            }
        }
    }

    fn render(&mut self) -> &[u32] {
        self.picture.draw(&self.fluid, &self.options)
    }

    fn sample(&self, point: [f32; 2]) -> Sample {
        let ([x, y], last) = (self.picture.to_cells(point), self.options.size + 1);
        let cell = ((x as usize).min(last), (y as usize).min(last));
        Sample { density: self.fluid.density[cell], vx: self.fluid.u[cell], vy: self.fluid.v[cell] }
    }

    fn resize(&mut self, size: Size) -> Result<()> {
        self.picture = Picture::new(size, self.options.size);
        self.place_sources();
        Ok(())
    }

    fn field(&self, name: &str) -> Field {
        let (n, Fluid { u, v, .. }) = (self.options.size, &self.fluid);
        let mut field = Grid::new(n);
        if let Some((_, grid)) = self.grids().iter().find(|(known, _)| *known == name) {
            field.copy_from(grid);
        } else if name == "divergence" {
            stages::measure_divergence(&mut field, u, v);
        } else {
            for j in 1..=n {
                for i in 1..=n {
                    let (x, y) = stages::trace_back(i, j, u, v, self.last_dt);
                    field[(i, j)] = if name == "traceX" { x } else { y };
                }
            }
        }
        Field::floats(Size { width: n + 2, height: n + 2 }, field.cells)
    }

    fn set_field(&mut self, name: &str, data: &FieldData) -> Result<()> {
        let named = self.grids_mut().into_iter().find(|(known, _)| *known == name);
        named.ok_or_else(|| Field::read_only(name))?.1.cells.copy_from_slice(data.floats());
        Ok(())
    }

    fn asleep(&self) -> bool {
        self.sources.is_empty() && self.grids().iter().all(|(_, grid)| grid.cells.iter().all(|&value| value == 0.0))
    }

    fn figures(&self) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    fn save(&self, state: &mut Value) {
        for (name, grid) in self.grids() {
            state.set_array(name, &grid.cells);
        }
        state.set_number("time", self.time);
        state.set_number("lastDt", self.last_dt.into());
    }

    fn restore(&mut self, state: &mut Reader) {
        for (name, grid) in self.grids_mut() {
            state.floats_into(name, &mut grid.cells, LARGEST);
        }
        self.time = state.required_double("time", Limits::COUNT);
        self.last_dt = state.required_number("lastDt", Limits(0.0, 100.0));
    }
}
