//! Carries out one call's effect, with the trouble that a cue asks for.

use std::{fs::File, io::Write, path::Path, time::Duration};

use anyhow::Result;
use jetbridge_value::Value;
use rustix::process::{Signal, getpid, kill_process};
use tokio::sync::watch;

use super::wire::tfplugin::{Diagnostic, diagnostic::Severity};
use crate::cloud::{DENIAL, Folder, Op, Trouble, Visit};

const GATE_POLL: Duration = Duration::from_millis(20);

pub struct Stage {
    pub cloud: Folder,
    interrupted: watch::Sender<bool>,
}

/// What a call has to report. It may have both a result and errors.
pub struct Outcome<T> {
    pub result: Option<T>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Stage {
    pub fn new(cloud: Folder) -> Self {
        Self { cloud, interrupted: watch::Sender::new(false) }
    }

    /// Makes every held call fail, now and later.
    pub fn interrupt(&self) {
        self.interrupted.send_replace(true);
    }

    pub async fn perform<T>(
        &self,
        op: Op,
        about: &Value,
        effect: impl FnOnce() -> Result<T>,
    ) -> Result<Outcome<T>> {
        let process = getpid().as_raw_nonzero().get();
        let visit = Visit { op, name: about.get("name").to_text(), process };
        let Some((aim, trouble)) = self.cloud.admit(&visit)? else {
            return Ok(Outcome::new(Some(effect()?), None));
        };
        if aim.afterwards {
            let result = Some(effect()?).filter(|_| !matches!(trouble, Trouble::Deny(_)));
            return Ok(Outcome::new(result, self.suffer(trouble, op, about).await?));
        }
        let error = self.suffer(trouble, op, about).await?;
        Ok(Outcome::new(error.is_none().then(effect).transpose()?, error))
    }

    /// Returns the error that the call is to report, if any.
    async fn suffer(&self, trouble: Trouble, op: Op, about: &Value) -> Result<Option<String>> {
        match trouble {
            Trouble::Deny(message) | Trouble::Fail(message) => Ok(Some(message)),
            Trouble::Hold(gate) => {
                let mut interrupted = self.interrupted.subscribe();
                tokio::select! {
                    () = opened(&gate) => Ok(std::fs::read_to_string(gate.with_extension(DENIAL)).ok()),
                    _ = interrupted.wait_for(|flag| *flag) => Ok(Some("interrupted".into())),
                }
            }
            Trouble::Panic => crash(&format!("{op:?}"), &format!("cannot handle {about:?}")),
            Trouble::Freeze => Ok(kill_process(getpid(), Signal::STOP).map(|()| None)?),
        }
    }
}

impl<T> Outcome<T> {
    fn new(result: Option<T>, error: Option<String>) -> Self {
        let diagnostic = |message: String| Diagnostic {
            severity: Severity::Error.into(),
            summary: message.into_bytes(),
            ..Diagnostic::default()
        };
        Self { result, diagnostics: error.into_iter().map(diagnostic).collect() }
    }
}

async fn opened(gate: &Path) {
    // This fails only if the gate is open already.
    File::options().append(true).open(gate).and_then(|mut file| file.write_all(b".")).ok();
    while gate.exists() {
        tokio::time::sleep(GATE_POLL).await;
    }
}

/// Leaves the output and the exit status of a panic in Go.
pub fn crash(function: &str, message: &str) -> ! {
    eprintln!("panic: {message}\n\ngoroutine 1 [running]:");
    eprintln!("example.com/terraform-provider-test/internal/thing.{function}(0xc000010000)");
    std::process::exit(2)
}
