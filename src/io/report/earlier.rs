//! What an earlier run left under an output's name, when this run has no result to put there.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Near its start, an output that holds no result says one of these. One that does not is
/// merely kept without need.
const MARKS_OF_NO_RESULT: [&str; 9] = [
    "NOT VALID",
    "There is no schedule",
    " keeps all of these:",
    " cannot end by ",
    "The schedule is not valid",
    "=====UNSATISFIABLE=====",
    "=====UNKNOWN=====",
    r#""status":"infeasible""#,
    r#""status":"unknown""#,
];
const BYTES_SEARCHED: u64 = 1 << 16;
/// More than a workbook has.
const MEMBERS_SEARCHED: usize = 20;

fn start_of(source: impl Read) -> io::Result<String> {
    let mut bytes = vec![];
    source.take(BYTES_SEARCHED).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A file that cannot be read may hold one.
fn may_hold_result(path: &Path) -> bool {
    let start = || -> io::Result<String> {
        match zip::ZipArchive::new(File::open(path)?) {
            Ok(mut archive) => (0..archive.len().min(MEMBERS_SEARCHED))
                .map(|member| start_of(archive.by_index(member)?))
                .collect(),
            Err(_) => start_of(File::open(path)?),
        }
    };
    let says_none =
        |text: String| text.is_empty() || MARKS_OF_NO_RESULT.iter().any(|mark| text.contains(mark));
    path.exists() && !start().is_ok_and(says_none)
}

/// Copies a result to the first free name of `plan.old.csv`, `plan.old-2.csv` and so on. The
/// reader of tables passes over a name with "old" in it.
pub(super) fn keep_result(path: &Path) -> io::Result<Option<PathBuf>> {
    if !may_hold_result(path) {
        return Ok(None);
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let name = |copy: u32| match copy {
        1 => path.with_extension(format!("old.{extension}")),
        _ => path.with_extension(format!("old-{copy}.{extension}")),
    };
    let free = (1..u32::MAX).map(name).find(|name| fs::symlink_metadata(name).is_err());
    let free = free.ok_or(io::ErrorKind::AlreadyExists)?;
    fs::hard_link(path, &free).or_else(|_| fs::copy(path, &free).map(drop))?;
    Ok(Some(free))
}
