//! Reads the source, to keep dependencies pointing one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The front ends know the solver only as any other program does, and nothing of the command.
const FORBIDDEN: [&str; 9] = [
    "crate::engine",
    "crate::harness",
    "crate::literal",
    "crate::model",
    "crate::presolve",
    "crate::propagators",
    "crate::relaxation",
    "crate::search",
    "clap",
];

/// A module's names, from the crate's root.
type Module = Vec<String>;

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| rust_files(&entry.unwrap().path())).collect()
    } else {
        Vec::from_iter(path.extension().is_some_and(|own| own == "rs").then(|| path.to_owned()))
    }
}

fn module_of(file: &Path) -> Module {
    let path = file.with_extension("");
    let names = path.iter().skip(1).map(|name| name.to_string_lossy().into_owned());
    names.filter(|name| name != "mod").collect()
}

/// Every path in some code, outside comments. `a::{b, c}` gives `a::b` and `a::c`.
fn paths(code: &str) -> Vec<String> {
    let code = Vec::from_iter(code.lines().map(|line| line.split("//").next().unwrap())).join(" ");
    let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    let mut paths = vec![];
    let mut prefixes: Vec<String> = vec![];
    for piece in code.split_inclusive(|c| !is_in_path(c)) {
        let word = piece.trim_end_matches(|c| !is_in_path(c));
        let path = format!("{}{word}", prefixes.last().map_or("", String::as_str));
        if piece.ends_with("::{") {
            prefixes.push(path);
            continue;
        }
        if !word.is_empty() {
            paths.push(path);
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

/// From the crate's root, if the path starts with `crate` or `super`.
fn resolve(path: &str, from: &Module) -> Option<Module> {
    let names = Vec::from_iter(path.split("::").map(str::to_owned));
    let supers = names.iter().take_while(|name| *name == "super").count();
    if supers > 0 {
        return Some([&from[..from.len().checked_sub(supers)?], &names[supers..]].concat());
    }
    let rest = names.strip_prefix(&["crate".to_owned()])?;
    // The root exports each front end.
    let is_front_end = Path::new("src/apps").join(rest.first()?).is_dir();
    Some([Vec::from_iter(is_front_end.then(|| "apps".to_owned())), rest.to_vec()].concat())
}

fn forbidden_paths(code: &str, module: &Module) -> Vec<String> {
    let is_forbidden = |path: &String| {
        let full =
            resolve(path, module).map_or(path.clone(), |own| format!("crate::{}", own.join("::")));
        FORBIDDEN.iter().any(|name| format!("{full}::").starts_with(&format!("{name}::")))
    };
    paths(code).into_iter().filter(is_forbidden).collect()
}

#[test]
fn front_ends_use_only_the_public_solver() {
    let sample = "use crate::{io, engine::Lit}; // crate::model\n#[derive(clap::Args)] super::super::search::go()";
    let found = forbidden_paths(sample, &module_of(Path::new("src/apps/limits.rs")));
    assert_eq!(found, ["crate::engine::Lit", "clap::Args", "super::super::search::go"]);

    for file in ["src/apps", "src/io"].into_iter().flat_map(|folder| rust_files(folder.as_ref())) {
        let found = forbidden_paths(&fs::read_to_string(&file).unwrap(), &module_of(&file));
        assert!(found.is_empty(), "{} names {found:?}", file.display());
    }
}

/// For each module, the siblings that it or anything in it names. Tests may name anything.
fn sibling_imports(files: &[PathBuf]) -> BTreeMap<Module, BTreeSet<Module>> {
    let modules = BTreeSet::from_iter(files.iter().map(|file| module_of(file)));
    let mut imports: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for file in files.iter().filter(|file| !file.ends_with("tests.rs")) {
        let from = module_of(file);
        let text = fs::read_to_string(file).unwrap();
        let code = text.split("\nmod tests {").next().unwrap().split("\n#[test]").next().unwrap();
        for to in paths(code).iter().filter_map(|path| resolve(path, &from)) {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            if let (Some(own), Some(sibling)) = (from.get(..=shared), to.get(..=shared))
                && modules.contains(sibling)
            {
                imports.entry(own.to_vec()).or_default().insert(sibling.to_vec());
            }
        }
    }
    imports
}

#[test]
fn siblings_do_not_import_each_other_in_a_circle() {
    let mut imports = sibling_imports(&rust_files("src".as_ref()));
    assert!(imports.len() > 50, "the imports were not found");
    // A module that imports nothing that is left, or that nothing left imports, is in no circle.
    loop {
        let before = imports.clone();
        imports.retain(|module, own| {
            own.retain(|other| before.contains_key(other));
            !own.is_empty() && before.values().any(|others| others.contains(module))
        });
        if imports == before {
            break;
        }
    }
    let lines = imports.iter().map(|(module, others)| {
        let others = Vec::from_iter(others.iter().map(|other| other[other.len() - 1].as_str()));
        format!("{} imports {}\n", module.join("::"), others.join(", "))
    });
    assert!(imports.is_empty(), "these are in circles:\n{}", String::from_iter(lines));
}
