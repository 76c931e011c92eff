//! The scene format as a JSON Schema, and what each engine can do, both read back from the code that reads scenes.

use crate::engines::{KINDS, NAMES};
use crate::scene::Reader;
use crate::value::Value;
use crate::world::{Capability, Format, Header, MAX_ID_BYTES, Material, Object};
use serde_json::{Map, Value as Json, json};

type Keys = Map<String, Json>;

/// Gives `schema`, and for each of `engines` its `capabilities` and `objects`.
pub fn describe_format() -> Json {
    let formats = KINDS.iter().map(|kind| &kind.format);
    let engines = formats.clone().map(|format| {
        let capabilities: Json = format.capabilities.iter().map(|capability| format!("{capability:?}")).collect();
        let objects: Json = format.objects.iter().map(|(role, _)| role.name()).collect();
        (format.name, json!({ "capabilities": capabilities, "objects": objects }))
    });
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "Plash scene" });
    let scenes = formats.map(|format| (format.name, scene_rule(format))).collect();
    extend(&mut schema, picked_by("engine", scenes, None));
    json!({ "schema": schema, "engines": engines.collect::<Json>() })
}

fn extend(map: &mut Json, more: Json) {
    if let (Json::Object(map), Json::Object(more)) = (map, more) {
        map.extend(more.into_iter().filter(|(_, value)| !value.is_null()));
    }
}

/// The rule for each key that `read` asks of the map `stated`.
fn keys_of(stated: Json, read: &dyn Fn(&mut Reader)) -> Keys {
    let described = Reader::describe(&stated.into(), read);
    described.entries().iter().map(|(key, description)| (key.clone(), key_rule(description))).collect()
}

fn key_rule(description: &Value) -> Json {
    let key = Json::from(description);
    let number = |sort: &str| json!({ "type": sort, "minimum": key["min"], "maximum": key["max"] });
    let list = |items: Json| json!({ "type": "array", "items": items });
    let color =
        json!({ "type": "string", "pattern": "^(#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})|transparent)$" });
    let mut rule = match key["type"].as_str().unwrap_or_default() {
        sort @ ("number" | "integer") => number(sort),
        "integers" => list(number("integer")),
        "numbers" => list(number("number")),
        "shares" => json!({ "type": ["number", "array"], "minimum": 0, "maximum": 1, "items": number("number") }),
        "points" => list(json!({ "type": "array", "items": number("number"), "minItems": 2, "maxItems": 2 })),
        "boolean" => json!({ "type": "boolean" }),
        "color" => color,
        "colors" => list(color),
        _ => json!({ "type": "string" }),
    };
    let default = if key["required"] == true { &Json::Null } else { &key["default"] };
    extend(&mut rule, json!({ "description": key["about"], "default": default, "enum": key["choices"] }));
    extend(&mut rule, json!({ "minItems": key["minItems"], "maxItems": key["maxItems"], "required": key["required"] }));
    rule
}

/// A map with these keys and no others. As in the readers, `null` counts as leaving an optional key out.
fn map_rule(mut keys: Keys) -> Json {
    let mut required = Vec::new();
    for (name, rule) in &mut keys {
        if let Some(rule) = rule.as_object_mut()
            && !rule.contains_key("properties")
            && rule.shift_remove("required") == Some(true.into())
        {
            required.push(name.clone());
        } else {
            let sorts = rule["type"].as_array().cloned().unwrap_or_else(|| vec![rule["type"].clone()]);
            rule["type"] = sorts.into_iter().chain(["null".into()]).collect();
            if let Some(Json::Array(choices)) = rule.get_mut("enum") {
                choices.push(Json::Null);
            }
        }
    }
    json!({ "type": "object", "properties": keys, "required": required, "additionalProperties": false })
}

/// A map whose `key` picks one of several rules. It may leave the key out if one of them is `usual`.
fn picked_by(key: &str, cases: Vec<(&str, Json)>, usual: Option<&str>) -> Json {
    let names: Vec<&str> = cases.iter().map(|case| case.0).collect();
    let picker = json!({ "type": "string", "enum": names, "required": usual.is_none() });
    let Json::Object(mut rule) = map_rule(Keys::from_iter([(key.into(), picker)])) else { unreachable!() };
    let case = |(name, then): (&str, Json)| {
        let (values, required) =
            if usual == Some(name) { (json!([name, null]), vec![]) } else { (json!([name]), vec![key]) };
        json!({ "if": { "properties": { key: { "enum": values } }, "required": required }, "then": then })
    };
    rule.shift_remove("additionalProperties");
    rule.insert("allOf".into(), cases.into_iter().map(case).collect());
    rule.into()
}

fn object_rule(format: &Format, role: &str, shape: Option<&str>) -> Json {
    let mut keys =
        keys_of(json!({ "type": role, "shape": shape }), &|reader| drop(Object::read(reader, format.objects)));
    if let Some(Json::Array(shapes)) = keys.get("shape").filter(|_| shape.is_none()).map(|rule| &rule["enum"]) {
        let cases = shapes.iter().filter_map(Json::as_str).map(|shape| (shape, object_rule(format, role, Some(shape))));
        return picked_by("shape", cases.collect(), shapes[0].as_str());
    }
    keys["id"]["maxLength"] = MAX_ID_BYTES.into();
    keys["type"] = json!({ "type": "string", "required": true });
    keys.entry("shape").and_modify(|rule| *rule = json!({ "type": "string" }));
    map_rule(keys)
}

fn scene_rule(format: &Format) -> Json {
    let mut options = keys_of(json!({}), &|reader| drop((format.read_options)(reader)));
    format.restart_options.iter().for_each(|&name| options[name]["description"] = "Changing it restarts.".into());
    let objects =
        format.objects.iter().map(|(role, _)| (role.name(), object_rule(format, role.name(), None))).collect();
    let objects = picked_by("type", objects, None);

    let mut keys = keys_of(json!({ "engine": format.name }), &|reader| {
        Header::read_engine(reader, NAMES);
        Header::read(reader, format.has(Capability::Materials));
    });
    keys["engine"] = json!({ "type": "string", "required": true });
    keys.insert("options".into(), map_rule(options));
    if format.has(Capability::Materials) {
        let mut material = map_rule(keys_of(json!({}), &Material::describe));
        material["type"] = json!(["object", "null"]);
        keys.insert("materials".into(), json!({ "type": "object", "additionalProperties": material }));
    }
    keys.insert("objects".into(), json!({ "type": "array", "items": objects, "maxItems": format.most_objects }));
    map_rule(keys)
}
