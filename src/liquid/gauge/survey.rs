//! The free space of a gauge: where a level lies in it, and what each sealed part holds under a line.

use crate::liquid::domain::{Domain, PIXELS_PER_CELL};
use crate::liquid::options::MOST_LAYERS;
use crate::math::clamp;
use glam::Vec2;

/// The top of a stratum in one vessel, in cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    /// What should lie under it, and the length of the surface there.
    pub target: f32,
    pub surface: f32,
    /// What this stratum and those under it lack of that.
    pub lack: f32,
    /// In particles: how many are still to be added under it in this step, or if negative taken.
    pub due: f32,
}

/// A sealed region, in cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Vessel {
    /// The depths of its highest and lowest cells.
    pub top: f32,
    pub bottom: f32,
    pub mean_width: f32,
    middle: Vec2,
    /// Where it is poured into, unless the options say where.
    pub mouth: Option<Vec2>,
    /// By rank.
    pub marks: [Mark; MOST_LAYERS + 1],
}

/// Depths are in cells, along gravity as `gravityAngle` alone has it.
#[derive(Default)]
pub(super) struct Survey {
    /// What it was made for.
    pub down: Vec2,
    layout: u64,
    /// The depths of the highest and the lowest free space.
    pub top: f32,
    pub bottom: f32,
    /// For each pixel's worth of depth between them, the free pixels at it.
    areas: Vec<f32>,
    /// By region.
    pub vessels: Vec<Vessel>,
    /// The depths that the marks were last set for.
    pub lines: [f32; MOST_LAYERS + 1],
    had_bodies: bool,
}

#[inline(always)]
fn each_cell(domain: &Domain, mut visit: impl FnMut(usize, Vec2, f32)) {
    for y in 0..domain.grid.cells.height {
        for (x, cell) in
            (0..domain.grid.cells.width).zip(domain.grid.index(0, y)..).filter(|(_, cell)| domain.capacity[*cell] > 0.0)
        {
            visit(domain.regions.labels[cell] as usize, Vec2::new(x as f32, y as f32) + 0.5, domain.capacity[cell]);
        }
    }
}

impl Survey {
    /// The domain must have no bodies cut out of it.
    #[inline(never)]
    pub fn refresh(&mut self, domain: &Domain, down: Vec2) {
        if (self.down, self.layout) == (down, domain.layouts) {
            return;
        }
        (self.down, self.layout, self.lines) = (down, domain.layouts, [f32::NAN; MOST_LAYERS + 1]);
        let (lattice, origin) = (domain.grid.picture, (domain.extent() * down).min(Vec2::ZERO).element_sum());
        let Self { areas, vessels, .. } = self;
        areas.clear();
        areas.resize((domain.span(down) * PIXELS_PER_CELL) as usize + 1, 0.0);
        for pixel in (0..lattice.area()).filter(|&pixel| !domain.walls.is_solid(pixel)) {
            let centre = Vec2::new((pixel % lattice.width) as f32, (pixel / lattice.width) as f32) + 0.5;
            areas[(centre.dot(down) - origin * PIXELS_PER_CELL) as usize] += 1.0;
        }
        let first = areas.iter().position(|&area| area > 0.0).unwrap_or(0);
        areas.truncate(areas.iter().rposition(|&area| area > 0.0).unwrap_or(0) + 1);
        [self.top, self.bottom] = [first, areas.len()].map(|pixels| origin + pixels as f32 / PIXELS_PER_CELL);
        areas.drain(..first);

        vessels.clear();
        vessels.resize(domain.regions.list.len(), Vessel { top: f32::MAX, bottom: f32::MIN, ..Vessel::default() });
        each_cell(domain, |label, centre, capacity| {
            let (vessel, whole) = (&mut vessels[label], domain.regions.list[label].capacity);
            (vessel.top, vessel.bottom) = (vessel.top.min(centre.dot(down)), vessel.bottom.max(centre.dot(down)));
            vessel.mean_width = whole / (vessel.bottom - vessel.top + 1.0);
            vessel.middle += centre * (capacity / whole);
        });
        each_cell(domain, |label, centre, capacity| {
            let vessel = &mut vessels[label];
            let aside =
                |point: Vec2| (point - vessel.middle).perp_dot(down).abs() + 4.0 * (point.dot(down) - vessel.top).abs();
            if capacity > 0.9 && vessel.mouth.is_none_or(|mouth| aside(centre) < aside(mouth)) {
                vessel.mouth = Some(centre);
            }
        });
    }

    /// The depth of a level. Empty and full leave nothing in the corners.
    pub fn line(&self, level: f32, is_by_area: bool) -> f32 {
        let line = match is_by_area {
            true => self.line_over(level * self.area_under(self.top)),
            false => self.bottom + (self.top - self.bottom) * level,
        };
        line + 2.0 * (f32::from(level == 0.0) - f32::from(level == 1.0))
    }

    /// In cells, of all the vessels together.
    pub fn area_under(&self, line: f32) -> f32 {
        let pixels = (line - self.top) * PIXELS_PER_CELL;
        let parts = self.areas.iter().zip(1_u16..).map(|(area, end)| area * clamp(f32::from(end) - pixels, 0.0, 1.0));
        parts.sum::<f32>() / (PIXELS_PER_CELL * PIXELS_PER_CELL)
    }

    /// The depth that has such an area under it.
    pub fn line_over(&self, area: f32) -> f32 {
        let (mut rest, mut pixels) = (area * PIXELS_PER_CELL * PIXELS_PER_CELL, 0.0);
        for area in self.areas.iter().rev() {
            pixels += if rest > 0.0 { (rest / area).min(1.0) } else { 0.0 };
            rest -= area;
        }
        self.bottom - pixels / PIXELS_PER_CELL
    }

    /// Finds what each vessel holds under the top of a stratum, less the room that bodies take.
    #[inline(never)]
    pub fn mark(&mut self, domain: &Domain, rank: usize, line: f32) {
        if std::mem::replace(&mut self.lines[rank], line) == line {
            return;
        }
        self.vessels.iter_mut().for_each(|vessel| vessel.marks[rank] = Mark::default());
        each_cell(domain, |label, centre, capacity| {
            let (mark, under) = (&mut self.vessels[label].marks[rank], centre.dot(self.down) - line);
            mark.target += capacity * clamp(under + 0.5, 0.0, 1.0);
            mark.surface += capacity * (1.0 - under.abs()).max(0.0);
        });
    }

    /// The marks hold only while no body moves, comes or goes.
    pub fn expect_bodies(&mut self, has_bodies: bool) {
        if std::mem::replace(&mut self.had_bodies, has_bodies) || has_bodies {
            self.lines = [f32::NAN; MOST_LAYERS + 1];
        }
    }
}
