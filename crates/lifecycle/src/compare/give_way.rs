//! What the author wrote always wins: a value of ours that the plugin refuses beside it is dropped.

use std::collections::BTreeSet;

use jetbridge_value::Path;

use crate::halt::{Failure, Halt, Problem};

pub type Paths = BTreeSet<Path>;

/// One way to plan, which can be tried with fewer values of ours.
pub trait Attempt {
    type Plan;

    /// Plans without our values in the `refused` fields. It also says in which fields it had any,
    /// beginning with those that are worth least.
    async fn without(&mut self, refused: &Paths) -> (Result<Self::Plan, Halt>, Vec<Path>);
}

/// Plans with as many of our values as the plugin takes. If it refuses the author's alone, that is the error.
pub async fn give_way<A: Attempt>(mut attempt: A) -> Result<A::Plan, Halt> {
    let mut suspects = Vec::new();
    let mut plan = loop {
        match verdict(&mut attempt, &suspects.iter().cloned().collect()).await? {
            Ok(plan) => break plan,
            Err(ours) => suspects.extend(ours),
        }
    };
    if suspects.len() < 2 {
        return Ok(plan);
    }
    // Values that need each other could not be added back one by one, so a lone culprit is sought first.
    for path in &suspects {
        if let Ok(plan) = verdict(&mut attempt, &[path.clone()].into()).await? {
            return Ok(plan);
        }
    }
    let mut refused: Paths = suspects.iter().cloned().collect();
    for path in suspects.into_iter().rev() {
        refused.remove(&path);
        match verdict(&mut attempt, &refused).await? {
            Ok(wider) => plan = wider,
            Err(_) => refused.extend([path]),
        }
    }
    Ok(plan)
}

/// Returns the plan, or else our values in a configuration that the plugin refuses.
///
/// A plan may ask the cloud, and a passing error must not cost a value. So a refusal has to repeat.
async fn verdict<A: Attempt>(
    attempt: &mut A,
    refused: &Paths,
) -> Result<Result<A::Plan, Vec<Path>>, Halt> {
    let (first, ours) = match attempt.without(refused).await {
        (Err(halt), ours) if objections(&halt).is_some() && !ours.is_empty() => (halt, ours),
        (plan, _) => return plan.map(Ok),
    };
    match attempt.without(refused).await.0 {
        Err(second) if objections(&second) == objections(&first) => Ok(Err(ours)),
        plan => plan.map(Ok),
    }
}

fn objections(halt: &Halt) -> Option<BTreeSet<&str>> {
    let Halt::Failed(Failure { problem: Problem::Quoted(errors), .. }) = halt else { return None };
    Some(errors.iter().map(|error| error.message.as_str()).collect())
}
