//! The plugin's answers to the calls of the protocol.

use std::sync::OnceLock;

use anyhow::{Context, Result};
use jetbridge_value::Value;
use serde_json::Value as Json;

use super::{
    schema::{self, FORCE_REPLACEMENT, THING, thing},
    stage::{Outcome, Stage, crash},
    wire::tfplugin::{import_reply::Imported, path::step::Selector, *},
};
use crate::cloud::{Folder, Op};

#[derive(Default)]
pub struct Provider {
    stage: OnceLock<Stage>,
}

impl Provider {
    /// A process must be configured exactly once and before all else, so anything else is a crash.
    pub async fn configure(&self, request: ConfigureRequest) -> Result<DiagnosticsReply> {
        let config = schema::provider().decode(request.config)?;
        let cloud = config.get("cloud").as_str().context("`cloud` is not set")?;
        if self.stage.set(Stage::new(Folder::at(cloud.as_ref()))).is_err() {
            crash("Configure", "configured twice");
        }
        self.acknowledge(Op::Configure, &Value::Null).await
    }

    fn stage(&self) -> &Stage {
        self.stage.get().unwrap_or_else(|| crash("Client", "not configured"))
    }

    async fn acknowledge(&self, op: Op, about: &Value) -> Result<DiagnosticsReply> {
        let Outcome { diagnostics, .. } = self.stage().perform(op, about, || Ok(())).await?;
        Ok(DiagnosticsReply { diagnostics })
    }

    pub async fn check_health(&self, _: Empty) -> Result<Empty> {
        if self.stage.get().is_some() {
            self.acknowledge(Op::HealthCheck, &Value::Null).await?;
        }
        Ok(Empty {})
    }

    pub async fn stop(&self, _: Empty) -> Result<Empty> {
        self.stage.get().into_iter().for_each(Stage::interrupt);
        Ok(Empty {})
    }

    pub async fn validate(&self, request: ValidateRequest) -> Result<DiagnosticsReply> {
        self.acknowledge(Op::Validate, &thing().decode(request.config)?).await
    }

    pub async fn upgrade(&self, request: UpgradeRequest) -> Result<ValueReply> {
        let state = thing().parse(str::from_utf8(&request.state.unwrap_or_default().json)?)?;
        let DiagnosticsReply { diagnostics } = self.acknowledge(Op::Upgrade, &state).await?;
        Ok(ValueReply { value: thing().encode(&state)?, diagnostics })
    }

    pub async fn read(&self, request: ReadRequest) -> Result<ReadReply> {
        let prior = thing().decode(request.state)?;
        let read = || {
            let mut state = self.find(id(&prior))?;
            if !state.is_null() {
                state.insert("password", prior.get("password").clone());
            }
            Ok(state)
        };
        let Outcome { result, diagnostics } = self.stage().perform(Op::Read, &prior, read).await?;
        let state = thing().encode(&result.unwrap_or(prior))?;
        Ok(ReadReply { state, diagnostics, ..ReadReply::default() })
    }

    /// Like most real plugins, it leaves it to the next read to tell whether the object exists.
    pub async fn import(&self, request: ImportRequest) -> Result<ImportReply> {
        let found = self.find(&request.id)?;
        let DiagnosticsReply { diagnostics } = self.acknowledge(Op::Import, &found).await?;
        let seed = [("id", request.id.into()), ("name", found.get("name").clone())];
        let state = thing().encode(&Value::object(seed))?;
        let imported = vec![Imported { type_name: THING.into(), state, ..Imported::default() }];
        Ok(ImportReply { imported, diagnostics })
    }

    pub async fn list(&self, _: ListRequest) -> Result<Vec<ListEvent>> {
        let stage = self.stage();
        let all = || Ok(stage.cloud.read()?.things);
        let Outcome { result, diagnostics } = stage.perform(Op::List, &Value::Null, all).await?;
        let mut events = Vec::new();
        for stored in result.unwrap_or_default() {
            let state = thing().encode(&shown(&stored)?)?;
            events.push(ListEvent { state, ..ListEvent::default() });
        }
        if !diagnostics.is_empty() {
            events.push(ListEvent { diagnostics, ..ListEvent::default() });
        }
        Ok(events)
    }

    pub async fn plan(&self, request: PlanRequest) -> Result<PlanReply> {
        let prior = thing().decode(request.prior)?;
        let mut planned = thing().decode(request.proposed)?;
        let DiagnosticsReply { diagnostics } = self.acknowledge(Op::Plan, &planned).await?;
        let differs = |name: &&str| !prior.is_null() && prior.get(name) != planned.get(name);
        let requires_replace: Vec<_> =
            FORCE_REPLACEMENT.into_iter().filter(differs).map(path_of).collect();
        if prior.is_null() || !requires_replace.is_empty() {
            planned.insert("id", Value::unknown());
        }
        let planned = thing().encode(&planned)?;
        Ok(PlanReply { planned, requires_replace, diagnostics, ..PlanReply::default() })
    }

    pub async fn apply(&self, request: ApplyRequest) -> Result<ApplyReply> {
        let prior = thing().decode(request.prior)?;
        let planned = thing().decode(request.planned)?.without_unknowns();
        let (op, about) = match (prior.is_null(), planned.is_null()) {
            (true, _) => (Op::Create, &planned),
            (false, false) => (Op::Update, &prior),
            (false, true) => (Op::Delete, &prior),
        };
        let stage = self.stage();
        let write = || {
            let mut state = planned.clone();
            if op == Op::Delete {
                stage.cloud.change(|contents| contents.remove(id(&prior)))?;
            } else {
                let stored = thing().json(&state)?;
                state.insert("id", stage.cloud.change(|contents| contents.put(stored))?.into());
            }
            Ok(state)
        };
        let Outcome { result, diagnostics } = stage.perform(op, about, write).await?;
        let state = thing().encode(&result.unwrap_or(prior))?;
        Ok(ApplyReply { state, diagnostics, ..ApplyReply::default() })
    }

    /// Null if there is no such object.
    fn find(&self, id: &str) -> Result<Value> {
        self.stage().cloud.read()?.get(id).map_or(Ok(Value::Null), shown)
    }
}

fn id(state: &Value) -> &str {
    state.get("id").as_str().unwrap_or_default()
}

/// An object as the cloud gives it back.
fn shown(stored: &Json) -> Result<Value> {
    let mut state = thing().parse(&stored.to_string())?;
    state.insert("password", Value::Null);
    Ok(state)
}

fn path_of(attribute: &str) -> Path {
    Path { steps: vec![path::Step { selector: Some(Selector::Attribute(attribute.into())) }] }
}
