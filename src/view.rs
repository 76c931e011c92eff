//! The views of a flow that `ink` and `liquid` share: what each shows, its colours, and the arrows.

use crate::color::Color;
use crate::geometry::{Segment, Size};
use crate::grid::Grid;
use crate::legend::Scale;
use crate::math::clamp;
use crate::scene::{Limits, Reader};
use crate::world::Walls;

const ARROW_ROWS: f32 = 24.0;
const RISING: [Color; 6] = opaque([0x070a1e, 0x2b1a78, 0x8c2790, 0xe5505a, 0xfca635, 0xfdf6c3]);
const SIGNED: [Color; 7] = opaque([0xc8f4ff, 0x2fa8f5, 0x1c3f94, 0x0b0d16, 0x8f1f3d, 0xf5603a, 0xffe9b0]);

const fn opaque<const COUNT: usize>(values: [u32; COUNT]) -> [Color; COUNT] {
    let (mut colors, mut index) = ([Color::TRANSPARENT; COUNT], 0);
    while index < COUNT {
        colors[index] = Color::opaque(values[index]);
        index += 1;
    }
    colors
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    Color,
    Speed,
    Pressure,
    Vorticity,
    Temperature,
}

/// The options `view`, `viewRange` and `arrows`.
#[derive(Clone, Copy)]
pub(crate) struct ViewOptions {
    pub view: View,
    range: Option<f32>,
    pub arrows: bool,
}

impl ViewOptions {
    pub fn read(reader: &mut Reader) -> Self {
        const VIEWS: [View; 5] = [View::Color, View::Speed, View::Pressure, View::Vorticity, View::Temperature];
        let names = ["color", "speed", "pressure", "vorticity", "temperature"];
        Self {
            view: VIEWS[reader.about("What the picture shows.").choice("view", &names)],
            range: reader
                .about("The value at the end of a view's legend.")
                .optional_number("viewRange", Limits(0.001, 10_000.0)),
            arrows: reader.about("Whether arrows show the velocity.").flag("arrows", false),
        }
    }

    /// `usual` are the engine's ranges of speed, pressure and vorticity. The view `color` has no scale.
    pub fn scale(self, usual: [f32; 3]) -> Option<Scale> {
        let (title, usual) = match self.view {
            View::Color => return None,
            View::Speed => ("SPEED", usual[0]),
            View::Pressure => ("PRESSURE", usual[1]),
            View::Vorticity => ("VORTICITY", usual[2]),
            View::Temperature => ("TEMPERATURE", 1.0),
        };
        Some(Scale { title, range: self.range.unwrap_or(usual), is_signed: self.view != View::Speed })
    }
}

impl Scale {
    pub fn colors(self) -> &'static [Color] {
        if self.is_signed { &SIGNED } else { &RISING }
    }

    /// The share of the way along the colours at which 0 lies, and that which a value of 1 adds.
    pub fn mapping(self) -> (f32, f32) {
        if self.is_signed { (0.5, 0.5 / self.range) } else { (0.0, 1.0 / self.range) }
    }
}

/// What a view shows at each node, in heights and seconds, laid out as the grid's arrays are. The pressure and the
/// temperature are in `cells`, where they may be NaN.
#[inline(never)]
pub(crate) fn measure(view: View, grid: Grid, [u, v]: &[Vec<f32>; 2], cells: &[f32], nodes: &mut Vec<f32>) {
    let (scale_x, scale_y) = (grid.scale(0), grid.scale(1));
    nodes.resize(grid.padded().area(), 0.0);
    for y in 0..=grid.cells.height {
        for x in 0..=grid.cells.width {
            // The cells around the node, or the nearest ones at an edge.
            let (west, east) = (x.saturating_sub(1), x.min(grid.cells.width - 1));
            let (north, south) = (y.saturating_sub(1), y.min(grid.cells.height - 1));
            let (above, below) = (u[grid.index(x, north)], u[grid.index(x, south)]);
            let (left, right) = (v[grid.index(west, y)], v[grid.index(east, y)]);
            nodes[grid.index(x, y)] = match view {
                View::Pressure | View::Temperature => {
                    let (mut sum, mut count) = (0.0, 1e-9);
                    for (x, y) in [(west, north), (east, north), (west, south), (east, south)] {
                        let value = cells[grid.index(x, y)];
                        (sum, count) = if value.is_nan() { (sum, count) } else { (sum + value, count + 1.0) };
                    }
                    sum / count
                }
                View::Vorticity => (right - left) - (below - above),
                View::Color | View::Speed => {
                    let (across, down) = ((above + below) / scale_x, (left + right) / scale_y);
                    (across * across + down * down).sqrt() / 2.0
                }
            };
        }
    }
}

/// An arrow grows with the speed, and is half its greatest length at `typical` heights per second. One of that speed is
/// the key to them, in the middle of the box that `legend` draws for it.
pub(crate) fn draw_arrows(
    frame: &mut [u32],
    walls: &Walls,
    velocity_at: &dyn Fn([f32; 2]) -> [f32; 2],
    (typical, label): (f32, &str),
) {
    let size = walls.size;
    let spacing = (size.height as f32 / ARROW_ROWS).max(12.0);
    let counts = [size.width, size.height].map(|pixels| (pixels as f32 / spacing).round() as usize);
    for place in 0..counts[0] * counts[1] {
        let cell = [place % counts[0], place / counts[0]];
        let point = [0, 1].map(|axis| (cell[axis] as f32 + 0.5) / counts[axis] as f32);
        let ([vx, vy], (column, row)) = (velocity_at(point), size.pixel_at(point));
        let speed = (vx * vx + vy * vy).sqrt();
        let scale = 0.6 * spacing / (speed + typical);
        if speed * scale >= 1.0 && !walls.is_solid(row * size.width + column) {
            draw_arrow(frame, size, size.to_pixels(point), [vx * scale, vy * scale]);
        }
    }
    if let Some(middle) = crate::legend::draw_key(frame, size, spacing, label) {
        draw_arrow(frame, size, middle, [0.3 * spacing, 0.0]);
    }
}

#[inline(never)]
fn draw_arrow(frame: &mut [u32], size: Size, [x, y]: [f32; 2], [dx, dy]: [f32; 2]) {
    let (tail, tip) = ([x - dx, y - dy], [x + dx, y + dy]);
    let barb = |side: f32| [x + 0.35 * dx + side * dy, y + 0.35 * dy - side * dx];
    let strokes = [tail, barb(0.35), barb(-0.35)].map(|from| Segment { from, to: tip });
    let rect = size.rect().around(tail, tip, 0.35 * (dx * dx + dy * dy).sqrt() + 2.0);
    for y in rect.rows() {
        for x in rect.columns() {
            let nearest = strokes
                .iter()
                .fold(f32::MAX, |least, stroke| least.min(stroke.distance_squared(x as f32 + 0.5, y as f32 + 0.5)));
            // White with a dark rim shows on any colour.
            for (color, width) in
                [(Color([0, 0, 0, 110]), 2.0), (Color([255; 4]), 1.1)].into_iter().filter(|_| nearest < 4.0)
            {
                let pixel = &mut frame[y * size.width + x];
                *pixel = color.over(*pixel, (clamp(width - nearest.sqrt(), 0.0, 1.0) * 255.0) as u8);
            }
        }
    }
}
