//! The picture of the liquid.
//!
//! The particles are blurred into smooth fields on a lattice (`surface.rs`), which give each node its colour and its
//! distance from the outline (`shade.rs`). Pixels blend those (`raster.rs`), so the outline is sharp at any size.

mod bodies;
mod bubbles;
mod cover;
mod drink;
mod ghost_particles;
mod interior;
mod jets;
mod joints;
mod lattice;
mod layers;
mod look;
mod raster;
mod shade;
mod smoke;
mod still;
mod surface;
mod view;
mod whitewater;

use super::bodies::Body;
use super::drink::{Bubble, Drink};
use super::gauge::Gauge;
use super::jet::Slug;
use super::options::Options;
use super::readings::Readings;
use super::still_line::StillLine;
use super::strata::FOAM;
use super::tank::Tank;
use crate::backdrop::Backdrop;
use crate::geometry::{Rect, Size};
use crate::grid::Grid;
use crate::legend::Legend;
use crate::paint::{Behind, draw_walls};
use crate::view::{View, draw_arrows, measure};
use crate::world::{Change, Objects, Role, Walls};
use bodies::{Immersion, Sprite};
use glam::Vec2;
use lattice::Lattice;
use look::Look;
use raster::Raster;
use shade::Nodes;
use still::Still;
use surface::Surface;
use view::ViewPainter;
use wide::f32x4;

/// The speed of the key to the arrows.
const TYPICAL_SPEED: (f32, &str) = (0.5, "0.5 H/S");

/// What there is to draw.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    tank: &'a Tank,
    options: &'a Options,
    still_line: &'a StillLine,
    slugs: &'a [Slug],
    bubbles: &'a [Bubble],
}

impl<'a> Subject<'a> {
    pub fn of(tank: &'a Tank, options: &'a Options, gauge: &'a Gauge, drink: &'a Drink) -> Self {
        Self { tank, options, still_line: &gauge.still_line, slugs: &gauge.jets.0, bubbles: &drink.fizz.bubbles }
    }

    /// In cells: how far from its place a body is shown, as it rides a gauge's wave.
    pub fn heave_of(&self, body: &Body) -> Vec2 {
        let (line, [low, high]) = (self.still_line, body.bounds(0.5));
        let is_afloat = line.at(low).0 * line.at(high).0 < 0.0;
        if is_afloat && !body.is_tied { line.heave(body.state.centre) } else { Vec2::ZERO }
    }
}

/// Everything that is worked out for a picture.
struct Painter {
    lattice: Lattice,
    has_stale_walls: bool,
    /// Whether the surface and the nodes are still those of the particles. Only a wave or a bubble has then moved.
    is_shaded: bool,
    /// The liquid alone as it was last drawn from those, and whether drops or froth lie on it.
    kept: Vec<u32>,
    is_speckled: bool,
    still: Still,
    surface: Surface,
    nodes: Nodes,
    raster: Raster,
    smoke_row: Vec<f32x4>,
    frame: Vec<u32>,
}

impl Painter {
    fn new(grid: Grid) -> Self {
        let (is_shaded, kept, is_speckled, still, surface, nodes, raster, smoke_row, frame) = Default::default();
        Self {
            lattice: Lattice::new(grid.cells),
            has_stale_walls: true,
            is_shaded,
            kept,
            is_speckled,
            still,
            surface,
            nodes,
            raster,
            smoke_row,
            frame,
        }
    }

    fn paint(&mut self, subject @ Subject { tank, .. }: Subject, size: Size, look: Look, behind: Behind) {
        let Self { lattice, still, surface, nodes, frame, .. } = self;
        if std::mem::take(&mut self.has_stale_walls) {
            lattice.fit(&tank.domain);
        }
        if look.glass > 0.0 && lattice.across.is_empty() {
            lattice.find_across();
        }
        frame.resize(size.area(), 0);
        let is_fresh = !std::mem::replace(&mut self.is_shaded, true);
        if is_fresh {
            surface.find(lattice, [&tank.particles, &tank.swept], &tank.bodies.list, look);
            surface.trace_light(lattice);
            nodes.shade(lattice, surface, look, !behind.backdrop.is_empty());
        }
        let is_still = look.still_line.weight > 0.0 && surface.census.present != 0;
        let is_kept = !is_fresh && self.kept.len() == frame.len();
        let mut rows = 0..usize::MAX;
        if is_kept {
            frame.copy_from_slice(&self.kept);
            if !is_still || bytemuck::bytes_of(&still.line) == bytemuck::bytes_of(&look.still_line) {
                return;
            }
        }
        if is_still {
            still.prepare(subject, look);
            if is_kept && !self.is_speckled {
                rows = still.moving_rows();
            }
            nodes.straighten(lattice, still, is_fresh);
        }
        self.raster.draw(
            (frame, size, rows.clone()),
            lattice,
            nodes,
            surface,
            is_still.then_some(still),
            behind,
            look.shading,
        );
        if rows.end == usize::MAX {
            self.is_speckled = whitewater::draw(frame, size, lattice, surface, &tank.particles, look);
            if surface.census.present >> FOAM & 1 == 1 && look.shading > 0.0 {
                drink::draw_froth(frame, size, subject, surface, &Immersion { lattice, edge: &nodes.edge });
                self.is_speckled = true;
            }
        }
        // A picture that is drawn once from its particles is not worth a copy.
        self.kept.clear();
        self.kept.extend_from_slice(if is_fresh { &[] } else { frame });
    }
}

pub(super) struct Picture {
    pub size: Size,
    /// At the picture's size. The liquid itself meets the domain's.
    pub walls: Walls,
    pub backdrop: Backdrop,
    /// One for each body, in the same order.
    sprites: Vec<Sprite>,
    painter: Painter,
    /// Made when a view is first drawn.
    view: Option<ViewPainter>,
    legend: Legend,
}

impl Picture {
    pub fn new(size: Size, grid: Grid) -> Self {
        Self {
            size,
            walls: Walls::for_show(size),
            backdrop: Backdrop::new(size),
            sprites: Vec::new(),
            painter: Painter::new(grid),
            view: None,
            legend: Legend::default(),
        }
    }

    /// One with the same backdrop, stretched, and no walls yet.
    pub fn resized(&self, size: Size, grid: Grid) -> Self {
        Self { backdrop: self.backdrop.resized(size), ..Self::new(size, grid) }
    }

    /// The particles or the options have changed.
    pub fn outdate(&mut self) {
        self.painter.is_shaded = false;
    }

    /// `dirty` is what the same changes have touched of the domain.
    pub fn apply_changes(&mut self, objects: &Objects, changes: &[Change], dirty: Rect) {
        self.walls.apply_changes(objects, changes);
        self.painter.has_stale_walls |= dirty.area() > 0;
        for change in changes.iter().filter(|change| change.concerns(Role::Body, objects)) {
            self.sprites.retain(|sprite| sprite.key != change.key);
            if let Some(body) = objects.get(change.key).filter(|object| object.role == Role::Body) {
                self.sprites
                    .insert(self.sprites.partition_point(|sprite| sprite.key < body.key), Sprite::new(body, self.size));
            }
        }
    }

    pub fn draw(&mut self, subject @ Subject { tank, options, .. }: Subject, readings: &Readings) -> &[u32] {
        let (size, grid, views) = (self.size, tank.domain.grid, options.views);
        // The pressure's range is that under three quarters of the picture's height of water.
        let scale = views.scale([2.0, (0.75 * options.gravity.strength).max(1.0), 40.0]);
        let plain = Look { materials: &tank.materials.rows, still_line: *subject.still_line, ..Look::default() };
        let (look, behind) = match scale {
            Some(_) => (Look { mask: Some(u64::MAX), ..plain }, Behind::default()),
            None => {
                let Options { shading, foam, refraction, glass, .. } = *options;
                let behind = Behind::new(options.common.background, &self.backdrop.pixels);
                (Look { shading, foam, refraction, glass: glass * shading, ..plain }, behind)
            }
        };
        self.painter.paint(subject, size, look, behind);
        let Painter { lattice, nodes, frame, smoke_row, .. } = &mut self.painter;
        let (immersion, down) = (&Immersion { lattice, edge: &nodes.edge }, tank.down(options));
        if let Some(scale) = scale {
            jets::draw(frame, size, subject, (immersion, &self.walls.coverage), look);
            let painter = self.view.get_or_insert_with(|| ViewPainter::new(size, grid));
            let cells = match views.view {
                View::Pressure => Some(readings.pressures(tank, options)),
                View::Temperature => Some(readings.temperatures(tank)),
                View::Color | View::Speed | View::Vorticity => None,
            };
            measure(
                views.view,
                grid,
                &tank.flow.velocity,
                cells.as_deref().map_or(&[], |cells| cells),
                &mut painter.values,
            );
            painter.draw(frame, size, grid, scale);
        } else {
            drink::draw_fizz(frame, size, subject, immersion);
            tank.smoke.dye.as_ref().inspect(|dye| smoke::draw(frame, size, dye, immersion, smoke_row));
        }
        joints::draw(frame, size, tank, down, false);
        for (sprite, body) in self.sprites.iter().zip(&tank.bodies.list) {
            sprite.draw(frame, (body, subject.heave_of(body)), (size, grid.cells), immersion, look.shading);
        }
        draw_walls(frame, &self.walls, behind, options.common.wall_color);
        joints::draw(frame, size, tank, down, true);
        if scale.is_none() {
            jets::draw(frame, size, subject, (immersion, &self.walls.coverage), look);
        }
        if views.arrows {
            let velocity_at = |point: [f32; 2]| {
                let [x, y] = grid.cells.to_pixels(point);
                let is_wet = immersion.at(f32x4::splat(2.0 * x), 2.0 * y).to_array()[0] > 0.0
                    && !tank.bodies.cover(Vec2::new(x, y));
                [0, 1]
                    .map(|axis| grid.sample(&tank.flow.velocity[axis], axis, point) * f32::from(is_wet) / tank.scale())
            };
            draw_arrows(frame, &self.walls, &velocity_at, TYPICAL_SPEED);
        }
        scale.inspect(|&scale| self.legend.draw(frame, size, scale, &|share| view::color_at(scale, share)));
        frame
    }

    /// How much of each pixel a material covers as it is drawn, or all of them do.
    pub fn outline(&self, subject @ Subject { tank, .. }: Subject, material: Option<u8>) -> Vec<f32> {
        let mut painter = Painter::new(tank.domain.grid);
        // Every layer of a gauge is water, and a head is no liquid.
        let of_water = 1 | u64::MAX << (FOAM + 1);
        let mask = material.map_or(!(1 << FOAM), |material| if material == 0 { of_water } else { 1 << material });
        let look = Look {
            materials: &tank.materials.rows,
            mask: Some(mask),
            still_line: *subject.still_line,
            ..Look::default()
        };
        painter.paint(subject, self.size, look, Behind::default());
        let Painter { lattice, nodes, frame, .. } = &mut painter;
        let immersion = &Immersion { lattice, edge: &nodes.edge };
        jets::draw(frame, self.size, subject, (immersion, &self.walls.coverage), look);
        for (sprite, body) in self.sprites.iter().zip(&tank.bodies.list) {
            sprite.erase(frame, (body, subject.heave_of(body)), (self.size, tank.domain.grid.cells));
        }
        let shown = |(&pixel, &wall): (&u32, &u8)| ((pixel >> 24) * u32::from(255 - wall)) as f32 / (255.0 * 255.0);
        frame.iter().zip(&self.walls.coverage).map(shown).collect()
    }
}
