//! The test plugin's cloud, as a test sees it.

mod cue;
mod folder;

use anyhow::{Result, ensure};
pub use cue::{Cue, Hold};
pub(crate) use cue::{DENIAL, Trouble};
pub(crate) use folder::Folder;
pub use folder::{Op, Visit};
use serde_json::Value as Json;
use tempfile::TempDir;

use crate::{eventually, process::scratch};

/// One account. It is a folder, so it outlives every process that serves it.
///
/// Its objects are JSON in Terraform's names. Their `name` need not be unique, so a create that is
/// repeated leaves two.
pub struct Cloud {
    folder: Folder,
    scratch: TempDir,
}

impl Cloud {
    pub fn new() -> Result<Self> {
        let scratch = scratch()?;
        Ok(Self { folder: Folder::create(scratch.path())?, scratch })
    }

    /// The value for the argument `cloud` of the provider block.
    pub fn address(&self) -> String {
        self.scratch.path().display().to_string()
    }

    /// Oldest first.
    pub fn things(&self) -> Result<Vec<Json>> {
        Ok(self.folder.read()?.things)
    }

    /// The IDs of the objects called `name`.
    pub fn ids(&self, name: &str) -> Result<Vec<String>> {
        let named = self.things()?.into_iter().filter(|thing| thing["name"] == name);
        Ok(named.filter_map(|thing| thing["id"].as_str().map(str::to_owned)).collect())
    }

    /// The object called `name`. Fails unless there is exactly one.
    pub fn thing(&self, name: &str) -> Result<Json> {
        let mut named = self.things()?;
        named.retain(|thing| thing["name"] == name);
        ensure!(named.len() == 1, "the cloud holds {} objects called {name}", named.len());
        Ok(named.remove(0))
    }

    /// Makes an object behind the plugin's back, or overwrites the one with its `id`. Returns the ID.
    pub fn put(&self, thing: Json) -> Result<String> {
        self.folder.change(|contents| contents.put(thing))
    }

    /// Deletes an object behind the plugin's back.
    pub fn remove(&self, id: &str) -> Result<()> {
        self.folder.change(|contents| contents.remove(id))
    }

    /// Begins a cue for the next `op`. Of several cues that fit a call, the oldest is used.
    pub fn on(&self, op: Op) -> Cue<'_> {
        Cue::new(&self.folder, op)
    }

    /// Withdraws every cue. Calls that are held already stay so.
    pub fn heal(&self) -> Result<()> {
        self.folder.change(|contents| contents.cues.clear())
    }

    /// Every call that has arrived, answered or not.
    pub fn visits(&self) -> Result<Vec<Visit>> {
        self.folder.visits()
    }

    pub fn count(&self, op: Op) -> Result<usize> {
        Ok(self.visits()?.iter().filter(|visit| visit.op == op).count())
    }

    /// The creates, updates and deletes that were asked for.
    pub fn writes(&self) -> Result<Vec<Op>> {
        let ops = self.visits()?.into_iter().map(|visit| visit.op);
        Ok(ops.filter(|op| matches!(op, Op::Create | Op::Update | Op::Delete)).collect())
    }

    /// The IDs of the processes that were ever configured for this account, oldest first.
    pub fn processes(&self) -> Result<Vec<i32>> {
        let configured = self.visits()?.into_iter().filter(|visit| visit.op == Op::Configure);
        Ok(configured.map(|visit| visit.process).collect())
    }

    /// Waits until `op` has arrived at least this often.
    pub async fn saw(&self, op: Op, times: usize) -> Result<()> {
        eventually(&format!("{times} calls of {op:?}"), async || {
            let count = self.count(op)?;
            ensure!(count >= times, "there were {count}");
            Ok(())
        })
        .await
    }

    /// Waits until there is exactly one object called `name`.
    pub async fn made(&self, name: &str) -> Result<Json> {
        eventually(&format!("the object {name}"), async || self.thing(name)).await
    }
}
