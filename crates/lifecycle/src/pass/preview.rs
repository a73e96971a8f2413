//! A pass that stops short of its first apply, and says what that would have been.

use super::{Halt, Known, Pass};
use crate::{Action, Effect, Next, Plan, Resource, status::condition};

pub enum Previewing {
    /// Never an apply. The driver only pretends to carry out any other write.
    Ask(Effect),
    /// The pass has only put the resource in order, and another would follow at once.
    Again(Resource),
    Done(Preview),
}

pub struct Preview {
    /// `None` where nothing would change.
    pub plan: Option<Plan>,
    /// Why the controller would do nothing for now.
    pub held: Option<String>,
    pub error: Option<String>,
    /// As the pass would leave it.
    pub resource: Resource,
}

/// Takes the place of [`step`](super::step).
pub fn preview(known: &Known) -> Previewing {
    let mut pass = Pass { previewing: true, ..Pass::new(known) };
    let end = pass.run();
    let mut json = pass.resource.json().clone();
    json["status"] = pass.status.take().unwrap_or_default();
    let resource = Resource::from(json);
    let unless_true = |kind: &str| {
        let condition =
            Some(condition(resource.status(), kind)).filter(|found| found["status"] != "True")?;
        // Nothing has failed yet.
        let prefixes = ["create failed: ", "update failed: ", "refused: "];
        Some(
            prefixes
                .iter()
                .fold(condition["message"].as_str()?, |text, prefix| {
                    text.trim_start_matches(prefix)
                })
                .to_owned(),
        )
    };
    let (mut plan, mut held, mut error) = (pass.plan, None, None);
    match end {
        Err(Halt::Ask(effect)) => return Previewing::Ask(*effect),
        Err(Halt::Fail(message)) => error = Some(message),
        Err(Halt::Conflict | Halt::Busy) => error = Some("it changed meanwhile; try again".into()),
        // Only a delete comes without a plan of its own.
        Err(Halt::Previewed) => {
            plan.get_or_insert(Plan {
                id: String::new(),
                action: Action::Delete,
                changes: Vec::new(),
            });
        }
        Ok(Next::After(_)) => return Previewing::Again(resource),
        Ok(Next::Never) => held = unless_true("Synced"),
        Ok(_) if plan.is_some() => {
            held = unless_true("Synced").or(Some(
                "managementPolicies does not allow Update, so this is only reported".into(),
            ));
        }
        Ok(_) => {
            error = unless_true("Synced")
                .or_else(|| unless_true("UpToDate").filter(|_| !resource.is_deleted()))
        }
    }
    Previewing::Done(Preview { plan, held, error, resource })
}
