//! What `plan` and `import` share.

use std::{cell::RefCell, path::PathBuf};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use jetbridge_cluster::Inspector;
use jetbridge_lifecycle::{AdoptionPolicy, Options};
use jetbridge_model::Hooks;
use jetbridge_survey::{Progress, Setup};

use crate::{
    progress,
    source::{Runnable, SourceFlags},
};

#[derive(clap::Args)]
pub struct SurveyFlags {
    #[command(flatten)]
    source: SourceFlags,
    /// The bundle that `generate` wrote for this plugin, which saves asking it for its schema
    #[arg(long, value_name = "FILE", conflicts_with_all = ["provider", "include"])]
    bundle: Option<PathBuf>,
    /// Leave the cluster alone, even if the kubeconfig names one
    #[arg(long)]
    no_cluster: bool,
    /// Let namespaced ProviderConfigs and resources use your cloud identity and files
    #[arg(long)]
    trust_namespaces: bool,
}

impl SurveyFlags {
    /// Whether some of the plugin's types may have been left out.
    pub fn is_narrowed(&self) -> bool {
        self.bundle.is_some() || !self.source.include.is_empty()
    }

    pub async fn cluster(&self) -> Result<Option<Inspector>> {
        if self.no_cluster { Ok(None) } else { Inspector::connect().await }
    }

    pub async fn setup(
        &self,
        hooks: Hooks,
        cluster: Option<Inspector>,
        default_tags: bool,
        adoption: AdoptionPolicy,
    ) -> Result<Setup> {
        let _step = self.bundle.is_none().then(|| progress::step("Reading the schema", None));
        let Runnable { plugin, bundle, format } = self.source.load(self.bundle.as_deref()).await?;
        let options = Options {
            management_policies: true,
            default_tags,
            trust_namespaces: self.trust_namespaces,
            adoption,
            // A preview changes nothing, and shows what would follow if the object stayed away.
            absence_reads: 1,
        };
        Ok(Setup { bundle, format, hooks, plugin, options, cluster })
    }
}

/// Shows one bar at a time, for the step that is under way.
#[derive(Default)]
pub struct ProgressBars(RefCell<Option<ProgressBar>>);

impl Progress for ProgressBars {
    fn begin(&self, doing: &str, items: usize) {
        self.0.take();
        self.0.replace(
            (items > 0).then(|| progress::step(&format!("{doing} ({items})"), Some(items))),
        );
    }

    fn tick(&self) {
        self.0.borrow().iter().for_each(|bar| bar.inc(1));
    }

    fn note(&self, message: &str) {
        match &*self.0.borrow() {
            Some(bar) => bar.suspend(|| eprintln!("{message}")),
            None => eprintln!("{message}"),
        }
    }
}

/// A reader that has seen enough, as `head` has, is no error.
pub fn print(mut out: impl std::io::Write, text: &str) -> Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}
