//! Many AWS kinds through create, no diff, update, loss of state, adoption and delete.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use futures::future::{join_all, try_join_all};
use jetbridge_testkit::{Cluster, Object, Tools};
use serde_json::{Value as Json, json};

use crate::world::*;

const TYPES: &str = "aws_{vpc,subnet,internet_gateway,route_table,network_acl,security_group,vpc_security_group_*gress_rule,eip,\
    vpc_dhcp_options,ec2_managed_prefix_list,iam_role,iam_policy,iam_role_policy,iam_user,\
    iam_instance_profile,s3_bucket,s3_object,s3_bucket_public_access_block,kms_key,kms_alias,secretsmanager_secret,sns_topic,\
    ssm_parameter,cloudwatch_log_group,cloudwatch_event_rule,ecr_repository,dynamodb_table,db_subnet_group,ecs_cluster,lb_target_group}";

/// `None` while a `$name` in it is unknown.
fn filled(json: &Json, names: &HashMap<String, String>) -> Option<Json> {
    let text = names.iter().fold(json.to_string(), |text, (name, value)| {
        text.replace(&format!("\"${name}\""), &format!("{value:?}"))
    });
    (!text.contains("\"$")).then(|| serde_json::from_str(&text).unwrap())
}

/// Tries all, so that one run names every kind that fails.
async fn each<T>(all: impl IntoIterator<Item = impl Future<Output = Result<T>>>) {
    let failures: Vec<String> = join_all(all)
        .await
        .into_iter()
        .filter_map(|result| Some(format!("{:#}", result.err()?)))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn thirty_kinds_live_lose_their_state_and_are_adopted_without_a_write() {
    run(async {
        let stack = Stack::start(&Stack::generate("aws-kinds", TYPES), &[]).await?;
        let (plane, user) = (&stack.plane, stack.user().await?);
        let mut waiting =
            Cluster::read(&Tools::workspace().join("crates/cli/tests/run/kinds.yaml"))?
                .remove(0)
                .as_array()
                .unwrap()
                .clone();
        assert!(
            waiting.iter().map(|row| row["kind"].to_string()).collect::<BTreeSet<_>>().len() >= 30
        );

        let (mut names, mut waves) = (HashMap::new(), Vec::<Vec<(Json, Object)>>::new());
        while !waiting.is_empty() {
            let mut wave = Vec::new();
            for row in waiting.extract_if(.., |row| filled(&row["spec"], &names).is_some()) {
                let manifest = user.manifest(
                    row["kind"].as_str().unwrap(),
                    row["name"].as_str().unwrap(),
                    filled(&row["spec"], &names).unwrap(),
                );
                wave.push((row, plane.apply(&manifest).await?));
            }
            assert!(!wave.is_empty());
            each(wave.iter().map(|(_, resource)| resource.settled())).await;
            for (row, resource) in &wave {
                names.insert(
                    row["name"].as_str().unwrap().to_owned(),
                    resource.external_name().await?,
                );
            }
            waves.push(wave);
        }
        let all = || waves.iter().flatten();
        let assert_quiet = async |why: &str| {
            let before = user.cloud.writes().len();
            each(all().map(async |(_, resource)| {
                resource.reconcile().await.and(resource.settled().await)
            }))
            .await;
            assert_eq!(user.cloud.writes()[before..], [""; 0], "{why}");
        };
        assert_quiet("after the create").await;

        let update = |row: &Json| {
            filled(row.get("update").unwrap_or(&json!({"tags": {"stage": "changed"}})), &names)
                .unwrap()
        };
        try_join_all(all().map(|(row, resource)| resource.edit(update(row)))).await?;
        each(all().map(|(_, resource)| resource.settled())).await;

        // With the status gone too, all that is seen from here on comes from the cloud.
        for (_, resource) in all() {
            lose_state(plane, resource).await?;
            resource.set_status(json!({"atProvider": null})).await?;
        }
        assert_quiet("after the adoption").await;
        each(all().map(async |(row, resource)| {
            let seen = resource.get().await?["status"]["atProvider"].take();
            for (field, wanted) in update(row).as_object().unwrap() {
                let holds = if field == "tags" {
                    seen["tags"]["stage"] == wanted["stage"]
                } else {
                    seen[field] == *wanted
                };
                holds
                    .then_some(())
                    .with_context(|| format!("{} has {field} {}", resource.kind, seen[field]))?;
            }
            resource.event("AdoptedExternalResource").await
        }))
        .await;

        for wave in waves.iter().rev() {
            each(wave.iter().map(|(_, resource)| resource.delete_and_wait())).await;
        }
        // An observer asks the cloud afresh.
        each(all().map(async |(row, resource)| {
            let manifest = user.manifest(
                row["kind"].as_str().unwrap(),
                row["name"].as_str().unwrap(),
                filled(&row["spec"], &names).unwrap(),
            );
            plane.apply(&manifest.observing(&names[row["name"].as_str().unwrap()])).await?;
            resource.failing("does not exist").await
        }))
        .await;
        Ok(())
    });
}
