//! The gRPC connection to one process, and whether that process is still fit for use.

use std::{
    sync::atomic::{AtomicBool, AtomicU32, Ordering},
    time::Duration,
};

use http::uri::PathAndQuery;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use prost::Message;
use tokio::{
    net::UnixStream,
    time::{sleep, timeout},
};
use tonic::{
    Code, Request, Status, Streaming,
    client::Grpc,
    transport::{Channel, Endpoint},
};
use tonic_prost::ProstCodec;

use crate::{
    Error, Launch,
    handshake::Protocol,
    process::Process,
    wire::{plugin, tfplugin::Empty, tfplugin5 as v5, tfplugin6 as v6},
};

/// Schemas far exceed gRPC's default of 4 MiB.
const MAX_MESSAGE: usize = 256 << 20;
/// Any other answer is about one object. No record could hold more, and all share the controller's memory.
const MAX_ANSWER: usize = 64 << 20;
/// For every call but a read with a limit of its own, and Apply, which has the plugin's own
/// timeouts and must never be dropped.
pub const CALL_TIMEOUT: Duration = Duration::from_secs(180);
/// One slow object says nothing about the process. This many timeouts with no answer between them do.
const TIMEOUTS_IN_A_ROW: u32 = 3;

const HEALTH_CHECK: &str = "/grpc.health.v1.Health/Check";
const HEARTBEAT: Duration = Duration::from_secs(5);
/// Counted and not timed, so that a pause of our own never passes for the plugin's.
const MISSED_HEARTBEATS: u32 = 9;

/// A method's path in protocols 5 and 6.
type Method = (&'static str, &'static str);

/// Dropping it kills the process.
pub struct Link {
    process: Process,
    grpc: Grpc<Channel>,
    unfit: AtomicBool,
    interrupted: AtomicBool,
    timeouts: AtomicU32,
    crash: Mutex<Option<Error>>,
}

impl Link {
    pub async fn start(launch: &Launch) -> Result<Self, Error> {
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
            .max_decoding_message_size(MAX_ANSWER)
            .max_encoding_message_size(MAX_MESSAGE);
        tokio::spawn(discard_output(grpc.clone()));
        Ok(Self {
            process,
            grpc,
            unfit: false.into(),
            interrupted: false.into(),
            timeouts: 0.into(),
            crash: None.into(),
        })
    }

    pub fn protocol(&self) -> Protocol {
        self.process.protocol
    }

    /// Makes every call in this process return early. Applies return their partial state.
    pub async fn interrupt(&self) {
        self.interrupted.store(true, Ordering::Relaxed);
        self.unfit.store(true, Ordering::Relaxed);
        let stop = self.call::<_, Empty>((v5::STOP, v6::STOP_PROVIDER), Empty {});
        timeout(Duration::from_secs(2), stop).await.ok();
    }

    pub fn was_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    pub async fn shut_down(&self) {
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
    pub fn is_fit(&self) -> bool {
        self.process.is_running() && !self.unfit.load(Ordering::Relaxed)
    }

    pub fn crash(&self) -> Option<Error> {
        self.crash.lock().clone()
    }

    /// The first account of a loss stands, since it is the one that knows of a hang.
    fn note_crash(&self, error: Error) -> Error {
        let mut crash = self.crash.lock();
        if !matches!(*crash, Some(Error::Lost(_))) {
            *crash = Some(error.clone());
        }
        error
    }

    pub async fn call<Q: Message + 'static, R: Message + Default + 'static>(
        &self,
        method: Method,
        request: Q,
    ) -> Result<R, Error> {
        self.call_within(CALL_TIMEOUT, method, request).await
    }

    pub async fn call_within<Q: Message + 'static, R: Message + Default + 'static>(
        &self,
        limit: Duration,
        method: Method,
        request: Q,
    ) -> Result<R, Error> {
        self.in_time(limit, self.call_without_timeout(method, request)).await
    }

    pub async fn call_without_timeout<Q: Message + 'static, R: Message + Default + 'static>(
        &self,
        method: Method,
        request: Q,
    ) -> Result<R, Error> {
        let path = self.path(method);
        // Unboxed, the call would be copied into the future of each of its many callers.
        self.watched(path, Box::pin(self.unary(path, request))).await
    }

    /// The timeout holds for each message, so a long list may take as long as it needs.
    pub async fn stream<Q: Message + 'static, R: Message + Default + 'static>(
        &self,
        method: Method,
        request: Q,
        mut take: impl FnMut(R),
    ) -> Result<(), Error> {
        let path = self.path(method);
        let opened = Box::pin(open_stream(self.grpc.clone(), path, request));
        let mut replies = self.in_time(CALL_TIMEOUT, self.watched(path, opened)).await?;
        while let Some(reply) =
            self.in_time(CALL_TIMEOUT, self.watched(path, replies.message())).await?
        {
            take(reply);
        }
        Ok(())
    }

    fn path(&self, (in_v5, in_v6): Method) -> &'static str {
        if self.process.protocol == Protocol::V5 { in_v5 } else { in_v6 }
    }

    async fn in_time<R>(
        &self,
        limit: Duration,
        call: impl Future<Output = Result<R, Error>>,
    ) -> Result<R, Error> {
        timeout(limit, call).await.unwrap_or_else(|_| {
            // One resource's impatience must not retire the process that all share.
            if limit >= CALL_TIMEOUT
                && self.timeouts.fetch_add(1, Ordering::Relaxed) + 1 >= TIMEOUTS_IN_A_ROW
            {
                self.unfit.store(true, Ordering::Relaxed);
            }
            Err(Error::TimedOut(limit))
        })
    }

    /// Waits for as long as the process shows signs of life.
    async fn watched<R>(
        &self,
        path: &'static str,
        call: impl Future<Output = Result<R, Status>>,
    ) -> Result<R, Error> {
        let answer = tokio::select! {
            biased;
            answer = call => answer,
            () = self.hung() => {
                // Left alive, it might wake up and carry out an apply that we have given up on.
                self.unfit.store(true, Ordering::Relaxed);
                let hang = self.note_crash(Error::Lost("hung, and was killed".into()));
                self.process.kill();
                return Err(hang);
            }
        };
        self.timeouts.store(0, Ordering::Relaxed);
        match answer {
            Ok(reply) => Ok(reply),
            Err(status) if status.code() == Code::Unimplemented => Err(Error::Unimplemented(path)),
            // tonic and Go's gRPC each have their own code for a message over their limit.
            Err(status) if matches!(status.code(), Code::OutOfRange | Code::ResourceExhausted) => {
                Err(Error::TooLarge(answer_limit(path) >> 20))
            }
            Err(status) => {
                self.unfit.store(true, Ordering::Relaxed);
                let end = self.process.end_within(Duration::from_secs(2)).await;
                let broken = || Error::Broken(status.message().to_owned());
                Err(self.note_crash(end.map_or_else(broken, Error::Lost)))
            }
        }
    }

    /// Resolves once a health check has gone unanswered. Even a refusal is an answer.
    async fn hung(&self) {
        'alive: loop {
            sleep(HEARTBEAT).await;
            let mut check = Box::pin(self.unary::<_, Empty>(HEALTH_CHECK, Empty {}));
            for _ in 0..MISSED_HEARTBEATS {
                if timeout(HEARTBEAT, &mut check).await.is_ok() {
                    continue 'alive;
                }
            }
            return;
        }
    }

    async fn unary<Q: Message + 'static, R: Message + Default + 'static>(
        &self,
        path: &'static str,
        request: Q,
    ) -> Result<R, Status> {
        let mut grpc = self.grpc.clone().max_decoding_message_size(answer_limit(path));
        grpc.ready().await.map_err(|error| Status::unavailable(error.to_string()))?;
        let path = PathAndQuery::from_static(path);
        Ok(grpc.unary(Request::new(request), path, ProstCodec::default()).await?.into_inner())
    }
}

fn answer_limit(path: &str) -> usize {
    if [v5::GET_SCHEMA, v6::GET_PROVIDER_SCHEMA].contains(&path) { MAX_MESSAGE } else { MAX_ANSWER }
}

async fn open_stream<Q: Message + 'static, R: Message + Default + 'static>(
    mut grpc: Grpc<Channel>,
    path: &'static str,
    request: Q,
) -> Result<Streaming<R>, Status> {
    grpc.ready().await.map_err(|error| Status::unavailable(error.to_string()))?;
    let path = PathAndQuery::from_static(path);
    Ok(grpc
        .server_streaming(Request::new(request), path, ProstCodec::default())
        .await?
        .into_inner())
}

/// go-plugin pipes what a plugin prints into this stream, and blocks the plugin if nobody reads it.
async fn discard_output(grpc: Grpc<Channel>) -> Option<()> {
    let mut output = open_stream::<_, Empty>(grpc, plugin::STREAM_STDIO, Empty {}).await.ok()?;
    loop {
        output.message().await.ok()??;
    }
}
