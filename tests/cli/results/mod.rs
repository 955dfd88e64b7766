//! Results that are right by default, edits that are kept, and outputs that give nothing away.

mod commands;
mod exams;
mod schedule;

use std::path::Path;

use calamine::{Data, Reader};

use crate::{Sandbox, copy};

fn case(name: &str) -> Sandbox {
    let sandbox = Sandbox(tempfile::tempdir().unwrap());
    copy(&Path::new("tests/cli/results/cases").join(name), sandbox.0.path());
    sandbox
}

/// Saves a workbook again as a spreadsheet would, with these cells changed: sheet, row, heading.
fn edit_workbook(sandbox: &Sandbox, from: &str, to: &str, edits: &[(&str, u32, &str, &str)]) {
    let mut old = calamine::open_workbook_auto(sandbox.0.path().join(from)).unwrap();
    let mut new = rust_xlsxwriter::Workbook::new();
    let dated = rust_xlsxwriter::Format::new().set_num_format("d/m/yy h:mm");
    for (title, cells) in old.worksheets() {
        let sheet = new.add_worksheet().set_name(&title).unwrap();
        for (row, column, cell) in cells.used_cells() {
            let (row, column) = (row as u32, column as u16);
            match cell {
                Data::DateTime(date) => sheet.write_with_format(row, column, date.as_f64(), &dated),
                _ => sheet.write(row, column, cell.to_string()),
            }
            .unwrap();
        }
        for &(_, row, heading, text) in edits.iter().filter(|edit| edit.0 == title) {
            let column = cells.headers().unwrap().iter().position(|own| own == heading).unwrap();
            sheet.write(row, column as u16, text).unwrap();
        }
    }
    sandbox.write(to, new.save_to_buffer().unwrap());
}
