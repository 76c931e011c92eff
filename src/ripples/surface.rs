//! The water's surface, and its step: h″ = −L·(Q(L)·h + 4ν·h′) − γ·h′ by leapfrog, where L is the Laplacian.

use super::basin::Basin;
use super::dispersion::Dispersion;
use super::laplacian::Laplacian;
use super::layout::Layout;
use crate::error::ErrorKind;
use crate::grid::sweep;
use crate::math::{clamp, lerp};
use crate::scene::{Limits, Reader};
use crate::simd::greatest_lane;
use crate::value::Value;
use wide::f32x4;

/// Adding this and taking it away again rounds what would become denormal to 0.
const FLUSH: f32 = 1e-12;

pub(super) struct Surface {
    /// In heights, and in heights a step. Both are 0 in a wall.
    pub heights: Vec<f32>,
    pub velocity: Vec<f32>,
    /// Steps are all of one length, so they end this share of one ahead of the clock.
    pub lead: f32,
    /// Whether the velocity is that of this very moment, and not of half a step ago.
    is_released: bool,
    stages: [Vec<f32>; 2],
    laplacian: Laplacian,
}

impl Surface {
    pub fn new(layout: Layout) -> Self {
        let [heights, velocity, last, older] = [0; 4].map(|_| vec![0.0; layout.length()]);
        Self {
            heights,
            velocity,
            lead: 0.0,
            is_released: false,
            stages: [last, older],
            laplacian: Laplacian::default(),
        }
    }

    /// As the clock has it.
    pub fn height(&self, index: usize) -> f32 {
        self.heights[index] - self.lead * self.velocity[index]
    }

    /// The first half of a step.
    #[inline(never)]
    pub fn accelerate(&mut self, basin: &Basin, dispersion: &Dispersion) {
        let share = if std::mem::take(&mut self.is_released) { 0.5 } else { 1.0 };
        let (Self { heights, velocity, stages: [last, older], laplacian, .. }, span) = (self, basin.layout.span());
        let (mut last, mut older) = (last, older);
        sweep!(span; [first = last, none = older]; [height = heights, 0] { [height * dispersion.first, f32x4::ZERO] });
        for &stage in &dispersion.stages {
            laplacian.apply(basin, stage, heights, last, older);
            (last, older) = (older, last);
        }
        sweep!(span; [pressure = last]; [velocity = velocity, 0] { [pressure + velocity * dispersion.viscous] });
        laplacian.apply(basin, [0.0, -share * dispersion.kept, 0.0, dispersion.kept], heights, last, velocity);
    }

    /// The second half. Gives the greatest speed.
    #[inline(never)]
    pub fn advance(&mut self, layout: Layout) -> f32 {
        let (span, mut greatest) = (layout.span(), f32x4::ZERO);
        sweep!(span; [height = &mut self.heights, velocity = &mut self.velocity]; [] {
            let velocity = (velocity + FLUSH) - FLUSH;
            greatest = greatest.fast_max(velocity.abs());
            [height + velocity, velocity]
        });
        greatest_lane(greatest)
    }

    /// Leaves it at rest in a shape, which has a height for each cell of the picture.
    pub fn release(&mut self, basin: &Basin, shape: &[f32]) {
        let layout @ Layout { axes: [across, down], .. } = basin.layout;
        *self = Self { is_released: true, ..Self::new(layout) };
        for y in 0..down.count {
            for (x, index) in (0..across.count).zip(layout.index(0, y)..).filter(|(_, index)| basin.labels[*index] > 0)
            {
                // A cliff at an open edge would send a wave in.
                let fading = (1.0 - across.remoteness(x)) * (1.0 - down.remoteness(y));
                self.heights[index] = shape[down.nearest(y) * across.inner + across.nearest(x)] * fading;
            }
        }
    }

    /// After a change of the walls: empties them, and takes each closed region's level as its new rest level.
    #[inline(never)]
    pub fn fit(&mut self, basin: &Basin) {
        for values in [&mut self.heights, &mut self.velocity] {
            let means = basin.means(values);
            let fitted = |value: f32, label: u32| if label == 0 { 0.0 } else { value - means[label as usize] };
            values.iter_mut().zip(&basin.labels).for_each(|(value, &label)| *value = fitted(*value, label));
        }
    }

    /// Only a height that was set can have raised a region, and that it keeps.
    pub fn flatten(&mut self, basin: &Basin) {
        let means = basin.means(&self.heights);
        let level = |label: u32| Some(means[label as usize]).filter(|mean| mean.abs() > 1e-7).unwrap_or(0.0);
        self.heights.iter_mut().zip(&basin.labels).for_each(|(height, &label)| *height = level(label));
        self.velocity.fill(0.0);
        self.lead = 0.0;
    }

    /// Stretched with the picture.
    #[inline(never)]
    pub fn resampled(&self, old: Layout, new: Layout) -> Self {
        let mut surface = Self { lead: self.lead, is_released: self.is_released, ..Self::new(new) };
        let locate = |axis: usize, cell: usize| {
            let (old, new) = (old.axes[axis], new.axes[axis]);
            let place =
                (cell as f32 + 0.5 - new.start as f32) * (old.inner as f32 / new.inner as f32) + old.start as f32 - 0.5;
            let place = clamp(place, 0.0, old.count as f32 - 1.0);
            (place as usize, place.fract())
        };
        for y in 0..new.axes[1].count {
            for x in 0..new.axes[0].count {
                let ((column, across), (row, down)) = (locate(0, x), locate(1, y));
                for (from, to) in [(&self.heights, &mut surface.heights), (&self.velocity, &mut surface.velocity)] {
                    let along = |first: usize| lerp(from[first], from[first + 1], across);
                    to[new.index(x, y)] = lerp(along(old.index(column, row)), along(old.index(column, row + 1)), down);
                }
            }
        }
        surface
    }

    pub fn save(&self, state: &mut Value) {
        state.set_array("heights", &self.heights);
        state.set_array("velocity", &self.velocity);
        state.set_number("lead", self.lead.into());
        state.set("released", Value::Bool(self.is_released));
    }

    pub fn restore(&mut self, basin: &Basin, state: &mut Reader) {
        for (key, values) in [("heights", &mut self.heights), ("velocity", &mut self.velocity)] {
            state.floats_into(key, values, 1e15);
            if values.iter().zip(&basin.labels).any(|(&value, &label)| label == 0 && value != 0.0) {
                state.reject(ErrorKind::Range, key, "0 in the walls");
            }
        }
        self.lead = state.required_number("lead", Limits::UNIT);
        self.is_released = state.flag("released", false);
    }
}
