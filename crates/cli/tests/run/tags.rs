//! A ProviderConfig's default and ignored tags, on real plugins.

use anyhow::{Result, ensure};
use jetbridge_testkit::{Cluster, Tools, eventually};
use serde_json::{Value as Json, json};

use crate::{
    azure_stack::{AzureStack, group_id},
    world::*,
};

/// Waits until the secret has just these tags beside our own.
async fn bears(user: &User, name: &str, expected: Json) -> Result<()> {
    eventually("the tags", async || {
        let described = user.describe_secret(name).await?;
        let tags = described["Tags"].as_array().into_iter().flatten();
        let tags = tags.map(|tag| (tag["Key"].as_str().unwrap(), tag["Value"].clone()));
        let is_ours = |key: &str| key.starts_with("crossplane-") || key.starts_with("jetbridge-");
        let held: Json = tags.filter(|(key, _)| !is_ours(key)).collect();
        ensure!(held == expected, "it has {held}");
        Ok(())
    })
    .await
}

#[test]
fn aws_objects_follow_the_default_tags_and_keep_the_ignored_ones() {
    run(async {
        let (plane, user) = shared().await?;
        let config = user.provider_config().spec("ignoreTags", json!({"keyPrefixes": ["audit:"]}));
        let with = |defaults| config.clone().spec("defaultTags", defaults);
        plane.apply(&with(json!({"team": "all", "env": "a"}))).await?;
        let own = plane.apply(&user.secret("own", json!({"tags": {"team": "own"}}))).await?;
        let bare = plane.apply(&user.secret("bare", json!({}))).await?;
        bears(&user, "own", json!({"team": "own", "env": "a"})).await?;
        bears(&user, "bare", json!({"team": "all", "env": "a"})).await?;
        assert_eq!(user.cloud.writes(), ["CreateSecret"; 2]);

        let audit = json!({"SecretId": "own", "Tags": [{"Key": "audit:seen", "Value": "today"}]});
        user.cloud.json("secretsmanager", "TagResource", audit).await?;
        for secret in [&own, &bare] {
            secret.settled().await?;
        }
        user.assert_quiet(&own).await?;

        plane.apply(&with(json!({"team": "new", "env": "b"}))).await?;
        bears(&user, "own", json!({"team": "own", "env": "b", "audit:seen": "today"})).await?;
        bears(&user, "bare", json!({"team": "new", "env": "b"})).await?;
        plane.apply(&with(json!({"team": "new"}))).await?;
        bears(&user, "own", json!({"team": "own", "audit:seen": "today"})).await?;
        bears(&user, "bare", json!({"team": "new"})).await?;
        assert!(bare.settled().await?["spec"]["forProvider"]["tags"].is_null());
        assert_eq!(own.settled().await?["spec"]["forProvider"]["tags"], json!({"team": "own"}));
        assert!(tag(&user.describe_secret("bare").await?, "crossplane-name").is_some());

        plane.apply(&with(json!({"aws:team": "new"}))).await?;
        own.failing("spec.defaultTags[aws:team]: the key starts with `aws:`").await?;
        Ok(())
    });
}

#[test]
fn import_leaves_default_and_ignored_tags_out_and_plan_shows_what_run_would_add() {
    run(async {
        let (user, folder) = (User::new().await?, tempfile::tempdir()?);
        let tags = [("env", "a"), ("team", "own"), ("audit:seen", "today"), ("app", "shop")];
        let tags = tags.map(|(key, value)| json!({"Key": key, "Value": value}));
        let arn = user.create_secret(json!({"Name": "theirs", "Tags": tags})).await?;
        let config = user
            .provider_config()
            .spec("defaultTags", json!({"env": "a", "team": "all", "unit": "x"}))
            .spec("ignoreTags", json!({"keys": ["audit:seen"]}));
        let [configs, imported] = ["config.yaml", "secret.yaml"].map(|f| folder.path().join(f));
        std::fs::write(&configs, format!("{config}\n---\n{}\n", user.credentials()))?;
        let jetbridge = |verb: &str| {
            let mut command = user.cloud.command(BINARY);
            command.args([verb, "--no-cluster", "--bundle"]).arg(Stack::shared_bundle());
            command.arg("--plugin").arg(Tools::get().unwrap().plugin("aws").unwrap());
            command
        };

        let mut import = jetbridge("import");
        import.args(["--full", &format!("aws_secretsmanager_secret={arn}"), "--provider-config"]);
        let output = import.arg(&configs).output().await?;
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8(output.stdout)?;
        assert!(text.contains("Taking over would change spec.forProvider.tags[unit]"), "{text}");
        std::fs::write(&imported, text.replace("[Observe]", "['*']"))?;
        let tags = &Cluster::read(&imported)?[0]["spec"]["forProvider"]["tags"];
        assert_eq!(*tags, json!({"team": "own", "app": "shop"}));

        let mut plan = jetbridge("plan");
        let output = plan.arg("-f").arg(&configs).arg("-f").arg(&imported).output().await?;
        let said = String::from_utf8(output.stdout)?;
        assert!(said.contains("tags[unit]") && said.matches("tags[").count() == 1, "{said}");
        assert!(user.cloud.writes().is_empty());
        Ok(())
    });
}

#[test]
fn azure_objects_get_the_default_tags_and_none_of_ours_from_the_same_process() {
    run(async {
        let azure = AzureStack::start("azure-tags", "azure").await?;
        let bears = async |expected: Json| {
            let held = || azure.cloud.get(&group_id("ours")).unwrap_or_default()["tags"].take();
            eventually("the tags", async || holds(held() == expected)).await
        };
        let policy =
            json!({"defaultTags": {"Team": "all", "env": "a"}, "ignoreTags": {"keys": ["owner"]}});
        azure.config.patch(json!({"spec": policy})).await?;
        let group = azure.group("ours", json!({"tags": {"team": "own"}})).await?;
        bears(json!({"team": "own", "env": "a"})).await?;
        group.settled().await?;

        let mut held = azure.cloud.get(&group_id("ours")).unwrap();
        held["tags"]["Owner"] = "policy".into();
        azure.cloud.put(&group_id("ours"), held);
        azure.config.patch(json!({"spec": {"defaultTags": {"env": null, "unit": "x"}}})).await?;
        bears(json!({"team": "own", "unit": "x", "Owner": "policy"})).await?;
        group.settled().await?;
        let writes = azure.cloud.writes();
        group.reconcile().await?;
        assert_eq!(azure.cloud.writes(), writes);
        assert_eq!(azure.stack.process.log().matches("starting a plugin process").count(), 1);
        Ok(())
    });
}
