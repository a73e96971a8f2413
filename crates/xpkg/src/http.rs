//! The HTTP client of both kinds of registry: HTTPS, but for loopback or on request.

use std::{io::Read, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use ureq::{
    Agent, AsSendBody, Body, ResponseExt,
    config::RedirectAuthHeaders,
    http::{Request, StatusCode, header::AUTHORIZATION, request::Builder},
    tls::{RootCerts, TlsConfig},
};
use url::{Host, Url};

pub type Response = ureq::http::Response<Body>;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// A registry may hash a whole layer before it answers.
const STALL_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_DOCUMENT_BYTES: u64 = 16 << 20;

pub struct Http {
    agent: Agent,
    plain: bool,
}

impl Http {
    /// `plain` allows HTTP without TLS to any host.
    pub fn new(plain: bool) -> Self {
        #[allow(deprecated, reason = "takes the one crypto backend that kube brings")]
        let crypto = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(crypto));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("jetbridge/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(STALL_TIMEOUT))
            .timeout_per_write(Some(STALL_TIMEOUT));
        Self { agent: config.build().new_agent(), plain }
    }

    /// The root URL of `host`. One on loopback may do without TLS, as Docker allows.
    pub fn origin(&self, host: &str) -> Result<Url> {
        let url = |scheme: &str| {
            Url::parse(&format!("{scheme}://{host}/")).with_context(|| format!("{host} is no host"))
        };
        let secure = url("https")?;
        let lacks_tls = || {
            let probe = self.agent.head(secure.as_str()).config().proxy(None).max_redirects(0);
            probe.build().call().is_err_and(|error| !is_about_certificate(&error))
        };
        if self.plain || is_loopback(&secure) && lacks_tls() { url("http") } else { Ok(secure) }
    }

    pub fn check(&self, url: &Url) -> Result<()> {
        ensure!(
            url.scheme() == "https" || url.scheme() == "http" && (self.plain || is_loopback(url)),
            "{} does not use HTTPS, which every host but loopback has to",
            shown(url)
        );
        Ok(())
    }

    /// Any status counts as success. Redirects are followed, and no other host gets the login.
    pub fn send(&self, request: Builder, url: &Url, body: impl AsSendBody) -> Result<Response> {
        self.check(url)?;
        let request = request.uri(url.as_str()).body(body)?;
        let mut config = self.agent.configure_request(request).https_only(url.scheme() == "https");
        if is_loopback(url) {
            config = config.proxy(None);
        }
        self.agent.run(config.build()).map_err(|error| {
            let way_out = match is_about_certificate(&error) {
                true => "to trust a private authority, set SSL_CERT_FILE",
                false => "check the address, the network and HTTPS_PROXY",
            };
            anyhow!("cannot reach {} ({error}); {way_out}", shown(url))
        })
    }

    /// `None` for "not found".
    pub fn get(&self, url: &Url, token: Option<&str>) -> Result<Option<Response>> {
        let mut request = Request::builder();
        if let Some(token) = token {
            request = request.header(AUTHORIZATION, format!("Bearer {token}"));
        }
        let response = self.send(request, url, ())?;
        match response.status() {
            StatusCode::OK => Ok(Some(response)),
            StatusCode::NOT_FOUND => Ok(None),
            status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
                Err(Refused { url: shown(url), status }.into())
            }
            status => bail!("{} answered {status}; try again later", shown(url)),
        }
    }

    pub fn get_existing(&self, url: &Url) -> Result<Response> {
        self.get(url, None)?.with_context(|| format!("{} does not exist", shown(url)))
    }
}

/// The server wants other credentials.
#[derive(Debug, thiserror::Error)]
#[error("{url} answered {status}")]
pub struct Refused {
    url: String,
    status: StatusCode,
}

/// Where the response came from, after redirects. Links in it are relative to this.
pub fn location(response: &Response) -> Result<Url> {
    Ok(Url::parse(&response.get_uri().to_string())?)
}

pub fn bytes(response: Response) -> Result<Vec<u8>> {
    let (url, mut bytes) = (shown(&location(&response)?), Vec::new());
    let mut body = response.into_body().into_reader().take(MAX_DOCUMENT_BYTES + 1);
    body.read_to_end(&mut bytes).with_context(|| format!("the answer of {url} was cut short"))?;
    ensure!(bytes.len() as u64 <= MAX_DOCUMENT_BYTES, "the answer of {url} is over 16 MiB");
    Ok(bytes)
}

pub fn json<T: DeserializeOwned>(response: Response) -> Result<T> {
    let url = shown(&location(&response)?);
    serde_json::from_slice(&bytes(response)?)
        .with_context(|| format!("the answer of {url} does not follow the protocol"))
}

/// Without the password and the query, which may hold a signature.
pub fn shown(url: &Url) -> String {
    format!("{}://{}{}", url.scheme(), authority(url), url.path())
}

/// The host, and the port unless it is the scheme's own.
pub fn authority(url: &Url) -> &str {
    &url[url::Position::BeforeHost..url::Position::AfterPort]
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

fn is_about_certificate(error: &ureq::Error) -> bool {
    let cause = match error {
        ureq::Error::Rustls(error) => Some(error),
        ureq::Error::Io(error) => error.get_ref().and_then(|inner| inner.downcast_ref()),
        _ => None,
    };
    matches!(cause, Some(rustls::Error::InvalidCertificate(_)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_may_do_without_tls_unless_asked() {
        let allows = |plain, url| Http::new(plain).check(&Url::parse(url).unwrap()).is_ok();
        for url in ["https://example.org/", "http://localhost:5000/", "http://[::1]/"] {
            assert!(allows(false, url), "{url}");
        }
        for url in ["http://example.org/", "http://localhost.example.org/", "file:///etc/passwd"] {
            assert!(!allows(false, url), "{url}");
        }
        assert!(allows(true, "http://example.org/"));
    }

    #[test]
    fn a_url_is_shown_without_its_secrets() {
        let url = Url::parse("https://me:hunter2@example.org:8443/a.zip?signature=x").unwrap();
        assert_eq!(shown(&url), "https://example.org:8443/a.zip");
    }
}
