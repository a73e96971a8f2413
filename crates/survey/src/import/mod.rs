//! Observe-only manifests for objects that exist.
//!
//! ```text
//! listing · by_id · by_state ─▶ Found ─locate─▶ Located ─naming─▶ Member ─compose─▶ manifest
//! ```
//!
//! Only `backend` calls the plugin, the lifecycle or the cluster.

mod arguments;
mod backend;
mod by_id;
mod by_state;
mod compose;
mod existing;
mod folder;
mod found;
mod ids;
mod listing;
mod locate;
mod manifests;
mod naming;
mod references;
mod request;
mod search;
mod sensitive;
mod state_file;
mod summary;

use std::collections::HashSet;

use anyhow::Result;

use self::{
    backend::Backend,
    compose::Composer,
    locate::{Located, Locator},
    manifests::Manifests,
    search::Search,
};
pub use self::{ids::Wanted, request::Request, state_file::StateFile, summary::Summary};
use crate::{Progress, Survey};

impl Survey {
    pub async fn import(&self, request: &Request, progress: &dyn Progress) -> Result<Summary> {
        let (backend, bundle) = (&Backend::new(self, progress), &self.setup.bundle);
        let in_folder = match &request.out {
            Some(folder) => {
                existing::in_folder(folder, |manifest| Some(self.kind_of(manifest)?.0))?
            }
            None => Vec::new(),
        };
        let search = Search::begin(backend, bundle, request).await.map_err(anyhow::Error::msg)?;

        let mut summary = Summary::default();
        let mut found = Vec::new();
        if request.ids.is_none() && request.states.is_empty() {
            found = listing::list_all(&search, &mut summary).await?;
        }
        found.extend(by_state::read_all(&search, &mut summary).await);
        summary.filtered += found.extract_if(.., |found| !search.is_in_regions(found)).count();
        found.extend(by_id::read_all(&search, &mut summary).await);
        summary.filtered += found.extract_if(.., |found| !search.has_tags(found)).count();

        let manifests = &Manifests::new(&bundle.provider, request, backend.fixed_config());
        let mut located = Locator { backend, manifests }.locate_all(found, &mut summary).await;
        let mut seen = HashSet::new();
        located.retain(|object| seen.insert(object.key()));
        located.sort_by_cached_key(Located::key);

        let mut existing =
            existing::in_cluster(backend, &located, request.namespace.as_deref()).await;
        existing.extend(in_folder);
        let members = naming::name_all(located, &existing, request, search.rules(), &mut summary);
        Composer::new(backend, manifests, &members).write_all(request.full, &mut summary).await;
        Ok(summary)
    }
}
