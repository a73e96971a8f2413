//! The provider registry protocol, `providers.v1`.

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use url::Url;

use super::{Address, Location, Release, ask, link, signature};
use crate::{
    Platform,
    http::{self, Http},
};

/// How many other versions an error suggests.
const SUGGESTED: usize = 5;

#[derive(Deserialize)]
struct Services {
    #[serde(rename = "providers.v1")]
    providers: Option<String>,
}

#[derive(Deserialize)]
struct Versions {
    versions: Vec<Version>,
}

#[derive(Deserialize)]
struct Version {
    version: String,
    platforms: Option<Vec<Target>>,
}

#[derive(Deserialize)]
struct Target {
    os: String,
    arch: String,
}

#[derive(Deserialize)]
struct Download {
    protocols: Option<Vec<String>>,
    filename: String,
    download_url: String,
    shasums_url: String,
    shasums_signature_url: Option<String>,
    shasum: String,
    signing_keys: Option<SigningKeys>,
}

#[derive(Deserialize)]
struct SigningKeys {
    gpg_public_keys: Option<Vec<Key>>,
}

#[derive(Deserialize)]
struct Key {
    ascii_armor: String,
}

/// The release, with the checksum that its publisher has signed.
pub fn find(
    http: &Http,
    address: &Address,
    platform: Platform,
    allow_unsigned: bool,
) -> Result<Release> {
    let (host, base) = (address.host(), discover(http, address.host())?);
    let Platform { os, arch } = platform;
    let path = format!("{}/{}/download/{os}/{arch}", address.provider(), address.version);
    let Some((download, url)) = ask::<Download>(http, host, &link(&base, &path)?)? else {
        return Err(explain_absence(http, &base, address)?);
    };
    let protocols = download.protocols.unwrap_or_default();
    let is_spoken = |protocol: &String| matches!(protocol.split('.').next(), Some("5" | "6"));
    ensure!(
        protocols.is_empty() || protocols.iter().any(is_spoken),
        "it speaks protocol {}, and jetbridge speaks 5 and 6; choose another version",
        protocols.join(" and ")
    );

    let document = |target: &str| http::bytes(http.get_existing(&link(&url, target)?)?);
    let checksums = document(&download.shasums_url)?;
    let keys = download.signing_keys.and_then(|keys| keys.gpg_public_keys).unwrap_or_default();
    if keys.is_empty() {
        ensure!(
            allow_unsigned,
            "{host} lists no signing key for it; pass --allow-unverified to trust the registry's \
             checksum alone"
        );
    } else {
        let signature = download.shasums_signature_url.filter(|url| !url.is_empty());
        let signature =
            document(&signature.with_context(|| format!("{host} links to no signature"))?)?;
        signature::verify(&checksums, &signature, keys.iter().map(|key| key.ascii_armor.as_str()))?;
    }
    let signed = checksum_of(&download.filename, &checksums)
        .with_context(|| format!("its list of checksums lacks {}", download.filename))?;
    ensure!(
        signed.eq_ignore_ascii_case(&download.shasum),
        "{host} gives the checksum {}, and its publisher {signed}; tell whoever runs the registry",
        download.shasum
    );
    Ok(Release {
        archive: Location::Url(link(&url, &download.download_url)?),
        hashes: vec![format!("zh:{signed}")],
    })
}

fn discover(http: &Http, host: &str) -> Result<Url> {
    let url = link(&http.origin(host)?, ".well-known/terraform.json")?;
    let found = ask::<Services>(http, host, &url)?;
    let (providers, url) =
        found.and_then(|(services, url)| Some((services.providers?, url))).with_context(|| {
            format!("{host} is no provider registry; if it is a mirror, use --plugin-mirror")
        })?;
    link(&url, &format!("{}/", providers.trim_end_matches('/')))
}

fn checksum_of(file_name: &str, checksums: &[u8]) -> Option<String> {
    String::from_utf8_lossy(checksums).lines().find_map(|line| {
        let (checksum, name) = line.split_once(char::is_whitespace)?;
        // `sha256sum --binary` puts a star before the name.
        (name.trim().trim_start_matches('*') == file_name).then(|| checksum.to_lowercase())
    })
}

fn explain_absence(http: &Http, base: &Url, address: &Address) -> Result<anyhow::Error> {
    let (host, provider) = (address.host(), address.provider());
    let url = link(base, &format!("{provider}/versions"))?;
    let Some((Versions { mut versions }, _)) = ask(http, host, &url)? else {
        return Ok(anyhow!("{host} has no provider {provider}; check the address"));
    };
    if let Some(listed) = versions.iter().find(|listed| listed.version == address.version) {
        let platforms = listed.platforms.iter().flatten();
        let platforms: Vec<_> = platforms.map(|it| format!("{}/{}", it.os, it.arch)).collect();
        return Ok(anyhow!("{host} has that version only for [{}]", platforms.join(", ")));
    }
    versions.sort_by_cached_key(|listed| semver::Version::parse(&listed.version).ok());
    let newest: Vec<_> = versions.into_iter().rev().take(SUGGESTED).map(|it| it.version).collect();
    Ok(anyhow!("{host} has no such version; its newest are [{}]", newest.join(", ")))
}
