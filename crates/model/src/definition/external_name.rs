//! External-name entries, and the templates in them.

use std::collections::BTreeSet;

use super::{
    fields::{Fields, Need},
    findings::Checker,
    mistake::suggestion,
    syntax::{ExternalNameEntry, Text},
};
use crate::{EXTERNAL_NAME, ExternalName, Rules, Template};

/// The names of the facts that templates may use.
pub type FactNames<'a> = BTreeSet<&'a str>;

pub fn apply(
    entry: &ExternalNameEntry,
    facts: &FactNames<'_>,
    rules: &mut Rules,
    checker: &mut Checker<'_>,
) {
    let mut fits = true;
    let mut checked = |source: &Option<Text>| {
        let template = template(source.as_ref()?, Purpose::Id, facts, checker);
        fits &= template.is_some();
        template
    };
    let rule = ExternalName {
        argument_value: checked(&entry.argument_value),
        id: checked(&entry.id),
        import_id: checked(&entry.import_id),
        from_state: checked(&entry.from_state),
        argument: entry.argument.as_ref().and_then(|name| checker.one(name, Need::String)),
        whole_id_prefix: entry.whole_id_prefix.clone(),
        unverified: entry.unverified,
    };
    if let (None, Some(value)) = (&entry.argument, &entry.argument_value) {
        checker.report(value, "`argumentValue` needs `argument`");
    }
    if let (Some(argument), Some(id), Some(source)) = (&rule.argument, &rule.id, &entry.id)
        && !id.uses(EXTERNAL_NAME)
        && !id.uses(argument)
    {
        checker.report(
            source,
            format!("`id` needs `{{{EXTERNAL_NAME}}}`, or every name would find the same object"),
        );
    }
    if fits && rule.argument.is_some() == entry.argument.is_some() {
        rules.external_name = rule;
    } else if !checker.is_rule {
        // Written for another release of the plugin. What is left of it may look in the wrong place.
        rules.external_name = ExternalName { unverified: true, ..rule };
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The text appears in annotations and messages.
    Id,
    /// The text goes into a Secret.
    Connection,
}

/// Parses a template whose placeholders all exist.
pub fn template(
    source: &Text,
    purpose: Purpose,
    facts: &FactNames<'_>,
    checker: &mut Checker<'_>,
) -> Option<Template> {
    let allow_secrets = purpose == Purpose::Connection;
    let template: Template =
        source.value.parse().map_err(|problem: String| checker.report(source, problem)).ok()?;
    let mut fits = true;
    for placeholder in template.placeholders() {
        // `id` stands for the Terraform ID even where the type has no such attribute.
        if [EXTERNAL_NAME, "id"].contains(&placeholder) {
            continue;
        }
        if let Some(fact) = placeholder.strip_prefix("provider.") {
            if facts.contains(fact) {
                continue;
            }
            let known: Vec<_> = facts.iter().map(|fact| format!("provider.{fact}")).collect();
            checker.report(source, unknown_fact(placeholder, known.iter().map(String::as_str)));
            return None;
        }
        if placeholder.replace('_', "").eq_ignore_ascii_case(EXTERNAL_NAME)
            && checker.fields.get(placeholder).is_none()
        {
            checker.report(
                source,
                format!("`{placeholder}` is not a placeholder; did you mean `{EXTERNAL_NAME}`?"),
            );
            return None;
        }
        // Only connection keys, which may hold secrets, may also decode and count.
        let path = match placeholder.strip_prefix("base64:") {
            Some(path) if allow_secrets => path,
            _ => placeholder,
        };
        let is_position =
            |step: &str| step.parse::<usize>().is_ok() || allow_secrets && step == "#";
        let names: Vec<_> = path.split('.').filter(|step| !is_position(step)).collect();
        let found = checker.select_at(source, &names.join("."), Need::Field);
        let leaks = !allow_secrets && found.iter().any(|field| field.is_secret);
        if leaks {
            checker.report(
                source,
                format!("`{placeholder}` is secret, and IDs appear in annotations and messages"),
            );
        }
        fits &= !found.is_empty() && !leaks;
    }
    fits.then_some(template)
}

pub fn unknown_fact<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let near = suggestion(name, known);
    let help = if near.is_empty() { "; declare it under `facts`" } else { &near };
    format!("`{name}` is not known{help}")
}

/// Adds what follows from the external name and the region.
pub fn complete(rules: &mut Rules, fields: &Fields<'_>) {
    let Rules { external_name: rule, fields: field_rules, lifecycle, .. } = rules;
    let is_argument =
        |name: &str| fields.get(name).is_some_and(|field| Need::TopArgument.is_met(field));
    if let Some(argument) = &rule.argument {
        // Terraform's `name_prefix` conflicts with `name`.
        field_rules
            .omitted
            .extend(Some(format!("{argument}_prefix")).filter(|name| is_argument(name)));
        field_rules.references.remove(argument);
    }
    let needed = rule.id.iter().flat_map(Template::required_placeholders);
    let needed =
        needed.filter(|name| is_argument(name) && !field_rules.references.contains_key(*name));
    field_rules.identifiers.extend(needed.map(str::to_owned));
    field_rules.identifiers.extend(lifecycle.region.iter().map(|region| region.argument.clone()));
    if fields.get("id").is_none() && *rule == ExternalName::default() {
        rule.from_state =
            fields.get("name").filter(|name| !name.is_secret).map(|_| Template::of("name"));
        rule.unverified = true;
    }
}
