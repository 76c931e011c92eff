//! Bodies on the grid: the share of each face and cell that they take from the fluids, for the length of a step.
//!
//! A gap of under a cell holds too few particles to tell what is in it. So it is taken to be wet below the waterline,
//! and fluid seeps along it against a drag. Without that, a box on the floor would stick like a sucker. A body on a hinge or a
//! slider is a part of a machine, such as a valve or a piston, and seals.

use super::Bodies;
use super::body::{Body, lever};
use crate::geometry::Rect;
use crate::grid::{Grid, OFFSETS};
use crate::liquid::domain::{Domain, SIDE};
use crate::liquid::particles_to_grid::ParticlesToGrid;
use crate::math::clamp;
use bytemuck::cast_slice;
use glam::{Vec2, Vec3};
use wide::f32x4;

/// The share of a face along a shut gap that stays open.
const SEEPAGE: f32 = 0.35;
/// The share of its speed that fluid in a narrow gap loses per second, and for each cell that it goes.
const GAP_DRAG: [f32; 2] = [3.0, 0.3];
/// In cells: a narrower gap between a wall and a body on a hinge or a slider is shut.
const SEATED: f32 = 0.6;
const NOBODY: Neighbour = Neighbour { distance: 9.0, body: u32::MAX };

/// For each axis and face.
type Pair = [Vec<f32>; 2];

#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub distance: f32,
    pub body: u32,
}

/// A face that a body covers some of.
pub(in crate::liquid) struct Face {
    pub axis: usize,
    pub index: usize,
    pub body: usize,
    pub share: f32,
    /// Its dot product with the body's motion is the body's velocity across the face.
    pub lever: Vec3,
    /// From 0 to 1: how much it is part of a narrow gap.
    narrowness: f32,
}

#[derive(Default)]
pub(in crate::liquid) struct Footprint {
    pub faces: Vec<Face>,
    /// For each cell, the two nearest bodies.
    pub(super) nearest: Vec<[Neighbour; 2]>,
    /// The cells that any body is near.
    pub(super) cells: Vec<u32>,
    /// Those in a narrow gap, with how narrow it is.
    gaps: Vec<(usize, f32)>,
    /// For each body: the volume under its waterline that it covers and that the faces do not give it, as the lever of a
    /// push along each axis. Seepage, a wall or another body's padding has that.
    pub(super) shortfalls: Vec<[Vec3; 2]>,
    /// The faces' open shares, the links and the capacities as they are without bodies.
    pub bare: [Vec<f32>; 5],
    /// For each axis: for each body in turn, the distances of the faces near it, in rows of whole vectors.
    distances: [Vec<f32x4>; 2],
    narrowness: Vec<f32>,
    /// For each cell: whether two bodies that slide over each other are both there.
    is_crossing: Vec<bool>,
}

fn cut_arrays(domain: &mut Domain) -> [&mut Vec<f32>; 5] {
    let ([u_open, v_open], [u_links, v_links]) = (&mut domain.boundary.open, &mut domain.links);
    [u_open, v_open, u_links, v_links, &mut domain.capacity]
}

fn place(lattice: usize, x: usize, y: usize) -> Vec2 {
    Vec2::new(x as f32, y as f32) + Vec2::from(OFFSETS[lattice])
}

pub(super) fn centre_of(grid: Grid, cell: usize) -> Vec2 {
    let from_first = cell - grid.index(0, 0);
    place(2, from_first % grid.stride, from_first / grid.stride)
}

impl Bodies {
    /// Cuts the bodies out of the domain, until `lift`.
    #[inline(never)]
    pub fn stamp(&mut self, domain: &mut Domain, dt: f32) {
        let (grid, Self { list, footprint, statics, joints, .. }) = (domain.grid, self);
        cut_arrays(domain).into_iter().zip(&mut footprint.bare).for_each(|(values, bare)| bare.clone_from(values));
        let Footprint { faces, nearest, cells, gaps, shortfalls, bare, distances, narrowness, is_crossing } = footprint;
        nearest.resize(grid.padded().area(), [NOBODY; 2]);
        narrowness.resize(nearest.len(), 0.0);
        is_crossing.resize(nearest.len(), false);
        for cell in cells.drain(..).map(|cell| cell as usize) {
            (nearest[cell], narrowness[cell], is_crossing[cell]) = ([NOBODY; 2], 0.0, false);
        }
        // A trapped body is a ghost, or it would push whatever it overlaps along.
        let near = |body: &Body| body.samples_near(grid.cells, 1.0, 1.0 + (body.speed() * dt).min(2.0));
        let bodies = || list.iter().enumerate().filter(|(_, body)| !body.is_trapped());
        distances.iter_mut().for_each(Vec::clear);
        for (number, body) in bodies() {
            let (rect, first) = (near(body), distances[0].len());
            let quads = rect.width() / 4 + 1;
            for (axis, distances) in distances.iter_mut().enumerate() {
                distances.resize(first + quads * (rect.rows().len() + 1), f32x4::ZERO);
                for (row, y) in distances[first..].chunks_exact_mut(quads).zip(rect.top..) {
                    body.padded_distances(place(axis, rect.left, y), 1.0, row);
                }
            }
            let (pitch, [across, down]) =
                (4 * quads, [0, 1].map(|axis| cast_slice::<_, f32>(&distances[axis][first..])));
            for (y, row) in rect.rows().zip((0..).step_by(pitch)) {
                for (x, at) in rect.columns().zip(row..) {
                    let distance = (across[at] + across[at + 1] + down[at] + down[at + pitch]) / 4.0;
                    if distance > 2.5 {
                        continue;
                    }
                    let (cell, own) = (grid.index(x, y), Neighbour { distance, body: number as u32 });
                    let [first, second] = nearest[cell];
                    cells.extend((first.body == NOBODY.body).then_some(cell as u32));
                    nearest[cell] = if distance < first.distance {
                        [own, first]
                    } else {
                        [first, if distance < second.distance { own } else { second }]
                    };
                }
            }
        }

        gaps.clear();
        for cell in cells.iter().map(|&cell| cell as usize).filter(|&cell| nearest[cell][0].distance < 1.1) {
            // The part of a particle's tent that lies beyond a straight outline.
            let cover = |near: Neighbour| {
                let distance = clamp(near.distance, -1.0, 1.0);
                0.5 - distance + distance * distance.abs() / 2.0
            };
            let [first, second] = nearest[cell];
            let taken = bare[4][cell] * clamp(cover(first) + cover(second), 0.0, 1.0);
            domain.capacity[cell] -= taken;
            domain.regions.of(cell).taken += taken;
            // They lie side by side in depth, so fluid passes between them. Else its pressure would weld them together.
            is_crossing[cell] =
                second.distance < 0.7 && joints.can_sweep_through(first.body as usize, second.body as usize);
            if first.distance > -1.1 || is_crossing[cell] {
                let gap = first.distance + clamp(statics.distance(centre_of(grid, cell)), -1.0, second.distance);
                narrowness[cell] = clamp(1.8 - 2.0 * gap, is_crossing[cell].into(), 1.0);
                gaps.extend((narrowness[cell] > 0.0).then_some((cell, narrowness[cell])));
            }
        }

        faces.clear();
        shortfalls.clear();
        shortfalls.resize(list.len(), [Vec3::ZERO; 2]);
        let mut first = 0;
        for (number, body) in bodies() {
            let rect = near(body);
            let quads = rect.width() / 4 + 1;
            if body.padding > 0.0 {
                body.add_padding_outside(grid, rect, &mut shortfalls[number]);
            }
            for y in rect.top..=rect.bottom {
                first += quads;
                for (axis, distances) in distances.iter().enumerate() {
                    let row = (rect.left..rect.right + 1).zip(cast_slice::<_, f32>(&distances[first - quads..first]));
                    for (x, &distance) in row.filter(|(_, distance)| **distance < 0.5) {
                        let index = grid.index(x, y);
                        let (open, whole) =
                            (&mut domain.boundary.open[axis][index], bare[axis][index] * bare[2 + axis][index]);
                        let narrowness = (narrowness[index] + narrowness[index - grid.step(axis)]) / 2.0;
                        // Along a wall, the fluid seeps through the padding too.
                        let seeps =
                            || distance > -0.6 || body.padding > 0.0 && statics.distance(place(axis, x, y)) < 0.6;
                        let is_crossing = is_crossing[index] || is_crossing[index - grid.step(axis)];
                        let kept = if narrowness > 0.0 && !body.is_pinned && seeps() || is_crossing {
                            SEEPAGE * narrowness * whole
                        } else {
                            0.0
                        };
                        let left = clamp(*open - whole * (0.5 - distance), kept, *open);
                        let (pixel, last) = (SIDE * (y * grid.picture.width + x), grid.picture.area() - 1);
                        let is_near_wall = x < 2
                            || y < 2
                            || x + 2 > grid.cells.width
                            || y + 2 > grid.cells.height
                            || domain
                                .clearance
                                .0
                                .get(pixel.min(last))
                                .is_some_and(|&pixels| usize::from(pixels) < 3 * SIDE);
                        let is_seated = body.is_pinned
                            && !is_crossing
                            && is_near_wall
                            && distance + statics.distance(place(axis, x, y)) < SEATED;
                        // A sliver of a face would only make the system stiff.
                        let left = if left < 0.02 || is_seated { 0.0 } else { left };
                        let lever = lever(place(axis, x, y) - body.state.centre, Vec2::AXES[axis]);
                        let shortfall = (0.5 - distance).min(1.0) - if whole > 0.0 { *open - left } else { 0.0 };
                        if shortfall > 0.02 && (if axis == 0 { y < rect.bottom } else { x < rect.right }) {
                            shortfalls[number][axis] += body.wet_lever(place(axis, x, y), axis) * shortfall;
                        }
                        if whole > 0.0 && left < *open {
                            faces.push(Face { axis, index, body: number, share: *open - left, lever, narrowness });
                            (*open, domain.links[axis][index]) = (left, f32::from(left > 0.0));
                        }
                    }
                }
            }
        }
    }

    pub fn lift(&mut self, domain: &mut Domain) {
        domain.regions.list.iter_mut().for_each(|region| region.taken = 0.0);
        cut_arrays(domain)
            .into_iter()
            .zip(&mut self.footprint.bare)
            .for_each(|(values, bare)| std::mem::swap(values, bare));
    }

    /// The faces' open shares and the links, as the walls alone leave them.
    pub fn uncut<'a>(&'a self, Domain { boundary, links, .. }: &'a Domain) -> [&'a [f32]; 4] {
        let [u_open, v_open, u_links, v_links, _] = &self.footprint.bare;
        if self.is_empty() {
            [&boundary.open[0], &boundary.open[1], &links[0], &links[1]]
        } else {
            [u_open, v_open, u_links, v_links]
        }
    }

    /// The cells that are mostly in a body.
    pub fn inner_cells(&self) -> impl Iterator<Item = usize> {
        let Footprint { cells, nearest, .. } = &self.footprint;
        cells.iter().map(|&cell| cell as usize).filter(|&cell| nearest[cell][0].distance < -0.25)
    }

    /// Sets the `share` of liquid in the narrow gaps.
    pub fn wet_gaps(&self, grid: Grid, share: &mut [f32]) {
        for &(cell, narrowness) in &self.footprint.gaps {
            let body = &self.list[self.footprint.nearest[cell][0].body as usize];
            share[cell] += (clamp(body.depth(centre_of(grid, cell)) + 0.5, 0.0, 1.0) - share[cell]) * narrowness;
        }
    }

    /// Slows the fluid in the narrow gaps toward the body's velocity.
    pub fn still_gaps(&self, before: &mut Pair, velocity: &mut Pair, dt: f32) {
        for &Face { axis, index, body, lever, narrowness, .. } in
            self.footprint.faces.iter().filter(|face| face.narrowness > 0.0)
        {
            let slip = lever.dot(self.list[body].state.motion) - before[axis][index];
            let change = slip * (narrowness * (GAP_DRAG[0] + GAP_DRAG[1] * slip.abs()) * dt).min(1.0);
            before[axis][index] += change;
            velocity[axis][index] += change;
        }
    }

    /// Gives the faces that are wholly covered their body's velocity. That drags the particles beside them along, and the
    /// body pays for it, which is its skin friction.
    #[inline(never)]
    pub fn impose_velocity(&mut self, domain: &Domain, to_grid: &ParticlesToGrid, before: &Pair, velocity: &mut Pair) {
        for &Face { axis, index, body, lever, .. } in &self.footprint.faces {
            let (body, mass) = (&mut self.list[body], to_grid.mass[axis][index]);
            if mass > 0.0 && domain.boundary.open[axis][index] == 0.0 {
                let (response, slip) = (body.mobility() * lever, lever.dot(body.state.motion) - before[axis][index]);
                body.state.motion -= response * (slip * mass / (1.0 + mass * response.dot(lever)));
            }
        }
        self.constrain();
        for &Face { axis, index, body, lever, .. } in &self.footprint.faces {
            if domain.boundary.open[axis][index] == 0.0 {
                velocity[axis][index] = lever.dot(self.list[body].state.motion);
            }
        }
    }
}

impl Body {
    /// Of a push along an axis at a point, if that is under its waterline.
    #[inline(never)]
    fn wet_lever(&self, point: Vec2, axis: usize) -> Vec3 {
        lever(point - self.state.centre, Vec2::AXES[axis]) * clamp(self.depth(point) + 0.5, 0.0, 1.0)
    }

    /// Adds what it would cover of the first faces beyond the picture's edges, beside the cells that it is `near`.
    #[inline(never)]
    fn add_padding_outside(&self, grid: Grid, near: Rect, shortfall: &mut [Vec3; 2]) {
        let size = super::extent_of(grid.cells);
        for (y, axis) in (near.top..near.bottom + 3).flat_map(|y| [(y, 0), (y, 1)]) {
            for point in (near.left..near.right + 3).map(|x| place(axis, x, y) - 1.0) {
                if (0.1..1.1).contains(&(point - size).max(-point).max_element()) {
                    shortfall[axis] += self.wet_lever(point, axis) * clamp(0.5 - self.padded_distance(point), 0.0, 1.0);
                }
            }
        }
    }

    /// Its mass on a face, and its velocity across that.
    pub fn part(&self, face: &Face) -> (f32, f32) {
        (face.share * self.inertia.x / self.area, face.lever.dot(self.state.motion))
    }

    /// Takes the momentum of a change of velocity on a face.
    pub fn take_part(&mut self, face: &Face, change: f32) {
        self.state.motion += face.lever * self.mobility() * (face.share * self.inertia.x / self.area * change);
    }
}
