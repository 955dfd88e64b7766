use crate::{Sandbox, snapshot};

/// A job shop too hard to be proved during a test.
fn hard_shop() -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut job = || {
        let mut route: Vec<usize> = (0..20).collect();
        rng.shuffle(&mut route);
        route.iter().map(|machine| format!("{machine} {} ", rng.u32(1..100))).collect::<String>()
            + "\n"
    };
    (0..25).fold("25 20\n".to_owned(), |text, _| text + &job())
}

#[test]
fn solves_the_samples() {
    snapshot!(Sandbox::new().transcript(&[
        "schedule shop.txt --threads 1",
        "schedule flexible.fjs --threads 1",
        "schedule project.sm --threads 1",
        "schedule flexible.fjs --threads 1 --format csv",
        "schedule project.sm --threads 1 --format json",
    ]));
}

#[test]
fn judges_schedules() {
    let sandbox = Sandbox::new();
    sandbox.write("two.txt", "2 2\n0 3 1 2\n1 4 0 1\n");
    let plan = "task,start,end,resource\nJ1.1,0,3,M0\nJ1.2,4,6,M1\nJ2.1,0,4,M1\nJ2.2,4,5,M0\n";
    sandbox.write("good.csv", plan);
    sandbox.write(
        "excel.csv",
        format!(
            "\u{feff}Plan;;\r\n\r\n{}",
            plan.to_uppercase().replace(',', ";").replace('\n', "\r\n")
        ),
    );
    sandbox.write("early.csv", plan.replace("J1.2,4,6", "J1.2,2,4"));
    sandbox.write(
        "names.csv",
        plan.replace("J1.1,0,3", "J1.1,0,2").replace("J2.1", "J21").replace("5,M0", "5,M1"),
    );
    sandbox.write("words.csv", plan.replace("4,6", "soon,6"));
    snapshot!(sandbox.transcript(&[
        "schedule two.txt --check good.csv",
        "schedule two.txt --check excel.csv",
        "schedule two.txt --check early.csv",
        "schedule two.txt --check early.csv --format json",
        "schedule two.txt --check names.csv",
        "schedule two.txt --check words.csv",
    ]));
}

#[test]
fn bad_input_names_its_place() {
    let sandbox = Sandbox::new();
    let project = sandbox.read("project.sm");
    sandbox.write("cut.txt", "3 2\n0 3 1 2\n1 4");
    sandbox.write("short.txt", "3 2\n0 3 1 2\n");
    sandbox.write("machine.txt", "1 2\n0 3 2 2\n");
    sandbox.write("word.fjs", "1 2\n1 1 1 three\n");
    sandbox.write("huge.txt", "99999999999 99999999999\n");
    sandbox.write("empty.txt", "");
    sandbox.write("cut.sm", &project[..project.find("RESOURCEAVAIL").unwrap()]);
    sandbox.write("cycle.sm", project.replace("9        1          1          10", "9 1 1 2"));
    sandbox.write("greedy.sm", project.replace("    4    3\n", "    3    3\n"));
    snapshot!(sandbox.transcript(&[
        "schedule cut.txt",
        "schedule short.txt",
        "schedule machine.txt",
        "schedule word.fjs",
        "schedule huge.txt",
        "schedule empty.txt",
        "schedule cut.sm",
        "schedule cycle.sm",
        "schedule greedy.sm",
        "schedule shop.txt -o shop.txt",
    ]));
}

#[test]
fn its_own_schedules_pass_the_check() {
    let sandbox = Sandbox::new();
    for sample in ["shop.txt", "flexible.fjs", "project.sm"] {
        let solved = sandbox.json(&format!("schedule {sample} -o plan.csv"));
        let checked = sandbox.json(&format!("schedule {sample} --check plan.csv"));
        assert_eq!(
            (&checked["status"], &checked["objective"]),
            (&"feasible".into(), &solved["objective"])
        );
    }
}

#[test]
fn a_work_limit_gives_the_same_schedule_every_time() {
    let sandbox = Sandbox::new();
    sandbox.write("hard.txt", hard_shop());
    let plan = |seed| {
        sandbox.stdout(&format!(
            "schedule hard.txt --threads 1 --work-limit 5000 --format csv --seed {seed}"
        ))
    };
    assert_eq!(plan(1), plan(1));
    assert_ne!(plan(1), plan(2));
}

#[cfg(unix)]
#[test]
fn a_signal_still_writes_the_best_schedule() {
    for signal in ["INT", "TERM"] {
        let sandbox = Sandbox::new();
        sandbox.write("hard.txt", hard_shop());
        let output =
            crate::interrupt(sandbox.command("schedule hard.txt -o plan.csv"), signal, true);
        assert!(
            output.status.success()
                && String::from_utf8_lossy(&output.stderr).contains("interrupt")
        );
        assert_eq!(sandbox.json("schedule hard.txt --check plan.csv")["status"], "feasible");
    }
}
