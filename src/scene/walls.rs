//! The walls of a two-dimensional scene, pixel by pixel.

use super::{Coverage, Reader, Shape, objects};
use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::value::Value;

/// The two mask objects that hold what `setField('walls')` added and took away.
const PAINTED_IDS: [&str; 2] = ["walls-added", "walls-erased"];

/// One layer of the walls. Later layers cover or erase earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wall {
    pub id: Option<String>,
    pub shape: Shape,
    /// Cuts an opening instead of building.
    pub erase: bool,
    /// `None` takes the option `wallColor`.
    pub color: Option<Color>,
}

impl Wall {
    #[inline(never)]
    pub fn read(reader: &mut Reader, id: Option<&str>) -> Self {
        let shape = Shape::read(reader);
        Self {
            id: id.map(String::from),
            shape,
            erase: reader.flag("erase", false),
            color: reader.optional_color("color"),
        }
    }
}

/// Layers of wall, drawn. A change redraws only the pixels that it can touch.
#[derive(Clone, Debug)]
pub(crate) struct Walls {
    size: Size,
    layers: Vec<Wall>,
    /// For each pixel, from 0 to 255. A pixel is solid from [`Coverage::INSIDE`].
    pub coverage: Vec<u8>,
    /// For each pixel: 0 for the default colour, else one more than an index into `tints`.
    tint: Vec<u8>,
    tints: Vec<Color>,
}

impl Walls {
    pub fn new(size: Size) -> Self {
        Self { size, layers: Vec::new(), coverage: vec![0; size.area()], tint: vec![0; size.area()], tints: Vec::new() }
    }

    pub fn layers(&self) -> &[Wall] {
        &self.layers
    }

    #[inline(always)]
    pub fn is_solid(&self, pixel: usize) -> bool {
        self.coverage[pixel] >= Coverage::INSIDE
    }

    /// The colour of the wall at a pixel that has any coverage.
    #[inline(always)]
    pub fn color(&self, pixel: usize, default: Color) -> Color {
        self.tints.get(usize::from(self.tint[pixel]).wrapping_sub(1)).copied().unwrap_or(default)
    }

    /// The field `walls`.
    pub fn solid_field(&self) -> Vec<u8> {
        self.coverage.iter().map(|&cover| u8::from(cover >= Coverage::INSIDE)).collect()
    }

    /// Replaces the layers. Returns a box around the pixels that may have changed, which can be empty.
    #[inline(never)]
    pub fn set(&mut self, layers: Vec<Wall>) -> Rect {
        let same = |(old, new): &(&Wall, &Wall)| old == new;
        let head = self.layers.iter().zip(&layers).take_while(same).count();
        let (old, new) = (&self.layers[head..], &layers[head..]);
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
        let changed = old[..old.len() - tail].iter().chain(&new[..new.len() - tail]);
        let whole = self.size.rect();
        let mut dirty = changed.fold(Rect::default(), |dirty, wall| dirty.union(wall.shape.bounds(self.size, whole)));

        let mut tints = Vec::new();
        for color in layers.iter().filter_map(|wall| wall.color) {
            // Past 255 colours, walls take the default one.
            if tints.len() < 255 && !tints.contains(&color) {
                tints.push(color);
            }
        }
        if tints != self.tints {
            (self.tints, dirty) = (tints, whole);
        }
        self.layers = layers;
        self.draw(dirty);
        dirty
    }

    fn draw(&mut self, dirty: Rect) {
        let width = self.size.width;
        for y in dirty.rows() {
            self.coverage[y * width..][dirty.columns()].fill(0);
            self.tint[y * width..][dirty.columns()].fill(0);
        }
        for wall in &self.layers {
            let drawn = wall.shape.coverage(self.size, dirty);
            let tint = self.tints.iter().position(|&tint| Some(tint) == wall.color).map_or(0, |index| index as u8 + 1);
            for y in drawn.rect.rows() {
                for (&cover, pixel) in drawn.row(y).iter().zip(y * width + drawn.rect.left..) {
                    if wall.erase {
                        self.coverage[pixel] = self.coverage[pixel].min(255 - cover);
                    } else if cover > 0 && cover >= self.coverage[pixel] {
                        (self.coverage[pixel], self.tint[pixel]) = (cover, tint);
                    }
                }
            }
        }
    }

    /// `objects` with masks at their end that make the solid pixels exactly those of `wanted`.
    pub(super) fn repainted(&self, objects: &[Value], wanted: &[u8]) -> Vec<Value> {
        let unpainted = |id: Option<&str>| !id.is_some_and(|id| PAINTED_IDS.contains(&id));
        let mut base = Self::new(self.size);
        base.set(self.layers.iter().filter(|wall| unpainted(wall.id.as_deref())).cloned().collect());
        let mut objects: Vec<Value> =
            objects.iter().filter(|object| unpainted(objects::id_of(object))).cloned().collect();
        for (id, erase) in PAINTED_IDS.into_iter().zip([false, true]) {
            let differs = |(pixel, &wall): (usize, &u8)| base.is_solid(pixel) == erase && (wall == 0) == erase;
            let data: Vec<u8> = wanted.iter().enumerate().map(|entry| if differs(entry) { 255 } else { 0 }).collect();
            if data.contains(&255) {
                let mut mask = Value::EMPTY_MAP;
                mask.set("id", id.into());
                mask.set("type", "wall".into());
                mask.set("shape", "mask".into());
                mask.set("erase", Value::Bool(erase));
                mask.set_number("columns", self.size.width as f64);
                mask.set_number("rows", self.size.height as f64);
                mask.set("data", Value::Bytes(data));
                objects.push(mask);
            }
        }
        objects
    }
}
