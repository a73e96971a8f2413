//! Turns any Terraform provider into a Crossplane provider.

mod generate;
mod init;
mod progress;
mod source;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    /// Starts a definition for a plugin
    Init(init::Init),
}

/// Runs the `jetbridge` command line.
pub fn main() -> ExitCode {
    match execute(Cli::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn execute(command: Command) -> anyhow::Result<()> {
    tokio::runtime::Runtime::new()?.block_on(async {
        match command {
            Command::Generate(generate) => generate.execute().await,
            Command::Init(init) => init.execute().await,
        }
    })
}
