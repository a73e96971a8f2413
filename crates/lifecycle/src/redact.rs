//! Keeps secret values out of text that a plugin or a cloud wrote, and out of digests that people see.

use std::collections::BTreeSet;

use hmac::{Hmac, KeyInit, Mac};
use jetbridge_value::ValueError;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value as Json;
use sha2::Sha256;

pub const MASK: &str = "(sensitive)";
/// Masking anything shorter would garble a message and, by the gaps, give the value away.
const SHORTEST: usize = 3;
const URL_ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// The secret values that a pass has met.
pub type Mask = BTreeSet<String>;

/// Without the key, nobody can test a guess against the digest.
pub fn keyed_digest(key: &[u8], parts: &[&[u8]]) -> Result<String, ValueError> {
    let mut mac = Hmac::<Sha256>::new_from_slice(key)
        .map_err(|_| ValueError::new("the digest key is unusable"))?;
    for part in parts {
        mac.update(&(part.len() as u64).to_be_bytes());
        mac.update(part);
    }
    Ok(hex::encode(mac.finalize().into_bytes()))
}

pub fn redact<'a>(text: &str, secrets: impl Iterator<Item = &'a String>) -> String {
    let mut forms: Vec<String> = secrets
        .flat_map(|secret| spellings(secret))
        .filter(|form| form.len() >= SHORTEST)
        .collect();
    forms.sort_by_key(|form| std::cmp::Reverse(form.len()));
    // The placeholder keeps a later secret from being found inside an earlier mask.
    forms.iter().fold(text.to_owned(), |text, form| text.replace(form, "\0")).replace('\0', MASK)
}

/// A secret may appear as it is, line by line, quoted as Go, JSON or SQL would, or inside a URL.
fn spellings(secret: &str) -> Vec<String> {
    let quoted = Json::from(secret).to_string();
    let whole = [
        secret.to_owned(),
        quoted[1..quoted.len() - 1].to_owned(),
        secret.replace('\'', "''"),
        utf8_percent_encode(secret, URL_ESCAPED).to_string(),
    ];
    secret.lines().map(|line| line.trim().to_owned()).chain(whole).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_secret_is_masked_however_it_is_quoted() {
        let secrets = ["p\"w d".to_owned(), "sens".to_owned()];
        let text = r#"bad p"w d, "p\"w d" at db://u:p%22w%20d@h"#;
        assert_eq!(
            super::redact(text, secrets.iter()),
            r#"bad (sensitive), "(sensitive)" at db://u:(sensitive)@h"#
        );
    }
}
