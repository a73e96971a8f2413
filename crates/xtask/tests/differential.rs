//! A sample of `cargo xtask differential`. It needs the `jetbridge` binary, which `cargo test --workspace` builds.

use std::{path::Path, process::Command};

#[test]
fn a_sample_of_changes_converges_wherever_opentofu_does() {
    let xtask = Path::new(env!("CARGO_BIN_EXE_xtask"));
    let mut command = Command::new(xtask);
    command.args(["differential", "--sample", "20", "--seed", "1", "--gaps", "--jetbridge"]);
    let output = command.arg(xtask.with_file_name("jetbridge")).output().unwrap();
    let printed = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&printed));
}
