//! Whose the stored record is.

use std::ops::ControlFlow::{self, Break, Continue};

use jetbridge_model::Kind;

use crate::{
    halt::Halt,
    ledger::Ledger,
    naming,
    outcome::{End, Notice},
    pass::Pass,
    policy::Policies,
    record::{Object, Record, Standing},
    resource::Resource,
    world::{Cluster, Store},
};

/// How the external-name annotation relates to the record.
#[derive(PartialEq)]
enum Annotated {
    /// It agrees, or only awaits our write.
    InStep,
    /// It names an object that was replaced, as when its manifest is applied again.
    Outdated,
    /// A person has pointed it at another object.
    Changed,
}

impl Annotated {
    fn of(resource: &Resource, record: &Record) -> Self {
        match resource.external_name() {
            name if name.is_none() || name == record.superseded_name.as_deref() => Self::InStep,
            _ if names_replaced_object(resource, record) => Self::Outdated,
            name if name == record.external_name.as_deref() => Self::InStep,
            _ => Self::Changed,
        }
    }
}

fn names_replaced_object(resource: &Resource, record: &Record) -> bool {
    record.replaced_names.iter().any(|name| resource.external_name() == Some(name))
}

/// A restore from backup changes UIDs, so a matching external name counts too.
fn owns(kind: &Kind, resource: &Resource, record: &Record) -> bool {
    let name = naming::external_name(kind, resource);
    record.uid == resource.uid()
        || name.is_some() && record.external_name == name
        || names_replaced_object(resource, record)
}

/// Takes up the stored record if it is this resource's, and else sets it aside.
pub async fn claim<W: Cluster + Store>(
    pass: &mut Pass<'_, W>,
) -> Result<ControlFlow<End, Ledger>, Halt> {
    let (mut ledger, resource) = (Ledger::open(pass.world).await?, pass.resource().clone());
    let Some(record) = ledger.stored().cloned() else { return Ok(Continue(ledger)) };
    let annotated = Annotated::of(&resource, &record);
    if annotated == Annotated::Outdated {
        pass.notices.push(Notice::OutdatedName(record.external_name.clone().unwrap_or_default()));
    }
    let has_moved_on = annotated == Annotated::Changed && record.object.stored().is_some();
    if !owns(pass.kind(), &resource, &record) || has_moved_on {
        return disown(pass, ledger, record).await;
    }
    if record.uid != resource.uid() {
        // A stale copy of a deleted resource must not take its successor's record.
        pass.confirm().await?;
    }
    ledger.record = Record { uid: resource.uid().to_owned(), ..record };
    if annotated != Annotated::Changed {
        if !Standing::of(&ledger.record, &resource).is_unfinished() {
            // A replacement that was to create first may have come to nothing.
            ledger.record.restore_deposed();
        }
        ledger.announce(pass).await?;
    }
    Ok(Continue(ledger))
}

async fn disown<W: Cluster + Store>(
    pass: &mut Pass<'_, W>,
    mut ledger: Ledger,
    record: Record,
) -> Result<ControlFlow<End, Ledger>, Halt> {
    if !record.holds_object() {
        return Ok(Continue(ledger));
    }
    // The status must go first: without a record, its ID would lead back to the old object.
    if pass.resource().shows_object() {
        return Ok(Break(End::Repointed));
    }
    ledger.copy_aside(pass).await?;
    ledger.remove(pass).await?;
    pass.notices.push(Notice::SetAside(record.external_name));
    ledger.record.object = Object::Disowned;
    if record.uid == pass.resource().uid() {
        ledger.save(pass).await?;
    }
    Ok(Continue(ledger))
}

/// Releases a deleted resource whose object is to stay.
pub async fn let_go<W: Cluster + Store>(
    pass: &mut Pass<'_, W>,
    policies: Policies,
) -> Result<ControlFlow<End>, Halt> {
    // Uninstalling a provider must not destroy an estate. The record stays for a reinstall.
    if pass.world.is_kind_being_removed().await? {
        pass.notices.push(Notice::KindRemoved);
    } else if policies.delete {
        return Ok(Continue(()));
    } else {
        pass.confirm().await?;
        let mut ledger = Ledger::open(pass.world).await?;
        if ledger.stored().is_some_and(|record| owns(pass.kind(), pass.resource(), record)) {
            ledger.remove(pass).await?;
        }
        pass.notices.push(Notice::Orphaned);
    }
    pass.remove_finalizer().await.map(Break)
}
