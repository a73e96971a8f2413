//! Planning a new object.

use jetbridge_model::Kind;
use jetbridge_value::{Instance, Path, Planned, Value, diff};

use super::give_way::{Attempt, Paths, give_way};
use crate::{
    desired::{Desired, Inputs},
    halt::{Halt, fail},
    naming,
    observe::Finder,
    origin::{Supplement, Supplier},
    pass::Pass,
    plan::{Action, Plan},
    record::{Record, Standing},
    resource::annotation,
    tags::{self, TOKEN},
    world::{Store, World},
};

pub struct Creation {
    pub config: Value,
    pub planned: Planned,
    /// It is among the tags of `config`, so that the object can be found if the result is lost.
    pub token: Option<String>,
    pub supplement: Supplement,
}

/// A creation that is yet to take over what was kept in the object before it.
struct Draft<'a, 'p, W> {
    pass: &'a mut Pass<'p, W>,
    record: &'a Record,
    inputs: &'a Inputs,
    config: Value,
    token: Option<String>,
}

impl<W: World> Attempt for Draft<'_, '_, W> {
    type Plan = Creation;

    async fn without(&mut self, refused: &Paths) -> (Result<Creation, Halt>, Vec<Path>) {
        let (mut config, token) = (self.config.clone(), self.token.clone());
        let mut supplier =
            Supplier::new(self.pass.kind(), self.record, self.inputs, &Value::Null, refused);
        supplier.bequeath(&mut config);
        let (ours, supplement) =
            (supplier.supplement.paths().cloned().collect(), supplier.supplement);
        let creation = async {
            self.pass.world.validate(&config).await?;
            let planned = self.pass.plan(&Instance::default(), &config).await?;
            Ok(Creation { config, planned, token, supplement })
        };
        (creation.await, ours)
    }
}

impl Creation {
    pub async fn plan(
        pass: &mut Pass<'_, impl World>,
        record: &Record,
        inputs: &Inputs,
    ) -> Result<Self, Halt> {
        let (kind, rule) = (pass.kind(), &pass.kind().rules.external_name);
        let mut config = tags::for_creation(kind, inputs);
        if rule.argument.as_ref().is_some_and(|name| config.get(name).is_null()) {
            return fail(format!(
                "the annotation {} holds a whole ID, which can only find an object; to create one, set it to the bare name",
                annotation::EXTERNAL_NAME
            ));
        }
        let mut token = None;
        if pass.subject.options.default_tags && kind.rules.lifecycle.tags.is_some() {
            // Only an object that could not be found by its name needs a token.
            if naming::cloud_assigns_name(kind) || rule.unverified {
                // A retry keeps the token, so that a twin from a try before it can be told.
                let earlier = Standing::of(record, pass.resource()).token().map(str::to_owned);
                token = Some(earlier.unwrap_or_else(|| hex::encode(&pass.world.random()[..16])));
            }
            config = tags::with_own(kind, pass.resource(), config, token.as_deref());
        }
        tags::require_room(kind, inputs, &config)?;
        give_way(Draft { pass, record, inputs, config, token }).await
    }

    /// Nothing is destroyed unless its successor can be planned, and its ID is free.
    pub async fn plan_successor(
        pass: &mut Pass<'_, impl World>,
        record: &Record,
        inputs: &Inputs,
        object: &Instance,
    ) -> Result<Self, Halt> {
        let successor = Self::plan(pass, record, inputs).await?;
        Finder { record, inputs }.require_free_id(pass, object).await?;
        Ok(successor)
    }

    /// The token is left out, since it is new at every pass and would make the plan a new one too.
    pub fn foreseen_state(&self, kind: &Kind) -> Value {
        tags::without(kind, &self.planned.instance.state, &[TOKEN])
    }

    /// People are shown the fields that the spec sets, and the default tags.
    pub async fn show(
        &self,
        pass: &mut Pass<'_, impl Store>,
        record: &Record,
        desired: &Desired,
    ) -> Result<Plan, Halt> {
        let kind = pass.kind();
        let mut changes = diff(kind.block(), &Value::Null, &self.foreseen_state(kind));
        let given = tags::without(kind, &self.config, &tags::OWN);
        let tags = kind.tag_path().filter(|path| !given.at(path).is_empty());
        changes.retain(|change| {
            !change.path.root().is_some_and(|root| desired.initial.get(root).is_null())
                || tags.as_ref() == Some(&change.path)
        });
        pass.show(record, Action::Create, &changes, &[]).await
    }
}
