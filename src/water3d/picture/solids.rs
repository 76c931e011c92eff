//! Things with flat faces: walls of glass or of colour, the outlines of gates and drains, and cuboids.

use super::wall_mesh::{Piece, WallMesh};
use super::{Painter, lit};
use crate::simd::mix;
use crate::view3d::camera::{corner, dot};
use crate::view3d::canvas::Vertex;
use crate::view3d::lanes;
use crate::view3d::pixels::{Paint, paint_of};
use crate::water3d::grid::{Move, Region, WALL, is_water};

impl Painter<'_> {
    /// Draws either the opaque walls or the others.
    pub(super) fn walls(&mut self, wall_mesh: &WallMesh, opaque: bool) {
        let is_due = |piece: &&Piece| wall_mesh.is_opaque(WALL | piece.material) == opaque;
        for face in wall_mesh.faces.iter().filter(is_due) {
            // Glass shows more where it is seen at a slant.
            let slant = 1.0 - self.camera.forward.to_array()[face.axis].abs();
            let glass = self.palette.glass * (0.04 + 0.14 * slant);
            let paint = wall_mesh.color(face.material).map_or(glass, paint_of);
            if face.axis == 1 && face.forward {
                self.shadows.add_box(face.region, 0.2 + paint.to_array()[3] / 255.0);
            }
            if face.forward == self.is_beyond(face.region, face.axis) {
                self.box_face(face.region, face.axis, paint, 0.0);
            }
        }
        for edge in wall_mesh.edges.iter().filter(is_due) {
            let color = wall_mesh.color(edge.material);
            let paint = color.map_or(self.palette.glass * 0.62, |color| mix(paint_of(color), self.palette.sky, 0.2));
            self.edge(edge.region, paint);
        }
    }

    #[inline(never)]
    fn edge(&mut self, Region { low, high }: Region, paint: Paint) {
        let end = |voxel| {
            // Far edges fade.
            let place = self.camera.project(corner(voxel));
            Vertex { place, paint: paint * (2.2 * place.to_array()[2] - 1.3).min(1.0) }
        };
        self.canvas.line(end(low), end(high), self.line_width);
    }

    /// A tinted box with its twelve edges.
    pub(super) fn marker(&mut self, region: Region, fill: Paint, outline: Paint) {
        for axis in 0..3 {
            self.box_face(region, axis, fill, 0.0);
            for quarter in 0..4 {
                let mut edge = region;
                for (other, far) in [((axis + 1) % 3, quarter & 1 == 1), ((axis + 2) % 3, quarter > 1)] {
                    edge.low[other] = if far { region.high[other] } else { region.low[other] };
                    edge.high[other] = edge.low[other];
                }
                self.edge(edge, outline);
            }
        }
    }

    /// Whether the eye lies beyond a box's high end along an axis.
    fn is_beyond(&self, region: Region, axis: usize) -> bool {
        self.camera.eye.to_array()[axis] > region.high[axis] as f32
    }

    /// The lit corners of the face across `axis` that the eye sees, if it sees either.
    #[inline(never)]
    fn face_corners(&self, region: Region, axis: usize, paint: Paint) -> Option<[Vertex; 4]> {
        let is_beyond = self.is_beyond(region, axis);
        if !is_beyond && self.camera.eye.to_array()[axis] > region.low[axis] as f32 {
            return None;
        }
        let light = 0.72 + 0.5 * self.light.to_array()[axis] * if is_beyond { 1.0 } else { -1.0 };
        let mut corners = [Vertex::default(); 4];
        for (turn, vertex) in corners.iter_mut().enumerate() {
            let mut voxel = region.low;
            for (offset, is_high) in [is_beyond, turn == 1 || turn == 2, turn > 1].into_iter().enumerate() {
                let axis = (axis + offset) % 3;
                voxel[axis] = if is_high { region.high[axis] } else { voxel[axis] };
            }
            // Light falls off with depth and toward the ground.
            let place = self.camera.project(corner(voxel));
            let height = 1.0 - voxel[1] as f32 / self.grid.size[1] as f32;
            *vertex = Vertex { place, paint: lit(paint, light * (0.25 + 0.65 * place.to_array()[2] + 0.22 * height)) };
        }
        Some(corners)
    }

    #[inline(never)]
    pub(super) fn box_face(&mut self, region: Region, axis: usize, paint: Paint, feather: f32) {
        if let Some([first, second, third, fourth]) = &self.face_corners(region, axis, paint) {
            self.canvas.quad(first, second, third, fourth, feather);
        }
    }

    /// Each face is a darker square with a bevelled, lighter one inside it, so that neighbours stay apart.
    pub(super) fn cuboid(&mut self, index: usize, in_crowd: bool) {
        let grid = self.grid;
        let region = Region::cube(grid.voxel(index), grid.side);
        let paint = self.palette.of_state(grid.cells[index]);
        let is_large = self.camera.scale * grid.side as f32 > 5.0;
        self.shadows.add_box(region, 0.25);
        for axis in 0..3 {
            let ahead = Move { axis, forward: self.is_beyond(region, axis) }.ahead(index, grid);
            // Another cuboid is as large as this face, so water at its four corners hides all but a crack of it.
            let [inner, outer] = [1, 2].map(|turn| grid.strides[(axis + turn) % 3] * (grid.side as usize - 1));
            let is_covered = [0, inner, outer, inner + outer].into_iter().all(|to| is_water(grid.cells[ahead + to]));
            if is_covered && in_crowd {
                continue;
            }
            let Some(corners) = self.face_corners(region, axis, paint) else { continue };
            let rim = corners.map(|it| Vertex { paint: lit(it.paint, if is_large { 0.62 } else { 1.0 }), ..it });
            self.canvas.quad(&rim[0], &rim[1], &rim[2], &rim[3], if is_large { 0.6 } else { 0.0 });
            if is_large && !is_covered {
                let middle = (corners[0].place + corners[2].place) * 0.5;
                let inset = corners.map(|Vertex { place, paint }| {
                    let toward_light = dot(middle - place, lanes(0.5, 1.0, 0.0, 0.0));
                    let sheen = 0.1 + 0.14 * toward_light / (self.camera.scale * grid.side as f32);
                    let place = mix(place, middle, 0.1) + lanes(0.0, 0.0, 2e-4, 0.0);
                    Vertex { place, paint: mix(paint, self.palette.sky, sheen.max(0.0)) }
                });
                self.canvas.quad(&inset[0], &inset[1], &inset[2], &inset[3], 1.0);
            }
        }
    }
}
