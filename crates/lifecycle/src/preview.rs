//! Passes that stop after a stage. Their world cannot apply, and writes only to memory.

use std::{
    collections::BTreeSet,
    ops::ControlFlow::{Break, Continue},
};

use serde_json::{Value as Json, json};

use crate::{
    compare::{Comparison, Creation, Fit, compare},
    decide::{Decision, Operation},
    dependant::Dependants,
    dependants,
    desired::Inputs,
    halt::{Halt, Halting},
    inputs,
    ledger::Ledger,
    naming,
    observe::{Observation, observe},
    outcome::{Absence, Drift, End, Findings, Hold, Notice, Outcome},
    pass::{Pass, Subject},
    plan::{Action, Plan},
    policy::Policies,
    reconcile::{Assessment, assess, decision},
    record::{Outline, Provenance},
    report::{PAUSED, Wording, report, shown_state, unheeded},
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
    /// Its record by then.
    pub record: Option<Vec<u8>>,
    /// Why some of its references have no effect.
    pub unheeded: Option<String>,
    /// Describes the targets whose planned successors the plan takes its values from.
    pub follows: Vec<String>,
    pub dependants: Option<Dependants>,
    pub successor: Option<Successor>,
}

/// A resource whose object is to make way for another.
#[derive(Clone)]
pub struct Successor {
    pub now: Resource,
    /// It shows as much of the new object as is known beforehand.
    pub then: Resource,
}

/// What only a preview works out.
#[derive(Default)]
struct Foresight {
    follows: Vec<String>,
    successor: Option<Outline>,
}

/// Stops after the decision, and says what it is.
pub async fn preview(world: &mut impl World, subject: &Subject) -> Preview {
    let mut foresight = Foresight::default();
    let mut outcome = foresee(world, subject, &mut foresight).await;
    // The controller would clear the status, and go on at once.
    if matches!(outcome.end, End::Repointed)
        && world.patch(json!({"status": {"atProvider": null}}), Writer::Controller).await.is_ok()
    {
        outcome = foresee(world, subject, &mut foresight).await;
    }
    let mut json = world.resource().json().clone();
    json["status"] = report(&outcome, world.resource(), world.now()).status.unwrap_or_default();

    let record = world.load().await.ok().flatten();
    let successor = foresight.successor.map(|Outline { external_name, shown }| {
        // A vanished object's values are only in the status from before.
        let is_absent = json["status"]["plan"]["action"] == json!(Action::Create);
        let now = if is_absent { world.resource().clone() } else { json.clone().into() };
        let mut then = json.clone();
        then["metadata"]["annotations"][annotation::EXTERNAL_NAME] = external_name.into();
        then["status"]["atProvider"] = shown;
        Successor { now, then: then.into() }
    });

    let wording = Wording { kind: &subject.kind, resource: world.resource(), mask: &outcome.mask };
    // That plan only stands for the delete of the old object.
    let is_in_use = matches!(outcome.findings.drift, Some(Drift::InUse(_)));
    let plan = match (&outcome.findings.drift, &outcome.end) {
        (Some(drift), _) if drift.plan().is_some() && !is_in_use => drift.plan().cloned(),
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
        (End::Held(hold @ (Hold::Heir(_) | Hold::Dependants { .. })), _) => {
            held = Some(wording.hold(hold))
        }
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
    let unheeded = unheeded(&outcome.findings.unheeded);
    let (dependants, follows) = (outcome.findings.dependants, foresight.follows);
    let resource = json.into();
    Preview {
        plan,
        held,
        error,
        adoption,
        resource,
        record,
        unheeded,
        follows,
        dependants,
        successor,
    }
}

/// Ends as the pass would if its change went well.
async fn foresee(world: &mut impl World, subject: &Subject, foresight: &mut Foresight) -> Outcome {
    let (mut pass, mut findings) = (Pass::new(world, subject), Findings::default());
    let end = async {
        let mut assessment = match assess(&mut pass, &mut findings).await? {
            Continue(assessment) => assessment,
            Break(end) => return Ok(end),
        };
        foresight.follows = follow(&mut pass, &mut assessment, &mut findings).await?;
        let Assessment { inputs, ledger, comparison } = assessment;
        foresight.successor = successor(&mut pass, &ledger, &inputs, &comparison).await?;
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

/// Compares again, with the values that planned successors would give. Returns their descriptions.
async fn follow(
    pass: &mut Pass<'_, impl World>,
    Assessment { inputs, ledger, comparison }: &mut Assessment,
    findings: &mut Findings,
) -> Result<Vec<String>, Halt> {
    let upcoming = ledger.references.upcoming.iter().filter(|one| one.foreseen.is_some());
    let targets: BTreeSet<String> = upcoming.clone().flat_map(|one| one.foreseen.clone()).collect();
    let observation = match comparison {
        _ if targets.is_empty() => return Ok(Vec::new()),
        Comparison::Present { object, .. } => Observation::Present(object.clone()),
        Comparison::Absent { .. } => Observation::Absent(Absence::NeverMade),
        Comparison::Unwanted(_) | Comparison::Missing { .. } => return Ok(Vec::new()),
    };
    let spec = ledger.references.spec_after(upcoming);
    *inputs = inputs::of_spec(pass, &ledger.record, inputs.policies, &spec).await?;
    *comparison = compare(pass, &ledger.record, inputs, observation).await?;
    findings.drift = comparison.drift();
    dependants::review(pass, ledger, inputs, comparison, findings).await?;
    Ok(targets.into_iter().collect())
}

/// The object that is to take the place of one that is replaced or has vanished.
async fn successor(
    pass: &mut Pass<'_, impl World>,
    Ledger { record, manager, .. }: &Ledger,
    inputs: &Inputs,
    comparison: &Comparison,
) -> Result<Option<Outline>, Halt> {
    let (kind, resource) = (pass.kind(), pass.resource().clone());
    let outline = |creation: &Creation| dependants::foreseen(kind, &resource, inputs, creation);
    Ok(match comparison {
        _ if manager.is_some() => None,
        Comparison::Absent { creation, .. } if record.holds_object() => Some(outline(creation)),
        Comparison::Present { fit, .. } if matches!(**fit, Fit::NeedsReplacement { .. }) => {
            let creation = Creation::plan(pass, record, inputs).await.tolerated()?;
            creation.ok().as_ref().map(outline)
        }
        _ => None,
    })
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
