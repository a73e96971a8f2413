//! `terraform-provider-test`: a plugin of protocol 6 whose cloud is a [`Cloud`](crate::Cloud).
//!
//! Its provider block takes `cloud`, and `rules` of any type, which it ignores.
//! Its one type, `test_thing`, can be imported and listed:
//!
//! | Attribute | Behaviour |
//! |---|---|
//! | `id` | The cloud assigns it. |
//! | `name` | It is required, and a change forces a replacement. Cues pick their object by it. |
//! | `zone` | A change forces a replacement. |
//! | `size`, `tags` | They change in place. |
//! | `rules` | It takes a value of any type, and changes in place. |
//! | `password` | It is sensitive and changes in place. The cloud holds it, and never gives it back. |

mod provider;
mod schema;
mod server;
mod stage;

#[allow(dead_code, reason = "the plugin does not answer every call of the protocol")]
mod wire {
    pub mod tfplugin {
        include!(concat!(env!("OUT_DIR"), "/tfplugin.rs"));
    }

    pub mod tfplugin6 {
        include!(concat!(env!("OUT_DIR"), "/tfplugin6.rs"));
    }
}

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
pub use server::serve;

use crate::Tools;

/// An environment variable with a line to print in place of the handshake. If it is empty, none is.
pub const HANDSHAKE: &str = "TEST_PLUGIN_HANDSHAKE";

fn sources() -> PathBuf {
    Tools::workspace().join("crates/testkit/src")
}

/// The definition to pass as `--provider`. It names the tags, by which a lost create is found.
pub fn definition() -> PathBuf {
    sources().join("test_plugin/definition.yaml")
}

/// The binary that Cargo built along with the running test.
///
/// `cargo test --workspace` builds it. A run of one other target does not, so an old one is refused.
pub fn binary() -> Result<PathBuf> {
    let advice = "build it with `cargo test --workspace --test test_plugin --no-run`";
    let test = std::env::current_exe()?;
    let profile = test.ancestors().nth(2).context("this test is in no target folder")?;
    let binary = profile.join("terraform-provider-test");
    let built = fs::metadata(&binary).with_context(|| format!("no test plugin; {advice}"))?;
    for folder in ["cloud", "test_plugin"] {
        for source in fs::read_dir(sources().join(folder))? {
            let source = source?.path();
            let is_code = source.extension().is_some_and(|extension| extension == "rs");
            let is_newer = source.metadata()?.modified()? > built.modified()?;
            ensure!(!(is_code && is_newer), "the test plugin is older than its code; {advice}");
        }
    }
    Ok(binary)
}
