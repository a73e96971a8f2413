//! Discovery through the plugin's ListResource.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Result, ensure};
use jetbridge_lifecycle::reference_value;
use jetbridge_model::{Kind, Reference};
use jetbridge_value::{Path, Value};

use super::{
    backend::Backend,
    found::{Found, region_argument},
    references,
    search::Search,
    summary::Summary,
};

const NO_ATTRIBUTES: &str =
    "the plugin listed an object without its attributes; import it by its ID";

/// One call of ListResource.
struct Listing {
    kind: Arc<Kind>,
    region: Option<String>,
    /// The required argument, if there is one, with its value.
    parent: Option<(String, String)>,
}

impl Listing {
    fn arguments(&self) -> Value {
        let mut given = Value::object(
            region_argument(&self.kind).map(|name| (name, self.region.as_deref().into())),
        );
        self.parent.iter().for_each(|(name, value)| given.insert(name, value.as_str().into()));
        self.kind.list_arguments(&given).and_then(Result::ok).unwrap_or_default()
    }

    fn label(&self) -> String {
        let parent =
            self.parent.as_ref().map(|(_, value)| format!(" of {value}")).unwrap_or_default();
        let region = self.region.as_ref().map(|region| format!(" in {region}")).unwrap_or_default();
        format!("listing {}{parent}{region}", self.kind.type_name)
    }

    /// The objects that it finds, and what went wrong on the way.
    async fn run(&self, backend: &Backend<'_>) -> (Vec<Found>, BTreeSet<String>) {
        let connection = match backend.connect(self.region.as_deref()).await {
            Ok(connection) => connection,
            Err(problem) => return (Vec::new(), [problem].into()),
        };
        let (mut found, mut problems) = (Vec::new(), BTreeSet::new());
        for listed in connection.list(&self.kind, &self.arguments()).await {
            match listed {
                Ok(object) if object.exists() => found.push(Found {
                    is_listed: true,
                    ..Found::new(&self.kind, object, connection.facts())
                }),
                Ok(_) => problems.extend([NO_ATTRIBUTES.to_owned()]),
                Err(problem) => problems.extend([problem]),
            }
        }
        (found, problems)
    }
}

fn required(kind: &Kind) -> Vec<&str> {
    let fields = kind.schema.list.iter().flat_map(|list| &list.fields);
    fields.filter(|(_, field)| field.required).map(|(name, _)| name.as_str()).collect()
}

/// The one argument that a kind is listed by, and the kind of object that supplies it.
fn parent(kind: &Kind) -> Option<(&str, &Reference)> {
    let [argument] = required(kind)[..] else { return None };
    let references = &kind.rules.fields.references;
    // A listing may say `role_name` where the resource says `role`.
    let bare = || references.get(argument.strip_suffix("_name")?);
    Some((argument, references.get(argument).or_else(bare)?))
}

fn is_cloud_owned(found: &Found) -> bool {
    let matches = |(field, pattern): (&String, &String)| {
        let text = found.object.state.at(&Path::parse(field)).to_text().unwrap_or_default();
        pattern.strip_suffix('*').map_or(text == *pattern, |prefix| text.starts_with(prefix))
    };
    let marks = &found.kind.rules.lifecycle.cloud_owned;
    !marks.is_empty() && marks.iter().all(matches)
}

pub async fn list_all(search: &Search<'_>, summary: &mut Summary) -> Result<Vec<Found>> {
    let mut kinds = Vec::new();
    for entry in search.bundle.entries() {
        let kind = entry.unpack()?;
        match kind.schema.list {
            Some(_) => kinds.push(Arc::new(kind)),
            None => summary.unlistable.push((kind.type_name, None)),
        }
    }
    summary.names_unlistable = search.request.is_narrowed;
    ensure!(
        !kinds.is_empty(),
        "the plugin can list none of these types.\n{}",
        summary.unlistable_text().trim_end()
    );

    let (mut found, mut listed) = (Vec::<Found>::new(), BTreeSet::new());
    // Parents first, then each generation of what is listed under them.
    loop {
        let is_due = |kind: &Arc<Kind>| {
            required(kind).is_empty()
                || parent(kind).is_some_and(|(_, to)| {
                    listed.contains(&(to.to.group.clone(), to.to.kind.clone()))
                })
        };
        let due: Vec<Arc<Kind>>;
        (due, kinds) = kinds.into_iter().partition(is_due);
        if due.is_empty() {
            break;
        }
        listed.extend(
            due.iter().map(|kind| (kind.rules.names.group.clone(), kind.rules.names.kind.clone())),
        );
        let listings: Vec<Listing> = due
            .iter()
            .filter(|kind| search.may_have_tags(kind))
            .flat_map(|kind| listings(search, kind, &found))
            .collect();
        search.backend.progress.begin("Listing", listings.len());
        let results =
            search.backend.each(&listings, async |listing| listing.run(search.backend).await).await;
        for (listing, (objects, problems)) in listings.iter().zip(results) {
            let (theirs, ours): (Vec<Found>, Vec<Found>) =
                objects.into_iter().partition(is_cloud_owned);
            summary.cloud_owned += theirs.len();
            found.extend(ours);
            summary.failures.extend(problems.into_iter().map(|problem| (listing.label(), problem)));
        }
    }
    for kind in kinds {
        let why = match parent(&kind).filter(|_| search.request.is_narrowed) {
            Some((_, reference)) => format!(
                "it is listed under each {}, and that kind was not listed",
                reference.to.kind
            ),
            None => format!("it is listed only by {}", required(&kind).join(" and ")),
        };
        summary.unlistable.push((kind.type_name.clone(), Some(why)));
    }
    Ok(found)
}

fn listings(search: &Search<'_>, kind: &Arc<Kind>, found: &[Found]) -> Vec<Listing> {
    let listing = |region: Option<&str>, parent| Listing {
        kind: kind.clone(),
        region: region.map(str::to_owned),
        parent,
    };
    let Some((argument, reference)) = parent(kind) else {
        let is_regional =
            kind.schema.list.iter().any(|list| {
                region_argument(kind).is_some_and(|name| list.fields.contains_key(name))
            });
        let regions =
            search.regions_of(kind).into_iter().take(if is_regional { usize::MAX } else { 1 });
        return regions.map(|region| listing(region, None)).collect();
    };
    let parents = found
        .iter()
        .filter(|found| found.kind.rules.names == reference.to && search.is_in_regions(found));
    let under = |found: &Found| {
        let name = found.kind.external_name_of(&found.object.state, &found.facts);
        let value =
            reference_value(reference, &references::as_target(found, "", name.as_deref())).ok()?;
        Some(listing(found.region(), Some((argument.to_owned(), value.as_str()?.to_owned()))))
    };
    parents.filter_map(under).collect()
}
