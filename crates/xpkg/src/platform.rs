//! Operating systems and processors, by the names that Terraform and OCI share.

use std::{env::consts, fmt, str::FromStr};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Platform {
    pub os: &'static str,
    pub arch: &'static str,
}

impl Platform {
    pub fn host() -> Self {
        Self {
            os: match consts::OS {
                "macos" => "darwin",
                other => other,
            },
            arch: match consts::ARCH {
                "x86_64" => "amd64",
                "aarch64" => "arm64",
                other => other,
            },
        }
    }

    /// What a container on this machine would be.
    pub fn host_container() -> Self {
        Self { os: "linux", ..Self::host() }
    }

    /// As in the names of a plugin's archives: `linux_amd64`.
    pub(crate) fn target(self) -> String {
        format!("{}_{}", self.os, self.arch)
    }
}

/// Accepts only those that a package can have.
impl FromStr for Platform {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.replace('_', "/").as_str() {
            "linux/amd64" => Ok(Self { os: "linux", arch: "amd64" }),
            "linux/arm64" => Ok(Self { os: "linux", arch: "arm64" }),
            _ => Err("a package is for linux/amd64 or linux/arm64"),
        }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.os, self.arch)
    }
}
