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
pub(crate) struct Unmetered<'a>(pub &'a mut dyn Monitor);

impl Monitor for Unmetered<'_> {
    fn note(&mut self, note: &str) {
        self.0.note(note);
    }

    fn is_interrupted(&mut self) -> bool {
        self.0.is_interrupted()
    }
}
