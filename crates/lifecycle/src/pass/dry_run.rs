//! What a spec that may not write is checked for.

use jetbridge_model::Property;
use jetbridge_value::{Diagnostic, Instance};

use super::{Flow, Pass, desired::Desired, fail};
use crate::{Effect, Fault};

impl Pass<'_> {
    /// Whether the spec says more than where the object is, and all that a create requires.
    pub(super) fn is_whole(&self, desired: &Desired) -> bool {
        let is_set = |property: &Property| !desired.initial.get(&property.name).is_null();
        let arguments = self.kind.layout.properties.iter().filter(|property| property.in_spec);
        arguments.clone().all(|property| is_set(property) || !property.required)
            && arguments.clone().any(|property| is_set(property) && !property.identifier)
    }

    /// Fails only for what the spec says. It is free to leave things out.
    pub(super) fn validate_given(&mut self, observed: &Instance, desired: &Desired) -> Flow<()> {
        if !self.is_whole(desired) {
            return Ok(());
        }
        let config = self.with_write_only_versions(&desired.initial, &observed.state)?.0;
        let config = self.with_required(config, &observed.state);
        let problems = match self.outcome(|| Effect::Validate(config))? {
            Ok(_) => return Ok(()),
            Err(Fault::Refused(problems)) => problems,
            Err(fault) => return Err(self.halt(fault)),
        };
        let is_given = |problem: &&Diagnostic| {
            problem.path.root().is_some_and(|root| !desired.initial.get(root).is_null())
        };
        let given: Vec<Diagnostic> = problems.iter().filter(is_given).cloned().collect();
        if given.is_empty() { Ok(()) } else { fail(self.explain(&given)) }
    }
}
