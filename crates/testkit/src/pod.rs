//! Runs an unpacked image as a node would: as its user and as process 1, in its own root file
//! system and network. It can reach the API server, and nothing else that is not named.

use std::{fs, os::unix::fs::PermissionsExt};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpStream, UnixListener, UnixStream},
    process::Command,
    task::JoinSet,
};

use crate::{ControlPlane, Process, Pulled, Tools, eventually, tools::on_path};

/// What a Deployment says about its container.
#[derive(Default)]
pub struct Workload {
    pub namespace: String,
    pub service_account: String,
    pub arguments: Vec<String>,
    /// Each as `NAME=VALUE`.
    pub environment: Vec<String>,
    /// Further ports of this machine's loopback that it may reach.
    pub reachable: Vec<u16>,
}

pub struct Pod {
    process: Process,
    _relays: JoinSet<()>,
    sockets: TempDir,
}

impl Pod {
    /// Returns once it serves.
    pub async fn start(image: &Pulled, plane: &ControlPlane, workload: &Workload) -> Result<Self> {
        mount_service_account(image, plane, workload).await?;
        let api_port: u16 = plane.url().rsplit(':').next().unwrap_or_default().parse()?;
        let ports: Vec<u16> = workload.reachable.iter().copied().chain([api_port]).collect();
        let (sockets, mut relays) = (TempDir::new_in(&image.folder)?, JoinSet::new());
        for port in &ports {
            relays.spawn(relay(
                UnixListener::bind(sockets.path().join(format!("out-{port}")))?,
                *port,
            ));
        }
        let container = &image.config["config"];
        let strings = |field: &str| {
            container[field].as_array().into_iter().flatten().filter_map(|it| it.as_str())
        };
        let user = container["User"].as_str().and_then(|user| user.split_once(':'));
        let (user, group) = user.context("the image names no user and group")?;

        // Root becomes the user for real. Anyone else can only be mapped to it.
        let mut command = Command::new("unshare");
        let become_user = if rustix::process::geteuid().is_root() {
            format!("--setuid={user} --setgid={group}")
        } else {
            command.arg("--map-root-user");
            format!("--map-user={user} --map-group={group}")
        };
        command
            .args(["--net", "--mount", "--pid", "--fork", "--kill-child", "sh", "-euc"])
            .args([include_str!("pod.sh"), "pod"])
            .args(strings("Env"))
            .args(["HOME=/tmp", "HOSTNAME=pod", "KUBERNETES_SERVICE_HOST=127.0.0.1"])
            .arg(format!("KUBERNETES_SERVICE_PORT={api_port}"))
            .args(&workload.environment)
            .arg(on_path("unshare").context("no unshare on the PATH; it comes with util-linux")?)
            .arg("--root")
            .arg(image.root())
            .args(become_user.split(' '))
            .args(strings("Entrypoint").chain(strings("Cmd")))
            .args(&workload.arguments)
            .current_dir(&sockets)
            .env("ROOT", image.root())
            .env("PORTS", ports.iter().map(|port| format!("{port} ")).collect::<String>())
            .env("PYTHON", Tools::get()?.program("python"))
            .env("SOCAT", Tools::packaging()?.program("socat"));
        let log = plane.folder().join(format!("pod-{:08x}.log", rand::random::<u32>()));
        let mut pod =
            Self { process: Process::start(command, &log).await?, _relays: relays, sockets };
        let serves = async || {
            let log = fs::read_to_string(&log)?;
            ensure!(log.contains("serving the kinds"), "it has said only: {log}");
            Ok(())
        };
        tokio::select! {
            served = eventually("the pod", serves) => served?,
            ended = pod.process.wait() => anyhow::bail!("the pod ended ({}): {}", ended?, pod.log()),
        }
        Ok(pod)
    }

    pub fn log(&self) -> String {
        self.process.log()
    }

    /// The whole response of one of its ports, 8080 or 8081.
    pub async fn get(&self, port: u16, path: &str) -> Result<String> {
        let mut stream =
            UnixStream::connect(self.sockets.path().join(format!("in-{port}"))).await?;
        stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).await?;
        let mut response = String::new();
        stream.read_to_string(&mut response).await?;
        Ok(response)
    }

    /// The entrypoint's user, as the pod sees it.
    pub fn user(&self) -> Result<u32> {
        let id = *self.process.children().first().context("the pod has ended")?;
        let field = |file: &str, start: &str| {
            let text = fs::read_to_string(format!("/proc/{id}/{file}")).ok()?;
            text.lines()
                .find_map(|line| line.strip_prefix(start))?
                .split_whitespace()
                .next()?
                .parse()
                .ok()
        };
        let is_root = rustix::process::geteuid().is_root();
        (if is_root { field("status", "Uid:") } else { field("uid_map", "") })
            .context("it has no user")
    }

    /// Sends SIGTERM, and expects a clean exit.
    pub async fn stop(mut self) -> Result<String> {
        self.process.signal_children(rustix::process::Signal::TERM)?;
        let status = self.process.wait().await?;
        ensure!(status.success(), "the pod ended with {status}: {}", self.log());
        Ok(self.log())
    }
}

impl Drop for Pod {
    /// A change of user cancels the signal that a parent's death would send.
    fn drop(&mut self) {
        self.process.kill_children().ok();
    }
}

async fn mount_service_account(
    image: &Pulled,
    plane: &ControlPlane,
    workload: &Workload,
) -> Result<()> {
    let Workload { namespace, service_account, .. } = workload;
    let token =
        plane.kubectl(&["create", "token", service_account, "--namespace", namespace], &[]).await?;
    let authority = fs::read_to_string(plane.folder().join("certs/apiserver.crt"))?;
    let mut folder = image.root();
    for name in ["var", "run", "secrets", "kubernetes.io", "serviceaccount"] {
        folder.push(name);
        fs::create_dir_all(&folder)?;
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o755))?;
    }
    for (name, text) in [("token", token.trim()), ("ca.crt", &authority), ("namespace", namespace)]
    {
        fs::write(folder.join(name), text)?;
        fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o644))?;
    }
    Ok(())
}

async fn relay(listener: UnixListener, port: u16) {
    while let Ok((mut inside, _)) = listener.accept().await {
        tokio::spawn(async move {
            let mut outside = TcpStream::connect(("127.0.0.1", port)).await?;
            tokio::io::copy_bidirectional(&mut inside, &mut outside).await
        });
    }
}
