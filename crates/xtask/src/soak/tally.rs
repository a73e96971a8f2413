//! What the soak has done, and what it has found.

use std::{collections::BTreeMap, fmt};

use parking_lot::Mutex;

/// The last lines of the log that are shown for a finding.
const EVIDENCE: usize = 40;

/// Any one of these fails the run.
#[derive(Clone, Copy, PartialEq)]
pub enum Harm {
    Doubled,
    Leaked,
    Stranger,
    Waiting,
    Lost,
    Stuck,
}

impl Harm {
    const ALL: [Self; 6] =
        [Self::Doubled, Self::Leaked, Self::Stranger, Self::Waiting, Self::Lost, Self::Stuck];

    fn label(self) -> &'static str {
        match self {
            Self::Doubled => "doubled",
            Self::Leaked => "leaked",
            Self::Stranger => "strangers' objects harmed",
            Self::Waiting => "traceable creates waiting for a person",
            Self::Lost => "own objects lost, or not as the spec says",
            Self::Stuck => "never came to rest",
        }
    }
}

pub const UNTRACEABLE_MADE: &str = "untraceable creates that waited, with an object";
pub const UNTRACEABLE_UNMADE: &str = "untraceable creates that waited, with no object";

#[derive(Default)]
pub struct Tally {
    counts: Mutex<BTreeMap<String, usize>>,
    /// Each with the name of its resource.
    findings: Mutex<Vec<(Harm, String)>>,
}

impl Tally {
    pub fn count(&self, what: &str, times: usize) {
        *self.counts.lock().entry(what.to_owned()).or_default() += times;
    }

    pub fn found(&self, harm: Harm, name: &str, detail: impl fmt::Display) {
        println!("FOUND {}: {name}: {detail}", harm.label());
        self.findings.lock().push((harm, name.to_owned()));
    }

    pub fn print_evidence(&self, log: &str) {
        for (harm, name) in self.findings.lock().iter() {
            let lines: Vec<&str> = log.lines().filter(|line| line.contains(name)).collect();
            let last = &lines[lines.len().saturating_sub(EVIDENCE)..];
            println!("the log of {name} ({}):\n{}", harm.label(), last.join("\n"));
        }
    }

    pub fn absorb(&mut self, other: Self) {
        other.counts.into_inner().iter().for_each(|(what, times)| self.count(what, *times));
        self.findings.get_mut().extend(other.findings.into_inner());
    }

    pub fn is_clean(&self) -> bool {
        self.findings.lock().is_empty()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (what, times) in self.counts.lock().iter() {
            writeln!(f, "{times:>6}  {what}")?;
        }
        writeln!(f, "\nThese must be 0:")?;
        for harm in Harm::ALL {
            let times = self.findings.lock().iter().filter(|(found, _)| *found == harm).count();
            writeln!(f, "{times:>6}  {}", harm.label())?;
        }
        Ok(())
    }
}
