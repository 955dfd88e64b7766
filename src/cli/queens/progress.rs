//! The progress bar of a long count, which only a terminal shows.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

/// A count that ends sooner than this shows no bar.
const DELAY: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(200);
const STEPS: f64 = 10_000.0;

/// Runs `count`, handing it a function to call with the fraction done.
pub fn show<T>(count: impl FnOnce(&(dyn Fn(f64) + Sync)) -> T) -> T {
    if !io::stderr().is_terminal() {
        return count(&|_| {});
    }
    let style = ProgressStyle::with_template("{wide_bar} {msg}").expect("the template is valid");
    let (bar, started) = (ProgressBar::new(STEPS as u64).with_style(style), Instant::now());
    let next_draw = Mutex::new(DELAY);
    let result = count(&|fraction| {
        let elapsed = started.elapsed();
        let Some(mut next_draw) = next_draw.try_lock().ok().filter(|next| elapsed >= **next) else {
            return;
        };
        *next_draw = elapsed + REDRAW;
        // The bar's own estimate needs whole steps, and on a large board one takes days.
        if let Ok(left) =
            Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 / fraction - 1.0))
        {
            let decimals = (-fraction.log10()).ceil().max(1.0) as usize;
            bar.set_position((fraction * STEPS) as u64);
            bar.set_message(format!(
                "{:.decimals$}%, about {} left",
                100.0 * fraction,
                HumanDuration(left)
            ));
        }
    });
    bar.finish_and_clear();
    result
}
