//! The picture of the ripples.
//!
//! The cells give slopes (`relief.rs`), which a spline carries to the pixels (`spline.rs`). Each pixel looks through its slope at
//! the floor (`floor.rs`), under the light that the waves gather there (`caustics.rs`), and mirrors some sky (`shade.rs`).

mod caustics;
mod floor;
mod relief;
#[cfg(test)]
mod scalar_reference;
mod shade;
mod splashes;
mod spline;
mod tiles;

use super::basin::Basin;
use super::options::Options;
use super::rain::Splash;
use super::surface::Surface;
use crate::backdrop::Backdrop;
use crate::color::Color;
use crate::geometry::Size;
use crate::legend::{Legend, Scale};
use crate::paint::{Behind, draw_walls, from_planes, premultiplied, unpack};
use crate::world::Walls;
use caustics::Caustics;
use floor::{Floor, Sight};
use relief::{Relief, STEEPEST};
use shade::{Carried, Lighting};
use spline::Spline;
use wide::{f32x4, u32x4};

/// In heights, for each unit of slope: how far aside the floor is seen, at a `refraction` of 1.
const BEND: f32 = 0.036;
/// The colours of a trough, of the rest level and of a crest, in the view `height`.
const HEIGHT_COLORS: [[f32; 3]; 3] = [[2.0, 12.0, 44.0], [16.0, 104.0, 176.0], [226.0, 250.0, 255.0]];

pub(super) struct Picture {
    pub walls: Walls,
    pub backdrop: Backdrop,
    /// A row may be drawn a few pixels past its end.
    frame: Vec<u32>,
    work: Work,
}

/// Kept for its buffers.
#[derive(Default)]
struct Work {
    floor: Floor,
    relief: Relief,
    caustics: Caustics,
    splines: [Spline; 3],
    sights: Vec<Sight>,
    carried: Vec<Carried>,
    legend: Legend,
}

impl Picture {
    pub fn new(size: Size) -> Self {
        Self { walls: Walls::for_show(size), backdrop: Backdrop::new(size), frame: Vec::new(), work: Work::default() }
    }

    /// It has yet to be told of the walls.
    pub fn resized(&mut self, size: Size) -> Self {
        // Wasm memory never shrinks, so the old buffers go first.
        (self.frame, self.work) = Default::default();
        Self { backdrop: self.backdrop.resized(size), ..Self::new(size) }
    }

    pub fn set_backdrop(&mut self, rgba: &[u8]) {
        self.backdrop.set(rgba);
        self.work.floor.laid_for = None;
    }

    pub fn draw(
        &mut self,
        options: &Options,
        basin: &Basin,
        surface: &Surface,
        splashes: &[Splash],
        is_flat: bool,
    ) -> &[u32] {
        let (size, Self { walls, backdrop, frame, work }) = (self.walls.size, self);
        frame.resize(size.area() + 4, 0);
        if options.shows_height {
            work.relief.survey(basin, surface);
            work.draw_heights(frame, size, options.view_range);
        } else if is_flat {
            floor::draw(&mut frame[..size.area()], size, &backdrop.pixels, options);
        } else {
            work.relief.survey(basin, surface);
            work.draw_water(frame, size, &backdrop.pixels, options);
            splashes::draw(frame, size, splashes, options.shading.min(1.0));
        }
        draw_walls(frame, walls, Behind::new(options.common.background, &backdrop.pixels), options.common.wall_color);
        if options.shows_height {
            let scale = Scale { title: "HEIGHT", range: options.view_range, is_signed: true };
            let ramp = |share: f32| Color(height_colors((2.0 * share - 1.0).into()).to_array()[0].to_le_bytes());
            work.legend.draw(frame, size, scale, &ramp);
        }
        &frame[..size.area()]
    }
}

impl Work {
    #[inline(never)]
    fn draw_water(&mut self, frame: &mut [u32], size: Size, backdrop: &[u32], options: &Options) {
        let Self { floor, relief, caustics, splines: [across, down, light], sights, carried, .. } = self;
        // A tall strip would be all border.
        let bend = BEND * options.refraction * (size.height.min(4 * size.width) as f32);
        let plain =
            (backdrop.is_empty() && options.tiles == 0.0).then(|| premultiplied(unpack(floor::color_of(options))));
        if plain.is_none() {
            floor.refresh(size, (bend * STEEPEST) as usize + 2, backdrop, options, frame);
        }
        sights.resize(size.width.div_ceil(4), Sight::default());
        carried.resize(sights.len(), Carried::default());
        if options.caustics > 0.0 {
            let samples = caustics.cast(relief, size, options.caustics);
            light.begin(&caustics.light, samples);
        }
        relief.exaggerate();
        across.begin(&relief.drawn[0], relief.samples(size, 0, Some(0)));
        down.begin(&relief.drawn[1], relief.samples(size, 0, Some(1)));
        let lighting = Lighting::new(options.shading);
        for y in 0..size.height {
            let slopes = [across.row(&relief.drawn[0], y), down.row(&relief.drawn[1], y)];
            let gains = (options.caustics > 0.0).then(|| light.row(&caustics.light, y));
            let out = &mut frame[y * size.width..].as_chunks_mut().0[..sights.len()];
            if let Some(color) = plain {
                lighting.paint_over(color, slopes, gains, out);
                continue;
            }
            shade::refract(floor, slopes, y, bend, sights, carried);
            lighting.weigh(carried, gains, sights);
            // SAFETY: the sights have just been found on this floor.
            unsafe { floor.paint(sights, out) };
        }
    }

    #[inline(never)]
    fn draw_heights(&mut self, frame: &mut [u32], size: Size, range: f32) {
        let (heights, spline) = (&self.relief.heights, &mut self.splines[2]);
        spline.begin(heights, self.relief.samples(size, 0, None));
        for y in 0..size.height {
            let (rows, out) =
                (spline.row(heights, y), &mut frame[y * size.width..].as_chunks_mut().0[..size.width.div_ceil(4)]);
            out.iter_mut()
                .enumerate()
                .for_each(|(index, out)| *out = height_colors(rows.at(index) * (1.0 / range)).to_array());
        }
    }
}

/// Of heights in ranges. It is steepest about the rest level, so that faint waves show beside strong ones.
#[inline(always)]
fn height_colors(heights: f32x4) -> u32x4 {
    let share = heights * 1.15 / (heights * heights + 0.32).sqrt();
    let (up, down) = (share.fast_max(f32x4::ZERO), share.fast_min(f32x4::ZERO));
    let channel = |channel: usize| {
        let [low, middle, high] = [HEIGHT_COLORS[0][channel], HEIGHT_COLORS[1][channel], HEIGHT_COLORS[2][channel]];
        up * (high - middle) + down * (middle - low) + middle
    };
    from_planes([channel(0), channel(1), channel(2), 255.0.into()])
}
