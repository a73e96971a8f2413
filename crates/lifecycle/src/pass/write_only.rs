//! Write-only arguments. A plugin sends one to the cloud only when its `_version` sibling changes.

use std::collections::BTreeMap;

use hmac::{Hmac, KeyInit, Mac};
use jetbridge_value::{Path, Step, Value, ValueError, msgpack};
use sha2::Sha256;

use super::{Flow, Pass};
use crate::immaterial::field_at;

/// `KEY:DIGEST` by path, where `KEY` tells which key made the digest.
pub(super) type Digests = BTreeMap<String, String>;

pub(super) fn keyed_digest(key: &[u8], parts: &[&[u8]]) -> Flow<String> {
    let mut mac = Hmac::<Sha256>::new_from_slice(key)
        .map_err(|_| ValueError::new("the digest key is unusable"))?;
    for part in parts {
        mac.update(&(part.len() as u64).to_be_bytes());
        mac.update(part);
    }
    Ok(hex::encode(mac.finalize().into_bytes()))
}

fn sibling(path: &Path, rename: impl Fn(&str) -> Option<String>) -> Option<Path> {
    let (Step::Name(name), parent) = path.0.split_last()? else { return None };
    Some(Path(parent.to_vec()).join(&rename(name)?))
}

impl Pass<'_> {
    /// Sets each version that the spec leaves out: one higher than in `state` if the value has changed.
    pub(super) fn with_write_only_versions(
        &mut self,
        config: &Value,
        state: &Value,
    ) -> Flow<(Value, Digests)> {
        let mut arguments = Vec::new();
        self.kind.block().walk(config, &mut |path, field, value| {
            if field.write_only && !value.is_null() {
                arguments.push((path.clone(), msgpack::encode(value, &field.implied_type())));
            }
            !field.write_only
        });
        let (mut config, mut digests) = (config.clone(), Digests::new());
        for (path, bytes) in arguments {
            let key = self.digest_key()?;
            let key_id = &keyed_digest(key, &[])?[..8];
            let digest = format!(
                "{key_id}:{}",
                keyed_digest(key, &[self.resource.name().as_bytes(), &bytes?])?
            );
            // Under another key nothing can be said, and a needless change of password does harm.
            let changed = self
                .record
                .write_only
                .get(&path.to_string())
                .is_some_and(|old| old.starts_with(key_id) && *old != digest);
            digests.insert(path.to_string(), digest);

            let version = sibling(&path, |name| Some(format!("{name}_version")));
            let version = version
                .filter(|at| field_at(self.kind.block(), at).is_some() && config.at(at).is_null());
            if let Some(at) = version {
                let current =
                    state.at(&at).to_text().and_then(|text| text.parse::<i64>().ok()).unwrap_or(0);
                config.replace_at(&at, current.saturating_add(changed.into()).max(1).into());
            }
        }
        Ok((config, digests))
    }

    pub(super) fn is_write_only_version(&self, path: &Path) -> bool {
        let argument = sibling(path, |name| name.strip_suffix("_version").map(str::to_owned));
        argument
            .and_then(|argument| field_at(self.kind.block(), &argument))
            .is_some_and(|(_, field)| field.write_only)
    }
}
