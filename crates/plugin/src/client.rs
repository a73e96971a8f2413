//! The calls that a plugin answers.

use std::time::Duration;

use jetbridge_value::{
    Applied, Block, Capabilities, Instance, Planned, PluginSchema, Type, Value, ValueError,
    proposed_state,
};

use crate::{
    Error, Launch,
    link::{CALL_TIMEOUT, Link},
    schema,
    wire::{self, check, encode, tfplugin::*, tfplugin5 as v5, tfplugin6 as v6},
};

/// Plugins check this before they use write-only arguments and identities.
const TERRAFORM_VERSION: &str = "1.12.0";
const CAPABILITIES: Option<ClientCapabilities> =
    Some(ClientCapabilities { write_only_attributes_allowed: true });

#[derive(Clone, Copy)]
pub struct ResourceType<'a> {
    pub name: &'a str,
    pub block: &'a Block,
    /// The block's implied type.
    pub ty: &'a Type,
}

/// A running plugin. Dropping it kills the process.
pub struct Plugin {
    pub(crate) link: Link,
    provider_meta: Option<Encoded>,
    plans_destroy: bool,
}

impl Plugin {
    pub(crate) async fn start(launch: &Launch) -> Result<Self, Error> {
        let link = Link::start(launch).await?;
        Ok(Self { link, provider_meta: None, plans_destroy: false })
    }

    /// Starts a process and configures it, once and for all: configuring again would swap
    /// credentials under running calls, and reading before it crashes the plugin.
    pub async fn configured(
        launch: &Launch,
        schema: &Block,
        meta: Option<&Block>,
        mut capabilities: Capabilities,
        config: &Value,
    ) -> Result<Self, Error> {
        let mut plugin = Self::start(launch).await?;
        // Never ask by GetMetadata: in plugins made of several servers, that breaks every later call.
        if !capabilities.schema_optional {
            capabilities = schema::capabilities(&plugin.raw_schema().await?);
        }
        plugin.plans_destroy = capabilities.plans_destroy;
        plugin.provider_meta =
            meta.map_or(Ok(None), |meta| encode(&Value::Null, &meta.implied_type()))?;

        let config = encode(&schema.complete(config), &schema.implied_type())?;
        let request = ValidateProviderRequest { config: config.clone() };
        let reply: ValueReply = plugin
            .link
            .call((v5::PREPARE_PROVIDER_CONFIG, v6::VALIDATE_PROVIDER_CONFIG), request)
            .await?;
        check(reply.diagnostics)?;
        let request = ConfigureRequest {
            terraform_version: TERRAFORM_VERSION.into(),
            config,
            capabilities: CAPABILITIES,
        };
        let reply: DiagnosticsReply =
            plugin.link.call((v5::CONFIGURE, v6::CONFIGURE_PROVIDER), request).await?;
        check(reply.diagnostics).map(|()| plugin)
    }

    /// False once it has died, hung or been interrupted.
    pub fn is_fit(&self) -> bool {
        self.link.is_fit()
    }

    /// Makes every call in this process return early. Applies return their partial state.
    pub async fn interrupt(&self) {
        self.link.interrupt().await;
    }

    /// Asks the process to exit, and kills it if it does not.
    pub async fn shut_down(&self) {
        self.link.shut_down().await;
    }

    pub(crate) async fn schema(&self) -> Result<PluginSchema, Error> {
        let reply = self.raw_schema().await?;
        let method = (v5::GET_RESOURCE_IDENTITY_SCHEMAS, v6::GET_RESOURCE_IDENTITY_SCHEMAS);
        let identities = match self.link.call(method, Empty {}).await {
            Err(Error::Unimplemented(_)) => IdentitySchemasReply::default(),
            other => other?,
        };
        Ok(schema::convert(reply, identities, self.link.protocol())?)
    }

    async fn raw_schema(&self) -> Result<SchemaReply, Error> {
        let mut reply: SchemaReply =
            self.link.call((v5::GET_SCHEMA, v6::GET_PROVIDER_SCHEMA), Empty {}).await?;
        check(std::mem::take(&mut reply.diagnostics)).map(|()| reply)
    }

    pub async fn validate(&self, of: ResourceType<'_>, config: &Value) -> Result<(), Error> {
        let config = encode(&of.block.complete(config), of.ty)?;
        let request =
            ValidateRequest { type_name: of.name.into(), config, capabilities: CAPABILITIES };
        let reply: DiagnosticsReply = self
            .link
            .call((v5::VALIDATE_RESOURCE_TYPE_CONFIG, v6::VALIDATE_RESOURCE_CONFIG), request)
            .await?;
        check(reply.diagnostics)
    }

    /// Brings state JSON of schema `version`, which may be partial, to the current schema.
    pub async fn upgrade(
        &self,
        of: ResourceType<'_>,
        version: i64,
        json: &str,
    ) -> Result<Value, Error> {
        let request = UpgradeRequest {
            type_name: of.name.into(),
            version,
            state: Some(upgrade_request::Stored { json: json.into() }),
        };
        let reply: ValueReply = self
            .link
            .call((v5::UPGRADE_RESOURCE_STATE, v6::UPGRADE_RESOURCE_STATE), request)
            .await?;
        check(reply.diagnostics)?;
        Ok(wire::decode(present(reply.value)?, of.ty)?)
    }

    pub async fn read(&self, of: ResourceType<'_>, current: &Instance) -> Result<Instance, Error> {
        self.read_within(CALL_TIMEOUT, of, current).await
    }

    pub async fn read_within(
        &self,
        limit: Duration,
        of: ResourceType<'_>,
        current: &Instance,
    ) -> Result<Instance, Error> {
        let request = ReadRequest {
            type_name: of.name.into(),
            state: encode(&current.state, of.ty)?,
            private: current.private.clone(),
            provider_meta: self.provider_meta.clone(),
            capabilities: CAPABILITIES,
            identity: wire::identity(current),
        };
        let method = (v5::READ_RESOURCE, v6::READ_RESOURCE);
        let mut reply: ReadReply = self.link.call_within(limit, method, request.clone()).await?;
        // A stale identity fails a read that works without one.
        let about_identity =
            |error: &jetbridge_value::Diagnostic| error.message.to_lowercase().contains("identity");
        if request.identity.is_some()
            && wire::errors(reply.diagnostics.clone()).iter().any(about_identity)
        {
            let request = ReadRequest { identity: None, ..request };
            reply = self.link.call_within(limit, method, request).await?;
        }
        check(reply.diagnostics)?;
        Ok(wire::instance(present(reply.state)?, reply.private, reply.identity, of.ty)?)
    }

    /// Succeeds for a missing object too: only the read that follows can tell.
    pub async fn import(&self, of: ResourceType<'_>, id: &str) -> Result<Instance, Error> {
        self.import_by(of, id, None).await
    }

    /// `identity` is an object of `schema`.
    pub async fn import_identity(
        &self,
        of: ResourceType<'_>,
        schema: &Block,
        identity: &Value,
    ) -> Result<Instance, Error> {
        let data = encode(&schema.complete(identity), &schema.implied_type())?;
        self.import_by(of, "", Some(Identity { data })).await
    }

    async fn import_by(
        &self,
        of: ResourceType<'_>,
        id: &str,
        identity: Option<Identity>,
    ) -> Result<Instance, Error> {
        let request = ImportRequest {
            type_name: of.name.into(),
            id: id.into(),
            capabilities: CAPABILITIES,
            identity,
        };
        let reply: ImportReply =
            self.link.call((v5::IMPORT_RESOURCE_STATE, v6::IMPORT_RESOURCE_STATE), request).await?;
        check(reply.diagnostics)?;
        match reply.imported.into_iter().find(|imported| imported.type_name == of.name) {
            Some(found) => Ok(wire::instance(found.state, found.private, found.identity, of.ty)?),
            None => Ok(Instance::default()),
        }
    }

    /// Hands each object of a type to `take`, or else what went wrong with it. `config` is an object of `schema`.
    pub async fn list(
        &self,
        of: ResourceType<'_>,
        schema: &Block,
        config: &Value,
        mut take: impl FnMut(Result<Instance, Error>),
    ) -> Result<(), Error> {
        let request = ListRequest {
            type_name: of.name.into(),
            config: encode(&schema.complete(config), &schema.implied_type())?,
            include_state: true,
            limit: i64::from(i32::MAX),
        };
        let convert = |event: ListEvent| {
            check(event.diagnostics)?;
            Ok(wire::instance(event.state, Vec::new(), event.identity, of.ty)?)
        };
        let method = (v5::LIST_RESOURCE, v6::LIST_RESOURCE);
        self.link
            .stream(method, request, |event| match convert(event) {
                // A warning comes as an event of its own.
                Ok(nothing) if nothing == Instance::default() => {}
                listed => take(listed),
            })
            .await
    }

    /// Plans the way from `prior` to `config`. A null `config` plans a delete.
    pub async fn plan(
        &self,
        of: ResourceType<'_>,
        prior: &Instance,
        config: &Value,
    ) -> Result<Planned, Error> {
        if config.is_null() && !self.plans_destroy {
            return Ok(Planned {
                instance: Instance { state: Value::Null, ..prior.clone() },
                requires_replace: Vec::new(),
            });
        }
        let config = wire_config(of, config);
        let request = PlanRequest {
            type_name: of.name.into(),
            prior: encode(&prior.state, of.ty)?,
            proposed: encode(&proposed_state(of.block, &prior.state, &config), of.ty)?,
            config: encode(&config, of.ty)?,
            private: prior.private.clone(),
            provider_meta: self.provider_meta.clone(),
            capabilities: CAPABILITIES,
            identity: wire::identity(prior),
        };
        let reply: PlanReply =
            self.link.call((v5::PLAN_RESOURCE_CHANGE, v6::PLAN_RESOURCE_CHANGE), request).await?;
        check(reply.diagnostics)?;
        let instance = wire::instance(reply.planned, reply.private, reply.identity, of.ty)?;
        // Applying a null plan deletes.
        if instance.exists() == config.is_null() {
            return Err(ValueError::new("the plan does not match the action").into());
        }
        Ok(Planned {
            instance,
            requires_replace: reply.requires_replace.into_iter().map(wire::path).collect(),
        })
    }

    /// Never drop this future: the cloud would carry on, and no ID would come back.
    ///
    /// After an `Err`, nothing is known of what the cloud did.
    pub async fn apply(
        &self,
        of: ResourceType<'_>,
        prior: &Value,
        planned: &Instance,
        config: &Value,
    ) -> Result<Applied, Error> {
        let request = ApplyRequest {
            type_name: of.name.into(),
            prior: encode(prior, of.ty)?,
            planned: encode(&planned.state, of.ty)?,
            config: encode(&wire_config(of, config), of.ty)?,
            private: planned.private.clone(),
            provider_meta: self.provider_meta.clone(),
            identity: wire::identity(planned),
        };
        let reply: ApplyReply = self
            .link
            .call_without_timeout((v5::APPLY_RESOURCE_CHANGE, v6::APPLY_RESOURCE_CHANGE), request)
            .await?;
        let mut instance = wire::instance(reply.state, reply.private, reply.identity, of.ty)?;
        instance.state = instance.state.without_unknowns();
        let errors = wire::errors(reply.diagnostics);
        if !instance.exists() && !errors.is_empty() && self.link.was_interrupted() {
            return Err(Error::Lost("was interrupted by a shutdown".into()));
        }
        Ok(Applied { instance, errors })
    }

    pub async fn read_data_source(&self, name: &str, block: &Block) -> Result<Value, Error> {
        self.query_data_source(name, block, &Value::Null).await
    }

    /// `config` is an object of `block`.
    pub async fn query_data_source(
        &self,
        name: &str,
        block: &Block,
        config: &Value,
    ) -> Result<Value, Error> {
        let ty = block.implied_type();
        let config = encode(&block.complete(config), &ty)?;
        let request = DataSourceRequest {
            type_name: name.into(),
            config,
            provider_meta: self.provider_meta.clone(),
        };
        let reply: ValueReply =
            self.link.call((v5::READ_DATA_SOURCE, v6::READ_DATA_SOURCE), request).await?;
        check(reply.diagnostics)?;
        Ok(wire::decode(reply.value, &ty)?)
    }
}

fn wire_config(of: ResourceType<'_>, config: &Value) -> Value {
    if config.is_null() { Value::Null } else { of.block.complete(config) }
}

/// A missing state is no proof of a missing object, as an encoded null is.
fn present(state: Option<Encoded>) -> Result<Option<Encoded>, ValueError> {
    state.map(Some).ok_or_else(|| ValueError::new("the reply holds no state"))
}
