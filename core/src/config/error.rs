//! Rewrites serde's error messages in terms of config keys, and adds a remedy.

use serde_json::Value;

use super::options::Config;

/// Formats `serde_message`, the error from deserializing the value of `key`.
pub(super) fn format_deserialize_error(key: &str, serde_message: &str) -> String {
    let quoted_names: Vec<&str> = serde_message.split('`').skip(1).step_by(2).collect();
    if serde_message.starts_with("unknown")
        && let [unknown_name, valid_names @ ..] = quoted_names.as_slice()
    {
        let choices = format_choices(unknown_name, valid_names);
        if key.strip_prefix("rules.") == Some(unknown_name) {
            return format!("unknown rule `{unknown_name}` under [rules]; {choices}");
        }
        if !serde_message.starts_with("unknown field") {
            return format!("unknown value `{unknown_name}` for `{key}`; {choices}");
        }
        let tables = describe_tables_with_key(unknown_name);
        if tables.is_empty() {
            return format!("unknown key `{key}`; {choices}");
        }
        return format!("unknown key `{key}`; `{unknown_name}` belongs {}", tables.join(" or "));
    }
    let hint = match serde_message.rsplit("expected ").next() {
        Some("a string") => "; put it in quotes",
        Some("string or map") => {
            "; write one of its choices in quotes, which `termpin schema` lists"
        }
        Some("a sequence") => "; put it in [brackets]",
        _ => "",
    };
    format!("`{key}`: {}{hint}", serde_message.replace("a sequence", "a list"))
}

/// Returns a phrase such as `under [pin]` for each table that accepts `key`, in sorted order.
fn describe_tables_with_key(key: &str) -> Vec<String> {
    let schema = schemars::schema_for!(Config).to_value();
    let mut phrases = Vec::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        if name == key {
            phrases.push("at the top level".to_owned());
        }
        if resolve_reference(&schema, property)["properties"].get(key).is_some() {
            phrases.push(format!("under [{name}]"));
        }
    }
    phrases.sort();
    phrases
}

/// Returns the part of `schema` that the `$ref` of `property` points to, or else `property`.
fn resolve_reference<'a>(schema: &'a Value, property: &'a Value) -> &'a Value {
    let pointer = property["$ref"].as_str().and_then(|reference| reference.strip_prefix('#'));
    pointer.and_then(|pointer| schema.pointer(pointer)).unwrap_or(property)
}

/// Lists `valid_names`, and suggests the one that is most similar to `unknown_name`.
fn format_choices(unknown_name: &str, valid_names: &[&str]) -> String {
    let unknown_name = unknown_name.to_lowercase();
    let suggestion = valid_names
        .iter()
        .map(|name| (*name, strsim::jaro_winkler(&unknown_name, name)))
        .max_by(|(_, left_score), (_, right_score)| left_score.total_cmp(right_score))
        .map_or("", |(name, _)| name);
    format!("did you mean `{suggestion}`? The choices are {}", valid_names.join(", "))
}
