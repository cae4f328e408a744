//! How a study's findings get into a report.

use cardlab_engine::InputError;
use cardlab_report::document::Chapter;
use cardlab_report::sheet::Sheet;

/// A bot's time a move on one thread, as `bench` measured it.
#[doc(hidden)]
pub struct Timing {
    pub game: String,
    pub players: u64,
    pub bot: String,
    pub microseconds: f64,
}

/// Findings that a report can show.
pub trait Reported {
    /// Their tables and plots.
    #[doc(hidden)]
    fn chapter(&self) -> Chapter;

    /// The chapter of a file, if its columns show it to hold such findings.
    #[doc(hidden)]
    fn read(sheet: &Sheet, timings: &[Timing]) -> Option<Result<Chapter, InputError>>
    where
        Self: Sized;
}
