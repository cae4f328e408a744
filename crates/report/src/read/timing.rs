//! The times in a CSV of `bench`.

use cardlab_engine::InputError;
use cardlab_tournament::formats::BenchRow;

use super::Sheet;

/// A bot's time a move on one thread.
pub(crate) struct Timing {
    pub game: String,
    pub players: u64,
    pub bot: String,
    pub microseconds: f64,
}

pub(crate) fn timings(sheet: &Sheet) -> Result<Vec<Timing>, InputError> {
    let mut timings = Vec::new();
    for line in sheet.rows() {
        let BenchRow { game, players, bot, threads, microseconds_per_move: time, .. } =
            line.parse()?;
        let time = time.filter(|&time| time > 0.0 && threads == Some(1));
        timings.extend(time.map(|microseconds| Timing { game, players, bot, microseconds }));
    }
    Ok(timings)
}
