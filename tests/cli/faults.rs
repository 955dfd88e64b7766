//! Full disks, closed pipes, unwritable outputs and signals, for every command.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::process::{Command, Stdio};

use crate::{Sandbox, interrupt};

const QUICK: [&str; 5] = [
    "queens 9 --all",
    "queens 4..9 --count",
    "exams school --work-limit 1000",
    "schedule workshop --work-limit 1000",
    "solve magic.fzn -a",
];

fn with_old_output() -> (Sandbox, usize) {
    let sandbox = Sandbox::new();
    sandbox.write("out.json", "old");
    let files = sandbox.files();
    (sandbox, files)
}

impl Sandbox {
    fn files(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

#[test]
fn a_full_disk_keeps_the_old_file() {
    for args in QUICK {
        let (sandbox, files) = with_old_output();
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {args} -o out.json");
        let mut shell = Command::new("sh");
        let output = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_csp")])
            .current_dir(&sandbox.0)
            .output()
            .unwrap();
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("cannot write out.json"),
            "{output:?}"
        );
        assert_eq!(
            (output.status.code(), sandbox.read("out.json"), sandbox.files()),
            (Some(2), "old".into(), files)
        );
    }
}

#[test]
fn a_full_standard_output_is_an_error() {
    for args in QUICK.into_iter().chain(["completions bash"]) {
        let output = Sandbox::new()
            .command(args)
            .stdout(File::create("/dev/full").unwrap())
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2), "{args}: {output:?}");
    }
}

#[test]
fn a_closed_pipe_still_writes_the_file() {
    for args in QUICK {
        let ((sandbox, _), (reader, writer)) = (with_old_output(), std::io::pipe().unwrap());
        drop(reader);
        let mut command = sandbox.command(&format!("{args} -o out.json"));
        let status = command.stdout(writer).stderr(Stdio::null()).status().unwrap();
        assert!(status.success(), "{args}");
        serde_json::from_str::<serde_json::Value>(&sandbox.read("out.json")).expect(args);
    }
}

#[test]
fn an_unwritable_output_is_refused_before_the_search() {
    for args in QUICK {
        let output = Sandbox::new().run(&format!("{args} -o missing/out.json"));
        assert_eq!((output.status.code(), output.stdout), (Some(2), vec![]), "{args}");
    }
}

#[test]
fn a_signal_leaves_a_whole_file_or_the_old_one() {
    let endless = [
        ("queens 18 --all", false),
        ("exams school --time-limit 600", true),
        ("schedule hard.txt", true),
        ("solve many.fzn -a", false),
    ];
    for ((args, is_on_stderr), signal) in
        endless.iter().flat_map(|e| ["INT", "TERM", "KILL"].map(|s| (*e, s)))
    {
        let (sandbox, _) = with_old_output();
        sandbox.write("hard.txt", crate::schedule::hard_shop());
        sandbox.write("many.fzn", "var 1..9999999999: x :: output_var;\nsolve satisfy;");
        let output =
            interrupt(sandbox.command(&format!("{args} -o out.json")), signal, is_on_stderr);
        let saved = serde_json::from_str::<serde_json::Value>(&sandbox.read("out.json"));
        match signal {
            "KILL" => assert!(saved.is_ok() || sandbox.read("out.json") == "old", "{args}"),
            _ => assert!(output.status.success() && saved.unwrap()["status"].is_string(), "{args}"),
        }
    }
}
