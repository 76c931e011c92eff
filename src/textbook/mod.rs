//! The `textbook` engine: stable fluids in their plainest published form, written to be read.
//!
//! Start at `fluid.rs` for a step, then `stages.rs` and `grid.rs`. This file only joins them to the facade.

mod fields;
mod fluid;
mod grid;
mod options;
mod picture;
mod slices;
mod source;
mod stages;

use crate::engine::{Engine, EngineKind, Slice};
use crate::field::Fields;
use crate::geometry::{Segment, Size};
use crate::math::clamp;
use crate::readings::Sample;
use crate::scene::{Limits, Reader};
use crate::splat::Stroke;
use crate::value::Value;
use crate::world::{Capability, Change, Format, Role, World};
use fluid::Fluid;
use grid::Grid;
use options::Options;
use picture::Picture;
use slices::Schedule;
use source::Source;

pub(crate) const KIND: EngineKind = EngineKind {
    format: Format {
        name: "textbook",
        capabilities: &[Capability::FixedGrid, Capability::CrispPixels],
        default_size: Size { width: 576, height: 576 },
        read_options: |reader| Options::read(reader).common,
        restart_options: &["size"],
        grid: Some(|reader| {
            let side = Options::read(reader).size + 2;
            [side, side, 1]
        }),
        objects: &[(Role::Source, Source::read)],
        cost: Source::cost,
        most_objects: 4096,
        most_visits: 1 << 28,
        fields: Textbook::list,
    },
    bytes_per_pixel: |_| 5,
    create: Textbook::create,
};

/// No value grows past this, so no mix of switched-off stages can run away to infinity.
const LARGEST: f32 = 1e6;

struct Textbook {
    options: Options,
    fluid: Fluid,
    picture: Picture,
    time: f64,
    /// The length of the last step, which the fields `traceX` and `traceY` look back by.
    last_dt: f32,
    schedule: Schedule,
}

impl Textbook {
    fn create(world: &World) -> Box<dyn Engine> {
        let options = world.options(Options::read);
        let (mut fluid, picture) = (Fluid::new(options.size), Picture::new(world.size, options.size));
        fluid.set_walls(options.boundary);
        Box::new(Self { options, fluid, picture, time: 0.0, last_dt: 0.0, schedule: Schedule::default() })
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
    fn configure(&mut self, world: &mut World) {
        self.options = world.options(Options::read);
        self.fluid.set_walls(self.options.boundary);
    }

    fn apply_changes(&mut self, world: &mut World, changes: &[Change]) {
        for change in changes {
            if let Some(source) = world.objects.get_mut(change.key) {
                Source::place(source, &self.picture, self.options.size);
            }
        }
    }

    fn resize(&mut self, world: &mut World) {
        self.picture = Picture::new(world.size, self.options.size);
        self.apply_changes(world, &world.objects.all_as_changes());
    }

    fn begin_step(&mut self, world: &mut World, seconds: f64) {
        let dt = seconds as f32;
        let sources = world.objects.all().filter(|source| source.progress.on).map(|source| source.detail::<Source>());
        for source in sources.filter(|source| source.pulse.runs_at(self.time)) {
            for &cell in &source.cells {
                feed(&mut self.fluid, cell, source.rate * dt, source.velocity);
            }
        }
        self.time += seconds;
        (self.last_dt, self.schedule) = (dt, Schedule::default());
    }

    fn step_slice(&mut self, _: &mut World) -> Slice {
        let is_last = self.schedule.run_slice(&mut self.fluid, &self.options, self.last_dt);
        if is_last {
            for (_, grid) in self.grids_mut() {
                grid.cells.iter_mut().for_each(|value| *value = clamp(*value, -LARGEST, LARGEST));
            }
        }
        Slice { steps: is_last.into(), is_last }
    }

    fn inject(&mut self, _: &World, stroke: &Stroke) {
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

    fn render(&mut self, _: &World) -> &[u32] {
        self.picture.draw(&self.fluid, &self.options)
    }

    fn sample(&self, _: &World, point: [f32; 2]) -> Sample {
        let ([x, y], last) = (self.picture.to_cells(point), self.options.size + 1);
        let cell = ((x as usize).min(last), (y as usize).min(last));
        Sample {
            density: self.fluid.density[cell],
            vx: self.fluid.u[cell],
            vy: self.fluid.v[cell],
            ..Sample::default()
        }
    }

    fn asleep(&self, world: &World) -> bool {
        !world.objects.all().any(|source| source.progress.on)
            && self.grids().iter().all(|(_, grid)| grid.cells.iter().all(|&value| value == 0.0))
    }

    fn save(&self, _: &World, state: &mut Value) {
        for (name, grid) in self.grids() {
            state.set_array(name, &grid.cells);
        }
        state.set_number("time", self.time);
        state.set_number("lastDt", self.last_dt.into());
    }

    fn restore(&mut self, _: &mut World, state: &mut Reader) {
        for (name, grid) in self.grids_mut() {
            state.floats_into(name, &mut grid.cells, LARGEST);
        }
        self.time = state.required_double("time", Limits::COUNT);
        self.last_dt = state.required_number("lastDt", Limits(0.0, 100.0));
    }
}
