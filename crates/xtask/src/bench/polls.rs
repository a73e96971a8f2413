//! What a poll costs when it finds no change.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::{
    report::Findings,
    rig::{Rig, Running},
    usage::cpu_seconds,
};

/// With the default `--poll` and `--sync`, one poll in this many is a full pass.
const POLLS_PER_SYNC: f64 = 5.0;

/// Work that a controller has done, and the CPU seconds that it took.
#[derive(Clone, Copy)]
pub struct Cost {
    passes: f64,
    quick_polls: f64,
    plugin_calls: f64,
    controller: f64,
    plugin: f64,
}

impl Cost {
    pub async fn so_far(running: &Running) -> Result<Self> {
        let (controller, plugin) =
            (cpu_seconds(&[running.process.id()?]), cpu_seconds(&running.process.children()));
        let metrics = running.metrics().await?;
        Ok(Self {
            passes: metrics.sum("jetbridge_passes_total", ""),
            quick_polls: metrics.sum("jetbridge_polls_total", "quick"),
            plugin_calls: metrics.sum("jetbridge_plugin_calls_total", ""),
            controller,
            plugin,
        })
    }
}

/// The CPU of one poll, in ms.
#[derive(Clone, Copy)]
pub struct Each {
    controller: f64,
    plugin: f64,
}

impl Each {
    fn note(self, what: &str, findings: &mut Findings) {
        findings.fact(format!("{what}: CPU ms each, controller"), self.controller);
        findings.fact(format!("{what}: CPU ms each, plugin"), self.plugin);
    }

    fn percent_of_plugin(self) -> f64 {
        self.controller / self.plugin * 100.0
    }

    fn thousandths_of(self, seconds: f64) -> f64 {
        (self.controller + self.plugin) / seconds
    }
}

pub async fn watch(
    rig: &Rig,
    running: &Running,
    window: Duration,
    tofu_seconds: f64,
    findings: &mut Findings,
) -> Result<Each> {
    let requests =
        async |writes| anyhow::Ok(rig.plane.requests(writes).await?.values().sum::<f64>());
    let (writes, reads) = (requests(true).await?, requests(false).await?);
    let before = Cost::so_far(running).await?;
    tokio::time::sleep(window).await;
    let after = Cost::so_far(running).await?;
    let (writes, reads) = (requests(true).await? - writes, requests(false).await? - reads);

    let polls = after.passes - before.passes;
    ensure!(polls > 0.0, "nothing was polled");
    let each = Each {
        controller: (after.controller - before.controller) * 1000.0 / polls,
        plugin: (after.plugin - before.plugin) * 1000.0 / polls,
    };
    findings.fact("poll: count", polls);
    findings.fact("poll: API reads", reads);
    each.note("poll", findings);
    findings.goal("Poll: plugin calls", (after.plugin_calls - before.plugin_calls) / polls, 1.0);
    findings.goal("Poll: API writes", writes / polls, 0.0);
    findings.goal("Poll: controller's CPU, % of the plugin's", each.percent_of_plugin(), 20.0);
    let share = each.thousandths_of(tofu_seconds);
    findings.goal("Poll: CPU of both, thousandths of tofu plan", share, 1.0);
    Ok(each)
}

/// The first passes after a restart are full ones, as at `--sync`. Their cost includes the start.
pub fn note_full_passes(restart: Cost, quick: Each, tofu_seconds: f64, findings: &mut Findings) {
    let full = |seconds: f64, quick_ms: f64| {
        (seconds * 1000.0 - quick_ms * restart.quick_polls) / (restart.passes - restart.quick_polls)
    };
    let full = Each {
        controller: full(restart.controller, quick.controller),
        plugin: full(restart.plugin, quick.plugin),
    };
    full.note("full pass", findings);
    let blend = |quick: f64, full: f64| quick + (full - quick) / POLLS_PER_SYNC;
    let mean = Each {
        controller: blend(quick.controller, full.controller),
        plugin: blend(quick.plugin, full.plugin),
    };
    let what = "poll, averaged with the full passes at --sync";
    findings.fact(format!("{what}: controller's CPU, % of the plugin's"), mean.percent_of_plugin());
    findings.fact(format!("{what}: thousandths of tofu plan"), mean.thousandths_of(tofu_seconds));
}
