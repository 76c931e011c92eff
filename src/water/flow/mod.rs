//! Water with pressure: FLIP on a grid of 4×4-pixel cells, under the same particles, still one to a pixel.

mod apertures;
mod arrive;
mod calibration;
mod cells;
mod currents;
mod level;
mod project;
#[cfg(test)]
mod scalar_reference;
mod shade;
mod sort;
mod stillness;
mod to_grid;
mod to_particles;
mod walk;

use super::grid::{DRAIN, Grid, WATER};
use super::method::{Method, Rest, Tank};
use super::objects::Tap;
use super::options::Options;
use super::particles::Particles;
use super::picture::Picture;
use super::plumbing::{fast_forward, push_of};
use super::relocation::Relocator;
use super::simple::Simple;
use super::units::{TICK_RATE, TOP_SPEED};
use crate::geometry::Rect;
use crate::math::sine_and_cosine;
use crate::scene::{Limits, Reader};
use crate::value::Value;
use crate::world::{Objects, Role};
use arrive::Arrivals;
use cells::Cells;
use currents::Current;
use level::Leveller;
use project::{FLUID, Projection};
use shade::Shader;
use sort::Sorter;
use stillness::Stillness;
use to_grid::Gathered;
use wide::f32x4;

/// What a particle's foam, out of 255, loses in a tick.
const FOAM_FADE: u8 = 2;
/// Ticks between sorts of the list.
const SORT_PERIOD: u32 = 12;

/// What acts on the water, in pixels and ticks.
struct Forces {
    /// X and y, twice over.
    gravity: f32x4,
    /// The length of `gravity`.
    weight: f32,
    /// Along gravity, of length 1. Zero without any.
    down: [f32; 2],
    /// From a place to the neighbour that is most nearly below it.
    below: isize,
    /// The speed of a fall through a few pixels, by which the others are judged.
    slow: f32,
}

impl Forces {
    fn new(options: &Options, grid: &Grid) -> Self {
        let strength = options.gravity * grid.size.height as f32 / (TICK_RATE * TICK_RATE);
        let (x, y) = sine_and_cosine(options.gravity_angle);
        let (along, step) = if x.abs() > y.abs() { (x, 1) } else { (y, grid.stride as isize) };
        let has_weight = f32::from(strength > 0.0);
        let slow = (strength * 8.0).sqrt().max(0.1);
        Self {
            gravity: f32x4::new([x, y, x, y]) * f32x4::splat(strength),
            weight: strength,
            down: [x * has_weight, y * has_weight],
            below: if along < 0.0 { -step } else { step } * has_weight as isize,
            slow,
        }
    }
}

pub(super) struct Flow {
    stillness: Stillness,
    /// How many particles the present tick began with.
    count: usize,
    /// Ticks since the list was sorted.
    unsorted: u32,
    /// Whether `water` is up to date, as drawing leaves it. That spares the next tick from gathering the same again.
    is_gathered: bool,
    /// The pixels that have changed since the cells were last cut to fit them.
    unfitted: Rect,
    /// Present while a fill hurries by the simple rule, which is far cheaper.
    hurrying: Option<Simple>,
    sorter: Sorter,
    cells: Cells,
    water: Gathered,
    projection: Projection,
    currents: Vec<Current>,
    arrivals: Arrivals,
    leveller: Leveller,
    shader: Shader,
}

impl Flow {
    pub fn new(grid: &Grid) -> Self {
        let cells = Cells::new(grid);
        Self {
            stillness: Stillness::default(),
            count: 0,
            unsorted: 0,
            is_gathered: false,
            unfitted: grid.size.rect(),
            hurrying: None,
            sorter: Sorter::default(),
            water: Gathered::default(),
            projection: Projection::new(&cells),
            currents: vec![Current::default(); cells.size.area()],
            arrivals: Arrivals::new(),
            leveller: Leveller::default(),
            shader: Shader::default(),
            cells,
        }
    }

    fn gather(&mut self, Tank { particles, plumbing, .. }: &Tank, objects: &Objects) {
        if self.unfitted.area() > 0 {
            self.cells.fit(&particles.grid, std::mem::take(&mut self.unfitted), objects, &plumbing.drains);
        }
        if !std::mem::replace(&mut self.is_gathered, true) {
            self.water.gather(&self.cells, particles);
        }
    }

    /// A tap under water pushes it aside.
    fn make_room(&mut self, grid: &Grid, objects: &Objects) {
        for tap in objects.of(Role::Source) {
            let push = push_of(tap);
            for &place in tap.detail::<Tap>().places.iter().take_while(|_| push > 0.0) {
                let cell = self.cells.owner(place as usize);
                if grid.pixels[place as usize] & WATER != 0 && self.water.fill[cell] >= FLUID {
                    self.projection.swell(cell, push);
                }
            }
        }
    }

    fn surge(&mut self, particles: &mut Particles, relocator: &mut Relocator, forces: &Forces) {
        self.unsorted = (self.unsorted + 1) % SORT_PERIOD;
        if self.unsorted == 0 {
            self.sorter.sort(particles, &self.water);
            self.water.locate_particles(&self.cells, particles);
        }
        self.projection.project(&self.cells, &self.water, forces);
        currents::find(&mut self.currents, &self.cells, &self.water, &self.projection, forces);
        let speeds = to_particles::transfer(
            particles,
            (&self.water.positions, &self.currents),
            forces,
            &mut self.arrivals.steps,
        );
        let has_left = self.arrivals.arrive(particles, relocator);
        relocator.relocate_all(particles, 0);
        if has_left {
            particles.sweep();
        }
        self.stillness.observe(&speeds, self.count, (&self.cells, &self.water), forces);
    }

    fn settle(&mut self, particles: &mut Particles, forces: &Forces) -> bool {
        particles.halt();
        let mut foam = 0;
        for state in &mut particles.states {
            *state = state.saturating_sub(FOAM_FADE);
            foam |= *state;
        }
        self.leveller.level(particles, forces.down) || foam != 0
    }
}

impl Method for Flow {
    fn tick_rate(&self, _: &Options) -> f32 {
        TICK_RATE
    }

    #[inline(never)]
    fn advect(&mut self, tank: &mut Tank, objects: &Objects) -> bool {
        if fast_forward(objects) > 1 {
            return self.hurrying.get_or_insert_default().advect(tank, objects);
        }
        self.hurrying = None;
        let forces = Forces::new(&tank.options, &tank.particles.grid);
        self.count = tank.particles.len();
        let is_moving = if !self.stillness.is_still(&forces) && self.count > 0 {
            self.gather(tank, objects);
            self.make_room(&tank.particles.grid, objects);
            self.surge(&mut tank.particles, &mut tank.relocator, &forces);
            true
        } else {
            self.settle(&mut tank.particles, &forces)
        };
        self.is_gathered = false;
        let Particles { grid, places, draining, .. } = &mut tank.particles;
        if tank.plumbing.can_drain(objects) {
            for (index, &place) in places.iter().enumerate() {
                if grid.pixels[place as usize] & DRAIN != 0 {
                    draining.push(index as u32);
                }
            }
        }
        is_moving
    }

    fn finish_tick(&mut self, Tank { particles, .. }: &mut Tank, objects: &Objects, _: f64, is_busy: bool) -> Rest {
        if particles.len() != self.count {
            self.stillness.note_loss();
        }
        let Some(simple) = &mut self.hurrying else { return if is_busy { Rest::Restless } else { Rest::Relaxed } };
        // Here a state is foam, which the simple rule's bits are not.
        particles.keep_states(0);
        particles.halt();
        (self.stillness, self.is_gathered) = Default::default();
        // What the simple rule leaves at rest, such as one full arm of a U-tube, pressure may not.
        if !is_busy && simple.has_relaxed(particles, objects) { Rest::Provisional } else { Rest::Restless }
    }

    fn disturb(&mut self, dirty: Rect) {
        (self.stillness, self.is_gathered, self.unfitted) = (Stillness::default(), false, self.unfitted.union(dirty));
    }

    fn velocity(&self, particles: &Particles, index: usize) -> [f32; 2] {
        let [.., vx, vy] = particles.motions.as_deref().unwrap_or_default()[index].to_array();
        [vx, vy]
    }

    fn draw(&mut self, picture: &mut Picture, tank: &Tank, objects: &Objects) {
        self.gather(tank, objects);
        self.shader.draw(picture, &tank.particles, (&self.cells, &self.water), &tank.options);
    }

    fn save(&self, particles: &Particles, state: &mut Value) {
        state.set_array("motions", particles.motions.as_deref().unwrap_or_default());
        state.set_array("pressure", &self.projection.pressure);
        self.stillness.save(state);
        state.set_number("unsorted", self.unsorted.into());
    }

    fn restore(&mut self, particles: &mut Particles, state: &mut Reader) {
        let motions = particles.motions.as_deref_mut().unwrap_or_default();
        state.floats_into("motions", bytemuck::cast_slice_mut(motions), 2.0 * TOP_SPEED);
        state.floats_into("pressure", &mut self.projection.pressure, 1e12);
        self.unsorted = state.integer("unsorted", 0, Limits(0.0, 1e6));
        self.stillness = Stillness::restore(state);
    }
}
