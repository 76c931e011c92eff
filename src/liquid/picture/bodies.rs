//! Draws the bodies over the liquid, which is drawn on through their wet parts and so tints them.

use super::lattice::{Lattice, RING};
use crate::geometry::Size;
use crate::liquid::bodies::{Body, Distances};
use crate::math::clamp;
use crate::paint::{from_planes, repaint, to_planes};
use crate::scene::Shape;
use crate::simd::{LANES, bilinear, clamp_lanes, saturate, whole};
use crate::world::{Key, Object};
use glam::Vec2;
use wide::{f32x4, i32x4, u32x4};

/// The steps of a texel to a pixel of distance, and to a slope of 1.
const STEPS: [f32; 2] = [1024.0, 127.0];
/// In pixels: from the middle of a tile to an outline that may touch it.
const TILE_REACH: f32 = 2.9;
const WOOD: u32 = 0xff4b_8ac9;
/// In heights: how far in from the outline a body is rounded.
const BEVEL: f32 = 0.012;
/// Toward the light.
const LIGHT: Vec2 = Vec2::new(-0.42, -0.9);

/// A body's shape at the picture's own resolution.
pub(super) struct Sprite {
    pub key: Key,
    /// For each pixel, from the high bits down: its distance from the outline, and the way out along y and along x. So one
    /// look gives both the edge and its light.
    texels: Vec<i32>,
    size: Size,
    /// The top left of those, in the pixels of the picture as the scene has the body.
    corner: Vec2,
    color: u32,
}

fn bevel(size: Size) -> f32 {
    clamp(BEVEL * size.height as f32, 1.0, 16.0)
}

/// The liquid's distance from its outline, in nodes and positive inside.
pub(super) struct Immersion<'a> {
    pub lattice: &'a Lattice,
    pub edge: &'a [f32x4],
}

impl Immersion<'_> {
    /// At the node nearest to a point.
    #[inline(always)]
    fn near(&self, x: f32, y: f32) -> f32 {
        let [x, y, ..] = whole((f32x4::new([x, y, 0.0, 0.0]) + (RING as f32 - 0.5)).fast_max(f32x4::ZERO)).to_array();
        self.edge[(y as usize * self.lattice.stride + x as usize).min(self.edge.len() - 1)].as_array()[0]
    }

    /// At four points in nodes.
    #[inline(always)]
    pub fn at(&self, x: f32x4, y: f32) -> f32x4 {
        let (size, ring) =
            (Size { width: self.lattice.stride, height: self.lattice.size.height + 2 * RING }, RING as f32 - 0.5);
        bilinear::<4>(bytemuck::cast_slice(self.edge), size, x + ring, f32x4::splat(y + ring))
    }
}

/// Four pixels in a row, of which a body covers some.
struct Quad {
    /// Of their centres in the picture.
    x: f32x4,
    y: f32,
    /// Outward, as the body lies in the scene.
    normal: [f32x4; 2],
    distance: f32x4,
}

impl Sprite {
    pub fn new(object: &Object, size: Size) -> Self {
        let (distances, _, corner) =
            Distances::of_shape(&object.shape, size, bevel(size) + 2.0, Shape::smooth_coverage);
        let size = distances.size;
        let texel = |pixel: usize| {
            let at = Vec2::new((pixel % size.width) as f32, (pixel / size.width) as f32) + 0.5;
            let slope = |way: Vec2| {
                i32::from(((distances.at(at + way) - distances.at(at - way)) * (STEPS[1] / 2.0)) as i8 as u8)
            };
            ((distances.at(at) * STEPS[0]) as i32) << 16 | slope(Vec2::Y) << 8 | slope(Vec2::X)
        };
        let (texels, color) = ((0..size.area()).map(texel).collect(), object.color.map_or(WOOD, |color| color.pixel()));
        Self { key: object.key, texels, size, corner, color }
    }

    /// The distance and the way out at four points, each from its nearest texel.
    #[inline(always)]
    fn look_up(&self, [x, y]: [f32x4; 2]) -> (f32x4, [f32x4; 2]) {
        let Size { width, height } = self.size;
        let nearest = |at: f32x4, count: usize| clamp_lanes(at, f32x4::ZERO, f32x4::splat(count as f32 - 1.0)).floor();
        let (column, row) = (nearest(x, width), nearest(y, height));
        let places = (whole(row) * u32x4::splat(width as u32) + whole(column)).to_array();
        let texel = |lane: usize| self.texels[(places[lane] as usize).min(self.texels.len() - 1)];
        let texels = i32x4::new([texel(0), texel(1), texel(2), texel(3)]);
        let slope = |bits: i32x4| f32x4::from_i32x4(bits >> 24) * (1.0 / STEPS[1]);
        let normal = [slope(texels << 24), slope(texels << 16)];
        let distance = f32x4::from_i32x4(texels >> 16) * (1.0 / STEPS[0]);
        (distance + normal[0] * (x - column - 0.5) + normal[1] * (y - row - 0.5), normal)
    }

    /// Replaces the pixels that it covers by what `paint` makes of them.
    #[inline(always)]
    fn each_quad(
        &self,
        frame: &mut [u32],
        (body, heave): (&Body, Vec2),
        (size, cells): (Size, Size),
        paint: impl Fn(u32x4, Quad) -> u32x4,
    ) {
        let pixels = Vec2::from(size.to_pixels([1.0; 2]));
        let scale = pixels / Vec2::from(cells.to_pixels([1.0; 2]));
        let [low, high] = body.bounds(0.35).map(|corner| ((corner + heave) * scale).into());
        let (rect, back) = (size.rect().around(low, high, 0.5), Vec2::new(body.turn.x, -body.turn.y));
        let (centre, origin) = ((body.state.centre + heave) * scale, body.home * pixels - self.corner);
        let look_up = |x: f32x4, y: f32| {
            let start = back.rotate(Vec2::new(0.0, y) - centre) + origin;
            self.look_up([x * back.x + start.x, x * back.y + start.y])
        };
        // Most of a wheel's box is empty, so the middle of each tile of four by four pixels is looked at first.
        for (top, left) in
            rect.rows().step_by(4).flat_map(|top| rect.columns().step_by(16).map(move |left| (top, left)))
        {
            let (middles, _) = look_up(LANES * 4.0 + (left as f32 + 2.0), top as f32 + 2.0);
            let mut tiles = middles.simd_lt(f32x4::splat(TILE_REACH)).to_bitmask();
            while tiles != 0 {
                let column = left + 4 * tiles.trailing_zeros() as usize;
                tiles &= tiles - 1;
                for row in top..if column < rect.right { rect.bottom.min(top + 4) } else { top } {
                    let (x, y) = (LANES + (column as f32 + 0.5), row as f32 + 0.5);
                    let (distance, normal) = look_up(x, y);
                    let mask: u32x4 = bytemuck::cast(distance.simd_lt(f32x4::HALF));
                    repaint(
                        &mut frame[row * size.width..][column..size.width],
                        #[inline(always)]
                        |old| mask.bitselect(paint(old, Quad { x, y, normal, distance }), old),
                    );
                }
            }
        }
    }

    /// Takes it out of a picture whose alpha is the liquid's cover.
    pub fn erase(&self, frame: &mut [u32], body: (&Body, Vec2), sizes: (Size, Size)) {
        self.each_quad(frame, body, sizes, |pixels, quad| {
            whole(to_planes(pixels)[3] * saturate(quad.distance + 0.5)) << 24
        });
    }

    /// `sizes` are the picture's and the grid's.
    #[inline(never)]
    pub fn draw(
        &self,
        frame: &mut [u32],
        (body, heave): (&Body, Vec2),
        sizes @ (size, cells): (Size, Size),
        immersion: &Immersion,
        shading: f32,
    ) {
        if self.color >> 24 == 0 {
            return;
        }
        let ([red, green, blue, alpha], per_bevel) = (to_planes(u32x4::splat(self.color)), 1.0 / bevel(size));
        let to_nodes = 2.0 * Vec2::from(cells.to_pixels([1.0; 2])) / Vec2::from(size.to_pixels([1.0; 2]));
        let (middle, light, per_node) =
            (2.0 * body.state.centre, body.local(body.state.centre + LIGHT) * 0.7, 1.0 / to_nodes.y);
        let ([low, high], far) = (body.bounds(0.0), 2.0 + to_nodes.x);
        let clearness = saturate((255.0 - alpha) * (1.0 / 128.0));
        let falloff = LIGHT * (0.16 * shading / (high - low).max_element());
        self.each_quad(
            frame,
            (body, heave),
            sizes,
            #[inline(always)]
            |pixels, Quad { x, y, normal, distance }| {
                let (x, y, tilt) = (x * to_nodes.x, y * to_nodes.y, saturate(distance * per_bevel + 1.0));
                let facing = normal[0] * light.x + normal[1] * light.y;
                // Only a soft sheen on the side of the light shows that it is solid. What is clear is bright all round.
                let sheen =
                    facing.fast_max(facing * 0.3) * 0.3 * (1.0 - clearness) + (facing.abs() * 0.7 + 0.3) * clearness;
                let brightness =
                    (x - middle.x) * falloff.x + (y - middle.y) * falloff.y + sheen * tilt * tilt * tilt * shading;
                // Deep inside it, only the waterline decides.
                let depth = if distance.simd_lt(f32x4::splat(-1.0 / per_bevel)).all() {
                    body.depth(Vec2::new(x.as_array()[1], y) / 2.0)
                } else {
                    0.0
                };
                let under = if depth.abs() > far {
                    f32x4::splat(f32::from(depth > 0.0))
                } else if immersion.near(x.as_array()[1], y) < -far {
                    f32x4::ZERO
                } else {
                    saturate(immersion.at(x, y) * per_node + 0.5)
                };
                let (lighter, kept) = (brightness.fast_max(f32x4::ZERO) * 255.0, 1.0 - brightness.abs());
                let below = to_planes(pixels);
                // The edge of something clear is the most visible part of it.
                let over = (alpha + (255.0 - alpha) * saturate(brightness.abs() * 2.0)) * saturate(0.5 - distance);
                let total = over + below[3] - over * below[3] * (1.0 / 255.0);
                let share = over / (total + 1e-6);
                let channel = |own: f32x4, below: f32x4| {
                    let lit = own * kept + lighter;
                    // The liquid before it both filters its light and adds its own.
                    let seen = lit + (lit * (below * (0.1 / 255.0) - 0.3) + below * 0.26) * under;
                    below + (seen - below) * share
                };
                from_planes([channel(red, below[0]), channel(green, below[1]), channel(blue, below[2]), total])
            },
        );
    }
}
