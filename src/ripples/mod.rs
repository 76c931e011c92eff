//! A water surface seen from above, whose waves disperse as real ones do.
//!
//! Start at `surface.rs` for a step, and at `picture/` for how it looks. This file joins them to the facade.

mod absorber;
mod basin;
mod dispersion;
mod disturbance;
mod laplacian;
mod layout;
mod objects;
mod options;
mod picture;
mod rain;
#[cfg(test)]
mod scalar_reference;
mod sleep;
mod surface;
mod wind;

use crate::engine::{Engine, EngineKind, Slice};
use crate::field::{Field, FieldData, Fields};
use crate::geometry::{Segment, Size};
use crate::math::clamp;
use crate::random;
use crate::readings::Sample;
use crate::scene::{Limits, Reader};
use crate::splat::Stroke;
use crate::value::Value;
use crate::world::{Access, Capability, Change, Edges, Format, Objects, Role, Walls, World};
use absorber::Absorber;
use basin::Basin;
use dispersion::Dispersion;
use disturbance::Disturbance;
use layout::{Layout, cells_of};
use objects::{Paddles, Source};
use oorandom::Rand32;
use options::Options;
use picture::Picture;
use rain::Rain;
use sleep::Sleep;
use surface::Surface;

pub(crate) const KIND: EngineKind = EngineKind {
    format: Format {
        name: "ripples",
        capabilities: &[Capability::Walls, Capability::Backdrop, Capability::Surface],
        default_size: Size { width: 1024, height: 576 },
        read_options: |reader| Options::read(reader).common,
        restart_options: &[],
        grid: Some(|reader| [0, Options::read(reader).resolution.unwrap_or(0) as usize, 1]),
        objects: objects::TYPES,
        cost: objects::cost,
        most_objects: 4096,
        most_visits: 1 << 28,
        fields: Ripples::list,
    },
    bytes_per_pixel: |_| 12,
    create: Ripples::create,
};

/// Per cell: the wavenumber of a typical ring, by whose speed the water's slope and its pace are judged.
const TYPICAL_WAVENUMBER: f32 = 0.5;
/// In heights per second. Fine rings shimmer if they are drawn as seldom as their speed alone would allow.
const LEAST_PACE: f32 = 0.3;
/// In steps: a frame that is this much too long for its rounding takes no step more.
const LEEWAY: f64 = 1e-4;
const SAVED: &[Role] = &[Role::Gate, Role::Source];

struct Ripples {
    options: Options,
    edges: Edges,
    /// With a pixel for each cell.
    walls: Walls,
    basin: Basin,
    dispersion: Dispersion,
    absorber: Absorber,
    surface: Surface,
    rain: Rain,
    sleep: Sleep,
    random: Rand32,
    /// At the end of the last step.
    time: f64,
    steps_left: u32,
    disturbance: Disturbance,
    paddles: Paddles,
    picture: Picture,
}

impl Ripples {
    fn create(world: &World) -> Box<dyn Engine> {
        let (options, layout) = (world.options(Options::read), Layout::new(cells_of(world), Edges::default()));
        let walls = Walls::new(layout.cells);
        Box::new(Self {
            edges: Edges::default(),
            basin: Basin::new(layout, &walls),
            walls,
            dispersion: Dispersion::new(&options, layout.scale()),
            absorber: Absorber::default(),
            surface: Surface::new(layout),
            rain: Rain::default(),
            sleep: Sleep::ASLEEP,
            random: Rand32::new(world.seed.into()),
            time: 0.0,
            steps_left: 0,
            disturbance: Disturbance::default(),
            paddles: Paddles::default(),
            picture: Picture::new(world.size),
            options,
        })
    }

    /// Moves the water to the grid that the picture and the options now call for, and fits the polynomial for that.
    fn regrid(&mut self, world: &mut World) {
        let (cells, old_rate) = (cells_of(world), self.dispersion.rate);
        self.dispersion = Dispersion::new(&self.options, cells.height as f32);
        if old_rate != self.dispersion.rate {
            self.surface.velocity.iter_mut().for_each(|velocity| *velocity *= old_rate / self.dispersion.rate);
        }
        if cells != self.walls.size {
            self.walls = Walls::new(cells);
            self.walls.apply_changes(&world.objects, &world.objects.all_as_changes());
            self.reshape(&mut world.objects);
        }
        self.absorber = Absorber::new(self.basin.layout, &self.dispersion);
    }

    /// Takes up walls or edges that have changed.
    fn reshape(&mut self, objects: &mut Objects) {
        let (old, layout) = (self.basin.layout, Layout::new(self.walls.size, self.edges));
        self.basin = Basin::new(layout, &self.walls);
        if layout != old {
            self.surface = self.surface.resampled(old, layout);
            self.absorber = Absorber::new(layout, &self.dispersion);
        }
        self.surface.fit(&self.basin);
        objects.each_mut(Role::Source, &mut |source| source.detail_mut::<Source>().cells = None);
    }

    fn lay_out(&mut self, objects: &mut Objects, changes: &[Change]) {
        let (dirty, edges) = (self.walls.apply_changes(objects, changes), self.edges.after(objects, changes));
        if std::mem::replace(&mut self.edges, edges) != edges || dirty.area() > 0 {
            self.reshape(objects);
        }
        self.picture.walls.apply_changes(objects, changes);
    }

    fn is_driven(&self, objects: &Objects) -> bool {
        let Options { rain, wind, swell, .. } = self.options;
        rain + wind + swell > 0.0 || !self.rain.splashes.is_empty() || objects::is_any_running(objects)
    }

    /// In heights a step.
    fn wave_speed(&self) -> f32 {
        self.dispersion.frequency(TYPICAL_WAVENUMBER) / (TYPICAL_WAVENUMBER * self.basin.layout.scale())
    }

    /// Says whether the water moved.
    fn step_once(&mut self, objects: &mut Objects) -> bool {
        let dt = 1.0 / self.dispersion.rate;
        self.time += 1.0 / f64::from(self.dispersion.rate);
        let opened = objects.run_timers(dt.into());
        if !opened.is_empty() {
            self.lay_out(objects, &opened);
        }
        if self.is_driven(objects) {
            self.sleep.disturb();
        } else if self.sleep.is_resting() {
            return false;
        }
        let Self { options, basin, dispersion, surface, disturbance, random, .. } = self;
        self.rain.fall((basin, &mut surface.heights), disturbance, random, options.rain, dt);
        wind::blow((basin, surface), disturbance, random, (options, dispersion), self.time);
        surface.accelerate(basin, dispersion);
        self.absorber.damp(basin.layout, &mut surface.velocity);
        self.paddles.drive(objects, basin, surface, self.time, dt);
        let fastest = surface.advance(basin.layout);
        self.sleep.watch(fastest / (self.wave_speed() + 1e-12), dt);
        if self.sleep.is_resting() {
            self.surface.flatten(&self.basin);
        }
        true
    }
}

impl Engine for Ripples {
    fn configure(&mut self, world: &mut World) {
        self.options = world.options(Options::read);
        self.regrid(world);
    }

    fn apply_changes(&mut self, world: &mut World, changes: &[Change]) {
        self.lay_out(&mut world.objects, changes);
    }

    fn resize(&mut self, world: &mut World) {
        self.picture = self.picture.resized(world.size);
        self.picture.walls.apply_changes(&world.objects, &world.objects.all_as_changes());
        self.regrid(world);
    }

    fn begin_step(&mut self, world: &mut World, seconds: f64) {
        world.objects.take_moves(&mut |_, _| ());
        if self.asleep(world) {
            self.time += seconds;
            return;
        }
        let due = seconds * f64::from(self.dispersion.rate) - f64::from(self.surface.lead);
        self.steps_left = (due - LEEWAY).ceil() as u32;
        self.surface.lead = Some((f64::from(self.steps_left) - due) as f32)
            .filter(|&lead| lead > LEEWAY as f32)
            .unwrap_or(0.0)
            .min(1.0);
    }

    fn step_slice(&mut self, world: &mut World) -> Slice {
        let has_moved = self.steps_left > 0 && self.step_once(&mut world.objects);
        self.steps_left = self.steps_left.saturating_sub(1);
        Slice { steps: has_moved.into(), is_last: self.steps_left == 0 }
    }

    fn inject(&mut self, _: &World, &Stroke { from, to, radius, amount, .. }: &Stroke) {
        if amount == 0.0 {
            return;
        }
        match from == to {
            true => self.disturbance.drop(&self.basin, &mut self.surface.heights, to, radius, amount),
            false => {
                self.disturbance.sweep(&self.basin, &mut self.surface.heights, Segment { from, to }, radius, amount)
            }
        }
        self.sleep.disturb();
    }

    fn render(&mut self, _: &World) -> &[u32] {
        let Self { options, basin, surface, rain, sleep, .. } = self;
        self.picture.draw(options, basin, surface, &rain.splashes, sleep.is_resting())
    }

    fn sample(&self, _: &World, point: [f32; 2]) -> Sample {
        let place = self.basin.layout.place(point.map(|at| clamp(at, 0.0, 0.999_99)));
        Sample { density: f32::from(self.basin.label_at(place) > 0), ..Sample::default() }
    }

    fn asleep(&self, world: &World) -> bool {
        self.sleep.is_resting() && !self.is_driven(&world.objects) && !world.objects.has_timer()
    }

    fn pace(&self) -> f32 {
        (self.wave_speed() * self.dispersion.rate).max(LEAST_PACE)
    }

    fn save(&self, world: &World, state: &mut Value) {
        world.objects.save_progress(state, SAVED);
        self.surface.save(state);
        self.rain.save(state);
        self.sleep.save(state);
        random::save(&self.random, state);
        state.set_number("time", self.time);
        self.picture.backdrop.save(state);
    }

    fn restore(&mut self, world: &mut World, state: &mut Reader) {
        let switched = world.objects.restore_progress(state, SAVED);
        self.lay_out(&mut world.objects, &switched);
        self.surface.restore(&self.basin, state);
        self.rain.restore(state);
        self.sleep.restore(state);
        random::restore(&mut self.random, state);
        self.time = state.required_double("time", Limits::COUNT);
        self.picture.backdrop.restore(state);
    }
}

#[derive(Clone, Copy)]
enum Name {
    Height,
    Walls,
    Backdrop,
}

impl Fields for Ripples {
    type Name = Name;

    const ALL: &[(&str, Name, Access)] = &[
        ("height", Name::Height, Access::Cells(cells_of)),
        ("walls", Name::Walls, Access::Walls),
        ("backdrop", Name::Backdrop, Access::Rgba),
    ];

    fn field(&self, name: Name) -> Field {
        let (layout, walls) = (self.basin.layout, &self.picture.walls);
        match name {
            Name::Height => Field::floats(
                layout.cells,
                (0..layout.cells.area()).map(|cell| self.surface.height(layout.inner_index(cell))).collect(),
            ),
            Name::Walls => Field::bytes(walls.size, walls.solid_field()),
            Name::Backdrop => self.picture.backdrop.field(),
        }
    }

    fn set_field(&mut self, _: &mut World, name: Name, data: &FieldData) {
        match name {
            Name::Height => {
                self.surface.release(&self.basin, data.floats());
                self.sleep = Sleep::ASLEEP;
                self.sleep.disturb();
            }
            Name::Backdrop => self.picture.set_backdrop(data.bytes()),
            Name::Walls => {}
        }
    }
}
