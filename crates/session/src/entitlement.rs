//! The files, folders and programs that a plugin's settings name.

use std::{collections::BTreeSet, path::PathBuf};

use jetbridge_model::Settings;
use jetbridge_plugin::find_program;
use jetbridge_value::Value;
use serde_json::Value as Json;

/// No schema says which arguments are paths, so every text that is an absolute path counts.
pub fn named_by(settings: &Settings) -> BTreeSet<PathBuf> {
    let mut named = Named::default();
    named.add_value("", &settings.config);
    settings.environment.iter().for_each(|(name, text)| named.add_text(name, text));
    named.0
}

#[derive(Default)]
struct Named(BTreeSet<PathBuf>);

impl Named {
    fn add_value(&mut self, field: &str, value: &Value) {
        let value = value.concrete();
        value.as_str().into_iter().for_each(|text| self.add_text(field, text));
        value.elements().iter().for_each(|element| self.add_value(field, element));
        value.entries().for_each(|(field, value)| self.add_value(field, value));
    }

    fn add_text(&mut self, field: &str, text: &str) {
        if text.starts_with('/') {
            self.0.insert(text.into());
        } else if field == "command" {
            self.0.extend(find_program(text.as_ref()));
        } else if let Ok(json @ Json::Object(_)) = serde_json::from_str(text) {
            // Credentials in JSON may name their token's file.
            self.add_json(&json);
        }
    }

    fn add_json(&mut self, json: &Json) {
        match json {
            Json::String(text) if text.starts_with('/') => drop(self.0.insert(text.into())),
            Json::Array(elements) => elements.iter().for_each(|element| self.add_json(element)),
            Json::Object(fields) => fields.values().for_each(|value| self.add_json(value)),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_count_wherever_they_stand_and_a_bare_name_only_as_a_command() {
        let exec = Value::object([("command", "sh".into()), ("user", "env".into())]);
        let config = Value::object([
            ("config_paths", Value::List(vec!["/a".into(), "relative".into()])),
            ("credentials", r#"{"credential_source": {"file": "/b"}}"#.into()),
            ("exec", Value::List(vec![exec])),
            ("host", "https://example.org/c".into()),
        ]);
        let environment = [("TOKEN_FILE".to_owned(), "/d".to_owned())].into();
        let named = named_by(&Settings { config, environment, ..Settings::default() });
        let shell = find_program("sh".as_ref()).unwrap();
        assert_eq!(named, ["/a".into(), "/b".into(), "/d".into(), shell].into());
    }
}
