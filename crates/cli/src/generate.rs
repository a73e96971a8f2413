//! `jetbridge generate`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use jetbridge_generator::{Difference, Output, RustCrate, breaking_changes};
use jetbridge_model::{Bundle, Hooks};

use crate::{
    progress,
    source::{SchemaSource, Selection, listed},
};

#[derive(clap::Args)]
pub struct Generate {
    /// A built-in definition (aws, azure, google), or the path of your own
    #[arg(long, value_name = "NAME|PATH")]
    provider: Option<String>,
    #[command(flatten)]
    schema: SchemaSource,
    /// Only the Terraform types that match, such as 'aws_s3_*'. May be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// The folder that receives crds/ and the bundle
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write a crate of Rust types, to this folder or else to rust/ under --out
    #[arg(long, value_name = "DIR")]
    rust: Option<Option<PathBuf>>,
    /// Also write reference pages and examples, to this folder or else to docs/ under --out
    #[arg(long, value_name = "DIR")]
    docs: Option<Option<PathBuf>>,
    /// Leave the bundle out
    #[arg(long)]
    no_bundle: bool,
    /// Write nothing, and fail if the output is not up to date
    #[arg(long)]
    check: bool,
    /// Replace earlier CRDs even where that breaks their users
    #[arg(long)]
    allow_breaking: bool,
}

impl Generate {
    pub async fn execute(self, hooks: &Hooks) -> Result<()> {
        let selection = Selection::new(self.provider.as_deref(), &self.include)?;
        selection.definition.unknown_hook(hooks).map_or(Ok(()), Err)?;
        let (schema, _) = self.schema.read(Some(&selection.definition)).await?;
        let bundle = selection.bundle(schema)?;
        let output = self.output(&bundle)?;

        let step = progress::step("Comparing with earlier output", None);
        let differences = output.compare()?;
        if self.check {
            let describe = |(path, difference): (&PathBuf, &Difference)| match difference {
                Difference::Missing => format!("{} is missing", path.display()),
                Difference::Changed => format!("{} differs", path.display()),
                Difference::LeftOver => format!("{} is left over", path.display()),
            };
            let stale: Vec<_> = differences.iter().map(describe).collect();
            ensure!(
                stale.is_empty(),
                "the output is stale; run this again without --check:{}",
                listed(&stale)
            );
            step.suspend(|| eprintln!("The output is up to date"));
            return Ok(());
        }
        let breaks = breaking_changes(&output, &differences, &self.out.join("crds"))?;
        drop(step);
        breaks.iter().for_each(|change| eprintln!("breaking: {change}"));
        ensure!(
            breaks.is_empty() || self.allow_breaking,
            "nothing was written, because the changes above would break users of the CRDs in {}; \
             pass --allow-breaking to accept them",
            self.out.display()
        );
        output.write(&differences)?;
        let removed =
            differences.iter().filter(|(_, difference)| **difference == Difference::LeftOver);
        let removed: Vec<_> = removed.map(|(path, _)| path.display()).collect();
        if !removed.is_empty() {
            eprintln!("Removed:{}", listed(&removed));
        }
        eprintln!(
            "Kinds: {}. Files changed in {}: {}",
            bundle.entries().len(),
            self.out.display(),
            differences.len()
        );
        Ok(())
    }

    fn output(&self, bundle: &Bundle) -> Result<Output> {
        let mut output = Output::default();
        let step = |message| progress::step(message, Some(bundle.entries().len()));
        let format = jetbridge_providers::config_format(bundle.provider.config_format.as_deref());
        let config_spec = format.and_then(|format| format.spec_schema());
        {
            let bar = step("Generating CRDs");
            let files = jetbridge_generator::crds(bundle, config_spec.as_ref(), &|| bar.inc(1))?;
            output.add_folder(&self.out.join("crds"), files);
        }
        let folder = |flag: &Option<Option<PathBuf>>, default: &str| {
            flag.clone().map(|given| given.unwrap_or_else(|| self.out.join(default)))
        };
        if let Some(folder) = folder(&self.rust, "rust") {
            let bar = step("Generating Rust types");
            let RustCrate { root, src } = jetbridge_generator::rust_crate(bundle, &|| bar.inc(1))?;
            root.into_iter()
                .for_each(|(name, text)| output.add_file(folder.join(name), text.into()));
            output.add_folder(&folder.join("src"), src);
        }
        if let Some(folder) = folder(&self.docs, "docs") {
            let bar = step("Generating reference pages");
            output
                .add_pages(&folder, jetbridge_generator::reference_pages(bundle, &|| bar.inc(1))?);
        }
        if self.no_bundle {
            output.retire(self.out.join("bundle"));
        } else {
            output.add_file(self.out.join("bundle"), bundle.to_bytes()?);
        }
        Ok(output)
    }
}
