//! How a user names objects: by ID or by identity.

use std::path::Path;

use anyhow::{Context, Result, bail};
use jetbridge_model::{ImportRules, Kind};
use jetbridge_value::{Value, json};

use crate::documents;

#[derive(Debug, Clone, PartialEq)]
pub struct Wanted {
    pub(super) type_name: String,
    /// An import ID, or an identity as a JSON object.
    pub(super) id: String,
}

impl std::str::FromStr for Wanted {
    type Err = anyhow::Error;

    /// `TYPE=ID` or `TYPE ID`.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let (type_name, rest) = text.split_at(
            text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()),
        );
        let id = rest.trim_start();
        let id = id.strip_prefix('=').unwrap_or(id).trim_start();
        if type_name.is_empty() || id.is_empty() || id == rest {
            bail!("expected a Terraform type and an ID, as in aws_vpc=vpc-0123");
        }
        let quoted = serde_json::from_str::<String>(id).ok();
        Ok(Self { type_name: type_name.to_owned(), id: quoted.unwrap_or_else(|| id.to_owned()) })
    }
}

impl Wanted {
    /// Reads one object a line. A line that starts with `#` is a comment.
    pub fn read(file: &Path) -> Result<Vec<Self>> {
        let text = documents::text_of(file)?.replace("\r\n", "\n");
        let lines = text
            .split(['\n', '\r'])
            .map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'))
            .zip(1..);
        let lines = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        lines
            .map(|(line, number)| {
                line.parse().with_context(|| format!("{}, line {number}", documents::name_of(file)))
            })
            .collect()
    }

    /// The ID without a region at its end, and that region. An ID may hold the separator for other reasons.
    pub(super) fn split_region(&self, kind: &Kind, rules: &ImportRules) -> Option<(&str, &str)> {
        let (id, region) = self
            .id
            .rsplit_once(kind.rules.lifecycle.region.as_ref()?.import_separator.as_ref()?)?;
        rules.is_region(region).then_some((id, region))
    }

    /// `None` for an ID. Some IDs are JSON too, but only of types without an identity.
    pub(super) fn identity(&self, kind: &Kind) -> Option<Result<Value, String>> {
        let schema = kind.schema.identity.as_ref().filter(|_| self.id.starts_with('{'))?;
        let decoded = json::decode(&self.id, &schema.implied_type()).ok();
        let given: Option<serde_json::Map<_, _>> = serde_json::from_str(&self.id).ok();
        let is_whole = |identity: &Value| {
            given.is_some_and(|given| given.keys().all(|name| schema.fields.contains_key(name)))
                && schema
                    .fields
                    .iter()
                    .all(|(name, field)| !field.required || !identity.get(name).is_null())
        };
        Some(decoded.filter(is_whole).ok_or_else(|| {
            let fields = schema.fields.iter().map(|(name, field)| {
                format!("{name}{}", if field.required { "" } else { " (optional)" })
            });
            format!("its identity is a JSON object of {}", fields.collect::<Vec<_>>().join(", "))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_file_reads_the_same_however_it_was_saved() {
        let wanted =
            |type_name: &str, id: &str| Wanted { type_name: type_name.into(), id: id.into() };
        let expected = [
            wanted("aws_vpc", "vpc-1"),
            wanted("aws_ssm_parameter", "a=b #c d"),
            wanted("aws_s3_bucket", r#"{"bucket": "b"}"#),
        ];
        for text in [
            "aws_vpc=vpc-1\naws_ssm_parameter=a=b #c d\naws_s3_bucket={\"bucket\": \"b\"}",
            "\u{feff}# mine\r\n\r\n  aws_vpc = vpc-1 \r\n \t\r\naws_ssm_parameter\t\"a=b #c d\"\r\naws_s3_bucket\u{a0}{\"bucket\": \"b\"}\r\n",
        ] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, text).unwrap();
            assert_eq!(Wanted::read(file.path()).unwrap(), expected);
        }
        for unclear in ["vpc-0123", "aws_vpc", "aws_vpc=", "aws_vpc.main vpc-1", "aws_vpc,vpc-1"] {
            assert!(unclear.parse::<Wanted>().is_err(), "{unclear}");
        }
    }
}
