//! What a definition says of one resource type, with every general rule already applied.
//!
//! Bundles store these, so a change here must keep older bundles readable. Field paths are dotted
//! Terraform names without positions, such as `vpc_config.subnet_ids`.

use std::collections::{BTreeMap, BTreeSet};

use jetbridge_value::Value;
use serde::{Deserialize, Serialize};

use crate::{Scope, Template, facts::text_at};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub names: Names,
    pub external_name: ExternalName,
    pub fields: FieldRules,
    pub lifecycle: LifecycleRules,
    /// Connection Secret keys beyond `attribute.*`, rendered from the state.
    pub connection: BTreeMap<String, Template>,
    pub diff: Vec<DiffRule>,
    /// Names of compiled-in [`DiffHook`](crate::DiffHook)s.
    pub hooks: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Names {
    /// Goes before the provider's domain, as `net` does in `net.acme.example.org`. May be empty.
    pub group: String,
    pub kind: String,
    pub plural: String,
    pub cluster_version: String,
    pub namespaced_version: String,
}

impl Names {
    pub fn version(&self, scope: Scope) -> &str {
        match scope {
            Scope::Cluster => &self.cluster_version,
            Scope::Namespaced => &self.namespaced_version,
        }
    }
}

/// How the external name, the arguments and the Terraform ID relate. By default the cloud assigns
/// the ID, and the ID is the external name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExternalName {
    /// The argument that the external name fills. The name then defaults to `metadata.name`.
    pub argument: Option<String>,
    /// What that argument is set to, if not the bare name: `alias/{externalName}`.
    pub argument_value: Option<Template>,
    /// The Terraform ID. Defaults to `{externalName}`.
    pub id: Option<Template>,
    /// The ID to import by, where it differs from the Terraform ID. May use `{id}`.
    pub import_id: Option<Template>,
    /// An external name that starts with this is the whole ID.
    pub whole_id_prefix: Option<String>,
    /// Reads the external name from a state, where inverting the rules above would not find it.
    pub from_state: Option<Template>,
    /// The ID rule is a guess, so a failed adoption does not show that the object is absent.
    pub unverified: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FieldRules {
    /// Shown in status only, and left as they are in the cloud.
    pub omitted: BTreeSet<String>,
    /// Treated as sensitive although the plugin does not say so.
    pub secret: BTreeSet<String>,
    /// Sensitive too, but plain in the spec, where an existing API has them so.
    pub hidden: BTreeSet<String>,
    /// Lists served as one object although the schema does not limit them to one element.
    pub as_object: BTreeSet<String>,
    /// Blocks served as lists although the schema limits them to one element.
    pub as_list: BTreeSet<String>,
    /// Irregular JSON names. A secret's name here is the one without `SecretRef`.
    pub renamed: BTreeMap<String, String>,
    /// Top-level arguments that locate the object: needed even to observe, and not in `initProvider`.
    pub identifiers: BTreeSet<String>,
    pub references: BTreeMap<String, Reference>,
    /// Lists of objects that server-side apply merges by an `index` field, which Terraform never sees.
    pub indexed: BTreeSet<String>,
    /// Arguments that make the plugin read a local file or run a program.
    pub local_access: BTreeSet<String>,
    pub generated: Option<GeneratedSecret>,
}

/// A boolean in the spec, such as `autoGeneratePassword`, that has a secret argument made up.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GeneratedSecret {
    pub flag: String,
    pub argument: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    pub to: Names,
    /// A dotted path, in manifest spelling, under the target's `status.atProvider` or else its
    /// `spec.forProvider`. `None` takes the target's external name.
    pub value: Option<String>,
    /// Goes before the value.
    #[serde(default)]
    pub prefix: Option<String>,
    pub ref_field: String,
    pub selector_field: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LifecycleRules {
    pub region: Option<Region>,
    /// The top-level string map that receives the `crossplane-*` tags.
    pub tags: Option<String>,
    /// The string map that a ProviderConfig's tag policy holds for, if not the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag_field: Option<String>,
    /// The cloud takes two tag keys that differ only in case for one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tag_keys_ignore_case: bool,
    /// The numbers of tags that may be the most that an object takes.
    pub tag_limits: Vec<usize>,
    /// For a fact, the top-level field that stands in for it where an object sets that field.
    pub fact_fields: BTreeMap<String, String>,
    /// Its objects hold no data of their own, so one that is found under a name counts as ours.
    pub setting: bool,
    /// Top-level arguments that only steer a delete, such as `force_destroy`.
    pub deletion_arguments: BTreeSet<String>,
    /// Fields with the text, or with `*` the prefix, by which all together mark an object as the cloud's own.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub cloud_owned: BTreeMap<String, String>,
    /// Fields with the texts that each may hold in a usable object. `*` stands for any, and of the
    /// fields `a|b` one is enough.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub ready_when: BTreeMap<String, Vec<String>>,
    /// The seconds within which the tag search shows a new object. `None` if it may never.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag_search_lag: Option<u32>,
    /// A search for the token may miss a new object for long, as one that is tagged by a second call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub search_may_miss: bool,
    /// For an operation, the duration that holds unless a resource gives its own.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub timeouts: BTreeMap<String, String>,
}

impl LifecycleRules {
    /// The first field by which an object is not usable yet.
    pub fn unmet(&self, state: &Value) -> Option<&str> {
        let is_met = |paths: &str, accepted: &[String]| {
            paths.split('|').filter_map(|path| text_at(state, path)).any(|text| {
                accepted.iter().any(|one| one == "*" || one.eq_ignore_ascii_case(&text))
            })
        };
        let mut rules = self.ready_when.iter();
        rules.find(|(path, accepted)| !is_met(path, accepted)).map(|(path, _)| path.as_str())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub argument: String,
    /// If set, imports go by the ID, this separator and the region.
    pub import_separator: Option<String>,
}

/// A kind of difference that calls for no update.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DiffRule {
    Ignore {
        path: String,
    },
    EqualAsJson {
        path: String,
    },
    EqualIgnoringCase {
        path: String,
    },
    /// Pairs a set's elements by one attribute. What an element leaves unset stays as it is in its partner.
    MatchBy {
        path: String,
        key: String,
    },
}
