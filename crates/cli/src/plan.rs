//! `jetbridge plan`

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Result, anyhow};
use jetbridge_cluster::Inspector;
use jetbridge_model::Hooks;
use jetbridge_survey::{Credentials, Survey, plan::Request, read_documents};

use crate::adoption::AdoptionFlag;
use crate::survey::{ProgressBars, SurveyFlags, print};

/// As Terraform's `-detailed-exitcode`.
const HAS_CHANGES: u8 = 2;

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 0 if nothing would change, 2 if something would, and 1 on any error."
)]
pub struct Plan {
    /// Manifests: a file, a folder, or - for standard input. May be repeated
    #[arg(long, short, value_name = "FILE|DIR|-", required = true)]
    filename: Vec<PathBuf>,
    /// Look in subfolders too
    #[arg(long, short = 'R')]
    recursive: bool,
    #[command(flatten)]
    survey: SurveyFlags,
    #[arg(long, short, default_value = "text")]
    output: Format,
    /// For namespaced manifests that name none [default: the kubeconfig's]
    #[arg(long, short, value_name = "NS")]
    namespace: Option<String>,
    /// Where the controller stores state [default: the kubeconfig's namespace, then crossplane-system]
    #[arg(long, value_name = "NS")]
    state_namespace: Option<String>,
    /// Use your own credentials, whatever ProviderConfig a resource names
    #[arg(long)]
    own_credentials: bool,
    /// As the controller's flag of this name
    #[arg(long)]
    skip_default_tags: bool,
    #[command(flatten)]
    adoption: AdoptionFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Plan {
    pub async fn execute(self, hooks: Hooks) -> Result<ExitCode> {
        let documents = read_documents(&self.filename, self.recursive)?;
        let cluster = self
            .survey
            .cluster()
            .await
            .map_err(|error| anyhow!("{error:#}, or pass --no-cluster"))?;
        if cluster.is_none() {
            eprintln!(
                "With no cluster, objects are found by the external names in the files alone."
            );
        }
        let namespace =
            self.namespace.as_deref().or(cluster.as_ref().map(Inspector::default_namespace));
        let namespace = namespace.unwrap_or("default").to_owned();
        let setup = self
            .survey
            .setup(hooks, cluster, !self.skip_default_tags, self.adoption.policy())
            .await?;
        let credentials =
            if self.own_credentials { Credentials::Own } else { Credentials::AsNamed };
        let survey = Survey::new(setup, credentials, &documents, &namespace)?;
        let request = Request {
            documents: &documents,
            namespace: &namespace,
            state_namespace: self.state_namespace.as_deref(),
            is_narrowed: self.survey.is_narrowed(),
        };
        let report = survey.plan(&request, &ProgressBars::default()).await;
        survey.close().await;
        let report = report?;
        match self.output {
            Format::Text => print(anstream::stdout(), &report.to_text())?,
            Format::Json => print(std::io::stdout(), &format!("{:#}\n", report.to_json()))?,
        }
        Ok(match (report.has_errors(), report.has_changes()) {
            (true, _) => ExitCode::FAILURE,
            (false, true) => HAS_CHANGES.into(),
            (false, false) => ExitCode::SUCCESS,
        })
    }
}
