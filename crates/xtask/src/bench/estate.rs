//! One AWS account, from its first resource to a restart with all of them.

use std::{
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt};
use jetbridge_testkit::{Account, Metrics, Moto, children_of, condition};
use kube_runtime::{WatchStreamExt, watcher};
use serde_json::json;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::{
    Size,
    floor::Floor,
    report::Findings,
    rig::{Rig, Running, SECRET_VERSION, secret},
    tofu,
    usage::cpu_seconds,
};

const FLOOR_READS: usize = 300;

struct Estate<'a> {
    size: &'a Size,
    findings: &'a mut Findings,
    moto: Moto,
    account: Account,
    rig: Rig,
}

fn name(at: usize) -> String {
    format!("secret-{at:05}")
}

fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let rank = (values.len() as f64 * share).ceil() as usize;
    values.get(rank.saturating_sub(1)).copied().unwrap_or_default()
}

pub async fn run(size: &Size, findings: &mut Findings) -> Result<()> {
    let moto = Moto::start().await?;
    let account = moto.new_account();
    let rig = Rig::aws(std::slice::from_ref(&account), size.poll).await?;
    let tofu = tofu::plan_cpu_seconds(&moto.new_account()).await?;
    findings.fact("tofu plan: CPU seconds", tofu);
    let (mut estate, total) = (Estate { size, findings, moto, account, rig }, size.batch * 10);

    let (floor, floor_seconds) = estate.lay_floor().await?;
    let mut running = estate.create(floor_seconds).await?;
    estate.rig.apply_all((size.batch..total).map(|at| secret(&estate.account, &name(at)))).await?;
    running.await_ready(total).await?;
    estate.poll(&running, tofu).await?;
    estate.add_newcomers(&floor).await?;
    estate.note_cloud_writes();

    let before = running.memory.peaks();
    running.process.kill().await?;
    let after = estate.restart(total).await?.memory.peaks();
    let resident = before.controller_resident.max(after.controller_resident);
    findings.goal(format!("{total} resources: controller, resident MiB at peak"), resident, 100.0);
    let anonymous = before.anonymous.max(after.anonymous);
    findings.goal(
        format!("{total} resources: with the plugin, anonymous MiB at peak"),
        anonymous,
        350.0,
    );
    Ok(())
}

impl Estate<'_> {
    /// CPU seconds so far, of every part but the controller and the plugins.
    fn surroundings(&self) -> Result<[(&'static str, f64); 4]> {
        let [etcd, api_server] = self.rig.plane.process_ids()?;
        let own = std::process::id().try_into()?;
        let parts = [
            ("etcd", etcd),
            ("API server", api_server),
            ("moto", self.moto.process_id()?),
            ("proxy and client", own),
        ];
        Ok(parts.map(|(part, id)| (part, cpu_seconds(&[id]))))
    }

    fn note_cpu(
        &mut self,
        phase: &str,
        before: [(&str, f64); 4],
        others: &[(&str, f64)],
    ) -> Result<()> {
        let since = self
            .surroundings()?
            .into_iter()
            .zip(before)
            .map(|((part, now), (_, then))| (part, now - then));
        for (part, seconds) in since.chain(others.iter().copied()) {
            self.findings.fact(
                format!("{phase}: CPU ms each, {part}"),
                seconds * 1000.0 / self.size.batch as f64,
            );
        }
        Ok(())
    }

    /// Returns the time that its creates took, with the plugin's start.
    async fn lay_floor(&mut self) -> Result<(Floor, f64)> {
        let own = std::process::id().try_into()?;
        let (others, before, began) = (children_of(own), self.surroundings()?, Instant::now());
        let floor = Floor::start(&self.rig, &self.moto.new_account()).await?;
        let objects = floor.create_many(self.size.batch).await?;
        let seconds = began.elapsed().as_secs_f64();
        self.findings.fact("floor create: seconds", seconds);
        let plugin: Vec<i32> =
            children_of(own).into_iter().filter(|id| !others.contains(id)).collect();
        let spent = cpu_seconds(&plugin);
        self.note_cpu("floor create", before, &[("plugin", spent)])?;
        for object in objects.iter().cycle().take(FLOOR_READS) {
            floor.read(object).await?;
        }
        let each = (cpu_seconds(&plugin) - spent) * 1000.0 / FLOOR_READS as f64;
        self.findings.fact("floor read: CPU ms each, plugin", each);
        Ok((floor, seconds))
    }

    /// The manifests are there first. The clock runs from the controller's start.
    async fn create(&mut self, floor_seconds: f64) -> Result<Running> {
        let count = self.size.batch;
        self.rig.apply_all((0..count).map(|at| secret(&self.account, &name(at)))).await?;
        let writes_before = self.rig.plane.requests(true).await?;
        let (before, began) = (self.surroundings()?, Instant::now());
        let running = self.rig.start().await?;
        running.await_ready(count).await?;
        let seconds = began.elapsed().as_secs_f64();
        let ours = [
            ("controller", cpu_seconds(&[running.process.id()?])),
            ("plugin", cpu_seconds(&running.process.children())),
        ];
        self.note_cpu("create", before, &ours)?;
        self.findings.fact("create: seconds", seconds);
        self.findings.goal(
            format!("Creating {count}: times the floor's time"),
            seconds / floor_seconds,
            1.5,
        );

        self.await_count(count).await?;
        let mut writes = 0.0;
        for (resource, total) in self.rig.plane.requests(true).await? {
            let made = total - writes_before.get(&resource).unwrap_or(&0.0);
            if made > 0.0 {
                self.findings.fact(format!("create: writes to {resource}"), made);
            }
            writes += if resource == "events" { 0.0 } else { made };
        }
        let measure = format!("Creating {count}: API writes each, besides events");
        self.findings.goal(measure, writes / count as f64, 6.0);
        Ok(running)
    }

    /// The ProviderConfig's count of users is the last thing to be written.
    async fn await_count(&self, count: usize) -> Result<()> {
        let config = self.rig.plane.object(
            "aws.upbound.io/v1beta1",
            "ProviderConfig",
            None,
            &self.account.id,
        );
        config
            .wait("to count its users", |config| config["status"]["users"] == count)
            .await
            .map(drop)
    }

    async fn poll(&mut self, running: &Running, tofu: f64) -> Result<()> {
        self.await_count(self.size.batch * 10).await?;
        let (controller, plugins) = ([running.process.id()?], running.process.children());
        let requests =
            async |writes| anyhow::Ok(self.rig.plane.requests(writes).await?.values().sum::<f64>());
        let (writes, reads) = (requests(true).await?, requests(false).await?);
        let before = running.metrics().await?;
        let cpu = || [cpu_seconds(&controller), cpu_seconds(&plugins)];
        let cpu_before = cpu();
        sleep(self.size.window).await;
        let (cpu_after, after) = (cpu(), running.metrics().await?);
        let (writes, reads) = (requests(true).await? - writes, requests(false).await? - reads);

        let since = |name: &str| after.sum(name, "") - before.sum(name, "");
        let polls = since("jetbridge_passes_total");
        ensure!(polls > 0.0, "nothing was polled");
        let [ours, plugin] = [0, 1].map(|at| (cpu_after[at] - cpu_before[at]) * 1000.0 / polls);
        self.findings.fact("poll: count", polls);
        self.findings.fact("poll: API reads", reads);
        self.findings.fact("poll: CPU ms each, controller", ours);
        self.findings.fact("poll: CPU ms each, plugin", plugin);
        self.findings.goal(
            "Poll: plugin calls",
            since("jetbridge_plugin_calls_total") / polls,
            1.0,
        );
        self.findings.goal("Poll: API writes", writes / polls, 0.0);
        self.findings.goal(
            "Poll: controller's CPU, % of the plugin's",
            ours / plugin * 100.0,
            20.0,
        );
        self.findings.goal(
            "Poll: CPU of both, thousandths of tofu plan",
            (ours + plugin) / tofu,
            1.0,
        );
        Ok(())
    }

    /// In turns with the floor, so that both meet the same background of polls.
    async fn add_newcomers(&mut self, floor: &Floor) -> Result<()> {
        let (mut floors, mut ours) = (Vec::new(), Vec::new());
        let secrets = self.rig.plane.api(SECRET_VERSION, "Secret", None);
        for at in 0..self.size.newcomers {
            let (name, began) = (format!("newcomer-{at}"), Instant::now());
            floor.create(&name).await?;
            floors.push(began.elapsed().as_secs_f64() * 1000.0);

            let only = watcher::Config::default().fields(&format!("metadata.name={name}"));
            let mut changes = watcher(secrets.clone(), only).boxed();
            while !matches!(changes.try_next().await?, Some(watcher::Event::InitDone) | None) {}
            let mut ready = changes.applied_objects().filter(|seen| {
                std::future::ready(
                    seen.as_ref()
                        .is_ok_and(|seen| condition(&seen.data, "Ready")["status"] == "True"),
                )
            });
            let began = Instant::now();
            self.rig.plane.apply(&secret(&self.account, &name)).await?;
            timeout(Duration::from_secs(60), ready.next())
                .await
                .with_context(|| format!("{name} is not Ready"))?;
            ours.push(began.elapsed().as_secs_f64() * 1000.0);
        }
        let floor = percentile(floors, 0.5);
        self.findings.fact("newcomer: floor's median, ms", floor);
        for (which, share, limit) in [("median", 0.5, 250.0), ("99th percentile", 0.99, 1000.0)] {
            let measure = format!("One new resource: ms to Ready over the floor, {which}");
            self.findings.goal(measure, percentile(ours.clone(), share) - floor, limit);
        }
        Ok(())
    }

    /// The SDK repeats a request, with the same token in its body, when moto fails to answer it.
    fn note_cloud_writes(&mut self) {
        let mut bodies: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for call in self.moto.proxy.take_calls() {
            if call.access_key == self.account.access_key && call.is_write() {
                bodies.entry(call.action).or_default().push(call.body);
            }
        }
        for (action, sent) in bodies {
            let distinct = sent.iter().collect::<HashSet<_>>().len();
            self.findings.fact(format!("cloud writes: {action}"), distinct as f64);
            self.findings.fact(
                format!("cloud writes: {action}, sent again"),
                (sent.len() - distinct) as f64,
            );
        }
    }

    /// The resource that is listed last changes while no controller runs.
    async fn restart(&mut self, total: usize) -> Result<Running> {
        let last = name(total - 1);
        let changed = self.rig.plane.object(SECRET_VERSION, "Secret", None, &last);
        changed.edit(json!({"description": "second"})).await?;
        self.moto.proxy.take_calls();
        let began = Instant::now();
        let running = self.rig.start().await?;
        let (mut served, mut busiest, mut writes, mut read) = (None, 0, 0, HashSet::new());
        let (mut second, mut this_second) = (began + Duration::from_secs(1), 0);
        while began.elapsed() < self.size.window {
            sleep_until(second.min(Instant::now() + Duration::from_millis(50))).await;
            for call in self.moto.proxy.take_calls() {
                match (call.is_write(), call.body.contains(&last)) {
                    (true, true) if served.is_none() => served = Some(began.elapsed()),
                    (true, _) => writes += 1,
                    _ if call.action == "DescribeSecret" => {
                        this_second += 1;
                        read.insert(call.body);
                    }
                    _ => {}
                }
            }
            if Instant::now() >= second {
                (busiest, this_second, second) =
                    (busiest.max(this_second), 0, second + Duration::from_secs(1));
            }
        }
        let held = self
            .account
            .json("secretsmanager", "DescribeSecret", json!({"SecretId": last}))
            .await?;
        ensure!(held["Description"] == "second", "the change did not reach the cloud");
        let errors = Metrics::of(&running.process).await?.sum("jetbridge_passes_total", "error");
        self.findings.fact("restart: failed passes", errors);
        self.findings.fact("restart: resources read while it was watched", read.len() as f64);
        self.findings.fact("restart: reads in the busiest second", busiest.into());
        self.findings.fact("restart: reads a second at rest", total as f64 / self.size.poll as f64);
        self.findings.goal("Restart: cloud writes besides the change", writes.into(), 0.0);
        let served = served.context("the change was not served")?.as_secs_f64();
        self.findings.goal(
            "Restart: seconds from the start until a change reaches the cloud",
            served,
            5.0,
        );
        Ok(running)
    }
}
