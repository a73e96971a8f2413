//! The go-plugin handshake, and gRPC on a Unix socket.

use std::{env, path::Path};

use anyhow::{Context, Result, ensure};
use futures::{TryFutureExt, future::ok, stream};
use http::{Request, Response};
use hyper::{body::Incoming, server::conn::http2, service::service_fn};
use hyper_util::rt::{TokioExecutor, TokioIo};
use prost::Message;
use tokio::net::UnixListener;
use tonic::{Status, body::Body, server::Grpc};
use tonic_prost::ProstCodec;

use super::{
    HANDSHAKE,
    provider::Provider,
    schema,
    wire::tfplugin::{Empty, ValueReply},
};

/// The binary's whole work. It ends with the process.
pub async fn serve() -> Result<()> {
    ensure!(env::var_os("TF_PLUGIN_MAGIC_COOKIE").is_some(), "this is a plugin, and no command");
    let folder = env::var_os("PLUGIN_UNIX_SOCKET_DIR").context("no folder for the socket")?;
    let socket = Path::new(&folder).join("plugin");
    let listener = UnixListener::bind(&socket)?;
    let line = env::var(HANDSHAKE).unwrap_or(format!("1|6|unix|{}|grpc|", socket.display()));
    if !line.is_empty() {
        println!("{line}");
    }
    let provider: &Provider = Box::leak(Box::default());
    loop {
        let (stream, _) = listener.accept().await?;
        // A call has a task of its own, so that it has its effect even if the caller gives up.
        let service = service_fn(move |request| tokio::spawn(route(provider, request)));
        let mut http = http2::Builder::new(TokioExecutor::new());
        // Held calls must not use up the streams that a health check needs.
        http.max_concurrent_streams(None);
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
    }
}

async fn route(provider: &'static Provider, request: Request<Incoming>) -> Response<Body> {
    let path = request.uri().path().to_owned();
    match path.strip_prefix("/tfplugin6.Provider/").unwrap_or(&path) {
        "GetProviderSchema" => unary(request, |_: Empty| ok(schema::whole())).await,
        "ValidateProviderConfig" => unary(request, |_: Empty| ok(ValueReply::default())).await,
        "ConfigureProvider" => unary(request, |asked| provider.configure(asked)).await,
        "ValidateResourceConfig" => unary(request, |asked| provider.validate(asked)).await,
        "UpgradeResourceState" => unary(request, |asked| provider.upgrade(asked)).await,
        "ReadResource" => unary(request, |asked| provider.read(asked)).await,
        "PlanResourceChange" => unary(request, |asked| provider.plan(asked)).await,
        "ApplyResourceChange" => unary(request, |asked| provider.apply(asked)).await,
        "ImportResourceState" => unary(request, |asked| provider.import(asked)).await,
        "ListResource" => streaming(request, |asked| provider.list(asked)).await,
        "StopProvider" => unary(request, |asked| provider.stop(asked)).await,
        "/grpc.health.v1.Health/Check" => {
            unary(request, |asked| provider.check_health(asked)).await
        }
        "/plugin.GRPCController/Shutdown" => std::process::exit(0),
        _ => Status::unimplemented(path).into_http(),
    }
}

/// On the wire, one reply is a stream of one.
async fn unary<Q: Message + Default + 'static, R: Message + 'static, F>(
    request: Request<Incoming>,
    answer: impl Fn(Q) -> F,
) -> Response<Body>
where
    F: Future<Output = Result<R>>,
{
    streaming(request, move |asked| answer(asked).map_ok(|reply| vec![reply])).await
}

async fn streaming<Q: Message + Default + 'static, R: Message + 'static, F>(
    request: Request<Incoming>,
    answer: impl Fn(Q) -> F,
) -> Response<Body>
where
    F: Future<Output = Result<Vec<R>>>,
{
    let service = tower::service_fn(move |asked: tonic::Request<Q>| {
        answer(asked.into_inner())
            .map_ok(|replies| tonic::Response::new(stream::iter(replies.into_iter().map(Ok))))
            .map_err(|error| Status::internal(format!("{error:#}")))
    });
    Grpc::new(ProstCodec::<R, Q>::default()).server_streaming(service, request).await
}
