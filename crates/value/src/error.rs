use crate::{Path, Step};

/// A value does not fit its type, or bytes do not hold a value. Never quotes the value itself.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}{problem}", if path.is_empty() { String::new() } else { format!("{path}: ") })]
pub struct ValueError {
    pub path: Path,
    pub problem: String,
}

impl ValueError {
    pub fn new(problem: impl Into<String>) -> Self {
        Self { path: Path::default(), problem: problem.into() }
    }

    /// Places the error one level further from the root.
    pub fn under(mut self, step: impl Into<Step>) -> Self {
        self.path.0.insert(0, step.into());
        self
    }

    pub(crate) fn too_deep() -> Self {
        Self::new(format!("nested more than {} levels deep", crate::MAX_DEPTH))
    }
}
