//! A PostgreSQL server.

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use tokio::process::Command;

use crate::{
    Process, Tools, eventually,
    process::{free_port, scratch},
};

pub struct Postgres {
    pub port: u16,
    password: String,
    _process: Process,
    _folder: TempDir,
}

/// PostgreSQL will not run as root. In a user namespace, root goes by another ID and keeps its files.
fn unprivileged(program: &str) -> Result<Command> {
    let program = Tools::peers()?.program(program);
    if !rustix::process::geteuid().is_root() {
        return Ok(Command::new(program));
    }
    let mut command = Command::new("unshare");
    command.args(["--user", "--map-user=65534", "--map-group=65534"]).arg(program);
    Ok(command)
}

impl Postgres {
    /// `password` is that of the superuser `admin`.
    pub async fn start(password: &str) -> Result<Self> {
        let (folder, port) = (scratch()?, free_port()?);
        std::fs::write(folder.path().join("password"), password)?;
        let init = "--pgdata=data --username=admin --pwfile=password --auth=scram-sha-256 --locale=C --no-sync";
        let made =
            unprivileged("initdb")?.current_dir(&folder).args(init.split(' ')).output().await?;
        ensure!(made.status.success(), "initdb failed: {}", String::from_utf8_lossy(&made.stderr));
        let mut server = unprivileged("postgres")?;
        server.current_dir(&folder).args([
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-k",
            "",
            "-p",
            &port.to_string(),
        ]);
        let process = Process::start(server, &folder.path().join("postgres.log")).await?;
        let log = process.log_path().to_owned();
        let postgres =
            Self { port, password: password.to_owned(), _process: process, _folder: folder };
        let ready = eventually("PostgreSQL", async || postgres.query("select 1").await).await;
        ready.with_context(|| std::fs::read_to_string(log).unwrap_or_default())?;
        Ok(postgres)
    }

    pub async fn query(&self, sql: &str) -> Result<String> {
        self.query_as("admin", &self.password, sql).await
    }

    pub async fn query_as(&self, user: &str, password: &str, sql: &str) -> Result<String> {
        let mut psql = Command::new(Tools::peers()?.program("psql"));
        psql.env_clear().env("PGPASSWORD", password);
        psql.args([
            "-h",
            "127.0.0.1",
            "-p",
            &self.port.to_string(),
            "-U",
            user,
            "-Atc",
            sql,
            "postgres",
        ]);
        let output = psql.output().await?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }
}
