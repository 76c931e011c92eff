//! JSON for Rust callers. The wasm never calls this, so the linker leaves `serde_json` out of it.

use crate::digits::push_hex;
use crate::error::Error;
use crate::value::Value;
use serde_json::Value as Json;
use std::fmt;
use std::str::FromStr;

impl From<Json> for Value {
    fn from(json: Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(flag),
            Json::Number(number) => Self::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => Self::Text(text),
            Json::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Json::Object(entries) => Self::Map(entries.into_iter().map(|(key, value)| (key, value.into())).collect()),
        }
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) if *number == *number as i64 as f64 => (*number as i64).into(),
            Value::Number(number) => (*number).into(),
            Value::Text(text) => text.as_str().into(),
            Value::Bytes(bytes) => {
                let mut hex = String::new();
                push_hex(&mut hex, bytes);
                hex.into()
            }
            Value::List(items) => items.iter().map(Self::from).collect(),
            Value::Map(entries) => entries.iter().map(|(key, value)| (key.as_str(), Self::from(value))).collect(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&Json::from(self), formatter)
    }
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        serde_json::from_str::<Json>(text.trim_start_matches('\u{feff}'))
            .map(Self::from)
            .map_err(|cause| Error::of_type(&["not JSON: ", &cause.to_string()]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_prints_as_the_json_that_it_was_read_from() {
        let text = r#"{"z":[1,-2.5,null,true],"a":{"id":"say \"hi\"\n"}}"#;
        assert_eq!(text.parse::<Value>().unwrap().to_string(), text);
    }
}
