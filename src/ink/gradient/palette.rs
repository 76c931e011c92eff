//! A gradient's colours, as wells of paint that stand in a ring, and their fade to other colours.

use super::oklch::{self, Paint, YELLOW};
use crate::color::Color;
use crate::scene::{Limits, Reader};
use crate::value::Value;
use wide::f32x4;

const FADE_SECONDS: f32 = 1.2;
/// Under this chroma, a colour has no say in which hues are used.
const GREY: f32 = 0.03;
/// In turns: how much longer a way round the hues may be, if it leaves out the yellows.
const DETOUR: f32 = 0.17;

#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(in crate::ink) struct Well {
    /// As `Paint`. The hues of a palette lie on one arc, and so can be averaged.
    pub paint: f32x4,
    /// Its place on the ring in turns, and its strength, which is under 1 only while it comes or goes.
    pub stand: f32x4,
}

#[derive(Default)]
pub(in crate::ink) struct Palette {
    wanted: Vec<Well>,
    /// The wells as they are now.
    pub shown: Vec<Well>,
    /// Seconds until those are the same.
    fading: f32,
}

/// The hue at which the arc of a palette starts: after the widest gap.
fn first_hue(paints: &[Paint]) -> f32 {
    let hues = || paints.iter().filter(|paint| paint[1] > GREY).map(|paint| paint[2]);
    let behind = |hue: f32, other: f32| hue - other - (hue - other - 1e-4).floor();
    let mut widest = (0.0, 0.0);
    for hue in hues() {
        let gap = hues().fold(1.0, |gap, other| behind(hue, other).min(gap));
        let worth = gap + if behind(hue, YELLOW) < gap { DETOUR } else { 0.0 };
        if worth > widest.0 {
            widest = (worth, hue - gap / 2.0);
        }
    }
    widest.1
}

impl Palette {
    pub fn is_opaque(&self) -> bool {
        self.shown.iter().all(|well| well.paint.to_array()[3] == 1.0)
    }

    /// Starts to fade to these colours. The first are there at once.
    pub fn set(&mut self, colors: &[Color]) {
        let mut paints: Vec<Paint> = colors.iter().map(|&color| oklch::from_color(color)).collect();
        let first = first_hue(&paints);
        paints.iter_mut().for_each(|paint| paint[2] -= (paint[2] - first).floor());
        // They go up one side of the ring by hue and down the other, so that no rainbow lies between two neighbours.
        let mut wells = vec![Well::default(); paints.len()];
        for (index, paint) in paints.iter().enumerate() {
            let is_before = |(place, other): &(usize, &Paint)| (other[2], *place) < (paint[2], index);
            let rank = paints.iter().enumerate().filter(is_before).count();
            let turn = rank.div_ceil(2) as f32 / paints.len() as f32 * if rank % 2 == 0 { 1.0 } else { -1.0 };
            wells[rank] = Well { paint: f32x4::new(*paint), stand: f32x4::new([turn, 1.0, 0.0, 0.0]) };
        }
        if wells == self.wanted {
            return;
        }
        (self.wanted, self.fading) = (wells, FADE_SECONDS);
        if self.shown.is_empty() {
            return self.fade(FADE_SECONDS);
        }
        // The old arc is moved by whole turns, so that the hues have the least way to go.
        let turns = (mean_hue(&self.wanted) - mean_hue(&self.shown)).round_ties_even();
        self.shown.iter_mut().for_each(|well| well.paint.as_mut_array()[2] += turns);
        while let Some(&well) = self.wanted.get(self.shown.len()) {
            self.shown.push(Well { stand: well.stand * f32x4::new([1.0, 0.0, 0.0, 0.0]), ..well });
        }
    }

    #[inline(never)]
    pub fn fade(&mut self, seconds: f32) {
        if self.fading <= seconds {
            self.fading = 0.0;
            return self.shown.clone_from(&self.wanted);
        }
        // What remains to go is the square of the time that remains, so it starts at once and ends gently.
        let kept = 1.0 - seconds / self.fading;
        self.fading -= seconds;
        for (index, well) in self.shown.iter_mut().enumerate() {
            let gone = Well { stand: well.stand * f32x4::new([1.0, 0.0, 0.0, 0.0]), ..*well };
            let Well { paint, stand } = *self.wanted.get(index).unwrap_or(&gone);
            *well = Well {
                paint: paint + (well.paint - paint) * (kept * kept),
                stand: stand + (well.stand - stand) * (kept * kept),
            };
        }
    }

    pub fn save(&self, state: &mut Value) {
        if self.fading > 0.0 {
            state.set_number("fading", self.fading.into());
            state.set_number("wells", self.shown.len() as f64);
            state.set_array("shownWells", bytemuck::cast_slice::<_, f32>(&self.shown));
        }
    }

    pub fn restore(&mut self, state: &mut Reader) {
        if state.has_bytes("shownWells") {
            self.fading = state.required_number("fading", Limits(1e-9, 2.0));
            self.shown = vec![Well::default(); state.required_number("wells", Limits(1.0, 1024.0)) as usize];
            state.floats_into("shownWells", bytemuck::cast_slice_mut(&mut self.shown), 1e3);
        }
    }
}

#[inline(never)]
fn mean_hue(wells: &[Well]) -> f32 {
    let (mut moment, mut total) = (0.0, 1e-6);
    for [_, chroma, hue, _] in wells.iter().map(|well| well.paint.to_array()) {
        (moment, total) = (moment + chroma * hue, total + chroma);
    }
    moment / total
}
