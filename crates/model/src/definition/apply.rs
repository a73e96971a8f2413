//! Applies a definition's sections to each type.

use std::collections::BTreeMap;

use super::{
    draft::Draft,
    external_name::{self, FactNames, Purpose, unknown_fact},
    fields::Need,
    findings::{Checker, Findings},
    mistake::Mistake,
    references::{self, Targets},
    syntax::{DiffEntry, FieldsEntry, File, LifecycleEntry, Table, Text, capture, is_rule},
};
use crate::{
    DiffRule, FieldRules, GeneratedSecret, LifecycleRules, Region, Rules,
    timeouts::{NO_DURATION, TIMEOUTS, duration},
};

pub struct Resolver<'a> {
    pub files: &'a [File],
    pub drafts: BTreeMap<&'a str, Draft<'a>>,
    pub facts: &'a FactNames<'a>,
    pub findings: Findings,
}

impl<'a> Resolver<'a> {
    pub fn finish(mut self) -> (BTreeMap<String, Rules>, Vec<Mistake>) {
        let facts = self.facts;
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
            |entry, rules, checker| field_rules(entry, &mut rules.fields, checker),
        );
        self.section(
            |file| &file.lifecycle,
            |entry, rules, checker| {
                lifecycle(entry, &mut rules.lifecycle, checker);
                timeouts(&entry.timeouts, &mut rules.lifecycle, checker);
                fact_fields(&entry.fact_fields, facts, rules, checker);
            },
        );
        self.section(
            |file| &file.external_names,
            |entry, rules, checker| external_name::apply(entry, facts, rules, checker),
        );
        self.section(
            |file| &file.connection,
            |entry, rules, checker| connection(entry, facts, rules, checker),
        );
        self.section(|file| &file.diff, diff);
        // Last, because a reference holds its target's final names.
        let targets = Targets::find(self.files, &self.drafts, &mut self.findings);
        self.section(
            |file| &file.references,
            |entry, rules, checker| references::apply(entry, &targets, rules, checker),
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
        apply: impl Fn(&T, &mut Rules, &mut Checker<'_>),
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
                        &mut self.findings.checker(file, &draft.fields, is_rule(key)),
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

pub fn field_rules(entry: &FieldsEntry, rules: &mut FieldRules, checker: &mut Checker<'_>) {
    rules.omitted.extend(checker.paths(&entry.omit, Need::Argument));
    rules.secret.extend(checker.paths(&entry.secret, Need::Field));
    rules.identifiers.extend(checker.paths(&entry.identifiers, Need::TopArgument));
    rules.indexed.extend(checker.paths(&entry.indexed, Need::Objects));
    rules.hidden.extend(checker.paths(&entry.hide, Need::Field));
    rules.local_access.extend(checker.paths(&entry.local_access, Need::Argument));
    for path in checker.paths(&entry.as_object, Need::Objects) {
        rules.as_list.remove(&path);
        rules.as_object.insert(path);
    }
    for path in checker.paths(&entry.as_list, Need::Objects) {
        rules.as_object.remove(&path);
        rules.as_list.insert(path);
    }
    for (path, name) in &entry.rename.0 {
        if checker.check_field_name(name, &name.value) {
            let found = checker.select(path, Need::Field);
            rules
                .renamed
                .extend(found.iter().map(|field| (field.path.clone(), name.value.clone())));
        }
    }
    if let Some(generate) = &entry.generate
        && checker.check_field_name(&generate.flag, &generate.flag.value)
        && let Some(argument) = checker.one(&generate.argument, Need::TopString)
    {
        rules.generated = Some(GeneratedSecret { flag: generate.flag.value.clone(), argument });
    }
}

fn lifecycle(entry: &LifecycleEntry, rules: &mut LifecycleRules, checker: &mut Checker<'_>) {
    match &entry.region {
        Some(Some(region)) => {
            // A deprecated argument of that name means something else, and must not become required.
            let is_rule = checker.is_rule;
            let found = checker.select(&region.argument, Need::TopString);
            if let Some(field) = found.iter().find(|field| !(is_rule && field.deprecated)) {
                let import_separator = region.import_separator.clone();
                rules.region = Some(Region { argument: field.path.clone(), import_separator });
            }
        }
        Some(None) => rules.region = None,
        None => {}
    }
    match &entry.tags {
        Some(Some(tags)) => {
            rules.tags = checker.one(tags, Need::TopStringMap).or(rules.tags.take())
        }
        Some(None) => rules.tags = None,
        None => {}
    }
    match &entry.tag_field {
        Some(Some(field)) => {
            rules.tag_field = checker.one(field, Need::StringMap).or(rules.tag_field.take())
        }
        Some(None) => rules.tag_field = None,
        None => {}
    }
    rules.tag_keys_ignore_case = entry.tag_keys_ignore_case.unwrap_or(rules.tag_keys_ignore_case);
    let lacks_field =
        entry.setting_without.as_ref().map(|field| checker.fields.get(field).is_none());
    rules.setting = entry.setting.or(lacks_field).unwrap_or(rules.setting);
    if let Some(limits) = &entry.tag_limits {
        rules.tag_limits.clear();
        for limit in limits {
            match usize::try_from(limit.value) {
                Ok(limit @ 1..) => rules.tag_limits.push(limit),
                _ => checker
                    .report(limit, format!("`{}` must be a number of tags, from 1", limit.value)),
            }
        }
    }
    for (field, pattern) in entry.cloud_owned.iter().flat_map(|table| &table.0) {
        rules
            .cloud_owned
            .extend(checker.one(field, Need::Field).map(|path| (path, pattern.value.clone())));
    }
    for (field, texts) in &entry.ready_when.0 {
        let choices = field.value.split('|').map(|path| {
            Some(checker.select_at(field, path.trim(), Need::Scalar).first()?.path.as_str())
        });
        let Some(choices) = choices.collect::<Option<Vec<_>>>() else { continue };
        let path = choices.join("|");
        if texts.is_empty() {
            rules.ready_when.remove(&path);
        } else {
            rules.ready_when.insert(path, texts.iter().map(|text| text.value.clone()).collect());
        }
    }
    rules.tag_search_lag = entry.tag_search_lag.unwrap_or(rules.tag_search_lag);
    rules.search_may_miss = entry.search_may_miss.unwrap_or(rules.search_may_miss);
    rules.deletion_arguments.extend(checker.paths(&entry.deletion_arguments, Need::TopArgument));
}

fn timeouts(entries: &Table<Option<Text>>, rules: &mut LifecycleRules, checker: &mut Checker<'_>) {
    for (operation, time) in &entries.0 {
        let path = format!("{TIMEOUTS}.{}", operation.value);
        let is_offered = !checker.select_at(operation, &path, Need::String).is_empty();
        match time {
            Some(time) if duration(&time.value).is_none() => {
                checker.report(time, format!("`{}` {NO_DURATION}", time.value))
            }
            Some(time) if is_offered => {
                rules.timeouts.insert(operation.value.clone(), time.value.clone());
            }
            _ => drop(rules.timeouts.remove(&operation.value)),
        }
    }
}

fn fact_fields(
    entries: &Table<Option<Text>>,
    facts: &FactNames<'_>,
    rules: &mut Rules,
    checker: &mut Checker<'_>,
) {
    for (fact, path) in &entries.0 {
        if !facts.contains(fact.value.as_str()) {
            checker.report(fact, unknown_fact(&fact.value, facts.iter().copied()));
            continue;
        }
        let Some(path) = path else {
            rules.lifecycle.fact_fields.remove(&fact.value);
            continue;
        };
        for field in checker.select(path, Need::TopStringField) {
            if !field.is_secret_under(&rules.fields) {
                rules.lifecycle.fact_fields.insert(fact.value.clone(), field.path.clone());
            } else if !checker.file.is_defaults {
                checker.report(path, checker.fields.explain_secret_fact(&field.path));
            }
        }
    }
}

fn connection(
    entry: &Table<Text>,
    facts: &FactNames<'_>,
    rules: &mut Rules,
    checker: &mut Checker<'_>,
) {
    for (key, source) in &entry.0 {
        let name = &key.value;
        if name.is_empty()
            || !name
                .replace("#+1", "1")
                .replace('#', "0")
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        {
            checker.report(
                key,
                format!("`{name}` must be a Secret key: letters, digits, `-`, `_` and `.`"),
            );
        } else if let Some(template) =
            external_name::template(source, Purpose::Connection, facts, checker)
        {
            rules.connection.insert(name.clone(), template);
        }
    }
}

fn diff(entry: &DiffEntry, rules: &mut Rules, checker: &mut Checker<'_>) {
    let mut add = |paths: &[Text], rule: fn(String) -> DiffRule| {
        rules.diff.extend(checker.paths(paths, Need::Argument).into_iter().map(rule));
    };
    add(&entry.ignore, |path| DiffRule::Ignore { path });
    add(&entry.equal_as_json, |path| DiffRule::EqualAsJson { path });
    add(&entry.equal_ignoring_case, |path| DiffRule::EqualIgnoringCase { path });
    for (set, key) in &entry.match_by.0 {
        for field in checker.select(set, Need::Objects) {
            if !checker
                .select_at(key, &format!("{}.{}", field.path, key.value), Need::Field)
                .is_empty()
            {
                rules
                    .diff
                    .push(DiffRule::MatchBy { path: field.path.clone(), key: key.value.clone() });
            }
        }
    }
    rules.hooks.extend(entry.hooks.iter().map(|name| name.value.clone()));
}
