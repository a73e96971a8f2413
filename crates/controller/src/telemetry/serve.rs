//! `/metrics`, `/healthz` and `/readyz`.

use std::{convert::Infallible, sync::Arc, time::Duration};

use http::{HeaderValue, Response, StatusCode, header::CONTENT_TYPE};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;

use super::metrics::{Gauges, Metrics};

pub async fn serve(listener: TcpListener, metrics: Arc<Metrics>, gauges: Arc<Gauges>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let (metrics, gauges) = (metrics.clone(), gauges.clone());
        let service = service_fn(move |request: http::Request<_>| {
            std::future::ready(Ok::<_, Infallible>(respond(
                &metrics,
                &gauges,
                request.uri().path(),
            )))
        });
        let connection =
            http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(stream), service);
        tokio::spawn(tokio::time::timeout(Duration::from_secs(30), connection));
    }
}

// A replica that waits for the Lease is ready too, or a rollout would never stop the old one.
fn respond(metrics: &Metrics, gauges: &Gauges, path: &str) -> Response<String> {
    let mut response = Response::new("ok\n".to_owned());
    match path {
        "/readyz" if !gauges.tenure.is_valid() => {
            *response.status_mut() = StatusCode::SERVICE_UNAVAILABLE;
            *response.body_mut() = "the Lease has lapsed\n".to_owned();
        }
        "/healthz" | "/readyz" => {}
        "/metrics" => {
            *response.body_mut() = metrics.render(gauges);
            response.headers_mut().insert(
                CONTENT_TYPE,
                HeaderValue::from_static(
                    "application/openmetrics-text; version=1.0.0; charset=utf-8",
                ),
            );
        }
        _ => {
            *response.status_mut() = StatusCode::NOT_FOUND;
            *response.body_mut() = "not found\n".to_owned();
        }
    }
    response
}
