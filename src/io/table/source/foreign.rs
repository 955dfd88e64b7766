//! Files of other tools, which are named as such with the way to get a table from them.

use std::path::Path;

use anyhow::{Result, bail};

use crate::io::input::{Source, extension};

struct Foreign {
    extensions: &'static [&'static str],
    /// Text near its start.
    mark: Option<&'static str>,
    what: &'static str,
    way_on: &'static str,
}

const FROM_PROJECT: &str = "In Microsoft Project, choose File > Save As > Excel Workbook, with \
    the fields ID, Name, Duration, Predecessors, Resource Names and Outline Level";
const AS_TASKS: &str = "Write it as a table with the columns task, duration, needs and after";
const AS_WORKBOOK: &str = "Open it, and save or export it as .xlsx or .csv";

const FOREIGN: [Foreign; 10] = [
    Foreign {
        extensions: &["mpp", "mpt", "mpx"],
        mark: None,
        what: "a Microsoft Project file",
        way_on: FROM_PROJECT,
    },
    Foreign {
        extensions: &["mspdi"],
        mark: Some("schemas.microsoft.com/project"),
        what: "Microsoft Project XML (MSPDI)",
        way_on: FROM_PROJECT,
    },
    Foreign {
        extensions: &["xer"],
        mark: Some("ERMHDR\t"),
        what: "a Primavera P6 export (XER)",
        way_on: "In P6, choose File > Export > Spreadsheet, with the columns Activity ID, \
            Activity Name, Original Duration, Predecessor Details and Resources",
    },
    Foreign {
        extensions: &["gan"],
        mark: Some("gantt-divider-location="),
        what: "a GanttProject file",
        way_on: "In GanttProject, choose Project > Export > Comma-separated",
    },
    Foreign {
        extensions: &["pod"],
        mark: None,
        what: "a ProjectLibre file",
        way_on: "In ProjectLibre, copy the table of tasks into a spreadsheet, under its headings",
    },
    Foreign {
        extensions: &["mm"],
        mark: None,
        what: "a multi-mode PSPLIB project",
        way_on: "Only single-mode projects (.sm) are read. Export it as a table with the columns \
            task, duration, needs and after, where needs can give a choice: Drill A=2 | Drill B=3",
    },
    Foreign {
        extensions: &["rcp"],
        mark: None,
        what: "a project in Patterson's format",
        way_on: AS_TASKS,
    },
    Foreign {
        extensions: &["numbers", "xlsb", "fods"],
        mark: Some("urn:schemas-microsoft-com:office:"),
        what: "a spreadsheet in a format that is not read",
        way_on: AS_WORKBOOK,
    },
    Foreign {
        extensions: &["pdf", "doc", "docx", "htm", "html"],
        mark: Some("<html"),
        what: "a document",
        way_on: "Copy its table into a spreadsheet, and save that as .xlsx or .csv",
    },
    Foreign {
        extensions: &["xml", "json"],
        mark: Some("<?xml"),
        what: "XML or JSON",
        way_on: "Export a table as .xlsx or .csv from the program that made it",
    },
];

fn refuse(name: &str, foreign: Option<&Foreign>) -> Result<()> {
    match foreign {
        Some(Foreign { what, way_on, .. }) => bail!("{name} is {what}, not a table. {way_on}."),
        None => Ok(()),
    }
}

/// By its extension. XML is left to `refuse_text`, which can tell whose it is.
pub fn refuse_path(path: &Path) -> Result<()> {
    let extension = extension(path);
    if extension == "xml" || path.is_dir() {
        return Ok(());
    }
    let foreign = FOREIGN.iter().find(|foreign| foreign.extensions.contains(&extension.as_str()));
    refuse(&path.display().to_string(), foreign)
}

/// By its first lines, whatever it is called.
pub fn refuse_text(source: &Source) -> Result<()> {
    const START_BYTES: usize = 2000;
    let start = source.text[..source.text.floor_char_boundary(START_BYTES)].trim_start();
    let is_marked =
        |mark: &str| start.starts_with(mark) || start.starts_with('<') && start.contains(mark);
    refuse(&source.name, FOREIGN.iter().find(|foreign| foreign.mark.is_some_and(is_marked)))
}
