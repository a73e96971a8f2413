//! Where to look for objects and which to keep, as all three sources of objects need to know.

use jetbridge_model::{Bundle, DEFAULT_REGION, ImportRules, Kind, REGION};
use jetbridge_value::Value;

use super::{
    backend::Backend,
    found::{Found, region_argument},
    request::Request,
};

pub struct Search<'a> {
    pub backend: &'a Backend<'a>,
    pub bundle: &'a Bundle,
    pub request: &'a Request,
    /// Those asked for, or else the default one. A provider without regions has none.
    regions: Vec<String>,
}

impl<'a> Search<'a> {
    /// Connects once, so that bad credentials fail here and not once for each type.
    pub async fn begin(
        backend: &'a Backend<'a>,
        bundle: &'a Bundle,
        request: &'a Request,
    ) -> Result<Self, String> {
        let mut regions = request.regions.clone();
        let connection = backend.connect(request.regions.first().map(String::as_str)).await?;
        let facts = connection.facts();
        if regions.is_empty()
            && let Some(region) = facts.get(DEFAULT_REGION).or(facts.get(REGION))
        {
            if request.states.is_empty() {
                backend.progress.note(&format!("Looking in {region}; give --region for others."));
            }
            regions.push(region.clone());
        }
        Ok(Self { backend, bundle, request, regions })
    }

    pub fn rules(&self) -> &ImportRules {
        &self.bundle.provider.import
    }

    /// Each region to look for a kind in, or `None` once for a global one.
    pub fn regions_of(&self, kind: &Kind) -> Vec<Option<&str>> {
        match region_argument(kind) {
            Some(_) if !self.regions.is_empty() => {
                self.regions.iter().map(|region| Some(region.as_str())).collect()
            }
            _ => vec![None],
        }
    }

    pub fn is_in_regions(&self, found: &Found) -> bool {
        let plain = |name: &str| name.replace(' ', "").to_lowercase();
        let mut fields = self.rules().location_fields.iter();
        let place = found
            .region()
            .or_else(|| fields.find_map(|name| found.object.state.get(name).as_str()));
        let wanted = &self.request.regions;
        wanted.is_empty()
            || place.is_none_or(|place| wanted.iter().any(|region| plain(region) == plain(place)))
    }

    /// Whether any object of the kind could pass [`Self::has_tags`].
    pub fn may_have_tags(&self, kind: &Kind) -> bool {
        self.request.tags.is_empty()
            || self.rules().tag_fields.iter().any(|name| kind.block().fields.contains_key(name))
    }

    pub fn has_tags(&self, found: &Found) -> bool {
        self.request.tags.iter().all(|(key, wanted)| {
            let maps = self.rules().tag_fields.iter().map(|name| found.object.state.get(name));
            let mut values = maps.map(|tags| tags.get(key)).filter_map(Value::as_str);
            values.any(|value| wanted.as_ref().is_none_or(|wanted| wanted == value))
        })
    }
}
