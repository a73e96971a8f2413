use std::{collections::BTreeMap, sync::Arc};

use jetbridge_value::{Change, Value};

use crate::Kind;

/// What a hook may look at. Names are Terraform's.
#[non_exhaustive]
pub struct HookInput<'a> {
    pub type_name: &'a str,
    /// The object as the cloud has it now.
    pub observed: &'a Value,
}

impl<'a> HookInput<'a> {
    pub fn new(type_name: &'a str, observed: &'a Value) -> Self {
        Self { type_name, observed }
    }
}

/// Teaches the engine which differences between a spec and an existing object do not matter.
///
/// Hooks run before the plan and never edit a planned state. They cannot fail: [`Value::get`] and
/// [`Value::elements`] treat an absent block as an ordinary case.
pub trait DiffHook: Send + Sync {
    /// Adjusts the configuration. A block that the spec leaves out is null; one given as `[]` is empty.
    fn adjust(&self, _input: &HookInput<'_>, _config: &mut Value) {}

    /// If true, the configuration takes the observed value at that path and the plan is made again.
    fn is_immaterial(&self, _input: &HookInput<'_>, _change: &Change) -> bool {
        false
    }
}

/// The hooks in this build, by the name that definitions use.
pub type Hooks = BTreeMap<String, Arc<dyn DiffHook>>;

impl Kind {
    /// Those that its definition lists, and the one that is named after its type.
    pub fn hooks_among(&self, all: &Hooks) -> Vec<Arc<dyn DiffHook>> {
        let names = self.rules.hooks.iter().chain([&self.type_name]);
        names.filter_map(|name| all.get(name).cloned()).collect()
    }
}
