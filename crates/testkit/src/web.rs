//! A web server on loopback that answers as it is told to, badly too.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    net::TcpListener,
    process::Command,
    task::JoinHandle,
};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};

use crate::Tools;

/// A self-signed certificate for 127.0.0.1.
pub struct Certificate {
    pub path: PathBuf,
    pub key: PathBuf,
}

impl Certificate {
    pub async fn create(folder: &Path) -> Result<Self> {
        let request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=loopback \
                       -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
        let mut openssl = Command::new(Tools::get()?.program("openssl"));
        let made = openssl.current_dir(folder).args(request.split_whitespace()).output().await?;
        ensure!(made.status.success(), "openssl could not make a certificate");
        Ok(Self { path: folder.join("cert.pem"), key: folder.join("key.pem") })
    }

    pub fn der(&self) -> Result<CertificateDer<'static>> {
        Ok(CertificateDer::from_pem_file(&self.path)?)
    }

    pub fn acceptor(&self) -> Result<TlsAcceptor> {
        #[allow(deprecated, reason = "takes the one crypto backend that kube brings")]
        let config = ServerConfig::builder()
            .with_no_client_auth()
            .with_single_cert(vec![self.der()?], PrivateKeyDer::from_pem_file(&self.key)?)?;
        Ok(Arc::new(config).into())
    }
}

pub struct Request {
    pub path: String,
    /// From the query and from a form in the body.
    pub parameters: Vec<(String, String)>,
    pub authorization: Option<String>,
}

#[derive(Clone)]
pub enum Reply {
    Body(Vec<u8>),
    /// Promises the whole body, and hangs up after half of it.
    Cut(Vec<u8>),
    Redirect(String),
    Status(u16),
}

/// Stops when dropped.
pub struct Web {
    pub host: String,
    task: JoinHandle<()>,
}

impl Web {
    pub async fn start(
        certificate: &Certificate,
        answer: impl Fn(Request) -> Reply + Send + Sync + 'static,
    ) -> Result<Self> {
        let (listener, acceptor) =
            (TcpListener::bind("127.0.0.1:0").await?, certificate.acceptor()?);
        let (host, answer) = (listener.local_addr()?.to_string(), Arc::new(answer));
        let task = tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (accepted, answer) = (acceptor.accept(stream), answer.clone());
                tokio::spawn(async move { exchange(accepted.await?, &*answer).await });
            }
        });
        Ok(Self { host, task })
    }
}

impl Drop for Web {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// Written out, because hyper refuses to send a body that is shorter than it has promised.
async fn exchange(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    answer: &impl Fn(Request) -> Reply,
) -> Result<()> {
    let mut lines = BufReader::new(stream).lines();
    let start = lines.next_line().await?.context("no request")?;
    let mut headers = HashMap::new();
    while let Some((name, value)) = lines.next_line().await?.unwrap_or_default().split_once(": ") {
        headers.insert(name.to_lowercase(), value.to_owned());
    }
    let mut form = vec![0; headers.get("content-length").map_or(Ok(0), |length| length.parse())?];
    let mut stream = lines.into_inner();
    stream.read_exact(&mut form).await?;
    let target = start.split(' ').nth(1).context("no target")?;
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let parameters = form_urlencoded::parse(query.as_bytes()).chain(form_urlencoded::parse(&form));
    let reply = answer(Request {
        path: path.to_owned(),
        parameters: parameters.map(|(name, value)| (name.into(), value.into())).collect(),
        authorization: headers.remove("authorization"),
    });

    let (status, location, length, body) = match &reply {
        Reply::Body(body) => (200, String::new(), body.len(), &body[..]),
        Reply::Cut(body) => (200, String::new(), body.len(), &body[..body.len() / 2]),
        Reply::Redirect(to) => (302, format!("Location: {to}\r\n"), 0, &[][..]),
        Reply::Status(status) => (*status, String::new(), 0, &[][..]),
    };
    let head = format!(
        "HTTP/1.1 {status} Reply\r\n{location}Content-Length: {length}\r\n\
         Content-Type: application/json\r\nConnection: close\r\n\r\n"
    );
    stream.write_all(head.as_bytes()).await?;
    if !start.starts_with("HEAD") {
        stream.write_all(body).await?;
    }
    Ok(stream.shutdown().await?)
}
