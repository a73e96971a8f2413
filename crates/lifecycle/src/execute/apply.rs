//! The two checks before every change to the cloud, and the change itself.

use std::collections::BTreeSet;

use jetbridge_value::{Applied, Instance, Planned, Value};

use super::remember::note_match;
use crate::{
    connection,
    desired::Inputs,
    halt::{Halt, Problem},
    ledger::Ledger,
    naming,
    outcome::Findings,
    pass::Pass,
    record::{Denials, Provenance, Trial},
    report,
    world::{Applier, Apply, ApplyReply, Fence},
};

/// What a change to the cloud works with.
pub struct Execution<'a, 'p, W> {
    pub pass: &'a mut Pass<'p, W>,
    pub ledger: &'a mut Ledger,
    pub inputs: &'a Inputs,
    pub findings: &'a mut Findings,
    /// The fields that this pass has added to the spec.
    pub initialized: BTreeSet<String>,
}

impl<W: Applier> Execution<'_, '_, W> {
    /// Gets room for the change, and makes sure that the resource is still ours and as we saw it.
    pub async fn admit(&mut self) -> Result<(), Halt> {
        self.pass.world.admit().await?;
        self.pass.confirm_afresh().await
    }

    /// `None` if nothing was sent: the replica may have stood still since the change was admitted.
    pub async fn send(
        &mut self,
        prior: &Value,
        planned: &Planned,
        config: &Value,
    ) -> Result<Option<ApplyReply>, Halt> {
        let pass = &mut *self.pass;
        let progress = report::progress(
            pass.kind(),
            pass.resource(),
            &pass.mask,
            self.findings,
            pass.world.now(),
        );
        if pass.world.fence() == Fence::Closed {
            return Ok(None);
        }
        let apply = Apply { prior, planned: &planned.instance, config, progress };
        let reply = pass.world.apply(apply).await?;
        pass.hide(&reply.applied.instance.state);
        Ok(Some(reply))
    }

    /// A change to a stranger's object has been approved, so the user has as good as named it.
    pub async fn take_over(&mut self) -> Result<(), Halt> {
        if self.ledger.record.provenance == Provenance::Stranger {
            self.ledger.record.provenance = Provenance::Named(Trial::Pending);
            self.ledger.save(self.pass).await?;
            self.ledger.announce(self.pass).await?;
        }
        Ok(())
    }

    pub fn note_deleted(&mut self) {
        self.ledger.record.denials = Some(Denials::conclusive(self.pass.world.now()));
    }

    pub async fn publish(&mut self, object: &Instance) -> Result<(), Halt> {
        let (kind, facts) = (self.pass.kind(), &self.inputs.facts);
        let provenance = self.ledger.record.provenance;
        connection::publish(self.pass.world, kind, facts, &object.state, provenance, self.findings)
            .await
    }

    /// Notes that the cloud has taken this configuration.
    pub fn note_applied(&mut self, config: &Value) {
        let (kind, record) = (self.pass.kind(), &mut self.ledger.record);
        note_match(kind, record, &self.inputs.desired, &self.initialized, config);
    }

    pub fn name_of(&self, object: &Instance) -> String {
        naming::name_of(self.pass.kind(), self.pass.resource(), &self.inputs.facts, object)
    }
}

pub fn succeeded(applied: &Applied) -> Result<(), Problem> {
    if applied.errors.is_empty() { Ok(()) } else { Err(Problem::Quoted(applied.errors.clone())) }
}
