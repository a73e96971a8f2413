//! The annotation that lists fields to leave as they are: `desiredCount, rule[*].priority, tags[audit:*]`.

use jetbridge_model::{Form, Kind, Object};
use jetbridge_value::{Path, Step};
use wildmatch::WildMatch;

use crate::{
    desired::FOR_PROVIDER,
    resource::{Resource, annotation},
};

/// The entries of the annotation, each as its steps.
pub struct Ignored<'a>(Vec<(&'a str, Vec<WildMatch>)>);

impl<'a> Ignored<'a> {
    /// Entries are divided by commas or line ends.
    pub fn of(resource: &'a Resource) -> Self {
        let listed = resource.annotation(annotation::IGNORE_FIELDS).unwrap_or_default();
        let entries = listed.split([',', '\n']).map(str::trim).filter(|entry| !entry.is_empty());
        Self(entries.map(|entry| (entry, steps(entry))).collect())
    }

    /// The outermost field around `path` that an entry names.
    pub fn around(&self, kind: &Kind, path: &Path) -> Option<Path> {
        let is_listed = |prefix: &Path| {
            self.0.iter().any(|(_, pattern)| {
                let spelled = spelled_steps(&kind.layout, prefix);
                spelled.len() == pattern.len()
                    && pattern.iter().zip(&spelled).all(|(pattern, step)| pattern.matches(step))
            })
        };
        (1..=path.0.len()).map(|length| Path(path.0[..length].to_vec())).find(is_listed)
    }

    /// The entries that could never match.
    pub fn mistakes(&self, kind: &Kind) -> Vec<String> {
        let wrong = self.0.iter().filter(|(_, pattern)| !names_field(&kind.layout, pattern));
        wrong.map(|(entry, _)| (*entry).to_owned()).collect()
    }
}

/// A key in brackets may hold dots, and may be quoted.
fn steps(entry: &str) -> Vec<WildMatch> {
    let roots = [FOR_PROVIDER, "forProvider"].map(|root| format!("{root}."));
    let mut rest = roots.iter().find_map(|root| entry.strip_prefix(root)).unwrap_or(entry);
    let mut steps = Vec::new();
    while !rest.is_empty() {
        let (step, after) = match rest.strip_prefix('[').and_then(|key| key.split_once(']')) {
            Some((key, after)) => (key.trim_matches(['"', '\'']), after),
            None => {
                let mut ends = rest.match_indices(['.', '[']).map(|(at, _)| at);
                rest.split_at(ends.find(|at| *at > 0).unwrap_or(rest.len()))
            }
        };
        steps.push(WildMatch::new(step));
        rest = after.strip_prefix('.').unwrap_or(after);
    }
    steps
}

fn spelled_steps(layout: &Object, path: &Path) -> Vec<String> {
    let spell = |(at, step): (usize, &Step)| {
        let object = match (layout.form_at(&Path(path.0[..at].to_vec())), step) {
            (Some(Form::Embedded { .. }), Step::Index(_)) => return None,
            (Some(Form::Object(object) | Form::Embedded { object, .. }), _) => Some(object),
            _ => (at == 0).then_some(layout),
        };
        let name = Path(vec![step.clone()]).to_string();
        Some(object.and_then(|object| object.property(&name)).map_or(name, |one| one.spec_name()))
    };
    path.0.iter().enumerate().filter_map(spell).collect()
}

fn names_field(object: &Object, pattern: &[WildMatch]) -> bool {
    let Some((first, rest)) = pattern.split_first() else { return false };
    let mut named =
        object.properties.iter().filter(|one| one.in_spec && first.matches(&one.spec_name()));
    named.any(|property| rest.is_empty() || !property.secret && leads_into(&property.form, rest))
}

/// The elements of a set have no address, so no entry leads into one.
fn leads_into(form: &Form, pattern: &[WildMatch]) -> bool {
    let Some((first, rest)) = pattern.split_first() else { return true };
    let is_position = || first.pattern().chars().all(|c| c.is_ascii_digit() || "*?".contains(c));
    match form {
        Form::Object(object) | Form::Embedded { object, set: false } => {
            names_field(object, pattern)
        }
        Form::List(element) => is_position() && leads_into(element, rest),
        Form::Map(element) => leads_into(element, rest),
        Form::Any | Form::Tuple(_) => true,
        Form::Set(_) | Form::Embedded { .. } | Form::String | Form::Number | Form::Bool => false,
    }
}

#[cfg(test)]
mod tests {
    use jetbridge_model::Rules;
    use serde_json::json;

    use super::*;

    fn kind() -> Kind {
        let typed = |ty| json!({"shape": {"typed": ty}, "optional": true});
        let blocks = |nesting, most| {
            let block = json!({"fields": {"max_size": typed(json!("number"))}});
            json!({"shape": {"blocks": {"nesting": nesting, "max_items": most, "block": block}}, "optional": true})
        };
        let fields = json!({
            "desired_count": typed(json!("number")), "tags": typed(json!(["map", "string"])),
            "scaling": blocks("list", 1), "rule": blocks("list", 0), "peer": blocks("set", 0),
        });
        let schema = serde_json::from_value(json!({"version": 0, "block": {"fields": fields}}));
        Kind::new("thing", schema.unwrap(), Rules::default())
    }

    fn listing(entries: &str) -> Resource {
        json!({"metadata": {"annotations": {annotation::IGNORE_FIELDS: entries}}}).into()
    }

    #[test]
    fn an_entry_covers_the_fields_that_its_pattern_names_and_no_other() {
        let tag = |key: &str| Path::of("tags").join(key);
        for (entries, path, is_covered) in [
            ("desiredCount", Path::of("desired_count"), true),
            ("tags[a],\n spec.forProvider.desired*,\r\n", Path::of("desired_count"), true),
            ("tags", tag("a"), true),
            ("tags[audit:*]", tag("audit:by"), true),
            ("tags[audit:*]", tag("audited"), false),
            ("tags['k8s.io/*']", tag("k8s.io/cluster/a"), true),
            ("tags.owner", tag("owner"), true),
            ("scaling.maxSize", Path::parse("scaling.0.max_size"), true),
            ("rule[*].maxSize", Path::parse("rule.3.max_size"), true),
            ("rule[1].maxSize", Path::parse("rule.3.max_size"), false),
        ] {
            let resource = listing(entries);
            let ignored = Ignored::of(&resource);
            assert_eq!(ignored.around(&kind(), &path).is_some(), is_covered, "{entries} {path}");
            assert_eq!(ignored.mistakes(&kind()), [""; 0]);
        }
    }

    #[test]
    fn an_entry_that_could_never_match_is_a_mistake() {
        for entry in [
            "desiredcount",
            "desired_count",
            "desiredCount.x",
            "rule.maxSize",
            "scaling[0].maxSize",
            "peer[*].maxSize",
            "tags[a",
            "[",
            ".",
            "é",
            "tags[a].b",
            "desiredCount tags",
        ] {
            let resource = listing(&format!("tags[ok], {entry}"));
            let expected = if entry == "tags[a" { None } else { Some(entry) };
            assert_eq!(Ignored::of(&resource).mistakes(&kind()), Vec::from_iter(expected));
        }
    }
}
