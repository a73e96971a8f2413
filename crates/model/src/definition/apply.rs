//! Applies a definition's sections to each type.

use std::collections::BTreeMap;

use super::{
    Mistake, external_name,
    fields::{Fields, Need},
    mistake::{Findings, Scope},
    references::{self, Targets},
    syntax::{DiffEntry, FieldsEntry, File, LifecycleEntry, Table, Text, capture, is_rule},
};
use crate::{DiffRule, FieldRules, GeneratedSecret, LifecycleRules, Region, Rules};

pub struct Draft<'a> {
    pub fields: Fields<'a>,
    pub rules: Rules,
}

pub struct Resolver<'a> {
    pub files: &'a [File],
    pub drafts: BTreeMap<&'a str, Draft<'a>>,
    pub findings: Findings,
}

impl<'a> Resolver<'a> {
    pub fn finish(mut self) -> (BTreeMap<String, Rules>, Vec<Mistake>) {
        self.section(
            |file| &file.versions,
            |entry, rules, _| {
                let names = &mut rules.names;
                for (given, version) in [
                    (&entry.cluster, &mut names.cluster_version),
                    (&entry.namespaced, &mut names.namespaced_version),
                ] {
                    given.iter().for_each(|given| version.clone_from(&given.value));
                }
            },
        );
        self.section(
            |file| &file.fields,
            |entry, rules, scope| field_rules(entry, &mut rules.fields, scope),
        );
        self.section(
            |file| &file.lifecycle,
            |entry, rules, scope| lifecycle(entry, &mut rules.lifecycle, scope),
        );
        self.section(|file| &file.external_names, external_name::apply);
        self.section(|file| &file.connection, connection);
        self.section(|file| &file.diff, diff);
        // Last, because a reference holds its target's final names.
        let targets = Targets::find(self.files, &self.drafts, &mut self.findings);
        self.section(
            |file| &file.references,
            |entry, rules, scope| references::apply(entry, &targets, rules, scope),
        );

        let names = self.drafts.values().flat_map(|draft| draft.fields.names()).collect();
        let mistakes = self.findings.into_mistakes(&names);
        let complete = |(type_name, Draft { fields, mut rules }): (&str, Draft<'_>)| {
            external_name::complete(&mut rules, &fields);
            (type_name.to_owned(), rules)
        };
        (self.drafts.into_iter().map(complete).collect(), mistakes)
    }

    /// Applies the rules of every file, and then the exceptions.
    fn section<T: 'a>(
        &mut self,
        table: fn(&'a File) -> &'a Table<T>,
        apply: impl Fn(&T, &mut Rules, &mut Scope<'_>),
    ) {
        let mut entries: Vec<_> = self
            .files
            .iter()
            .flat_map(|file| table(file).0.iter().map(move |e| (file, e)))
            .collect();
        entries.sort_by_key(|(_, (key, _))| !is_rule(key));
        for (file, (key, entry)) in entries {
            let group = file.group.as_ref().filter(|_| is_rule(key));
            let start = key.value.split('*').next().unwrap_or_default();
            let mut matched = file.is_defaults;
            for (name, draft) in
                self.drafts.range_mut(start..).take_while(|(name, _)| name.starts_with(start))
            {
                if capture(&key.value, name).is_some()
                    && group.is_none_or(|group| group.value == draft.rules.names.group)
                {
                    apply(
                        entry,
                        &mut draft.rules,
                        &mut self.findings.scope(file, &draft.fields, is_rule(key)),
                    );
                    matched = true;
                }
            }
            if !matched {
                self.findings.unknown_type(file, key, &key.value, self.drafts.keys().copied());
            }
        }
    }
}

pub fn field_rules(entry: &FieldsEntry, rules: &mut FieldRules, scope: &mut Scope<'_>) {
    rules.omitted.extend(scope.paths(&entry.omit, Need::Argument));
    rules.secret.extend(scope.paths(&entry.secret, Need::Field));
    rules.identifiers.extend(scope.paths(&entry.identifiers, Need::TopArgument));
    rules.indexed.extend(scope.paths(&entry.indexed, Need::Objects));
    rules.hidden.extend(scope.paths(&entry.hide, Need::Field));
    rules.local_access.extend(scope.paths(&entry.local_access, Need::Argument));
    for path in scope.paths(&entry.as_object, Need::Objects) {
        rules.as_list.remove(&path);
        rules.as_object.insert(path);
    }
    for path in scope.paths(&entry.as_list, Need::Objects) {
        rules.as_object.remove(&path);
        rules.as_list.insert(path);
    }
    for (path, name) in &entry.rename.0 {
        if check_field_name(name, &name.value, scope) {
            let spots = scope.select(path, Need::Field);
            rules.renamed.extend(spots.iter().map(|spot| (spot.path.clone(), name.value.clone())));
        }
    }
    if let Some(generate) = &entry.generate
        && check_field_name(&generate.flag, &generate.flag.value, scope)
        && let Some(argument) = scope.one(&generate.argument, Need::TopString)
    {
        rules.generated = Some(GeneratedSecret { flag: generate.flag.value.clone(), argument });
    }
}

pub fn check_field_name(at: &Text, name: &str, scope: &mut Scope<'_>) -> bool {
    let valid = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    if !valid {
        scope.report(
            at,
            format!("`{name}` must be a field name of letters and digits, such as `subnetIds`"),
        );
    }
    valid
}

fn lifecycle(entry: &LifecycleEntry, rules: &mut LifecycleRules, scope: &mut Scope<'_>) {
    match &entry.region {
        Some(Some(region)) => {
            // A deprecated argument of that name means something else, and must not become required.
            let is_rule = scope.is_rule;
            let spots = scope.select(&region.argument, Need::TopString);
            if let Some(spot) = spots.iter().find(|spot| !(is_rule && spot.deprecated)) {
                let import_separator = region.import_separator.clone();
                rules.region = Some(Region { argument: spot.path.clone(), import_separator });
            }
        }
        Some(None) => rules.region = None,
        None => {}
    }
    match &entry.tags {
        Some(Some(tags)) => rules.tags = scope.one(tags, Need::TopStringMap).or(rules.tags.take()),
        Some(None) => rules.tags = None,
        None => {}
    }
    for (field, pattern) in entry.cloud_owned.iter().flat_map(|table| &table.0) {
        rules
            .cloud_owned
            .extend(scope.one(field, Need::Field).map(|path| (path, pattern.value.clone())));
    }
    rules.deletion_arguments.extend(scope.paths(&entry.deletion_arguments, Need::TopArgument));
}

fn connection(entry: &Table<Text>, rules: &mut Rules, scope: &mut Scope<'_>) {
    for (key, source) in &entry.0 {
        let name = &key.value;
        if name.is_empty()
            || !name
                .replace("#+1", "1")
                .replace('#', "0")
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        {
            scope.report(
                key,
                format!("`{name}` must be a Secret key: letters, digits, `-`, `_` and `.`"),
            );
        } else if let Some(template) = external_name::template(source, true, scope) {
            rules.connection.insert(name.clone(), template);
        }
    }
}

fn diff(entry: &DiffEntry, rules: &mut Rules, scope: &mut Scope<'_>) {
    let mut add = |paths: &[Text], rule: fn(String) -> DiffRule| {
        rules.diff.extend(scope.paths(paths, Need::Argument).into_iter().map(rule));
    };
    add(&entry.ignore, |path| DiffRule::Ignore { path });
    add(&entry.equal_as_json, |path| DiffRule::EqualAsJson { path });
    add(&entry.equal_ignoring_case, |path| DiffRule::EqualIgnoringCase { path });
    for (set, key) in &entry.match_by.0 {
        for spot in scope.select(set, Need::Objects) {
            if !scope
                .select_at(key, &format!("{}.{}", spot.path, key.value), Need::Field)
                .is_empty()
            {
                rules
                    .diff
                    .push(DiffRule::MatchBy { path: spot.path.clone(), key: key.value.clone() });
            }
        }
    }
    rules.hooks.extend(entry.hooks.iter().map(|name| name.value.clone()));
}
