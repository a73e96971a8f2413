//! The processes of a round, and what all rounds share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use jetbridge_testkit::{ControlPlane, Controller, Moto, Process, Tools};
use tempfile::TempDir;

use super::{kinds::KINDS, site::Site, table, tally::Tally};

pub struct Parts {
    moto: Moto,
    controller: Controller,
    /// It holds the CRDs and the bundle, and the folders that killed controllers leave behind.
    folder: TempDir,
}

impl Parts {
    pub async fn prepare() -> Result<Self> {
        let (binary, plugin) = (crate::build_jetbridge(&[])?, Tools::get()?.plugin("aws")?);
        let (moto, folder) = (Moto::start().await?, tempfile::tempdir()?);
        let out = folder.path().join("out");
        let types = KINDS.iter().map(|kind| kind.type_name).chain([table::TYPE]);
        let mut generate = tokio::process::Command::new(&binary);
        generate.args(["generate", "--provider", "aws", "--plugin"]).arg(&plugin);
        generate.arg("--out").arg(&out).args(types.flat_map(|name| ["--include", name]));
        ensure!(generate.status().await?.success(), "generate failed");
        let controller = Controller::new(&binary, &plugin)
            .with(&["--bundle", &out.join("bundle").to_string_lossy(), "--poll", "1m"])
            // A plugin lives for seconds here, and would spend much of them on collecting garbage.
            .with(&["--plugin-env", "GOGC"])
            .env("GOGC", "800")
            .env("TMPDIR", &folder.path().to_string_lossy())
            .behind(&moto.proxy);
        Ok(Self { moto, controller, folder })
    }
}

pub struct Rig<'a> {
    controller: &'a Controller,
    pub plane: ControlPlane,
    pub process: Process,
    logs: Vec<PathBuf>,
}

impl<'a> Rig<'a> {
    pub async fn start(
        parts: &'a Parts,
        round: usize,
        tally: &'a Tally,
    ) -> Result<(Self, Site<'a>)> {
        let plane = ControlPlane::start().await?;
        plane.install(&parts.folder.path().join("out/crds")).await?;
        let site = Site::set_up((*plane).clone(), &parts.moto, round, tally).await?;
        let process = parts.controller.spawn(&plane).await?;
        let logs = vec![process.log_path().to_owned()];
        Ok((Self { controller: &parts.controller, plane, process, logs }, site))
    }

    /// Sends SIGKILL, and starts another controller without waiting for it.
    pub async fn restart(&mut self) -> Result<()> {
        self.process.kill().await?;
        self.process = self.controller.spawn(&self.plane).await?;
        self.logs.push(self.process.log_path().to_owned());
        Ok(())
    }

    /// Of all its controllers.
    pub fn log(&self) -> String {
        self.logs.iter().filter_map(|path| std::fs::read_to_string(path).ok()).collect()
    }
}
