//! What a confined process can reach. A shell script stands in for a plugin that does as it is told.
#![cfg(target_os = "linux")]

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use anyhow::Result;
use jetbridge_plugin::{Confinement, Error, find_program};
use jetbridge_testkit::{Op, test_plugin};
use tempfile::TempDir;

use crate::rig::*;

/// The folders among `paths` can be written.
fn confined(paths: &[&Path]) -> Option<Confinement> {
    let (writable, named) = paths.iter().map(PathBuf::from).partition(|path| path.is_dir());
    Some(Confinement { named, writable })
}

fn script(path: &Path, text: &str) -> Result<()> {
    // A file that this process has open for writing cannot be run while another thread forks.
    let draft = path.with_extension("draft");
    fs::write(&draft, text)?;
    fs::set_permissions(&draft, fs::Permissions::from_mode(0o755))?;
    assert!(std::process::Command::new("cp").arg(draft).arg(path).status()?.success());
    Ok(())
}

/// Whether the shell's `command` succeeds, as it prints in place of a handshake.
async fn succeeds(rig: &mut Rig, command: &str) -> bool {
    rig.launch.environment.variables.insert("COMMAND".into(), command.into());
    match error(rig.start().await) {
        Error::Start { cause, .. } if cause.contains("\"yes\"") => true,
        Error::Start { cause, .. } if cause.contains("\"no\"") => false,
        other => panic!("{command}: {other}"),
    }
}

#[tokio::test]
async fn a_confined_process_reaches_only_what_is_named_and_what_any_program_needs() -> Result<()> {
    let (mut rig, scratch) = (Rig::new().await?, TempDir::new()?);
    let path = |name: &str| scratch.path().join(name);
    fs::create_dir(path("cache"))?;
    fs::create_dir(path("tools"))?;
    for file in ["named", "other", "tools/file"] {
        fs::write(path(file), "text\n")?;
    }
    for program in ["helper", "stranger", "cache/dropped"] {
        script(&path(program), "#!/usr/bin/env sh\n")?;
    }
    let obey = "#!/bin/sh\nif (eval \"$COMMAND\") >/dev/null; then echo yes; else echo no; fi\n";
    script(&path("plugin"), obey)?;
    rig.launch.path = path("plugin");
    let variables = [("D", scratch.path().display().to_string())];
    rig.launch.environment.variables.extend(variables.map(|(name, text)| (name.into(), text)));

    let mut confinement = confined(&[&path("named"), &path("cache"), &path("helper")]);
    confinement.as_mut().unwrap().named.insert(path("tools"));
    for (command, is_allowed) in [
        ("read x < $D/named", true),
        ("read x < /etc/passwd", true),
        ("echo > $HOME/own && read x < $HOME/own", true),
        ("echo > $D/cache/new", true),
        ("$D/helper", true),
        ("read x < $D/tools/file", true),
        ("echo >> $D/tools/file", false),
        ("read x < $D/other", false),
        ("echo >> $D/named", false),
        ("echo > $D/new", false),
        ("$D/stranger", false),
        ("$D/cache/dropped", false),
        ("cat $D/named", false),
        ("read x < /proc/$PPID/status", false),
        ("read x < /proc/self/status", false),
        ("set -- $HOME/../jetbridge-*; test -e $1", false),
    ] {
        rig.launch.environment.confinement = None;
        assert!(succeeds(&mut rig, command).await, "unconfined: {command}");
        rig.launch.environment.confinement = confinement.clone();
        assert_eq!(succeeds(&mut rig, command).await, is_allowed, "{command}");
    }
    rig.launch.environment.confinement =
        confined(&[&path("named"), &find_program("cat".as_ref()).unwrap()]);
    assert!(succeeds(&mut rig, "cat $D/named").await && !succeeds(&mut rig, "cat $D/other").await);
    Ok(())
}

#[tokio::test]
async fn a_confined_plugin_serves_a_cloud_only_if_it_may_write_its_folder() -> Result<()> {
    let mut rig = Rig::new().await?;
    rig.launch.environment.confinement = confined(&[]);
    assert!(error(rig.start().await).to_string().contains("Permission denied"));
    assert_eq!(rig.cloud.count(Op::Configure)?, 0);

    rig.launch.environment.confinement = confined(&[rig.cloud.address().as_ref()]);
    rig.assert_made(&rig.create(&rig.start().await?, "a").await?, "a")
}

#[tokio::test]
async fn a_token_that_the_kubelet_renews_stays_readable_and_any_other_calls_for_a_new_process()
-> Result<()> {
    let (mut rig, scratch) = (Rig::new().await?, TempDir::new()?);
    let path = |name: &str| scratch.path().join(name);
    let renew = |version: &str| {
        fs::create_dir_all(path("volume").join(version))?;
        fs::write(path("volume").join(version).join("token"), format!("{version}\n"))?;
        symlink(version, path("volume/..next"))?;
        fs::rename(path("volume/..next"), path("volume/..data"))?;
        fs::write(path("next"), version)?;
        fs::rename(path("next"), path("plain"))
    };
    renew("..1")?;
    symlink("..data/token", path("volume/token"))?;
    let [mounted, plain] = ["volume/token", "plain"].map(|name| confined(&[&path(name)]).unwrap());
    let before = [mounted.fingerprint(), plain.fingerprint()];

    // It becomes the plugin only once it has read both tokens.
    let (token, seen) = (path("volume/token"), Path::new(&rig.cloud.address()).join("seen"));
    let (plugin, wrapper) = (test_plugin::binary()?, path("wrapper"));
    let text = format!(
        "#!/bin/sh -e\nread t < {token:?}\necho $t > {seen:?}\n\
         while [ $t = ..1 ]; do read t < {token:?}; done\nexec {plugin:?}\n"
    );
    script(&wrapper, &text)?;
    rig.launch.path = wrapper;
    rig.launch.environment.confinement = confined(&[&token, &plugin, rig.cloud.address().as_ref()]);
    let (started, renewed) = tokio::join!(rig.start(), async {
        jetbridge_testkit::eventually("the first read", async || Ok(fs::metadata(&seen)?)).await?;
        anyhow::Ok(renew("..2")?)
    });
    renewed?;
    assert!(started?.is_fit());
    assert!(mounted.fingerprint() == before[0] && plain.fingerprint() != before[1]);
    Ok(())
}
