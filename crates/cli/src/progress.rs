//! Progress on standard error: a bar for a terminal, and lines for a file.

use std::fmt::Write;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cardlab_tournament::monitor::Monitor;
use cardlab_tournament::settings::count::grouped;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use crate::{console, signals};

/// How often a file gets a line.
const LINE_EVERY: Duration = Duration::from_secs(20);

/// Ten thousand years. The library that words a time can overflow beyond that.
const LONGEST_WAIT: Duration = Duration::from_secs(315_576_000_000);

/// The bar goes away when dropped.
pub struct Progress {
    bar: ProgressBar,
    unit: Option<&'static str>,
    rate: Rate,
    last_line: Instant,
}

/// The mean rate since the first report. A recent one would swing with each slow unit of work.
#[derive(Clone, Default)]
struct Rate(Arc<OnceLock<(Instant, u64)>>);

impl Rate {
    fn per_second(&self, done: u64) -> f64 {
        self.0.get().map_or(0.0, |(start, before)| {
            done.saturating_sub(*before) as f64 / start.elapsed().as_secs_f64().max(1e-3)
        })
    }

    /// Such as `1,000 games, 250/s` and `3 minutes left`.
    fn parts(&self, unit: Option<&str>, done: u64, total: u64) -> Vec<String> {
        let rate = self.per_second(done);
        let left = Duration::try_from_secs_f64(total.saturating_sub(done) as f64 / rate).ok();
        let left = left.map(|left| format!("{} left", HumanDuration(left.min(LONGEST_WAIT))));
        unit.map(|unit| pace(done, unit, rate)).into_iter().chain(left).collect()
    }
}

/// Such as `1,000 games, 250/s`.
fn pace(done: u64, unit: &str, rate: f64) -> String {
    let rate = if rate < 10.0 { format!("{rate:.1}") } else { grouped(rate as u64) };
    format!("{} {unit}, {rate}/s", grouped(done))
}

impl Progress {
    /// It counts `unit`s, or with none shows only the time left.
    pub fn new(unit: Option<&'static str>) -> Self {
        let rate = Rate::default();
        let shared = rate.clone();
        let pace = move |state: &ProgressState, out: &mut dyn Write| {
            out.write_str(&shared.parts(unit, state.pos(), state.len().unwrap_or(0)).join(", "))
                .ok();
        };
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {pace}")
            .expect("the template is valid")
            .with_key("pace", pace);
        let bar = ProgressBar::no_length().with_style(style);
        Self { bar, unit, rate, last_line: Instant::now() }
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
        parts.extend(self.rate.parts(self.unit, self.done(), total));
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
        self.rate.0.get_or_init(|| (Instant::now(), done));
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
