//! What the references of a spec have come to.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value as Json;

use crate::{outcome::Unheeded, record::text};

#[derive(Default)]
pub struct Resolution {
    /// The spec with every reference's value filled in.
    pub spec: Json,
    pub upcoming: Vec<Upcoming>,
    pub unheeded: Vec<Unheeded>,
}

/// A value that is to follow its target, once that is replaced.
pub struct Upcoming {
    /// Its position among the record's links.
    pub link: usize,
    /// Where the field lies in the spec, as a JSON pointer.
    pub place: String,
    pub old: Json,
    pub new: Json,
    /// A preview takes the replacement of the target that this describes as done.
    pub foreseen: Option<String>,
}

impl Resolution {
    /// The spec as it would be after following these.
    pub fn spec_after<'a>(&self, upcoming: impl Iterator<Item = &'a Upcoming>) -> Json {
        let mut moves: BTreeMap<&str, HashMap<String, Json>> = BTreeMap::new();
        for Upcoming { place, old, new, .. } in upcoming {
            moves.entry(place).or_default().insert(text(old), new.clone());
        }
        let mut spec = self.spec.clone();
        for (place, moves) in moves {
            spec.pointer_mut(place).into_iter().for_each(|value| substitute(value, &moves));
        }
        spec
    }
}

/// `moves` has the new values by the text of the old ones.
pub fn substitute(value: &mut Json, moves: &HashMap<String, Json>) {
    let all = match value {
        Json::Array(all) => all.as_mut_slice(),
        one => std::slice::from_mut(one),
    };
    for one in all {
        if let Some(new) = moves.get(&text(one)) {
            *one = new.clone();
        }
    }
}
