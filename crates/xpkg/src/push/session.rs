//! Requests to an OCI registry: answers its challenges, and tries again after a passing failure.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use base64::{Engine, prelude::BASE64_STANDARD};
use docker_credential::DockerCredential;
use serde::Deserialize;
use ureq::http::{
    Method, Request, StatusCode,
    header::{AUTHORIZATION, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE},
    request::Builder,
};
use url::Url;

use super::Login;
use crate::http::{self, Http, Response};

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub struct Session<'a> {
    pub http: Http,
    pub origin: Url,
    login: &'a Login,
    /// What a token has to allow.
    scopes: Vec<String>,
    authorization: Option<String>,
}

/// A failure that trying again may cure, with the pause that the registry asks for.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
struct Passing(anyhow::Error, Option<Duration>);

#[derive(Deserialize)]
struct Token {
    token: Option<String>,
    access_token: Option<String>,
}

impl<'a> Session<'a> {
    pub fn new(host: &str, login: &'a Login, plain_http: bool) -> Result<Self> {
        let http = Http::new(plain_http);
        let origin =
            http.origin(if super::is_docker_hub(host) { "registry-1.docker.io" } else { host })?;
        Ok(Self { http, origin, login, scopes: Vec::new(), authorization: None })
    }

    /// Makes later tokens good for pushing to one repository, and for mounting from another.
    pub fn work_on(&mut self, repository: &str, mounting_from: Option<&str>) {
        self.scopes = vec![format!("repository:{repository}:pull,push")];
        self.scopes.extend(mounting_from.map(|other| format!("repository:{other}:pull")));
        // A token for the last repository would be refused, and not always with a challenge.
        self.authorization.take_if(|header| header.starts_with("Bearer "));
    }

    /// Runs `work` again for as long as its failures may pass.
    pub fn persist<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        for attempt in 0..ATTEMPTS - 1 {
            match work(self).map_err(anyhow::Error::downcast::<Passing>) {
                Ok(done) => return Ok(done),
                Err(Err(lasting)) => return Err(lasting),
                Err(Ok(Passing(_, pause))) => std::thread::sleep(
                    pause.unwrap_or(FIRST_PAUSE * 3u32.pow(attempt)).min(LONGEST_PAUSE),
                ),
            }
        }
        work(self)
    }

    /// `send` may be called twice: a challenge can come at any time, since tokens expire.
    pub fn request(
        &mut self,
        method: Method,
        url: &Url,
        mut send: impl FnMut(&Http, Builder) -> Result<Response>,
    ) -> Result<Response> {
        self.http.check(url)?;
        // An upload may be handed to a storage service, which must not see the login.
        let is_registry = url.origin() == self.origin.origin();
        let mut attempt = |session: &Self| {
            let mut request = Request::builder().method(method.clone());
            if let Some(header) = session.authorization.as_ref().filter(|_| is_registry) {
                request = request.header(AUTHORIZATION, header);
            }
            send(&session.http, request).map_err(|error| Passing(error, None))
        };
        let mut response = attempt(self)?;
        if response.status() == StatusCode::UNAUTHORIZED && is_registry {
            self.authorization = self.answer(&response)?;
            if self.authorization.is_some() {
                response = attempt(self)?;
            }
        }
        Ok(response)
    }

    pub fn request_without_body(&mut self, method: Method, url: &Url) -> Result<Response> {
        self.request(method.clone(), url, |http, request| match method {
            // Registries insist on the `Content-Length: 0` that an empty body brings.
            Method::POST => http.send(request, url, &[0u8; 0][..]),
            _ => http.send(request, url, ()),
        })
    }

    /// The error for a response that was not the expected one.
    pub fn failure(&self, response: Response) -> anyhow::Error {
        let status = response.status();
        let pause = header(&response, RETRY_AFTER).and_then(|text| text.parse().ok());
        let error = anyhow!("it answered {status}{}", complaints(response));
        match status.as_u16() {
            401 | 403 => error.context(self.login.advice()),
            408 | 429 | 500 | 502..=504 => Passing(error, pause.map(Duration::from_secs)).into(),
            _ => error,
        }
    }

    /// The `Authorization` header that meets the response's challenge, if we have the means.
    fn answer(&self, response: &Response) -> Result<Option<String>> {
        let headers = response.headers().get_all(WWW_AUTHENTICATE).iter();
        let parsed =
            headers.filter_map(|text| http_auth::parse_challenges(text.to_str().ok()?).ok());
        let Some(bearer) = parsed.flatten().find(|it| it.scheme.eq_ignore_ascii_case("bearer"))
        else {
            return Ok(self.basic());
        };
        let parameter = |name: &str| {
            let found = bearer.params.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
            found.map(|(_, value)| value.to_unescaped())
        };
        let realm = parameter("realm").and_then(|realm| Url::parse(&realm).ok());
        let realm = realm.context("it asks for a token, and does not say from where")?;
        Ok(Some(format!("Bearer {}", self.token(realm, parameter("service"))?)))
    }

    fn basic(&self) -> Option<String> {
        let Some(DockerCredential::UsernamePassword(user, password)) = &self.login.credential
        else {
            return None;
        };
        Some(format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))))
    }

    fn token(&self, mut realm: Url, service: Option<String>) -> Result<String> {
        let service = service.as_deref().map(|service| ("service", service));
        let response = if let Some(DockerCredential::IdentityToken(token)) = &self.login.credential
        {
            let form = url::form_urlencoded::Serializer::new(String::new())
                .extend_pairs([("grant_type", "refresh_token"), ("client_id", "jetbridge")])
                .extend_pairs([("refresh_token", token), ("scope", &self.scopes.join(" "))])
                .extend_pairs(service)
                .finish();
            let request = Request::builder().method(Method::POST);
            self.http.send(
                request.header(CONTENT_TYPE, "application/x-www-form-urlencoded"),
                &realm,
                form,
            )?
        } else {
            let scopes = self.scopes.iter().map(|scope| ("scope", scope));
            realm.query_pairs_mut().extend_pairs(service).extend_pairs(scopes);
            let with_login = |request: Builder, header| request.header(AUTHORIZATION, header);
            self.http.send(
                self.basic().into_iter().fold(Request::builder(), with_login),
                &realm,
                (),
            )?
        };
        match response.status() {
            StatusCode::OK => {}
            // How OAuth says that a refresh token is no longer good.
            StatusCode::BAD_REQUEST => {
                return Err(self.failure(response).context(self.login.advice()));
            }
            _ => return Err(self.failure(response)),
        }
        // The parser's message could quote the token.
        match serde_json::from_slice(&http::bytes(response)?) {
            Ok(Token { token: Some(token), .. }) if !token.is_empty() => Ok(token),
            Ok(Token { access_token: Some(token), .. }) => Ok(token),
            _ => bail!("{} answered without a token", http::shown(&realm)),
        }
    }
}

pub fn header(response: &Response, name: impl ureq::http::header::AsHeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

/// The registry's own words, if it has used the protocol's format for them.
fn complaints(response: Response) -> String {
    let body: serde_json::Value = http::json(response).unwrap_or_default();
    let errors = body["errors"].as_array().into_iter().flatten().take(3);
    let words = errors.filter_map(|error| error["message"].as_str().or(error["code"].as_str()));
    words
        .map(|text| format!(" ({})", text.chars().take(300).collect::<String>().escape_debug()))
        .collect()
}
