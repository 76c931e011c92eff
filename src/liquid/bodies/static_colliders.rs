//! The walls and the closed edges, as bodies meet them.

use super::body::NARROW_BAND;
use super::distance::{Distances, OutlinePoint};
use crate::geometry::Rect;
use crate::liquid::domain::{Domain, PIXELS_PER_CELL, SIDE};
use glam::Vec2;

/// It is kept up only while there are bodies. Its points and distances are in cells.
#[derive(Default)]
pub(super) struct StaticColliders {
    /// The pixels of the walls that have changed since `refresh`.
    pub stale: Rect,
    distances: Distances,
    /// For each row of cells, the outline's points with their columns, in order.
    outline: Vec<Vec<(usize, OutlinePoint)>>,
    /// The closed edges: the inward normal, and what its dot product with a point on the edge is.
    pub edges: Vec<(Vec2, f32)>,
}

impl StaticColliders {
    #[inline(never)]
    pub fn refresh(&mut self, Domain { grid, walls, edges, .. }: &Domain) {
        self.edges.clear();
        for (axis, side) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if !edges.0[axis][side].lets_through() {
                self.edges.push((Vec2::AXES[axis] * [1.0, -1.0][side], -((side * grid.count(axis)) as f32)));
            }
        }
        let dirty = std::mem::take(&mut self.stale);
        if dirty.area() == 0 {
            return;
        }
        if self.outline.is_empty() {
            (self.distances, self.outline) =
                (Distances::new(walls.size, NARROW_BAND), vec![Vec::new(); grid.cells.height]);
        }
        self.distances.update(&walls.coverage, dirty);
        let cells = grid.cells_near(dirty, 5.0);
        let [left, top, right, bottom] = [cells.left, cells.top, cells.right, cells.bottom].map(|cell| cell * SIDE);
        self.outline[cells.rows()].iter_mut().for_each(|row| row.retain(|(x, _)| !cells.columns().contains(x)));
        for (square, point) in self.distances.outline(&walls.coverage, Rect { left, top, right, bottom }, SIDE) {
            let (x, row) = (square.left / SIDE, &mut self.outline[square.top / SIDE]);
            let place = row.partition_point(|other| other.0 <= x);
            row.insert(place, (x, OutlinePoint { at: point.at / PIXELS_PER_CELL, ..point }));
        }
    }

    /// From the nearest wall, and negative in one.
    pub fn wall_distance(&self, point: Vec2) -> f32 {
        let is_known = point.min_element() > -1.0 && (point.y as usize) <= self.outline.len();
        if is_known
            && !self.outline.is_empty()
            && point.x * PIXELS_PER_CELL < self.distances.size.width as f32 + PIXELS_PER_CELL
        {
            self.distances.at(point * PIXELS_PER_CELL) / PIXELS_PER_CELL
        } else {
            NARROW_BAND / PIXELS_PER_CELL
        }
    }

    pub fn wall_normal(&self, point: Vec2) -> Vec2 {
        self.distances.normal(point * PIXELS_PER_CELL)
    }

    /// From the nearest wall or closed edge.
    pub fn distance(&self, point: Vec2) -> f32 {
        self.edges.iter().fold(self.wall_distance(point), |least, (normal, edge)| least.min(normal.dot(point) - edge))
    }

    /// The points of the walls' outline within a box, each with a number of its own.
    pub fn points_within(&self, [low, high]: [Vec2; 2]) -> impl Iterator<Item = (usize, OutlinePoint)> {
        let rows = self.outline.iter().enumerate().take((high.y + 1.0) as usize).skip((low.y - 1.0) as usize);
        rows.flat_map(move |(y, row)| {
            let first = row.partition_point(|point| point.0 as f32 + 2.0 < low.x);
            let points = (first..).zip(&row[first..]).take_while(move |(_, point)| point.0 as f32 <= high.x);
            points.map(move |(index, point)| (y << 13 | index, point.1))
        })
    }
}
