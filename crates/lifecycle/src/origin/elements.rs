//! The elements of a spec's lists. A first value inside one lasts for as long as the author leaves it alone.

use std::collections::{BTreeMap, BTreeSet};

use jetbridge_model::{
    Form, Kind,
    manifest::{Section, form_to_json},
};
use jetbridge_value::{Path, Value};
use sha2::{Digest, Sha256};

use super::places::each_argument;
use crate::record::Origin;

/// The outermost element of a list in the manifest that `path` lies in.
pub fn element_around(kind: &Kind, path: &Path) -> Option<Path> {
    let prefix = |length: usize| Path(path.0[..length].to_vec());
    let is_list = |at: &usize| matches!(kind.layout.form_at(&prefix(*at)), Some(Form::List(_)));
    (1..path.0.len()).find(is_list).map(|at| prefix(at + 1))
}

pub fn digests(kind: &Kind, spec: &Value) -> BTreeMap<String, String> {
    let mut elements = BTreeSet::new();
    each_argument(kind, spec, |path, _, _| elements.extend(element_around(kind, path)));
    elements
        .into_iter()
        .map(|element| (element.to_string(), digest(kind, spec, &element)))
        .collect()
}

fn digest(kind: &Kind, spec: &Value, element: &Path) -> String {
    let form = kind.layout.form_at(element).unwrap_or(&Form::Any);
    let written = form_to_json(form, spec.at(element), Section::Spec).unwrap_or_default();
    hex::encode(&Sha256::digest(written.to_string())[..8])
}

/// Whether the spec has the list element around `path`, if any, as it was at the last match.
pub fn is_unchanged(kind: &Kind, origin: &Origin, spec: &Value, path: &Path) -> bool {
    element_around(kind, path).is_none_or(|element| {
        origin.elements.get(&element.to_string()) == Some(&digest(kind, spec, &element))
    })
}

/// Has the first values follow the elements that the author has only moved.
pub fn realign(kind: &Kind, origin: &mut Origin, spec: &Value) {
    let list = |element: &str| element.rsplit_once('.').map(|(list, _)| list.to_owned());
    let now = digests(kind, spec);
    let displaced =
        origin.elements.iter().filter(|(element, digest)| now.get(*element) != Some(digest));
    let mut displaced: BTreeMap<_, _> =
        displaced.map(|(element, digest)| ((list(element), digest), element)).collect();
    let arrived =
        now.iter().filter(|(element, digest)| origin.elements.get(*element) != Some(digest));
    let moves: BTreeMap<String, &String> = arrived
        .filter_map(|(to, digest)| Some((displaced.remove(&(list(to), digest))?.clone(), to)))
        .collect();
    origin.elements = moved(std::mem::take(&mut origin.elements), &moves);
    origin.values = moved(std::mem::take(&mut origin.values), &moves);
}

/// Gives entries their new paths, and drops those whose place a moved element has taken.
fn moved<T>(
    entries: BTreeMap<String, T>,
    moves: &BTreeMap<String, &String>,
) -> BTreeMap<String, T> {
    let inside = |path: &str, element: &str| {
        path.strip_prefix(element)
            .filter(|rest| rest.is_empty() || rest.starts_with('.'))
            .map(str::to_owned)
    };
    let entry = |(path, entry): (String, T)| match moves
        .iter()
        .find_map(|(from, to)| Some(format!("{to}{}", inside(&path, from)?)))
    {
        Some(new) => Some((new, entry)),
        None => moves.values().all(|to| inside(&path, to).is_none()).then_some((path, entry)),
    };
    entries.into_iter().filter_map(entry).collect()
}
