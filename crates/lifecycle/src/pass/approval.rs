//! Showing a plan, and whether it may go ahead.

use jetbridge_value::{Change, Path};

use super::{Flow, Pass, fail, write_only::keyed_digest};
use crate::{Action, Next, Plan, annotation, plan, status};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Replacement {
    /// Waits, then deletes first.
    OnApproval,
    DeleteFirst,
    CreateFirst,
}

impl Pass<'_> {
    /// Puts the plan into the status and returns its ID, which is keyed and so reveals no secret value.
    pub(super) fn show_plan(
        &mut self,
        action: Action,
        changes: &[Change],
        forced: &[Path],
    ) -> Flow<String> {
        let subject = format!(
            "{} {:?} {} {action}",
            self.resource.uid(),
            self.record.external_name,
            self.record.plans_applied
        );
        let changes_text: Vec<String> = changes.iter().map(plan::canonical).collect();
        let parts: Vec<&[u8]> =
            [&subject].into_iter().chain(&changes_text).map(String::as_bytes).collect();
        let id = keyed_digest(self.digest_key()?, &parts)?[..16].to_owned();

        let plan = Plan::new(self.kind, &id, action, changes, forced);
        self.set_status("plan", plan.to_status());
        self.plan = Some(plan);
        let fields = status::field_list(self.kind, changes.iter().map(|change| &change.path));
        self.condition(
            "UpToDate",
            "False",
            &format!("Needs{action}"),
            &format!("Differs in {fields}"),
        );
        Ok(id)
    }

    pub(super) fn is_approved(&self, id: &str) -> bool {
        self.resource.annotation(annotation::APPROVED_PLAN).map(str::trim) == Some(id)
    }

    pub(super) fn await_approval(&mut self, why: &str, id: &str) -> Next {
        self.stall(&format!(
            "{why}, and that waits for approval. Review status.plan, then annotate with {}={id}",
            annotation::APPROVED_PLAN
        ))
    }

    // A misspelt value must not pass for the lenient default.
    pub(super) fn all_changes_wait(&self) -> Flow<bool> {
        match self.resource.annotation(annotation::APPROVAL) {
            None | Some("Replacements") => Ok(false),
            Some("All") => Ok(true),
            Some(_) => {
                fail(format!("the annotation {} must be All or Replacements", annotation::APPROVAL))
            }
        }
    }

    pub(super) fn replacement(&self) -> Flow<Replacement> {
        match self.resource.annotation(annotation::REPLACEMENT) {
            None | Some("OnApproval") => Ok(Replacement::OnApproval),
            Some("DeleteFirst") => Ok(Replacement::DeleteFirst),
            Some("CreateFirst") => Ok(Replacement::CreateFirst),
            Some(_) => fail(format!(
                "the annotation {} must be OnApproval, DeleteFirst or CreateFirst",
                annotation::REPLACEMENT
            )),
        }
    }
}
