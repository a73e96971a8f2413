//! `cargo xtask check-install`

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};
use jetbridge_testkit::{ControlPlane, Controller, Tools};
use serde_json::json;

use crate::{cargo, cargo_command};

/// What a registry would not be given.
const UNPUBLISHED: [&str; 3] = ["aws-apis", "jetbridge-testkit", "xtask"];

pub async fn run() -> Result<()> {
    let (scratch, plane) = (tempfile::tempdir()?, ControlPlane::start().await?);
    let (from_git, from_crates) = (scratch.path().join("git"), scratch.path().join("crates"));

    println!("Installing the last commit by `cargo install --git`");
    let url = format!("file://{}", Tools::workspace().display());
    install(&from_git, &["--locked", "--git", &url, "jetbridge"].map(Into::into))?;
    try_out(&from_git, &plane, "git").await?;

    println!("Installing what `cargo package` makes of the working tree");
    let sources = scratch.path().join("sources");
    install(&from_crates, &unpack_crates(&sources)?)?;
    // Whatever it still wanted from its sources is now gone.
    fs::remove_dir_all(sources)?;
    try_out(&from_crates, &plane, "crates").await
}

fn target_folder() -> PathBuf {
    Tools::workspace().join("target/install")
}

fn install(root: &Path, arguments: &[String]) -> Result<()> {
    let mut install = cargo_command(&["install", "--debug"]);
    // A packaged crate lacks the workspace's profile, and would build every dependency again.
    install.env("CARGO_PROFILE_DEV_DEBUG", "false");
    install.args(arguments).arg("--root").arg(root).arg("--target-dir").arg(target_folder());
    ensure!(install.status()?.success(), "cargo install failed");
    Ok(())
}

/// Returns the arguments that install from them, with each crate standing in for its release.
fn unpack_crates(folder: &Path) -> Result<Vec<String>> {
    let target = target_folder().display().to_string();
    let packaged = target_folder().join("package");
    fs::remove_dir_all(&packaged).ok();
    let package =
        ["package", "--workspace", "--no-verify", "--allow-dirty", "--target-dir", &target];
    cargo(&[&package[..], &UNPUBLISHED.map(|name| ["--exclude", name]).concat()].concat())?;

    fs::create_dir_all(folder)?;
    let (mut arguments, suffix) = (Vec::new(), format!("-{}", env!("CARGO_PKG_VERSION")));
    for entry in fs::read_dir(packaged)? {
        let archive = entry?.path();
        let stem = archive.file_stem().unwrap_or_default().to_string_lossy();
        let Some(name) = stem.strip_suffix(&suffix) else { continue };
        let unpacked =
            Command::new("tar").arg("-xzf").arg(&archive).current_dir(folder).status()?;
        ensure!(unpacked.success(), "cannot unpack {}", archive.display());
        let path = folder.join(&*stem);
        arguments.extend(match name {
            "jetbridge" => ["--path".into(), path.display().to_string()],
            _ => ["--config".into(), format!("patch.crates-io.{name}.path={path:?}")],
        });
    }
    Ok(arguments)
}

async fn try_out(root: &Path, plane: &ControlPlane, name: &str) -> Result<()> {
    let (binary, tools) = (root.join("bin/jetbridge"), Tools::get()?);
    for (plugin, arguments) in [
        ("azurerm", "generate --provider azure --include azurerm_subnet --rust --docs --out azure"),
        ("tls", "generate --out out"),
        ("tls", "package build --out tls.xpkg"),
    ] {
        let mut command = Command::new(&binary);
        command.args(arguments.split(' ')).arg("--plugin").arg(tools.plugin(plugin)?);
        ensure!(command.current_dir(root).status()?.success(), "jetbridge {arguments} failed");
    }
    plane.install(&root.join("out/crds")).await?;
    let _controller = Controller::new(binary, &tools.plugin("tls")?).start(plane).await?;
    let config = json!({"apiVersion": "tls.jetbridge.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": "default"}});
    plane.apply(&config).await?;
    let key = json!({
        "apiVersion": "tls.jetbridge.io/v1alpha1", "kind": "PrivateKey",
        "metadata": {"name": name}, "spec": {"forProvider": {"algorithm": "ED25519"}},
    });
    let key = plane.apply(&key).await?;
    key.settled().await?;
    key.delete_and_wait().await?;
    println!("The binary from {name} generates, packages and runs\n");
    Ok(())
}
