//! Watching long work, and stopping it.

/// Watches a study from the thread that started it.
pub trait Monitor {
    /// Something that the user should know.
    fn note(&mut self, _note: &str) {}

    /// `done` of `total` games, or hands, are finished.
    fn progress(&mut self, _done: u64, _total: u64) {}

    /// Whether to stop. It is asked many times a second.
    fn is_interrupted(&mut self) -> bool {
        false
    }
}

/// A monitor that does nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quiet;

impl Monitor for Quiet {}
