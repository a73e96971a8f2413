//! What a program is for, and what it needs to start. Only its headers are read.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use object::{
    Endianness, ReadCache, StringTable, elf,
    read::elf::{Dyn, FileHeader, ProgramHeader},
};

use crate::Platform;

#[derive(Default)]
pub struct Needs {
    pub loader: Option<PathBuf>,
    pub libraries: Vec<String>,
    /// Where the program itself says that its libraries are.
    pub search_path: Vec<String>,
}

/// Fails, saying what the file is instead, unless it runs on `platform`.
pub fn inspect(path: &Path, platform: Platform) -> Result<Needs> {
    let (file, mut start) = (File::open(path)?, Vec::new());
    (&file).take(20).read_to_end(&mut start)?;
    match start[..] {
        [0x7f, b'E', b'L', b'F', elf::ELFCLASS32, ..] => bail!("it is a 32-bit program"),
        [0x7f, b'E', b'L', b'F', ..] => {}
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => {
            bail!("it is for macOS")
        }
        [b'M', b'Z', ..] => bail!("it is for Windows"),
        [b'#', b'!', ..] => bail!("it is a script, and the image has no interpreter"),
        [b'P', b'K', ..] => bail!("it is a zip archive, which has to be unpacked first"),
        _ => bail!("it is not a program"),
    }
    let data = ReadCache::new(file);
    let header = elf::FileHeader64::<Endianness>::parse(&data).context("it is damaged")?;
    let is_linux = matches!(header.e_ident.os_abi, elf::ELFOSABI_SYSV | elf::ELFOSABI_GNU);
    ensure!(is_linux, "it is for another Unix than Linux");
    let arch = match header.e_machine(header.endian()?) {
        elf::EM_X86_64 => "amd64",
        elf::EM_AARCH64 => "arm64",
        other => bail!("it is for the processor with the ELF number {other}"),
    };
    ensure!(arch == platform.arch, "it is for linux/{arch}");
    needs(header, &data).context("it is damaged")
}

/// Goes by segments, as the loader does: sections may be stripped, or wrong.
fn needs(header: &elf::FileHeader64<Endianness>, data: &ReadCache<File>) -> Result<Needs> {
    let endian = header.endian()?;
    let segments = header.program_headers(endian, data)?;
    let length = object::ReadRef::len(data).ok().context("it has no length")?;
    let (mut needs, mut entries) = (Needs::default(), &[][..]);
    for segment in segments {
        let (offset, size) = segment.file_range(endian);
        ensure!(size == 0 || offset.saturating_add(size) <= length, "it ends too early");
        if let Some(loader) = segment.interpreter(endian, data)? {
            needs.loader = Some(str::from_utf8(loader)?.into());
        }
        entries = segment.dynamic(endian, data)?.unwrap_or(entries);
    }
    let values = |tag| {
        let entries = entries.iter().take_while(move |entry| entry.d_tag(endian) != elf::DT_NULL);
        entries
            .filter(move |entry| entry.d_tag(endian) == tag)
            .map(move |entry| entry.d_val(endian))
    };
    let Some(address) = values(elf::DT_STRTAB).next() else { return Ok(needs) };
    let loaded = segments.iter().filter(|segment| segment.p_type(endian) == elf::PT_LOAD);
    let mut holders = loaded.filter_map(|segment| {
        let inside = address.checked_sub(segment.p_vaddr(endian))?;
        (inside < segment.p_filesz(endian)).then(|| segment.p_offset(endian) + inside)
    });
    let strings = StringTable::new(data, holders.next().context("it has no strings")?, length);
    let text = |offset: u64| {
        let bytes = strings.get(offset.try_into()?).ok().context("a name is out of range")?;
        anyhow::Ok(str::from_utf8(bytes)?.to_owned())
    };
    needs.libraries = values(elf::DT_NEEDED).map(text).collect::<Result<_>>()?;
    for offset in values(elf::DT_RUNPATH).chain(values(elf::DT_RPATH)) {
        needs.search_path.extend(text(offset)?.split(':').map(str::to_owned));
    }
    Ok(needs)
}
