//! Keeps secret values out of text that a plugin or a cloud wrote.

use serde_json::Value as Json;

pub const MASK: &str = "(sensitive)";
/// Masking anything shorter would garble a message and, by the gaps, give the value away.
const SHORTEST: usize = 3;

pub fn redact<'a>(text: &str, secrets: impl Iterator<Item = &'a String>) -> String {
    let mut forms: Vec<String> = secrets
        .flat_map(|secret| spellings(secret))
        .filter(|form| form.len() >= SHORTEST)
        .collect();
    forms.sort_by_key(|form| std::cmp::Reverse(form.len()));
    // A placeholder, so that no later secret is found inside an earlier mask.
    forms.iter().fold(text.to_owned(), |text, form| text.replace(form, "\0")).replace('\0', MASK)
}

/// As it is, line by line, quoted as Go, JSON or SQL would, and inside a URL.
fn spellings(secret: &str) -> Vec<String> {
    let quoted = Json::from(secret).to_string();
    let escape = |byte: u8| match byte {
        b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'_' | b'.' | b'~' => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    let whole = [
        secret.to_owned(),
        quoted[1..quoted.len() - 1].to_owned(),
        secret.replace('\'', "''"),
        secret.bytes().map(escape).collect(),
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
