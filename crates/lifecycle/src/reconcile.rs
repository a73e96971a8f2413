//! One pass: the stages in their order.

use std::ops::ControlFlow::{self, Break, Continue};

use jetbridge_value::Instance;

use crate::{
    baseline::Baseline,
    compare::{Comparison, compare},
    connection,
    decide::{Decision, Operation, Situation, decide},
    dependants,
    desired::{Inputs, with_required},
    drift::note_left,
    execute::{Execution, execute, remember},
    halt::{Halt, Halting, Step},
    inputs,
    ledger::Ledger,
    observe::{self, Observation, observe, twins},
    offer::offer,
    origin,
    outcome::{Absence, Drift, End, Findings, Outcome, Readiness},
    pass::{Pass, Subject},
    probation,
    record::Stored,
    resume, succession, unsent,
    world::{Applier, Fault, World},
};

/// What the stages before the decision have come to.
pub(crate) struct Assessment {
    pub inputs: Inputs,
    pub ledger: Ledger,
    pub comparison: Comparison,
}

/// Brings the cloud one step nearer to the resource.
///
/// Dropping the future is safe, but only as a crash is: an apply under way loses its result.
pub async fn reconcile(world: &mut impl Applier, subject: &Subject) -> Outcome {
    let (mut pass, mut findings) = (Pass::new(world, subject), Findings::default());
    let end = run(&mut pass, &mut findings).await;
    pass.conclude(findings, end)
}

async fn run(pass: &mut Pass<'_, impl Applier>, findings: &mut Findings) -> Result<End, Halt> {
    let Assessment { inputs, mut ledger, comparison } = match assess(pass, findings).await? {
        Continue(assessment) => assessment,
        Break(end) => return Ok(end),
    };
    let end =
        act(pass, findings, &inputs, &mut ledger, &comparison).await.during(comparison.step());
    note_provenance(findings, &ledger);
    end
}

async fn act(
    pass: &mut Pass<'_, impl Applier>,
    findings: &mut Findings,
    inputs: &Inputs,
    ledger: &mut Ledger,
    comparison: &Comparison,
) -> Result<End, Halt> {
    let decision = decision(pass, inputs, ledger, comparison)?;
    offer(pass, ledger, findings, &decision).await?;
    remember(pass, ledger, inputs, comparison).await?;
    match decision {
        Decision::Keep => Ok(settled(pass, ledger, findings)),
        Decision::Hold(hold) => Ok(End::Held(hold)),
        Decision::Change(operation) => {
            // A successor gets the first values that this comparison has needed.
            if let (Operation::Replace { .. }, Comparison::Present { supplement, .. }) =
                (&operation, comparison)
            {
                origin::note_needed(&mut ledger.record, &supplement.kept);
            }
            execute(&mut Execution { pass, ledger, inputs, findings }, operation).await
        }
    }
}

fn note_provenance(findings: &mut Findings, Ledger { record, manager, .. }: &Ledger) {
    findings.manager = manager.clone();
    findings.provenance = record.object.stored().map(|_| record.provenance);
}

/// Reads and plans a new object at once, so that one status can say both Ready and UpToDate.
///
/// Any other finding leaves `created` as it is: the cloud may lag, and a usual pass follows shortly.
/// With no apply in it, the future may be dropped at any time.
pub async fn check(world: &mut impl World, subject: &Subject, created: &mut Outcome) {
    let (mut pass, mut findings) = (Pass::new(world, subject), Findings::default());
    let Ok(Continue(Assessment { inputs, mut ledger, comparison })) =
        assess(&mut pass, &mut findings).await
    else {
        return;
    };
    if let Ok(Decision::Keep) = decision(&pass, &inputs, &ledger, &comparison)
        && remember(&mut pass, &mut ledger, &inputs, &comparison).await.is_ok()
        && let end @ End::Settled(Some(_)) = settled(&pass, &ledger, &findings)
    {
        created.notices.append(&mut pass.notices);
        created.mask.append(&mut pass.mask);
        created.findings = findings;
        created.end = end;
    }
}

/// Runs the stages that change nothing in the cloud, and notes in `findings` what each has shown.
pub(crate) async fn assess(
    pass: &mut Pass<'_, impl World>,
    findings: &mut Findings,
) -> Result<ControlFlow<End, Assessment>, Halt> {
    let (inputs, mut ledger) = match inputs::gather(pass, findings).await? {
        Continue(gathered) => gathered,
        Break(end) => return Ok(Break(end)),
    };
    findings.unheeded.clone_from(&ledger.references.unheeded);
    if let Break(end) = resume::judge(pass, &mut ledger, &inputs).await.during(Step::Initialize)? {
        return Ok(Break(end));
    }
    let previous = ledger.record.object.stored().cloned();
    let mut observation = observe(pass, &mut ledger, &inputs).await.during(Step::Observe)?;
    note_provenance(findings, &ledger);
    twins::look(pass, &mut ledger, &inputs).await.during(Step::Observe)?;
    if let Observation::Absent(Absence::Vanished) = observation {
        findings.drift = Some(Drift::Absent(None));
    }
    match &mut observation {
        Observation::Absent(Absence::NotFound(_) | Absence::Unnamed) => {
            findings.readiness = Some(Readiness::Absent)
        }
        _ if pass.resource().is_deleted() => findings.readiness = Some(Readiness::Deleting),
        Observation::Absent(_) if inputs.policies.create && ledger.manager.is_none() => {
            findings.readiness = Some(Readiness::Creating)
        }
        Observation::Absent(_) => findings.readiness = Some(Readiness::Absent),
        Observation::Present(object) => {
            findings.setback = probation::setback(pass.kind(), &ledger.record, &object.state);
            let previous = previous.as_ref();
            make_ready(pass, &mut ledger, &inputs, findings, object, previous)
                .await
                .during(Step::Observe)?
        }
    }
    let mut comparison = compare(pass, &ledger.record, &inputs, observation).await?;
    findings.drift = comparison.drift().or(findings.drift.take());
    probation::review(pass, &mut ledger, &comparison, findings).await.during(Step::Observe)?;
    succession::review(pass, &mut ledger, &comparison).await.during(Step::Observe)?;
    note_left(pass, &ledger, &inputs, &comparison, previous.as_ref(), findings);
    dependants::forecast(pass, &mut ledger, &inputs, &comparison).await.during(Step::Observe)?;
    dependants::review(pass, &mut ledger, &inputs, &mut comparison, findings)
        .await
        .during(Step::Observe)?;
    let comparison = unsent::review(pass, &mut ledger, &inputs, comparison, findings).await?;
    Ok(Continue(Assessment { inputs, ledger, comparison }))
}

/// Readiness never waits for the plan. An adopted state is completed only from a spec that is valid.
async fn make_ready(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
    findings: &mut Findings,
    object: &mut Instance,
    previous: Option<&Stored>,
) -> Result<(), Halt> {
    let (kind, Inputs { policies, desired, facts, .. }) = (pass.kind(), inputs);
    let fills = ledger.record.object.needs_fill() && policies.writes();
    if !fills {
        origin::refresh(pass, &mut ledger.record, inputs, &object.state, previous).await?;
        ledger.save(pass).await?;
    }
    connection::publish(pass.world, kind, facts, &object.state, &ledger.record, findings).await?;
    if fills || policies.update {
        let config = with_required(kind, desired.given(kind, &object.state), &object.state);
        match (
            pass.world.validate(&config).await,
            origin::without_written(kind, &ledger.record, &config),
        ) {
            // The comparison will find out which of our values is in the way.
            (Err(Fault::Refused(_)), Some(own)) => pass.world.validate(&own).await?,
            (validated, _) => validated?,
        }
    }
    if fills {
        *object = observe::complete(pass, ledger, inputs, object.clone()).await?;
        connection::publish(pass.world, kind, facts, &object.state, &ledger.record, findings)
            .await?;
    }
    Ok(())
}

pub(crate) fn decision<'a>(
    pass: &Pass<'_, impl World>,
    inputs: &Inputs,
    ledger: &Ledger,
    comparison: &'a Comparison,
) -> Result<Decision<'a>, Halt> {
    let (kind, resource, record) = (pass.kind(), pass.resource(), &ledger.record);
    let (manager, heir) = (ledger.manager.as_ref(), ledger.heir.as_deref());
    let users = ledger.users.as_ref();
    let situation =
        Situation { kind, resource, record, manager, heir, users, inputs, now: pass.began };
    decide(&situation, comparison).during(comparison.step())
}

fn settled(pass: &Pass<'_, impl World>, ledger: &Ledger, findings: &Findings) -> End {
    End::Settled(match findings.drift {
        Some(Drift::Unknown(_)) => None,
        _ => Baseline::of(&ledger.record, pass.resource()),
    })
}
