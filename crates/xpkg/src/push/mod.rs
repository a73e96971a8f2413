//! Pushes packages by the OCI distribution protocol.
//!
//! A tag is written last, so an interrupted push leaves it as it was, and the next one goes on
//! from the layers that arrived.

mod login;
mod session;

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use ureq::{
    SendBody,
    http::{
        Method, StatusCode,
        header::{CONTENT_LENGTH, CONTENT_TYPE, LOCATION},
    },
};
use url::Url;

pub use self::login::Login;
use self::session::{Session, header};
use crate::{
    Archive, Image, Progress, Reference,
    archive::{Descriptor, MANIFEST_TYPE},
    progress::Counted,
};

/// A family has hundreds of blobs too small to be worth a line each.
const SHOWN_FROM_BYTES: u64 = 1 << 20;

pub struct Pushed {
    pub reference: Reference,
    pub digest: String,
    pub uploaded_bytes: u64,
    /// Of the blobs that the registry had already, here or for another member of the family.
    pub reused_bytes: u64,
}

/// Pushes every package of the archive, and reports each as it is done.
pub fn push(
    archive: &Archive,
    destination: &Reference,
    login: &Login,
    plain_http: bool,
    progress: Progress<'_>,
    mut report: impl FnMut(Pushed),
) -> Result<()> {
    let session = Session::new(&destination.host, login, plain_http)?;
    let mut pusher = Pusher { archive, session, progress, homes: HashMap::new() };
    for image in &archive.images {
        let reference = image.reference(destination);
        report(pusher.push(image, &reference).with_context(|| format!("cannot push {reference}"))?);
    }
    Ok(())
}

fn is_docker_hub(host: &str) -> bool {
    ["docker.io", "index.docker.io", "registry-1.docker.io"].contains(&host)
}

struct Pusher<'a> {
    archive: &'a Archive,
    session: Session<'a>,
    progress: Progress<'a>,
    /// For each digest, the first repository that is known to have it.
    homes: HashMap<String, String>,
}

impl Pusher<'_> {
    fn push(&mut self, image: &Image, reference: &Reference) -> Result<Pushed> {
        let repository = &reference.repository;
        let shared_home = image.blobs.iter().find_map(|blob| self.homes.get(&blob.digest));
        self.session.work_on(repository, shared_home.map(String::as_str));
        let base = self.session.origin.join(&format!("v2/{repository}/"))?;
        let (mut uploaded_bytes, mut reused_bytes) = (0, 0);
        for blob in &image.blobs {
            let home = self.homes.get(&blob.digest).map(String::as_str);
            let uploaded = self.session.persist(|session| {
                let Some(url) = start_upload(session, &base, blob, home)? else { return Ok(false) };
                upload(session, url, self.archive, blob, self.progress).map(|()| true)
            })?;
            *(if uploaded { &mut uploaded_bytes } else { &mut reused_bytes }) += blob.size;
            self.homes.entry(blob.digest.clone()).or_insert_with(|| repository.clone());
        }
        let url = base.join(&format!("manifests/{}", reference.tag))?;
        self.session.persist(|session| put_manifest(session, &url, image))?;
        let (reference, digest) = (reference.clone(), image.digest.clone());
        Ok(Pushed { reference, digest, uploaded_bytes, reused_bytes })
    }
}

/// Where to send the blob, unless the repository has it or can take it from `home`.
fn start_upload(
    session: &mut Session<'_>,
    base: &Url,
    blob: &Descriptor,
    home: Option<&str>,
) -> Result<Option<Url>> {
    let existing = base.join(&format!("blobs/{}", blob.digest))?;
    // Any other answer is left for the next request, whose answer has a body that says why.
    if session.request_without_body(Method::HEAD, &existing)?.status() == StatusCode::OK {
        return Ok(None);
    }
    let uploads = base.join("blobs/uploads/")?;
    let mut mount = uploads.clone();
    if let Some(home) = home {
        mount.query_pairs_mut().extend_pairs([("mount", blob.digest.as_str()), ("from", home)]);
    }
    let mut response = session.request_without_body(Method::POST, &mount)?;
    // Some registries refuse a mount, where the protocol has them start an upload.
    if home.is_some() && response.status().is_client_error() {
        response = session.request_without_body(Method::POST, &uploads)?;
    }
    match response.status() {
        StatusCode::CREATED if home.is_some() => Ok(None),
        StatusCode::ACCEPTED => {
            let location = header(&response, LOCATION).and_then(|link| uploads.join(link).ok());
            location.map(Some).context("it started an upload, and does not say where")
        }
        _ => Err(session.failure(response)),
    }
}

fn upload(
    session: &mut Session<'_>,
    mut url: Url,
    archive: &Archive,
    blob: &Descriptor,
    progress: Progress<'_>,
) -> Result<()> {
    url.query_pairs_mut().append_pair("digest", &blob.digest);
    let response = session.request(Method::PUT, &url, |http, request| {
        let advance = match blob.size >= SHOWN_FROM_BYTES {
            true => progress(&format!("Uploading {:.19}", blob.digest), Some(blob.size)),
            false => Box::new(|_| {}),
        };
        let request = request
            .header(CONTENT_TYPE, "application/octet-stream")
            .header(CONTENT_LENGTH, blob.size);
        http.send(request, &url, SendBody::from_reader(&mut Counted(archive.blob(blob)?, &advance)))
    })?;
    if response.status().is_success() {
        return Ok(());
    }
    ensure!(archive.is_intact(blob)?, "the package's file is damaged; build or copy it again");
    Err(session.failure(response))
}

fn put_manifest(session: &mut Session<'_>, url: &Url, image: &Image) -> Result<()> {
    let response = session.request(Method::PUT, url, |http, request| {
        http.send(request.header(CONTENT_TYPE, MANIFEST_TYPE), url, &image.manifest[..])
    })?;
    if !response.status().is_success() {
        return Err(session.failure(response));
    }
    let stored = header(&response, "docker-content-digest").unwrap_or(&image.digest);
    ensure!(stored == image.digest, "it changed the manifest from {} to {stored}", image.digest);
    Ok(())
}
