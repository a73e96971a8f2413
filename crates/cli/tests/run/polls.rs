//! What a poll costs, what makes it look closer, and what the controller reports of it.

use anyhow::Result;
use jetbridge_testkit::{Fault, Metrics, Object, Tools, eventually};
use serde_json::{Value as Json, json};

use crate::world::*;

const POLLS: &str = "jetbridge_polls_total";
const CALLS: &str = "jetbridge_plugin_calls_total";

async fn await_more(stack: &Stack, name: &str, part: &str, more: f64) -> Result<Metrics> {
    let goal = Metrics::of(&stack.process).await?.sum(name, part) + more;
    eventually(&format!("{name} {part} to reach {goal}"), async || {
        let metrics = Metrics::of(&stack.process).await?;
        holds(metrics.sum(name, part) >= goal).map(|()| metrics)
    })
    .await
}

async fn polled_secret(stack: &Stack, user: &User) -> Result<Object> {
    let manifest = user
        .secret("s", json!({"description": "wanted"}))
        .spec("writeConnectionSecretToRef", json!({"namespace": "default", "name": "details"}))
        .annotated("crossplane.io/poll-interval", "1s");
    let secret = stack.plane.apply(&manifest).await?;
    secret.settled().await?;
    Ok(secret)
}

#[test]
fn a_quiet_poll_is_one_read_and_any_change_brings_a_full_pass() {
    run(async {
        let stack = Stack::own(&["--log-format", "json"]).await?;
        let user = stack.user().await?;
        let secret = polled_secret(&stack, &user).await?;
        let config = stack.plane.apply(&user.provider_config()).await?;
        config.wait("to count its user", |config| config["status"]["users"] == 1).await?;
        let at_rest = async || await_more(&stack, POLLS, "quick", 2.0).await;

        let before = at_rest().await?;
        let drifts = before.series("jetbridge_drifts_total").map(|(_, count)| count);
        assert_eq!(Vec::from_iter(drifts), [0.0], "or Prometheus would miss the first");
        let requests = async || {
            let reads = stack.plane.requests(false).await?;
            let mut writes = stack.plane.requests(true).await?;
            writes
                .retain(|resource, _| resource.contains("secret") || resource.contains("provider"));
            anyhow::Ok((reads["secrets"], writes))
        };
        let requests_before = requests().await?;
        let after = await_more(&stack, POLLS, "quick", 3.0).await?;
        assert_eq!(requests().await?, requests_before);
        let others = |metrics: &Metrics| metrics.sum(CALLS, "") - metrics.sum(CALLS, "read");
        assert_eq!(others(&after), others(&before));
        // A scrape may fall between a read and the end of its poll.
        let unaccounted =
            |metrics: &Metrics| metrics.sum(CALLS, "read") - metrics.sum(POLLS, "quick");
        assert!((unaccounted(&after) - unaccounted(&before)).abs() <= 1.0);

        let drift = json!({"SecretId": "s", "Description": "drifted"});
        user.cloud.json("secretsmanager", "UpdateSecret", drift).await?;
        eventually("the repair", async || {
            holds(user.describe_secret("s").await?["Description"] == "wanted")
        })
        .await?;
        assert_eq!(at_rest().await?.sum("jetbridge_drifts_total", "Kind=Secret"), 1.0);

        secret.set_status(json!({"atProvider": {"description": "a lie"}})).await?;
        secret
            .wait("to tell the truth", |secret| {
                secret["status"]["atProvider"]["description"] == "wanted"
            })
            .await?;
        at_rest().await?;

        let details = stack.plane.secret("default", "details");
        details.patch(json!({"metadata": {"ownerReferences": null}})).await?;
        details
            .wait("to have its owner back", |details| {
                details["metadata"]["ownerReferences"].is_array()
            })
            .await?;
        at_rest().await?;

        lose_state_and_regain_it(&stack, &secret).await?;
        at_rest().await?;

        let rotated = format!("{}NEW", user.cloud.access_key);
        let credentials = user.cloud.credentials().replace(&user.cloud.access_key, &rotated);
        stack.plane.put_secret("default", &user.name, "credentials", &credentials).await?;
        eventually("the new key", async || {
            holds(user.cloud.calls().last().unwrap().access_key == rotated)
        })
        .await?;
        at_rest().await?;
        assert_eq!(user.cloud.calls().last().unwrap().access_key, rotated);

        user.cloud.proxy.inject(
            &rotated,
            "DescribeSecret",
            usize::MAX,
            Fault::Reject("AccessDeniedException"),
        );
        secret.failing("AccessDeniedException").await?;
        user.cloud.proxy.heal(&rotated);
        secret.settled().await?;
        assert_eq!(user.cloud.writes(), ["CreateSecret", "UpdateSecret"]);

        let with_resource = Metrics::of(&stack.process).await?;
        secret.delete_and_wait().await?;
        let metrics = eventually("the deletion to be counted", async || {
            let metrics = Metrics::of(&stack.process).await?;
            holds(metrics.sum("crossplane_managed_resource_deletion_seconds_count", "") == 1.0)
                .map(|()| metrics)
        })
        .await?;
        for name in ["first_time_to_reconcile", "first_time_to_readiness", "drift"] {
            assert_eq!(
                metrics.sum(
                    &format!("crossplane_managed_resource_{name}_seconds_count"),
                    "Kind=Secret"
                ),
                1.0,
                "{name}"
            );
        }
        assert_monitoring_examples_fit(&Metrics(with_resource.0 + &metrics.0))?;
        let lines: Vec<Json> =
            stack.process.log().lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        let created =
            lines.iter().find(|line| line["reason"] == "CreatedExternalResource").unwrap();
        assert_eq!(
            (&created["level"], &created["span"]["name"]),
            (&json!("INFO"), &json!("reconcile"))
        );
        assert_eq!(created["span"]["resource"], secret.name);

        let mistaken = ["--sharding=true", "--health-probe-bind-addr", "no-port"];
        let mut failed = stack.controller.clone().with(&mistaken).spawn(&stack.plane).await?;
        assert!(!failed.wait().await?.success());
        let line: Json = serde_json::from_str(&failed.log())?;
        assert!(line["message"].as_str().unwrap().contains("no-port is no address"));
        Ok(())
    });
}

async fn lose_state_and_regain_it(stack: &Stack, resource: &Object) -> Result<()> {
    stack.plane.state_of(resource).await?[0].delete().await?;
    eventually("the state", async || holds(stack.plane.state_of(resource).await?.len() == 1)).await
}

#[test]
fn a_plan_is_made_at_every_sync() {
    run(async {
        let stack = Stack::own(&["--sync", "5s"]).await?;
        let user = stack.user().await?;
        polled_secret(&stack, &user).await?;
        await_more(&stack, POLLS, "quick", 1.0).await?;
        await_more(&stack, CALLS, "plan", 2.0).await?;
        assert_eq!(user.cloud.writes(), ["CreateSecret"]);
        Ok(())
    });
}

fn assert_monitoring_examples_fit(metrics: &Metrics) -> Result<()> {
    let folder = Tools::workspace().join("examples/monitoring");
    let dashboard = std::fs::read_to_string(folder.join("dashboard.json"))?;
    assert!(serde_json::from_str::<Json>(&dashboard)?["panels"].is_array());
    for text in [dashboard, std::fs::read_to_string(folder.join("alerts.yaml"))?] {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let is_metric =
            |word: &&str| word.starts_with("jetbridge_") || word.starts_with("crossplane_m");
        let names: Vec<&str> = words.filter(is_metric).collect();
        assert!(names.len() > 5);
        // There is no update loop here. The test that makes one looks for its metric.
        for name in names.into_iter().filter(|name| *name != "jetbridge_update_loops") {
            assert!(metrics.series(name).next().is_some(), "{name}");
        }
    }
    Ok(())
}
