//! The Rust module of one kind.

use heck::ToUpperCamelCase;
use jetbridge_model::{Kind, Provider, Scope};

use super::names::Identifiers;
use crate::api::{Api, Member, Need, Section, Shape};

/// What the module's own text means by these has to stay so.
const IN_USE: [&str; 15] = [
    "Parameters",
    "Observation",
    "String",
    "Option",
    "Some",
    "None",
    "Vec",
    "Result",
    "Ok",
    "Err",
    "Default",
    "Serialize",
    "Deserialize",
    "S",
    "Self",
];
const WIDTH: usize = 92;

struct Module {
    types: Identifiers,
    /// Outermost first.
    structs: Vec<String>,
}

pub fn module(provider: &Provider, kind: &Kind) -> String {
    let (api, names) = (Api::of(kind), &kind.rules.names);
    let mut module = Module { types: Identifiers::without(&IN_USE), structs: Vec::new() };
    let mut text = doc("//!", &crate::summary(kind));
    text += "\nuse serde::{Deserialize, Serialize};\n\nuse crate::common;\n";
    for (scope, lead, spec, marker, adjective) in [
        (Scope::Namespaced, "", "Spec", "NamespaceResourceScope", "namespaced"),
        (Scope::Cluster, "Cluster", "ClusterSpec", "ClusterResourceScope", "cluster-scoped"),
    ] {
        let name = module.types.structure(&format!("{lead}{}", names.kind));
        let (group, version) = (provider.group(names, scope), names.version(scope));
        let (kind, plural) = (&names.kind, &names.plural);
        text += &format!(
            "\nresource! {{\n    /// The {adjective} `{kind}` of `{group}/{version}`.\n    \
             {name}, {spec}, {marker},\n    {group:?}, {version:?}, {kind:?}, {plural:?}\n}}\n"
        );
    }
    for (name, section, path, suffix) in [
        ("Parameters", Section::ForProvider, "spec.forProvider", ""),
        ("Observation", Section::AtProvider, "status.atProvider", "Observation"),
    ] {
        module.structure(name, &api.members(section), &Place { path, stem: "", suffix });
    }
    text + &module.structs.concat()
}

/// Where a type is used. Its name is the stem and the suffix.
struct Place<'a> {
    path: &'a str,
    stem: &'a str,
    suffix: &'a str,
}

impl Module {
    fn structure(&mut self, name: &str, members: &[Member<'_>], place: &Place<'_>) {
        let at = self.structs.len();
        self.structs.push(String::new());
        let mut text = format!(
            "\n/// The fields of `{}`.\n\
             #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]\n\
             pub struct {name} {{\n",
            place.path.escape_debug()
        );
        let mut fields = Identifiers::without(&[]);
        for member in members {
            let path = format!("{}.{}", place.path, member.name);
            let stem = format!("{}{}", place.stem, member.name.to_upper_camel_case());
            let ty = self.ty(&member.shape, &Place { path: &path, stem: &stem, ..*place });
            let field = fields.snake(&member.name);
            let rename = if field == member.name {
                String::new()
            } else {
                format!("rename = {:?}, ", member.name)
            };
            text += &doc("    ///", &field_doc(member));
            text += &format!(
                "    #[serde({rename}skip_serializing_if = \"Option::is_none\")]\n    pub {field}: Option<{ty}>,\n"
            );
        }
        self.structs[at] = text + "}\n";
    }

    fn ty(&mut self, shape: &Shape<'_>, place: &Place<'_>) -> String {
        match shape {
            Shape::String | Shape::Index | Shape::Duration => "String".into(),
            Shape::Number => "serde_json::Number".into(),
            Shape::Bool => "bool".into(),
            Shape::Any | Shape::Undescribed => "serde_json::Value".into(),
            Shape::List(element, _) => format!("Vec<{}>", self.ty(element, place)),
            Shape::Map(element) => {
                format!("std::collections::BTreeMap<String, {}>", self.ty(element, place))
            }
            Shape::Reference => "common::Reference".into(),
            Shape::Selector => "common::Selector".into(),
            Shape::SecretKey => "common::SecretKeySelector".into(),
            Shape::Secret => "common::SecretReference".into(),
            Shape::Object(members) => {
                let name = self.types.structure(&format!("{}{}", place.stem, place.suffix));
                self.structure(&name, members, place);
                name
            }
        }
    }
}

fn field_doc(member: &Member<'_>) -> String {
    let need = match member.need {
        Need::Optional => "",
        Need::ToWrite => "Required unless the resource is only observed. ",
        Need::Always => "Required. ",
    };
    let origin = match member.property {
        Some(property) => format!("Terraform's `{}`. ", property.name),
        None if member.description.is_empty() => format!("The field `{}`. ", member.name),
        None => String::new(),
    };
    format!("{origin}{need}{}", member.description)
}

/// One wrapped paragraph, so that no indentation or fence in the prose becomes code.
fn doc(marker: &str, prose: &str) -> String {
    // The compiler refuses characters that change the direction of text.
    let is_direction = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let prose = prose.replace("```", "`").replace(is_direction, "");
    let (mut text, mut column) = (marker.to_owned(), 0);
    for word in prose.split_whitespace() {
        // A line that starts with punctuation or a number could read as a list or a heading.
        if column > 0 && column + word.len() > WIDTH && word.starts_with(char::is_alphabetic) {
            text += &format!("\n{marker}");
            column = 0;
        }
        text.extend([" ", word]);
        column += word.len() + 1;
    }
    text + "\n"
}
