//! Reads the text files that people write.

use std::path::Path;

use anyhow::{Context, Result, ensure};

/// UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !malformed && !text.contains('\0'),
        "{} is not UTF-8 or UTF-16 text; save it as UTF-8",
        path.display()
    );
    Ok(text.into_owned())
}
