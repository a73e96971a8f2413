//! A build of jetbridge with a diff hook of its own: a trailing full stop in a secret's
//! description is no reason for an update.

use std::{process::ExitCode, sync::Arc};

use jetbridge::{Change, DiffHook, HookInput};

struct TrailingStop;

impl DiffHook for TrailingStop {
    fn is_immaterial(&self, _: &HookInput<'_>, change: &Change) -> bool {
        let texts = change.before.as_str().zip(change.after.as_str());
        change.path.to_string() == "description"
            && texts.is_some_and(|(live, wanted)| {
                live.trim_end_matches('.') == wanted.trim_end_matches('.')
            })
    }
}

fn main() -> ExitCode {
    jetbridge::main_with_hooks([(
        "aws_secretsmanager_secret",
        Arc::new(TrailingStop) as Arc<dyn DiffHook>,
    )])
}
