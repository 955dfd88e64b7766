use std::io::{Cursor, Read};

use calamine::Reader;

use crate::{Sandbox, snapshot};

const QUICK: &str = "--threads 1 --work-limit 200000";
/// For tests in which any valid timetable will do.
const ROUGH: &str = "--threads 1 --work-limit 5000";

impl Sandbox {
    pub(crate) fn append(&self, name: &str, rows: &str) {
        self.write(name, self.read(name) + rows);
    }

    pub(crate) fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old));
        self.write(name, self.read(name).replace(old, new));
    }

    /// The text of a file, or of every member of a ZIP file such as a workbook.
    pub(crate) fn unpacked(&self, name: &str) -> String {
        let bytes = std::fs::read(self.0.path().join(name)).unwrap();
        let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(&bytes)) else {
            return self.read(name);
        };
        let mut text = String::new();
        (0..archive.len())
            .for_each(|member| drop(archive.by_index(member).unwrap().read_to_string(&mut text)));
        text
    }
}

#[test]
fn plans_the_school() {
    let sandbox = Sandbox::new();
    let commands = [
        format!("exams school {QUICK} -o plan.csv -o plan.ics"),
        format!("exams school/enrolments.csv --periods 12 {QUICK} --format json"),
        format!("exams school/enrolments.csv {QUICK}"),
    ];
    let transcript = sandbox.transcript(&commands.each_ref().map(String::as_str));
    let calendar = sandbox.read("plan.ics");
    let first_event = calendar
        .lines()
        .filter(|line| !line.starts_with("DTSTAMP") && !line.starts_with("SEQUENCE"))
        .take_while(|line| *line != "END:VEVENT");
    snapshot!(transcript + &sandbox.read("plan.csv") + &Vec::from_iter(first_event).join("\n"));
}

#[test]
fn says_why_it_cannot_be_done() {
    let run = |edit: &dyn Fn(&Sandbox), input: &str| {
        let sandbox = Sandbox::new();
        edit(&sandbox);
        let transcript = sandbox.transcript(&[&format!("exams {input} --threads 1")]);
        let (explanation, rest) = transcript.split_once("An invalid timetable").unwrap();
        format!("{explanation}…{}", &rest[rest.find("\n2>").or(rest.find("\n[exit")).unwrap()..])
    };
    let rules =
        |rows: &'static str| move |sandbox: &Sandbox| sandbox.append("school/rules.csv", rows);
    snapshot!(
        [
            run(&|_| {}, "school/enrolments.csv --periods 6"),
            run(&rules("MATH2,before,MATH1\n"), "school"),
            run(&rules("ENG,together,BIO\n"), "school"),
            run(&rules("ENG,in room,Gym\n"), "school"),
            run(&|sandbox| sandbox.replace("school/students.csv", "25%", "75%"), "school"),
            run(&|sandbox| sandbox.replace("school/rooms.csv", "Library,4", "Library,1"), "school"),
        ]
        .concat()
    );
}

#[test]
fn judges_and_mends_a_timetable() {
    let sandbox = Sandbox::new();
    sandbox.write("pair.csv", "student,exam\n1,A\n1,B\n2,B\n2,C\n3,D\n");
    sandbox.write("good.csv", "exam,period\nA,1\nB,2\nC,3\nD,3\n");
    sandbox.write("clash.csv", "exam,period\nA,1\nB,1\nC,3\nD,3\n");
    sandbox.write("names.csv", "exam,period\nA,1\nA,2\nBB,2\nC,9\nD,3\n");
    snapshot!(sandbox.transcript(&[
        "exams pair.csv --check good.csv",
        "exams pair.csv --check clash.csv",
        "exams pair.csv --check clash.csv --format csv",
        "exams pair.csv --check names.csv --periods 3",
        "exams pair.csv --from clash.csv --threads 1",
        "exams pair.csv --from good.csv -o good.csv",
        "exams pair.csv -o plan.ics",
        "exams pair.csv --weight spite=3",
    ]));
}

#[test]
fn bad_tables_name_their_place() {
    let edits = [
        ("rules", "before", "befor"),
        ("rules", "FREN", "FRNE"),
        ("rules", "Wed am", "Wed noon"),
        ("enrolments", "S02,ENG", "S02,ENGL"),
        ("enrolments", "S02,ENG", ",ENG"),
        ("enrolments", "student,", "studnet,"),
        ("periods", "2027-05-17", "05/06/2027"),
        ("periods", "13:30", "after lunch"),
        ("exams", "120", "2"),
        ("rooms", "Gym,12", "Hall,12"),
        ("rooms", "16", "1.600"),
        ("students", "S11,quiet", "S11,quite"),
        ("students", "25%", "1.25"),
    ];
    let error = |(table, old, new): (&str, &str, &str)| {
        let sandbox = Sandbox::new();
        sandbox.replace(&format!("school/{table}.csv"), old, new);
        let output = sandbox.run("exams school");
        assert_eq!(output.status.code(), Some(2));
        String::from_utf8(output.stderr).unwrap()
    };
    snapshot!(edits.map(error).concat());
}

#[test]
fn tables_as_people_save_them_give_the_same_timetable() {
    let sandbox = Sandbox::new();
    sandbox.replace("school/rooms.csv", "Gym", "Café");
    let plan = |input: &str| sandbox.stdout(&format!("exams {input} {ROUGH} --format csv"));
    let clean = plan("school");

    let mut workbook = rust_xlsxwriter::Workbook::new();
    for table in ["Rules", "Rooms", "Periods", "Exams", "Students", "Enrolments"] {
        let (sheet, text) = (
            workbook.add_worksheet().set_name(table).unwrap(),
            sandbox.read(&format!("school/{}.csv", table.to_lowercase())),
        );
        let records = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(text.as_bytes())
            .into_records();
        for (record, row) in records.flatten().zip(2..) {
            for (cell, column) in record.iter().zip(1..) {
                let style = rust_xlsxwriter::Format::new().set_num_format(if cell.contains(':') {
                    "h:mm"
                } else {
                    "dd/mm/yy"
                });
                match (
                    cell.replace("25%", "0.25").parse::<f64>(),
                    rust_xlsxwriter::ExcelDateTime::parse_from_str(cell),
                ) {
                    (Ok(number), _) => sheet.write(row, column, number),
                    (_, Ok(time)) if cell.starts_with(char::is_numeric) => {
                        sheet.write_with_format(row, column, time, &style)
                    }
                    _ => sheet.write(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    sandbox.write("school.xlsx", workbook.save_to_buffer().unwrap());
    assert_eq!(plan("school.xlsx"), clean);

    let enrolments = sandbox
        .read("school/enrolments.csv")
        .replace("student,exam", "Student ID,Module")
        .replace(',', ";x;");
    let utf16 = format!("\u{feff}Summer entries\r\n\r\n{enrolments}s01;x;eng\n;;\nTotal;;150\n");
    sandbox.write(
        "school/enrolments.csv",
        Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    sandbox.write(
        "school/rooms.csv",
        encoding_rs::WINDOWS_1252.encode(&sandbox.read("school/rooms.csv")).0,
    );
    for (old, new) in [
        ("2027-05-", "5/"),
        (",09:00,180", "/27,9am,3h"),
        (",13:30,120", "/27,1:30 PM,2:00"),
        ("minutes", "Duration"),
    ] {
        sandbox.replace("school/periods.csv", old, new);
    }
    for (old, new) in [("extra time", "Extra time (%)"), ("25%", "25")] {
        sandbox.replace("school/students.csv", old, new);
    }
    for (old, new) in
        [("minutes", "Length (hours)"), (",120", ",2"), (",90", ",1.5"), (",60", ",1")]
    {
        sandbox.replace("school/exams.csv", old, new);
    }
    sandbox.replace("school/rules.csv", "Wed am", "wed\u{a0}AM");
    assert_eq!(plan("school"), clean);
}

#[test]
fn names_stay_text_and_read_back() {
    let sandbox = Sandbox::new();
    for table in ["exams", "enrolments"] {
        for (old, new) in [
            ("BIO", "=SUM(A1)"),
            ("CHEM", "<b>"),
            ("PHYS", "007"),
            ("HIST", "''-1"),
            ("GEOG", "</script>"),
        ] {
            sandbox.replace(&format!("school/{table}.csv"), old, new);
        }
    }
    let solved = sandbox.json(&format!(
        "exams school {ROUGH} -o plan.csv -o plan.xlsx -o plan.html --with-students"
    ));
    for file in ["plan.csv", "plan.xlsx"] {
        assert_eq!(
            sandbox.json(&format!("exams school --check {file} --with-students"))["timetable"],
            solved["timetable"]
        );
    }
    assert!(sandbox.read("plan.csv").contains("\n'=SUM(A1),"));
    let page = sandbox.read("plan.html");
    assert!(page.contains("<b>&lt;b&gt;</b>") && page.matches("</script>").count() == 1);
    let sheet = calamine::open_workbook_auto(sandbox.0.path().join("plan.xlsx"))
        .unwrap()
        .worksheet_range("By period")
        .unwrap();
    for name in ["=SUM(A1)", "007"] {
        assert!(sheet.used_cells().any(|(.., cell)| *cell == calamine::Data::String(name.into())));
    }
}

#[test]
fn students_are_named_only_on_request() {
    let sandbox = Sandbox::new();
    sandbox.append("school/enrolments.csv", "secret-id,FREN\nsecret-id,SPAN\nsecret-id,ENG\n");
    sandbox.append("school/rules.csv", "FREN,in period,Mon am\nSPAN,in period,Mon am\n");
    let files = ["plan.csv", "plan.json", "plan.xlsx", "plan.html", "plan.txt", "plan.ics"];
    let job = format!("exams school {QUICK} -o {}", files.join(" -o "));
    let output = sandbox.run(&job);
    assert_eq!(output.status.code(), Some(1));
    for text in files
        .map(|file| sandbox.unpacked(file))
        .into_iter()
        .chain([String::from_utf8(output.stdout).unwrap()])
    {
        assert!(
            text.contains("NOT VALID") && !text.contains("secret-id") && !text.contains("S03"),
            "{text}"
        );
    }
    sandbox.run(&format!("{job} --with-students -o own.zip"));
    for text in files[..4].iter().map(|file| sandbox.unpacked(file)) {
        assert!(text.contains("secret-id") && text.contains("staff only"), "{text}");
    }
    assert_eq!(sandbox.unpacked("own.zip").matches("BEGIN:VCALENDAR").count(), 25);
}

#[test]
fn benchmark_formats() {
    let sandbox = Sandbox::new();
    sandbox.write("cut.exam", &sandbox.read("tiny.exam")[..70]);
    let transcript = sandbox.transcript(&[
        "exams tiny.stu --periods 5 --threads 1 -o toronto.sol",
        "exams tiny.stu --periods 5 --check toronto.sol --format csv",
        "exams tiny.exam --threads 1 -o itc.sol",
        "exams tiny.exam --check itc.sol --format json",
        "exams cut.exam",
    ]);
    snapshot!(transcript + &sandbox.read("toronto.sol") + &sandbox.read("itc.sol"));
}

#[test]
fn a_heading_can_make_extra_time_a_percentage() {
    let sandbox = Sandbox::new();
    sandbox.write("school/students.csv", "student,extra time (%)\nS03,55\n");
    assert!(sandbox.json("exams school")["reason"].as_str().unwrap().contains("needs 186 minutes"));
}

#[test]
fn finds_the_fewest_periods_beyond_the_clique() {
    let sandbox = Sandbox::new();
    // Five exams in a ring: no three share students pairwise, yet two periods are too few.
    sandbox.write("ring.stu", "1 2\n2 3\n3 4\n4 5\n5 1\n");
    let result = sandbox.json("exams ring.stu");
    assert_eq!([&result["periods"], &result["periods_bound"]], [3, 3]);
}

#[test]
fn a_search_for_fewer_periods_that_fails_keeps_the_best_so_far() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let student = |_| format!("{} {}\n", rng.u32(..150), rng.u32(..150));
    sandbox.write("dense.stu", (0..6000).map(student).collect::<String>());
    let result = sandbox.json("exams dense.stu --threads 1 --work-limit 1000");
    assert!(result["status"] == "feasible" && result["periods"].as_u64() < Some(22), "{result}");
}
