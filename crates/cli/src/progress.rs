//! Shows long work on standard error: a bar on a terminal, a line for each step elsewhere.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jetbridge_xpkg::Advance;

/// Starts a step of `length` items, or of unknown length. The bar goes when it is dropped.
pub fn step(message: &str, length: Option<usize>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length as u64), "{msg} {wide_bar} {pos}/{len}"),
        None => (ProgressBar::new_spinner(), "{msg} {spinner} {elapsed}"),
    };
    start(bar, template, message)
}

/// Starts a step that moves so many bytes, if that is known.
pub fn transfer(message: &str, bytes: Option<u64>) -> Advance {
    let (bar, template) = match bytes {
        Some(bytes) => (ProgressBar::new(bytes), "{msg} {wide_bar} {bytes}/{total_bytes} {eta}"),
        None => (ProgressBar::new_spinner(), "{msg} {spinner} {bytes}"),
    };
    let bar = start(bar, template, message);
    Box::new(move |bytes| bar.inc(bytes))
}

fn start(bar: ProgressBar, template: &str, message: &str) -> ProgressBar {
    if bar.is_hidden() {
        eprintln!("{message}");
        return bar;
    }
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = bar
        .with_style(style)
        .with_message(message.to_owned())
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}
