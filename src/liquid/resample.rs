//! Moves the liquid to another grid.
//!
//! It is stretched with the picture. Round walls are not, so each sealed space is kept as full as it was, and what would land
//! outside its space is put back in. Nothing is then spilt or crushed, and the way back restores the volume.

use super::blend::Probe;
use super::domain::Domain;
use super::particles::{Particle, jittered};
use super::tank::Tank;
use glam::Vec2;

/// How many places are tried for a particle that has landed outside its space: the first half at its own
/// height, and then beside the last that found room.
const TRIES: usize = 256;

/// A region of either grid.
#[derive(Clone, Copy, Default)]
struct Match {
    /// The region of the other grid that overlaps it best, and the share of the smaller of them that does.
    other: usize,
    overlap: f32,
    /// Regions that have parted or joined share this, which is one of the new grid's.
    space: usize,
}

/// For each region of the old grid, and of the new one.
fn match_regions(old: &Domain, new: &Domain, scale: Vec2) -> [Vec<Match>; 2] {
    let mut matches = [old, new].map(|domain| vec![Match::default(); domain.regions.list.len()]);
    // For each old region: the new ones that it overlaps, and by how many of their cells.
    let mut overlaps = vec![Vec::<(usize, f32)>::new(); matches[0].len()];
    for cell in 0..new.grid.cells.area() {
        let centre = Vec2::new((cell % new.grid.cells.width) as f32, (cell / new.grid.cells.width) as f32) + 0.5;
        let (list, to) = (&mut overlaps[old.region_at(centre / scale)], new.region_at(centre));
        match list.iter_mut().rfind(|overlap| overlap.0 == to) {
            Some(overlap) => overlap.1 += 1.0,
            None => list.push((to, 1.0)),
        }
    }
    for (from, list) in overlaps.iter().enumerate().skip(1) {
        for &(to, cells) in list.iter().filter(|overlap| overlap.0 != 0) {
            let smaller = new.regions.list[to].capacity.min(old.regions.list[from].capacity * scale.x * scale.y);
            for (side, own, other) in [(0, from, to), (1, to, from)] {
                if cells / smaller > matches[side][own].overlap {
                    matches[side][own] = Match { other, overlap: cells / smaller, space: 0 };
                }
            }
        }
    }
    let [from, to] = &mut matches;
    to.iter_mut().for_each(|region| region.space = from[region.other].other);
    from.iter_mut().for_each(|region| region.space = to[region.other].space);
    matches
}

/// Beside a thin wall, a particle's own cell may belong to the other side.
#[inline(never)]
fn region_of(particle: &Particle, domain: &Domain) -> usize {
    domain.regions.labels[Probe::at(particle, domain).nearest()] as usize
}

impl Tank {
    /// Takes over the liquid of a tank on another grid. Both domains must be fresh.
    #[inline(never)]
    pub fn resample(&mut self, old: &Self) {
        let Self { domain, particles, random, .. } = self;
        let size = Vec2::from(domain.grid.cells.to_pixels([1.0; 2]));
        let scale = size / Vec2::from(old.domain.grid.cells.to_pixels([1.0; 2]));
        let matches @ [from, to] = &match_regions(&old.domain, domain, scale);
        // For each space: its capacity on either grid, the part of a particle that it is owed, and where it took the last.
        let mut spaces = vec![([0.0, 0.0, 0.5], None); to.len()];
        for (side, regions) in [&old.domain.regions, &domain.regions].into_iter().enumerate() {
            regions
                .list
                .iter()
                .zip(&matches[side])
                .for_each(|(region, own)| spaces[own.space].0[side] += f64::from(region.capacity));
        }
        // Copies are spread over the space that the one stood for.
        let (spread, mut lost) = (0.25 * (1.0 - 1.0 / scale.max_element()).max(0.0), old.lost);
        for particle in old.particles.iter().chain(&old.swept) {
            let space = from[region_of(particle, &old.domain)].space;
            let ([before, after, owed], last) = &mut spaces[space];
            *owed += if space == 0 { f64::from(scale.x * scale.y) } else { *after / *before };
            for _ in 0..*owed as usize {
                let mut copy = Particle { motion: particle.motion * scale.y, ..*particle };
                let mut point = Vec2::from(jittered(particle.position(), spread, random)) * scale;
                let has_place = (0..TRIES).any(|tries| {
                    copy.place(point.into(), domain.grid.cells);
                    point = match last.filter(|_| tries >= TRIES / 2) {
                        Some(last) => jittered(last, 0.5, random).into(),
                        None if tries < TRIES / 2 => Vec2::new(random.rand_float() * size.x, point.y),
                        None => Vec2::new(random.rand_float(), random.rand_float()) * size,
                    };
                    !domain.walls.is_solid(domain.pixel_at(copy.position()))
                        && (space == 0 || to[region_of(&copy, domain)].space == space)
                });
                particles.extend(has_place.then_some(copy));
                *last = has_place.then_some(copy.position()).or(*last);
                lost += f64::from(!has_place);
            }
            *owed = owed.fract();
        }
        (self.greatest_speed, self.to_grid.materials) = (old.greatest_speed * scale.y, old.to_grid.materials);
        (self.lost, self.time, self.acceleration, self.heat.is_about) =
            (lost, old.time, old.acceleration, old.heat.is_about);
    }
}
