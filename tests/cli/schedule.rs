use crate::{Sandbox, snapshot};

/// A job shop too hard to be proved during a test.
pub fn hard_shop() -> String {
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

const SMALLEST: &str = "task,duration,needs,after
Cut,3,Saw,
Drill,2,Drill A | Drill B; Fitter,Cut
Assemble,4,Fitter,Cut; Drill
";

#[test]
fn solves_planners_tables() {
    let sandbox = Sandbox::new();
    sandbox.write("small.csv", SMALLEST);
    sandbox.write(
        "hours.csv",
        "Task,Duration (hours),Needs,Due (hours)\nA,1.5,Oven,2\nB,45m,Oven,1\n",
    );
    sandbox.write("full.csv", "task,duration,needs,deadline,optional,priority\nA,3,M,5,yes,low\nB,3,M,5,yes,high\nC,2,M,5,,\n");
    snapshot!(sandbox.transcript(&[
        "schedule small.csv --threads 1",
        "schedule small.csv --threads 1 --format json",
        "schedule hours.csv --threads 1 --minimise late,flow --format csv",
        "schedule full.csv --threads 1",
        "schedule workshop --threads 1 --minimise tardiness,setup",
        "schedule building --threads 1 --format csv",
    ]));
}

#[test]
fn every_output_of_a_plan_can_be_checked() {
    let sandbox = Sandbox::new();
    for sample in ["workshop", "building"] {
        let solved = sandbox.json(&format!("schedule {sample} -o plan.csv -o plan.xlsx"));
        for plan in ["plan.csv", "plan.xlsx"] {
            let checked = sandbox.json(&format!("schedule {sample} --check {plan}"));
            assert_eq!(checked["schedule"], solved["schedule"]);
        }
    }
}

#[test]
fn judges_plans_by_every_rule() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.0.path().join("p")).unwrap();
    sandbox.write(
        "p/tasks.csv",
        "task,duration,needs,after,family,release,deadline,pin,pause,optional
A,2,M,,red,1,,,,\nB,2,M,A +1..2,blue,,6,,,\nC,3,N,,,,,0,no,\nD,1,N,,,,,,,yes\nE,1,N,D,,,,,,yes\n",
    );
    sandbox.write("p/downtime.csv", "resource,from,to\nN,4,6\n");
    sandbox.write("p/setups.csv", "from,to,time\nred,blue,1\n");
    sandbox.write("a.csv", "task,start,end,resource\nA,0,2,M\nB,2,4,M\nC,2,7,N\nE,4,7,N\n");
    sandbox.write("b.csv", "task,start,end,resource\nA,1,3,M\nB,6,8,M\nC,0,3,N\nD,,,\n");
    snapshot!(sandbox.transcript(&["schedule p --check a.csv", "schedule p --check b.csv"]));
}

#[test]
fn replans_around_a_breakdown() {
    let sandbox = Sandbox::new();
    sandbox.stdout("schedule workshop --threads 1 -o plan.csv");
    let same = sandbox.json("schedule workshop --from plan.csv --now 2027-03-02T10:00");
    assert_eq!(same["schedule"], sandbox.json("schedule workshop --check plan.csv")["schedule"]);
    sandbox.edit(
        "workshop/downtime.csv",
        "Welder 1,",
        "Booth,2027-03-03 08:00,2027-03-03 12:00,Fan\nWelder 1,",
    );
    sandbox.edit("workshop/tasks.csv", "Rack,Cut,", "Rush,Cut,1h,Saw,,,,2027-03-02,,,,\nRack,Cut,");
    snapshot!(
        sandbox
            .transcript(&["schedule workshop --threads 1 --from plan.csv --now 2027-03-02T10:00"])
    );
}

#[test]
fn explains_impossible_plans() {
    let sandbox = Sandbox::new();
    sandbox.edit("workshop/downtime.csv", "Drill A,", "Saw,2027-03-01,2027-03-04,Repair\nDrill A,");
    sandbox.write("pins.csv", "task,duration,needs,pin\nA,3,M,0\nB,3,M,2\nC,1,M,\n");
    sandbox.write("long.csv", "task,duration,needs,pause\nBake,9h,Oven,no\nCool,1h,,\n");
    sandbox.edit("building/tasks.csv", "2027-04-21 08:00", "2027-04-25 08:00");
    snapshot!(sandbox.transcript(&[
        "schedule workshop --threads 1",
        "schedule pins.csv --threads 1 --format json",
        "schedule long.csv --threads 1 --start 2027-03-01 --hours daily;8-16",
        "schedule building --threads 1",
    ]));
}

#[test]
fn bad_tables_name_their_place() {
    let sandbox = Sandbox::new();
    let cases = [
        ("cycle", "Saw,", "Saw,Assemble"),
        ("unknown", "Cut; Drill", "Cut; Dril"),
        ("demand", "4,Fitter", "4,Fitter*2"),
        ("twice", "Assemble", "cut"),
        ("unit", "Cut,3", "Cut,3h"),
        ("decimal", "Cut,3", "Cut,2.5"),
        ("empty", "Cut,3", "Cut,"),
        ("comma", "Drill B; Fitter", "Drill B, Fitter"),
        ("quoted", "Saw", "\"Saw, Fitter\""),
        ("wait", "Cut; Drill", "Cut +5..2"),
        ("kind", "Cut; Drill", "Cut FF+1..2"),
    ];
    cases.iter().for_each(|(name, old, new)| {
        sandbox.write(&format!("{name}.csv"), SMALLEST.replace(old, new))
    });
    sandbox.write("start.csv", "task,duration,due\nA,1h,2024-03-01\n");
    sandbox.write("order.csv", "task,duration,release\nA,1h,03/04/2027\n");
    sandbox.edit("workshop/tasks.csv", "welding*2", "weldng*2");
    sandbox.edit("building/settings.csv", "08:00-16:00", "8-4");
    let inputs =
        cases.iter().map(|case| case.0).chain(["start", "order"]).map(|name| format!("{name}.csv"));
    let commands = Vec::from_iter(
        inputs
            .chain(["workshop".into(), "building".into()])
            .map(|input| format!("schedule {input}")),
    );
    snapshot!(sandbox.transcript(&Vec::from_iter(commands.iter().map(String::as_str))));
}

#[test]
fn a_name_is_one_however_it_is_stored() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "task,duration,needs\nA,2,Scie à bois\nB,3,scie a\u{300}  bois\n");
    assert_eq!(sandbox.json("schedule t.csv")["objective"], 5);
}

#[test]
fn names_stay_text() {
    let sandbox = Sandbox::new();
    sandbox
        .write("odd.csv", "task,duration,needs,job\n=1+1,2,<script>x</script>,</title><b>\u{1}&\n");
    sandbox.stdout("schedule odd.csv -o plan.csv -o plan.html -o plan.svg");
    assert!(sandbox.read("plan.csv").contains("\n'=1+1,"));
    assert_eq!(sandbox.json("schedule odd.csv --check plan.csv")["status"], "feasible");
    for markup in [sandbox.read("plan.html"), sandbox.read("plan.svg")] {
        assert!(
            markup.contains("&lt;script&gt;x")
                && !["<script>x", "<b>", "\u{1}"].iter().any(|raw| markup.contains(raw))
        );
    }
}
