//! Progress on standard error: a bar for a terminal, and lines for a file.

use std::fmt::Write;
use std::time::{Duration, Instant};

use cardlab_tournament::monitor::Monitor;
use cardlab_tournament::settings::count::grouped;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use crate::{console, signals};

/// How often a file gets a line.
const LINE_EVERY: Duration = Duration::from_secs(20);

/// The bar goes away when dropped.
pub struct Progress {
    bar: ProgressBar,
    unit: Option<&'static str>,
    has_started: bool,
    last_line: Instant,
}

/// Such as `1,000 games, 250/s`.
fn pace(done: u64, unit: &str, rate: f64) -> String {
    let rate = if rate < 10.0 { format!("{rate:.1}") } else { grouped(rate as u64) };
    format!("{} {unit}, {rate}/s", grouped(done))
}

impl Progress {
    /// It counts `unit`s, or with none shows only the time left.
    pub fn new(unit: Option<&'static str>) -> Self {
        let pace = move |state: &ProgressState, out: &mut dyn Write| {
            if let Some(unit) = unit {
                write!(out, "{}, ", pace(state.pos(), unit, state.per_sec())).ok();
            }
        };
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {pace}{eta} left")
            .expect("the template is valid")
            .with_key("pace", pace);
        let bar = ProgressBar::no_length().with_style(style);
        Self { bar, unit, has_started: false, last_line: Instant::now() }
    }

    /// What it counts.
    pub fn unit(&self) -> Option<&'static str> {
        self.unit
    }

    /// How much is done.
    pub fn done(&self) -> u64 {
        self.bar.position()
    }

    fn line(&self) -> String {
        let total = self.bar.length().unwrap_or(0).max(1);
        let mut parts =
            vec![format!("{:.0}%", (100.0 * self.done() as f64 / total as f64).floor())];
        parts.extend(self.unit.map(|unit| pace(self.done(), unit, self.bar.per_sec())));
        if self.bar.per_sec() > 0.0 {
            parts.push(format!("{} left", HumanDuration(self.bar.eta())));
        }
        parts.join(", ")
    }
}

impl Monitor for Progress {
    fn note(&mut self, note: &str) {
        self.bar.suspend(|| console::tell("note", note));
    }

    fn stage(&mut self, unit: &'static str) {
        self.bar.finish_and_clear();
        *self = Self::new(Some(unit));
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
        // This is asked even while no game ends.
        if self.last_line.elapsed() >= LINE_EVERY && self.bar.is_hidden() {
            self.last_line = Instant::now();
            console::tell("progress", &self.line());
        }
        signals::is_interrupted()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
