//! The built-in definitions, embedded from `definitions/`.

use include_dir::{Dir, include_dir};
use jetbridge_model::{
    Bundle,
    definition::{Definition, Mistake},
};

use crate::formats::supplied_facts;

static DEFINITIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/definitions");

pub fn definition_names() -> impl Iterator<Item = &'static str> {
    DEFINITIONS.dirs().filter_map(|folder| folder.path().to_str())
}

/// The name and text of each file of a built-in definition.
pub fn definition_files(name: &str) -> Option<Vec<(&'static str, &'static str)>> {
    let folder = DEFINITIONS.dirs().find(|folder| folder.path().to_str() == Some(name))?;
    folder.files().map(|file| Some((file.path().to_str()?, file.contents_utf8()?))).collect()
}

/// Reads `(file name, text)` pairs, on top of what holds for every plugin.
pub fn parse_definition<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<Definition, Mistake> {
    Definition::parse(files)?
        .with_supplied_facts(supplied_facts())
        .with_defaults("common.yaml", include_str!("../definitions/common.yaml"))
}

/// Gives a bundle of format 1 what holds for every plugin, which the release that wrote it had built in.
pub fn migrate_bundle(bundle: Bundle) -> Result<Bundle, Mistake> {
    Ok(bundle.migrated(parse_definition([])?.conventions()))
}
