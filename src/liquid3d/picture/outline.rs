//! Smooths the liquid's outlines, and draws its line on the glass.
//!
//! An edge that only one drawn face has is an outline. Each pixel that it passes through is blended with its neighbour
//! on the other side, by the share of it that lies there.

use super::mesh::Mesh;
use super::vertices::Shaded;
use crate::paint::{pack, unpack};
use crate::view3d::canvas::{Canvas, Vertex};
use crate::view3d::pixels::Paint;
use wide::f32x4;

/// Something that is nearer than an edge by more than this hides it.
const HIDING: f32 = 0.012;

#[derive(Default)]
pub(super) struct Outline {
    /// For each vertex, the later ones to which an odd number of drawn faces join it. It has at most six neighbours.
    partners: Vec<[u32; 6]>,
}

impl Outline {
    #[inline(never)]
    pub fn smooth(&mut self, canvas: &mut Canvas, mesh: &Mesh, drawn: &[[u32; 4]], shaded: &[Shaded]) {
        self.partners.clear();
        self.partners.reserve(mesh.positions.capacity());
        self.partners.resize(mesh.free_vertices, [0; 6]);
        for quad in drawn {
            for side in 0..4 {
                let (from, to) = (quad[side], quad[(side + 1) % 4]);
                let (partners, later) = (&mut self.partners[from.min(to) as usize], from.max(to));
                let slot = partners
                    .iter()
                    .position(|&partner| partner == later)
                    .or_else(|| partners.iter().position(|&partner| partner == 0));
                partners[slot.unwrap_or(0)] ^= later;
            }
        }
        for (from, partners) in self.partners.iter().enumerate().filter(|(_, partners)| **partners != [0; 6]) {
            for &to in partners.iter().filter(|&&to| to != 0) {
                blend_across(canvas, shaded[from].place, shaded[to as usize].place);
            }
        }
    }
}

#[inline(never)]
fn blend_across(canvas: &mut Canvas, from: f32x4, to: f32x4) {
    let [run, rise, ..] = (to - from).to_array();
    let (along, aside) = if run.abs() >= rise.abs() { (0, 1) } else { (1, 0) };
    let (from, to) = if from.as_array()[along] < to.as_array()[along] { (from, to) } else { (to, from) };
    let (start, end) = (from.as_array()[along], to.as_array()[along]);
    let (limits, strides) = ([canvas.size.width, canvas.size.height], [1, 4 * canvas.groups]);
    let (colors, nearness): (&mut [u32], &[f32]) =
        (bytemuck::cast_slice_mut(&mut canvas.colors), bytemuck::cast_slice(&canvas.nearness));
    for step in (start + 0.5) as usize..((end + 0.5) as usize).min(limits[along]) {
        let place = (from + (to - from) * ((step as f32 + 0.5 - start) / (end - start))).to_array();
        if place[aside] < 1.0 || place[aside] >= limits[aside] as f32 - 1.0 {
            continue;
        }
        let (own, offset) =
            (step * strides[along] + place[aside] as usize * strides[aside], place[aside].fract() - 0.5);
        let other = if offset < 0.0 { own - strides[aside] } else { own + strides[aside] };
        if nearness[own].max(nearness[other]) < place[2] + HIDING {
            let (kept, taken) = (unpack(colors[own]), unpack(colors[other]));
            colors[own] = pack((kept + (taken - kept) * (0.5 - offset.abs())) * 255.0);
        }
    }
}

/// The meniscus, where the free surface meets a pane, catches the light.
#[inline(never)]
pub(super) fn draw_waterline(
    canvas: &mut Canvas,
    mesh: &Mesh,
    shaded: &[Shaded],
    paints: [Paint; 2],
    near_panes: u8,
    width: f32,
) {
    for quad in &mesh.quads[..mesh.free_quads] {
        let panes = |corner: usize| mesh.panes[quad[corner % 4] as usize];
        if panes(0) | panes(2) == 0 {
            continue;
        }
        for side in 0..4 {
            // The floor is no pane.
            let shared = panes(side) & panes(side + 1) & !0b1000;
            let end = |corner: usize| Vertex {
                place: shaded[quad[corner % 4] as usize].place * f32x4::new([1.0, 1.0, 1.0, 0.0]),
                paint: paints[usize::from(shared & near_panes == 0)],
            };
            if shared != 0 {
                canvas.line(end(side), end(side + 1), width);
            }
        }
    }
}
