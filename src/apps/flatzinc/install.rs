//! What MiniZinc needs to use this program: a configuration, and a library of constraints.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use crate::io::Error;
use crate::io::OutputFile;

/// Each file follows a line `%% name`.
const LIBRARY: &str = include_str!("library.mzn");

fn replace(path: &Path, text: &str) -> Result<()> {
    let mut file = OutputFile::create(path)?;
    file.write_all(text.as_bytes())?;
    Ok(file.commit()?)
}

/// Each name and text, whatever line ends the library was checked out with.
fn files_of(library: &str) -> impl Iterator<Item = (&str, &str)> {
    let files = library.split("\n%% ").skip(1).filter_map(|file| file.split_once('\n'));
    files.map(|(name, text)| (name.trim_end(), text))
}

/// Writes what MiniZinc needs to use `program`, the `csp` command, as a solver: a configuration,
/// whose path it returns, and a library of constraints.
pub fn install(folder: &Path, program: &Path) -> Result<PathBuf, Error> {
    let library = folder.join("csp");
    let path = folder.join("csp.msc");
    let configuration = json!({
        "id": "org.csp.csp",
        "name": "csp",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        // MiniZinc's Python package takes only a path here, so the command is implied.
        "executable": program.to_string_lossy(),
        "mznlib": "csp",
        "tags": ["cp", "lcg", "int"],
        "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t", "-v"],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    let write = || -> Result<()> {
        fs::create_dir_all(&library)?;
        for (name, text) in files_of(LIBRARY) {
            replace(&library.join(name), text)?;
        }
        replace(&path, &format!("{configuration:#}\n"))
    };
    write().with_context(|| format!("cannot write in {}", folder.display()))?;
    Ok(path)
}

#[test]
fn names_do_not_depend_on_line_ends() {
    let names = |library| Vec::from_iter(files_of(library).map(|file| file.0));
    let converted = LIBRARY.replace('\n', "\r\n");
    assert_eq!(names(&converted), names(LIBRARY));
    assert!(names(LIBRARY).contains(&"redefinitions.mzn"));
}
