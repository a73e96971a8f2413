//! How plugin processes are shared among ProviderConfigs and accounts.

use std::{collections::HashSet, pin::pin, time::Duration};

use anyhow::{Context, Result};
use futures::{StreamExt, future::try_join_all};
use jetbridge_testkit::{Object, Op, condition, eventually};
use kube_runtime::{WatchStreamExt, watcher};
use serde_json::{Value as Json, json};

use super::{THING_VERSION, Tenant, start};
use crate::world::{Manifest, Stack, holds, run};

/// Ample for a busy machine, and too short for anything that waits for a process to come free.
const PROMPTLY: Duration = Duration::from_secs(15);

async fn promptly<T>(what: &str, work: impl Future<Output = Result<T>>) -> Result<T> {
    let done = tokio::time::timeout(PROMPTLY, work).await;
    done.with_context(|| format!("{what} took more than {PROMPTLY:?}"))?
}

async fn tenants(stack: &Stack, count: usize) -> Result<Vec<Tenant>> {
    try_join_all((0..count).map(async |at| Tenant::new(stack, &format!("t{at}")).await)).await
}

async fn apply_together(stack: &Stack, manifests: &[Json]) -> Result<Vec<Object>> {
    try_join_all(manifests.iter().map(|manifest| stack.plane.apply(manifest))).await
}

#[test]
fn provider_configs_that_share_a_process_do_not_compete_for_it() {
    run(async {
        let stack = start(&["--max-plugins", "2"]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let held = tenant.cloud.on(Op::Create).always().afterwards().hold()?;
        let mut manifests = Vec::new();
        for name in (0..20).map(|at| format!("c{at}")) {
            stack.plane.apply(&tenant.provider_config(&name)).await?;
            manifests.push(tenant.thing(&name).spec("providerConfigRef", json!({"name": name})));
        }
        let things = apply_together(&stack, &manifests).await?;
        let arrived = promptly("20 creates", held.caught(20)).await;
        assert_eq!(tenant.cloud.things()?.len(), 20, "{arrived:?}");

        held.release()?;
        for thing in &things {
            tenant.has_only(thing).await?;
        }
        assert_eq!((tenant.cloud.count(Op::Create)?, tenant.cloud.processes()?.len()), (20, 1));
        Ok(())
    });
}

#[test]
fn slow_creates_that_arrive_together_leave_the_last_process_for_reads() {
    run(async {
        let stack = start(&["--max-plugins", "4"]).await?;
        let (reader, busy) = (Tenant::new(&stack, "reader").await?, tenants(&stack, 6).await?);
        let watched = stack.plane.apply(&reader.thing("watched")).await?;
        reader.has_only(&watched).await?;

        let hold = |tenant: &Tenant| tenant.cloud.on(Op::Create).always().afterwards().hold();
        let held = busy.iter().map(hold).collect::<Result<Vec<_>>>()?;
        let manifests = Vec::from_iter(busy.iter().map(|tenant| tenant.thing("a")));
        let things = apply_together(&stack, &manifests).await?;

        // Each round reads once, and tells how many accounts create and how many say that they wait.
        let round = async || {
            let reads = reader.cloud.count(Op::Read).unwrap();
            let read = promptly("a read", watched.reconcile()).await;
            let (mut creating, mut waiting) = (0, 0);
            for (tenant, thing) in busy.iter().zip(&things) {
                let said = condition(&thing.get().await?, "Synced")["message"].to_string();
                match tenant.cloud.count(Op::Create)? {
                    0 => waiting += usize::from(said.contains("the last is kept for reads")),
                    _ => creating += 1,
                }
            }
            assert!(creating <= 3, "the creates of {creating} accounts reached the cloud");
            read.unwrap();
            assert!(reader.cloud.count(Op::Read)? > reads);
            holds((creating, waiting) == (3, 3))
        };
        eventually("three accounts to create and three to say why they wait", &round).await?;
        for _ in 0..3 {
            eventually("that to last", &round).await?;
        }

        drop(held);
        for (tenant, thing) in busy.iter().zip(&things) {
            tenant.has_only(thing).await?;
            assert_eq!(
                (tenant.cloud.things()?.len(), tenant.cloud.writes()?),
                (1, vec![Op::Create])
            );
        }
        Ok(())
    });
}

#[test]
fn accounts_take_turns_at_one_process_without_complaint_or_thrashing() {
    run(async {
        let stack = start(&["--max-plugins", "1"]).await?;
        let tenants = tenants(&stack, 4).await?;
        // In the order of their arrival, each resource would need another process than the last.
        let owners = || tenants.iter().cycle().take(20);
        let named = |(at, tenant): (usize, &Tenant)| tenant.thing(&format!("a{at}"));
        let manifests = Vec::from_iter(owners().enumerate().map(named));

        // A watch sees even a status that is overwritten at once.
        let api = stack.plane.api(THING_VERSION, "Thing", None);
        let mut changes = pin!(watcher(api, watcher::Config::default()).default_backoff());
        while !matches!(changes.next().await, Some(Ok(watcher::Event::InitDone))) {}
        let (mut said, mut ready) = (Vec::new(), HashSet::new());
        let listen = async {
            while ready.len() < manifests.len() {
                let change = changes.next().await.context("the watch ended")?;
                if let Ok(watcher::Event::Apply(thing) | watcher::Event::InitApply(thing)) = change
                {
                    said.push(thing.data["status"]["conditions"].to_string());
                    if condition(&thing.data, "UpToDate")["status"] == "True" {
                        ready.insert(thing.metadata.name);
                    }
                }
            }
            anyhow::Ok(())
        };
        let work = async {
            let things = apply_together(&stack, &manifests).await?;
            for (tenant, thing) in owners().zip(&things) {
                tenant.has_only(thing).await?;
            }
            Ok(things)
        };
        let ((), things) = tokio::try_join!(listen, work)?;

        for thing in &things {
            said.extend(thing.events().await?);
        }
        let complaints = ["--max-plugins", "process", "pool", "ReconcileError"];
        said.retain(|text| complaints.iter().any(|word| text.contains(word)));
        assert_eq!(said, [""; 0]);
        for tenant in &tenants {
            assert_eq!(tenant.cloud.writes()?, [Op::Create; 5]);
            let starts = tenant.cloud.processes()?.len();
            assert!(starts <= 4, "{starts} processes were started for five resources");
        }
        Ok(())
    });
}
