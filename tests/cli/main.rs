//! Runs the real binary, and keeps its whole output as snapshots.

mod docs;
mod exams;
mod faults;
mod flatzinc;
mod front_ends;
mod layers;
mod library;
mod limits;
mod long_counts;
mod queens;
mod reading;
mod results;
mod schedule;
mod setup;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder with a copy of `problems/`, in which commands run.
struct Sandbox(TempDir);

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        let names = fs::read_dir(from).unwrap().map(|entry| entry.unwrap().file_name());
        names.for_each(|name| copy(&from.join(&name), &to.join(&name)));
    } else {
        fs::copy(from, to).unwrap();
    }
}

impl Sandbox {
    fn new() -> Self {
        let sandbox = Sandbox(TempDir::new().unwrap());
        copy(Path::new("problems"), sandbox.0.path());
        sandbox
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_csp"));
        command.args(args.split_whitespace()).current_dir(&self.0);
        command
    }

    fn run(&self, args: &str) -> Output {
        self.command(args).output().unwrap()
    }

    /// The standard output of a command that succeeds.
    fn stdout(&self, args: &str) -> String {
        let output = self.run(args);
        assert!(output.status.success(), "csp {args}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, args: &str) -> Value {
        serde_json::from_slice(&self.run(&format!("{args} --format json")).stdout).unwrap()
    }

    /// Each of the files is a name, and then lines.
    fn of(files: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    /// Quotes count as in a shell.
    fn shell(&self, args: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_csp"));
        command.args(shlex::split(args).unwrap()).current_dir(&self.0).output().unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, args: &str, cause: &str) {
        let output = self.shell(args);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "csp {args}: {message}");
        assert!(message.contains(cause), "csp {args}: {message}");
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{old}");
        self.write(name, self.read(name).replacen(old, new, 1));
    }

    /// Each command with its output and exit status.
    fn transcript(&self, commands: &[&str]) -> String {
        let entry = |args: &&str| {
            let output = self.run(args);
            let [out, err] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
            let err: String = err.lines().map(|line| format!("2> {line}\n")).collect();
            format!("$ csp {args}\n{out}{err}[exit {}]\n\n", output.status.code().unwrap())
        };
        commands.iter().map(entry).collect()
    }
}

/// A snapshot without the timings, or the progress lines that come by the clock.
macro_rules! snapshot {
    ($text:expr) => {
        insta::with_settings!({
            omit_expression => true,
            filters => vec![
                (r"2> +\d+\.\d+ s  [a-z]+ \d+.*\n", ""),
                (r#"(seconds"?: ?)[0-9.e-]+"#, "${1}[time]"),
                (r" *\d+\.\d+ s\b", " [time]"),
                (r"Time=[0-9.e-]+", "Time=[time]"),
            ],
        }, { insta::assert_snapshot!($text) })
    };
}
use snapshot;

/// Sends a signal once the command has begun its search, as its standard error or output shows.
#[cfg(unix)]
fn interrupt(mut command: Command, signal: &str, is_on_stderr: bool) -> Output {
    use std::io::Read;
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;
    // A shell's `&` and `nohup` make the tests ignore these, and the command would do the same.
    let heed_signals = || {
        for signal in [libc::SIGINT, libc::SIGHUP] {
            // SAFETY: the default action needs no handler.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        Ok(())
    };
    // SAFETY: `signal` may be called between fork and exec.
    unsafe { command.pre_exec(heed_signals) };
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut first = [0];
    if is_on_stderr {
        let stderr = child.stderr.as_mut().unwrap();
        stderr.read_exact(&mut first).unwrap();
        // The lines that say what was read come before the search.
        while first == *b"R" {
            while first != *b"\n" {
                stderr.read_exact(&mut first).unwrap();
            }
            stderr.read_exact(&mut first).unwrap();
        }
    } else {
        child.stdout.as_mut().unwrap().read_exact(&mut first).unwrap();
    }
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let mut output = child.wait_with_output().unwrap();
    if is_on_stderr { &mut output.stderr } else { &mut output.stdout }.insert(0, first[0]);
    output
}

#[test]
fn help() {
    snapshot!(Sandbox::new().transcript(&[
        "--help",
        "--version",
        "queens -h",
        "exams -h",
        "schedule -h",
        "solve -h",
        "minizinc install -h",
        "starter -h",
        "completions -h",
    ]));
}
