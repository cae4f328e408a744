//! Watching long work, and stopping it.

/// Watches a study from the thread that started it.
pub trait Monitor {
    /// Something that the user should know.
    fn note(&mut self, _note: &str) {}

    /// `done` of `total` games, hands or steps are finished.
    fn progress(&mut self, _done: u64, _total: u64) {}

    /// A study of several parts begins the one whose progress is counted in `unit`s.
    fn stage(&mut self, _unit: &'static str) {}

    /// Whether to stop. It is asked many times a second.
    fn is_interrupted(&mut self) -> bool {
        false
    }
}

/// A monitor that does nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quiet;

impl Monitor for Quiet {}

/// A monitor for work that does not count towards the progress of a study.
pub struct Unmetered<'a>(pub &'a mut dyn Monitor);

impl Monitor for Unmetered<'_> {
    fn note(&mut self, note: &str) {
        self.0.note(note);
    }

    fn is_interrupted(&mut self) -> bool {
        self.0.is_interrupted()
    }
}

/// A monitor for one part of a study.
pub struct Part<'a> {
    pub monitor: &'a mut dyn Monitor,
    /// What is done before this part, and what there is to do in all.
    pub before: u64,
    pub total: u64,
    /// What one of the part's own units counts for.
    pub weight: u64,
}

impl Monitor for Part<'_> {
    fn note(&mut self, note: &str) {
        self.monitor.note(note);
    }

    fn progress(&mut self, done: u64, _total: u64) {
        self.monitor.progress(self.before + done * self.weight, self.total);
    }

    fn is_interrupted(&mut self) -> bool {
        self.monitor.is_interrupted()
    }
}

/// A monitor that also counts the games of unfinished pieces, which take long for a batch policy.
pub struct WithinPieces<'a> {
    pub monitor: &'a mut dyn Monitor,
    pub under_way: &'a dyn Fn() -> u64,
    /// The games of the finished pieces, the most that was shown, and all.
    pub done: u64,
    pub shown: u64,
    pub total: u64,
}

impl Monitor for WithinPieces<'_> {
    fn note(&mut self, note: &str) {
        self.monitor.note(note);
    }

    fn progress(&mut self, done: u64, _total: u64) {
        self.done = done;
        self.shown = self.shown.max(done + (self.under_way)()).min(self.total);
        self.monitor.progress(self.shown, self.total);
    }

    fn is_interrupted(&mut self) -> bool {
        if (self.under_way)() > 0 {
            self.progress(self.done, self.total);
        }
        self.monitor.is_interrupted()
    }
}
