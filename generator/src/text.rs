//! Reads the text files that people write.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use jetbridge_model::decode_text;

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    decode_text(&bytes).map_err(|problem| anyhow!("{} {problem}", path.display()))
}
