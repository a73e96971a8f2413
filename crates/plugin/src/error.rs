use std::path::PathBuf;

use jetbridge_value::{Diagnostic, ValueError};

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("cannot start the plugin {}: {cause}; --plugin must name a Terraform provider binary for this platform", path.display())]
    Start { path: PathBuf, cause: String },
    /// The plugin answered, and said no.
    #[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("; "))]
    Refused(Vec<Diagnostic>),
    /// No answer came, so the call may or may not have had its effect.
    #[error("the plugin {0}; a new process takes its place")]
    Lost(String),
    #[error("the plugin gave no answer within {0:?}; check that the cloud can be reached")]
    TimedOut(std::time::Duration),
    #[error(
        "all {0} plugin processes are busy with other configurations; if this lasts, raise --max-plugins"
    )]
    PoolFull(usize),
    #[error(
        "{} of {} plugin processes are busy with slow applies, and the last is kept for reads; this change waits for one of them, or raise --max-plugins",
        .0 - 1, .0
    )]
    NoRoomToApply(usize),
    #[error("the plugin does not implement {0}")]
    Unimplemented(&'static str),
    #[error(
        "a value does not fit the plugin's schema ({0}); the bundle and the plugin must be of one version"
    )]
    Value(#[from] ValueError),
}
