//! The shapes of walls, sources, drains and gates, and the pixels that they cover.

use super::{Bitmap, Limits, POSITION, Reader};
use crate::error::ErrorKind;
use crate::geometry::{Rect, Segment, Size};
use crate::math::clamp;

const LENGTH: Limits = Limits(0.0, 1000.0);
/// Half the width, in pixels, that anything thinner is drawn with, so that it has no holes.
const THINNEST: f32 = 0.501;
/// How far from a gate a press still works it, in picture heights: a finger is blunt.
const PRESS_REACH: f32 = 0.02;

type Point = [f32; 2];

/// Points are in fractions of the picture and lengths in its heights. `corners` are top left and bottom right.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Shape {
    /// Of an object that has no place in the picture.
    #[default]
    Nothing,
    Rectangle {
        corners: [Point; 2],
        rounding: f32,
    },
    /// A path with round ends. A circle is a path of one point.
    Line {
        points: Vec<Point>,
        radius: f32,
    },
    /// A circle whose `rounding` is less than its radius. It stays square in a picture of any shape.
    Square {
        centre: [Point; 1],
        radius: f32,
        rounding: f32,
    },
    Polygon {
        points: Vec<Point>,
    },
    /// Walls around the space between the corners, open at the top unless it has a lid.
    Vessel {
        corners: [Point; 2],
        thickness: f32,
        lid: bool,
    },
    Mask {
        corners: [Point; 2],
        bitmap: Bitmap,
    },
}

/// How much of each pixel in a box a shape covers, from 0 to 255. From 128 the pixel is inside.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage {
    pub rect: Rect,
    pub data: Vec<u8>,
}

impl Coverage {
    pub const INSIDE: u8 = 128;

    pub fn row(&self, y: usize) -> &[u8] {
        &self.data[(y - self.rect.top) * self.rect.width()..][..self.rect.width()]
    }

    /// The greatest within `reach` pixels of a point, along each axis.
    #[inline(never)]
    pub fn greatest_near(&self, point: Point, reach: f32) -> u8 {
        let near = self.rect.around(point, point, reach);
        let columns = near.left - self.rect.left..near.right - self.rect.left;
        near.rows().fold(0, |most, y| self.row(y)[columns.clone()].iter().fold(most, |most, &cover| most.max(cover)))
    }

    pub fn at(&self, x: usize, y: usize) -> u8 {
        let is_within = self.rect.columns().contains(&x) && self.rect.rows().contains(&y);
        if is_within { self.row(y)[x - self.rect.left] } else { 0 }
    }

    pub fn contains(&self, x: usize, y: usize) -> bool {
        self.at(x, y) >= Self::INSIDE
    }

    /// Raises a stretch of a row to what a signed distance says, in pixels and negative inside.
    fn raise(&mut self, y: usize, columns: std::ops::Range<usize>, distance: &dyn Fn(f32, f32) -> f32) {
        let start = (y - self.rect.top) * self.rect.width() + columns.start - self.rect.left;
        for (cover, x) in self.data[start..].iter_mut().zip(columns) {
            let share = clamp(0.5 - distance(x as f32 + 0.5, y as f32 + 0.5), 0.0, 1.0);
            *cover = (*cover).max((share * 255.0 + 0.5) as u8);
        }
    }

    fn add_box(&mut self, [low, high]: [Point; 2], rounding: f32) {
        let centre = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0);
        let half = [0, 1].map(|axis| ((high[axis] - low[axis]) / 2.0).max(THINNEST));
        let rounding = rounding.min(half[0]).min(half[1]);
        let rect = self.rect.around(low, high, 1.5);
        for y in rect.rows() {
            self.raise(y, rect.columns(), &|x, y| {
                let (x, y) = ((x - centre[0]).abs() - half[0] + rounding, (y - centre[1]).abs() - half[1] + rounding);
                let corner = x > 0.0 && y > 0.0 && rounding > 0.0;
                (if corner { (x * x + y * y).sqrt() } else { x.max(y) }) - rounding
            });
        }
    }

    fn add_segment(&mut self, segment: Segment, radius: f32) {
        for y in self.rect.around(segment.from, segment.to, radius + 1.0).rows() {
            let columns = segment.columns_near(y, radius + 1.0, self.rect);
            self.raise(y, columns, &|x, y| segment.distance_squared(x, y).sqrt() - radius);
        }
    }

    /// Fills by the even-odd rule.
    fn add_interior(&mut self, outline: &[Segment]) {
        let (left, width) = (self.rect.left as f32, self.rect.width());
        let mut crossed = vec![false; width + 1];
        for (row, y) in self.data.chunks_exact_mut(width).zip(self.rect.rows()) {
            let y = y as f32 + 0.5;
            crossed.fill(false);
            for Segment { from, to } in outline.iter().filter(|side| (side.from[1] > y) != (side.to[1] > y)) {
                let x = from[0] + (y - from[1]) / (to[1] - from[1]) * (to[0] - from[0]);
                crossed[((x - left + 0.5) as usize).min(width)] ^= true;
            }
            let mut inside = false;
            for (cover, crossed) in row.iter_mut().zip(&crossed) {
                inside ^= crossed;
                if inside {
                    *cover = 255;
                }
            }
        }
    }

    /// A pixel takes the greatest of the mask's values under it, so shrinking opens no hole in a thin wall.
    fn add_mask(&mut self, [low, high]: [Point; 2], bitmap: &Bitmap) {
        let under = |axis: usize, pixel: usize, count: usize| {
            let scale = count as f32 / (high[axis] - low[axis]).max(1e-3);
            let centre = (pixel as f32 + 0.5 - low[axis]) * scale;
            // Under a pixel lie the mask's pixels whose centres it holds, or else the one at its own centre.
            let reach = scale.max(1.0) / 2.0;
            ((centre - reach + 0.5) as usize).min(count)..((centre + reach + 0.5) as usize).min(count)
        };
        let Size { width, height } = bitmap.size;
        let spans: Vec<_> = self.rect.columns().map(|x| under(0, x, width)).collect();
        for (row, y) in self.data.chunks_exact_mut(spans.len()).zip(self.rect.rows()) {
            for source_row in under(1, y, height) {
                let source = &bitmap.data[source_row * width..][..width];
                for (cover, span) in row.iter_mut().zip(&spans) {
                    *cover = source[span.clone()].iter().fold(*cover, |most, &value| most.max(value));
                }
            }
        }
    }
}

impl Shape {
    /// Reads the key `shape`, a circle by default, and the keys that go with it.
    #[inline(never)]
    pub fn read(reader: &mut Reader) -> Self {
        let thickness = |reader: &mut Reader| reader.about("In picture heights.").number("thickness", 0.01, LENGTH);
        match reader.choice("shape", &["circle", "rectangle", "line", "polygon", "vessel", "mask"]) {
            0 => {
                let centre = [[reader.required_number("x", POSITION), reader.required_number("y", POSITION)]];
                let radius = reader.about("In picture heights.").number("radius", 0.03, LENGTH);
                match reader
                    .about("Less than its radius makes it a square with such corners.")
                    .optional_number("rounding", LENGTH)
                {
                    Some(rounding) if rounding < radius => Self::Square { centre, radius, rounding },
                    _ => Self::Line { points: centre.into(), radius },
                }
            }
            1 => Self::Rectangle {
                corners: Self::read_corners(reader),
                rounding: reader
                    .about("The radius of its corners, in picture heights.")
                    .number("rounding", 0.0, LENGTH),
            },
            2 => Self::Line { points: reader.points(1), radius: thickness(reader) / 2.0 },
            3 => Self::Polygon { points: reader.points(3) },
            4 => Self::Vessel {
                corners: Self::read_corners(reader),
                thickness: thickness(reader),
                lid: reader.about("Whether the top is closed.").flag("lid", false),
            },
            _ => Self::Mask { corners: Self::read_corners(reader), bitmap: Bitmap::read(reader, 1) },
        }
    }

    /// `left`, `top`, `right` and `bottom`, each the picture's own by default.
    #[inline(never)]
    pub fn read_corners(reader: &mut Reader) -> [Point; 2] {
        let low = [reader.number("left", 0.0, POSITION), reader.number("top", 0.0, POSITION)];
        let high = [reader.number("right", 1.0, POSITION), reader.number("bottom", 1.0, POSITION)];
        if high[0] < low[0] {
            reader.reject(ErrorKind::Range, "right", "no less than left");
        }
        if high[1] < low[1] {
            reader.reject(ErrorKind::Range, "bottom", "no less than top");
        }
        [low, high]
    }

    /// The points that span the shape, and how far beyond them it reaches.
    fn frame(&self) -> (&[Point], f32) {
        match self {
            Self::Rectangle { corners, .. } | Self::Mask { corners, .. } => (corners, 0.0),
            Self::Vessel { corners, thickness, .. } => (corners, *thickness),
            Self::Line { points, radius } => (points, *radius),
            Self::Square { centre, radius, .. } => (centre, *radius),
            Self::Polygon { points } => (points, 0.0),
            Self::Nothing => (&[], 0.0),
        }
    }

    /// The top left and bottom right of the points that span the shape.
    pub fn extent(&self) -> [Point; 2] {
        self.frame().0.iter().fold([[f32::MAX; 2], [f32::MIN; 2]], |[low, high], &[x, y]| {
            [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
        })
    }

    /// The top left and bottom right of all that it covers, in the pixels of a picture or beyond them.
    pub fn span(&self, size: Size) -> [Point; 2] {
        let ([low, high], reach) = (self.extent(), self.frame().1 * size.height as f32 + 2.0);
        [size.to_pixels(low).map(|at| at - reach), size.to_pixels(high).map(|at| at + reach)]
    }

    /// The same shape, moved by fractions of the picture.
    pub fn shifted(&self, [across, down]: Point) -> Self {
        let mut shape = self.clone();
        let points: &mut [Point] = match &mut shape {
            Self::Rectangle { corners, .. } | Self::Mask { corners, .. } | Self::Vessel { corners, .. } => corners,
            Self::Line { points, .. } | Self::Polygon { points } => points,
            Self::Square { centre, .. } => centre,
            Self::Nothing => &mut [],
        };
        points.iter_mut().for_each(|[x, y]| (*x, *y) = (*x + across, *y + down));
        shape
    }

    /// If it has no area: the key that is to blame, and what that should be.
    pub fn emptiness(&self) -> Option<(&'static str, &'static str)> {
        let [low, high] = self.extent();
        let is_straight = |points: &[Point]| {
            let from_first = |point: &Point| [point[0] - points[0][0], point[1] - points[0][1]];
            let [run, rise] = points.iter().map(from_first).find(|step| *step != [0.0; 2]).unwrap_or_default();
            points.iter().map(from_first).all(|[x, y]| (x * rise - y * run).abs() <= 1e-6 * (run.abs() + rise.abs()))
        };
        match self {
            Self::Line { points, radius: 0.0 } if points.len() == 1 => Some(("radius", "more than 0")),
            Self::Line { radius: 0.0, .. } | Self::Vessel { thickness: 0.0, .. } => Some(("thickness", "more than 0")),
            Self::Polygon { points } if is_straight(points) => Some(("points", "around some area")),
            Self::Rectangle { .. } | Self::Mask { .. } if low[0] == high[0] => Some(("right", "more than left")),
            Self::Rectangle { .. } | Self::Mask { .. } if low[1] == high[1] => Some(("bottom", "more than top")),
            Self::Mask { bitmap, .. } if bitmap.data.iter().all(|&cover| cover < Coverage::INSIDE) => {
                Some(("data", "128 or more somewhere"))
            }
            _ => None,
        }
    }

    /// The pixels of `clip` that the shape may touch.
    #[inline(never)]
    pub fn bounds(&self, size: Size, clip: Rect) -> Rect {
        if matches!(self, Self::Nothing) {
            return Rect::default();
        }
        let [low, high] = self.span(size);
        clip.around(low, high, 0.0)
    }

    /// Draws the part of the shape that lies in `clip`, on a picture of `size`.
    #[inline(never)]
    pub fn coverage(&self, size: Size, clip: Rect) -> Coverage {
        let rect = self.bounds(size, clip);
        if rect.area() == 0 {
            return Coverage::default();
        }
        let mut coverage = Coverage { rect, data: vec![0; rect.area()] };
        let pixels = |corners: &[Point; 2]| corners.map(|corner| size.to_pixels(corner));
        let scale = size.height as f32;
        match self {
            Self::Rectangle { corners, rounding } => coverage.add_box(pixels(corners), rounding * scale),
            Self::Square { centre: [centre], radius, rounding } => {
                let corner = |side: f32| size.to_pixels(*centre).map(|at| at + side * radius * scale);
                coverage.add_box([corner(-1.0), corner(1.0)], rounding * scale);
            }
            Self::Mask { corners, bitmap } => coverage.add_mask(pixels(corners), bitmap),
            Self::Vessel { corners, thickness, lid } => {
                let [[left, top], [right, bottom]] = pixels(corners);
                let thickness = (thickness * scale).max(1.0);
                coverage.add_box([[left - thickness, top], [left, bottom + thickness]], 0.0);
                coverage.add_box([[right, top], [right + thickness, bottom + thickness]], 0.0);
                coverage.add_box([[left - thickness, bottom], [right + thickness, bottom + thickness]], 0.0);
                if *lid {
                    coverage.add_box([[left - thickness, top - thickness], [right + thickness, top]], 0.0);
                }
            }
            Self::Line { .. } | Self::Polygon { .. } | Self::Nothing => {
                let segments = self.segments(size);
                if let Self::Polygon { .. } = self {
                    coverage.add_interior(&segments);
                }
                for segment in segments {
                    coverage.add_segment(segment, (self.frame().1 * scale).max(THINNEST));
                }
            }
        }
        coverage
    }

    /// The last of `count` shapes that a press at a point works. One right under it comes before one that is merely near.
    #[inline(never)]
    pub fn hit_test<'a>(count: usize, shape_of: &dyn Fn(usize) -> &'a Self, point: Point, size: Size) -> Option<usize> {
        let point = size.to_pixels(point);
        [1.0, (PRESS_REACH * size.height as f32).max(3.0)].into_iter().find_map(|reach| {
            let near = size.rect().around(point, point, reach);
            let is_near = |shape: &Self| shape.coverage(size, near).data.iter().any(|&cover| cover >= Coverage::INSIDE);
            (0..count).rfind(|&index| is_near(shape_of(index)))
        })
    }

    fn segments(&self, size: Size) -> Vec<Segment> {
        let (points, closed) = match self {
            Self::Line { points, .. } => (points, points.len() == 1),
            Self::Polygon { points } => (points, true),
            _ => return Vec::new(),
        };
        let pixel = |index: usize| size.to_pixels(points[index % points.len()]);
        (0..points.len() - usize::from(!closed))
            .map(|index| Segment { from: pixel(index), to: pixel(index + 1) })
            .collect()
    }

    /// Roughly the pixel visits that drawing it takes, beyond those to a mask's own pixels.
    pub fn drawing_cost(&self, size: Size) -> u64 {
        let reach = self.frame().1 * size.height as f32 + 2.0;
        let segments = self.segments(size).into_iter().map(|Segment { from, to }| {
            let rect = size.rect().around(from, to, reach);
            let band = (rect.width() + rect.rows().len()) as f32 * 4.0 * reach;
            rect.area().min(band as usize) as u64 + size.height as u64 / 8
        });
        let area = self.bounds(size, size.rect()).area() as u64;
        segments.sum::<u64>() + area / if matches!(self, Self::Mask { .. }) { 4 } else { 2 }
    }
}
