//! Reads the text files that people write.

use std::{fs, io, path::Path};

/// UTF-8, or UTF-16 with a byte-order mark.
pub fn read(path: &Path) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
}
