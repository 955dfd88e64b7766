//! What every command does with signals and with its outputs.

use std::fs;
use std::path::PathBuf;

use crate::{Sandbox, snapshot};

const QUICK: &str = "--threads 1 --work-limit 1000";

impl Sandbox {
    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The exit status, and what was said about files.
    fn remarks(&self, args: &str) -> String {
        let transcript = self.transcript(&[args]);
        let words = ["$ csp", "[exit", "2> error", "2> The earlier", "was not written"];
        let lines = transcript.lines().filter(|line| words.iter().any(|word| line.contains(word)));
        lines.map(|line| format!("{line}\n")).collect()
    }
}

#[cfg(unix)]
#[test]
fn an_ignored_signal_stays_ignored() {
    for signal in ["HUP", "INT"] {
        // The solutions fill the pipe, so the search cannot end before the signal comes.
        let script = format!("trap '' {signal}; exec \"$0\" queens 12 --all --format list");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_csp")]);
        let output = crate::interrupt(shell, signal, false);
        assert_eq!(String::from_utf8(output.stderr).unwrap(), "");
        assert_eq!(String::from_utf8(output.stdout).unwrap().lines().count(), 14_200);
    }
}

#[cfg(unix)]
#[test]
fn a_link_leads_to_its_target_even_before_that_is_there() {
    use std::os::unix::fs::symlink;
    for args in [
        "queens 6",
        "exams school --work-limit 1000",
        "schedule workshop --work-limit 1000",
        "solve magic.fzn",
    ] {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.at("out")).unwrap();
        symlink("out/next.json", sandbox.at("link.json")).unwrap();
        symlink("real.json", sandbox.at("out/next.json")).unwrap();
        sandbox.stdout(&format!("{args} -o link.json -o plain.json"));
        assert!(sandbox.at("link.json").is_symlink() && sandbox.at("out/next.json").is_symlink());
        let mode = |name| fs::metadata(sandbox.at(name)).unwrap().permissions();
        assert_eq!(mode("out/real.json"), mode("plain.json"));
        assert_eq!(sandbox.read("out/real.json"), sandbox.read("plain.json"));
    }
    let sandbox = Sandbox::new();
    let links = [
        ("loop.csv", "loop.csv"),
        ("school/rooms.csv", "input.csv"),
        ("workshop/holidays.csv", "table.csv"),
        ("plan.csv", "twin.csv"),
    ];
    links.iter().for_each(|(target, link)| symlink(target, sandbox.at(link)).unwrap());
    for (args, cause) in [
        ("exams school -o loop.csv", "cannot write loop.csv"),
        ("exams school -o input.csv", "it is an input"),
        ("schedule workshop -o table.csv", "the next run would take it"),
        ("schedule workshop -o plan.csv -o twin.csv", "the same file"),
    ] {
        assert!(sandbox.remarks(args).contains(cause), "{args}");
    }
}

#[test]
fn an_earlier_result_is_neither_lost_nor_left_in_silence() {
    let sandbox = Sandbox::new();
    sandbox.write("none.fzn", "var 1..1: x;\nconstraint int_ne(x, 1);\nsolve satisfy;");
    sandbox.write("late.csv", "task,duration,deadline\nA,5,3\n");
    let enrolments = format!("exams school/enrolments.csv {QUICK} --periods");
    let runs = [
        ("schedule workshop", "schedule late.csv", &["a.txt", "a.json", "a.csv"][..]),
        ("schedule workshop", "schedule missing.csv", &["b.txt"]),
        (&format!("{enrolments} 12"), &format!("{enrolments} 6"), &["c.csv", "c.xlsx", "c.html"]),
        ("queens 6", "queens 3", &["d.txt"]),
        ("queens 6 --count", "queens 20 --count --time-limit 0", &["e.txt"]),
        ("solve magic.fzn", "solve none.fzn", &["f.txt"]),
    ];
    let mut remarks = String::new();
    for (good, bad, files) in runs {
        let outputs = files.join(" -o ");
        sandbox.stdout(&format!("{good} -o {outputs}"));
        let bytes = |name: &str| fs::read(sandbox.at(name)).ok();
        let results = Vec::from_iter(files.iter().map(|name| bytes(name)));
        // The second failure must not take the first for a result.
        (0..2).for_each(|_| remarks += &sandbox.remarks(&format!("{bad} -o {outputs}")));
        for (name, result) in files.iter().zip(results) {
            assert_eq!(bytes(&name.replace('.', ".old.")).or(bytes(name)), result, "{name}");
        }
    }
    assert!(sandbox.read("a.txt").starts_with("A cannot end by 3"));
    snapshot!(remarks.replace("(os error 2)", "").replace("No such file or directory ", "…"));
}

#[test]
fn no_output_becomes_the_next_input() {
    let sandbox = Sandbox::new();
    let refused = [
        ("schedule workshop", "workshop/holidays.csv"),
        ("schedule workshop", "workshop/tasks.xlsx"),
        ("schedule workshop", "workshop/../workshop/Task_Table.txt"),
        ("schedule workshop", "workshop/holidays-2027.csv"),
        ("exams school", "school/venues.xlsx"),
        ("exams school", "school/settings.csv"),
        ("exams school", "school/arrangements.csv"),
    ];
    for (job, path) in refused {
        let remarks = sandbox.remarks(&format!("{job} -o {path}"));
        assert!(remarks.contains("the next run would take it") && !sandbox.at(path).exists());
    }
    for job in ["schedule workshop", "exams school"] {
        let folder = job.split_once(' ').unwrap().1;
        let first =
            sandbox.json(&format!("{job} {QUICK} -o {folder}/plan.csv -o {folder}/rooms.html"));
        assert_eq!(sandbox.json(&format!("{job} {QUICK}"))["read"], first["read"]);
    }
}

#[test]
fn a_workbook_with_too_many_rows_is_refused_before_the_search() {
    let sandbox = Sandbox::new();
    let student = String::from_iter((0..100).map(|exam| format!("{exam} "))) + "\n";
    sandbox.write("large.stu", student.repeat(10_500));
    let output = sandbox.run("exams large.stu --with-students -o staff.xlsx");
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        message.starts_with("error: staff.xlsx would need a row for each of 1050000"),
        "{message}"
    );
}

#[test]
fn the_solver_is_a_plain_path_that_takes_minizincs_flags() {
    let sandbox = Sandbox::new();
    sandbox.stdout("minizinc install --dir solvers");
    let solver: serde_json::Value = serde_json::from_str(&sandbox.read("solvers/csp.msc")).unwrap();
    assert!(PathBuf::from(solver["executable"].as_str().unwrap()).is_file());
    for args in ["magic.fzn", "-a -r 3 magic.fzn"] {
        assert_eq!(sandbox.stdout(args), sandbox.stdout(&format!("solve {args}")));
    }
}

#[test]
fn a_table_headed_exams_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "Students,Exams\nS1,ART\nS1,BIO\n");
    let result = sandbox.json("exams in.csv");
    assert_eq!(result["read"]["enrolments"]["columns"]["exam"], "Exams");
    assert_eq!(result["periods"], 2);
}

#[test]
fn a_result_that_was_not_proved_is_kept_too() {
    let sandbox = Sandbox::of(&[("pins.csv", "task,duration,needs,pin\nA,3,M,0\nB,3,M,2")]);
    sandbox.write("hard.txt", crate::schedule::hard_shop());
    let summary = sandbox.stdout("schedule hard.txt --time-limit 0 -o plan.txt");
    assert!(summary.contains("No schedule has less than"));
    assert_eq!(sandbox.run("schedule pins.csv -o plan.txt").status.code(), Some(1));
    assert_eq!(sandbox.read("plan.old.txt"), summary);
}
