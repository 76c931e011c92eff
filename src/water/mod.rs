//! Water as one particle in each pixel.

mod clock;
mod displace;
mod fields;
mod flow;
mod grid;
mod method;
mod objects;
mod options;
mod overflow;
mod particles;
mod picture;
mod plumbing;
mod relocation;
mod rule;
mod simple;
mod state;
mod sweep;
mod table;
mod units;

use crate::engine::{Engine, EngineKind, Slice};
use crate::field::Fields;
use crate::geometry::{Rect, Size};
use crate::math::lerp;
use crate::readings::Sample;
use crate::scene::Reader;
use crate::splat::Stroke;
use crate::value::Value;
use crate::world::{Capability, Change, Format, Objects, Role, Walls, World};
use clock::Activity;
use flow::Flow;
use grid::Grid;
use method::{Method, Tank};
use options::Options;
use overflow::Overflow;
use particles::{Motion, Particles};
use picture::Picture;
use plumbing::Plumbing;
use relocation::Relocator;
use simple::Simple;
use sweep::Sweep;
use table::RuleTable;

pub(crate) const KIND: EngineKind = EngineKind {
    format: Format {
        name: "water",
        capabilities: &[Capability::Walls, Capability::Color, Capability::CrispPixels, Capability::Ticks],
        default_size: Size { width: 640, height: 360 },
        read_options: |reader| Options::read(reader).common,
        restart_options: &[],
        grid: None,
        objects: objects::TYPES,
        cost: objects::cost,
        most_objects: 4096,
        most_visits: 1 << 28,
        fields: Water::list,
    },
    bytes_per_pixel: |world| if world.options(Options::read).pressure { 28 } else { 6 },
    create: Water::create,
};

struct Water {
    tank: Tank,
    method: Box<dyn Method>,
    overflow: Overflow,
    walls: Walls,
    picture: Picture,
    activity: Activity,
    /// The part of a tick that the last step left over.
    remainder: f64,
    /// Of the step under way.
    ticks_left: u32,
    /// The places of a splat.
    splashed: Vec<u32>,
}

impl Water {
    fn create(world: &World) -> Box<dyn Engine> {
        let (options, particles) = (world.options(Options::read), Particles::new(world.size, world.seed));
        let (rule, plumbing) = (RuleTable::new(particles.grid.stride, &options), Plumbing::new(world.size));
        let tank = Tank { options, particles, plumbing, relocator: Relocator::default(), rule };
        Box::new(Self {
            method: Box::new(Simple::default()),
            tank,
            overflow: Overflow::default(),
            walls: Walls::new(world.size),
            picture: Picture::new(world.size),
            activity: Activity::Moving,
            remainder: 0.0,
            ticks_left: 0,
            splashed: Vec::new(),
        })
    }

    fn size(&self) -> Size {
        self.walls.size
    }

    /// Changes to the method that the options ask for, unless the particles have its state already.
    #[inline(never)]
    fn choose_method(&mut self) {
        let Tank { particles, options, .. } = &mut self.tank;
        if particles.motions.is_some() != options.pressure {
            particles.motions = options.pressure.then(|| vec![Motion::ZERO; particles.len()]);
            particles.keep_states(0);
            self.restart_method();
        }
    }

    fn restart_method(&mut self) {
        let Tank { particles, options, .. } = &self.tank;
        self.method = if options.pressure { Box::new(Flow::new(&particles.grid)) } else { Box::new(Simple::default()) };
    }

    fn wake(&mut self) {
        self.activity = Activity::Moving;
        self.method.disturb(Rect::default());
    }

    /// Brings the walls, the drains and the edges up to date with some changes.
    #[inline(never)]
    fn lay_out(&mut self, objects: &mut Objects, changes: &[Change]) {
        let Tank { particles, plumbing, relocator, .. } = &mut self.tank;
        let (plumbed, built) =
            (plumbing.apply_changes(objects, changes, &mut particles.grid), self.walls.apply_changes(objects, changes));
        let sweep = changes.first().and_then(|change| Sweep::of(change, objects, &self.walls));
        let carried = sweep.map_or_else(Vec::new, |sweep| {
            self.overflow.go_along(&sweep, &particles.grid);
            sweep.carried(&particles.grid, &particles.places)
        });
        displace::build_walls(particles, relocator, &self.walls, built, &carried);
        self.picture.stale = self.picture.stale.union(built);
        self.method.disturb(plumbed.union(built));
        self.activity = Activity::Moving;
    }

    #[inline(never)]
    fn remove_water(&mut self) {
        let particles = &mut self.tank.particles;
        (0..particles.len()).for_each(|index| particles.remove(index));
        particles.sweep();
        self.overflow = Overflow::default();
    }
}

impl Engine for Water {
    fn configure(&mut self, world: &mut World) {
        let Tank { options, particles, rule, .. } = &mut self.tank;
        let old = std::mem::replace(options, world.options(Options::read));
        let stacked = self.overflow.0.iter_mut().map(|particle| &mut particle.color);
        options.common.recolor(&old.common, particles.colors.iter_mut().chain(stacked));
        *rule = RuleTable::new(particles.grid.stride, options);
        if old.trail != options.trail && !options.pressure {
            particles.keep_states(!rule::TRAIL);
        }
        self.choose_method();
        self.picture.stale = self.size().rect();
        self.wake();
    }

    fn apply_changes(&mut self, World { objects, .. }: &mut World, changes: &[Change]) {
        self.lay_out(objects, changes);
        for pool in
            changes.iter().filter_map(|change| objects.get(change.key)).filter(|object| object.role == Role::Pool)
        {
            self.tank.plumbing.pour(pool, &mut self.tank.particles, &self.tank.options);
        }
        // Only now at the start, so that the scene's own pools begin exactly on their pixels.
        self.choose_method();
    }

    fn resize(&mut self, World { objects, size, .. }: &mut World) {
        let tank = &mut self.tank;
        let old = std::mem::replace(&mut tank.particles.grid, Grid::new(*size));
        (tank.plumbing, tank.rule) = (Plumbing::new(*size), RuleTable::new(tank.particles.grid.stride, &tank.options));
        (self.walls, self.picture) = (Walls::new(*size), Picture::new(*size));
        self.restart_method();
        self.lay_out(objects, &objects.all_as_changes());
        displace::rescale(&mut self.tank.particles, &mut self.overflow, &mut self.tank.relocator, &old);
    }

    fn begin_step(&mut self, world: &mut World, seconds: f64) {
        self.schedule_ticks(world, seconds);
    }

    fn step_slice(&mut self, world: &mut World) -> Slice {
        let steps = self.run_next_tick(&mut world.objects);
        Slice { steps, is_last: self.ticks_left == 0 }
    }

    fn inject(&mut self, _: &World, stroke: &Stroke) {
        let (size, particles) = (self.size(), &mut self.tank.particles);
        let (path, radius) = stroke.in_pixels(size);
        // Any disc this wide holds a pixel's centre.
        let radius = radius.max(0.71);
        self.splashed.clear();
        for y in size.rect().around(path.from, path.to, radius).rows() {
            for x in path.columns_near(y, radius, size.rect()) {
                let is_under = path.distance_squared(x as f32 + 0.5, y as f32 + 0.5) <= radius * radius;
                if is_under && particles.random.rand_float() < stroke.amount {
                    self.splashed.push(particles.grid.place(x, y) as u32);
                }
            }
        }
        let velocity = stroke.velocity.map(|velocity| units::in_pixels(velocity, size));
        if let (Some(velocity), Some(motions)) = (velocity, &mut particles.motions) {
            for (&place, motion) in particles.places.iter().zip(motions) {
                let (column, row) = particles.grid.locate(place as usize);
                let distance = path.distance_squared(column as f32 - 0.5, row as f32 - 0.5) / (radius * radius);
                if distance < 1.0 {
                    let (share, motion) = (1.0 - distance * distance, motion.as_mut_array());
                    (motion[2], motion[3]) = (lerp(motion[2], velocity[0], share), lerp(motion[3], velocity[1], share));
                }
            }
        }
        particles.add_all(&self.splashed, stroke.color.pixel(), velocity.unwrap_or_default());
        self.wake();
    }

    fn render(&mut self, world: &World) -> &[u32] {
        self.picture.dry(self.size(), &self.walls, &self.tank.options);
        self.method.draw(&mut self.picture, &self.tank, &world.objects);
        &self.picture.pixels
    }

    fn sample(&self, _: &World, point: [f32; 2]) -> Sample {
        let ((x, y), Tank { particles, options, .. }) = (self.size().pixel_at(point), &self.tank);
        let place = particles.grid.place(x, y) as u32;
        let Some(index) = particles.places.iter().position(|&other| other == place) else { return Sample::default() };
        let [vx, vy] = self.method.velocity(particles, index);
        let scale = self.method.tick_rate(options) / self.size().height as f32;
        Sample { density: 1.0, vx: vx * scale, vy: vy * scale, ..Sample::default() }
    }

    fn asleep(&self, world: &World) -> bool {
        self.activity == Activity::Asleep && !world.objects.has_timer()
    }

    fn figures(&self, world: &World) -> Vec<(&'static str, f64)> {
        let particles = &self.tank.particles;
        let count = particles.len() + self.overflow.0.len();
        vec![("particles", count as f64 + world.objects.stacked()), ("lost", particles.lost)]
    }

    fn save(&self, world: &World, state: &mut Value) {
        self.write_state(&world.objects, state);
    }

    fn restore(&mut self, world: &mut World, state: &mut Reader) {
        self.read_state(&mut world.objects, state);
    }
}
