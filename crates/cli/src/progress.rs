//! The progress bar, and Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use cardlab_tournament::{Monitor, grouped};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::console;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Lets Ctrl-C, and a scheduler's SIGTERM, stop a command in good order. A second one ends it
/// soon in any case, for a bot that never returns.
pub(crate) fn catch_interrupts() {
    let handler = || {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::thread::sleep(Duration::from_secs(2));
            std::process::exit(130);
        }
    };
    // It fails only if the program has a handler of its own, which then stays.
    ctrlc::set_handler(handler).ok();
}

pub(crate) fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// A bar on standard error, if that is a terminal. It goes away when dropped.
pub struct Progress {
    bar: ProgressBar,
    has_started: bool,
}

impl Progress {
    /// A bar that counts `unit`s, or with none shows only the time left.
    pub fn new(unit: Option<&'static str>) -> Self {
        let rate = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let rate = if state.per_sec() < 10.0 {
                format!("{:.1}", state.per_sec())
            } else {
                grouped(state.per_sec() as u64)
            };
            write!(out, "{} {}, {rate}/s,", grouped(state.pos()), unit.unwrap_or_default()).ok();
        };
        let template = if unit.is_some() {
            "{wide_bar} {percent:>3}% {rate} {eta} left"
        } else {
            "{wide_bar} {percent:>3}% {eta} left"
        };
        let style = ProgressStyle::with_template(template)
            .expect("the template is valid")
            .with_key("rate", rate);
        Self { bar: ProgressBar::no_length().with_style(style), has_started: false }
    }
}

impl Monitor for Progress {
    fn note(&mut self, note: &str) {
        self.bar.suspend(|| console::tell("note", note));
    }

    fn progress(&mut self, done: u64, total: u64) {
        self.bar.set_length(total);
        self.bar.set_position(done);
        // Games from before a resume must not count towards the rate.
        if !std::mem::replace(&mut self.has_started, true) {
            self.bar.reset_eta();
        }
    }

    fn is_interrupted(&mut self) -> bool {
        is_interrupted()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
