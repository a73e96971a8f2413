//! Write-only arguments. A plugin sends one to the cloud only when its `_version` sibling changes.

use std::collections::{BTreeMap, BTreeSet};

use jetbridge_model::Kind;
use jetbridge_value::{Field, Path, Step, Value, ValueError, msgpack};

use crate::{immaterial::field_at, redact::keyed_digest};

/// `KEY:DIGEST` by path, where `KEY` tells which key made the digest.
pub type Digests = BTreeMap<String, String>;

/// The write-only arguments that a spec sets.
#[derive(Default)]
pub struct WriteOnly {
    pub digests: Digests,
    /// The paths of those that differ from what was last sent.
    changed: BTreeSet<String>,
}

impl WriteOnly {
    pub fn is_set_in(kind: &Kind, config: &Value) -> bool {
        let mut is_set = false;
        each_argument(kind, config, |_, _, _| is_set = true);
        is_set
    }

    /// `salt` keeps two resources with one value from having one digest.
    pub fn new(
        kind: &Kind,
        config: &Value,
        key: &[u8],
        salt: &str,
        sent: &Digests,
    ) -> Result<Self, ValueError> {
        let mut arguments = Vec::new();
        each_argument(kind, config, |path, field, value| {
            arguments.push((path.to_string(), msgpack::encode(value, &field.implied_type())));
        });
        let (key_id, mut found) = (&keyed_digest(key, &[])?[..8], Self::default());
        for (path, bytes) in arguments {
            let digest = format!("{key_id}:{}", keyed_digest(key, &[salt.as_bytes(), &bytes?])?);
            // Under another key nothing can be said, and a needless change of password does harm.
            if sent.get(&path).is_some_and(|old| old.starts_with(key_id) && *old != digest) {
                found.changed.insert(path.clone());
            }
            found.digests.insert(path, digest);
        }
        Ok(found)
    }

    /// Sets each version that `config` leaves out: one higher than in `state` if the value has changed.
    pub fn with_versions(&self, kind: &Kind, config: &Value, state: &Value) -> Value {
        let mut versioned = config.clone();
        each_argument(kind, config, |path, _, _| {
            if let Some(at) = sibling(path, |name| Some(format!("{name}_version")))
                && field_at(kind.block(), &at).is_some()
                && config.at(&at).is_null()
            {
                let current: i64 =
                    state.at(&at).to_text().and_then(|text| text.parse().ok()).unwrap_or(0);
                let step = self.changed.contains(&path.to_string()).into();
                versioned.replace_at(&at, current.saturating_add(step).max(1).into());
            }
        });
        versioned
    }

    /// The digests of those that `config` sends.
    pub fn sent_by(&self, kind: &Kind, config: &Value) -> Digests {
        let mut sent = Digests::new();
        each_argument(kind, config, |path, _, _| {
            let known = self.digests.get_key_value(&path.to_string());
            sent.extend(known.map(|(path, digest)| (path.clone(), digest.clone())));
        });
        sent
    }
}

pub fn is_version(kind: &Kind, path: &Path) -> bool {
    let argument = sibling(path, |name| name.strip_suffix("_version").map(str::to_owned));
    argument
        .and_then(|argument| field_at(kind.block(), &argument))
        .is_some_and(|(_, field)| field.write_only)
}

fn each_argument(kind: &Kind, config: &Value, mut take: impl FnMut(&Path, &Field, &Value)) {
    kind.block().walk(config, &mut |path, field, value| {
        if field.write_only && !value.is_null() {
            take(path, field, value);
        }
        !field.write_only
    });
}

fn sibling(path: &Path, rename: impl Fn(&str) -> Option<String>) -> Option<Path> {
    let (Step::Name(name), parent) = path.0.split_last()? else { return None };
    Some(Path(parent.to_vec()).join(&rename(name)?))
}
