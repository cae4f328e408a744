//! The rows of `exploit`.

use cardlab_engine::InputError;
use cardlab_tournament::formats::ExploitRow;
use cardlab_tournament::stats::Interval;

use super::sheet::{Line, Sheet};

const COLUMNS: [&str; 7] = ["game", "players", "bot", "seed", "gain", "gain_low", "gain_high"];

/// The best reply to a bot that was found.
pub(crate) struct Reply {
    pub row: ExploitRow,
    pub gain: Interval,
    /// Only a learned reply has one.
    pub win_rate: Option<Interval>,
    pub is_seed_rounded: bool,
}

pub(super) fn replies(sheet: &Sheet) -> Result<Vec<Reply>, InputError> {
    sheet.require("exploit", &COLUMNS)?;
    let reply = |line: Line<'_>| {
        let row: ExploitRow = line.checked(&[&COLUMNS[..], &["method", "start"]].concat())?;
        Ok(Reply {
            gain: line.interval("gain")?,
            win_rate: row.win_rate.map(|_| line.win_rate("win_rate")).transpose()?,
            is_seed_rounded: line.is_seed_rounded(row.seed),
            row,
        })
    };
    sheet.rows().map(reply).collect()
}
