//! The file of cases, and the trials that follow from it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value as Json};

/// Arguments in Terraform's JSON form, which may hold placeholders.
pub type Arguments = Map<String, Json>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cases {
    pub objects: BTreeMap<String, Dependency>,
    /// By Terraform type.
    pub kinds: BTreeMap<String, KindCases>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dependency {
    #[serde(rename = "type")]
    pub type_name: String,
    /// Each object under test gets one to itself.
    #[serde(default)]
    pub own: bool,
    #[serde(default)]
    pub args: Arguments,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct KindCases {
    #[serde(default)]
    pub slow: bool,
    pub import: Option<String>,
    #[serde(default)]
    pub base: Arguments,
    #[serde(default)]
    pub theirs: Arguments,
    vary: BTreeMap<String, Variation>,
    /// Arguments by the reason why they are not varied.
    #[serde(default)]
    pub left_out: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Variation {
    Values(Vec<Json>),
    Full(FullVariation),
}

#[derive(Deserialize, Clone, Default)]
#[serde(deny_unknown_fields, default)]
struct FullVariation {
    values: Vec<Json>,
    given: Arguments,
    with: Arguments,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Created,
    Adopted,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// The create or the adoption.
    Start,
    DriftWhileSet,
    DriftWhileLeftOut,
    Add,
    Change,
    Remove,
}

/// One case.
pub struct Step {
    pub action: Action,
    /// What the author has written by the end of the step.
    pub spec: Arguments,
    /// What others first make of the object, by a change or, before an adoption, by a create.
    pub cloud: Option<Arguments>,
}

/// The steps that one object goes through for one field.
pub struct Trial<'a> {
    pub number: usize,
    pub type_name: &'a str,
    pub cases: &'a KindCases,
    /// A dotted path.
    pub field: &'a str,
    pub origin: Origin,
    /// Whether the field's values take the place of something that the base sets.
    pub displaces: bool,
    pub steps: Vec<Step>,
}

impl Cases {
    pub fn load() -> Result<Self> {
        serde_saphyr::from_str(include_str!("cases.yaml")).context("cases.yaml")
    }

    pub fn trials(&self) -> Result<Vec<Trial<'_>>> {
        let mut trials = Vec::new();
        for (type_name, cases) in &self.kinds {
            for (field, variation) in &cases.vary {
                for origin in [Origin::Created, Origin::Adopted] {
                    let (steps, displaces) =
                        steps(&cases.base, field, &variation.full(), origin)
                            .with_context(|| format!("cases.yaml: {type_name}.{field}"))?;
                    let number = trials.len();
                    trials.push(Trial {
                        number,
                        type_name,
                        cases,
                        field,
                        origin,
                        displaces,
                        steps,
                    });
                }
            }
        }
        Ok(trials)
    }
}

impl Trial<'_> {
    /// Changes when its steps do.
    pub fn key(&self) -> String {
        let steps: Vec<_> = self.steps.iter().map(|step| (&step.cloud, &step.spec)).collect();
        serde_json::json!([self.type_name, self.field, steps]).to_string()
    }
}

impl KindCases {
    /// Whether some trial changes this top-level argument.
    pub fn varies(&self, argument: &str) -> bool {
        self.vary.iter().any(|(field, variation)| {
            root(field) == argument || variation.full().with.contains_key(argument)
        })
    }
}

impl Variation {
    fn full(&self) -> FullVariation {
        match self {
            Self::Values(values) => FullVariation { values: values.clone(), ..Default::default() },
            Self::Full(full) => full.clone(),
        }
    }
}

impl Action {
    pub fn words(self) -> &'static str {
        match self {
            Self::Start => "brought under management",
            Self::DriftWhileSet => "changed in the cloud, set in the spec",
            Self::DriftWhileLeftOut => "changed in the cloud, left out of the spec",
            Self::Add => "added to the manifest",
            Self::Change => "changed in the manifest",
            Self::Remove => "removed from the manifest",
        }
    }
}

impl Origin {
    pub fn words(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Adopted => "adopted",
        }
    }
}

pub fn root(field: &str) -> &str {
    field.split('.').next().unwrap_or(field)
}

/// What a dotted path leads to.
fn value_at<'a>(arguments: &'a Arguments, field: &str) -> Option<&'a Json> {
    let inner = field[root(field).len()..].replace('.', "/");
    arguments.get(root(field))?.pointer(&inner)
}

/// A null in `top` takes an argument away.
pub fn overlaid(bottom: &Arguments, top: &Arguments) -> Arguments {
    let mut all = bottom.clone();
    all.extend(top.clone());
    all.retain(|_, value| !value.is_null());
    all
}

fn with_value(arguments: Arguments, field: &str, value: &Json) -> Result<Arguments> {
    let (parent, name) = field.rsplit_once('.').unwrap_or(("", field));
    let pointer: String = parent.split_terminator('.').map(|step| format!("/{step}")).collect();
    let mut all = Json::Object(arguments);
    let block = all.pointer_mut(&pointer).and_then(Json::as_object_mut);
    block.context("its block is not given")?.insert(name.into(), value.clone());
    Ok(serde_json::from_value(all)?)
}

fn steps(
    base: &Arguments,
    field: &str,
    variation: &FullVariation,
    origin: Origin,
) -> Result<(Vec<Step>, bool)> {
    let plain = overlaid(base, &variation.given);
    let with = |value| with_value(overlaid(&plain, &variation.with), field, value);
    let first = with(variation.values.first().context("it has no values")?)?;
    let second = variation.values.get(1).map_or_else(|| Ok(plain.clone()), with)?;
    let is_set = |spec: &Arguments| value_at(spec, field).is_some();
    let displaces = variation.with.keys().any(|argument| plain.contains_key(argument));

    // Others make the object with a value that the manifest will leave out, where it can.
    let made = (origin == Origin::Adopted).then(|| if is_set(&plain) { &plain } else { &first });
    let drift = if made == Some(&first) && !displaces { &second } else { &first };
    let mut steps = vec![Step { action: Action::Start, spec: plain.clone(), cloud: made.cloned() }];
    let mut spec = &plain;
    // The first value is the last to be written, so that removing it leaves something to undo.
    for (in_cloud, next) in
        [(true, drift), (false, &second), (false, &first), (true, &second), (false, &plain)]
    {
        let action = match (in_cloud, is_set(spec), is_set(next)) {
            (true, true, _) => Action::DriftWhileSet,
            (true, false, _) => Action::DriftWhileLeftOut,
            (false, ..) if next == spec => continue,
            (false, false, _) => Action::Add,
            (false, true, true) => Action::Change,
            (false, true, false) => Action::Remove,
        };
        if !in_cloud {
            spec = next;
        }
        steps.push(Step { action, spec: spec.clone(), cloud: in_cloud.then(|| next.clone()) });
    }
    Ok((steps, displaces))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_of_forty_kinds_changes_in_the_cloud_and_in_the_manifest_after_both_origins() {
        let cases = Cases::load().unwrap();
        assert!(cases.kinds.values().filter(|kind| !kind.vary.is_empty()).count() >= 40);
        for trial in cases.trials().unwrap() {
            let has = |action| trial.steps.iter().any(|step| step.action == action);
            let is_optional = value_at(&trial.steps[0].spec, trial.field).is_none();
            let wanted: &[Action] = match is_optional {
                true => &[Action::DriftWhileLeftOut, Action::Add, Action::Remove],
                false => &[Action::Change],
            };
            let is_whole = has(Action::DriftWhileSet) && wanted.iter().copied().all(has);
            assert!(is_whole, "{}.{}", trial.type_name, trial.field);
        }
    }
}
