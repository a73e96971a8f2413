//! A loopback proxy in front of moto. It records every call, injects faults, and refuses all other hosts.

use std::{
    convert::Infallible,
    net::SocketAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::Result;
use bytes::Bytes;
use http::{Method, Request, Response, header};
use http_body_util::{BodyExt, Full};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::{
    client::legacy::Client,
    rt::{TokioExecutor, TokioIo},
};
use tokio::{
    net::TcpListener,
    sync::{mpsc, watch},
};

use crate::moto::Door;

#[derive(Debug, Clone)]
pub struct Call {
    pub access_key: String,
    pub region: String,
    pub service: String,
    /// `CreateVpc`, or for a REST service `PUT /bucket?tagging`.
    pub action: String,
    pub body: String,
}

#[derive(Clone)]
pub enum Fault {
    /// Answers with this error code, without asking moto.
    Reject(&'static str),
    /// Answers 503, without asking moto.
    Unavailable,
    /// Lets moto act, and answers with this status and error code all the same.
    FailAfterwards(u16, &'static str),
    /// Lets moto act, and holds its answer until the flag turns true or its sender goes.
    HoldReply(watch::Receiver<bool>),
    /// Edits moto's answer.
    Rewrite(Arc<dyn Fn(String) -> String + Send + Sync>),
}

struct Rule {
    access_key: String,
    /// Empty for all.
    action: String,
    /// What the body must hold.
    about: String,
    times: usize,
    fault: Fault,
}

#[derive(Default)]
struct Shared {
    calls: Vec<Call>,
    rules: Vec<Rule>,
    /// Each with its access key.
    listeners: Vec<(String, mpsc::UnboundedSender<Call>)>,
}

#[derive(Clone)]
pub struct Proxy {
    address: SocketAddr,
    moto: Door,
    shared: Arc<Mutex<Shared>>,
}

impl Call {
    pub fn is_write(&self) -> bool {
        !["Get", "Describe", "List", "Validate", "AssumeRole", "GET ", "HEAD "]
            .iter()
            .any(|read| self.action.starts_with(read))
    }

    fn of(request: &http::request::Parts, body: &[u8]) -> Self {
        let header = |name: &str| request.headers.get(name).and_then(|value| value.to_str().ok());
        let scope = header("authorization")
            .and_then(|value| value.split("Credential=").nth(1))
            .unwrap_or_default();
        let part = |at: usize| scope.split('/').nth(at).unwrap_or_default().to_owned();
        let body = String::from_utf8_lossy(body).into_owned();
        let action = header("x-amz-target")
            .and_then(|target| target.rsplit('.').next())
            .or_else(|| {
                // CloudWatch's binary protocol names the action in the path.
                header("smithy-protocol").and_then(|_| request.uri.path().rsplit('/').next())
            })
            .or_else(|| body.split('&').find_map(|pair| pair.strip_prefix("Action=")));
        let rest = || {
            format!(
                "{} {}",
                request.method,
                request.uri.path_and_query().map_or("/", |path| path.as_str())
            )
        };
        Self {
            access_key: part(0),
            region: part(2),
            service: part(3),
            action: action.map_or_else(rest, str::to_owned),
            body,
        }
    }

    fn rejection(&self, code: &str) -> String {
        let error =
            format!("<Error><Code>{code}</Code><Message>rejected by the proxy</Message></Error>");
        match self.service.as_str() {
            _ if self.body.starts_with('{') => {
                format!(r#"{{"__type":"{code}","message":"rejected by the proxy"}}"#)
            }
            "ec2" => format!("<Response><Errors>{error}</Errors></Response>"),
            "s3" => error,
            _ => format!("<ErrorResponse>{error}</ErrorResponse>"),
        }
    }
}

impl Proxy {
    pub(crate) async fn start(moto: Door) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let proxy = Self { address: listener.local_addr()?, moto, shared: Arc::default() };
        let serving = proxy.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let proxy = serving.clone();
                let service = service_fn(move |request| {
                    // Its own task, so that a held call is recorded and carried out even if its caller dies.
                    let answer = tokio::spawn(proxy.clone().answer(request));
                    async {
                        Ok::<_, Infallible>(
                            answer
                                .await
                                .ok()
                                .and_then(Result::ok)
                                .unwrap_or_else(|| reply(502, "no answer".into())),
                        )
                    }
                });
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
            }
        });
        Ok(proxy)
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn calls(&self) -> Vec<Call> {
        self.shared().calls.clone()
    }

    /// Empties the record, which a long run would otherwise fill.
    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.shared().calls)
    }

    /// Hands over each further call with this key as it arrives, before moto has it.
    pub fn listen(&self, access_key: &str) -> mpsc::UnboundedReceiver<Call> {
        let (sender, receiver) = mpsc::unbounded_channel();
        self.shared().listeners.push((access_key.into(), sender));
        receiver
    }

    /// Applies `fault` to the next `times` calls of `action`, or of any action if that is empty.
    pub fn inject(&self, access_key: &str, action: &str, times: usize, fault: Fault) {
        self.inject_about(access_key, action, "", times, fault)
    }

    /// The same, for the calls whose body holds `about`, such as one object's ID.
    pub fn inject_about(
        &self,
        access_key: &str,
        action: &str,
        about: &str,
        times: usize,
        fault: Fault,
    ) {
        self.shared().rules.push(Rule {
            access_key: access_key.into(),
            action: action.into(),
            about: about.into(),
            times,
            fault,
        });
    }

    pub fn heal(&self, access_key: &str) {
        self.shared().rules.retain(|rule| rule.access_key != access_key);
    }

    async fn answer(self, request: Request<Incoming>) -> Result<Response<Full<Bytes>>> {
        if request.method() == Method::CONNECT
            || request.uri().host().is_some_and(|host| !host.ends_with("127.0.0.1"))
        {
            return Ok(reply(403, "only loopback is allowed".into()));
        }
        let (mut parts, body) = request.into_parts();
        let body = body.collect().await?.to_bytes();
        let call = Call::of(&parts, &body);
        let fault = {
            let mut shared = self.shared();
            let fits = |rule: &&mut Rule| {
                rule.times > 0
                    && rule.access_key == call.access_key
                    && (rule.action.is_empty() || rule.action == call.action)
                    && call.body.contains(&rule.about)
            };
            let fault = shared
                .rules
                .iter_mut()
                .find(fits)
                .map(|rule| (rule.times -= 1, rule.fault.clone()).1);
            shared.calls.push(call.clone());
            shared.listeners.retain(|(key, listener)| {
                *key != call.access_key || listener.send(call.clone()).is_ok()
            });
            fault
        };
        match fault {
            Some(Fault::Reject(code)) => return Ok(reply(400, call.rejection(code))),
            Some(Fault::Unavailable) => {
                return Ok(reply(503, call.rejection("ServiceUnavailable")));
            }
            _ => {}
        }
        parts.uri = format!(
            "http://{}{}",
            self.moto.address,
            parts.uri.path_and_query().map_or("/", |path| path.as_str())
        )
        .parse()?;
        parts.headers.remove(header::EXPECT);
        parts.headers.remove(header::TRANSFER_ENCODING);
        let account = crate::moto::account_of(&call.access_key);
        let mut response =
            self.moto.send(account, Request::from_parts(parts, Full::new(body))).await?;
        match fault {
            Some(Fault::HoldReply(mut released)) => {
                drop(released.wait_for(|released| *released).await)
            }
            Some(Fault::FailAfterwards(status, code)) => {
                return Ok(reply(status, call.rejection(code)));
            }
            Some(Fault::Rewrite(edit)) => {
                *response.body_mut() =
                    edit(String::from_utf8_lossy(response.body()).into_owned()).into();
                response.headers_mut().remove(header::CONTENT_LENGTH);
                response.headers_mut().remove("x-amz-crc32");
            }
            _ => {}
        }
        Ok(response.map(Full::new))
    }
}

pub(crate) async fn send(request: Request<Full<Bytes>>) -> Result<Response<Bytes>> {
    let (parts, body) =
        Client::builder(TokioExecutor::new()).build_http().request(request).await?.into_parts();
    Ok(Response::from_parts(parts, body.collect().await?.to_bytes()))
}

fn reply(status: u16, body: String) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::from(body));
    *response.status_mut() = status.try_into().unwrap_or_default();
    response
}
