//! The option `rain`. A drop digs a crater, whose collapse throws up a jet that falls back a moment later.

use super::basin::Basin;
use super::disturbance::Disturbance;
use crate::math::sine_and_cosine;
use crate::scene::Reader;
use crate::value::Value;
use oorandom::Rand32;

/// In heights: the radii of the smallest and the largest crater. Small drops are the commonest.
const RADII: [f32; 2] = [0.014, 0.034];
/// In seconds: when the jet of the largest falls back, when its spray lands, and when all is over.
const REBOUND: f32 = 0.3;
pub(super) const FLIGHT: f32 = 0.26;
const OVER: f32 = 0.32;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Splash {
    /// In fractions of the picture.
    pub point: [f32; 2],
    /// From 0 to 1.
    pub size: f32,
    pub luck: f32,
    pub age: f32,
}

impl Splash {
    pub fn radius(&self) -> f32 {
        RADII[0] + (RADII[1] - RADII[0]) * self.size
    }

    /// Where each droplet of its spray lands, in heights from its centre.
    pub fn spray(&self) -> impl Iterator<Item = [f32; 2]> {
        (0..(self.size.min(1.0) * 7.0) as usize).map(|droplet| {
            let (sine, cosine) = sine_and_cosine(360.0 * self.luck + 137.5 * droplet as f32);
            let reach = self.radius() * (0.9 + 1.3 * (self.luck * 37.0 + 0.618 * droplet as f32).fract());
            [sine * reach, cosine * reach]
        })
    }
}

#[derive(Default)]
pub(super) struct Rain {
    pub splashes: Vec<Splash>,
}

impl Rain {
    /// `rate` is in drops a second.
    #[inline(never)]
    pub fn fall(
        &mut self,
        (basin, heights): (&Basin, &mut [f32]),
        disturbance: &mut Disturbance,
        random: &mut Rand32,
        rate: f32,
        dt: f32,
    ) {
        let aspect = basin.layout.cells.width as f32 / basin.layout.scale();
        self.splashes.retain_mut(|splash| {
            let (before, [x, y]) = (splash.age, splash.point);
            splash.age += dt;
            let has_come = |moment: f32| (before..splash.age).contains(&moment);
            if has_come(REBOUND * (splash.radius() / RADII[1]).sqrt()) {
                disturbance.drop(basin, heights, splash.point, 0.7 * splash.radius(), 0.15 + 0.45 * splash.size);
            }
            for [across, down] in splash.spray().take_while(|_| has_come(FLIGHT)) {
                disturbance.drop(basin, heights, [x + across / aspect, y + down], 0.0, 0.12);
            }
            splash.age < OVER
        });
        for _ in 0..(rate * dt + random.rand_float()) as usize {
            let [x, y, size, luck] = [0; 4].map(|_| random.rand_float());
            let splash = Splash { point: [x, y], size: size * size, luck, age: 0.0 };
            if basin.label_at(basin.layout.place(splash.point)) > 0 {
                disturbance.drop(basin, heights, splash.point, splash.radius(), 0.55 + 0.45 * size);
                self.splashes.push(splash);
            }
        }
    }

    pub fn save(&self, state: &mut Value) {
        state.set_array("splashes", &self.splashes);
    }

    pub fn restore(&mut self, state: &mut Reader) {
        self.splashes = state.float_records("splashes", 1.0);
    }
}
