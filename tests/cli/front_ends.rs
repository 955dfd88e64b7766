//! `csp::exams` and `csp::schedule`, as a program uses them.

use csp::Limits;
use serde_json::Value;

fn limits() -> Limits {
    Limits { work: Some(20_000), ..Limits::default() }
}

#[track_caller]
fn assert_error<T: std::fmt::Debug>(result: Result<T, impl ToString>, cause: &str) {
    let message = result.map_err(|error| error.to_string()).expect_err(cause);
    assert!(message.contains(cause), "{message}");
}

/// Without what tells of the run and not of its result.
fn result_of(json: &[u8]) -> Value {
    let mut result: Value = serde_json::from_slice(json).unwrap();
    for field in ["read", "stats"] {
        result.as_object_mut().unwrap().remove(field).unwrap();
    }
    result
}

/// Texts that have a meaning in some cell, or that break readers.
const AWKWARD: [&str; 24] = [
    "",
    " ",
    "0",
    "-1",
    "1",
    "2h",
    "1e99",
    "99999999999999999999",
    "NA",
    "none",
    "Total",
    "task",
    "A",
    "B",
    "A;B",
    "A | B",
    "A*0",
    "A=",
    "A +1h..0h",
    "#REF!",
    "2027-03-01",
    "9999-12-31 24:00",
    "09:00",
    "é\0\n",
];

/// Limits that leave a search nothing, or that make no sense.
fn extreme_limits() -> [Limits; 4] {
    let cancelled = Limits::default();
    cancelled.cancel.cancel();
    let deadline = Some(std::time::Instant::now());
    [
        cancelled,
        Limits { deadline, ..limits() },
        Limits { work: Some(0), ..limits() },
        Limits { threads: 0, seed: Some(u64::MAX), ..limits() },
    ]
}

mod exams {
    use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

    use csp::Status;
    use csp::exams::*;
    use csp::io::{Format, Topic};

    use super::*;
    use crate::Sandbox;

    const TABLES: [(&str, &str); 6] = [
        (
            "enrolments.csv",
            "student,exam\nAnn,ART\nAnn,BIO\nBob,BIO\nBob,CHE\nCat,ART\nCat,CHE\nDan,BIO\nDan,DRA",
        ),
        ("exams.csv", "exam,minutes,title\nART,120,Art\nBIO,90,\nCHE,90,\nDRA,60,"),
        (
            "periods.csv",
            "period,date,start,minutes,penalty\nMon am,2027-05-17,09:00,180,\n\
             Mon pm,2027-05-17,13:30,120,\nTue am,2027-05-18,09:00,180,\nTue pm,2027-05-18,13:30,120,3",
        ),
        (
            "rooms.csv",
            "room,seats,penalty,group,unavailable\nHall,2,,,Mon pm; Tue pm\nGym,2,1,,\nDen,1,,quiet,",
        ),
        ("students.csv", "student,group,extra time\nAnn,quiet,25%"),
        ("rules.csv", "exam,rule,value\nCHE,before,BIO\nDRA,in room,Gym\nDRA,alone,"),
    ];

    /// The same as the tables.
    fn school() -> Builder {
        let period =
            |name, date, start, minutes| Period::new(name).date(date).start(start).minutes(minutes);
        let mut builder = Session::builder();
        builder
            .enrol("Ann", ["ART", "BIO"])
            .enrol("Bob", ["BIO", "CHE"])
            .enrol("Cat", ["ART", "CHE"])
            .enrol("Dan", ["BIO", "DRA"])
            .exam(Exam::new("ART").minutes(120).title("Art"))
            .exam(Exam::new("BIO").minutes(90))
            .exam(Exam::new("CHE").minutes(90))
            .exam(Exam::new("DRA").minutes(60))
            .period(period("Mon am", "2027-05-17", "09:00", 180))
            .period(period("Mon pm", "2027-05-17", "13:30", 120))
            .period(period("Tue am", "2027-05-18", "09:00", 180))
            .period(period("Tue pm", "2027-05-18", "13:30", 120).penalty(3))
            .room(Room::new("Hall", 2).unavailable("Mon pm").unavailable("Tue pm"))
            .room(Room::new("Gym", 2).penalty(1))
            .room(Room::new("Den", 1).group("quiet"))
            .student(Student::new("Ann").group("quiet").extra_time("25%"))
            .rule("CHE", Rule::Before("BIO"))
            .rule("DRA", Rule::InRoom("Gym"))
            .rule("DRA", Rule::Alone);
        builder
    }

    fn solved(builder: &Builder) -> Outcome {
        builder.build().unwrap().solve(&limits()).unwrap()
    }

    fn written(outcome: &Outcome, format: Format, audience: Audience) -> Vec<u8> {
        let mut bytes = vec![];
        outcome.write(format, audience, &mut bytes).unwrap();
        bytes
    }

    fn period_of(outcome: &Outcome, exam: &str) -> String {
        outcome.sittings().into_iter().find(|sitting| sitting.exam == exam).unwrap().period
    }

    #[test]
    fn code_files_and_the_command_give_one_timetable() {
        let sandbox = Sandbox::of(&TABLES);
        let built = solved(&school());
        let read = Session::read(&sandbox.0).unwrap().solve(&limits()).unwrap();
        assert!(built.is_valid());
        assert_eq!(built.sittings(), read.sittings());
        let staff = |outcome, format| written(outcome, format, Audience::Staff);
        assert_eq!(staff(&built, Format::Html), staff(&read, Format::Html));
        let printed =
            sandbox.run("exams . --threads 1 --work-limit 20000 --with-students --format json");
        assert_eq!(result_of(&staff(&built, Format::Json)), result_of(&printed.stdout));
    }

    #[test]
    fn writes_each_format_and_names_students_only_for_staff() {
        let outcome = solved(&school());
        for (format, start) in [
            (Format::Html, "<!DOCTYPE"),
            (Format::Csv, "exam,period"),
            (Format::Json, "{\"status\""),
            (Format::Text, "A valid timetable"),
            (Format::Ics, "BEGIN:VCALENDAR"),
            (Format::Xlsx, "PK"),
        ] {
            let bytes = written(&outcome, format, Audience::Public);
            let text = String::from_utf8_lossy(&bytes);
            assert!(text.starts_with(start), "{format}");
            assert!(format == Format::Xlsx || !text.contains("Bob"), "{format}");
        }
        assert!(
            String::from_utf8(written(&outcome, Format::Csv, Audience::Staff))
                .unwrap()
                .contains("Bob")
        );
        assert!(written(&outcome, Format::Zip, Audience::Staff).starts_with(b"PK"));
        assert_error(outcome.write(Format::Zip, Audience::Public, vec![]), "personal calendars");
        assert_error(outcome.write(Format::Sol, Audience::Public, vec![]), "needs a Toronto");
        assert_error(
            outcome.write(Format::Svg, Audience::Public, vec![]),
            "cannot be written as svg",
        );
    }

    #[test]
    fn checks_a_saved_timetable_and_edited_rows() {
        let sandbox = Sandbox::of(&[]);
        let outcome = solved(&school());
        let path = sandbox.0.path().join("staff.xlsx");
        outcome.save(&path, Audience::Staff).unwrap();
        let mut rows = outcome.sittings();
        for checked in [school().check(&path).unwrap(), school().check_rows(&rows).unwrap()] {
            assert_eq!(checked.summary().objective, outcome.summary().objective);
            assert_eq!(
                (checked.stamp(), checked.sittings()),
                (outcome.stamp(), outcome.sittings())
            );
        }
        assert_error(school().check(&path).unwrap().save(&path, Audience::Staff), "it is an input");

        for row in rows.iter_mut().filter(|row| row.exam == "DRA") {
            row.period = period_of(&outcome, "BIO");
        }
        let clashing = school().check_rows(&rows).unwrap();
        assert_eq!(clashing.summary().status, Status::Infeasible);
        assert!(clashing.faults()[0].starts_with("BIO and DRA clash"), "{clashing:?}");
        assert_eq!(Vec::from_iter(clashing.students_affected()), ["Dan"]);

        rows.retain(|row| row.exam != "DRA");
        let partial = school().check_rows(&rows).unwrap();
        assert_eq!((partial.has_timetable(), partial.faults()), (false, vec!["DRA is missing"]));
        assert_error(partial.write(Format::Html, Audience::Public, vec![]), "no valid timetable");
    }

    #[test]
    fn any_limits_give_a_whole_timetable() {
        for limits in extreme_limits() {
            let outcome = school().build().unwrap().solve(&limits).unwrap();
            assert_eq!(outcome.sittings().iter().map(|row| row.seats).sum::<u32>(), 8);
        }
    }

    #[test]
    fn a_late_rule_moves_only_its_exam() {
        let first = solved(&school());
        let barred = period_of(&first, "DRA");
        let second = solved(
            school().rule("DRA", Rule::NotInPeriod(&barred)).start_from_rows(&first.sittings()),
        );
        let has_moved = |exam: &&str| period_of(&first, exam) != period_of(&second, exam);
        assert_eq!(
            Vec::from_iter(["ART", "BIO", "CHE", "DRA"].into_iter().filter(has_moved)),
            ["DRA"]
        );
        let mut changes = vec![];
        second.write_changes(Audience::Public, &mut changes).unwrap();
        assert!(String::from_utf8(changes).unwrap().contains("Moved to another time: 1."));
    }

    #[test]
    fn chooses_periods_reports_progress_and_explains_a_conflict() {
        let mut builder = Session::builder();
        builder.enrol("Ann", ["A", "B", "C"]).weight(Cost::BackToBack, 7);
        let cost = AtomicI64::new(0);
        let session = builder.build().unwrap();
        let outcome =
            session.solve_with(&limits(), |best| cost.store(best.cost(), Relaxed)).unwrap();
        assert_eq!((outcome.periods(), outcome.occurrences(Cost::BackToBack)), (3, 2));
        assert_eq!(cost.into_inner(), 14);

        builder.periods(5).rule("A", Rule::Before("B")).rule("B", Rule::Before("A"));
        let outcome = solved(&builder);
        assert!(!outcome.is_valid() && outcome.has_timetable());
        assert!(outcome.conflict().unwrap().starts_with("The rules on lines 1 and 2 conflict"));
    }

    #[test]
    fn names_in_code_are_taken_as_they_are() {
        let mut builder = Session::builder();
        builder
            .enrol("student", ["exam"])
            .enrol("NA", ["Law, Ethics; Art", "none"])
            .enrol("Total", ["1"]);
        let mut rows = solved(&builder).sittings();
        rows.sort_by(|a, b| a.exam.cmp(&b.exam));
        let pairs = Vec::from_iter(rows.iter().map(|row| (&*row.exam, &*row.students[0])));
        assert_eq!(
            pairs,
            [("1", "Total"), ("Law, Ethics; Art", "NA"), ("exam", "student"), ("none", "NA")]
        );
    }

    #[test]
    fn a_file_takes_choices_and_parts_from_code() {
        let sandbox =
            Sandbox::of(&[("in.csv", "student,exam,status\nS1,A,ok\nS1,B,ok\nS2,A,dropped")]);
        let mut builder = Session::builder();
        builder.read(sandbox.0.path().join("in.csv")).room(Room::new("Hall", 1));
        assert_error(builder.build(), "If this is what you mean, choose:\n  --where");
        let outcome = solved(builder.choose(Topic::Where, "status=ok"));
        assert!(outcome.is_valid());
        assert_eq!(outcome.sittings()[0].room.as_deref(), Some("Hall"));
        assert!(outcome.session().notes()[1].starts_with("Read rooms from the program: 1 row"));
    }

    #[test]
    fn bad_parts_are_errors() {
        assert_error(Session::builder().build(), "there are no enrolments");
        assert_error(Session::read("nowhere.csv"), "cannot read nowhere.csv: ");
        assert_error("Mars/Olympus".parse::<TimeZone>(), "not a time zone");
        assert_error(
            school().enrol("", ["ART"]).build(),
            "enrolments, line 9: the student is empty",
        );
        assert_error(
            school().enrol("Eve", ["ARt1"]).build(),
            "enrolments, line 9 (Eve): there is no exam \"ARt1\" (did you mean \"ART\"?)",
        );
        assert_error(school().exam(Exam::new("art")).build(), "listed twice");
        assert_error(school().period(Period::new("Wed")).build(), "for every period, or for none");
        assert_error(school().period(Period::new("Wed").date("soon")).build(), "date \"soon\"");
        assert_error(school().room(Room::new("Field", u32::MAX)).build(), "rooms, line 4 (Field)");
        assert_error(school().rule("ART", Rule::InPeriod("Fri")).build(), "there is no period");
        assert_error(school().student(Student::new("Bob").group("loud")).build(), "group \"loud\"");
        assert_error(school().weight(Cost::Split, -1).build(), "from 0 to 1000");
        assert_error(school().periods(0).build(), "from 1 to 500 periods");
        assert_error(school().choose(Topic::Dates, "ymd").build(), "must be dmy or mdy");
        assert_error(school().choose(Topic::Hours, "always").build(), "not a choice about these");
        assert_error(school().start_from_rows(&[]).check_rows(&[]), "cannot start from");
    }

    #[test]
    fn awkward_values_give_an_error_or_a_timetable() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut built = 0;
        for case in 0..600 {
            let [a, b] = [(); 2].map(|()| rng.choice(AWKWARD).unwrap());
            let number = rng.choice([0, 1, 1000, u32::MAX]).unwrap();
            let mut builder = Session::builder();
            builder.enrol("A", ["A", "B"]);
            match case % 6 {
                0 => builder.enrol(a, [b]),
                1 => builder.exam(Exam::new("A").minutes(number)).exam(Exam::new("B").title(a)),
                2 => builder.period(Period::new("A").date(a).start(b).minutes(number)),
                3 => builder.room(Room::new(a, number).unavailable(b)),
                4 => builder.student(Student::new("A").extra_time(a).group(b)),
                _ => builder.rule("A", Rule::ByPeriod(a)),
            };
            let row =
                Sitting { exam: a.into(), period: b.into(), seats: number, ..Sitting::default() };
            assert!(!builder.check_rows(&[row]).is_ok_and(|checked| checked.is_valid()));
            if let Ok(session) = builder.build() {
                let outcome = session.solve(&Limits { work: Some(10), ..limits() }).unwrap();
                assert!(written(&outcome, Format::Html, Audience::Staff).starts_with(b"<!DOCTYPE"));
                built += 1;
            }
        }
        assert!((100..500).contains(&built), "{built}");
    }
}

mod schedule {
    use csp::Status;
    use csp::io::Format;
    use csp::schedule::*;

    use super::*;
    use crate::Sandbox;

    const TABLES: [(&str, &str); 5] = [
        (
            "tasks.csv",
            "job,task,duration,needs,after,family,release,due,deadline,weight,pause,optional,priority\n\
             Gate,Cut,90m,Saw,,steel,,,,,,,\n\
             Gate,Weld,6h,welding; Fitters*2,Cut +1h,,,2027-03-01,,3,no,,\n\
             Rack,Trim,2h,Saw,,wood,2027-03-01 09:00,,2027-03-02,,,,\n\
             Sign,Paint,9h,Saw,,wood,,,2027-03-01,,,yes,2",
        ),
        (
            "resources.csv",
            "resource,capacity,hours,skills\nSaw,,,\nAnn,,,welding\nBob,,always,welding\nFitters,2,,",
        ),
        (
            "downtime.csv",
            "from,to,resource,reason\n2027-03-02 08:00,2027-03-02 09:00,Fitters,Meeting",
        ),
        ("setups.csv", "time,from,to,resource\n30m,steel,wood,Saw"),
        ("settings.csv", "setting,value\nstart,2027-03-01\nhours,Mon-Fri 08:00-16:00"),
    ];

    /// The same as the tables.
    fn workshop() -> Builder {
        let weld = Task::new("Weld").job("Gate").duration("6h").needs("welding").needs("Fitters*2");
        let wood = |name| Task::new(name).needs("Saw").family("wood");
        let mut builder = Plan::builder();
        builder
            .start("2027-03-01")
            .hours("Mon-Fri 08:00-16:00")
            .task(Task::new("Cut").job("Gate").duration("90m").needs("Saw").family("steel"))
            .task(weld.after("Cut +1h").due("2027-03-01").weight(3).unbroken())
            .task(
                wood("Trim")
                    .job("Rack")
                    .duration("2h")
                    .release("2027-03-01 09:00")
                    .deadline("2027-03-02"),
            )
            .task(
                wood("Paint")
                    .job("Sign")
                    .duration("9h")
                    .deadline("2027-03-01")
                    .optional()
                    .priority(2),
            )
            .resource(Resource::new("Saw"))
            .resource(Resource::new("Ann").skill("welding"))
            .resource(Resource::new("Bob").skill("welding").hours("always"))
            .resource(Resource::new("Fitters").capacity(2))
            .downtime(
                Downtime::new("2027-03-02 08:00", "2027-03-02 09:00")
                    .of("Fitters")
                    .reason("Meeting"),
            )
            .setup(Setup::new("30m").from("steel").to("wood").on("Saw"));
        builder
    }

    fn solved(builder: &Builder) -> Outcome {
        builder.build().unwrap().solve(&limits()).unwrap()
    }

    fn written(outcome: &Outcome, format: Format) -> Vec<u8> {
        let mut bytes = vec![];
        outcome.write(format, &mut bytes).unwrap();
        bytes
    }

    #[test]
    fn code_files_and_the_command_give_one_schedule() {
        let sandbox = Sandbox::of(&TABLES);
        let built = solved(&workshop());
        let read = Plan::read(&sandbox.0).unwrap().solve(&limits()).unwrap();
        assert_eq!((built.bookings(), built.scores()), (read.bookings(), read.scores()));
        for format in [Format::Html, Format::Svg, Format::Csv, Format::Text] {
            assert_eq!(written(&built, format), written(&read, format));
        }
        let printed = sandbox.run("schedule . --threads 1 --work-limit 20000 --format json");
        assert_eq!(result_of(&written(&built, Format::Json)), result_of(&printed.stdout));
        assert_error(built.write(Format::Ics, vec![]), "cannot be written as ics");

        assert_eq!(built.left_out(), ["Paint"]);
        let weld = &built.bookings()[1];
        assert_eq!(built.plan().date(weld.start).unwrap().to_string(), "2027-03-02 09:00:00");
        assert_eq!(built.plan().date(i64::MAX), None);
    }

    #[test]
    fn checks_a_saved_schedule_and_edited_rows() {
        let sandbox = Sandbox::of(&[]);
        let outcome = solved(&workshop());
        let path = sandbox.0.path().join("plan.xlsx");
        outcome.save(&path).unwrap();
        let mut rows = outcome.bookings();
        for checked in [workshop().check(&path).unwrap(), workshop().check_rows(&rows).unwrap()] {
            assert_eq!(checked.summary().objective, outcome.summary().objective);
            assert_eq!(checked.bookings(), rows);
        }
        rows[2].start -= 60;
        rows[2].end -= 60;
        let checked = workshop().check_rows(&rows).unwrap();
        assert!(!checked.is_valid() && checked.faults()[0].contains("Trim"), "{checked:?}");
        assert_error(checked.save(&path), "there is no schedule to write as xlsx");
        assert!(workshop().check(&path).unwrap().is_valid());
        assert_eq!(workshop().check_rows(&[]).unwrap().faults()[0], "Cut is missing");
    }

    #[test]
    fn any_limits_give_the_first_schedule() {
        for limits in extreme_limits() {
            assert_eq!(workshop().build().unwrap().solve(&limits).unwrap().bookings().len(), 3);
        }
    }

    #[test]
    fn what_has_started_stays() {
        let mut builder = Plan::builder();
        builder.task(Task::new("Long").duration(5).needs("Saw"));
        let earlier = solved(&builder).bookings();
        builder.task(Task::new("Short").duration(1).needs("Saw")).minimise([Goal::Flow]);
        let starts =
            |outcome: Outcome| Vec::from_iter(outcome.bookings().iter().map(|own| own.start));
        assert_eq!(starts(solved(&builder)), [1, 0]);
        assert_eq!(starts(solved(builder.start_from_rows(&earlier).now(2))), [0, 5]);
    }

    #[test]
    fn reports_progress_and_explains_a_conflict() {
        let mut builder = Plan::builder();
        builder.task(Task::new("Total").duration(3).needs("Saw").deadline(4));
        let mut heard = vec![];
        builder
            .build()
            .unwrap()
            .solve_with(&limits(), |score| heard.push((score.goal, score.value)))
            .unwrap();
        assert_eq!(heard, [(Goal::Makespan, 3)]);

        builder.task(Task::new("task").duration(2).needs("Saw").pin(1));
        let outcome = builder.build().unwrap().solve(&Limits::default()).unwrap();
        assert_eq!(outcome.summary().status, Status::Infeasible);
        assert!(outcome.conflict().unwrap().contains("task is pinned to 1 (line 2)"));
        assert!(outcome.bookings().is_empty() && !outcome.can_write(Format::Html));
    }

    #[test]
    fn bad_parts_are_errors() {
        let with = |task: Task| workshop().task(task).build();
        let fit = || Task::new("Fit").duration("1h");
        assert_error(Plan::builder().build(), "there are no tasks");
        assert_error(with(Task::new("").duration("1h")), "tasks, line 5: the task is empty");
        assert_error(
            with(Task::new("Fit")),
            "tasks, line 5 (Fit): the cell for \"duration\" is empty",
        );
        assert_error(with(fit().duration(-1)), "tasks, line 5 (Fit): duration");
        assert_error(with(fit().duration(3)), "needs a unit");
        assert_error(with(fit().after("Wel")), "there is no task \"Wel\" (did you mean \"Weld\"?)");
        assert_error(with(fit().after("Fit")), "wait for each other");
        assert_error(with(fit().needs("Lathe")), "there is no resource \"Lathe\"");
        assert_error(with(fit().needs("Fitters*3")), "whose capacity is 2");
        assert_error(workshop().hours("sometimes").build(), "sometimes");
        assert_error(
            workshop().downtime(Downtime::new("2027-03-05", "2027-03-01")).build(),
            "after its start",
        );
        assert_error(workshop().now("2027-03-02").build(), "needs a schedule to start from");
        assert_error(workshop().read("problems/shop.txt").build(), "a benchmark has no dates");
        assert_error(
            Plan::builder().read("problems/shop.txt").task(fit()).build(),
            "nothing can be added",
        );
    }

    #[test]
    fn awkward_values_give_an_error_or_an_outcome() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut built = 0;
        for case in 0..1200 {
            let [a, b] = [(); 2].map(|()| rng.choice(AWKWARD).unwrap());
            let task = Task::new("B").duration("1h");
            let mut builder = Plan::builder();
            builder.task(Task::new("A").duration("1h").needs("A"));
            if rng.bool() {
                builder.start("2027-03-01");
            }
            match case % 8 {
                0 => builder.task(Task::new(a).duration(b)),
                1 => builder.task(task.needs(a).after(b)),
                2 => builder.task(task.release(a).due(b)),
                3 => builder.task(task.pin(a).deadline(b).optional()),
                4 => builder.task(task.job(a).priority(b).weight(u32::MAX >> rng.u8(..32))),
                5 => builder.task(task).resource(Resource::new("A").hours(a).skill(b)),
                6 => builder.task(task).downtime(Downtime::new(a, b)),
                _ => builder.task(task.family(a)).setup(Setup::new(b).to(a)),
            };
            let start = rng.choice([i64::MIN, -1, 0, 1 << 36, i64::MAX]).unwrap();
            let row = Booking { task: "A".into(), start, end: start, resources: a.into() };
            assert!(!builder.check_rows(&[row]).is_ok_and(|checked| checked.is_valid()));
            if let Ok(plan) = builder.build() {
                let outcome = plan.solve(&Limits { work: Some(10), ..limits() }).unwrap();
                assert!(written(&outcome, Format::Json).starts_with(b"{\"status\""));
                built += 1;
            }
        }
        assert!((100..1000).contains(&built), "{built}");
    }
}
