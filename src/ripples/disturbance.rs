//! The shapes that are added to the surface: the crater of a drop, and a packet of waves. Neither adds any volume.

use super::basin::Basin;
use crate::geometry::{Segment, Size};
use crate::math::{clamp, sine};
use std::f32::consts::FRAC_PI_2;

/// In cells: the least radius that the grid can keep round.
const LEAST_RADIUS: f32 = 3.6;
/// A crater's depth, in its radii.
const DEPTH: f32 = 0.45;
/// A Gaussian is cut off at this many of its widths.
const REACH: f32 = 3.0;
/// In radii: the way between the craters of a wake, and the length of it that is as much as one drop.
const WAKE: [f32; 2] = [0.25, 0.7];

/// For each column and each row that a shape reaches: its Gaussian, and its two factors. Kept for the buffers.
#[derive(Default)]
pub(super) struct Disturbance([Vec<[f32; 3]>; 2]);

/// In cells, counting the margins.
#[derive(Clone, Copy)]
pub(super) struct Packet {
    pub centre: [f32; 2],
    pub width: f32,
    pub wavevector: [f32; 2],
    pub phase: f32,
    pub amplitude: f32,
}

impl Disturbance {
    /// Adds a Gaussian times the sum of two products, each of a function of x and one of y, which `factors` gives for an
    /// axis and a distance. It stays in the region of its centre.
    #[inline(never)]
    fn add(
        &mut self,
        basin: &Basin,
        values: &mut [f32],
        centre: [f32; 2],
        width: f32,
        factors: &dyn Fn(usize, f32) -> [f32; 2],
    ) {
        let (layout, label) = (basin.layout, basin.label_at(centre));
        if label == 0 {
            return;
        }
        let rect = Size { width: layout.axes[0].count, height: layout.axes[1].count }.rect().around(
            centre,
            centre,
            REACH * width,
        );
        for (axis, cells) in [rect.columns(), rect.rows()].into_iter().enumerate() {
            self.0[axis].clear();
            self.0[axis].extend(cells.map(|cell| {
                let (distance, remoteness) = (cell as f32 + 0.5 - centre[axis], layout.axes[axis].remoteness(cell));
                // A margin's cells are soon too wide for it.
                let envelope = libm::expf(-distance * distance / (width * width) - 16.0 * remoteness * remoteness);
                let [first, second] = factors(axis, distance);
                [envelope, envelope * first, envelope * second]
            }));
        }
        let (mut volume, mut room) = (0.0, 1e-9);
        for (y, down) in rect.rows().zip(&self.0[1]) {
            let mut sums = [0.0; 3];
            for (across, _) in
                self.0[0].iter().zip(&basin.labels[layout.index(rect.left, y)..]).filter(|(_, own)| **own == label)
            {
                sums = [sums[0] + across[0], sums[1] + across[1], sums[2] + across[2]];
            }
            (room, volume) = (room + sums[0] * down[0], volume + sums[1] * down[1] + sums[2] * down[2]);
        }
        for (y, down) in rect.rows().zip(&self.0[1]) {
            let (start, surplus) = (layout.index(rect.left, y), down[0] * volume / room);
            for ((value, &own), across) in values[start..].iter_mut().zip(&basin.labels[start..]).zip(&self.0[0]) {
                if own == label {
                    *value += across[1] * down[1] + across[2] * down[2] - across[0] * surplus;
                }
            }
        }
    }

    /// A hollow with a rim around it. The point is in fractions of the picture, and the radius in heights.
    pub fn drop(&mut self, basin: &Basin, heights: &mut [f32], point: [f32; 2], radius: f32, amount: f32) {
        let (radius, scale) = (radius_in(basin, radius), basin.layout.scale());
        let (width, depth) = (radius / 2.0, amount * DEPTH * radius / scale);
        // That is (r²/width² − 1) times the Gaussian, which is its Laplacian.
        self.add(basin, heights, basin.layout.place(point), width, &|axis, distance| {
            let half = depth * (distance * distance / (width * width) - 0.5);
            [[half, 1.0], [1.0, half]][axis]
        });
    }

    /// Lays craters evenly along the part of a path that is near the picture. Their rings add up to a wake.
    pub fn sweep(&mut self, basin: &Basin, heights: &mut [f32], path: Segment, radius: f32, amount: f32) {
        let (mut first, mut last) = (0.0_f32, 1.0_f32);
        let way = [0, 1].map(|axis| path.to[axis] - path.from[axis]);
        for axis in (0..2).filter(|&axis| way[axis] != 0.0) {
            let [one, other] = [-0.1, 1.1].map(|edge| (edge - path.from[axis]) / way[axis]);
            (first, last) = (first.max(one.min(other)), last.min(one.max(other)));
        }
        let [run, rise] = basin.layout.cells.to_pixels(way);
        let radii = (last - first).max(0.0) * (run * run + rise * rise).sqrt() / radius_in(basin, radius);
        let count = (radii / WAKE[0]).ceil();
        for share in (0..count as usize).map(|index| first + (last - first) * (index as f32 + 0.5) / count) {
            let point = [0, 1].map(|axis| path.from[axis] + way[axis] * share);
            self.drop(basin, heights, point, radius, amount * radii / (count * WAKE[1]));
        }
    }

    pub fn packet(
        &mut self,
        basin: &Basin,
        values: &mut [f32],
        Packet { centre, width, wavevector, phase, amplitude }: Packet,
    ) {
        // The sine of a sum of two angles.
        self.add(basin, values, centre, width, &|axis, distance| {
            let angle = wavevector[axis] * distance + if axis == 0 { phase } else { 0.0 };
            let (sine, cosine) = (sine(angle), sine(angle + FRAC_PI_2));
            [[amplitude * sine, amplitude * cosine], [cosine, sine]][axis]
        });
    }
}

/// In cells.
fn radius_in(basin: &Basin, radius: f32) -> f32 {
    clamp(radius * basin.layout.scale(), LEAST_RADIUS, LEAST_RADIUS + basin.layout.scale())
}
