//! The grid for a picture. It follows the picture's shape, and never its size.

use super::domain::SIDE;
use crate::geometry::Size;
use crate::grid::Grid;
use crate::math::clamp;

const MOST_CELLS: f32 = 500_000.0;
const MOST_COLUMNS: f32 = 2048.0;
/// A picture that is wider than this many heights is a low strip, and not a large one. So it gets no more columns.
const WIDEST: f32 = 4.0;
/// A strip keeps this many rows, as far as the other limits allow.
const FEWEST_ROWS: f32 = 8.0;

fn aspect(picture: Size) -> f32 {
    picture.width as f32 / picture.height as f32
}

/// Its `picture` is the domain's lattice.
pub(super) fn layout(picture: Size, resolution: usize) -> Grid {
    let rows = (resolution as f32 * WIDEST / aspect(picture)).max(FEWEST_ROWS);
    with_rows(picture, resolution.min(rows as usize))
}

/// With as many of those `rows` as the limits allow.
pub(super) fn with_rows(picture: Size, rows: usize) -> Grid {
    let aspect = aspect(picture);
    let rows = (rows as f32).min((MOST_CELLS / aspect).sqrt()).min(MOST_COLUMNS / aspect).max(2.0);
    let cells =
        Size { width: clamp((rows.floor() * aspect).round(), 2.0, MOST_COLUMNS) as usize, height: rows as usize };
    Grid::of_cells(Size { width: SIDE * cells.width, height: SIDE * cells.height }, cells)
}

/// Whether two pictures could be of one shape, with their sides rounded to whole pixels.
pub(super) fn is_same_shape(one: Size, other: Size) -> bool {
    2 * (one.width * other.height).abs_diff(one.height * other.width)
        <= one.width + one.height + other.width + other.height
}
