//! Reads the pressure between the cells, and adds it and the viscous stress up over a wall.

use super::Zone;
use crate::grid::{Boundary, OFFSETS};
use crate::math::clamp;
use crate::readings::Force;
use crate::scene::{Coverage, Shape};
use crate::world::{Object, Walls};
use glam::{Vec2, Vec3};

/// A fluid among walls. Points are in the grid's pixels.
pub(crate) struct Probe<'a> {
    pub boundary: &'a Boundary,
    pub walls: &'a Walls,
    /// For each cell, in heights² per second², or NaN where there is no fluid.
    pub pressure: &'a [f32],
}

/// A face that is less open than this is a sliver.
const SLIVER: f32 = 0.5;
const WAYS: [[isize; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];

fn centre_of(pixel: [usize; 2]) -> Vec2 {
    Vec2::new(pixel[0] as f32, pixel[1] as f32) + 0.5
}

impl Probe<'_> {
    fn index(&self, [x, y]: [usize; 2]) -> usize {
        y * self.walls.size.width + x
    }

    /// The pixel so many steps along a way, if it is in the picture.
    fn beside(&self, [x, y]: [usize; 2], way: [isize; 2], steps: isize) -> Option<[usize; 2]> {
        let (x, y) = (x.wrapping_add_signed(way[0] * steps), y.wrapping_add_signed(way[1] * steps));
        (x < self.walls.size.width && y < self.walls.size.height).then_some([x, y])
    }

    /// The nearest cell whose fluid a free pixel is joined to. That of its own may lie beyond a thin wall.
    fn cell_of(&self, pixel: [usize; 2]) -> Option<[usize; 2]> {
        let (grid, mut is_blocked) = (self.boundary.grid, [false; 4]);
        for steps in 0..=grid.spacing(1) as isize + 1 {
            for (way, is_blocked) in WAYS.into_iter().zip(&mut is_blocked).filter(|(_, is_blocked)| !**is_blocked) {
                let next = self.beside(pixel, way, steps).filter(|&next| !self.walls.is_solid(self.index(next)));
                *is_blocked = next.is_none();
                let is_owned = |&[x, y]: &[usize; 2]| {
                    grid.spacing(0).min(grid.spacing(1)) < 1.0 || self.boundary.faces.is_owned(x, y)
                };
                let cell = next.filter(is_owned).map(|next| grid.cell_at(centre_of(next).into()));
                if cell.is_some_and(|[x, y]| !self.pressure[grid.index(x, y)].is_nan()) {
                    return cell;
                }
            }
        }
        None
    }

    /// The same for a pixel at the edge of a wall.
    fn cell_near(&self, pixel: [usize; 2]) -> Option<[usize; 2]> {
        let around = WAYS.into_iter().filter_map(|way| self.beside(pixel, way, 1));
        [pixel].into_iter().chain(around).find_map(|next| self.cell_of(next))
    }

    /// Carries a cell's pressure on to a point by its slope, which is exact in a fluid at rest.
    #[inline(never)]
    fn extrapolate(&self, [x, y]: [usize; 2], point: Vec2) -> f32 {
        let grid = self.boundary.grid;
        let cell = grid.index(x, y);
        (0..2).fold(self.pressure[cell], |total, axis| {
            let (step, offset) = (grid.step(axis), point[axis] / grid.spacing(axis) - centre_of([x, y])[axis]);
            let slope = |face: usize| {
                let slope = self.pressure[face] - self.pressure[face - step];
                (self.boundary.open[axis][face] > 0.0 && !slope.is_nan()).then_some(slope)
            };
            let [toward, away] = if offset > 0.0 { [cell + step, cell] } else { [cell, cell + step] };
            total + offset * slope(toward).or_else(|| slope(away)).unwrap_or(0.0)
        })
    }

    /// NaN where there is no fluid.
    fn pressure_at(&self, point: [f32; 2]) -> f32 {
        let size = self.walls.size;
        let pixel = [(point[0] as usize).min(size.width - 1), (point[1] as usize).min(size.height - 1)];
        self.cell_of(pixel).map_or(f32::NAN, |cell| self.extrapolate(cell, point.into()))
    }

    /// At a point in fractions of the picture, or 0 where there is no fluid.
    pub fn sample(&self, point: [f32; 2]) -> f32 {
        let pressure = self.pressure_at(self.walls.size.to_pixels(point.map(|at| clamp(at, 0.0, 1.0))));
        if pressure.is_nan() { 0.0 } else { pressure }
    }

    pub fn mean(&self, zone: &Zone) -> f32 {
        let whole = zone.grid.spacing(0) * zone.grid.spacing(1);
        zone.mean(|patch| if patch.area >= whole { self.pressure[patch.cell] } else { self.pressure_at(patch.centre) })
    }

    /// `velocity` is on the faces, in cells per second. `viscosity` gives the dynamic one of a cell.
    #[inline(never)]
    pub fn force_on(&self, wall: &Object, velocity: &[Vec<f32>; 2], viscosity: &dyn Fn(usize) -> f32) -> Force {
        let size = self.walls.size;
        let coverage = wall.shape.coverage(size, size.rect());
        let (mut total, mut moments) = (Vec3::ZERO, Vec3::ZERO);
        let first = centre_of([coverage.rect.left, coverage.rect.top]);
        let mut push = |at: Vec2, force: Vec2| total += force.extend((at - first).perp_dot(force));
        for y in coverage.rect.rows() {
            let mut row = Vec3::ZERO;
            for (x, &cover) in coverage.rect.columns().zip(coverage.row(y)) {
                row += (centre_of([x, y]) - first).extend(1.0) * f32::from(cover);
                if self.walls.shows(wall.key, self.index([x, y])) {
                    self.add_pressure([x, y], &mut push);
                    if matches!(wall.shape, Shape::Polygon { .. })
                        && (1..255).contains(&self.walls.coverage[self.index([x, y])])
                    {
                        self.subtract_rim([x, y], &mut push);
                    }
                }
            }
            moments += row;
        }
        self.add_shear(wall, &coverage, velocity, viscosity, &mut push);
        let torque = total.z - (moments.truncate() / moments.z.max(1e-9)).perp_dot(total.truncate());
        Force { fx: total.x, fy: total.y, torque: torque / size.height as f32 }
    }

    /// The pressure acts wherever the wall's cover falls off, so an edge that cuts a pixel counts where it truly is.
    fn add_pressure(&self, pixel: [usize; 2], push: &mut dyn FnMut(Vec2, Vec2)) {
        let (cover, height) = (self.walls.coverage[self.index(pixel)], self.walls.size.height as f32);
        for outer in WAYS[..4].iter().filter_map(|&way| self.beside(pixel, way, 1)) {
            let step = cover.saturating_sub(self.walls.coverage[self.index(outer)]);
            if step > 0 {
                let (inward, at) = (centre_of(pixel) - centre_of(outer), centre_of(pixel).midpoint(centre_of(outer)));
                let pressure = self.cell_near(outer).map_or(0.0, |cell| self.extrapolate(cell, at));
                push(at, inward * (pressure * f32::from(step) / (255.0 * height)));
            }
        }
    }

    /// A polygon is drawn half a pixel larger all round, so that it has no holes. This takes back the push on that much.
    fn subtract_rim(&self, pixel: [usize; 2], push: &mut dyn FnMut(Vec2, Vec2)) {
        let (Some(cell), at) = (self.cell_near(pixel), centre_of(pixel)) else { return };
        let rise = |way: Vec2| self.extrapolate(cell, at + way / 2.0) - self.extrapolate(cell, at - way / 2.0);
        push(at, Vec2::new(rise(Vec2::X), rise(Vec2::Y)) * (0.5 / self.walls.size.height as f32));
    }

    /// The momentum that the wall takes from the faces beside it, as `Boundary::diffuse` has it.
    fn add_shear(
        &self,
        wall: &Object,
        coverage: &Coverage,
        velocity: &[Vec<f32>; 2],
        viscosity: &dyn Fn(usize) -> f32,
        push: &mut dyn FnMut(Vec2, Vec2),
    ) {
        let Boundary { grid, open, pushed, faces, .. } = self.boundary;
        let (cells, spacing) = (grid.cells_near(coverage.rect, 2.0), Vec2::new(grid.spacing(0), grid.spacing(1)));
        for (x, y) in cells.indices(grid.cells.width).map(|cell| (cell % grid.cells.width, cell / grid.cells.width)) {
            let face = grid.index(x, y);
            for (lattice, axis, side) in (0..8).map(|case| (case / 4, case / 2 % 2, case % 2)) {
                let neighbour = [face - grid.step(axis), face + grid.step(axis)][side];
                let is_joined =
                    open[lattice][neighbour] > 0.0 && !faces.barriers[lattice].is_shut(face.min(neighbour), axis);
                if open[lattice][face] == 0.0 || is_joined {
                    continue;
                }
                let middle = (Vec2::new(x as f32, y as f32) + Vec2::from(OFFSETS[lattice])) * spacing;
                let at = middle + Vec2::AXES[axis] * spacing * [-0.5, 0.5][side];
                let near = self.walls.size.rect().around(at.into(), at.into(), spacing.y);
                let pixels = near.rows().flat_map(|y| near.columns().map(move |x| [x, y]));
                let solid = pixels.filter(|&pixel| self.walls.is_solid(self.index(pixel)));
                let nearest = solid.min_by_key(|&pixel| (16.0 * centre_of(pixel).distance_squared(at)) as u32);
                if nearest.is_some_and(|pixel| self.walls.shows(wall.key, self.index(pixel))) {
                    let slip =
                        |face: usize| (velocity[lattice][face] - pushed[lattice][neighbour]) / grid.scale(lattice);
                    let (own, outer) = (open[lattice][face], 2 * face - neighbour);
                    // A sliver's velocity says little by itself, so it is merged with the face beyond it.
                    let beyond = if own < SLIVER && !faces.barriers[lattice].is_shut(face.min(outer), axis) {
                        open[lattice][outer]
                    } else {
                        0.0
                    };
                    let across = 2.0 * (own * slip(face) + beyond * slip(outer)) / ((own + beyond) * (own + beyond));
                    let shear = if axis == lattice { own * slip(face) } else { across };
                    push(at, Vec2::AXES[lattice] * (viscosity(face) * shear));
                }
            }
        }
    }
}
