//! The generated messages, and their conversion to and from values.

use jetbridge_value::{Diagnostic, Instance, Path, Step, Type, Value, ValueError, json, msgpack};
use tfplugin::{Encoded, Identity, diagnostic::Severity, path::step::Selector};

use crate::Error;

pub mod tfplugin {
    include!(concat!(env!("OUT_DIR"), "/tfplugin.rs"));

    // prost's enumerations need `Debug`, which the build leaves out of this package.
    macro_rules! debug_as_name {
        ($($enumeration:ty),*) => {$(
            impl std::fmt::Debug for $enumeration {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    f.write_str(self.as_str_name())
                }
            }
        )*};
    }
    debug_as_name!(Nesting, diagnostic::Severity);
}

pub mod tfplugin5 {
    include!(concat!(env!("OUT_DIR"), "/tfplugin5.rs"));
}

pub mod tfplugin6 {
    include!(concat!(env!("OUT_DIR"), "/tfplugin6.rs"));
}

pub mod plugin {
    include!(concat!(env!("OUT_DIR"), "/plugin.rs"));
}

pub fn encode(value: &Value, ty: &Type) -> Result<Option<Encoded>, ValueError> {
    Ok(Some(Encoded { msgpack: msgpack::encode(value, ty)?, json: Vec::new() }))
}

pub fn decode(encoded: Option<Encoded>, ty: &Type) -> Result<Value, ValueError> {
    match encoded {
        Some(encoded) if !encoded.msgpack.is_empty() => msgpack::decode(&encoded.msgpack, ty),
        Some(encoded) if !encoded.json.is_empty() => {
            json::decode(&String::from_utf8_lossy(&encoded.json), ty)
        }
        _ => Ok(Value::Null),
    }
}

pub fn identity(instance: &Instance) -> Option<Identity> {
    let data = Some(Encoded { msgpack: instance.identity.clone(), json: Vec::new() });
    (!instance.identity.is_empty()).then_some(Identity { data })
}

pub fn instance(
    state: Option<Encoded>,
    private: Vec<u8>,
    identity: Option<Identity>,
    ty: &Type,
) -> Result<Instance, ValueError> {
    let identity =
        identity.and_then(|identity| identity.data).map(|data| data.msgpack).unwrap_or_default();
    Ok(Instance { state: decode(state, ty)?, private, identity })
}

pub fn path(path: tfplugin::Path) -> Path {
    let step = |step: tfplugin::path::Step| match step.selector? {
        Selector::Attribute(name) | Selector::Key(name) => Some(Step::Name(name)),
        Selector::Index(index) => index.try_into().ok().map(Step::Index),
    };
    Path(path.steps.into_iter().map_while(step).collect())
}

/// Warnings are dropped: they may quote secrets, and they repeat at every poll.
pub fn errors(diagnostics: Vec<tfplugin::Diagnostic>) -> Vec<Diagnostic> {
    let error = |diagnostic: tfplugin::Diagnostic| {
        let (summary, detail) = (
            String::from_utf8_lossy(&diagnostic.summary),
            String::from_utf8_lossy(&diagnostic.detail),
        );
        let message = if detail.trim().is_empty() {
            summary.trim().to_owned()
        } else {
            format!("{}: {}", summary.trim(), detail.trim())
        };
        Diagnostic { message, path: diagnostic.path.map(path).unwrap_or_default() }
    };
    diagnostics
        .into_iter()
        .filter(|diagnostic| diagnostic.severity() != Severity::Warning)
        .map(error)
        .collect()
}

pub fn check(diagnostics: Vec<tfplugin::Diagnostic>) -> Result<(), Error> {
    let errors = errors(diagnostics);
    if errors.is_empty() { Ok(()) } else { Err(Error::Refused(errors)) }
}
