//! The third stage: asking the plugin what it would take to bring the cloud to the spec. It writes nothing.

mod creation;
mod default_tags;
mod difference;
mod dry_run;
mod give_way;
mod material;

use jetbridge_value::{Instance, Path};

pub use self::{creation::Creation, difference::Difference, material::material};
use crate::{
    approval,
    desired::Inputs,
    halt::{Halt, Halting, Problem, Step},
    observe::Observation,
    origin::Supplement,
    outcome::{Absence, Drift},
    pass::Pass,
    plan::{Action, Plan},
    record::Record,
    world::World,
};

pub enum Comparison {
    /// The resource is deleted. Its object may be gone already.
    Unwanted(Option<Instance>),
    /// There is no object, and none may be created. The plan is that of a dry run.
    Missing {
        absence: Absence,
        plan: Result<Option<Plan>, Problem>,
    },
    /// There is no object yet. A plan is made for people to see only where a decision may need one.
    Absent {
        creation: Creation,
        plan: Option<Plan>,
    },
    Present {
        object: Instance,
        supplement: Supplement,
        fit: Box<Fit>,
    },
}

/// How an object fits its spec.
pub enum Fit {
    /// It may not be updated. The plan is that of a dry run.
    ReportOnly(Result<Option<Plan>, Problem>),
    Matches {
        /// The spec has these blocks empty, and the plugin sees no difference in them.
        unemptied: Vec<Path>,
        /// The plan to delete a deposed object, where a decision may need one.
        plan: Option<Plan>,
    },
    Differs {
        difference: Box<Difference>,
        plan: Plan,
    },
    NeedsReplacement {
        forced: Vec<Path>,
        plan: Plan,
    },
}

pub async fn compare(
    pass: &mut Pass<'_, impl World>,
    record: &Record,
    inputs: &Inputs,
    observation: Observation,
) -> Result<Comparison, Halt> {
    let is_deleted = pass.resource().is_deleted();
    match observation {
        Observation::Present(object) if is_deleted => Ok(Comparison::Unwanted(Some(object))),
        Observation::Present(object) => {
            let (fit, supplement) =
                fit(pass, record, inputs, &object).await.during(Step::Observe)?;
            Ok(Comparison::Present { object, supplement, fit: fit.into() })
        }
        Observation::Absent(Absence::NeverMade | Absence::Vanished) if is_deleted => {
            Ok(Comparison::Unwanted(None))
        }
        Observation::Absent(Absence::NeverMade | Absence::Vanished) if inputs.policies.create => {
            absent(pass, record, inputs).await.during(Step::Create)
        }
        Observation::Absent(absence) => {
            let plan = dry_run::create(pass, record, inputs).await.tolerated()?;
            Ok(Comparison::Missing { absence, plan })
        }
    }
}

async fn absent(
    pass: &mut Pass<'_, impl World>,
    record: &Record,
    inputs: &Inputs,
) -> Result<Comparison, Halt> {
    let creation = Creation::plan(pass, record, inputs).await?;
    let plan = match approval::create_waits(pass.resource(), record)? {
        true => Some(creation.show(pass, record, &inputs.desired).await?),
        false => None,
    };
    Ok(Comparison::Absent { creation, plan })
}

async fn fit(
    pass: &mut Pass<'_, impl World>,
    record: &Record,
    inputs: &Inputs,
    object: &Instance,
) -> Result<(Fit, Supplement), Halt> {
    if !inputs.policies.update {
        return Ok(match dry_run::update(pass, record, inputs, object).await.tolerated()? {
            Ok((plan, supplement)) => (Fit::ReportOnly(Ok(plan)), supplement),
            Err(problem) => (Fit::ReportOnly(Err(problem)), Supplement::default()),
        });
    }
    let difference = material(pass, record, inputs, object).await?;
    let supplement = difference.supplement.clone();
    let fit = if difference.changes.is_empty() {
        let unemptied = difference.unemptied(pass.kind(), pass.resource(), &inputs.desired);
        let plan = match approval::deposed_waits(record) {
            true => Some(pass.show(record, Action::Replace, &[], &[]).await?),
            false => None,
        };
        Fit::Matches { unemptied, plan }
    } else if difference.forced.is_empty() {
        let plan = pass.show(record, Action::Update, &difference.changes, &[]).await?;
        Fit::Differs { difference: difference.into(), plan }
    } else {
        let Difference { changes, forced, .. } = difference;
        let plan = pass.show(record, Action::Replace, &changes, &forced).await?;
        Fit::NeedsReplacement { forced, plan }
    };
    Ok((fit, supplement))
}

impl Comparison {
    /// What the status is to say of it, if anything.
    pub fn drift(&self) -> Option<Drift> {
        let planned = |plan: &Plan| Drift::Planned(plan.clone());
        match self {
            Self::Unwanted(_) => None,
            Self::Missing { plan: Ok(Some(plan)), .. } => Some(planned(plan)),
            Self::Missing { plan, .. } => Some(Drift::Absent(plan.clone().err())),
            Self::Absent { plan, .. } => Some(plan.as_ref().map_or(Drift::Absent(None), planned)),
            Self::Present { fit, .. } => Some(match &**fit {
                Fit::ReportOnly(Err(problem)) => Drift::Unknown(problem.clone()),
                Fit::ReportOnly(Ok(plan)) => plan.as_ref().map_or(Drift::None, planned),
                Fit::Matches { plan, .. } => plan.clone().map_or(Drift::None, Drift::Deposed),
                Fit::Differs { plan, .. } | Fit::NeedsReplacement { plan, .. } => planned(plan),
            }),
        }
    }

    /// The step that acts on it.
    pub fn step(&self) -> Step {
        match self {
            Self::Unwanted(_) => Step::Delete,
            Self::Missing { .. } | Self::Absent { .. } => Step::Create,
            Self::Present { .. } => Step::Update,
        }
    }
}
