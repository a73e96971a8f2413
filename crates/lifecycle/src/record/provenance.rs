//! How a resource came by its object, and what that entitles it to.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Provenance {
    /// upjet or an earlier release managed it.
    #[default]
    Inherited,
    Created,
    /// The user named it, or approved a plan for it.
    Named(Trial),
    /// Its name follows from the manifest, and it bears our tags or is a mere setting.
    Found(Trial),
    /// Its name follows from the manifest, and nothing shows that it is ours. It is never stored.
    Stranger,
    /// Its manager was deleted, and left it to this resource.
    Received(Trial),
    /// Another resource manages it. This is never stored either.
    Taken,
}

/// An object that we did not create becomes ours to delete only once a pass has managed it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trial {
    Pending,
    Passed,
}

impl Provenance {
    pub fn may_delete(self) -> bool {
        match self {
            Self::Inherited | Self::Created => true,
            Self::Named(trial) | Self::Found(trial) | Self::Received(trial) => {
                trial == Trial::Passed
            }
            Self::Stranger | Self::Taken => false,
        }
    }

    /// Whether the object is someone else's, and so is only observed.
    pub fn is_foreign(self) -> bool {
        matches!(self, Self::Stranger | Self::Taken)
    }

    pub(crate) fn pass_trial(&mut self) {
        if let Self::Named(trial) | Self::Found(trial) | Self::Received(trial) = self {
            *trial = Trial::Passed;
        }
    }

    pub(crate) fn is_inherited(&self) -> bool {
        *self == Self::Inherited
    }

    /// The reason of the condition `Owned`.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Inherited => "Inherited",
            Self::Created => "Created",
            Self::Named(_) => "Named",
            Self::Found(_) => "Found",
            Self::Stranger => "Stranger",
            Self::Received(_) => "HandedOver",
            Self::Taken => "Taken",
        }
    }
}
