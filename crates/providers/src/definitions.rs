//! The built-in definitions, embedded from `definitions/`.

use include_dir::{Dir, include_dir};

static DEFINITIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/definitions");

pub fn definition_names() -> impl Iterator<Item = &'static str> {
    DEFINITIONS.dirs().filter_map(|folder| folder.path().to_str())
}

/// The name and text of each file of a built-in definition.
pub fn definition_files(name: &str) -> Option<Vec<(&'static str, &'static str)>> {
    let folder = DEFINITIONS.dirs().find(|folder| folder.path().to_str() == Some(name))?;
    folder.files().map(|file| Some((file.path().to_str()?, file.contents_utf8()?))).collect()
}
