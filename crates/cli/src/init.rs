//! `jetbridge init`

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::source::SchemaSource;

#[derive(clap::Args)]
pub struct Init {
    #[command(flatten)]
    schema: SchemaSource,
    /// The folder that receives the definition
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Init {
    pub async fn execute(self) -> Result<()> {
        let (schema, address) = self.schema.read(None).await?;
        ensure!(!schema.resources.is_empty(), "the plugin has no resource types to define");
        let pin = address.map(|address| address.to_string());
        let files = jetbridge_generator::starter_definition(&schema, pin.as_deref())?;
        if let Some(path) =
            files.iter().map(|(name, _)| self.out.join(name)).find(|path| path.exists())
        {
            bail!("{} exists already; choose an empty folder", path.display());
        }
        let out = self.out.display();
        fs::create_dir_all(&self.out).with_context(|| format!("cannot create {out}"))?;
        for (name, text) in &files {
            fs::write(self.out.join(name), text)
                .with_context(|| format!("cannot write {name} in {out}"))?;
        }
        // A bare `aws` would name the built-in definition.
        let out = std::path::Path::new(".").join(&self.out);
        let out = out.display();
        eprintln!(
            "Started a definition in {out}. Edit it, then pass --provider {out} to the other commands."
        );
        Ok(())
    }
}
