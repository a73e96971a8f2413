use std::{
    fs::File,
    net::TcpListener,
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
    sync::atomic::{AtomicU16, Ordering},
};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::process::{Child, Command};

/// A child with its output in a file. It dies when dropped, and with this process however that ends.
pub struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    pub async fn start(mut command: Command, log: &Path) -> Result<Self> {
        let file = File::options().create(true).append(true).open(log)?;
        keep(log);
        command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file);
        let program = command.as_std().get_program().to_owned();
        let child = jetbridge_plugin::spawn(command)
            .await
            .with_context(|| format!("cannot start {program:?}"))?;
        Ok(Self { child, log: log.to_owned() })
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.log).unwrap_or_default()).into_owned()
    }

    pub fn log_path(&self) -> &Path {
        &self.log
    }

    pub fn children(&self) -> Vec<i32> {
        self.id().map(children_of).unwrap_or_default()
    }

    pub fn kill_children(&self) -> Result<()> {
        self.signal_children(Signal::KILL)
    }

    /// Sends SIGSTOP.
    pub fn freeze_children(&self) -> Result<()> {
        self.signal_children(Signal::STOP)
    }

    pub(crate) fn signal_children(&self, signal: Signal) -> Result<()> {
        self.children()
            .into_iter()
            .filter_map(Pid::from_raw)
            .try_for_each(|id| Ok(kill_process(id, signal)?))
    }

    pub async fn kill(&mut self) -> Result<()> {
        Ok(self.child.kill().await?)
    }

    /// Sends SIGTERM, and does not wait.
    pub fn terminate(&self) -> Result<()> {
        self.signal(Signal::TERM)
    }

    /// Sends SIGSTOP. Its children carry on.
    pub fn freeze(&self) -> Result<()> {
        self.signal(Signal::STOP)
    }

    pub fn thaw(&self) -> Result<()> {
        self.signal(Signal::CONT)
    }

    fn signal(&self, signal: Signal) -> Result<()> {
        Ok(kill_process(Pid::from_raw(self.id()?).context("it has no ID")?, signal)?)
    }

    pub fn id(&self) -> Result<i32> {
        Ok(self.child.id().context("it has ended already")?.try_into()?)
    }

    pub async fn wait(&mut self) -> Result<ExitStatus> {
        Ok(self.child.wait().await?)
    }
}

pub fn children_of(parent: i32) -> Vec<i32> {
    let threads = std::fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok());
    lists
        .collect::<Vec<_>>()
        .join(" ")
        .split_whitespace()
        .filter_map(|id| id.parse().ok())
        .collect()
}

/// A port below the kernel's own range, so that no outgoing connection takes it before its server starts.
pub fn free_port() -> Result<u16> {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let base = 10_000 + (std::process::id() % 100) as u16 * 200;
    let candidates = (0..2000).map(|_| base + NEXT.fetch_add(1, Ordering::Relaxed) % 2000);
    candidates
        .into_iter()
        .find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok())
        .context("no free port")
}

/// Links a log in a scratch folder beside that folder, which a failing test removes as it returns.
fn keep(log: &Path) {
    if let Some((folder, name)) = log.parent().zip(log.file_name())
        && folder.parent().is_some_and(|parent| parent.ends_with(".tools/run"))
    {
        // It is there already if the process is a restarted one.
        std::fs::hard_link(log, folder.with_extension(name)).ok();
    }
}

/// Under `.tools/run`, which `cargo xtask test` empties: a stack in a static is never dropped.
pub fn scratch() -> Result<TempDir> {
    let parent = crate::Tools::workspace().join(".tools/run");
    std::fs::create_dir_all(&parent)?;
    Ok(tempfile::Builder::new().prefix("stack-").tempdir_in(parent)?)
}
