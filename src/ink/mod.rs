//! Smoke, ink and fire: stable fluids, with a coarse velocity field under colour at the picture's full resolution.

mod barriers;
mod dye;
mod flow;
mod footprint;
mod line;
mod objects;
mod options;
mod render;
mod source;
mod upsample;

use crate::engine::{Edit, Engine, EngineKind, Field, FieldData, Sample};
use crate::error::Result;
use crate::geometry::Size;
use crate::math::clamp;
use crate::scene::{CommonOptions, Limits, Progress, Reader, Scene, Shape, Walls, read_options};
use crate::splat::Stroke;
use crate::value::Value;
use dye::Dye;
use flow::{Flow, Grid};
use footprint::Footprint;
use objects::Objects;
use options::Options;
use render::Renderer;

pub(crate) const KIND: EngineKind = EngineKind {
    name: "ink",
    default_size: Size { width: 1024, height: 576 },
    read_options: |reader| drop(Options::read(reader)),
    restart_options: &[],
    fields: &["walls", "density", "color", "u", "v"],
    create: |scene| Ok(Box::new(Ink::new(scene)?)),
};

const LONGEST_STEP: f64 = 1.0 / 30.0;
/// In heights per second. A wall that jumps far has been put elsewhere, and should not blast the fluid.
const FASTEST_WALL: f32 = 4.0;

struct Ink {
    options: Options,
    seed: u32,
    /// As the scene states them, to be read again at another size.
    stated_objects: Vec<Value>,
    objects: Objects,
    walls: Walls,
    flow: Flow,
    dye: Dye,
    renderer: Renderer,
    time: f64,
    /// Whether a drain or a picture may still have ink to change.
    is_unsettled: bool,
}

impl Ink {
    fn new(scene: &Scene) -> Result<Self> {
        let options = read_options(&scene.options, Options::read)?;
        let objects = Objects::read(&scene.objects, scene.size, scene.seed)?;
        let grid = Grid::new(scene.size, options.resolution);
        let mut ink = Self {
            seed: scene.seed,
            stated_objects: scene.objects.clone(),
            walls: Walls::new(scene.size),
            flow: Flow::new(grid, objects.edges),
            dye: Dye::new(scene.size, grid.cells),
            renderer: Renderer::new(grid),
            time: 0.0,
            is_unsettled: false,
            options,
            objects,
        };
        ink.build_walls([0.0; 2]);
        ink.paint_new_pictures();
        Ok(ink)
    }

    /// Brings everything in line with the objects' layers and edges. `shift` is how far a wall has just moved.
    fn build_walls(&mut self, shift: [f32; 2]) {
        let dirty = self.walls.set(self.objects.layers());
        self.flow.set_bounds(self.objects.edges, &self.walls, dirty);
        if dirty.area() > 0 {
            self.dye.set_walls(&self.walls, dirty, self.dye.size.to_pixels(shift));
        }
    }

    fn paint_new_pictures(&mut self) {
        for picture in &mut self.objects.pictures {
            if picture.draw(self.dye.size) {
                self.dye.approach(&picture.pixels, picture.rect, 1.0, &self.walls);
            }
        }
    }

    /// Moves the flow to a new grid. The walls must be drawn at its picture's size, or be empty.
    fn regrid(&mut self, grid: Grid) {
        let mut flow = Flow::new(grid, self.objects.edges);
        if !self.walls.layers().is_empty() {
            flow.set_bounds(self.objects.edges, &self.walls, grid.picture.rect());
        }
        flow.resample(&self.flow);
        self.flow = flow;
        self.dye.set_cells(grid.cells);
        self.renderer = Renderer::new(grid);
    }

    /// Gives the walls that have been moved the velocity that takes them that far in `seconds`.
    fn set_walls_moving(&mut self, seconds: f32) -> bool {
        let size = self.dye.size;
        let mut any = false;
        for (wall, moved) in
            self.objects.walls.iter().zip(&mut self.objects.moves).filter(|(_, moved)| **moved != [0.0; 2])
        {
            let pixels = size.to_pixels(std::mem::take(moved));
            let velocity =
                pixels.map(|pixels| clamp(pixels / (size.height as f32 * seconds), -FASTEST_WALL, FASTEST_WALL));
            self.flow.move_wall(&wall.shape.coverage(size, size.rect()), velocity);
            any = true;
        }
        any
    }

    fn advance(&mut self, seconds: f64) {
        let dt = seconds as f32;
        if self.objects.gates.iter_mut().flatten().fold(false, |opened, gate| gate.run_timer(seconds) | opened) {
            self.build_walls([0.0; 2]);
        }
        let options = &self.options;
        for source in &self.objects.sources {
            source.stir(&mut self.flow, options.buoyancy != 0.0, self.time, dt);
        }
        self.flow.step(options, dt);

        if !self.dye.is_empty() && (self.flow.is_moving || options.density_fade > 0.0) {
            self.dye.carry(&self.flow, &self.walls, dt, libm::expf(-options.density_fade * dt));
        }
        for source in &self.objects.sources {
            source.pour(&mut self.dye, &self.walls, &options.common.colors, self.time, dt);
        }
        if options.diffusion > 0.0 {
            let height = self.dye.size.height as f32;
            self.dye.diffuse(options.diffusion * dt * height * height);
        }
        self.is_unsettled = false;
        for (coverage, rate) in &self.objects.drains {
            self.is_unsettled |= self.dye.drain(Footprint::Shape(coverage), &self.walls, 1.0 - libm::expf(-rate * dt));
        }
        for picture in self.objects.pictures.iter().filter(|picture| picture.restore > 0.0) {
            self.is_unsettled |=
                self.dye.approach(&picture.pixels, picture.rect, 1.0 - libm::expf(-picture.restore * dt), &self.walls);
        }
        self.time += seconds;
    }

    fn disturb(&mut self) {
        self.is_unsettled =
            !self.objects.drains.is_empty() || self.objects.pictures.iter().any(|picture| picture.restore > 0.0);
    }
}

impl Engine for Ink {
    fn common(&self) -> &CommonOptions {
        &self.options.common
    }

    fn configure(&mut self, options: &Value) -> Result<()> {
        self.options = read_options(options, Options::read)?;
        let grid = Grid::new(self.dye.size, self.options.resolution);
        if grid != self.flow.grid {
            self.regrid(grid);
        }
        Ok(())
    }

    fn set_objects(&mut self, list: &[Value], edit: Edit) -> Result<()> {
        let mut objects = Objects::read(list, self.dye.size, self.seed)?;
        let shift = objects.follow(&self.objects, edit);
        objects.keep_pictures(&mut self.objects);
        (self.objects, self.stated_objects) = (objects, list.to_vec());
        self.build_walls(shift);
        self.paint_new_pictures();
        self.disturb();
        Ok(())
    }

    fn step(&mut self, seconds: f64) -> u32 {
        // The allowance keeps 0.1 s at three steps, though its double is a hair over three thirtieths.
        let steps = (seconds / LONGEST_STEP - 1e-6).ceil() as u32;
        if steps == 0 {
            return 0;
        }
        let walls_move = self.set_walls_moving(seconds as f32);
        for _ in 0..steps {
            self.advance(seconds / f64::from(steps));
        }
        if walls_move {
            self.flow.stop_walls();
        }
        steps
    }

    fn inject(&mut self, stroke: &Stroke) {
        let (path, radius) = stroke.in_pixels(self.dye.size);
        let footprint = Footprint::Swept(path, radius);
        if stroke.amount > 0.0 {
            self.dye.add(footprint, &self.walls, stroke.color, stroke.amount);
            if self.options.buoyancy != 0.0 {
                self.flow.warm(footprint, 1.0, stroke.amount);
            }
        }
        if let Some(velocity) = stroke.velocity {
            self.flow.stir(footprint, velocity, 1.0);
        }
        self.disturb();
    }

    fn press(&mut self, point: [f32; 2]) -> bool {
        let Objects { walls, gates, .. } = &mut self.objects;
        let shape_of = |index: usize| gates[index].map(|_| &walls[index].shape);
        let pressed = Shape::pressed(walls.len(), &shape_of, point, self.dye.size);
        let Some(gate) = pressed.and_then(|index| gates[index].as_mut()) else { return false };
        gate.press();
        self.build_walls([0.0; 2]);
        true
    }

    fn render(&mut self) -> &[u32] {
        self.renderer.draw(&self.dye, &self.flow, &self.walls, &self.options)
    }

    fn sample(&self, point: [f32; 2]) -> Sample {
        let [vx, vy] = self.flow.velocity_at(point);
        Sample { density: self.dye.density_at(point), vx, vy }
    }

    fn resize(&mut self, size: Size) -> Result<()> {
        let mut objects = Objects::read(&self.stated_objects, size, self.seed)?;
        objects.follow(&self.objects, Edit::NONE);
        self.objects = objects;
        let grid = Grid::new(size, self.options.resolution);
        let old = std::mem::replace(&mut self.dye, Dye::new(size, grid.cells));
        self.walls = Walls::new(size);
        self.regrid(grid);
        self.build_walls([0.0; 2]);
        self.dye.resample(&old);
        for picture in &mut self.objects.pictures {
            picture.draw(size);
            // Nothing has stirred it yet, so it can be drawn afresh and stay sharp.
            if !self.flow.has_ever_moved() && self.options.density_fade == 0.0 {
                self.dye.approach(&picture.pixels, picture.rect, 1.0, &self.walls);
            }
        }
        self.disturb();
        Ok(())
    }

    fn field(&self, name: &str) -> Field {
        match name {
            "walls" => Field::bytes(self.dye.size, self.walls.solid_field()),
            "density" => Field::floats(self.dye.size, self.dye.densities()),
            "color" => Field::bytes(self.dye.size, self.dye.colors()),
            _ => Field::floats(self.flow.grid.cells, self.flow.centred(usize::from(name == "v"))),
        }
    }

    fn set_field(&mut self, name: &str, data: &FieldData) -> Result<()> {
        match name {
            "density" => {
                data.floats().iter().try_for_each(|&density| Limits::UNIT.check("each density", density.into()))?;
                self.dye.set_densities(data.floats(), self.options.common.colors[0], &self.walls);
            }
            "color" => self.dye.set_colors(data.bytes(), &self.walls),
            _ => return Err(Field::read_only(name)),
        }
        self.disturb();
        Ok(())
    }

    fn walls(&self) -> Option<&Walls> {
        Some(&self.walls)
    }

    fn asleep(&self) -> bool {
        let ink_changes = !self.dye.is_empty() && (self.options.density_fade > 0.0 || self.options.diffusion > 0.0);
        let objects_act = self.objects.sources.iter().any(|source| source.is_running(self.time))
            || self.objects.gates.iter().flatten().any(Progress::has_timer)
            || self.objects.moves.iter().any(|&moved| moved != [0.0; 2]);
        !(ink_changes || objects_act || self.is_unsettled || self.flow.is_lively())
    }

    fn figures(&self) -> Vec<(&'static str, f64)> {
        let convergence = self.flow.convergence;
        vec![("divergence", convergence.residual.into()), ("iterations", convergence.iterations.into())]
    }

    fn save(&self, state: &mut Value) {
        self.objects.save(state);
        self.flow.save(state);
        self.dye.save(state);
        state.set_number("time", self.time);
        state.set("unsettled", Value::Bool(self.is_unsettled));
    }

    fn restore(&mut self, state: &mut Reader) {
        self.objects.restore(state);
        self.build_walls([0.0; 2]);
        self.flow.restore(state);
        self.dye.restore(state, &self.walls);
        self.time = state.required_double("time", Limits::COUNT);
        self.is_unsettled = state.flag("unsettled", true);
    }
}
