//! What it takes to start a program: itself, and a script's interpreter or a binary's loader.

use std::{
    fs::File,
    io::Read,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use object::{
    Endianness, ReadCache,
    elf::FileHeader64,
    read::elf::{FileHeader, ProgramHeader},
};

use super::{
    find_program,
    grants::{Grant, Right},
};

/// The kernel reads this much of a script's first line.
const FIRST_LINE: u64 = 256;
/// Scripts may name each other as interpreters, in a circle.
const MOST_PROGRAMS: usize = 8;

pub fn is_program(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// A loader runs whatever it can read, so a process that has only static programs gets none.
pub fn needs(program: &Path) -> Vec<Grant> {
    let (mut waiting, mut grants) = (vec![program.to_owned()], Vec::new());
    for _ in 0..MOST_PROGRAMS {
        let Some(program) = waiting.pop() else { break };
        waiting.extend(interpreters(&program).unwrap_or_default());
        if let Some(loader) = loader(&program) {
            // An image has its libraries beside the loader, wherever that is.
            let libraries = loader.parent().map(Path::to_owned);
            grants.extend(libraries.map(|path| Grant { path, right: Right::Read }));
            grants.push(Grant { path: loader, right: Right::Run });
        }
        grants.push(Grant { path: program, right: Right::Run });
    }
    grants
}

fn interpreters(script: &Path) -> Option<Vec<PathBuf>> {
    let mut start = Vec::new();
    File::open(script).ok()?.take(FIRST_LINE).read_to_end(&mut start).ok()?;
    let start = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
    let mut words = start.lines().next()?.split_whitespace();
    let first = PathBuf::from(words.next()?);
    let sought = words.find(|word| !word.starts_with('-')).filter(|_| first.ends_with("env"));
    Some(sought.and_then(|name| find_program(name.as_ref())).into_iter().chain([first]).collect())
}

fn loader(binary: &Path) -> Option<PathBuf> {
    let data = ReadCache::new(File::open(binary).ok()?);
    let header = FileHeader64::<Endianness>::parse(&data).ok()?;
    let endian = header.endian().ok()?;
    let segments = header.program_headers(endian, &data).ok()?;
    let name = segments.iter().find_map(|segment| segment.interpreter(endian, &data).ok()?)?;
    Path::new(str::from_utf8(name).ok()?).canonicalize().ok()
}
