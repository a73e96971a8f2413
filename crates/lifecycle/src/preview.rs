//! Passes that stop after a stage. Their world cannot apply, and writes only to memory.

use std::ops::ControlFlow::{Break, Continue};

use serde_json::{Value as Json, json};

use crate::{
    compare::{Comparison, Creation},
    decide::{Decision, Operation},
    halt::Halt,
    inputs, naming,
    observe::{Observation, observe},
    outcome::{Absence, Drift, End, Findings, Hold, Notice, Outcome},
    pass::{Pass, Subject},
    plan::{Action, Plan},
    policy::Policies,
    reconcile::{Assessment, assess, decision},
    record::Provenance,
    report::{PAUSED, Wording, report, shown_state},
    resource::{Resource, annotation},
    world::{Found, World, Writer},
};

pub struct Preview {
    /// `None` where nothing would change.
    pub plan: Option<Plan>,
    /// Why the controller would do nothing for now.
    pub held: Option<String>,
    pub error: Option<String>,
    /// How the object would be come by, if there is no record of it.
    pub adoption: Option<Provenance>,
    /// The resource as the pass would leave it.
    pub resource: Resource,
}

/// Stops after the decision, and says what it is.
pub async fn preview(world: &mut impl World, subject: &Subject) -> Preview {
    let mut outcome = foresee(world, subject).await;
    // The controller would clear the status, and go on at once.
    if matches!(outcome.end, End::Repointed)
        && world.patch(json!({"status": {"atProvider": null}}), Writer::Controller).await.is_ok()
    {
        outcome = foresee(world, subject).await;
    }
    let mut json = world.resource().json().clone();
    json["status"] = report(&outcome, world.resource(), world.now()).status.unwrap_or_default();

    let wording = Wording { kind: &subject.kind, resource: world.resource(), mask: &outcome.mask };
    let plan = match (&outcome.findings.drift, &outcome.end) {
        (Some(drift), _) if drift.plan().is_some() => drift.plan().cloned(),
        // Only a delete comes without a plan, since it needs no approval.
        (_, End::Changed) => {
            Some(Plan { id: String::new(), action: Action::Delete, changes: Vec::new() })
        }
        _ => None,
    };
    let (mut held, mut error) = (None, None);
    match (&outcome.end, &outcome.findings.drift) {
        (End::Halted(halt), _) => error = Some(wording.halt(halt)),
        (End::Paused, _) => held = Some(PAUSED.to_owned()),
        (End::Held(Hold::Finalizer(_)), _) => {}
        (End::Held(hold @ Hold::Heir(_)), _) => held = Some(wording.hold(hold)),
        (End::Held(hold @ Hold::Missing(Absence::NotFound(_) | Absence::Unnamed)), _) => {
            error = Some(wording.hold(hold))
        }
        (End::Held(hold), _) if plan.is_some() => held = Some(wording.hold(hold)),
        (End::Held(hold), _) => error = Some(wording.hold(hold)),
        (End::Settled(_), Some(Drift::Planned(_))) => {
            held = Some("managementPolicies does not allow Update, so this is only reported".into())
        }
        (End::Settled(_), Some(Drift::Unsent(paths, plan))) => {
            held = Some(wording.unsent(paths, plan.as_ref()))
        }
        (End::Settled(_), Some(Drift::Unknown(problem))) => error = Some(wording.problem(problem)),
        (End::Settled(_) | End::Changed | End::Released | End::Ignored | End::Repointed, _) => {}
    }
    let adoption = outcome.notices.iter().find_map(|notice| match notice {
        Notice::Adopted(_, provenance) => Some(*provenance),
        _ => None,
    });
    Preview { plan, held, error, adoption, resource: json.into() }
}

/// Ends as the pass would if its change went well.
async fn foresee(world: &mut impl World, subject: &Subject) -> Outcome {
    let (mut pass, mut findings) = (Pass::new(world, subject), Findings::default());
    let end = async {
        let Assessment { inputs, ledger, comparison } =
            match assess(&mut pass, &mut findings).await? {
                Continue(assessment) => assessment,
                Break(end) => return Ok(end),
            };
        if let Comparison::Absent { creation, .. } = &comparison {
            // The resources that refer to this one take their values from it.
            findings.state = Some(creation.foreseen_state(&subject.kind));
            let plan = creation.show(&mut pass, &ledger.record, &inputs.desired).await?;
            findings.drift = Some(Drift::Planned(plan));
        }
        Ok(match decision(&pass, &inputs, &ledger, &comparison)? {
            Decision::Keep | Decision::Change(Operation::LetDeposedGo) => End::Settled(None),
            Decision::Hold(hold) => End::Held(hold),
            Decision::Change(Operation::Delete(None))
                if ledger.record.replacement.deposed().is_none() =>
            {
                End::Released
            }
            Decision::Change(Operation::LetGo(_)) => End::Released,
            Decision::Change(Operation::Create(_)) => {
                // The resources that refer to this one need not wait for a name that its author chose.
                let name = naming::chosen_name(&subject.kind, pass.resource());
                pass.annotate(&[(annotation::EXTERNAL_NAME, name)]).await?;
                End::Changed
            }
            Decision::Change(Operation::Replace { object, .. }) => {
                Creation::plan_successor(&mut pass, &ledger.record, &inputs, object).await?;
                End::Changed
            }
            Decision::Change(_) => End::Changed,
        })
    };
    let end: Result<End, Halt> = end.await;
    pass.conclude(findings, end)
}

/// Stops after the observation, and returns the object as `status.atProvider` would show it.
pub async fn locate(world: &mut impl World, subject: &Subject) -> Result<Json, String> {
    let mut pass = Pass::new(world, subject);
    let observation = match inputs::gather(&mut pass, &mut Findings::default()).await {
        Ok(Continue((inputs, mut ledger))) => observe(&mut pass, &mut ledger, &inputs).await,
        Ok(Break(_)) => {
            return Err("the resource is paused, deleted or about to lose its record".into());
        }
        Err(halt) => Err(halt),
    };
    let wording = Wording { kind: &subject.kind, resource: pass.resource(), mask: &pass.mask };
    match observation {
        Ok(Observation::Present(object)) => Ok(shown_state(&subject.kind, &object.state)),
        Ok(Observation::Absent(absence)) => Err(wording.hold(&Hold::Missing(absence))),
        Err(halt) => Err(wording.halt(&halt)),
    }
}

impl Found {
    /// A preview need not wait for a resource whose status has the plan to create it.
    pub fn in_preview(resource: Resource) -> Self {
        let may_create = matches!(Policies::of(&resource, true), Ok(Some(may)) if may.create);
        match resource.status()["plan"]["action"] == json!(Action::Create) && may_create {
            true => Self::Planned(resource),
            false => Self::Existing(resource),
        }
    }
}
