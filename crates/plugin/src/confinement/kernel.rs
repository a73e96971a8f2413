//! Landlock, which needs no privilege and holds for a process's descendants too.

use std::{io, sync::LazyLock};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, RulesetStatus, Scope, path_beneath_rules,
};
use tokio::process::Command;

use super::grants::{Grant, Right};

/// The first version already guards reading, writing and running.
const REQUIRED: ABI = ABI::V1;
/// Later ones add truncation, signals and Unix sockets. A kernel enforces as much as it knows.
const WANTED: ABI = ABI::V9;

pub fn is_available() -> bool {
    static IS_AVAILABLE: LazyLock<bool> =
        LazyLock::new(|| required().and_then(Ruleset::create).is_ok());
    *IS_AVAILABLE
}

fn required() -> Result<Ruleset, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(REQUIRED))
}

fn ruleset(grants: &[Grant]) -> Result<RulesetCreated, RulesetError> {
    let read = AccessFs::ReadFile | AccessFs::ReadDir;
    let rules = grants.iter().flat_map(|Grant { path, right }| {
        let access = match right {
            Right::Read => read,
            Right::Run => read | AccessFs::Execute,
            Right::Write => {
                let withheld = AccessFs::Execute | AccessFs::MakeChar | AccessFs::MakeBlock;
                AccessFs::from_all(WANTED) & !withheld
            }
        };
        path_beneath_rules([path], access)
    });
    required()?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(WANTED))?
        .scope(Scope::from_all(WANTED))?
        .create()?
        .add_rules(rules)
}

#[expect(unsafe_code, reason = "only the child itself, between fork and exec, can be restricted")]
pub fn restrict(command: &mut Command, grants: &[Grant]) -> Result<(), String> {
    let mut ruleset = Some(ruleset(grants).map_err(|error| error.to_string())?);
    // SAFETY: the rules are in the kernel already. The closure makes three system calls, and neither
    // allocates nor locks.
    unsafe {
        command.pre_exec(move || match ruleset.take().map(RulesetCreated::restrict_self) {
            Some(Ok(status)) if status.ruleset != RulesetStatus::NotEnforced => Ok(()),
            _ => Err(io::ErrorKind::Unsupported.into()),
        });
    }
    Ok(())
}
