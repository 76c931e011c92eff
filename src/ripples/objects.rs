//! The objects of `ripples`, and how a source moves the water under it.

use super::basin::Basin;
use super::layout::cells_for;
use super::surface::Surface;
use crate::geometry::Size;
use crate::math::sine;
use crate::scene::{Limits, Reader};
use crate::world::{Cost, Edge, Object, ObjectType, Objects, Role};
use std::f32::consts::TAU;

pub(super) const TYPES: &[ObjectType] = &[
    Object::WALL,
    Object::GATE,
    (Role::Source, Source::read),
    (Role::Edge, |reader, edge| Edge::read(reader, edge, 2)),
];

/// Every shape is drawn on the grid too, and a source keeps the cells under it.
pub(super) fn cost(object: &Object, size: Size, [_, resolution, _]: [usize; 3]) -> Cost {
    let cells = cells_for(size, resolution);
    let kept = if object.role == Role::Source { object.shape.bounds(cells, cells.rect()).area() } else { 0 };
    Cost { visits: object.shape.drawing_cost(cells), ..Cost::default() } + Cost::each(kept, 16, 8)
}

pub(super) struct Source {
    frequency: f32,
    amplitude: f32,
    phase: f32,
    /// The indices of the water under it, once they have been found.
    pub cells: Option<Vec<u32>>,
}

impl Source {
    fn read(reader: &mut Reader, object: &mut Object) {
        object.read_shape(reader).read_switch(reader).read_valve(reader).set_detail(Self {
            frequency: reader.about("How many times a second it bobs.").number("frequency", 3.0, Limits(0.0, 30.0)),
            amplitude: reader.about("How far it goes up and down, in heights.").number(
                "amplitude",
                0.002,
                Limits(0.0, 1.0),
            ),
            phase: reader.about("How far ahead it is, in degrees.").number("phase", 0.0, Limits(-360.0, 360.0)),
            cells: None,
        });
    }
}

/// One that reaches an open edge goes on beyond it, as a wall does, so a bar across the picture makes straight waves.
fn cells_under(source: &Object, basin: &Basin) -> Vec<u32> {
    let (layout, coverage) = (basin.layout, source.shape.coverage(basin.layout.cells, basin.layout.cells.rect()));
    // Even the smallest has a cell.
    let (least, rect) = (coverage.data.iter().max().map_or(1, |most| most.div_ceil(2).max(1)), coverage.rect);
    let reached = |axis: usize, cells: std::ops::Range<usize>| {
        let axis = layout.axes[axis];
        (0..axis.count).map(move |cell| (cell, axis.nearest(cell))).filter(move |(_, inner)| cells.contains(inner))
    };
    let mut cells = Vec::new();
    for (y, row) in reached(1, rect.rows()) {
        let covered = reached(0, rect.columns()).filter(|(_, column)| coverage.row(row)[column - rect.left] >= least);
        cells.extend(covered.map(|(x, _)| layout.index(x, y) as u32).filter(|&index| basin.labels[index as usize] > 0));
    }
    cells
}

pub(super) fn is_any_running(objects: &Objects) -> bool {
    objects.of(Role::Source).any(|object| {
        let source = object.detail::<Source>();
        objects.is_running(object) && source.frequency * source.amplitude > 0.0
    })
}

/// Kept for its buffer: for each region, the volume that sources have put into it.
#[derive(Default)]
pub(super) struct Paddles(Vec<f32>);

impl Paddles {
    /// Sets the velocity under each source to what brings the water to it. In a closed region, all the water
    /// gives up that volume. `time` is that at the end of the step.
    #[inline(never)]
    pub fn drive(&mut self, objects: &mut Objects, basin: &Basin, surface: &mut Surface, time: f64, dt: f32) {
        self.0.clear();
        self.0.resize(basin.regions.len(), 0.0);
        for index in 0..objects.keys(Role::Source).len() {
            let key = objects.keys(Role::Source)[index];
            let is_running = objects.get(key).is_some_and(|source| objects.is_running(source));
            let Some(object) = objects.get_mut(key) else { continue };
            if object.detail::<Source>().cells.is_none() {
                object.detail_mut::<Source>().cells = Some(cells_under(object, basin));
            }
            let frequency = object.detail::<Source>().frequency;
            // Its tally is how far it has swelled, which takes two periods. A sudden start would be a drop.
            object.progress.tally =
                if is_running { (object.progress.tally + f64::from(frequency * dt / 2.0)).min(1.0) } else { 0.0 };
            let (source, swelled) = (object.detail::<Source>(), object.progress.tally as f32);
            let turns = (time * f64::from(frequency)).fract() as f32 + source.phase / 360.0;
            let height = source.amplitude * swelled * swelled * (3.0 - 2.0 * swelled) * sine(TAU * turns);
            for index in source.cells.iter().flatten().map(|&index| index as usize).take_while(|_| swelled > 0.0) {
                let (velocity, volume) = (height - surface.heights[index], &mut self.0[basin.labels[index] as usize]);
                *volume += velocity - std::mem::replace(&mut surface.velocity[index], velocity);
            }
        }
        let mut is_owed = false;
        for (volume, region) in self.0.iter_mut().zip(&basin.regions) {
            *volume = if region.is_open { 0.0 } else { *volume / region.cells.max(1) as f32 };
            is_owed |= *volume != 0.0;
        }
        for (velocity, &label) in surface.velocity.iter_mut().zip(&basin.labels).take_while(|_| is_owed) {
            *velocity -= self.0[label as usize];
        }
    }
}
