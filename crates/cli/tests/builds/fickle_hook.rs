//! A build for the tests, whose hook never says the same twice.

use std::{
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use jetbridge::{DiffHook, HookInput, Value};

struct Counter(AtomicUsize);

impl DiffHook for Counter {
    fn adjust(&self, _: &HookInput<'_>, config: &mut Value) {
        config.insert("description", self.0.fetch_add(1, Ordering::Relaxed).to_string().into());
    }
}

fn main() -> ExitCode {
    let hook: Arc<dyn DiffHook> = Arc::new(Counter(AtomicUsize::new(0)));
    jetbridge::main_with_hooks([("aws_secretsmanager_secret", hook)])
}
