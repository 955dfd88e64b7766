//! Timetables: real times, private arrangements, kept edits, planning again, and calendars.

use serde_json::{Value, json};

use super::{case, edit_workbook};
use crate::{Sandbox, snapshot};

const QUICK: &str = "--threads 1 --work-limit 20000";
const STUDENTS: &str = "Students (staff only)";

/// Each command with its output, but not what was read.
fn outcomes(sandbox: &Sandbox, commands: &[&str]) -> String {
    let transcript = sandbox.transcript(commands);
    let lines = transcript.lines().filter(|line| !line.starts_with("2> Read "));
    lines
        .filter(|line| !line.starts_with("  Students with"))
        .map(|line| format!("{line}\n"))
        .collect()
}

/// Each row's exam, date, room and students.
fn seats(result: &Value) -> Value {
    let row = |row: &Value| json!([row["exam"], row["date"], row["room"], row["students"]]);
    result["timetable"].as_array().unwrap_or_else(|| panic!("{result}")).iter().map(row).collect()
}

/// The values of a property in a calendar.
fn property<'a>(calendar: &'a str, name: &str) -> Vec<&'a str> {
    calendar.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(':')).collect()
}

#[test]
fn sittings_clash_by_their_real_times() {
    let overrun = case("overrun");
    overrun.write("both.csv", "exam,period\nLAW,am\nTAX,pm\n");
    snapshot!(
        outcomes(&case("no-length"), &["exams . --threads 1"])
            + &outcomes(&overrun, &["exams in --threads 1", "exams in --check both.csv"])
    );
}

#[test]
fn rules_and_rooms_go_by_real_times() {
    // LAW ends at 12:30, and for Ann at 14:00. TAX starts at 13:30.
    let status = |table: &str, text: &str| {
        let sandbox = case("overrun");
        sandbox.write("in/enrolments.csv", "student,exam\nAnn,LAW\nBob,LAW\nCal,TAX\nDee,TAX\n");
        sandbox.write("in/rules.csv", "exam,rule,value\nLAW,in period,am\nTAX,in period,pm\n");
        sandbox.write("in/rooms.csv", "room,seats,unavailable\n");
        sandbox.append(&format!("in/{table}.csv"), text);
        sandbox.append("in/rooms.csv", if table == "rooms" { "" } else { "Hall,9,\n" });
        let with_extra_time = sandbox.run("exams in").status.code();
        sandbox.write("in/students.csv", "student,extra time\nAnn,25%\n");
        [with_extra_time, sandbox.run("exams in").status.code()].map(Option::unwrap)
    };
    for rule in ["LAW,apart,TAX\n", "LAW,before,TAX\n", "TAX,alone,\n"] {
        assert_eq!(status("rules", rule), [1, 0], "{rule}");
    }
    assert_eq!(status("rooms", "Hall,2,\n"), [1, 0]);
    assert_eq!(status("rooms", "Hall,3,\n"), [0, 0]);
    assert_eq!(status("rooms", "Hall,9,pm\nGym,9,am\n"), [1, 0]);
}

#[test]
fn short_exams_fit_periods_that_overlap() {
    let sandbox = case("no-length");
    sandbox.write(
        "periods.csv",
        "period,date,start,minutes\nA,2027-05-17,09:00,180\nB,2027-05-17,11:00,180\n",
    );
    sandbox.replace("exams.csv", "ENG,180", "ENG,120");
    let result = sandbox.json("exams .");
    assert_eq!([&result["status"], &result["timetable"][0]["exam"]], ["optimal", "ENG"]);
    assert_eq!(result["timetable"][0]["end"], "11:00");
}

#[test]
fn no_reason_names_a_student_or_a_group() {
    let files = ["t.html", "t.json", "t.txt", "t.csv", "t.xlsx", "t.ics"];
    let job = format!("exams in --threads 1 -o {}", files.join(" -o "));
    let mut reasons = String::new();
    for (table, old, new) in [
        ("rules", "Mon am", "Mon am"),
        ("rooms", "B12,1", "B12,0"),
        ("rooms", ",Mon am", ",Mon am;Mon pm;Tue am"),
        ("rules", "LAW,in period,Mon am", "LAW,together,TAX"),
        ("enrolments", "Ann Lee,TAX", "Ann Lée,TAX"),
    ] {
        let sandbox = case("leak");
        sandbox.replace(&format!("in/{table}.csv"), old, new);
        let transcript = sandbox.transcript(&[&job]);
        for text in files.map(|file| sandbox.unpacked(file)).iter().chain([&transcript]) {
            assert!(!text.contains("Ann L") && !text.contains("epilepsy"), "{text}");
        }
        assert!(!sandbox.read("t.html").contains("B12") && !sandbox.read("t.ics").contains("B12"));
        reasons += transcript.split_once('\n').unwrap().1.split_once("An invalid").unwrap().0;
    }
    snapshot!(reasons);
}

#[test]
fn one_run_writes_for_students_and_for_staff() {
    let sandbox = case("leak");
    sandbox.write("in/rules.csv", "exam,rule,value\n");
    sandbox.append("in/exams.csv", "ART,60\n");
    sandbox.append("in/enrolments.csv", "\nCal,ART\n");
    let public = ["t.html", "t.ics", "t.csv", "t.json", "t.txt", "t.xlsx"];
    let staff = ["s.html", "s.zip", "s.csv", "s.json", "s.txt", "s.xlsx"];
    let outputs =
        format!("-o {} --staff-output {}", public.join(" -o "), staff.join(" --staff-output "));
    let result = sandbox.json(&format!("exams in {QUICK} {outputs}"));
    let stamp = result["stamp"].as_str().unwrap();
    for file in public.iter().chain(&staff) {
        let text = sandbox.unpacked(file);
        assert!(text.contains(stamp), "{file}");
        assert!(!text.contains("Ann Lee") || staff.contains(file), "{file}");
    }
    assert!(
        sandbox.read("s.csv").contains("B12,1,Ann Lee") && sandbox.read("s.html").contains("B12")
    );
    // Ann sits TAX by herself. It looks the same as ART, which Cal sits in the Hall.
    let page = sandbox.read("t.html");
    let rooms =
        page.split("<div class=\"rooms\">").skip(1).map(|rest| rest.split_once('<').unwrap().0);
    let mut rooms = Vec::from_iter(rooms);
    rooms.sort_unstable();
    let own = "See your own timetable for the room";
    assert_eq!(rooms, ["Hall", own, own]);
    assert!(
        !page.contains("B12") && !page.contains("<table") && !sandbox.read("t.ics").contains("B12")
    );

    assert_eq!(sandbox.json("exams in --check s.xlsx")["stamp"], stamp);
    sandbox.replace("in/exams.csv", "ART,60", "ART,90");
    assert_ne!(sandbox.json("exams in --check t.csv")["stamp"].as_str().unwrap(), stamp);
}

#[test]
fn planning_again_keeps_students_in_their_rooms() {
    let sandbox = case("from-reseats");
    let mut transcript = outcomes(
        &sandbox,
        &[
            "exams in --from old.csv --with-students --format csv",
            "exams in --from old.csv -o plain.csv --staff-output new.csv",
            "exams in --check plain.csv --staff-output lost.csv",
        ],
    );
    sandbox.write("in/rooms.csv", "room,seats\nHall,2\nGym,4\n");
    sandbox.write("nameless.csv", "exam,period,room,seats\nLAW,Tue pm,Hall,3\nLAW,Tue pm,Gym,2\n");
    transcript += &outcomes(
        &sandbox,
        &["exams in --from new.csv --with-students", "exams in --from nameless.csv"],
    );
    snapshot!(transcript);
}

#[test]
fn planning_again_keeps_dates_and_times() {
    let sandbox = case("from-redated");
    let transcript = outcomes(&sandbox, &["exams in --from old.csv --threads 1 -o new.csv"]);
    let moves = sandbox.json("exams in --from old.csv --threads 1")["moves"].to_string();
    sandbox.replace("new.csv", "LAW,P3", "LAW,P2");
    let half_edit = outcomes(&sandbox, &["exams in --from new.csv"]);
    snapshot!(format!("{transcript}{moves}\n\n{half_edit}"));
}

#[test]
fn a_session_that_starts_later_each_day_keeps_its_shape() {
    let sandbox = Sandbox::new();
    let first = sandbox.json(&format!("exams school {QUICK} --with-students -o old.csv"));
    sandbox.replace("school/periods.csv", "09:00", "09:30");
    sandbox.replace("school/exams.csv", "Computing,90", "Computing,75");
    let second =
        sandbox.json(&format!("exams school {QUICK} --with-students --from old.csv --seed 5"));
    assert_eq!(seats(&second), seats(&first));
    let is_noticed = |row: &&Value| row["start"] == "09:00" || row["exam"] == "COMP";
    let exams = |rows: Vec<&Value>| {
        std::collections::BTreeSet::from_iter(rows.iter().map(|row| row["exam"].to_string()))
    };
    assert_eq!(
        exams(second["moves"].as_array().unwrap().iter().collect()),
        exams(first["timetable"].as_array().unwrap().iter().filter(is_noticed).collect())
    );
}

#[test]
fn edited_names_are_taken_or_refused() {
    let sandbox = case("check-names");
    sandbox.stdout("exams in --check ed.csv --with-students -o new.csv");
    assert!(
        sandbox.read("new.csv").contains("Hall,2,Bea; Cal,")
            && sandbox.read("new.csv").contains("Gym,1,Abe,")
    );
    let edited = sandbox.read("ed.csv");
    let mut transcript = String::new();
    for (old, new) in
        [("1,Abe", "1,Abe; Cal"), ("1,Abe", "1,Cal"), ("1,Abe", "1,Zed"), ("2027-05-17", "17 Mai")]
    {
        sandbox.write("bad.csv", edited.replace(old, new));
        transcript += &outcomes(&sandbox, &["exams in --check bad.csv"]);
    }
    sandbox.write("in/rooms.csv", "room,seats,group\nHall,2,\nGym,2,quiet\n");
    sandbox.write("in/students.csv", "student,group\nCal,quiet\n");
    snapshot!(transcript + &outcomes(&sandbox, &["exams in --check ed.csv"]));
}

#[test]
fn sheets_with_no_seal_must_agree() {
    let sandbox = case("workbook-edit");
    let refusal = outcomes(&sandbox, &["exams in --check ed.xlsx"]);
    let room = |ignored: &str| {
        let output = sandbox
            .command("exams in --check ed.xlsx --format json")
            .args(["--ignore", ignored])
            .output();
        serde_json::from_slice::<Value>(&output.unwrap().stdout).unwrap()["timetable"][0]["room"]
            .clone()
    };
    assert_eq!([room("By room"), room("By period")], ["Hall", "Gym"]);
    snapshot!(refusal);
}

#[test]
fn an_edit_to_any_sheet_is_taken() {
    let sandbox = case("check-names");
    sandbox.append("in/rooms.csv", "Lab,5\n");
    sandbox.stdout("exams in --check ed.csv --staff-output saved.xlsx");
    let taken = |edits: &[(&str, u32, &str, &str)]| {
        edit_workbook(&sandbox, "saved.xlsx", "edited.xlsx", edits);
        let [checked, planned] = ["--check", "--from"].map(|option| {
            seats(&sandbox.json(&format!("exams in {option} edited.xlsx --with-students")))
        });
        assert_eq!(checked, planned);
        checked
    };
    let with = |date: &str, many: [&str; 2], room: &str, one: &str| {
        json!([["LAW", date, "Hall", many], ["LAW", date, room, [one]]])
    };
    let in_lab = with("2027-05-17", ["Bea", "Cal"], "Lab", "Abe");
    assert_eq!(taken(&[("By period", 2, "Room", "Lab")]), in_lab);
    assert_eq!(taken(&[("By room", 2, "Room", "Lab")]), in_lab);
    assert_eq!(taken(&[(STUDENTS, 1, "Room", "Lab")]), in_lab);
    assert_eq!(taken(&[("By period", 2, "Room", "Lab"), ("By room", 2, "Room", "Lab")]), in_lab);
    let swap = [(STUDENTS, 1, "Room", "Hall"), (STUDENTS, 2, "Room", "Gym")];
    assert_eq!(taken(&swap), with("2027-05-17", ["Abe", "Cal"], "Gym", "Bea"));
    let tuesday = [1, 2]
        .map(|row| [("By period", row, "Period", "Tue am"), ("By period", row, "Date", "18/5/27")]);
    assert_eq!(taken(tuesday.as_flattened()), with("2027-05-18", ["Bea", "Cal"], "Gym", "Abe"));
}

#[test]
fn an_edit_that_cannot_be_taken_is_refused() {
    let sandbox = case("check-names");
    sandbox.append("in/rooms.csv", "Lab,5\n");
    sandbox.write("in/exams.csv", "exam,title,minutes\nLAW,Law,90\n");
    sandbox.stdout("exams in --check ed.csv --staff-output saved.xlsx");
    let refusal = |edits: &[(&str, u32, &str, &str)]| {
        edit_workbook(&sandbox, "saved.xlsx", "edited.xlsx", edits);
        outcomes(&sandbox, &["exams in --check edited.xlsx"])
    };
    snapshot!(
        [
            refusal(&[("By period", 1, "Minutes", "120"), ("By period", 2, "Title", "Tort")]),
            refusal(&[("By room", 1, "Capacity", "9")]),
            refusal(&[("By room", 1, "Start", "14:00")]),
            refusal(&[(STUDENTS, 1, "End", "11:00")]),
            refusal(&[(STUDENTS, 1, "Student", "Bea")]),
            refusal(&[("By period", 2, "Room", "Lab"), ("By room", 1, "Room", "Lab")]),
            refusal(&[("Summary", 1, "Summary", "LAW is on Tuesday")]),
        ]
        .concat()
    );
}

#[test]
fn a_calendar_updates_its_events() {
    let sandbox = case("calendar");
    sandbox.write(
        "old/settings.csv",
        "setting,value\ntime zone,Europe/Dublin\ntitle,Summer (draft 2)\n",
    );
    sandbox.write("new/settings.csv", "setting,value\ntitle,Summer: final\n");
    sandbox.append("old/enrolments.csv", "b,ART\n");
    sandbox.write("first.csv", "exam,period\nENG,p1\nART,p2\n");
    sandbox.stdout("exams old --check first.csv -o old.ics --staff-output old.csv");
    sandbox.stdout(
        "exams new --from old.csv --time-zone america/new_york -o new.ics --staff-output new.zip",
    );
    let [old, new, own] = ["old.ics", "new.ics", "new.zip"].map(|file| sandbox.unpacked(file));
    assert_eq!(property(&old, "UID"), property(&new, "UID"));
    let sequence = |calendar| property(calendar, "SEQUENCE")[0].parse::<i32>().unwrap();
    assert!(sequence(&old) < sequence(&new));
    assert_eq!(property(&old, "DTSTART")[0], "20270517T080000Z");
    assert_eq!(property(&new, "DTSTART")[0], "20270518T130000Z");
    for calendar in [&new, &own] {
        assert_eq!(property(calendar, "SUMMARY"), ["ENG", "Cancelled: ART"]);
        assert_eq!(property(calendar, "STATUS"), ["CANCELLED"]);
    }
    assert!(property(&own, "UID").iter().all(|uid| !new.contains(uid)));

    sandbox.write("new/settings.csv", "setting,value\ntitle,Summer resits\n");
    sandbox.stdout("exams new -o resits.ics");
    assert!(!old.contains(property(&sandbox.read("resits.ics"), "UID")[0]));
    sandbox.write("new/settings.csv", "setting,value\ntime zone,Dublin\n");
    assert!(
        sandbox
            .transcript(&["exams new"])
            .contains("settings.csv:2:2: value \"Dublin\" is not a time zone")
    );
}

#[test]
fn every_system_can_unpack_the_personal_calendars() {
    let sandbox = case("zip-names");
    sandbox.append("s/enrolments.csv", "com¹,X\n../a,X\na/b,X\nA:B,X\n");
    sandbox.stdout("exams s --with-students -o p.zip");
    let file = std::fs::File::open(sandbox.0.path().join("p.zip")).unwrap();
    let mut archive = zip::ZipArchive::new(file).unwrap();
    archive.extract(sandbox.0.path()).unwrap();
    let files = std::fs::read_dir(sandbox.0.path().join("for-staff-only")).unwrap();
    let mut names =
        Vec::from_iter(files.map(|file| file.unwrap().file_name().into_string().unwrap()));
    names.sort();
    let long = "漢".repeat(33) + ".ics";
    assert_eq!(names, ["A_B.ics", "Con_.ics", "___a.ics", "a_b (2).ics", "com1_.ics", &long]);
    assert_eq!(property(&sandbox.read("for-staff-only/a_b (2).ics"), "NAME"), ["Exams of a/b"]);
}

#[test]
fn staff_outputs_are_guarded_like_the_others() {
    let sandbox = Sandbox::new();
    let job = format!("exams school {QUICK} --staff-output");
    assert!(
        sandbox
            .transcript(&[&format!("{job} school/students.xlsx")])
            .contains("the next run would take it")
    );
    assert!(sandbox.transcript(&[&format!("{job} a.csv -o a.csv")]).contains("the same file"));
    sandbox.stdout(&format!("{job} a.csv"));
    let result = sandbox.read("a.csv");
    assert!(
        sandbox
            .transcript(&["exams missing --staff-output a.csv"])
            .contains("a.csv was not written")
    );
    sandbox.append("school/rules.csv", "ENG,together,BIO\n");
    sandbox.run(&format!("{job} a.csv"));
    assert_eq!(sandbox.read("a.old.csv"), result);
}

#[test]
fn planning_again_takes_another_period_if_nothing_limits_them() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "student,exam\n1,A\n1,B\n2,B\n2,C\n3,A\n3,C\n");
    sandbox.write("old.csv", "exam,period\nA,1\nB,2\nC,1\n");
    let result = sandbox.json("exams in.csv --from old.csv");
    assert_eq!([&result["periods"], &json!(result["moves"].as_array().unwrap().len())], [3, 1]);
    assert_eq!(sandbox.json("exams in.csv --from old.csv --periods 2")["status"], "infeasible");
}

#[test]
fn no_solution_file_holds_a_timetable_that_is_not_valid() {
    let sandbox = Sandbox::new();
    sandbox.stdout("exams tiny.stu --periods 5 -o t.sol");
    let solution = sandbox.read("t.sol");
    let transcript = sandbox.transcript(&["exams tiny.stu --periods 1 -o t.sol"]);
    assert!(transcript.contains("t.sol was not written") && sandbox.read("t.sol") == solution);
}

#[test]
fn what_was_read_names_no_student() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.0.path().join("in")).unwrap();
    for student in ["Ann Lee", "Bob Roy"] {
        sandbox.write(&format!("in/{student}.csv"), "exam,term\nLAW,1\nTAX,1\n");
    }
    sandbox.write("ticks.csv", "exam,Ann Lee,Bob Roy\nLAW,x,x\nTAX,x,\n");
    for input in ["in --column student=#sheet", "ticks.csv"] {
        let transcript = sandbox.transcript(&[&format!("exams {input} --format json")]);
        assert!(transcript.contains("2 students") && !transcript.contains("Ann"), "{transcript}");
    }
}

#[test]
fn periods_with_dates_alone_keep_their_place_in_the_day() {
    let sandbox = case("from-redated");
    sandbox.write(
        "in/periods.csv",
        "period,date\n1,2027-05-18\n2,2027-05-18\n3,2027-05-19\n4,2027-05-19\n",
    );
    sandbox.write("old.csv", "exam,period,date\nLAW,2,2027-05-19\nTAX,1,2027-05-19\n");
    let kept = sandbox.json("exams in --from old.csv");
    assert_eq!([&kept["moves"], &kept["timetable"][1]["exam"]], [&json!([]), &json!("LAW")]);
    sandbox.write("in/rules.csv", "exam,rule,value\nLAW,in period,3\nTAX,in period,4\n");
    assert_eq!(sandbox.json("exams in --from old.csv")["moves"].as_array().unwrap().len(), 2);
}
