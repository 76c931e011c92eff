//! The save format: a header, one tagged tree of values, and a checksum.

use crate::digits::count_text;
use crate::error::{Error, Result};
use crate::value::{MAX_DEPTH, MAX_VALUES, Value};

const MAGIC: &[u8; 6] = b"PLASH\0";
const VERSION: u16 = 1;
/// The magic, the version and the length of the whole file.
const HEADER: usize = 12;

pub(crate) fn encode(tree: &Value) -> Vec<u8> {
    let mut bytes = vec![0; HEADER];
    bytes[..6].copy_from_slice(MAGIC);
    bytes[6..8].copy_from_slice(&VERSION.to_le_bytes());
    write(tree, &mut bytes);
    let length = bytes.len() as u32 + 4;
    bytes[8..HEADER].copy_from_slice(&length.to_le_bytes());
    let sum = checksum(&bytes);
    bytes.extend_from_slice(&sum.to_le_bytes());
    bytes
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Value> {
    if bytes.is_empty() || !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(Error::of_type(&["this is not a Plash save: it does not begin with \"PLASH\""]));
    }
    let truncated = || Error::of_range(&["the save is truncated: it ends after ", &count_text(bytes.len()), " bytes"]);
    let (content, sum) = bytes.split_last_chunk::<4>().ok_or_else(truncated)?;
    let (header, body) = content.split_first_chunk::<HEADER>().ok_or_else(truncated)?;
    let version = u16::from_le_bytes([header[6], header[7]]);
    if version > VERSION {
        let version = count_text(version.into());
        return Err(Error::of_range(&["the save has version ", &version, ", but this Plash reads up to 1: update it"]));
    }
    if bytes.len() < u32::from_le_bytes([header[8], header[9], header[10], header[11]]) as usize {
        return Err(truncated());
    }
    if checksum(content) != u32::from_le_bytes(*sum) {
        return Err(Error::of_range(&["the save is corrupt: its checksum does not match"]));
    }
    let mut input = Input { rest: body, values_left: 2 * MAX_VALUES };
    let tree = input.value(0).filter(|_| input.rest.is_empty());
    tree.ok_or_else(|| Error::of_range(&["the save is corrupt: its contents are malformed"]))
}

/// 32-bit FNV-1a.
pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[inline(never)]
fn write_counted(tag: u8, count: usize, content: &[u8], out: &mut Vec<u8>) {
    out.push(tag);
    out.extend_from_slice(&(count as u32).to_le_bytes());
    out.extend_from_slice(content);
}

fn write(value: &Value, out: &mut Vec<u8>) {
    match value {
        Value::Null => write_counted(0, 0, &[], out),
        Value::Bool(flag) => write_counted(1, usize::from(*flag), &[], out),
        Value::Number(number) => write_counted(2, 8, &number.to_le_bytes(), out),
        Value::Text(text) => write_counted(3, text.len(), text.as_bytes(), out),
        Value::Bytes(bytes) => write_counted(4, bytes.len(), bytes, out),
        Value::List(items) => {
            write_counted(5, items.len(), &[], out);
            items.iter().for_each(|item| write(item, out));
        }
        Value::Map(entries) => {
            write_counted(6, entries.len(), &[], out);
            for (key, item) in entries {
                write_counted(3, key.len(), key.as_bytes(), out);
                write(item, out);
            }
        }
    }
}

struct Input<'a> {
    rest: &'a [u8],
    values_left: usize,
}

impl<'a> Input<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let (taken, rest) = self.rest.split_at_checked(count)?;
        self.rest = rest;
        Some(taken)
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        // The scene lies one level down in a save.
        self.values_left = self.values_left.checked_sub(1).filter(|_| depth <= MAX_DEPTH + 1)?;
        let (&tag, count) = self.take(5)?.split_first()?;
        let count = u32::from_le_bytes(count.try_into().ok()?) as usize;
        Some(match tag {
            0 => Value::Null,
            1 => Value::Bool(count != 0),
            2 => Value::Number(f64::from_le_bytes(self.take(count)?.try_into().ok()?)),
            3 => std::str::from_utf8(self.take(count)?).ok()?.into(),
            4 => Value::Bytes(self.take(count)?.to_vec()),
            5 => {
                let mut items = Vec::new();
                for _ in 0..count {
                    items.push(self.value(depth + 1)?);
                }
                Value::List(items)
            }
            6 => {
                let mut entries = Vec::new();
                for _ in 0..count {
                    let Value::Text(key) = self.value(depth + 1)? else { return None };
                    entries.push((key, self.value(depth + 1)?));
                }
                Value::Map(entries)
            }
            _ => return None,
        })
    }
}
