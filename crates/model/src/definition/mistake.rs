//! What is wrong with a definition, and where.

use std::collections::{BTreeSet, HashMap};

use super::{
    fields::{Fields, Need, Spot},
    syntax::{File, Text},
};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("{file}:{line}: {problem}")]
pub struct Mistake {
    pub file: String,
    pub line: u64,
    pub problem: String,
}

/// "; did you mean `x`?" for the nearest candidate, or nothing if none is near.
pub fn suggestion<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let wrong = plain(wrong);
    candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&wrong, &plain(candidate)), candidate))
        .filter(|(distance, _)| *distance <= (wrong.chars().count() / 3).max(2))
        .min()
        .map_or_else(String::new, |(_, near)| format!("; did you mean `{near}`?"))
}

#[derive(Default)]
pub struct Findings {
    mistakes: BTreeSet<Mistake>,
    /// Each field that a rule names, by its address, with its mistake until it fits some type.
    tried: HashMap<*const Text, Option<Mistake>>,
}

/// One entry being applied to one type.
pub struct Scope<'a> {
    pub file: &'a File,
    pub fields: &'a Fields<'a>,
    pub is_rule: bool,
    findings: &'a mut Findings,
}

impl Findings {
    pub fn add(&mut self, mistake: Mistake) {
        self.mistakes.insert(mistake);
    }

    pub fn unknown_type<'a>(
        &mut self,
        file: &File,
        at: &Text,
        name: &str,
        types: impl Iterator<Item = &'a str>,
    ) {
        let problem = match (name.contains('*'), &file.group) {
            (true, Some(group)) => format!("`{name}` matches no type of group `{}`", group.value),
            (true, None) => format!("`{name}` matches no type of this plugin"),
            (false, _) => format!("the plugin has no type `{name}`{}", suggestion(name, types)),
        };
        self.add(file.mistake(at, problem));
    }

    pub fn scope<'a>(
        &'a mut self,
        file: &'a File,
        fields: &'a Fields<'a>,
        is_rule: bool,
    ) -> Scope<'a> {
        Scope { file, fields, is_rule, findings: self }
    }

    /// `field_names` are those of every type, for the near match of a rule that fitted none.
    pub fn into_mistakes(mut self, field_names: &BTreeSet<&str>) -> Vec<Mistake> {
        for unfit in self.tried.into_values().flatten() {
            let path = unfit.problem;
            let name = path.rsplit('.').next().unwrap_or_default();
            let near = suggestion(name, field_names.iter().copied().filter(|other| *other != name));
            let problem = format!("`{path}` fits no type that this rule matches{near}");
            self.mistakes.insert(Mistake { problem, ..unfit });
        }
        self.mistakes.into_iter().collect()
    }
}

impl<'a> Scope<'a> {
    pub fn report(&mut self, at: &Text, problem: impl Into<String>) {
        self.findings.add(self.file.mistake(at, problem));
    }

    /// The fields that `path` names and that meet `need`.
    pub fn select(&mut self, path: &Text, need: Need) -> Vec<&'a Spot> {
        self.select_at(path, &path.value, need)
    }

    /// Like [`Scope::select`], for a path that is only part of the text `at`.
    pub fn select_at(&mut self, at: &Text, path: &str, need: Need) -> Vec<&'a Spot> {
        let found: Vec<_> = self.fields.find(path).filter(|spot| need.is_met(spot)).collect();
        let (file, key) = (self.file, std::ptr::from_ref(at));
        match (self.is_rule, found.is_empty()) {
            (true, true) if !file.is_defaults => {
                self.findings.tried.entry(key).or_insert_with(|| Some(file.mistake(at, path)));
            }
            (true, _) => drop(self.findings.tried.insert(key, None)),
            (false, true) => self.report(at, self.fields.explain(path, need)),
            (false, false) => {}
        }
        found
    }

    pub fn paths(&mut self, paths: &[Text], need: Need) -> Vec<String> {
        paths
            .iter()
            .flat_map(|path| self.select(path, need))
            .map(|spot| spot.path.clone())
            .collect()
    }

    pub fn one(&mut self, path: &Text, need: Need) -> Option<String> {
        self.select(path, need).first().map(|spot| spot.path.clone())
    }
}
