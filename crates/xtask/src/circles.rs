//! Checks that the files of some folders import each other in no circle.
//!
//! A file imports another if it names a path into that file's module, outside its tests and macros.
//! A re-export belongs to the file that makes it, so a child may not import through its `mod.rs`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use jetbridge_testkit::Tools;
use syn::{ItemMod, ItemUse, UseTree, Visibility, visit::Visit};

/// Each is checked with all its subfolders.
const FOLDERS: [&str; 7] = [
    "crates/cluster/src",
    "crates/controller/src",
    "crates/lifecycle/src",
    "crates/model/src/definition",
    "crates/session/src",
    "crates/survey/src/import",
    "crates/survey/src/plan",
];

/// A path from the root of the crate.
type Module = Vec<String>;

/// The paths that one file names.
struct Paths {
    module: Module,
    named: Vec<Module>,
}

impl Paths {
    fn add(&mut self, steps: impl IntoIterator<Item = String>) {
        let mut path = self.module.clone();
        for step in steps {
            match step.as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                _ => path.push(step),
            }
        }
        self.named.push(path);
    }

    fn add_tree(&mut self, before: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            UseTree::Name(leaf) => self.add(with(&leaf.ident)),
            UseTree::Rename(leaf) => self.add(with(&leaf.ident)),
            UseTree::Glob(_) => self.add(before.to_vec()),
            UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.add_tree(before, tree))
            }
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A single word is a variable, or something that a `use` brought in.
        if path.segments.len() > 1 {
            self.add(path.segments.iter().map(|segment| segment.ident.to_string()));
        }
        syn::visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.ident != "tests" {
            self.module.push(item.ident.to_string());
            syn::visit::visit_item_mod(self, item);
            self.module.pop();
        }
    }

    /// `pub(super)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}
}

/// Adds the text of each file under `folder`, which holds the children of `module`.
fn read(folder: &Path, module: &[String], sources: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let is_root = ["mod", "lib", "main"].contains(&name.as_str());
        let own = if is_root { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            read(&path, &own, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            sources.insert(own, fs::read_to_string(&path).unwrap());
        }
    }
}

/// The modules that lie on a circle, or between two, each with its imports among them.
fn circles(sources: &BTreeMap<Module, String>) -> Vec<String> {
    let mut imports = BTreeMap::<&Module, BTreeSet<&Module>>::new();
    for (module, text) in sources {
        let mut paths = Paths { module: module.clone(), named: Vec::new() };
        paths.visit_file(&syn::parse_file(text).unwrap());
        let file_of = |path: &Module| sources.keys().rfind(|file| path.starts_with(file));
        imports.insert(
            module,
            paths.named.iter().filter_map(file_of).filter(|file| *file != module).collect(),
        );
    }
    // A module that imports nothing, or that nothing imports, is on no circle.
    while let Some(end) = imports.keys().copied().find(|module| {
        imports[module].is_empty() || !imports.values().any(|others| others.contains(module))
    }) {
        imports.remove(end);
        for others in imports.values_mut() {
            others.remove(end);
        }
    }
    let name = |module: &&Module| format!("::{}", module.join("::"));
    let line = |(module, others): (&&Module, &BTreeSet<&Module>)| {
        format!("{} uses {}", name(module), others.iter().map(name).collect::<Vec<_>>().join(", "))
    };
    imports.iter().map(line).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for folder in FOLDERS {
        let module: Module =
            folder.split('/').skip_while(|step| *step != "src").skip(1).map(Into::into).collect();
        let mut sources = BTreeMap::new();
        read(&Tools::workspace().join(folder), &module, &mut sources);
        assert!(sources.len() > 1, "{folder} holds no sources");
        let found = circles(&sources);
        assert!(found.is_empty(), "{folder} has a circle:\n{}", found.join("\n"));
    }
}

#[test]
fn a_circle_is_found_however_it_is_spelled() {
    let with_last = |text: &str| {
        let files = [
            (&["top"][..], "mod a; mod b; pub use self::a::A;"),
            (&["top", "a"], "use super::{b::{self, B}};"),
            (&["top", "b"], text),
        ];
        let source = |(module, text): (&[&str], &str)| {
            (module.iter().map(ToString::to_string).collect(), text.to_owned())
        };
        circles(&files.map(source).into())
    };
    for direct in ["use super::a::A;", "use crate::top::a::*;", "fn f() { super::a::g() }"] {
        assert_eq!(with_last(direct), ["::top::a uses ::top::b", "::top::b uses ::top::a"]);
    }
    assert_eq!(with_last("use super::A;").len(), 3, "through a re-export");
    for harmless in
        ["pub(super) struct B;", "use crate::Other;", "mod tests { use crate::top::A; }"]
    {
        assert_eq!(with_last(harmless), [""; 0], "{harmless}");
    }
}
