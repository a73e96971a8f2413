//! Groups, kinds and plurals.

use std::collections::{BTreeMap, HashMap};

use jetbridge_value::PluginSchema;
use sha2::{Digest, Sha256};

use super::{
    findings::Findings,
    syntax::{File, ProviderSection, Text, capture, is_label, is_rule},
};
use crate::Names;

const DEFAULT_VERSION: &str = "v1alpha1";
/// Leaves room for `List` in a DNS label.
const MAX_KIND: usize = 59;
const CONFIG_KINDS: [&str; 4] = [
    "ProviderConfig",
    "ClusterProviderConfig",
    "ProviderConfigUsage",
    "ClusterProviderConfigUsage",
];

/// The first word of most of the plugin's types, with its underscore: `tls_`.
pub fn common_prefix(schema: &PluginSchema) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    for name in schema.resources.keys() {
        *counts.entry(name.split('_').next().unwrap_or_default()).or_default() += 1;
    }
    format!("{}_", counts.into_iter().max_by_key(|(_, count)| *count).map_or("", |(word, _)| word))
}

pub fn short_name(prefix: &str) -> String {
    let name = prefix.trim_end_matches('_').to_lowercase();
    if is_label(&name) { name } else { "terraform".to_owned() }
}

fn is_kind(text: &str) -> bool {
    text.len() <= MAX_KIND
        && text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.chars().all(|c| c.is_ascii_alphanumeric())
}

fn pascal_case(words: &str, acronyms: &[String]) -> String {
    let capitalise = |word: &str| match acronyms.iter().find(|a| a.eq_ignore_ascii_case(word)) {
        Some(acronym) => acronym.clone(),
        None => word[..1].to_ascii_uppercase() + &word[1..],
    };
    words
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|w| !w.is_empty())
        .map(capitalise)
        .collect()
}

fn plural_of(kind: &str) -> String {
    let word = kind.to_lowercase();
    let ends = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ends(&["ss", "status", "bus", "alias", "x", "ch", "sh"]) => word + "es",
        _ if ends(&["s"]) => word,
        _ => word + "s",
    }
}

/// The names that a definition asks for, before collisions are settled.
struct WantedNames<'a> {
    type_name: &'a str,
    group: String,
    kind: String,
    plural: Option<(&'a File, &'a Text)>,
    /// The exception that names the kind.
    exception: Option<(&'a File, &'a Text)>,
}

/// Names every type, so that no two collide in any way that the API server minds.
pub fn assign<'a>(
    files: &'a [File],
    provider: Option<&ProviderSection>,
    prefix: &str,
    schema: &'a PluginSchema,
    findings: &mut Findings,
) -> HashMap<&'a str, Names> {
    let acronyms = provider.map_or(&[][..], |provider| &provider.acronyms);
    let version = provider.and_then(|p| p.version.as_ref()).map_or(DEFAULT_VERSION, |v| &v.value);
    let by_first_word = provider.is_some_and(|provider| provider.group_by_first_word);
    let rest_of = |type_name: &'a str| type_name.strip_prefix(prefix).unwrap_or(type_name);
    let types = || schema.resources.keys().map(String::as_str);

    let mut all_wanted: BTreeMap<&str, WantedNames<'_>> = BTreeMap::new();
    for type_name in types() {
        let rest = rest_of(type_name);
        let (group, words) = match rest.split_once('_').unwrap_or((rest, rest)) {
            (first, others) if by_first_word && is_label(first) => (first, others),
            _ => ("", rest),
        };
        let (group, kind) = (group.to_owned(), pascal_case(words, acronyms));
        all_wanted.insert(
            type_name,
            WantedNames { type_name, group, kind, plural: None, exception: None },
        );
    }
    let mut claims: Vec<_> =
        files.iter().flat_map(|f| f.kinds.0.iter().map(move |e| (f, e))).collect();
    // Later claims win: the longer of two rules, and an exception over any rule.
    claims.sort_by_key(|(_, (key, _))| (!is_rule(key), key.value.len()));
    for (file, (key, value)) in claims {
        let own_group = file.group.as_ref().map_or("", |group| &group.value);
        let (group, kind) = value.value.split_once('/').unwrap_or((own_group, &value.value));
        let sample = if is_rule(key) { kind.replacen('*', "X", 1) } else { kind.to_owned() };
        if !is_kind(&sample) || !(group.is_empty() || is_label(group)) {
            let problem = format!(
                "`{}` must be `Kind` or `group/Kind`, of {MAX_KIND} letters and digits at most",
                value.value
            );
            findings.add(file.mistake(value, problem));
            continue;
        }
        let start = key.value.split('*').next().unwrap_or_default();
        let mut matched = false;
        for (_, wanted) in
            all_wanted.range_mut(start..).take_while(|(name, _)| name.starts_with(start))
        {
            let Some(words) = capture(&key.value, wanted.type_name) else { continue };
            if let Some((first, _)) = wanted.exception {
                findings.add(
                    file.mistake(key, format!("{} already names `{}`", first.name, key.value)),
                );
            }
            wanted.group = group.to_owned();
            wanted.kind = kind.replacen('*', &pascal_case(words, acronyms), 1);
            wanted.exception = (!is_rule(key)).then_some((file, value));
            matched = true;
        }
        if !matched {
            findings.unknown_type(file, key, &key.value, types());
        }
    }
    for (file, (key, plural)) in files.iter().flat_map(|f| f.plurals.0.iter().map(move |e| (f, e)))
    {
        match all_wanted.get_mut(key.value.as_str()) {
            Some(wanted) => wanted.plural = Some((file, plural)),
            None if is_rule(key) => {
                findings.add(file.mistake(key, "a plural belongs to one type; name it without `*`"))
            }
            None => findings.unknown_type(file, key, &key.value, types()),
        }
    }

    let mut taken = Taken::default();
    for kind in CONFIG_KINDS {
        let _ = taken.claim("", kind, &plural_of(kind), "the ProviderConfig kinds");
    }
    let mut all_wanted: Vec<_> = all_wanted.into_values().collect();
    all_wanted.sort_by_key(|wanted| {
        (wanted.exception.is_none(), wanted.plural.is_none(), wanted.type_name.len())
    });
    let settle = |wanted: WantedNames<'a>| {
        let mut plural =
            wanted.plural.map_or_else(|| plural_of(&wanted.kind), |(_, p)| p.value.clone());
        let mut kind = wanted.kind.clone();
        if let Err(holder) = taken.claim(&wanted.group, &kind, &plural, wanted.type_name) {
            if let Some((file, at)) = wanted.exception.or(wanted.plural) {
                findings.add(file.mistake(
                    at,
                    format!("`{}` collides with {holder}; choose another name", at.value),
                ));
            }
            let mut others = fallbacks(&wanted, rest_of(wanted.type_name), acronyms);
            let mut free = |kind: &String| {
                taken.claim(&wanted.group, kind, &plural_of(kind), wanted.type_name).is_ok()
            };
            kind = others.find(&mut free).unwrap_or(kind);
            plural = plural_of(&kind);
        }
        let (cluster_version, namespaced_version) = (version.to_owned(), version.to_owned());
        (
            wanted.type_name,
            Names { group: wanted.group, kind, plural, cluster_version, namespaced_version },
        )
    };
    all_wanted.into_iter().map(settle).collect()
}

/// Ever longer names, ending with ones that only this type can have.
fn fallbacks(
    wanted: &WantedNames<'_>,
    rest: &str,
    acronyms: &[String],
) -> impl Iterator<Item = String> {
    let whole = pascal_case(wanted.type_name, acronyms);
    let stem: String = wanted
        .kind
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .chars()
        .take(MAX_KIND - 7)
        .collect();
    let stem = if is_kind(&stem) { stem } else { "Resource".to_owned() };
    let digest = hex::encode(Sha256::digest(wanted.type_name));
    let hashed = (0..digest.len() - 6).map(move |at| format!("{stem}X{}", &digest[at..at + 6]));
    [pascal_case(rest, acronyms), whole].into_iter().chain(hashed)
}

/// Each name in use in a group, with the type that has it.
#[derive(Default)]
struct Taken<'a>(HashMap<(String, String), &'a str>);

impl<'a> Taken<'a> {
    fn claim(&mut self, group: &str, kind: &str, plural: &str, by: &'a str) -> Result<(), &'a str> {
        let names =
            [kind.to_owned(), format!("{kind}List"), kind.to_lowercase(), plural.to_owned()];
        let keys = names.map(|name| (group.to_owned(), name));
        match keys.iter().find_map(|key| self.0.get(key)) {
            Some(holder) => Err(holder),
            None if !is_kind(kind) => Err("Kubernetes' rules for names"),
            None => {
                self.0.extend(keys.map(|key| (key, by)));
                Ok(())
            }
        }
    }
}
