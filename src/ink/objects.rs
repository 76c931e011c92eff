//! The objects of an ink scene.

use super::dye::{Pixel, stretched};
use super::flow::Edges;
use super::source::Source;
use crate::engine::Edit;
use crate::error::Result;
use crate::geometry::{Rect, Size};
use crate::scene::{Bitmap, Coverage, Limits, Progress, Reader, Shape, Wall, read_objects};
use crate::value::Value;

#[derive(Default)]
pub(super) struct Objects {
    /// Walls and gates, in order.
    pub walls: Vec<Wall>,
    /// For each of them: `None`, unless it is a gate.
    pub gates: Vec<Option<Progress>>,
    /// For each of them, how far it has been moved since the last step, in fractions of the picture.
    pub moves: Vec<[f32; 2]>,
    pub sources: Vec<Source>,
    /// With the share of the ink that each takes per second.
    pub drains: Vec<(Coverage, f32)>,
    pub pictures: Vec<Picture>,
    pub edges: Edges,
}

pub(super) struct Picture {
    corners: [[f32; 2]; 2],
    bitmap: Bitmap,
    /// How quickly, per second, stirred ink returns to the picture.
    pub restore: f32,
    pub rect: Rect,
    /// Empty until `draw`.
    pub pixels: Vec<Pixel>,
}

impl Picture {
    /// Fits it to the picture, and says whether it was new.
    pub fn draw(&mut self, size: Size) -> bool {
        let is_new = self.pixels.is_empty();
        if is_new {
            let corners = self.corners.map(|corner| size.to_pixels(corner));
            self.rect = size.rect().around(corners[0], corners[1], 0.0);
            self.pixels = stretched(&self.bitmap.data, self.bitmap.size, corners, self.rect);
        }
        is_new
    }
}

impl Objects {
    pub fn read(list: &[Value], size: Size, seed: u32) -> Result<Self> {
        let mut objects = Self::default();
        let types = ["wall", "gate", "source", "drain", "edge", "picture"];
        read_objects(list, &types, &mut |reader, sort, id| match sort {
            0 => objects.add_layer(Wall::read(reader, id), None),
            1 => {
                let (shape, color) = (Shape::read(reader), reader.optional_color("color"));
                let wall = Wall { id: id.map(String::from), shape, erase: false, color };
                objects.add_layer(wall, Some(Progress::read_gate(reader, false)));
            }
            2 => objects.sources.push(Source::read(reader, size, objects.sources.len(), seed)),
            3 => {
                let (shape, rate) = (Shape::read(reader), reader.number("rate", 60.0, Limits(0.0, 1e6)));
                if reader.flag("on", true) {
                    objects.drains.push((shape.coverage(size, size.rect()), rate));
                }
            }
            4 => objects.edges.read(reader),
            _ => objects.pictures.push(read_picture(reader)),
        })?;
        Ok(objects)
    }

    fn add_layer(&mut self, wall: Wall, gate: Option<Progress>) {
        self.walls.push(wall);
        self.gates.push(gate);
        self.moves.push([0.0; 2]);
    }

    /// The walls as they stand. An open gate is a layer that erases.
    pub fn layers(&self) -> Vec<Wall> {
        let mut layers = self.walls.clone();
        for (layer, gate) in layers.iter_mut().zip(&self.gates) {
            layer.erase |= gate.is_some_and(|gate| gate.on);
        }
        layers
    }

    /// Keeps what has happened to the gates and walls of `old` since the scene was read, except where an edit says
    /// otherwise. Returns how far that edit moved a wall.
    pub fn follow(&mut self, old: &Self, edit: Edit) -> [f32; 2] {
        let mut shift = [0.0; 2];
        let mut unmatched = 0;
        for (index, wall) in self.walls.iter().enumerate() {
            // An edit keeps the order of the layers, so one walk through both lists pairs them.
            let Some(skipped) = old.walls[unmatched..].iter().position(|before| before.id == wall.id) else {
                continue;
            };
            let before = unmatched + skipped;
            unmatched = before + 1;
            if let (Some(gate), Some(old)) = (&mut self.gates[index], old.gates[before]) {
                gate.inherit(old, edit.patch_of(wall.id.as_deref()));
            }
            self.moves[index] = old.moves[before];
            if wall.id.as_deref() == Some(edit.id) && !wall.erase && !self.gates[index].is_some_and(|gate| gate.on) {
                let ([low, high], [old_low, old_high]) = (wall.shape.extent(), old.walls[before].shape.extent());
                let moved = [0, 1].map(|axis| low[axis] - old_low[axis]);
                // A wall that grows, as one being drawn does, has not moved.
                if (0..2).all(|axis| (high[axis] - old_high[axis] - moved[axis]).abs() < 1e-4) {
                    shift = moved;
                    self.moves[index] =
                        [0, 1].map(|axis| crate::math::clamp(old.moves[before][axis] + moved[axis], -1e3, 1e3));
                }
            }
        }
        shift
    }

    /// Takes the drawn pixels of the pictures that have not changed.
    pub fn keep_pictures(&mut self, old: &mut Self) {
        for picture in &mut self.pictures {
            let is_same = |before: &&mut Picture| before.corners == picture.corners && before.bitmap == picture.bitmap;
            if let Some(before) = old.pictures.iter_mut().filter(|before| !before.pixels.is_empty()).find(is_same) {
                (picture.rect, picture.pixels) = (before.rect, std::mem::take(&mut before.pixels));
            }
        }
    }

    pub fn save(&self, state: &mut Value) {
        Progress::save_all(state, &mut self.gates.iter().flatten());
        state.set_array("moves", &self.moves);
    }

    pub fn restore(&mut self, state: &mut Reader) {
        Progress::restore_all(state, &mut self.gates.iter_mut().flatten());
        state.floats_into("moves", self.moves.as_flattened_mut(), 1e3);
    }
}

fn read_picture(reader: &mut Reader) -> Picture {
    Picture {
        corners: Shape::read_corners(reader),
        bitmap: Bitmap::read(reader, 4),
        restore: reader.number("restore", 0.0, Limits(0.0, 1000.0)),
        rect: Rect::default(),
        pixels: Vec::new(),
    }
}
