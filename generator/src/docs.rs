//! A reference page and a minimal example for each kind.

use std::collections::BTreeMap;

use anyhow::Result;
use jetbridge_model::{Bundle, ExternalName, Form, Kind, Names, Object, Provider, Scope};
use serde_json::{Map, Value as Json, json};

use crate::{
    Files, Tick,
    api::{Api, Member, Need, Section, Shape},
    each_kind,
    output::MARK,
    yaml,
};

pub fn reference_pages(bundle: &Bundle, tick: Tick<'_>) -> Result<Files> {
    let both = |kind: &Kind| {
        let example = yaml::to_string(&example(&bundle.provider, kind));
        let stem = stem(&kind.rules.names);
        [
            (format!("{stem}.md"), page(&bundle.provider, kind, &example)),
            (format!("{stem}.yaml"), format!("# {MARK}\n{example}")),
        ]
    };
    let pages = each_kind(bundle, tick, both)?.into_iter().flatten();
    Ok(pages.chain([("README.md".to_owned(), index(bundle))]).collect())
}

fn stem(names: &Names) -> String {
    let group = if names.group.is_empty() { "_" } else { &names.group };
    format!("{group}/{}", names.kind.to_lowercase())
}

fn index(bundle: &Bundle) -> String {
    let mut groups = BTreeMap::<String, String>::new();
    for entry in bundle.entries() {
        let row = format!(
            "| [{}]({}.md) | `{}` |\n",
            entry.names.kind,
            stem(&entry.names),
            entry.type_name
        );
        groups
            .entry(bundle.provider.group(&entry.names, Scope::Namespaced))
            .or_default()
            .push_str(&row);
    }
    let section =
        |(group, rows)| format!("\n## {group}\n\n| Kind | Terraform type |\n|---|---|\n{rows}");
    let sections: String = groups.into_iter().map(section).collect();
    format!("<!-- {MARK} -->\n# The {} provider\n{sections}", bundle.provider.name)
}

fn page(provider: &Provider, kind: &Kind, example: &str) -> String {
    let (api, names) = (Api::of(kind), &kind.rules.names);
    let api_version = |scope| format!("{}/{}", provider.group(names, scope), names.version(scope));
    let (mut arguments, mut attributes) = (String::new(), String::new());
    argument_rows(kind, &api.members(Section::ForProvider), ("", ""), &mut arguments);
    attribute_rows(&api.members(Section::AtProvider), "", &mut attributes);
    format!(
        "<!-- {MARK} -->
# {}

{}

| Scope | API version |
|---|---|
| Namespaced | `{}` |
| Cluster | `{}` |

## Example

Only what the schema requires, with placeholders for values.

```yaml
{example}```

## External name

{}

## Connection keys

{}
## spec.forProvider

{}
## status.atProvider

The observed value of each argument that is not secret, and these:

{}",
        names.kind,
        crate::summary(kind),
        api_version(Scope::Namespaced),
        api_version(Scope::Cluster),
        external_name(&kind.rules.external_name),
        table(&["Key", "Value"], &connection_rows(kind)),
        table(&["Field", "Type", "Required", "Description"], &arguments),
        table(&["Field", "Type", "Description"], &attributes),
    )
}

fn table(columns: &[&str], rows: &str) -> String {
    if rows.is_empty() {
        return "None.\n".to_owned();
    }
    format!("| {} |\n|{}\n{rows}", columns.join(" | "), "---|".repeat(columns.len()))
}

fn cell(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}

fn external_name(rule: &ExternalName) -> String {
    let mut sentences = vec![match (&rule.argument, &rule.from_state) {
        (Some(argument), _) => format!(
            "You choose it. It fills Terraform's `{argument}`, and defaults to `metadata.name`."
        ),
        (None, Some(form)) => format!("It is set at creation, and has the form `{form}`."),
        (None, None) => "It is set at creation, from the Terraform ID. The \"Import\" section of this type's page in the plugin's documentation gives its form.".to_owned(),
    }];
    sentences
        .extend(rule.argument_value.iter().map(|value| format!("The argument becomes `{value}`.")));
    sentences.extend(rule.id.iter().map(|id| format!("The Terraform ID is `{id}`.")));
    sentences.extend(
        rule.import_id.iter().map(|id| format!("An existing resource is imported as `{id}`.")),
    );
    let whole = |prefix| format!("A name that starts with `{prefix}` is taken as the whole ID.");
    sentences.extend(rule.whole_id_prefix.iter().map(whole));
    let unverified = "This rule is not verified, so nothing is created after a failed adoption.";
    sentences.extend(rule.unverified.then(|| unverified.to_owned()));
    sentences.join(" ")
}

fn connection_rows(kind: &Kind) -> String {
    fn secrets(object: &Object, prefix: &str, rows: &mut String) {
        for property in &object.properties {
            let name = &property.name;
            let step = match property.form {
                Form::List(_) | Form::Set(_) | Form::Tuple(_) => ".<index>",
                Form::Map(_) => ".<key>",
                Form::Embedded { .. } => ".0",
                _ => "",
            };
            match property.form.object() {
                _ if property.secret => {
                    let singular =
                        name.strip_suffix('s').filter(|_| !step.is_empty()).unwrap_or(name);
                    *rows += &format!("| `{prefix}{singular}{step}` | The secret `{name}` |\n");
                }
                Some(inner) => secrets(inner, &format!("{prefix}{name}{step}."), rows),
                None => {}
            }
        }
    }
    let named = kind.rules.connection.iter();
    let mut rows: String = named
        .map(|(key, value)| format!("| `{key}` | `{}` |\n", cell(&value.to_string())))
        .collect();
    // Write-only values are in no state, so they are never published.
    let mut layout = kind.layout.clone();
    layout
        .properties
        .retain(|p| kind.block().fields.get(&p.name).is_none_or(|field| !field.write_only));
    secrets(&layout, "attribute.", &mut rows);
    rows
}

fn type_name(shape: &Shape<'_>) -> String {
    match shape {
        Shape::String | Shape::Index => "string".into(),
        Shape::Number => "number".into(),
        Shape::Bool => "boolean".into(),
        Shape::Duration => "duration".into(),
        Shape::Any => "any JSON".into(),
        Shape::Undescribed => "object, not described further".into(),
        Shape::List(element, _) => format!("list of {}", type_name(element)),
        Shape::Map(element) => format!("map of {}", type_name(element)),
        Shape::Object(_) => "object".into(),
        Shape::Reference => "reference".into(),
        Shape::Selector => "selector".into(),
        Shape::SecretKey => "Secret key".into(),
        Shape::Secret => "Secret".into(),
    }
}

/// The members inside `member`, with the prefix of their names.
fn inside<'a>(member: &'a Member<'a>, prefix: &str) -> Option<(&'a [Member<'a>], String)> {
    let step = match member.shape {
        Shape::List(..) => "[]",
        Shape::Map(_) => "[*]",
        _ => "",
    };
    match member.shape.element() {
        Shape::Object(members) => Some((members, format!("{prefix}{}{step}.", member.name))),
        _ => None,
    }
}

fn is_required(member: &Member<'_>) -> bool {
    member.need != Need::Optional || member.property.is_some_and(|property| property.required)
}

fn argument_rows(
    kind: &Kind,
    members: &[Member<'_>],
    (prefix, terraform): (&str, &str),
    rows: &mut String,
) {
    for member in members {
        let path = format!("{terraform}{}", member.property.map_or("", |property| &property.name));
        let required = match member.property.and_then(|property| property.reference.as_ref()) {
            _ if !is_required(member) => "",
            Some(_) => "yes, or a reference",
            None => "yes",
        };
        let rules = &kind.rules;
        let notes = [
            (rules.lifecycle.deletion_arguments.contains(&path), " Steers deletion."),
            (
                kind.tag_path().is_some_and(|tags| {
                    tags.prefix_matching(&path).is_some_and(|prefix| prefix == tags)
                }),
                " The ProviderConfig's `defaultTags` and `ignoreTags` hold here.",
            ),
            (rules.fields.local_access.contains(&path), " Reaches into the controller's files."),
            (rules.fields.identifiers.contains(&path), " An identifier: not in `initProvider`."),
        ];
        let mut notes: String =
            notes.iter().filter(|(holds, _)| *holds).map(|(_, note)| *note).collect();
        if let (Shape::Duration, Some(time)) =
            (&member.shape, rules.lifecycle.timeouts.get(&*member.name))
        {
            notes += &format!(" The default is `{time}`.");
        }
        let (ty, description) =
            (type_name(&member.shape), cell(&format!("{}{notes}", member.description)));
        *rows += &format!("| `{prefix}{}` | {ty} | {required} | {description} |\n", member.name);
        if let Some((members, prefix)) = inside(member, prefix) {
            argument_rows(kind, members, (&prefix, &format!("{path}.")), rows);
        }
    }
}

fn attribute_rows(members: &[Member<'_>], prefix: &str, rows: &mut String) {
    for member in members {
        if member.property.is_some_and(|property| !property.in_spec) {
            let (ty, description) = (type_name(&member.shape), cell(&member.description));
            *rows += &format!("| `{prefix}{}` | {ty} | {description} |\n", member.name);
        }
        if let Some((members, prefix)) = inside(member, prefix) {
            attribute_rows(members, &prefix, rows);
        }
    }
}

fn example(provider: &Provider, kind: &Kind) -> Json {
    let (names, scope) = (&kind.rules.names, Scope::Namespaced);
    json!({
        "apiVersion": format!("{}/{}", provider.group(names, scope), names.version(scope)),
        "kind": names.kind,
        "metadata": {"name": "example", "namespace": "default"},
        "spec": {"forProvider": example_object(&Api::of(kind).members(Section::ForProvider))},
    })
}

fn example_object(members: &[Member<'_>]) -> Json {
    let field = |member: &Member<'_>| {
        let reference = member.property.and_then(|property| property.reference.as_ref());
        let by_reference =
            reference.and_then(|to| members.iter().find(|other| other.name == to.ref_field));
        let member = by_reference.unwrap_or(member);
        (member.name.to_string(), example_value(&member.shape))
    };
    members.iter().filter(|member| is_required(member)).map(field).collect::<Map<_, _>>().into()
}

fn example_value(shape: &Shape<'_>) -> Json {
    match shape {
        Shape::String | Shape::Index => json!("example"),
        Shape::Duration => json!("10m"),
        Shape::Number => json!(1),
        Shape::Bool => json!(false),
        Shape::Any | Shape::Undescribed | Shape::Selector => json!({}),
        Shape::List(element, _) => json!([example_value(element)]),
        Shape::Map(element) => json!({"example": example_value(element)}),
        Shape::Object(members) => example_object(members),
        Shape::Reference | Shape::Secret => json!({"name": "example"}),
        Shape::SecretKey => json!({"name": "example", "key": "value"}),
    }
}
