//! An unfinished create whose object is not found. It is written off once that absence is confirmed,
//! and waits for a person where it cannot be.

use jiff::SignedDuration;

use super::{
    lookup::{Finder, Lookup},
    search::{Searched, parents},
};
use crate::{
    desired::Inputs,
    halt::{Failure, Halt, Lag, Problem, Step},
    ledger::Ledger,
    outcome::Notice,
    pass::Pass,
    record::{CONSISTENCY_GRACE, Create, Denials, Doubt, Silence, Standing},
    resource::annotation,
    status::whole_seconds,
    world::World,
};

/// Counts one more search that found nothing, and returns how the pass ends.
pub async fn halt(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
    standing: &Standing,
    searched: Searched,
) -> Result<Halt, Halt> {
    let grace = grace(pass, &Finder { record: &ledger.record, inputs }, &searched).await?;
    let (token, error) =
        (standing.token().map(str::to_owned), ledger.record.aftermath.error.clone());
    let failure = |problem| Halt::Failed(Failure { step: Some(Step::Initialize), problem });
    let (Some(grace), Some(started)) = (grace, pass.resource().time(annotation::CREATE_PENDING))
    else {
        let (listing, bearer) = match searched {
            Searched::Unknown(problem) => (problem.map(Box::new), None),
            Searched::Unidentified(name) => (None, Some(name)),
            Searched::Found(_) | Searched::Silent(_) => (None, None),
        };
        return Ok(failure(Problem::Unfinished { token, error, listing, bearer }));
    };

    let (now, record) = (pass.world.now(), &mut ledger.record);
    let earlier = record.aftermath.silence.filter(|silence| silence.create == started);
    let mut silence = earlier.unwrap_or(Silence { create: started, since: now, denials: None });
    let remaining = grace - pass.began.duration_since(silence.since);
    if !remaining.is_positive() {
        silence.denials = Some(Denials::count(silence.denials, pass.began, now));
    }
    let needed = pass.subject.options.absence_reads;
    let is_confirmed = silence.denials.is_some_and(|denials| denials.reads >= needed);
    record.aftermath.silence = (!is_confirmed).then_some(silence);
    if is_confirmed {
        // The doubt stays, so that an object that shows even later is still taken, or reported as a twin.
        let ended = whole_seconds(silence.since).max(started);
        record.create = Create::failed(started, ended, Some(Doubt { token: token.clone() }));
        record.restore_deposed();
    }
    // No record may exist without the finalizer that removes it.
    pass.annotate(&[]).await?;
    ledger.save(pass).await?;
    if !is_confirmed {
        let remaining = remaining.try_into().unwrap_or_default();
        return Ok(failure(Problem::Searching { error, remaining }));
    }
    pass.notices.push(Notice::WrittenOff { token });
    Ok(failure(Problem::Lagging(Lag::WrittenOff)))
}

/// How long an object of the create could go unseen, if its absence has been looked into at all.
async fn grace(
    pass: &mut Pass<'_, impl World>,
    finder: &Finder<'_>,
    searched: &Searched,
) -> Result<Option<SignedDuration>, Halt> {
    let (kind, resource, record) = (pass.kind(), pass.resource(), finder.record);
    let spec = &finder.inputs.desired.initial;
    let is_named = !kind.rules.external_name.unverified
        && finder.destination(kind, resource).is_some()
        && finder.may_have_made_it(kind, resource);
    Ok(match searched {
        // The step that failed may be the one that adds the token.
        Searched::Silent(_) if record.aftermath.was_accepted => None,
        Searched::Silent(lag) if record.aftermath.parents == parents(kind, spec) => Some(*lag),
        Searched::Unknown(_) if is_named => {
            matches!(finder.as_desired(pass).await?, Lookup::Absent).then_some(CONSISTENCY_GRACE)
        }
        _ => None,
    })
}
