//! The key to a view's colours, drawn in the picture's bottom left corner, and that to its arrows, in the other.

use crate::color::Color;
use crate::digits::number_text;
use crate::geometry::Size;

/// Five rows of three dots for each character, in octal, from the top.
#[rustfmt::skip]
const GLYPHS: [(u8, u16); 31] = [
    (b'0', 0o75557), (b'1', 0o26227), (b'2', 0o71747), (b'3', 0o71717), (b'4', 0o55711), (b'5', 0o74717),
    (b'6', 0o74757), (b'7', 0o71122), (b'8', 0o75757), (b'9', 0o75717), (b'-', 0o00700), (b'.', 0o00002),
    (b'C', 0o34443), (b'D', 0o65556), (b'E', 0o74647), (b'I', 0o72227), (b'O', 0o25552), (b'P', 0o65644),
    (b'R', 0o65655), (b'S', 0o34216), (b'T', 0o72222), (b'U', 0o55557), (b'V', 0o55552), (b'Y', 0o55222),
    (b'e', 0o02763), (b'G', 0o34553), (b'H', 0o55755), (b' ', 0), (b'A', 0o25755), (b'M', 0o57755),
    (b'/', 0o11244),
];

/// The panel, in dots.
const WIDTH: usize = 84;
const HEIGHT: usize = 26;
const MARGIN: usize = 3;
const INK: Color = Color::opaque(0xf2f4f8);
const PANEL: Color = Color([10, 12, 20, 215]);

fn is_inked(text: &str, x: usize, y: usize) -> bool {
    let glyph = text.as_bytes().get(x / 4).and_then(|letter| GLYPHS.iter().find(|(known, _)| known == letter));
    x % 4 < 3 && y < 5 && glyph.is_some_and(|(_, dots)| dots >> (14 - 3 * y - x % 4) & 1 == 1)
}

/// Keeps the range that it was last labelled for, and the label of its lower end, so that a frame allocates nothing.
#[derive(Default)]
pub(crate) struct Legend(f32, String);

/// What a view shows: values up to `range`, from 0 or from its negative.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    pub title: &'static str,
    pub range: f32,
    pub is_signed: bool,
}

impl Legend {
    /// `ramp` is given a share of the way along the bar. A picture too small for it goes without.
    pub fn draw(&mut self, frame: &mut [u32], size: Size, scale: Scale, ramp: &dyn Fn(f32) -> Color) {
        if self.0 != scale.range {
            *self = Self(scale.range, number_text((-scale.range).into()));
        }
        let (low, high) = (if scale.is_signed { &self.1 } else { "0" }, self.1.get(1..).unwrap_or_default());
        draw(frame, size, ramp, [scale.title, low, high]);
    }
}

/// The pixels to a dot.
fn dot_of(size: Size) -> usize {
    (size.height / 240).max(1)
}

/// A panel with a label, and room beside that for a mark of `room` pixels. Gives the middle of that room, if it all fits.
pub(crate) fn draw_key(frame: &mut [u32], size: Size, room: f32, label: &str) -> Option<[f32; 2]> {
    let (dot, room) = (dot_of(size), room as usize);
    let (width, height) = (room + (4 * label.len() + 2 * MARGIN) * dot, (5 + 2 * MARGIN) * dot);
    let left = size.width.checked_sub(width + MARGIN * dot).filter(|left| *left > (WIDTH + MARGIN) * dot)?;
    let top = size.height.checked_sub(height + MARGIN * dot)?;
    for (row, column) in (0..width * height).map(|pixel| (pixel / width, pixel % width)) {
        let (x, y) = ((column.wrapping_sub(room) / dot).wrapping_sub(MARGIN), (row / dot).wrapping_sub(MARGIN));
        let pixel = &mut frame[(top + row) * size.width + left + column];
        *pixel = if is_inked(label, x, y) { INK } else { PANEL }.over(*pixel, 255);
    }
    Some([(left + dot + room / 2) as f32, top as f32 + height as f32 / 2.0])
}

fn draw(frame: &mut [u32], size: Size, ramp: &dyn Fn(f32) -> Color, [title, low, high]: [&str; 3]) {
    let dot = dot_of(size);
    let Some(top) = size.height.checked_sub((HEIGHT + MARGIN) * dot).filter(|_| size.width >= (WIDTH + MARGIN) * dot)
    else {
        return;
    };
    let bar = WIDTH - 2 * MARGIN;
    for row in 0..HEIGHT * dot {
        for column in 0..WIDTH * dot {
            let (x, y) = ((column / dot).wrapping_sub(MARGIN), (row / dot).wrapping_sub(MARGIN));
            let is_text = is_inked(title, x, y)
                || is_inked(low, x, y.wrapping_sub(15))
                || is_inked(high, x.wrapping_add(4 * high.len()).wrapping_sub(bar + 1), y.wrapping_sub(15));
            let color = if x < bar && (7..13).contains(&y) {
                ramp((column - MARGIN * dot) as f32 / (bar * dot) as f32)
            } else if is_text {
                INK
            } else {
                PANEL
            };
            let pixel = &mut frame[(top + row) * size.width + MARGIN * dot + column];
            *pixel = color.over(*pixel, 255);
        }
    }
}
