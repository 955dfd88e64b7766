//! Small files that stand for huge jobs.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Sandbox, snapshot};

fn open_document(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:spreadsheet><table:table table:name="tasks">{rows}</table:table></office:spreadsheet>"#
    );
    let mut archive = ZipWriter::new(Cursor::new(vec![]));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn row(repeats: [u32; 2], cells: &[&str]) -> String {
    let cell = |text: &&str| {
        let value = if text.is_empty() { "" } else { r#"office:value-type="string""# };
        format!(
            r#"<table:table-cell {value} table:number-columns-repeated="{}"><text:p>{text}</text:p></table:table-cell>"#,
            repeats[1]
        )
    };
    let cells = String::from_iter(cells.iter().map(cell));
    format!(
        r#"<table:table-row table:number-rows-repeated="{}">{cells}</table:table-row>"#,
        repeats[0]
    )
}

#[test]
fn huge_jobs_are_refused() {
    let sandbox = Sandbox::new();
    let plan = row([1, 1], &["task", "duration"]) + &row([1, 1], &["Cut", "3"]);
    // Spreadsheets end a sheet with empty cells, repeated to its edge.
    sandbox.write("padded.ods", open_document(&(plan + &row([1_000_000, 16_000], &[""]))));
    assert_eq!(sandbox.json("schedule padded.ods")["objective"], 3);
    sandbox.write("repeated.ods", open_document(&row([900_000, 100], &["x"])));

    let mut packed = open_document("");
    let directory = packed.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    packed[directory + 24..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    sandbox.write("packed.xlsx", packed);

    sandbox.write("wide.csv", format!("task,duration\n{}", ",".repeat(2 << 20)));
    sandbox.write("long.csv", format!("task,duration\n{}", "a\n".repeat(1_000_001)));
    let student =
        |first: usize| String::from_iter((0..100).map(|n| format!("{} ", (first + n) % 8000)));
    sandbox.write("dense.stu", Vec::from_iter((0..8000).map(student)).join("\n"));
    sandbox.write("wide.stu", "1 ".repeat(101));
    let uses = "constraint array_int_maximum(1, t);\n".repeat(6000);
    sandbox.write(
        "copies.fzn",
        format!("array [1..9000] of int: t = {:?};\n{uses}solve satisfy;", [1; 9000]),
    );
    snapshot!(sandbox.transcript(&[
        "schedule repeated.ods",
        "schedule packed.xlsx",
        "schedule wide.csv",
        "schedule long.csv",
        "exams dense.stu",
        "exams wide.stu",
        "solve copies.fzn",
    ]));
}
