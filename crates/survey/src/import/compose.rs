//! Writes each manifest, and with `--full` checks what taking over would do.

use jetbridge_generator::to_yaml;
use jetbridge_lifecycle::{FieldChange, redact};
use jetbridge_model::manifest::{Section, to_json};
use serde_json::{Value as Json, json};

use super::{
    arguments,
    backend::{Backend, KnownImport, Takeover},
    folder,
    manifests::Manifests,
    naming::Member,
    references::Targets,
    sensitive::{remove_holders, spec_without_secrets},
    summary::Summary,
};
use crate::plan::check_required;

const POLICY: &str = "  managementPolicies:\n  - Observe\n";
const MAX_COMMENT: usize = 400;

struct Composed {
    manifest: Json,
    comments: Vec<String>,
    /// Taking over would change the object, or fail.
    needs_care: bool,
}

fn remove(json: &mut Json, pointer: &str) {
    if let Some((parent, name)) = pointer.rsplit_once('/')
        && let Some(Json::Object(fields)) = json.pointer_mut(parent)
    {
        fields.remove(name);
    }
}

impl Composed {
    fn to_text(&self) -> String {
        let comment = |text: &String| {
            let is_break = |c: char| {
                c.is_control()
                    || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
            };
            let line: String = text.replace(is_break, " ").chars().take(MAX_COMMENT).collect();
            format!("# {}\n", line.trim_end())
        };
        // The policy stands on one line, so that taking over is the removal of one line.
        let yaml = to_yaml(&self.manifest).replacen(
            &format!("\n{POLICY}"),
            "\n  managementPolicies: [Observe]\n",
            1,
        );
        self.comments.iter().map(comment).chain([yaml]).collect()
    }
}

pub struct Composer<'a> {
    backend: &'a Backend<'a>,
    manifests: &'a Manifests<'a>,
    members: &'a [Member],
    targets: Targets<'a>,
}

impl<'a> Composer<'a> {
    pub fn new(
        backend: &'a Backend<'a>,
        manifests: &'a Manifests<'a>,
        members: &'a [Member],
    ) -> Self {
        let targets = Targets::new(members, &manifests.provider.import);
        Self { backend, manifests, members, targets }
    }

    pub async fn write_all(&self, full: bool, summary: &mut Summary) {
        let mut due: Vec<&Member> =
            self.members.iter().filter(|member| member.is_written).collect();
        due.sort_by_key(|member| (&member.object.found.kind.type_name, &member.name));
        self.backend
            .progress
            .begin(if full { "Planning the takeover" } else { "Writing" }, due.len());
        let compose = async |member: &&Member| match full {
            true => self.full(member).await,
            false => Ok(self.minimal(member)),
        };
        let results = self.backend.each(&due, compose).await;
        for (member, composed) in due.into_iter().zip(results) {
            let found = &member.object.found;
            let Some(composed) = summary.sift([(found.label(), composed)]).pop() else { continue };
            let text = composed.to_text();
            match member
                .file
                .as_ref()
                .map(|file| (file, folder::write(file, full, found.account(), &text)))
            {
                None => summary.manifests += &format!("---\n{text}"),
                Some((_, Ok(true))) => {}
                Some((file, Ok(false))) => {
                    summary.kept.push(format!("{}: it was edited", file.display()));
                    continue;
                }
                Some((_, Err(error))) => {
                    summary.failures.push((found.label(), format!("{error:#}")));
                    continue;
                }
            }
            *summary.written.entry(found.kind.type_name.clone()).or_default() += 1;
            summary.need_care.extend(
                composed
                    .needs_care
                    .then(|| format!("{} {}", found.kind.rules.names.kind, member.name)),
            );
        }
    }

    fn manifest_of(&self, member: &Member, for_provider: Json) -> Json {
        self.manifests.build(
            &member.object.found.kind,
            &member.name,
            &member.object.external_name,
            for_provider,
        )
    }

    /// A value stays beside its reference, so that no observation waits for another.
    fn minimal(&self, member: &Member) -> Composed {
        let (found, identifiers) = (&member.object.found, &member.object.identifiers);
        let arguments = found.kind.block().arguments_of(&found.object.state);
        let mut all = to_json(&found.kind.layout, &arguments, Section::Spec);
        remove_holders(&mut all, &found.sensitive, "", &mut Vec::new());
        let linked = self.targets.link(member, &mut all);
        let mut for_provider = identifiers.clone();
        for property in found
            .kind
            .layout
            .properties
            .iter()
            .filter(|property| linked.contains(&format!("/{}", property.json)))
        {
            for name in property
                .reference
                .iter()
                .flat_map(|reference| [&property.json, &reference.ref_field])
            {
                for_provider[name] = all[name].clone();
            }
        }
        Composed {
            manifest: self.manifest_of(member, for_provider),
            comments: Vec::new(),
            needs_care: false,
        }
    }

    async fn full(&self, member: &Member) -> Result<Composed, String> {
        let (found, identifiers) = (&member.object.found, &member.object.identifiers);
        let (kind, mut object) = (&found.kind, found.object.clone());
        let rules = &self.manifests.provider.import;
        let connection = self.backend.connect(found.region()).await?;
        let import_id = member.object.import_id.clone();
        if found.is_listed {
            if let Some(id) = &import_id {
                object = connection.import(kind, id, &found.secrets()).await?;
            }
            object = connection.read(kind, object, &found.secrets()).await?;
            if !object.exists() {
                return Err("it was listed, and is gone now".into());
            }
        }
        let arguments = arguments::describing(&connection, rules, kind, &object).await;
        let (mut for_provider, secrets) = spec_without_secrets(kind, &arguments);
        json_patch::merge(&mut for_provider, identifiers);

        let mut comments: Vec<String> = secrets
            .iter()
            .map(|field| format!("{field} is left out: it is secret. Add it before you take over."))
            .collect();
        let mut left_out = Vec::new();
        remove_holders(&mut for_provider, &found.sensitive, "spec.forProvider", &mut left_out);
        comments.extend(
            left_out
                .iter()
                .map(|field| format!("{field} is left out: the state marks it as sensitive.")),
        );

        let to_review = rules.review_fields.iter().filter_map(|name| kind.layout.property(name));
        let to_review =
            to_review.map(|property| &property.json).filter(|name| !for_provider[name].is_null());
        comments.extend(to_review.map(|name| {
            format!("spec.forProvider.{name} may hold secrets; read it before you commit this.")
        }));

        // What locates the object keeps its value, so that it never hangs on another resource.
        for pointer in self
            .targets
            .link(member, &mut for_provider)
            .iter()
            .filter(|pointer| identifiers.pointer(pointer).is_none())
        {
            remove(&mut for_provider, pointer);
        }
        let manifest = self.manifest_of(member, for_provider);
        // A state file knows more than the controller's import will.
        let known = import_id
            .filter(|id| found.is_listed || found.imported_by.as_ref() == Some(id))
            .map(|id| (id, object));
        let warnings = self.takeover(member, &manifest, known).await;
        let needs_care = !warnings.is_empty() || !left_out.is_empty();
        comments.extend(warnings);
        Ok(Composed { manifest, comments, needs_care })
    }

    /// What the controller would do once the policy is removed, if anything.
    async fn takeover(
        &self,
        member: &Member,
        manifest: &Json,
        known: Option<KnownImport>,
    ) -> Vec<String> {
        let mut managed = manifest.clone();
        managed["spec"]["managementPolicies"] = json!(["*"]);
        if let Err(problem) = check_required(&member.object.found.kind, &managed["spec"]) {
            return vec![format!("Taking over would fail: {problem}")];
        }
        let target = |kind: &_, name: &_| self.targets.find(kind, name);
        let (kind, secrets) = (&member.object.found.kind, member.object.found.secrets());
        let Takeover { changes, error } =
            self.backend.plan_takeover(kind, managed, known, secrets.clone(), target).await;
        let masked = |value: String| redact(&value, secrets.iter());
        let describe = |change: &FieldChange| {
            let forces =
                if change.forces_replacement { ", which forces a replacement" } else { "" };
            format!(
                "Taking over would change {}{forces}: {} -> {}",
                change.path,
                masked(change.before.to_string()),
                masked(change.after.to_string())
            )
        };
        let changes = changes.iter().map(describe);
        changes.chain(error.map(|error| format!("Taking over would fail: {error}"))).collect()
    }
}
