//! `jetbridge import`

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use jetbridge_lifecycle::AdoptionPolicy;
use jetbridge_model::Hooks;
use jetbridge_survey::{
    Credentials, Survey,
    import::{Request, StateFile, Wanted},
    read_documents,
};

use crate::survey::{ProgressBars, SurveyFlags, print};

#[derive(clap::Args)]
#[command(
    after_help = "With no ID and no state file, it lists every included type that the plugin can.\n\
    It only reads from the cloud. Exits with 1 if anything failed; the rest is written all the same."
)]
pub struct Import {
    /// Objects by Terraform type and import ID, or identity as JSON: aws_vpc=vpc-0123
    #[arg(value_name = "TYPE=ID")]
    objects: Vec<Wanted>,
    /// A file with one TYPE=ID a line, or - for standard input. May be repeated
    #[arg(long, value_name = "FILE")]
    ids: Vec<PathBuf>,
    /// A Terraform or OpenTofu state file, the output of `show -json`, or -. May be repeated
    #[arg(long, value_name = "FILE")]
    state: Vec<PathBuf>,
    #[command(flatten)]
    survey: SurveyFlags,
    /// Where to look. May be repeated
    #[arg(long, value_name = "R", value_delimiter = ',')]
    region: Vec<String>,
    /// Only objects with this tag. May be repeated, and all must match
    #[arg(long, value_name = "KEY[=VALUE]")]
    tag: Vec<String>,
    /// Write the complete spec, and check that taking over would change nothing
    #[arg(long)]
    full: bool,
    /// The folder for the manifests [default: standard output]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write namespaced resources, in this namespace [default: cluster-scoped ones]
    #[arg(long, short, value_name = "NS", value_parser = kubernetes_name)]
    namespace: Option<String>,
    /// Goes before each name, to keep accounts or states apart
    #[arg(long, value_name = "TEXT", value_parser = name_prefix)]
    name_prefix: Option<String>,
    /// Connect by the ProviderConfig in this file, with its Secret [default: your own credentials]
    #[arg(long, value_name = "FILE")]
    provider_config: Vec<PathBuf>,
    /// The ProviderConfig that the manifests name [default: that of --provider-config, or none]
    #[arg(long, value_name = "NAME", value_parser = kubernetes_name)]
    provider_config_name: Option<String>,
}

fn kubernetes_name(text: &str) -> Result<String> {
    let is_part = |part: &str| {
        !part.is_empty()
            && part.trim_matches('-') == part
            && part.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
    };
    ensure!(
        text.split('.').all(is_part),
        "expected a Kubernetes name: lower-case letters, digits and dashes"
    );
    Ok(text.to_owned())
}

fn name_prefix(text: &str) -> Result<String> {
    Ok(kubernetes_name(text.trim_end_matches('-'))? + "-")
}

impl Import {
    pub async fn execute(self, hooks: Hooks) -> Result<ExitCode> {
        let (request, documents) = (self.request()?, read_documents(&self.provider_config, false)?);
        let cluster = self.survey.cluster().await.unwrap_or_else(|error| {
            eprintln!("warning: going on without the cluster, so what it manages is not skipped: {error:#}");
            None
        });
        let credentials =
            if self.provider_config.is_empty() { Credentials::Own } else { Credentials::FromFiles };
        let setup = self.survey.setup(hooks, cluster, true, AdoptionPolicy::Marked).await?;
        let survey = Survey::new(
            setup,
            credentials,
            &documents,
            self.namespace.as_deref().unwrap_or("default"),
        )?;
        let summary = survey.import(&request, &ProgressBars::default()).await;
        survey.close().await;
        let summary = summary?;
        print(std::io::stdout(), &summary.manifests)?;
        eprintln!("{summary}");
        Ok(if summary.has_failures() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn request(&self) -> Result<Request> {
        let mut ids = self.objects.clone();
        for file in &self.ids {
            ids.extend(Wanted::read(file)?);
        }
        let tag = |tag: &String| match tag.split_once('=') {
            Some((key, value)) => (key.to_owned(), Some(value.to_owned())),
            None => (tag.clone(), None),
        };
        Ok(Request {
            // An empty file asks for nothing, not for everything.
            ids: Some(ids).filter(|ids| !ids.is_empty() || !self.ids.is_empty()),
            states: self.state.iter().map(|file| StateFile::read(file)).collect::<Result<_>>()?,
            regions: self.region.clone(),
            tags: self.tag.iter().map(tag).collect(),
            namespace: self.namespace.clone(),
            config_name: self.provider_config_name.clone(),
            name_prefix: self.name_prefix.clone().unwrap_or_default(),
            full: self.full,
            out: self.out.clone(),
            is_narrowed: self.survey.is_narrowed(),
        })
    }
}
