//! `jetbridge package`

mod build;
mod contents;
mod push;

use anyhow::Result;
use jetbridge_model::Hooks;

#[derive(clap::Subcommand)]
pub enum Package {
    /// Writes a Crossplane package that is also its own controller image
    Build(Box<build::Build>),
    /// Sends a package to an OCI registry, and prints the manifests that install it
    Push(push::Push),
}

impl Package {
    pub async fn execute(self, hooks: &Hooks) -> Result<()> {
        match self {
            Self::Build(build) => build.execute(hooks).await,
            Self::Push(push) => push.execute(),
        }
    }
}
