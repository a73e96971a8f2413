//! The least that a manifest must say for the controller to find an object.

use std::collections::{BTreeSet, HashSet};

use jetbridge_model::manifest::{Section, to_json};
use jetbridge_value::{Path, Value};
use serde_json::{Value as Json, json};

use super::{
    backend::{Adoption, Backend},
    found::{Found, in_region, region_argument},
    manifests::Manifests,
    sensitive::holds_any,
    summary::Summary,
};

pub struct Located {
    pub found: Found,
    pub external_name: String,
    /// The part of `spec.forProvider` that finds the object.
    pub identifiers: Json,
    /// The ID that the controller imports it by, if it does.
    pub import_id: Option<String>,
}

impl Located {
    /// Text that is the same for one object, whichever source gave it.
    pub fn key(&self) -> String {
        json!([self.found.kind.type_name, self.external_name, self.identifiers]).to_string()
    }
}

/// What worked for one object.
struct Proof {
    external_name: String,
    identifiers: Json,
    import_id: Option<String>,
}

fn own_import_id(found: &Found) -> Option<String> {
    found.id().map(|id| in_region(&found.kind, &id, found.region()))
}

/// The arguments that find the object, with their values. `required` adds all that a create needs.
fn identifiers(found: &Found, required: bool) -> Json {
    let (kind, rule) = (&found.kind, &found.kind.rules.external_name);
    let templates = [&rule.id, &rule.import_id, &rule.argument_value].into_iter().flatten();
    let mut names: BTreeSet<String> = templates
        .flat_map(|template| template.placeholders())
        .filter_map(|path| Some(Path::parse(path).root()?.to_owned()))
        .collect();
    names.extend(region_argument(kind).map(str::to_owned));
    let wanted = kind.layout.properties.iter().filter(|property| {
        property.identifier || required && property.required || names.contains(&property.name)
    });
    let arguments = kind.block().arguments_of(&found.object.state);
    let values =
        wanted.map(|property| (property.name.as_str(), arguments.get(&property.name).clone()));
    to_json(
        &kind.layout,
        &Value::object(values.filter(|(_, value)| !value.is_empty() && value.as_str() != Some(""))),
        Section::Spec,
    )
}

pub struct Locator<'a> {
    pub backend: &'a Backend<'a>,
    pub manifests: &'a Manifests<'a>,
}

impl Locator<'_> {
    /// Tries each manifest as the controller would. After the first of a kind, that takes no call to the cloud.
    pub async fn locate_all(&self, found: Vec<Found>, summary: &mut Summary) -> Vec<Located> {
        self.backend.progress.begin("Checking external names", found.len());
        let mut kinds = HashSet::new();
        let (first, rest): (Vec<Found>, Vec<Found>) =
            found.into_iter().partition(|found| kinds.insert(found.kind.type_name.clone()));
        let mut proofs =
            self.backend.each(&first, async |found| self.locate(found, None).await).await;
        // One that imports by its `id` shows that the others of its kind do.
        let by_id = first.iter().zip(&proofs).filter(|(found, proof)| {
            proof.as_ref().is_ok_and(|proof| {
                proof.import_id.is_some() && proof.import_id == own_import_id(found)
            })
        });
        let by_id: HashSet<&str> = by_id.map(|(found, _)| found.kind.type_name.as_str()).collect();
        let locate = async |found: &Found| {
            let is_by_id = by_id.contains(found.kind.type_name.as_str());
            self.locate(found, if is_by_id { own_import_id(found) } else { None }).await
        };
        proofs.extend(self.backend.each(&rest, locate).await);
        summary.sift(first.into_iter().chain(rest).zip(proofs).map(|(found, proof)| {
            (
                found.label(),
                proof.map(|Proof { external_name, identifiers, import_id }| Located {
                    found,
                    external_name,
                    identifiers,
                    import_id,
                }),
            )
        }))
    }

    /// `trusted_id` is an import ID that is taken to lead to the object without asking the cloud.
    async fn locate(&self, found: &Found, trusted_id: Option<String>) -> Result<Proof, String> {
        let (kind, secrets) = (&found.kind, found.secrets());

        let known = found.imported_by.clone().or(trusted_id);
        let region_suffix = in_region(kind, "", found.region());
        let given = found
            .imported_by
            .as_ref()
            .map(|id| id.strip_suffix(&region_suffix).unwrap_or(id).to_owned());
        let given = given.filter(|id| !secrets.contains(id));
        let mut names: Vec<String> =
            [kind.external_name_of(&found.object.state, &found.facts), found.id(), given]
                .into_iter()
                .flatten()
                .collect();
        names.dedup();
        let mut specs = vec![identifiers(found, false), identifiers(found, true)];
        specs.dedup();

        let mut problem = None;
        for (identifiers, external_name) in
            specs.iter().flat_map(|spec| names.iter().map(move |name| (spec, name)))
        {
            if found.sensitive.contains(external_name) || holds_any(identifiers, &found.sensitive) {
                problem.get_or_insert("the state marks what identifies it as sensitive; to write that down all the same, import it by its ID".to_owned());
                continue;
            }
            let manifest = self.manifests.build(kind, "probe", external_name, identifiers.clone());
            let known = known.clone().map(|id| (id, found.object.clone()));
            match self.backend.try_adoption(kind, manifest, known).await {
                Ok(Adoption { at_provider, import_id })
                    if found.is_shown_in(&at_provider, &self.manifests.provider.import)
                        != Some(false) =>
                {
                    return Ok(Proof {
                        external_name: external_name.clone(),
                        identifiers: identifiers.clone(),
                        import_id,
                    });
                }
                Ok(_) => problem.get_or_insert(format!(
                    "the external name {external_name:?} leads to another object"
                )),
                Err(error) => problem.get_or_insert(format!(
                    "the controller would not find it as {external_name:?}: {error}"
                )),
            };
        }
        Err(problem.unwrap_or_else(|| "it has no ID that could serve as an external name; give its type a rule in the definition".into()))
    }
}
