//! Smoke, ink and fire: stable fluids, with a coarse velocity field under colour at the picture's full resolution.

mod effects;
mod fields;
mod flow;
mod gradient;
mod instruments;
mod objects;
mod options;
mod render;
mod source;
mod sparks;
mod warp;

use crate::backdrop::Backdrop;
use crate::color::Color;
use crate::dye::Dye;
use crate::dye::footprint::Footprint;
use crate::engine::{Effects, Engine, EngineKind, Slice};
use crate::field::Fields;
use crate::geometry::{Rect, Size};
use crate::grid::Grid;
use crate::instruments::{Instruments, Sensor};
use crate::math::clamp;
use crate::readings::Sample;
use crate::scene::{Limits, Reader};
use crate::splat::Stroke;
use crate::transition::{Effect, TransitionFrame};
use crate::value::Value;
use crate::view::View;
use crate::world::{Capability, Change, Edges, Format, Object, Objects, Role, Walls, World};
use effects::Run;
use flow::Flow;
use gradient::{Blend, Palette};
use objects::{Drain, Picture};
use options::Options;
use render::{Renderer, Subject};
use source::Source;
use sparks::Sparks;
use warp::Warp;

pub(crate) const KIND: EngineKind = EngineKind {
    format: Format {
        name: "ink",
        capabilities: &[
            Capability::Walls,
            Capability::Color,
            Capability::Dye,
            Capability::Backdrop,
            Capability::Effects,
        ],
        default_size: Size { width: 1024, height: 576 },
        read_options: |reader| Options::read(reader).common,
        restart_options: &[],
        grid: None,
        objects: objects::TYPES,
        cost: objects::cost,
        most_objects: 4096,
        most_visits: 1 << 28,
        fields: Ink::list,
    },
    bytes_per_pixel: |_| 28,
    create: Ink::create,
};

const LONGEST_STEP: f64 = 1.0 / 30.0;
/// In heights per second. A wall that jumps far has been put elsewhere, and should not blast the fluid.
const FASTEST_WALL: f32 = 4.0;
/// How far a splat of the full amount spreads the paint of a gradient.
const SMEARING: f32 = 0.35;

struct Ink {
    options: Options,
    walls: Walls,
    flow: Flow,
    dye: Dye,
    renderer: Renderer,
    backdrop: Backdrop,
    /// How the flow has dragged the backdrop.
    warp: Warp,
    /// Present with the option `gradient`.
    palette: Option<Palette>,
    sparks: Sparks,
    /// No step depends on it, so it is not saved.
    effect: Option<Run>,
    /// From 0 to 1: how far a flood has made the ink solid.
    body: f32,
    /// Whether a flood stands, and whether the pictures have been dissolved.
    is_flooded: bool,
    is_dissolved: bool,
    time: f64,
    /// Whether a drain or a picture may still have ink to change.
    is_unsettled: bool,
    substeps: Substeps,
}

/// What remains of the step under way.
#[derive(Default)]
struct Substeps {
    left: u32,
    /// The length of each.
    seconds: f64,
    walls_move: bool,
}

fn drains(objects: &Objects) -> impl Iterator<Item = &Drain> {
    objects.of(Role::Drain).filter(|drain| drain.progress.on).map(Object::detail)
}

fn restoring_pictures(objects: &Objects) -> impl Iterator<Item = &Picture> {
    objects.of(Role::Picture).map(Object::detail::<Picture>).filter(|picture| picture.restore > 0.0)
}

impl Ink {
    fn create(world: &World) -> Box<dyn Engine> {
        let options = world.options(Options::read);
        let grid = Grid::new(world.size, options.resolution);
        let mut ink = Box::new(Self {
            options,
            walls: Walls::new(world.size),
            flow: Flow::new(grid, Edges::default()),
            dye: Dye::new(world.size, grid.cells),
            renderer: Renderer::new(grid),
            backdrop: Backdrop::new(world.size),
            warp: Warp::new(grid),
            palette: None,
            sparks: Sparks::default(),
            effect: None,
            body: 0.0,
            is_flooded: false,
            is_dissolved: false,
            time: 0.0,
            is_unsettled: false,
            substeps: Substeps::default(),
        });
        ink.take_colors();
        ink
    }

    fn take_colors(&mut self) {
        self.palette.take_if(|_| !self.options.gradient);
        if self.options.gradient {
            self.palette.get_or_insert_default().set(&self.options.common.colors);
        }
        if self.options.common.speed == 0.0 {
            self.finish_fade();
        }
    }

    fn build_walls(&mut self, objects: &mut Objects, changes: &[Change]) {
        let dirty = self.walls.apply_changes(objects, changes);
        Sensor::outdate(objects, self.flow.grid, dirty);
        self.flow.set_bounds(self.flow.boundary.edges.after(objects, changes), &self.walls, dirty);
        if dirty.area() > 0 {
            let shift = changes.first().map_or([0.0; 2], |change| change.shift);
            self.dye.set_walls(&self.walls, dirty, self.dye.size.to_pixels(shift));
        }
    }

    /// Moves the flow to a new grid. The walls must be drawn at its picture's size, or be empty.
    fn regrid(&mut self, grid: Grid) {
        let mut flow = Flow::new(grid, self.flow.boundary.edges);
        let has_walls = self.walls.coverage.iter().any(|&cover| cover > 0);
        flow.set_bounds(
            self.flow.boundary.edges,
            &self.walls,
            if has_walls { grid.picture.rect() } else { Rect::default() },
        );
        flow.resample(&self.flow);
        self.flow = flow;
        self.dye.set_cells(grid.cells);
        self.renderer = Renderer::new(grid);
        self.renderer.set_backdrop(grid, &self.backdrop.pixels);
        (self.warp, self.effect) = (self.warp.resampled(grid), None);
    }

    /// Gives the walls that have been moved the velocity that takes them that far in `seconds`.
    fn set_walls_moving(&mut self, objects: &mut Objects, seconds: f32) {
        let size = self.dye.size;
        objects.take_moves(&mut |shape, moved| {
            let speed = |pixels: f32| clamp(pixels / (size.height as f32 * seconds), -FASTEST_WALL, FASTEST_WALL);
            self.flow.move_wall(&shape.coverage(size, size.rect()), size.to_pixels(moved).map(speed));
        });
    }

    fn advance(&mut self, world: &mut World, seconds: f64) {
        let (dt, opened) = (seconds as f32, world.objects.run_timers(seconds));
        self.build_walls(&mut world.objects, &opened);
        let options = &self.options;
        for source in Source::running(world, self.time) {
            source.stir(&mut self.flow, options.buoyancy != 0.0, self.time, dt);
        }
        self.flow.step(options, dt);

        let fade = self.fade();
        if !self.dye.is_empty() && (self.flow.is_moving || fade > 0.0) {
            self.dye.advect(self.flow.current(), &self.walls, dt, libm::expf(-fade * dt));
        }
        if options.distortion > 0.0 && (options.gradient || !self.backdrop.pixels.is_empty()) {
            if options.gradient {
                self.warp.soften(gradient::SOFTENING * dt);
            }
            self.warp.advect(&mut self.flow, dt, options.healing * dt);
        } else {
            self.warp.is_bent = false;
        }
        self.sparks.step(&self.flow, &self.dye, &self.walls, (options.sparks, world.seed), dt);
        for source in Source::running(world, self.time) {
            source.pour(&mut self.dye, &self.walls, &options.common.colors, self.time, dt);
        }
        if options.diffusion > 0.0 {
            let height = self.dye.size.height as f32;
            self.dye.diffuse(options.diffusion * dt * height * height);
        }
        self.is_unsettled = false;
        let shows_pictures = self.shows_pictures();
        for Drain { coverage, rate } in drains(&world.objects).filter(|_| !self.is_flooded) {
            self.is_unsettled |= self.dye.drain(Footprint::Shape(coverage), &self.walls, 1.0 - libm::expf(-rate * dt));
        }
        for picture in restoring_pictures(&world.objects).filter(|_| shows_pictures) {
            self.is_unsettled |=
                self.dye.approach(&picture.pixels, picture.rect, 1.0 - libm::expf(-picture.restore * dt), &self.walls);
        }
        Source::age_all(world, seconds);
        self.time += seconds;
    }

    fn fade(&self) -> f32 {
        if self.is_flooded { 0.0 } else { self.options.density_fade }
    }

    fn shows_pictures(&self) -> bool {
        !self.is_flooded && !self.is_dissolved
    }

    fn disturb(&mut self, objects: &Objects) {
        self.is_unsettled = drains(objects).next().is_some() || restoring_pictures(objects).next().is_some();
    }
}

impl Engine for Ink {
    fn configure(&mut self, world: &mut World) {
        self.options = world.options(Options::read);
        self.take_colors();
        let grid = Grid::new(world.size, self.options.resolution);
        if grid != self.flow.grid {
            self.regrid(grid);
            Sensor::outdate(&mut world.objects, grid, Rect::default());
        }
    }

    fn apply_changes(&mut self, world: &mut World, changes: &[Change]) {
        self.build_walls(&mut world.objects, changes);
        for Change { key, old, .. } in changes {
            let Some(object) = world.objects.get_mut(*key) else { continue };
            objects::place(object, world.size);
            // A reform under way has the old picture.
            self.effect.take_if(|run| object.role == Role::Picture && run.frame.effect == Effect::Reform);
            let is_painted = object.role == Role::Picture && self.shows_pictures();
            if is_painted && !old.as_ref().is_some_and(|old| Picture::looks_alike(old, object)) {
                let Picture { pixels, rect, .. } = object.detail();
                self.dye.approach(pixels, *rect, 1.0, &self.walls);
            }
        }
        self.disturb(&world.objects);
    }

    fn resize(&mut self, world: &mut World) {
        let (grid, everything) = (Grid::new(world.size, self.options.resolution), world.objects.all_as_changes());
        let old = std::mem::replace(&mut self.dye, Dye::new(world.size, grid.cells));
        (self.walls, self.backdrop) = (Walls::new(world.size), self.backdrop.resized(world.size));
        self.regrid(grid);
        self.build_walls(&mut world.objects, &everything);
        self.dye.resample(&old);
        // While nothing has stirred a picture, it can be drawn afresh and stay sharp.
        let is_untouched = !self.flow.has_ever_moved() && self.options.density_fade == 0.0 && self.shows_pictures();
        for Change { key, .. } in everything {
            let object = &mut world.objects[key];
            objects::place(object, world.size);
            if object.role == Role::Picture && is_untouched {
                let Picture { pixels, rect, .. } = object.detail();
                self.dye.approach(pixels, *rect, 1.0, &self.walls);
            }
        }
        self.disturb(&world.objects);
    }

    fn begin_step(&mut self, world: &mut World, seconds: f64) {
        // The allowance keeps 0.1 s at three steps, though its double is a hair over three thirtieths.
        let steps = (seconds / LONGEST_STEP - 1e-6).ceil() as u32;
        if steps == 0 {
            return;
        }
        if let Some(palette) = &mut self.palette {
            // By the clock, so that a slow scene is no slower to take its colours.
            palette.fade(seconds as f32 / world.common.speed);
        }
        // An effect that was saved half-way is not taken up again.
        self.body = self.is_flooded.into();
        let walls_move = world.objects.has_moving_wall();
        self.substeps = Substeps { left: steps, seconds: seconds / f64::from(steps), walls_move };
        self.set_walls_moving(&mut world.objects, seconds as f32);
        Source::number_all(world);
    }

    fn step_slice(&mut self, world: &mut World) -> Slice {
        let Some(left) = self.substeps.left.checked_sub(1) else { return Slice { steps: 0, is_last: true } };
        self.substeps.left = left;
        self.advance(world, self.substeps.seconds);
        if left == 0 && self.substeps.walls_move {
            self.flow.stop_walls();
        }
        Slice { steps: 1, is_last: left == 0 }
    }

    fn inject(&mut self, world: &World, stroke: &Stroke) {
        let (path, radius) = stroke.in_pixels(self.dye.size);
        let footprint = Footprint::Swept(path, radius);
        if stroke.amount > 0.0 && self.options.gradient {
            // Ink would mix with it to mud.
            self.warp.smear(path, radius, SMEARING * stroke.amount.min(1.0));
        } else if stroke.amount > 0.0 {
            self.dye.add(footprint, &self.walls, stroke.color, stroke.amount);
            if self.options.buoyancy != 0.0 {
                self.flow.warm(footprint, 1.0, stroke.amount);
            }
        }
        if let Some(velocity) = stroke.velocity {
            self.flow.stir(footprint, velocity, 1.0);
        }
        self.disturb(&world.objects);
    }

    fn render(&mut self, world: &World) -> &[u32] {
        let Self { dye, flow, walls, sparks, options, .. } = self;
        let (warp, body, is_flooded) = (self.warp.in_pixels(options.distortion), self.body, self.is_flooded);
        let (offsets, distortion, time, seed) = (self.warp.offsets(), options.distortion, self.time, world.seed);
        let blend = self.palette.as_ref().map(|palette| Blend { palette, offsets, distortion, time, seed });
        self.renderer.draw(Subject { dye, flow, walls, sparks, warp, blend, body, is_flooded }, options)
    }

    fn sample(&self, _: &World, point: [f32; 2]) -> Sample {
        self.sample_at(point)
    }

    fn asleep(&self, world: &World) -> bool {
        let ink_changes = !self.dye.is_empty() && (self.fade() > 0.0 || self.options.diffusion > 0.0);
        let underlay_moves = self.warp.is_bent && self.options.healing > 0.0 || self.options.gradient;
        let objects_act = Source::running(world, self.time).next().is_some()
            || Source::any_is_timed(world)
            || world.objects.has_timer()
            || world.objects.has_moving_wall();
        !(ink_changes
            || underlay_moves
            || !self.sparks.is_empty()
            || objects_act
            || self.is_unsettled
            || self.flow.is_lively())
    }

    fn pace(&self) -> f32 {
        let is_seen = !self.dye.is_empty()
            || self.warp.is_bent
            || self.options.views.view != View::Color
            || self.options.views.arrows;
        if is_seen { self.flow.peak / self.flow.grid.scale(1) } else { 0.0 }
    }

    fn figures(&self, _: &World) -> Vec<(&'static str, f64)> {
        let convergence = self.flow.convergence;
        vec![("divergence", convergence.residual.into()), ("iterations", convergence.iterations.into())]
    }

    fn save(&self, world: &World, state: &mut Value) {
        world.objects.save_progress(state, &[Role::Gate]);
        world.objects.save_moves(state);
        self.flow.save(state);
        self.dye.save(state);
        self.backdrop.save(state);
        self.warp.save(state);
        self.palette.as_ref().inspect(|palette| palette.save(state));
        self.sparks.save(state);
        Source::save_ages(world, state);
        state.set_number("body", self.body.into());
        state.set("flooded", Value::Bool(self.is_flooded));
        state.set("dissolved", Value::Bool(self.is_dissolved));
        state.set_number("time", self.time);
        state.set("unsettled", Value::Bool(self.is_unsettled));
    }

    fn restore(&mut self, world: &mut World, state: &mut Reader) {
        let gates = world.objects.restore_progress(state, &[Role::Gate]);
        world.objects.restore_moves(state);
        self.build_walls(&mut world.objects, &gates);
        self.flow.restore(state);
        self.dye.restore(state, &self.walls);
        self.backdrop.restore(state);
        self.renderer.set_backdrop(self.flow.grid, &self.backdrop.pixels);
        self.warp.restore(state);
        if let Some(palette) = &mut self.palette {
            palette.restore(state);
        }
        self.sparks.restore(state);
        Source::restore_ages(world, state);
        self.body = state.number("body", 0.0, Limits::UNIT);
        (self.is_flooded, self.is_dissolved) = (state.flag("flooded", false), state.flag("dissolved", false));
        self.time = state.required_double("time", Limits::COUNT);
        self.is_unsettled = state.flag("unsettled", true);
    }

    fn as_instruments(&self) -> Option<&dyn Instruments> {
        Some(self)
    }

    fn as_effects(&mut self) -> Option<&mut dyn Effects> {
        Some(self)
    }
}

impl Effects for Ink {
    fn play_effect(&mut self, world: &World, frame: TransitionFrame) {
        let TransitionFrame { effect, progress, .. } = frame;
        let last = self.effect.take().filter(|run| run.frame.run == frame.run);
        let mut run = last.unwrap_or_else(|| Run::new(frame, world, &mut self.flow, &self.dye));
        run.advance(progress, &mut self.flow, &mut self.dye, &self.walls);
        self.body = match effect {
            Effect::Flood => self.body.max((6.0 * progress).min(1.0)),
            _ if progress < 1.0 => self.body,
            _ => 0.0,
        };
        self.is_flooded = effect == Effect::Flood && (self.is_flooded || progress == 1.0);
        self.is_dissolved = effect == Effect::Dissolve || (self.is_dissolved && effect != Effect::Reform);
        self.sparks.clear();
        if progress < 1.0 {
            self.effect = Some(run);
        } else if effect != Effect::Flood {
            self.flow.stop();
        }
        self.disturb(&world.objects);
    }

    fn finish_fade(&mut self) {
        if let Some(palette) = &mut self.palette {
            palette.fade(f32::INFINITY);
        }
    }

    fn recolor(&mut self, old: &[Color]) {
        self.dye.recolor(old, &self.options.common.colors);
        self.effect = None;
    }
}
