//! `/metrics`, `/healthz` and `/readyz`.

use std::{convert::Infallible, net::SocketAddr, sync::Arc, time::Duration};

use http::{HeaderValue, Response, StatusCode, header::CONTENT_TYPE};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tracing::info;

use crate::Context;

pub async fn start(context: Arc<Context>, address: SocketAddr) -> std::io::Result<()> {
    let listener = TcpListener::bind(address).await?;
    info!("serving metrics and probes on {}", listener.local_addr()?);
    tokio::spawn(async move {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let context = context.clone();
            let service = service_fn(move |request: http::Request<_>| {
                std::future::ready(Ok::<_, Infallible>(respond(&context, request.uri().path())))
            });
            let connection = http1::Builder::new()
                .keep_alive(false)
                .serve_connection(TokioIo::new(stream), service);
            tokio::spawn(tokio::time::timeout(Duration::from_secs(30), connection));
        }
    });
    Ok(())
}

// A replica that waits for the Lease is ready too, or a rollout would never stop the old one.
fn respond(context: &Context, path: &str) -> Response<String> {
    let mut response = Response::new("ok\n".to_owned());
    match path {
        "/readyz" if !context.tenure.is_valid() => {
            (*response.status_mut(), *response.body_mut()) =
                (StatusCode::SERVICE_UNAVAILABLE, "the Lease has lapsed\n".to_owned())
        }
        "/healthz" | "/readyz" => {}
        "/metrics" => {
            *response.body_mut() = context.metrics.render(context);
            response.headers_mut().insert(
                CONTENT_TYPE,
                HeaderValue::from_static(
                    "application/openmetrics-text; version=1.0.0; charset=utf-8",
                ),
            );
        }
        _ => {
            (*response.status_mut(), *response.body_mut()) =
                (StatusCode::NOT_FOUND, "not found\n".to_owned())
        }
    }
    response
}
