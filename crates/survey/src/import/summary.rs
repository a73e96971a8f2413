//! What an import did and left undone.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct Summary {
    /// The manifests, where there is no folder for them.
    pub manifests: String,
    /// How many manifests were written of each type.
    pub(super) written: BTreeMap<String, usize>,
    pub(super) in_cluster: usize,
    pub(super) cloud_owned: usize,
    pub(super) filtered: usize,
    /// The files that were left as they are, each with the reason.
    pub(super) kept: Vec<String>,
    pub(super) need_care: Vec<String>,
    /// Addresses in state files, by the reason.
    pub(super) passed_over: BTreeMap<&'static str, Vec<String>>,
    /// Each type with the reason, unless that is the plugin's lack of a listing.
    pub(super) unlistable: Vec<(String, Option<String>)>,
    pub(super) names_unlistable: bool,
    /// What failed, and why.
    pub(super) failures: Vec<(String, String)>,
}

fn section(title: &str, lines: impl IntoIterator<Item = String>) -> String {
    let lines: Vec<String> =
        lines.into_iter().map(|line| format!("  {}\n", line.replace('\n', "\n    "))).collect();
    if lines.is_empty() {
        String::new()
    } else {
        format!("{title} ({}):\n{}", lines.len(), lines.concat())
    }
}

impl Summary {
    pub fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    /// Notes the failures, and passes on the rest.
    pub(super) fn sift<T>(
        &mut self,
        results: impl IntoIterator<Item = (String, Result<T, String>)>,
    ) -> Vec<T> {
        let sift = |(label, result): (String, Result<T, String>)| {
            result.map_err(|problem| self.failures.push((label, problem))).ok()
        };
        results.into_iter().filter_map(sift).collect()
    }

    pub(super) fn unlistable_text(&self) -> String {
        let Some((example, _)) = self.unlistable.first() else { return String::new() };
        let line = |(name, why): &(String, Option<String>)| {
            why.as_ref().map_or_else(|| name.clone(), |why| format!("{name}: {why}"))
        };
        let (explained, plain): (Vec<_>, Vec<_>) =
            self.unlistable.iter().partition(|(_, why)| why.is_some());
        let lines: Vec<String> = explained.into_iter().map(line).collect();
        let names: Vec<String> = plain.into_iter().map(line).collect();
        let rest = match names.len() {
            0 => None,
            count if self.names_unlistable || count <= 30 => Some(names.join(", ")),
            count => Some(format!(
                "{count} types that the plugin has no listing for; with --include they are named"
            )),
        };
        let lines: String =
            lines.into_iter().chain(rest).map(|line| format!("  {line}\n")).collect();
        format!(
            "Cannot be listed ({}):\n{lines}  Import these by ID, as in `jetbridge import {example}=ID`, or from a state file with --state.\n",
            self.unlistable.len()
        )
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (type_name, count) in &self.written {
            writeln!(f, "{count:>6}  {type_name}")?;
        }
        for (why, addresses) in &self.passed_over {
            f.write_str(&section(&format!("Passed over, {why}"), addresses.clone()))?;
        }
        f.write_str(&self.unlistable_text())?;
        f.write_str(&section("Kept as they are", self.kept.clone()))?;
        f.write_str(&section(
            "Not ready to be taken over; see the comments in their manifests",
            self.need_care.clone(),
        ))?;
        f.write_str(&section(
            "Failed",
            self.failures.iter().map(|(what, why)| format!("{what}: {why}")),
        ))?;
        write!(f, "Wrote {} manifests", self.written.values().sum::<usize>())?;
        for (count, what) in [
            (self.in_cluster, "in the cluster already"),
            (self.filtered, "left out by --region or --tag"),
            (self.cloud_owned, "left to the cloud, which owns them"),
            (self.kept.len(), "kept"),
            (self.failures.len(), "failed"),
        ] {
            if count > 0 {
                write!(f, ", {count} {what}")?;
            }
        }
        f.write_str(".")
    }
}
