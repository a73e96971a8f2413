//! The tasks that are meant to last. If one ends or panics, the process ends too: a controller that
//! held the Lease and did nothing would keep every other from serving.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
pub struct Tasks {
    /// The name of a task that has ended unasked.
    ended: watch::Sender<Option<&'static str>>,
}

impl Tasks {
    pub fn spawn(&self, name: &'static str, task: impl Future + Send + 'static) {
        self.spawn_until(name, CancellationToken::new(), task);
    }

    /// The task is dropped once `stop` is cancelled.
    pub fn spawn_until(
        &self,
        name: &'static str,
        stop: CancellationToken,
        task: impl Future + Send + 'static,
    ) {
        // Unboxed, the future would take its room twice: as captured, and as awaited.
        let (ended, task) = (self.ended.clone(), Box::pin(task));
        tokio::spawn(async move {
            tokio::select! {
                biased;
                () = stop.cancelled() => {}
                _ = AssertUnwindSafe(task).catch_unwind() => ended.send_modify(|ended| *ended = Some(name)),
            }
        });
    }

    /// Returns the name of a task that has ended unasked, once there is one.
    pub async fn failed(&self) -> &'static str {
        let mut ended = self.ended.subscribe();
        ended.wait_for(Option::is_some).await.ok().and_then(|name| *name).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use std::{future::pending, time::Duration};

    use tokio::time::timeout;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_task_that_ends_or_panics_is_noticed_and_one_that_is_stopped_is_not() {
        let (tasks, stop) = (Tasks::default(), CancellationToken::new());
        tasks.spawn("lasting", pending::<()>());
        tasks.spawn_until("stopped", stop.clone(), pending::<()>());
        stop.cancel();
        assert!(timeout(Duration::from_secs(1), tasks.failed()).await.is_err());
        tasks.spawn("panicking", async { panic!("a bug") });
        assert_eq!(tasks.failed().await, "panicking");

        let tasks = Tasks::default();
        tasks.spawn("ending", async {});
        assert_eq!(tasks.failed().await, "ending");
    }
}
