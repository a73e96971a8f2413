//! Definitions: YAML files that say how a plugin's resources appear in Kubernetes.
//!
//! ```text
//! files ──parse──▶ Definition ──resolve, with a plugin's schema──▶ Provider + one Rules a type
//! ```
//!
//! Most sections map a type to a setting. A key with `*` is a rule, which applies wherever it
//! fits. A key without is an exception, which comes later and has to fit. docs/definitions.md is
//! the reference.

mod apply;
mod conventions;
mod draft;
mod external_name;
mod facts;
mod fields;
mod findings;
mod mistake;
mod naming;
mod references;
mod syntax;
mod tag_search;

use std::collections::{BTreeMap, BTreeSet};

use jetbridge_value::PluginSchema;

use self::{
    apply::Resolver,
    draft::Draft,
    fields::Fields,
    findings::Findings,
    syntax::{File, ProviderSection},
};
pub use self::{
    mistake::{Mistake, suggestion},
    naming::common_prefix,
};
use crate::{Conventions, FactSource, FieldRules, Hooks, Provider, Rules};

#[derive(Debug)]
pub struct Definition {
    /// The defaults, then files without a group, then the rest.
    files: Vec<File>,
    /// The facts that ProviderConfig formats supply, which need no declaration.
    supplied_facts: Vec<String>,
}

#[derive(Debug)]
pub struct Resolved {
    /// Lacks the data sources that only its ProviderConfig format asks for.
    pub provider: Provider,
    pub rules: BTreeMap<String, Rules>,
    /// The entries that do not fit this plugin, and were left out.
    pub mistakes: Vec<Mistake>,
}

impl Definition {
    /// Reads `(file name, text)` pairs. With none, the defaults serve any plugin.
    pub fn parse<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, Mistake> {
        let mut files: Vec<File> = files
            .into_iter()
            .map(|(name, text)| File::parse(name, text))
            .collect::<Result<_, _>>()?;
        files.sort_by(|a, b| (a.group.is_some(), &a.name).cmp(&(b.group.is_some(), &b.name)));
        let mut providers = files.iter().filter_map(|file| Some((file, file.provider.as_ref()?)));
        if let (Some((first, _)), Some((file, section))) = (providers.next(), providers.next()) {
            let problem = format!("{} already has a `provider` section; keep one", first.name);
            return Err(file.mistake(&section.name, problem));
        }
        Self { files, supplied_facts: Vec::new() }
            .with_defaults("the defaults", include_str!("defaults.yaml"))
    }

    /// Adds a file that applies after the earlier defaults, and like them need not fit the plugin.
    pub fn with_defaults(mut self, name: &str, text: &str) -> Result<Self, Mistake> {
        let at = self.files.partition_point(|file| file.is_defaults);
        self.files.insert(at, File { is_defaults: true, ..File::parse(name, text)? });
        Ok(self)
    }

    /// Lets templates use facts that a ProviderConfig format supplies.
    pub fn with_supplied_facts<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.supplied_facts.extend(names.into_iter().map(str::to_owned));
        self
    }

    /// What its defaults say of every plugin and kind, for a bundle that does not store that.
    pub fn conventions(&self) -> Conventions {
        let defaults = &self.files[..self.files.partition_point(|file| file.is_defaults)];
        let entries = defaults.iter().flat_map(|file| &file.lifecycle.0);
        let general = entries.filter(|(key, _)| key.value == "*").map(|(_, entry)| entry);
        let limits = general.clone().filter_map(|entry| entry.tag_limits.as_ref()).next_back();
        let fact_fields = general
            .flat_map(|entry| &entry.fact_fields.0)
            .filter_map(|(fact, field)| Some((fact.value.clone(), field.as_ref()?.value.clone())));
        let findings = &mut Findings::default();
        Conventions {
            errors: conventions::errors(defaults, findings),
            import: conventions::import(defaults, &BTreeSet::new(), findings),
            tag_limits: limits
                .into_iter()
                .flatten()
                .filter_map(|limit| limit.value.try_into().ok())
                .collect(),
            fact_fields: fact_fields.collect(),
        }
    }

    /// What the names of the plugin's types start with, if the definition says so.
    pub fn type_prefix(&self) -> Option<&str> {
        Some(&self.provider()?.1.type_prefix.as_ref()?.value)
    }

    /// The address of the release that it was written for, if it pins one.
    pub fn plugin(&self) -> Option<&str> {
        Some(&self.provider()?.1.plugin.as_ref()?.value)
    }

    /// A mistake at the line that pins the plugin.
    pub fn plugin_mistake(&self, problem: String) -> Option<Mistake> {
        let (file, section) = self.provider()?;
        Some(file.mistake(section.plugin.as_ref()?, problem))
    }

    /// A mistake at the line that names the configuration format.
    pub fn config_format_mistake(&self, problem: String) -> Option<Mistake> {
        let (file, section) = self.provider()?;
        Some(file.mistake(section.config_format.as_ref()?, problem))
    }

    /// The first hook that it names and that is not among `known`.
    pub fn unknown_hook(&self, known: &Hooks) -> Option<Mistake> {
        self.files.iter().find_map(|file| {
            let mut names = file.diff.0.iter().flat_map(|(_, entry)| &entry.hooks);
            let name = names.find(|name| !known.contains_key(&name.value))?;
            let near = suggestion(&name.value, known.keys().map(String::as_str));
            Some(file.mistake(name, format!("this build has no hook `{}`{near}", name.value)))
        })
    }

    pub fn resolve(&self, schema: &PluginSchema) -> Resolved {
        let mut findings = Findings::default();
        let prefix = self.type_prefix().map_or_else(|| common_prefix(schema), str::to_owned);
        let provider = self.describe(schema, &prefix, &mut findings);
        let section = self.provider().map(|(_, section)| section);
        let mut names = naming::assign(&self.files, section, &prefix, schema, &mut findings);
        let drafts = schema.resources.iter().map(|(type_name, resource)| {
            let names = names.remove(type_name.as_str()).unwrap_or_default();
            let rules = Rules { names, ..Rules::default() };
            (type_name.as_str(), Draft { fields: Fields::of(type_name, &resource.block), rules })
        });
        let declared = facts::declared(&self.files).map(|(_, name)| &name.value);
        let facts = &declared.chain(&self.supplied_facts).map(String::as_str).collect();
        let resolver = Resolver { files: &self.files, drafts: drafts.collect(), facts, findings };
        let (rules, mistakes) = resolver.finish();
        Resolved { provider, rules, mistakes }
    }

    fn provider(&self) -> Option<(&File, &ProviderSection)> {
        self.files.iter().find_map(|file| Some((file, file.provider.as_ref()?)))
    }

    fn describe(&self, schema: &PluginSchema, prefix: &str, findings: &mut Findings) -> Provider {
        let section = self.provider().map(|(_, section)| section);
        let name = section.map_or_else(|| naming::short_name(prefix), |s| s.name.value.clone());
        let given = |pick: fn(&ProviderSection) -> &Option<syntax::Text>| {
            Some(pick(section?).as_ref()?.value.clone())
        };
        let cluster_domain = given(|s| &s.domain).unwrap_or_else(|| format!("{name}.jetbridge.io"));
        let mut config_rules = FieldRules::default();
        if let Some((file, section)) = self.provider() {
            let fields = Fields::of("the provider block", &schema.provider);
            let mut checker = findings.checker(file, &fields, false);
            apply::field_rules(&section.config, &mut config_rules, &mut checker);
        }
        let facts = facts::resolve(&self.files, schema, &config_rules, findings);
        let tag_search = tag_search::resolve(&self.files, schema).unwrap_or_else(|mistake| {
            findings.add(mistake);
            None
        });
        let of_facts = facts.values().filter_map(|source| match source {
            FactSource::DataSource { name, .. } => Some(name),
            FactSource::Argument(_) => None,
        });
        let data_sources = of_facts
            .chain(tag_search.iter().map(|search| &search.data_source))
            .filter_map(|name| Some((name.clone(), schema.data_sources.get(name)?.clone())));
        let top_fields =
            schema.resources.values().flat_map(|resource| resource.block.fields.keys());
        Provider {
            namespaced_domain: given(|s| &s.namespaced_domain)
                .unwrap_or_else(|| cluster_domain.replacen('.', ".m.", 1)),
            cluster_domain,
            name,
            config_format: given(|s| &s.config_format),
            config: schema.provider.clone(),
            config_rules,
            provider_meta: schema.provider_meta.clone(),
            capabilities: schema.capabilities,
            data_sources: data_sources.collect(),
            facts,
            tag_search,
            refused_tags: conventions::refused_tags(&self.files, findings),
            errors: conventions::errors(&self.files, findings),
            import: conventions::import(
                &self.files,
                &top_fields.map(String::as_str).collect(),
                findings,
            ),
        }
    }
}
