//! Draws the ink, or a view of the flow, into the picture.

mod bloom;
mod layers;
mod planes;
mod ramp;
mod relief;
#[cfg(test)]
mod scalar_reference;
mod shadow;
mod walls;

pub(super) use ramp::Ramp;

use super::flow::Flow;
use super::gradient::{Blend, Gradient};
use super::options::Options;
use super::sparks::Sparks;
use crate::color::Color;
use crate::dye::upsample::{Nodes, Upsampler};
use crate::dye::{Dye, Pixel, Still};
use crate::geometry::{Rect, Size};
use crate::grid::Grid;
use crate::legend::{Legend, Scale};
use crate::math::lerp;
use crate::view::{self, View};
use crate::world::Walls;
use bloom::Bloom;
use planes::Group;
use shadow::Shadow;

/// The ranges of the views of speed, pressure and vorticity, and the speed of the key to the arrows.
const USUAL_RANGES: [f32; 3] = [1.0, 0.2, 20.0];
const TYPICAL_SPEED: (f32, &str) = (0.25, "0.25 H/S");

/// Everything that a picture shows.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub dye: &'a Dye,
    pub flow: &'a Flow,
    pub walls: &'a Walls,
    pub sparks: &'a Sparks,
    pub warp: Option<Nodes<'a, 2>>,
    pub blend: Option<Blend<'a>>,
    /// From 0 to 1: how far a flood has made the ink solid, whatever the options say.
    pub body: f32,
    /// Whether nothing may show through.
    pub is_flooded: bool,
}

/// Square cells, so many along the height, for what needs less detail than the picture has.
fn lattice_of(picture: Size, rows: usize) -> Size {
    let rows = rows.min(picture.height);
    Size { width: (rows * picture.width).div_ceil(picture.height).min(1024), height: rows }
}

pub(super) struct Renderer {
    size: Size,
    backdrop: Option<Still>,
    /// Made when it is first drawn.
    gradient: Option<Gradient>,
    /// A row of the backdrop.
    under: Vec<Group>,
    shadow: Shadow,
    tooth: Vec<i16>,
    /// With slack, as each row is written in whole groups. What spills over, the next row overwrites.
    frame: Vec<u32>,
    /// The row being drawn and the one below it.
    groups: [Vec<Group>; 2],
    /// Of the rows above, at and below the one being drawn.
    heights: [Vec<i16>; 3],
    bloom: Bloom,
    ramp: Ramp,
    /// A row of colours from the ramp.
    recolored: Vec<Pixel>,
    /// A view's values at the grid's nodes.
    measured: Vec<f32>,
    upsampler: Upsampler<1>,
    legend: Legend,
}

impl Renderer {
    pub fn new(grid: Grid) -> Self {
        let size = grid.picture;
        let count = size.width.div_ceil(8);
        Self {
            size,
            backdrop: None,
            gradient: None,
            under: vec![Group::default(); count],
            shadow: Shadow::new(size),
            tooth: Vec::new(),
            frame: vec![0; size.area() + 8],
            groups: [0; 2].map(|_| vec![Group::default(); count]),
            heights: [0; 3].map(|_| vec![0; 8 * count + 2]),
            bloom: Bloom::new(size),
            ramp: Ramp::default(),
            recolored: vec![[0; 4]; 8 * count],
            measured: Vec::new(),
            upsampler: Upsampler::new(size, grid.cells),
            legend: Legend::default(),
        }
    }

    /// Straight RGBA for every pixel, or nothing.
    pub fn set_backdrop(&mut self, grid: Grid, pixels: &[u32]) {
        self.backdrop.take_if(|_| pixels.is_empty());
        if !pixels.is_empty() {
            self.backdrop.get_or_insert_with(|| Still::new(grid)).fill(pixels);
        }
    }

    pub fn draw(&mut self, subject: Subject, options: &Options) -> &[u32] {
        let Subject { flow, walls, .. } = subject;
        let scale = options.views.scale(USUAL_RANGES);
        if let Some(scale) = scale {
            self.draw_view(flow, options.views.view, scale);
        } else {
            self.draw_ink(subject, options);
            subject.sparks.draw(&mut self.frame, self.size, &options.common.colors);
        }
        walls::draw_walls(&mut self.frame, self.size, walls, options.common.wall_color);
        if options.views.arrows {
            view::draw_arrows(&mut self.frame, walls, &|point| flow.velocity_at(point), TYPICAL_SPEED);
        }
        if let Some(scale) = scale {
            let ramp = |share: f32| Color(self.ramp.at(share).map(|channel| (channel >> 7) as u8));
            self.legend.draw(&mut self.frame, self.size, scale, &ramp);
        }
        &self.frame[..self.size.area()]
    }

    fn draw_ink(&mut self, Subject { dye, flow, warp, blend, body, is_flooded, .. }: Subject, options: &Options) {
        let Size { width, height } = self.size;
        let blend = blend.filter(|_| self.backdrop.is_none());
        if let Some(blend) = blend {
            self.gradient.get_or_insert_with(|| Gradient::new(flow.grid)).prepare(blend);
        }
        let has_underlay = blend.is_some() || self.backdrop.is_some();
        let is_opaque = match &self.backdrop {
            Some(backdrop) => backdrop.is_opaque,
            None => blend.is_some_and(|blend| blend.palette.is_opaque()),
        };
        let reveal = if has_underlay { options.reveal } else { 0.0 };
        let mut background = if is_flooded { options.common.colors[0] } else { options.common.background };
        // An opaque background is the quicker to draw over, so one that cannot be seen may as well be.
        if is_flooded || (reveal == 0.0 && is_opaque) {
            background.0[3] = 255;
        }
        if options.ramp {
            self.ramp.set(&options.common.colors, true);
        }
        // A picture that is full of bright ink would glow white.
        let bloom = options.bloom * (1.0 - body);
        let glowing = match bloom > 0.0 && reveal == 0.0 && !dye.is_empty() {
            true => self.bloom.prepare(dye, options.ramp.then_some(&self.ramp), bloom),
            false => Rect::default(),
        };
        if options.shadow > 0.0 && !dye.is_empty() {
            self.shadow.prepare(dye, options.shadow);
        }
        let (opacity, paper) = (lerp(options.opacity, 1.0, body), options.paper * (1.0 - body));
        if paper > 0.0 && self.tooth.is_empty() {
            self.tooth = layers::tooth();
        }
        // A blank pixel all round keeps the shading from depending on where the box ends.
        let mut work = self.size.rect().around_rect(dye.occupied, 1.0).union(glowing);
        work.left &= !7;
        let (count, is_shaded, is_thinned) =
            (work.width().div_ceil(8), options.shading > 0.0, opacity < 1.0 || paper > 0.0);
        let columns = work.left..work.left + 8 * count;

        let mut blank = [0; 8];
        planes::finish(&[Group::default()], background, 0, &mut blank);
        let is_bare = !(is_shaded || is_thinned || options.ramp || options.shadow > 0.0 || glowing.area() > 0);
        let is_plain = is_bare && !has_underlay && background.0[3] == 255;
        for y in 0..height {
            let (start, has_ink) = (y * width, work.rows().contains(&y));
            if has_ink && !is_plain {
                // Shading needs the row below, so the rows are read one ahead.
                for ahead in if y == work.top { y..y + 2 } else { y + 1..y + 2 } {
                    self.read_row(dye, ahead.min(height - 1), work, options);
                }
                let groups = &mut self.groups[0][..count];
                if is_shaded {
                    let ([above, own, below], upcoming) = (&self.heights, &dye.row(y + 2)[work.left..]);
                    let heights = [if y == work.top { own } else { above }, own, below].map(|row| &row[..]);
                    relief::shade(groups, heights, options.shading, height, upcoming);
                }
                if options.shadow > 0.0 {
                    self.shadow.cast(groups, y, columns.clone());
                }
                if glowing.rows().contains(&y) {
                    self.bloom.add(groups, y, columns.clone(), background.0[3] < 255 && !has_underlay);
                }
                if is_thinned {
                    let tooth = self.tooth.chunks(layers::TILE).nth(y % layers::TILE).unwrap_or_default();
                    layers::thin(groups, opacity, paper, (tooth, work.left / 8));
                }
            }
            let (ink, out) = (&self.groups[0][..if has_ink { count } else { 0 }], &mut self.frame[start..]);
            let underlay = match &mut self.backdrop {
                Some(backdrop) => Some(backdrop.row(y, warp)),
                None => self.gradient.as_mut().filter(|_| has_underlay).map(|gradient| gradient.row(y)),
            };
            if let Some(row) = underlay {
                if !has_ink && reveal == 0.0 && background.0[3] == 255 {
                    planes::finish_plain(row, background, y, out);
                } else {
                    planes::split_row(row, &mut self.under);
                    let (before, rest) = self.under.split_at_mut(work.left / 8);
                    layers::lay_on(before, &[], reveal);
                    layers::lay_on(rest, ink, reveal);
                    planes::finish(&self.under, background, y, out);
                }
            } else if has_ink {
                if is_plain {
                    planes::finish_plain(&dye.row(y)[columns.clone()], background, y, &mut out[work.left..]);
                } else {
                    planes::finish(ink, background, y, &mut out[work.left..]);
                }
                out[..work.left].fill(blank[0]);
                out[work.right..width].fill(blank[0]);
            } else {
                out[..width].fill(blank[0]);
            }
        }
    }

    /// Moves the kept rows up by one, and reads the row `y` in below them.
    fn read_row(&mut self, dye: &Dye, y: usize, work: Rect, options: &Options) {
        let count = work.width().div_ceil(8);
        let mut pixels = &dye.row(y)[work.left..][..8 * count];
        if options.ramp {
            for (recolored, &pixel) in self.recolored.iter_mut().zip(pixels) {
                *recolored = self.ramp.of_ink(pixel);
            }
            pixels = &self.recolored;
        }
        self.groups.swap(0, 1);
        if options.shading == 0.0 {
            planes::split_row(pixels, &mut self.groups[1][..count]);
        } else {
            self.heights.swap(0, 1);
            self.heights.swap(1, 2);
            let heights = &mut self.heights[2];
            relief::split_and_measure(pixels, &mut self.groups[1][..count], heights);
            (heights[0], heights[work.width() + 1]) = (heights[1], heights[work.width()]);
        }
    }

    fn draw_view(&mut self, flow: &Flow, view: View, scale: Scale) {
        let (grid, width) = (flow.grid, self.size.width);
        self.ramp.set(scale.colors(), false);
        let pressures = (view == View::Pressure).then(|| flow.pressures());
        view::measure(
            view,
            grid,
            flow.velocity(),
            pressures.as_deref().map_or(flow.heat(), |cells| cells),
            &mut self.measured,
        );
        let (zero, scale) = scale.mapping();
        let nodes = Nodes { channels: [&self.measured[grid.index(0, 0)..]], scales: [scale], stride: grid.stride };
        self.upsampler.restart();
        for y in 0..self.size.height {
            let (down, _) = self.upsampler.seek(y, 0..width, nodes);
            let [[above, below]] = &self.upsampler.rows;
            for ((pixel, &above), &below) in self.recolored.iter_mut().zip(above).zip(below) {
                *pixel = self.ramp.at(zero + lerp(above, below, down));
            }
            planes::split_row(&self.recolored, &mut self.groups[0]);
            planes::finish(&self.groups[0], Color::opaque(0), y, &mut self.frame[y * width..]);
        }
    }
}
