//! Puts liquid into the tank at rest, and measures how deep it stands.

use super::particles::{PER_CELL, quasirandom_offset};
use super::tank::Tank;
use glam::Vec3;

/// A cell's particles start as a face-centred cubic lattice, whose density is the same everywhere.
const SITES: [[f32; 3]; 4] = [[0.25, 0.25, 0.25], [0.75, 0.75, 0.25], [0.75, 0.25, 0.75], [0.25, 0.75, 0.75]];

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
                let aside = quasirandom_offset((x * 4 + y * 1237 + z * 45_319 + number) as u32) * 0.499 / layout.scale;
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
        self.whitewater.particles.clear();
        self.fill([Vec3::ZERO, layout.extent], &|point| {
            let [x, _, z] = layout.cell_at(point);
            point.y > 1.0 - depths[x + z * layout.cells[0]]
        });
    }
}
