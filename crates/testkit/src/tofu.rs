//! OpenTofu against moto.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use tokio::process::Command;

use crate::{Account, Tools, process::scratch};

pub struct Tofu {
    folder: TempDir,
    account: Account,
}

impl Tofu {
    /// With the plugins `aws` and `random`.
    pub fn new(account: &Account) -> Result<Self> {
        let tofu = Self { folder: scratch()?, account: account.clone() };
        // Overrides need no download.
        let line = |name: &str| {
            let plugin = Tools::get()?.plugin(name)?;
            anyhow::Ok(format!(
                "\"hashicorp/{name}\" = {:?}\n",
                plugin.parent().context("no folder")?
            ))
        };
        let overrides = line("aws")? + &line("random")?;
        tofu.write(
            "tofurc",
            &format!("provider_installation {{\ndev_overrides {{\n{overrides}}}\n}}\n"),
        )?;
        tofu.write("provider.tf", "provider \"aws\" {\n s3_use_path_style = true\n}\n")?;
        Ok(tofu)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, file: &str, text: &str) -> Result<()> {
        let file = self.folder().join(file);
        std::fs::create_dir_all(file.parent().unwrap_or(self.folder()))?;
        Ok(std::fs::write(file, text)?)
    }

    /// `tofu` in its folder, with no arguments yet.
    pub fn command(&self) -> Result<Command> {
        let mut command = self.account.command(Tools::peers()?.program("tofu"));
        command.current_dir(self.folder()).env("TF_CLI_CONFIG_FILE", "tofurc");
        Ok(command)
    }

    /// Returns what it printed.
    pub async fn run(&self, arguments: &[&str]) -> Result<String> {
        let output = self.command()?.args(arguments).output().await?;
        ensure!(
            output.status.success(),
            "tofu {arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8(output.stdout)?)
    }
}
