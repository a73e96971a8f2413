//! The two checks before every change to the cloud, and the change itself.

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
    report::{self, Wording},
    status::shortened,
    world::{Applier, Apply, ApplyReply, Fence},
};

/// The error shares a condition's message with the way out.
const MAX_ERROR: usize = 2000;

/// What a change to the cloud works with.
pub struct Execution<'a, 'p, W> {
    pub pass: &'a mut Pass<'p, W>,
    pub ledger: &'a mut Ledger,
    pub inputs: &'a Inputs,
    pub findings: &'a mut Findings,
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
        connection::publish(
            self.pass.world,
            kind,
            facts,
            &object.state,
            &self.ledger.record,
            self.findings,
        )
        .await
    }

    /// Notes that the cloud has taken this configuration.
    pub fn note_applied(&mut self, config: &Value) {
        note_match(self.pass, &mut self.ledger.record, &self.inputs.desired, config);
    }

    pub fn name_of(&self, object: &Instance) -> String {
        naming::name_of(self.pass.kind(), self.pass.resource(), &self.inputs.facts, object)
    }
}

/// A later pass may not know the secrets that the error quotes, so they are masked now.
pub fn words(pass: &Pass<'_, impl Applier>, error: &Problem) -> String {
    let wording = Wording { kind: pass.kind(), resource: pass.resource(), mask: &pass.mask };
    shortened(&wording.problem(error), MAX_ERROR)
}

pub fn succeeded(applied: &Applied) -> Result<(), Problem> {
    if applied.errors.is_empty() { Ok(()) } else { Err(Problem::Quoted(applied.errors.clone())) }
}
