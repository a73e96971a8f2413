//! One AWS account, from its first resource to a restart with all of them.

use std::{collections::HashSet, time::Duration};

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt};
use jetbridge_testkit::{Account, Moto, children_of, condition};
use kube_runtime::{WatchStreamExt, watcher};

use tokio::time::{Instant, timeout};

use super::{
    Size,
    floor::Floor,
    polls,
    report::Findings,
    restart,
    rig::{Rig, Running, SECRET_VERSION, secret},
    tofu,
    usage::{CpuClocks, cpu_seconds},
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
    let moto = Moto::start_without_turns().await?;
    let account = moto.new_account();
    let mut rig = Rig::aws(std::slice::from_ref(&account), size.poll).await?;
    // As in a pod.
    rig.controller = rig.controller.with(&["--leader-election"]);
    let tofu = tofu::plan_cpu_seconds(&moto.new_account()).await?;
    findings.fact("tofu plan: CPU seconds", tofu);
    let (mut estate, total) = (Estate { size, findings, moto, account, rig }, size.estate());

    // Twice, and the faster counts: a floor that the machine slowed down would flatter us.
    let (_, first) = estate.lay_floor("first floor").await?;
    let (mut running, seconds) = estate.create().await?;
    let (floor, second) = estate.lay_floor("second floor").await?;
    let measure = format!("Creating {}: times the floor's time", size.batch);
    estate.findings.goal(measure, seconds / first.min(second), 1.5);
    estate.grow(&running).await?;
    let quick = polls::watch(&estate.rig, &running, size.window, tofu, estate.findings).await?;
    estate.add_newcomers(&floor).await?;
    estate.check_cloud_writes()?;
    drop(floor);

    let before = running.memory.peaks();
    running.process.terminate()?;
    ensure!(running.process.wait().await?.success(), "the controller did not stop cleanly");
    let (running, cost) =
        restart::run(&estate.rig, &estate.account, size, &name(total - 1), estate.findings).await?;
    polls::note_full_passes(cost, quick, tofu, findings);
    let after = running.memory.peaks();
    findings.fact("restart: controller, resident MiB at peak", after.controller_resident);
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
    fn note_cpu(&mut self, phase: &str, clocks: CpuClocks, others: &[(&'static str, f64)]) {
        for (part, seconds) in clocks.spent().chain(others.iter().copied()) {
            self.findings.fact(
                format!("{phase}: CPU ms each, {part}"),
                seconds * 1000.0 / self.size.batch as f64,
            );
        }
    }

    /// Returns the time that its creates took, with the plugin's start.
    async fn lay_floor(&mut self, phase: &str) -> Result<(Floor, f64)> {
        let own = std::process::id().try_into()?;
        let clocks = self.rig.time_surroundings(&self.moto)?;
        let (others, began) = (children_of(own), Instant::now());
        let floor = Floor::start(&self.rig, &self.moto.new_account()).await?;
        let objects = floor.create_many(self.size.batch).await?;
        let seconds = began.elapsed().as_secs_f64();
        self.findings.fact(format!("{phase}: seconds"), seconds);
        let plugin: Vec<i32> =
            children_of(own).into_iter().filter(|id| !others.contains(id)).collect();
        let spent = cpu_seconds(&plugin);
        self.note_cpu(phase, clocks, &[("plugin", spent)]);
        for object in objects.iter().cycle().take(FLOOR_READS) {
            floor.read(object).await?;
        }
        let each = (cpu_seconds(&plugin) - spent) * 1000.0 / FLOOR_READS as f64;
        self.findings.fact(format!("{phase}, reading: CPU ms each, plugin"), each);
        Ok((floor, seconds))
    }

    /// The manifests are there first. Returns the time from the controller's start.
    async fn create(&mut self) -> Result<(Running, f64)> {
        let count = self.size.batch;
        self.rig.apply_all((0..count).map(|at| secret(&self.account, &name(at)))).await?;
        let writes_before = self.rig.plane.requests(true).await?;
        let (clocks, began) = (self.rig.time_surroundings(&self.moto)?, Instant::now());
        let running = self.rig.start().await?;
        running.await_ready(count).await?;
        let seconds = began.elapsed().as_secs_f64();
        let ours = [
            ("controller", cpu_seconds(&[running.process.id()?])),
            ("plugin", cpu_seconds(&running.process.children())),
        ];
        self.note_cpu("create", clocks, &ours);
        self.findings.fact("create: seconds", seconds);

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
        Ok((running, seconds))
    }

    /// Creates the rest of the estate, as fast as the manifests can be applied.
    async fn grow(&mut self, running: &Running) -> Result<()> {
        let (total, began) = (self.size.estate(), Instant::now());
        let manifests = (self.size.batch..total).map(|at| secret(&self.account, &name(at)));
        self.rig.apply_all(manifests).await?;
        running.await_ready(total).await?;
        self.findings.fact("create the rest: seconds", began.elapsed().as_secs_f64());
        let waiting = running.metrics().await?.sum("jetbridge_queue_depth", "");
        self.findings.fact("create the rest: passes overdue at its end", waiting);
        running.await_rest().await?;
        self.findings.fact("create the rest: seconds until at rest", began.elapsed().as_secs_f64());
        let errors = running.metrics().await?.sum("jetbridge_passes_total", "error");
        self.findings.fact("create the rest: failed passes", errors);
        self.findings.fact("create the rest: applies at once at peak", running.most_applies.get());
        let peak = running.memory.peaks().controller_resident;
        self.findings.fact("create the rest: controller, resident MiB at peak", peak);
        self.await_count(total).await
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
    fn check_cloud_writes(&mut self) -> Result<()> {
        let mut calls = self.moto.proxy.take_calls();
        calls.retain(|call| call.access_key == self.account.access_key && call.is_write());
        let distinct: HashSet<_> = calls.iter().map(|call| (&call.action, &call.body)).collect();
        self.findings
            .fact("cloud writes that the SDK sent again", (calls.len() - distinct.len()) as f64);
        let creates = distinct.iter().filter(|(action, _)| *action == "CreateSecret").count();
        let (expected, others) =
            (self.size.estate() + self.size.newcomers, distinct.len() - creates);
        ensure!(
            (creates, others) == (expected, 0),
            "{expected} resources caused {creates} creates and {others} other writes"
        );
        Ok(())
    }
}
