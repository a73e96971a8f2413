//! The settings of a plugin that could lead to another account or server.
//!
//! They stand in for the account where no definition names one, so a setting counts unless its
//! name shows that it cannot lead elsewhere.

use jetbridge_value::{Block, Value};
use sha2::{Digest, Sha256};

use crate::Settings;

/// Goes before the name of a setting, among the facts. No template can name such a fact.
pub const SETTING: &str = "setting:";

/// A setting with one of these words says where to connect, even if it comes from a Secret.
const ADDRESS: &str =
    "addr address endpoint endpoints host hostname hosts port server servers uri url";
/// A setting with one of these says who connects, or how.
const CREDENTIAL_OR_TUNING: &str = "agent ca cacert cert certificate client credentials debug \
    duration email key labels log max min pass passphrase password proxy retries retry secret \
    session sslcert sslmode sslrootcert tags timeout tls token user username version";

impl Settings {
    /// Adds a digest of each such setting to the facts. `region` is the resource's, and no setting.
    pub fn with_site(mut self, block: &Block, region: Option<&str>) -> Self {
        for (name, field) in block.fields.iter().filter(|(_, field)| !field.sensitive) {
            let mut value = self.config.get(name).clone();
            if let Some(nested) = field.nested() {
                value = nested.map_objects(&value, &mut |one| nested.block.without_secrets(one));
            }
            let mut texts = Vec::new();
            self.collect(name, &value, false, &mut texts);
            texts.retain(|text| Some(text.as_str()) != region);
            if !texts.is_empty() {
                let digest = Sha256::digest(texts.join("\n"));
                self.facts.insert(format!("{SETTING}{name}"), hex::encode(&digest[..4]));
            }
        }
        self
    }

    fn collect(&self, name: &str, value: &Value, in_address: bool, texts: &mut Vec<String>) {
        let has = |words: &str| name.split('_').any(|word| words.split(' ').any(|one| one == word));
        if has(CREDENTIAL_OR_TUNING) {
            return;
        }
        let is_address = in_address || has(ADDRESS);
        match value.as_str() {
            Some(text) if is_address => texts.push(without_login(text)),
            Some(text) if !self.secrets.iter().any(|secret| secret == text) => {
                texts.push(without_login(text))
            }
            None if is_address => texts.extend(value.to_text()),
            _ => {}
        }
        texts.retain(|text| !text.is_empty());
        value.elements().iter().for_each(|one| self.collect(name, one, is_address, texts));
        value.entries().for_each(|(name, one)| self.collect(name, one, is_address, texts));
    }
}

/// A URL may hold a user and a password.
fn without_login(text: &str) -> String {
    match text.split_once("://").zip(text.rsplit_once('@')) {
        Some(((scheme, _), (_, rest))) => format!("{scheme}://{rest}"),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;
    use crate::Facts;

    fn site(config: &Json) -> Facts {
        let text = json!({"shape": {"typed": "string"}, "optional": true});
        let number = json!({"shape": {"typed": "number"}, "optional": true});
        let fields = json!({
            "host": text, "url": text, "project": text, "region": text, "username": text,
            "dsn": text, "port": number, "max_connections": number,
            "pin": {"shape": {"typed": "string"}, "optional": true, "sensitive": true},
        });
        let block: Block = serde_json::from_value(json!({"fields": fields})).unwrap();
        let value = jetbridge_value::json::decode(&config.to_string(), &block.implied_type());
        let from_secret = ["dsn", "host"].map(|name| config[name].as_str().map(str::to_owned));
        let secrets = from_secret.into_iter().flatten().collect();
        let settings = Settings { config: value.unwrap(), secrets, ..Settings::default() };
        settings.with_site(&block, config["region"].as_str()).facts
    }

    #[test]
    fn only_settings_that_could_lead_elsewhere_count() {
        for (name, one, other, leads_elsewhere) in [
            ("host", json!("staging"), json!("production"), true),
            ("port", json!(5432), json!(5433), true),
            ("project", json!("a"), json!("b"), true),
            ("url", json!("https://u:p@a/"), json!("https://u:p@b/"), true),
            ("url", json!("https://u:p@a/"), json!("https://v:q@a/"), false),
            ("username", json!("a"), json!("b"), false),
            ("pin", json!("a"), json!("b"), false),
            ("dsn", json!("a"), json!("b"), false),
            ("region", json!("a"), json!("b"), false),
            ("max_connections", json!(1), json!(2), false),
        ] {
            let differs = site(&json!({name: one})) != site(&json!({name: other}));
            assert_eq!(differs, leads_elsewhere, "{name}: {one} and {other}");
        }
    }
}
