//! The calls that a plugin answers.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use http::uri::PathAndQuery;
use hyper_util::rt::TokioIo;
use jetbridge_value::{
    Applied, Block, Capabilities, Instance, Planned, PluginSchema, Type, Value, ValueError,
    proposed_state,
};
use prost::Message;
use tokio::{net::UnixStream, time::timeout};
use tonic::{
    Code, Request, Status,
    client::Grpc,
    transport::{Channel, Endpoint},
};
use tonic_prost::ProstCodec;

use crate::{
    Error, Launch,
    handshake::Protocol,
    process::Process,
    schema,
    wire::{self, check, encode, plugin, tfplugin::*, tfplugin5 as v5, tfplugin6 as v6},
};

/// Schemas far exceed gRPC's default of 4 MiB.
const MAX_MESSAGE: usize = 256 << 20;
/// For every call but Apply, which has the plugin's own timeouts and must never be dropped.
const CALL_TIMEOUT: Duration = Duration::from_secs(180);
/// Plugins check this before they use write-only arguments and identities.
const TERRAFORM_VERSION: &str = "1.12.0";
const CAPABILITIES: Option<ClientCapabilities> =
    Some(ClientCapabilities { write_only_attributes_allowed: true });

/// A method's path in protocols 5 and 6.
type Method = (&'static str, &'static str);

#[derive(Clone, Copy)]
pub struct ResourceType<'a> {
    pub name: &'a str,
    pub block: &'a Block,
    /// The block's implied type.
    pub ty: &'a Type,
}

/// A running plugin. Dropping it kills the process.
pub struct Plugin {
    process: Process,
    grpc: Grpc<Channel>,
    provider_meta: Option<Encoded>,
    plans_destroy: bool,
    unfit: AtomicBool,
    interrupted: AtomicBool,
}

impl Plugin {
    pub(crate) async fn start(launch: &Launch) -> Result<Self, Error> {
        let process = Process::start(launch).await?;
        let socket = process.socket.clone();
        let connect = tower::service_fn(move |_| {
            let socket = socket.clone();
            async move { UnixStream::connect(socket).await.map(TokioIo::new) }
        });
        let channel = Endpoint::from_static("http://plugin").connect_with_connector(connect).await;
        let channel = channel.map_err(|error| Error::Start {
            path: launch.path.clone(),
            cause: format!("its socket: {error}"),
        })?;
        let grpc = Grpc::new(channel)
            .max_decoding_message_size(MAX_MESSAGE)
            .max_encoding_message_size(MAX_MESSAGE);
        tokio::spawn(discard_output(grpc.clone()));
        Ok(Self {
            process,
            grpc,
            provider_meta: None,
            plans_destroy: false,
            unfit: false.into(),
            interrupted: false.into(),
        })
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
            .call((v5::PREPARE_PROVIDER_CONFIG, v6::VALIDATE_PROVIDER_CONFIG), request)
            .await?;
        check(reply.diagnostics)?;
        let request = ConfigureRequest {
            terraform_version: TERRAFORM_VERSION.into(),
            config,
            capabilities: CAPABILITIES,
        };
        let reply: DiagnosticsReply =
            plugin.call((v5::CONFIGURE, v6::CONFIGURE_PROVIDER), request).await?;
        check(reply.diagnostics).map(|()| plugin)
    }

    pub(crate) async fn schema(&self) -> Result<PluginSchema, Error> {
        Ok(schema::convert(self.raw_schema().await?, self.process.protocol)?)
    }

    async fn raw_schema(&self) -> Result<SchemaReply, Error> {
        let mut reply: SchemaReply =
            self.call((v5::GET_SCHEMA, v6::GET_PROVIDER_SCHEMA), Empty {}).await?;
        check(std::mem::take(&mut reply.diagnostics)).map(|()| reply)
    }

    pub async fn validate(&self, of: ResourceType<'_>, config: &Value) -> Result<(), Error> {
        let config = encode(&of.block.complete(config), of.ty)?;
        let request =
            ValidateRequest { type_name: of.name.into(), config, capabilities: CAPABILITIES };
        let reply: DiagnosticsReply = self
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
        let reply: ValueReply =
            self.call((v5::UPGRADE_RESOURCE_STATE, v6::UPGRADE_RESOURCE_STATE), request).await?;
        check(reply.diagnostics)?;
        Ok(wire::decode(present(reply.value)?, of.ty)?)
    }

    pub async fn read(&self, of: ResourceType<'_>, current: &Instance) -> Result<Instance, Error> {
        let request = ReadRequest {
            type_name: of.name.into(),
            state: encode(&current.state, of.ty)?,
            private: current.private.clone(),
            provider_meta: self.provider_meta.clone(),
            capabilities: CAPABILITIES,
            identity: wire::identity(current),
        };
        let method = (v5::READ_RESOURCE, v6::READ_RESOURCE);
        let mut reply: ReadReply = self.call(method, request.clone()).await?;
        // A stale identity fails a read that works without one.
        let about_identity =
            |error: &jetbridge_value::Diagnostic| error.message.to_lowercase().contains("identity");
        if request.identity.is_some()
            && wire::errors(reply.diagnostics.clone()).iter().any(about_identity)
        {
            reply = self.call(method, ReadRequest { identity: None, ..request }).await?;
        }
        check(reply.diagnostics)?;
        Ok(wire::instance(present(reply.state)?, reply.private, reply.identity, of.ty)?)
    }

    /// Succeeds for a missing object too: only the read that follows can tell.
    pub async fn import(&self, of: ResourceType<'_>, id: &str) -> Result<Instance, Error> {
        let request =
            ImportRequest { type_name: of.name.into(), id: id.into(), capabilities: CAPABILITIES };
        let reply: ImportReply =
            self.call((v5::IMPORT_RESOURCE_STATE, v6::IMPORT_RESOURCE_STATE), request).await?;
        check(reply.diagnostics)?;
        match reply.imported.into_iter().find(|imported| imported.type_name == of.name) {
            Some(found) => Ok(wire::instance(found.state, found.private, found.identity, of.ty)?),
            None => Ok(Instance::default()),
        }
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
            self.call((v5::PLAN_RESOURCE_CHANGE, v6::PLAN_RESOURCE_CHANGE), request).await?;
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
            .call_without_timeout((v5::APPLY_RESOURCE_CHANGE, v6::APPLY_RESOURCE_CHANGE), request)
            .await?;
        let mut instance = wire::instance(reply.state, reply.private, reply.identity, of.ty)?;
        instance.state = instance.state.without_unknowns();
        let errors = wire::errors(reply.diagnostics);
        if !instance.exists() && !errors.is_empty() && self.interrupted.load(Ordering::Relaxed) {
            return Err(Error::Lost("was interrupted by a shutdown".into()));
        }
        Ok(Applied { instance, errors })
    }

    pub async fn read_data_source(&self, name: &str, block: &Block) -> Result<Value, Error> {
        let ty = block.implied_type();
        let config = encode(&block.complete(&Value::Null), &ty)?;
        let request = DataSourceRequest {
            type_name: name.into(),
            config,
            provider_meta: self.provider_meta.clone(),
        };
        let reply: ValueReply =
            self.call((v5::READ_DATA_SOURCE, v6::READ_DATA_SOURCE), request).await?;
        check(reply.diagnostics)?;
        Ok(wire::decode(reply.value, &ty)?)
    }

    /// Makes every call in this process return early. Applies return their partial state.
    pub(crate) async fn interrupt(&self) {
        self.interrupted.store(true, Ordering::Relaxed);
        self.unfit.store(true, Ordering::Relaxed);
        timeout(
            Duration::from_secs(2),
            self.call::<_, Empty>((v5::STOP, v6::STOP_PROVIDER), Empty {}),
        )
        .await
        .ok();
    }

    pub(crate) async fn shut_down(&self) {
        // A clean exit answers UNAVAILABLE.
        timeout(Duration::from_secs(1), self.unary::<_, Empty>(plugin::SHUTDOWN, Empty {}))
            .await
            .ok();
        if self.process.end_within(Duration::from_secs(1)).await.is_none() {
            self.process.kill();
            self.process.end_within(Duration::from_secs(1)).await;
        }
    }

    /// False once it has died, hung or been interrupted.
    pub(crate) fn is_fit(&self) -> bool {
        self.process.is_running() && !self.unfit.load(Ordering::Relaxed)
    }

    async fn call<Q: Message + 'static, R: Message + Default + 'static>(
        &self,
        method: Method,
        request: Q,
    ) -> Result<R, Error> {
        timeout(CALL_TIMEOUT, self.call_without_timeout(method, request)).await.unwrap_or_else(
            |_| {
                self.unfit.store(true, Ordering::Relaxed);
                Err(Error::Lost(format!("gave no answer within {CALL_TIMEOUT:?}")))
            },
        )
    }

    async fn call_without_timeout<Q, R>(
        &self,
        (in_v5, in_v6): Method,
        request: Q,
    ) -> Result<R, Error>
    where
        Q: Message + 'static,
        R: Message + Default + 'static,
    {
        let path = if self.process.protocol == Protocol::V5 { in_v5 } else { in_v6 };
        match self.unary(path, request).await {
            Ok(reply) => Ok(reply),
            Err(status) if status.code() == Code::Unimplemented => Err(Error::Unimplemented(path)),
            Err(status) => {
                self.unfit.store(true, Ordering::Relaxed);
                let end = self.process.end_within(Duration::from_secs(2)).await;
                Err(Error::Lost(
                    end.unwrap_or_else(|| format!("failed a call ({})", status.message())),
                ))
            }
        }
    }

    async fn unary<Q: Message + 'static, R: Message + Default + 'static>(
        &self,
        path: &'static str,
        request: Q,
    ) -> Result<R, Status> {
        let mut grpc = self.grpc.clone();
        grpc.ready().await.map_err(|error| Status::unavailable(error.to_string()))?;
        Ok(grpc
            .unary(Request::new(request), PathAndQuery::from_static(path), ProstCodec::default())
            .await?
            .into_inner())
    }
}

fn wire_config(of: ResourceType<'_>, config: &Value) -> Value {
    if config.is_null() { Value::Null } else { of.block.complete(config) }
}

/// A missing state is no proof of a missing object, as an encoded null is.
fn present(state: Option<Encoded>) -> Result<Option<Encoded>, ValueError> {
    state.map(Some).ok_or_else(|| ValueError::new("the reply holds no state"))
}

/// go-plugin pipes what a plugin prints into this stream, and blocks the plugin if nobody reads it.
async fn discard_output(mut grpc: Grpc<Channel>) -> Option<()> {
    grpc.ready().await.ok()?;
    let path = PathAndQuery::from_static(plugin::STREAM_STDIO);
    let reply = grpc
        .server_streaming(Request::new(Empty {}), path, ProstCodec::<Empty, Empty>::default())
        .await;
    let mut output = reply.ok()?.into_inner();
    loop {
        output.message().await.ok()??;
    }
}
