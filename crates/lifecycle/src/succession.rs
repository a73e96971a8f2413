//! What a new object keeps of the one before it, and what keeps a replacement from repeating itself.

use jetbridge_model::{
    Form, Kind,
    manifest::{Section, form_to_json},
};
use jetbridge_value::Path;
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
    let arguments = spec.entries().filter(|(_, value)| !value.is_null()).map(|(name, value)| {
        let json = form_to_json(&Form::Any, value, Section::Status);
        (name.clone(), digest(&json.unwrap_or_default()))
    });
    arguments.chain([(WRITE_ONLY.into(), digest(&json!(desired.write_only.digests)))]).collect()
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
        let mut arguments = forced.iter().filter_map(Path::root).chain([WRITE_ONLY]);
        arguments.all(|name| spec.get(name) == made_for.spec.get(name))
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
