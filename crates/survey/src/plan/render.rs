//! A report as text for people, and as JSON for programs.

use anstyle::{AnsiColor, Style};
use jetbridge_lifecycle::{Action, FieldChange, Provenance, Shown, annotation};
use serde_json::{Value as Json, json};
use similar::{ChangeTag, TextDiff};

use super::report::{Report, ResourcePlan};

const ACTIONS: [Action; 4] = [Action::Create, Action::Update, Action::Replace, Action::Delete];
/// A longer value is spread over several lines.
const LINE: usize = 60;
const CONTEXT_LINES: usize = 3;

const ADDED: Style = AnsiColor::Green.on_default();
const REMOVED: Style = AnsiColor::Red.on_default();
const CHANGED: Style = AnsiColor::Yellow.on_default();
const BOLD: Style = Style::new().bold();

impl Report {
    /// With ANSI colours.
    pub fn to_text(&self) -> String {
        let mut text: String = self.entries.iter().filter_map(ResourcePlan::to_text).collect();
        if !self.passed_over.is_empty() {
            let kinds: Vec<String> =
                self.passed_over.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
            text += &format!("Passed over: {}.\n", kinds.join(", "));
        }
        let (unchanged, failed) = (self.unchanged(), self.failed());
        if !self.has_changes() && failed == 0 {
            return text + &format!("{BOLD}No changes.{BOLD:#} {unchanged} unchanged.\n");
        }
        let counts = ACTIONS.map(|action| {
            format!("{} to {}", self.count(action), action.to_string().to_lowercase())
        });
        let failed = if failed > 0 {
            format!(", {REMOVED}{failed} failed{REMOVED:#}")
        } else {
            String::new()
        };
        text + &format!(
            "{BOLD}Plan:{BOLD:#} {}; {unchanged} unchanged{failed}.\n",
            counts.join(", ")
        )
    }

    pub fn to_json(&self) -> Json {
        let mut summary: Json = ACTIONS
            .iter()
            .map(|action| (action.to_string().to_lowercase(), self.count(*action)))
            .collect();
        (summary["unchanged"], summary["failed"]) = (self.unchanged().into(), self.failed().into());
        let resources: Vec<Json> = self.entries.iter().map(ResourcePlan::to_json).collect();
        json!({"formatVersion": 1, "resources": resources, "summary": summary, "passedOver": self.passed_over})
    }

    fn count(&self, action: Action) -> usize {
        let planned = self
            .entries
            .iter()
            .filter(|entry| entry.error.is_none())
            .filter_map(|entry| entry.plan.as_ref());
        planned.filter(|plan| plan.action == action).count()
    }

    fn unchanged(&self) -> usize {
        self.entries.iter().filter(|entry| entry.plan.is_none() && entry.error.is_none()).count()
    }

    fn failed(&self) -> usize {
        self.entries.iter().filter(|entry| entry.error.is_some()).count()
    }
}

fn adoption_text(provenance: Provenance) -> &'static str {
    match provenance {
        Provenance::Inherited | Provenance::Created => {
            "the object is this resource's, and its state is read anew"
        }
        Provenance::Named(_) => "the object exists, and the manifest names it",
        Provenance::Found(_) => "an object of this name exists, and counts as this resource's",
        Provenance::Received(_) => "the object's manager is being deleted, and hands it over",
        Provenance::Taken => "another resource manages the object, so it is only observed",
        Provenance::Stranger => {
            "an object of this name exists and was not made for this resource, so it is only observed"
        }
    }
}

impl ResourcePlan {
    /// `None` if there is nothing to say.
    fn to_text(&self) -> Option<String> {
        let is_held = self.held.is_some();
        let (sign, style, verb) = match self.plan.as_ref().map(|plan| plan.action) {
            _ if self.error.is_some() => ("!", REMOVED, "failed"),
            Some(Action::Create) => {
                ("+", ADDED, if is_held { "would be created" } else { "will be created" })
            }
            Some(Action::Update) => (
                "~",
                CHANGED,
                if is_held { "would be updated" } else { "will be updated in place" },
            ),
            Some(Action::Replace) => ("-/+", REMOVED, "must be replaced"),
            Some(Action::Delete) if self.resource.is_deleted() => {
                ("-", REMOVED, "is being deleted")
            }
            Some(Action::Delete) => ("-", REMOVED, "will have the object that it replaced deleted"),
            None if is_held || self.note.is_some() || self.adoption.is_some() => {
                ("=", BOLD, "stays as it is")
            }
            None => return None,
        };
        let resource = &self.resource;
        let namespace =
            resource.namespace().map(|namespace| format!("{namespace}/")).unwrap_or_default();
        let mut text = format!(
            "{style}{sign}{style:#} {BOLD}{} {namespace}{}{BOLD:#} ({}) {verb}\n",
            resource.kind(),
            resource.name(),
            resource.group()
        );
        let changes = self.plan.iter().flat_map(|plan| &plan.changes);
        let width = changes.clone().map(|change| field(change).chars().count()).max().unwrap_or(0);
        text.extend(changes.map(|change| change_text(change, width)));
        if let Some(dependants) = &self.dependants {
            text += &format!("    {BOLD}Dependants:{BOLD:#} {}\n", dependants.note());
            text.extend(dependants.named.iter().map(|dependant| {
                let field = dependant.field.trim_start_matches("spec.forProvider.");
                format!("      {} ({field}) {}\n", dependant.title(), dependant.effect)
            }));
        }
        let adoption = self.adoption.map(|how| adoption_text(how).to_owned());
        for (label, message) in [
            ("Adoption", &adoption),
            ("Held", &self.held),
            ("Error", &self.error),
            ("Note", &self.note),
        ] {
            text.extend(message.iter().map(|message| {
                format!("    {BOLD}{label}:{BOLD:#} {}\n", message.replace('\n', "\n      "))
            }));
        }
        Some(text + "\n")
    }

    fn to_json(&self) -> Json {
        let change = |change: &FieldChange| {
            let mut row =
                json!({"path": change.path, "forcesReplacement": change.forces_replacement});
            for (side, shown) in [("before", &change.before), ("after", &change.after)] {
                match shown {
                    Shown::Value(json) => row[side] = json.clone(),
                    Shown::Sensitive => row[format!("{side}Sensitive")] = true.into(),
                    Shown::Unknown => row[format!("{side}Unknown")] = true.into(),
                }
            }
            row
        };
        let (resource, plan) = (&self.resource, self.plan.as_ref());
        let mut entry = json!({
            "apiVersion": resource.json()["apiVersion"], "kind": resource.kind(), "namespace": resource.namespace(), "name": resource.name(),
            "action": plan.map_or("None".to_owned(), |plan| plan.action.to_string()),
            "id": plan.map(|plan| &plan.id).filter(|id| !id.is_empty()),
            "changes": plan.iter().flat_map(|plan| &plan.changes).map(change).collect::<Vec<_>>(),
            "adoption": self.adoption.map(Provenance::reason), "held": self.held, "error": self.error, "note": self.note,
        });
        self.dependants.iter().for_each(|dependants| dependants.add_to(&mut entry));
        if let Some(fields) = entry.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        entry
    }
}

fn field(change: &FieldChange) -> &str {
    match change.path.strip_prefix("spec.forProvider.") {
        Some(field) => field,
        None if change.path.contains(annotation::EXTERNAL_NAME) => "(external name)",
        None => &change.path,
    }
}

fn change_text(change: &FieldChange, width: usize) -> String {
    let is_null = |shown: &Shown| *shown == Shown::Value(Json::Null);
    let (before, after) = (&change.before, &change.after);
    let (sign, style, inline) = match (is_null(before), is_null(after)) {
        (true, _) => ('+', ADDED, after.to_string()),
        (_, true) => ('-', REMOVED, before.to_string()),
        _ => ('~', CHANGED, format!("{before} -> {after}")),
    };
    let head = format!("    {style}{sign}{style:#} {:width$} =", field(change));
    let forces = if change.forces_replacement {
        format!("  {REMOVED}# forces replacement{REMOVED:#}")
    } else {
        String::new()
    };
    let (old, new) = (spread(before), spread(after));
    let is_short = [before, after].iter().all(|shown| shown.to_string().len() <= LINE);
    if is_short || old == new || old.lines().count().max(new.lines().count()) < 2 {
        return format!("{head} {inline}{forces}\n");
    }
    format!("{head}{forces}\n{}", line_diff(&old, &new))
}

/// Over several lines. A string that holds JSON, as a policy does, is shown as that.
fn spread(shown: &Shown) -> String {
    let holds_json = |text: &str| {
        serde_json::from_str::<Json>(text).ok().filter(|json| json.is_object() || json.is_array())
    };
    match shown {
        Shown::Value(Json::Null) => String::new(),
        Shown::Value(Json::String(text)) => match holds_json(text) {
            Some(json) => format!("{json:#}\n"),
            None => text.lines().map(|line| line.replace(char::is_control, " ") + "\n").collect(),
        },
        Shown::Value(json) => format!("{json:#}\n"),
        other => format!("{other}\n"),
    }
}

fn line_diff(old: &str, new: &str) -> String {
    let diff = TextDiff::from_lines(old, new);
    let line = |line: similar::Change<&str>| {
        let style = match line.tag() {
            ChangeTag::Insert => ADDED,
            ChangeTag::Delete => REMOVED,
            ChangeTag::Equal => Style::new(),
        };
        format!("        {style}{}{style:#} {}", line.tag(), line.value())
    };
    let groups = diff.grouped_ops(CONTEXT_LINES);
    let hunks = groups.iter().map(|group| {
        group.iter().flat_map(|op| diff.iter_changes(op)).map(line).collect::<String>()
    });
    hunks.collect::<Vec<_>>().join("          ...\n")
}
