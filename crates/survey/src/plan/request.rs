//! What the user asks of a plan.

use crate::documents::Document;

pub struct Request<'a> {
    pub documents: &'a [Document],
    /// The namespace of namespaced manifests that name none.
    pub namespace: &'a str,
    pub state_namespace: Option<&'a str>,
    /// Whether the bundle was narrowed, so that a kind may be missing from it on purpose.
    pub is_narrowed: bool,
}
