//! Reads the objects of state files from the cloud again.

use std::sync::Arc;

use jetbridge_model::{
    Entry, Form, Kind,
    manifest::{Reader, Source, secret_values},
};
use jetbridge_value::{Instance, Value};
use serde_json::Value as Json;

use super::{
    found::{Found, region_argument},
    search::Search,
    state_file::StoredObject,
    summary::Summary,
};

pub async fn read_all(search: &Search<'_>, summary: &mut Summary) -> Vec<Found> {
    let (entries, mut ours) = (search.bundle.entries(), Vec::new());
    let other = if search.request.is_narrowed {
        "of other providers, or not included"
    } else {
        "of other providers"
    };
    for stored in search.request.states.iter().flat_map(|state| &state.0) {
        match (stored.excluded, entries.iter().find(|entry| entry.type_name == stored.type_name)) {
            (None, Some(entry)) => ours.push((stored, entry)),
            (why, _) => summary
                .passed_over
                .entry(why.unwrap_or(other))
                .or_default()
                .push(stored.address.clone()),
        }
    }
    if ours.is_empty() {
        return Vec::new();
    }
    search.backend.progress.begin("Reading the state's objects", ours.len());
    let read_one = async |(stored, entry): &(&StoredObject, &Entry)| {
        read(search, stored, &entry.kind().map_err(|error| error.to_string())?).await
    };
    let results = search.backend.each(&ours, read_one).await;
    summary.sift(ours.iter().map(|(stored, _)| stored.address.clone()).zip(results))
}

async fn read(
    search: &Search<'_>,
    stored: &StoredObject,
    kind: &Arc<Kind>,
) -> Result<Found, String> {
    if stored.schema_version > kind.schema.version {
        return Err("a newer plugin wrote its state; give that one as --plugin".into());
    }
    if stored.attributes.is_empty() {
        return Err(
            "its state is too old to hold attributes as JSON; refresh the state first".into()
        );
    }
    // Older plugins kept the region in the provider's configuration alone.
    let attributes: Json = serde_json::from_str(&stored.attributes).unwrap_or_default();
    let own_region = region_argument(kind)
        .and_then(|name| attributes[name].as_str())
        .filter(|region| !region.is_empty());
    let mut problem =
        "it no longer exists in the cloud; if it does, check the credentials and --region"
            .to_owned();
    for region in own_region.map_or_else(|| search.regions_of(kind), |region| vec![Some(region)]) {
        let connection = search.backend.connect(region).await?;
        let loose = Reader(Source::Plain).form(&Form::Any, &attributes, "").unwrap_or_default();
        let sensitive = marked(&loose, &stored.marks);
        let mut state =
            connection.upgrade(kind, stored.schema_version, &stored.attributes, &sensitive).await?;
        if let Some(name) = region_argument(kind) {
            state.insert(name, region.into());
        }
        let secrets: Vec<String> =
            secret_values(kind.block(), &state).into_iter().map(|(_, _, text)| text).collect();
        let prior = Instance { private: stored.private.clone(), ..state.into() };
        match connection.read(kind, prior, &[&secrets[..], &sensitive].concat()).await {
            Ok(object) if object.exists() => {
                // The schema's own secrets are left out by field. By value, a password `admin` would take the user along.
                let sensitive = marked(&kind.block().without_secrets(&object.state), &stored.marks);
                return Ok(Found {
                    address: Some(stored.address.clone()),
                    sensitive,
                    ..Found::new(kind, object, connection.facts())
                });
            }
            Ok(_) => {}
            Err(error) => problem = error,
        }
    }
    Err(problem)
}

/// The marked text in `value`. Elements may have moved, so a mark on one holds for all.
fn marked(value: &Value, marks: &Json) -> Vec<String> {
    let (value, all) = (value.concrete(), *marks == true);
    let own = value.as_str().filter(|text| all && !text.is_empty()).map(str::to_owned);
    let fields = value
        .entries()
        .flat_map(|(name, field)| marked(field, if all { marks } else { &marks[name] }));
    let each = marks.as_array().map_or(std::slice::from_ref(marks), Vec::as_slice);
    let elements = value
        .elements()
        .iter()
        .flat_map(|element| each.iter().flat_map(|marks| marked(element, marks)));
    own.into_iter().chain(fields).chain(elements).collect()
}
