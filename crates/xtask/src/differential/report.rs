//! The verdict on each case, and the counts.

use std::collections::BTreeMap;

use serde_json::json;

use super::{
    cases::{Action, Arguments, Step, Trial, root},
    compare::{alike, same, show},
    coverage::Coverage,
    reference::Converged,
    subject::Outcome,
};

pub enum Verdict {
    Passed,
    Failed(Vec<String>),
    /// OpenTofu does not converge.
    NoReference(String),
    /// moto does not take or show the change, so the case would prove nothing.
    NotShown(String),
}

pub fn judge(
    trial: &Trial,
    step: &Step,
    twin: &Result<Converged, String>,
    ours: &Outcome,
) -> Verdict {
    let (twin, ours) = match (twin, ours) {
        (Err(reason), _) => return Verdict::NoReference(reason.clone()),
        (_, Outcome::Unplayed(reason)) => return Verdict::NotShown(reason.clone()),
        (Ok(twin), Outcome::Played(ours)) => (twin, ours),
    };
    let mut faults = ours.faults.clone();
    let unheld = ours.unheld.difference(&twin.unheld);
    faults.extend(unheld.map(|name| format!("the cloud does not hold the author's {name}")));
    // What a plugin computes stays as it was on each side, and may name that side's own objects.
    let stays = alike(&twin.before, &twin.after) && same(&ours.before, &ours.after);
    if step.action == Action::Remove && !stays && !alike(&twin.after, &show(&ours.after)) {
        faults.push(format!("OpenTofu leaves {}", twin.after));
    }
    if !faults.is_empty() {
        faults.push(format!("(the cloud has {}; the spec is {})", show(&ours.after), ours.spec));
        Verdict::Failed(faults)
    } else if twin.unheld.contains(root(trial.field)) {
        Verdict::NotShown(format!("the cloud shows {} after OpenTofu too", twin.after))
    } else {
        Verdict::Passed
    }
}

/// Cases that passed, failed, have no reference, and are not shown.
type Counts = [usize; 4];
const COUNTS: [&str; 4] = ["passed", "FAILED", "tofu fails", "not shown"];
const ARGUMENTS: [&str; 5] = ["varied", "replace", "not in CRD", "left out", "UNKNOWN"];

#[derive(Default)]
pub struct Report<'a> {
    by_kind: BTreeMap<&'a str, Counts>,
    by_action: BTreeMap<(Action, &'static str), Counts>,
    arguments: BTreeMap<&'a str, [usize; 5]>,
    /// What was not tested, and why.
    gaps: Vec<String>,
    pub failures: Vec<String>,
}

impl<'a> Report<'a> {
    pub fn add_case(&mut self, trial: &Trial<'a>, at: usize, verdict: Verdict) {
        let (Trial { type_name, field, .. }, origin) = (trial, trial.origin.words());
        let action = trial.steps[at].action;
        let case = format!("{type_name}.{field}, {origin}, step {}, {}", at + 1, action.words());
        let mut gap = |words: &str, reason: String| {
            self.gaps.push(format!("{case}: {words}: {}", reason.replace('\n', " ")))
        };
        let column = match verdict {
            Verdict::Passed => 0,
            Verdict::Failed(faults) => {
                let again = format!("cargo xtask differential --kind {type_name} --field {field}");
                let lines = [&[case], &faults[..], &history(trial, at), &[again]];
                self.failures.push(lines.concat().join("\n    "));
                1
            }
            Verdict::NoReference(reason) => {
                gap(COUNTS[2], reason);
                2
            }
            Verdict::NotShown(reason) => {
                gap(COUNTS[3], reason);
                3
            }
        };
        self.by_kind.entry(type_name).or_default()[column] += 1;
        self.by_action.entry((action, origin)).or_default()[column] += 1;
    }

    pub fn add_argument(&mut self, type_name: &'a str, name: &str, coverage: Coverage) {
        let column = match coverage {
            Coverage::Varied => 0,
            Coverage::Replaces => 1,
            Coverage::NotInManifest => 2,
            Coverage::LeftOut(reason) => {
                self.gaps.push(format!("{type_name}.{name}: left out: {reason}"));
                3
            }
            Coverage::Unaccounted => {
                self.failures.push(format!("{type_name}.{name}: vary it, or list it in leftOut"));
                4
            }
        };
        self.arguments.entry(type_name).or_default()[column] += 1;
    }

    pub fn passed(&self) -> usize {
        self.by_kind.values().map(|counts| counts[0]).sum()
    }

    pub fn print(&self, with_gaps: bool) {
        self.gaps.iter().filter(|_| with_gaps).for_each(|gap| println!("{gap}"));
        self.failures.iter().for_each(|failure| println!("\nFAILED {failure}"));
        let by_kind = |(kind, counts): (&&str, &[usize])| (kind.to_string(), counts.to_vec());
        let arguments = self.arguments.iter().map(|(kind, counts)| by_kind((kind, counts)));
        table("Arguments", &ARGUMENTS, arguments.collect());
        let cases = self.by_kind.iter().map(|(kind, counts)| by_kind((kind, counts)));
        table("Cases by kind", &COUNTS, cases.collect());
        let row = |((action, origin), counts): (&(Action, &str), &Counts)| {
            (format!("{origin}, {}", action.words()), counts.to_vec())
        };
        table("Cases by step", &COUNTS, self.by_action.iter().map(row).collect());
    }
}

/// The steps up to `last`, each by how it departs from the first manifest.
fn history(trial: &Trial, last: usize) -> Vec<String> {
    let first = &trial.steps[0].spec;
    let departure = |all: &Arguments| {
        let names =
            first.keys().chain(all.keys()).filter(|name| first.get(*name) != all.get(*name));
        json!(names.map(|name| (name, all.get(name))).collect::<BTreeMap<_, _>>())
    };
    let line = |(at, step): (usize, &Step)| {
        let what = match (&step.cloud, at) {
            (None, 0) => format!("create it from {}", json!(first)),
            (Some(made), 0) => {
                format!("adopt with {} one that has {}", json!(first), departure(made))
            }
            (Some(cloud), _) => {
                format!("the cloud gets the first manifest plus {}", departure(cloud))
            }
            (None, _) => {
                format!("the manifest gets the first manifest plus {}", departure(&step.spec))
            }
        };
        format!("{}. {what}", at + 1)
    };
    trial.steps[..=last].iter().enumerate().map(line).collect()
}

fn table(title: &str, columns: &[&str], mut rows: Vec<(String, Vec<usize>)>) {
    if rows.is_empty() {
        return;
    }
    let sum = |at: usize| rows.iter().map(|(_, counts)| counts[at]).sum();
    rows.push((format!("all {}", rows.len()), (0..columns.len()).map(sum).collect()));
    let cell = |text: &dyn std::fmt::Display| format!("{text:>12}");
    println!("\n{title:<56}{}", columns.iter().map(|name| cell(name)).collect::<String>());
    for (name, counts) in rows {
        println!("{name:<56}{}", counts.iter().map(|count| cell(count)).collect::<String>());
    }
}
