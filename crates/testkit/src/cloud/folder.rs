//! The files through which a test and the plugin's processes share a cloud.
//!
//! Writers take a lock and readers need none. A process that is killed leaves no half-written file.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tempfile::{NamedTempFile, TempPath};

use super::cue::{Aim, Trouble};

const CONTENTS: &str = "contents.json";
const VISITS: &str = "visits.jsonl";

/// What a call asks of the plugin.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Op {
    Configure,
    Validate,
    Upgrade,
    Import,
    List,
    Read,
    Plan,
    Create,
    Update,
    Delete,
    HealthCheck,
}

/// One call, noted as it arrives.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    pub op: Op,
    /// The name of the object that it is about, if any.
    pub name: Option<String>,
    pub process: i32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Contents {
    pub things: Vec<Json>,
    pub cues: Vec<(Aim, Trouble)>,
}

impl Contents {
    pub fn get(&self, id: &str) -> Option<&Json> {
        self.things.iter().find(|thing| thing["id"] == id)
    }

    pub fn put(&mut self, mut thing: Json) -> String {
        let fresh = || format!("thing-{:016x}", rand::random::<u64>());
        let id = thing["id"].as_str().map_or_else(fresh, str::to_owned);
        thing["id"] = id.as_str().into();
        match self.things.iter_mut().find(|old| old["id"] == id) {
            Some(old) => *old = thing,
            None => self.things.push(thing),
        }
        id
    }

    pub fn remove(&mut self, id: &str) {
        self.things.retain(|thing| thing["id"] != id);
    }
}

pub struct Folder(PathBuf);

impl Folder {
    pub fn create(path: &Path) -> Result<Self> {
        fs::write(path.join(CONTENTS), serde_json::to_vec(&Contents::default())?)?;
        File::create(path.join(VISITS))?;
        Ok(Self::at(path))
    }

    pub fn at(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub fn read(&self) -> Result<Contents> {
        Ok(serde_json::from_slice(&fs::read(self.0.join(CONTENTS))?)?)
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut Contents) -> T) -> Result<T> {
        let lock = File::open(&self.0)?;
        lock.lock()?;
        let (path, next) = (self.0.join(CONTENTS), self.0.join("next.json"));
        let before = fs::read(&path)?;
        let mut contents = serde_json::from_slice(&before)?;
        let result = change(&mut contents);
        let after = serde_json::to_vec(&contents)?;
        if after != before {
            fs::write(&next, after)?;
            fs::rename(next, path)?;
        }
        Ok(result)
    }

    /// Notes a call, and returns the cue for it. Whoever sees the note knows that the cue is taken.
    pub fn admit(&self, visit: &Visit) -> Result<Option<(Aim, Trouble)>> {
        let cue = self.change(|contents| {
            contents.cues.iter_mut().find_map(|cue| cue.0.claim(visit).then(|| cue.clone()))
        })?;
        let line = serde_json::to_string(visit)? + "\n";
        File::options().append(true).open(self.0.join(VISITS))?.write_all(line.as_bytes())?;
        Ok(cue)
    }

    pub fn visits(&self) -> Result<Vec<Visit>> {
        let text = fs::read_to_string(self.0.join(VISITS))?;
        let whole_lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        Ok(whole_lines.map(serde_json::from_str).collect::<Result<_, _>>()?)
    }

    pub fn new_gate(&self) -> Result<TempPath> {
        Ok(NamedTempFile::with_prefix_in("hold-", &self.0)?.into_temp_path())
    }
}
