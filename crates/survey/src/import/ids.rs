//! Objects that are given by ID or identity.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result, bail};
use jetbridge_lifecycle::Effect;
use jetbridge_model::{Kind, definition::suggestion};
use jetbridge_value::{Instance, Value, json};

use super::{Found, Import, Summary, in_region, region_argument};
use crate::{access::explain, documents};

#[derive(Debug, Clone, PartialEq)]
pub struct Wanted {
    type_name: String,
    /// Or an identity, as a JSON object.
    id: String,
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
    /// One a line. A line that starts with `#` is a comment.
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
    fn split_region(&self, kind: &Kind) -> Option<(&str, &str)> {
        let (id, region) = self
            .id
            .rsplit_once(kind.rules.lifecycle.region.as_ref()?.import_separator.as_ref()?)?;
        let (words, number) = region.rsplit_once('-')?;
        let is_region = words.contains('-')
            && words.chars().all(|c| c == '-' || c.is_ascii_lowercase())
            && number.parse::<u8>().is_ok();
        is_region.then_some((id, region))
    }

    /// `None` for an ID. Some IDs are JSON too, but only of types without an identity.
    fn identity(&self, kind: &Kind) -> Option<Result<Value, String>> {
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

impl Import<'_> {
    pub(super) async fn read_ids(&self, summary: &mut Summary) -> Vec<Found> {
        let Some(all) = &self.request.ids else { return Vec::new() };
        self.progress.stage("Reading by ID", all.len());
        let results =
            self.survey.each(all, self.progress, async |wanted| self.read_id(wanted).await).await;
        let labels = all.iter().map(|wanted| format!("{} {}", wanted.type_name, wanted.id));
        let each = labels.zip(results).flat_map(|(label, result)| {
            result
                .unwrap_or_else(|problem| vec![Err(problem)])
                .into_iter()
                .map(move |one| (label.clone(), one))
        });
        summary.sift(each)
    }

    /// In every region that has it, unless it names one.
    async fn read_id(&self, wanted: &Wanted) -> Result<Vec<Result<Found, String>>, String> {
        let entries = self.survey.setup.bundle.entries();
        let Some(entry) = entries.iter().find(|entry| entry.type_name == wanted.type_name) else {
            let near =
                suggestion(&wanted.type_name, entries.iter().map(|entry| entry.type_name.as_str()));
            return Err(format!(
                "no such Terraform type{}{near}",
                if self.request.is_narrowed { " is included" } else { "" }
            ));
        };
        let kind = entry.kind().map_err(|error| error.to_string())?;
        let identity = wanted.identity(&kind).transpose()?;
        let own_region = identity
            .as_ref()
            .zip(region_argument(&kind))
            .and_then(|(identity, name)| identity.get(name).as_str());
        let (id, own_region) = wanted
            .split_region(&kind)
            .map_or((wanted.id.as_str(), own_region), |(id, region)| (id, Some(region)));
        let regions =
            own_region.map_or_else(|| self.regions_of(&kind), |region| vec![Some(region)]);

        // An ARN says where it is, and the plugin refuses it anywhere else.
        let in_id = regions.iter().flatten().find(|region| id.contains(&format!(":{region}:")));
        let regions = in_id.map_or_else(|| regions.clone(), |region| vec![Some(*region)]);
        let mut found = Vec::new();
        for region in &regions {
            found.extend(self.read_in(&kind, id, identity.clone(), *region).await.transpose());
        }
        let places: Vec<&str> = regions.into_iter().flatten().collect();
        match found.first() {
            Some(_) => Ok(found),
            None if places.is_empty() => Err("it does not exist; check the ID".into()),
            None => Err(format!(
                "it does not exist in {}; check the ID and --region",
                places.join(" or ")
            )),
        }
    }

    async fn read_in(
        &self,
        kind: &Arc<Kind>,
        id: &str,
        identity: Option<Value>,
        region: Option<&str>,
    ) -> Result<Option<Found>, String> {
        let session = self.connect(region).await?;
        let id = identity.is_none().then(|| in_region(kind, id, region));
        let imported: Instance = match (identity, &id) {
            (Some(mut identity), _) => {
                // An identity without a region, such as an ARN, drops it again.
                region_argument(kind)
                    .into_iter()
                    .for_each(|name| identity.insert(name, region.into()));
                let imported =
                    self.survey.access.watched(session.import_identity(kind, &identity).await);
                imported.map_err(|fault| explain(&fault, &session.site.secrets))?
            }
            (None, id) => {
                self.fetch(
                    &session,
                    kind,
                    Effect::Import { id: id.clone().unwrap_or_default() },
                    &[],
                )
                .await?
            }
        };
        if !imported.exists() {
            return Ok(None);
        }
        let object = self.fetch(&session, kind, Effect::Read(imported), &[]).await?;
        Ok(object.exists().then(|| Found { imported_by: id, ..Found::new(kind, object, &session) }))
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
