//! The `[rules]` table, and the severity that a config gives each rule.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::merge::{Merge, MergeContext};
use super::options::{Config, Level};
use crate::diagnostic::{Diagnostic, Rule, Severity};

impl Config {
    /// Returns the severity of a diagnostic of `rule` that has `default_severity`, or `None` if the
    /// rule is off. `[rules]` takes precedence over `spelling.level`, which can only lower it.
    pub(crate) fn resolve_severity(
        &self,
        rule: Rule,
        default_severity: Severity,
    ) -> Option<Severity> {
        let level = match self.rules.get(&rule) {
            Some(level) => *level,
            None if Rule::SPELLING.contains(&rule) && self.spelling.level != Level::Error => {
                self.spelling.level
            }
            None => return Some(default_severity),
        };
        match level {
            Level::Error => Some(Severity::Error),
            Level::Warning => Some(Severity::Warning),
            Level::Off => None,
        }
    }

    pub(crate) fn is_rule_enabled(&self, rule: Rule) -> bool {
        self.resolve_severity(rule, Severity::Error).is_some()
    }

    /// Returns whether any spelling rule is enabled.
    pub(crate) fn is_spelling_enabled(&self) -> bool {
        Rule::SPELLING.into_iter().any(|rule| self.is_rule_enabled(rule))
    }

    /// Returns `diagnostic` with its configured severity, or `None` if its rule is off.
    pub(crate) fn apply_rule_level(&self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        let severity = self.resolve_severity(diagnostic.rule, diagnostic.severity)?;
        Some(Diagnostic { severity, ..diagnostic })
    }
}

/// A key of `[rules]`. It is read as a string, because the path of an error omits an enum key.
#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct RuleKey(pub Rule);

impl TryFrom<String> for RuleKey {
    type Error = serde::de::value::Error;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Rule::deserialize(serde::de::value::StringDeserializer::new(name)).map(Self)
    }
}

impl Merge for BTreeMap<Rule, Level> {
    type Partial = BTreeMap<RuleKey, Level>;

    fn merge(&mut self, partial: Self::Partial, context: &mut MergeContext<'_>) {
        for (RuleKey(rule), level) in partial {
            self.entry(rule).or_default().merge(Some(level), &mut context.enter_key(rule.as_str()));
        }
    }
}

/// Returns a schema with one property for each rule, so that an editor can complete its name.
pub(super) fn generate_rules_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let level = generator.subschema_for::<Level>().to_value();
    let rules = schemars::schema_for!(Rule).to_value();
    let mut properties = Map::new();
    for rule in rules["oneOf"].as_array().into_iter().flatten() {
        if let Value::String(name) = &rule["const"] {
            let property = json!({ "description": rule["description"], "$ref": level["$ref"] });
            properties.insert(name.clone(), property);
        }
    }
    schemars::json_schema!({
        "type": "object",
        "properties": properties,
        "additionalProperties": false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_each_rule_under_its_reported_name() {
        let schema = generate_rules_schema(&mut schemars::SchemaGenerator::default()).to_value();
        let properties = schema["properties"].as_object().unwrap();
        assert!(properties.contains_key("listed-typo"));
        for name in properties.keys() {
            assert_eq!(Rule::deserialize(json!(name)).unwrap().as_str(), name);
        }
    }
}
