//! What goes to and comes from a plugin, whichever protocol it speaks.

use crate::{Path, Value};

/// A resource's state with the opaque parts that travel along. Has no `Debug`, on purpose.
#[derive(Clone, Default, PartialEq)]
pub struct Instance {
    /// Null where the object does not exist.
    pub state: Value,
    pub private: Vec<u8>,
    /// MessagePack, passed back as it came. Empty where the plugin gave none.
    pub identity: Vec<u8>,
}

#[derive(Clone, PartialEq)]
pub struct Planned {
    pub instance: Instance,
    /// Paths that force a replacement if they change.
    pub requires_replace: Vec<Path>,
}

/// An apply can fail and still have made something.
#[derive(Clone, PartialEq)]
pub struct Applied {
    pub instance: Instance,
    pub errors: Vec<Diagnostic>,
}

/// An error that a plugin reports. Its text may quote secrets.
#[derive(Debug, Clone, PartialEq)]
pub struct Diagnostic {
    pub message: String,
    /// Empty where it concerns the whole object.
    pub path: Path,
}

impl Instance {
    pub fn exists(&self) -> bool {
        !self.state.is_null()
    }
}

impl From<Value> for Instance {
    fn from(state: Value) -> Self {
        Self { state, ..Self::default() }
    }
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), path: Path::default() }
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.path.is_empty() {
            f.write_str(&self.message)
        } else {
            write!(f, "{}: {}", self.path, self.message)
        }
    }
}
