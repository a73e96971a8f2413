//! A dependant works out what following a target would take, and leaves that in its record.

use std::collections::BTreeMap;

use jetbridge_value::{Instance, Path};

use crate::{
    compare::{Comparison, Fit, material},
    desired::Inputs,
    halt::{Halt, Halting},
    inputs,
    ledger::Ledger,
    pass::Pass,
    record::Forecast,
    resolution::Upcoming,
    world::World,
};

/// Plans once for each argument that has a value from a target that is about to be replaced.
pub async fn forecast(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
    comparison: &Comparison,
) -> Result<(), Halt> {
    let Comparison::Present { object, fit, .. } = comparison else { return Ok(()) };
    if ledger.references.upcoming.is_empty() || !inputs.policies.update {
        return Ok(());
    }
    let mut by_argument: BTreeMap<&str, Vec<&Upcoming>> = BTreeMap::new();
    for upcoming in &ledger.references.upcoming {
        if let Some(link) = ledger.record.all_links().get(upcoming.link) {
            by_argument.entry(&link.argument).or_default().push(upcoming);
        }
    }
    let is_outdated = matches!(**fit, Fit::NeedsReplacement { .. });
    let mut forecasts = BTreeMap::new();
    for (argument, upcoming) in by_argument {
        let trial = Trial { ledger, inputs, object, argument, is_outdated };
        let forecast = trial.run(pass, &upcoming).await.tolerated()?.ok();
        forecasts.extend(upcoming.iter().map(|one| (one.link, forecast)));
    }
    for (at, link) in ledger.record.links.iter_mut().flat_map(|links| &mut links.all).enumerate() {
        link.forecast = forecasts.remove(&at).unwrap_or(link.forecast);
    }
    ledger.save(pass).await
}

struct Trial<'a> {
    ledger: &'a Ledger,
    inputs: &'a Inputs,
    object: &'a Instance,
    argument: &'a str,
    /// The object needs a replacement as it is.
    is_outdated: bool,
}

impl Trial<'_> {
    async fn run(
        &self,
        pass: &mut Pass<'_, impl World>,
        upcoming: &[&Upcoming],
    ) -> Result<Forecast, Halt> {
        let Ledger { record, references, .. } = self.ledger;
        let spec = references.spec_after(upcoming.iter().copied());
        let inputs = inputs::of_spec(pass, record, self.inputs.policies, &spec).await?;
        let difference = material(pass, record, &inputs, self.object).await?;
        let is_own = |path: &Path| path.root() == Some(self.argument);
        Ok(if difference.forced.iter().any(|path| is_own(path) || !self.is_outdated) {
            Forecast::Replace
        } else if difference.changes.iter().any(|change| is_own(&change.path)) {
            Forecast::Update
        } else {
            Forecast::Ignored
        })
    }
}
