//! Reads manifests as kubectl does.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use jetbridge_generator::read_text;
use jetbridge_model::decode_text;
use serde_json::Value as Json;
use serde_saphyr::DuplicateKeyPolicy;
use walkdir::WalkDir;

/// May be a Secret, so it has no `Debug`.
pub struct Document {
    pub file: PathBuf,
    pub json: Json,
}

pub(crate) fn group(manifest: &Json) -> &str {
    manifest["apiVersion"]
        .as_str()
        .and_then(|version| version.split_once('/'))
        .unwrap_or_default()
        .0
}

/// Each path is a file, a folder, or `-` for standard input.
pub fn read_documents(paths: &[PathBuf], recursive: bool) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for path in paths {
        let files =
            if path.is_dir() { manifest_files(path, recursive)? } else { vec![path.clone()] };
        for file in files {
            documents.extend(read_file(&file)?);
        }
    }
    Ok(documents)
}

pub(crate) fn manifest_files(folder: &Path, recursive: bool) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(if recursive { usize::MAX } else { 1 });
    let is_shown =
        |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    let mut files = Vec::new();
    for entry in walk.sort_by_file_name().into_iter().filter_entry(is_shown) {
        let path = entry.with_context(|| format!("cannot list {}", folder.display()))?.into_path();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ["yaml", "yml", "json"].iter().any(|known| extension == *known) && path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

pub(crate) fn read_file(file: &Path) -> Result<Vec<Document>> {
    let mut objects = Vec::new();
    let read = parse(&text_of(file)?)
        .and_then(|all| all.into_iter().try_for_each(|json| flatten(json, &mut objects)));
    read.with_context(|| format!("cannot read {}", name_of(file)))?;
    Ok(objects.into_iter().map(|json| Document { file: file.to_owned(), json }).collect())
}

pub(crate) fn name_of(file: &Path) -> String {
    if file == Path::new("-") { "standard input".to_owned() } else { file.display().to_string() }
}

/// `-` is standard input.
pub(crate) fn text_of(file: &Path) -> Result<String> {
    if file != Path::new("-") {
        return read_text(file);
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
    decode_text(&bytes).map_err(|problem| anyhow!("standard input {problem}"))
}

fn parse(text: &str) -> Result<Vec<Json>> {
    if text.trim_start().starts_with('{')
        && let Ok(stream) = serde_json::Deserializer::from_str(text).into_iter().collect()
    {
        return Ok(stream);
    }
    // kubectl splits at these lines first, so each document has limits and anchors of its own.
    let (mut documents, mut start, mut at) = (Vec::new(), 0, 0);
    let lines = text.split_inclusive('\n').map(|line| (line.len(), line.trim_end() == "---"));
    for (length, is_separator) in lines.chain([(0, true)]) {
        if is_separator {
            documents.extend(parse_yaml(&text[start..at], &text[..start])?);
            start = at + length;
        }
        at += length;
    }
    Ok(documents)
}

fn parse_yaml(text: &str, before: &str) -> Result<Vec<Json>> {
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        legacy_octal_numbers: true,
        budget: serde_saphyr::budget! { max_nodes: 50_000_000, max_events: 100_000_000, enforce_alias_anchor_ratio: false },
    };
    // The parser's own message could quote a Secret.
    serde_saphyr::from_multiple_with_options(text, options).map_err(|error| {
        match error.location() {
            Some(at) => {
                let line = at.line() + before.matches('\n').count() as u64;
                anyhow!("it is not valid YAML or JSON at line {line}, column {}", at.column())
            }
            None => anyhow!("it is not valid YAML or JSON"),
        }
    })
}

fn flatten(mut json: Json, objects: &mut Vec<Json>) -> Result<()> {
    let kind = json["kind"].as_str().unwrap_or_default();
    if kind.ends_with("List") && json.get("items").is_some() && json.get("spec").is_none() {
        let Json::Array(items) = json["items"].take() else { return Ok(()) };
        return items.into_iter().try_for_each(|item| flatten(item, objects));
    }
    match json {
        Json::Null => {}
        _ if json["apiVersion"].is_string() && !kind.is_empty() => objects.push(json),
        _ => bail!(
            "it holds a document without apiVersion and kind; add them, or leave the file out"
        ),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(text: &[u8]) -> Result<Vec<Json>> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, text)?;
        Ok(read_file(file.path())?.into_iter().map(|document| document.json).collect())
    }

    #[test]
    fn every_form_that_kubectl_reads_gives_the_same_objects() {
        let [a, b] = ["A", "B"].map(|kind| json!({"apiVersion": "v1", "kind": kind, "spec": {"x": {"on1": true, "n1": 83}}}));
        let yaml = "# first\n---\napiVersion: v1\nkind: A\nspec:\n  x: {<<: &m {on1: yes}, n1: 0123}\n--- # second\n\n---\n\
                    apiVersion: &v v1\nkind: List\nitems:\n- {apiVersion: *v, kind: B, spec: {x: {on1: true, n1: 83}}}\n---\n";
        let list = json!({"apiVersion": "v1", "kind": "List", "items": [a, b]});
        for text in [
            yaml.to_owned(),
            format!("\u{feff}{}", yaml.replace('\n', "\r\n")),
            format!("{a:#}\n{b}"),
            list.to_string(),
            format!("{a}\n---\n{b}"),
        ] {
            assert_eq!(read(text.as_bytes()).unwrap(), [a.clone(), b.clone()], "{text}");
        }
    }

    #[test]
    fn a_mistake_is_placed_and_not_quoted() {
        let problem = format!(
            "{:#}",
            read(b"apiVersion: v1\nkind: A\n---\nkind: Secret\nstringData: *hunter2\n")
                .unwrap_err()
        );
        assert!(problem.contains("at line 5") && !problem.contains("hunter2"), "{problem}");
    }
}
