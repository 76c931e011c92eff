//! Colours as scenes write them.

use crate::digits::{hex_byte, push_hex};
use crate::error::{Error, ErrorKind};
use crate::value::Value;
use std::str::FromStr;

pub(crate) const COLOR_FORMS: &str = "a hex colour such as \"#336699\", or \"transparent\"";

/// Red, green, blue and straight alpha. Parses from `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa` and `transparent`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub(crate) const TRANSPARENT: Self = Self([0; 4]);

    /// From `0xRRGGBB`.
    pub(crate) const fn opaque(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        if text.eq_ignore_ascii_case("transparent") {
            return Some(Self::TRANSPARENT);
        }
        let digits = text.as_bytes().strip_prefix(b"#")?;
        let per_channel = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return None,
        };
        let mut channels = [255; 4];
        for (channel, pair) in channels.iter_mut().zip(digits.chunks(per_channel)) {
            *channel = hex_byte(pair[0], pair[per_channel - 1])?;
        }
        Some(Self(channels))
    }

    pub(crate) fn to_value(self) -> Value {
        if self == Self::TRANSPARENT {
            return "transparent".into();
        }
        let mut text = String::from("#");
        push_hex(&mut text, &self.0[..if self.0[3] == 255 { 3 } else { 4 }]);
        Value::Text(text)
    }

    /// Lays it over a straight-alpha pixel, with `cover` from 0 to 255.
    #[inline(never)]
    pub(crate) fn over(self, pixel: u32, cover: u8) -> u32 {
        let (front, mut below) = (u32::from(self.0[3]) * u32::from(cover), pixel.to_le_bytes());
        if front == 0 {
            return pixel;
        }
        let back = u32::from(below[3]) * (255 * 255 - front) / 255;
        for (below, &above) in below.iter_mut().zip(&self.0) {
            *below =
                ((u32::from(above) * front + u32::from(*below) * back + (front + back) / 2) / (front + back)) as u8;
        }
        below[3] = ((front + back + 127) / 255) as u8;
        u32::from_le_bytes(below)
    }

    /// The four bytes as one pixel of an RGBA buffer.
    pub(crate) const fn pixel(self) -> u32 {
        u32::from_le_bytes(self.0)
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text).ok_or_else(|| Error::must_be(ErrorKind::Range, "color", COLOR_FORMS, &text.into()))
    }
}
