//! Telling the test plugin which call to spoil, and how.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use super::{Folder, Op, Visit};
use crate::eventually;

/// The extension of the file beside a gate that holds the error with which its calls end.
pub const DENIAL: &str = "denial";

/// By default it is for one call, about any object, and strikes before the call has its effect.
#[must_use = "a cue is given by `deny`, `fail`, `hold`, `panic` or `freeze`"]
pub struct Cue<'a> {
    folder: &'a Folder,
    aim: Aim,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Aim {
    op: Op,
    name: Option<String>,
    times: usize,
    pub afterwards: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Trouble {
    Deny(String),
    Fail(String),
    /// The call adds one byte to this file, and waits for as long as the file exists.
    Hold(PathBuf),
    Panic,
    Freeze,
}

/// Dropping it releases the calls too.
#[must_use = "dropping it releases the calls"]
pub struct Hold(TempPath);

impl Hold {
    /// Waits until at least this many calls have come to be held.
    pub async fn caught(&self, calls: u64) -> Result<()> {
        eventually(&format!("{calls} calls to be held"), async || {
            let count = self.0.metadata()?.len();
            ensure!(count >= calls, "there were {count}");
            Ok(())
        })
        .await
    }

    /// Releases the calls with this error. One that was held before its effect has none.
    pub fn deny(self, message: &str) -> Result<()> {
        std::fs::write(self.0.with_extension(DENIAL), message)?;
        self.release()
    }

    pub fn release(self) -> Result<()> {
        Ok(self.0.close()?)
    }
}

impl Aim {
    /// Whether it fits the call, which then uses up one of its times.
    pub fn claim(&mut self, visit: &Visit) -> bool {
        let is_its_object = self.name.is_none() || self.name == visit.name;
        let fits = self.times > 0 && self.op == visit.op && is_its_object;
        self.times -= usize::from(fits);
        fits
    }
}

impl<'a> Cue<'a> {
    pub(super) fn new(folder: &'a Folder, op: Op) -> Self {
        Self { folder, aim: Aim { op, name: None, times: 1, afterwards: false } }
    }

    /// Only for the objects called `name`.
    pub fn of(mut self, name: &str) -> Self {
        self.aim.name = Some(name.to_owned());
        self
    }

    pub fn times(mut self, times: usize) -> Self {
        self.aim.times = times;
        self
    }

    pub fn always(self) -> Self {
        self.times(usize::MAX)
    }

    /// The call has its effect first.
    pub fn afterwards(mut self) -> Self {
        self.aim.afterwards = true;
        self
    }

    /// Answers with this error, as if the call had had no effect.
    pub fn deny(self, message: &str) -> Result<()> {
        self.give(Trouble::Deny(message.to_owned()))
    }

    /// Has the effect, and answers with both its result and this error.
    pub fn fail(self, message: &str) -> Result<()> {
        self.afterwards().give(Trouble::Fail(message.to_owned()))
    }

    /// Answers once it is released or interrupted. The process goes on serving other calls.
    pub fn hold(self) -> Result<Hold> {
        let gate = self.folder.new_gate()?;
        self.give(Trouble::Hold(gate.to_path_buf())).map(|()| Hold(gate))
    }

    /// Ends the process as a panic in Go would, with a message that quotes the object.
    pub fn panic(self) -> Result<()> {
        self.give(Trouble::Panic)
    }

    /// Stops the whole process, so that it answers no health check either.
    pub fn freeze(self) -> Result<()> {
        self.give(Trouble::Freeze)
    }

    fn give(self, trouble: Trouble) -> Result<()> {
        self.folder.change(|contents| contents.cues.push((self.aim, trouble)))
    }
}
