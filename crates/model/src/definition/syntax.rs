//! One definition file, as written.

use std::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, MapAccess, Visitor, value::MapAccessDeserializer},
};
use serde_saphyr::{Error, Spanned};

use super::mistake::{Mistake, suggestion};

const FORMAT: u32 = 1;

/// A string that knows its line.
pub type Text = Spanned<String>;

/// A mapping, in the order in which it was written.
#[derive(Debug)]
pub struct Table<T>(pub Vec<(Text, T)>);

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct File {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub is_defaults: bool,
    pub format: Option<Spanned<u32>>,
    pub provider: Option<ProviderSection>,
    pub facts: Table<FactEntry>,
    pub account: Option<Text>,
    #[serde(deserialize_with = "or_empty")]
    pub errors: ErrorsSection,
    #[serde(deserialize_with = "or_empty")]
    pub import: ImportSection,
    pub tag_search: Option<TagSearchSection>,
    #[serde(deserialize_with = "or_empty")]
    pub refused_tags: RefusedTagsSection,
    pub group: Option<Text>,
    pub kinds: Table<Text>,
    pub plurals: Table<Text>,
    pub versions: Table<Versions>,
    pub external_names: Table<ExternalNameEntry>,
    pub references: Table<Table<Option<ReferenceEntry>>>,
    pub fields: Table<FieldsEntry>,
    pub lifecycle: Table<LifecycleEntry>,
    pub connection: Table<Table<Text>>,
    pub diff: Table<DiffEntry>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ProviderSection {
    pub name: Text,
    pub plugin: Option<Text>,
    pub type_prefix: Option<Text>,
    pub domain: Option<Text>,
    pub namespaced_domain: Option<Text>,
    pub version: Option<Text>,
    pub config_format: Option<Text>,
    #[serde(default)]
    pub group_by_first_word: bool,
    #[serde(default)]
    pub acronyms: Vec<String>,
    #[serde(default)]
    pub config: FieldsEntry,
}

/// Written as a mapping. Bare text reads as one without keys, so that the mistake can name them.
#[derive(Debug)]
pub struct FactEntry(pub FactKeys);

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct FactKeys {
    pub argument: Option<Text>,
    pub data_source: Option<Text>,
    pub attribute: Option<Text>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ErrorsSection {
    pub throttling: Vec<Text>,
    pub rejection: Vec<Text>,
    pub acceptance: Vec<Text>,
    pub uncertainty: Vec<Text>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RefusedTagsSection {
    pub keys: Table<Text>,
    pub values: Table<Text>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct TagSearchSection {
    pub data_source: Text,
    pub key: Text,
    pub value: Text,
    pub region: Option<Text>,
    pub found: Text,
    #[serde(default)]
    pub ids: Vec<Text>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ImportSection {
    pub whole_id_prefixes: Vec<Text>,
    pub region_in_id: Vec<Text>,
    pub region_names: Vec<Text>,
    pub unique_fields: Vec<Text>,
    pub location_fields: Vec<Text>,
    pub tag_fields: Vec<Text>,
    pub name_fields: Vec<Text>,
    pub review_fields: Vec<Text>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Versions {
    pub cluster: Option<Text>,
    pub namespaced: Option<Text>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ExternalNameEntry {
    pub argument: Option<Text>,
    pub argument_value: Option<Text>,
    pub id: Option<Text>,
    pub import_id: Option<Text>,
    pub whole_id_prefix: Option<String>,
    pub from_state: Option<Text>,
    pub unverified: bool,
}

/// Written as the target alone, or as a mapping.
#[derive(Debug)]
pub struct ReferenceEntry(pub Target);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub to: String,
    #[serde(rename = "ref")]
    pub ref_field: Option<String>,
    pub selector: Option<String>,
    pub prefix: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct FieldsEntry {
    pub omit: Vec<Text>,
    pub secret: Vec<Text>,
    pub hide: Vec<Text>,
    pub as_object: Vec<Text>,
    pub as_list: Vec<Text>,
    pub identifiers: Vec<Text>,
    pub indexed: Vec<Text>,
    pub local_access: Vec<Text>,
    pub rename: Table<Text>,
    pub generate: Option<Generate>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generate {
    pub argument: Text,
    pub flag: Text,
}

/// An explicit `null` takes back what a rule set.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct LifecycleEntry {
    #[serde(deserialize_with = "present")]
    pub region: Option<Option<RegionEntry>>,
    #[serde(deserialize_with = "present")]
    pub tags: Option<Option<Text>>,
    #[serde(deserialize_with = "present")]
    pub tag_field: Option<Option<Text>>,
    pub tag_keys_ignore_case: Option<bool>,
    pub tag_limits: Option<Vec<Spanned<i64>>>,
    pub setting: Option<bool>,
    pub setting_without: Option<String>,
    pub fact_fields: Table<Option<Text>>,
    pub deletion_arguments: Vec<Text>,
    pub cloud_owned: Option<Table<Text>>,
    pub ready_when: Table<Vec<Text>>,
    #[serde(deserialize_with = "present")]
    pub tag_search_lag: Option<Option<u32>>,
    pub search_may_miss: Option<bool>,
    pub timeouts: Table<Option<Text>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct RegionEntry {
    pub argument: Text,
    pub import_separator: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct DiffEntry {
    pub ignore: Vec<Text>,
    pub equal_as_json: Vec<Text>,
    pub equal_ignoring_case: Vec<Text>,
    pub match_by: Table<Text>,
    pub hooks: Vec<Text>,
}

impl File {
    pub fn parse(name: &str, text: &str) -> Result<Self, Mistake> {
        let file = read::<Option<File>>(name, text).map_err(|mistake| {
            // A later format's keys are no misspellings.
            read::<Header>(name, text)
                .ok()
                .and_then(|header| newer(name, &header.format))
                .unwrap_or(mistake)
        })?;
        let file = File { name: name.to_owned(), ..file.unwrap_or_default() };
        file.check()?;
        Ok(file)
    }

    pub fn mistake<T>(&self, at: &Spanned<T>, problem: impl Into<String>) -> Mistake {
        Mistake { file: self.name.clone(), line: at.referenced.line(), problem: problem.into() }
    }

    /// What can be checked without a schema.
    fn check(&self) -> Result<(), Mistake> {
        newer(&self.name, &self.format).map_or(Ok(()), Err)?;
        let mut labels: Vec<&Text> = self.group.iter().filter(|g| !g.value.is_empty()).collect();
        labels.extend(self.plurals.0.iter().map(|(_, plural)| plural));
        labels.extend(
            self.versions.0.iter().flat_map(|(_, v)| v.cluster.iter().chain(&v.namespaced)),
        );
        if let Some(provider) = &self.provider {
            labels.extend(provider.version.iter().chain([&provider.name]));
            for domain in provider.domain.iter().chain(&provider.namespaced_domain) {
                if !domain.value.contains('.') || !domain.value.split('.').all(is_label) {
                    let problem =
                        format!("`{}` must be a domain such as `x.example.org`", domain.value);
                    return Err(self.mistake(domain, problem));
                }
            }
            let (cluster, namespaced) = (&provider.domain, &provider.namespaced_domain);
            if let Some((_, same)) =
                cluster.as_ref().zip(namespaced.as_ref()).filter(|(a, b)| a.value == b.value)
            {
                return Err(self.mistake(same, "the two scopes need different domains"));
            }
        }
        match labels.into_iter().find(|label| !is_label(&label.value)) {
            Some(label) => Err(self.mistake(
                label,
                format!("`{}` must be lower-case letters, digits and `-`, 63 at most", label.value),
            )),
            None => Ok(()),
        }
    }
}

#[derive(Deserialize)]
struct Header {
    format: Option<Spanned<u32>>,
}

fn newer(file: &str, format: &Option<Spanned<u32>>) -> Option<Mistake> {
    let line = format.as_ref().filter(|format| format.value != FORMAT)?.referenced.line();
    let problem = format!("this release reads format {FORMAT} only; upgrade jetbridge");
    Some(Mistake { file: file.to_owned(), line, problem })
}

fn read<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Mistake> {
    serde_saphyr::from_str_with_options(text, serde_saphyr::options! { with_snippet: false })
        .map_err(|error| unreadable(file, &error))
}

fn unreadable(file: &str, error: &Error) -> Mistake {
    let problem = match error.without_snippet() {
        Error::SerdeUnknownField { field, expected, .. } => {
            let near = suggestion(field, expected.iter().copied());
            let help = if near.is_empty() {
                format!("; use one of {}", expected.join(", "))
            } else {
                near
            };
            format!("unknown key `{field}`{help}")
        }
        Error::DuplicateMappingKey { key: Some(key), .. } => {
            format!("`{key}` appears twice; merge the two entries")
        }
        Error::NullIntoString { .. } => "a value is missing".to_owned(),
        other => other.to_string(),
    };
    Mistake { file: file.to_owned(), line: error.location().map_or(1, |at| at.line()), problem }
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// Reads a section whose keys are all commented out as an empty one.
fn or_empty<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Table<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a mapping")
            }

            /// The section's entries may all be commented out.
            fn visit_none<E>(self) -> Result<Table<T>, E> {
                Ok(Table::default())
            }

            fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Table<T>, D::Error> {
                inner.deserialize_map(self)
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Table<T>, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<Result<_, _>>()
                    .map(Table)
            }
        }

        deserializer.deserialize_option(Entries(PhantomData))
    }
}

/// Reads text or a mapping. `untagged` would lose the line, and the name of a misspelt key.
struct ShortOrLong<T> {
    expected: &'static str,
    short: fn(&str) -> T,
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for ShortOrLong<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expected)
    }

    fn visit_str<E>(self, text: &str) -> Result<T, E> {
        Ok((self.short)(text))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }
}

impl<'de> Deserialize<'de> for ReferenceEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = ShortOrLong {
            expected: "a type, `type.attribute`, or a mapping with `to`",
            short: |to| Target { to: to.to_owned(), ref_field: None, selector: None, prefix: None },
        };
        deserializer.deserialize_any(visitor).map(Self)
    }
}

impl<'de> Deserialize<'de> for FactEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = ShortOrLong {
            expected: "a mapping with `argument`, or with `dataSource` and `attribute`",
            short: |_| FactKeys::default(),
        };
        deserializer.deserialize_any(visitor).map(Self)
    }
}

/// What the `*` in `pattern` stands for in `name`. Without a `*`, the two have to be equal.
pub fn capture<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((before, after)) => name.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == name).then_some(""),
    }
}

pub fn is_rule(key: &Text) -> bool {
    key.value.contains('*')
}

/// Whether Kubernetes takes `text` as one part of a DNS name.
pub fn is_label(text: &str) -> bool {
    text.len() <= 63
        && text.starts_with(|c: char| c.is_ascii_lowercase())
        && !text.ends_with('-')
        && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
}
