//! Pixels that a scene carries: the coverage of a mask, or the colours of a picture.

use super::{Reader, SIDE, runs};
use crate::digits::count_text;
use crate::error::ErrorKind;
use crate::geometry::Size;
use crate::value::Value;

/// The keys `columns`, `rows` and `data` of an object.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bitmap {
    pub size: Size,
    pub data: Vec<u8>,
}

impl Bitmap {
    pub fn read(reader: &mut Reader, bytes_per_pixel: usize) -> Self {
        let size = Self::read_size(reader);
        let length = size.area() * bytes_per_pixel;
        let data = match reader.about("Bytes as hex runs, such as \"00*120 ff*8\".").noted("data", "data") {
            Some(Value::Bytes(bytes)) if bytes.len() == length => Some(bytes.clone()),
            Some(Value::Text(text)) => runs::decode(text, length),
            _ => None,
        };
        data.map(|data| Self { size, data }).unwrap_or_else(|| {
            let allowed = [&count_text(length), " bytes, as a Uint8Array or as hex runs such as \"00*120 ff*8\""];
            reader.reject(ErrorKind::Range, "data", &allowed.concat());
            Self { size: Size { width: 1, height: 1 }, data: vec![0; bytes_per_pixel] }
        })
    }

    pub fn read_size(reader: &mut Reader) -> Size {
        Size { width: reader.integer("columns", 1, SIDE) as usize, height: reader.integer("rows", 1, SIDE) as usize }
    }
}

/// The object with any bytes in its `data` written as text, which JSON can hold.
pub(crate) fn as_text(mut object: Value) -> Value {
    if let Some(Value::Bytes(bytes)) = object.get("data") {
        let pixels = Bitmap::read_size(&mut Reader::new("", &object)).area();
        let text = runs::encode(bytes, (bytes.len() / pixels).max(1));
        object.set("data", Value::Text(text));
    }
    object
}
