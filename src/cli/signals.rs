//! Ctrl-C and its kin.

use std::time::{Duration, Instant};

use super::Exit;
use csp::Limits;

/// One keypress or `timeout` can deliver a signal twice within this time.
const ECHO: Duration = Duration::from_secs(1);

/// From here on, a signal stops the search instead of the program. A second one ends it.
pub fn stop_on_signal(limits: &Limits) {
    let cancel = limits.cancel.clone();
    let mut first: Option<Instant> = None;
    // Without a handler a signal ends the program, which loses nothing that was saved before.
    let _ = on_signal(move || {
        cancel.cancel();
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(Exit::NoAnswer as i32);
        }
    });
}

#[cfg(not(unix))]
use ctrlc::set_handler as on_signal;

/// A signal that is ignored stays so, as `nohup` and a shell's `&` expect.
#[cfg(unix)]
fn on_signal(mut handle: impl FnMut() + Send + 'static) -> std::io::Result<()> {
    let heeded = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
    let heeded = heeded.into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| handle())).map(drop)
}

#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
