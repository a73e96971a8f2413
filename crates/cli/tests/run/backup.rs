//! The steps of docs/backup.md, from one cluster to another.

use anyhow::Result;
use jetbridge_testkit::{ControlPlane, Tools};
use serde_json::json;

use crate::world::*;

/// Runs one of the page's blocks of commands against a cluster.
async fn follow(block: usize, plane: &ControlPlane, folder: &std::path::Path) -> Result<()> {
    let page = std::fs::read_to_string(Tools::workspace().join("docs/backup.md"))?;
    let script = page.split("```sh").nth(block + 1).and_then(|rest| rest.split("```").next());
    let path = format!("{}:{}", Tools::get()?.program("").display(), std::env::var("PATH")?);
    let mut shell = tokio::process::Command::new("bash");
    shell.args(["-euo", "pipefail", "-c", script.unwrap()]).current_dir(folder);
    shell.env("PATH", path).env("KUBECONFIG", plane.kubeconfig()).env("HOME", plane.folder());
    let output = shell.output().await?;
    anyhow::ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

#[test]
fn a_backup_brings_back_the_same_objects_and_keys_in_any_order() {
    run(async {
        let generated = Stack::generate("aws-backup", "aws_{iam_access_key,vpc}");
        let (mut old, folder) = (Stack::start(&generated, &[]).await?, tempfile::tempdir()?);
        let user = old.user().await?;
        user.cloud.query("iam", "CreateUser&UserName=ci").await?;
        let output = json!({"namespace": "default", "name": "key"});
        let key = user.manifest("iam/v1beta1/AccessKey", "k", json!({"user": "ci"}));
        let key = key.spec("writeConnectionSecretToRef", output);
        let vpc = user.vpc("v", "10.1.0.0/16");
        for manifest in [&key, &vpc] {
            old.plane.apply(manifest).await?.settled().await?;
        }
        let data = old.plane.secret("default", "key").data().await?;
        let (_unfinished, _held) = begin_create(&old, &user, "w", "10.2.0.0/16").await?;
        follow(0, &old.plane, folder.path()).await?;
        old.process.kill().await?;
        let writes = user.cloud.writes();

        for order in ["as documented", "resources first", "manifests from Git"] {
            let mut new = Stack::start(&generated, &[]).await?;
            let plane = &new.plane;
            plane.apply(&user.credentials()).await?;
            let restore = async |file| plane.kubectl(&["apply"], &[folder.path().join(file)]).await;
            let object = |group, kind, name| plane.object(group, kind, None, &user.named(name));
            let access_key = object("iam.aws.upbound.io/v1beta1", "AccessKey", "k");
            match order {
                "as documented" => follow(1, plane, folder.path()).await?,
                "resources first" => {
                    restore("resources.json").await?;
                    access_key.failing("cannot be read from the cloud").await?;
                    plane.kubectl(&["create"], &[folder.path().join("state.json")]).await.ok();
                }
                _ => {
                    restore("state.json").await?;
                    let unfinished = user.vpc("w", "10.2.0.0/16");
                    for manifest in [&user.provider_config(), &key, &vpc, &unfinished] {
                        plane.apply(manifest).await?;
                    }
                }
            }
            access_key.settled().await?;
            assert_eq!(plane.secret("default", "key").data().await?, data, "{order}");
            for (name, cidr) in [("v", "10.1.0.0/16"), ("w", "10.2.0.0/16")] {
                is_the_only_one(&user, &object("ec2.aws.upbound.io/v1beta1", "VPC", name), cidr)
                    .await?;
            }
            new.process.kill().await?;
            assert_eq!(user.cloud.writes(), writes, "{order}");
        }
        Ok(())
    });
}
