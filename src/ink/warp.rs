//! Coordinates that the flow carries: for each place, the way back to where its fluid started.
//!
//! Colours blur a little with every step that carries them. An image that is looked up through these is sampled only once.

use super::flow::Flow;
use crate::dye::footprint::Footprint;
use crate::dye::upsample::Nodes;
use crate::geometry::Segment;
use crate::grid::{CENTRES, Grid};
use crate::math::{clamp, lerp};
use crate::scene::Reader;
use crate::simd::{greatest_lane, load};
use crate::value::Value;
use wide::f32x4;

/// In heights, for each unit of healing. It is taken off beside the share, so that healing ends.
const CLOSING: f32 = 2e-4;
const KEYS: [&str; 2] = ["warpX", "warpY"];

pub(super) struct Warp {
    grid: Grid,
    /// For each axis, at the cell centres, in heights.
    offsets: [Vec<f32>; 2],
    /// The same at the nodes.
    pub nodes: [Vec<f32>; 2],
    /// False only while every offset is 0.
    pub is_bent: bool,
}

impl Warp {
    pub fn new(grid: Grid) -> Self {
        Self { grid, offsets: Default::default(), nodes: Default::default(), is_bent: false }
    }

    /// Starts from no offset, unless it has some.
    fn bend(&mut self) {
        if !std::mem::replace(&mut self.is_bent, true) {
            for values in self.offsets.iter_mut().chain(&mut self.nodes) {
                values.clear();
                values.resize(self.grid.padded().area(), 0.0);
            }
        }
    }

    /// Moves along the flow's last trace for `dt`, and heals by `healing`, which is a rate times a time.
    #[inline(never)]
    pub fn advect(&mut self, flow: &mut Flow, dt: f32, healing: f32) {
        if !self.is_bent && !flow.is_moving {
            return;
        }
        self.bend();
        let (grid, mut greatest) = (self.grid, f32x4::ZERO);
        let (kept, down) = (libm::expf(-healing), grid.stride as isize);
        for (axis, offsets) in self.offsets.iter_mut().enumerate() {
            if flow.is_moving {
                flow.advect_scalar(offsets, dt);
            }
            let [first, second, third, fourth] = [0, 1, down, down + 1].map(|shift| grid.run(&flow.drift[axis], shift));
            let (run, back) = (grid.run_mut(offsets), -dt / (4.0 * grid.scale(axis)));
            for index in 0..grid.quad_count() {
                let drift = (load(first[index]) + load(second[index])) + (load(third[index]) + load(fourth[index]));
                let offset = load(run[index]) + drift * back;
                run[index] =
                    (offset.abs() * kept - CLOSING * healing).fast_max(f32x4::ZERO).copysign(offset).to_array();
            }
        }
        self.find_nodes();
        for nodes in &self.nodes {
            greatest = grid.run(nodes, 0).iter().fold(greatest, |most, &quad| most.fast_max(load(quad).abs()));
        }
        self.is_bent = greatest_lane(greatest) > 0.0;
    }

    /// Spreads what is at the start of a path over the whole of it, as a finger does in thick paint. Both are in pixels.
    pub fn smear(&mut self, path: Segment, radius: f32, strength: f32) {
        self.bend();
        let (grid, footprint) = (self.grid, Footprint::Swept(path, radius));
        let (width, height) = (grid.spacing(0), grid.spacing(1));
        let cells = grid.cells_near(footprint.rect(grid.picture, height), 1.0);
        let [column, row] =
            [0, 1].map(|axis| clamp(path.from[axis] / grid.spacing(axis), 0.0, grid.count(axis) as f32 - 1.0));
        for (axis, offsets) in self.offsets.iter_mut().enumerate() {
            let pressed = offsets[grid.index(column as usize, row as usize)];
            for y in cells.rows() {
                for x in cells.columns() {
                    let (at, offset) =
                        ([(x as f32 + 0.5) * width, (y as f32 + 0.5) * height], &mut offsets[grid.index(x, y)]);
                    let way = (path.from[axis] - at[axis]) / grid.picture.height as f32;
                    *offset = lerp(*offset, pressed + way, strength * footprint.strength(at[0], at[1], height));
                }
            }
        }
        self.find_nodes();
    }

    /// Diffuses the offsets by `spread`, which is a diffusivity times a time, or by as much as one pass can.
    pub fn soften(&mut self, spread: f32) {
        let (grid, down) = (self.grid, self.grid.stride as isize);
        let share = (4.0 * spread * grid.scale(1) * grid.scale(1)).min(1.0);
        for (offsets, nodes) in self.offsets.iter_mut().zip(&self.nodes).filter(|_| self.is_bent) {
            let [first, second, third, fourth] = [0, 1, down, down + 1].map(|shift| grid.run(nodes, shift));
            for (index, offset) in grid.run_mut(offsets).iter_mut().enumerate() {
                let sum = (load(first[index]) + load(second[index])) + (load(third[index]) + load(fourth[index]));
                *offset = (load(*offset) + (sum * 0.25 - load(*offset)) * share).to_array();
            }
        }
    }

    /// With their ghosts, unless all are 0.
    pub fn offsets(&self) -> Option<&[Vec<f32>; 2]> {
        self.is_bent.then_some(&self.offsets)
    }

    /// Each node is the mean of the cells around it, or of the nearest ones at an edge.
    fn find_nodes(&mut self) {
        let (grid, up) = (self.grid, -(self.grid.stride as isize));
        for (offsets, nodes) in self.offsets.iter_mut().zip(&mut self.nodes) {
            crate::world::Edges::default().fill_ghosts(grid, CENTRES, offsets);
            let [first, second, third, fourth] = [0, -1, up, up - 1].map(|shift| grid.run(offsets, shift));
            let run = grid.run_mut(nodes);
            for index in 0..grid.quad_count() {
                let sum = (load(first[index]) + load(second[index])) + (load(third[index]) + load(fourth[index]));
                run[index] = (sum * 0.25).to_array();
            }
            // What lies past a row's last node is the flat loop's waste, and must not count as a bend.
            for y in 0..=grid.cells.height {
                nodes[grid.index(grid.cells.width + 1, y)..grid.index(0, y + 1)].fill(0.0);
            }
        }
    }

    /// In pixels, times `strength`.
    pub fn in_pixels(&self, strength: f32) -> Option<Nodes<'_, 2>> {
        let grid = self.grid;
        (self.is_bent && strength > 0.0).then(|| Nodes {
            channels: self.nodes.each_ref().map(|nodes| &nodes[grid.index(0, 0)..]),
            scales: [strength * grid.picture.height as f32; 2],
            stride: grid.stride,
        })
    }

    pub fn resampled(&self, grid: Grid) -> Self {
        let mut warp = Self::new(grid);
        if self.is_bent {
            warp.bend();
            for (old, new) in self.offsets.iter().zip(&mut warp.offsets) {
                super::flow::resample(CENTRES, (self.grid, old), (grid, new), 1.0);
            }
            warp.find_nodes();
        }
        warp
    }

    /// The cells, row by row, as places in an array.
    fn cells(grid: Grid) -> impl Iterator<Item = usize> {
        (0..grid.cells.area()).map(move |cell| grid.index(cell % grid.cells.width, cell / grid.cells.width))
    }

    pub fn save(&self, state: &mut Value) {
        for (key, offsets) in KEYS.into_iter().zip(&self.offsets).filter(|_| self.is_bent) {
            state.set_array(key, &Self::cells(self.grid).map(|cell| offsets[cell]).collect::<Vec<_>>());
        }
    }

    pub fn restore(&mut self, state: &mut Reader) {
        if state.has_bytes(KEYS[0]) {
            self.bend();
            let mut packed = vec![0.0; self.grid.cells.area()];
            for (key, offsets) in KEYS.into_iter().zip(&mut self.offsets) {
                state.floats_into(key, &mut packed, 1e15);
                Self::cells(self.grid).zip(&packed).for_each(|(cell, &offset)| offsets[cell] = offset);
            }
            self.find_nodes();
        }
    }
}

#[cfg(test)]
mod scalar_reference {
    use super::{CLOSING, Flow, Grid, Warp};
    use crate::dye::{Still, to_floats};
    use crate::geometry::Size;
    use crate::math::{clamp, lerp};
    use crate::world::Edges;
    use oorandom::Rand32;

    #[test]
    fn offsets_follow_the_drift_and_look_an_image_up_bilinearly() {
        let (size, mut random) = (Size { width: 61, height: 40 }, Rand32::new(1));
        let grid = Grid::new(size, Some(9));
        let (mut flow, mut warp) = (Flow::new(grid, Edges::default()), Warp::new(grid));
        flow.drift.iter_mut().flatten().for_each(|drift| *drift = 40.0 * (random.rand_float() - 0.5));
        flow.is_moving = true;
        warp.advect(&mut flow, 0.1, 0.5);
        let corners = |x: usize, y: usize| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
        let node = |axis: usize, x: usize, y: usize| {
            let cell = |(x, y): (usize, usize)| {
                let (x, y) = (x.clamp(1, grid.cells.width) - 1, y.clamp(1, grid.cells.height) - 1);
                let drift = corners(x, y).iter().map(|&(x, y)| flow.drift[axis][grid.index(x, y)]).sum::<f32>() / 4.0;
                let offset = -0.1 * drift / grid.scale(axis);
                (offset.abs() * libm::expf(-0.5) - CLOSING * 0.5).max(0.0).copysign(offset)
            };
            corners(x, y).into_iter().map(cell).sum::<f32>() / 4.0
        };
        let between = |value: &dyn Fn(usize, usize) -> f32, [x, y]: [f32; 2]| {
            let row = |y: f32| lerp(value(x as usize, y as usize), value(x.ceil() as usize, y as usize), x.fract());
            lerp(row(y), row(y.ceil()), y.fract())
        };

        let image: Vec<u32> = (0..size.area()).map(|_| random.rand_u32() | 0xff00_0000).collect();
        let mut still = Still::new(grid);
        still.fill(&image);
        for y in 0..size.height {
            for (x, &pixel) in still.row(y, warp.in_pixels(2.0))[..size.width].iter().enumerate() {
                let on_grid = [(x as f32 + 0.5) / grid.spacing(0), (y as f32 + 0.5) / grid.spacing(1)];
                let start = [(0, x, size.width), (1, y, size.height)].map(|(axis, at, count)| {
                    clamp(at as f32 + 80.0 * between(&|x, y| node(axis, x, y), on_grid), 0.0, count as f32 - 1.0)
                });
                let red = between(&|x, y| (image[y * size.width + x] & 255) as f32, start);
                assert!((to_floats(pixel).to_array()[0] / 128.0 - red).abs() < 1.1, "{x}, {y}");
            }
        }
    }
}
