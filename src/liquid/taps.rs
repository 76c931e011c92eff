//! Taps. The liquid in a tap's shape is held at its velocity, and new liquid enters at the upstream side, so a stream
//! leaves it whole.

use super::bodies::Bodies;
use super::collision::walk;
use super::domain::{DRAIN, Domain, PIXELS_PER_CELL, SIDE, SOLID};
use super::particles::{PER_CELL, Particle, jittered};
use super::smoke::Smoke;
use crate::color::Color;
use crate::dye::footprint::Footprint;
use crate::grid::OFFSETS;
use crate::scene::{Coverage, Limits, Pulse, Reader};
use crate::world::{Object, Objects, SMOKE};
use oorandom::Rand32;

/// A tap adds nothing to a cell that is this full already.
const MOST_CROWDED: f32 = 1.6;

pub(super) struct Tap {
    /// In heights² per second.
    rate: f32,
    velocity: [f32; 2],
    pub pulse: Pulse,
    duration: Option<f32>,
    /// `None` until it is laid out on the grid.
    pub nozzle: Option<Nozzle>,
}

/// In cells and seconds.
pub(super) struct Nozzle {
    /// Where the liquid enters, from one side of the stream to the other.
    mouth: Vec<[f32; 2]>,
    velocity: [f32; 2],
    /// For each axis.
    faces: [Vec<u32>; 2],
    /// Kept only for smoke.
    coverage: Coverage,
}

impl Tap {
    pub fn read(reader: &mut Reader, tap: &mut Object) {
        tap.read_shape(reader)
            .read_color(reader)
            .read_material(reader)
            .read_switch(reader)
            .read_valve(reader)
            .set_detail(Self {
                rate: reader.about("In heights² per second.").number("rate", 0.04, Limits(0.0, 100.0)),
                velocity: reader.velocity().unwrap_or_default(),
                pulse: Pulse::read(reader),
                duration: reader.duration(),
                nozzle: None,
            });
    }

    pub fn is_open(objects: &Objects, source: &Object) -> bool {
        let Self { rate, duration, .. } = *source.detail();
        objects.is_running(source)
            && rate > 0.0
            && duration.is_none_or(|duration| source.progress.tally + 1e-6 < duration.into())
    }

    /// Without a velocity of its own, it pours along `down`, or smokes against that.
    #[inline(never)]
    pub fn lay_out(source: &Object, domain: &Domain, down: [f32; 2], top_speed: f32) -> Nozzle {
        let (grid, Self { rate, velocity: [vx, vy], .. }) = (domain.grid, source.detail());
        let (scale, stated) = (grid.cells.height as f32, (vx * vx + vy * vy).sqrt());
        let ahead = if stated > 1e-6 {
            [vx / stated, vy / stated]
        } else if source.material == SMOKE {
            down.map(|part| -part)
        } else {
            down
        };
        let coverage = source.shape.coverage(grid.picture, grid.picture.rect());
        let threshold = coverage.data.iter().fold(1, |most, &cover| cover.max(most)).min(128);

        // Of each lane along the flow, first the most upstream pixel, and then the one nearest to the last of those. So
        // the mouth is as straight as the shape allows.
        let (reach, width) = ((coverage.rect.width() + coverage.rect.rows().len()) as f32, grid.picture.width);
        let mut lanes: Vec<Option<(f32, [f32; 2])>> = vec![None; 2 * reach as usize + 1];
        let lane_of = |[x, y]: [f32; 2]| {
            ((x - coverage.rect.left as f32) * ahead[1] - (y - coverage.rect.top as f32) * ahead[0] + reach) as usize
        };
        let mut line = -1e5;
        for _ in 0..2 {
            for (pixel, _) in coverage.rect.indices(width).zip(&coverage.data).filter(|(_, cover)| **cover >= threshold)
            {
                let point = [(pixel % width) as f32 + 0.5, (pixel / width) as f32 + 0.5];
                let (lane, along) = (&mut lanes[lane_of(point)], point[0] * ahead[0] + point[1] * ahead[1]);
                let is_nearer = lane.is_none_or(|(other, _)| (along - line).abs() < (other - line).abs());
                if domain.pixels[pixel] & (SOLID | DRAIN) == 0 && is_nearer {
                    *lane = Some((along, point.map(|at| at / PIXELS_PER_CELL)));
                }
            }
            line = lanes.iter().flatten().fold(line, |last, lane| last.max(lane.0));
        }
        let mut mouth: Vec<[f32; 2]> = lanes.into_iter().flatten().map(|lane| lane.1).collect();
        // A stream that is too fast for the rate to fill is narrower than the tap.
        let flux = rate * scale * scale * PIXELS_PER_CELL;
        let speed = (stated * scale).max(flux / mouth.len().max(1) as f32).min(top_speed);
        let spare = mouth.len().saturating_sub((flux / speed).ceil().max(1.0) as usize) / 2;
        mouth = mouth[spare..mouth.len() - spare].to_vec();

        let (cells, mut faces) = (grid.cells_near(coverage.rect, 1.0), [Vec::new(), Vec::new()]);
        for (axis, faces) in faces.iter_mut().enumerate() {
            for (x, y) in cells.indices(grid.cells.width).map(|cell| (cell % grid.cells.width, cell / grid.cells.width))
            {
                let middle =
                    [(x as f32 + OFFSETS[axis][0]) * PIXELS_PER_CELL, (y as f32 + OFFSETS[axis][1]) * PIXELS_PER_CELL];
                if coverage.greatest_near(middle, 1.0) >= threshold {
                    faces.push(grid.index(x, y) as u32);
                }
            }
        }
        Nozzle {
            mouth,
            velocity: ahead.map(|part| part * speed),
            faces,
            coverage: if source.material == SMOKE { coverage } else { Coverage::default() },
        }
    }

    /// Adds what is due in `dt`, as far as there is room, and says whether there was any.
    #[inline(never)]
    pub fn pour(&self, age: f64, (color, material): (u32, u8), dt: f32, inlet: &mut Inlet) -> bool {
        let Inlet { domain, bodies, mass, particles, random } = inlet;
        let (grid, Some(Nozzle { mouth, velocity, .. })) = (domain.grid, &self.nozzle) else { return false };
        let due_by = |age: f64| (age * f64::from(self.rate * grid.cells.height.pow(2) as f32 * PER_CELL)).floor();
        let due = due_by(age + f64::from(dt)) - due_by(age);
        let (mut has_room, first) = (false, random.rand_float());
        // One more than is due is only looked at, so that a slow tap knows whether it is blocked.
        let count = (due as usize).min(mouth.len() * SIDE * SIDE);
        for index in (0..=count).filter(|_| !mouth.is_empty()) {
            // The golden ratio spreads any number of them evenly across the stream.
            let start = mouth[((first + index as f32 * 0.618_034).fract() * mouth.len() as f32) as usize % mouth.len()];
            let mut particle =
                Particle::new(jittered(start, 0.4 / PIXELS_PER_CELL, random), *velocity, color, material);
            let (head_start, [x, y]) = (dt * (index as f32 + 0.5) / (count + 1) as f32, particle.position());
            particle.place([x + velocity[0] * head_start, y + velocity[1] * head_start], grid.cells);
            let ends = walk([x, y], particle.position(), |point| domain.pixels[domain.pixel_at(point)]);
            particle.place(ends.0, grid.cells);
            let cell = grid.index(ends.0[0] as usize, ends.0[1] as usize);
            let is_crowded = mass[cell] > MOST_CROWDED * domain.capacity[cell].max(1.0);
            let region = domain.regions.of(cell);
            if !is_crowded
                && region.liquid + 1.0 / PER_CELL <= region.capacity - region.taken
                && !bodies.cover(start.into())
                && domain.pixels[domain.pixel_at(start)] & SOLID == 0
            {
                has_room = true;
                if index < count {
                    domain.regions.of(cell).liquid += 1.0 / PER_CELL;
                    particles.push(particle);
                }
            }
        }
        has_room
    }

    /// Fills `rate` heights² of the air with smoke each second.
    pub fn puff(&self, smoke: &mut Smoke, domain: &Domain, color: u32, dt: f32) {
        let Some(Nozzle { coverage, .. }) = &self.nozzle else { return };
        let area = coverage.data.iter().fold(1.0, |area, &cover| area + f32::from(cover) / 255.0);
        let amount = self.rate * dt * domain.grid.picture.height.pow(2) as f32 / area;
        smoke.add(domain, Footprint::Shape(coverage), Color(color.to_le_bytes()), amount);
    }

    /// Gives whatever has any `mass` in it its velocity.
    pub fn hold(&self, velocity: &mut [Vec<f32>; 2], mass: [&[f32]; 2]) {
        for (axis, nozzle) in (0..2).zip([&self.nozzle; 2]).filter_map(|(axis, nozzle)| Some((axis, nozzle.as_ref()?)))
        {
            for face in nozzle.faces[axis].iter().map(|&face| face as usize).filter(|&face| mass[axis][face] > 0.0) {
                velocity[axis][face] = nozzle.velocity[axis];
            }
        }
    }
}

/// What a tap pours into.
pub(super) struct Inlet<'a> {
    pub domain: &'a mut Domain,
    pub bodies: &'a Bodies,
    /// In each cell.
    pub mass: &'a [f32],
    pub particles: &'a mut Vec<Particle>,
    pub random: &'a mut Rand32,
}
