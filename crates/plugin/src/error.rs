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
    /// As [`Self::Lost`], with the text of a gRPC status from a process that lives on.
    #[error("the plugin failed a call ({0}); a new process takes its place")]
    Broken(String),
    /// The call may have had its effect. The process is none the worse for it.
    #[error(
        "the call is larger than the plugin accepts, or its answer larger than {0} MiB; make the object smaller, or split it"
    )]
    TooLarge(usize),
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

impl Error {
    /// The message in three parts, of which the plugin wrote the middle one. Only that may hold secrets.
    pub fn around_quotation(&self) -> [String; 3] {
        let message = self.to_string();
        let quotation = match self {
            Self::Refused(_) => message.clone(),
            Self::Broken(status) => format!("({status})"),
            // What it printed in place of a handshake stands between quotes.
            Self::Start { cause, .. } => {
                let quotes = cause.find('"').zip(cause.rfind('"'));
                quotes.map(|(first, last)| &cause[first..=last]).unwrap_or_default().to_owned()
            }
            Self::Lost(_)
            | Self::TooLarge(_)
            | Self::TimedOut(_)
            | Self::PoolFull(_)
            | Self::NoRoomToApply(_)
            | Self::Unimplemented(_)
            | Self::Value(_) => String::new(),
        };
        let (before, after) = message.rsplit_once(&quotation).unwrap_or_default();
        [before.to_owned(), quotation, after.to_owned()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_plugin_wrote_counts_as_quoted() {
        let start = |cause: String| Error::Start { path: "plugin".into(), cause };
        for (error, quoted) in [
            (Error::Refused(vec![Diagnostic::new("denied")]), "denied"),
            (Error::Broken("place".into()), "(place)"),
            (start(crate::handshake::parse("key=\"a\"").unwrap_err()), r#""key=\"a\"""#),
            (start("it sent no handshake".into()), ""),
            (Error::Lost("hung, and was killed".into()), ""),
        ] {
            let parts = error.around_quotation();
            assert_eq!((parts.concat(), &*parts[1]), (error.to_string(), quoted));
        }
    }
}
