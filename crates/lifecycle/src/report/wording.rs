//! The words for each problem, hold and notice. Only here is a plugin's text masked.

use jetbridge_model::Kind;
use jetbridge_value::{Diagnostic, Path};

use crate::{
    halt::{Halt, Lag, Problem, Step},
    ignored::Ignored,
    outcome::{Absence, Awaited, Hold, Manager, Notice, Obstacle, Proof, Setback, Wanting},
    plan::{Action, Plan},
    record::{Location, Provenance},
    redact::{Mask, redact},
    resource::{
        Resource,
        annotation::{
            APPROVED_PLAN, CREATE_PENDING, EXTERNAL_NAME, HAND_OVER, IGNORE_FIELDS, SECRET_OUTPUTS,
        },
    },
    status::{field_list, listed},
    tags::TOKEN,
};

pub const PAUSED: &str = "Paused by the crossplane.io/paused annotation or by empty managementPolicies; deletion waits too";
pub const ABSENT: &str = "The object does not exist in the cloud";
pub const DEPOSED_WAITS: &str =
    "the old object is yet to be deleted, but its successor's create ended in an error";

pub struct Wording<'a> {
    pub kind: &'a Kind,
    pub resource: &'a Resource,
    pub mask: &'a Mask,
}

/// Crossplane's event reason and message prefix for a failure in this step.
pub fn failure_words(step: Step) -> (&'static str, &'static str) {
    match step {
        Step::Policy => ("CannotUseInvalidManagementPolicy", ""),
        Step::Initialize => ("CannotInitializeManagedResource", ""),
        Step::References => ("CannotResolveResourceReferences", "cannot resolve references: "),
        Step::Connect => ("CannotConnectToProvider", "connect failed: "),
        Step::Observe => ("CannotObserveExternalResource", "observe failed: "),
        Step::Create => ("CannotCreateExternalResource", "create failed: "),
        Step::Update => ("CannotUpdateExternalResource", "update failed: "),
        Step::Delete => ("CannotDeleteExternalResource", "delete failed: "),
        Step::Publish => ("CannotPublishConnectionDetails", "cannot publish connection details: "),
    }
}

impl Wording<'_> {
    pub fn halt(&self, halt: &Halt) -> String {
        match halt {
            Halt::Failed(failure) => self.problem(&failure.problem),
            Halt::Conflict | Halt::Deferred => "it changed meanwhile; try again".into(),
        }
    }

    pub fn problem(&self, problem: &Problem) -> String {
        match problem {
            Problem::Stated(message) => message.clone(),
            Problem::Quoted(errors) => self.quote(errors),
            Problem::Relayed(sentence) => sentence.masked(self.mask.iter()),
            Problem::Lookup { id, cause } => {
                format!("cannot look up the ID {id:?}: {}", self.problem(cause))
            }
            Problem::Searching { error, .. } => format!(
                "the create that began at {}{} has shown no object so far; waiting for the cloud to catch up, and then \
                 going on without it",
                self.resource.annotation(CREATE_PENDING).unwrap_or_default(),
                ending(error.as_deref()),
            ),
            Problem::Unstored { name, cause, error } => format!(
                "{}the result{} cannot be stored, and is held in memory until it can: {}",
                name.as_ref().map(|name| format!("created {name}, but ")).unwrap_or_default(),
                ending(error.as_ref().map(|error| self.problem(error)).as_deref()),
                cause.masked(self.mask.iter()),
            ),
            Problem::Unfinished { token, error, listing, bearer } => {
                let listing = listing
                    .as_ref()
                    .map(|cause| format!(", and listing failed ({})", self.problem(cause)));
                let bearer = bearer.as_ref().map(|name| format!(", which {name} has"));
                let tagged = token.as_ref().map(|token| {
                    format!(
                        " for an object with the tag {TOKEN}={token}{}",
                        bearer.unwrap_or_default()
                    )
                });
                format!(
                    "cannot determine the result of the create that began at {}{}{}, so it is not repeated. Look in the cloud{}: \
                     if the object is there, set the annotation {EXTERNAL_NAME} to its ID; if it is not, remove the annotation \
                     {CREATE_PENDING}",
                    self.resource.annotation(CREATE_PENDING).unwrap_or_default(),
                    ending(error.as_deref()),
                    listing.unwrap_or_default(),
                    tagged.unwrap_or_default(),
                )
            }
            Problem::Unrecoverable { id } => format!(
                "this resource stands for an object that existed, but there is no stored state and the object cannot be \
                 recovered by its ID ({}), so nothing is created or deleted. Restore the state Secret, or correct the annotation \
                 {EXTERNAL_NAME}, the region or the ProviderConfig. To let go, delete this resource under a policy that orphans; \
                 for a new object, then apply it again without crossplane.io/external-* annotations",
                id.as_ref().map_or("none could be worked out".into(), |id| format!("{id:?}"))
            ),
            Problem::Moved { there, here } => format!(
                "the object lives under {}, but the resource now leads to {}, so nothing is created or deleted. Point \
                 spec.providerConfigRef, its credentials and the region back; or, to let go of the object, delete this \
                 resource with a policy that orphans it",
                place(there),
                place(here)
            ),
            Problem::MayHaveMoved { changed, approval } => format!(
                "{}, so the resource may lead to another account or server than its object's, and nothing is done. Change \
                 that back; or, if it is the same one, annotate with {APPROVED_PLAN}={approval}",
                match changed.is_empty() {
                    true =>
                        "the ProviderConfig is not as it was, and there is no stored state".into(),
                    false => changed.join(", and "),
                }
            ),
            Problem::Namesake { old, new } => format!(
                "the status shows {old}, but the resource now leads to {new} in another account, so nothing is done. Point \
                 spec.providerConfigRef and its credentials back; or delete this resource with a policy that orphans"
            ),
            Problem::Elsewhere { argument, value } => format!(
                "{}: the object that the external name leads to has {value:?} there, so it is not adopted. Correct the \
                 field, or the annotation {EXTERNAL_NAME}",
                self.kind.spell(argument)
            ),
            Problem::SecretsMissing { missing, place } => format!(
                "the object's {} cannot be read from the cloud, so nothing is done. Restore {place} or the connection \
                 Secret; or, to go on without, remove the annotation {SECRET_OUTPUTS}",
                missing.join(" and ")
            ),
            Problem::Taken(name) => format!(
                "another object has the name {name} where the replacement would go, so nothing is deleted. Change the spec \
                 back, or remove that object in the cloud"
            ),
            Problem::Lagging(lag) => {
                let why = match lag {
                    Lag::Unconfirmed => {
                        "the object reads as absent, which is believed only after further reads"
                    }
                    Lag::WrittenOff => return "an earlier create made no object; try again".into(),
                    Lag::AfterCreate => "the object was just created but reads as absent",
                    Lag::AfterFailedCreate => {
                        "a create that just failed may have made an object all the same"
                    }
                };
                format!("{why}; waiting for the cloud to catch up")
            }
        }
    }

    fn quote(&self, errors: &[Diagnostic]) -> String {
        let line = |error: &Diagnostic| {
            let message = redact(&error.message, self.mask.iter());
            match error.path.is_empty() {
                true => message,
                false => format!("{}: {message}", self.kind.spell(&error.path)),
            }
        };
        let mut lines: Vec<String> = errors.iter().map(line).collect();
        // Plugins report in no fixed order, which would rewrite the status at every try.
        lines.sort();
        lines.dedup();
        lines.join("; ")
    }

    pub fn hold(&self, hold: &Hold) -> String {
        let missing = "the external resource does not exist";
        match hold {
            Hold::Missing(Absence::NeverMade | Absence::Vanished) => {
                format!("{missing}, and managementPolicies does not allow Create")
            }
            Hold::Missing(Absence::NotFound(id)) => {
                format!("{missing} (tried the ID {id:?}); check the external name and the region")
            }
            Hold::Missing(Absence::Unnamed) => {
                format!("{missing}, since none is named; set the annotation {EXTERNAL_NAME}")
            }
            Hold::Approval { plan, of } => {
                let why = match of {
                    Awaited::Recreate => {
                        "the object has vanished, so an empty one would take its place".into()
                    }
                    Awaited::TakeOver(action) => {
                        let harm = if *action == Action::Replace { "destroy" } else { "change" };
                        format!(
                            "an object of this name exists and is not known to be ours. Taking it over would {harm} it"
                        )
                    }
                    Awaited::Create => "the object does not exist".into(),
                    Awaited::Update(paths) => {
                        format!("{} would change", field_list(self.kind, paths))
                    }
                    Awaited::Replace(forced) => self.forces_replacement(forced),
                    Awaited::ReplaceAgain(forced) => format!(
                        "{} still differs although the object was made for this very value. Write it as the cloud reports \
                         it, or list it in the annotation {IGNORE_FIELDS}. Another replacement would destroy the object again",
                        field_list(self.kind, forced)
                    ),
                    Awaited::DeleteDeposed => DEPOSED_WAITS.into(),
                };
                format!(
                    "{why}, and that waits for approval. Review status.plan, then annotate with {APPROVED_PLAN}={plan}"
                )
            }
            Hold::Replacement { forced, obstacle } => {
                let but = match obstacle {
                    Obstacle::Policies => {
                        ". This resource's policies forbid that; change the field back. With Create, and \
                         jetbridge.io/replacement=CreateFirst, a successor is made and the old object is left in the cloud"
                    }
                    Obstacle::EarlierReplacement => {
                        ", but an earlier replacement is not finished; change the field back until it is"
                    }
                    Obstacle::SharedId => {
                        ". The new object could take the old one's ID, so it cannot be created first; use DeleteFirst"
                    }
                };
                self.forces_replacement(forced) + but
            }
            Hold::Loop { paths, tries, wait, error: Some(error), .. } => format!(
                "{error}. The update of {} has been tried {tries} times, so the next try waits {wait:#}, or for a change to the spec",
                field_list(self.kind, paths),
            ),
            Hold::Loop { paths, tries, wait, .. } => format!(
                "{} still differs after {tries} tries, so the next waits {wait:#}. Stop whatever changes it back, write it as \
                 the cloud reports it, or list it in the annotation {IGNORE_FIELDS}",
                field_list(self.kind, paths),
            ),
            Hold::CannotEmpty(paths) => format!(
                "{}: is empty, but the plugin cannot remove the last of these from the cloud; remove them there, or leave the field out",
                field_list(self.kind, paths)
            ),
            Hold::Dependants { plan, users } => users.awaited(plan),
            Hold::Finalizer(other) => format!("Waiting for the finalizer {other}"),
            Hold::Taken(Manager { name, .. }) => format!(
                "the object is taken by {name}, so this resource changes nothing. Give it another name or external name, or \
                 delete one of the two"
            ),
            Hold::Heir(heir) => format!(
                "Waiting for {heir}, which may stand for the same object, to take it over. To go on without it, \
                 annotate with {HAND_OVER}=Never"
            ),
        }
    }

    pub fn unsent(&self, paths: &[Path], plan: Option<&Plan>) -> String {
        let send = match plan {
            Some(plan) => format!("To send it, annotate with {APPROVED_PLAN}={}", plan.id),
            None => "No update can send it".into(),
        };
        format!(
            "{}: was never sent to this adopted object, as far as is known, and is kept out of the connection Secret. {send}. \
             If the object has it already, list the field in the annotation {IGNORE_FIELDS} until this condition clears",
            field_list(self.kind, paths)
        )
    }

    /// `None` if each entry of the annotation names a field.
    pub fn misspelt_entries(&self) -> Option<String> {
        let entries = Ignored::of(self.resource).mistakes(self.kind);
        (!entries.is_empty()).then(|| {
            format!(
                "The annotation {IGNORE_FIELDS} lists {}, which names no field of spec.forProvider. Write it as in a manifest, \
                 such as tags[owner] or rule[*].priority; a set can only be ignored whole",
                listed(entries.iter().map(|entry| format!("{entry:?}")).collect())
            )
        })
    }

    /// There is nothing to say of a create that went well.
    pub(crate) fn setback(&self, Setback { wanting, error }: &Setback) -> String {
        let wanting = wanting.as_ref().map(|wanting| match wanting {
            Wanting::Update => "The object is not finished until it has matched the spec".into(),
            Wanting::Field(field) => {
                let accepted = self.kind.rules.lifecycle.ready_when.get(field);
                let accepted = accepted.map(|texts| texts.join(" or ").replace('*', "set"));
                let spell = |path| self.kind.layout.spell("status.atProvider", &Path::parse(path));
                let field = field.split('|').map(spell).collect::<Vec<_>>().join(" or ");
                format!(
                    "The object is not usable until {field} is {}",
                    accepted.unwrap_or_default()
                )
            }
        });
        let error = error.as_ref().map(|error| format!("Its create ended in an error: {error}"));
        wanting.into_iter().chain(error).collect::<Vec<String>>().join(". ")
    }

    /// There is nothing to say of an object that is ours.
    pub fn provenance(&self, provenance: Provenance, manager: Option<&Manager>) -> String {
        if let Some(Manager { name, hands_over }) = manager {
            let fate = if *hands_over { "handed over to this one" } else { "not handed over" };
            return format!(
                "The object is taken by {name}, so it is only observed. If that resource is deleted, the object is {fate}"
            );
        }
        match provenance {
            Provenance::Stranger => format!(
                "The object was not made for this resource, so it is only observed, and stays if the resource is deleted. \
                 To take it over, set the annotation {EXTERNAL_NAME} to its name and remove any {CREATE_PENDING}, \
                 or approve the plan if there is one"
            ),
            _ if provenance.may_delete() => String::new(),
            _ => {
                "No pass has managed the object yet, so it stays if the resource is deleted".into()
            }
        }
    }

    fn forces_replacement(&self, forced: &[Path]) -> String {
        let fields = field_list(self.kind, forced);
        format!("changing {fields} forces a replacement, which would destroy the object")
    }

    /// Returns the event's reason and message.
    pub fn notice(&self, notice: &Notice, manager: Option<&Manager>) -> (&'static str, String) {
        let (adopted, orphaned) = ("AdoptedExternalResource", "OrphanedExternalResource");
        match notice {
            Notice::OutdatedName(name) => (
                "OutdatedExternalName",
                format!(
                    "The external name was set back to that of a replaced object. Change it to {name} in the manifest"
                ),
            ),
            Notice::SetAside(name) => (
                "SetStateAside",
                format!(
                    "The stored state describes {}, which is not this resource's; that object is left as it is",
                    name.as_deref().unwrap_or("another object")
                ),
            ),
            Notice::Adopted(name, how) if how.is_foreign() => {
                ("NotOwned", format!("Found {name}. {}", self.provenance(*how, manager)))
            }
            Notice::Received => {
                ("ReceivedExternalResource", "Took over from a resource that is deleted".into())
            }
            Notice::Resumed(name) => {
                ("ResumedState", format!("The state that was set aside for {name} is in use again"))
            }
            Notice::LeftToOther(name, manager) => (
                "LeftExternalResource",
                format!("{name} stays in the cloud, since it is managed by {}", manager.name),
            ),
            Notice::NotFound(name) => (
                orphaned,
                format!(
                    "{name} cannot be found, and no state was stored of it. If the object exists, it stays in the cloud"
                ),
            ),
            Notice::LeftBehind(name) => (
                orphaned,
                format!("{name}, whose state was set aside earlier, is left in the cloud"),
            ),
            Notice::Adopted(name, _) => (adopted, format!("Adopted the existing object {name}")),
            Notice::Vanished(name) => (
                "ExternalResourceVanished",
                format!("The cloud no longer has {name}. Its state is set aside"),
            ),
            Notice::LetGo(name) => (
                orphaned,
                format!(
                    "{name} is left in the cloud, since this resource neither created it nor ever managed it"
                ),
            ),
            Notice::Recovered(name, proof) => {
                let proof = match proof {
                    Proof::Token => "carries the token",
                    Proof::Name => "has the name",
                };
                (
                    adopted,
                    format!("Adopted {name}, which {proof} of a create whose result was lost"),
                )
            }
            Notice::Replacing { plan } => {
                ("ReplacingExternalResource", format!("Replacing the object under plan {plan}"))
            }
            Notice::Superseded(name) => (
                orphaned,
                format!(
                    "{name} has a successor, and is left in the cloud, where nothing manages it"
                ),
            ),
            Notice::Created(name) => ("CreatedExternalResource", format!("Created {name}")),
            Notice::PartlyCreated(name) => (
                "PartlyCreatedExternalResource",
                format!("The create failed, but made {name}, which is kept and finished in place"),
            ),
            Notice::Overtaken(name) => (
                "CreateOvertaken",
                format!(
                    "Another replica went on while this one created {name}, whose state is set aside. Unless that is \
                     the resource's external name, delete the object in the cloud"
                ),
            ),
            Notice::WrittenOff { token } => (
                "CreateLeftNoObject",
                format!(
                    "Searches confirm that a create whose result was lost made no object{}",
                    token
                        .as_ref()
                        .map(|token| format!(" with the tag {TOKEN}={token}"))
                        .unwrap_or_default()
                ),
            ),
            Notice::Twins(ids) => (
                "DuplicateExternalResource",
                format!(
                    "An earlier try to create the object also made {}, which nothing manages. Delete that in the cloud, \
                     or remove its tag {TOKEN} to keep it",
                    ids.join(", ")
                ),
            ),
            Notice::Followed { field, target } => {
                ("FollowedReference", format!("{field} follows {target} to its new object"))
            }
            Notice::Updated(paths) => {
                ("UpdatedExternalResource", format!("Updated {}", field_list(self.kind, paths)))
            }
            Notice::LateInitialized(paths) => (
                "LateInitialized",
                format!(
                    "Wrote the object's {} to the spec, since it would change without",
                    field_list(self.kind, paths)
                ),
            ),
            Notice::Withdrawn(paths) => (
                "DroppedLateInitialization",
                format!(
                    "Took {} out of the spec: it was initialised late, and the plugin refuses it beside the other fields",
                    field_list(self.kind, paths)
                ),
            ),
            Notice::PutBack(paths) => (
                "CorrectedDrift",
                format!(
                    "Put back {}, which had changed in the cloud",
                    field_list(self.kind, paths)
                ),
            ),
            Notice::DriftLeft(paths) => (
                "UnmanagedDrift",
                format!(
                    "{} has changed in the cloud. It is left so, since the spec does not set it",
                    field_list(self.kind, paths)
                ),
            ),
            Notice::Deleted(name) => ("DeletedExternalResource", format!("Deleted {name}")),
            Notice::Orphaned => (orphaned, "The object is left in the cloud".into()),
            Notice::KindRemoved => (
                orphaned,
                "The CRD is being deleted, so the object and its stored state are kept".into(),
            ),
        }
    }
}

fn ending(error: Option<&str>) -> String {
    error.map(|error| format!(" (it ended in an error: {error})")).unwrap_or_default()
}

fn place(location: &Location) -> String {
    let account = location.account.iter().map(|account| format!(", account {account}"));
    let region = location.region.iter().map(|region| format!(", region {region}"));
    location.provider_config.clone() + &account.chain(region).collect::<String>()
}
