//! The built-in definitions hide the credentials that their plugins leave unmarked.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use globset::{Glob, GlobSet};
use jetbridge_model::{Kind, Rules, camel_case};
use jetbridge_providers::{definition_files, parse_definition};
use jetbridge_testkit::{Cluster, Tools};
use jetbridge_value::{Block, Shape, Type};

const EXCEPTIONS: &str = "crates/cli/tests/generate/credentials.yaml";
/// A credential's name ends in one of these, with or without an `s`.
const ENDINGS: &str = "activation_code auth_code authorization_code connection_string credential \
    key kube_config kubeconfig passcode passphrase passwd password pin psk pwd sas sas_uri sas_url \
    secret token";
/// After one of these words, it is the word before that says what a value is.
const FORMS: &str = "base64 body content contents data json pem plain plaintext primary raw \
    secondary text value values";

fn is_named_like_a_credential(path: &str) -> bool {
    let mut words: Vec<_> = path.split(['.', '_']).collect();
    while words.pop_if(|word| FORMS.split(' ').any(|form| form == *word)).is_some() {}
    let name = format!("_{}", words.join("_"));
    let name = name.trim_end_matches(char::is_numeric).trim_end_matches('_');
    let names = [name, name.strip_suffix('s').unwrap_or(name)];
    let ends_in = |ending: &str| names.iter().any(|name| name.ends_with(&format!("_{ending}")));
    ENDINGS.split(' ').any(ends_in)
}

/// Adds the path of each field that holds text and would stand in a status.
fn add_shown(block: &Block, prefix: &str, paths: &mut BTreeSet<String>) {
    fn add_typed(ty: &Type, path: String, paths: &mut BTreeSet<String>) {
        match ty {
            Type::List(ty) | Type::Set(ty) | Type::Map(ty) => add_typed(ty, path, paths),
            Type::Object(types) => {
                types.iter().for_each(|(name, ty)| add_typed(ty, format!("{path}.{name}"), paths))
            }
            Type::String | Type::Dynamic | Type::Tuple(_) => paths.extend([path]),
            Type::Number | Type::Bool => {}
        }
    }
    for (name, field) in block.fields.iter().filter(|(_, field)| !field.is_secret()) {
        match &field.shape {
            Shape::Typed(ty) => add_typed(ty, format!("{prefix}{name}"), paths),
            Shape::Attributes(nested) | Shape::Blocks(nested) => {
                add_shown(&nested.block, &format!("{prefix}{name}."), paths)
            }
        }
    }
}

fn shown(block: &Block) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    add_shown(block, "", &mut paths);
    paths
}

/// Spells a path as references do, but without positions.
fn spelled(path: &str) -> String {
    let names = path.split(['.', '[', ']']).filter(|name| name.contains(char::is_alphabetic));
    names.map(camel_case).collect::<Vec<_>>().join(".")
}

/// The fields of one type that its own ID and name are made of, or that a reference reads.
fn needed(own: &Rules, all: &BTreeMap<String, Rules>) -> BTreeSet<String> {
    let name = &own.external_name;
    let templates = [&name.argument_value, &name.id, &name.import_id, &name.from_state];
    let placeholders = templates.into_iter().flatten().flat_map(|it| it.placeholders());
    let references = all.values().flat_map(|rules| rules.fields.references.values());
    let read = references.filter(|it| it.to == own.names).filter_map(|it| it.value.as_deref());
    placeholders.chain(name.argument.as_deref()).chain(read).chain(["id"]).map(spelled).collect()
}

async fn check(provider: &str, tools: Tools, plugin: &str) -> Result<()> {
    let schema = jetbridge_plugin::fetch_schema(&tools.plugin(plugin)?).await?;
    let resolved = parse_definition(definition_files(provider).unwrap())?.resolve(&schema);
    let mut problems: Vec<String> = resolved.mistakes.iter().map(ToString::to_string).collect();

    let mut reasons = Cluster::read(&Tools::workspace().join(EXCEPTIONS))?.remove(0);
    let reasons: BTreeMap<String, Vec<String>> = serde_json::from_value(reasons[provider].take())?;
    let globs = reasons.values().flatten().map(|pattern| Glob::new(pattern));
    let globs = globs.collect::<Result<Vec<_>, _>>()?;
    let exceptions = GlobSet::new(&globs)?;
    let mut unused: BTreeSet<usize> = (0..globs.len()).collect();

    for (type_name, resource) in schema.resources {
        let (rules, without_rules) = (&resolved.rules[&type_name], shown(&resource.block));
        let with_rules = shown(Kind::new(&type_name, resource, rules.clone()).block());
        for path in with_rules.iter().filter(|path| is_named_like_a_credential(path)) {
            let field = format!("{type_name}.{path}");
            let matches = exceptions.matches(&field);
            unused.retain(|at| !matches.contains(at));
            if matches.is_empty() {
                problems.push(format!("{field}: `hide` it, or say in {EXCEPTIONS} why not"));
            }
        }
        for path in without_rules.difference(&with_rules) {
            if needed(rules, &resolved.rules).contains(&spelled(path)) {
                problems.push(format!("{type_name}.{path} is hidden, but identifies the object"));
            }
        }
    }
    problems.extend(unused.iter().map(|at| format!("the exception {} fits nothing", globs[*at])));
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}

#[test]
fn a_credential_is_told_from_what_only_names_one() {
    for path in ["policy.primary_key", "keys", "key2", "private_key_pem", "secret.value", "sas"] {
        assert!(is_named_like_a_credential(path), "{path}");
    }
    for path in ["secret_arn", "key.name", "password_policy", "monkey", "value"] {
        assert!(!is_named_like_a_credential(path), "{path}");
    }
}

#[tokio::test]
async fn aws_hides_its_credentials_and_no_identifier() -> Result<()> {
    check("aws", Tools::get()?, "aws").await
}

#[tokio::test]
async fn azure_hides_its_credentials_and_no_identifier() -> Result<()> {
    check("azure", Tools::get()?, "azurerm").await
}

#[tokio::test]
#[ignore = "installs one more plugin, so `cargo xtask check-generator` runs it"]
async fn google_hides_its_credentials_and_no_identifier() -> Result<()> {
    check("google", Tools::extra()?, "google").await
}
