//! `--adoption`, which `run` and `plan` share.

use jetbridge_lifecycle::AdoptionPolicy;

#[derive(clap::Args)]
pub struct AdoptionFlag {
    /// Which objects to take over that are found under a name that the user did not give
    #[arg(long, value_name = "WHICH", default_value = "Marked", ignore_case = true)]
    adoption: Which,
}

#[derive(Clone, Copy, clap::ValueEnum)]
#[value(rename_all = "PascalCase")]
enum Which {
    /// Those that bear this resource's tags, and settings that hold no data
    Marked,
    /// All of them, as other Crossplane providers do
    Always,
}

impl AdoptionFlag {
    pub fn policy(&self) -> AdoptionPolicy {
        match self.adoption {
            Which::Marked => AdoptionPolicy::Marked,
            Which::Always => AdoptionPolicy::Always,
        }
    }
}
