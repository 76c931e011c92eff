//! How much of each face and each cell the panes, the walls and the bodies leave to the liquid.

use super::layout::Layout;
use super::solid::Solid;
use super::vector::Vec3x4;
use crate::simd::{load, quads_mut};
use glam::{Mat3, Vec3};
use wide::f32x4;

/// In cells: the reach of a bell that is as wide as the weights by which a cell's density is found.
const DENSITY_REACH: f32 = 1.118;
/// A face that is less open than this is shut.
const LEAST_OPENING: f32 = 0.04;
/// A body leaves this much of each face open where it lies against a pane or a wall, or suction would hold it there.
const SEEPAGE: f32 = 0.2;

/// A face that a body covers, wholly or in part.
#[derive(Clone, Copy)]
pub(super) struct Cover {
    pub face: usize,
    pub axis: usize,
    pub share: f32,
    pub centre: Vec3,
}

pub(super) struct Boundary {
    /// The open share of each face, and the share of each cell's weights that is free of solids.
    pub open: [Vec<f32>; 3],
    pub room: Vec<f32>,
    /// The same without the bodies.
    pub fixed_open: [Vec<f32>; 3],
    fixed_room: Vec<f32>,
    pub walls: Vec<Solid>,
    /// The cells that touch a pane or a wall, as a list and as flags.
    pub lining: Vec<u32>,
    is_lining: Vec<bool>,
    /// In cells, beside the walls.
    pub free_volume: f32,
    has_bodies: bool,
}

/// Lets a box that comes within half a cell of a pane go right through it, so that no slit is left there.
fn sealed(wall: Solid, layout: &Layout) -> Solid {
    let ([low, high], slit) = (wall.bounds(0.01 * layout.spacing()), 0.5 / layout.scale);
    let is_inside = high.cmpgt(Vec3::ZERO).all() && low.cmplt(layout.extent).all();
    let low = Vec3::select(low.cmplt(slit), low - 8.0, low);
    let high = Vec3::select(high.cmpgt(layout.extent - slit), high + 8.0, high);
    if wall.is_sphere || !is_inside { wall } else { Solid::between([low, high]) }
}

/// Takes the share that a solid covers of a bell, of `reach` heights, from each cell's value. The panes mirror a solid
/// that ends at them, as they do the particles.
#[inline(never)]
pub(super) fn take_room(layout: &Layout, solid: &Solid, reach: f32, room: &mut [f32]) {
    let [low, high] = solid.bounds(0.0);
    let gaps = [low, layout.extent - high];
    let panes = (0..6).filter(|pane| (-0.5 * layout.spacing()..reach).contains(&gaps[pane / 3][pane % 3]));
    let images = panes.map(|pane| {
        let mirror = Vec3::ONE - 2.0 * Vec3::AXES[pane % 3];
        let centre = solid.centre * mirror + layout.extent * Vec3::AXES[pane % 3] * (2 * (pane / 3)) as f32;
        Solid { centre, axes: Mat3::from_diagonal(mirror) * solid.axes, ..*solid }
    });
    for solid in images.chain([*solid]) {
        layout.each_four(solid.bounds(reach), &mut |cell, centres| {
            let left = &mut quads_mut(room, cell, 1)[0];
            *left = (load(*left) - solid.cover(centres, Vec3::splat(reach), true)).fast_max(f32x4::ZERO).to_array();
        });
    }
}

/// Visits the faces across an axis that a solid covers. `thickness` is how far each is taken to reach along that axis.
#[inline(never)]
fn each_cover(layout: &Layout, solid: &Solid, axis: usize, thickness: f32, visit: &mut dyn FnMut(Cover)) {
    let (mut reach, back) = (0.5 / layout.scale, Vec3x4::splat(Vec3::AXES[axis] * 0.5 / layout.scale));
    reach[axis] *= thickness;
    layout.each_four(solid.bounds(layout.spacing()), &mut |first, centres| {
        let centres = *centres - back;
        for (lane, share) in solid.cover(&centres, reach, false).to_array().into_iter().enumerate() {
            if share > 0.0 {
                visit(Cover { face: first + lane, axis, share, centre: centres.get(lane) });
            }
        }
    });
}

fn narrowed(open: f32, share: f32) -> f32 {
    if open - share < LEAST_OPENING { 0.0 } else { open - share }
}

impl Boundary {
    #[inline(never)]
    pub fn new(layout: &Layout, walls: Vec<Solid>) -> Self {
        let walls: Vec<Solid> = walls.into_iter().map(|wall| sealed(wall, layout)).collect();
        let (mut open, mut room) = ([(); 3].map(|()| layout.zeros()), vec![1.0; layout.length]);
        let whole = [Vec3::ZERO, layout.extent];
        layout
            .each_cell(whole, &mut |cell, place| (0..3).for_each(|axis| open[axis][cell] = f32::from(place[axis] > 0)));
        for wall in &walls {
            take_room(layout, wall, DENSITY_REACH * layout.spacing(), &mut room);
            for (axis, open) in open.iter_mut().enumerate() {
                each_cover(layout, wall, axis, 1e-3, &mut |cover| {
                    open[cover.face] = narrowed(open[cover.face], cover.share)
                });
            }
        }
        let (mut lining, mut is_lining, mut free_volume) = (Vec::new(), vec![false; layout.length], 0.0);
        layout.each_cell(whole, &mut |cell, _| {
            let sides: f32 = (0..3).map(|axis| open[axis][cell] + open[axis][cell + layout.strides[axis]]).sum();
            is_lining[cell] = sides > 0.0 && sides < 5.5;
            lining.extend(is_lining[cell].then_some(cell as u32));
            free_volume += room[cell];
        });
        let (fixed_open, fixed_room) = (open.clone(), room.clone());
        Self { open, room, fixed_open, fixed_room, walls, lining, is_lining, free_volume, has_bodies: false }
    }

    pub fn clear_bodies(&mut self) {
        if std::mem::take(&mut self.has_bodies) {
            self.room.copy_from_slice(&self.fixed_room);
            (0..3).for_each(|axis| self.open[axis].copy_from_slice(&self.fixed_open[axis]));
        }
    }

    /// Lists what a body covers. A face counts as a cell's volume around it, so the shares change smoothly as it moves.
    #[inline(never)]
    pub fn add_body(&mut self, layout: &Layout, solid: &Solid, covers: &mut Vec<Cover>) {
        self.has_bodies = true;
        covers.clear();
        take_room(layout, solid, DENSITY_REACH * layout.spacing(), &mut self.room);
        for (axis, open) in self.open.iter_mut().enumerate() {
            each_cover(layout, solid, axis, 1.0, &mut |cover| {
                let (face, before) = (cover.face, open[cover.face]);
                let is_seam = self.is_lining[face] && self.is_lining[face - layout.strides[axis]];
                open[face] = narrowed(before, cover.share).max(if is_seam { before.min(SEEPAGE) } else { 0.0 });
                covers.extend((open[face] < before).then_some(Cover { share: before - open[face], ..cover }));
            });
        }
    }
}
