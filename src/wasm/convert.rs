//! Between JavaScript values and the core's own.

use super::js::{self, Sequence, Uint8Array};
use crate::error::{Error, Result};
use crate::value::{MAX_DEPTH, MAX_VALUES, Value};
use crate::world::MAX_BYTES;
use wasm_bindgen::prelude::*;

/// Beyond what the objects may hold, for the rest of a scene.
const SPARE: Allowance = Allowance { values: 1000, bytes: 2 << 20 };

/// What one input may still use up, checked before anything is copied.
struct Allowance {
    values: usize,
    bytes: usize,
}

pub(super) fn from_js(name: &str, value: &JsValue) -> Result<Value> {
    convert(
        name,
        value,
        0,
        &mut Allowance { values: MAX_VALUES + SPARE.values, bytes: MAX_BYTES as usize + SPARE.bytes },
    )
}

fn convert(name: &str, value: &JsValue, depth: usize, allowance: &mut Allowance) -> Result<Value> {
    let spend = |left: &mut usize, cost: u32, limit: &str| {
        *left =
            left.checked_sub(cost as usize).ok_or_else(|| Error::of_range(&[name, " is past the limit of ", limit]))?;
        Ok(())
    };
    if value.is_null_or_undefined() {
        return Ok(Value::Null);
    }
    if let Some(flag) = value.as_bool() {
        return Ok(Value::Bool(flag));
    }
    if let Some(number) = value.as_f64() {
        return Ok(Value::Number(number));
    }
    if value.is_string() {
        spend(&mut allowance.bytes, length(value), "384 MB")?;
        return Ok(Value::Text(value.as_string().unwrap_or_default()));
    }
    if is_bytes(value) {
        let count = length(value);
        spend(&mut allowance.bytes, count, "384 MB")?;
        let mut bytes = vec![0; count as usize];
        js::copy_bytes(&mut bytes, value);
        return Ok(Value::Bytes(bytes));
    }
    if !value.is_object() {
        return Err(Error::of_type(&[name, " must be plain data, such as a number, text, a list or an object"]));
    }
    if depth >= MAX_DEPTH {
        return Err(Error::of_range(&[name, " is nested more than 16 deep, or holds itself"]));
    }
    let child = |name: &str, key: &JsValue, allowance: &mut Allowance| {
        let item = js::get(value, key).map_err(|_| Error::of_type(&["reading ", name, " threw"]))?;
        convert(name, &item, depth + 1, allowance)
    };
    if value.is_array() {
        let count = length(value);
        spend(&mut allowance.values, count, "1000000 values")?;
        let mut items = Vec::new();
        for index in 0..count {
            items.push(child(name, &index.into(), allowance)?);
        }
        return Ok(Value::List(items));
    }
    let keys = js::keys(value);
    spend(&mut allowance.values, keys.length(), "1000000 values")?;
    let mut entries = Vec::new();
    for key in (0..keys.length()).map(|index| keys.item(index)) {
        let text = key.as_string().unwrap_or_default();
        // An undefined entry is no entry, whereas null removes or resets.
        if !js::get(value, &key).is_ok_and(|item| item.is_undefined()) {
            let item = child(&[name, ".", &text].concat(), &key, allowance)?;
            entries.push((text, item));
        }
    }
    Ok(Value::Map(entries))
}

fn length(sequence: &JsValue) -> u32 {
    sequence.unchecked_ref::<Sequence>().length()
}

/// By its tag, since one that was made in another frame is an instance of that frame's class.
fn is_bytes(value: &JsValue) -> bool {
    let tag = || js::TO_STRING_TAG.with(|tag| js::get(value, tag)).ok()?.as_string();
    js::is_view(value) && tag().is_some_and(|tag| tag.starts_with("Uint8"))
}

pub(super) fn to_js(value: &Value) -> JsValue {
    match value {
        Value::Null => JsValue::NULL,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => (*number).into(),
        Value::Text(text) => text.into(),
        Value::Bytes(bytes) => Uint8Array::copy_of(bytes).into(),
        Value::List(items) => list_to_js(items),
        Value::Map(entries) => {
            let object = js::object();
            for (key, item) in entries {
                js::set(&object, &key.into(), &to_js(item));
            }
            object
        }
    }
}

pub(super) fn list_to_js(items: &[Value]) -> JsValue {
    let array = js::array();
    items.iter().for_each(|item| array.push(&to_js(item)));
    array.into()
}
