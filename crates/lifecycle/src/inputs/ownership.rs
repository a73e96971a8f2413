//! Whose the stored record is.

use std::ops::ControlFlow::{self, Break, Continue};

use jetbridge_model::Kind;

use crate::{
    halt::Halt,
    ledger::Ledger,
    naming,
    observe::heir_of_stored,
    outcome::{End, Hold, Notice},
    pass::Pass,
    policy::Policies,
    record::{Create, Object, Record, Standing},
    resource::{Resource, annotation},
    world::{Cluster, Store, World},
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

/// A restore from backup changes UIDs, so a matching external name counts too, and so does a
/// create that has shown no object yet.
fn owns(kind: &Kind, resource: &Resource, record: &Record) -> bool {
    let name = naming::external_name(kind, resource);
    record.uid == resource.uid()
        || !record.holds_object()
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
    let is_back = names_former_object(pass.kind(), &resource, &record);
    let has_moved_on = annotated == Annotated::Changed && record.object.stored().is_some();
    let is_own = owns(pass.kind(), &resource, &record);
    ledger.record = record;
    if !is_own && naming::external_name(pass.kind(), &resource).is_none() {
        // Only its spec can tell, which a later stage has.
        return Ok(Continue(ledger));
    }
    if !is_own || has_moved_on || is_back && !ledger.record.holds_object() {
        // The status must go first: without a record, its ID would lead back to the old object.
        if resource.shows_object() {
            return Ok(Break(End::Repointed));
        }
        repoint(pass, &mut ledger).await?;
        return Ok(Continue(ledger));
    }
    if ledger.record.uid != resource.uid() {
        resume(pass, &mut ledger).await?;
    }
    if annotated != Annotated::Changed {
        if !Standing::of(&ledger.record, pass.resource()).is_unfinished() {
            // A replacement that was to create first may have come to nothing.
            ledger.record.restore_deposed();
        }
        // Only an observation can tell whether the object is still this resource's to announce.
        if !naming::shows_foreign(&resource) {
            ledger.announce(pass).await?;
        }
    }
    Ok(Continue(ledger))
}

fn names_former_object(kind: &Kind, resource: &Resource, record: &Record) -> bool {
    let name = naming::external_name(kind, resource);
    name.is_some() && record.former.as_ref().is_some_and(|former| former.external_name == name)
}

/// Takes up the record of an earlier resource of this name, whose annotations may be lost.
pub async fn resume<W: Cluster + Store>(
    pass: &mut Pass<'_, W>,
    ledger: &mut Ledger,
) -> Result<(), Halt> {
    // A stale copy of a deleted resource must not take its successor's record.
    pass.confirm().await?;
    let (resource, record) = (pass.resource(), &mut ledger.record);
    record.uid = resource.uid().to_owned();
    let is_lost = matches!(record.create, Create::Open { .. })
        && resource.time(annotation::CREATE_PENDING) < record.create.started();
    let pending = record.create.started().filter(|_| is_lost).map(|time| time.to_string());
    pass.annotate(&[(annotation::CREATE_PENDING, pending)]).await?;
    ledger.save(pass).await
}

/// Sets the record aside, since the resource stands for another object. That may be an earlier one again.
pub async fn repoint<W: Cluster + Store>(
    pass: &mut Pass<'_, W>,
    ledger: &mut Ledger,
) -> Result<(), Halt> {
    let mut record = std::mem::replace(&mut ledger.record, Record::new(pass.resource().uid()));
    ledger.copy_aside(pass).await?;
    let is_back = names_former_object(pass.kind(), pass.resource(), &record);
    match record.former.take().filter(|_| is_back) {
        Some(former) => {
            pass.notices.push(Notice::Resumed(former.external_name.clone().unwrap_or_default()));
            ledger.record = Record { uid: ledger.record.uid.clone(), ..*former };
        }
        None => ledger.record.object = Object::Disowned,
    }
    if record.holds_object() {
        pass.notices.push(Notice::SetAside(record.external_name.clone()));
        ledger.record.former = Some(record.into());
    }
    pass.set_address(None).await?;
    pass.annotate(&[]).await?;
    ledger.save(pass).await
}

/// Releases a deleted resource whose object is to stay.
pub async fn let_go(
    pass: &mut Pass<'_, impl World>,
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
        let own = ledger.stored().filter(|record| owns(pass.kind(), pass.resource(), record));
        if let Some(record) = own {
            // The record may hold secret values that no adoption could read.
            if pass.kind().block().holds_secrets()
                && policies.manages()
                && let Some(heir) = heir_of_stored(pass, record).await?
            {
                return Ok(Break(End::Held(Hold::Heir(heir))));
            }
            ledger.remove(pass).await?;
        }
        pass.notices.push(Notice::Orphaned);
    }
    pass.remove_finalizer().await.map(Break)
}
