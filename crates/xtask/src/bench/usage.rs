//! CPU time and memory, from Linux's /proc.

use std::{fs, sync::Arc, time::Duration};

use jetbridge_testkit::children_of;
use parking_lot::Mutex;
use tokio::task::JoinHandle;

/// The kernel reports CPU time in hundredths of a second.
const TICKS: f64 = 100.0;

fn stat_seconds(process: &str, first_field: usize) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    fields.skip(first_field).take(2).filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>()
        / TICKS
}

/// User and system time of these processes, without their children.
pub fn cpu_seconds(processes: &[i32]) -> f64 {
    processes.iter().map(|id| stat_seconds(&id.to_string(), 11)).sum()
}

/// Of the children of this process that have ended, with theirs.
pub fn ended_children_cpu_seconds() -> f64 {
    stat_seconds("self", 13)
}

/// Of all children that this process has had.
pub fn children_cpu_seconds(process: i32) -> f64 {
    cpu_seconds(&children_of(process)) + stat_seconds(&process.to_string(), 13)
}

pub fn load_average() -> f64 {
    let text = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    text.split(' ').next().and_then(|load| load.parse().ok()).unwrap_or_default()
}

fn mib(process: i32, field: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kib = status
        .lines()
        .find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse::<f64>().ok());
    kib.unwrap_or_default() / 1024.0
}

/// Named processes, and the CPU seconds that each had used at the start.
pub struct CpuClocks(Vec<(&'static str, i32, f64)>);

impl CpuClocks {
    pub fn start(parts: &[(&'static str, i32)]) -> Self {
        Self(parts.iter().map(|&(part, id)| (part, id, cpu_seconds(&[id]))).collect())
    }

    pub fn spent(self) -> impl Iterator<Item = (&'static str, f64)> {
        self.0.into_iter().map(|(part, id, then)| (part, cpu_seconds(&[id]) - then))
    }
}

/// In MiB.
#[derive(Clone, Copy, Default)]
pub struct Peaks {
    pub controller_resident: f64,
    /// Controller and plugins at one moment.
    pub anonymous: f64,
    pub plugins: usize,
}

/// Samples a controller and its plugins until it is dropped.
pub struct Sampler(Arc<Mutex<Peaks>>, JoinHandle<()>);

impl Sampler {
    pub fn start(controller: i32) -> Self {
        let peaks = Arc::<Mutex<Peaks>>::default();
        let shared = peaks.clone();
        let sample = move || {
            let (plugins, mut peaks) = (children_of(controller), shared.lock());
            let anonymous =
                plugins.iter().chain([&controller]).map(|id| mib(*id, "RssAnon:")).sum();
            peaks.controller_resident = peaks.controller_resident.max(mib(controller, "VmHWM:"));
            (peaks.anonymous, peaks.plugins) =
                (peaks.anonymous.max(anonymous), peaks.plugins.max(plugins.len()));
        };
        let task = tokio::spawn(async move {
            loop {
                sample();
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        });
        Self(peaks, task)
    }

    pub fn peaks(&self) -> Peaks {
        *self.0.lock()
    }
}

impl Drop for Sampler {
    fn drop(&mut self) {
        self.1.abort();
    }
}
