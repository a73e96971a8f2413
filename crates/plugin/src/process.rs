//! One plugin process: its environment, handshake, output and end.

use std::{
    collections::BTreeMap, fs::Permissions, os::unix::fs::PermissionsExt, path::PathBuf,
    process::Stdio, time::Duration,
};

use tempfile::TempDir;
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, BufReader},
    process::{Child, Command},
    sync::{mpsc, watch},
    time::timeout,
};

use crate::{
    Confinement, Error,
    handshake::{self, Protocol},
    spawn::spawn,
};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(60);

/// All that a plugin inherits. Nothing here is a credential.
const INHERITED: [&str; 12] = [
    "PATH",
    "TZ",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "GOMAXPROCS",
    "GOMEMLIMIT",
];

/// Has no `Debug`: the environment may hold credentials.
#[derive(Clone)]
pub struct Launch {
    pub path: PathBuf,
    pub environment: Environment,
}

/// What a process sees of this machine.
#[derive(Clone, Default)]
pub struct Environment {
    pub variables: BTreeMap<String, String>,
    /// With none, it reaches every file that this process does.
    pub confinement: Option<Confinement>,
}

impl FromIterator<(String, String)> for Environment {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(variables: I) -> Self {
        Self { variables: variables.into_iter().collect(), confinement: None }
    }
}

impl<const N: usize> From<[(String, String); N]> for Environment {
    fn from(variables: [(String, String); N]) -> Self {
        Self::from_iter(variables)
    }
}

/// Dropping it kills the process.
pub struct Process {
    pub protocol: Protocol,
    pub socket: PathBuf,
    ended: watch::Receiver<Option<String>>,
    kill: mpsc::Sender<()>,
}

impl Process {
    pub async fn start(launch: &Launch) -> Result<Self, Error> {
        Self::try_start(launch)
            .await
            .map_err(|cause| Error::Start { path: launch.path.clone(), cause })
    }

    async fn try_start(launch: &Launch) -> Result<Self, String> {
        // The socket itself is open to all, so its folder must not be.
        let folder = tempfile::Builder::new()
            .prefix("jetbridge-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir();
        let folder =
            folder.map_err(|error| format!("no temporary folder for its socket: {error}"))?;
        let mut command = command(launch, &folder);
        if let Some(confinement) = &launch.environment.confinement {
            let imposed = confinement.impose(&mut command, folder.path());
            imposed.map_err(|cause| format!("it cannot be confined: {cause}"))?;
        }
        let mut child = spawn(command).await.map_err(|error| error.to_string())?;
        let mut stdout = BufReader::new(child.stdout.take().ok_or("it has no standard output")?);
        let (kill, killed) = mpsc::channel(1);
        let (report_end, mut ended) = watch::channel(None);
        tokio::spawn(supervise(child, folder, killed, report_end));

        let line = timeout(HANDSHAKE_TIMEOUT, read_line(&mut stdout)).await;
        let Some(line) =
            line.map_err(|_| format!("it sent no handshake within {HANDSHAKE_TIMEOUT:?}"))?
        else {
            let end = timeout(Duration::from_secs(2), ended.wait_for(Option::is_some)).await;
            let end = end.ok().and_then(|end| end.ok()?.clone());
            return Err(format!(
                "it {} before its handshake",
                end.as_deref().unwrap_or("closed its output")
            ));
        };
        let (protocol, socket) = handshake::parse(&line)?;
        tokio::spawn(async move { tokio::io::copy(&mut stdout, &mut tokio::io::sink()).await });
        Ok(Self { protocol, socket, ended, kill })
    }

    pub fn is_running(&self) -> bool {
        self.ended.borrow().is_none()
    }

    /// How the process ended, if it does so within `patience`.
    pub async fn end_within(&self, patience: Duration) -> Option<String> {
        timeout(patience, self.ended.clone().wait_for(Option::is_some)).await.ok()?.ok()?.clone()
    }

    pub fn kill(&self) {
        self.kill.try_send(()).ok();
    }
}

fn command(launch: &Launch, folder: &TempDir) -> Command {
    let mut command = Command::new(&launch.path);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).env_clear();
    // Go learns its share of the processors from /proc, which a confined process cannot read.
    if launch.environment.confinement.is_some()
        && let Ok(share) = std::thread::available_parallelism()
    {
        command.env("GOMAXPROCS", share.get().max(2).to_string());
    }
    command.envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    command.envs(["HOME", "TMPDIR", "PLUGIN_UNIX_SOCKET_DIR"].map(|name| (name, folder.path())));
    // We discard logs anyway. Switching them off saves the plugin the work of writing them.
    let file_name = launch.path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let name = file_name
        .trim_start_matches("TERRAFORM-PROVIDER-")
        .split('_')
        .next()
        .unwrap_or_default()
        .replace('-', "_");
    command.env("TF_LOG_SDK", "off").env(format!("TF_LOG_PROVIDER_{name}"), "off");
    command.envs(&launch.environment.variables).envs(handshake::GREETING);
    command
}

async fn supervise(
    mut child: Child,
    folder: TempDir,
    mut killed: mpsc::Receiver<()>,
    end: watch::Sender<Option<String>>,
) {
    let log = child.stderr.take().map(|stderr| tokio::spawn(drain_log(BufReader::new(stderr))));
    let status = tokio::select! {
        status = child.wait() => status,
        _ = killed.recv() => {
            child.start_kill().ok();
            child.wait().await
        }
    };
    let mut how = format!(
        "ended ({})",
        status.map_or_else(|error| error.to_string(), |status| status.to_string())
    );
    if let Some(log) = log
        && let Ok(Ok(Some(panic))) = timeout(Duration::from_millis(500), log).await
    {
        how = format!("{how} with {panic}");
    }
    drop(folder);
    end.send_replace(Some(how));
}

/// Plugin logs quote secrets, so none is kept. Of a crash we keep only the function where it happened.
async fn drain_log(mut log: impl AsyncBufRead + Unpin) -> Option<String> {
    let (mut panicked, mut function) = (false, None);
    while let Some(line) = read_line(&mut log).await {
        panicked |= line.starts_with("panic: ") || line.starts_with("fatal error: ");
        if panicked && function.is_none() {
            let name = line.rsplit_once('(').map(|(name, _)| name);
            let is_frame = |name: &&str| {
                name.contains("/terraform-provider-") && !name.contains(char::is_whitespace)
            };
            function =
                name.filter(is_frame).and_then(|name| name.rsplit('/').next()).map(str::to_owned);
        }
    }
    panicked.then(|| {
        function.map_or_else(|| "a panic".to_owned(), |function| format!("a panic in {function}"))
    })
}

/// An overlong line comes in pieces.
async fn read_line(reader: &mut (impl AsyncBufRead + Unpin)) -> Option<String> {
    let mut line = Vec::new();
    let count = reader.take(handshake::MAX_LINE).read_until(b'\n', &mut line).await.ok()?;
    (count > 0).then(|| String::from_utf8_lossy(&line).into_owned())
}

#[cfg(test)]
mod tests {
    #[tokio::test]
    async fn a_crash_is_reported_by_its_function_and_not_its_text() {
        let log = "[DEBUG] hunter2\npanic: bad value hunter2\n\ngoroutine 1 [running]:\n\
                   example.com/terraform-provider-x/internal/db.(*Role).Read(0xc000, {0x1, 0x2})\n";
        assert_eq!(super::drain_log(log.as_bytes()).await.unwrap(), "a panic in db.(*Role).Read");
    }
}
