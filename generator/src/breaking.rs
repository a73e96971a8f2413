//! Finds the changes between two versions of a CRD that would break its users.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::Value as Json;

use crate::{Difference, Output, read_text};

/// One line for each break that writing `output` over the CRDs in `folder` would bring.
pub fn breaking_changes(
    output: &Output,
    differences: &BTreeMap<PathBuf, Difference>,
    folder: &Path,
) -> Result<Vec<String>> {
    let compare = |(path, difference): (&PathBuf, &Difference)| {
        if *difference == Difference::Missing || !path.starts_with(folder) {
            return Ok(Vec::new());
        }
        let old = parse(&read_text(path)?).with_context(|| {
            format!("cannot compare with {}; restore or delete it", path.display())
        })?;
        let new =
            output.contents(path).map(|new| parse(&String::from_utf8_lossy(new))).transpose()?;
        Ok(between(&old, new.as_ref()))
    };
    Ok(differences.par_iter().map(compare).collect::<Result<Vec<_>>>()?.concat())
}

fn parse(text: &str) -> Result<Json> {
    // The default budget is too small for the largest CRDs.
    Ok(serde_saphyr::from_str_with_options(
        text,
        serde_saphyr::options! { budget: None, with_snippet: false },
    )?)
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn items(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

fn between(old: &Json, new: Option<&Json>) -> Vec<String> {
    let (old, mut found) = (&old["spec"], Vec::new());
    match new.map(|new| &new["spec"]) {
        None => found.push("the kind is removed".to_owned()),
        Some(new) if new["names"]["kind"] != old["names"]["kind"] => {
            found.push(format!("the kind is renamed to {}", text(&new["names"]["kind"])));
        }
        Some(new) => {
            for version in items(&old["versions"]) {
                let schema = |version: &'_ Json| version["schema"]["openAPIV3Schema"].clone();
                match items(&new["versions"]).find(|other| other["name"] == version["name"]) {
                    Some(other) => schemas(&schema(version), &schema(other), "", &mut found),
                    None => found.push(format!("version {} is removed", text(&version["name"]))),
                }
            }
        }
    }
    let name = format!("{}.{}", text(&old["names"]["kind"]), text(&old["group"]));
    found.into_iter().map(|change| format!("{name}: {change}")).collect()
}

fn schemas(old: &Json, new: &Json, path: &str, found: &mut Vec<String>) {
    let takes_anything = new["x-kubernetes-preserve-unknown-fields"] == true;
    if old["type"] != new["type"] && !new["type"].is_null() {
        let name = |schema: &Json| schema["type"].as_str().unwrap_or("any value").to_owned();
        return found.push(format!("{path} changes from {} to {}", name(old), name(new)));
    }
    if takes_anything {
        return;
    }
    let child =
        |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
    for (name, field) in old["properties"].as_object().into_iter().flatten() {
        match new["properties"].get(name) {
            Some(other) => schemas(field, other, &child(name), found),
            None => found.push(format!("{} is removed", child(name))),
        }
    }
    for (key, step) in [("items", "[]"), ("additionalProperties", "[*]")] {
        match (old.get(key), new.get(key)) {
            (Some(old), Some(new)) => schemas(old, new, &format!("{path}{step}"), found),
            (Some(_), None) => found.push(format!("{path} changes from a map to an object")),
            _ => {}
        }
    }
    let required = |schema: &Json| -> BTreeSet<String> {
        let by_rule = items(&schema["x-kubernetes-validations"])
            .filter_map(|rule| text(&rule["message"]).strip_suffix(" is a required parameter"));
        items(&schema["required"])
            .map(|name| child(text(name)))
            .chain(by_rule.map(str::to_owned))
            .collect()
    };
    // A field that was always required may come to be required by a rule only.
    let relaxed = items(&old["properties"]["forProvider"]["required"])
        .map(|name| child(&format!("forProvider.{}", text(name))));
    let before: BTreeSet<_> = required(old).into_iter().chain(relaxed).collect();
    found.extend(
        required(new).difference(&before).map(|field| format!("{field} is newly required")),
    );
    if new["enum"].is_array() {
        let lost =
            items(&old["enum"]).filter(|value| !items(&new["enum"]).any(|other| other == *value));
        found.extend(lost.map(|value| format!("{path} no longer takes {value}")));
    }
    let list_type = &new["x-kubernetes-list-type"];
    if list_type.is_string() && *list_type != old["x-kubernetes-list-type"] {
        found.push(format!("{path} no longer takes duplicates"));
    }
}
