//! Keeps water on its side of a wall that an edit moves, however thin the wall and however far it goes.
//!
//! Had a particle gone with the wall, it would be on the same side as before. So wherever the moved wall lies between
//! a particle and that point, the wall has run into the particle, which is carried along.

use super::grid::{Grid, WALL};
use crate::geometry::Rect;
use crate::math::{clamp, lerp};
use crate::scene::{Coverage, Shape};
use crate::world::{Change, Objects, Walls};

type Pixel = [i32; 2];

pub(super) struct Sweep<'a> {
    /// With the wall where it is now. The grid still has it where it was.
    walls: &'a Walls,
    /// The wall's own pixels and its corners in pixels, before the move and after.
    coverages: [Coverage; 2],
    corners: [[[f32; 2]; 2]; 2],
    /// All that it may have passed over.
    bounds: Rect,
}

fn covers(coverage: &Coverage, [x, y]: Pixel) -> bool {
    coverage.contains(x as usize, y as usize)
}

impl<'a> Sweep<'a> {
    /// If the change has moved a wall, or any side of a vessel.
    pub fn of(change: &Change, objects: &Objects, walls: &'a Walls) -> Option<Self> {
        let (pair, size) = ([change.old.as_ref()?, objects.get(change.key)?], walls.size);
        let builds = pair.iter().all(|wall| wall.is_wall() && !wall.progress.on);
        let is_vessel = pair.iter().all(|wall| matches!(wall.shape, Shape::Vessel { .. }));
        let corners = pair.map(|wall| wall.shape.extent().map(|corner| size.to_pixels(corner)));
        (builds && (change.shift != [0.0; 2] || is_vessel && corners[0] != corners[1])).then(|| {
            let coverages = pair.map(|wall| wall.shape.coverage(size, size.rect()));
            // It may have come from outside the picture.
            let [from, to] = corners.map(|[low, high]| size.rect().around(low, high, 0.0));
            let bounds = if from.area() * to.area() == 0 { size.rect() } else { from.union(to) };
            Self { walls, bounds: bounds.union(coverages[0].rect).union(coverages[1].rect), coverages, corners }
        })
    }

    /// The indices of the `places` whose water the wall carries, each with the open place that it goes to. Several may go to one.
    #[inline(never)]
    pub fn carried(&self, grid: &Grid, places: &[u32]) -> Vec<[u32; 2]> {
        let (mut carried, mut escapes) = (Vec::new(), Vec::new());
        for (index, &place) in (0..).zip(places) {
            let to = self.destination(grid, place);
            let to = to.unwrap_or_else(|| self.escape(grid, place, &mut escapes));
            if to != place {
                carried.push([index, to]);
            }
        }
        carried
    }

    /// Where water at a place ends up. `None` if it is squeezed against another wall or an edge.
    fn destination(&self, grid: &Grid, place: u32) -> Option<u32> {
        let (column, row) = grid.locate(place as usize);
        let mut pixel = [column as i32 - 1, row as i32 - 1];
        let is_near = self.bounds.columns().contains(&(column - 1)) && self.bounds.rows().contains(&(row - 1));
        // Water in an opening that was cut out of the wall is on neither side.
        if !is_near || covers(&self.coverages[0], pixel) {
            return Some(place);
        }
        let goal = self.go_along(pixel)?;
        let way = [goal[0] - pixel[0], goal[1] - pixel[1]];
        let (mut end, mut is_hit, mut is_stopped) = (None, false, false);
        loop {
            let [x, y] = pixel.map(|at| at as usize);
            if x >= grid.size.width || y >= grid.size.height {
                break;
            }
            let (place, is_solid) = (grid.place(x, y), self.walls.is_solid(y * grid.size.width + x));
            let is_own = covers(&self.coverages[1], pixel);
            let was_other = grid.pixels[place] & WALL != 0 && !covers(&self.coverages[0], pixel);
            is_stopped |= is_solid && (!is_own || was_other);
            if is_solid && is_own {
                (end, is_hit) = (None, true);
            } else if !is_stopped {
                end = Some(place as u32);
            }
            // No step is diagonal, so none slips through a thin wall.
            let left = [0, 1].map(|axis| i64::from(goal[axis] - pixel[axis]).abs());
            if left == [0, 0] {
                break;
            }
            let axis =
                usize::from(left[0] == 0 || left[1] * i64::from(way[0].abs()) > left[0] * i64::from(way[1].abs()));
            pixel[axis] += way[axis].signum();
        }
        if is_hit { end } else { Some(place) }
    }

    /// The pixel that lies beside the moved wall as `pixel` lay beside the old one. A tight corner may have none.
    fn go_along(&self, pixel: Pixel) -> Option<Pixel> {
        let [[old_low, old_high], [low, high]] = self.corners;
        let [x, y] = [0, 1].map(|axis| {
            let share = clamp((pixel[axis] as f32 + 0.5 - old_low[axis]) / (old_high[axis] - old_low[axis]), 0.0, 1.0);
            pixel[axis] as f32 + lerp(low[axis] - old_low[axis], high[axis] - old_high[axis], share)
        });
        // The nearest pixel may be in the wall. No wall is under a pixel thick, so none within a pixel is across it.
        let around = [[x.floor(), y.floor()], [x.ceil(), y.floor()], [x.floor(), y.ceil()], [x.ceil(), y.ceil()]];
        let distance = |[near_x, near_y]: &[f32; 2]| (near_x - x) * (near_x - x) + (near_y - y) * (near_y - y);
        let open = around
            .into_iter()
            .filter(|near| distance(near) < 1.0 && !covers(&self.coverages[1], near.map(|at| at as i32)));
        open.min_by(|first, second| distance(first).total_cmp(&distance(second))).map(|near| near.map(|at| at as i32))
    }

    /// Squeezed water goes where the nearest water that is not squeezed would go. With none, it stays.
    /// `known` holds the answer for each place that a search has passed, so that no other passes it again.
    fn escape(&self, grid: &Grid, start: u32, known: &mut Vec<u32>) -> u32 {
        const SEARCHED: u32 = u32::MAX;
        known.resize(grid.pixels.len(), 0);
        let (mut reached, mut found, stride) = (Vec::new(), None, grid.stride as u32);
        if known[start as usize] == 0 {
            known[start as usize] = SEARCHED;
            reached.push(start);
        }
        for next in 0.. {
            let (None, Some(&place)) = (found, reached.get(next)) else { break };
            for near in [place + stride, place - 1, place + 1, place - stride] {
                let at = near as usize;
                if known[at] != SEARCHED && grid.pixels[at] & WALL == 0 && grid.is_inside(at) && found.is_none() {
                    found = if known[at] == 0 { self.destination(grid, near) } else { Some(known[at]) };
                    if found.is_none() {
                        known[at] = SEARCHED;
                        reached.push(near);
                    }
                }
            }
        }
        reached.iter().for_each(|&place| known[place as usize] = found.unwrap_or(place));
        known[start as usize]
    }
}
