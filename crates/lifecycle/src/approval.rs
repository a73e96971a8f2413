//! The annotations by which people say which changes may go ahead.

use crate::{
    halt::Problem,
    record::{Approval, Create, Record},
    resource::{Resource, annotation},
};

#[derive(Clone, Copy, PartialEq)]
pub enum ReplacementPolicy {
    /// Waits, then deletes first.
    OnApproval,
    DeleteFirst,
    CreateFirst,
}

pub fn is_approved(resource: &Resource, plan: &str) -> bool {
    resource.annotation(annotation::APPROVED_PLAN).map(str::trim) == Some(plan)
}

/// A misspelt value must not pass for the lenient default.
pub fn all_changes_wait(resource: &Resource) -> Result<bool, Problem> {
    match resource.annotation(annotation::APPROVAL) {
        None | Some("Replacements") => Ok(false),
        Some("All") => Ok(true),
        Some(_) => Err(misspelt(annotation::APPROVAL, "All or Replacements")),
    }
}

/// The approval of a replacement covers the create of its successor, but not that of a later spec.
pub fn create_waits(resource: &Resource, record: &Record) -> Result<bool, Problem> {
    let approval = record.replacement.approval();
    let covers =
        |approval: &Approval| approval.generation.is_none_or(|then| then == resource.generation());
    let must_not_return = record.has_vanished() && !may_recreate(resource)?;
    Ok(must_not_return || !approval.is_some_and(covers) && all_changes_wait(resource)?)
}

fn may_recreate(resource: &Resource) -> Result<bool, Problem> {
    match resource.annotation(annotation::RECREATE) {
        None | Some("Always") => Ok(true),
        Some("Never") => Ok(false),
        Some(_) => Err(misspelt(annotation::RECREATE, "Always or Never")),
    }
}

/// A successor whose create failed may match the spec and still not work.
pub fn deposed_waits(record: &Record) -> bool {
    let has_failed = record.create != Create::None && !record.create.has_succeeded();
    record.replacement.deposed().is_some() && has_failed
}

pub fn replacement_policy(resource: &Resource) -> Result<ReplacementPolicy, Problem> {
    match resource.annotation(annotation::REPLACEMENT) {
        None | Some("OnApproval") => Ok(ReplacementPolicy::OnApproval),
        Some("DeleteFirst") => Ok(ReplacementPolicy::DeleteFirst),
        Some("CreateFirst") => Ok(ReplacementPolicy::CreateFirst),
        Some(_) => Err(misspelt(annotation::REPLACEMENT, "OnApproval, DeleteFirst or CreateFirst")),
    }
}

fn misspelt(annotation: &str, values: &str) -> Problem {
    Problem::Stated(format!("the annotation {annotation} must be {values}"))
}
