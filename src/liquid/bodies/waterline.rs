//! Where the liquid's surface would run if a body were not there. No force comes of it: it says which narrow gaps are wet,
//! and which part of the body is seen through the liquid.

use super::Bodies;
use crate::grid::CENTRES;
use crate::liquid::domain::Domain;
use glam::{Vec2, Vec3};

/// In cells: how far above and below a body the liquid is looked at, and how far to the side past other bodies.
const BEYOND: f32 = 1.5;
const FARTHEST: f32 = 40.0;

impl Bodies {
    /// Joins the heights that the liquid stands to on either side. `share` is that of each cell.
    #[inline(never)]
    pub fn find_waterlines(&mut self, domain: &Domain, share: &[f32], down: Vec2) {
        let (grid, across, nearest) = (domain.grid, down.perp(), &self.footprint.nearest);
        let size = Vec2::new(grid.cells.width as f32, grid.cells.height as f32);
        // The share in the first open place that lies `side` from a point or further, unless a wall comes first.
        let look = |from: Vec2, side: f32| {
            let mut way = 0.0;
            while way < side.abs() + FARTHEST {
                let point = from + across * side.signum() * way;
                let room = self.statics.distance(point);
                if room < 0.6 || point.min_element() < 0.0 || point.cmpge(size).any() {
                    break;
                } else if way >= side.abs() && nearest[grid.index(point.x as usize, point.y as usize)][0].distance > 1.0
                {
                    return Some(grid.sample(share, CENTRES, (point / size).into()));
                }
                way = if way < side.abs() { (way + room).min(side.abs()) } else { way + 1.0 };
            }
            None
        };
        for body in &mut self.list {
            let (centre, frame) = (body.state.centre, [across, down].map(|axis| body.local(body.state.centre + axis)));
            let [low, high] = body.outline.iter().fold([Vec2::ZERO; 2], |[low, high], point| {
                let at = Vec2::new(point.at.dot(frame[0]), point.at.dot(frame[1]));
                [low.min(at), high.max(at)]
            });
            let (low, high) = (low - body.padding - BEYOND, high + body.padding + BEYOND);
            let rows = (high.y - low.y).ceil();
            let spacing = (high.y - low.y) / rows;
            let (mut last, mut wet) = (None::<Vec2>, Vec2::ZERO);
            for row in (0..rows as usize).map(|row| row as f32 + 0.5) {
                let [first, second] = [low.x, high.x].map(|side| look(centre + down * (low.y + row * spacing), side));
                // What is hidden is taken to be like the other side, or else like what is above it, or else below.
                let seen = first.or(second).zip(second.or(first)).map(Vec2::from);
                // Under liquid and across from liquid, air is only a bubble.
                let seen = seen.map(|seen| seen.max(last.unwrap_or(Vec2::ZERO).min(Vec2::new(seen.y, seen.x))));
                wet += seen.or(last).unwrap_or(Vec2::ZERO) * if last.is_none() { row + 0.5 } else { 1.0 };
                last = seen.or(last);
            }
            // Wedged between two walls, it keeps the line that it had.
            if last.is_some() {
                let [first, second] = (high.y - wet * spacing).into();
                let slope = (second - first) / (high.x - low.x);
                let normal = down - across * slope;
                let line: Vec3 = normal.extend(slope * low.x - first - normal.dot(centre));
                body.state.waterline = line / normal.length();
            }
        }
    }
}
