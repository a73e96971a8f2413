//! Storing the result of an apply, so that its ID and its error reach the user whatever becomes of the writes.

use super::apply::Execution;
use crate::{
    halt::{Halt, Problem, Step},
    ledger::{Insistence, Ledger},
    outcome::Notice,
    pass::Pass,
    record::Verdict,
    report,
    resource::annotation,
    world::{Applier, Fault},
};

impl<W: Applier> Execution<'_, '_, W> {
    /// Stores the record and shows it on the resource. `error` is the apply's, and outranks any
    /// trouble with that.
    ///
    /// If another writer's record stands in its place, the pass halts, so that it writes no record again.
    pub async fn save_result(&mut self, step: Step, error: Option<Problem>) -> Result<(), Halt> {
        let saved = self.store_and_show(step, error.as_ref()).await;
        error.map_or(saved, |error| Err(error.into()))
    }

    async fn store_and_show(&mut self, step: Step, error: Option<&Problem>) -> Result<(), Halt> {
        let Self { pass, ledger, findings, .. } = self;
        let (mut insistence, began_with) = (Insistence::default(), pass.resource().clone());
        let (mut failures, mut is_told, mut is_annotated) = (0, false, false);
        let is_new = ledger.stored().is_some_and(|before| before.create.is_intended())
            && ledger.record.create.is_made();
        let name = ledger.record.external_name.clone().filter(|_| is_new);
        // The result exists nowhere else, so this never gives up, with or without the Lease.
        let verdict = loop {
            let fault = match ledger.insist(pass.world, &mut insistence).await? {
                Ok(verdict) => break verdict,
                Err(fault) => fault,
            };
            if let (Fault::Failed(cause), false) = (&fault, is_annotated) {
                is_annotated = annotate_ahead(pass, ledger).await.is_ok();
                // The first report may have met the same outage.
                if is_annotated || !is_told {
                    let (name, cause) = (name.clone(), cause.clone());
                    let held =
                        Problem::Unstored { name, cause, error: error.cloned().map(Box::new) };
                    let report = report::interim(pass, findings, step, held);
                    pass.world.tell(report).await;
                    is_told = true;
                }
            }
            pass.world.back_off(failures, &fault).await;
            failures += 1;
        };
        match verdict {
            Verdict::Stored | Verdict::Overwrite | Verdict::Displace => {
                ledger.announce(pass).await?
            }
            // The annotations and the event may be the only trace of the result by now.
            Verdict::Yield | Verdict::Discard => {
                pass.notices.extend(name.map(Notice::Overtaken));
                return ledger.annotate(pass).await.and(Err(Halt::Conflict));
            }
        }
        // What this pass has found says nothing of a later spec.
        let is_same_spec = pass.resource().generation() == began_with.generation();
        if is_same_spec { Ok(()) } else { Err(Halt::Conflict) }
    }
}

/// Writes the annotations that usually follow the record, also onto a resource that has changed,
/// unless someone else has named an object or begun a create.
async fn annotate_ahead(pass: &mut Pass<'_, impl Applier>, ledger: &Ledger) -> Result<(), Halt> {
    match ledger.annotate(pass).await {
        Err(Halt::Conflict) => {}
        annotated => return annotated,
    }
    let Some(live) = pass.world.fetch().await? else { return Ok(()) };
    let seen = pass.resource();
    let is_unchanged = |name| live.annotation(name) == seen.annotation(name);
    if live.uid() != seen.uid()
        || !is_unchanged(annotation::EXTERNAL_NAME)
        || !is_unchanged(annotation::CREATE_PENDING)
    {
        return Ok(());
    }
    pass.world.go_on_with(live);
    ledger.annotate(pass).await
}
