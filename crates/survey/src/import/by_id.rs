//! Reads the objects that are given by ID or identity.

use std::sync::Arc;

use jetbridge_model::{Kind, definition::suggestion};
use jetbridge_value::Value;

use super::{
    backend::Backend,
    found::{Found, in_region, region_argument},
    ids::Wanted,
    search::Search,
    summary::Summary,
};

pub async fn read_all(search: &Search<'_>, summary: &mut Summary) -> Vec<Found> {
    let Some(all) = &search.request.ids else { return Vec::new() };
    search.backend.progress.begin("Reading by ID", all.len());
    let results = search.backend.each(all, async |wanted| read(search, wanted).await).await;
    let labels = all.iter().map(|wanted| format!("{} {}", wanted.type_name, wanted.id));
    let each = labels.zip(results).flat_map(|(label, result)| {
        result
            .unwrap_or_else(|problem| vec![Err(problem)])
            .into_iter()
            .map(move |one| (label.clone(), one))
    });
    summary.sift(each)
}

/// Reads the object in every region that has it, unless the ID names one.
async fn read(search: &Search<'_>, wanted: &Wanted) -> Result<Vec<Result<Found, String>>, String> {
    let entries = search.bundle.entries();
    let Some(entry) = entries.iter().find(|entry| entry.type_name == wanted.type_name) else {
        let near =
            suggestion(&wanted.type_name, entries.iter().map(|entry| entry.type_name.as_str()));
        let included = if search.request.is_narrowed { " is included" } else { "" };
        return Err(format!("no such Terraform type{included}{near}"));
    };
    let kind = entry.kind().map_err(|error| error.to_string())?;
    let identity = wanted.identity(&kind).transpose()?;
    let own_region = identity
        .as_ref()
        .zip(region_argument(&kind))
        .and_then(|(identity, name)| identity.get(name).as_str());
    let (id, own_region) = wanted
        .split_region(&kind, search.rules())
        .map_or((wanted.id.as_str(), own_region), |(id, region)| (id, Some(region)));
    let mut regions =
        own_region.map_or_else(|| search.regions_of(&kind), |region| vec![Some(region)]);
    // The plugin refuses an ID that names its region in any other region.
    if let Some(&region) =
        regions.iter().flatten().find(|region| search.rules().names_region(id, region))
    {
        regions = vec![Some(region)];
    }

    let mut found = Vec::new();
    for region in &regions {
        found.extend(
            read_in(search.backend, &kind, id, identity.clone(), *region).await.transpose(),
        );
    }
    let places: Vec<&str> = regions.into_iter().flatten().collect();
    match found.first() {
        Some(_) => Ok(found),
        None if places.is_empty() => Err("it does not exist; check the ID".into()),
        None => {
            Err(format!("it does not exist in {}; check the ID and --region", places.join(" or ")))
        }
    }
}

async fn read_in(
    backend: &Backend<'_>,
    kind: &Arc<Kind>,
    id: &str,
    identity: Option<Value>,
    region: Option<&str>,
) -> Result<Option<Found>, String> {
    let connection = backend.connect(region).await?;
    let (imported, imported_by) = match identity {
        Some(mut identity) => {
            // Encoding drops the region again from an identity whose schema has none.
            if let Some(name) = region_argument(kind) {
                identity.insert(name, region.into());
            }
            (connection.import_identity(kind, &identity).await?, None)
        }
        None => {
            let id = in_region(kind, id, region);
            (connection.import(kind, &id, &[]).await?, Some(id))
        }
    };
    if !imported.exists() {
        return Ok(None);
    }
    let object = connection.read(kind, imported, &[]).await?;
    Ok(object
        .exists()
        .then(|| Found { imported_by, ..Found::new(kind, object, connection.facts()) }))
}
