//! The Gantt charts as one picture, and as one self-contained page.

use std::io::{self, Write};

use maud::{DOCTYPE, Html, html};

use super::Presentation;
use super::gantt::{Gantt, LANE, Row};

const STYLE: Html = Html::from_already_escaped_const(include_str!("gantt.css"));
/// The labels on the axis, at the least zoom.
const TICKS: i64 = 14;
/// Each doubles the width.
const ZOOMS: u32 = 7;
const LABEL_WIDTH: usize = 230;
const PLOT_WIDTH: usize = 1150;
const MAX_LABEL: usize = 26;
const KEY: [(&str, &str); 6] = [
    ("critical", "Critical chain"),
    ("late", "Late"),
    ("setup", "Setup"),
    ("breaks", "Break"),
    ("due", "Due"),
    ("deadline", "Deadline"),
];

fn key() -> Html {
    html! { @for ((kind, words), x) in KEY.into_iter().zip((2..).step_by(115)) {
        @match kind {
            "due" | "deadline" => line class=(kind) x1=(x + 12) x2=(x + 12) y1="2" y2="18" {},
            "critical" | "late" => g class=(kind) fill="#fff" { svg x=(x) y="3" width="20" height="14" { rect.edge width="20" height="14" {} } },
            _ => rect class=(kind) x=(x) y="3" width="20" height="14" {},
        }
        text x=(x + 26) y="14" { (words) }
    } }
}

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Control characters would make the picture invalid XML.
fn write_markup(markup: Html, mut out: impl Write) -> io::Result<()> {
    out.write_all(
        markup.into_string().replace(|c: char| c.is_control() && c != '\n', " ").as_bytes(),
    )
}

impl Presentation<'_> {
    fn charts(gantt: &Gantt) -> impl Iterator<Item = (&'static str, Vec<Row>)> {
        let charts = [("By resource", gantt.by_resource()), ("By job", gantt.by_job())];
        charts.into_iter().filter(|chart| !chart.1.is_empty())
    }

    pub fn write_picture(&self, out: impl Write) -> io::Result<()> {
        let gantt = Gantt::new(self, PLOT_WIDTH as f64);
        let findings = self.findings();
        let width = LABEL_WIDTH + PLOT_WIDTH + 20;
        let mut y = 10;
        let mut next = |height: usize| {
            y += height;
            y - height
        };
        let body = html! {
            @for line in &findings { text x="10" y=(next(18) + 13) { (shortened(line, 190)) } }
            svg x="8" y=(next(LANE + 6) + 6) { (key()) }
            @for (title, rows) in Self::charts(&gantt) {
                @let top = next(LANE + 14) + 14;
                @let depth = LANE + rows.iter().map(|row| row.height).sum::<usize>();
                text.title x="10" y=(top + 15) { (title) }
                svg x=(LABEL_WIDTH) y=(top) width=(PLOT_WIDTH) height=(depth) { (gantt.ruler(TICKS, depth)) }
                @for row in rows {
                    @let y = next(row.height);
                    line.tick x1="10" x2=(LABEL_WIDTH + PLOT_WIDTH) y1=(y) y2=(y) {}
                    text x="10" y=(y + 17) { (shortened(&row.label, MAX_LABEL)) }
                    text.when x=(LABEL_WIDTH - 6) y=(y + 17) text-anchor="end" { (row.detail) }
                    svg x=(LABEL_WIDTH) y=(y) width=(PLOT_WIDTH) height=(row.height) { (row.strip) }
                }
            }
        };
        let height = next(0) + 10;
        let picture = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } {
                style { (STYLE) }
                rect width="100%" height="100%" fill="#fff" {}
                (gantt.definitions()) (body)
            }
        };
        write_markup(picture, out)
    }

    pub fn write_page(&self, out: impl Write) -> io::Result<()> {
        let gantt = Gantt::new(self, (PLOT_WIDTH << ZOOMS) as f64);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "Schedule" }
                    style { (STYLE) (Html::from_already_escaped_const(include_str!("page.css"))) }
                }
                body {
                    h1 { "Schedule" }
                    ul { @for line in self.findings() { li { (line) } } }
                    svg width="0" height="0" aria-hidden="true" style="position:absolute" {
                        (gantt.definitions())
                        defs { g #grid {} }
                    }
                    nav {
                        label { "Zoom " input #zoom type="range" min="0" max=(ZOOMS) value="0"; }
                        input #find type="search" placeholder="Find a task or job" aria-label="Find a task or job";
                        svg width="700" height="20" { (key()) }
                    }
                    @for (title, rows) in Self::charts(&gantt) {
                        div.chart { table {
                            thead { tr { th { h2 { (title) } } td { svg height=(LANE) {
                                @for zoom in 0..=ZOOMS { g.ruler.shown[zoom == 0] { (gantt.ruler(TICKS << zoom, LANE)) } }
                            } } } }
                            @for row in rows { tr {
                                th title=(row.label) { small { (row.detail) } (row.label) }
                                td { svg height=(row.height) { use href="#grid" {} (row.strip) } }
                            } }
                        } }
                    }
                    div #tip hidden {}
                    script { (Html::from_already_escaped_const(include_str!("page.js"))) }
                }
            }
        };
        write_markup(page, out)
    }
}
