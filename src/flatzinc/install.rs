//! What MiniZinc needs to use this program: a configuration, and a library of constraints.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use serde_json::json;

/// Each file follows a line `%% name`.
const LIBRARY: &str = include_str!("library.mzn");

/// Where MiniZinc looks for a user's solvers.
pub fn usual_folder() -> Result<PathBuf> {
    let (variable, folder) =
        if cfg!(windows) { ("APPDATA", "MiniZinc") } else { ("HOME", ".minizinc") };
    let home =
        std::env::var_os(variable).with_context(|| format!("{variable} is not set: give --dir"))?;
    Ok(Path::new(&home).join(folder).join("solvers"))
}

fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(text.as_bytes()).and_then(|()| file.commit())
}

/// Returns the path of the configuration.
pub fn install(folder: &Path) -> Result<PathBuf> {
    let (library, path) = (folder.join("csp"), folder.join("csp.msc"));
    let program = std::env::current_exe().context("cannot find this program")?;
    let configuration = json!({
        "id": "org.csp.csp",
        "name": "csp",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "executable": [program.to_string_lossy(), "solve"],
        "mznlib": "csp",
        "tags": ["cp", "lcg", "int"],
        "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t", "-v"],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    let write = || -> std::io::Result<()> {
        fs::create_dir_all(&library)?;
        for (name, text) in LIBRARY.split("\n%% ").skip(1).filter_map(|file| file.split_once('\n'))
        {
            replace(&library.join(name), text)?;
        }
        replace(&path, &format!("{configuration:#}\n"))
    };
    write().with_context(|| format!("cannot write in {}", folder.display()))?;
    Ok(path)
}
