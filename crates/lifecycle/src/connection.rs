//! The connection Secret and its keys.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use jetbridge_model::{Facts, FieldError, Kind, SecretName, SecretRef, Template, manifest};
use jetbridge_value::{Path, Value};

use crate::{
    halt::{Halt, Halting, Step},
    naming,
    outcome::{Findings, Readiness},
    record::Record,
    resource::Resource,
    world::{Cluster, Details},
};

pub fn secret_name(resource: &Resource) -> Result<Option<SecretName>, FieldError> {
    match &resource.spec()["writeConnectionSecretToRef"] {
        given if given.is_null() => Ok(None),
        given => SecretRef::parse(given, "spec.writeConnectionSecretToRef", resource.namespace())
            .map(|reference| Some(reference.secret)),
    }
}

/// The object is Ready only once its details are out, since a composer then reads them.
pub async fn publish(
    cluster: &mut impl Cluster,
    kind: &Kind,
    facts: &Facts,
    state: &Value,
    record: &Record,
    findings: &mut Findings,
) -> Result<(), Halt> {
    findings.state = Some(state.clone());
    let secret = secret_name(cluster.resource()).during(Step::Publish)?;
    // A workload must not connect to a stranger's database by accident.
    if let Some(secret) = secret.filter(|_| !record.provenance.is_foreign()) {
        let data =
            details(kind, &record.vouched(kind, state), facts, cluster.resource().external_name());
        let object = naming::name_of(kind, cluster.resource(), facts, &state.clone().into());
        cluster.publish(Details { secret, object, data }).await.during(Step::Publish)?;
    }
    findings.readiness = Some(Readiness::Available);
    Ok(())
}

/// Empty values are left out, so that nothing published earlier is ever blanked.
fn details(
    kind: &Kind,
    state: &Value,
    facts: &Facts,
    external_name: Option<&str>,
) -> BTreeMap<String, Vec<u8>> {
    let attributes = manifest::secret_values(kind.block(), state)
        .into_iter()
        .map(|(field, rest, text)| (key(&field, &rest), text));
    let plain = kind.placeholders(state, facts, external_name);
    let value_of = |placeholder: &str| match placeholder.strip_prefix("base64:") {
        Some(encoded) => String::from_utf8(BASE64_STANDARD.decode(plain(encoded)?).ok()?).ok(),
        None => plain(placeholder),
    };
    let extra =
        kind.rules.connection.iter().flat_map(|(key, template)| numbered(key, template, state));
    let extra = extra.filter_map(|(key, template)| Some((key, template.render(&value_of).ok()?)));
    attributes
        .chain(extra)
        .filter(|(_, text)| !text.is_empty())
        .map(|(key, text)| (key, text.into_bytes()))
        .collect()
}

/// upjet's key for a secret attribute, or for the member `rest` of a secret list or map.
pub fn key(field: &Path, rest: &Path) -> String {
    let field = field.to_string();
    let key = match rest.is_empty() {
        true => format!("attribute.{field}"),
        false => format!("attribute.{}.{rest}", field.strip_suffix('s').unwrap_or(&field)),
    };
    key.replace(|c: char| !c.is_ascii_alphanumeric() && !"-._".contains(c), "_")
}

/// One key and template for each element that a `#` in the template stands for.
fn numbered(key: &str, template: &Template, state: &Value) -> Vec<(String, Template)> {
    let list =
        template.placeholders().find_map(|placeholder| Some(placeholder.split_once(".#")?.0));
    let (Some(list), Some((before, after))) = (list, key.split_once('#')) else {
        return Vec::from_iter((!key.contains('#')).then(|| (key.to_owned(), template.clone())));
    };
    let (first, after) = after.strip_prefix("+1").map_or((0, after), |after| (1, after));
    let each = |at: usize| {
        let template = template
            .to_string()
            .replace(&format!("{list}.#"), &format!("{list}.{at}"))
            .parse()
            .ok()?;
        Some(numbered(&format!("{before}{}{after}", at + first), &template, state))
    };
    let count = state.at(&Path::parse(list.trim_start_matches("base64:"))).elements().len();
    (0..count).filter_map(each).flatten().collect()
}

#[cfg(test)]
mod tests {
    use jetbridge_model::Rules;
    use serde_json::json;

    use super::*;

    #[test]
    fn keys_are_numbered_decoded_and_never_empty() {
        let fields = json!({
            "shards": {"shape": {"typed": ["list", ["list", "string"]]}, "computed": true},
            "certificate": {"shape": {"typed": "string"}, "computed": true},
            "tokens": {"shape": {"typed": ["map", "string"]}, "computed": true, "sensitive": true},
        });
        let connection = json!({"node_#+1_#": "{shards.#.#}", "pem": "{base64:certificate}"});
        let rules =
            Rules { connection: serde_json::from_value(connection).unwrap(), ..Rules::default() };
        let kind = Kind::new(
            "thing",
            serde_json::from_value(json!({"version": 0, "block": {"fields": fields}})).unwrap(),
            rules,
        );
        let state = json!({"shards": [["a", "b"], ["c"]], "certificate": "UEVN", "tokens": {"x": "t", "y": ""}});
        let state = jetbridge_value::json::decode(&state.to_string(), &kind.state_type).unwrap();
        let expected = [
            ("attribute.token.x", "t"),
            ("node_1_0", "a"),
            ("node_1_1", "b"),
            ("node_2_0", "c"),
            ("pem", "PEM"),
        ];
        assert_eq!(
            details(&kind, &state, &Facts::new(), None),
            expected.map(|(key, value)| (key.into(), value.into())).into()
        );
    }
}
