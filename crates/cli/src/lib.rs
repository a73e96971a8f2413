//! Turns any Terraform provider into a Crossplane provider.
//!
//! This library is the `jetbridge` command line, for builds that add their own [`DiffHook`]s.
//! See `examples/own_hook.rs`.

mod adoption;
mod generate;
mod import;
mod init;
mod package;
mod plan;
mod plugin;
mod progress;
mod run;
mod source;
mod survey;

use std::{process::ExitCode, sync::Arc};

use clap::{Parser, Subcommand};
pub use jetbridge_model::{DiffHook, HookInput};
pub use jetbridge_value::{Change, Value};

#[derive(Parser)]
#[command(name = "jetbridge", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Writes CRDs, and on request Rust types and reference pages
    Generate(generate::Generate),
    /// Writes observe-only manifests for objects that exist
    Import(Box<import::Import>),
    /// Starts a definition for a plugin
    Init(init::Init),
    /// Builds and pushes Crossplane packages
    #[command(subcommand)]
    Package(package::Package),
    /// Shows what applying some manifests would change, and changes nothing
    Plan(Box<plan::Plan>),
    /// Manages the resources of the kinds whose CRDs are installed
    Run(Box<run::Run>),
}

/// Runs the `jetbridge` command line.
pub fn main() -> ExitCode {
    main_with_hooks([])
}

/// Runs the command line with further hooks. Each applies to the Terraform type that it is named
/// after, and to the types whose definition lists its name.
pub fn main_with_hooks(
    own: impl IntoIterator<Item = (&'static str, Arc<dyn DiffHook>)>,
) -> ExitCode {
    let mut hooks = jetbridge_providers::hooks();
    hooks.extend(own.into_iter().map(|(name, hook)| (name.to_owned(), hook)));
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // clap exits with 2, by which `plan` says that there are changes.
        Err(error)
            if error.use_stderr()
                && std::env::args_os().nth(1).is_some_and(|name| name == "plan") =>
        {
            error.print().ok();
            return ExitCode::FAILURE;
        }
        Err(error) => error.exit(),
    };
    match execute(cli.command, hooks) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn execute(command: Command, hooks: jetbridge_model::Hooks) -> anyhow::Result<ExitCode> {
    tokio::runtime::Runtime::new()?.block_on(async {
        match command {
            Command::Generate(generate) => generate.execute(&hooks).await,
            Command::Init(init) => init.execute().await,
            Command::Package(package) => package.execute(&hooks).await,
            Command::Run(run) => return run.execute(hooks).await,
            Command::Import(import) => return import.execute(hooks).await,
            Command::Plan(plan) => return plan.execute(hooks).await,
        }
        .map(|()| ExitCode::SUCCESS)
    })
}
