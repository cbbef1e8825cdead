//! The `analysis` part of an index's settings, wherever it stands and however it is spelled.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{BUILT_IN, fault, quoted, read};
use crate::Result;

/// The parameters of components lie no deeper than this in an index's settings.
const MAX_DEPTH: usize = 6;

pub(super) type Definitions = Map<String, Value>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Analysis {
    analyzer: Definitions,
    pub char_filter: Definitions,
    pub tokenizer: Definitions,
    pub filter: Definitions,
    /// For keyword fields; no analyzer can refer to them.
    #[serde(rename = "normalizer")]
    _normalizer: Definitions,
}

impl Analysis {
    pub fn find(mut value: Value, name: Option<&str>) -> Result<Self> {
        // `GET /my-index/_settings` wraps its answer in the name of the index.
        if let Some(index) = value.as_object().filter(|indexes| indexes.len() == 1)
            && let Some(inner) = index.values().find(|inner| inner.get("settings").is_some())
        {
            value = inner.clone();
        }
        let mut value = nested(value, MAX_DEPTH);
        let marks = ["settings", "index", "mappings", "number_of_shards", "number_of_replicas"];
        let is_of_index = marks.iter().any(|key| value.get(key).is_some());
        let places =
            ["/settings/analysis", "/settings/index/analysis", "/index/analysis", "/analysis"];
        let parts: Vec<_> =
            places.iter().filter_map(|at| value.pointer_mut(at).map(Value::take)).collect();
        if is_of_index || !parts.is_empty() {
            value = parts.into_iter().fold(json!({}), merged);
        }
        let is_component = |value: &Value| value.is_string() || value["type"].is_string();
        if value.get("analyzer").is_none()
            && (is_component(&value["type"]) || is_component(&value["tokenizer"]))
        {
            value = json!({"analyzer": {name.unwrap_or("default"): value}});
        }
        read(&value, "the analysis settings")
    }

    pub fn definition<'a>(&'a self, name: Option<&'a str>) -> Result<(&'a str, Value)> {
        let names: Vec<&str> = self.analyzer.keys().map(String::as_str).collect();
        let name = match (name, &names[..]) {
            (Some(name), _) | (None, &[name]) => name,
            (None, []) => return Err(fault("the settings", "they define no analyzer")),
            (None, _) if names.contains(&"default") => "default",
            (None, _) => return Err(fault("name one of the analyzers", quoted(names))),
        };
        match self.analyzer.get(name) {
            Some(definition) => Ok((name, definition.clone())),
            None if BUILT_IN.contains(&name) => Ok((name, json!({"type": name}))),
            None => Err(fault(
                &format!("unknown analyzer `{name}`, expected one of"),
                quoted(names.into_iter().chain(BUILT_IN)),
            )),
        }
    }
}

/// `value` with `"a.b": 1` written as `"a": {"b": 1}`, down to `depth` levels.
fn nested(value: Value, depth: usize) -> Value {
    let (object, depth) = match value {
        Value::Object(object) if depth > 0 => (object, depth - 1),
        _ => return value,
    };
    let member = |(key, inner): (String, Value)| match key.split_once('.') {
        Some((first, rest)) => json!({first: nested(json!({rest: inner}), depth)}),
        None => json!({key: nested(inner, depth)}),
    };
    object.into_iter().map(member).fold(json!({}), merged)
}

/// The members of both objects. Of other values, the later counts.
fn merged(old: Value, new: Value) -> Value {
    match (old, new) {
        (Value::Object(mut old), Value::Object(new)) => {
            for (key, value) in new {
                let place = old.entry(key).or_insert(Value::Null);
                *place = merged(place.take(), value);
            }
            Value::Object(old)
        }
        (_, new) => new,
    }
}
