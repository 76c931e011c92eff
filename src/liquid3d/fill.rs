//! Puts liquid into the tank at rest, measures it, and makes way for solids and for another grid.

use super::boundary::Boundary;
use super::flow::Flow;
use super::layout::Layout;
use super::particles::PER_CELL;
use super::solid::Solid;
use super::tank::Tank;
use glam::Vec3;

/// A cell's particles start as a face-centred cubic lattice, whose density is the same everywhere.
const SITES: [[f32; 3]; 4] = [[0.25, 0.25, 0.25], [0.75, 0.75, 0.25], [0.75, 0.25, 0.75], [0.25, 0.75, 0.75]];

/// The point with that number in a sequence that fills a cube from −0.5 to 0.5 evenly (Roberts's R3).
pub(super) fn scattered(number: u32) -> Vec3 {
    Vec3::from([0xd1b5_4a33_u32, 0xabc9_8389, 0x8cb9_2ba7].map(|step| number.wrapping_mul(step) as i32 as f32))
        / 4_294_967_296.0
}

impl Tank {
    /// Fills the part of a box where `is_wanted`, and where there is nothing yet.
    #[inline(never)]
    pub fn fill(&mut self, bounds: [Vec3; 2], is_wanted: &dyn Fn(Vec3) -> bool) {
        let (layout, mut taken, mut vacancies) =
            (self.flow.layout, vec![0_u8; self.flow.layout.length], self.vacancies());
        for cell in self.particles.iter().map(|particle| layout.index_at(particle.position)) {
            taken[cell] = taken[cell].saturating_add(1);
        }
        layout.each_cell(bounds, &mut |cell, place @ [x, y, z]| {
            for (number, site) in SITES.into_iter().enumerate() {
                // Each site stands for the half cell around it, and is tested anywhere in that, so a volume comes out true.
                let aside = scattered((x * 4 + y * 1237 + z * 45_319 + number) as u32) * 0.499 / layout.scale;
                let site = layout.corner(place) + Vec3::from(site) / layout.scale;
                let position = site + aside * 0.1;
                if vacancies > 0
                    && f32::from(taken[cell]) < PER_CELL
                    && is_wanted(site + aside)
                    && self.is_free(position)
                {
                    self.particles.push(position, Vec3::ZERO);
                    (taken[cell], vacancies) = (taken[cell] + 1, vacancies - 1);
                }
            }
        });
    }

    /// How much liquid stands in each column of cells, in heights.
    pub fn depths(&self) -> Vec<f32> {
        let (layout, [columns, _, rows]) = (&self.flow.layout, self.flow.layout.cells);
        let (mut depths, last) = (vec![0.0; columns * rows], Vec3::new(columns as f32, 1.0, rows as f32) - 1.001);
        for particle in self.particles.iter() {
            let place = (particle.position * layout.scale - 0.5).min(last).max(Vec3::ZERO);
            let (first, Vec3 { x, z, .. }) = (place.x as usize + place.z as usize * columns, place - place.floor());
            for (offset, share) in
                [(0, (1.0 - x) * (1.0 - z)), (1, x * (1.0 - z)), (columns, (1.0 - x) * z), (columns + 1, x * z)]
            {
                depths[first + offset] += share * layout.spacing() / PER_CELL;
            }
        }
        depths
    }

    /// Replaces the liquid with columns that stand on the floor.
    pub fn set_depths(&mut self, depths: &[f32]) {
        let layout = self.flow.layout;
        self.particles.truncate(0);
        self.whitewater.specks.clear();
        self.fill([Vec3::ZERO, layout.extent], &|point| {
            let [x, _, z] = layout.cell_at(point);
            point.y > 1.0 - depths[x + z * layout.cells[0]]
        });
    }

    /// Moves the particles out of a solid that has appeared among them. They are mirrored in its surface where there is
    /// room, so that they do not all land on one plane.
    #[inline(never)]
    pub fn make_way(&mut self, solid: &Solid) {
        let mut particles = std::mem::take(&mut self.particles);
        let (walls, spacing) = (&self.boundary.walls, self.flow.layout.spacing());
        self.lost += particles.revise(solid.bounds(0.0), &mut |particle| {
            let (distance, normal) = solid.distance(particle.position);
            let start = particle.position;
            let mut exits = [normal, Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y]
                .into_iter()
                .flat_map(|way| {
                    let depth = solid
                        .chord(solid.local(start), solid.axes.transpose() * way)
                        .map_or(0.0, |([_, exit], _)| exit);
                    [2.0, 1.3, 1.02].map(|times| start + way * (depth * times + 0.01 * spacing))
                });
            // It may leave the walls that it is in, but cross no other.
            let is_reachable = |end: Vec3| {
                walls
                    .iter()
                    .all(|wall| wall.contains(start) || wall.hit(start, end - start).is_none_or(|entry| entry > 1.0))
            };
            distance >= 0.0
                || exits
                    .find(|&end| self.is_free(end) && is_reachable(end))
                    .map(|end| particle.position = end)
                    .is_some()
        }) as f64;
        self.particles = particles;
    }

    /// Takes away the highest particles for which the walls have left no room.
    pub fn spill(&mut self) {
        let excess = self.particles.count().saturating_sub((self.boundary.free_volume * PER_CELL) as usize);
        if excess > 0 {
            self.particles.sort(&self.flow.layout);
            (0..self.particles.count() - excess)
                .for_each(|index| self.particles.set(index, self.particles.get(index + excess)));
            self.particles.truncate(self.particles.count() - excess);
            self.lost += excess as f64;
        }
    }

    /// Carries the liquid over to another grid, with as many particles as its volume takes there. The walls are yet to
    /// be laid on it.
    pub fn regrid(&mut self, layout: Layout) {
        self.particles.sort(&self.flow.layout);
        let (old, spread) = (std::mem::take(&mut self.particles), 0.7 / self.flow.layout.scale);
        let ratio = f64::from(self.flow.layout.cell_volume() / layout.cell_volume());
        for number in 0..(old.count() as f64 * ratio + 0.5) as usize {
            let parent = old.get((((number as f64 + 0.5) / ratio) as usize).min(old.count() - 1));
            let aside = if ratio > 1.0 { scattered(number as u32) * spread } else { Vec3::ZERO };
            let is_free = self.is_free(parent.position + aside);
            self.particles.push(parent.position + aside * f32::from(is_free), parent.velocity);
        }
        (self.flow, self.boundary) = (Flow::new(layout), Boundary::new(&layout, Vec::new()));
    }
}
