//! Looking out for a second object of a create that was in doubt. It is reported, and never touched.

use jetbridge_model::Kind;
use jetbridge_value::Instance;
use jiff::{SignedDuration, Timestamp};

use super::{
    lookup::Finder,
    search::{Searched, search},
};
use crate::{
    desired::Inputs,
    halt::{Halt, Halting},
    ledger::Ledger,
    outcome::Notice,
    pass::Pass,
    record::{Record, TwinWatch},
    world::World,
};

/// A search that comes this late and finds no twin is the last.
const WATCH: SignedDuration = SignedDuration::from_hours(1);
/// Searches that only fail end too.
const LONGEST_WATCH: SignedDuration = SignedDuration::from_hours(24);

/// The resource has taken `own`, and a try with this token may have made another object in the record's region.
pub fn watch(kind: &Kind, record: &mut Record, token: &str, own: &Instance, since: Timestamp) {
    let (region, own) = (record.location.region.clone(), identify(kind, own));
    record.aftermath.watch(TwinWatch { token: token.to_owned(), region, own, since });
}

/// Reports each twin for as long as it is there. A search that fails holds nothing up.
pub async fn look(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
) -> Result<(), Halt> {
    let (kind, record) = (pass.kind(), &ledger.record);
    let (mut kept, mut twins) = (Vec::new(), Vec::new());
    for watch in &record.aftermath.twin_watches {
        let (finder, age) = (Finder { record, inputs }, pass.began.duration_since(watch.since));
        let searched = search(pass, &finder, Some(&watch.token), watch.region.as_deref()).await;
        let goes_on = match searched.tolerated()? {
            Ok(Searched::Found(found)) => {
                let (ids, before) = (found.iter().map(|one| identify(kind, one)), twins.len());
                let current = record.object.stored().and_then(|stored| stored.texts().remove("id"));
                twins.extend(ids.filter(|id| *id != watch.own && *id != current).flatten());
                twins.len() > before || age < WATCH
            }
            Ok(Searched::Unknown(Some(_))) | Err(_) => age < LONGEST_WATCH,
            Ok(_) => age < WATCH,
        };
        kept.extend(goes_on.then(|| watch.clone()));
    }
    if !twins.is_empty() {
        pass.notices.push(Notice::Twins(twins));
    }
    if kept != record.aftermath.twin_watches {
        ledger.record.aftermath.twin_watches = kept;
        ledger.save(pass).await?;
    }
    Ok(())
}

fn identify(kind: &Kind, object: &Instance) -> Option<String> {
    let id = kind.block().without_secrets(&object.state).get("id").to_text();
    id.or_else(|| kind.external_name_of(&object.state, &Default::default()))
}
