//! The field `backdrop`: an image that the fluid is drawn over.

use crate::field::Field;
use crate::geometry::Size;
use crate::math::clamp;
use crate::scene::Reader;
use crate::value::Value;
use wide::f32x4;

pub(crate) struct Backdrop {
    size: Size,
    /// Straight RGBA for each pixel. One that is wholly transparent is empty, and costs nothing.
    pub pixels: Vec<u32>,
}

impl Backdrop {
    pub fn new(size: Size) -> Self {
        Self { size, pixels: Vec::new() }
    }

    pub fn field(&self) -> Field {
        let mut bytes = bytemuck::cast_slice(&self.pixels).to_vec();
        bytes.resize(4 * self.size.area(), 0);
        Field::bytes(self.size, bytes)
    }

    pub fn set(&mut self, rgba: &[u8]) {
        let is_seen = rgba.as_chunks::<4>().0.iter().any(|pixel| pixel[3] > 0);
        self.pixels.resize(if is_seen { self.size.area() } else { 0 }, 0);
        if is_seen {
            bytemuck::cast_slice_mut(&mut self.pixels).copy_from_slice(rgba);
        }
    }

    /// Stretched bilinearly. Each pixel counts by its alpha, so that a transparent one lends no colour.
    pub fn resized(&self, size: Size) -> Self {
        let taps = |at: usize, new: usize, old: usize| {
            let place = clamp((at as f32 + 0.5) * old as f32 / new as f32 - 0.5, 0.0, old as f32 - 1.0);
            [(place as usize, 1.0 - place.fract()), (place.ceil() as usize, place.fract())]
        };
        let mut pixels = Vec::new();
        let columns: Vec<_> = (0..size.width).map(|x| taps(x, size.width, self.size.width)).collect();
        for y in (0..size.height).filter(|_| !self.pixels.is_empty()) {
            let rows = taps(y, size.height, self.size.height);
            pixels.extend(columns.iter().map(|columns| {
                let mut sum = f32x4::ZERO;
                for tap in 0..4 {
                    let ((x, across), (y, down)) = (columns[tap % 2], rows[tap / 2]);
                    let [red, green, blue, alpha] = self.pixels[y * self.size.width + x].to_le_bytes();
                    sum +=
                        f32x4::new([red.into(), green.into(), blue.into(), 1.0]) * (f32::from(alpha) * across * down);
                }
                let alpha = sum.to_array()[3];
                let [red, green, blue, _] = (sum / (alpha + 1e-9) + 0.5).to_array();
                u32::from_le_bytes([red as u8, green as u8, blue as u8, (alpha + 0.5) as u8])
            }));
        }
        Self { size, pixels }
    }

    pub fn save(&self, state: &mut Value) {
        if !self.pixels.is_empty() {
            state.set_array("backdrop", &self.pixels);
        }
    }

    pub fn restore(&mut self, state: &mut Reader) {
        if state.has_bytes("backdrop") {
            self.pixels.resize(self.size.area(), 0);
            state.array_into("backdrop", &mut self.pixels);
        }
    }
}
