//! A perspective camera that orbits the middle of the tank, and frames all of it at a zoom of 1.

use super::lanes;
use crate::geometry::Size;
use crate::math::sine_and_cosine;
use crate::scene::{Limits, Reader};
use wide::f32x4;

/// From the eye to the middle of the tank, in the tank's half-diagonals. Nothing is ever behind the eye.
const DISTANCE: f32 = 3.4;

/// `x`, `y` and `z` in the engine's units of length, and a fourth lane that is 0.
pub(crate) type Vector = f32x4;

#[inline(always)]
pub(crate) fn vector(x: f32, y: f32, z: f32) -> Vector {
    lanes(x, y, z, 0.0)
}

#[inline(never)]
pub(crate) fn corner([x, y, z]: [i32; 3]) -> Vector {
    vector(x as f32, y as f32, z as f32)
}

#[inline(always)]
pub(crate) fn dot(first: Vector, second: Vector) -> f32 {
    crate::simd::sum(first * second)
}

/// The options that place the camera.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Orbit {
    yaw: f32,
    pitch: f32,
    zoom: f32,
}

impl Orbit {
    pub fn read(reader: &mut Reader) -> Self {
        Self {
            yaw: reader.about("Degrees that the camera has gone round.").number("yaw", 30.0, Limits(-360.0, 360.0)),
            pitch: reader.about("Degrees that it looks down.").number("pitch", 25.0, Limits(5.0, 85.0)),
            zoom: reader.about("At 1, all of the tank is in sight.").number("zoom", 1.0, Limits(0.5, 4.0)),
        }
    }
}

pub(crate) struct Camera {
    pub eye: Vector,
    pub right: Vector,
    pub down: Vector,
    pub forward: Vector,
    /// Pixels that a unit spans in the middle of the tank.
    pub scale: f32,
    pub distance: f32,
    /// The pixel that the middle of the tank is drawn at.
    pub middle: [f32; 2],
    /// What a unit along each axis adds to a point's place before the division by depth.
    columns: [f32x4; 3],
    size: Size,
}

impl Camera {
    /// `extent` is the size of the tank, and `margin` the room that is left under it.
    #[inline(never)]
    pub fn new(orbit: Orbit, extent: Vector, margin: f32, size: Size) -> Self {
        let ((sin_yaw, cos_yaw), (sin, cos)) = (sine_and_cosine(orbit.yaw), sine_and_cosine(orbit.pitch));
        let right = vector(cos_yaw, 0.0, sin_yaw);
        let forward = vector(-sin_yaw * cos, sin, cos_yaw * cos);
        let down = vector(sin_yaw * sin, cos, -cos_yaw * sin);

        // The frame holds the cylinder that the tank sweeps as it turns, so that turning does not change the scale.
        let half = extent * 0.5;
        let [half_x, half_height, half_z, _] = half.to_array();
        let radius = (half_x * half_x + half_z * half_z).sqrt();
        let distance = DISTANCE * dot(half, half).sqrt() + 4.0 * margin;
        let drawn_at = |away: f32, low: f32| (low * cos - away * sin) * distance / (distance + away * cos + low * sin);
        let top = drawn_at(radius, -half_height).min(drawn_at(-radius, -half_height));
        let bottom = drawn_at(-radius, half_height + margin).max(drawn_at(-radius, -half_height));
        let half_width = radius * distance / (distance - half_height * sin - 0.2 * radius);
        let (width, height) = (size.width as f32, size.height as f32);
        let scale = orbit.zoom * 0.96 * (height / (bottom - top)).min(0.5 * width / half_width);
        let middle = [0.5 * width, 0.5 * (height - scale * (top + bottom))];

        let focal = scale * distance;
        let [across, downward, away] = [right * focal, down * focal, forward].map(f32x4::to_array);
        let columns = [0, 1, 2].map(|axis| lanes(across[axis], downward[axis], 0.0, away[axis]));
        Self { eye: half - forward * distance, right, down, forward, scale, distance, middle, columns, size }
    }

    /// A point's place in pixels, its nearness (1 in the middle of the tank, and linear across a face), and 0.
    #[inline]
    pub fn project(&self, point: Vector) -> f32x4 {
        let [x, y, z, _] = (point - self.eye).to_array();
        let base = lanes(0.0, 0.0, self.distance, 0.0);
        let seen = self.columns[0] * x + self.columns[1] * y + self.columns[2] * z + base;
        seen / seen.to_array()[3] + lanes(self.middle[0], self.middle[1], 0.0, -1.0)
    }

    pub fn units_per_height(&self) -> f32 {
        self.size.height as f32 / self.scale
    }

    /// From the eye through a point of the picture, for each unit along `forward`.
    #[inline(always)]
    pub fn direction(&self, point: [f32; 2]) -> Vector {
        let [x, y] = self.size.to_pixels(point);
        let aside = self.right * (x - self.middle[0]) + self.down * (y - self.middle[1]);
        self.forward + aside / (self.scale * self.distance)
    }

    /// Visits the cubes of one unit that lie behind a point of the picture, from near to far, until `stop` says so.
    #[inline(never)]
    pub fn walk(&self, point: [f32; 2], stop: &mut dyn FnMut([i32; 3]) -> bool) {
        const STRIDE: f32 = 0.25;
        let direction = self.direction(point);
        let reach = self.distance / DISTANCE;
        for stride in 0..(2.0 * reach / STRIDE) as u32 {
            let depth = self.distance - reach + stride as f32 * STRIDE;
            let [x, y, z, _] = (self.eye + direction * depth).to_array();
            if stop([x.floor() as i32, y.floor() as i32, z.floor() as i32]) {
                return;
            }
        }
    }
}
