//! Requests to the world, each with the type of its answer.

use jetbridge_model::{SecretName, Secrets, manifest};
use jetbridge_value::{Applied, Diagnostic, Instance, Planned, Value};
use serde_json::{Value as Json, json};

use super::{Flow, Halt, Pass, fail, report::HANDLED};
use crate::{Answer, Effect, FINALIZER, Fault, Outcome, Writer, redact::redact};

/// Takes the one answer that an effect can have.
macro_rules! answer {
    ($pass:expr, $effect:expr, $pattern:pat => $value:expr) => {
        match $pass.ask(|| $effect)? {
            $pattern => $value,
            _ => {
                return $crate::pass::fail(
                    "an effect got the answer of another; this is a bug in jetbridge",
                )
            }
        }
    };
}
pub(super) use answer;

impl<'a> Pass<'a> {
    pub(super) fn outcome(&mut self, effect: impl FnOnce() -> Effect) -> Flow<&'a Outcome> {
        self.outcomes.next().ok_or_else(|| Halt::Ask(Box::new(effect())))
    }

    pub(super) fn ask(&mut self, effect: impl FnOnce() -> Effect) -> Flow<&'a Answer> {
        self.outcome(effect)?.as_ref().map_err(|fault| self.halt(fault))
    }

    pub(super) fn halt(&self, fault: &Fault) -> Halt {
        match fault {
            Fault::Conflict => Halt::Conflict,
            Fault::Busy => Halt::Busy,
            Fault::Refused(diagnostics) => Halt::Fail(self.explain(diagnostics)),
            Fault::Failed(message) => Halt::Fail(self.redacted(message)),
        }
    }

    /// Runs a part whose failure the caller can live with.
    pub(super) fn attempt<T>(
        &mut self,
        part: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<Result<T, String>> {
        match part(self) {
            Err(Halt::Fail(message)) => Ok(Err(message)),
            other => other.map(Ok),
        }
    }

    pub(super) fn explain(&self, diagnostics: &[Diagnostic]) -> String {
        let line = |diagnostic: &Diagnostic| match diagnostic.path.is_empty() {
            true => self.redacted(&diagnostic.message),
            false => format!(
                "{}: {}",
                self.kind.spell(&diagnostic.path),
                self.redacted(&diagnostic.message)
            ),
        };
        let mut lines: Vec<String> = diagnostics.iter().map(line).collect();
        // Plugins report in no fixed order, which would rewrite the status at every try.
        lines.sort();
        lines.dedup();
        lines.join("; ")
    }

    pub(super) fn redacted(&self, text: &str) -> String {
        redact(text, self.secrets.iter().chain(&self.site.secrets))
    }

    /// Notes an object's secret values, to keep them out of messages.
    pub(super) fn hide(&mut self, object: &Value) {
        self.secrets.extend(
            manifest::secret_values(self.kind.block(), object).into_iter().map(|(_, _, text)| text),
        );
    }

    pub(super) fn read(&mut self, current: &Instance) -> Flow<Option<Instance>> {
        self.hide(&current.state);
        let read = answer!(self, Effect::Read(current.clone()), Answer::Instance(read) => read);
        self.hide(&read.state);
        Ok(read.exists().then(|| read.clone()))
    }

    pub(super) fn upgrade(&mut self, version: i64, json: &str) -> Flow<Value> {
        Ok(
            answer!(self, Effect::Upgrade { version, json: json.to_owned() }, Answer::Instance(new) => new.state.clone()),
        )
    }

    pub(super) fn validate(&mut self, config: &Value) -> Flow<()> {
        self.ask(|| Effect::Validate(config.clone())).map(drop)
    }

    pub(super) fn plan(&mut self, prior: &Instance, config: &Value) -> Flow<&'a Planned> {
        Ok(
            answer!(self, Effect::Plan { prior: prior.clone(), config: config.clone() }, Answer::Planned(planned) => planned),
        )
    }

    pub(super) fn admit(&mut self) -> Flow<()> {
        self.ask(|| Effect::Admit)?;
        self.is_confirmed = true;
        Ok(())
    }

    pub(super) fn confirm(&mut self) -> Flow<()> {
        if !self.is_confirmed {
            self.ask(|| Effect::Confirm)?;
            self.is_confirmed = true;
        }
        Ok(())
    }

    pub(super) fn apply(
        &mut self,
        prior: &Value,
        planned: &Planned,
        config: &Value,
    ) -> Flow<&'a Applied> {
        if self.previewing {
            return Err(Halt::Previewed);
        }
        let mut meanwhile = self.status.clone().unwrap_or_default();
        // A request to reconcile is handled only when the pass ends.
        if let Some(fields) = meanwhile.as_object_mut() {
            match self.resource.status().get(HANDLED) {
                Some(earlier) => fields.insert(HANDLED.to_owned(), earlier.clone()),
                None => fields.remove(HANDLED),
            };
        }
        let effect = || Effect::Apply {
            prior: prior.clone(),
            planned: planned.instance.clone(),
            config: config.clone(),
            meanwhile,
        };
        let (applied, ended) =
            answer!(self, effect(), Answer::Applied(applied, ended) => (applied, *ended));
        self.now = self.now.max(ended);
        self.hide(&applied.instance.state);
        Ok(applied)
    }

    pub(super) fn succeeded(&self, applied: &Applied) -> Flow<()> {
        if applied.errors.is_empty() { Ok(()) } else { fail(self.explain(&applied.errors)) }
    }

    pub(super) fn read_secrets(&mut self, mut names: Vec<SecretName>) -> Flow<Secrets> {
        names.sort();
        names.dedup();
        if names.is_empty() {
            return Ok(Secrets::default());
        }
        Ok(answer!(self, Effect::ReadSecrets(names), Answer::Secrets(secrets) => secrets.clone()))
    }

    pub(super) fn digest_key(&mut self) -> Flow<&'a [u8]> {
        Ok(answer!(self, Effect::DigestKey, Answer::Key(key) => key))
    }

    pub(super) fn patch(&mut self, patch: Json, writer: Writer) -> Flow<()> {
        self.resource = answer!(self, Effect::Patch { patch, writer }, Answer::Resource(patched) => patched.clone());
        self.is_confirmed = true;
        Ok(())
    }

    /// Sets annotations and adds the finalizer, in one write if any is needed.
    pub(super) fn annotate(&mut self, annotations: &[(&str, Option<String>)]) -> Flow<()> {
        let mut metadata = json!({});
        for (name, value) in annotations {
            if value.is_some() && self.resource.annotation(name) != value.as_deref() {
                metadata["annotations"][name] = json!(value);
            }
        }
        if !self.resource.finalizers().any(|name| name == FINALIZER) {
            metadata["finalizers"] = self.resource.finalizers().chain([FINALIZER]).collect();
        }
        if metadata == json!({}) {
            Ok(())
        } else {
            self.patch(json!({"metadata": metadata}), Writer::Controller)
        }
    }

    pub(super) fn save(&mut self) -> Flow<()> {
        self.save_record(false)
    }

    /// The first effect after every apply.
    pub(super) fn save_result(&mut self) -> Flow<()> {
        self.save_record(true)
    }

    fn save_record(&mut self, holds_result: bool) -> Flow<()> {
        if self.stored.as_ref() != Some(&self.record) {
            self.confirm()?;
            let record = self.record.clone();
            self.ask(|| Effect::SaveRecord { record: Box::new(record.clone()), holds_result })?;
            self.stored = Some(record);
        }
        Ok(())
    }
}
