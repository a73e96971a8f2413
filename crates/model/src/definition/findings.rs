//! Collects mistakes while a definition is applied to a plugin's schema.

use std::collections::{BTreeSet, HashMap};

use serde_saphyr::Spanned;

use super::{
    fields::{FieldInfo, Fields, Need},
    mistake::{Mistake, suggestion},
    syntax::{File, Text},
};

#[derive(Default)]
pub struct Findings {
    mistakes: BTreeSet<Mistake>,
    /// Each field that a rule names, by its address, with its mistake until it fits some type.
    tried: HashMap<*const Text, Option<Mistake>>,
}

/// Looks up the fields that one entry names in one type, and reports those that do not fit.
pub struct Checker<'a> {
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

    pub fn checker<'a>(
        &'a mut self,
        file: &'a File,
        fields: &'a Fields<'a>,
        is_rule: bool,
    ) -> Checker<'a> {
        Checker { file, fields, is_rule, findings: self }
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

impl<'a> Checker<'a> {
    pub fn report<T>(&mut self, at: &Spanned<T>, problem: impl Into<String>) {
        self.findings.add(self.file.mistake(at, problem));
    }

    /// Reports `name` unless a manifest can have a field of that name.
    pub fn check_field_name(&mut self, at: &Text, name: &str) -> bool {
        let is_valid = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric());
        if !is_valid {
            self.report(
                at,
                format!("`{name}` must be a field name of letters and digits, such as `subnetIds`"),
            );
        }
        is_valid
    }

    /// The fields that `path` names and that meet `need`.
    pub fn select(&mut self, path: &Text, need: Need) -> Vec<&'a FieldInfo> {
        self.select_at(path, &path.value, need)
    }

    /// Like [`Checker::select`], for a path that is only part of the text `at`.
    pub fn select_at(&mut self, at: &Text, path: &str, need: Need) -> Vec<&'a FieldInfo> {
        let found: Vec<_> = self.fields.find(path).filter(|field| need.is_met(field)).collect();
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
            .map(|field| field.path.clone())
            .collect()
    }

    pub fn one(&mut self, path: &Text, need: Need) -> Option<String> {
        self.select(path, need).first().map(|field| field.path.clone())
    }
}
