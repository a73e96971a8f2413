//! Asking the cloud for the objects that bear the token of a create.

use jetbridge_model::Kind;
use jetbridge_value::{Instance, Path, Value};
use jiff::SignedDuration;

use super::lookup::{Finder, Lookup};
use crate::{
    halt::{Halt, Halting, Problem},
    naming,
    pass::Pass,
    record::CONSISTENCY_GRACE,
    tags::TOKEN,
    world::{Fault, World},
};

pub enum Searched {
    /// There is at least one, and each has just been read.
    Found(Vec<Instance>),
    /// There is none, and any that is older than this would have shown.
    Silent(SignedDuration),
    /// The search names this, and no object of the kind can be read by it.
    Unidentified(String),
    /// Nothing was learned, perhaps because the search was refused.
    Unknown(Option<Problem>),
}

/// Searches in `region`, or else in the spec's.
pub async fn search(
    pass: &mut Pass<'_, impl World>,
    finder: &Finder<'_>,
    token: Option<&str>,
    region: Option<&str>,
) -> Result<Searched, Halt> {
    let (kind, rules) = (pass.kind(), &pass.kind().rules.lifecycle);
    let (Some(token), Some(tags)) = (token, &rules.tags) else {
        return Ok(Searched::Unknown(None));
    };
    let mut beside = finder.inputs.desired.initial.clone().without_unknowns();
    if let Some((rule, region)) = rules.region.as_ref().zip(region) {
        beside.insert(&rule.argument, region.into());
    }
    let path = Path::of(tags).join(TOKEN);
    match kind.list_arguments(&beside) {
        Some(Ok(arguments)) => by_listing(pass, finder, &arguments, &path, token).await,
        _ => by_tag_search(pass, finder, &beside, &path, token).await,
    }
}

async fn by_listing(
    pass: &mut Pass<'_, impl World>,
    finder: &Finder<'_>,
    arguments: &Value,
    path: &Path,
    token: &str,
) -> Result<Searched, Halt> {
    let listed = match pass.world.search(arguments, path, &token.into()).await {
        Err(Fault::Refused(errors)) => return Ok(Searched::Unknown(Some(Problem::Quoted(errors)))),
        listed => listed?,
    };
    let mut found = Vec::new();
    for one in &listed {
        found.extend(finder.as_listed(pass, one).await?);
    }
    Ok(match listed.first() {
        _ if !found.is_empty() => Searched::Found(found),
        Some(one) => Searched::Unidentified(one.state.get("id").to_text().unwrap_or_default()),
        None if pass.kind().rules.lifecycle.search_may_miss => Searched::Unknown(None),
        None => Searched::Silent(CONSISTENCY_GRACE),
    })
}

async fn by_tag_search(
    pass: &mut Pass<'_, impl World>,
    finder: &Finder<'_>,
    beside: &Value,
    path: &Path,
    token: &str,
) -> Result<Searched, Halt> {
    let (region, rules) = (naming::region(pass.kind(), beside), &pass.kind().rules.lifecycle);
    let hits = match pass.world.search_tags(region.as_deref(), TOKEN, token).await {
        Err(Fault::Refused(errors)) => return Ok(Searched::Unknown(Some(Problem::Quoted(errors)))),
        hits => hits?,
    };
    let Some(hits) = hits else { return Ok(Searched::Unknown(None)) };
    let mut found = Vec::new();
    for hit in &hits {
        // The IDs are guesses, so a wrong one may fail in any way, and only the token shows the right one.
        for id in &hit.ids {
            if let Ok(Lookup::Found(object)) =
                finder.by_id(pass, id, beside.clone()).await.tolerated()?
                && object.state.at(path).as_str() == Some(token)
            {
                found.push(object);
                break;
            }
        }
    }
    let lag = rules.tag_search_lag.filter(|_| !rules.search_may_miss);
    Ok(match (hits.into_iter().next(), lag) {
        _ if !found.is_empty() => Searched::Found(found),
        (Some(hit), _) => Searched::Unidentified(hit.name),
        (None, Some(lag)) => {
            Searched::Silent(CONSISTENCY_GRACE.max(SignedDuration::from_secs(lag.into())))
        }
        (None, None) => Searched::Unknown(None),
    })
}

/// The arguments other than the region that confine a listing beside `config`, if there are any.
pub fn parents(kind: &Kind, config: &Value) -> Option<String> {
    let region = kind.rules.lifecycle.region.as_ref().map(|region| &region.argument);
    let arguments = kind.list_arguments(config)?.ok()?;
    let others = arguments.entries().filter(|(name, _)| Some(*name) != region);
    let texts: Vec<_> = others.map(|(_, value)| value.to_text()).collect();
    (!texts.is_empty()).then(|| serde_json::json!(texts).to_string())
}
