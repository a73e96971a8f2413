//! Replicas that divide the ProviderConfigs among themselves.

use anyhow::{Context, Result};
use jetbridge_testkit::{Fault, Metrics, Object, Process, eventually};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use tokio::sync::watch;

use crate::world::*;

const SHARDED: [&str; 5] = ["--sharding", "--shard-lease", "30s", "--max-applies", "2"];

fn serves(replica: &Process, user: &User) -> bool {
    let count =
        |verb: &str| replica.log().matches(&format!("{verb} ProviderConfig {}", user.name)).count();
    count("took over") > count("letting go of")
}

async fn await_shares(replicas: &[&Process], users: &[User], each: usize) -> Result<()> {
    eventually("an even division", async || {
        let share = |replica: &&Process| users.iter().filter(|user| serves(replica, user)).count();
        holds(replicas.iter().all(|replica| share(replica) == each))
    })
    .await
}

fn cidr(at: usize) -> String {
    format!("10.{at}.0.0/16")
}

async fn apply_vpcs(
    stack: &Stack,
    user: &User,
    range: std::ops::Range<usize>,
) -> Result<Vec<(Object, String)>> {
    let mut vpcs = Vec::new();
    for at in range {
        let manifest =
            user.vpc(&format!("v{at}"), &cidr(at)).annotated("crossplane.io/poll-interval", "5s");
        vpcs.push((stack.plane.apply(&manifest).await?, cidr(at)));
    }
    Ok(vpcs)
}

#[test]
fn of_three_replicas_under_load_one_is_killed_and_one_frozen_and_nothing_is_doubled() {
    run(async {
        let mut stack = Stack::own(&SHARDED).await?;
        let users = [stack.user().await?, stack.user().await?, stack.user().await?];
        let mut vpcs = Vec::new();
        for user in &users {
            vpcs.push(apply_vpcs(&stack, user, 0..1).await?);
            vpcs.last().unwrap()[0].0.settled().await?;
        }
        let (mut killed, mut frozen) = (
            stack.controller.start(&stack.plane).await?,
            stack.controller.start(&stack.plane).await?,
        );
        await_shares(&[&stack.process, &killed, &frozen], &users, 1).await?;
        eventually("one plugin for each account", async || {
            holds(
                [&stack.process, &killed, &frozen]
                    .iter()
                    .all(|replica| replica.children().len() == 1),
            )
        })
        .await?;

        // Each replica has two creates that the cloud has carried out, and four that wait.
        let (release, released) = watch::channel(false);
        for (user, vpcs) in users.iter().zip(&mut vpcs) {
            user.cloud.proxy.inject(
                &user.cloud.access_key,
                "CreateVpc",
                2,
                Fault::HoldReply(released.clone()),
            );
            vpcs.extend(apply_vpcs(&stack, user, 1..7).await?);
        }
        for user in &users {
            // With moto's default VPC.
            let in_cloud = async || user.cloud.values("ec2", "DescribeVpcs", "vpcId").await;
            eventually("the creates", async || holds(in_cloud().await?.len() == 4)).await?;
        }
        let mut in_flight = Vec::new();
        for (user, vpcs) in users.iter().zip(&vpcs).filter(|(user, _)| serves(&frozen, user)) {
            for (vpc, cidr) in &vpcs[1..] {
                in_flight.extend(user.cloud.vpcs(cidr).await?.pop().map(|_| vpc.clone()));
            }
        }
        killed.kill().await?;
        frozen.freeze()?;
        release.send(true)?;
        await_shares(&[&stack.process], &users, 3).await?;
        for (vpc, _) in vpcs.iter().flatten() {
            vpc.settled().await?;
        }

        in_flight[0].edit(json!({"tags": {"changed": "since"}})).await?;
        in_flight[0].settled().await?;
        let newer = stack.plane.state_of(&in_flight[0]).await?.remove(0);
        let newer_version = newer.get().await?["metadata"]["resourceVersion"].clone();

        // It wakes to a backlog, and to the results of two creates that another has adopted by now.
        for (user, vpcs) in users.iter().zip(&mut vpcs) {
            vpcs.extend(apply_vpcs(&stack, user, 7..9).await?);
        }
        frozen.thaw()?;
        assert!(!frozen.wait().await?.success());
        let log = frozen.log();
        assert!(log.contains("lost the Lease"));
        assert_eq!(log.matches(r#"call="apply""#).count(), 2, "it started nothing new");
        for vpc in &in_flight {
            assert_eq!(
                stack.plane.state_of(vpc).await?.len(),
                2,
                "its result and its successor's are both kept"
            );
        }
        assert_eq!(newer.get().await?["metadata"]["resourceVersion"], newer_version);

        for (user, vpcs) in users.iter().zip(&vpcs) {
            for (vpc, cidr) in vpcs {
                vpc.reconcile().await?;
                vpc.settled().await?;
                assert_eq!(user.cloud.vpcs(cidr).await?, [vpc.external_name().await?]);
            }
            assert_eq!((user.cloud.count("CreateVpc"), user.cloud.count("DeleteVpc")), (9, 0));
        }
        let metrics = Metrics::of(&stack.process).await?;
        assert_eq!(metrics.sum("crossplane_managed_resource_ready", ""), 27.0);
        stack.process.kill().await
    });
}

#[test]
fn replicas_wait_for_a_lone_leader_hand_over_only_what_is_drained_and_make_way_again() {
    run(async {
        let mut stack = Stack::own(&["--leader-election"]).await?;
        let users = [stack.user().await?, stack.user().await?];
        let sharded = stack.controller.clone().with(&SHARDED);
        let mut first = sharded.spawn(&stack.plane).await?;
        eventually("the wait", async || holds(first.log().contains("waiting to become"))).await?;
        stack.plane.apply(&users[0].secret("s", json!({}))).await?.settled().await?;
        assert!(!first.log().contains("joined"));
        stack.process.terminate()?;
        await_shares(&[&first], &users, 2).await?;

        let (release, released) = watch::channel(false);
        let mut vpcs = Vec::new();
        for user in &users {
            user.cloud.proxy.inject(
                &user.cloud.access_key,
                "CreateVpc",
                1,
                Fault::HoldReply(released.clone()),
            );
            vpcs.extend(apply_vpcs(&stack, user, 0..1).await?);
            user.saw("CreateVpc", 1).await?;
        }
        let mut second = sharded.start(&stack.plane).await?;
        eventually("the newcomer to be seen", async || {
            holds(Metrics::of(&first).await?.sum("jetbridge_replicas", "") == 2.0)
        })
        .await?;
        stack.plane.apply(&users[1].secret("s", json!({}))).await?.settled().await?;
        assert!(!second.log().contains("took over"), "an apply is in flight in each account");
        release.send(true)?;
        await_shares(&[&first, &second], &users, 1).await?;

        stack.process = stack.controller.spawn(&stack.plane).await?;
        first.terminate()?;
        assert!(first.wait().await?.success());
        await_shares(&[&second], &users, 2).await?;
        assert!(!stack.process.log().contains("became the leader"));
        second.terminate()?;
        assert!(second.wait().await?.success());
        for (user, (vpc, cidr)) in users.iter().zip(&vpcs) {
            vpc.reconcile().await?;
            assert_eq!(user.cloud.vpcs(cidr).await?, [vpc.external_name().await?]);
            assert!(!vpc.events().await?.iter().any(|event| event.starts_with("Adopted")));
        }
        Ok(())
    });
}

#[test]
fn a_replica_goes_on_after_an_outage_in_which_nobody_took_its_lease() {
    run(async {
        let mut stack = Stack::own(&["--sharding", "--shard-lease", "10s"]).await?;
        let user = stack.user().await?;
        let (vpc, release) = begin_create(&stack, &user, "a", "10.1.0.0/16").await?;

        stack.plane.kill_api_server().await?;
        eventually("the lapse", async || {
            let counted = Metrics::of(&stack.process).await?;
            holds(stack.process.log().contains("starting nothing new until"))?;
            holds(counted.sum("crossplane_managed_resource_exists", "") == 0.0)
        })
        .await?;
        stack.plane.restart_api_server().await?;
        stack.plane.apply(&user.secret("later", json!({}))).await?.settled().await?;

        release.send(true)?;
        is_the_only_one(&user, &vpc, "10.1.0.0/16").await?;
        assert!(!stack.process.log().contains("lost the Lease"));
        Ok(())
    });
}

#[test]
fn a_newcomer_gets_a_config_that_is_in_use_and_a_hanging_read_strands_none() {
    run(async {
        let stack = Stack::own(&SHARDED).await?;
        let _unused = [stack.user().await?, stack.user().await?];
        let users = [stack.user().await?, stack.user().await?];
        let (release, released) = watch::channel(false);
        for user in &users {
            let arn = user.create_secret(json!({"Name": "held"})).await?;
            let fault = Fault::HoldReply(released.clone());
            user.cloud.proxy.inject(&user.cloud.access_key, "DescribeSecret", 1, fault);
            stack.plane.apply(&user.secret("held", json!({})).observing(&arn)).await?;
            user.saw("DescribeSecret", 1).await?;
        }
        let newcomer = stack.controller.start(&stack.plane).await?;
        // Each takes a poll of 5 s, so they outlast the newcomer's first renewal.
        for at in 0..2 {
            for user in &users {
                let (vpc, _) = apply_vpcs(&stack, user, at..at + 1).await?.remove(0);
                vpc.settled().await?;
                user.saw("DescribeVpcs", user.cloud.count("DescribeVpcs") + 1).await?;
            }
        }
        assert!(!stack.process.log().contains("no answer"), "the reads are still held");
        assert!(!users.iter().any(|user| serves(&newcomer, user)));

        release.send(true)?;
        await_shares(&[&stack.process, &newcomer], &users, 1).await
    });
}

#[test]
fn a_leader_whose_lease_was_held_by_another_meanwhile_does_not_go_on() {
    run(async {
        let stack = Stack::own(&["--sharding", "--shard-lease", "10m"]).await?;
        stack.process.freeze()?;
        // As if a lone leader had come and gone, and another replica had taken the Lease back.
        let lease =
            stack.plane.object("coordination.k8s.io/v1", "Lease", Some("default"), "jetbridge-aws");
        lease.patch(json!({"spec": {"acquireTime": "2026-01-01T00:00:00.000000Z"}})).await?;
        // The lapse itself is what is tested.
        tokio::time::sleep(std::time::Duration::from_secs(41)).await;
        stack.process.thaw()?;
        eventually("the loss", async || holds(stack.process.log().contains("lost the Lease"))).await
    });
}

/// The own Lease of the only replica.
async fn replica_lease(stack: &Stack) -> Result<Object> {
    let names = stack.plane.kubectl(&["get", "leases", "-n", "default", "-o", "name"], &[]).await?;
    let name = names.split(['/', '\n']).find(|name| name.contains("-replica-")).unwrap();
    Ok(stack.plane.object("coordination.k8s.io/v1", "Lease", Some("default"), name))
}

/// Adds a member that claims nothing. Returns the user whose ProviderConfig is let go for it.
async fn await_handover_to_an_idler<'a>(stack: &Stack, users: &'a [User]) -> Result<&'a User> {
    for user in users {
        stack.plane.apply(&user.secret("early", json!({}))).await?.settled().await?;
    }
    let labels = replica_lease(stack).await?.get().await?["metadata"]["labels"].clone();
    let idler = json!({
        "apiVersion": "coordination.k8s.io/v1", "kind": "Lease",
        "metadata": {"name": "idler", "namespace": "default", "labels": labels},
        "spec": {"holderIdentity": "idler", "leaseDurationSeconds": 3600},
    });
    let idler = stack.plane.apply(&idler).await?;
    eventually("a handover", async || {
        idler.annotate("renewed", Timestamp::now().to_string()).await?;
        let log = stack.process.log();
        let is_left =
            |user: &&User| log.contains(&format!("letting go of ProviderConfig {}", user.name));
        users.iter().find(is_left).context("none yet")
    })
    .await
}

/// Without `names`, it applies to all Leases. Deleting the returned binding lifts it.
async fn deny_on_leases(stack: &Stack, operation: &str, names: &[&str]) -> Result<Object> {
    let admission = |kind: &str, spec| {
        let version = "admissionregistration.k8s.io/v1";
        json!({"apiVersion": version, "kind": kind, "metadata": {"name": "deny"}, "spec": spec})
    };
    let rule = json!({
        "apiGroups": ["coordination.k8s.io"], "apiVersions": ["v1"], "resources": ["leases"],
        "resourceNames": names, "operations": [operation],
    });
    let policy = json!({
        "matchConstraints": {"resourceRules": [rule]},
        "validations": [{"expression": "false"}],
    });
    stack.plane.apply(&admission("ValidatingAdmissionPolicy", policy)).await?;
    let binding = json!({"policyName": "deny", "validationActions": ["Deny"]});
    stack.plane.apply(&admission("ValidatingAdmissionPolicyBinding", binding)).await
}

#[test]
fn a_config_whose_lease_cannot_be_released_is_claimed_anew_and_served() {
    run(async {
        let stack = Stack::own(&["--sharding", "--shard-lease", "10m"]).await?;
        deny_on_leases(&stack, "DELETE", &[]).await?;
        let delete = ["delete", "lease", "jetbridge-aws", "-n", "default", "--dry-run=server"];
        eventually("the denial", async || holds(stack.plane.kubectl(&delete, &[]).await.is_err()))
            .await?;
        let users = [stack.user().await?, stack.user().await?];
        let left = await_handover_to_an_idler(&stack, &users).await?;
        let annotation = r"@.metadata.annotations.jetbridge\.io/provider-config";
        let is_left = format!("{annotation}=='cluster/ProviderConfig//{}'", left.name);
        let version = format!("jsonpath={{.items[?({is_left})].metadata.resourceVersion}}");
        let get = ["get", "leases", "-n", "default", "-o", &version];
        let released = stack.plane.kubectl(&get, &[]).await?;

        stack.plane.apply(&left.secret("late", json!({}))).await?.settled().await?;
        assert!(stack.process.log().contains("cannot remove the Lease"));
        assert_ne!(stack.plane.kubectl(&get, &[]).await?, released, "a late release must conflict");
        Ok(())
    });
}

#[test]
fn a_config_that_a_live_replica_never_claims_is_taken_back() {
    run(async {
        let stack = Stack::own(&["--sharding", "--shard-lease", "10m"]).await?;
        let users = [stack.user().await?, stack.user().await?];
        let left = await_handover_to_an_idler(&stack, &users).await?;

        stack.plane.apply(&left.secret("late", json!({}))).await?.settled().await?;
        assert_eq!(left.cloud.count("CreateSecret"), 2);
        assert_eq!(Metrics::of(&stack.process).await?.sum("jetbridge_replicas", ""), 2.0);
        assert_eq!(stack.process.log().matches("letting go of").count(), 1, "it backs off");
        Ok(())
    });
}

#[test]
fn a_replica_that_cannot_renew_the_shared_lease_lets_its_own_run_out() {
    run(async {
        let stack = Stack::own(&["--sharding", "--shard-lease", "10s"]).await?;
        let (user, own) = (stack.user().await?, replica_lease(&stack).await?);
        let binding = deny_on_leases(&stack, "UPDATE", &["jetbridge-aws"]).await?;
        let is_unrenewed_for = async |seconds| {
            let lease = own.get().await?;
            let renewed: Timestamp = lease["spec"]["renewTime"].as_str().unwrap().parse()?;
            holds(Timestamp::now().duration_since(renewed) > SignedDuration::from_secs(seconds))
        };
        eventually("its own Lease to run out", async || is_unrenewed_for(10).await).await?;
        let secret = stack.plane.apply(&user.secret("s", json!({}))).await?;
        eventually("the lapse to go on", async || is_unrenewed_for(14).await).await?;
        assert_eq!(user.cloud.count("CreateSecret"), 0);

        binding.delete().await?;
        secret.settled().await?;
        assert_eq!(user.cloud.count("CreateSecret"), 1);
        Ok(())
    });
}
