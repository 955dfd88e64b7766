//! How every command reports the progress of a search, on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use csp::Limits;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::output::note;

/// Between the lines of a search that improves all the time.
const LINE_INTERVAL: Duration = Duration::from_secs(3);
/// A job that ends sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(500);
const BAR_INTERVAL: Duration = Duration::from_millis(200);
const BAR_STEPS: f64 = 10_000.0;

/// Any thread may report.
pub struct Progress {
    started: Instant,
    /// When the last paced report was made, counted from `started`.
    last_report: Mutex<Option<Duration>>,
}

impl Progress {
    /// Times count from the start of the run.
    pub fn new(limits: &Limits) -> Self {
        Progress::since(limits.started)
    }

    fn since(started: Instant) -> Self {
        Progress { started, last_report: Mutex::new(None) }
    }

    /// Prints a line, after the time so far.
    pub fn line(&self, message: impl Display) {
        note(format_args!("{:7.2} s  {message}", self.started.elapsed().as_secs_f64()));
    }

    /// Prints a line at the first call, and then every few seconds. `message` is told whether it
    /// is the first, and runs only when a line is due.
    pub fn occasional_line(&self, message: impl FnOnce(bool) -> String) {
        self.at_most_every(LINE_INTERVAL, |is_first| self.line(message(is_first)));
    }

    fn at_most_every(&self, interval: Duration, report: impl FnOnce(bool)) {
        // If another thread is reporting, nothing is due.
        let Ok(mut last_report) = self.last_report.try_lock() else { return };
        let now = self.started.elapsed();
        if last_report.is_none_or(|last| now >= last + interval) {
            report(last_report.replace(now).is_none());
        }
    }

    /// Runs `job` under a bar, if there is a terminal. `job` gets a function to call with the
    /// fraction done.
    pub fn bar<T>(job: impl FnOnce(&(dyn Fn(f64) + Sync)) -> T) -> T {
        if !io::stderr().is_terminal() {
            return job(&|_| {});
        }
        let style =
            ProgressStyle::with_template("{wide_bar} {msg}").expect("the template is valid");
        let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style);
        let progress = Progress::since(Instant::now());
        let result = job(&|fraction| {
            let elapsed = progress.started.elapsed();
            if elapsed >= BAR_DELAY {
                progress.at_most_every(BAR_INTERVAL, |_| draw(&bar, fraction, elapsed));
            }
        });
        bar.finish_and_clear();
        result
    }
}

fn draw(bar: &ProgressBar, fraction: f64, elapsed: Duration) {
    // The bar's own estimate needs whole steps, and in a long count one takes days.
    let seconds_left = elapsed.as_secs_f64() * (1.0 / fraction - 1.0);
    if let Ok(left) = Duration::try_from_secs_f64(seconds_left) {
        let decimals = (-fraction.log10()).ceil().max(1.0) as usize;
        let percent = 100.0 * fraction;
        bar.set_position((fraction * BAR_STEPS) as u64);
        bar.set_message(format!("{percent:.decimals$}%, about {} left", HumanDuration(left)));
    }
}
