//! When an object that reads as absent is believed to be gone.

use jiff::Timestamp;

use super::guard::moved;
use crate::{
    halt::{Halt, Lag, Problem},
    ledger::Ledger,
    outcome::Notice,
    pass::Pass,
    record::{CONSISTENCY_GRACE, Create, Denials, Location, Record, Standing},
    world::World,
};

/// Fails if the stored object may merely be new, or elsewhere.
pub fn rule_out_others(
    now: Timestamp,
    record: &Record,
    standing: &Standing,
    here: Location,
) -> Result<(), Halt> {
    let there = &record.location;
    let was_deleted_by_us = record.replacement.approval().is_some();
    // A create follows only on an absence that was believed.
    let is_known_gone = was_deleted_by_us || standing.has_shown_no_object();
    let is_other_region = here.region.is_some() && there.region != here.region;
    if is_other_region && !is_known_gone {
        return Err(moved(there.clone(), here));
    }
    match record.create {
        Create::Made { ended, .. }
            if !was_deleted_by_us && now.duration_since(ended) < CONSISTENCY_GRACE =>
        {
            Err(Problem::Lagging(Lag::AfterCreate).into())
        }
        _ => Ok(()),
    }
}

/// Counts one more read that found no object, and fails until there are enough of them.
pub async fn confirm(pass: &mut Pass<'_, impl World>, ledger: &mut Ledger) -> Result<(), Halt> {
    let needed = pass.subject.options.absence_reads;
    if ledger.record.denials.is_some_and(|denials| denials.reads >= needed) {
        return Ok(());
    }
    let denials = Denials::count(ledger.record.denials, pass.began, pass.world.now());
    let is_gone = denials.reads >= needed;
    if is_gone && ledger.record.has_vanished() {
        // The record may be all that is left of a password, should the object come back after all.
        ledger.copy_aside(pass).await?;
        let name = ledger.record.external_name.as_deref().or(pass.resource().external_name());
        pass.notices.push(Notice::Vanished(name.unwrap_or_default().to_owned()));
    }
    ledger.record.denials = Some(denials);
    ledger.save(pass).await?;
    if is_gone { Ok(()) } else { Err(Problem::Lagging(Lag::Unconfirmed).into()) }
}
