//! What a new object keeps of the one before it, and what keeps a replacement from repeating itself.

use jetbridge_model::{
    Form, Kind,
    manifest::{Section, form_to_json},
};
use jetbridge_value::{Path, Value};
use jiff::Timestamp;
use serde_json::json;

use crate::{
    address::digest,
    compare::{Comparison, Fit},
    desired::{Desired, Inputs},
    halt::Halt,
    ledger::Ledger,
    pass::Pass,
    record::{Fingerprint, Outline, Record, Replacement, Succession},
    report::shown_state,
    status::whole_seconds,
    world::{Cluster, Plugin, Store},
    write_only,
};

/// A longer field is a document, which no reference takes.
const MAX_SHOWN: usize = 2048;
/// A write-only value forces a replacement through another argument, so one entry stands for them all.
const WRITE_ONLY: &str = "";

/// What a create that is about to be sent will succeed, if anything.
pub async fn intended(
    pass: &mut Pass<'_, impl Plugin>,
    record: &Record,
    Inputs { desired, .. }: &Inputs,
) -> Result<Option<Succession>, Halt> {
    let Some(stored) = record.object.stored().or(record.replacement.deposed()) else {
        return Ok(None);
    };
    let mut shown = shown_state(pass.kind(), &pass.restore(stored).await?.state);
    if let Some(fields) = shown.as_object_mut() {
        fields.retain(|_, value| value.to_string().len() <= MAX_SHOWN);
    }
    Ok(Some(Succession {
        predecessor: Outline { external_name: record.external_name.clone(), shown },
        spec: (record.replacement != Replacement::None).then(|| fingerprint(pass.kind(), desired)),
    }))
}

fn fingerprint(kind: &Kind, desired: &Desired) -> Fingerprint {
    let spec = kind.block().without_write_only(&desired.initial);
    let mut fingerprint =
        Fingerprint::from([(WRITE_ONLY.into(), digest(&json!(desired.write_only.digests)))]);
    kind.block().walk(&spec, &mut |path, field, value| {
        let is_leaf = field.nested().is_none() || matches!(value, Value::Set(_));
        if is_leaf && let Some(json) = form_to_json(&Form::Any, value, Section::Status) {
            fingerprint.insert(path.to_string(), digest(&json));
        }
        !is_leaf
    });
    fingerprint
}

/// Whether a replacement made the object for the very values that now force another.
pub fn would_repeat(
    kind: &Kind,
    record: &Record,
    desired: &Desired,
    forced: &[Path],
    now: Timestamp,
) -> bool {
    let made_for = record.lineage.made_for.as_ref().filter(|made_for| !made_for.is_proven(now));
    made_for.is_some_and(|made_for| {
        let spec = fingerprint(kind, desired);
        let is_forcing = |field: &&String| {
            let path = Path::parse(field);
            forced.iter().any(|forced| match field.as_str() {
                WRITE_ONLY => write_only::is_version(kind, forced),
                _ => path.starts_with(forced) || forced.starts_with(&path),
            })
        };
        let mut fields = spec.keys().chain(made_for.spec.keys()).filter(is_forcing);
        fields.all(|field| spec.get(field) == made_for.spec.get(field))
    })
}

/// Notes for how long a successor has needed no replacement.
pub async fn review<W: Cluster + Store>(
    pass: &mut Pass<'_, W>,
    ledger: &mut Ledger,
    comparison: &Comparison,
) -> Result<(), Halt> {
    let (Comparison::Present { fit, .. }, Some(made_for)) =
        (comparison, &mut ledger.record.lineage.made_for)
    else {
        return Ok(());
    };
    made_for.fits_since = match **fit {
        Fit::Matches { .. } => made_for.fits_since.or(Some(whole_seconds(pass.began))),
        Fit::NeedsReplacement { .. } if !made_for.is_proven(pass.began) => None,
        _ => return Ok(()),
    };
    ledger.save(pass).await
}
