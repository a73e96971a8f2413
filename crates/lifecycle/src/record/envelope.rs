//! Format 1: a header line, then the record as gzipped JSON with independent fields.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{Read, Write},
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value as Json;

use super::{
    aftermath::Aftermath,
    denials::Denials,
    lineage::Lineage,
    links::Links,
    origin::Origin,
    provenance::Provenance,
    states::{
        Approval, Attempt, Completion, Create, Doubt, Location, Object, Offer, Record, Repeat,
        Replacement, Resolved,
    },
    stored::{FORMAT, RecordError, Stored},
};

const MAGIC: &[u8] = b"jetbridge-state ";
const MAX_UNPACKED: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Fields {
    uid: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    external_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    superseded_name: Option<String>,
    #[serde(default)]
    location: Location,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    object: Option<Stored>,
    #[serde(default)]
    needs_fill: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    disowned: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    create: Option<CreateFields>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    attempted: Option<String>,
    #[serde(default, skip_serializing_if = "Aftermath::is_empty")]
    aftermath: Aftermath,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    deposed: Option<Stored>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    approved_plan: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    approved_generation: Option<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    replaced_names: Vec<String>,
    #[serde(default, skip_serializing_if = "Lineage::is_empty")]
    lineage: Lineage,
    #[serde(default)]
    plans_applied: u64,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    authored: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Offer::is_unused")]
    offer: Offer,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    unsent: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    default_tags: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    resolved: BTreeMap<String, Resolved>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    links: Option<Links>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    write_only: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    repeat: Option<Repeat>,
    #[serde(default, skip_serializing_if = "Provenance::is_inherited")]
    provenance: Provenance,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    denials: Option<Denials>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    deposed_denials: Option<Denials>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    former: Option<Box<Fields>>,
    #[serde(flatten)]
    unknown: BTreeMap<String, Json>,
}

#[derive(Serialize, Deserialize)]
struct CreateFields {
    started: Timestamp,
    ended: Option<Timestamp>,
    succeeded: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    token: Option<String>,
    /// No try that has ended can have made an object.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    certain: bool,
}

impl From<CreateFields> for Create {
    fn from(
        CreateFields { started, ended, succeeded, partial, token, certain }: CreateFields,
    ) -> Self {
        let doubt = (!certain).then(|| Doubt { token: token.clone() });
        match ended {
            None => Self::intended(started, token, doubt),
            Some(ended) if succeeded => {
                Self::Made { started, ended, completion: Completion::Whole }
            }
            Some(ended) if partial => {
                Self::Made { started, ended, completion: Completion::Partial }
            }
            Some(ended) => Self::failed(started, ended, doubt),
        }
    }
}

impl CreateFields {
    fn of(create: &Create) -> Option<Self> {
        Some(Self {
            started: create.started()?,
            ended: create.ended(),
            succeeded: create.has_succeeded(),
            partial: matches!(create, Create::Made { completion: Completion::Partial, .. }),
            token: match create {
                Create::Open { attempt: Attempt::Intended { token, .. }, .. } => token.clone(),
                Create::Open { doubt: Some(doubt), .. } => doubt.token.clone(),
                _ => None,
            },
            certain: matches!(create, Create::Open { doubt: None, .. }),
        })
    }
}

impl From<Fields> for Record {
    fn from(fields: Fields) -> Self {
        let generation = fields.approved_generation;
        let approval = fields.approved_plan.map(|plan| Approval { plan, generation });
        Self {
            uid: fields.uid,
            external_name: fields.external_name,
            superseded_name: fields.superseded_name,
            replaced_names: fields.replaced_names,
            lineage: fields.lineage,
            location: fields.location,
            object: match fields.object {
                Some(stored) if fields.needs_fill => Object::Adopted(stored),
                Some(stored) => Object::Managed(stored),
                None if fields.disowned => Object::Disowned,
                None => Object::None,
            },
            create: fields.create.map_or(Create::None, Create::from),
            replacement: match fields.deposed {
                Some(deposed) => Replacement::CreateFirst {
                    deposed,
                    interrupted: approval,
                    denials: fields.deposed_denials,
                },
                None => approval.map_or(Replacement::None, Replacement::DeleteFirst),
            },
            attempted: fields.attempted,
            aftermath: fields.aftermath,
            provenance: fields.provenance,
            denials: fields.denials,
            plans_applied: fields.plans_applied,
            authored: fields.authored,
            offer: fields.offer,
            origin: fields.origin,
            unsent: fields.unsent,
            default_tags: fields.default_tags,
            resolved: fields.resolved,
            links: fields.links,
            write_only: fields.write_only,
            repeat: fields.repeat,
            former: fields.former.map(|former| Box::new((*former).into())),
            unknown: fields.unknown,
        }
    }
}

impl From<Record> for Fields {
    fn from(record: Record) -> Self {
        let approval = record.replacement.approval();
        Self {
            uid: record.uid,
            external_name: record.external_name,
            superseded_name: record.superseded_name,
            location: record.location,
            object: record.object.stored().cloned(),
            needs_fill: record.object.needs_fill(),
            disowned: record.object == Object::Disowned,
            create: CreateFields::of(&record.create),
            deposed: record.replacement.deposed().cloned(),
            approved_plan: approval.map(|approval| approval.plan.clone()),
            approved_generation: approval.and_then(|approval| approval.generation),
            replaced_names: record.replaced_names,
            lineage: record.lineage,
            attempted: record.attempted,
            aftermath: record.aftermath,
            provenance: record.provenance,
            denials: record.denials,
            deposed_denials: match record.replacement {
                Replacement::CreateFirst { denials, .. } => denials,
                Replacement::None | Replacement::DeleteFirst(_) => None,
            },
            plans_applied: record.plans_applied,
            authored: record.authored,
            offer: record.offer,
            origin: record.origin,
            unsent: record.unsent,
            default_tags: record.default_tags,
            resolved: record.resolved,
            links: record.links,
            write_only: record.write_only,
            repeat: record.repeat,
            former: record.former.map(|former| Box::new((*former).into())),
            unknown: record.unknown,
        }
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Fields::from(self.clone()).serialize(serializer)
    }
}

impl Record {
    pub fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        let mut encoder =
            GzEncoder::new([MAGIC, FORMAT.as_bytes(), b"\n"].concat(), Compression::default());
        encoder.write_all(&serde_json::to_vec(self)?)?;
        encoder.finish()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RecordError> {
        let mut parts =
            bytes.strip_prefix(MAGIC).unwrap_or_default().splitn(2, |byte| *byte == b'\n');
        let (Some(format), Some(packed)) = (parts.next(), parts.next()) else {
            return Err(RecordError::Damaged("no header"));
        };
        if format != FORMAT.as_bytes() {
            return Err(RecordError::NewerFormat(
                String::from_utf8_lossy(format).chars().take(10).collect(),
            ));
        }
        let mut json = Vec::new();
        GzDecoder::new(packed)
            .take(MAX_UNPACKED + 1)
            .read_to_end(&mut json)
            .map_err(|_| RecordError::Damaged("it does not unpack"))?;
        if json.len() as u64 > MAX_UNPACKED {
            return Err(RecordError::Damaged("over 64 MiB unpacked"));
        }
        // serde's own message could quote the state.
        let fields: Fields = serde_json::from_slice(&json)
            .map_err(|_| RecordError::Damaged("unexpected content"))?;
        Ok(fields.into())
    }
}
