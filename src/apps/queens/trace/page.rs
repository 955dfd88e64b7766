//! One self-contained page that plays a search at all three strengths.

use std::io::Write;

use anyhow::Result;
use serde_json::{Map, json};

use super::Trace;
use crate::queens::method::Method;
use crate::queens::picture::CROWN;
use crate::queens::run::Run;

pub fn write_page(run: &Run, wanted: u64, mut out: impl Write) -> Result<()> {
    let mut traces = Map::new();
    for method in [Method::Backtrack, Method::Forward, Method::Propagate] {
        let trace = Trace::record(&Run { method, ..*run }, wanted)?;
        let mut steps = trace.events();
        for (event, step) in steps.iter_mut().zip(&trace.steps) {
            event["words"] = trace.words(step).into();
            event["marks"] = str::from_utf8(&step.marks)?.into();
        }
        traces.insert(
            method.name().to_owned(),
            json!({ "start": str::from_utf8(&trace.start)?, "steps": steps, "cut": trace.is_cut }),
        );
    }
    // No text of the user's reaches the page, so nothing in the data needs escaping.
    let data =
        json!({ "n": run.board.n, "method": run.method.name(), "crown": CROWN, "traces": traces });
    let script = format!("const data = {data};\n{}", include_str!("page.js"));
    Ok(out.write_all(include_str!("page.html").replace("/* script */", &script).as_bytes())?)
}
