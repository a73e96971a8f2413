//! `jetbridge package push`

use std::{io::Write, path::PathBuf};

use anyhow::{Context, Result};
use indicatif::HumanBytes;
use jetbridge_xpkg::{Archive, Installation, Login, Pushed, Reference};

use crate::progress;

#[derive(clap::Args)]
pub struct Push {
    /// What `jetbridge package build` wrote
    #[arg(value_name = "FILE.xpkg")]
    package: PathBuf,
    /// Such as registry.example.org/team/provider-tls:v1.0.0. A family's members add to the name
    #[arg(value_name = "HOST/NAME:TAG")]
    destination: Reference,
    /// The CRDs for the activation policy, such as '*.s3.aws.m.upbound.io'. May be repeated
    /// [default: all, if there are at most 100]
    #[arg(long, value_name = "GLOB")]
    activate: Vec<String>,
    /// Do without TLS, which otherwise only a registry on loopback may
    #[arg(long)]
    plain_http: bool,
}

impl Push {
    pub fn execute(self) -> Result<()> {
        let (archive, destination) = (Archive::open(&self.package)?, &self.destination);
        let installation = Installation::new(&archive, destination, &self.activate)?;
        let login = Login::from_docker_config(destination)?;
        let report = |Pushed { reference, digest, uploaded_bytes, reused_bytes }| {
            let (uploaded, reused) = (HumanBytes(uploaded_bytes), HumanBytes(reused_bytes));
            eprintln!("Pushed {reference} {digest}: uploaded {uploaded}, reused {reused}");
        };
        jetbridge_xpkg::push(
            &archive,
            destination,
            &login,
            self.plain_http,
            &progress::transfer,
            report,
        )?;
        installation.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        eprintln!("To install it, give `kubectl apply -f -` these manifests:");
        let printed = std::io::stdout().write_all(installation.manifests.as_bytes());
        printed.context("the push is done, but its manifests could not be printed")
    }
}
