//! The results, as JSON, a table and a chart.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::usage;

#[derive(Serialize, Deserialize)]
struct Goal {
    measure: String,
    measured: f64,
    at_most: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Findings {
    goals: Vec<Goal>,
    facts: BTreeMap<String, f64>,
    #[serde(skip, default = "Instant::now")]
    began: Instant,
}

pub struct Report {
    /// Without its extension.
    path: PathBuf,
    scenarios: BTreeMap<String, Findings>,
}

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

impl Goal {
    fn verdict(&self) -> &'static str {
        if self.measured <= self.at_most { "met" } else { "missed" }
    }
}

impl Findings {
    pub fn begin() -> Self {
        let mut findings =
            Self { goals: Vec::new(), facts: BTreeMap::new(), began: Instant::now() };
        findings.fact("machine: load average before", usage::load_average());
        findings.fact(
            "machine: cores",
            std::thread::available_parallelism().map_or(0, usize::from) as f64,
        );
        findings
    }

    pub fn goal(&mut self, measure: impl Into<String>, measured: f64, at_most: f64) {
        let goal = Goal { measure: measure.into(), measured: rounded(measured), at_most };
        eprintln!(
            "{:>5.0?} {}: {} ({})",
            self.began.elapsed(),
            goal.measure,
            goal.measured,
            goal.verdict()
        );
        self.goals.push(goal);
    }

    pub fn fact(&mut self, name: impl Into<String>, value: f64) {
        let name = name.into();
        eprintln!("{:>5.0?}   {name}: {}", self.began.elapsed(), rounded(value));
        self.facts.insert(name, rounded(value));
    }
}

impl Report {
    pub fn open(folder: &Path, size: &str) -> Result<Self> {
        std::fs::create_dir_all(folder)?;
        let path = folder.join(size);
        let earlier = std::fs::read(path.with_extension("json")).unwrap_or_default();
        Ok(Self { path, scenarios: serde_json::from_slice(&earlier).unwrap_or_default() })
    }

    pub fn add(&mut self, scenario: &str, mut findings: Findings) -> Result<()> {
        findings.fact("scenario: seconds", findings.began.elapsed().as_secs_f64());
        self.scenarios.insert(scenario.to_owned(), findings);
        std::fs::write(
            self.path.with_extension("json"),
            serde_json::to_string_pretty(&self.scenarios)? + "\n",
        )?;
        Ok(std::fs::write(self.path.with_extension("svg"), self.chart())?)
    }

    fn goals(&self) -> impl Iterator<Item = &Goal> {
        self.scenarios.values().flat_map(|findings| &findings.goals)
    }

    pub fn print(&self) {
        println!("| Measure | Measured | At most | |\n|---|--:|--:|---|");
        for goal in self.goals() {
            println!(
                "| {} | {} | {} | {} |",
                goal.measure,
                goal.measured,
                goal.at_most,
                goal.verdict()
            );
        }
        println!("\nWrote {}.json and .svg", self.path.display());
    }

    /// One bar a goal, as a share of its limit.
    fn chart(&self) -> String {
        const LEFT: f64 = 480.0;
        const LIMIT: f64 = 180.0;
        let (line, height) = (LEFT + LIMIT, self.goals().count() * 22 + 40);
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='1000' height='{height}' font-family='sans-serif' font-size='12'>\n\
             <rect width='100%' height='100%' fill='white'/>\n\
             <text x='{line}' y='16' text-anchor='middle'>goal</text>\n"
        );
        for (row, goal) in self.goals().enumerate() {
            let Goal { measure, measured, at_most } = goal;
            let share = if *measured <= 0.0 { 0.0 } else { (measured / at_most).min(2.0) };
            let (top, width) = (row * 22 + 28, share * LIMIT);
            let colour = if measured <= at_most { "#3b7ea1" } else { "#d1603d" };
            let (text, after) = (top + 12, LEFT + width.max(LIMIT) + 6.0);
            svg += &format!(
                "<text x='{}' y='{text}' text-anchor='end'>{measure}</text>\
                 <rect x='{LEFT}' y='{top}' width='{width:.0}' height='15' fill='{colour}'/>\
                 <text x='{after:.0}' y='{text}'>{measured} of {at_most}, {}</text>\n",
                LEFT - 8.0,
                goal.verdict(),
            );
        }
        svg + &format!(
            "<path d='M{line} 22V{}' stroke='black' stroke-dasharray='3'/>\n</svg>\n",
            height - 8
        )
    }
}
